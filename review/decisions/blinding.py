"""What a blind second review or second coding hides, and from whom."""

from typing import TypeVar

from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL

from extraction.access import User
from review.models import Act, Decision, Protocol, Verdict
from review.models.shocks import Coding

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


def twice_coded() -> QuerySet[Act]:
    """Returns the acts whose two independent codings are both finished, and so open to view."""
    first, second = (
        Coding.objects.filter(slot=slot, finished=True).values("act") for slot in Coding.INDEPENDENT
    )
    return Act.objects.filter(pk__in=first).filter(pk__in=second)


def blindly_coded() -> QuerySet[Act]:
    """Returns the acts of which each coder may see only their own coding."""
    blind = Protocol.objects.filter(second_coding=True).values("corpus")
    final = Coding.objects.filter(slot=Coding.Slot.FINAL).values("act")
    acts = Act.objects.filter(corpus__in=blind, merged_into=None)
    return acts.exclude(pk__in=final).exclude(pk__in=twice_coded())


def visible(decisions: QuerySetT, user: User | None) -> QuerySetT:
    """Returns the decisions that this person may see. Every list or download must use it."""
    judging = Q(kind__in=REVEALING_KINDS) & _touching(blind_acts(user))
    codes = Q(kind="code") | Q(undoes__in=Decision.objects.filter(kind="code"))
    coding = codes & _touching(blindly_coded())
    others = ~Q(by=user) if user else Q()
    return decisions.exclude((judging | coding) & others)


def _touching(acts: QuerySet[Act]) -> Q:
    """An act's history includes that of the acts merged into it, however many merges ago."""
    kept, parameters = acts.order_by().values("pk").query.sql_with_params()
    merged = RawSQL(
        f"WITH RECURSIVE merged(id) AS ({kept} UNION SELECT act.id FROM review_act act "
        "JOIN merged ON act.merged_into_id = merged.id) SELECT id FROM merged",
        parameters,
    )
    touching = Decision.acts.through.objects.filter(act__in=merged)
    return Q(pk__in=touching.values("decision"))
