"""Learns the ranking of quotes from the labels, and writes its weights into the package.

Run it as `python -m training.quotes.train` after a change to the labels, the features or the cues.
"""

import csv
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from math import sqrt
from random import Random

import numpy as np

from extraction.extractors.base import DocumentInfo
from extraction.lexicon.languages import load_language
from extraction.parsing.cleaned_text import Place
from extraction.scorers import Features, Scorer
from review.method.terms import Question
from review.quotes import ranking
from review.quotes.search import Search
from review.quotes.sentences import Sentence
from review.quotes.ties import Columns, Ties
from review.quotes.wording import LABELS, OF_AN_ACT, forms, judged, words
from training import fitting
from training.quotes.acts import FOLDER, PACKAGE, Case, Grades, Labels, archives, group_of
from training.reports import SHARED

LEAST_GROUPS, LEAST_EXAMPLES = 3, 6
"""A word must occur in this many eras or countries to be weighed, which keeps out any one act's."""
ONE_IN = 5
"""One in this many unlabelled sentences stands for them all."""
BY_GRADE, BY_GRADE_IN_WORDING = np.array([1, 0.2, 4]), np.array([1, 0.3, 2])
"""The weights of a sentence that is no evidence, weak evidence and strong evidence."""
INVENTED, INVENTED_WEIGHT, MEASURE_WEIGHT = "invented", 3, 0.3

_forms = cache(forms)


@dataclass(eq=False)
class Reading:
    """The sentences that the search found for an act, and the labels that they have for it."""

    case: Case
    ties: Ties
    columns: dict[str, np.ndarray]
    grades: dict[int, Grades]

    @property
    def weight(self) -> float:
        """Tempers the acts of which much is said."""
        kind = MEASURE_WEIGHT if self.case.subject.is_measure else 1
        return kind * self.case.weight / sqrt(max(len(self.grades) / 8, 1))


@dataclass(frozen=True)
class Data:
    readings: list[Reading]
    sentences: dict[Sentence, dict[str, Grades]]
    """Each sentence that was read, with its grades by act."""


def read(labels: Labels) -> Data:
    data = Data([], {})
    for shelf, cases in archives(SHARED, labels):
        search = Search(shelf)
        once: dict[tuple[int, Place], Sentence] = {}
        for case in cases:
            found = [
                once.setdefault((one.document, one.place), one)
                for one in search.sentences(case.subject)
            ]
            for one in set(found) - data.sentences.keys():
                data.sentences[one] = labels.at(shelf.names[one.document], one.place)
            grades = {at: _grades(data.sentences[one], case.act) for at, one in enumerate(found)}
            ties = Ties(case.subject, found)
            columns = {name: np.array(v, np.float32) for name, v in ties.columns().items()}
            data.readings.append(
                Reading(case, ties, columns, {at: own for at, own in grades.items() if own})
            )
    order = sorted(data.sentences, key=lambda one: (one.source.year, one.text, one.place))
    return Data(data.readings, {one: data.sentences[one] for one in order})


def _grades(by_act: Mapping[str, Grades], act: str) -> Grades:
    """A budget's reason for its whole package is weak evidence for each of its measures."""
    if act not in by_act and by_act.get(PACKAGE, {}).get(Question.MOTIVE) == 2:
        return dict.fromkeys(Question, 0) | {Question.MOTIVE: 1}
    return by_act.get(act, {})


def train(data: Data, without: str = "") -> dict[str, Scorer]:
    """Returns the scorers, having learned nothing from the era or country `without`."""
    sentences = {s: own for s, own in data.sentences.items() if group_of(s.source) != without}
    readings = [one for one in data.readings if one.case.group != without]
    needed = list(dict.fromkeys(s for one in readings for s in one.ties.sentences))
    model, unseen = _of_wording(sentences, sorted({group_of(s.source) for s in needed}))
    wording = {one: judged(one, _forms(one), unseen[group_of(one.source)]) for one in needed}
    own = {one: [wording[sentence] for sentence in one.ties.sentences] for one in readings}
    worded = {one: ranking.by_wording(one.ties, own[one]) for one in readings}
    about = model[ranking.ABOUT] = _of_being_about(worded)
    rows: dict[Question, list[tuple[Features, int, float]]] = {q: [] for q in Question}
    random = Random(0)
    for one in readings:
        columns = {name: v.tolist() for name, v in one.columns.items()} | worded[one]
        for question, found in ranking.shortlists(one.ties, own[one], columns, about).items():
            # The long tail of a shortlist is much alike.
            for rank, (at, row) in enumerate(found.items()):
                grade = one.grades.get(at, {}).get(question, 0)
                stands_for = 1 if grade or rank < ranking.SHORTLIST_FOR_A_MEASURE else ONE_IN
                if random.random() * stands_for < 1:
                    rows[question].append((row, grade, one.weight * BY_GRADE[grade] * stands_for))
    for question, some in rows.items():
        examples, grades, weights = zip(*some, strict=True)
        truth = [grade > 0 for grade in grades]
        model[question] = _regression(examples, truth, weights, freedom=0.2)
        model[f"{question} by trees"] = fitting.trees(
            examples, truth, weights, count=120, depth=4, leaf=30
        )
    return model


