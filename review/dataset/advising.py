"""Asks a model for an act's motivation, timing and size, and checks all that it cites."""

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, partial
from typing import Any, TypeVar

from extraction.finding.claude.prompting import as_data
from extraction.finding.grounding import Grounder
from extraction.finding.voting import Majority, majority
from extraction.llm.answers import answer, answers
from extraction.llm.errors import CutOff
from extraction.llm.request import Model, Request
from extraction.reading.view import PageText, flatten
from extraction.spreadsheets import values
from review.dataset import sizes
from review.dataset.advice_shapes import Amount, Motive, Quote, Step, Timing
from review.dataset.figures import figures
from review.dataset.method import Unit

Reply = TypeVar("Reply", Motive, Timing)
Advice = dict[str, Any]

SAMPLES = 5
MOST_CHARACTERS = 240_000
"""Of sources in one request. Longer material is read in parts first."""
MOST_TOKENS = 8000


@dataclass(frozen=True)
class Extract:
    """A passage or a table that the model is shown."""

    heading: str
    text: str
    token: str
    """Its page, as the coding form cites it."""
    is_table: bool = False
    months: tuple[str, ...] = ()

    @cached_property
    def _grounder(self) -> Grounder:
        return Grounder([PageText(1, self.text)])

    def locate(self, quote: str) -> str:
        """Its own words for a quote, or nothing."""
        places = self._grounder.locate(quote)
        if not places:
            return ""
        start, end = places[0].start, places[-1].end
        if self.is_table:
            start = self.text.rfind("\n", 0, start) + 1
            end += len(self.text[end:].partition("\n")[0])
        return flatten(self.text[start:end])


