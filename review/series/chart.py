"""Lays the quarterly series out as bars. A template draws them as SVG."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from extraction.spreadsheets.periods import Quarter
from review.method.sizes import signed
from review.method.terms import Term
from review.series.quarterly import Point, Span, runs, undated_years

WIDTH, HEIGHT = 1100, 340
LEFT, RIGHT, TOP, BOTTOM = 52, 1076, 14, 312
GROUPS = ("exogenous", "endogenous", "unclear")
WIDEST_BAR = 36.0
LOWEST_BAR = 1.5


class Scale(Term):
    """What a bar's height measures, with the words that follow a figure."""

    PERCENT = "percent", "% of GDP"
    BILLIONS = "billions", " billion"
    RATE = "rate", " percentage points"


@dataclass(frozen=True)
class BarSegment:
    x: float
    y: float
    width: float
    height: float
    group: str = ""


@dataclass(frozen=True)
class Bar:
    period: str
    title: str
    slot: BarSegment
    """The quarter's whole column, which is what a pointer has to hit."""
    boxes: list[BarSegment]
    mark: tuple[float, float] | None
    """Where a ring stands for amounts that cannot be drawn: unknown, or netting to zero."""
    yearly: bool
    """Whether it spans a year, for the changes that are known no closer."""


@dataclass(frozen=True)
class Chart:
    bars: list[Bar]
    levels: list[tuple[float, str]]
    years: list[tuple[float, int]]
    zero: float
    gaps: list[BarSegment]
    """The stretches that the coverage leaves out."""
    width = WIDTH
    height = HEIGHT
    left = LEFT
    right = RIGHT
    bottom = BOTTOM

    @property
    def has_years(self) -> bool:
        return any(bar.yearly for bar in self.bars)


class _Frame:
    """The axes of a chart of these quarters, whose bars reach from `low` to `high`."""

    def __init__(self, first: Quarter, last: Quarter, low: float, high: float) -> None:
        self._first, self._last, self._pitch = first, last, (RIGHT - LEFT) / (last - first + 1)
        self._step = _step((high - low) or 2, 6)
        self._above = max(math.ceil(high / self._step), 1)
        self._below = max(math.ceil(-low / self._step), 1)
        self.scale = (BOTTOM - TOP) / ((self._above + self._below) * self._step)
        self.zero = TOP + self._above * self._step * self.scale

    def column(self, start: Quarter, end: Quarter, group: str = "") -> BarSegment:
        start, end = max(start, self._first), min(end, self._last)
        left, width = LEFT + (start - self._first) * self._pitch, (end - start + 1) * self._pitch
        return BarSegment(left, TOP, width, BOTTOM - TOP, group)

    def slot(self, point: Point) -> BarSegment:
        return self.column(point.quarter, point.quarter + 3 * point.is_year)

    def around(self, bars: list[Bar], gaps: Sequence[Span]) -> Chart:
        quarters = self._first.through(self._last)
        every = max(int(_step(len(quarters) / 4, 14)), 1)
        steps = (level * self._step for level in range(-self._below, self._above + 1))
        return Chart(
            bars,
            levels=[(self.zero - one * self.scale, signed(Decimal(f"{one:.6g}"))) for one in steps],
            years=[
                (LEFT + (index + 0.5) * self._pitch, quarter.year)
                for index, quarter in enumerate(quarters)
                if (quarter.number == 1 or (index == 0 and len(quarters) < 12))
                and quarter.year % every == 0
            ],
            zero=self.zero,
            gaps=[self.column(*gap, "gap") for gap in gaps],
        )


