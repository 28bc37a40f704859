"""A row of the shocks table."""

from dataclasses import dataclass
from decimal import Decimal

from extraction.spreadsheets.periods import LooseDate, Quarter
from extraction.spreadsheets.writer import plain_number
from review.coding.wording import amount_of
from review.method import timing
from review.method.entries import Change
from review.method.sizes import signed
from review.method.terms import Instrument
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
    def in_words(self) -> str:
        """Describes it in a line, as in `1964Q2 −8.4, long-run`. Amounts are in billions."""
        change, shock = self.change, self.shock
        parts = [f"{change.period} {self.amount}", change.motivation.label.lower()]
        if change.instrument is not Instrument.UNSPECIFIED_TAX:
            parts.append(change.instrument.label.lower())
        if any(rate is not None for rate in self.rates):
            before, after = ("?" if rate is None else plain_number(rate) for rate in self.rates)
            parts.append(f"rate from {before} to {after} {shock.rate_unit}".strip())
        return ", ".join(parts) + f"; retroactive part {self.retroactive}" * bool(self.retroactive)

    @property
    def date_effective(self) -> str:
        return self.shock.date_end if self.change.reversal else self.shock.date_effective

    @property
    def _timing(self) -> tuple[LooseDate | None, LooseDate | None, Quarter | None]:
        signed, effective = map(LooseDate.from_iso, (self.shock.date_signed, self.date_effective))
        return signed, effective, None if self.change.year_only else self.change.quarter

    @property
    def lag_days(self) -> int | None:
        return timing.lag_days(*self._timing)

    @property
    def anticipated(self) -> bool | None:
        return timing.anticipated(*self._timing)

    @property
    def rates(self) -> list[Decimal | None]:
        """The rate before and after. The end of a part of a measure has none."""
        shock = self.shock
        rates = [Decimal(rate) if rate else None for rate in (shock.rate_before, shock.rate_after)]
        if self.change.reversal:
            return [None, None] if shock.temporary_figures else rates[::-1]
        return rates

    @property
    def alternative(self) -> str:
        """A borderline shock's other motive, unless this is the share that already has it."""
        other = self.shock.alternative_motivation
        return "" if other == self.change.motivation else other

    def within(self, scope: str) -> bool:
        return self.change.instrument.is_tax if scope == TAXES else self.change.instrument == scope
