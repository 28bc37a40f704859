"""The scales in which sources give money, and which of them a table's captions state."""

import re
from collections.abc import Iterable
from decimal import Decimal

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
_SUM = re.compile(
    r"(?<![\w.,])(?!(?:19|20)\d\d\b|000)\d[\d.,]* ?[a-z]+|\b(?:a|one|several|many) [mbt]\w+"
)


def words_of(caption: str) -> str:
    return caption[:500].lower().replace("_", " ")


def stated_units(captions: Iterable[str]) -> list[str]:
    """Returns the units that the captions state, in the order in which they come."""
    found = (_UNIT.finditer(_SUM.sub(" ", words_of(caption))) for caption in captions)
    return list({match.lastgroup or "": 0 for matches in found for match in matches})
