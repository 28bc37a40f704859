"""The log of a corpus's decisions, from which any of them can be undone."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Prefetch, Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from extraction.access import CorpusRequest, User, corpus_view
from extraction.errors import Refused
from extraction.models import Corpus, Role
from review.decisions import blinding
from review.decisions.undo import Blocked
from review.models import Act
from review.screens.checkpoint_forms import UndoForm
from review.screens.history import decisions_on, history, undo_for
from review.screens.parameters import number_in, text_in

PAGE = 50
ACTS_LINKED = 4


@corpus_view(post=Role.REVIEWER)
def decisions(request: CorpusRequest, corpus: Corpus) -> HttpResponse:
    problem, obstacle = "", None
    if request.method == "POST":
        try:
            made = undo_for(request, UndoForm(request).checked()["decision"] or 0)
        except Refused as refusal:
            problem = str(refusal)
            obstacle = refusal.decision if isinstance(refusal, Blocked) else None
        else:
            messages.success(request, f"{made.summary}.")
            return redirect(request.get_full_path())
    wanted = {name: text_in(request.GET, name) for name in ("q", "by", "kind", "act")}
    everything = blinding.visible(corpus.decisions.all(), request.user)
    act = corpus.acts.filter(pk=wanted["act"]).first()
    rows = decisions_on(act) if act else corpus.decisions.all()
    for word in wanted["q"].split()[:12]:
        rows = rows.filter(Q(summary__icontains=word) | Q(note__icontains=word))
    for name, lookup in (("by", "by__username"), ("kind", "kind")):
        if wanted[name]:
            rows = rows.filter(**{lookup: wanted[name]})
    linked = Prefetch("acts", Act.objects.order_by("year", "name")[:ACTS_LINKED], to_attr="linked")
    listed = history(rows, request.user).prefetch_related(linked)
    context = {
        "page": Paginator(listed, PAGE).get_page(number_in(request.GET, "page")),
        "wanted": wanted,
        "act": act,
        "kinds": everything.order_by("kind").values_list("kind", flat=True).distinct(),
        "people": User.objects.filter(pk__in=everything.values("by")).order_by("username"),
        "problem": problem,
        "obstacle": obstacle,
    }
    return render(request, "checkpoint/decisions.html", context, status=422 if problem else 200)


urlpatterns = [path("decisions/", decisions, name="decisions")]
