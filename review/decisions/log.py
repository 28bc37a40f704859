"""Records each decision with its rows' values before and after, in the same transaction."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date
from decimal import Decimal
from typing import Any, TypedDict, TypeVar

from django.db import models, transaction

from extraction.access import User
from extraction.errors import Refused
from extraction.models import Corpus
from review.decisions import blinding
from review.decisions.derived_columns import batches, refresh
from review.models import Act, Decision, Evidence, Ledger, Protocol, Verdict

ModelT = TypeVar("ModelT", bound=models.Model)
ACT_FIELDS = ("act_id", "home_id", "merged_into_id")
VERDICT_KINDS = {
    Verdict.Value.ACCEPTED.value: "accept",
    Verdict.Value.REJECTED.value: "reject",
    Verdict.Value.DEFERRED.value: "defer",
}
WHOLE_ACT_KINDS = ("accept", "reject", "defer", "adjudicate", "rename", "merge")
"""Decisions on an act as a whole. They are refused if filing changed it after the person saw it."""


class RowChange(TypedDict):
    model: str
    pk: int | str
    before: dict[str, Any] | None
    after: dict[str, Any] | None


class Conflict(Refused):
    """Someone else decided on an act after the person asking last saw it."""

    def __init__(self, decisions: list[Decision]) -> None:
        self.decisions = decisions
        listed = "; ".join(f"{decision.who}: {decision.summary}" for decision in decisions)
        super().__init__(f"This changed while you were looking. {listed}.")


class Draft:
    """A decision being made. Rows written through it are logged, so undo needs no further code."""

    decision: Decision
    """Set once the `deciding` block ends."""

    def __init__(self, summary: str) -> None:
        self.summary = summary
        self.changes: list[RowChange] = []
        self.act_ids: set[str] = set()

    def touch(self, *acts: Act) -> None:
        self.act_ids.update(act.pk for act in acts)

    def create(self, row: ModelT) -> ModelT:
        if isinstance(row, Act):
            # An act's id must keep its meaning, so undoing this retires it and deletes nothing.
            row.retired = True
            row.save(force_insert=True)
            self.update(row, retired=False)
        else:
            row.save(force_insert=True)
            self._record(row, None, stored(row))
        return row

    def update(self, row: models.Model, **values: Any) -> None:
        """Changes a row, which must have been read inside the `deciding` block."""
        self._touch_owners(row)
        before = stored(row)
        for name, value in values.items():
            setattr(row, name, value)
        row.save(update_fields=list(values))
        after = stored(row)
        if changed := [name for name in after if after[name] != before[name]]:
            self._record(row, {n: before[n] for n in changed}, {n: after[n] for n in changed})

    def delete(self, row: models.Model) -> None:
        """Deletes a row. Rows that refer to it must be deleted first, so that they are logged."""
        self._record(row, stored(row), None)
        if row.delete()[0] > 1:
            raise TypeError(f"Deleting a {row._meta.label} would take unrecorded rows with it.")

    def _record(
        self, row: models.Model, before: dict[str, Any] | None, after: dict[str, Any] | None
    ) -> None:
        self._touch_owners(row)
        self.changes.append(
            {"model": row._meta.label_lower, "pk": row.pk, "before": before, "after": after}
        )

    def _touch_owners(self, row: models.Model) -> None:
        if isinstance(row, Act):
            self.touch(row)
        self.act_ids.update(pk for name in ACT_FIELDS if (pk := getattr(row, name, None)))


def stored(row: models.Model) -> dict[str, Any]:
    """Returns a row's values as the log keeps them."""
    return {
        field.attname: _plain(field.value_from_object(row))
        for field in row._meta.concrete_fields
        # A link's `act` follows from its home and from merges.
        if not field.primary_key and not (isinstance(row, Evidence) and field.name == "act")
    }


def _plain(value: Any) -> Any:
    if isinstance(value, Decimal):
        return format(value.normalize(), "f")
    return value.isoformat() if isinstance(value, date) else value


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
    acts = list(acts)
    with transaction.atomic():
        corpus.lock()
        _reread(corpus, acts)
        if seen is not None:
            since = Decision.objects.filter(acts__in=acts, moment__gt=seen).exclude(by=by)
            since = blinding.visible(since.exclude(kind="comment"), by)
            if others := list(since.select_related("by").distinct().order_by("pk")):
                raise Conflict(others)
        for act in acts:
            if act.status == Act.Status.GONE:
                fate = f"is now part of “{act.survivor()}”" if act.merged_into else "is gone"
                raise Refused(f"“{act}” {fate}, so nothing was changed.")
            if seen is not None and kind in WHOLE_ACT_KINDS and act.refiled > seen:
                raise Refused(f"A run has just changed “{act}”. Look again first.")
        draft = Draft(summary)
        draft.touch(*acts)
        yield draft
        draft.decision = Decision.objects.create(
            corpus=corpus,
            kind=kind,
            summary=draft.summary,
            note=note,
            by=by,
            changes=draft.changes,
            moment=Ledger.advance(corpus),
            titles={
                pk: [name, year]
                for batch in batches(draft.act_ids)
                for pk, name, year in Act.objects.filter(pk__in=batch).values_list(
                    "pk", "name", "year"
                )
            },
            undoes=undoes,
        )
        touching = Decision.acts.through
        touching.objects.bulk_create(
            touching(decision=draft.decision, act_id=pk) for pk in sorted(draft.act_ids)
        )
        everything = any(change["model"] == Protocol._meta.label_lower for change in draft.changes)
        refresh(corpus, corpus.acts.values_list("pk", flat=True) if everything else draft.act_ids)
        _reread(corpus, acts)


def _reread(corpus: Corpus, acts: list[Act]) -> None:
    fresh = corpus.acts.in_bulk([act.pk for act in acts])
    for act in acts:
        if act.pk not in fresh:
            raise Refused("That act belongs to another corpus.")
        for field in Act._meta.concrete_fields:
            setattr(act, field.attname, getattr(fresh[act.pk], field.attname))
