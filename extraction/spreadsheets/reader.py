"""Reads users' tables from CSV or xlsx, as people save them."""

import datetime
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import TypeVar

from extraction.spreadsheets import values
from extraction.spreadsheets.grids import MOST_BYTES, Grid, TableError, Value, grids
from extraction.spreadsheets.periods import LooseDate, Quarter

__all__ = [
    "MissingColumns",
    "Row",
    "Sheet",
    "TableError",
    "normalise_header",
    "read_sheet",
    "table_bytes",
]

T = TypeVar("T")

Required = Sequence[str | tuple[str, ...]]
"""Column names. Of those in a tuple, any one will do."""

HEADER_WITHIN_ROWS = 50
_MISSING = {"", ".", "na", "n/a", "n.a.", "nan", "null", "unknown", "-", "–", "—", ".."}
_YES_OR_NO = dict.fromkeys(("1", "true", "yes", "y"), True) | dict.fromkeys(
    ("0", "false", "no", "n"), False
)


class MissingColumns(TableError):
    pass


def normalise_header(text: str) -> str:
    """`Date Signed`, `date-signed` and `dateSigned` all become `date_signed`."""
    return "_".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower()))


@dataclass
class Sheet:
    """A table's columns, by normalised header, and its rows that are not blank."""

    name: str
    columns: tuple[str, ...]
    headers: Mapping[str, str]
    delimiter: str
    rows: list["Row"] = field(default_factory=list)
    _marks: dict[str, values.DecimalMark | None] = field(default_factory=dict)
    _orders: dict[str, values.DateOrder | None] = field(default_factory=dict)

    def decimal_mark(self, column: str) -> values.DecimalMark | None:
        if column not in self._marks:
            mark = values.decimal_mark_of(row.text(column) for row in self.rows)
            self._marks[column] = mark
        return self._marks[column]

    def date_order(self, column: str) -> values.DateOrder | None:
        if column not in self._orders:
            self._orders[column] = values.date_order_of(row.text(column) for row in self.rows)
        return self._orders[column]


@dataclass(frozen=True)
class Row:
    """One row. Its typed getters return None for an empty or absent cell, or raise `TableError`."""

    sheet: Sheet = field(repr=False, compare=False)
    number: int
    cells: Mapping[str, Value]

    def text(self, column: str) -> str:
        cell = self.cells.get(column, "")
        return f"{cell:f}" if isinstance(cell, Decimal) else cell

    def decimal(self, column: str) -> Decimal | None:
        cell = self.cells.get(column)
        if isinstance(cell, Decimal):
            return self.parse(column, lambda text: values.parse_number(text, "."))
        mark = self.sheet.decimal_mark(column)
        if mark is None and self.sheet.delimiter == "," and "," not in self.text(column):
            mark = "."
        return self.parse(column, lambda text: values.parse_number(text, mark))

    def year(self, column: str) -> int | None:
        """A year, or the year of a date."""
        # Whether the day or the month comes first makes no difference to the year.
        return self.parse(column, _year)

    def date(self, column: str) -> datetime.date | None:
        order = self.sheet.date_order(column)
        return self.parse(column, lambda text: values.parse_date(text, order))

    def loose_date(self, column: str) -> LooseDate | None:
        order = self.sheet.date_order(column)
        return self.parse(column, lambda text: values.parse_loose_date(text, order))

    def quarter(self, column: str) -> Quarter | None:
        order = self.sheet.date_order(column)
        return self.parse(column, lambda text: values.parse_quarter(text, order))

    def boolean(self, column: str) -> bool | None:
        return self.parse(column, _yes_or_no)

    def parse(self, column: str, parser: Callable[[str], T]) -> T | None:
        """Apply a parser that raises ValueError with a cause such as "is not a date"."""
        text = self.text(column)
        if text.lower() in _MISSING:
            return None
        try:
            return parser(text)
        except ValueError as cause:
            raise self.error(column, str(cause)) from None

    def error(self, column: str, cause: str) -> TableError:
        """Returns an error that reads: `FILE, row 7: amount "abc" CAUSE.`"""
        text = self.text(column)
        shown = f' "{text[:60]}{"…" if len(text) > 60 else ""}"' if text else ""
        return TableError(f"{self.sheet.name}, row {self.number}: {column}{shown} {cause}.")


