"""Finds the tables of figures on a page, with their titles, units and headers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from extraction.parsing.cleaning.footnotes_and_figures import is_prose
from extraction.parsing.tables.cells import PrintedRow, printed_rows, typed_rows
from extraction.parsing.tables.grid import ColumnGrid

_MOST_WORDS = 20_000
_LONGEST_BREAK = 12
"""The most consecutive lines without figures, such as headings and long labels, in a table."""
_TALLEST_HEADER = 10

_CAPTION = re.compile(r"(?i:table|jadual|exhibit|annex)\s+\S*[\dIVX]")
_CHART = re.compile(r"(?i:figure|chart|rajah)\s+\S*\d")
_CLOSING = re.compile(r"(?i:sources?|notes?|sumber|nota)\s?[:.]|See footnotes")
_UNITS = re.compile(
    r"(?i)\b(?:(?:[mb]illion|thousand|trillion|crore)s?|per ?cent(?:age)?"
    r"|dollars|index|juta|bilion)\b"
)
_UNITS_LINE = re.compile(
    r"(?i)[\[(]|(?:in|by fiscal|[mb]illions|thousands|per ?cent|percentage|RM?|\$) "
)
_ALIGNED = re.compile(r"  |\t|\|")
_PAGE_NUMBER = re.compile(r"(?i)(?:page )?\d+")


@dataclass(frozen=True, slots=True)
class PrintedTable:
    """A table's cells as printed. Every row is as long as the header, and begins with its label."""

    title: str
    units: str
    header: list[str]
    rows: list[list[str]]


def page_tables(text: str, words: bytes, width: float, height: float) -> list[PrintedTable]:
    """Returns the tables in a stored reading.

    A text file has no word positions, so its tables are found only where spaces align them: figures
    that have lost their places cannot be given back to their columns without guessing.
    """
    if len(text.split()) > _MOST_WORDS:
        return []
    rows = printed_rows(text, words, width, height) if words else typed_rows(text)
    tables = []
    floor = 0
    for figures in _runs_of_figures(rows):
        grid = ColumnGrid([rows[index] for index in figures])
        end = figures[-1] + 1
        if _lines_up(grid, [rows[index] for index in figures], exactly=not words):
            table = _table(grid, rows[floor : figures[0]], rows[figures[0] : end])
            tables += [table] if table else []
            floor = end
    return tables


def _has_figures(row: PrintedRow) -> bool:
    values = [cell for cell in row.cells[1:] if cell.is_value]
    wordy = sum(cell.text[0].islower() and not cell.is_value for cell in row.cells[1:]) > 2
    return bool(values) and row.cells[-1].is_value and not wordy and not _is_heading(row)


def _is_heading(row: PrintedRow) -> bool:
    """Whether a row's figures are years or column numbers, which make it a heading."""
    periods = sum(cell.is_period for cell in row.cells[1:])
    others = sum(
        cell.is_figure and not cell.is_period and len(cell.text) > 1 for cell in row.cells[1:]
    )
    numbered = re.search(r"\((\d+)\) \((\d+)\)$", row.text)
    if row.text.endswith(" (1)") and others == 1:
        return True
    return periods > others or bool(numbered and int(numbered[1]) + 1 == int(numbered[2]))


def _runs_of_figures(rows: Sequence[PrintedRow]) -> Iterator[list[int]]:
    run: list[int] = []
    for index, row in enumerate(rows):
        if _has_figures(row) and not _CAPTION.match(row.text):
            run.append(index)
        elif run and (_ends_table(row, rows[run[-1]]) or index - run[-1] > _LONGEST_BREAK):
            yield run
            run = []
    if run:
        yield run


def _ends_table(row: PrintedRow, last: PrintedRow) -> bool:
    if _CAPTION.match(row.text) or _CLOSING.match(row.text) or _CHART.match(row.text):
        return True
    if _is_heading(row) and len(row.cells) > 2:
        return True
    first, width = row.cells[0], last.cells[-1].right - last.cells[0].left
    return first.right - first.left > 0.8 * width and len(row.text) > 60 and row.text[-9:].islower()


def _lines_up(grid: ColumnGrid, rows: Sequence[PrintedRow], *, exactly: bool) -> bool:
    """Whether figures keep to columns, as those of a chart's axes or of a paragraph do not."""
    has_figures = any(cell.is_figure for row in rows for cell in row.cells[1:])
    if len(rows) < 2 or not grid.columns or not has_figures:
        return False
    places = [
        [grid.nearest(c) for c in row.cells if c.is_value and not grid.is_label(c)] for row in rows
    ]
    clashes = sum(len(set(row)) < len(row) for row in places)
    filled = sum(map(len, places)) / (len(rows) * len({p for row in places for p in row}) or 1)
    labelled = sum(grid.is_label(row.cells[0]) for row in rows)
    if exactly:
        spaced = all(_ALIGNED.search(row.text) for row in rows)
        return spaced and not clashes and filled > 0.7 and labelled == len(rows)
    return clashes <= len(rows) / 5 and filled > 0.4 and 2 * labelled >= len(rows)


