"""Learns the weights with which `builtin` reads budgets, and writes them into the package.

Run it as `python -m training.budgets.train` after a change to the labels, the features or the cues.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple
from zlib import crc32

import numpy as np

from extraction.extractors.builtin.budgets import features, measures, sameness
from extraction.extractors.builtin.budgets.lines import Chances
from extraction.extractors.builtin.budgets.measures import Group
from extraction.extractors.builtin.budgets.model import (
    ANY_LANGUAGE,
    ENGLISH,
    INSTRUMENTS,
    WEIGHTS,
    Model,
)
from extraction.extractors.builtin.judge.features import WORD
from extraction.scorers import Features, Scorer
from training import fitting
from training.budgets.speeches import Speech, invented_speeches, real_speeches
from training.reports import SHARED

FOLDS = 4
LEAST_COUNTRIES, LEAST_EXAMPLES = 2, 4
"""A word must occur this widely to be weighed, which keeps out any one country's own words."""


class Example(NamedTuple):
    features: Features
    truth: bool
    weight: float


def train(speeches: Sequence[Speech]) -> Model:
    """Returns the scorers. The later ones learn from the chances of text new to the first."""
    model, alone = _of_sentences(speeches)
    return _of_groups(speeches, model | _of_effects(speeches), alone)


def _of_groups(speeches: Sequence[Speech], model: Model, alone: Mapping[Speech, Chances]) -> Model:
    model = dict(model)
    rows = [(s, i) for s in speeches for i in measures.worth_a_second_look(s.budget, alone[s])]
    described = [features.in_context(s.budget, i, alone[s]) for s, i in rows]
    for label in measures.IN_CONTEXT:
        model[f"{label} in context"] = _trees(
            Example(signs, _has(s, i, label), s.weight)
            for (s, i), signs in zip(rows, described, strict=True)
        )
    chances = {s: measures.chances_in_context(s.budget, alone[s], model) for s in speeches}
    model["same"] = _trees(row for s in speeches for row in _pairs(s, chances[s]))
    nearby = {s: measures.nearby_groups(s.budget, chances[s], model) for s in speeches}
    model["repeated"] = _trees(row for s in speeches for row in _repeats(s, nearby[s], chances[s]))
    return model


def _has(speech: Speech, index: int, label: str) -> bool:
    taxes = speech.tax_roles(index)
    match label:
        case "announces" | measures.BY_FORM:
            return "a" in taxes.values()
        case "belongs":
            return bool(taxes)
        case "repeats":
            return "r" in taxes.values()
        case "opens":
            near = range(index - measures.REACH, index)
            return all(taxes.keys().isdisjoint(speech.tax_roles(earlier)) for earlier in near)
        case "spending":
            return not taxes and "a" in speech.roles.get(index, {}).values()
    return speech.near_misses.get(index) == label


def _of_sentences(speeches: Sequence[Speech]) -> tuple[Model, dict[Speech, Chances]]:
    """Returns a regression for each label, and the chances by regressions that did not see them."""
    rows = [(s, index) for s in speeches for index in range(len(s.budget.lines))]
    is_copy = np.array([s.is_copy for s, _ in rows])
    described, own = [features.of_sentence(s.budget, i) for s, i in rows], [s for s, _ in rows]
    of_all = _table(described, own)
    of_forms = _table(
        [{k: v for k, v in f.items() if not k.startswith(WORD)} for f in described], own
    )
    folds = np.array([_fold(s) for s, _ in rows])
    is_member = np.array([_has(s, i, "belongs") for s, i in rows])
    model: Model = {}
    unseen = {label: np.zeros(len(rows)) for label in measures.LABELS}
    for label in measures.LABELS:
        truth = np.array([_has(s, i, label) for s, i in rows])
        among = ~is_copy & (is_member | (label not in ("opens", "repeats")))
        table = of_forms if label == measures.BY_FORM else of_all
        model[label] = table.weights(table.fit(truth, among, freedom=0.25))
        for fold in range(FOLDS):
            fitted = table.fit(truth, among & (folds != fold), freedom=0.25)
            unseen[label][folds == fold] = fitted.predict_proba(table.values[folds == fold])[:, 1]
    alone: dict[Speech, Chances] = {}
    start = 0
    for speech in speeches:
        end = start + len(speech.budget.lines)
        alone[speech] = {label: each[start:end].tolist() for label, each in unseen.items()}
        start = end
    return model, alone