def _year(text: str) -> int:
    try:
        return values.parse_date(text, "day").year
    except ValueError:
        return values.parse_year(text)


def _yes_or_no(text: str) -> bool:
    if text.lower() not in _YES_OR_NO:
        raise ValueError("is not yes or no")
    return _YES_OR_NO[text.lower()]


def table_bytes(path: Path) -> bytes:
    """Returns the file's content, or just enough of it to be refused as too large."""
    try:
        with path.open("rb") as file:
            return file.read(MOST_BYTES + 1)
    except OSError as error:
        raise TableError(f"Cannot read {path}: {error.strerror}.") from None


def read_sheet(
    data: bytes, name: str, *, required: Required, aliases: Mapping[str, str] | None = None
) -> Sheet:
    """Read the table whose header has every `required` column, wherever in the file it starts.

    `aliases` maps other normalised headers to ours, as in `{"name": "act_name"}`.
    """
    nearest: list[str] = []
    best = (-1, 0)
    for grid in grids(data, name):
        filled = [(number, cells) for number, cells in grid.rows if any(map(str, cells))]
        for index, (_, cells) in enumerate(filled[:HEADER_WITHIN_ROWS]):
            columns = _columns(cells, required, aliases or {})
            present = len(required) - len(_missing(columns, required))
            if present == len(required) and not _is_caption(columns, filled[index + 1 :], required):
                return _sheet(name, grid, columns, filled[index:])
            if (score := (present, sum(map(bool, columns)))) > best:
                best, nearest = score, columns
    missing, needed = (", ".join(_missing(some, required)) for some in (nearest, []))
    found = ", ".join(column[:30] for column in nearest[:12] if column)
    raise MissingColumns(
        f"{name} has no column named {missing}. Its header row needs {needed}"
        + (f"; the nearest row has {found}." if found else ".")
    )


def _missing(columns: Sequence[str], required: Required) -> list[str]:
    choices = [(names,) if isinstance(names, str) else names for names in required]
    return [" or ".join(names) for names in choices if not set(names) & set(columns)]


def _is_caption(
    columns: list[str], below: list[tuple[int, list[Value]]], required: Required
) -> bool:
    """Whether a seeming header is a caption, such as `File: export.csv`, above the real one.

    The real header is a wider row that also names the required columns.
    """
    return any(
        not _missing([normalise_header(str(cell)) for cell in cells], required)
        and sum(cell != "" for cell in cells) > sum(map(bool, columns))
        for _, cells in below[:10]
    )


def _columns(cells: list[Value], required: Required, aliases: Mapping[str, str]) -> list[str]:
    names = [normalise_header(str(cell)) for cell in cells]
    spellings = {name.replace("_", ""): name for name in required if isinstance(name, str)}
    for index, name in enumerate(names):
        ours = aliases.get(name) or spellings.get(name)
        if ours and ours not in names:
            names[index] = ours
    return names


def _sheet(name: str, grid: Grid, columns: list[str], rows: list[tuple[int, list[Value]]]) -> Sheet:
    if grid.fault:
        raise TableError(f"{name}, {grid.fault}.")
    (header_number, header), *body = rows
    named = [column for column in columns if column]
    if repeated := next((column for column in named if named.count(column) > 1), None):
        raise TableError(f"{name}, row {header_number}: two columns are named {repeated}.")
    headers = {column: str(cell) for column, cell in zip(columns, header, strict=True) if column}
    sheet = Sheet(name, tuple(named), headers, grid.delimiter)
    for number, cells in body:
        if cells == header:
            continue
        if grid.delimiter and any(cell != "" for cell in cells[len(columns) :]):
            raise TableError(
                f"{name}, row {number} has more cells than the header. "
                f"Put quotation marks around any value that contains {grid.delimiter!r}."
            )
        found = {column: cell for column, cell in zip(columns, cells, strict=False) if column}
        if any(cell != "" for cell in found.values()):
            sheet.rows.append(Row(sheet, number, found))
    return sheet
