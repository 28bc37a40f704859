"""The list of acts that one person works through: its filters, its order and their progress."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any
from urllib.parse import urlencode

from django.db.models import Case, Count, F, OuterRef, Q, QuerySet, Subquery, Value, When
from django.db.models.functions import Coalesce
from django.db.models.lookups import Exact
from django.http import QueryDict
from django.urls import reverse

from extraction.access import User
from extraction.models import Corpus
from review.decisions.blinding import blind_acts
from review.evaluation.precision_sample import sampled_acts
from review.models import Act, Evidence, Ledger, Verdict
from review.screens.act_lookup import named
from review.screens.parameters import text_in

Statuses = Mapping[str, str]
"""The `status_for_user` of each act, by its id and in the queue's order."""

PAGE = 40
"""Acts on one page of the queue."""
UNDECIDED = "undecided"
STATUSES = {
    "": "Any status",
    UNDECIDED: "Undecided",
    "accepted": "Accepted",
    "rejected": "Rejected",
    "deferred": "Deferred",
    "new": "With new evidence",
    "second": "For my second review",
    "disputed": "Disputed",
    "set_aside": "Set aside",
}
SORTS = {"": "By year", "confidence": "Surest first", "doubt": "Most doubtful first"}


@dataclass(frozen=True)
class Filters:
    q: str = ""
    status: str = ""
    year: str = ""
    document: str = ""
    reviewer: str = ""
    sort: str = ""
    sample: str = ""

    @classmethod
    def read(cls, values: QueryDict) -> "Filters":
        given = {name: text_in(values, name)[:200] for name in asdict(cls())}
        if given["status"] == Act.Status.PROPOSED:
            given["status"] = UNDECIDED
        for name, known in (("status", STATUSES), ("sort", SORTS)):
            if given[name] not in known:
                given[name] = ""
        return cls(**given)

    @cached_property
    def query(self) -> str:
        return urlencode({name: value for name, value in asdict(self).items() if value})

    @property
    def narrow(self) -> bool:
        return self != Filters(sort=self.sort)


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
        default=F("status"),
    )


