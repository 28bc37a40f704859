"""The scores of one or two sets of runs, for the page and the command alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from extraction.intervals import Share, share
from extraction.models import Corpus
from review.evaluation.known_acts import Known
from review.evaluation.precision import (
    Precision,
    is_settled,
    is_settled_in_sample,
    kept_passages,
    precision,
    real_acts,
)
from review.evaluation.precision_sample import sampled_acts
from review.evaluation.predictions import Predictions, Scope, predictions_of
from review.evaluation.recall import KnownActOutcome, outcomes

RECALL_TARGET = 0.9
PRECISION_TARGET = 0.8


class Metric(NamedTuple):
    key: str
    label: str
    meaning: str
    target: float | None = None

    @property
    def lacking(self) -> str:
        return "no known acts" if self.key.startswith("recall") else "no acts reviewed"


METRICS = (
    Metric("recall", "Act recall", "Known acts that were offered", RECALL_TARGET),
    Metric(
        "recall_where_covered",
        "Act recall where documents cover",
        "Leaves out known acts with no document of their time",
        RECALL_TARGET,
    ),
    Metric(
        "precision",
        "Precision",
        "Reviewed acts that were accepted, or real but outside the study",
        PRECISION_TARGET,
    ),
    Metric("false_discovery_rate", "False discovery rate", "The other reviewed acts"),
    Metric("passage_precision", "Passage precision", "Passages of reviewed acts that were kept"),
    Metric(
        "sample_precision",
        "Precision in the sample",
        "Holds for all offered acts, once the whole sample is reviewed",
        PRECISION_TARGET,
    ),
    Metric("sample_false_discovery_rate", "False discovery rate in the sample", ""),
    Metric("sample_passage_precision", "Passage precision in the sample", ""),
)


@dataclass(frozen=True)
class Score:
    findings: Predictions
    outcomes: list[KnownActOutcome]
    shares: dict[str, Share | None]
    """The shares by metric. One that does not apply is absent; one with no data yet is None."""
    undecided: int
    sample_undecided: int

    @property
    def label(self) -> str:
        return self.findings.scope.label

    @property
    def offered(self) -> int:
        return len(self.findings.scored)

    @property
    def missed(self) -> list[KnownActOutcome]:
        """The known acts that were missed, those with a document of their time first."""
        missed = [outcome for outcome in self.outcomes if outcome.state == "missed"]
        return sorted(missed, key=lambda outcome: not outcome.covered)

    @property
    def examples(self) -> list[str]:
        return [found.name for found in self.findings.candidates if found.example]


class ScoredShare(NamedTuple):
    share: Share | None
    target: float | None

    @property
    def met(self) -> bool | None:
        return self.share.value >= self.target if self.share and self.target else None

    @property
    def against_target(self) -> str:
        return {True: "target met", False: "below target", None: ""}[self.met]


def score(corpus: Corpus, scope: Scope, known: Sequence[Known]) -> Score:
    predictions = predictions_of(corpus, scope)
    results = outcomes(known, predictions)
    counted = [outcome for outcome in results if outcome.state != "example"]
    found = sum(outcome.state == "found" for outcome in counted)
    shares = {"recall": share(found, len(counted))}
    if (covered := sum(outcome.covered for outcome in counted)) < len(counted):
        shares["recall_where_covered"] = share(found, covered)
    acts = [candidate.act for candidate in predictions.scored if candidate.act]
    real, passages = real_acts(corpus), kept_passages(predictions)
    overall = precision(acts, real, passages, is_settled)
    shares |= _shares(overall)
    sampled = set(sampled_acts(corpus).values_list("pk", flat=True))
    drawn = (act for act in acts if act.pk in sampled)
    sample = precision(drawn, real, passages, is_settled_in_sample)
    if sampled:
        shares |= _shares(sample, "sample_")
    return Score(predictions, results, shares, overall.undecided, sample.undecided)


def table(scores: Sequence[Score]) -> list[tuple[Metric, list[ScoredShare]]]:
    """Returns a row for each metric that applies, with a cell for each score."""
    return [
        (metric, [_cell(each, metric) for each in scores])
        for metric in METRICS
        if any(metric.key in each.shares for each in scores)
    ]


def _cell(score: Score, metric: Metric) -> ScoredShare:
    # Until all of a sample is reviewed it is no longer random, and meets or misses no target.
    early = metric.key.startswith("sample") and score.sample_undecided
    otherwise = score.shares["recall"] if metric.key.startswith("recall") else None
    return ScoredShare(score.shares.get(metric.key, otherwise), None if early else metric.target)


def _shares(found: Precision, prefix: str = "") -> dict[str, Share | None]:
    return {
        f"{prefix}precision": found.acts,
        f"{prefix}false_discovery_rate": found.acts and found.acts.rest,
        f"{prefix}passage_precision": found.passages,
    }
