"""Sums changes by quarter or year. A covered period with none is zero; others are empty."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Context, Decimal
from itertools import groupby

from extraction.spreadsheets.periods import Quarter
from review.method.entries import Change

Span = tuple[Quarter, Quarter]
"""A first and a last quarter."""

_PERCENT_PLACES = Decimal("1e-9")
_WIDE = Context(prec=60)


@dataclass(frozen=True)
class Point:
    """A quarter or a year.

    Each method takes a motivation, or `exogenous`, `endogenous` or `unclear`.
    """

    quarter: Quarter
    """The first, for a year."""
    covered: int
    """How many of its quarters are covered."""
    gdp: Decimal | None
    changes: Sequence[Change]
    before: Sequence[Change] = ()
    """The changes whose retroactive parts are taken away in this period."""
    undated: Sequence[Change] = ()
    """The changes that fall somewhere in a quarter's year."""
    doubtful: Sequence[Change] = ()
    """Changes that may belong to it, but cannot be counted for want of a date or a rate."""
    is_year: bool = False

    @property
    def period(self) -> str:
        return str(self.quarter.year if self.is_year else self.quarter)

    def total(self, motive: str) -> Decimal | None:
        """Returns the sum of the known amounts. It is None where a zero might be false."""
        own = _with(motive, self.changes)
        total = _sum(change.amount for change in own)
        is_open = not total and _with(motive, [*self.undated, *self.doubtful])
        return total if self.covered and not is_open else None

    def with_retroactive(self, motive: str) -> Decimal | None:
        total = self.total(motive)
        if total is None:
            return None
        added = _sum(change.retroactive for change in _with(motive, self.changes))
        return total + added - _sum(change.retroactive for change in _with(motive, self.before))

    def percent(self, amount: Decimal | None) -> Decimal | None:
        if amount is None or not self.gdp:
            return None
        return (100 * amount / self.gdp).quantize(_PERCENT_PLACES, context=_WIDE)

    def sign(self, motive: str) -> int | None:
        """Returns the sign of the known sum or, if that is zero, of most unknown amounts.

        It is None if those tie, or if the sum is not known to be zero.
        """
        total = self.total(motive)
        changes = _with(motive, self.changes) if self.covered else []
        unknown = [one.direction for one in changes if one.amount is None and not one.is_neutral]
        if net := total or sum(unknown):
            return 1 if net > 0 else -1
        return None if unknown or total is None else 0

    @property
    def unknown_amounts(self) -> int | None:
        return sum(change.amount is None for change in self.changes) if self.covered else None

    @property
    def year_only(self) -> int | None:
        """How many changes are known only to fall in its year."""
        changes = (*self.changes, *self.undated)
        return sum(change.year_only for change in changes) if self.covered else None


def _with(motive: str, changes: Sequence[Change]) -> list[Change]:
    return [one for one in changes if motive in (one.motivation, one.motivation.group)]


def _sum(amounts: Iterable[Decimal | None]) -> Decimal:
    return sum(filter(None, amounts), Decimal(0))


def coverage(
    changes: Sequence[Change],
    start: Quarter | None = None,
    end: Quarter | None = None,
    gaps: Sequence[Span] = (),
) -> list[Span]:
    """Returns the spans that are covered. An undeclared end comes from the shocks."""
    first = start or min((change.quarter for change in changes), default=None)
    last = end or max(map(_last_quarter, changes), default=None)
    quarters = first.through(last) if first and last else []
    return runs(one for one in quarters if not covers(gaps, one))


def _last_quarter(change: Change) -> Quarter:
    return change.quarters[-1] if change.year_only else change.quarter + bool(change.retroactive)


def covers(spans: Sequence[Span], *quarters: Quarter) -> bool:
    """Returns whether any of the quarters is in a span."""
    return any(first <= one <= last for one in quarters for first, last in spans)


def runs(quarters: Iterable[Quarter]) -> list[Span]:
    """Joins consecutive quarters into spans."""
    found: list[Span] = []
    for one in sorted(set(quarters)):
        first = found.pop()[0] if found and found[-1][1] + 1 == one else one
        found.append((first, one))
    return found


def extent(
    changes: Sequence[Change], covered: Sequence[Span] = (), gdp: Iterable[Quarter] = ()
) -> list[Quarter]:
    """Returns the quarters from the first to the last with a change, coverage or GDP."""
    known = [one for change in changes for one in change.quarters]
    known += [*gdp, *(end for span in covered for end in span)]
    return min(known).through(max(known)) if known else []


def series(
    changes: Sequence[Change],
    covered: Sequence[Span],
    gdp: Mapping[Quarter, Decimal],
    quarters: Iterable[Quarter] | None = None,
    doubtful: Sequence[Change] = (),
) -> list[Point]:
    """Returns a point for each of the quarters, which by default are their whole `extent`."""
    if len({change.instrument.is_tax for change in changes}) > 1:
        raise ValueError("Taxes and spending are never summed together.")
    dated = _by_quarter(one for one in changes if not one.year_only)
    undated, open_in = _by_quarter(one for one in changes if one.year_only), _by_quarter(doubtful)
    return [
        Point(
            quarter,
            covered=int(covers(covered, quarter)),
            gdp=gdp.get(quarter),
            changes=dated[quarter],
            before=dated[quarter + -1],
            undated=undated[quarter],
            doubtful=open_in[quarter],
        )
        for quarter in (extent(changes, covered, gdp) if quarters is None else quarters)
    ]


def _by_quarter(changes: Iterable[Change]) -> dict[Quarter, list[Change]]:
    found = defaultdict(list)
    for change in changes:
        for quarter in change.quarters:
            found[quarter].append(change)
    return found


def by_year(points: Iterable[Point]) -> list[Point]:
    """Sums the covered quarters of each year, with the changes that are known only to the year."""
    return [_year(year, list(own)) for year, own in groupby(points, lambda one: one.quarter.year)]


def undated_years(points: Iterable[Point]) -> list[Point]:
    """Returns a point for each year's changes that are in no quarter, if it has any."""
    apart = (
        replace(one, changes=(), before=(), doubtful=[c for c in one.doubtful if c.year_only])
        for one in points
    )
    return [year for year in by_year(apart) if year.changes or year.doubtful]


def _year(year: int, quarters: list[Point]) -> Point:
    covered = [one for one in quarters if one.covered]
    undated = covered[0].undated if covered else ()
    output = [one.gdp for one in quarters if one.gdp]
    return Point(
        Quarter(year, 1),
        covered=len(covered),
        gdp=_sum(output) / 4 if len(output) == 4 else None,
        changes=[*(change for one in covered for change in one.changes), *undated],
        before=[*(change for one in covered for change in one.before), *undated],
        doubtful=[
            c for one in covered for c in one.doubtful if not c.year_only or one is covered[0]
        ],
        is_year=True,
    )
