"""Counts, lists and ranges in words, for warnings and reports."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from review.models import Act
from review.series.quarterly import Span


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(acts: Sequence[Act], most: int = 3) -> str:
    names = ", ".join(f"“{act}”" for act in acts[:most])
    return f"{count(len(acts), 'act')} ({names}{', …' if len(acts) > most else ''})"


def spans_in_words(covered: Sequence[Span]) -> str:
    return ", ".join(f"{first} to {last}" for first, last in covered)


def spans(years: Iterable[int]) -> str:
    """Formats years as ranges, such as `1950-1953, 1960`."""
    runs = (
        [year for _, year in run]
        for _, run in groupby(enumerate(sorted(years)), lambda pair: pair[1] - pair[0])
    )
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
