"""Reads the unit and the currency that a table's headers and titles state."""

import re
from collections.abc import Iterable

from extraction.spreadsheets.mapping import values_in
from extraction.spreadsheets.rows import Sheet
from review.method.units import stated_units, words_of

UNITS = ("units", "thousands", "millions", "billions")
"""The units that can be chosen. A table may also state those of the other scales."""
_CURRENCIES = {
    "GBP": r"£|\bgbp\b|\bpounds sterling\b",
    "EUR": r"€|\beuros\b|\b(of|millions?|billions?) euro\b|\bm?eur\b",
    "USD": r"\bus ?\$|\busd\b|\bu\.?s\.? dollars?\b|^mktgdp\w\wa646nwdb",
    "MYR": r"\brm\b|\bmyr\b|\bringgit\b",
    "INR": r"₹|\binr\b",
}


def unit_cells(sheet: Sheet, columns: Iterable[str]) -> list[str]:
    """Returns these columns' values as captions, in brackets so that a bare "m" is a unit."""
    return [f"({value})" for column in columns for value in values_in(sheet, column)]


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
