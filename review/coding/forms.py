"""The coding form: from what a reviewer types to an unsaved shock, and back."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import Any

from django import forms
from django.http import QueryDict

from extraction.spreadsheets import values
from extraction.spreadsheets.writer import plain_number
from review.coding.citations import CitationIndex, Cited, CitedSource
from review.method import sizes
from review.method.entries import EntryError
from review.method.sizes import currency_code
from review.method.terms import Basis, Instrument, Motivation, Move, NoShock, Unit
from review.models.shocks import Shock

DURATIONS = [
    ("", "Permanent"),
    ("ends", "Temporary, ending on a known date"),
    ("open", "Temporary; its end is coded separately"),
]
_AS_TYPED = (
    *("date_announced", "date_signed", "date_effective", "quarter", "unit", "basis", "currency"),
    *("retroactive", "motivation", "rate_before", "rate_after", "rate_unit", "note"),
)


class Parsed(forms.CharField):
    """A text field that `parser` checks and turns into its stored spelling."""

    def __init__(
        self, parser: Callable[[str], object], label: str, example: str = "", **options: Any
    ):
        widget = forms.TextInput({"placeholder": example, "autocomplete": "off"})
        super().__init__(label=label, required=False, max_length=200, widget=widget, **options)
        self.parser = parser

    def clean(self, value: Any) -> str:
        text = super().clean(value)
        try:
            return str(self.parser(text)) if text else ""
        except ValueError as cause:
            message = str(cause)
            raise forms.ValidationError(
                message if message.endswith(".") else f"“{text}” {message}."
            ) from None


def _sum(text: str) -> str:
    spelt = sizes.spell(sizes.terms(text))
    if len(spelt) > 200:
        raise ValueError("That sum is too long.")
    return spelt


def _number(text: str) -> str:
    value = values.parse_number(text.rstrip("% "), None if "," in text else ".")
    return plain_number(sizes.rounded(value))


def date_field(label: str) -> Parsed:
    return Parsed(values.parse_loose_date, label, "YYYY-MM-DD")


def _note() -> forms.CharField:
    return forms.CharField(required=False, max_length=5000, widget=forms.Textarea({"rows": 2}))


class ShockForm(forms.Form):
    date_announced = date_field("Announced")
    date_signed = date_field("Signed")
    date_effective = date_field("Takes effect")
    change = forms.ChoiceField(
        choices=Move.choices(),
        widget=forms.RadioSelect,
        error_messages={"required": "Choose a rise or a cut."},
    )
    instrument = forms.ChoiceField(
        label="Tax",
        choices=[(one.value, one.label) for one in Instrument if one.is_tax],
        required=False,
    )
    figures = Parsed(_sum, "Size", "8.4, or 6.7 + 1.7")
    unit = forms.ChoiceField(choices=Unit.choices(), initial=Unit.BILLIONS.value)
    basis = forms.ChoiceField(choices=Basis.choices(), initial=Basis.ANNUAL_RATE.value)
    months = forms.IntegerField(
        label="Months of that year in which it was in force",
        min_value=1,
        max_value=12,
        initial=12,
        required=False,
    )
    motivation = forms.ChoiceField(
        choices=Motivation.choices(), error_messages={"required": "Choose a motivation."}
    )

    duration = forms.ChoiceField(choices=DURATIONS, required=False)
    date_end = Parsed(values.parse_date, "Ends on", "YYYY-MM-DD")
    temporary_figures = Parsed(_sum, "Part that ends", "all of it")
    quarter = Parsed(values.parse_quarter, "Quarter", "from the dates")
    retroactive = Parsed(
        _number,
        "Retroactive part",
        "from the dates",
        help_text="Billions at an annual rate, negative for a tax cut; 0 for none.",
    )
    opposite = forms.BooleanField(label="It goes the other way from the change", required=False)
    second_motivation = forms.ChoiceField(
        label="Second motive", choices=[("", "None"), *Motivation.choices()], required=False
    )
    second_percent = forms.IntegerField(
        label="Its share, in percent", min_value=1, max_value=99, required=False
    )
    rate_before = Parsed(_number, "Rate before")
    rate_after = Parsed(_number, "Rate after")
    rate_unit = forms.CharField(
        label="Unit",
        required=False,
        max_length=100,
        widget=forms.TextInput({"placeholder": "sen a stick"}),
    )
    currency = Parsed(currency_code, "Currency", "USD")
    citations = forms.CharField(
        label="Outside citations, one a line",
        required=False,
        max_length=5000,
        widget=forms.Textarea({"rows": 2}),
    )
    note = _note()

    shock: Shock

    def __init__(
        self,
        data: Any = None,
        *,
        citation_index: CitationIndex,
        initial: dict[str, Any] | None = None,
    ):
        super().__init__(data, initial=initial, use_required_attribute=False)
        self._citation_index = citation_index

    def _pages(self) -> list[CitedSource]:
        data = self.data if self.is_bound else self.initial
        tokens = data.getlist("source") if isinstance(data, QueryDict) else data.get("source", [])
        return list(filter(None, map(self._citation_index.from_token, dict.fromkeys(tokens))))

    def cited(self) -> list[Cited]:
        return self._citation_index.cite(self._pages())

    def clean(self) -> None:
        for name in _hidden(self.cleaned_data):
            self.errors.pop(name, None)
            self.cleaned_data[name] = ""
        if self.errors:
            return
        try:
            self.shock = self._shock(self.cleaned_data)
            self.shock.changes()
        except EntryError as error:
            self.add_error(error.field, str(error))
            return
        if _opposite(self.shock) and not self.cleaned_data["opposite"]:
            move = Move(self.cleaned_data["change"])
            own, other = ("positive", "negative")[:: move.direction]
            self.add_error(
                "retroactive",
                f"A {move.label.lower()} is {own}, but this part is {other}. "
                "Change the retroactive part's sign, or tick that it goes the other way.",
            )

    def _shock(self, data: dict[str, Any]) -> Shock:
        move = Move(data["change"])
        tax = data["instrument"] or Instrument.UNSPECIFIED_TAX.value
        ends, second = data["duration"] == "ends", data["second_motivation"]
        if ends and not data["date_end"]:
            raise EntryError("date_end", "Give the date on which it ends.")
        if second and (second == data["motivation"] or not data["second_percent"]):
            raise EntryError("second_percent", "Give a different second motive, and its share.")
        outside = (" ".join(line.split()) for line in data["citations"].splitlines())
        return Shock(
            **{name: " ".join(data[name].split()) for name in _AS_TYPED},
            direction=move.direction,
            instrument=tax if move.is_tax else Instrument.SPENDING.value,
            figures=_size("figures", data),
            months=data["months"] or 12,
            temporary=bool(data["duration"]),
            date_end=data["date_end"],
            temporary_figures=_size("temporary_figures", data),
            second_motivation=second,
            second_percent=data["second_percent"] if second else 0,
            sources=[*self._pages(), *({"citation": line} for line in outside if line)],
        )


def _hidden(data: dict[str, Any]) -> Iterator[str]:
    """Yields the fields that the style sheet hides after these choices. They are ignored."""
    one_off = data.get("basis") == Basis.ONE_OFF
    if data.get("basis") not in (Basis.CALENDAR_YEAR, Basis.FISCAL_YEAR):
        yield "months"
    if one_off or data.get("duration") != "ends":
        yield from ("date_end", "temporary_figures")
    if one_off:
        yield "duration"


def _opposite(shock: Shock) -> bool:
    return Decimal(shock.retroactive or 0) * shock.direction < 0


def _size(field: str, data: dict[str, Any]) -> str:
    if not data[field]:
        return ""
    terms = sizes.terms(data[field])
    # People write a cut as -8.4 as often as 8.4.
    if all(term < 0 for term in terms) and data["change"].endswith("cut"):
        terms = [-term for term in terms]
    if sum(terms, Decimal(0)) <= 0:
        raise EntryError(field, "The size must come to more than zero: rise or cut gives the sign.")
    return sizes.spell(terms)


def initial_of(shock: Shock, citation_index: CitationIndex) -> dict[str, Any]:
    cited = citation_index.cite(shock.sources)
    return shock.content() | {
        "change": str(Move.of(Instrument(shock.instrument), shock.direction) or ""),
        "duration": "ends" if shock.date_end else "open" if shock.temporary else "",
        "opposite": _opposite(shock),
        "second_percent": shock.second_percent or None,
        "source": [one.token for one in cited if one.token],
        "citations": "\n".join(one.text for one in cited if not one.token),
    }


class NoShockForm(forms.Form):
    prefix = "none"

    reason = forms.TypedChoiceField(
        label="Why", coerce=NoShock, choices=NoShock.choices(), widget=forms.RadioSelect
    )
    date_announced = date_field("Announced")
    date_signed = date_field("Signed")
    note = _note()


class CoverageForm(forms.Form):
    coverage_start = Parsed(values.parse_quarter, "First quarter", "first shock")
    coverage_end = Parsed(values.parse_quarter, "Last quarter", "last shock")


class SuggestionBudgetForm(forms.Form):
    limit = forms.DecimalField(
        label="Budget in US dollars", min_value=0, max_digits=8, decimal_places=2, required=False
    )


class ReleaseForm(forms.Form):
    note = _note()
    acknowledged = forms.CharField(required=False)
