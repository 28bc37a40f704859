"""Turn the bytes of a CSV file or a workbook into grids of cells, before any header is known."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from itertools import repeat
from typing import Any

from extraction.decoding import decoded
from extraction.spreadsheets.writer import unguard

MOST_BYTES = 20_000_000
MOST_UNPACKED_BYTES = 200_000_000
MOST_ROWS = 100_000
MOST_COLUMNS = 2000

_DELIMITERS = ",;\t|"
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f\u200b\ufeff]")
_FORMULA = re.compile(rb"<(\w+:)?f[ >/]")
_MERGED = re.compile(rb'mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"')
_NEVER_CALCULATED = re.compile(rb'fullCalcOnLoad="(1|true)"')
# In a number format, a quoted or escaped sign is only printed, and multiplies nothing.
_LITERAL = re.compile(r'"[^"]*"|[\\_*].')

# A workbook's numbers stay numbers, because their decimal mark is not in doubt.
Value = str | Decimal


class Percentage(Decimal):
    """A workbook's number that is shown in percent. It is 91 for a cell that holds 0.91."""


class Uncalculated(str):
    """The address of a formula whose value the workbook does not hold."""


class TableError(ValueError):
    """A table cannot be used. The message names the file, the place and the cause."""


@dataclass(frozen=True)
class Grid:
    """One worksheet, or a text file under one delimiter. Rows carry their numbers, from 1."""

    rows: list[tuple[int, list[Value]]]
    delimiter: str = ""
    fault: str = ""
    title: str = ""
    hidden: bool = False


def grids(data: bytes, name: str) -> Iterator[Grid]:
    if len(data) > MOST_BYTES:
        raise TableError(f"{name} is larger than {MOST_BYTES // 1_000_000} MB, a table's limit.")
    if not data.strip():
        raise TableError(f"{name} is empty.")
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise TableError(
            f"{name} is an old .xls or a password-protected workbook. Save it as .xlsx or CSV."
        )
    if data.startswith((b"%PDF", b"<stata_dta>", b"\x89PNG", b"\x1f\x8b")):
        raise TableError(f"{name} is not a CSV file or an .xlsx workbook.")
    if data.startswith(b"PK\x03\x04"):
        yield from _worksheets(data, name)
    else:
        yield from _delimited(data, name)


def as_read(text: str) -> str:
    """Returns a cell's text on one line, without invisible marks or a formula's guard."""
    return unguard(" ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split()))


def _delimited(data: bytes, name: str) -> Iterator[Grid]:
    try:
        text = decoded(data)
    except UnicodeError as error:
        raise TableError(f"{name} {error}.") from error
    text = re.sub(r"(?m)^```\w*$", "", re.sub(r"\r\n?", "\n", text))
    for delimiter in sorted(_DELIMITERS, key=text[:20_000].count, reverse=True):
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        rows: list[tuple[int, list[Value]]] = []
        fault = ""
        try:
            for number, cells in enumerate(reader, 1):
                _check_size(number, name)
                if any(cells[MOST_COLUMNS:]):
                    raise TableError(f"{name}, {_too_wide(number)}.")
                rows.append((number, [as_read(cell) for cell in cells[:MOST_COLUMNS]]))
                if any(_swallows_rows(cell, delimiter, text) for cell in cells):
                    fault = f"row {number}: a quotation mark is opened and never closed"
        except csv.Error:
            fault = f"row {len(rows) + 1}: a cell is too long, or a quotation mark is never closed"
        yield Grid(rows, delimiter, fault)


def _swallows_rows(cell: str, delimiter: str, text: str) -> bool:
    """Whether a cell has taken in later rows, because a quotation mark was never closed."""
    if "\n" not in cell or delimiter not in cell:
        return False
    return '"' + cell.replace('"', '""') + '"' not in text


def _check_size(number: int, name: str) -> None:
    if number > MOST_ROWS:
        raise TableError(f"{name} has more than {MOST_ROWS:,} rows, a table's limit.")


def _too_wide(number: int) -> str:
    return f"row {number} has more than {MOST_COLUMNS:,} columns, a table's limit"


def _worksheets(data: bytes, name: str) -> list[Grid]:
    import openpyxl  # here, since it would slow the start of every command

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MOST_UNPACKED_BYTES:
                raise TableError(f"{name} unpacks to more than a table's limit of 200 MB.")
            parts = [part for part in archive.namelist() if part.endswith(".xml")]
            has_formulas = any(_FORMULA.search(archive.read(part)) for part in parts)
            settings = (archive.read(part) for part in parts if part.endswith("workbook.xml"))
            never_calculated = any(map(_NEVER_CALCULATED.search, settings))
        with warnings.catch_warnings(action="ignore"):
            # The library gives a cell's formula or its stored value, but never both.
            books = [
                openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=stored)
                for stored in (True, False)[: 1 + has_formulas]
            ]
            found = [
                _worksheet(name, never_calculated, *views)
                for views in zip(*(book.worksheets for book in books), strict=True)
            ]
            return sorted(found, key=lambda grid: grid.hidden)
    except TableError:
        raise
    except Exception as error:  # openpyxl lets zip, XML and key errors of every kind through.
        raise TableError(f"{name} is damaged or is not an .xlsx workbook.") from error


