"""The built-in proposer. It offers a few rules at a time, since one bad rule rejects them all."""

import time
from itertools import chain

from extraction.errors import Refused
from extraction.profiles.improve.induction.capture_rules import capturing_ideas
from extraction.profiles.improve.induction.cleaning_rules import cleaning_ideas
from extraction.profiles.improve.proposer import SECONDS, Brief, ProposedRules, Proposer
from extraction.profiles.rules import Rule

MOST = 4
TASK = "Find repeated lines, counting numbers and labelled fields that these rules miss."


def _propose(brief: Brief) -> ProposedRules:
    deadline = time.monotonic() + SECONDS
    taken = {rule.name: rule for rule in brief.profile.rules}
    patches: list[Rule] = []
    reasons = []
    for rule, reason in chain(cleaning_ideas(brief), capturing_ideas(brief)):
        if time.monotonic() > deadline:
            raise Refused(f"The reviewer took more than {SECONDS} seconds.")
        if any(rule.pattern == known.pattern for known in (*brief.rejected, *taken.values())):
            continue
        if rule.name in taken:
            rule = rule.model_copy(update={"name": f"{rule.name[:50]}-{len(taken)}"})
        taken[rule.name] = rule
        patches.append(rule)
        reasons.append(reason)
        if len(patches) == MOST:
            break
    nothing = "It found no repeated line or labelled field that the rules miss."
    return ProposedRules(rationale=" ".join(reasons) or nothing, patches=patches)


BUILTIN = Proposer(prompt=lambda brief: f"{TASK}\n\n{brief}", propose=_propose)
