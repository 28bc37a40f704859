"""Sets a coding form that came too late beside what has been saved meanwhile."""

from dataclasses import dataclass
from typing import Any

from django.forms import BoundField

from review.coding.citations import CitationIndex
from review.coding.decisions import ACT_DATES
from review.coding.forms import NoShockForm, ShockForm, initial_of
from review.method.terms import Question


@dataclass(frozen=True)
class Clash:
    label: str
    saved: str
    typed: str


def catch_up(
    form: ShockForm | NoShockForm, saved: dict[str, Any], citation_index: CitationIndex
) -> list[Clash]:
    """Returns the fields of `saved` in which a valid form differs.

    The act's dates are first put into the form where it has none, so that sending it again does
    not erase them.
    """
    typed = dict(form.cleaned_data)
    if isinstance(form, ShockForm):
        typed = initial_of(form.shock, citation_index)
    form.data = data = form.data.copy()  # type: ignore[attr-defined]
    for name in ACT_DATES:
        if saved[name] and not typed[name]:
            data[form.add_prefix(name)] = saved[name]
            typed[name] = "none, so the saved date is filled in"
    compared = [
        Clash(str(field.label), *(_in_words(field, side[field.name]) for side in (saved, typed)))
        for field in form
        if field.name in saved and field.name != "opposite"
    ]
    if "source" in saved:
        theirs, ours = (_pages(side["source"], citation_index) for side in (saved, typed))
        if theirs == ours and set(saved["source"]) != set(typed["source"]):
            ours += ", but other words there"
        compared.append(Clash("Pages cited", theirs, ours))
    return [one for one in compared if one.saved != one.typed]


def _in_words(field: BoundField, value: Any) -> str:
    return str(dict(getattr(field.field, "choices", ())).get(value, value) or "")


def _pages(tokens: list[str], citation_index: CitationIndex) -> str:
    sources = filter(None, map(citation_index.from_token, tokens))
    return "; ".join(
        f"{one.label} ({Question(one.answers).label.lower()})" if one.answers else one.label
        for one in citation_index.cite(sources)
    )
