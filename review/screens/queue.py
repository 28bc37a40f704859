"""The list of acts that one person works through: its filters, its order and their progress."""

import re
from collections import Counter
from dataclasses import asdict, dataclass, replace
from functools import cached_property, lru_cache
from typing import Any
from urllib.parse import urlencode

from django.db import transaction
from django.db.models import Case, Count, F, OuterRef, Q, QuerySet, Subquery, Value, When
from django.db.models.functions import Coalesce
from django.http import QueryDict
from django.urls import reverse

from extraction.access import User
from extraction.costings import Costing
from extraction.errors import Refused
from extraction.models import Corpus
from review.acts.decisions import judge_acts
from review.coding.effects import may_change
from review.coding.wording import largest_figure
from review.decisions.blinding import blind_acts, is_blind
from review.evaluation.precision_sample import sampled_acts
from review.method.packages import Package
from review.method.terms import Instrument
from review.models import Act, Decision, Evidence, Verdict
from review.screens.act_lookup import named
from review.screens.parameters import text_in
from review.series.rows import TAXES

PAGE = 40
"""Acts on one page of the queue."""
UNDECIDED, DOUBTFUL = "undecided", "doubtful"
STATUSES = {
    "": "Any status",
    UNDECIDED: "Undecided",
    "accepted": "Accepted",
    "rejected": "Rejected",
    "deferred": "Deferred",
    "new": "With new evidence",
    "second": "For my second review",
    "disputed": "Disputed",
    DOUBTFUL: "Doubtful",
    "set_aside": "Set aside",
}
INSTRUMENTS = {"": "Taxes and spending", TAXES: "Taxes", Instrument.SPENDING.value: "Spending"}
SORTS = {"": "By year", "confidence": "Surest first", "doubt": "Closest calls first"}
UNSCORED = -1.0
"""Where an act with no confidence or doubt sorts: after all those with one."""


@dataclass(frozen=True)
class Filters:
    q: str = ""
    status: str = ""
    year: str = ""
    document: str = ""
    reviewer: str = ""
    instrument: str = ""
    sort: str = ""
    sample: str = ""
    package: str = ""

    @classmethod
    def read(cls, values: QueryDict) -> "Filters":
        given = {name: text_in(values, name)[:200] for name in asdict(cls())}
        given["package"] = text_in(values, "package")
        if given["status"] == Act.Status.PROPOSED:
            given["status"] = UNDECIDED
        for name, known in (("status", STATUSES), ("instrument", INSTRUMENTS), ("sort", SORTS)):
            if given[name] not in known:
                given[name] = ""
        if given["status"] == DOUBTFUL:
            given["sort"] = given["sort"] or "confidence"
        return cls(**given)

    @cached_property
    def query(self) -> str:
        return urlencode({name: value for name, value in asdict(self).items() if value})

    @property
    def narrow(self) -> bool:
        return self != Filters(sort=self.sort)

    @property
    def doubtful(self) -> bool:
        return self.status == DOUBTFUL

    def crossed(self) -> "Filters":
        """Returns the filters that lead from the queue to the doubtful acts, or back."""
        scope = replace(self, q="", status="", reviewer="", sort="", sample="")
        return scope if self.doubtful else replace(scope, status=DOUBTFUL, sort="confidence")


def with_status_for_user(acts: QuerySet[Act], user: User) -> QuerySet[Any]:
    """Annotates acts with `status_for_user`, a status that reveals no hidden verdict."""
    return acts.annotate(status_for_user=_status_for_user(user.pk))


@lru_cache(maxsize=64)
def _status_for_user(user: int) -> Case:
    own = Verdict.objects.filter(act=OuterRef("pk"), by=user).order_by("-at").values("value")[:1]
    return Case(
        When(
            review_state=Act.ReviewState.AWAITING_SECOND,
            then=Coalesce(Subquery(own), Value(UNDECIDED)),
        ),
        When(review_state=Act.ReviewState.DISPUTED, then=Value("disputed")),
        When(status=Act.Status.PROPOSED, then=Value(UNDECIDED)),
        When(doubtful=True, then=Value(DOUBTFUL)),
        default=F("status"),
    )


