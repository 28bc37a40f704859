"""The coding form: from what a reviewer types to an unsaved shock, and back."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import Any

from django import forms
from django.http import QueryDict

from extraction.lexicon.countries import load_country
from extraction.spreadsheets import values
from extraction.spreadsheets.periods import Quarter
from extraction.spreadsheets.writer import plain_number
from review.coding.citations import CitationIndex, CitedSource
from review.coding.inheritance import Defaults
from review.coding.paths import shocks_along
from review.method import sizes
from review.method.entries import EntryError
from review.method.packages import Levels, is_path, peak, typed_path
from review.method.sizes import currency_code
from review.method.terms import Basis, Instrument, Motivation, Move, NoShock, Question, Unit
from review.models.shocks import Shock

DURATIONS = [
    ("", "Permanent"),
    ("ends", "Temporary, ending on a known date"),
    ("open", "Temporary; its end is coded separately"),
]
_AS_TYPED = (
    *("date_announced", "date_signed", "date_effective", "quarter", "unit", "basis", "currency"),
    *("retroactive", "motivation", "rate_before", "rate_after", "rate_unit", "note"),
    "alternative_motivation",
)
NEUTRAL = "tax_neutral"
"""The choice of a tax reform that neither raises nor lowers the budget balance."""
RATIONALE_LENGTH = 5000
"""The most characters in a rationale."""
_SUM_LENGTH = 200
# The field that holds the outside works for each question, and for none.
_OUTSIDE = {f"citations_{one}": one.value for one in Question} | {"citations": ""}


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


class Prose(forms.CharField):
    """Paragraphs. Its box has no `maxlength`, which would cut a pasted text short in silence."""

    def __init__(self, label: str, most: int, hint: str) -> None:
        widget = forms.Textarea({"rows": 2, "placeholder": hint})
        super().__init__(label=label, required=False, widget=widget)
        self._most = most

    def clean(self, value: Any) -> str:
        text = "\n".join(line.rstrip() for line in super().clean(value).splitlines())
        if len(text) > self._most:
            raise forms.ValidationError(
                f"This has {len(text):,} characters. Shorten it to {self._most:,}."
            )
        return text


def _number(text: str) -> str:
    value = values.parse_number(text.rstrip("% "), None if "," in text else ".")
    return plain_number(sizes.rounded(value))


def date_field(label: str) -> Parsed:
    return Parsed(values.parse_loose_date, label, "YYYY-MM-DD")


def _note() -> forms.CharField:
    return forms.CharField(required=False, max_length=5000, widget=forms.Textarea({"rows": 2}))


def _outside_works(label: str) -> forms.CharField:
    widget = forms.Textarea({"rows": 1})
    return forms.CharField(label=label, required=False, max_length=5000, widget=widget)


class ShockForm(forms.Form):
    date_announced = date_field("Announced")
    date_signed = date_field("Signed")
    date_effective = date_field("Takes effect")
    change = forms.ChoiceField(
        choices=[*Move.choices(), (NEUTRAL, "Neutral")],
        widget=forms.RadioSelect,
        error_messages={"required": "Choose a rise or a cut."},
    )
    instrument = forms.ChoiceField(
        label="Tax",
        choices=[(one.value, one.label) for one in Instrument if one.is_tax],
        required=False,
    )
    figures = forms.CharField(
        label="Size",
        required=False,
        max_length=1000,
        widget=forms.TextInput({"placeholder": "unknown", "autocomplete": "off"}),
        help_text="6.7 + 1.7, or 40,000 crore, or levels: 1982: 38; 1983: 93",
    )
    unit = forms.ChoiceField(
        choices=Unit.choices(),
        initial=Unit.BILLIONS.value,
        error_messages={
            "required": "Choose the unit that the table gives. For another, choose either "
            "and type it after the figure: 450 crore."
        },
    )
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
    alternative_motivation = forms.ChoiceField(
        label="Borderline with",
        choices=[("", "Not borderline"), *Motivation.choices()],
        required=False,
    )
    rationale = Prose(
        "Rationale",
        RATIONALE_LENGTH,
        f"Why you coded it so, in up to {RATIONALE_LENGTH:,} characters",
    )

    duration = forms.ChoiceField(choices=DURATIONS, required=False)
    date_end = Parsed(values.parse_date, "Ends on", "YYYY-MM-DD")
    temporary_figures = Parsed(str, "Part that ends", "all of it")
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
    citations_motive = _outside_works("For why")
    citations_size = _outside_works("For how much")
    citations_date = _outside_works("For when")
    citations = _outside_works("In general")
    note = _note()

    shocks: list[Shock]
    """One, or one for each step of a path."""

    def __init__(
        self,
        data: Any = None,
        *,
        citation_index: CitationIndex,
        initial: dict[str, Any] | None = None,
        package: Defaults | None = None,
    ):
        super().__init__(data, initial=initial, use_required_attribute=False)
        self._citation_index, self._package = citation_index, package
        self._path: Levels = {}

    @property
    def shock(self) -> Shock:
        return self.shocks[0]

    @property
    def outside_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in _OUTSIDE]

    @property
    def cites_outside(self) -> bool:
        return any(field.value() for field in self.outside_fields)

    def pages(self) -> list[CitedSource]:
        data = self.data if self.is_bound else self.initial
        tokens = data.getlist("source") if isinstance(data, QueryDict) else data.get("source", [])
        return list(filter(None, map(self._citation_index.from_token, dict.fromkeys(tokens))))

    def clean(self) -> None:
        data = self.cleaned_data
        for name in _hidden(data):
            self.errors.pop(name, None)
            data[name] = ""
        for name in ("figures", "temporary_figures"):
            try:
                if data.get(name) and "unit" in data and "basis" in data:
                    data[name] = self._size(name, data)
            except ValueError as cause:
                self.add_error(name, str(cause))
        if self.errors:
            return
        try:
            whole = self._shock(data)
            self.shocks = shocks_along(self._path, whole, self._package) if self._path else [whole]
            for shock in self.shocks:
                shock.changes()
        except EntryError as error:
            self.add_error(error.field, str(error))
            return
        if _opposite(self.shock) and not data["opposite"]:
            move = Move(data["change"])
            own, other = ("positive", "negative")[:: move.direction]
            self.add_error(
                "retroactive",
                f"A {move.label.lower()} is {own}, but this part is {other}. "
                "Change the retroactive part's sign, or tick that it goes the other way.",
            )

    def _size(self, name: str, data: dict[str, Any]) -> str:
        """Returns a sum as it is stored. A path is kept apart, and gives each step its own."""
        unit, currency = Unit(data["unit"]), data.get("currency", "")
        # People write a cut as -8.4 as often as 8.4. The choice may be still to come.
        may_flip = data.get("change", "cut").endswith("cut")
        if name == "figures" and is_path(data[name]):
            country = load_country(self._citation_index.corpus.country)
            path = typed_path(data[name], country, Basis(data["basis"]), unit, currency)
            sign = -1 if may_flip and peak(path.values()) < 0 else 1
            self._path = {year: sign * level for year, level in path.items()}
            size, spelt = peak(self._path.values()), ""
        else:
            [terms] = sizes.typed_terms([data[name]], unit, currency)
            if may_flip and all(term < 0 for term in terms):
                terms = [-term for term in terms]
            size, spelt = sum(terms, Decimal(0)), sizes.spell(terms)
        if data.get("change") == NEUTRAL:
            if size or self._path:
                raise ValueError("A neutral reform has a size of 0, or none.")
        elif size <= 0:
            raise ValueError("The size must come to more than zero: rise or cut gives the sign.")
        if len(spelt) > _SUM_LENGTH:
            raise ValueError("That sum is too long.")
        return spelt

    def _shock(self, data: dict[str, Any]) -> Shock:
        move = None if data["change"] == NEUTRAL else Move(data["change"])
        tax = data["instrument"] or Instrument.UNSPECIFIED_TAX.value
        ends, second = data["duration"] == "ends", data["second_motivation"]
        if ends and not data["date_end"]:
            raise EntryError("date_end", "Give the date on which it ends.")
        if second and (second == data["motivation"] or not data["second_percent"]):
            raise EntryError("second_percent", "Give a different second motive, and its share.")
        if data["alternative_motivation"] == data["motivation"]:
            raise EntryError(
                "alternative_motivation", "The alternative must differ from the main motive."
            )
        outside = [
            {"citation": " ".join(line.split())} | ({"answers": answers} if answers else {})
            for name, answers in _OUTSIDE.items()
            for line in data[name].splitlines()
            if line.strip()
        ]
        return Shock(
            **{name: " ".join(data[name].split()) for name in _AS_TYPED},
            direction=move.direction if move else 0,
            instrument=Instrument.SPENDING.value if move and not move.is_tax else tax,
            figures=data["figures"],
            months=data["months"] or 12,
            temporary=bool(data["duration"]),
            date_end=data["date_end"],
            temporary_figures=data["temporary_figures"],
            second_motivation=second,
            second_percent=data["second_percent"] if second else 0,
            rationale=data["rationale"],
            sources=[*self.pages(), *outside],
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


def initial_of(shock: Shock, citation_index: CitationIndex) -> dict[str, Any]:
    instrument = Instrument(shock.instrument)
    is_neutral = instrument.is_tax and not shock.direction_unknown
    return {
        **shock.content(),
        **initial_of_sources(shock.sources, citation_index),
        "change": str(Move.of(instrument, shock.direction) or NEUTRAL * is_neutral),
        "duration": "ends" if shock.date_end else "open" if shock.temporary else "",
        "opposite": _opposite(shock),
        "second_percent": shock.second_percent or None,
    }


def initial_of_sources(sources: list[CitedSource], citation_index: CitationIndex) -> dict[str, Any]:
    cited = citation_index.cite(sources)
    return {"source": [one.token for one in cited if one.token]} | {
        name: "\n".join(one.text for one in cited if not one.token and one.answers == answers)
        for name, answers in _OUTSIDE.items()
    }


def initial_after(shock: Shock, citation_index: CitationIndex) -> dict[str, Any]:
    """Returns what an act's next shock starts with: this one's motive, and the case for it."""
    kept = ("motivation", "second_motivation", "alternative_motivation", "rationale")
    sources = shock.sources_for(Question.MOTIVE)
    return {
        **{name: getattr(shock, name) for name in kept},
        **initial_of_sources(sources, citation_index),
        "second_percent": shock.second_percent or None,
    }


class NoShockForm(forms.Form):
    prefix = "none"

    reason = forms.TypedChoiceField(
        label="Why", coerce=NoShock, choices=NoShock.choices(), widget=forms.RadioSelect
    )
    date_announced = date_field("Announced")
    date_signed = date_field("Signed")
    note = _note()


def _coverage_end(number: int) -> Callable[[str], Quarter]:
    """Returns a parser of quarters that takes a bare year for its quarter of this number."""
    return lambda text: values.parse_quarter(f"{text}Q{number}" if text.isdigit() else text)


class SpanForm(forms.Form):
    """One span of the coverage. The screen repeats it, under the same names."""

    coverage_start = Parsed(_coverage_end(1), "First quarter", "first shock")
    coverage_end = Parsed(_coverage_end(4), "Last quarter", "last shock")


class SuggestionBudgetForm(forms.Form):
    limit = forms.DecimalField(
        label="Budget in US dollars", min_value=0, max_digits=8, decimal_places=2, required=False
    )


class ReleaseForm(forms.Form):
    note = _note()
    acknowledged = forms.CharField(required=False)
