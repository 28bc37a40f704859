"""One cycle of the loop: samples documents, asks a proposer, tests its rules, saves each step."""

import json
import logging
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

from extraction.errors import Refused
from extraction.profiles.engine import extract
from extraction.profiles.fields import confidence
from extraction.profiles.improve.metrics import Specimen
from extraction.profiles.improve.proposer import Brief, Proposer
from extraction.profiles.improve.regression_check import judge
from extraction.profiles.rules import BadRule, Profile, Rule

log = logging.getLogger(__name__)

NEIGHBOURS = 8
"""The most documents that a proposer is shown beside the sampled one."""
OTHERS = 20
"""The most documents on which a proposal is tested beside the sampled one."""


class CycleOutcome(StrEnum):
    ACCEPTED = "accepted"
    REJECTED = "rejected"
    NO_PROPOSAL = "no_proposal"
    FAILED = "failed"


class BadReply(Refused):
    """The proposer answered, but not with patches."""


class Sample(NamedTuple):
    specimen: Specimen
    rest: Sequence[Specimen]
    """Up to `NEIGHBOURS + OTHERS` other documents."""


Sampler = Callable[[random.Random], Sample]


@dataclass
class Cycle:
    iteration: int
    document: str = ""
    outcome: str = CycleOutcome.FAILED
    reason: str = ""
    rationale: str = ""
    patches: list[dict[str, str]] = field(default_factory=list)
    culprit: str = ""
    """The name of the patch that failed the regression check."""
    evidence: dict[str, Any] = field(default_factory=dict)
    seconds: float = 0

    @property
    def accepted(self) -> bool:
        return self.outcome == CycleOutcome.ACCEPTED

    @property
    def rules(self) -> list[Rule]:
        return [Rule.model_validate(patch) for patch in self.patches]

    def record(self) -> dict[str, Any]:
        """Returns the cycle's line in results.jsonl."""
        brief = ("before", "after", "others_before", "others_after", "others_improved")
        fields = {k: v for k, v in vars(self).items() if k not in ("evidence", "culprit")}
        return fields | {"accepted": self.accepted} | {key: self.evidence.get(key) for key in brief}


def best_profile(start: Profile, cycles: Sequence[Cycle]) -> Profile:
    return start.patched(rule for cycle in cycles if cycle.accepted for rule in cycle.rules)


def run_cycle(
    *,
    start: Profile,
    earlier: Sequence[Cycle],
    seed: int,
    sampler: Sampler,
    proposer: Proposer,
    folder: Path,
) -> Cycle:
    """Runs and returns the next cycle. Any error but an `OSError` is recorded as its outcome."""
    cycle, began = Cycle(len(earlier) + 1), time.monotonic()
    kept = folder / f"iteration_{cycle.iteration}"
    kept.mkdir(parents=True, exist_ok=True)
    try:
        sample = sampler(random.Random(f"{seed} {cycle.iteration}"))
        _try(cycle, best_profile(start, earlier), earlier, sample, proposer, kept)
    except BadReply as error:
        cycle.outcome, cycle.reason = CycleOutcome.REJECTED, str(error)
    except (Refused, BadRule) as error:
        cycle.reason = str(error)
    except OSError:
        raise
    except Exception as error:
        log.exception("Cycle %s failed", cycle.iteration)
        cycle.reason = f"{type(error).__name__}: {error}"
    cycle.seconds = round(time.monotonic() - began, 2)
    _keep(kept / "proposal.json", {"rationale": cycle.rationale, "patches": cycle.patches})
    _keep(kept / "test_result.json", cycle.record() | cycle.evidence)
    return cycle


def _try(
    cycle: Cycle,
    profile: Profile,
    earlier: Sequence[Cycle],
    sample: Sample,
    proposer: Proposer,
    kept: Path,
) -> None:
    specimen, rest = sample
    cycle.document = specimen.name
    (kept / "raw_text.txt").write_text(specimen.raw, "utf-8")
    baseline = extract(profile, specimen.pages)
    found = {"fields": baseline.values, "confidence": confidence(baseline.values)}
    _keep(kept / "baseline.json", {"document": specimen.name, **found, "body": baseline.body})
    rejected = [rule for past in earlier for rule in past.rules if rule.name == past.culprit]
    brief = Brief(cycle.iteration, profile, specimen, baseline, rest[:NEIGHBOURS], rejected)
    (kept / "reviewer_prompt.txt").write_text(proposer.prompt(brief), "utf-8")
    proposed = proposer.propose(brief)
    cycle.rationale = proposed.rationale
    cycle.patches = [patch.model_dump(exclude_defaults=True) for patch in proposed.patches]
    if not proposed.patches:
        cycle.outcome, cycle.reason = CycleOutcome.NO_PROPOSAL, "The reviewer proposed nothing."
        return
    result = judge(profile, proposed.patches, specimen, rest[-OTHERS:])
    cycle.outcome = CycleOutcome.ACCEPTED if result.accepted else CycleOutcome.REJECTED
    cycle.reason, cycle.evidence = result.reason, result.evidence
    cycle.culprit = result.culprit.name if result.culprit else ""


def _keep(path: Path, content: object) -> None:
    path.write_text(json.dumps(content, ensure_ascii=False, indent=2) + "\n", "utf-8")
