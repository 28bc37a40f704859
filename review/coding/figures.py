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
_DAY = r"(\d{1,2})(?:st|nd|rd|th|hb)?"
_DATES = (
    re.compile(rf"\b(?P<month>[A-Z][a-z]{{2,8}})\.? {_DAY}, ?(?P<year>[12]\d{{3}})\b"),
    re.compile(rf"(?<![\w/]){_DAY} (?P<month>[A-Z][a-z]{{2,8}}),? (?P<year>[12]\d{{3}})\b"),
)
_DAY_ALONE = re.compile(rf"\b(?P<month>[A-Z][a-z]{{2,8}}) {_DAY}\b(?!,? ?\d|[.,]\d)")


@dataclass(frozen=True)
class Figure:
    kind: Literal["amount", "rate", "date"]
    start: int
    end: int
    value: str
    """Billions, a rate, or an ISO date (`--07-01` without its year). Empty if damaged."""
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
    for pattern in (*_DATES, _DAY_ALONE):
        for match in pattern.finditer(text):
            name = match["month"]
            month = months.index(name) + 1 if name in months else month_number(name)
            day = next(group for group in match.groups() if group.isdigit())
            year = match.groupdict().get("year")
            try:
                # A leap year stands in for a missing one, so that 29 February passes.
                iso = date(int(year or 2000), month or 0, int(day)).isoformat()
            except ValueError:
                continue
            yield Figure("date", *match.span(), iso if year else f"-{iso[4:]}")
