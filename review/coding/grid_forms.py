"""The grid's forms: from what a coder types in a row to a `Row`, and back."""

from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from django import forms

from extraction.spreadsheets import values
from extraction.spreadsheets.writer import plain_number
from review.coding.forms import Parsed, date_field
from review.coding.package_status import ELSEWHERE, NETTED, OWN, Row, direction_of
from review.method import sizes
from review.method.packages import FULL_YEAR, Levels, year_label
from review.method.terms import Instrument, Motivation, Move, NoShock, Side, Unit

HOWS = [
    ("", "Not yet"),
    (OWN, "On its own"),
    (NETTED, "In the net amount"),
    (NoShock.EXTENSION.value, "No shock: an extension"),
    (NoShock.WITHHOLDING.value, "No shock: only timing"),
    (NoShock.INSIGNIFICANT.value, "No shock: insignificant"),
    (NoShock.NEVER_IMPLEMENTED.value, "No shock: never implemented"),
]
NET_HOWS = [("", "Not used"), (OWN, "Code it")]
CHANGES = [("", "?"), ("rise", "Rise"), ("cut", "Cut")]
MOTIVES = [("", "Inherited"), *Motivation.choices()]


def amount_name(year: str) -> str:
    return f"in{year}"


class DefaultsForm(forms.Form):
    prefix = "defaults"

    date_announced = date_field("Announced")
    date_signed = date_field("Signed")
    date_effective = date_field("Takes effect")
    motivation = forms.ChoiceField(
        label="Motive", choices=[("", "None"), *Motivation.choices()], required=False
    )


class RowForm(forms.Form):
    """A measure's row or, given a `side`, that of the total behind a net amount."""

    how = forms.ChoiceField(choices=[*HOWS, (ELSEWHERE, "")], required=False)
    instrument = forms.ChoiceField(choices=Instrument.choices(), required=False)
    change = forms.ChoiceField(choices=CHANGES, required=False)
    date_effective = Parsed(values.parse_loose_date, "Takes effect")
    motivation = forms.ChoiceField(choices=MOTIVES, required=False)

    row: Row

    def __init__(
        self, data: Any, *, key: str, years: Iterable[str], unit: Unit, currency: str
    ) -> None:
        super().__init__(data, prefix=key)
        self._years, self._side = list(years), Side(key) if key in list(Side) else None
        self._unit, self._currency = unit, currency
        for year in self._years:
            self.fields[amount_name(year)] = Parsed(self._signed_sum, year_label(year))

    def _total_of(self, text: str) -> Decimal:
        return sum(sizes.typed_terms([text], self._unit, self._currency)[0], Decimal(0))

    def _signed_sum(self, text: str) -> str:
        if abs(self._total_of(text)) >= sizes.LARGEST:
            raise ValueError("is too large")
        return text

    def clean(self) -> None:
        data = self.cleaned_data
        how, side = data.get("how", ""), self._side
        instrument = (
            side.instrument if side else data.get("instrument") or Instrument.UNSPECIFIED_TAX
        )
        if side and how not in dict(NET_HOWS):
            raise forms.ValidationError("A net amount is either coded or not used.")
        if how != OWN:
            for name in self.errors.keys() - {"how"}:
                del self.errors[name]
            self.row = Row(how, Side.of(instrument).instrument.value if how == NETTED else "")
        elif not self.errors:
            direction, amounts = self._total() if side else self._measure(Instrument(instrument))
            if FULL_YEAR in amounts and len(amounts) > 1:
                raise forms.ValidationError("Give a full year's figure or fiscal years', not both.")
            exceptions = data["date_effective"], data["motivation"]
            self.row = Row(OWN, str(instrument), direction, amounts, *exceptions)

    def _amounts(self, direction: int) -> Levels:
        """A figure with no sign takes `direction`."""
        typed = {year: self.cleaned_data.get(amount_name(year)) for year in self._years}
        return {
            year: sizes.rounded(self._total_of(text)) * (1 if text[0] in "+-−–" else direction)
            for year, text in typed.items()
            if text
        }

    @property
    def total(self) -> Levels:
        """The figures in a net amount's row, whether or not that is to be coded."""
        return self._amounts(1)

    def _total(self) -> tuple[int, Levels]:
        if not self.total:
            raise forms.ValidationError(
                "Tick the stated totals that make it up, or type its total."
            )
        return 0, self.total

    def _measure(self, instrument: Instrument) -> tuple[int, Levels]:
        change, kind = self.cleaned_data["change"], "tax" if instrument.is_tax else "spending"
        move = Move(f"{kind}_{change}") if change else None
        typed = self._amounts(move.direction if move else 1)
        amounts = {year: amount for year, amount in typed.items() if amount}
        if typed and not amounts:
            raise forms.ValidationError("Its size is zero. Choose a reason for no shock instead.")
        if not move and (not amounts or typed != self._amounts(-1)):
            raise forms.ValidationError("Choose a rise or a cut, or give each figure its sign.")
        direction = direction_of(amounts)
        if move and direction == -move.direction:
            own, other = ("positive", "negative")[:: move.direction]
            raise forms.ValidationError(
                f"A {move.label.lower()} is {own}, but these figures are {other}."
            )
        return direction or (move.direction if move else 0), amounts


def values_of(row: Row) -> dict[str, str]:
    """Returns what a row's fields hold, by name."""
    instrument = Instrument(row.instrument or Instrument.UNSPECIFIED_TAX)
    move = Move.of(instrument, row.direction)
    return {
        "how": row.how,
        "instrument": instrument.value,
        "change": move.rpartition("_")[2] if move else "",
        "date_effective": row.date_effective,
        "motivation": row.motivation,
        **{
            amount_name(year): "+" * (amount > 0) + plain_number(amount)
            for year, amount in row.amounts.items()
        },
    }
