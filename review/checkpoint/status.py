"""An act's status, from its reviewers' verdicts."""

from collections.abc import Sequence

from review.models import Act, Verdict

State = Act.ReviewState


def outcome(verdicts: Sequence[Verdict], *, needs_second: bool) -> tuple[str | None, str]:
    """The status, or None while it is undecided, and the review state."""
    ordered = sorted(verdicts, key=lambda verdict: verdict.at)
    if not ordered:
        return None, State.UNREVIEWED
    latest = ordered[-1]
    if latest.capacity == Verdict.Capacity.IMPORT:
        return latest.value, State.IMPORTED
    rulings = [verdict for verdict in ordered if verdict.capacity == Verdict.Capacity.ADJUDICATION]
    if rulings and (needs_second or latest is rulings[-1]):
        return rulings[-1].value, State.ADJUDICATED
    firm = [
        verdict.value
        for verdict in ordered
        if verdict.capacity == Verdict.Capacity.REVIEW and verdict.value != Verdict.Value.DEFERRED
    ]
    if not needs_second or not firm:
        deferred = latest.value == Verdict.Value.DEFERRED
        return latest.value, State.UNREVIEWED if deferred else State.REVIEWED
    if len(firm) == 1:
        return Act.Status.PROPOSED, State.AWAITING_SECOND
    if len(set(firm)) == 1:
        return firm[0], State.AGREED
    return Act.Status.PROPOSED, State.DISPUTED
