"""Reverses a decision from its record, unless a later one builds on it."""

from django.db import IntegrityError, transaction
from django.db.models import Q

from extraction.access import User
from extraction.errors import Refused
from extraction.mentions import queue_filing
from review.decisions import blinding
from review.decisions.log import deciding
from review.models import Act, Decision, Evidence, Verdict

RESHAPING = ("merge", "split", "add", "import")
"""Decisions that change what an act is. Undo cannot skip over one, nor take one out of order."""
ACCEPTING = ("accept", "adjudicate")


class Blocked(Refused):
    """A later decision must be undone first. `decision` is None if blind review hides it."""

    def __init__(self, decision: Decision | None) -> None:
        self.decision = decision
        which = "another reviewer's, which is hidden until you have given your own verdict"
        if decision:
            which = f"{decision.summary} ({decision.who}, {decision.at:%Y-%m-%d})"
        super().__init__(f"A later decision stands in the way: {which}. Undo that one first.")


def undo(*, decision: Decision, by: User | None, note: str = "") -> Decision:
    corpus, summary = decision.corpus, f"Undid: {decision.summary}"
    with deciding(corpus, kind="undo", by=by, summary=summary, note=note, undoes=decision) as draft:
        if decision.undoes_id:
            raise Refused("An undo cannot be undone. Make the decision again instead.")
        if Decision.objects.filter(undoes=decision).exists():
            raise Refused("That decision has already been undone.")
        if later := obstacle(decision):
            raise Blocked(blinding.visible(Decision.objects.filter(pk=later.pk), by).first())
        draft.touch(*decision.acts.all())
        try:
            with transaction.atomic():
                draft.reverse(decision.changes)
        except IntegrityError as error:
            raise Refused("Later work builds on that decision, so it cannot be undone.") from error
        # Filing may have had to work round the decision, and is now free to regroup.
        queue_filing(corpus)
    return draft.decision


def obstacle(decision: Decision) -> Decision | None:
    """Returns the latest decision in effect that must be undone before this one, if any."""
    if decision.kind == "comment":
        return None
    act_ids = list(decision.acts.values_list("pk", flat=True))
    related = Q(acts__in=act_ids) if act_ids else Q(kind=decision.kind)
    later = decision.corpus.decisions.in_effect().filter(related, pk__gt=decision.pk)
    footprint = _footprint(decision, bool(act_ids))
    # A later acceptance rests on the passages that an earlier one rescued.
    rescued = decision.kind in ACCEPTING and any(
        change["model"] == Evidence._meta.label_lower for change in decision.changes
    )
    for other in later.distinct().order_by("-pk"):
        if other.kind == "comment" and decision.kind not in ("add", "split", "import"):
            continue
        reshapes = act_ids and (decision.kind in RESHAPING or other.kind in RESHAPING)
        if (
            reshapes
            or (rescued and other.kind in ACCEPTING)
            or footprint & _footprint(other, bool(act_ids))
        ):
            return other
    return None


def _footprint(decision: Decision, on_acts: bool) -> set[object]:
    """Returns keys for what a decision changed. Two decisions that share a key conflict.

    Each act, link and verdict has its own key. The rows of an act's coding depend on one another,
    so they share one.
    """
    alone = {model._meta.label_lower for model in (Act, Evidence, Verdict)}
    return {
        "coding" if on_acts and change["model"] not in alone else (change["model"], change["pk"])
        for change in decision.changes
    }