def _worksheet(name: str, never_calculated: bool, stored: Any, written: Any = None) -> Grid:
    # Some programs record a wrong extent, which would cut the table short.
    for view in filter(None, (stored, written)):
        view.reset_dimensions()
    rows, fault = [], ""
    formulas = written.iter_rows() if written else repeat(())
    for number, (cells, sources) in enumerate(zip(stored.iter_rows(), formulas, strict=False), 1):
        if any(cell.value is not None for cell in cells[MOST_COLUMNS:]):
            fault = _too_wide(number)
            break
        found = [_value(cell) for cell in cells[:MOST_COLUMNS]]
        for index, source in enumerate(sources[:MOST_COLUMNS]):
            if source.data_type == "f" and _is_uncalculated(cells[index], never_calculated):
                found[index] = Uncalculated(source.coordinate)
        if any(cell != "" for cell in found):
            _check_size(number, name)
            rows.append((number, found))
    _fill_merged(rows, stored)
    return Grid(rows, "", fault, as_read(stored.title), stored.sheet_state != "visible")


def _fill_merged(rows: list[tuple[int, list[Value]]], sheet: Any) -> None:
    """Repeats a text that is merged over several rows in each. A number would count twice."""
    from openpyxl.utils import column_index_from_string

    # Reading row by row, the library does not give the merged ranges.
    with sheet._get_source() as source:
        ranges = _MERGED.findall(source.read())
    by_number, reached = dict(rows), dict[int, int]()
    numbers = list(by_number)
    for letters, first, last in sorted(ranges, key=lambda one: int(one[1])):
        at, top = column_index_from_string(letters.decode()) - 1, by_number.get(int(first), [])
        if at < len(top) and type(top[at]) is str and int(first) > reached.get(at, 0):
            reached[at] = int(last)
            for number in numbers[bisect(numbers, int(first)) : bisect(numbers, int(last))]:
                cells = by_number[number]
                cells += [""] * (at + 1 - len(cells))
                cells[at] = top[at]


def _is_uncalculated(cell: Any, never_calculated: bool) -> bool:
    if cell.value is None:
        return bool(cell.data_type != "str")  # else it came to ""
    # A program that writes formulas, but cannot work them out, may store a zero for each.
    return never_calculated and cell.value == 0


def _value(cell: Any) -> Value:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        # Fifteen digits are what the spreadsheet shows; the rest is binary noise.
        number = Decimal(f"{value:.15g}")
        is_percent = "%" in _LITERAL.sub("", cell.number_format or "")
        return Percentage(number.scaleb(2)) if is_percent else number
    if isinstance(value, datetime):
        return value.date().isoformat()
    return value.isoformat() if isinstance(value, date) else as_read(str(value))
