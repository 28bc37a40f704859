"""The forms for a new corpus, a document's details and OCR, used by the screens and the admin."""

import calendar
import datetime
import re
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator

from extraction.corpora import DEFAULT_COUNTRY
from extraction.lexicon.countries import GENERIC, available_countries
from extraction.lexicon.languages import load_language
from extraction.models import Corpus, Document
from extraction.parsing.language import LANGUAGES
from extraction.parsing.metadata.infer import FIRST_YEAR

LONGEST_WINDOW = 50
"""The most years that a corpus's window may span."""
MONTHS = [(number, calendar.month_name[number]) for number in range(1, 13)]


def country_choices() -> list[tuple[str, Any]]:
    ruled = {c.code: c.name for c in available_countries() if c.code != GENERIC}
    others = {code: names[0] for code, names in load_language("en").countries.items()}
    general = sorted((name, code) for code, name in others.items() if code not in ruled)
    return [
        ("With rules of their own", list(ruled.items())),
        ("With general rules", [*((code, name) for name, code in general), (GENERIC, "Another")]),
    ]


class CorpusForm(forms.ModelForm[Corpus]):
    country = forms.ChoiceField(
        choices=country_choices, initial=DEFAULT_COUNTRY, help_text="It cannot be changed later."
    )
    window = forms.IntegerField(
        label="Window in years",
        min_value=0,
        max_value=LONGEST_WINDOW,
        initial=2,
        help_text="An act counts if enacted in a document's year or this many before.",
    )

    class Meta:
        model = Corpus
        fields = ["name", "country", "window"]
        labels = {"name": "Name of the corpus"}


class YearForm(forms.Form):
    year = forms.IntegerField(
        label="Year of publication",
        min_value=FIRST_YEAR,
        validators=[MaxValueValidator(lambda: datetime.date.today().year + 1)],
        error_messages={"invalid": "Write the year of publication in four digits, such as 1965."},
    )


class DetailsForm(forms.ModelForm[Document]):
    year = YearForm.base_fields["year"]
    month = forms.TypedChoiceField(
        choices=[("", "Not known"), *MONTHS], coerce=int, empty_value=None, required=False
    )
    language = forms.ChoiceField(choices=[("", "Not known"), *LANGUAGES.items()], required=False)
    source_url = forms.URLField(
        label="Source URL", max_length=2000, required=False, assume_scheme="https"
    )

    class Meta:
        model = Document
        fields = ["title", "year", "month", "language", "kind", "source_url"]
        help_texts = {"kind": "Such as budget speech or annual report."}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["year"].required = bool(self.data.get("initial-year", self.instance.year))
        for field in self.fields.values():
            # The reading job may fill in a field while the form is open, which must not count as an
            # edit.
            field.show_hidden_initial = not self.is_bound or "initial-title" in self.data

    @property
    def changes(self) -> dict[str, object]:
        return {name: self.cleaned_data[name] for name in self.changed_data}

    def month_warning(self, saved: Document) -> str:
        """Returns a warning if saving cleared the month that the form showed, or else ""."""
        if self.cleaned_data["month"] and not saved.month:
            return (
                "The month was inferred with the old year, so it was cleared. "
                "Choose it again if you know it."
            )
        return ""


class OcrForm(forms.Form):
    pages = forms.CharField(
        required=False,
        max_length=500,
        widget=forms.TextInput(attrs={"placeholder": "All, or such as 3, 10-12"}),
    )

    def __init__(self, *args: Any, last: int, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._last = last

    def clean_pages(self) -> set[int] | None:
        text = self.cleaned_data["pages"]
        if text.lower() in ("", "all"):
            return None
        numbers: set[int] = set()
        for part in text.strip(", ").split(","):
            match = re.fullmatch(r"\s*([0-9]+)\s*(?:[-–]\s*([0-9]+)\s*)?", part)
            first, last = (int(match[1]), int(match[2] or match[1])) if match else (0, 0)
            if not 1 <= first <= last <= self._last:
                raise forms.ValidationError(f"Give pages from 1 to {self._last}, as in 3, 10-12.")
            numbers.update(range(first, last + 1))
        return numbers
