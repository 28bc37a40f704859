"""Cuts a document's pages into overlapping chunks."""

from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


def chunks(pages: Sequence[T], *, size: int, overlap: int) -> list[Sequence[T]]:
    starts = range(0, max(len(pages) - overlap, 1), size - overlap) if pages else ()
    return [pages[start : start + size] for start in starts]
