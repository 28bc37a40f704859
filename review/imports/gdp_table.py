"""Finds the column of GDP in a file as it downloads, whatever its publisher's layout."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import iso3166

from extraction.lexicon.countries import Country
from extraction.spreadsheets.mapping import TableMapping, code_key, codes_in, named, translated
from extraction.spreadsheets.reader import Sheet, TableError, read_sheets
from review.imports.captions import stated_currency, words_of
from review.imports.faults import BadRows

READ = ("quarter", "date", "year", "gdp", "unit", "currency")
# The ONS has no header: its periods stand under the labels of its series' title and code.
_ONS = ("cdid", "title")
_PERIODS = ("quarter", "observation_date", "date", "period", "time_period", "time", "year", *_ONS)
_VALUES = ("gdp", "nominal_gdp", "gdp_nominal", "ngdp", "gdpa", "value", "obs_value")
_COUNTRIES = ("country_code", "ref_area", "geo", "location", "iso3", "country", "country_name")
_SERIES = ("indicator_name", "series_name", "series", "indicator")
_ACROSS = re.compile(r"((?:1[89]|20)\d\d)(?:_?(q[1-4]))?(?:_yr\d{4})?")
_GDP = re.compile(r"gdp|gross domestic product")
_NOMINAL = re.compile(r"\bnominal\b|\bcurrent (prices?|dollars|lcu)")
_REAL = "real GDP"
# Each has FRED's codes for it first.
_NOT_NOMINAL = {
    "a growth rate": r"^[a-z]\d{3}r[lp]\d|\b(pch|pc1|pca|chg|ch1|cch|cca)$"
    r"|\b(growth|per ?cent|yoy|qoq)\b|%",
    "an index": r"^[a-z]\d{3}r[adg]\d|^gdp(def|ctpi)|\bnbd\d|\b(index|deflator)\b|= ?100\b",
    "GDP per head": r"\bper (capita|head|person)\b",
    _REAL: r"^[a-z]\d{3}rx\d|^(gdpc1|gdpca|gdppot|r ?gdp|ngdpr|clv)"
    r"|\b(real|constant|chained|volume|cvm|ppp)\b",
}


@dataclass(frozen=True)
class GdpMapping(TableMapping):
    annualised: bool | None = None

    def arguments(self) -> Iterator[str]:
        yield from super().arguments()
        yield from {True: ["--annualised"], False: ["--not-annualised"], None: []}[self.annualised]


@dataclass
class GdpFile:
    given: GdpMapping
    source: Sheet
    sheets: Sequence[Sheet]
    columns: dict[str, str]
    """Its column for each of ours that is found."""

    @property
    def is_across(self) -> bool:
        """Whether it has a column for each year, as the World Bank's files do."""
        return "quarter" not in self.columns and any(map(_ACROSS.fullmatch, self.source.columns))


@dataclass
class GdpSeries:
    sheet: Sheet
    """A row for each period, in our columns."""
    labels: list[str]
    """What the file calls this very series."""
    titles: list[str]
    """What else it says, which may be about more than this series."""
    remarks: list[str] = field(default_factory=list)


def other_than_nominal(caption: str) -> str:
    """Returns what a caption says that its series is, unless that may be nominal GDP."""
    words = words_of(caption)
    kinds = (kind for kind, pattern in _NOT_NOMINAL.items() if re.search(pattern, words))
    return next((kind for kind in kinds if kind != _REAL or not _NOMINAL.search(words)), "")


def open_gdp(data: bytes, name: str, given: GdpMapping | None = None) -> GdpFile:
    given = given or GdpMapping()
    headers = given.headers()

    def score(theirs: Sequence[str]) -> int:
        years = [int(match[1]) for match in map(_ACROSS.fullmatch, theirs) if match]
        described = not {*_COUNTRIES, *_SERIES}.isdisjoint(theirs)
        across = years and (described or any(b == a + 1 for a, b in pairwise(years)))
        period = 4 if across or set(_PERIODS[:-1]) & set(theirs) else 3 * ("title" in theirs)
        return period + bool(period and set(_VALUES) & set(theirs)) + 6 * len(headers & set(theirs))

    def rank(sheet: Sheet) -> tuple[int, ...]:
        captions = [sheet.title, *sheet.preamble, *sheet.headers.values()]
        is_other = any(map(other_than_nominal, captions))
        is_nominal = any(_NOMINAL.search(words_of(one)) for one in captions)
        points = score(sheet.columns)
        return bool(points), not sheet.hidden, is_nominal or not is_other, points, is_nominal

    try:
        sheets = read_sheets(data, name, score)
        source = given.chosen_sheet(sheets) or max(sheets, key=rank)
        return GdpFile(given, source, sheets, _columns(source, given))
    except TableError as error:
        raise BadRows([str(error)]) from None


def _columns(sheet: Sheet, given: GdpMapping) -> dict[str, str]:
    said = given.given_columns(sheet, READ)
    if "date" in said:
        said["quarter"] = said.pop("date")
    free = [one for one in sheet.columns if one not in said.values()]
    found: dict[str, str] = {one: one for one in ("year", "unit", "currency") if one in free}
    periods = [
        one for one in _PERIODS if one in free and (one == "quarter" or not said.get("year"))
    ]
    # A dataframe is saved with no header over its index.
    periods += [one for one in free[:1] if one == "column_1" and len(free) == 2]
    found["quarter"] = next(iter(periods), said.get("year", ""))
    described = {*periods, *found.values(), *_COUNTRIES, *_SERIES, *given.headers()}
    others = [one for one in free if one not in described]
    if len(others) > 1:
        others = [one for one in others if not one.startswith("column_")]
    if len(others) > 1:
        nominal = (one for one in others if not other_than_nominal(sheet.headers[one]))
        others = [one for one in _VALUES if one in others][:1] or list(filter(_GDP.search, nominal))
    found["gdp"] = others[0] if len(others) == 1 else ""
    return {ours: theirs for ours, theirs in (found | said).items() if theirs}


