"""The accepted acts that are still to be coded, and how coding is going."""

from collections import Counter
from dataclasses import dataclass

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Sum
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from extraction.access import CorpusRequest, corpus_view
from extraction.errors import Refused
from extraction.llm.settings import why_unavailable
from extraction.models import Corpus, Role
from extraction.models.replies import Call
from review.coding.forms import SuggestionBudgetForm
from review.coding.settings import coders_agreement, set_second_coding
from review.coding.status import CodingState, CodingStatus, accepted
from review.method.packages import Package
from review.models import Act, Protocol
from review.models.shocks import Suggestion
from review.screens.parameters import text_in
from review.series.current import rows_of
from review.series.wording import count
from review.suggestions import tasks

PAGE = 100


@dataclass
class PackageProgress:
    package: Package
    year: int | None
    accepted: int = 0
    coded: int = 0
    todo: int = 0


def _packages(statuses: list[CodingStatus], todo: list[CodingStatus]) -> list[PackageProgress]:
    found: dict[Package, PackageProgress] = {}
    wanted = {status.act.pk for status in todo}
    for status in statuses:
        if (act := status.act).package:
            progress = found.setdefault(act.in_package, PackageProgress(act.in_package, act.year))
            progress.accepted += not act.net
            progress.coded += status.state.done and not act.net
            progress.todo += act.pk in wanted
    return list(found.values())


@corpus_view(post=Role.ADMINISTRATOR)
def coding_list(request: CorpusRequest, corpus: Corpus) -> HttpResponse:
    if request.method == "POST":
        try:
            messages.success(request, _act_on(request, corpus))
        except Refused as refusal:
            messages.error(request, str(refusal))
        return redirect("coding", corpus.slug)
    everything, administrator = accepted(corpus), request.role == Role.ADMINISTRATOR
    lists = {
        "todo": (
            "To do",
            [s for s in everything if s.needs(request.user, administrator=administrator)],
        ),
        "waiting": (
            "Awaiting a second coding",
            [s for s in everything if s.state is CodingState.AWAITING_SECOND],
        ),
        "disputed": ("Coders disagree", [s for s in everything if s.state is CodingState.DISPUTED]),
        "all": ("All accepted acts", everything),
    }
    packages, show = _packages(everything, lists["todo"][1]), text_in(request.GET, "show")
    if show not in lists:
        show = "packages" if packages else "todo"
    page = Paginator(lists[show][1] if show in lists else [], PAGE).get_page(
        request.GET.get("page")
    )
    asked = Suggestion.objects.filter(act__corpus=corpus)
    context = {
        "tabs": [
            (name, label, len(acts))
            for name, (label, acts) in lists.items()
            if acts or name in ("todo", "all", show)
        ],
        "packages": packages,
        "show": show,
        "page": page,
        "rows": [(status, rows_of([status])) for status in page],
        "total": len(everything),
        "done": sum(status.state.done for status in everything),
        "undecided": corpus.acts.filter(status=Act.Status.PROPOSED).count(),
        "protocol": Protocol.of(corpus),
        "coders": coders_agreement(corpus),
        "with_model": tasks.agreement_with_coders(corpus, everything),
        "no_model": why_unavailable(),
        "budget_form": SuggestionBudgetForm(initial={"limit": 10}),
        "suggested": dict(Counter(dict(asked.order_by("pk").values_list("act", "state")).values())),
        "spent": Call.objects.filter(budget__in=asked.values("budget")).aggregate(sum=Sum("cost"))[
            "sum"
        ],
    }
    return render(request, "coding/list.html", context)


def _act_on(request: CorpusRequest, corpus: Corpus) -> str:
    if "second_coding" in request.POST:
        required = request.POST["second_coding"] == "on"
        return f"{set_second_coding(corpus=corpus, required=required, by=request.user).summary}."
    form = SuggestionBudgetForm(request.POST)
    if not form.is_valid():
        raise Refused("Give the budget in US dollars, such as 10 or 2.50.")
    done = Suggestion.objects.filter(act__corpus=corpus, state=Suggestion.State.DONE)
    has_one = set(done.values_list("act", flat=True))
    uncoded = (one.act for one in accepted(corpus) if not one.state.done)
    acts = [act for act in uncoded if act.pk not in has_one and not act.net]
    queued = tasks.ask_for_suggestions(corpus=corpus, acts=acts, **form.cleaned_data)
    return f"Asked Claude about {count(queued, 'act')}."


urlpatterns = [path("coding/", coding_list, name="coding")]
