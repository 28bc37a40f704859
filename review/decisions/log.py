"""Records each decision with its rows' values before and after, in the same transaction."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction

from extraction.access import User
from extraction.errors import Refused
from extraction.models import Corpus
from review.decisions import blinding, bulk_sql
from review.decisions.derived_columns import refresh
from review.decisions.draft import Draft, RowChange
from review.models import Act, Decision, Evidence, Ledger, Protocol, Verdict

VERDICT_KINDS = {
    Verdict.Value.ACCEPTED.value: "accept",
    Verdict.Value.REJECTED.value: "reject",
    Verdict.Value.DEFERRED.value: "defer",
}
WHOLE_ACT_KINDS = ("accept", "reject", "defer", "adjudicate", "rename", "merge", "acknowledge")
"""Decisions on an act as a whole. They are refused if filing changed it after the person saw it."""
NET_KINDS = ("adjudicate_coding", "comment")
"""The only decisions on a net amount that are made away from its package's grid."""
NOTE_LENGTH = 5000
"""The most characters in a comment or a note."""


class Conflict(Refused):
    """Someone else decided on an act after the person asking last saw it."""

    def __init__(self, decisions: list[Decision]) -> None:
        self.decisions = decisions
        listed = "; ".join(f"{decision.who}: {decision.summary}" for decision in decisions)
        super().__init__(f"This changed while you were looking. {listed}.")


@contextmanager
def deciding(
    corpus: Corpus,
    *,
    kind: str,
    by: User | None,
    summary: str = "",
    note: str = "",
    acts: Iterable[Act] = (),
    seen: int | None = None,
    undoes: Decision | None = None,
) -> Iterator[Draft]:
    """Logs the block's changes as one decision, with the corpus locked.

    `acts` are read afresh, and refused if they are gone or if someone else or filing has changed
    one since the ledger's moment `seen`.
    """
    if len(note) > NOTE_LENGTH:
        raise Refused(
            f"A comment or note has {NOTE_LENGTH:,} characters at most. This has {len(note):,}."
        )
    acts = list(acts)
    with transaction.atomic():
        corpus.lock()
        _reread(corpus, acts)
        if seen is not None:
            _check_unchanged(acts, by, seen)
        for act in acts:
            if act.status == Act.Status.GONE:
                fate = f"is now part of “{act.survivor()}”" if act.merged_into else "is gone"
                raise Refused(f"“{act}” {fate}, so nothing was changed.")
            if act.net and kind not in NET_KINDS:
                raise Refused(f"“{act}” is a net amount. Change it on its package's grid.")
            if seen is not None and kind in WHOLE_ACT_KINDS and act.refiled > seen:
                raise Refused(f"A run has just changed “{act}”. Look again first.")
        draft = Draft(summary)
        draft.touch(*acts)
        yield draft
        _log(corpus, draft, kind=kind, note=note, by=by, undoes=undoes)
        settled = _refresh(corpus, draft)
        if settled and not _may_settle(undoes.kind if undoes else kind, draft):
            raise Refused(
                f"The reviewers disagree about “{settled[0]}”, and only an administrator's ruling "
                "ends that. Settle it on the adjudication queue first."
            )
        _reread(corpus, acts)


def _may_settle(kind: str, draft: Draft) -> bool:
    """A merge may only hand a dispute to the act that it keeps, and undoing it hand it back."""
    disputed = Act.objects.filter(pk__in=draft.act_ids, review_state=Act.ReviewState.DISPUTED)
    return kind == "adjudicate" or (kind == "merge" and disputed.exists())


def _check_unchanged(acts: list[Act], by: User | None, seen: int) -> None:
    since = Decision.objects.filter(acts__in=acts, moment__gt=seen)
    # Nearly always there is none, and working out what is hidden takes a while.
    if since.exists():
        since = blinding.visible(since.exclude(by=by).exclude(kind="comment"), by)
        if others := list(since.select_related("by").distinct().order_by("pk")):
            raise Conflict(others)


def _log(corpus: Corpus, draft: Draft, **fields: Any) -> None:
    acts = Act.objects.filter(pk__in=bulk_sql.among(draft.act_ids))
    draft.decision = Decision.objects.create(
        corpus=corpus,
        summary=draft.summary,
        changes=draft.changes,
        moment=Ledger.advance(corpus),
        titles={pk: [name, year] for pk, name, year in acts.values_list("pk", "name", "year")},
        **fields,
    )
    touching, decision = Decision.acts.through, draft.decision.pk
    bulk_sql.insert([touching(decision_id=decision, act_id=pk) for pk in sorted(draft.act_ids)])


def _refresh(corpus: Corpus, draft: Draft) -> list[Act]:
    everything = Protocol._meta.label_lower in {change["model"] for change in draft.changes}
    return refresh(
        corpus,
        corpus.acts.values_list("pk", flat=True) if everything else draft.act_ids,
        regrouped=any(map(_regroups, draft.changes)),
    )


def _regroups(change: RowChange) -> bool:
    """Making or retiring an act does not in itself alter what its passages say."""
    if change["model"] == Act._meta.label_lower:
        return set(change["after"] or ()) != {"retired"}
    return change["model"] == Evidence._meta.label_lower


def _reread(corpus: Corpus, acts: list[Act]) -> None:
    fresh = corpus.acts.in_bulk([act.pk for act in acts])
    for act in acts:
        if act.pk not in fresh:
            raise Refused("That act belongs to another corpus.")
        for field in Act._meta.concrete_fields:
            setattr(act, field.attname, getattr(fresh[act.pk], field.attname))
