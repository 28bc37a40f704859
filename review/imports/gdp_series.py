"""Picks the country's one series out of a file of GDP, with all that the file says about it."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import iso3166

from extraction.lexicon.countries import Country
from extraction.spreadsheets.mapping import TableMapping, named, translated, values_in
from extraction.spreadsheets.reader import Row, Sheet, TableError
from review.imports.captions import stated_currency, unit_cells
from review.imports.gdp_kinds import other_than_nominal, says_gdp
from review.imports.gdp_table import ACROSS, COUNTRIES, ONS, READ, SERIES, UNIT_COLUMNS, GdpFile
from review.method.units import stated_units

LONGEST_LABEL = 120
"""A longer cell is a note, which may speak of other series."""


@dataclass(frozen=True)
class GdpSeries:
    sheet: Sheet
    """A row for each period, in our columns."""
    picked: list[str]
    """The country and the series, if the file names them."""
    labels: list[str]
    """What the file calls this very series."""
    titles: list[str]
    """What else it says, which may be about more than this series."""


def series_in(file: GdpFile, country: Country) -> GdpSeries:
    """Returns the country's one series of GDP, or raises `TableError`."""
    source, columns, given = file.source, file.columns, file.given
    source.check(columns.values())
    held = f"it has {named([*source.headers.values()])}"
    if not file.is_across and "quarter" not in columns:
        raise TableError(
            f"{source.name} needs a column named quarter, date or year, and one named gdp. Say "
            f"which they are (--column): {held}."
        )
    if not file.is_across and "gdp" not in columns:
        raise TableError(f"{source.name}: say which column is nominal GDP (--column gdp=): {held}.")
    kept = _one_series(_of_country(given.kept(source, columns), file, country), file, country)
    if file.is_across:
        sheet, row = _down(kept, source)
        texts = (text for text in map(row.shown, row.cells) if re.search("[A-Za-z]{2}", text))
        labels = [text for text in texts if len(text) <= LONGEST_LABEL]
        what = [row.shown(one) for one in (*SERIES, "column_1", "column_2") if one in row.cells]
        if what and not given.where and not any(map(says_gdp, [*labels, *source.preamble])):
            raise TableError(f"{source.name}: row {row.number} is not GDP, but {named(what)}.")
        picked = [
            one for column in ("country_name", "country", *SERIES) if (one := row.shown(column))
        ]
    else:
        sheet = kept.renamed(columns)
        picked = [one for column in (*COUNTRIES, *SERIES) for one in _only_value(kept, column)]
        labels = [*(one for column in SERIES for one in _only_value(kept, column))]
        labels += [sheet.headers["gdp"], *_descriptions(sheet.headers["gdp"], file.sheets)]
    if columns.get("quarter") in ONS:
        notes = {row.shown("quarter").lower(): row.shown("gdp") for row in sheet.rows}
        labels += [*source.preamble, f"({notes.get('unit', '')})", notes.get("preunit", "")]
        dated = (row for row in sheet.rows if row.shown("quarter")[:1].isdigit())
        sheet = sheet.with_rows((row.number, row.cells) for row in dated)
    sheet = translated(sheet, given.codes(sheet, READ, lambda column, *_: column in columns))
    titles = [
        *source.preamble,
        source.title,
        *_repeats(kept, columns.get("gdp", "")),
        *source.asides,
    ]
    return GdpSeries(sheet, picked, [*_units(kept, file), *labels], titles)


def country_coded(place: str) -> str:
    """Returns the two-letter code of a country's code or name, or ""."""
    known = None if place.isdigit() else iso3166.countries.get(place, None)
    return known.alpha2 if known else ""


def _only_value(sheet: Sheet, column: str) -> list[str]:
    return values if len(values := values_in(sheet, column)) == 1 else []


def _units(sheet: Sheet, file: GdpFile) -> list[str]:
    columns = dict.fromkeys((file.columns.get("unit", ""), *UNIT_COLUMNS))
    cells = unit_cells(sheet, columns)
    if len(units := stated_units(cells)) > 1:
        raise TableError(
            f"{sheet.name} has more than one unit: {' and '.join(units)}. "
            "Choose the rows to keep (--where)."
        )
    return cells


def _descriptions(code: str, sheets: Sequence[Sheet]) -> Iterator[str]:
    """Yields what FRED's workbooks say of a series, on their README sheet after its code."""
    for sheet in (one for one in sheets if one.title == "README"):
        rows = (" ".join(map(row.shown, row.cells)) for row in sheet.rows)
        lines = (*sheet.preamble, " ".join(sheet.headers.values()), *rows)
        yield from (line for line in lines if line.startswith(f"{code} "))


