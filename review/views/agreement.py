"""Second review: its setting, the reviewers' agreement, and the adjudication queue."""

from collections.abc import Sequence

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from extraction.access import CorpusRequest, corpus_view
from extraction.errors import Refused
from extraction.models import Corpus, Role
from review.acts.decisions import judge_acts
from review.acts.evidence import Citation, citations
from review.agreement.reviewers import KIND, agreement_of, set_second_review, undo_setting
from review.decisions import blinding
from review.decisions.undo import undo
from review.models import Act, Ledger, Protocol, Verdict
from review.screens.parameters import number_in, text_in

SCREENFUL = 20
FIRM = (Verdict.Value.ACCEPTED.value, Verdict.Value.REJECTED.value)
ReviewState = Act.ReviewState


class SettingForm(forms.Form):
    percent = forms.IntegerField(label="Percent of acts", min_value=0, max_value=100)


@corpus_view(post=Role.ADMINISTRATOR)
def agreement_page(request: CorpusRequest, corpus: Corpus) -> HttpResponse:
    percent = Protocol.of(corpus).second_review_percent
    undoing = "undo" in request.POST
    posted = request.POST if request.method == "POST" and not undoing else None
    form = SettingForm(posted, initial={"percent": percent})
    if undoing or form.is_valid():
        try:
            if undoing:
                decision = undo_setting(corpus=corpus, by=request.user)
            else:
                decision = set_second_review(corpus=corpus, by=request.user, **form.cleaned_data)
            messages.success(request, f"{decision.summary}.")
            return redirect("agreement", corpus.slug)
        except Refused as refusal:
            messages.error(request, str(refusal))
    agreement = agreement_of(corpus)
    states = corpus.acts.live().values_list("review_state").annotate(count=Count("pk"))
    context = {
        "form": form,
        "percent": percent,
        "setting": corpus.decisions.in_effect().filter(kind=KIND).order_by("pk").last(),
        "agreement": agreement,
        "table": [(first, [agreement.table[first, second] for second in FIRM]) for first in FIRM],
        "states": dict(states),
        "yours": blinding.blind_acts(request.user).filter(corpus=corpus).count(),
    }
    return render(request, "agreement/agreement.html", context)


def _disputes(acts: Sequence[Act]) -> list[tuple[Act, list[Verdict], list[Citation]]]:
    cited = citations(acts)
    rows = Verdict.objects.filter(act__in=acts).exclude(
        act__review_state=ReviewState.AWAITING_SECOND
    )
    verdicts = list(rows.select_related("by").order_by("at"))
    return [
        (
            act,
            [verdict for verdict in verdicts if verdict.act_id == act.pk],
            [citation for citation in cited[act.pk] if citation.counts],
        )
        for act in acts
    ]


@never_cache
@corpus_view()
def adjudication_page(request: CorpusRequest, corpus: Corpus) -> HttpResponse:
    settled, seen = "settled" in request.GET, Ledger.now(corpus)
    acts = corpus.acts.filter(
        review_state=ReviewState.ADJUDICATED if settled else ReviewState.DISPUTED
    )
    page = Paginator(acts.order_by("year", "name", "pk"), SCREENFUL).get_page(
        request.GET.get("page")
    )
    context = {
        "page": page,
        "settled": settled,
        "disputes": _disputes(list(page)),
        "reasons": Verdict.Reason.choices,
        "seen": seen,
    }
    return render(request, "agreement/adjudication.html", context)


@corpus_view(Role.ADMINISTRATOR)
@require_POST
def adjudicate(request: CorpusRequest, corpus: Corpus, act_id: str) -> HttpResponse:
    act, problem = get_object_or_404(corpus.acts, pk=act_id), ""
    try:
        _settle(request, act)
    except Refused as refusal:
        problem = str(refusal)
    seen = Ledger.now(corpus)
    act, verdicts, cited = _disputes([corpus.acts.get(pk=act_id)])[0]
    context = {
        "act": act,
        "verdicts": verdicts,
        "cited": cited,
        "reasons": Verdict.Reason.choices,
        "seen": seen,
        "problem": problem,
        "typed": request.POST if problem else {},
    }
    return render(request, "agreement/dispute.html", context, status=409 if problem else 200)


def _settle(request: CorpusRequest, act: Act) -> None:
    if act.review_state not in (ReviewState.DISPUTED, ReviewState.ADJUDICATED):
        raise Refused(
            "The reviewers do not disagree about this act, so there is nothing to settle."
        )
    if "undo" in request.POST:
        ruling = act.decisions.in_effect().filter(kind="adjudicate").order_by("pk").last()
        if ruling is None:
            raise Refused("There is no ruling on this act to undo.")
        undo(decision=ruling, by=request.user)
    elif (value := text_in(request.POST, "value")) in FIRM:
        judge_acts(
            acts=[act],
            value=value,
            by=request.user,
            reason=text_in(request.POST, "reason"),
            note=text_in(request.POST, "note"),
            adjudicating=True,
            seen=number_in(request.POST, "seen"),
        )
    else:
        raise Refused("A disagreement is settled by accepting or rejecting the act.")


urlpatterns = [
    path("agreement/", agreement_page, name="agreement"),
    path("agreement/adjudication/", adjudication_page, name="adjudication"),
    path("agreement/adjudication/<slug:act_id>/", adjudicate, name="adjudicate"),
]
