"""Finds changes that may be in the series twice, under two acts."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from decimal import Decimal

from review.method.entries import Change
from review.models import Act
from review.series.rows import ShockRow


def _place(change: Change) -> Hashable:
    return change.quarter, change.instrument.is_tax, change.direction


def twins(rows: Iterable[ShockRow]) -> list[Act]:
    """Returns the acts that share a known amount, quarter and motive with another act."""
    alike: dict[Hashable, dict[Act, None]] = defaultdict(dict)
    for row in rows:
        if row.change.amount:
            alike[_place(row.change), row.change.amount, row.change.motivation][row.act] = None
    return list({act: None for acts in alike.values() if len(acts) > 1 for act in acts})


def neighbours(
    new: Iterable[ShockRow], held: Iterable[ShockRow]
) -> Iterator[tuple[ShockRow, ShockRow]]:
    """Pairs each new row with the held row of its quarter and direction nearest in amount."""
    places: dict[Hashable, list[ShockRow]] = defaultdict(list)
    for row in held:
        places[_place(row.change)].append(row)
    for row in new:
        amount = row.change.amount or Decimal(0)
        gaps = {
            abs(amount - (other.change.amount or 0)): other for other in places[_place(row.change)]
        }
        if gaps:
            yield row, gaps[min(gaps)]