def _fold(speech: Speech) -> int:
    """Keeps a country's speeches of one era together, since they share their wording."""
    era = speech.source.year // 22 * speech.is_real
    return (crc32(speech.source.country.encode()) + era) % FOLDS


def _pairs(speech: Speech, chances: Chances) -> Iterator[Example]:
    members = [index for index in measures.members_of(chances) if speech.tax_roles(index)]
    for first, second in combinations(members, 2):
        if second - first <= measures.REACH:
            same = speech.tax_roles(first).keys() & speech.tax_roles(second).keys()
            yield Example(
                sameness.of_sentences(speech.budget, first, second, chances),
                bool(same),
                speech.weight,
            )


def _measure_of(speech: Speech, group: Group) -> str | None:
    votes = Counter(measure for index in group.members for measure in speech.tax_roles(index))
    return max(votes, key=votes.__getitem__, default=None)


def _repeats(speech: Speech, groups: Sequence[Group], chances: Chances) -> Iterator[Example]:
    told = [_measure_of(speech, group) for group in groups]
    for first, second, signs in measures.lookalikes(speech.budget, groups, chances):
        if told[first] and told[second]:
            yield Example(signs, told[first] == told[second], speech.weight)


def _of_effects(speeches: Sequence[Speech]) -> Model:
    """Returns the regressions for a tax measure's direction, breadth and instrument."""
    rows = [
        (speech, measure, speech.sentences_of(key), heads)
        for speech in speeches
        for key, measure in speech.measures.items()
        if (heads := speech.sentences_of(key, "a"))
        and not (speech.is_copy or measure.instrument == "spending")
    ]
    # A direction is read from a whole measure, and from each of its announcements alone.
    told = [
        (speech, measure.direction == "rise", features.of_direction(speech.budget, sentences, head))
        for speech, measure, members, heads in rows
        for sentences, head in [(members, heads[0]), *(([at], at) for at in heads)]
        if measure.direction != "neutral"
    ]
    directions = _table([signs for *_, signs in told], [speech for speech, *_ in told])
    subjects = _table(
        [features.of_subject(s.budget, members, heads[0]) for s, _, members, heads in rows],
        [speech for speech, *_ in rows],
    )
    instrument, _, scale, _ = map(np.array, zip(*(row[1] for row in rows), strict=True))
    return {
        "rise": directions.weights(
            directions.fit(np.array([row[1] for row in told]), freedom=0.25)
        ),
        "major": subjects.weights(subjects.fit(scale == "major", freedom=0.2)),
        **{
            each: subjects.weights(subjects.fit(instrument == each, freedom=1))
            for each in INSTRUMENTS
        },
    }


def _table(examples: Sequence[Features], speeches: Sequence[Speech]) -> fitting.Table:
    countries = [speech.source.country for speech in speeches]
    return fitting.Table(examples, countries, LEAST_COUNTRIES, LEAST_EXAMPLES)


def _trees(rows: Iterable[Example]) -> Scorer:
    examples, truth, weights = zip(*rows, strict=True)
    return fitting.trees(examples, truth, weights, count=220, depth=5, leaf=20)


def both_models(speeches: Sequence[Speech]) -> dict[str, Model]:
    """Returns the model for English, and the one that weighs no word."""
    models = {}
    for name in (ANY_LANGUAGE, ENGLISH):
        for speech in speeches:
            speech.budget.with_words = name == ENGLISH
        models[name] = train([s for s in speeches if name != ENGLISH or s.source.language == "en"])
    return models


if __name__ == "__main__":
    fitting.write(both_models([*real_speeches(SHARED), *invented_speeches()]), WEIGHTS)
