"""A row of the shocks table."""

from dataclasses import dataclass

from review.coding.wording import amount_of
from review.method.entries import Change
from review.method.sizes import signed
from review.models import Act
from review.models.shocks import Shock

TAXES = "taxes"


@dataclass(frozen=True)
class ShockRow:
    """One change, with the shock and the act that it comes from."""

    act: Act
    shock: Shock
    change: Change

    @property
    def id(self) -> str:
        return self.shock.key + "-2" * self.change.second_motive + "-end" * self.change.reversal

    @property
    def amount(self) -> str:
        return amount_of(self.change)

    @property
    def retroactive(self) -> str:
        part = self.change.retroactive
        return "unknown" if part is None else signed(part) if part else ""

    @property
    def date_effective(self) -> str:
        return self.shock.date_end if self.change.reversal else self.shock.date_effective

    @property
    def alternative(self) -> str:
        """A borderline shock's other motive, unless this is the share that already has it."""
        other = self.shock.alternative_motivation
        return "" if other == self.change.motivation else other

    def within(self, scope: str) -> bool:
        return self.change.instrument.is_tax if scope == TAXES else self.change.instrument == scope
