"""Compares two codings of an act, and replays the blind pairs from the decision log."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from decimal import Decimal
from typing import Any

from extraction.models import Corpus
from review.decisions.draft import RowChange
from review.method.entries import Change
from review.models.shocks import Coding, Shock

ASPECTS = ("motivation", "quarter", "amount")

Where = tuple[Hashable, bool, int]
"""What amounts are summed by: a key, whether they are taxes, and an unknown amount's direction."""
RowKey = int | str


def _totals(changes: Sequence[Change], key: Callable[[Change], Hashable]) -> dict[Where, Decimal]:
    """Sums amounts by key, so that 6.7 and 1.7 equal 8.4. Unknown ones count by direction."""
    totals: dict[Where, Decimal] = {}
    for change in changes:
        direction = change.direction if change.amount is None else 0
        where = key(change), change.instrument.is_tax, direction
        totals[where] = totals.get(where, Decimal(0)) + (change.amount or 0)
    return totals


def same(one: Sequence[Change], other: Sequence[Change]) -> bool:
    """Returns whether both have the same amounts, in the same quarters, for the same motives."""
    first, second = (_totals(side, lambda c: (c.quarter, c.motivation)) for side in (one, other))
    return first == second


def aspects(changes: Sequence[Change]) -> dict[str, Hashable]:
    """Returns motives, quarters and amounts separately, so that a slip in one counts only once."""
    by_quarter = _totals(changes, lambda change: change.quarter)
    return {
        "motivation": " and ".join(sorted({change.motivation for change in changes})),
        "quarter": frozenset(change.quarter for change in changes),
        "amount": frozenset(
            Counter((where[1:], total) for where, total in by_quarter.items()).items()
        ),
    }


def differences(one: Sequence[Change], other: Sequence[Change]) -> list[str]:
    first, second = aspects(one), aspects(other)
    return [aspect for aspect in ASPECTS if first[aspect] != second[aspect]]


class _Table:
    """A table replayed from the log. `of` holds its rows by the value of their `owner` column."""

    def __init__(self, owner: str) -> None:
        self._owner = owner
        self._rows: dict[RowKey, dict[str, Any]] = {}
        self.of: dict[RowKey, dict[RowKey, dict[str, Any]]] = defaultdict(dict)

    def apply(self, change: RowChange) -> RowKey | None:
        """Replays one logged change, and returns the row's owner, or None if the row is gone."""
        pk, row = change["pk"], self._rows.pop(change["pk"], {})
        if row:
            del self.of[row[self._owner]][pk]
        if change["after"] is None or (change["before"] is not None and not row):
            return None
        row = self._rows[pk] = row | change["after"]
        owner: RowKey = row[self._owner]
        self.of[owner][pk] = row
        return owner


def blind_pairs(corpus: Corpus) -> Iterator[tuple[list[Change], list[Change]]]:
    """Yields each act's two independent codings as they were when both were first finished.

    From then on each coder sees the other's, so no undo or recoding changes the pair.
    """
    if not corpus.decisions.filter(kind="second_coding").exists():
        return
    codings, shocks = _Table("act_id"), _Table("coding_id")
    revealed: set[RowKey] = set()
    # An import never writes to an independent coding, and its record can be very large.
    decisions = corpus.decisions.filter(kind__in=("code", "merge", "undo"))
    decisions = decisions.exclude(undoes__kind="import").order_by("pk")
    for changes in decisions.values_list("changes", flat=True):
        acts = []
        for change in changes:
            if change["model"] == Shock._meta.label_lower:
                shocks.apply(change)
            elif change["model"] == Coding._meta.label_lower and (act := codings.apply(change)):
                acts.append(act)
        for act in acts:
            done = {row["slot"]: pk for pk, row in codings.of[act].items() if row["finished"]}
            if Coding.Slot.FIRST in done and Coding.Slot.SECOND in done:
                first, second = done[Coding.Slot.FIRST], done[Coding.Slot.SECOND]
                # Track the coding as well as the act, since a merge hands a pair to another act.
                if revealed.isdisjoint((act, first)):
                    yield _changes(shocks, first), _changes(shocks, second)
                revealed |= {act, first}


def _changes(shocks: _Table, coding: RowKey) -> list[Change]:
    return [change for row in shocks.of[coding].values() for change in Shock(**row).changes()]
