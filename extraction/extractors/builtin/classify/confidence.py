"""Scores what a sentence adds to the confidence in an act, and words the reason."""

from typing import NamedTuple

from extraction.extractors.builtin.context import enactment
from extraction.extractors.builtin.sentence import Sentence
from extraction.set_aside import SetAside


class Judgement(NamedTuple):
    set_aside: SetAside | None
    confidence: float
    reason: str


def strength(sentence: Sentence) -> float:
    """Returns what a sentence's cues add to a confidence, from -0.08 to 0.25."""
    return (
        0.08 * sentence.has("tax")
        + 0.07 * bool(enactment(sentence) or sentence.has("in_force"))
        + 0.06 * sentence.has("amount", "rate")
        + 0.04 * sentence.has("changed")
        - 0.08 * sentence.has("hypothetical", "proposal")
    )


def grounds(sentence: Sentence) -> str:
    """Returns the end of a reason: what in the sentence shows a fiscal change."""
    parts = []
    if sentence.has("tax", "spending"):
        parts.append("taxes" if sentence.has("tax") else "spending")
    if cue := enactment(sentence):
        parts.append(f"its enactment (“{sentence.quote(cue)}”)")
    elif sentence.has("in_force"):
        parts.append("its taking effect")
    if sentence.has("amount", "rate"):
        parts.append("amounts or rates")
    *first, last = parts or ["what it provides"]
    listed = f"{', '.join(first)} and {last}" if first else last
    return f", in a passage that speaks of {listed}."
