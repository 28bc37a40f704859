"""Sums up what an act's passages, or its shocks, say that it changes and in which direction."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from review.method.terms import Instrument

PREVAILING_SHARE = 0.75
"""The least share of the weight that gives an act a direction when its parts conflict."""


class Effect(NamedTuple):
    instrument: str = ""
    """A value of `Instrument`. It is empty if unknown, or if both taxes and spending change."""
    direction: int | None = None
    """1 if it raises the budget balance, and -1 if it lowers it."""


def overall(parts: Iterable[tuple[Effect, float]]) -> Effect:
    """Returns the effect of a whole act, from those of its parts and their weights."""
    instruments: dict[str, float] = defaultdict(float)
    directions: dict[int, float] = defaultdict(float)
    for part, weight in parts:
        if part.instrument:
            instruments[part.instrument] += weight
        if part.direction:
            directions[part.direction] += weight
    needed = PREVAILING_SHARE * sum(directions.values())
    prevailing = (sign for sign, weight in directions.items() if weight >= needed)
    return Effect(_instrument(instruments), next(prevailing, None))


def _instrument(weights: dict[str, float]) -> str:
    if len(weights) < 2:
        return next(iter(weights), "")
    if Instrument.SPENDING in weights:
        return ""
    unspecified = Instrument.UNSPECIFIED_TAX.value
    tax, *others = weights.keys() - {unspecified}
    # One passage on an excise does not make an excise act of what ten others call a tax cut.
    return unspecified if others or weights[tax] < weights[unspecified] else tax
