"""The forms that are posted at Checkpoint 1.

They only parse. The services in `review/acts/` check whether a decision may be made.
"""

from typing import Any

from django import forms

from extraction.access import CorpusRequest
from extraction.errors import Refused
from review.models import Act
from review.screens.act_lookup import acts_in
from review.screens.parameters import as_number, as_text


class TextField(forms.Field):
    def clean(self, value: str | None) -> str:
        return as_text(value)


class NumberField(forms.Field):
    """A number that the page fills in. Anything else counts as none."""

    def clean(self, value: str | None) -> int | None:
        return as_number(as_text(value))


class IdsField(forms.Field):
    widget = forms.MultipleHiddenInput


class DeskForm(forms.Form):
    note = TextField()
    seen = NumberField()

    def __init__(self, request: CorpusRequest) -> None:
        # The URL has the moment at which the act was drawn. A selection of acts was seen earlier,
        # so it posts its own.
        data = request.POST.copy()
        data.setdefault("seen", request.GET.get("seen", ""))
        super().__init__(data)
        self.corpus = request.corpus

    def checked(self) -> dict[str, Any]:
        """Returns the cleaned values, or raises `Refused` with the first error."""
        if not self.is_valid():
            raise Refused(str(next(iter(self.errors.values()))[0]))
        return self.cleaned_data

    def _acts(self, ids: list[str]) -> list[Act]:
        try:
            return acts_in(self.corpus, ids)
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from refusal


class VerdictForm(DeskForm):
    selected = IdsField(required=False)
    reason = TextField()

    def clean_selected(self) -> list[Act]:
        return self._acts(self.cleaned_data["selected"])


class RestForm(DeskForm):
    reason = TextField()
    shown = NumberField()


class NameAndYearForm(DeskForm):
    name = TextField()
    year = TextField()

    def clean_year(self) -> int | None:
        typed = self.cleaned_data["year"]
        if typed and as_number(typed) is None:
            raise forms.ValidationError(
                f"“{typed}” is not a year. Write four digits, or leave it empty."
            )
        return as_number(typed)


class MergeForm(DeskForm):
    keep = TextField()
    merged = IdsField(required=False)

    def clean_keep(self) -> Act:
        return self._acts([self.cleaned_data["keep"]])[0]

    def clean_merged(self) -> list[Act]:
        compared, picked = self.cleaned_data["merged"], self.data.get("other")
        if picked and picked not in compared:
            raise forms.ValidationError(
                "The act that you picked was not yet shown, so nothing was merged. Pick it again."
            )
        return self._acts(compared)


class PassagesForm(DeskForm):
    link = IdsField(required=False)

    def clean_link(self) -> list[int]:
        numbers = map(as_number, self.cleaned_data["link"])
        return [number for number in numbers if number is not None]


class OtherActForm(DeskForm):
    other = TextField()

    def clean_other(self) -> Act:
        return self._acts([self.cleaned_data["other"]])[0]


class SplitForm(PassagesForm, NameAndYearForm):
    pass


class MoveForm(PassagesForm, OtherActForm):
    pass


class UndoForm(DeskForm):
    decision = NumberField()
    here = TextField()


class RedrawForm(PassagesForm):
    """What the desk keeps when it is drawn again after a decision or a refusal."""

    passage = NumberField()
    name = TextField()
