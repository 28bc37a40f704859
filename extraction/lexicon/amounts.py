"""Reads sums of money. One that scanning has damaged is found, but gets no value."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from math import prod
from typing import NamedTuple

from extraction.parsing.marks import VULGAR_FRACTIONS

NUMBER = r"(?:[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}|\d+)(?:\.\d+)?|\.\d+"
"""Digits may be grouped in threes, or in the Indian way: 2,50,000."""
SMALLEST_IN_FULL = 100_000
"""A smaller sum that has no word such as "million" is a price or an allowance, and is not read."""
_FRACTION_PLACES = 4
_SCALES = {
    word: 10**power
    for words, power in (
        ("trillion trilion tn", 12),
        ("billion bilion bn b", 9),
        ("crore cr", 7),
        ("million juta mn m", 6),
        ("lakh lac", 5),
        ("thousand ribu", 3),
    )
    for word in words.split()
}
_CURRENCIES = {
    sign: tuple(codes.split())
    for signs, codes in (
        ("$ dollars", "USD AUD SGD NZD CAD HKD JMD TTD BBD FJD NAD BND"),
        ("£ pounds", "GBP EGP"),
        ("rs re rupees", "INR PKR LKR NPR MUR"),
        ("sh shs shillings", "KES TZS UGX"),
        ("¥", "JPY CNY"),
        # The font in which India first printed its rupee sign has it in the backtick's place.
        ("₹ ` inr", "INR"),
        ("€ euros eur", "EUR"),
        ("rm ringgit myr", "MYR"),
        ("r rand zar", "ZAR"),
        ("ksh kshs kes", "KES"),
        ("us$ usd", "USD"),
        ("s$ sgd", "SGD"),
        ("a$ au$ aud", "AUD"),
        ("nz$ nzd", "NZD"),
        ("hk$ hkd", "HKD"),
        ("c$ cad", "CAD"),
        ("gbp", "GBP"),
        ("₦", "NGN"),
    )
    for sign in signs.split()
}
_SIGN = (
    r"(?:\b[A-Z]{1,2})?[$£€¥₹₦]|`(?= ?\d)|\b(?:RM|R[sS]\.?|USD"
    r"|(?:Re?|Rupees|K?[Ss]hs?|INR|EUR|MYR|ZAR|KES|SGD|AUD|NZD|HKD|CAD|GBP)\.?(?= ?\d))"
)
_WORD = rf"(?i:{'|'.join(word for word in _SCALES if len(word) > 2)})s?"
_SCALE = rf"[ -]?(?P<scale>{_WORD}(?: {_WORD})?|(?i:[bmt]n|cr)|(?<=\d)[bmBM])\b"
# Scanning turns fractions into stray marks and letters, with spaces among them. So take all that
# stands between a currency and its scale, and read it only if the whole is one clean number.
_SCALED = re.compile(
    rf"(?:(?P<sign>{_SIGN}) ?(?P<priced>[^\s$]{{1,14}}?"
    rf"(?: (?![a-z]{{3}}|(?:to|or|in|a|by|of|on|at) |{_SIGN})[^\s$]{{1,4}}){{0,2}}?)"
    rf"|(?<!\S)(?P<bare>\d\S{{0,13}}?)){_SCALE}"
)
_IN_FULL = re.compile(rf"(?P<sign>{_SIGN}) ?(?P<number>{NUMBER})(?![,.]? ?\d|\w)")
_NAMED = re.compile(r" (dollars|pounds|euros|ringgit|rupees|rand|shillings)")
_CLEAN = re.compile(rf"({NUMBER})|(\d*) ?([{VULGAR_FRACTIONS}])")
# What is left of a fraction before its last digit, as in "1 1/ 2" or "7 * 4".
_DEBRIS = re.compile(r"(?:(?<!\S)\$?\d{1,2}|[/^*}$]|\d[A-Za-z]) $")


class Amount(NamedTuple):
    start: int
    end: int
    value: Decimal | None
    """In units of the currency, or None if the figure is damaged."""
    sign: str
    """The currency as it is printed, such as "Rs." or "dollars"."""

    def currency(self, local: str) -> str:
        """Returns its ISO 4217 code. A sign that several currencies share may be the local one."""
        codes = _CURRENCIES.get(self.sign.lower().rstrip("."), ())
        return codes[0] if len(codes) == 1 else local if local in codes else ""


def amounts(text: str) -> list[Amount]:
    """Returns the sums of money in one line of text, in order."""
    by_start = {amount.start: amount for amount in (*_in_full(text), *_scaled(text))}
    return [by_start[start] for start in sorted(by_start)]


def read_number(number: str) -> Decimal | None:
    if not (match := _CLEAN.fullmatch(re.sub(r", (?=\d{3}\b)", ",", number))):
        return None
    if match[1]:
        return Decimal(match[1].replace(",", ""))
    return Decimal(match[2] or 0) + round(Decimal(unicodedata.numeric(match[3])), _FRACTION_PLACES)


def after_debris(text: str, start: int) -> bool:
    """Returns whether the number at `start` may be only the end of a damaged one."""
    return bool(_DEBRIS.search(text, max(start - 5, 0), start))


def _scaled(text: str) -> Iterator[Amount]:
    for match in _SCALED.finditer(text):
        number, sign = read_number(match["priced"] or match["bare"]), match["sign"]
        if match["bare"]:
            # Without a currency, "3 million" counts people as often as money.
            if not (named := _NAMED.match(text, match.end())):
                continue
            number, sign = None if after_debris(text, match.start()) else number, named[1]
        scale = prod(_SCALES[word.rstrip("s")] for word in match["scale"].lower().split())
        yield Amount(*match.span(), None if number is None else number * scale, sign)


def _in_full(text: str) -> Iterator[Amount]:
    for match in _IN_FULL.finditer(text):
        number = read_number(match["number"])
        if number and number >= SMALLEST_IN_FULL:
            yield Amount(*match.span(), number, match["sign"])
