"""Packs and unpacks word boxes, and finds the rectangles that highlight a span of text."""

import struct
from collections.abc import Iterable
from math import floor, inf
from typing import NamedTuple

from extraction.parsing.layout.lines import RawWord

# Stored data: a version byte, then for each word its two offsets and its box, little-endian.
_VERSION = b"\x01"
_RECORD = struct.Struct("<IIHHHH")
_SCALE = 0xFFFF


class Box(NamedTuple):
    """Fractions of the displayed page, from its top left corner."""

    left: float
    top: float
    right: float
    bottom: float


class Word(NamedTuple):
    start: int
    end: int
    box: Box


def pack_lines(
    lines: Iterable[tuple[int, Iterable[RawWord]]], width: float, height: float
) -> bytes:
    """Packs lines, each given as its offset and its words, which are one space apart.

    Every imported word passes through here, so it builds no `Word` and clamps only when it must.
    """
    across, down = _SCALE / width, _SCALE / height
    records, record = [_VERSION], _RECORD.pack
    for start, words in lines:
        for left, top, right, bottom, text, _, _, _ in words:
            end = start + len(text)
            a, b = floor(left * across), floor(top * down)
            c, d = floor(right * across), floor(bottom * down)
            try:
                records.append(record(start, end, a, b, c, d))
            except struct.error:
                records.append(record(start, end, *(min(max(e, 0), _SCALE) for e in (a, b, c, d))))
            start = end + 1
    return b"".join(records)


def unpack(packed: bytes, start: int = 0, end: float = inf) -> list[Word]:
    """Returns a page's words, or those that a range of its text touches, in the text's order."""
    if not packed:
        return []
    if bytes(packed[:1]) != _VERSION:
        raise ValueError("These word positions were stored by a newer version of Shockbook.")
    return [
        Word(first, last, Box(left / _SCALE, top / _SCALE, right / _SCALE, bottom / _SCALE))
        for first, last, left, top, right, bottom in _RECORD.iter_unpack(packed[1:])
        if last > start and first < end
    ]


def rectangles(text: str, packed: bytes, start: int, end: int) -> list[Box]:
    """Returns one box for each printed line that `text[start:end]` touches."""
    boxes: list[Box] = []
    previous = 0
    for word in unpack(packed, start, end):
        if boxes and "\n" not in text[previous : word.start]:
            a, b = boxes[-1], word.box
            boxes[-1] = Box(min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3]))
        else:
            boxes.append(word.box)
        previous = word.end
    return boxes
