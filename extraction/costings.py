"""What a document says that a measure, or a whole package, yields or costs."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple


class Yield(NamedTuple):
    period: str
    """A fiscal year as it is printed, such as "2025-26", or empty for a full or unspecified year.

    Any other period is in words, such as "over four years". Its amount is not that of one year.
    """
    amount: Decimal
    """The level in that period. It is positive if it raises the budget balance."""


@dataclass(frozen=True, slots=True)
class Costing:
    yields: tuple[Yield, ...]
    """In the document's order."""
    unit: str
    """`millions` or `billions`. A crore is written as ten millions."""
    currency: str = ""
    """ISO 4217, or empty if neither the document nor the country's file says."""

    def as_json(self) -> dict[str, Any]:
        yields = [[period, f"{amount:f}"] for period, amount in self.yields]
        return {"yields": yields, "unit": self.unit, "currency": self.currency}

    @classmethod
    def from_json(cls, stored: dict[str, Any] | None) -> "Costing | None":
        if not stored:
            return None
        yields = tuple(Yield(period, Decimal(amount)) for period, amount in stored["yields"])
        return cls(yields, stored["unit"], stored["currency"])
