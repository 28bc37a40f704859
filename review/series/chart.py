"""Lays the quarterly series out as bars. A template draws them as SVG."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from extraction.spreadsheets.periods import Quarter
from review.method.sizes import signed
from review.series.quarterly import Point

WIDTH, HEIGHT = 1100, 340
LEFT, RIGHT, TOP, BOTTOM = 52, 1076, 14, 312
GROUPS = ("exogenous", "endogenous", "unclear")
WIDEST_BAR = 36.0
LOWEST_BAR = 1.5


@dataclass(frozen=True)
class BarSegment:
    x: float
    y: float
    width: float
    height: float
    group: str = ""


@dataclass(frozen=True)
class Bar:
    quarter: Quarter
    title: str
    slot: BarSegment
    """The quarter's whole column, which is what a pointer has to hit."""
    boxes: list[BarSegment]
    mark: tuple[float, float] | None
    """Where a ring stands for amounts that cannot be drawn: unknown, or netting to zero."""


@dataclass(frozen=True)
class Chart:
    bars: list[Bar]
    levels: list[tuple[float, str]]
    years: list[tuple[float, int]]
    zero: float
    width = WIDTH
    height = HEIGHT
    left = LEFT
    right = RIGHT
    bottom = BOTTOM


def chart(points: Sequence[Point], *, percent: bool, retroactive: bool) -> Chart | None:
    points = [point for point in points if point.covered]
    if not points:
        return None
    amounts = [_amounts(point, percent, retroactive) for point in points]
    high = max(sum(float(v) for v in one.values() if v > 0) for one in amounts)
    low = min(sum(float(v) for v in one.values() if v < 0) for one in amounts)
    step = _step((high - low) or 2, 6)
    above, below = max(math.ceil(high / step), 1), max(math.ceil(-low / step), 1)
    scale = (BOTTOM - TOP) / ((above + below) * step)
    zero = TOP + above * step * scale
    pitch = (RIGHT - LEFT) / len(points)
    bars = []
    for index, (point, values) in enumerate(zip(points, amounts, strict=True)):
        if point.changes or values:
            slot = BarSegment(LEFT + index * pitch, TOP, pitch, BOTTOM - TOP)
            bars.append(
                _bar(point, values, slot, zero, scale, "% of GDP" if percent else " billion")
            )
    every = max(int(_step(len(points) / 4, 14)), 1)
    return Chart(
        bars,
        levels=[
            (zero - level * step * scale, signed(Decimal(f"{level * step:.6g}")))
            for level in range(-below, above + 1)
        ],
        years=[
            (LEFT + (index + 0.5) * pitch, point.quarter.year)
            for index, point in enumerate(points)
            if (point.quarter.number == 1 or (index == 0 and len(points) < 12))
            and point.quarter.year % every == 0
        ],
        zero=zero,
    )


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


def _bar(
    point: Point, values: dict[str, Decimal], slot: BarSegment, zero: float, scale: float, unit: str
) -> Bar:
    width = min(slot.width * 0.85, WIDEST_BAR)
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
    words = [f"{group} {signed(value)}{unit}" for group, value in values.items()]
    mark = None
    if point.unknown_amounts:
        words.append(f"{point.unknown_amounts} of unknown size")
        up = sum(change.direction for change in point.changes if change.amount is None) >= 0
        mark = middle, top - 7 if up else bottom + 7
    elif not values:
        words.append("no GDP" if unit.startswith("%") and not point.gdp else "nets to zero")
        mark = middle, zero
    return Bar(point.quarter, f"{point.quarter}: {', '.join(words)}", slot, boxes, mark)
