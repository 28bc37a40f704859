"""The decisions that a person may read, and those that they may undo."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from extraction.access import CorpusRequest, User
from extraction.errors import Refused
from review.decisions import blinding
from review.decisions.undo import reserved, undo
from review.models import Act, Decision

CHECKPOINT_KINDS = (
    *("accept", "reject", "defer", "rename", "merge", "split", "add"),
    *("move", "drop", "rescue", "attach", "comment", "acknowledge"),
)
"""The kinds of decision that Checkpoint 1's undo key reaches. Others are undone from the log."""


def decisions_on(act: Act) -> QuerySet[Decision]:
    """Returns the decisions on an act, and on the acts merged into it."""
    links = Decision.acts.through.objects
    own, absorbed = Q(act=act), Q(act__in=act.evidence.values("home"))
    return Decision.objects.filter(pk__in=links.filter(own | absorbed).values("decision"))


def history(decisions: QuerySet[Decision], user: User) -> QuerySet[Decision]:
    """Returns the decisions that this person may see, newest first.

    Each is annotated with `undone`, and with `reserved` if only an administrator may undo it.
    """
    undone = Exists(Decision.objects.filter(undoes=OuterRef("pk")))
    shown = blinding.visible(decisions, user).select_related("by").defer("changes")
    return shown.annotate(undone=undone, reserved=reserved(user)).order_by("-pk")


def undo_for(request: CorpusRequest, number: int | None) -> Decision:
    """Undoes the decision with this number, or else the person's latest at Checkpoint 1."""
    decisions = blinding.visible(request.corpus.decisions.all(), request.user)
    if number is None:
        decision = decisions.in_effect().filter(by=request.user, kind__in=CHECKPOINT_KINDS).last()
    else:
        decision = decisions.filter(pk=number).first()
    if decision is None:
        raise Refused(
            "You have nothing left to undo." if number is None else "There is no such decision."
        )
    return undo(decision=decision, by=request.user)
