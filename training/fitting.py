"""Fits regressions and trees, and gives them the form that `extraction.scorers` reads."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from extraction.scorers import BIAS, TREES, Features, Scorer

EVERY = slice(None)
LEARNING_RATE = 0.07


class Table:
    """Examples as rows of numbers, without the features of too few groups or examples to trust."""

    def __init__(
        self,
        examples: Iterable[Features],
        groups: Sequence[str],
        least_groups: int = 1,
        least_examples: int = 1,
    ) -> None:
        columns = DictVectorizer()
        values = columns.fit_transform(examples)
        present, group = values != 0, np.array(groups)
        spread = sum(present[group == each].sum(axis=0) > 0 for each in set(groups))
        kept = (np.ravel(spread) >= least_groups) & (
            np.ravel(present.sum(axis=0)) >= least_examples
        )
        self.values, self._names = values[:, kept], np.array(columns.feature_names_)[kept].tolist()
        # liblinear takes no wider indexes.
        self.values.indices = self.values.indices.astype(np.int32)
        self.values.indptr = self.values.indptr.astype(np.int32)

    def fit(
        self,
        truth: np.ndarray,
        among: np.ndarray | slice = EVERY,
        *,
        freedom: float,
        weights: np.ndarray | None = None,
    ) -> LogisticRegression:
        """`freedom` is the inverse of the regularisation."""
        regression = LogisticRegression(
            C=freedom, solver="liblinear", tol=0.001, intercept_scaling=3, random_state=0
        )
        counts = None if weights is None else weights[among]
        return regression.fit(self.values[among], truth[among], sample_weight=counts)

    def weights(self, fitted: LogisticRegression, least: float = 0.05) -> Features:
        weights = zip(self._names, fitted.coef_[0].tolist(), strict=True)
        kept = {name: round(weight, 2) for name, weight in weights if abs(weight) >= least}
        return {BIAS: round(float(fitted.intercept_[0]), 2)} | kept


def trees(
    examples: Sequence[Features],
    truth: Sequence[bool],
    weights: Sequence[float],
    *,
    count: int,
    depth: int,
    leaf: int,
) -> Scorer:
    """Returns `count` boosted trees, each leaf of which rests on at least `leaf` examples."""
    names = list(examples[0])
    values = np.array([[example[name] for name in names] for example in examples], float)
    fitted = GradientBoostingClassifier(
        n_estimators=count,
        learning_rate=LEARNING_RATE,
        max_depth=depth,
        min_samples_leaf=leaf,
        subsample=0.5,
        max_features=0.25,
        random_state=0,
    ).fit(values, truth, sample_weight=weights)

    def node(tree: Any, at: int) -> Any:
        if tree.children_left[at] < 0:
            return round(LEARNING_RATE * float(tree.value[at, 0, 0]), 3)
        below = (node(tree, side[at]) for side in (tree.children_left, tree.children_right))
        return [names[tree.feature[at]], round(float(tree.threshold[at]), 4), *below]

    share = float(np.average(truth, weights=weights))
    return {
        BIAS: round(float(np.log(share / (1 - share))), 3),
        TREES: [node(each.tree_, 0) for each in fitted.estimators_[:, 0]],
    }


def write(scorers: Mapping[str, Any], path: Path) -> None:
    """Writes a scorer a line."""
    text = json.dumps(scorers, separators=(",", ":"), ensure_ascii=False)
    path.write_text(text.replace('},"', '},\n"') + "\n", "utf-8")
