"""A corpus's current shocks, their quarterly series, and the warnings that go with them."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import groupby

from extraction.errors import Refused
from extraction.models import Corpus, Document
from extraction.spreadsheets.periods import Quarter
from review.coding.status import CodingState, CodingStatus, accepted, coding_statuses
from review.method.terms import Instrument
from review.models import Act, Protocol
from review.models.shocks import Gdp
from review.series import double_counting, quarterly
from review.series.rows import TAXES, ShockRow

SCOPES = {TAXES: "All taxes"} | {one.value: one.label for one in Instrument}
"""The label of each scope that a series can have: all taxes, or one instrument."""


def rows_of(coded: Iterable[CodingStatus]) -> list[ShockRow]:
    """Returns the rows of the shocks table for these acts' counted codings, by quarter."""
    found = [
        ShockRow(status.act, shock, change)
        for status in coded
        if (coding := status.counted)
        for shock in coding.loaded
        for change in shock.changes()
    ]
    return sorted(found, key=_order)


def _order(row: ShockRow) -> tuple[object, ...]:
    act, change = row.act, row.change
    size = change.amount or 0, change.direction
    return (
        change.quarter,
        act.year or 0,
        act.name,
        change.motivation,
        size,
        change.instrument,
        row.id,
    )


class Dataset:
    """The shocks of a corpus's accepted acts, loaded once for a screen or an export."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.coding_statuses = accepted(corpus)
        self.lines = rows_of(self.coding_statuses)
        self.protocol = Protocol.of(corpus)

    @cached_property
    def gdp(self) -> dict[Quarter, Decimal]:
        return Gdp.of(self.corpus)

    @cached_property
    def left_out(self) -> list[ShockRow]:
        """The shocks of acts that were coded but are no longer accepted."""
        acts = self.corpus.acts.live().exclude(status=Act.Status.ACCEPTED)
        # Naming one that awaits its second review would show that the first accepted it.
        acts = acts.exclude(review_state=Act.ReviewState.AWAITING_SECOND)
        return rows_of(coding_statuses(self.corpus, acts.filter(codings__isnull=False).distinct()))

    @property
    def currency(self) -> str:
        used = {row.shock.currency: row.act for row in self.lines if row.shock.currency}
        if len(used) > 1:
            listed = " and ".join(f"{code} (“{act}”)" for code, act in sorted(used.items()))
            raise Refused(f"The shocks mix currencies: {listed}. Convert them to one.")
        return min(used, default="")

    @property
    def sides(self) -> list[str]:
        """The scopes of the series to publish: taxes, and spending if there is any."""
        spending = any(row.within(Instrument.SPENDING) for row in self.lines)
        return [TAXES, Instrument.SPENDING] if spending else [TAXES]

    def coverage(self, scope: str = TAXES) -> quarterly.Coverage | None:
        """Returns the first and last quarter that the series covers.

        An end that is not declared comes from all the tax shocks, or for spending from the spending
        shocks: one side says nothing about the other's coverage.
        """
        side = scope if scope == Instrument.SPENDING else TAXES
        start, end = (
            Quarter.from_label(label) if label else None
            for label in (self.protocol.coverage_start, self.protocol.coverage_end)
        )
        return quarterly.coverage(
            [one.change for one in self.lines if one.within(side)], start, end
        )

    def points(self, scope: str = TAXES) -> list[quarterly.Point]:
        _ = self.currency  # refuses mixed currencies
        changes = [row.change for row in self.lines if row.within(scope)]
        return quarterly.series(changes, self.coverage(scope), self.gdp)

    def coding_warnings(self) -> list[str]:
        every = [(status.act, status.state) for status in self.coding_statuses]

        def named(*states: CodingState) -> list[Act]:
            return [act for act, state in every if state in states]

        problems = {
            "Not yet coded, so missing from the series": named(CodingState.UNCODED),
            "Coding is not finished": named(CodingState.STARTED),
            "Left out until second coding is settled": named(
                CodingState.AWAITING_SECOND, CodingState.DISPUTED
            ),
            "Merged with shocks in the same quarter, which may be doubled": named(
                CodingState.OVERLAPPING
            ),
            "The same shock as another act, which may be doubled": double_counting.twins(
                self.lines
            ),
            **double_counting.around_net_amounts(self.coding_statuses, self.corpus),
            "Coded but no longer accepted, so left out": [*{one.act: 0 for one in self.left_out}],
        }
        found = [f"{problem}: {listed(acts)}." for problem, acts in problems.items() if acts]
        found += source_warnings(self.corpus)
        unsettled = Act.ReviewState.AWAITING_SECOND, Act.ReviewState.DISPUTED
        if waiting := self.corpus.acts.live().filter(review_state__in=unsettled).count():
            found.append(f"Left out until second review is settled: {count(waiting, 'act')}.")
        return found

    def warnings(self, scope: str = TAXES) -> list[str]:
        return self.coding_warnings() + self.series_warnings(scope)

    def series_warnings(self, scope: str) -> list[str]:
        found = []
        covered = self.coverage(scope)
        changes = [row.change for row in self.lines if row.within(scope)]
        if not changes:
            found.append(f"No shock is coded for: {SCOPES[scope].lower()}.")
        if outside := sum(not (covered and covered[0] <= c.quarter <= covered[1]) for c in changes):
            found.append(f"Outside the declared coverage, so left out: {count(outside, 'shock')}.")
        if unclear := sum(change.motivation.exogenous is None for change in changes):
            found.append(f"Of unclear motivation, so in neither series: {count(unclear, 'shock')}.")
        if covered:
            found += self._gaps(covered[0].through(covered[1]))
        return found

    def _gaps(self, quarters: Sequence[Quarter]) -> list[str]:
        found = []
        documents = self.corpus.documents.filter(status=Document.Status.READY)
        read = set(documents.values_list("year", flat=True))
        if years := {quarter.year for quarter in quarters} - read:
            found.append(
                f"No document was published in {spans(years)}. Unless a later one covers that "
                "time, a zero there may hide an act."
            )
        if not self.gdp:
            found.append("No GDP has been imported, so percentages are empty.")
        elif years := {quarter.year for quarter in quarters if quarter not in self.gdp}:
            found.append(f"GDP is missing, so percentages are empty, in: {spans(years)}.")
        return found


def source_warnings(corpus: Corpus) -> list[str]:
    acts = list(corpus.acts.unsourced().order_by("year", "name"))
    return [f"Accepted, but with no passage as evidence: {listed(acts)}."] if acts else []


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(acts: Sequence[Act], most: int = 3) -> str:
    names = ", ".join(f"“{act}”" for act in acts[:most])
    return f"{count(len(acts), 'act')} ({names}{', …' if len(acts) > most else ''})"


def spans(years: Iterable[int]) -> str:
    """Formats years as ranges, such as `1950-1953, 1960`."""
    runs = (
        [year for _, year in run]
        for _, run in groupby(enumerate(sorted(years)), lambda pair: pair[1] - pair[0])
    )
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
