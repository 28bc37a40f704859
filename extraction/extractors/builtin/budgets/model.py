"""Scores features by regressions and trees, which `training/budgets` learns from labels."""

import json
from functools import cache
from math import exp
from pathlib import Path
from typing import Any

from extraction.extractors.builtin.judge.features import Features
from extraction.extractors.builtin.judge.model import BIAS, log_odds

WEIGHTS = Path(__file__).with_name("weights.json")
TREES = "trees"
ENGLISH, ANY_LANGUAGE = "words", "forms"
INSTRUMENTS = ("personal", "corporate", "payroll", "consumption", "property", "trade", "incentive")

Model = dict[str, dict[str, Any]]
"""Scorers by name. Each is a regression's weights, or else a bias and boosted trees.

A tree is a leaf's log odds, or `[feature, threshold, tree if at most that, tree if more]`.
"""


@cache
def shipped() -> dict[str, Model]:
    """Returns the model that knows English words, and the one that needs only a language file."""
    models: dict[str, Model] = json.loads(WEIGHTS.read_text("utf-8"))
    return models


def chance(scorer: dict[str, Any], features: Features) -> float:
    if TREES not in scorer:
        return 1 / (1 + exp(-log_odds(scorer, features)))
    odds = scorer[BIAS]
    for node in scorer[TREES]:
        while type(node) is list:
            node = node[2] if features[node[0]] <= node[1] else node[3]
        odds += node
    return 1 / (1 + exp(-odds))
