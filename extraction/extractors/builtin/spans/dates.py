"""Reads the dates in a sentence, working out "last July" from the document's own date."""

import re
from dataclasses import dataclass
from functools import lru_cache

from extraction.extractors.base import DocumentInfo
from extraction.extractors.builtin.law_titles import YEAR
from extraction.extractors.builtin.sentence import Sentence
from extraction.lexicon.countries import Language
from extraction.lexicon.patterns import compile_phrases

_RELATIVE = {"two_ago": -2, "last": -1, "this": 0, "next": 1}
_CITED = re.compile(rf"\([A-Z][^()\d]*(?<! in)(?<! of) {YEAR}[a-z]?[);].?$")
"""A year that cites a paper: "(Smith and Jones 1983)"."""


@dataclass(frozen=True, slots=True)
class Dated:
    year: int
    start: int
    end: int
    month: int | None = None
    stated: bool = True
    """False when the year is worked out from a bare month or a word such as "recently"."""
    is_when: bool = True
    """False in "since 1964" or "through 1980", which date no event."""
    is_fiscal: bool = False
    sets_the_scene: bool = False
    """True if later sentences stay in this year: for "in 1974", but not "the rates of 1974"."""


class _Calendar:
    def __init__(self, language: Language) -> None:
        self.months = {name.lower(): number for number, name in enumerate(language.months, 1)}
        names = "|".join(map(re.escape, self.months))
        self.date = re.compile(
            rf"(?<![\w$.])(?:(?P<month>{names})\b(?: \d\d?(?!\d))?(?:(?:,| of)? ?(?P<year>{YEAR}))?"
            rf"|(?P<alone>{YEAR})(?![\d%]|,\d| ringgit))"
        )
        self.relative = {
            row: compile_phrases(language.years.get(row, ())) for row in (*_RELATIVE, "recent")
        }
        self.any_relative = compile_phrases(
            phrase for row in self.relative for phrase in language.years.get(row, ())
        )
        self._before = {
            row: re.compile(compile_phrases(language.years.get(row, ())).pattern + " $")
            for row in ("previous", "coming", "fiscal", "not_when", "start", "during")
        }

    def follows(self, row: str, text: str, offset: int) -> bool:
        return bool(self._before[row].search(text, max(offset - 24, 0), offset))


@lru_cache(maxsize=8)
def _calendar(language: Language) -> _Calendar:
    return _Calendar(language)


def year_under_review(source: DocumentInfo) -> int:
    """Returns the year that a document reports on.

    That is the year before for one from January to March, or of no known month.
    """
    return source.year - ((source.month or 1) <= 3)


def is_past(date: Dated, source: DocumentInfo) -> bool:
    if date.year != source.year:
        return date.year < source.year
    now = source.month or 1
    return date.month <= now if date.month else now > 3


def dates_in(sentence: Sentence, source: DocumentInfo, context_year: int | None) -> list[Dated]:
    """Returns a sentence's dates. `context_year` is the year that the sentences before speak of."""
    calendar, text = _calendar(sentence.language), sentence.plain
    found = []
    for hit in calendar.any_relative.finditer(text):
        row = next(row for row, words in calendar.relative.items() if words.match(hit[0]))
        year = source.year + _RELATIVE[row] if row in _RELATIVE else year_under_review(source)
        is_when = not calendar.follows("not_when", text, hit.start())
        stated = row in _RELATIVE
        scene = stated and is_when and row != "next"
        month = 1 if stated and calendar.follows("start", text, hit.start()) else None
        found.append(Dated(year, *hit.span(), month, stated, is_when, sets_the_scene=scene))
    hits = list(calendar.date.finditer(text))
    for hit in hits:
        start, digits = hit.start(), hit["year"] or hit["alone"]
        month = calendar.months.get(hit["month"] or "")
        if month and not digits and (start == 0 or not sentence.text[start].isupper()):
            continue
        if hit["alone"] and _CITED.search(sentence.text, max(start - 80, 0), hit.end() + 2):
            continue
        is_when = not calendar.follows("not_when", text, start) or bool(month and digits)
        if digits:
            month = month or (1 if calendar.follows("start", text, start) else None)
            fiscal = calendar.follows("fiscal", text, start)
            # In "since the peak in 2001" the sentence stays in the present.
            is_origin = sentence.preceded_by("since", start, 40)
            is_during = bool(month) or calendar.follows("during", text, start)
            scene = is_when and is_during and not is_origin
            found.append(Dated(int(digits), *hit.span(), month, True, is_when, fiscal, scene))
        elif month:
            # "Last January" gives its year to the bare months after it.
            scenes = [
                date.year
                for date in found
                if date.sets_the_scene or calendar.follows("previous", text, date.start)
            ]
            around = scenes[-1] if scenes else context_year
            year = _year_of_month(month, text, start, source, around, calendar)
            found.append(Dated(year, *hit.span(), month, False, is_when))
    return sorted(found, key=lambda date: date.start)


def _year_of_month(
    month: int,
    text: str,
    offset: int,
    source: DocumentInfo,
    context_year: int | None,
    calendar: _Calendar,
) -> int:
    now = source.month or 1
    if calendar.follows("previous", text, offset):
        return source.year - (month >= now)
    if calendar.follows("coming", text, offset):
        return source.year + (month <= now)
    latest = source.year - (month > now)
    return min(context_year, latest) if context_year else latest


def nearest(dates: list[Dated], start: int, end: int, reach: int) -> Dated | None:
    """Returns the date of the event written at `start:end`, preferring one that follows it."""

    def distance(date: Dated) -> int:
        if date.start >= start:
            return max(date.start - end, 0)
        return 0 if start - date.end <= 1 else (start - date.end) + 25

    near = [date for date in dates if date.is_when and distance(date) <= reach]
    return min(near, key=distance, default=None)
