"""The other series that a paper uses: by anticipation, by signing, of rates, and of doubt.

Each is a selection of the shocks table's rows, some of them restated, and is summed as they are.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, NamedTuple

from extraction.spreadsheets.periods import LooseDate, Quarter
from review.method import sizes
from review.method.terms import Instrument, Motivation, Term
from review.series.rows import TAXES, ShockRow

_PERCENT = re.compile(r"(%|per ?cent(age)?|pct|pp|peratus)\.?( points?| of .*| ad valorem)?|")


class Timing(Term):
    EFFECT = "effect", "All shocks, when in effect"
    UNANTICIPATED = "unanticipated", "Unanticipated"
    ANTICIPATED = "anticipated", "Anticipated"
    SIGNING = "by_signing", "All shocks, when signed"


class Borderline(Term):
    KEEP = "keep", "Borderline shocks as coded"
    DROP = "drop", "Borderline shocks left out"
    ALTERNATIVE = "alternative", "Borderline shocks under their other motive"


class Selection(NamedTuple):
    rows: list[ShockRow]
    doubtful: list[ShockRow]
    """Rows that may belong to it, but lack the date or the rates that would tell."""


@dataclass(frozen=True)
class Variant:
    """Which series to sum."""

    scope: str = TAXES
    borderline: Borderline = Borderline.KEEP
    timing: Timing = Timing.EFFECT
    rates: bool = False
    """Whether amounts are changes of rate, in percentage points."""

    @property
    def has_rates(self) -> bool:
        """Whether it is of one tax: the rates of different taxes cannot be added."""
        return self.scope not in (TAXES, Instrument.SPENDING)

    def select(self, every: Sequence[ShockRow]) -> Selection:
        rows = [row for row in every if row.within(self.scope)]
        rows, rateless = _in_points(rows) if self.rates else (rows, [])
        rows, rateless = self._motivated(rows), self._motivated(rateless)
        timed, untimed = self._timed(rows)
        return Selection(
            timed, [*untimed, *(row for part in self._timed(rateless) for row in part)]
        )

    def _motivated(self, rows: list[ShockRow]) -> list[ShockRow]:
        if self.borderline is Borderline.DROP:
            return [row for row in rows if not row.alternative]
        if self.borderline is Borderline.ALTERNATIVE:
            return [
                _restated(row, motivation=Motivation(row.alternative or row.change.motivation))
                for row in rows
            ]
        return rows

    def _timed(self, rows: list[ShockRow]) -> Selection:
        if self.timing is Timing.EFFECT:
            return Selection(rows, [])
        if self.timing is Timing.SIGNING:
            signed = [(row, LooseDate.from_iso(row.shock.date_signed)) for row in rows]
            return Selection(
                [_when_signed(row, date) for row, date in signed if date],
                [row for row, date in signed if not date],
            )
        wanted, known = self.timing is Timing.ANTICIPATED, [(row, row.anticipated) for row in rows]
        return Selection(
            [row for row, anticipated in known if anticipated is wanted],
            [row for row, anticipated in known if anticipated is None],
        )


def _restated(row: ShockRow, **values: Any) -> ShockRow:
    return replace(row, change=replace(row.change, **values))


def _when_signed(row: ShockRow, signed: LooseDate) -> ShockRow:
    quarter = Quarter.containing(signed.first)
    return _restated(row, quarter=quarter, year_only=signed.only_year, retroactive=Decimal(0))


def rate_change(row: ShockRow) -> Decimal | None:
    """Returns the change in percentage points, if both rates are known and are percentages."""
    before, after = row.rates
    if before is None or after is None or not _PERCENT.fullmatch(row.shock.rate_unit.lower()):
        return None
    return after - before


def _in_points(rows: list[ShockRow]) -> Selection:
    """Restates amounts as changes of rate. A neutral reform with no rates changes none.

    An act's rows for one move of a rate, as for two motives, share it by their amounts.
    """
    moves: dict[Hashable, list[ShockRow]] = defaultdict(list)
    rateless = []
    for row in rows:
        if rate_change(row) is not None:
            moves[row.act.pk, row.change.period, *row.rates].append(row)
        elif not row.change.is_neutral:
            rateless.append(row)
    restated = []
    for sharing in moves.values():
        weights = [abs(row.change.amount or Decimal(0)) for row in sharing]
        weights = weights if all(weights) else [Decimal(1)] * len(sharing)
        left, whole = rate_change(sharing[0]) or Decimal(0), sum(weights)
        for row, weight in zip(sharing, weights, strict=True):
            points = sizes.rounded(left * weight / whole)
            left, whole = left - points, whole - weight
            restated.append(_restated(row, amount=points, retroactive=Decimal(0)))
    return Selection(restated, rateless)
