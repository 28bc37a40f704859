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
    kin: dict[str, str]
    """Each topic that has kin, to the first of them."""
    umbrellas: dict[str, frozenset[str]]
    general: frozenset[str]
    broad: frozenset[str]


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

    def lines(row: str) -> list[list[str]]:
        return [line.split() for line in sorted(words(row))]

    return Vocabulary(
        fillers=words("fillers"),
        kinds=words("kinds"),
        drafts=words("drafts"),
        vague=frozenset(map(singular, words("vague"))),
        families=frozenset(map(singular, words("families"))),
        taxing=frozenset(map(singular, words("taxing"))),
        sequels=frozenset(map(singular, words("sequels"))),
        english={pair[0]: pair[1] for pair in lines("english") if len(pair) == 2},
        kin={topic: line[0] for line in lines("kin") for topic in line},
        umbrellas={line[0]: frozenset(line) for line in lines("umbrellas")},
        general=words("general"),
        broad=words("broad"),
    )