class Queue:
    """The database orders and counts the acts, so that a request loads only those near its own."""

    def __init__(self, corpus: Corpus, user: User, filters: Filters) -> None:
        self.corpus, self.user, self.filters = corpus, user, filters
        self.home = reverse("review", args=[corpus.slug])
        self.suffix = f"?{filters.query}".rstrip("?")
        self.crossing = f"{self.home}?{filters.crossed().query}".rstrip("?")
        self._undecided = Q(status_for_user=DOUBTFUL if filters.doubtful else UNDECIDED)

    def opening(self) -> str | None:
        """Returns the id of the first undecided act, or else of a filter's first match."""
        return self._first(self._undecided) or (self._first() if self.filters.narrow else None)

    def after(self, act: Act, decided: set[str], *, revised: bool) -> str | None:
        """Returns the id of the act to open once a verdict has been given on `decided`.

        That is the next undecided act or, if the verdict on this act was `revised`, the next act.
        """
        later, others = self._later_than(act), ~Q(pk__in=decided)
        return (
            (self._first(later, others) if revised else None)
            or self._first(later, others, self._undecided)
            or self._first(others, self._undecided)
        )

    def rest_of(self, package: Package) -> QuerySet[Any]:
        """Returns the package's measures that are listed and that this person has not decided."""
        return self._filtered.filter(self._undecided, **package.lookups)

    @transaction.atomic
    def judge_rest(self, package: Package, shown: int | None, **verdict: Any) -> Decision:
        """Gives `rest_of` one verdict, unless it has grown beyond the `shown` number."""
        self.corpus.lock()
        acts = list(self.rest_of(package)) if package.name else []
        if not acts:
            raise Refused("Nothing in this package is left undecided, so nothing was changed.")
        if shown is not None and len(acts) > shown:
            raise Refused(f"“{package}” now has {len(acts)} undecided measures. Look again first.")
        return judge_acts(acts=acts, by=self.user, rest_of=str(package), **verdict)

    def around(self, act: Act | None) -> dict[str, Any]:
        """Returns the page of the queue that holds this act, with its links and the progress."""
        counts, index = self._counts(act)
        total, start = counts.total(), max(index, 0) // PAGE * PAGE
        first = max(start - PAGE, 0)
        near = self._ordered.values(
            *("id", "name", "year", "new_evidence", "status_for_user"),
            *("package", "costing", "review_state"),
        )
        rows = dict(enumerate(near[first : start + PAGE + 1], first))
        shown = [rows[at] for at in range(start, start + PAGE) if at in rows]
        places = {"previous": index - 1, "next": index + 1}
        places |= {"earlier": start - PAGE, "later": start + PAGE}
        links = {name: rows[at]["id"] for name, at in places.items() if at in rows}
        if act is None:
            links["previous"] = self._ordered.values_list("pk", flat=True).last()
        if self.filters.narrow:
            counts, _ = Queue(self.corpus, self.user, Filters())._counts(None)
        done = counts.total() - counts[UNDECIDED] - counts["deferred"]
        return {
            "rows": [row | self._marks(row, act) for row in shown],
            "first": start + 1,
            "last": start + len(shown),
            "total": total,
            # Over the whole corpus, whatever the filters.
            "progress": {**counts, "total": counts.total(), "done": done},
            "doubtful": self.corpus.acts.doubtful().count(),
            **links,
        }

    def _marks(self, row: dict[str, Any], open_act: Act | None) -> dict[str, Any]:
        awaited = row["review_state"] == Act.ReviewState.AWAITING_SECOND
        blind = awaited and row["status_for_user"] in (UNDECIDED, Act.Status.DEFERRED)
        return {
            "label": STATUSES[row["status_for_user"]],
            # In any other order, a package's measures are not together.
            "package": Package.of("" if self.filters.sort else row["package"], row["year"]),
            "stated": "" if blind else largest_figure(Costing.from_json(row["costing"])),
            "current": open_act is not None and row["id"] == open_act.pk,
            "url": f"{self.home}{row['id']}/{self.suffix}",
        }

    def _counts(self, act: Act | None) -> tuple[Counter[str], int]:
        """Returns the number of acts by status, and this act's index, or -1 if it is not listed."""
        statuses = self._ordered.order_by().values("status_for_user").annotate(all=Count("pk"))
        if act:
            itself, later = (Count("pk", filter=q) for q in (Q(pk=act.pk), self._later_than(act)))
            statuses = statuses.annotate(itself=itself, later=later)
        counts = Counter({row["status_for_user"]: row["all"] for row in statuses})
        if not any(row.get("itself") for row in statuses):
            return counts, -1
        return counts, counts.total() - sum(row["later"] for row in statuses) - 1

    def _first(self, *conditions: Q) -> str | None:
        pk: str | None = self._ordered.filter(*conditions).values_list("pk", flat=True).first()
        return pk

    @cached_property
    def _ordered(self) -> QuerySet[Any]:
        acts, year = self._filtered, F("year").asc(nulls_last=True)
        if not self.filters.sort:
            return acts.order_by(year, "package", "-weight", "name", "pk")
        # An act that its first reviewer added has no confidence, and its place must not show that.
        shown = Case(When(~Q(pk__in=blind_acts(self.user)), then=F(self.filters.sort)))
        scored: QuerySet[Any] = acts.alias(score=Coalesce(shown, UNSCORED))
        return scored.order_by("-score", year, "name", "pk")

    def _later_than(self, act: Act) -> Q:
        """Returns the condition for coming after this act in `_ordered`, listed there or not."""
        later = Q(name__gt=act.name) | Q(name=act.name, pk__gt=act.pk)
        if not self.filters.sort:
            later = Q(weight__lt=act.weight) | Q(weight=act.weight) & later
            later = Q(package__gt=act.package) | Q(package=act.package) & later
        later &= Q(year=act.year)
        if act.year is not None:
            later |= Q(year__gt=act.year) | Q(year=None)
        if not self.filters.sort:
            return later
        score = getattr(act, self.filters.sort)
        if score is None or is_blind(act, self.user):
            score = UNSCORED
        return Q(score__lt=score) | Q(score=score) & later

    @cached_property
    def _filtered(self) -> QuerySet[Any]:
        filters = self.filters
        acts = named(self.corpus.acts.live(), filters.q)
        if filters.year:
            acts = acts.filter(_years(filters.year))
        if filters.package:
            acts = acts.filter(package=filters.package)
        if filters.document:
            links = Evidence.objects.filter(document__sha256__startswith=filters.document)
            links = links.shown() if filters.status in ("set_aside", DOUBTFUL) else links.counted()
            acts = acts.filter(pk__in=links.filter(document__corpus=self.corpus).values("act"))
        if filters.reviewer:
            verdicts = Verdict.objects.filter(by__username=filters.reviewer)
            if filters.reviewer != self.user.get_username():
                verdicts = verdicts.exclude(act__in=blind_acts(self.user))
            acts = acts.filter(pk__in=verdicts.values("act"))
        if filters.instrument:
            spending = filters.instrument == Instrument.SPENDING
            acts = acts.filter(may_change(self.corpus, self.user, spending=spending))
        if filters.sample:
            acts = acts.filter(pk__in=sampled_acts(self.corpus).values("pk"))
        if filters.status == "second":
            acts = acts.filter(pk__in=blind_acts(self.user))
        # Someone who looks for an act by name must learn that it was set aside.
        aside = Q(status=Act.Status.SET_ASIDE)
        unasked = Q() if filters.q else ~aside
        wanted = {"": unasked, "new": Q(new_evidence=True), "second": Q(), "set_aside": aside}
        status = wanted.get(filters.status, Q(status_for_user=filters.status))
        return with_status_for_user(acts, self.user).filter(status)


def _years(typed: str) -> Q:
    """Returns the filter for a year, a range such as 1960-1969, or "none"."""
    if match := re.fullmatch(r"([0-9]{4})(?:\s*[-–]\s*([0-9]{4}))?", typed):
        return Q(year__range=(int(match[1]), int(match[2] or match[1])))
    return Q(year=None) if typed.lower() == "none" else Q(pk__in=[])
