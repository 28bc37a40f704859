"""A table's rows, whose cells are read as numbers, dates and periods."""

import datetime
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from typing import Any, TypeVar

from extraction.spreadsheets import values
from extraction.spreadsheets.grids import Percentage, TableError, Uncalculated, Value
from extraction.spreadsheets.periods import LooseDate, Quarter

T = TypeVar("T")

_MISSING = {"", ".", "na", "n/a", "n.a.", "nan", "null", "unknown", "-", "–", "—", ".."}
_YES_OR_NO = dict.fromkeys(("1", "true", "yes", "y"), True) | dict.fromkeys(
    ("0", "false", "no", "n"), False
)
_LONGEST_DATE = len("26/02/1964 12:00:00 PM")
_YEAR = re.compile(r"(\d{4})([.,]0+)?")
_FRACTIONAL_YEAR = re.compile(r"(\d{4})[.,](25|5|75)0*")


class RowError(TableError):
    """One row cannot be used. It reads: `FILE, row 7: CAUSE.`"""

    def __init__(self, place: str, number: int, cause: str) -> None:
        super().__init__(f"{place}, row {number}: {cause}.")
        self.place, self.number, self.cause = place, number, cause


@dataclass
class Sheet:
    """A table's columns, and its rows that are not blank."""

    file: str
    headers: Mapping[str, str]
    """Each column's header as it is written, by its normalised form."""
    delimiter: str = ""
    title: str = ""
    hidden: bool = False
    preamble: tuple[str, ...] = ()
    """The text of each row above the header."""
    others: tuple[str, ...] = ()
    """The titles of the workbook's other sheets that hold anything."""
    fault: str = ""
    repeated: frozenset[str] = frozenset()
    """The columns whose header comes again. The later ones are numbered."""
    rows: list["Row"] = field(default_factory=list)
    _habits: dict[tuple[object, str], Any] = field(default_factory=dict, init=False)

    @property
    def name(self) -> str:
        """The file's name, with the worksheet's if there are several."""
        return f"{self.file}, sheet {self.title}" if self.others else self.file

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(self.headers)

    @property
    def remarks(self) -> list[str]:
        listed = ", ".join(f"“{title}”" for title in self.others)
        return [f"Only the sheet “{self.title}” is read, and not {listed}."] if listed else []

    def check(self, used: Iterable[str]) -> None:
        """Raises `TableError` if the table is broken, or one of these columns is ambiguous."""
        if self.fault:
            raise TableError(f"{self.name}, {self.fault}.")
        if twice := self.repeated.intersection(used):
            raise TableError(f"{self.name}: two columns are named {min(twice)}.")

    def with_rows(self, rows: Iterable[tuple[int, Mapping[str, Value]]], **changes: Any) -> "Sheet":
        sheet = replace(self, rows=[], **changes)
        sheet.rows += (Row(sheet, number, cells) for number, cells in rows)
        return sheet

    def renamed(self, columns: Mapping[str, str]) -> "Sheet":
        """Returns only the columns that are values of this mapping, each under its key."""
        self.check(columns.values())
        names = defaultdict(list)
        for new, old in columns.items():
            names[old].append(new)
        rows = (
            (row.number, {new: cell for old, cell in row.cells.items() for new in names[old]})
            for row in self.rows
        )
        headers = {new: self.headers[old] for new, old in columns.items()}
        return self.with_rows(rows, headers=headers)

    @cached_property
    def _by_column(self) -> dict[str, list["Row"]]:
        found = defaultdict(list)
        for row in self.rows:
            for column in row.cells:
                found[column].append(row)
        return found

    def filled(self, column: str) -> list["Row"]:
        """Returns the rows that have a cell in this column."""
        return self._by_column[column]

    @property
    def asides(self) -> list[str]:
        """The text of each row that has only one cell, as a footnote does."""
        return [row.shown(*row.cells) for row in self.rows if len(row.cells) == 1]

    def date_order(self, column: str) -> values.DateOrder | None:
        """Returns whether day or month comes first in this column or, failing that, in them all."""
        return self.habit(column, values.date_order_of) or self._date_order

    @cached_property
    def _date_order(self) -> values.DateOrder | None:
        cells = (cell for row in self.rows for cell in row.cells.values() if type(cell) is str)
        return values.date_order_of(cell for cell in cells if len(cell) <= _LONGEST_DATE)

    def habit(self, column: str, find: Callable[[Iterable[str]], T]) -> T:
        """Returns what `find` makes of all the column's cells, such as their decimal mark."""
        if (find, column) not in self._habits:
            self._habits[find, column] = find(row.shown(column) for row in self.filled(column))
        found: T = self._habits[find, column]
        return found


