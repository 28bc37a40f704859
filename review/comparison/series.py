"""How closely the corpus's exogenous series follows a published table's."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from statistics import StatisticsError, correlation, mean

from extraction.spreadsheets.periods import Quarter
from review.series import quarterly
from review.series.chart import Chart, Scale, overlay
from review.series.current import SCOPES, Dataset
from review.series.quarterly import Point
from review.series.rows import ShockRow
from review.series.wording import count

_GROUP = "exogenous"
LEAST_WITH_GDP = 0.8
"""If this share of the periods with a shock have GDP, the others are left out for its sake.

In billions, the latest shocks would outweigh all the earlier ones.
"""


@dataclass(frozen=True)
class SeriesComparison:
    scope: str
    unit: Scale
    points: Sequence[tuple[Point, Point]]
    """Ours and theirs, in each period that both cover."""

    @property
    def frequency(self) -> str:
        return "year" if self.points[0][0].is_year else "quarter"

    @cached_property
    def values(self) -> list[tuple[Point, Decimal, Decimal]]:
        def value(point: Point) -> Decimal:
            total = point.total(_GROUP)
            return (point.percent(total) if self.unit is Scale.PERCENT else total) or Decimal(0)

        return [(ours, value(ours), value(theirs)) for ours, theirs in self.points]

    @cached_property
    def unsized(self) -> set[str]:
        """The periods in which a series has only shocks of unknown size, and so a false zero."""
        every = (point for both in self.points for point in both)
        return {one.period for one in every if not one.total(_GROUP) and one.sign(_GROUP) != 0}

    @cached_property
    def correlation(self) -> float | None:
        """Pearson's, over the periods that are not `unsized`. None if a series never changes."""
        sized = [one for one in self.values if one[0].period not in self.unsized]
        try:
            return correlation([float(one[1]) for one in sized], [float(one[2]) for one in sized])
        except StatisticsError:
            return None

    @cached_property
    def signs(self) -> dict[str, int]:
        """Counts the periods by which series have a shock, and those in which the signs agree."""
        signs = [(ours.sign(_GROUP), theirs.sign(_GROUP)) for ours, theirs in self.points]
        return {
            "both": sum(all(pair) for pair in signs),
            "same_sign": sum(bool(ours) and ours == theirs for ours, theirs in signs),
            "only_corpus": sum(bool(ours and not theirs) for ours, theirs in signs),
            "only_table": sum(bool(theirs and not ours) for ours, theirs in signs),
        }

    @cached_property
    def chart(self) -> Chart | None:
        is_drawable = any(ours or theirs for _, ours, theirs in self.values)
        return overlay(self.values, self.unit) if is_drawable else None

    @property
    def caption(self) -> str:
        unit = "percent of GDP" if self.unit is Scale.PERCENT else "billions"
        first, last = self.points[0][0].period, self.points[-1][0].period
        return f"{SCOPES[self.scope]}, exogenous, by {self.frequency} in {unit}, {first} to {last}"

    @property
    def findings(self) -> str:
        signs, value = self.signs, self.correlation
        unsized = count(len(self.unsized), self.frequency)
        less = f", leaving out {unsized} of unknown size" * bool(self.unsized)
        both = count(signs["both"], self.frequency)
        return (
            (
                "No correlation can be worked out."
                if value is None
                else f"Correlation {value:.3f}{less}."
            )
            + f" The signs agree in {signs['same_sign']:,} of {both} "
            f"in which both have a shock. With one only in the corpus: {signs['only_corpus']:,}; "
            f"only in the table: {signs['only_table']:,}."
        )


def compare_series(
    dataset: Dataset, rows: Sequence[ShockRow], scope: str
) -> SeriesComparison | None:
    """Compares the years that both cover: by year, if either has a shock with no quarter."""
    ours, theirs = (
        [row.change for row in every if row.within(scope)] for every in (dataset.lines, rows)
    )
    own = dataset.coverage(scope)
    if not (ours and theirs and own):
        return None
    # An end that only a shock marks stands for its year, or one a quarter off would go unseen.
    if not dataset.protocol.coverage_start:
        own[0] = Quarter(own[0][0].year, 1), own[0][1]
    if not dataset.protocol.coverage_end:
        own[-1] = own[-1][0], Quarter(own[-1][1].year, 4)
    years = [change.quarter.year for change in theirs]
    quarters = Quarter(min(years), 1).through(Quarter(max(years), 4))
    series = [quarterly.series(changes, own, dataset.gdp, quarters) for changes in (ours, theirs)]
    if any(point.undated for points in series for point in points if point.covered):
        series = [quarterly.by_year(points) for points in series]
    points = [both for both in zip(*series, strict=True) if both[0].covered]
    has_gdp = [bool(both[0].gdp) for both in points if any(one.total(_GROUP) for one in both)]
    if has_gdp and mean(has_gdp) >= LEAST_WITH_GDP:
        return SeriesComparison(scope, Scale.PERCENT, [both for both in points if both[0].gdp])
    return SeriesComparison(scope, Scale.BILLIONS, points) if points else None
