"""Finds the amounts, rates and dates in a passage. A figure damaged by scanning gets no value."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

from extraction.lexicon.amounts import NUMBER, after_debris, amounts, read_number
from extraction.parsing.marks import VULGAR_FRACTIONS
from extraction.spreadsheets.values import month_number
from extraction.spreadsheets.writer import plain_number

_RATE = re.compile(
    rf"(?<![^\s(])(?P<number>\.?\d[^\s]{{0,7}}?|[{VULGAR_FRACTIONS}])[ -]?"
    r"(?P<unit>percentage points?|per ?cent\b|peratus\b|%(?! ?(?:per ?cent|[bm]illion))"
    r"|(?:cents?|sen|pence)\b(?: (?:a|an|per) [a-z]+)?)"
)
_RANGE_START = re.compile(rf"\b(?:from|daripada) ({NUMBER}) (?:to|kepada) $", re.IGNORECASE)
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th|hb)?"
_MONTH = r"(?P<month>[A-Z][a-z]{2,8})"
_YEAR = r"(?P<year>1[7-9]\d\d|2[01]\d\d)\b"
_DAY_FIRST = rf"(?<![\w/.,$]){_DAY} (?:(?:day )?of )?{_MONTH}"
_NO_MORE_DIGITS = r"\b(?!,? ?\d|[.,]\d)"
_DATES = tuple(
    map(
        re.compile,
        (
            rf"\b{_MONTH}\.? {_DAY}(?:, ?| ){_YEAR}",
            rf"{_DAY_FIRST},? {_YEAR}",
            rf"\b{_MONTH} {_DAY}{_NO_MORE_DIGITS}",
            rf"{_DAY_FIRST}{_NO_MORE_DIGITS}",
            rf"\b{_MONTH}(?:[.,]| of)? {_YEAR}",
            # After a word in lower case, so as not to be the "May" that opens a sentence.
            rf"(?<=[a-z][ -]){_MONTH}{_NO_MORE_DIGITS}",
        ),
    )
)
_CELL = re.compile(rf"(?<![^\s(])[-−–+]?({NUMBER})(?![^\s)])")
_WORDS_TO_A_CELL = 3
"""Text that ends in a number, or has one in every so many words, is read as a table's row."""


@dataclass(frozen=True)
class Figure:
    kind: Literal["amount", "rate", "date", "cell"]
    start: int
    end: int
    value: str
    """Billions, a rate, a cell's number or an ISO date. Empty if damaged.

    A date may lack its year (`--07-01`), its day (`1975-05`) or both (`--05`).
    """
    unit: str = ""


def figures(text: str, months: Sequence[str] = ()) -> list[Figure]:
    """Returns the figures in one line of text, in order. `months` are its language's names."""
    found: list[Figure] = []
    for figure in sorted(
        (*_amounts(text), *_rates(text), *_dates(text, months)), key=lambda f: (f.start, -f.end)
    ):
        if not found or figure.start >= found[-1].end:
            found.append(figure)
    return found


def cells(text: str, found: Sequence[Figure]) -> list[Figure]:
    """Returns the bare numbers of a table's row, less its years and the figures already `found`."""
    numbers = [
        match
        for match in _CELL.finditer(text)
        if not re.fullmatch(_YEAR, match[0])
        and not any(one.start < match.end() and match.start() < one.end for one in found)
    ]
    ends_in_one = bool(numbers) and numbers[-1].end() >= len(text) - 1
    if not ends_in_one and len(numbers) * _WORDS_TO_A_CELL < len(text.split()):
        return []
    values = ((match, read_number(match[1])) for match in numbers)
    return [Figure("cell", *match.span(), plain_number(value)) for match, value in values if value]


def _amounts(text: str) -> Iterator[Figure]:
    for start, end, value, _ in amounts(text):
        yield Figure("amount", start, end, "" if value is None else plain_number(value / 10**9))


def _rates(text: str) -> Iterator[Figure]:
    for match in _RATE.finditer(text):
        number = None if after_debris(text, match.start()) else read_number(match["number"])
        unit = "percent" if re.fullmatch(r"%|per ?cent|peratus", match["unit"]) else match["unit"]
        if earlier := _RANGE_START.search(text, max(match.start() - 30, 0), match.start()):
            yield Figure("rate", *earlier.span(1), earlier[1].replace(",", ""), unit)
        yield Figure("rate", *match.span(), "" if number is None else plain_number(number), unit)


def _dates(text: str, months: Sequence[str]) -> Iterator[Figure]:
    for pattern in _DATES:
        for match in pattern.finditer(text):
            name = match["month"]
            month = months.index(name) + 1 if name in months else month_number(name)
            day, year = map(match.groupdict().get, ("day", "year"))
            try:
                # A leap year stands in for a missing one, so that 29 February passes.
                iso = date(int(year or 2000), month or 0, int(day or 1)).isoformat()
            except ValueError:
                continue
            iso = iso if day else iso[:7]
            yield Figure("date", *match.span(), iso if year else f"-{iso[4:]}")
