"""Write a table as CSV, xlsx or Stata. The same table always gives the same bytes."""

import codecs
import csv
import io
import re
import sys
import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from decimal import Decimal
from importlib.util import find_spec
from typing import BinaryIO, Literal

# Text that already looks guarded gets one more apostrophe, so that `unguard` is an exact inverse.
_FORMULA = re.compile(r"'*\s*[=+\-@]")


def guard(text: str) -> str:
    """Puts an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def write_zip(entries: Iterable[tuple[str, bytes]], file: BinaryIO) -> None:
    """Writes a zip with fixed times and permissions, so the same entries give the same bytes."""
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in entries:
            entry = zipfile.ZipInfo(name, date_time=(1980, 1, 1, 0, 0, 0))
            entry.create_system = 3
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)


Cell = str | int | float | Decimal | bool | date | datetime | None
ColumnType = Literal["string", "integer", "number", "date", "datetime", "boolean"]

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "dta": "application/x-stata-dta",
}
FORMATS = tuple(CONTENT_TYPES)
INSTALL_STATA = f'"{sys.executable}" -m pip install pandas'

_FIXED_TIME = datetime(2000, 1, 1)
_LONGEST_XLSX_TEXT = 32_767
_LONGEST_STATA_LABEL = 80
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_LINE_BREAKS = re.compile(r"[\r\n]+")


class WriteError(ValueError):
    """The table cannot be written in that format. Nothing has been written."""


@dataclass(frozen=True)
class Column:
    """The description's first sentence is the Stata label: keep it within 80 characters."""

    name: str
    type: ColumnType
    description: str


@dataclass(frozen=True)
class Table:
    name: str
    columns: tuple[Column, ...]
    rows: Iterable[Sequence[Cell]]


def available_formats() -> tuple[str, ...]:
    return FORMATS if find_spec("pandas") else ("csv", "xlsx")


def write(table: Table, format: str, file: BinaryIO) -> None:
    """Writes the table to `file`, which need not be seekable and is left open."""
    if format not in FORMATS:
        raise WriteError(f"Unknown format {format!r}; choose from {', '.join(FORMATS)}.")
    if format not in available_formats():
        raise WriteError(f"Stata files need an optional extra. Install it with: {INSTALL_STATA}")
    {"csv": _write_csv, "xlsx": _write_xlsx, "dta": _write_stata}[format](table, file)


def to_bytes(table: Table, format: str) -> bytes:
    buffer = io.BytesIO()
    write(table, format, buffer)
    return buffer.getvalue()


def plain_number(value: Decimal) -> str:
    """Returns the number with no exponent, trailing zero or negative zero, whatever its scale."""
    text = f"{value:f}" if value else "0"
    return text.rstrip("0").rstrip(".") if "." in text else text


def _utc(moment: datetime) -> datetime:
    moment = moment.astimezone(UTC) if moment.tzinfo else moment
    return moment.replace(tzinfo=None, microsecond=0)


def _csv_text(cell: Cell) -> str:
    match cell:
        case None:
            return ""
        case str():
            # By default Stata ends a row at any line break, even inside quotation marks.
            return guard(_LINE_BREAKS.sub(" ", _CONTROLS.sub(" ", cell)))
        case int():
            return str(int(cell))
        case float() | Decimal():
            return plain_number(Decimal(str(cell)))
        case datetime():
            return f"{_utc(cell).isoformat()}Z"
        case date():
            return cell.isoformat()


def _write_csv(table: Table, file: BinaryIO) -> None:
    # Without the byte-order mark Excel reads UTF-8 as the local code page.
    file.write(codecs.BOM_UTF8)
    writer = csv.writer(codecs.getwriter("utf-8")(file), lineterminator="\n")
    writer.writerow(column.name for column in table.columns)
    writer.writerows([_csv_text(cell) for cell in row] for row in table.rows)


def _typed(cell: Cell) -> str | int | float | date | None:
    """Returns a cell's value for the formats that store types: xlsx and Stata."""
    match cell:
        case str():
            return _CONTROLS.sub(" ", cell) or None
        case int():
            return int(cell)
        case Decimal():
            return float(cell) + 0.0
        case datetime():
            return _utc(cell)
    return cell


def _write_xlsx(table: Table, file: BinaryIO) -> None:
    # Imported here, since it would slow the start of every command.
    import openpyxl
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter
    from openpyxl.writer.excel import ExcelWriter

    rows = [[_typed(cell) for cell in row] for row in table.rows]
    for number, row in enumerate(rows, 2):
        if any(isinstance(cell, str) and len(cell) > _LONGEST_XLSX_TEXT for cell in row):
            raise WriteError(
                f"Row {number} has more than {_LONGEST_XLSX_TEXT:,} characters in one cell, "
                "which Excel cannot hold. Export it as CSV."
            )
    book = openpyxl.Workbook(write_only=True)
    book.properties.creator = "Shockbook"
    book.properties.created = book.properties.modified = _FIXED_TIME
    sheet = book.create_sheet(table.name[:31])
    sheet.freeze_panes = "A2"
    header = []
    for index, column in enumerate(table.columns):
        widest = max((len(str(row[index] or "")) for row in rows[:200]), default=0)
        width = min(max(widest, len(column.name)) + 2, 60)
        sheet.column_dimensions[get_column_letter(index + 1)].width = width
        header.append(WriteOnlyCell(sheet, column.name))
        header[-1].font = Font(bold=True)
    sheet.append(header)
    for row in rows:
        cells = [WriteOnlyCell(sheet) for _ in row]
        for cell, value in zip(cells, row, strict=True):
            cell.value = value
            if isinstance(value, str):
                cell.data_type = "s"
                if guard(value) != value:
                    cell.quotePrefix = True
        sheet.append(cells)
    # `Workbook.save` would stamp the time on the properties and on every entry of the zip.
    stamped, fixed = io.BytesIO(), io.BytesIO()
    ExcelWriter(book, zipfile.ZipFile(stamped, "w")).save()
    with zipfile.ZipFile(stamped) as archive:
        write_zip(((name, archive.read(name)) for name in archive.namelist()), fixed)
    file.write(fixed.getvalue())


def _write_stata(table: Table, file: BinaryIO) -> None:
    import pandas

    rows = [[_typed(cell) for cell in row] for row in table.rows]
    frame = pandas.DataFrame()
    for index, column in enumerate(table.columns):
        cells = [row[index] for row in rows]
        if column.type == "string":
            frame[column.name] = pandas.Series([str(cell or "") for cell in cells], dtype=object)
        elif column.type in ("date", "datetime"):
            frame[column.name] = pandas.Series(cells, dtype="datetime64[ms]")
        else:
            kind = {"number": "float64", "integer": "Int32", "boolean": "Int8"}[column.type]
            frame[column.name] = pandas.Series(cells, dtype=kind)
    buffer = io.BytesIO()
    frame.to_stata(
        buffer,
        version=118,
        write_index=False,
        byteorder="little",
        time_stamp=_FIXED_TIME,
        data_label=f"Shockbook: {table.name}",
        variable_labels={
            column.name: column.description.split(". ")[0].rstrip(".")[:_LONGEST_STATA_LABEL]
            for column in table.columns
        },
        convert_dates={
            column.name: "td" if column.type == "date" else "tc"
            for column in table.columns
            if column.type in ("date", "datetime")
        },
    )
    file.write(buffer.getvalue())
