"""Reads the loop's profiles and cycles back from the JSON in their rows."""

from extraction.models.profiles import Improvement, Proposal
from extraction.profiles.improve.loop import Cycle
from extraction.profiles.rules import Profile


def start_of(improvement: Improvement) -> Profile:
    return Profile.model_validate(improvement.start)


def cycle_of(proposal: Proposal) -> Cycle:
    return Cycle(**proposal.record)


def cycles_of(improvement: Improvement) -> list[Cycle]:
    return [cycle_of(proposal) for proposal in improvement.proposals.all()]
