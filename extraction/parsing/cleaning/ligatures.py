"""Joins words that a text layer splits after a ligature, as in "Defi cit" and "profi ts"."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from extraction.parsing.cleaned_text import JOIN, Cut
from extraction.parsing.language import COMMON_WORDS

_GAP = re.compile(r"f[fil]( )(?=([a-z]+))")
_FIRST_HALF = re.compile(r"(?<![\w-])[^\W\d_]+$")
_LONGEST_HALF = 30
_NO_ENGLISH_WORD = re.compile(r"\w*f[il]|(?:co|in|un)?(?:a|e|di|su|tra)ff")
_ENGLISH_SHARE = 0.02
"""The least share of "the" in English text. Malay and Italian have words that end in "fi"."""
_SPLIT_SHARE = 0.05
"""The least share of words with "fi" or "fl" that end there, in a document that splits words.

Below it, such words are taken to be names, like Gaddafi.
"""


class LigatureGaps:
    """Finds split words by a document's own spelling. Call `learn` on every page before `joins`."""

    def __init__(self, words: Counter[str]) -> None:
        self._words = words
        self._second_halves: Counter[str] = Counter()

    def learn(self, text: str) -> None:
        self._second_halves.update(gap[2] for gap in _GAP.finditer(text))

    def joins(self, text: str) -> Iterator[Cut]:
        for gap in _GAP.finditer(text):
            at = gap.start(1)
            first = _FIRST_HALF.search(text, max(at - _LONGEST_HALF, 0), at)
            if first and self._is_one_word(first[0], gap[2]):
                yield Cut(at, at + 1, JOIN)

    def _is_one_word(self, first: str, second: str) -> bool:
        is_name, first = first[0].isupper(), first.lower()
        seen_whole = self._words[first + second] > 0
        second_is_word = self._words[second] > self._second_halves[second]
        if not (self._is_english and _NO_ENGLISH_WORD.fullmatch(first)):
            # Only the rest of the document shows whether "off set" or "staff ing" is one word.
            return seen_whole and not second_is_word and self._splits_words
        return seen_whole or (self._splits_words and not (is_name and second in COMMON_WORDS))

    @cached_property
    def _is_english(self) -> bool:
        return self._words["the"] >= _ENGLISH_SHARE * self._words.total()

    @cached_property
    def _splits_words(self) -> bool:
        counts = [(word, n) for word, n in self._words.items() if "fi" in word or "fl" in word]
        split = sum(n for word, n in counts if word.endswith(("fi", "fl")))
        return split >= _SPLIT_SHARE * sum(n for _, n in counts)
