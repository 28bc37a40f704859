"""What a proposer of reading rules is shown, and what it returns."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from extraction.profiles.engine import Extraction
from extraction.profiles.improve.metrics import Specimen
from extraction.profiles.rules import Profile, Rule

SECONDS = 300
"""The time limit for one proposal."""
SHOWN = 12_000
"""Characters from the start of a document that a proposer is shown."""


class ProposedRules(BaseModel):
    rationale: str
    patches: list[Rule]


@dataclass(frozen=True)
class Brief:
    cycle: int
    profile: Profile
    specimen: Specimen
    baseline: Extraction
    neighbours: Sequence[Specimen]
    """A few other documents, to show what is common. The check uses different ones if it can."""
    rejected: Sequence[Rule]

    def material(self) -> dict[str, Any]:
        return {
            "rules": [rule.model_dump(exclude_defaults=True) for rule in self.profile.rules],
            "rules_already_rejected": [r.model_dump(exclude_defaults=True) for r in self.rejected],
            "stored_text": self.specimen.raw[:SHOWN],
            "cleaned_text": self.baseline.body[:SHOWN],
            "fields_found": self.baseline.values,
            "openings_of_other_documents": [other.raw[: SHOWN // 8] for other in self.neighbours],
        }

    def __str__(self) -> str:
        return json.dumps(self.material(), ensure_ascii=False, indent=1)


@dataclass(frozen=True)
class Proposer:
    prompt: Callable[[Brief], str]
    propose: Callable[[Brief], ProposedRules]
    """Keeps no state between calls, and raises `Refused` if it has no usable answer in time."""
