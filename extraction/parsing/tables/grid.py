"""Finds a table's columns from where its figures line up, and places its cells in them."""

import re
from collections.abc import Sequence
from itertools import pairwise

from extraction.parsing.tables.cells import PrintedCell, PrintedRow

_ITEM = re.compile(r"(?:\d{1,3}|[A-Za-z]|[ivxIVX]+)[.)](?: |$)|\(\w{1,3}\) |[•–-] ")


class ColumnGrid:
    """A column of row labels, then the columns that the rows of figures show."""

    def __init__(self, rows: Sequence[PrintedRow]) -> None:
        cells = [cell for row in rows for cell in _after_label(row)]
        # The last line of a wrapped label may be a figure: "over", then "$400,000".
        labels = sorted(row.cells[0].right for row in rows if not row.cells[0].is_value)
        if 2 * len(labels) > len(rows):
            firsts = {row.cells[0] for row in rows if row.cells[0].left < labels[len(labels) // 2]}
            cells = [cell for cell in cells if cell not in firsts]
        self.columns = dense_stretches(cells, len(rows) // 8)
        # A short figure before the first column is a footnote's mark on the label.
        start = self.columns[0][0] if self.columns else float("-inf")
        cells = [cell for cell in cells if len(cell.text) > 2 or cell.right > start]
        stray = [cell for cell in cells if not self.under(cell)]
        self.columns = sorted(self.columns + dense_stretches(stray, 0))
        self.left = min(row.cells[0].left for row in rows)

    def under(self, cell: PrintedCell) -> list[int]:
        return [
            index
            for index, (left, right) in enumerate(self.columns)
            if cell.left <= right and cell.right >= left
        ]

    def is_label(self, cell: PrintedCell) -> bool:
        start = self.columns[0][0]
        return (
            cell.right < start
            or (cell.left + cell.right) / 2 < start - (cell.right - cell.left) / 4
        )

    def nearest(self, cell: PrintedCell) -> int:
        overlaps = [min(cell.right, right) - max(cell.left, left) for left, right in self.columns]
        return overlaps.index(max(overlaps))

    def header(self, rows: Sequence[PrintedRow]) -> list[str]:
        """Returns each column's heading. One that spans several columns is repeated in each."""
        parts: list[list[str]] = [[] for _ in range(len(self.columns) + 1)]
        extents = list(self.columns)
        for row in reversed(rows):
            for cell in row.cells:
                if self.is_label(cell) and not self._heads_first_column(cell):
                    spanned = [-1]
                elif len(row.cells) >= len(self.columns):
                    spanned = [self.nearest(cell)]
                else:
                    spanned = _spanned(cell, extents) or [self.nearest(cell)]
                if spanned != [-1] and len(spanned) == 1:
                    left, right = extents[spanned[0]]
                    extents[spanned[0]] = min(left, cell.left), max(right, cell.right)
                for index in spanned:
                    parts[index + 1].insert(0, cell.text)
        return [_joined(texts) for texts in parts]

    def body(self, rows: Sequence[PrintedRow]) -> list[list[str]]:
        """Returns the rows' cells by column. A label that wraps over lines makes one row."""
        table: list[list[str]] = []
        above = None
        for row in rows:
            cells = self._placed(row)
            if above and self._wraps(above, table[-1], row, cells):
                cells = [_joined(pair) for pair in zip(table.pop(), cells, strict=True)]
            table.append(cells)
            above = row
        return table

    def _heads_first_column(self, cell: PrintedCell) -> bool:
        """Whether a cell heads the first column from its left, as a centred heading can.

        Figures are set to the right, so their heading may not overlap them.
        """
        start = self.columns[0][0]
        pitch = self.columns[1][0] - start if len(self.columns) > 1 else 0
        return start - cell.left < min(0.75 * pitch, (start - self.left) / 2)

    def _placed(self, row: PrintedRow) -> list[str]:
        parts: list[list[str]] = [[] for _ in range(len(self.columns) + 1)]
        for cell in row.cells:
            heading = len(row.cells) == 1 and not cell.is_value and len(self.under(cell)) > 1
            parts[0 if heading or self.is_label(cell) else self.nearest(cell) + 1].append(cell.text)
        return [" ".join(texts) for texts in parts]

    def _wraps(
        self, above: PrintedRow, upper: list[str], row: PrintedRow, lower: list[str]
    ) -> bool:
        if row.apart or not upper[0] or _ITEM.match(lower[0]) or upper[0].endswith(":"):
            return False
        has_figures = any(PrintedCell(text, 0, 0).is_value for text in upper[1:])
        if not lower[0]:
            return not has_figures and self.is_label(above.cells[0])
        if lower[0].lstrip("(")[:1].islower():
            return not has_figures or not any(lower[1:])
        if has_figures:
            return False
        unfinished = re.search(r"(?:\b(?:of|and|or|the|for|to|in|on|by|from|with)|[,-])$", upper[0])
        return bool(
            unfinished or (any(lower[1:]) and _ITEM.match(upper[0]) and self._is_full(above))
        )

    def _is_full(self, row: PrintedRow) -> bool:
        label = [cell for cell in row.cells if self.is_label(cell)]
        return bool(label) and label[-1].right - self.left > 0.7 * (self.columns[0][0] - self.left)


def _after_label(row: PrintedRow) -> list[PrintedCell]:
    """Returns a row's cells after its label, which may follow an item's mark or a line number."""
    first, *rest = row.cells
    if (
        len(rest) > 1
        and not rest[0].is_value
        and (_ITEM.fullmatch(first.text) or first.text.isdigit())
    ):
        return rest[1:]
    return rest if not first.is_value or first.is_period else row.cells


def _spanned(cell: PrintedCell, extents: Sequence[tuple[float, float]]) -> list[int]:
    """Returns the columns that a heading reaches over, or the two that it is centred between."""
    over = [i for i, (left, right) in enumerate(extents) if cell.left < right and cell.right > left]
    for index, (a, b) in enumerate(pairwise(extents)):
        if abs(cell.left + cell.right - a[0] - b[1]) / 2 < (sum(b) - sum(a)) / 10:
            return sorted({*over, index, index + 1})
    return over


def dense_stretches(cells: Sequence[PrintedCell], strays: int) -> list[tuple[float, float]]:
    """Returns the stretches of the page's width that more than `strays` cells cover."""
    edges = sorted(
        [(cell.left, 0) for cell in cells] + [(max(cell.right, cell.left), 1) for cell in cells]
    )
    stretches, depth, start = [], 0, 0.0
    for position, closes in edges:
        if not closes and depth == strays:
            start = position
        depth += -1 if closes else 1
        if closes and depth == strays:
            stretches.append((start, position))
    return stretches


def _joined(texts: Sequence[str]) -> str:
    text = "\n".join(filter(None, texts))
    return re.sub(r"(?<=\w[-–])\n|\xad\n?", "", text).replace("\n", " ")
