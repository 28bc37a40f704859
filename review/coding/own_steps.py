"""A person's own steps in coding an act: what their form has not seen, and what Undo reaches."""

from django.db.models import Q, QuerySet

from extraction.access import User
from extraction.errors import Refused
from review.coding.status import CodingStatus
from review.models import Act, Decision
from review.models.shocks import Coding

_UNDOABLE = ("code", "adjudicate_coding")
_CHANGING = (*_UNDOABLE, "merge", "import")


class Stale(Refused):
    """The form was drawn before the person's own latest step."""

    def __init__(self) -> None:
        super().__init__(
            "This coding has changed since you opened it, perhaps in another tab. Look again first."
        )


class AlreadyDone(Refused):
    """The form has been sent before, and what it asks for is in effect."""

    def __init__(self) -> None:
        super().__init__("That was already done.")


def steps(act: Act, by: User) -> QuerySet[Decision]:
    """Returns the person's decisions that may have changed the coding, and any undoing of them."""
    changing = Q(kind__in=_CHANGING) | Q(undoes__kind__in=_CHANGING)
    return act.decisions.filter(changing, Q(by=by) | Q(undoes__by=by)).order_by("pk")


def moment_after(act: Act, by: User, count: int) -> int:
    """Returns the ledger's moment after the first `count` of the person's steps."""
    return max(steps(act, by).values_list("moment", flat=True)[:count], default=0)


def undoable(status: CodingStatus, by: User, seen: int | None = None) -> Decision | None:
    """Returns the step that the screen's Undo reaches now, or reached at the moment `seen`."""
    own = status.act.decisions.filter(kind__in=_UNDOABLE, by=by).order_by("pk")
    if seen is None:
        last = own.filter(undone_by=None).last()
    else:
        last = own.filter(moment__lte=seen).exclude(undone_by__moment__lte=seen).last()
    return None if last and _sealed(last, status) else last


def _sealed(step: Decision, status: CodingStatus) -> bool:
    """Returns whether the step belongs to one of two finished codings, and not to a final one."""
    pair = {(Coding._meta.label_lower, coding.pk) for coding in status.pair or ()}
    if pair and Coding.Slot.FINAL not in status.codings:
        return True
    return any((change["model"], change["pk"]) in pair for change in step.changes)


def to_undo(status: CodingStatus, by: User, seen: int | None) -> Decision:
    decision = undoable(status, by, seen)
    if decision is None:
        raise Refused("You have nothing here that can still be undone.")
    if Decision.objects.filter(undoes=decision).exists():
        raise AlreadyDone
    return decision