@dataclass(frozen=True)
class Adviser:
    model: Model
    title: str
    """The act's name and year."""
    extracts: Sequence[Extract]

    def motivation(self, prompt: str) -> Advice:
        passages = [n for n, extract in enumerate(self.extracts, 1) if not extract.is_table]
        vote = self._vote(prompt, Motive, passages, lambda reply: reply.motivation)
        quotes = [quote for reply in vote.agreeing for quote in reply.quotes]
        located = self._located(quotes)
        return {
            **_tally(vote),
            "value": vote.agreeing[0].motivation.value,
            "quotes": located,
            "flags": [] if located else ["No quote for this motive was found in the passages."],
        }

    def timing(self, prompt: str) -> Advice:
        vote = self._vote(prompt, Timing, range(1, len(self.extracts) + 1), _substance)
        # Among samples that agree, the one with the fewest unsupported figures speaks for them.
        return _tally(vote) | min(
            map(self._checked, vote.agreeing),
            key=lambda advice: sum(len(shock["flags"]) for shock in advice["shocks"]),
        )

    def _vote(
        self,
        prompt: str,
        shape: type[Reply],
        numbers: Sequence[int],
        choice: Callable[[Reply], Hashable],
    ) -> Majority[Reply]:
        limit = MOST_CHARACTERS
        while True:
            try:
                request = self._request(
                    prompt, shape, self._narrowed(prompt, shape, numbers, limit)
                )
                return majority(partial(answers, self.model, request), choice, SAMPLES)
            except CutOff:
                limit = min(limit, sum(len(self.extracts[n - 1].text) for n in numbers)) // 2
                if limit < max(len(self.extracts[n - 1].text) for n in numbers):
                    raise

    def _narrowed(
        self, prompt: str, shape: type[Reply], numbers: Sequence[int], limit: int
    ) -> Sequence[int]:
        """Read what does not fit in parts, and keep the sources that each part's answer cites."""
        while len(parts := self._parts(numbers, limit)) > 1:
            replies = [answer(self.model, self._request(prompt, shape, part)) for part in parts]
            cited = {
                found[0] for reply in replies for q in reply.cited() if (found := self._find(q))
            }
            kept = [number for number in numbers if number in cited]
            if len(kept) == len(numbers):
                raise CutOff("The passages that matter are too long for the model to read at once.")
            numbers = kept or parts[0]
        return numbers

    def _parts(self, numbers: Sequence[int], limit: int) -> list[list[int]]:
        parts: list[list[int]] = []
        room = 0
        for number in numbers:
            size = len(self.extracts[number - 1].text)
            if size > room:
                parts.append([])
                room = limit
            parts[-1].append(number)
            room -= size
        return parts

    def _request(self, prompt: str, shape: type[Reply], numbers: Sequence[int]) -> Request[Reply]:
        shown = ((n, self.extracts[n - 1]) for n in numbers)
        body = "\n".join(
            f'<document source="{n}">\n{as_data(one.heading)}\n{as_data(one.text)}\n</document>'
            for n, one in shown
        )
        return Request(prompt, body, f"Code this act: {as_data(self.title)}", shape, MOST_TOKENS)

    def _find(self, quote: Quote) -> tuple[int, str] | None:
        """The place where it stands decides its source, whatever the model said."""
        numbers = sorted(range(1, len(self.extracts) + 1), key=lambda n: n != quote.source)
        found = ((number, self.extracts[number - 1].locate(quote.text)) for number in numbers)
        return next((one for one in found if one[1]), None)

    def _located(self, quotes: Sequence[Quote]) -> list[dict[str, str]]:
        found = dict.fromkeys(filter(None, map(self._find, quotes)))
        return [
            {"text": text, "token": self.extracts[number - 1].token}
            for number, text in found
            if not any(text != other and text in other for _, other in found)
        ]

    def _checked(self, reply: Timing) -> Advice:
        dates = {
            "date_announced": _date(reply.date_announced),
            "date_signed": _date(reply.date_signed),
        }
        return {
            "reasoning": reply.reasoning,
            "no_shock": "" if reply.shocks else str(reply.no_shock or ""),
            "shocks": [self._shock(step, dates) for step in reply.shocks],
        }

    def _shock(self, step: Step, act_dates: dict[str, str]) -> Advice:
        dates = act_dates | {
            "date_effective": _date(step.date_effective),
            "date_end": _date(step.date_end),
        }
        flags = [
            f"{figure.value} {figure.unit.label} is in no place that the model cited."
            for figure in step.figures
            if not self._is_printed(figure)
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
            "quotes": self._located([*step.figures, *step.quotes]),
            "flags": flags,
        }

    def _is_printed(self, figure: Amount) -> bool:
        found, value = self._find(figure), _number(figure.value)
        if not found or value is None:
            return False
        extract, text = self.extracts[found[0] - 1], found[1]
        if extract.is_table:
            other = Unit.BILLIONS if figure.unit is Unit.MILLIONS else Unit.MILLIONS
            units = extract.text.lower()
            misread = other.label in units and figure.unit.label not in units
            return not misread and value in map(_number, text.split(" | ")[1:])
        # Read in the whole passage, since a quote may start in the middle of a damaged figure.
        start = flatten(extract.text).find(text)
        return any(
            Decimal(one.value) == value * figure.unit.in_billions
            for one in figures(flatten(extract.text))
            if one.kind == "amount"
            and one.value
            and one.start < start + len(text)
            and one.end > start
        )

    def _is_dated(self, day: str) -> bool:
        return len(day) <= 4 or any(
            one.value in (day, f"-{day[4:]}")
            for extract in self.extracts
            for one in figures(flatten(extract.text), extract.months)
        )


def _tally(vote: Majority[Reply]) -> Advice:
    reasoning = vote.agreeing[0].reasoning
    return {"votes": len(vote.agreeing), "samples": len(vote.samples), "reasoning": reasoning}


def _number(text: str) -> Decimal | None:
    try:
        return abs(sizes.rounded(values.parse_number(re.sub(r"[$£€]", "", text), ".")))
    except ValueError:
        return None


def _date(text: str | None) -> str:
    try:
        return str(values.parse_loose_date(text)) if text else ""
    except ValueError:
        return ""


def _terms(step: Step) -> tuple[list[Decimal], Unit]:
    """Nothing, if any figure is not a number: part of a sum would pass for the whole."""
    units = {figure.unit for figure in step.figures}
    unit = units.pop() if len(units) == 1 else Unit.BILLIONS
    terms = []
    for figure in step.figures:
        if (value := _number(figure.value)) is None:
            return [], unit
        value *= figure.unit.in_billions / unit.in_billions
        terms.append(-value if figure.subtract else value)
    return terms, unit


def _substance(reply: Timing) -> Hashable:
    """What samples must share to agree: not their wording, quotes or order."""
    steps = []
    for step in reply.shocks:
        terms, unit = _terms(step)
        size = sum(terms, Decimal(0)) * unit.in_billions
        steps.append(
            (_date(step.date_effective), _date(step.date_end), step.change, size, step.basis)
        )
    return _date(reply.date_signed), tuple(sorted(steps)), None if steps else reply.no_shock
