"""How someone else's table is to be read: its sheet, columns, codes, rows and unit."""

import re
import shlex
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial

from extraction.spreadsheets.grids import TableError, Uncalculated, Value, as_read
from extraction.spreadsheets.reader import normalise_header
from extraction.spreadsheets.rows import Row, Sheet

MOST_NAMED = 20
"""The most headers or values that a message lists."""


def code_key(text: str) -> str:
    """Returns a cell as codes are compared: `NA` is empty, `X` is `x`, and `1.0` is `1`."""
    plain = unicodedata.normalize("NFKC", as_read(text)).casefold()
    key = re.sub(r"^([-+]?\d+)[.,]0+$", r"\1", plain)
    return "" if key in ("na", "n/a") else key


def codes_in(sheet: Sheet, column: str) -> dict[str, int]:
    """Returns the column's values, each as it is first written, with its count of rows."""
    written: dict[str, str] = {"": ""}
    filled = sheet.filled(column)
    counts = Counter({"": len(sheet.rows) - len(filled)})
    for text, times in Counter(row.shown(column) for row in filled).items():
        counts[written.setdefault(code_key(text), text)] += times
    return dict((+counts).most_common())


def values_in(sheet: Sheet, column: str) -> list[str]:
    """Returns the column's values that are not empty, the commonest first."""
    return [value for value in codes_in(sheet, column) if value]


def named(texts: Sequence[str]) -> str:
    shown = ", ".join(f"“{text[:60]}”" for text in texts[:MOST_NAMED])
    return shown + f" and {len(texts) - MOST_NAMED:,} more" * (len(texts) > MOST_NAMED)


def find_column(sheet: Sheet, header: str) -> str | None:
    """Returns the column that a person means by this header, whatever its case and spacing."""
    wanted = normalise_header(header)
    alike = (one for one in sheet.columns if one.replace("_", "") == wanted.replace("_", ""))
    return wanted if wanted in sheet.headers else next(alike, None)


@dataclass(frozen=True)
class TableMapping:
    """What the user has said of a table. What is left empty is worked out from the table."""

    sheet: str = ""
    columns: Mapping[str, str] = field(default_factory=dict)
    """Their header for each of our columns, or "" for one that is not to be read."""
    values: Mapping[str, str] = field(default_factory=dict)
    """Our value for each `THEIRS` or `COLUMN:THEIRS`."""
    where: Sequence[tuple[str, str]] = ()
    """A row is kept if each of these columns has one of the values given for it."""
    unit: str = ""

    def arguments(self) -> Iterator[str]:
        yield from ("--sheet", self.sheet) if self.sheet else ()
        pairs = {"--column": self.columns.items(), "--value": self.values.items()}
        for flag, given in (pairs | {"--where": self.where}).items():
            for left, right in given:
                yield from (flag, f"{left}={right}")
        yield from ("--unit", self.unit) if self.unit else ()

    @property
    def flags(self) -> str:
        """The mapping as a command's flags."""
        return shlex.join(self.arguments())

    def chosen_sheet(self, sheets: Sequence[Sheet]) -> Sheet | None:
        titles = {sheet.title.casefold(): sheet for sheet in sheets if sheet.title}
        if self.sheet and not titles:
            raise TableError(f"{sheets[0].name} is not a workbook, so it has no sheet to choose.")
        if self.sheet and as_read(self.sheet).casefold() not in titles:
            held = named([sheet.title for sheet in sheets])
            raise TableError(f"The workbook has no sheet “{self.sheet}” with data. It has {held}.")
        return titles.get(as_read(self.sheet).casefold())

    def headers(self) -> set[str]:
        """Returns the normalised headers that it names, by which the header row can be known."""
        given = (*self.columns.values(), *(header for header, _ in self.where))
        return set(map(normalise_header, given)) - {""}

    def given_columns(self, sheet: Sheet, ours: Sequence[str]) -> dict[str, str]:
        """Returns the sheet's column, or "", for each of ours that the mapping names."""
        if unknown := [name for name in self.columns if name not in ours]:
            raise TableError(
                f"{unknown[0]} is not one of the columns that are read: {', '.join(ours)}. "
                "Ours comes first, as in --column OURS=THEIRS."
            )
        return {name: header and _column(sheet, header) for name, header in self.columns.items()}

    def kept(self, sheet: Sheet, columns: Mapping[str, str]) -> Sheet:
        """Returns the rows to keep. `columns` lets a condition use our name for one of theirs."""
        wanted: dict[str, set[str]] = defaultdict(set)
        held_in = cache(partial(codes_in, sheet))
        for header, value in self.where:
            column = find_column(sheet, header) or columns.get(header) or _column(sheet, header)
            held = held_in(column)
            if code_key(value) not in map(code_key, held):
                raise TableError(
                    f"{sheet.name}: no row has “{value}” under {sheet.headers[column]}. "
                    f"That column has {named(list(held))}."
                )
            wanted[column].add(code_key(value))
        sheet.check(wanted)
        return sheet.with_rows(
            (row.number, row.cells)
            for row in sheet.rows
            if all(code_key(row.text(column)) in codes for column, codes in wanted.items())
        )

    def codes(
        self, sheet: Sheet, ours: Sequence[str], fits: Callable[[str, str, str], bool]
    ) -> dict[str, dict[str, str]]:
        """Returns, for each of our columns, our value by the `code_key` of theirs.

        `sheet` has our columns. A value that names none goes to each column that it `fits`.
        """
        general: dict[str, dict[str, str]] = {column: {} for column in ours}
        particular: dict[str, dict[str, str]] = {column: {} for column in ours}
        for left, value in self.values.items():
            for column in ours:
                names = {column, normalise_header(sheet.headers.get(column, column))}
                for colon in re.finditer(":", left):
                    if normalise_header(left[: colon.start()]) in names:
                        particular[column][code_key(left[colon.end() :])] = value
                if fits(column, left, value):
                    general[column][code_key(left)] = value
        return {column: general[column] | particular[column] for column in ours}

    def idle_values(
        self, sheet: Sheet, ours: Sequence[str], fits: Callable[[str, str, str], bool]
    ) -> list[str]:
        """Returns the values that translate no cell, as they were given."""
        if not self.values:
            return []
        held = {column: set(map(code_key, codes_in(sheet, column))) for column in ours}
        alone = {
            f"{left}={value}": TableMapping(values={left: value}).codes(sheet, ours, fits)
            for left, value in self.values.items()
        }
        return [
            given
            for given, codes in alone.items()
            if all(held[column].isdisjoint(codes[column]) for column in ours)
        ]


def translated(sheet: Sheet, codes: Mapping[str, Mapping[str, str]]) -> Sheet:
    """Returns the sheet with our values for theirs, and with nothing where R writes `NA`."""
    used = {column: table for column, table in codes.items() if table}

    def cells(row: Row) -> dict[str, Value]:
        found = {column: cell for column, cell in row.cells.items() if cell != "NA"}
        for column, table in used.items():
            key = code_key(row.shown(column))
            if key in table and not isinstance(found.get(column), Uncalculated):
                found[column] = table[key]
        return found

    return sheet.with_rows((row.number, cells(row)) for row in sheet.rows)


def _column(sheet: Sheet, header: str) -> str:
    if (column := find_column(sheet, header)) is None:
        raise TableError(
            f"{sheet.name} has no column “{header}”. It has {named([*sheet.headers.values()])}."
        )
    return column
