"""The tables of what people decided."""

from review.models import audits, evaluations, shocks
from review.models.acts import Act, Evidence, EvidenceSource
from review.models.decisions import Decision, Ledger, Protocol, Verdict

__all__ = [
    "Act",
    "Decision",
    "Evidence",
    "EvidenceSource",
    "Ledger",
    "Protocol",
    "Verdict",
    "audits",
    "evaluations",
    "shocks",
]
