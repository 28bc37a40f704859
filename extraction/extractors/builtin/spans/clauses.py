"""Finds how far a word such as "not" or "would" reaches: to the end of its own clause."""

import re
from enum import StrEnum

from extraction.extractors.builtin.sentence import Sentence

_PAUSE = re.compile(r"[;:—()]|,(?! ?\d)")


class Mood(StrEnum):
    FACT = "fact"
    NEGATED = "negated"
    PROPOSED = "proposed"
    SUPPOSED = "supposed"
    FUTURE = "future"


_CUES = {
    Mood.PROPOSED: ("proposal", "not_enacted"),
    Mood.SUPPOSED: ("hypothetical",),
    Mood.FUTURE: ("future",),
}


def clause(sentence: Sentence, start: int, end: int) -> tuple[int, int]:
    """Returns the span of the clauses that `start:end` lies in."""
    edges = [
        hit.start() for hit in (*_PAUSE.finditer(sentence.plain), *sentence.find("clause_begins"))
    ]
    return (
        max((edge for edge in edges if edge <= start), default=0),
        min((edge for edge in edges if edge >= end), default=len(sentence.plain)),
    )


def mood(sentence: Sentence, start: int, end: int) -> Mood:
    """Returns whether the words at `start:end` are stated as fact, and otherwise how."""
    if not sentence.has("negation", *(cue for cues in _CUES.values() for cue in cues)):
        return Mood.FACT
    first, last = clause(sentence, start, end)
    # "The tax rise was not popular" denies nothing that stands before the "not".
    if any(first <= hit.start() < end for hit in sentence.find("negation")):
        return Mood.NEGATED
    for found, cues in _CUES.items():
        if any(first <= hit.start() < last for hit in sentence.find(*cues)):
            return found
    return Mood.FACT
