"""Finds the gutters that divide a page's prose into columns.

A gutter is a white strip that runs down through several lines. Tables have such strips too, and
must be read across, so a strip counts only where sentences are seen to flow beside it.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from extraction.parsing.layout.lines import Line, lines_of

# Distances are in heights of a line.
_NARROWEST_GUTTER = 0.55
_WIDE_GUTTER = 1.3
_NARROWEST_COLUMN = 5
_BLOCK_GAP = 0.7
_DEEPEST = 12

_WORD = re.compile(r"[^\W\d_]{2,}")
_TABULAR = re.compile(r"\.{4}|\. \. \.|…|\d \(?[-–$]?[\d.,]+\)?$")


class _Strip(NamedTuple):
    left: float
    right: float
    first: int
    last: int


def regions(pieces: Sequence[Line], depth: int = 0) -> list[list[Line]]:
    """Returns the page's single-column regions in reading order, each as its lines."""
    lines = lines_of(pieces)
    gutter = _best_gutter(lines) if depth < _DEEPEST else None
    if gutter is None:
        return [lines] if lines else []
    beside = _pieces(lines[gutter.first : gutter.last])
    parts = (
        _pieces(lines[: gutter.first]),
        [piece for piece in beside if piece.left < gutter.left],
        [piece for piece in beside if piece.left >= gutter.left],
        _pieces(lines[gutter.last :]),
    )
    return [region for part in parts for region in regions(part, depth + 1)]


def _pieces(lines: Sequence[Line]) -> list[Line]:
    return [piece for line in lines for piece in line.pieces]


def _best_gutter(lines: Sequence[Line]) -> _Strip | None:
    # Flowing prose has lines that start in lower case. Checking that first skips most tables.
    lower = [any(piece.text[0].islower() for piece in line.pieces) for line in lines]
    if not any(lower[1:]):
        return None
    height = median([line.height for line in lines])
    best, most = None, 0
    for strip in sorted(_strips(lines, height), key=lambda strip: strip.first - strip.last):
        if 2 * (strip.last - strip.first) <= most:
            break
        if not any(lower[strip.first + 1 : strip.last]):
            continue
        for band in _without_tables(lines, strip, height):
            if (flow := _gutter_score(lines, band, height)) > most:
                best, most = band, flow
    return best


def _strips(lines: Sequence[Line], height: float) -> Iterator[_Strip]:
    """Yields the white strips found by searching up and down from each possible column start."""
    narrowest = _NARROWEST_GUTTER * height
    low = min(line.left for line in lines) + _NARROWEST_COLUMN * height
    high = max(line.right for line in lines) - _NARROWEST_COLUMN * height
    found: list[_Strip] = []
    for index, line in enumerate(lines):
        edge = float("-inf")
        for piece in line.pieces:
            start = piece.left
            if low < start < high and start - edge >= narrowest and _may_start_column(piece):
                known = any(
                    strip.last > index
                    and edge <= strip.left
                    and abs(start - strip.right) < 2 * height
                    for strip in found
                )
                if not known:
                    # Follow only the space nearest this column, as the previous one is ragged.
                    seed = _Strip(max(edge, start - 3 * height), start, index, index + 1)
                    found.append(_followed(lines, seed, narrowest))
            if piece.right > edge:
                edge = piece.right
    return (strip for strip in found if strip.last - strip.first > 1)


def _may_start_column(piece: Line) -> bool:
    return piece.text[0].islower() or (len(piece.words) > 2 and piece.text[0].isalpha())


def _followed(lines: Sequence[Line], strip: _Strip, narrowest: float) -> _Strip:
    left, right, first, last = strip
    while last < len(lines) and (white := _white(lines[last], left, right, narrowest)):
        (left, right), last = white, last + 1
    while first and (white := _white(lines[first - 1], left, right, narrowest)):
        (left, right), first = white, first - 1
    return _Strip(left, right, first, last)


