"""Tells nominal GDP from the series that are mistaken for it, by what a file calls them."""

import re

from review.method.units import words_of

REAL = "real GDP"
_NOMINAL = re.compile(r"\bnominal\b|\bcurrent[ -](prices?|dollars?|lcu)")
_GDP = re.compile(r"gdp|gross domestic product|\bkdnk\b")
# Each has FRED's codes for it first.
_OTHERS = {
    "a growth rate": r"^[a-z]\d{3}r[lp]\d|\b(pch|pc1|pca|chg|ch1|cch|cca)$"
    r"|\b(growth|per ?cent|yoy|qoq)\b|%",
    "an index": r"^[a-z]\d{3}r[adg]\d|^gdp(def|ctpi)|\bnbd\d|\b(index|deflator)\b|= ?100\b",
    "a logarithm": r"\b(log|ln)\b",
    "GDP per head": r"^a939r|\bper (capita|head|person)\b",
    REAL: r"^[a-z]\d{3}rx\d|^(gdpc1|gdpca|gdppot|r gdp|ngdpr|naexkp)|^([a-z]{3})?rgdp|\bclv"
    r"|\b(real(?!.time)|constant|chained|volume|cvm|ppp)\b|\b\d{4}(-\d\d)? (prices|dollars)\b",
}


def other_than_nominal(caption: str) -> str:
    """Returns what a caption says that its series is, unless that may be nominal GDP."""
    words = words_of(caption)
    kinds = (kind for kind, pattern in _OTHERS.items() if re.search(pattern, words))
    return next((kind for kind in kinds if kind != REAL or not says_nominal(caption)), "")


def says_nominal(caption: str) -> bool:
    return bool(_NOMINAL.search(words_of(caption)))


def says_gdp(caption: str) -> bool:
    return bool(_GDP.search(words_of(caption)))