def _regression(
    examples: Sequence[Features], truth: Sequence[bool], weights: Sequence[float], freedom: float
) -> Scorer:
    table = fitting.Table(examples, [""] * len(examples))
    fitted = table.fit(np.array(truth), freedom=freedom, weights=np.array(weights))
    return table.weights(fitted, least=0.005)


def _of_being_about(worded: Mapping[Reading, Columns]) -> Scorer:
    random, rows = Random(0), []
    for one, more in worded.items():
        columns: dict[str, Sequence[float] | np.ndarray] = {**one.columns, **more}
        for at in range(len(one.ties.sentences)):
            is_about = at in one.grades or (one.case.subject.is_measure and at in one.ties.evidence)
            stands_for = 2 if is_about else 2 * ONE_IN
            if is_about or random.random() * stands_for < 1:
                row = {name: float(values[at]) for name, values in columns.items()}
                rows.append((row, is_about, one.weight * stands_for))
    examples, truth, weights = zip(*rows, strict=True)
    return _regression(examples, truth, weights, freedom=0.1)


def _of_wording(
    sentences: Mapping[Sentence, Mapping[str, Grades]], left_out: Sequence[str]
) -> tuple[dict[str, Scorer], dict[str, dict[str, Scorer]]]:
    """Returns the regressions of wording, and for each group those that have not seen it."""
    random = Random(0)
    rows = [
        (one, group_of(one.source), _strongest(own), 1 if own else ONE_IN)
        for one, own in sentences.items()
        if own or random.random() * ONE_IN < 1
    ] + list(_invented())
    described, groups = [_forms(row[0]) for row in rows], [row[1] for row in rows]
    worded = (own | words(row[0]) for own, row in zip(described, rows, strict=True))
    by_words = fitting.Table(worded, groups, LEAST_GROUPS, LEAST_EXAMPLES)
    by_forms = fitting.Table(described, groups)
    model: dict[str, Scorer] = {}
    unseen: dict[str, dict[str, Scorer]] = {group: {} for group in left_out}
    for label in LABELS:
        grades = np.array([row[2][label] for row in rows])
        weights = BY_GRADE_IN_WORDING[grades] * np.array([row[3] for row in rows])
        fitted = by_forms.fit(grades > 0, freedom=1, weights=weights)
        model[f"{label} by forms"] = by_forms.weights(fitted)
        for group, scorers in {"": model, **unseen}.items():
            fitted = by_words.fit(
                grades > 0, np.array(groups) != group, freedom=0.05, weights=weights
            )
            scorers[f"{label} by words"] = by_words.weights(fitted, least=0.03)
    return model, unseen


def _strongest(by_act: Mapping[str, Grades]) -> dict[str, int]:
    best = {q.value: max((own[q] for own in by_act.values()), default=0) for q in Question}
    return best | {OF_AN_ACT: 2 * bool(by_act)}


def _invented() -> Iterator[tuple[Sentence, str, dict[str, int], int]]:
    with (FOLDER / "invented.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            place = Place(1, 0, 1, len(row["text"]))
            sentence = Sentence(0, DocumentInfo("", 0), load_language("en"), place, row["text"])
            grades = {question: 2 * (question == row["answers"]) for question in Question}
            labels = _strongest({"": grades} if row["answers"] else {})
            yield sentence, INVENTED, labels, INVENTED_WEIGHT


if __name__ == "__main__":
    fitting.write(train(read(Labels())), ranking.WEIGHTS)
