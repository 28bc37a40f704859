"""Blind second review: its setting, and how far reviewers agreed before seeing each other."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from extraction.access import User
from extraction.errors import Refused
from extraction.models import Corpus
from review.agreement.kappa import Agreement
from review.decisions.draft import RowChange
from review.decisions.log import VERDICT_KINDS, deciding
from review.decisions.undo import undo
from review.models import Act, Decision, Protocol, Verdict

KIND = "second_review"
PERCENT = "second_review_percent"


def set_second_review(*, corpus: Corpus, percent: int, by: User) -> Decision:
    """Requires a second review of that share of the acts, including those already decided."""
    if not 0 <= percent <= 100:
        raise Refused("The share of acts must lie between 0 and 100 percent.")
    with deciding(corpus, kind=KIND, by=by) as draft:
        # Made outside the log, as undoing this must not take the corpus's other settings with it.
        protocol, _ = Protocol.objects.get_or_create(corpus=corpus)
        if protocol.second_review_percent == percent:
            raise Refused("That is the setting already.")
        draft.update(protocol, second_review_percent=percent)
        share = {0: "no act", 100: "every act"}.get(percent, f"{percent}% of the acts")
        draft.summary = f"Asked for a blind second review of {share}"
    return draft.decision


def undo_setting(*, corpus: Corpus, by: User) -> Decision:
    """Undoes the latest change of the setting."""
    latest = corpus.decisions.in_effect().filter(kind=KIND).order_by("pk").last()
    if latest is None:
        raise Refused("There is no change of this setting to undo.")
    return undo(decision=latest, by=by)


def agreement_of(corpus: Corpus) -> Agreement:
    """Compares first and second verdicts as they were when the second reviewer first decided.

    From then on each can see the other's, so no later change or undo moves these figures.
    """
    return Agreement.of(_blind_pairs(corpus))


def _blind_pairs(corpus: Corpus) -> Iterator[tuple[str, str]]:
    log = list(corpus.decisions.order_by("pk").values_list("kind", "changes"))
    protocol = Protocol(second_review_percent=_first_percent(corpus, log))
    verdicts = _Verdicts()
    revealed: set[str] = set()
    for kind, changes in log:
        for change in changes:
            if change["model"] == Protocol._meta.label_lower:
                after = change["after"] or {PERCENT: 0}
                protocol.second_review_percent = after.get(PERCENT, protocol.second_review_percent)
            elif change["model"] == Verdict._meta.label_lower:
                act = verdicts.apply(change)
                firm = verdicts.firm(act)
                if len(firm) > 1 and act not in revealed:
                    revealed.add(act)
                    if kind in VERDICT_KINDS.values() and protocol.needs_second_review(Act(pk=act)):
                        second = firm.pop(change["pk"])
                        yield firm.popitem()[1], second


def _first_percent(corpus: Corpus, log: list[tuple[str, list[RowChange]]]) -> int:
    for _, changes in log:
        for change in changes:
            before = change["before"] or {PERCENT: 0}
            if change["model"] == Protocol._meta.label_lower and PERCENT in before:
                return int(before[PERCENT])
    return Protocol.of(corpus).second_review_percent


class _Verdicts:
    """The table of verdicts, played back from the log."""

    def __init__(self) -> None:
        self._rows: dict[int | str, dict[str, Any]] = {}
        self._by_act: dict[str, set[int | str]] = defaultdict(set)

    def apply(self, change: RowChange) -> str:
        """Replays one logged change, and returns the id of the verdict's act."""
        pk = change["pk"]
        row = self._rows.pop(pk, {})
        self._by_act[row.get("act_id", "")].discard(pk)
        if change["after"] is not None:
            row = self._rows[pk] = row | change["after"]
            self._by_act[row["act_id"]].add(pk)
        return str(row["act_id"])

    def firm(self, act: str) -> dict[int | str, str]:
        """Returns the act's acceptances and rejections by reviewers, by verdict id."""
        return {
            pk: row["value"]
            for pk in self._by_act[act]
            if (row := self._rows[pk])["capacity"] == Verdict.Capacity.REVIEW
            and row["value"] != Verdict.Value.DEFERRED
        }