class Queue:
    def __init__(self, corpus: Corpus, user: User, filters: Filters) -> None:
        self.corpus, self.user, self.filters = corpus, user, filters
        # Read before any act, so that a decision made in between counts as unseen.
        self.moment = Ledger.now(corpus)
        self.home = reverse("review", args=[corpus.slug])
        self.suffix = f"?{filters.query}".rstrip("?")

    @cached_property
    def statuses(self) -> Statuses:
        """The status of every act in the queue, in order."""
        return self._listed(self._filtered)

    def _listed(self, acts: QuerySet[Any]) -> Statuses:
        ordered = acts.order_by(*self._order())
        return dict(with_status_for_user(ordered, self.user).values_list("pk", "status_for_user"))

    def _order(self) -> list[Any]:
        by_year = [F("year").asc(nulls_last=True), "name", "pk"]
        if not self.filters.sort:
            return by_year
        # An act that its first reviewer added has no confidence, and its place must not show that.
        shown = Case(When(~Q(pk__in=blind_acts(self.user)), then=F(self.filters.sort)))
        return [shown.desc(nulls_last=True), *by_year]

    @cached_property
    def ids(self) -> list[str]:
        return list(self.statuses)

    def opening(self) -> str | None:
        """Returns the id of the first undecided act, or else of a filter's first match."""
        first = next(iter(self.ids), None) if self.filters.narrow else None
        return self._first_undecided(self.ids) or first

    def after(self, act: Act, decided: set[str], *, revised: bool) -> str | None:
        """Returns the id of the act to open once a verdict has been given on `decided`.

        That is the next undecided act or, if the verdict on this act was `revised`, the next act.
        """
        ids = self.ids
        if act.pk not in self.statuses:
            # The verdict took it out of what the filters let through, so look up its place.
            ids = list(self._listed(self._filtered | Act.objects.filter(pk=act.pk)))
        place = ids.index(act.pk) + 1
        later, earlier = (
            (pk for pk in part if pk not in decided and pk in self.statuses)
            for part in (ids[place:], ids[:place])
        )
        if revised and (following := next(later, None)):
            return following
        return self._first_undecided(chain(later, earlier))

    def _first_undecided(self, ids: Iterable[str]) -> str | None:
        return next((pk for pk in ids if self.statuses[pk] == UNDECIDED), None)

    def around(self, act: Act | None) -> dict[str, Any]:
        """Returns the page of the queue that holds this act, and the ids that its links lead to."""
        index = self.ids.index(act.pk) if act and act.pk in self.statuses else -1
        start = max(index, 0) // PAGE * PAGE
        shown = self.ids[start : start + PAGE]
        rows = Act.objects.filter(pk__in=shown).values("id", "name", "year", "new_evidence")
        by_id = {row["id"]: row for row in rows}
        places = {
            "previous": index - 1 if act else len(self.ids) - 1,
            "next": index + 1,
            "earlier": start - PAGE,
            "later": start + PAGE,
        }
        return {
            "rows": [by_id[pk] | self._marks(pk, act) for pk in shown],
            "first": start + 1,
            "last": start + len(shown),
            **{name: self.ids[at] for name, at in places.items() if 0 <= at < len(self.ids)},
        }

    def _marks(self, pk: str, open_act: Act | None) -> dict[str, Any]:
        return {
            "status_for_user": self.statuses[pk],
            "label": STATUSES[self.statuses[pk]],
            "current": open_act is not None and pk == open_act.pk,
            "url": f"{self.home}{pk}/{self.suffix}",
        }

    def progress(self) -> dict[str, int]:
        """Returns the counts by status over the whole corpus, whatever the filters."""
        if self.filters.narrow:
            acts = self.corpus.acts.live().exclude(status=Act.Status.SET_ASIDE)
            statuses = with_status_for_user(acts, self.user).values_list("status_for_user")
            counts = Counter(dict(statuses.annotate(Count("pk"))))
        else:
            counts = Counter(self.statuses.values())
        done = counts.total() - counts[UNDECIDED] - counts["deferred"]
        return {**counts, "total": counts.total(), "done": done}

    @cached_property
    def _filtered(self) -> QuerySet[Any]:
        filters = self.filters
        acts = named(self.corpus.acts.live(), filters.q)
        if filters.year:
            acts = acts.filter(_years(filters.year))
        if filters.document:
            links = Evidence.objects.filter(document__sha256__startswith=filters.document)
            links = links.shown() if filters.status == "set_aside" else links.counted()
            acts = acts.filter(pk__in=links.filter(document__corpus=self.corpus).values("act"))
        if filters.reviewer:
            verdicts = Verdict.objects.filter(by__username=filters.reviewer)
            if filters.reviewer != self.user.get_username():
                verdicts = verdicts.exclude(act__in=blind_acts(self.user))
            acts = acts.filter(pk__in=verdicts.values("act"))
        if filters.sample:
            acts = acts.filter(pk__in=sampled_acts(self.corpus).values("pk"))
        if filters.status == "second":
            acts = acts.filter(pk__in=blind_acts(self.user))
        # Someone who looks for an act by name must learn that it was set aside.
        unasked = Q() if filters.q else ~Q(status=Act.Status.SET_ASIDE)
        wanted = {"": unasked, "new": Q(new_evidence=True), "second": Q()}
        if filters.status in wanted:
            return acts.filter(wanted[filters.status])
        return acts.filter(Exact(_status_for_user(self.user.pk), filters.status))


def _years(typed: str) -> Q:
    """Returns the filter for a year, a range such as 1960-1969, or "none"."""
    if match := re.fullmatch(r"([0-9]{4})(?:\s*[-–]\s*([0-9]{4}))?", typed):
        return Q(year__range=(int(match[1]), int(match[2] or match[1])))
    return Q(year=None) if typed.lower() == "none" else Q(pk__in=[])
