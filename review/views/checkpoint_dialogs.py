"""The dialogs for choosing another act: to merge with, or to move a passage to."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path
from django.views.decorators.http import require_safe

from extraction.access import CorpusRequest, corpus_view
from extraction.grouping.possible_duplicates import fullness
from extraction.models import Corpus, Role
from review.acts.decisions import UNSETTLED
from review.acts.evidence import citations
from review.models import Act, Ledger, Protocol
from review.screens.act_lookup import choices
from review.screens.parameters import number_in, text_in
from review.screens.queue import STATUSES, Filters, with_status_for_user

QUOTES = 12


@require_safe
@corpus_view(Role.REVIEWER)
def merging(request: CorpusRequest, corpus: Corpus, act_id: str) -> HttpResponse:
    """Compares the selected acts, and this one with its ticked lookalikes.

    With fewer than two, it also offers acts to compare with.
    """
    seen, act = Ledger.now(corpus), get_object_or_404(corpus.acts, pk=act_id)
    selected = request.GET.getlist("selected")
    if ticked := request.GET.getlist("alike"):
        selected = [act.pk, *ticked, *selected]
    selected = [pk for pk in dict.fromkeys(selected) if pk.isalnum()]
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
    cited, ranked = citations(acts), _ranked_for_keeping(acts, Protocol.of(corpus))
    columns = []
    for each in acts:
        own = [one for one in cited[each.pk] if one.counts] or cited[each.pk]
        shown = {"cited": own[:QUOTES], "more": len(own[QUOTES:]), "rank": ranked.index(each)}
        columns.append({"act": each, "status_label": STATUSES[each.status_for_user], **shown})
    context = {
        "act": act,
        "choices": offered,
        "columns": columns,
        "seen": seen,
        "filters": Filters.read(request.GET),
    }
    return render(
        request, "checkpoint/comparison.html" if comparing else "checkpoint/merge.html", context
    )


def _ranked_for_keeping(acts: list[Act], protocol: Protocol) -> list[Act]:
    """Puts first the fullest dated title, of the acts that can be kept with no verdict lost."""

    def standing(act: Act) -> tuple[bool, bool, bool]:
        accepted, rejected = (
            act.status == one for one in (Act.Status.ACCEPTED, Act.Status.REJECTED)
        )
        return accepted, act.review_state in UNSETTLED, not rejected

    def rank(act: Act) -> tuple[object, ...]:
        leader = max(acts, key=standing)
        # An undecided act takes over the leader's verdicts, if as many are needed for it.
        takes_over = act.review_state == Act.ReviewState.UNREVIEWED and (
            protocol.needs_second_review(act) == protocol.needs_second_review(leader)
        )
        title = fullness(act.name, act.year, (other.name for other in acts))
        return standing(leader if takes_over else act), title, standing(act), act.passage_count

    return sorted(acts, key=rank, reverse=True)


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
