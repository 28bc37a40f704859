"""Finds the tables in a CSV file or a workbook, as people save them."""

import os
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from extraction.spreadsheets.grids import MOST_BYTES, Grid, TableError, Value, grids
from extraction.spreadsheets.rows import Row, Sheet

__all__ = [
    "Row",
    "Sheet",
    "TableError",
    "normalise_header",
    "read_sheet",
    "read_sheets",
    "storable",
    "table_file",
]

Score = Callable[[Sequence[str]], int]
"""How much a row of normalised cells is like the header that is wanted. Zero if not at all."""

HEADER_WITHIN_ROWS = 50


def normalise_header(text: str) -> str:
    """`Date Signed`, `date-signed` and `dateSigned` all become `date_signed`."""
    return "_".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower()))


def storable(argument: str) -> str:
    """Returns a file's name or a command's argument without the bytes that are not UTF-8."""
    return os.fsencode(argument).decode(errors="replace")


def table_file(path: Path) -> tuple[bytes, str]:
    """Returns the file's content, or just enough of it to be refused as too large, and its name."""
    try:
        with path.open("rb") as file:
            return file.read(MOST_BYTES + 1), storable(path.name)
    except OSError as error:
        raise TableError(f"Cannot read {path}: {error.strerror}.") from None


def read_sheets(data: bytes, name: str, score: Score) -> list[Sheet]:
    """Returns the table on each worksheet that holds anything, or a text file's one table.

    Its header is the row that scores best, and of those the fullest: a caption is narrower.
    """
    found = []
    for grid in grids(data, name):
        filled = [(number, cells) for number, cells in grid.rows if any(map(str, cells))]
        ranks = [_rank(cells, score) for _, cells in filled[:HEADER_WITHIN_ROWS]]
        if ranks or grid.fault:
            best = max(ranks, default=(0, 0))
            found.append((best, grid, filled, ranks.index(best) if ranks else 0))
            if grid.delimiter and best[0] and best[1] > 1:
                break
    if not found:
        raise TableError(f"{name} is empty.")
    if found[0][1].delimiter:
        found = [max(found, key=lambda one: one[0])]
    titles = [grid.title for _, grid, _, _ in found]
    return [_sheet(name, grid, filled, at, titles) for _, grid, filled, at in found]


def _rank(cells: list[Value], score: Score) -> tuple[int, int]:
    names = [normalise_header(str(cell)[:200]) for cell in cells]
    return score(names), sum(any(map(str.isalpha, name)) for name in names)


def read_sheet(
    data: bytes, name: str, *, required: Sequence[str], aliases: Mapping[str, str] | None = None
) -> Sheet:
    """Reads the first table whose header has every `required` column, wherever it starts.

    `aliases` maps other normalised headers to ours, as in `{"name": "act_name"}`.
    """
    spellings = {ours.replace("_", ""): ours for ours in required} | dict(aliases or {})

    def named(theirs: Sequence[str]) -> dict[str, str]:
        found: dict[str, str] = {}
        for one in theirs:
            ours = spellings.get(one, one)
            found[one if ours in found or (ours != one and ours in theirs) else ours] = one
        return found

    def score(theirs: Sequence[str]) -> int:
        return len(named(theirs).keys() & set(required))

    sheet = max(read_sheets(data, name, score), key=lambda one: score(one.columns))
    columns = named(sheet.columns)
    if missing := [ours for ours in required if ours not in columns]:
        found = ", ".join(column[:30] for column in sheet.columns[:12])
        raise TableError(
            f"{name} has no column named {', '.join(missing)}. Its header row needs "
            f"{', '.join(required)}" + (f"; the nearest row has {found}." if found else ".")
        )
    return sheet.renamed(columns)


def _sheet(
    name: str, grid: Grid, filled: list[tuple[int, list[Value]]], at: int, titles: list[str]
) -> Sheet:
    header = filled[at][1] if filled else []
    body = [(number, cells) for number, cells in filled[at + 1 :] if cells != header]
    headers: dict[int, tuple[str, str]] = {}
    used = {index for _, cells in body for index, cell in enumerate(cells) if cell != ""}
    seen: Counter[str] = Counter()
    for index, cell in enumerate(header):
        written = str(cell)
        if not normalise_header(written):
            if index not in used:
                continue
            written = f"column {index + 1} {written}".strip()
        key = normalise_header(written)
        seen[key] += 1
        again = f" ({seen[key]})" * (seen[key] > 1)
        headers[index] = normalise_header(written + again), written + again
    fault = grid.fault
    long = (number for number, cells in body if any(cell != "" for cell in cells[len(header) :]))
    if grid.delimiter and not fault and (number := next(long, 0)):
        fault = (
            f"row {number} has more cells than the header. "
            f"Put quotation marks around any value that contains {grid.delimiter!r}"
        )
    rows = (
        (
            number,
            {headers[at][0]: cell for at, cell in enumerate(cells) if at in headers and cell != ""},
        )
        for number, cells in body
    )
    return Sheet(
        file=name,
        headers=dict(headers.values()),
        delimiter=grid.delimiter,
        title=grid.title,
        hidden=grid.hidden,
        preamble=tuple(" ".join(filter(None, map(str, cells))) for _, cells in filled[:at]),
        others=tuple(title for title in titles if title != grid.title),
        fault=fault,
        repeated=frozenset(key for key, times in seen.items() if times > 1),
    ).with_rows((number, cells) for number, cells in rows if cells)
