"""Scores features by the regressions and trees that `training/` learns from labels."""

from collections.abc import Mapping
from math import exp
from typing import Any

BIAS, TREES = "bias", "trees"

Features = dict[str, float]

Scorer = Mapping[str, Any]
"""A regression's weights, or else a bias and boosted trees.

A tree is a leaf's log odds, or `[feature, threshold, tree if at most that, tree if more]`.
"""


def log_odds(scorer: Scorer, features: Features) -> float:
    odds: float = scorer[BIAS]
    if TREES not in scorer:
        weight = scorer.get
        return odds + float(sum([weight(name, 0) * value for name, value in features.items()]))
    for node in scorer[TREES]:
        while type(node) is list:
            node = node[2] if features[node[0]] <= node[1] else node[3]
        odds += node
    return odds


def logistic(odds: float) -> float:
    return 1 / (1 + exp(-odds))


def chance(scorer: Scorer, features: Features) -> float:
    return logistic(log_odds(scorer, features))
