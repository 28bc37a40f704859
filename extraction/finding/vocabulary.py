"""The words for matching names, gathered from the `[names]` tables of all the language files."""

import unicodedata
from dataclasses import dataclass
from functools import cache

from extraction.finding.languages import available_languages


@dataclass(frozen=True)
class Vocabulary:
    fillers: frozenset[str]
    kinds: frozenset[str]
    drafts: frozenset[str]
    vague: frozenset[str]
    families: frozenset[str]
    taxing: frozenset[str]
    sequels: frozenset[str]
    english: dict[str, str]


def plain(text: str) -> str:
    """Without accents, ligatures or invisible marks."""
    if text.isascii():
        return text
    letters = unicodedata.normalize("NFKD", text)
    return "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf"))


def singular(word: str) -> str:
    if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("xes", "sses")) else word[:-1]


@cache
def vocabulary() -> Vocabulary:
    """Read once a process: names are compared far too often to look at the files each time."""
    languages = available_languages()

    def words(row: str) -> frozenset[str]:
        return frozenset(
            plain(word).casefold() for language in languages for word in language.names.get(row, ())
        )

    pairs = (pair.split() for pair in sorted(words("english")))
    return Vocabulary(
        fillers=words("fillers"),
        kinds=words("kinds"),
        drafts=words("drafts"),
        vague=frozenset(map(singular, words("vague"))),
        families=frozenset(map(singular, words("families"))),
        taxing=frozenset(map(singular, words("taxing"))),
        sequels=frozenset(map(singular, words("sequels"))),
        english={pair[0]: pair[1] for pair in pairs if len(pair) == 2},
    )
