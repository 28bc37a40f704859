"""Asks a model for an act's motivation, timing and size, and lets its samples vote."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from extraction.extractors.claude.requests import as_data
from extraction.lexicon.countries import Country
from extraction.llm.errors import CutOff
from extraction.llm.prompts import fill
from extraction.llm.request import Model, Request
from extraction.llm.validation import answer, answers
from extraction.llm.voting import Majority, majority
from review.method.terms import Question
from review.suggestions.schemas import Motive, Timing
from review.suggestions.validation import Advice, Checker, Extract, substance

ReplyT = TypeVar("ReplyT", Motive, Timing)

SAMPLES = 5
MOST_CHARACTERS = 240_000
"""The most characters of sources in one request. Longer material is read in parts first."""
MOST_TOKENS = 8000


def prompts_for(country: Country, year: int) -> tuple[str, str]:
    """Returns the prompts on an act's motivation and on its timing."""
    words = {
        "country": country.name,
        "fiscal_year": str(year),
        "fiscal_year_began": country.fiscal_year_start(year).isoformat(),
    }
    return fill("motivation", **words), fill("timing", **words)


@dataclass(frozen=True)
class Adviser:
    model: Model
    title: str
    """The act's name and year."""
    extracts: Sequence[Extract]

    @property
    def _checker(self) -> Checker:
        return Checker(self.extracts)

    def motivation(self, prompt: str) -> Advice:
        passages = [n for n, extract in enumerate(self.extracts, 1) if not extract.is_table]
        vote = self._vote(prompt, Motive, passages, lambda reply: reply.motivation)
        quotes = [quote for reply in vote.agreeing for quote in reply.quotes]
        located = self._checker.located(quotes, Question.MOTIVE)
        return {
            **_tally(vote),
            "value": vote.agreeing[0].motivation.value,
            "quotes": located,
            "flags": [] if located else ["No quote for this motive was found in the passages."],
        }

    def timing(self, prompt: str) -> Advice:
        vote = self._vote(prompt, Timing, range(1, len(self.extracts) + 1), substance)
        # Of the samples that agree, use the one with the fewest unsupported figures and dates.
        return _tally(vote) | min(
            map(self._checker.checked, vote.agreeing),
            key=lambda advice: sum(len(shock["flags"]) for shock in advice["shocks"]),
        )

    def _vote(
        self,
        prompt: str,
        schema: type[ReplyT],
        numbers: Sequence[int],
        choice: Callable[[ReplyT], Hashable],
    ) -> Majority[ReplyT]:
        limit = MOST_CHARACTERS
        while True:
            try:
                request = self._request(
                    prompt, schema, self._narrowed(prompt, schema, numbers, limit)
                )
                return majority(partial(answers, self.model, request), choice, SAMPLES)
            except CutOff:
                limit = min(limit, sum(len(self.extracts[n - 1].text) for n in numbers)) // 2
                if limit < max(len(self.extracts[n - 1].text) for n in numbers):
                    raise

    def _narrowed(
        self, prompt: str, schema: type[ReplyT], numbers: Sequence[int], limit: int
    ) -> Sequence[int]:
        """Returns the numbers of sources that together fit in `limit` characters.

        Sources that do not fit are read in parts, and those that each part's answer cites are kept.
        """
        while len(parts := self._parts(numbers, limit)) > 1:
            replies = [answer(self.model, self._request(prompt, schema, part)) for part in parts]
            quotes = (quote for reply in replies for quote in reply.cited())
            cited = {found[0] for found in map(self._checker.find, quotes) if found}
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

    def _request(
        self, prompt: str, schema: type[ReplyT], numbers: Sequence[int]
    ) -> Request[ReplyT]:
        return request_about(self.title, self.extracts, prompt, schema, numbers)


def request_about(
    title: str,
    extracts: Sequence[Extract],
    prompt: str,
    schema: type[ReplyT],
    numbers: Sequence[int],
) -> Request[ReplyT]:
    shown = ((n, extracts[n - 1]) for n in numbers)
    body = "\n".join(
        f'<document source="{n}">\n{as_data(one.heading)}\n{as_data(one.text)}\n</document>'
        for n, one in shown
    )
    return Request(prompt, body, f"Code this act: {as_data(title)}", schema, MOST_TOKENS)


def _tally(vote: Majority[ReplyT]) -> Advice:
    reasoning = vote.agreeing[0].explanation
    return {"votes": len(vote.agreeing), "samples": len(vote.samples), "reasoning": reasoning}
