"""Finds the amounts, rates and dates in a passage. A figure damaged by scanning gets no value."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal

from extraction.parsing.marks import VULGAR_FRACTIONS
from extraction.spreadsheets.values import month_number
from extraction.spreadsheets.writer import plain_number

_BILLIONS = {
    word: Decimal(factor)
    for words, factor in (
        ("trillion trilion", "1000"),
        ("billion bilion bn", "1"),
        ("million juta mn", "0.001"),
        ("crore", "0.01"),
        ("lakh", "0.0001"),
    )
    for word in words.split()
}
_FRACTION_PLACES = 4
_NUMBER = r"(?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.\d+)?|\.\d+"
_CLEAN = re.compile(rf"({_NUMBER})|(\d*) ?([{VULGAR_FRACTIONS}])")
_CURRENCY = r"(?:\b[A-Z]{1,2})?[$£€¥₹]|\b(?:RM|Rs\.?|USD|R(?=\d))"
# Scanning turns fractions into stray marks and letters, with spaces among them. So take all that
# stands between a currency and its scale, and read it only if the whole is one clean number.
_AMOUNT = re.compile(
    rf"(?:(?:{_CURRENCY}) ?(?P<priced>[^\s$]{{1,14}}?"
    rf"(?: (?![a-z]{{3}}|to |or |in |a )[^\s$]{{1,4}}){{0,2}}?)"
    rf"|(?<!\S)(?P<bare>\d\S{{0,13}}?))"
    rf"[ -]?(?P<scale>(?i:{'|'.join(_BILLIONS)}))s?\b"
)
_RATE = re.compile(
    rf"(?<![^\s(])(?P<number>\.?\d[^\s]{{0,7}}?|[{VULGAR_FRACTIONS}])[ -]?"
    r"(?P<unit>percentage points?|per ?cent\b|peratus\b|%(?! ?(?:per ?cent|[bm]illion))"
    r"|(?:cents?|sen|pence)\b(?: (?:a|an|per) [a-z]+)?)"
)
_RANGE_START = re.compile(rf"\b(?:from|daripada) ({_NUMBER}) (?:to|kepada) $", re.IGNORECASE)
# What is left of a fraction before its last digit, as in "1 1/ 2" or "7 * 4".
_DEBRIS = re.compile(r"(?:(?<!\S)\$?\d{1,2}|[/^*}$]|\d[A-Za-z]) $")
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


def _read(number: str) -> Decimal | None:
    if not (match := _CLEAN.fullmatch(number)):
        return None
    if match[1]:
        return Decimal(match[1].replace(",", ""))
    return Decimal(match[2] or 0) + round(Decimal(unicodedata.numeric(match[3])), _FRACTION_PLACES)


def _after_debris(text: str, start: int) -> bool:
    return bool(_DEBRIS.search(text, max(start - 5, 0), start))


def _amounts(text: str) -> Iterator[Figure]:
    for match in _AMOUNT.finditer(text):
        number = _read(match["priced"] or match["bare"])
        if match["bare"]:
            # Without a currency, "3 million" counts people as often as money.
            named = re.match(r" (?:dollars|pounds|euros|ringgit|rupees|rand)", text[match.end() :])
            if not named:
                continue
            number = None if _after_debris(text, match.start()) else number
        value = "" if number is None else plain_number(number * _BILLIONS[match["scale"].lower()])
        yield Figure("amount", *match.span(), value)


def _rates(text: str) -> Iterator[Figure]:
    for match in _RATE.finditer(text):
        number = None if _after_debris(text, match.start()) else _read(match["number"])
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
