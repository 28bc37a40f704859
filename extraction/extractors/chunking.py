"""Divides a document's pages into overlapping chunks."""

from collections.abc import Sequence


def chunks(numbers: Sequence[int], *, size: int, overlap: int) -> list[Sequence[int]]:
    """Returns page numbers, in order, as chunks of at most `size`.

    A chunk repeats the pages that lead straight up to its first new one, `overlap` at most. Pages
    before a gap are no context for it, so they are not paid for twice.
    """
    found: list[Sequence[int]] = []
    end = 0
    while end < len(numbers):
        start = end
        while end - start < min(overlap, end) and numbers[start - 1] + 1 == numbers[start]:
            start -= 1
        end = start + size
        found.append(numbers[start:end])
    return found


def halves(numbers: Sequence[int]) -> tuple[Sequence[int], Sequence[int]]:
    """Returns two shorter chunks, which share a page if there are more than two pages."""
    middle = len(numbers) // 2
    return numbers[: middle + (len(numbers) > 2)], numbers[middle:]
