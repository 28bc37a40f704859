"""Shocks in words and by quarter, as a coder checks them before and after saving."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from review.coding.wording import amount_of
from review.method import timing
from review.method.entries import Change
from review.method.sizes import signed
from review.method.terms import Basis, Motivation
from review.models.shocks import Shock
from review.series import quarterly


@dataclass(frozen=True)
class QuarterAmount:
    quarter: str
    amount: str
    with_retroactive: str
    """Empty unless the shock has a retroactive part."""
    motivation: Motivation


def results(changes: Sequence[Change]) -> list[QuarterAmount]:
    """Returns one shock's amounts by quarter, by the arithmetic of the exported series."""
    retroactive = any(change.retroactive for change in changes)
    found = []
    points = quarterly.series(changes, quarterly.coverage(changes), {})
    for point in [*quarterly.undated_years(points), *points]:
        for motive in Motivation:
            own = next((change for change in point.changes if change.motivation is motive), None)
            total = point.with_retroactive(motive) or Decimal(0)
            if own or total:
                amount = amount_of(own) if own else "0"
                with_retroactive = signed(total) * retroactive
                found.append(QuarterAmount(point.period, amount, with_retroactive, motive))
    return found


def reasoning(shock: Shock) -> str:
    entry = shock.entry()
    rule = timing.explain(entry.signed, entry.effective)
    words = [rule]
    if entry.quarter:
        words = [f"Dated {entry.quarter} by you.", f"By the rule: {rule}" if rule else ""]
    if entry.basis is Basis.ONE_OFF:
        words.append("A one-off sum counts fourfold, and is reversed next quarter.")
    elif entry.months != 12:
        words.append(f"The figure is scaled from {entry.months} months to 12.")
    return " ".join(filter(None, words))
