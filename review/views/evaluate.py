"""The Evaluate page."""

from dataclasses import asdict
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from extraction.access import CorpusRequest, corpus_view
from extraction.errors import Refused
from extraction.models import Corpus, Role
from extraction.spreadsheets.grids import MOST_BYTES
from review.evaluation.crosscheck import compare, start_cross_check
from review.evaluation.known_acts import Known, read_known
from review.evaluation.precision import is_settled_in_sample
from review.evaluation.precision_sample import current_sample, draw_sample, sampled_acts
from review.evaluation.predictions import ALL, scopes
from review.evaluation.report import Score, score, table
from review.models import Act
from review.models.evaluations import CrossCheck, KnownList
from review.screens.parameters import number_in

DISAGREEMENTS_SHOWN = 100
WAITING = (Act.ReviewState.AWAITING_SECOND, Act.ReviewState.DISPUTED)


class SampleForm(forms.Form):
    size = forms.IntegerField(label="Acts", min_value=1, max_value=1000, initial=50)
    seed = forms.IntegerField(min_value=0, max_value=999_999_999, required=False)


@corpus_view()
def evaluate(request: CorpusRequest, corpus: Corpus) -> HttpResponse:
    choices = {scope.key: scope for scope in scopes(corpus)}
    chosen = [choices.get(request.GET.get("run", ""), choices[ALL])]
    if against := choices.get(request.GET.get("against", "")):
        chosen.append(against)
    stored = KnownList.objects.filter(corpus=corpus).first()
    rows = stored.acts if stored else []
    known = [Known(**row | {"aliases": tuple(row["aliases"])}) for row in rows]
    scores = [score(corpus, scope, known) for scope in chosen]
    check = CrossCheck.objects.filter(corpus=corpus).first()
    comparison = (
        check and check.at and compare(scores[0].findings, check.answers, DISAGREEMENTS_SHOWN)
    )
    context = {
        "choices": choices.values(),
        "several_runs": len(choices[ALL].runs) > 1,
        "chosen": chosen[0],
        "against": against,
        "scores": scores,
        "table": table(scores),
        "known_list": stored,
        "check": check,
        "comparison": comparison,
        **_known_rows(scores),
        **_sample(corpus),
    }
    return render(request, "evaluation/evaluate.html", context)


def _known_rows(scores: list[Score]) -> dict[str, Any]:
    rows: dict[str, Any] = {"missed": [], "uncovered": [], "found": []}
    for outcomes in zip(*(each.outcomes for each in scores), strict=True):
        if not any(outcome.covered for outcome in outcomes):
            rows["uncovered"].append(outcomes)
        else:
            missed = any(outcome.state == "missed" for outcome in outcomes)
            rows["missed" if missed else "found"].append(outcomes)
    return rows


def _sample(corpus: Corpus) -> dict[str, Any]:
    acts = list(sampled_acts(corpus).select_related("corpus").order_by("year", "name"))
    sample = current_sample(corpus)
    return {
        "sample": sample,
        "sample_outdated": sample and corpus.runs.filter(started_at__gt=sample.at).exists(),
        "sampled": acts,
        "sample_reviewed": sum(map(is_settled_in_sample, acts)),
        "sample_waiting": sum(act.review_state in WAITING for act in acts),
        "sample_form": SampleForm(),
    }


def _back(corpus: Corpus, section: str = "") -> HttpResponse:
    return redirect(reverse("evaluate", args=[corpus.slug]) + section)


@corpus_view(Role.REVIEWER)
@require_POST
def upload_known(request: CorpusRequest, corpus: Corpus) -> HttpResponseBase:
    upload = request.FILES.get("known")
    try:
        if upload is None:
            raise Refused("Choose a file with your list of acts.")
        name = upload.name or "The file"
        known, remarks = read_known(upload.read(MOST_BYTES + 1), name)
    except Refused as refusal:
        messages.error(request, str(refusal))
    else:
        for remark in remarks:
            messages.warning(request, remark)
        fields = {"file_name": name[:255], "acts": list(map(asdict, known)), "at": timezone.now()}
        KnownList.objects.update_or_create(corpus=corpus, defaults=fields)
    return _back(corpus)


@corpus_view(Role.REVIEWER)
@require_POST
def new_sample(request: CorpusRequest, corpus: Corpus) -> HttpResponseBase:
    form = SampleForm(request.POST)
    try:
        if not form.is_valid():
            raise Refused("A sample has 1 to 1,000 acts, and its seed up to nine digits.")
        replaces = number_in(request.POST, "replaces")
        draw_sample(corpus=corpus, by=request.user, replaces=replaces, **form.cleaned_data)
    except Refused as refusal:
        messages.error(request, str(refusal))
        return _back(corpus)
    return _back(corpus, "#sample")


@corpus_view(Role.REVIEWER)
@require_POST
def new_cross_check(request: CorpusRequest, corpus: Corpus) -> HttpResponseBase:
    start_cross_check(corpus=corpus)
    return _back(corpus, "#cross-check")


@corpus_view()
def cross_check_progress(request: CorpusRequest, corpus: Corpus) -> HttpResponse:
    """Tells the polling page when to reload, so that scores are not worked out on each poll."""
    running = CrossCheck.objects.filter(corpus=corpus, running=True).exists()
    return HttpResponse(status=204, headers={} if running else {"HX-Refresh": "true"})


urlpatterns = [
    path("evaluate/", evaluate, name="evaluate"),
    path("evaluate/known/", upload_known, name="evaluate_known"),
    path("evaluate/sample/", new_sample, name="evaluate_sample"),
    path("evaluate/cross-check/", new_cross_check, name="evaluate_cross_check"),
    path("evaluate/cross-check/progress/", cross_check_progress, name="evaluate_progress"),
]