def _white(line: Line, left: float, right: float, narrowest: float) -> tuple[float, float] | None:
    """Returns the widest gap that a line leaves between `left` and `right`, if wide enough."""
    for piece in line.pieces:
        if piece.left >= right:
            break
        if piece.right > left:
            if piece.left - left > right - piece.right:
                right = piece.left
            else:
                left = piece.right
    return (left, right) if right - left >= narrowest else None


def _sides(lines: Sequence[Line], strip: _Strip) -> tuple[list[list[Line]], list[list[Line]]]:
    """Returns each line's pieces to the left of a strip, and to its right. Either may be empty."""
    beside = lines[strip.first : strip.last]
    return (
        [[piece for piece in line.pieces if piece.left < strip.left] for line in beside],
        [[piece for piece in line.pieces if piece.left >= strip.left] for line in beside],
    )


def _flow(side: Sequence[list[Line]]) -> int:
    """Returns how many of these lines are prose that the next one continues."""
    return sum(
        1
        for line, following in pairwise(filter(None, side))
        if following[0].text[0].islower() and _is_prose(line)
    )


def _narrow_flow(side: Sequence[list[Line]]) -> int:
    """Returns the count of `_flow` for a table of text, whose lines may be only a word or two."""
    texts = [_text(line) for line in side if line]
    return sum(1 for a, b in pairwise(texts) if b[0].islower() and not _TABULAR.search(a))


def _is_prose(pieces: Sequence[Line]) -> bool:
    """Whether a line is prose, unlike the short, scattered pieces of a table's wrapped headings."""
    text = _text(pieces)
    if len(text) < 20 or text.count(" ") < 2 or _TABULAR.search(text):
        return False
    if len(pieces) == 1:
        return True
    ink = sum(piece.right - piece.left for piece in pieces)
    long = any(len(piece.text) >= 20 for piece in pieces) or len(_WORD.findall(text)) >= 5
    return long and ink > 0.7 * (pieces[-1].right - pieces[0].left)


def _text(pieces: Sequence[Line]) -> str:
    return " ".join([piece.text for piece in pieces])


def _without_tables(lines: Sequence[Line], strip: _Strip, height: float) -> Iterator[_Strip]:
    """Yields the parts of a strip outside any tables whose white space happens to continue it."""
    breaks = [
        index
        for index in range(strip.first + 1, strip.last)
        if lines[index].top - lines[index - 1].bottom > _BLOCK_GAP * height
    ]
    start = strip.first
    for first, last in pairwise([strip.first, *breaks, strip.last]):
        left, right = _sides(lines, strip._replace(first=first, last=last))
        across = sum(
            1
            for stub, cells in zip(left, right, strict=True)
            if stub
            and cells
            and sum(not _WORD.search(cell.text) for cell in cells) > len(cells) / 2
        )
        if 2 * across >= last - first and max(_flow(left), _flow(right)) < (last - first) / 3:
            if first > start:
                yield strip._replace(first=start, last=first)
            start = last
    if start < strip.last:
        yield strip._replace(first=start)


def _gutter_score(lines: Sequence[Line], strip: _Strip, height: float) -> int:
    """Returns the number of flowing lines beside a strip if it is a gutter, and otherwise zero."""
    left, right = _sides(lines, strip)
    if not all(any(_WORD.search(_text(line)) for line in side) for side in (left, right)):
        return 0
    less, more = sorted((_flow(left), _flow(right)))
    # The spaces of justified type can line up for a few lines, but neither widely nor for long.
    if less >= 4 or (less >= 2 and strip.right - strip.left >= _WIDE_GUTTER * height):
        return less + more
    # With little prose to go by, trust a file that draws one side and then the other.
    narrow = max(_narrow_flow(left), _narrow_flow(right))
    if not less and more < 3 and narrow < 7:
        return 0
    drawn = sorted(_pieces(lines[strip.first : strip.last]), key=lambda piece: piece.turn)
    crossings = sum((a.left < strip.left) != (b.left < strip.left) for a, b in pairwise(drawn))
    both = sum(1 for pair in zip(left, right, strict=True) if all(pair))
    if both and crossings <= 1 + (strip.last - strip.first) // 6:
        return max(less + more, 1)
    return 0
