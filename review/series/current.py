"""A corpus's current shocks, their quarterly series, and the warnings that go with them."""

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from functools import cached_property

from extraction.errors import Refused
from extraction.models import Corpus, Document
from extraction.spreadsheets.periods import Quarter
from extraction.spreadsheets.writer import plain_number
from review.coding.status import CodingState, CodingStatus, accepted, coding_statuses
from review.method.entries import Change
from review.method.terms import Instrument
from review.models import Act, Protocol
from review.models.shocks import Gdp
from review.series import double_counting, quarterly
from review.series.rows import TAXES, ShockRow
from review.series.support import supported_spans
from review.series.variants import Timing, Variant
from review.series.wording import count, listed, spans

SCOPES = {TAXES: "All taxes"} | {one.value: one.label for one in Instrument}
"""The label of each scope that a series can have: all taxes, or one instrument."""
SMALLEST_PERCENT, LARGEST_PERCENT = Decimal("0.01"), Decimal(20)
"""The percentages of GDP between which a dataset's largest shock is plausible."""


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

    @cached_property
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

    @property
    def taxes(self) -> list[str]:
        """The taxes that have a shock."""
        used = {row.change.instrument for row in self.lines}
        return [one.value for one in Instrument if one.is_tax and one in used]

    def coverage(self, scope: str = TAXES) -> list[quarterly.Span]:
        """Returns the spans that the series covers.

        An end that is not declared comes from all the tax shocks, or for spending from the spending
        shocks: one side says nothing about the other's coverage.
        """
        side = scope if scope == Instrument.SPENDING else TAXES
        protocol = self.protocol
        start, end = (
            Quarter.from_label(label) if label else None
            for label in (protocol.coverage_start, protocol.coverage_end)
        )
        gaps = [(Quarter.from_label(a), Quarter.from_label(b)) for a, b in protocol.coverage_gaps]
        return quarterly.coverage(self._changes(side), start, end, gaps)

    @cached_property
    def supported(self) -> list[quarterly.Span]:
        return supported_spans(self.corpus)

    def _changes(self, scope: str) -> list[Change]:
        return [row.change for row in self.lines if row.within(scope)]

    def points(self, variant: Variant) -> list[quarterly.Point]:
        """Returns the series by quarter. Every variant of one scope has the same quarters."""
        _ = self.currency  # refuses mixed currencies
        covered = self.coverage(variant.scope)
        quarters = quarterly.extent(self._changes(variant.scope), covered, self.gdp)
        changes, doubtful = ([row.change for row in rows] for rows in variant.select(self.lines))
        return quarterly.series(changes, covered, self.gdp, quarters, doubtful)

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
                self.lines, self.corpus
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
        covered, changes = self.coverage(scope), self._changes(scope)
        if not changes:
            found.append(f"No shock is coded for: {SCOPES[scope].lower()}.")
        counts = {
            "Outside the declared coverage, so left out": sum(
                not quarterly.covers(covered, *change.quarters) for change in changes
            ),
            "Of unclear motivation, so in neither series": sum(
                change.motivation.exogenous is None for change in changes
            ),
            "Known only to the year, so in the annual series and in no quarter": sum(
                change.year_only for change in changes
            ),
        }
        found += _counted(counts)
        if covered:
            found += self._gaps([one for first, last in covered for one in first.through(last)])
            found += implausible_shares(changes, self.gdp)
        return found

    def variant_warnings(self, scope: str) -> list[str]:
        """Returns what the series by anticipation, by signing and of rates must leave out."""
        exogenous = [row for row in self.lines if row.change.motivation.exogenous]
        covered = self.coverage(scope)
        signed, unsigned = Variant(scope, timing=Timing.SIGNING).select(exogenous)
        rateless = Variant(scope, rates=True).select(self.lines).doubtful
        return _counted(
            {
                "Exogenous, but with dates that do not tell whether it was anticipated": len(
                    Variant(scope, timing=Timing.ANTICIPATED).select(exogenous).doubtful
                ),
                "Exogenous with no date of signing, so not in the series by signing": len(unsigned),
                "Exogenous but signed outside the coverage, so not in the series by signing": sum(
                    not quarterly.covers(covered, *row.change.quarters) for row in signed
                ),
                "Without both rates in percent, so not in the changes of rate": len(rateless)
                * Variant(scope).has_rates,
            }
        )

    def _gaps(self, quarters: Sequence[Quarter]) -> list[str]:
        found = []
        documents = self.corpus.documents.filter(status=Document.Status.READY)
        read = set(documents.values_list("year", flat=True))
        unsupported = (one for one in quarters if not quarterly.covers(self.supported, one))
        if years := {quarter.year for quarter in unsupported} - read:
            found.append(
                f"No document was published in {spans(years)}. A zero there may hide an act. "
                "The coverage, on the Series page, can leave those years out."
            )
        if not self.gdp:
            found.append("No GDP has been imported, so percentages are empty.")
        elif years := {quarter.year for quarter in quarters if quarter not in self.gdp}:
            found.append(f"GDP is missing, so percentages are empty, in: {spans(years)}.")
        return found


def implausible_shares(changes: Iterable[Change], gdp: Mapping[Quarter, Decimal]) -> list[str]:
    """Returns a warning if the amounts and GDP seem to be in different units."""
    shares = [
        (100 * abs(change.amount) / gdp[change.quarter], change.period)
        for change in changes
        if change.amount and change.quarter in gdp
    ]
    if not shares or SMALLEST_PERCENT <= (largest := max(shares))[0] <= LARGEST_PERCENT:
        return []
    percent, period = largest
    shown = f"{percent:,.0f}" if percent > 1 else plain_number(Decimal(f"{percent:.2g}"))
    return [
        f"The largest shock, in {period}, is {shown}% of GDP, which is implausible. "
        "Check the unit of the shocks and of GDP."
    ]


def _counted(shocks: dict[str, int]) -> list[str]:
    return [f"{what}: {count(number, 'shock')}." for what, number in shocks.items() if number]


def source_warnings(corpus: Corpus) -> list[str]:
    acts = list(corpus.acts.unsourced().order_by("year", "name"))
    return [f"Accepted, but with no passage as evidence: {listed(acts)}."] if acts else []
