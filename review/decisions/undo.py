"""Reverses a decision from its record, unless a later one builds on it."""

from django.db import IntegrityError, transaction
from django.db.models import Exists, OuterRef, Q

from extraction.access import User, role_of
from extraction.errors import Refused
from extraction.mentions import queue_filing
from extraction.models import Role
from review.decisions import blinding
from review.decisions.log import VERDICT_KINDS, deciding
from review.models import Act, Decision, Evidence, Protocol, Verdict
from review.models.shocks import Coding, PackageDefaults

RESHAPING = ("merge", "split", "add", "import")
"""Decisions that change what an act is. Undo cannot skip over one, nor take one out of order."""
ACCEPTING = ("accept", "adjudicate")
ADMINISTRATORS_KINDS = (
    *("adjudicate", "adjudicate_coding", "import", "gdp"),
    *("second_review", "second_coding", "coverage"),
)
"""The kinds of decision that only an administrator can make or undo."""


class Blocked(Refused):
    """A later decision must be undone first. `decision` is None if blind review hides it."""

    def __init__(self, decision: Decision | None) -> None:
        self.decision = decision
        which = "a colleague's, which is hidden until the blind work on this act is done"
        if decision:
            which = f"{decision.summary} ({decision.who}, {decision.at:%Y-%m-%d})"
        super().__init__(f"A later decision stands in the way: {which}. Undo that one first.")


def reserved(user: User) -> Q:
    """Returns the condition for a decision that this person can undo only as an administrator."""
    blind = Protocol.objects.filter(
        Q(second_review_percent__gt=0) | Q(second_coding=True), corpus=OuterRef("corpus")
    )
    return Q(kind__in=ADMINISTRATORS_KINDS) | (Exists(blind) & ~Q(by=user))


def undo(*, decision: Decision, by: User | None, note: str = "") -> Decision:
    corpus, summary = decision.corpus, f"Undid: {decision.summary}"
    with deciding(corpus, kind="undo", by=by, summary=summary, note=note, undoes=decision) as draft:
        if decision.undoes_id:
            raise Refused("An undo cannot be undone. Make the decision again instead.")
        if Decision.objects.filter(undoes=decision).exists():
            raise Refused("That decision has already been undone.")
        if by and role_of(by, corpus) != Role.ADMINISTRATOR:
            _check_allowed(decision, by)
        if later := obstacle(decision):
            raise Blocked(blinding.visible(Decision.objects.filter(pk=later.pk), by).first())
        draft.act_ids.update(decision.acts.values_list("pk", flat=True))
        revealed = _revealed_codings(decision)
        try:
            with transaction.atomic():
                draft.reverse(decision.changes)
        except IntegrityError as error:
            raise Refused("Later work builds on that decision, so it cannot be undone.") from error
        if not revealed <= _revealed_codings(decision):
            raise Refused(
                "Both codings are finished and each coder has seen the other's, so neither can be "
                "undone. An administrator can settle or correct the act's coding."
            )
        # Filing may have had to work round the decision, and is now free to regroup.
        queue_filing(corpus)
    return draft.decision


def _check_allowed(decision: Decision, by: User) -> None:
    if decision.kind in ADMINISTRATORS_KINDS:
        raise Refused("Only an administrator can undo a ruling, an import or a change of protocol.")
    if Decision.objects.filter(reserved(by), pk=decision.pk).exists():
        raise Refused(
            f"Under a blind protocol, only {decision.who} or an administrator can undo that."
        )


def _revealed_codings(decision: Decision) -> set[int]:
    """Returns the ids of the finished pairs of codings among the decision's acts."""
    paired = Coding.objects.filter(
        act__decisions=decision, act__in=blinding.twice_coded(), slot__in=Coding.INDEPENDENT
    )
    return set(paired.values_list("pk", flat=True))


def obstacle(decision: Decision) -> Decision | None:
    """Returns the latest decision in effect that must be undone before this one, if any."""
    if decision.kind == "comment":
        return None
    acts = decision.acts.all()
    on_acts = acts.exists()
    related = Q(acts__in=acts) if on_acts else Q(kind=decision.kind)
    later = decision.corpus.decisions.in_effect().filter(related, pk__gt=decision.pk)
    later = later.exclude(kind="comment")
    if decision.kind == "code":
        # Blind coders write to separate codings and defaults, so neither is in the other's way.
        blind = blinding.blindly_coded().filter(pk__in=acts)
        coders = set(Coding.objects.filter(act__in=blind).values_list("by", flat=True))
        packages = {str(act.in_package) for act in blind}
        defaults = PackageDefaults.objects.filter(corpus=decision.corpus, package__in=packages)
        coders.update(defaults.values_list("by", flat=True))
        if decision.by_id in coders:
            later = later.exclude(kind="code", by__in=coders - {decision.by_id})
    footprint = _footprint(decision, on_acts)
    # A later acceptance rests on the passages that an earlier one rescued.
    rescued = decision.kind in ACCEPTING and any(
        "ruling" in (change["after"] or {}) for change in decision.changes
    )
    verdict = decision.kind in VERDICT_KINDS.values()
    for other in later.distinct().order_by("-pk"):
        reshapes = on_acts and (decision.kind in RESHAPING or other.kind in RESHAPING)
        if (
            reshapes
            or (rescued and other.kind in ACCEPTING)
            or (verdict and other.kind == "adjudicate")
            or footprint & _footprint(other, on_acts)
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