def chart(points: Sequence[Point], unit: Scale, *, retroactive: bool = False) -> Chart | None:
    if not (covered := [point for point in points if point.covered]):
        return None
    first, last = covered[0].quarter, covered[-1].quarter
    # The years come first, so that their quarters' bars are drawn over them.
    drawn = [*undated_years(points), *covered]
    amounts = [_amounts(point, unit is Scale.PERCENT, retroactive) for point in drawn]
    high = max(sum(float(v) for v in one.values() if v > 0) for one in amounts)
    low = min(sum(float(v) for v in one.values() if v < 0) for one in amounts)
    frame = _Frame(first, last, low, high)
    bars = [
        _bar(point, values, frame, unit)
        for point, values in zip(drawn, amounts, strict=True)
        if point.changes or values or any(one.period == point.period for one in point.doubtful)
    ]
    left_out = (one.quarter for one in points if first < one.quarter < last and not one.covered)
    return frame.around(bars, runs(left_out))


def overlay(periods: Sequence[tuple[Point, Decimal, Decimal]], unit: Scale) -> Chart:
    """Draws two series side by side: ours and theirs, in each of these periods."""
    first, last = periods[0][0].quarter, periods[-1][0].quarter + 3 * periods[-1][0].is_year
    every = [float(value) for _, *both in periods for value in both]
    frame = _Frame(first, last, min(0, *every), max(0, *every))
    bars = []
    for point, ours, theirs in periods:
        slot = frame.slot(point)
        width, boxes = min(slot.width / 2, WIDEST_BAR), []
        for group, value, shift in (("ours", ours, -width), ("theirs", theirs, 0)):
            if value:
                height = max(abs(float(value)) * frame.scale, LOWEST_BAR)
                top = frame.zero - height * (value > 0)
                boxes.append(BarSegment(slot.x + slot.width / 2 + shift, top, width, height, group))
        if boxes:
            here, there = (f"{signed(round(one, 3) or one)}{unit.label}" for one in (ours, theirs))
            title = f"{point.period}: {here} here, {there} in the table"
            bars.append(Bar(point.period, title, slot, boxes, None, False))
    shown = {point.quarter + step for point, *_ in periods for step in range(1 + 3 * point.is_year)}
    return frame.around(bars, runs(set(first.through(last)) - shown))


def _amounts(point: Point, percent: bool, retroactive: bool) -> dict[str, Decimal]:
    amounts = {}
    for group in GROUPS:
        amount = point.with_retroactive(group) if retroactive else point.total(group)
        if shown := point.percent(amount) if percent else amount:
            amounts[group] = round(shown, 3) or shown
    return amounts


def _step(span: float, most: int) -> float:
    """Returns the step (1, 2 or 5 times a power of ten) that cuts a span into `most` or fewer."""
    power = 10.0 ** math.floor(math.log10(span / most))
    return next(factor * power for factor in (1, 2, 5, 10) if span / (factor * power) <= most)


def _bar(point: Point, values: dict[str, Decimal], frame: _Frame, unit: Scale) -> Bar:
    slot, zero, scale = frame.slot(point), frame.zero, frame.scale
    width = slot.width * 0.9 if point.is_year else min(slot.width * 0.85, WIDEST_BAR)
    middle = slot.x + slot.width / 2
    top = bottom = zero
    boxes = []
    for group, value in values.items():
        height = max(abs(float(value)) * scale, LOWEST_BAR)
        boxes.append(
            BarSegment(
                middle - width / 2, top - height if value > 0 else bottom, width, height, group
            )
        )
        top, bottom = (top - height, bottom) if value > 0 else (top, bottom + height)
    words = [f"{group} {signed(value)}{unit.label}" for group, value in values.items()]
    mark = None
    if point.unknown_amounts:
        words.append(f"{point.unknown_amounts} of unknown size")
        up = sum(change.direction for change in point.changes if change.amount is None) >= 0
        mark = middle, top - 7 if up else bottom + 7
    elif point.doubtful:
        words.append(f"{len(point.doubtful)} without the dates or rates to count")
        mark = middle, zero
    elif not values:
        words.append("no GDP" if unit is Scale.PERCENT and not point.gdp else "nets to zero")
        mark = middle, zero
    title = f"{point.period}{', quarter unknown' * point.is_year}: {', '.join(words)}"
    return Bar(point.period, title, slot, boxes, mark, point.is_year)
