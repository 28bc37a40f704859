"""Reads a sentence's context: the year that it is set in, and whose government it concerns."""

import re
from functools import lru_cache

from extraction.extractors.base import DocumentInfo
from extraction.extractors.builtin.candidates import Bar
from extraction.extractors.builtin.law_titles import grammar
from extraction.extractors.builtin.sentence import Sentence, SentenceShape
from extraction.extractors.builtin.spans.dates import Dated, dates_in
from extraction.lexicon.countries import Country, Language
from extraction.lexicon.patterns import compile_phrases
from extraction.set_aside import SetAside

_LOOK_BACK = 4
"""How many earlier sentences are read as context, by default."""


@lru_cache(maxsize=16)
def _governments(country: Country, language: Language) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Returns patterns for other governments, and for the country's own."""
    others = [*country.other_governments, *language.cues.get("abroad", ())]
    own = [*language.cues.get("national", ()), *language.countries.get(country.code, ())]
    for code, names in language.countries.items():
        # The generic country may be any of them.
        if code != country.code and country.code != "XX":
            others += names
    return compile_phrases(others), compile_phrases(own)


class Context:
    """An excerpt's sentences, with their document, country and language.

    It looks back a few sentences only, so that two overlapping excerpts agree.
    """

    def __init__(
        self, sentences: list[Sentence], source: DocumentInfo, country: Country, language: Language
    ) -> None:
        self.sentences, self.source, self.country = sentences, source, country
        self.language = language
        self._others, self._own = _governments(country, language)
        self._dates: dict[tuple[Sentence, int | None], list[Dated]] = {}

    def is_old(self, year: int | None) -> bool:
        return year is not None and year < self.source.year - self.source.window

    def too_old(self, year: int | None) -> Bar | None:
        reason = f"It dates from {year}, too long before this {self.source.year} document."
        return Bar(SetAside.RETROSPECTIVE, reason) if self.is_old(year) else None

    def before(self, index: int, count: int = _LOOK_BACK) -> list[Sentence]:
        """Returns the sentences before one, nearest first, back to a heading."""
        earlier = []
        for sentence in reversed(self.sentences[max(index - count, 0) : index]):
            earlier.append(sentence)
            if sentence.shape is not SentenceShape.PROSE:
                break
        return earlier

    def dates(self, index: int) -> list[Dated]:
        sentence = self.sentences[index]
        dates = self._dates_in(sentence, None)
        # Only a bare month takes its year from the sentences before.
        if any(date.month and not date.stated for date in dates):
            return self._dates_in(sentence, self.year_before(index))
        return dates

    def _dates_in(self, sentence: Sentence, context_year: int | None) -> list[Dated]:
        if (sentence, context_year) not in self._dates:
            self._dates[sentence, context_year] = dates_in(sentence, self.source, context_year)
        return self._dates[sentence, context_year]

    def years(self, index: int) -> list[int]:
        """Returns the years in which a sentence says that something happened."""
        return [date.year for date in self.dates(index) if date.is_when]

    def year_before(self, index: int) -> int | None:
        """Returns the past year that the sentences before were last speaking of, if any."""
        for sentence in self.before(index):
            years = [
                date.year
                for date in self._dates_in(sentence, None)
                if date.sets_the_scene and date.year <= self.source.year
            ]
            if years:
                return years[-1]
        return None

    def other_government(self, index: int, offset: int) -> str:
        """Returns the words that ascribe what is at `offset` to another government, if any."""
        sentence = self.sentences[index]
        if self._own.search(sentence.low):
            return ""
        if hit := self._others.search(sentence.low, 0, offset + 60):
            return sentence.quote(hit)
        for earlier in self.before(index):
            if self._own.search(earlier.low):
                break
            if hit := self._others.search(earlier.low):
                return earlier.quote(hit)
        return ""

    def other_owner(self, index: int, start: int, end: int) -> str:
        """Returns the words in or just before a title that ascribe it to another government."""
        sentence = self.sentences[index]
        for hit in self._others.finditer(sentence.low, 0, end):
            # A national law may be titled for the lower governments that it helps.
            if hit.start() >= start and not grammar(self.language).joins.isdisjoint(hit[0].split()):
                continue
            between = sentence.low[hit.end() : start]
            acted = self.language.pattern("enacted", "adopts").search(between)
            is_near = len(between.split()) <= (6 if acted else 1)
            if (
                is_near
                and not self._own.search(between)
                and ("," not in between or hit.start() < 5)
            ):
                return sentence.quote(hit)
        return ""

    def is_proposing(self, index: int, count: int = 6) -> bool:
        """Whether the sentences before last spoke of a proposal rather than of an enactment."""
        for earlier in self.before(index, count):
            if enactment(earlier):
                return False
            if earlier.has("proposal", "not_enacted"):
                return True
        return False


def enactment(sentence: Sentence) -> re.Match[str] | None:
    """Returns the words that say something was enacted, unless "if" or "not" takes them back."""
    if sentence.has("vetoed") and not sentence.has("overridden"):
        return None
    for hit in sentence.find("enacted"):
        doubts = sentence.find("not_enacted")
        if not any(doubt.start() < hit.end() and hit.start() < doubt.end() for doubt in doubts):
            return hit
    # "With the enactment of" looks forward as often as back.
    if sentence.has("enactment") and not sentence.has("would", "future", "proposal", "not_enacted"):
        is_past = sentence.has("simple_past") or (
            sentence.has("past") and not sentence.has("passive")
        )
        return sentence.find("enactment")[0] if is_past else None
    return None
