"""A shock, its amount and a stated costing in words."""

from decimal import Decimal

from extraction.costings import Costing, Yield
from review.method.entries import Change
from review.method.sizes import signed
from review.method.terms import Basis, Instrument, Move, Unit
from review.models.shocks import Shock


def amount_of(change: Change) -> str:
    if change.amount is None:
        return {1: "+ unknown", -1: "− unknown"}.get(change.direction, "unknown")
    return signed(change.amount)


def headline(shock: Shock) -> str:
    """Describes a shock, as in `Tax cut of 6.7 + 1.7 billion at an annual rate`."""
    instrument = Instrument(shock.instrument)
    move = Move.of(instrument, shock.direction)
    change = move.label if move else "Change" if shock.direction_unknown else "Neutral change"
    if instrument not in (Instrument.UNSPECIFIED_TAX, Instrument.SPENDING):
        change += f" ({instrument.label.lower()})"
    if not shock.figures:
        return f"{change} of unknown size"
    return f"{change} of {shock.figures} {Unit(shock.unit).label} {Basis(shock.basis).label}"


def figure(amount: Decimal) -> str:
    """Formats a signed figure as a costing table would, as in `+23,770`."""
    return f"{amount.normalize():+,f}".replace("-", "−") if amount else "0"


def largest_figure(costing: Costing | None) -> str:
    if not costing or not costing.yields:
        return ""
    suffix = "m" if costing.unit == Unit.MILLIONS else "bn"
    period, amount = max(costing.yields, key=lambda one: abs(one.amount))
    return f"{figure(amount)}{suffix} {period if _is_phrase(period) else ''}".strip()


def _is_phrase(period: str) -> bool:
    """Whether it has its own preposition, as "over four years" has."""
    return " " in period and period[0].islower() and not period.startswith(("the ", "fy ", "ya "))


def _yield_in_words(stated: Yield) -> str:
    when = stated.period if _is_phrase(stated.period) else f"in {stated.period or 'a full year'}"
    return f"{figure(stated.amount)} {when}"


def effect_in_words(instrument: str, direction: int | None) -> str:
    """Describes an extractor's reading, as in `Tax cut (personal income)`."""
    if not instrument:
        return {1: "Raises the budget balance", -1: "Lowers the budget balance"}.get(
            direction or 0, ""
        )
    known = Instrument(instrument)
    move = Move.of(known, direction or 0)
    change = move.label if move else "Tax change" if known.is_tax else "Spending change"
    if known in (Instrument.UNSPECIFIED_TAX, Instrument.SPENDING):
        return change
    return f"{change} ({known.label.lower()})"


def costing_in_words(costing: Costing) -> str:
    """Lists a costing's figures, as in `GBP million: 0 in 2024-25; +23,770 in 2025-26`."""
    path = "; ".join(map(_yield_in_words, costing.yields))
    return f"{costing.currency} {Unit(costing.unit).label}: {path}".strip()
