"""Tells a tax's own rates from the other percentages in a passage."""

import re
from collections.abc import Sequence

from extraction.lexicon.languages import Language
from extraction.lexicon.patterns import fold
from extraction.sentences import split_sentences
from review.coding.figures import Figure

_TAXES = ("tax", "levy", "own_rate")
_OBJECT_WORDS = 4
"""So many words after the "on" of "the tax on" are what is taxed, and no new subject."""
_REACH = 40
"""The most characters in the words that lead up to a rate."""


def tax_rates(text: str, found: Sequence[Figure], language: Language) -> list[Figure]:
    """Returns those of the figures `found` in the text that are a tax's rate, before or after."""
    rates = [one for one in found if one.kind == "rate" and "point" not in one.unit]
    own = []
    for start, end in split_sentences(text, language) if rates else ():
        sentence = fold(text[start:end])
        within = [one for one in rates if start <= one.start < end]
        for index, rate in enumerate(within):
            # In "from 18 to 20 percent of GDP", what follows the last is true of both.
            last = rate
            for following in within[index + 1 :]:
                if len(text[last.end : following.start].split()) == 1:
                    last = following
            if _is_own(sentence, rate.start - start, last.end - start, language):
                own.append(rate)
    return own


def _is_own(sentence: str, start: int, end: int, language: Language) -> bool:
    def follows(cue: str) -> bool:
        hits = language.pattern(cue).finditer(sentence, max(start - _REACH, 0), start)
        return any(not sentence[hit.end() : start].strip() for hit in hits)

    if follows("rate_moves_by") or language.pattern("percentage_of").match(sentence, end + 1):
        return False
    if language.pattern("rate_of_this").match(sentence, end + 1):
        return True
    return follows("rate_stands_at") and _subject_is_tax(sentence, start, language)


def _subject_is_tax(sentence: str, start: int, language: Language) -> bool:
    """Whether the last thing measured before this offset is a tax, and not growth or its yield."""
    others = list(language.pattern("other_percentage").finditer(sentence, 0, start))
    cues = (*_TAXES, "bare_rate") if language.pattern(*_TAXES).search(sentence) else _TAXES
    taxes = [
        hit
        for hit in language.pattern(*cues).finditer(sentence, 0, start)
        if not any(other.start() < hit.end() and hit.start() < other.end() for other in others)
    ]
    if not taxes:
        return False
    tax = taxes[-1]
    on = language.pattern("object_begins").match(sentence, tax.end() + 1)
    return all(_is_object(other, on) for other in others if other.start() > tax.start())


def _is_object(noun: re.Match[str], on: re.Match[str] | None) -> bool:
    return on is not None and len(noun.string[on.end() : noun.start()].split()) < _OBJECT_WORDS
