"""What a blind second review hides, and from whom."""

from typing import TypeVar

from django.db.models import Q, QuerySet

from extraction.access import User
from review.models import Act, Decision, Evidence, Verdict

QuerySetT = TypeVar("QuerySetT", bound=QuerySet[Decision])

REVEALING_KINDS = (
    "accept",
    "reject",
    "defer",
    "comment",
    "undo",
    "adjudicate",
    "add",
    "code",
    "adjudicate_coding",
)
"""The kinds of decision that could reveal a first verdict. Coding implies an acceptance."""


def blind_acts(user: User | None) -> QuerySet[Act]:
    """Returns the acts whose first verdict this person, whatever their role, may not yet see."""
    waiting = Act.objects.filter(review_state=Act.ReviewState.AWAITING_SECOND)
    if user is None:
        return waiting
    own = Verdict.objects.filter(by=user).exclude(value=Verdict.Value.DEFERRED)
    return waiting.exclude(pk__in=own.values("act"))


def is_blind(act: Act, user: User | None) -> bool:
    waiting = act.review_state == Act.ReviewState.AWAITING_SECOND
    return waiting and blind_acts(user).filter(pk=act.pk).exists()


def visible(decisions: QuerySetT, user: User | None) -> QuerySetT:
    """Returns the decisions that this person may see. Every list or download must use it."""
    blind = blind_acts(user)
    # An act's history includes the acts merged into it, which are the homes of its evidence.
    absorbed = Evidence.objects.filter(act__in=blind).values("home")
    touching = Decision.acts.through.objects.filter(Q(act__in=blind) | Q(act__in=absorbed))
    hidden = touching.values("decision")
    others = ~Q(by=user) if user else Q()
    return decisions.exclude(Q(kind__in=REVEALING_KINDS, pk__in=hidden) & others)