def series_in(file: GdpFile, country: Country) -> GdpSeries:
    """Returns the country's one series of GDP, or raises `TableError`."""
    source, columns, given = file.source, file.columns, file.given
    source.check(columns.values())
    if not file.is_across and "quarter" not in columns:
        raise TableError(
            f"{source.name} needs a column named quarter, date or year, and one named gdp. Say "
            f"which they are (--column): it has {named([*source.headers.values()])}."
        )
    if not file.is_across and "gdp" not in columns:
        raise TableError(
            f"{source.name}: say which column is nominal GDP (--column gdp=HEADER). "
            f"It has {named([*source.headers.values()])}."
        )
    kept, remarks = _of_country(given.kept(source, columns), country, file)
    kept, labels = _one_series(kept, country)
    if file.is_across:
        sheet = _down(kept)
    else:
        sheet = kept.renamed(columns)
        labels.append(sheet.headers["gdp"])
        labels += _descriptions(
            sheet.headers["gdp"], [one for one in file.sheets if one is not source]
        )
    if columns.get("quarter") in _ONS:
        notes = {row.shown("quarter").lower(): row.shown("gdp") for row in sheet.rows}
        labels += [*source.preamble, f"({notes.get('unit', '')})", notes.get("preunit", "")]
        dated = (row for row in sheet.rows if row.shown("quarter")[:1].isdigit())
        sheet = sheet.with_rows((row.number, row.cells) for row in dated)
    sheet = translated(sheet, given.codes(sheet, READ, lambda column, *_: column in columns))
    titles = [*reversed(source.preamble), source.title, *_repeats(kept, columns.get("gdp", ""))]
    return GdpSeries(sheet, labels, titles, [*remarks, *source.remarks])


def publisher(file: GdpFile) -> str:
    """Returns ONS or DOSM for a file in the layout of either, whose quarters are not annualised."""
    sheet = file.source
    if file.columns.get("quarter") in _ONS:
        return "ONS"
    return "DOSM" * ("date" in sheet.columns and "abs" in map(code_key, codes_in(sheet, "series")))


def _descriptions(code: str, sheets: Sequence[Sheet]) -> Iterator[str]:
    """Yields what FRED's workbooks say of a series, on their README sheet after its code."""
    for sheet in (one for one in sheets if one.title == "README"):
        rows = (" ".join(map(row.shown, row.cells)) for row in sheet.rows)
        lines = (*sheet.preamble, " ".join(sheet.headers.values()), *rows)
        yield from (line for line in lines if line.startswith(f"{code} "))


def _repeats(sheet: Sheet, column: str) -> Iterator[str]:
    """Yields the headers of the columns from which this one was put together."""
    for other, header in sheet.headers.items():
        same = {
            row.cells[other] == row.cells.get(column) for row in sheet.rows if other in row.cells
        }
        if other != column and same == {True}:
            yield header


def _only(sheet: Sheet, column: str, values: Sequence[str]) -> Sheet:
    return TableMapping(where=[(column, one) for one in values]).kept(sheet, {})


def _of_country(sheet: Sheet, country: Country, file: GdpFile) -> tuple[Sheet, list[str]]:
    column = next((one for one in _COUNTRIES if one in sheet.columns), "")
    places = [place for place in codes_in(sheet, column) if place]
    codes = {
        place: known.alpha2 for place in places if (known := iso3166.countries.get(place, None))
    }
    if own := [one for one in places if country.code == codes.get(one) or one == country.name]:
        return _only(sheet, column, own), []
    is_chosen = not file.given.headers().isdisjoint(_COUNTRIES)
    if len(places) > 1 or (places and file.is_across and not is_chosen):
        header = sheet.headers[column]
        raise TableError(
            f"{sheet.name} has no row for {country.name}, the corpus's country. Choose the row to "
            f'keep (--where "{header}={places[0]}"): it has {named(places)}.'
        )
    return sheet, [f"This is the GDP of {place}, not of {country.name}." for place in codes]


def _one_series(sheet: Sheet, country: Country) -> tuple[Sheet, list[str]]:
    column = next((one for one in _SERIES if one in sheet.columns), "")
    every = names = [name for name in codes_in(sheet, column) if name]
    for is_wanted in (
        lambda name: not other_than_nominal(name),
        lambda name: _GDP.match(name.lower()),
        lambda name: stated_currency([name]) in ("", country.currency),
        lambda name: "current lcu" in name.lower(),
    ):
        names = list(filter(is_wanted, names)) or names
    if len(names) > 1 and not all(map(other_than_nominal, names)):
        raise TableError(
            f"{sheet.name} holds several series: {named(every)}. Choose the rows of nominal GDP "
            f'(--where "{sheet.headers[column]}=...").'
        )
    return (_only(sheet, column, names[:1]) if len(every) > 1 else sheet), names[:1]


def _down(sheet: Sheet) -> Sheet:
    """Turns the periods of a table that has them across into rows."""
    periods = {
        column: "".join(match.groups(""))
        for column in sheet.columns
        if (match := _ACROSS.fullmatch(column))
    }
    rows = [row for row in sheet.rows if not periods.keys().isdisjoint(row.cells)]
    if len(rows) > 1:
        raise TableError(f"{sheet.name} has {len(rows):,} rows. Choose that of GDP (--where).")
    cells = (
        (row.number, {"quarter": period, "gdp": row.cells[column]})
        for row in rows
        for column, period in periods.items()
        if column in row.cells
    )
    return sheet.with_rows(cells, headers={"quarter": "the period", "gdp": "GDP"})