def _table(
    grid: ColumnGrid, above: Sequence[PrintedRow], body: Sequence[PrintedRow]
) -> PrintedTable | None:
    last = _header_end(grid, above)
    first = last
    while first and last - first < _TALLEST_HEADER and _is_in_header(grid, above, first - 1, last):
        first -= 1
    if first == last:
        first = last = len(above)
        while last and _starts_label(grid, above[last - 1], [*above, *body][last]):
            first = last = last - 1
    title, units = _title_and_units(above[:first])
    header = grid.header(above[first:last])
    if _CHART.match(title) or (len(grid.columns) == 1 and not any(header) and not units):
        return None
    if not units and _UNITS.search(header[0]):
        units = header[0]
    return PrintedTable(title, units, header, grid.body([*above[last:], *body]))


def _header_end(grid: ColumnGrid, above: Sequence[PrintedRow]) -> int:
    """Returns the index just past the header. Headings of the first rows may follow it."""
    for index in range(len(above) - 1, max(len(above) - _LONGEST_BREAK, 0) - 1, -1):
        if _is_title(above[index]):
            break
        cells = [cell for cell in above[index].cells if not grid.is_label(cell)]
        if len(cells) >= max(min(2, len(grid.columns)), len(grid.columns) / 3):
            while index + 1 < len(above) and _finishes_header(grid, above[index + 1]):
                index += 1
            return index + 1
    return 0


def _finishes_header(grid: ColumnGrid, row: PrintedRow) -> bool:
    cells = [cell for cell in row.cells if not grid.is_label(cell)]
    return bool(cells) and not row.apart and all(len(grid.under(cell)) <= 1 for cell in cells)


def _is_in_header(grid: ColumnGrid, above: Sequence[PrintedRow], index: int, last: int) -> bool:
    row = above[index]
    if _is_title(row) or _PAGE_NUMBER.fullmatch(row.text):
        return False
    if index == last - 1 or len(row.cells) > 2:
        return True
    width = grid.columns[-1][1] - grid.left
    if any(cell.right - cell.left > 0.45 * width for cell in row.cells) or row.text.isupper():
        return False
    if len(row.cells) == 1 and grid.is_label(row.cells[0]):
        return not row.apart and index > 0 and len(above[index - 1].cells) > 1
    return not above[index + 1].apart or not (index and _CAPTION.match(above[index - 1].text))


def _starts_label(grid: ColumnGrid, row: PrintedRow, below: PrintedRow) -> bool:
    return not below.apart and not _is_title(row) and all(map(grid.is_label, row.cells))


def _is_title(row: PrintedRow) -> bool:
    return bool(_CAPTION.match(row.text) or _CHART.match(row.text)) or _is_units(row)


def _is_units(row: PrintedRow) -> bool:
    return len(row.cells) < 3 and bool(_UNITS_LINE.match(row.text) and _UNITS.search(row.text))


def _title_and_units(above: Sequence[PrintedRow]) -> tuple[str, str]:
    near = [row for row in above[-8:] if not _PAGE_NUMBER.fullmatch(row.text)]
    captions = [
        i for i, row in enumerate(near) if _CAPTION.match(row.text) or _CHART.match(row.text)
    ]
    near = near[captions[-1] :] if captions else near[-5:]
    at = next((index for index, row in enumerate(near) if _is_units(row)), len(near))
    units = near[at].text if at < len(near) else ""
    lines = near[:at]
    if not captions:
        start = max((index for index, row in enumerate(lines) if row.apart), default=0)
        while start and lines[start - 1].text.isupper():
            start -= 1
        lines = lines[start:]
    title = " ".join(row.text for row in lines).replace("\xad ", "")
    if not captions and (title.endswith(".") or sum(is_prose(row.text) for row in lines) > 1):
        title = ""
    if (
        not units
        and (bracketed := re.search(r"[(\[][^()\[\]]+[)\]]$", title))
        and _UNITS.search(bracketed[0])
    ):
        title, units = title[: bracketed.start()].rstrip(), bracketed[0]
    enclosed = re.fullmatch(r"\[([^\[\]]*)\]|\(([^()]*)\)", units)
    return title, (enclosed[1] or enclosed[2]) if enclosed else units
