"""Whether two codings of one act say the same: two people's, or a person's and a model's."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from decimal import Decimal

from review.dataset.entries import Change

ASPECTS = ("motivation", "quarter", "amount")

Where = tuple[Hashable, bool, int]


def _totals(changes: Sequence[Change], key: Callable[[Change], Hashable]) -> dict[Where, Decimal]:
    """Sums, so that 6.7 and 1.7 entered apart equal 8.4. An unknown amount counts by direction."""
    totals: dict[Where, Decimal] = {}
    for change in changes:
        direction = change.direction if change.amount is None else 0
        where = key(change), change.instrument.is_tax, direction
        totals[where] = totals.get(where, Decimal(0)) + (change.amount or 0)
    return totals


def same(one: Sequence[Change], other: Sequence[Change]) -> bool:
    """The same amounts, in the same quarters, for the same motives."""
    first, second = (_totals(side, lambda c: (c.quarter, c.motivation)) for side in (one, other))
    return first == second


def aspects(changes: Sequence[Change]) -> dict[str, Hashable]:
    """Each aspect apart from the others, so that a slip in one does not count against all."""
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
