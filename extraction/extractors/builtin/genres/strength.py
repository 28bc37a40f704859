"""Orders the clauses of a bill and the announcements of a budget, which all count."""

from extraction.extractors.builtin.context import enactment
from extraction.extractors.builtin.sentence import Sentence


def strength(sentence: Sentence) -> float:
    """Returns what a sentence's cues add to a confidence, from -0.08 to 0.25."""
    return (
        0.08 * sentence.has("tax")
        + 0.07 * bool(enactment(sentence) or sentence.has("in_force"))
        + 0.06 * sentence.has("amount", "rate")
        + 0.04 * sentence.has("changed")
        - 0.08 * sentence.has("hypothetical", "proposal")
    )
