"""Divides a page's lines into the cells from which tables are built."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

from extraction.parsing.layout.lines import quarter_turns, upright
from extraction.parsing.layout.word_boxes import unpack
from extraction.parsing.marks import MARKS, VULGAR_FRACTIONS

_CELL_GAP = 0.45
"""The narrowest gap between cells, in line heights. It is wider than a space between words."""
_MOST_WORDS = 200
_LONGEST_WORD = 300

_NUMBER = r"[-–−+]?[($£€]{0,2}[-–−+]?(?:\d[\d,. ]*|\.\d+)(?<![,. ])"
_FIGURE = re.compile(
    rf"(?:[rpe] )?(?:{_NUMBER}[{VULGAR_FRACTIONS}]?|[{VULGAR_FRACTIONS}])\)?%?(?: ?[rpe*])?"
)
_FILLER = re.compile(r"[-–—]{1,4}|[.…]{2,}|\(?\*{1,3}\)?|(?i:n\.?a\.?|n/a)|(?:\[\d+\])+")
_PERIOD = re.compile(r"(?:FY ?)?(?:19|20)\d\d(?:[-–/](?:\d\d){0,2})?[a-z*]?")
_RULE = re.compile(r"[-_=|:+ .]{8,}")
_LEADER = re.compile(r"(?: ?[.…]){3,}|…+\.*")


class PrintedCell(NamedTuple):
    text: str
    left: float
    right: float

    @property
    def unmarked(self) -> str:
        return self.text if self.text.isascii() else MARKS.sub("", self.text).strip()

    @property
    def is_figure(self) -> bool:
        return _FIGURE.fullmatch(self.unmarked) is not None

    @property
    def is_value(self) -> bool:
        """Whether the cell is a figure, or a placeholder for one such as "n.a."."""
        return self.is_figure or _FILLER.fullmatch(self.unmarked) is not None

    @property
    def is_period(self) -> bool:
        return _PERIOD.fullmatch(self.unmarked) is not None


@dataclass(frozen=True, slots=True)
class PrintedRow:
    text: str
    cells: list[PrintedCell]
    apart: bool
    """Whether an empty line comes before it."""


class PrintedLine(NamedTuple):
    start: int
    end: int
    words: list[PrintedCell]
    gap: float
    """The narrowest space that parts two cells."""
    top: float = 0


def printed_rows(text: str, packed: bytes, width: float, height: float) -> list[PrintedRow]:
    rows = [
        PrintedRow(text[start:end], _cells(words, gap), text.endswith("\n\n", 0, start))
        for start, end, words, gap, _ in printed_lines(text, packed, width, height)
    ]
    return [row for row in rows if row.cells and not _RULE.fullmatch(row.text)]


def printed_lines(text: str, packed: bytes, width: float, height: float) -> Iterator[PrintedLine]:
    """Yields each line's words, with their places along it, however the page is turned."""
    words = unpack(packed)
    starts = _line_starts(text)
    lines = [list(line) for _, line in groupby(words, lambda word: starts[word.start])]
    boxes = [
        [(w.box[0] * width, w.box[1] * height, w.box[2] * width, w.box[3] * height) for w in line]
        for line in lines
    ]
    ways = Counter(quarter_turns(line[0], line[-1]) for line in boxes if len(line) > 1)
    turns = ways.most_common(1)[0][0] if ways else 0
    for line, edges in zip(lines, boxes, strict=True):
        level = [upright(box, turns) for box in edges]
        _, top, _, bottom = level[len(level) // 2]
        tokens = [
            PrintedCell(text[word.start : word.end], box[0], box[2])
            for word, box in zip(line, level, strict=True)
        ]
        letters = sorted((token.right - token.left) / len(token.text) for token in tokens)
        gap = max(_CELL_GAP * (bottom - top), 1.3 * letters[len(letters) // 2])
        yield PrintedLine(line[0].start, line[-1].end, tokens, gap, level[0][1])


def typed_rows(text: str) -> list[PrintedRow]:
    """Returns the rows of a text file, using each character's column as its position."""
    rows, apart = [], False
    for line in text.split("\n"):
        spaced = line.expandtabs(8).replace("|", " ")
        tokens = [PrintedCell(m[0], *m.span()) for m in re.finditer(r"\S+", spaced)]
        if tokens:
            rows.append(PrintedRow(line.strip(), _cells(tokens, 1.5), apart))
        apart = not tokens
    return [row for row in rows if row.cells and not _RULE.fullmatch(row.text)]


def _line_starts(text: str) -> list[int]:
    return [number for number, line in enumerate(text.split("\n")) for _ in range(len(line) + 1)]


def _cells(tokens: Sequence[PrintedCell], gap: float) -> list[PrintedCell]:
    if len(tokens) > _MOST_WORDS or any(len(token.text) > _LONGEST_WORD for token in tokens):
        return []
    tokens = list(_without_leaders(tokens, gap))
    if sum(a.text == b.text == "-" and b.left - a.right < gap for a, b in pairwise(tokens)) > 3:
        # Dashes that set off a remark across the columns.
        tokens = [token for token in tokens if token.text != "-"]
    # Figures can stand a mere space apart, but only in the run of them that ends a line.
    tail = len(tokens)
    while tail and (tokens[tail - 1].is_value or tokens[tail - 1].is_period):
        tail -= 1
    cells: list[PrintedCell] = []
    for index, token in enumerate(tokens):
        if cells:
            last = cells[-1]
            near = token.left - last.right < gap
            thousands = re.fullmatch(
                r"\D?\d{1,3}( \d{3})* \d{3}(\.\d+)?", f"{last.text} {token.text}"
            )
            crowded = index > tail and (last.is_value or last.is_period) and not thousands
            if last.text in ("$", "£", "€") or (near and not crowded):
                cells[-1] = PrintedCell(f"{last.text} {token.text}", last.left, token.right)
                continue
        cells.append(token)
    return cells


def _without_leaders(tokens: Sequence[PrintedCell], gap: float) -> Iterator[PrintedCell]:
    """Yields the tokens without leader dots, but keeps dots that stand for a missing figure."""
    labelled = False
    for index, token in enumerate(tokens):
        near = index > 0 and token.left - tokens[index - 1].right < gap
        if not token.text.strip(".…") and (near or labelled):
            labelled = False
            continue
        labelled = not token.is_value
        leader = _LEADER.search(token.text)
        if not leader or not token.text.strip(".…"):
            yield token
            continue
        labelled = False
        step = (token.right - token.left) / len(token.text)
        if before := token.text[: leader.start()]:
            yield PrintedCell(before, token.left, token.left + step * len(before))
        if after := token.text[leader.end() :]:
            yield PrintedCell(after, token.right - step * len(after), token.right)