def _repeats(sheet: Sheet, column: str) -> Iterator[str]:
    """Yields the headers of the columns from which this one was put together."""
    for other, header in sheet.headers.items():
        same = {row.cells[other] == row.cells.get(column) for row in sheet.filled(other)}
        if other != column and same == {True}:
            yield header


def _only(sheet: Sheet, column: str, values: Sequence[str]) -> Sheet:
    return TableMapping(where=[(column, one) for one in values]).kept(sheet, {})


def _has_several(sheet: Sheet, file: GdpFile) -> bool:
    """Returns whether a period comes twice. Series that are only spliced need no choice."""
    if file.is_across:
        return True
    columns = [file.columns.get(ours, "") for ours in ("quarter", "year")]
    periods = [tuple(map(row.shown, columns)) for row in sheet.filled(file.columns["gdp"])]
    return len(set(periods)) < len(periods)


def _of_country(sheet: Sheet, file: GdpFile, country: Country) -> Sheet:
    column = next((one for one in COUNTRIES if one in sheet.columns), "")
    places = values_in(sheet, column)
    codes = {one: code for one in places if (code := country_coded(one))}
    own = [one for one in places if country.code == codes.get(one) or one == country.name]
    if own and (len(codes) > 1 or _has_several(sheet, file)):
        return _only(sheet, column, own)
    is_chosen = not file.given.headers().isdisjoint(COUNTRIES)
    if (
        places
        and not is_chosen
        and (len(places) > 1 or file.is_across)
        and _has_several(sheet, file)
    ):
        raise TableError(
            f"{sheet.name} has no row for {country.name}, the corpus's country. Choose the row to "
            f'keep (--where "{sheet.headers[column]}={places[0]}"): it has {named(places)}.'
        )
    return sheet


def _one_series(sheet: Sheet, file: GdpFile, country: Country) -> Sheet:
    preferences: list[Callable[[str], object]] = [
        lambda name: not other_than_nominal(name),
        says_gdp,
        lambda name: stated_currency([name]) in ("", country.currency),
        lambda name: "current lcu" in name.lower(),
    ]
    # A table of the national accounts has no header over the names of its lines.
    unnamed = [one for one in ("column_1", "column_2") if file.is_across]
    for column in (*SERIES, *unnamed, *UNIT_COLUMNS):
        names = values_in(sheet, column)
        is_mixed = len({other_than_nominal(name) for name in names}) > 1
        if len(names) > 1 and (is_mixed or _has_several(sheet, file)):
            for is_wanted in preferences:
                names = list(filter(is_wanted, names)) or names
            sheet = _only(sheet, column, names[:1] if other_than_nominal(names[0]) else names)
    return sheet


def _down(sheet: Sheet, source: Sheet) -> tuple[Sheet, Row]:
    """Turns the periods of a table that has them across into rows. Returns its one row too."""
    under = source.rows[0] if source.rows else Row(source, 0, {})
    quarters = {
        one: text for one in under.cells if re.fullmatch("[Qq][1-4]", text := under.shown(one))
    }
    periods, year = {}, ""
    for column, header in sheet.headers.items():
        # Over a row of quarters, a year is repeated for each or is merged over them.
        if match := ACROSS.fullmatch(header[:4] if column in quarters else column):
            year, periods[column] = match[1], "".join(match.groups(""))
        if column in quarters:
            periods[column] = year + quarters[column]
    source.check(() if quarters else periods)
    rows = [row for row in sheet.rows if not periods.keys().isdisjoint(row.cells)]
    rows = [row for row in rows if not (quarters and row.number == under.number)]
    if not rows:
        raise TableError(f"{sheet.name} has no GDP figures.")
    if len(rows) > 1:
        column = next((one for one in sheet.columns if len(values_in(sheet, one)) > 1), "")
        raise TableError(
            f"{sheet.name} holds several series. Choose the row of nominal GDP (--where): "
            f"{sheet.headers.get(column, 'it')} has {named(values_in(sheet, column))}."
        )
    [row] = rows
    cells = (
        (row.number, {"quarter": period, "gdp": row.cells[column]})
        for column, period in periods.items()
        if column in row.cells
    )
    return sheet.with_rows(cells, headers={"quarter": "the period", "gdp": "GDP"}), row
