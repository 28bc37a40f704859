"""Checks a model's quotes, figures and dates against what it was shown."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

from extraction.grounding.align import Grounder
from extraction.parsing.cleaned_text import PageText, flatten
from extraction.spreadsheets import values
from extraction.spreadsheets.periods import NO_DAY
from review.coding.figures import figures
from review.method import sizes
from review.method.terms import Question, Unit
from review.method.units import stated_units
from review.suggestions.schemas import Amount, SuggestedQuote, SuggestedStep, Timing

Advice = dict[str, Any]

UNFOUND = "is in no place that the model cited"
CAPTION_LINES = 3
"""A table is shown with its title, its units and its header first."""


@dataclass(frozen=True)
class Extract:
    """A passage or a table that the model is shown."""

    heading: str
    text: str
    token: str
    """The token by which the coding form cites its page."""
    is_table: bool = False
    months: tuple[str, ...] = ()

    @cached_property
    def _grounder(self) -> Grounder:
        return Grounder([PageText(1, self.text)])

    def locate(self, quote: str) -> str:
        """Returns the extract's own words for a quote (whole rows of a table), or ""."""
        places = self._grounder.locate(quote)
        if not places:
            return ""
        start, end = places[0].start, places[-1].end
        if self.is_table:
            start = self.text.rfind("\n", 0, start) + 1
            end += len(self.text[end:].partition("\n")[0])
        return flatten(self.text[start:end])


@dataclass(frozen=True)
class Checker:
    extracts: Sequence[Extract]
    """A reply cites them by number, from 1."""

    def find(self, quote: SuggestedQuote) -> tuple[int, str] | None:
        """Returns the number of the extract that holds a quote, and its words there, or None.

        The source that the model named is only tried first.
        """
        numbers = sorted(range(1, len(self.extracts) + 1), key=lambda n: n != quote.source)
        found = ((number, self.extracts[number - 1].locate(quote.text)) for number in numbers)
        return next((one for one in found if one[1]), None)

    def located(self, quotes: Sequence[SuggestedQuote], answers: Question) -> list[dict[str, str]]:
        found = dict.fromkeys(filter(None, map(self.find, quotes)))
        return [
            {"text": text, "token": self.extracts[number - 1].token, "answers": answers}
            for number, text in found
            if not any(text != other and text in other for _, other in found)
        ]

    def checked(self, reply: Timing) -> Advice:
        dates = {
            "date_announced": _date(reply.date_announced),
            "date_signed": _date(reply.date_signed),
        }
        return {
            "reasoning": reply.explanation,
            "no_shock": "" if reply.shocks else str(reply.no_shock or ""),
            "shocks": [self._shock(step, dates) for step in reply.shocks],
        }

    def _shock(self, step: SuggestedStep, act_dates: dict[str, str]) -> Advice:
        dates = act_dates | {
            "date_effective": _date(step.date_effective),
            "date_end": _date(step.date_end),
        }
        flags = [
            f"{figure.value} {figure.unit.removesuffix('s')} {fault}."
            for figure in step.figures
            if (fault := self._fault(figure))
        ]
        flags += [
            f"{day} is in none of the passages."
            for day in dates.values()
            if not self._is_dated(day)
        ]
        terms, unit = _terms(step)
        fields = dates | {
            "change": step.change.value,
            "instrument": step.instrument.value if step.instrument.is_tax else "",
            "figures": sizes.spell(terms),
            "unit": unit.value,
            "basis": step.basis.value,
            "duration": "ends" if dates["date_end"] else "",
        }
        return {
            "fields": fields,
            "quotes": self.located(step.figures, Question.SIZE)
            + self.located(step.quotes, Question.DATE),
            "flags": flags,
        }

    def _fault(self, figure: Amount) -> str:
        """Returns what is wrong with a figure, to follow it in a sentence, or ""."""
        found, value = self.find(figure), _number(figure.value)
        if not found or value is None:
            return UNFOUND
        extract, text = self.extracts[found[0] - 1], found[1]
        if extract.is_table:
            if value not in map(_number, text.split(" | ")[1:]):
                return UNFOUND
            # The row may have a unit of its own, and other rows theirs.
            captions = extract.text.split("\n")[:CAPTION_LINES]
            stated = stated_units([text]) or stated_units(captions)
            if not stated:
                return "is from a table in which no unit was found: check the unit on its page"
            return "" if figure.unit in stated else f"is from a table in {' and '.join(stated)}"
        # Read in the whole passage, since a quote may start in the middle of a damaged figure.
        start = flatten(extract.text).find(text)
        is_printed = any(
            Decimal(one.value) == value * figure.scale
            for one in figures(flatten(extract.text))
            if one.kind == "amount"
            and one.value
            and one.start < start + len(text)
            and one.end > start
        )
        return "" if is_printed else UNFOUND

    def _is_dated(self, day: str) -> bool:
        day = day.removesuffix(NO_DAY)
        # A month is also borne out by a day in it.
        return len(day) <= 4 or any(
            one.kind == "date" and one.value.startswith((day, f"-{day[4:]}"))
            for extract in self.extracts
            for one in figures(flatten(extract.text), extract.months)
        )


def _number(text: str) -> Decimal | None:
    try:
        return abs(sizes.rounded(values.parse_number(re.sub(r"[$£€]", "", text), ".")))
    except ValueError:
        return None


def _date(text: str | None) -> str:
    try:
        # A model that is asked for a month means November by 2010-11, and no fiscal year.
        if text and re.fullmatch(r"\d{4}-(0[1-9]|1[0-2])", text):
            text += NO_DAY
        return str(values.parse_loose_date(text)) if text else ""
    except ValueError:
        return ""


def _terms(step: SuggestedStep) -> tuple[list[Decimal], Unit]:
    """Returns a step's signed figures and their common unit.

    There are none if any is not a number, since part of a sum would pass for the whole.
    """
    is_small = all(figure.scale < 1 for figure in step.figures)
    unit = Unit.MILLIONS if step.figures and is_small else Unit.BILLIONS
    terms = []
    for figure in step.figures:
        if (value := _number(figure.value)) is None:
            return [], unit
        value *= figure.scale / unit.in_billions
        terms.append(-value if figure.subtract else value)
    return terms, unit


def substance(reply: Timing) -> Hashable:
    """Returns what samples must share to agree, leaving out wording, quotes and order."""
    steps = []
    for step in reply.shocks:
        terms, unit = _terms(step)
        size = sum(terms, Decimal(0)) * unit.in_billions
        steps.append(
            (_date(step.date_effective), _date(step.date_end), step.change, size, step.basis)
        )
    return _date(reply.date_signed), tuple(sorted(steps)), None if steps else reply.no_shock
