"""Builds a page from positioned words: its text in reading order, its word boxes and its cuts."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from extraction.parsing.cleaning.footnotes_and_figures import (
    is_caption,
    is_open,
    is_prose,
    page_cuts,
    starts_note,
)
from extraction.parsing.layout.columns import regions
from extraction.parsing.layout.lines import Line, RawWord, lines_of, pieces_of
from extraction.parsing.layout.word_boxes import pack_lines
from extraction.parsing.pages import ReadPage

_MARGIN = 0.12
"""The share of a page's height, at each end, in which running heads and footers stand."""
_SMALL = 0.92
"""Type below this share of the body's size can be a footnote."""


def lay_out(number: int, words: Sequence[RawWord], width: float, height: float) -> ReadPage:
    """Returns the page that the words make. Their boxes are in points on the displayed page."""
    pieces, crosswise = pieces_of(words)
    head, body, foot = _margins(pieces, height)
    columns = regions(body)
    small = _footnotes(columns) | _figures([line for lines in columns for line in lines])
    parts: list[str] = []
    starts: list[tuple[int, list[RawWord]]] = []
    notes: list[tuple[int, int]] = []
    length = 0
    previous = None
    for region in (head, *columns, foot, *([line] for line in crosswise)):
        for line, gap in zip(region, _gaps(region), strict=False):
            if previous is not None:
                if not gap:
                    runs_on = region in columns and previous not in head and is_open(previous.text)
                    gap = "\n" if runs_on and _continues(previous, line) else "\n\n"
                parts.append(gap)
                length += len(gap)
            starts.append((length, line.words))
            parts.append(line.text)
            if line in small:
                first = notes.pop()[0] if previous in small and line is not region[0] else length
                notes.append((first, length + len(line.text)))
            length += len(line.text)
            previous = line
    text = "".join(parts)
    packed = pack_lines(starts, width, height)
    return ReadPage(number, text, packed, width, height, cuts=page_cuts(text, notes))


def _margins(pieces: list[Line], height: float) -> tuple[list[Line], list[Line], list[Line]]:
    """Returns the head, body and foot. A lone first or last line is kept out of the columns."""
    if not pieces:
        return [], [], []
    size = median([piece.bottom - piece.top for piece in pieces])
    top = min(piece.middle for piece in pieces) + size / 2
    bottom = max(piece.middle for piece in pieces) - size / 2
    head = [piece for piece in pieces if piece.middle < top]
    foot = [piece for piece in pieces if piece.middle > max(top, bottom)]
    body = [piece for piece in pieces if top <= piece.middle <= bottom]
    if not body:
        return [], pieces, []
    if top > _MARGIN * height or min(piece.middle for piece in body) - top < size:
        body, head = head + body, []
    if 0 < bottom < (1 - _MARGIN) * height or bottom - max(p.middle for p in body) < size:
        body, foot = body + foot, []
    return lines_of(head), body, lines_of(foot)


def _continues(previous: Line, line: Line) -> bool:
    return line.text[0].islower() or (
        line.middle < previous.middle
        and is_prose(line.text)
        and _SMALL < line.height / max(previous.height, 0.1) < 1 / _SMALL
    )


def _gaps(lines: Sequence[Line]) -> list[str]:
    """Returns the separator before each line: a line end, or an empty line before a paragraph."""
    pitches = sorted(b.middle - a.middle for a, b in pairwise(lines))
    usual = pitches[len(pitches) // 3] if pitches else 0
    gaps = [""]
    for above, line in pairwise(lines):
        size = max(above.height, line.height)
        pitch = line.middle - above.middle
        if line.text[0].islower() and pitch < 3 * size and above.text[-1] not in ".:":
            apart = False
        else:
            apart = (
                pitch > min(max(1.3 * usual, 1.25 * size), 3 * size)
                or (min(above.height, line.height) < 0.8 * size and not is_open(above.text))
                or (0.6 * size < line.left - above.left < 5 * size and above.text[-1] in '.:?”"')
            )
        gaps.append("\n\n" if apart else "\n")
    return gaps


def _footnotes(columns: Sequence[Sequence[Line]]) -> set[Line]:
    """Returns the lines of small type that end a column and are footnotes.

    They start with a note's mark, or with prose below an unfinished sentence.
    """
    found: set[Line] = set()
    sizes: list[float] = []
    last_prose = ""
    for lines in columns:
        tallest_below = [0.0] * (len(lines) + 1)
        for index in range(len(lines) - 1, -1, -1):
            wordy = len(lines[index].words) > 2
            tallest_below[index] = max(tallest_below[index + 1], lines[index].height * wordy)
        for index, line in enumerate(lines):
            if (
                len(sizes) >= 3
                and 0 < tallest_below[index] < _SMALL * sizes[-1]
                and tallest_below[index] < _SMALL * median(sizes)
                and (not index or line.top - lines[index - 1].bottom > 0.3 * line.height)
                and (starts_note(line.text) or (is_open(last_prose) and is_prose(line.text)))
            ):
                found.update(lines[index:])
                break
            if is_prose(line.text):
                sizes.append(line.height)
                last_prose = line.text
    return found


def _figures(lines: Sequence[Line]) -> set[Line]:
    """Returns the lines of small-type charts and tables that open a page or break a sentence.

    Their notes are included.
    """
    found: set[Line] = set()
    captions = [index for index, line in enumerate(lines) if is_caption(line.text)]
    prose = [index for index, line in enumerate(lines) if is_prose(line.text)] if captions else []
    sizes = Counter(round(lines[index].height) for index in prose)
    size = max((size for size, count in sizes.items() if count >= 5), default=0)
    body = [index for index in prose if round(lines[index].height) == size]
    for start in captions:
        at = bisect_left(body, start)
        if at and not is_open(lines[body[at - 1]].text):
            continue
        end = next((a for a, b in pairwise(body[at:]) if a > start and b == a + 1), start)
        figure = lines[start:end]
        if len(figure) > 3 and median(line.height for line in figure) < _SMALL * size:
            found.update(figure)
    return found
