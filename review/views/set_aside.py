"""The set-aside list, and rescuing from it."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from extraction.access import CorpusRequest, corpus_view
from extraction.errors import Refused
from extraction.models import Corpus, Role
from review.acts import set_aside
from review.acts.evidence import rescue_passages
from review.models import Evidence
from review.screens.parameters import number_in, text_in

SCREENFUL = 30


@never_cache
@corpus_view()
def set_aside_page(request: CorpusRequest, corpus: Corpus) -> HttpResponse:
    reason, year = text_in(request.GET, "reason"), number_in(request.GET, "year")
    unoffered = bool(request.GET.get("unoffered"))
    links = set_aside.listed(corpus, unoffered=unoffered)
    if year:
        links = links.filter(document__year=year)
    counts = set_aside.counts(links)
    if reason in set_aside.REASONS:
        links = set_aside.for_reason(links, reason)
    else:
        reason = ""
    page = Paginator(links, SCREENFUL).get_page(request.GET.get("page"))
    context = {
        "page": page,
        "entries": set_aside.entries(list(page)),
        "reasons": [(r, label, counts[r]) for r, label in set_aside.REASONS.items() if counts[r]],
        "total": counts.total(),
        "reason": reason,
        "year": year,
        "unoffered": unoffered,
    }
    return render(request, "checkpoint/set_aside.html", context)


@corpus_view(Role.REVIEWER)
@require_POST
def rescue(request: CorpusRequest, corpus: Corpus, pk: int) -> HttpResponse:
    links = Evidence.objects.shown().filter(document__corpus=corpus, pk=pk)
    if not (link := links.first()):
        gone = "That entry has since been filed anew or removed. Reload the list."
        return HttpResponse(gone, status=404, content_type="text/plain")
    problem = ""
    try:
        if "undo" in request.POST:
            set_aside.undo_rescue(link=link, by=request.user)
        else:
            rescue_passages(act=link.act, link_ids=[pk], by=request.user)
    except Refused as refusal:
        problem = str(refusal)
    context = {"entry": set_aside.entries([links.first() or link])[0], "problem": problem}
    return render(
        request, "checkpoint/set_aside_entry.html", context, status=409 if problem else 200
    )


urlpatterns = [
    path("set-aside/", set_aside_page, name="set_aside"),
    path("set-aside/<int:pk>/", rescue, name="rescue"),
]