@dataclass(frozen=True)
class Row:
    """One row. Its typed getters return None for an empty or absent cell, or raise `RowError`."""

    sheet: Sheet = field(repr=False, compare=False)
    number: int
    cells: Mapping[str, Value]

    def shown(self, column: str) -> str:
        """Returns the cell as a spreadsheet would show it, even if it cannot be used."""
        cell = self.cells.get(column, "")
        if isinstance(cell, Decimal):
            return f"{cell:f}{'%' * isinstance(cell, Percentage)}"
        return "" if isinstance(cell, Uncalculated) else cell

    def text(self, column: str) -> str:
        if isinstance(cell := self.cells.get(column), Uncalculated):
            raise self.error(
                column,
                f"(cell {cell}) is a formula with no stored value; open the workbook in a "
                "spreadsheet program, recalculate it and save it",
            )
        return self.shown(column)

    def decimal(self, column: str, *, percent: bool = False) -> Decimal | None:
        """With `percent`, 91% is read as 91. Without, it is refused."""
        text = self.text(column)
        if text.endswith("%") and not percent:
            raise self.error(column, "is a percentage, not an amount")
        mark = self.sheet.habit(column, values.decimal_mark_of)
        if isinstance(self.cells.get(column), Decimal) or (
            mark is None and self.sheet.delimiter == "," and "," not in text
        ):
            mark = "."
        return self.parse(column, lambda text: values.parse_number(text.removesuffix("%"), mark))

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
        order = self.sheet.habit(column, values.period_order_of) or self.sheet.date_order(column)
        # 1964-04 may be a month or a quarter, unless the column also has 1964-07 or 1964-10.
        day = "-01" * (self.sheet.habit(column, _has_months) and len(self.text(column)) == 7)
        return self.parse(column, lambda text: values.parse_quarter(text + day, order))

    def period(self, column: str = "quarter") -> Quarter | int | None:
        """Returns the quarter or the bare year in this column, which `year` may complete.

        In a column that counts 1964.25, 1964.5 and so on, 1964 is the first quarter.
        """
        text = self.text(column)
        if number := re.fullmatch(r"[Qq]?([1-4])([.,]0+)?", text):
            if not (year := self.year("year")):
                raise self.error(column, "needs its year, in a column named year")
            return Quarter(year, int(number[1]))
        if fraction := _FRACTIONAL_YEAR.fullmatch(text):
            year = self.parse(column, lambda text: values.parse_year(text[:4]))
            return year and Quarter(year, 2 + ("25", "5", "75").index(fraction[2]))
        if _YEAR.fullmatch(text) and (year := self.year(column)):
            return Quarter(year, 1) if self.sheet.habit(column, _has_fractions) else year
        return self.quarter(column) or self.year("year")

    def boolean(self, column: str) -> bool | None:
        return self.parse(column, yes_or_no)

    def parse(self, column: str, parser: Callable[[str], T]) -> T | None:
        """Apply a parser that raises ValueError with a cause such as "is not a date"."""
        text = self.text(column)
        if is_missing(text):
            return None
        try:
            return parser(text)
        except ValueError as cause:
            raise self.error(column, str(cause)) from None

    def error(self, column: str, cause: str) -> RowError:
        """Returns an error that reads: `FILE, row 7: amount "abc" CAUSE.`"""
        text, header = self.shown(column), self.sheet.headers.get(column, column)
        shown = f' "{text[:60]}{"…" if len(text) > 60 else ""}"' if text else ""
        return RowError(self.sheet.name, self.number, f"{header[:60]}{shown} {cause}")


def is_missing(text: str) -> bool:
    return text.lower() in _MISSING


def yes_or_no(text: str) -> bool:
    if text.lower() not in _YES_OR_NO:
        raise ValueError("is not yes or no")
    return _YES_OR_NO[text.lower()]


def _has_fractions(texts: Iterable[str]) -> bool:
    return any(map(_FRACTIONAL_YEAR.fullmatch, texts))


def _has_months(texts: Iterable[str]) -> bool:
    endings = {text[4:] for text in texts}
    return endings <= {"-01", "-04", "-07", "-10"} and not endings.isdisjoint({"-07", "-10"})


def _year(text: str) -> int:
    try:
        return values.parse_date(text, "day").year
    except ValueError:
        return values.parse_year(text)
