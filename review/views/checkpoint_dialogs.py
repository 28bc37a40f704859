"""The dialogs for choosing another act: to merge with, or to move a passage to."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path
from django.views.decorators.http import require_safe

from extraction.access import CorpusRequest, corpus_view
from extraction.grouping.names import parse
from extraction.models import Corpus, Role
from review.acts.decisions import UNSETTLED
from review.acts.evidence import citations
from review.models import Act, Ledger
from review.screens.act_lookup import choices
from review.screens.parameters import number_in, text_in
from review.screens.queue import STATUSES, Filters, with_status_for_user

QUOTES = 12


@require_safe
@corpus_view(Role.REVIEWER)
def merging(request: CorpusRequest, corpus: Corpus, act_id: str) -> HttpResponse:
    """Compares the selected acts. With fewer than two, it also offers acts to compare with."""
    seen, act = Ledger.now(corpus), get_object_or_404(corpus.acts, pk=act_id)
    selected = [pk for pk in request.GET.getlist("selected") if pk.isalnum()]
    other, offered = text_in(request.GET, "other"), []
    comparing = request.htmx.target == "comparison"
    if len(selected) < 2:
        other = other or next((pk for pk in selected if pk != act.pk), "")
        if not comparing:
            first = list(corpus.acts.live().filter(pk=other))
            offered = list(dict.fromkeys(first + choices(corpus, "", year=act.year, besides=act)))
            other = offered[0].pk if offered else ""
        selected = [act.pk, other]
    found = with_status_for_user(corpus.acts.live(), request.user).filter(pk__in=selected)
    acts = sorted(found, key=lambda each: selected.index(each.pk))
    cited = citations(acts)
    columns = []
    for each in acts:
        own = [one for one in cited[each.pk] if one.counts] or cited[each.pk]
        shown = {"cited": own[:QUOTES], "more": len(own[QUOTES:])}
        columns.append({"act": each, "status_label": STATUSES[each.status_for_user], **shown})
    context = {
        "act": act,
        "choices": offered,
        "columns": columns,
        "keep": max(acts, key=_rank_for_keeping, default=None),
        "seen": seen,
        "filters": Filters.read(request.GET),
    }
    return render(
        request, "checkpoint/comparison.html" if comparing else "checkpoint/merge.html", context
    )


def _rank_for_keeping(act: Act) -> tuple[bool, bool, bool, bool, int]:
    accepted, offered = act.status == Act.Status.ACCEPTED, act.status in Act.OFFERED
    under_review = act.review_state in UNSETTLED
    return accepted, under_review, offered, bool(parse(act.name).formal), act.passage_count


@require_safe
@corpus_view(Role.REVIEWER)
def moving(request: CorpusRequest, corpus: Corpus, act_id: str) -> HttpResponse:
    act, link = get_object_or_404(corpus.acts, pk=act_id), number_in(request.GET, "link")
    cited = (one for one in citations([act])[act.pk] if one.id == link)
    context = {
        "act": act,
        "link": link,
        "citation": next(cited, None),
        "choices": choices(corpus, "", year=act.year, besides=act),
    }
    return render(request, "checkpoint/move.html", context)


urlpatterns = [
    path("review/<slug:act_id>/merge/", merging, name="merging"),
    path("review/<slug:act_id>/move/", moving, name="moving"),
]
