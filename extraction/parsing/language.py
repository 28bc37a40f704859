"""Detects a document's language from its commonest words."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple


class _Language(NamedTuple):
    name: str
    tesseract: str
    words: str


_LANGUAGES = {
    "en": _Language(
        "English", "eng", "the of and to in that for is with by this are from shall be"
    ),
    "ms": _Language(
        "Malay",
        "msa",
        "yang dan untuk dengan dalam ini akan pada kerajaan cukai bahawa kerana iaitu bagi akta",
    ),
    "id": _Language(
        "Indonesian",
        "ind",
        "yang dan untuk dengan dalam ini akan pada pemerintah pajak bahwa karena yaitu pasal",
    ),
    "nl": _Language("Dutch", "nld", "de het van een en in dat voor met zijn wordt op niet aan is"),
    "fr": _Language("French", "fra", "le la les de des du et en pour dans est une qui sur au aux"),
    "de": _Language("German", "deu", "der die das und in von mit den für des ist im wird auf zu"),
    "it": _Language(
        "Italian", "ita", "il la di del della che per con dei delle nel sono una le in"
    ),
    "pt": _Language("Portuguese", "por", "de do da dos das que em para com não uma os ao no por"),
    "es": _Language("Spanish", "spa", "el la de del los las que en para con una por se al es"),
}
LANGUAGES = {code: language.name for code, language in _LANGUAGES.items()}
COMMON_WORDS = frozenset(
    word for language in _LANGUAGES.values() for word in language.words.split()
)

_WORD = re.compile(r"[^\W\d_]{2,}")
_PAGE_SAMPLE = 3000
"""The characters that are sampled from the start of each page."""
_ENOUGH_PAGES = 40


def detect_language(texts: Iterable[str]) -> str:
    """Returns a key of `LANGUAGES`, or "" if no page is recognisably in one of them."""
    votes: Counter[str] = Counter()
    for text in texts:
        if code := _language_of(text[:_PAGE_SAMPLE]):
            votes[code] += 1
            if votes.total() == _ENOUGH_PAGES:
                break
    # Votes for other languages count double, because their documents quote English at length, as a
    # Malay bill quotes the act that it amends.
    return max(votes, key=lambda code: votes[code] * (1 if code == "en" else 2), default="")


def _language_of(text: str) -> str:
    words = Counter(_WORD.findall(text.lower()))
    found = {
        code: [words[word] for word in language.words.split() if word in words]
        for code, language in _LANGUAGES.items()
    }
    best = max(found, key=lambda code: sum(found[code]))
    # An unlisted language shares a word or two with a listed one, but not many.
    varied = len(found[best]) >= min(2 + words.total() // 40, 5)
    return best if varied and sum(found[best]) >= words.total() / 15 else ""


def tesseract_name(code: str) -> str:
    """Returns Tesseract's name for a language's data. An unknown language is read as English."""
    return _LANGUAGES.get(code, _LANGUAGES["en"]).tesseract
