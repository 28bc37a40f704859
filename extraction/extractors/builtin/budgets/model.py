"""The regressions and trees that `training/budgets` learns from labels."""

import json
from functools import cache
from pathlib import Path

from extraction.scorers import Scorer

WEIGHTS = Path(__file__).with_name("weights.json")
ENGLISH, ANY_LANGUAGE = "words", "forms"
INSTRUMENTS = ("personal", "corporate", "payroll", "consumption", "property", "trade", "incentive")

Model = dict[str, Scorer]


@cache
def shipped() -> dict[str, Model]:
    """Returns the model that knows English words, and the one that needs only a language file."""
    models: dict[str, Model] = json.loads(WEIGHTS.read_text("utf-8"))
    return models
