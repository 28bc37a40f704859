"""A shock and its amount in words."""

from review.method.entries import Change
from review.method.sizes import signed
from review.method.terms import Basis, Instrument, Move, Unit
from review.models.shocks import Shock


def amount_of(change: Change) -> str:
    if change.amount is None:
        return f"{'+' if change.direction > 0 else '−'} unknown"
    return signed(change.amount)


def headline(shock: Shock) -> str:
    """Describes a shock, as in `Tax cut of 6.7 + 1.7 billion at an annual rate`."""
    instrument = Instrument(shock.instrument)
    move = Move.of(instrument, shock.direction)
    change = move.label if move else "Change"
    if instrument not in (Instrument.UNSPECIFIED_TAX, Instrument.SPENDING):
        change += f" ({instrument.label.lower()})"
    if not shock.figures:
        return f"{change} of unknown size"
    return f"{change} of {shock.figures} {Unit(shock.unit).label} {Basis(shock.basis).label}"
