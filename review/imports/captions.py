"""Reads the unit and the currency that a table's headers and titles state."""

import re
from collections.abc import Iterable
from decimal import Decimal

from extraction.spreadsheets.mapping import values_in
from extraction.spreadsheets.rows import Sheet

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
_SUM = re.compile(
    r"(?<![\w.,])(?!(?:19|20)\d\d\b|000)\d[\d.,]* ?[a-z]+|\b(?:a|one|several|many) [mbt]\w+"
)
_CURRENCIES = {
    "GBP": r"£|\bgbp\b|\bpounds sterling\b",
    "EUR": r"€|\beuros\b|\b(of|millions?|billions?) euro\b|\bm?eur\b",
    "USD": r"\bus ?\$|\busd\b|\bu\.?s\.? dollars?\b|^mktgdp\w\wa646nwdb",
    "MYR": r"\brm\b|\bmyr\b|\bringgit\b",
    "INR": r"₹|\binr\b",
}


def words_of(caption: str) -> str:
    return caption[:500].lower().replace("_", " ")


def unit_cells(sheet: Sheet, columns: Iterable[str]) -> list[str]:
    """Returns these columns' values as captions, in brackets so that a bare "m" is a unit."""
    return [f"({value})" for column in columns for value in values_in(sheet, column)]


def stated_units(captions: Iterable[str]) -> list[str]:
    """Returns the units that the captions state, in the order in which they come."""
    found = (_UNIT.finditer(_SUM.sub(" ", words_of(caption))) for caption in captions)
    return list({match.lastgroup or "": 0 for matches in found for match in matches})


def settled_unit(chosen: str, captions: Iterable[str]) -> tuple[str, list[str]]:
    """Returns the user's unit, or else the file's first, or else "". Any other is warned of."""
    stated = stated_units(captions)
    if chosen:
        clash = f"The file speaks of {' and '.join(stated)}, but is read in {chosen}."
        return chosen, [clash] * (bool(stated) and chosen not in stated)
    clash = f"The file speaks of {' and '.join(stated)}. It is read in the first (see --unit)."
    return next(iter(stated), ""), [clash] * (len(stated) > 1)


def is_share_of_gdp(caption: str) -> bool:
    return bool(
        re.search(r"(%|\bper ?cent\w*|\bpct|\bshare) ?(of )?(\w+ )?g[dn]p\b", words_of(caption))
    )


def stated_currency(captions: Iterable[str]) -> str:
    """Returns the code of the currency that the first caption with any one names, or ""."""
    for caption in map(words_of, captions):
        codes = [code for code, words in _CURRENCIES.items() if re.search(words, caption)]
        if len(codes) == 1:
            return codes[0]
    return ""
