"""Compares two codings of an act, and replays the blind pairs from the decision log."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from decimal import Decimal
from typing import Any

from extraction.models import Corpus
from review.decisions.draft import RowChange
from review.method.entries import Change
from review.models.shocks import Coding, Shock

ASPECTS = ("motivation", "quarter", "amount", "tax", "retroactive part")

Key = Callable[[Change], Hashable]
Part = tuple[Hashable, Decimal | None, int]
"""What an amount is summed by, the amount if it is known, and its direction."""
Totals = dict[tuple[Hashable, int], Decimal]
"""By key and 0, a sum of known amounts. By key and a direction, a count of unknown ones."""
RowKey = int | str


def _totals(parts: Iterable[Part]) -> Totals:
    """Sums amounts by key, so that 6.7 and 1.7 equal 8.4."""
    totals: Totals = defaultdict(Decimal)
    for key, amount, direction in parts:
        if amount is None and direction:
            totals[key, direction] += 1
        else:  # a neutral reform is zero, whether or not that was typed
            totals[key, 0] += amount or 0
    return totals


def _amounts(changes: Sequence[Change], key: Key) -> Totals:
    return _totals((key(one), one.amount, one.direction) for one in changes)


def _retroactive(changes: Sequence[Change], key: Key) -> Totals:
    reaching_back = (one for one in changes if one.retroactive != 0)
    return _totals((key(one), one.retroactive, one.direction) for one in reaching_back)


def _cell(change: Change) -> Hashable:
    return change.period, change.instrument, change.motivation


def same(one: Sequence[Change], other: Sequence[Change]) -> bool:
    """Returns whether both add the same amounts to each period, and the same retroactive parts."""
    return all(totals(one, _cell) == totals(other, _cell) for totals in (_amounts, _retroactive))


def aspects(changes: Sequence[Change]) -> dict[str, Hashable]:
    """Returns each aspect apart from the others, so that a slip in one does not count in all."""
    return {
        "motivation": " and ".join(sorted({change.motivation for change in changes})),
        "quarter": frozenset(change.period for change in changes),
        "amount": _undated(_amounts, changes),
        "tax": frozenset(change.instrument for change in changes),
        "retroactive part": _undated(_retroactive, changes),
    }


def _undated(
    totals: Callable[[Sequence[Change], Key], Totals], changes: Sequence[Change]
) -> Hashable:
    """Returns each quarter's totals of taxes and of spending, without saying which quarter."""
    sums: Counter[Hashable] = Counter()
    for is_tax in (True, False):
        side = [one for one in changes if one.instrument.is_tax == is_tax]
        by_quarter = totals(side, lambda one: one.period)
        sums.update((is_tax, direction, total) for (_, direction), total in by_quarter.items())
    return frozenset(sums.items())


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
