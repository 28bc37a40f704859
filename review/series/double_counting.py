"""Notices one change that may be in the series twice, under two acts."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from decimal import Decimal

from review.method.entries import Change
from review.models import Act
from review.series.rows import ShockRow


def _place(change: Change) -> Hashable:
    return change.quarter, change.instrument.is_tax, change.direction


def twins(lines: Iterable[ShockRow]) -> list[Act]:
    """The acts that have the same known amount as another, in one quarter and for one motive."""
    alike: dict[Hashable, dict[Act, None]] = defaultdict(dict)
    for line in lines:
        if line.change.amount:
            alike[_place(line.change), line.change.amount, line.change.motivation][line.act] = None
    return list({act: None for acts in alike.values() if len(acts) > 1 for act in acts})


def neighbours(
    new: Iterable[ShockRow], held: Iterable[ShockRow]
) -> Iterator[tuple[ShockRow, ShockRow]]:
    """Each new line that goes the same way as a held one in its quarter, with the nearest such."""
    places: dict[Hashable, list[ShockRow]] = defaultdict(list)
    for line in held:
        places[_place(line.change)].append(line)
    for line in new:
        amount = line.change.amount or Decimal(0)
        gaps = {
            abs(amount - (other.change.amount or 0)): other for other in places[_place(line.change)]
        }
        if gaps:
            yield line, gaps[min(gaps)]
