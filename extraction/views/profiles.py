"""Reading rules: the profiles in force, the loop's proposals, adopting and rolling back."""

from decimal import Decimal
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from extraction.access import CorpusRequest, corpus_view
from extraction.errors import Refused
from extraction.ingest.tasks import clean_again
from extraction.llm.settings import why_unavailable
from extraction.models import Corpus, Role
from extraction.models.profiles import Improvement, Proposal
from extraction.profiles import versions
from extraction.profiles.documents import documents_by_profile, profiles_of
from extraction.profiles.fields import FIELDS
from extraction.profiles.improve import report, tasks
from extraction.profiles.improve.records import cycle_of, cycles_of, start_of
from extraction.profiles.rules import Rule
from extraction.runs.options import parse_budget

LOOPS_A_PAGE = 5

for_administrators = corpus_view(Role.ADMINISTRATOR, post=Role.ADMINISTRATOR)


class ImproveForm(forms.Form):
    profile = forms.ChoiceField()
    reviewer = forms.ChoiceField(label="Proposed by", choices=Improvement.Reviewer)
    cycles = forms.IntegerField(min_value=1, max_value=tasks.MOST_CYCLES, initial=tasks.CYCLES)
    budget = forms.CharField(label="Budget for Claude, in US dollars", required=False, initial="2")

    def __init__(self, *args: Any, names: list[str]) -> None:
        super().__init__(*args)
        self.fields["profile"] = forms.ChoiceField(choices=[(name, name) for name in names])
        self.no_model = why_unavailable()
        if self.no_model:
            del self.fields["reviewer"], self.fields["budget"]

    def clean(self) -> None:
        # A page drawn before the settings changed still offers Claude.
        if self.no_model and self.data.get("reviewer") == Improvement.Reviewer.CLAUDE:
            raise forms.ValidationError(self.no_model)

    def clean_budget(self) -> Decimal | None:
        try:
            text = self.cleaned_data["budget"]
            return parse_budget(text) if text else None
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from refusal


def _described(rules: list[Rule] | tuple[Rule, ...]) -> list[tuple[Rule, str]]:
    return [(rule, report.purpose(rule)) for rule in rules]


@for_administrators
def profiles(request: CorpusRequest, corpus: Corpus) -> HttpResponse:
    context = _progress(request, corpus)
    if request.htmx:
        response = render(request, "profiles/loops.html", context)
        if not context["busy"]:
            response["HX-Refresh"] = "true"
        return response
    chosen, in_force = documents_by_profile(corpus), profiles_of(corpus)
    names = sorted(chosen, key=lambda name: -len(chosen[name]))
    form = ImproveForm(request.POST if request.method == "POST" else None, names=names)
    if form.is_valid():
        try:
            _start(request, corpus, form.cleaned_data)
            return redirect("profiles", corpus.slug)
        except Refused as refusal:
            messages.error(request, str(refusal))
    history = corpus.profile_versions.select_related("by", "rolled_back_by").order_by("-number")
    cards = [
        {
            "profile": in_force[name],
            "documents": len(chosen[name]),
            "rules": _described(in_force[name].rules),
            "versions": [version for version in history if version.name == name],
        }
        for name in names
    ]
    context |= {"cards": cards, "form": form, "readable": any(chosen.values())}
    return render(request, "profiles/profiles.html", context)


@transaction.atomic
def _start(request: CorpusRequest, corpus: Corpus, choices: dict[str, Any]) -> None:
    corpus.lock()
    seen = request.POST.get("loops")
    if seen and seen != str(corpus.improvements.count()):
        messages.info(request, "A search began after that page was opened. No other was started.")
        return
    if tasks.next_cycle.jobs().filter(corpus=corpus).exists():
        raise Refused("Shockbook is looking for improvements already.")
    improvement = tasks.start_improvement(corpus=corpus, by=request.user, **choices)
    tasks.next_cycle.enqueue(corpus, [improvement.pk])


def _progress(request: CorpusRequest, corpus: Corpus) -> dict[str, Any]:
    loops = corpus.improvements.select_related("by", "budget").prefetch_related("proposals")
    queued = set(tasks.next_cycle.jobs().filter(corpus=corpus).values_list("subject", flat=True))
    cleaning = clean_again.jobs().filter(corpus=corpus).count()
    page = Paginator(loops.order_by("-pk"), LOOPS_A_PAGE).get_page(request.GET.get("page"))
    return {
        "loops": page,
        "rows": [
            (loop, start_of(loop), [(each, cycle_of(each)) for each in loop.proposals.all()])
            for loop in page
        ],
        "queued": queued,
        "cleaning": cleaning,
        "busy": bool(queued or cleaning),
    }


@for_administrators
def proposal(request: CorpusRequest, corpus: Corpus, pk: int) -> HttpResponse:
    found = get_object_or_404(Proposal, improvement__corpus=corpus, pk=pk)
    if request.method == "POST":
        try:
            version = versions.adopt(proposal=found, by=request.user)
            messages.success(request, f"Adopted as {profiles_of(corpus)[version.name]}.")
        except Refused as refusal:
            messages.error(request, str(refusal))
        return redirect("profiles", corpus.slug)
    cycle, improvement = cycle_of(found), found.improvement
    values = [cycle.evidence.get(key, {}) for key in ("values_before", "values_after")]
    context = {
        "improvement": improvement,
        "start": start_of(improvement),
        "cycle": cycle,
        "evidence": cycle.evidence,
        "others": report.on_others(cycle) if cycle.accepted else "",
        "rules": _described(cycle.rules),
        "fields": [
            (name.replace("_", " "), *(_in_words(side.get(name, "")) for side in values))
            for name in FIELDS
            if any(name in side for side in values)
        ],
        "obstacle": versions.obstacle(found),
        "earlier": [
            p for p in improvement.proposals.filter(number__lt=found.number) if cycle_of(p).accepted
        ],
        "documents": len(documents_by_profile(corpus)[start_of(improvement).name]),
    }
    return render(request, "profiles/proposal.html", context)


def _in_words(value: str | list[str]) -> str:
    return value if isinstance(value, str) else "; ".join(value)


@require_POST
@for_administrators
def roll_back(request: CorpusRequest, corpus: Corpus, pk: int) -> HttpResponse:
    version = get_object_or_404(corpus.profile_versions, pk=pk)
    try:
        versions.roll_back(version=version, by=request.user)
        messages.success(request, f"Rolled back to {profiles_of(corpus)[version.name]}.")
    except Refused as refusal:
        messages.error(request, str(refusal))
    return redirect("profiles", corpus.slug)


@for_administrators
def summary(request: CorpusRequest, corpus: Corpus, pk: int) -> HttpResponse:
    improvement = get_object_or_404(corpus.improvements, pk=pk)
    return HttpResponse(
        report.summary(start_of(improvement), cycles_of(improvement)),
        content_type="text/markdown; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="{report.SUMMARY}"'},
    )


urlpatterns = [
    path("profiles/", profiles, name="profiles"),
    path("profiles/proposals/<int:pk>/", proposal, name="proposal"),
    path("profiles/versions/<int:pk>/roll-back/", roll_back, name="roll_back_profile"),
    path("profiles/loops/<int:pk>/summary/", summary, name="loop_summary"),
]
