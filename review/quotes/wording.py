"""Judges a sentence by itself: does it read like the motive, the size or the date of any act?"""

import re
from collections.abc import Mapping
from itertools import pairwise
from math import log, sqrt

from extraction.lexicon.amounts import amounts
from extraction.scorers import Features, Scorer, log_odds
from review.method.terms import Question
from review.quotes.sentences import WORD, Sentence, stem

OF_AN_ACT = "act"
"""The label of a sentence that says anything of any act."""
LABELS = (OF_AN_ACT, *Question)
SIDES = ("cyclical_motive", "spending_motive", "deficit_motive", "long_run_motive")
YEAR = re.compile(r"\b(?:19|20)\d\d\b")
USUAL_LENGTH = 150
"""Of a sentence, in characters."""

_CUES = {
    **{cue: (cue,) for cue in ("tax", "spending", "proposal", "law", "abroad", *SIDES)},
    **{cue: (cue,) for cue in ("purpose", "own_voice", "government_voice")},
    **{cue: (cue,) for cue in ("in_all", "size_in_words")},
    "enacted": ("enacted", "enactment"),
    "in_force": ("in_force", "took_effect"),
    "change": ("change", "changed", "changing"),
    "future": ("future", "would"),
    "past": ("simple_past",),
    "urging": ("hypothetical",),
    "yield": ("gains", "loses", "affects_revenue"),
    "a_year": ("full_year", "many_years"),
}
_TIMES = ("two_ago", "last", "this", "next")
"""The rows of a language's `[years]` that date an event."""
# The labelled reports have too few legible tables to learn from, so a row of a table of sizes is
# described as the plain statement of a yield that it stands for.
_ROW = {
    **dict.fromkeys(("amount", "yield", "amount_yielded"), 1.0),
    **dict.fromkeys(("digits", "unfinished", "is_aside", "length"), 0.0),
}
_ROW_ODDS = {OF_AN_ACT: 0.0, Question.MOTIVE: -9.0, Question.SIZE: 1.0, Question.DATE: -1.0}
_TOTAL_ODDS = 2


def forms(sentence: Sentence) -> Features:
    """Returns the features that need only a language file. Each is there, if only as zero."""
    text, language = sentence.text, sentence.language
    found = {
        name: float(bool(language.pattern(*cues).search(sentence.folded)))
        for name, cues in _CUES.items()
    }
    digits = sum(map(str.isdigit, text))
    sums = len(amounts(text)) if digits else 0
    month = float(any(name in text for name in language.months))
    found |= {
        "amount": float(bool(sums)),
        "amounts": min(sums, 4) / 4,
        "amount_yielded": bool(sums) * found["yield"],
        "amount_of_tax": bool(sums) * found["tax"] * found["change"],
        "month": month,
        "month_in_force": month * max(found["in_force"], found["enacted"]),
        "year": float(bool(digits) and _gives_year(sentence)),
        "when": float(any(row in _TIMES for row, _ in language.rows_in("years", sentence.folded))),
        "length": log(len(text) / USUAL_LENGTH),
        "digits": min(10 * digits / len(text), 3),
        "unfinished": float(text.rstrip("0123456789\"'”’)")[-1:] not in ".?!;:"),
        "is_aside": float(sentence.is_aside),
    }
    return found | _ROW if sentence.is_row else found


def _gives_year(sentence: Sentence) -> bool:
    """Whether a sentence has a year other than that of a title, which dates nothing."""
    titles = sentence.language.pattern("title_ends", "bill_ends").finditer(sentence.folded)
    ends = [title.end() for title in titles]
    return any(
        all(not 0 <= year.start() - end <= len(" of ") for end in ends)
        for year in YEAR.finditer(sentence.text)
    )


def words(sentence: Sentence) -> Features:
    """Returns the sentence's stems and their pairs, with its years, months and figures masked."""
    months = {month.lower() for month in sentence.language.months} - {"may"}
    stems = [
        "<month>" if word in months else _masked(word) for word in WORD.findall(sentence.folded)
    ]
    terms = sorted({*stems, *map(" ".join, pairwise(stems))})
    return dict.fromkeys((f"w:{term}" for term in terms), 8 / sqrt(len(terms) + 20))


def _masked(word: str) -> str:
    return stem(word) if not word[0].isdigit() else "<year>" if YEAR.fullmatch(word) else "#"


def judged(sentence: Sentence, found: Features, model: Mapping[str, Scorer]) -> Features:
    """Returns the forms found in a sentence, and the log odds of each label as "reads as LABEL"."""
    if sentence.is_row:
        odds = _ROW_ODDS | {Question.SIZE: _ROW_ODDS[Question.SIZE] + _TOTAL_ODDS * found["in_all"]}
    elif sentence.language.code == "en":
        features = found | words(sentence)
        odds = {label: log_odds(model[f"{label} by words"], features) for label in LABELS}
    else:
        odds = {label: log_odds(model[f"{label} by forms"], found) for label in LABELS}
    return found | {f"reads as {label}": odds[label] for label in LABELS}
