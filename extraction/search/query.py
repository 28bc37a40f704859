"""Splits text into words and parses queries, so that both databases search in the same way."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

LENGTH = 500
"""The most characters in a query."""

_TERM = re.compile(r'["“”„«»]([^"“”„«»]*)["“”„«»]?|([^\s"“”„«»]+)')
_UNSPACED = ("CJK", "HIRAGANA", "KATAKANA", "THAI")
_STROKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})


class _Folding(dict[int, str]):
    """For `str.translate`: lower case with no accents, and a space for what is in no word."""

    def __missing__(self, point: int) -> str:
        parts = unicodedata.normalize("NFKD", chr(point)).casefold().translate(_STROKED)
        folded = "".join(map(self._part, parts))
        # Without the spaces, 3½ would be read as 31 and 2, and a footnote mark as part of a word.
        apart = unicodedata.category(chr(point)) == "No"
        self[point] = f" {folded} " if apart else folded
        return self[point]

    @staticmethod
    def _part(character: str) -> str:
        category = unicodedata.category(character)
        if "\u0300" <= character <= "\u036f" or category == "Cf":
            return ""
        if category[0] not in "LMN":
            return " "
        # Where words are not spaced, each character is one, and a word is found as a phrase.
        unspaced = unicodedata.name(character, "").startswith(_UNSPACED)
        return f" {character} " if unspaced else character


_FOLDING = _Folding()


def words(text: str) -> list[str]:
    return text.translate(_FOLDING).split()


class SearchTerm(NamedTuple):
    """Words that must stand together. If it is `open`, the last may have any ending."""

    words: tuple[str, ...]
    open: bool


@dataclass(frozen=True)
class Query:
    """A page matches when it holds every term."""

    terms: tuple[SearchTerm, ...]

    @classmethod
    def parse(cls, typed: str) -> "Query":
        """Parses a query. Quotation marks make a phrase, a final * a prefix; the rest is text."""
        parts = (match[1] or match[2] or "" for match in _TERM.finditer(typed[:LENGTH]))
        terms = (SearchTerm(tuple(words(part)), part.rstrip().endswith("*")) for part in parts)
        return cls(tuple(dict.fromkeys(term for term in terms if term.words)))

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Returns the ranges of text that any term matches, in order, with neighbours joined."""
        folded = text.translate(_FOLDING)
        found = sorted(
            match.span() for term in self.terms for match in _pattern(term).finditer(folded)
        )
        if found and not text.isascii():
            ends = list(accumulate(map(len, map(_FOLDING.__getitem__, map(ord, text)))))
            found = [
                (
                    bisect_right(ends, start),
                    max(bisect_left(ends, end) + 1, bisect_right(ends, end)),
                )
                for start, end in found
            ]
        spans: list[tuple[int, int]] = []
        for start, end in found:
            if spans and not text[spans[-1][1] : start].strip():
                spans[-1] = spans[-1][0], max(end, spans[-1][1])
            else:
                spans.append((start, end))
        return spans


def _pattern(term: SearchTerm) -> re.Pattern[str]:
    first, *rest = map(re.escape, term.words)
    # Looking behind only after the first word lets the engine skip straight to it.
    phrase = " +".join([rf"{first}(?<!\S{first})", *rest])
    return re.compile(phrase + (r"\S*" if term.open else r"(?!\S)"))
