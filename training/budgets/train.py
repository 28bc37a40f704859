"""Learns the weights with which `builtin` reads budgets, and writes them into the package.

Run it as `python -m training.budgets.train` after a change to the labels, the features or the cues.
"""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from extraction.extractors.builtin.budgets import features, measures, sameness
from extraction.extractors.builtin.budgets.lines import Chances
from extraction.extractors.builtin.budgets.measures import Group
from extraction.extractors.builtin.budgets.model import (
    ANY_LANGUAGE,
    ENGLISH,
    INSTRUMENTS,
    TREES,
    WEIGHTS,
    Model,
)
from extraction.extractors.builtin.judge.features import WORD, Features
from extraction.extractors.builtin.judge.model import BIAS
from training.budgets.speeches import Speech, invented_speeches, real_speeches
from training.reports import SHARED

FOLDS = 4
EVERY = slice(None)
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
    of_all = _Table(described, own)
    of_forms = _Table(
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
    directions = _Table([signs for *_, signs in told], [speech for speech, *_ in told])
    subjects = _Table(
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


class _Table:
    """Examples as rows of numbers, without the features that are too rare to trust."""

    def __init__(self, examples: Sequence[Features], speeches: Sequence[Speech]) -> None:
        columns = DictVectorizer()
        values = columns.fit_transform(examples)
        present, countries = values != 0, np.array([s.source.country for s in speeches])
        spread = sum(present[countries == each].sum(axis=0) > 0 for each in set(countries))
        kept = (np.ravel(spread) >= LEAST_COUNTRIES) & (
            np.ravel(present.sum(axis=0)) >= LEAST_EXAMPLES
        )
        self.values, self._names = values[:, kept], np.array(columns.feature_names_)[kept].tolist()
        # liblinear takes no wider indexes.
        self.values.indices = self.values.indices.astype(np.int32)
        self.values.indptr = self.values.indptr.astype(np.int32)

    def fit(
        self, truth: np.ndarray, among: np.ndarray | slice = EVERY, *, freedom: float
    ) -> LogisticRegression:
        """`freedom` is the inverse of the regularisation."""
        regression = LogisticRegression(
            C=freedom, solver="liblinear", tol=0.001, intercept_scaling=3, random_state=0
        )
        return regression.fit(self.values[among], truth[among])

    def weights(self, fitted: LogisticRegression, least: float = 0.05) -> Features:
        weights = zip(self._names, fitted.coef_[0].tolist(), strict=True)
        kept = {name: round(weight, 2) for name, weight in weights if abs(weight) >= least}
        return {BIAS: round(float(fitted.intercept_[0]), 2)} | kept


def _trees(rows: Iterable[Example]) -> dict[str, Any]:
    examples, truth, weights = zip(*rows, strict=True)
    names, rate = list(examples[0]), 0.07
    values = np.array([[example[name] for name in names] for example in examples], float)
    fitted = GradientBoostingClassifier(
        n_estimators=220,
        learning_rate=rate,
        max_depth=5,
        min_samples_leaf=20,
        subsample=0.5,
        max_features=0.25,
        random_state=0,
    ).fit(values, truth, sample_weight=weights)

    def node(tree: Any, at: int) -> Any:
        if tree.children_left[at] < 0:
            return round(rate * float(tree.value[at, 0, 0]), 3)
        below = (node(tree, side[at]) for side in (tree.children_left, tree.children_right))
        return [names[tree.feature[at]], round(float(tree.threshold[at]), 4), *below]

    share = float(np.average(truth, weights=weights))
    return {
        BIAS: round(float(np.log(share / (1 - share))), 3),
        TREES: [node(each.tree_, 0) for each in fitted.estimators_[:, 0]],
    }


def both_models(speeches: Sequence[Speech]) -> dict[str, Model]:
    """Returns the model for English, and the one that weighs no word."""
    models = {}
    for name in (ANY_LANGUAGE, ENGLISH):
        for speech in speeches:
            speech.budget.with_words = name == ENGLISH
        models[name] = train([s for s in speeches if name != ENGLISH or s.source.language == "en"])
    return models


def write(models: Mapping[str, Model], path: Path) -> None:
    """Writes a scorer a line."""
    text = json.dumps(models, separators=(",", ":"), ensure_ascii=False)
    path.write_text(text.replace('},"', '},\n"') + "\n", "utf-8")


if __name__ == "__main__":
    write(both_models([*real_speeches(SHARED), *invented_speeches()]), WEIGHTS)
