"""Sums changes by quarter and motive. A covered quarter with none is zero; others are empty."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Context, Decimal

from extraction.spreadsheets.periods import Quarter
from review.method.entries import Change

Coverage = tuple[Quarter, Quarter]

_PERCENT_PLACES = Decimal("1e-9")
_WIDE = Context(prec=60)


@dataclass(frozen=True)
class Point:
    """One quarter. Each method takes a motivation, or `exogenous`, `endogenous` or `unclear`."""

    quarter: Quarter
    covered: bool
    gdp: Decimal | None
    changes: Sequence[Change]
    before: Sequence[Change]
    """The previous quarter's changes, whose retroactive parts are taken away in this one."""

    def total(self, motive: str) -> Decimal | None:
        """Returns the sum of the known amounts, or None outside the coverage."""
        if not self.covered:
            return None
        return _sum(change.amount for change in _with(motive, self.changes))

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

        It is None if those tie, or outside the coverage.
        """
        total = self.total(motive)
        if total is None:
            return None
        unknown = [one.direction for one in _with(motive, self.changes) if one.amount is None]
        balance: int = sum(unknown)
        net = total or balance
        return None if unknown and not net else (net > 0) - (net < 0)

    @property
    def unknown_amounts(self) -> int | None:
        return sum(change.amount is None for change in self.changes) if self.covered else None


def _with(motive: str, changes: Sequence[Change]) -> list[Change]:
    return [one for one in changes if motive in (one.motivation, one.motivation.group)]


def _sum(amounts: Iterable[Decimal | None]) -> Decimal:
    return sum(filter(None, amounts), Decimal(0))


def coverage(
    changes: Sequence[Change], start: Quarter | None = None, end: Quarter | None = None
) -> Coverage | None:
    """Returns the first and last quarter covered. An undeclared end comes from the shocks."""
    first = start or min((change.quarter for change in changes), default=None)
    last = end or max(
        (change.quarter + bool(change.retroactive) for change in changes), default=None
    )
    return (first, last) if first and last and first <= last else None


def series(
    changes: Sequence[Change], covered: Coverage | None, gdp: Mapping[Quarter, Decimal]
) -> list[Point]:
    """Returns a point for each quarter from the first to the last with coverage, a shock or GDP."""
    if len({change.instrument.is_tax for change in changes}) > 1:
        raise ValueError("Taxes and spending are never summed together.")
    by_quarter: defaultdict[Quarter, list[Change]] = defaultdict(list)
    for change in changes:
        by_quarter[change.quarter].append(change)
    known = [*by_quarter, *gdp, *(covered or ())]
    return [
        Point(
            quarter,
            covered=covered is not None and covered[0] <= quarter <= covered[1],
            gdp=gdp.get(quarter),
            changes=by_quarter[quarter],
            before=by_quarter[quarter + -1],
        )
        for quarter in (min(known).through(max(known)) if known else ())
    ]
