"""Ranks sentences for each question about an act, by the scorers that `training/quotes` learns.

1. A search finds the pages that may speak of the act.
2. Each sentence is judged by its wording, whatever act it speaks of.
3. A regression gives the chance that it is about this act, from its ties to the act's passages.
4. The likeliest ones, often the proposal, give a second profile that reaches sentences further off.
5. A regression and trees for each question weigh all that, for a shortlist.
"""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from heapq import nlargest
from math import log
from operator import sub
from pathlib import Path
from weakref import WeakKeyDictionary

from extraction.lexicon.amounts import amounts
from extraction.scorers import BIAS, Features, Scorer, log_odds, logistic
from review.method.terms import Question
from review.quotes.choosing import Chosen, choose
from review.quotes.search import Archive, Search, Subject
from review.quotes.sentences import Sentence
from review.quotes.ties import AROUND, Columns, Ties
from review.quotes.wording import OF_AN_ACT, forms, judged

WEIGHTS = Path(__file__).with_name("weights.json")
ABOUT = "about"
FOLLOWED = 40
"""The sentences from which the second profile is made."""
SHORTLIST = {Question.MOTIVE: 800, Question.SIZE: 150, Question.DATE: 150}
SHORTLIST_FOR_A_MEASURE = 60
PAGE = 25
"""Sentences on each side that show whose account a sentence is part of."""
OWN_WORDS = 0.5
"""Log odds added to a motive in the words of a policymaker of the time: the method prefers it."""
PLAIN_WORDS = 0.15
"""The share of its odds by wording that a motive gets again, as nearness alone makes none."""
_NEEDS = {
    Question.SIZE: ("amount", "size_in_words"),
    Question.DATE: ("month", "year", "when", "in_force"),
}
"""A sentence cannot answer without one of these forms."""
_LEAST = 0.001

Model = Mapping[str, Scorer]


@cache
def shipped() -> Model:
    model: Model = json.loads(WEIGHTS.read_text("utf-8"))
    return model


class Ranker:
    """Ranks for any number of acts of one archive. It is quickest if they come in order of year."""

    def __init__(self, archive: Archive) -> None:
        self._search, self._model = Search(archive), shipped()
        self._judged: WeakKeyDictionary[Sentence, Features] = WeakKeyDictionary()

    def quotes(self, subject: Subject) -> dict[Question, list[Chosen]]:
        model, sentences = self._model, self._search.sentences(subject)
        if not sentences:
            return {question: [] for question in Question}
        for sentence in sentences:
            if sentence not in self._judged:
                self._judged[sentence] = judged(sentence, forms(sentence), model)
        wording = [self._judged[sentence] for sentence in sentences]
        ties = Ties(subject, sentences)
        columns = ties.columns() | by_wording(ties, wording)
        found = {}
        for question, rows in shortlists(ties, wording, columns, model[ABOUT]).items():
            chances = {at: _chance(model, question, row) for at, row in rows.items()}
            found[question] = choose(question, sentences, wording, chances)
        return found


def _chance(model: Model, question: Question, row: Features) -> float:
    odds = (log_odds(model[question], row) + log_odds(model[f"{question} by trees"], row)) / 2
    if question is Question.MOTIVE:
        odds += OWN_WORDS * (row["early own_voice around"] > 0)
        odds += PLAIN_WORDS * min(row["reads as motive"], 1)
    return logistic(odds)


def by_wording(ties: Ties, wording: Sequence[Features]) -> Columns:
    """Returns how far the sentences read as if about some act, and in a tense that fits this one.

    What is proposed after an act's year, or told as past before it, is another act.
    """
    odds = [one[f"reads as {OF_AN_ACT}"] for one in wording]
    columns = ties.spread("any act", list(map(logistic, odds))) | {"any act": [n / 3 for n in odds]}
    is_late = [sentence.source.year > ties.subject.year for sentence in ties.sentences]
    for form in ("proposal", "future", "urging", "enacted", "past", "own_voice"):
        for name, values in ties.spread(form, [one[form] for one in wording]).items():
            columns[f"late {name}"] = [n * late for n, late in zip(values, is_late, strict=True)]
            columns[f"early {name}"] = list(map(sub, values, columns[f"late {name}"]))
    return columns


def shortlists(
    ties: Ties, wording: Sequence[Features], columns: Columns, about_act: Scorer
) -> dict[Question, dict[int, Features]]:
    """Returns the features of the sentences that may answer each question, by their indexes."""
    odds = [about_act[BIAS]] * len(wording)
    for name, values in columns.items():
        weight = about_act.get(name, 0)
        odds = [total + weight * value for total, value in zip(odds, values, strict=True)]
    about, best = list(map(logistic, odds)), max(odds)
    likeliest = nlargest(FOLLOWED, range(len(about)), key=about.__getitem__)
    followed = [
        (ties.sentences[at].terms, about[at]) for at in likeliest if at not in ties.evidence
    ]
    reads = {q: [logistic(one[f"reads as {q}"]) for one in wording] for q in Question}
    columns = {
        **columns,
        **ties.likeness("like proposal", ties.profile(followed)),
        **_logs(ties.spread(ABOUT, about) | ties.spread("any motive", reads[Question.MOTIVE])),
        "below best": [(each - best) / 3 for each in odds],
        "larger": _larger(
            ties, wording, [a * b for a, b in zip(about, reads[Question.SIZE], strict=True)]
        ),
        "own_voice on page": ties.layout.mean([one["own_voice"] for one in wording], PAGE),
        **{
            f"{form} around": ties.layout.mean([one[form] for one in wording], AROUND)
            for form in ("own_voice", "proposal", "enacted", "tax")
        },
    }

    def row(at: int) -> Features:
        sentence, own = ties.sentences[at], wording[at]
        is_timely = columns["names its year"][at] or (
            not own["year"] and 0 <= sentence.source.year - ties.subject.year <= 1
        )
        return {
            **own,
            **{name: values[at] for name, values in columns.items()},
            **{f"answers {q}": log(about[at] * reads[q][at]) / 3 for q in Question},
            "timely month": float(bool(own["month"] and is_timely)),
            "opens": float(sentence.opens),
            "depth": sentence.place.page / (sentence.source.last_page or sentence.place.page),
            "is measure": float(ties.subject.is_measure),
        }

    found = {}
    for question, own in reads.items():
        able = [
            at
            for at, one in enumerate(wording)
            if not (question is Question.MOTIVE and ties.sentences[at].is_row)
            and (question not in _NEEDS or any(one[form] for form in _NEEDS[question]))
        ]
        most = SHORTLIST_FOR_A_MEASURE if ties.subject.is_measure else SHORTLIST[question]
        ranked = nlargest(most, ((about[at] * own[at], -at) for at in able))
        found[question] = {-at: row(-at) for _, at in ranked}
    return found


def _logs(columns: Columns) -> Columns:
    return {name: [log(n + _LEAST) / 3 for n in values] for name, values in columns.items()}


def _larger(ties: Ties, wording: Sequence[Features], weights: Sequence[float]) -> list[float]:
    """Compares each sentence's largest sum with the act's other sums: a whole exceeds its parts."""
    sums = {
        at: log(largest)
        for at, sentence in enumerate(ties.sentences)
        if wording[at]["amount"]
        and (largest := max((amount.value or 0 for amount in amounts(sentence.text)), default=0))
    }
    usual = sum(weights[at] * size for at, size in sums.items()) / (
        sum(weights[at] for at in sums) or 1
    )
    return [max(min((sums.get(at, usual) - usual) / 3, 1), -1) for at in range(len(wording))]
