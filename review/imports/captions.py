"""Reads the unit and the currency that a table's headers and titles state."""

import re
from collections.abc import Iterable
from decimal import Decimal

from extraction.spreadsheets.grids import TableError

UNITS = ("units", "thousands", "millions", "billions")
"""The units that can be chosen. A table may also state those of the other scales."""
IN_BILLIONS = {
    "units": Decimal("1e-9"),
    "thousands": Decimal("1e-6"),
    "lakh": Decimal("1e-4"),
    "millions": Decimal("1e-3"),
    "crore": Decimal("1e-2"),
    "billions": Decimal(1),
    "trillions": Decimal(1000),
}

_SIGN = r"(?:[£$€¥₹]|\b(?:rm|rs|[a-z]{0,2}\$|usd|gbp|eur|myr|inr)\.?) ?"
_WORDS = {
    "trillions": rf"\b(?:trillions?|tn|trn|lakh crores?)\b|{_SIGN}(?:tn|trn)\b",
    "billions": rf"\b(?:billions?|bilion|thousand millions?|bn|bln|bil)\b|{_SIGN}bn?\b",
    "millions": rf"\b(?:millions?|mn|mln|mil|mio|juta|meur|mnac)\b|{_SIGN}mn?\b|\(m\)",
    "thousands": rf"\bthousands?\b|(?:{_SIGN}|['’(])['’]?000s?\b",
    "crore": r"\bcrores?\b",
    "lakh": r"\blakhs?\b",
    "units": r"\((?:current lcu|current us\$|units)\)",
}
_UNIT = re.compile("|".join(f"(?P<{unit}>{words})" for unit, words in _WORDS.items()))
# "Acts of over $100 million" is a sum, and no unit.
_SUM = re.compile(r"(?<![\d.,])(?!(?:19|20)\d\d\b|000)\d[\d.,]* ?[a-z]+")
_CURRENCIES = {
    "GBP": r"£|\bgbp\b|\bsterling\b",
    "EUR": r"€|\beuros?\b|\bm?eur\b",
    "USD": r"\bus ?\$|\busd\b|\bu\.?s\.? dollars?\b",
    "MYR": r"\brm\b|\bmyr\b|\bringgit\b",
    "INR": r"₹|\binr\b",
}


def words_of(caption: str) -> str:
    return caption[:500].lower().replace("_", " ")


def stated_unit(name: str, captions: Iterable[str]) -> str:
    """Returns the unit of the first caption that has one, or "". `name` is the file's."""
    for caption in captions:
        units = {
            match.lastgroup or "" for match in _UNIT.finditer(_SUM.sub(" ", words_of(caption)))
        }
        if len(units) > 1:
            raise TableError(
                f"{name} speaks of both {' and '.join(sorted(units))}. Choose the unit (--unit)."
            )
        if units:
            return units.pop()
    return ""


def settled_unit(name: str, chosen: str, captions: Iterable[str]) -> tuple[str, list[str]]:
    """Returns the user's unit, or else the file's, or else "", with a warning if they differ."""
    if not chosen:
        return stated_unit(name, captions), []
    try:
        stated = stated_unit(name, captions)
    except TableError:
        stated = ""
    clash = f"The file says that it is in {stated}, but it is read in {chosen}, as you chose."
    return chosen, [clash] * (stated not in ("", chosen))


def stated_currency(captions: Iterable[str]) -> str:
    """Returns the code of the currency that the first caption with any one names, or ""."""
    for caption in map(words_of, captions):
        codes = [code for code, words in _CURRENCIES.items() if re.search(words, caption)]
        if len(codes) == 1:
            return codes[0]
    return ""
