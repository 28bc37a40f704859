"""Learns `builtin`'s weights from the labels, and writes them into the package.

Run it as `python -m training.train` after a change to the labels, the features or the English cues.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from extraction.extractors.builtin.genres.reports import ReportReader
from extraction.extractors.builtin.judge.features import WORD, neighbours
from extraction.extractors.builtin.judge.model import WEIGHTS, LearnedJudge, Model
from extraction.extractors.builtin.judge.verdicts import REASONS, open_acts
from extraction.extractors.builtin.links import Link
from extraction.grouping.names import parse, vocabulary
from extraction.scorers import BIAS, Features, log_odds
from training.reports import SHARED, Row, Sample, invented_samples, real_samples

ENACTED = "enacted"
FOLDS = 4
LEAST_DECADES, LEAST_EXAMPLES = 3, 5
"""A word must occur this widely to be weighed, which keeps out the words of any one act."""


class Example(NamedTuple):
    features: Features
    label: str
    weight: float
    decade: int


def train(samples: Sequence[Sample]) -> Model:
    """Returns the regressions. The later ones learn from scores of text new to the first."""
    model = _of_sentences(samples)
    unseen: dict[Sample, Model] = {}
    for fold in range(FOLDS):
        rest = [sample for sample in samples if _fold(sample) != fold]
        unseen |= dict.fromkeys(set(samples) - set(rest), _of_sentences(rest))
    around = {
        sample: neighbours(
            {
                i: log_odds(unseen[sample]["sentence"], f)
                for i, f in sample.describer.sentences.items()
            }
        )
        for sample in samples
    }
    model["in_context"] = _Table(
        [
            Example(around[s][index], row["label"], float(row["weight"]), s.decade)
            for s, index, row in labelled_sentences(samples)
        ]
    ).fit(ENACTED, freedom=1)
    acts = _acts(samples, {s: model | unseen[s] for s in samples})
    model["act"] = _Table(list(acts)).fit(ENACTED, freedom=0.05)
    return model


def _fold(sample: Sample) -> int:
    """Keeps the reports of a decade together, since they speak of the same acts."""
    return (sample.decade // 10 if sample.document else sample.context.source.year) % FOLDS


def labelled_sentences(samples: Sequence[Sample]) -> list[tuple[Sample, int, Row]]:
    """Returns each labelled sentence once, though two excerpts may hold it."""
    found = {
        id(row): (sample, index, row)
        for sample in reversed(samples)
        for index, row in sample.labels.items()
    }
    return list(found.values())


def _of_sentences(samples: Sequence[Sample]) -> Model:
    """Returns a regression for "enacted" and one for each reason, on the same features."""
    labelled = labelled_sentences(samples)
    # The root tempers the few sentences that stand for twenty. `in_context` restores the balance.
    table = _Table(
        [
            Example(s.describer.sentences[i], row["label"], float(row["weight"]) ** 0.5, s.decade)
            for s, i, row in labelled
        ]
    )
    # A reason needs only the weights that are large enough to change which one is given.
    reasons = {reason.value: table.fit(reason, freedom=0.2, least=0.03) for reason in REASONS}
    return {"sentence": table.fit(ENACTED, freedom=0.3), **reasons}


def _acts(samples: Sequence[Sample], models: dict[Sample, Model]) -> Iterator[Example]:
    enacted: defaultdict[str, set[str]] = defaultdict(set)
    for sample, _, row in labelled_sentences(samples):
        if sample.document and row["label"] == "enacted":
            enacted[sample.document].add(row["act"])
    for sample in samples:
        judge = LearnedJudge(sample.describer, models[sample])
        for links in open_acts(
            ReportReader(sample.context, sample.law_index, judge.chances).links()
        ):
            known = [
                link
                for link in links
                if link.sentence in sample.labels and not link.bar and not link.is_inferred
            ]
            if not known:
                continue
            best = sample.labels[max(known, key=lambda link: judge.chances[link.sentence]).sentence]
            if links[0].law and sample.document:
                is_real = _is_among(links[0], enacted[sample.document])
            else:
                is_real = best["label"] == "enacted" or (
                    best["label"] == "no_change" and bool(links[0].law)
                )
            weight = min(float(sample.labels[link.sentence]["weight"]) for link in known)
            features = judge.features_of(links)
            yield Example(features, ENACTED if is_real else "", weight, sample.decade)


def _is_among(link: Link, acts: set[str]) -> bool:
    """Returns whether a law is one of those that a report's labels name as recent fiscal acts."""
    name = parse(link.act.name)
    ours = set(name.words)
    for act in map(parse, acts):
        theirs = set(act.words)
        is_of_its_time = not (name.year and act.year) or abs((name.year or 0) - (act.year or 0)) < 2
        # To amend a law does not make it new.
        if not is_of_its_time or not (ours ^ theirs).isdisjoint(vocabulary().sequels):
            continue
        is_part = (act.kind and ours < theirs) or (len(theirs) > 1 and theirs < ours)
        if (
            is_part
            or 2 * len(ours & theirs) > len(ours | theirs)
            or "".join(name.words) in act.initials
        ):
            return True
    return False


class _Table:
    """Examples as rows of numbers, without the features that are too rare to trust."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self._examples = examples
        columns = DictVectorizer()
        values = columns.fit_transform(example.features for example in examples)
        present, decades = values != 0, np.array([example.decade for example in examples])
        spread = sum(present[decades == decade].sum(axis=0) > 0 for decade in set(decades))
        names = np.array(columns.feature_names_)
        is_general = (np.ravel(spread) >= LEAST_DECADES) | ~np.char.startswith(names, WORD)
        kept = is_general & (np.ravel(present.sum(axis=0)) >= LEAST_EXAMPLES)
        self._values, self._names = values[:, kept], names[kept].tolist()

    def fit(self, label: str, *, freedom: float, least: float = 0.001) -> Features:
        """Returns the weights for a label. `freedom` is the inverse of the regularisation."""
        fitted = LogisticRegression(C=freedom, solver="newton-cg").fit(
            self._values,
            [example.label == label for example in self._examples],
            sample_weight=[example.weight for example in self._examples],
        )
        weights = zip(self._names, fitted.coef_[0].tolist(), strict=True)
        kept = {name: round(weight, 3) for name, weight in weights if abs(weight) >= least}
        return {BIAS: round(float(fitted.intercept_[0]), 3)} | kept


def without_each_decade(real: Sequence[Sample]) -> Iterator[tuple[list[Sample], Model]]:
    """Yields each decade's samples, with a model that has learned from no report of it."""
    invented = list(invented_samples())
    for decade in sorted({sample.decade for sample in real}):
        rest = [sample for sample in real if sample.decade != decade]
        yield [sample for sample in real if sample.decade == decade], train(rest + invented)


def write(model: Model, path: Path) -> None:
    path.write_text(json.dumps(model, indent=0, ensure_ascii=False) + "\n", "utf-8")


if __name__ == "__main__":
    write(train([*real_samples(SHARED), *invented_samples()]), WEIGHTS)
