"""Judges English by logistic regressions, whose weights `training/train.py` learns from labels."""

import json
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from extraction.extractors.builtin.judge.features import (
    Describer,
    neighbours,
    probability,
)
from extraction.extractors.builtin.links import Link
from extraction.scorers import Features, log_odds
from extraction.set_aside import SetAside

WEIGHTS = Path(__file__).with_name("weights.json")

Model = dict[str, Features]
"""The weights of each regression: `sentence`, `in_context`, `act`, and one for each reason."""


@cache
def shipped() -> Model:
    model: Model = json.loads(WEIGHTS.read_text("utf-8"))
    return model


class LearnedJudge:
    def __init__(self, describer: Describer, model: Model) -> None:
        self._describer, self._model = describer, model
        alone = {index: self._odds("sentence", index) for index in describer.sentences}
        self.chances = {
            index: probability(log_odds(model["in_context"], features))
            for index, features in neighbours(alone).items()
        }

    def act(self, links: Sequence[Link]) -> float:
        return probability(log_odds(self._model["act"], self.features_of(links)))

    def features_of(self, links: Sequence[Link]) -> Features:
        return self._describer.act(links, self.chances, self._odds)

    def why_not(self, index: int, reasons: Iterable[SetAside]) -> SetAside:
        return max(reasons, key=lambda reason: self._odds(reason, index))

    def _odds(self, regression: str, index: int) -> float:
        return log_odds(self._model[regression], self._describer.sentences[index])
