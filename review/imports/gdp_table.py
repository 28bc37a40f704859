"""Opens a file of GDP as it downloads, and finds its sheet and its columns."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from extraction.spreadsheets.mapping import TableMapping, code_key, codes_in
from extraction.spreadsheets.reader import Sheet, TableError, read_sheets
from review.imports.faults import BadRows
from review.imports.gdp_kinds import other_than_nominal, says_gdp, says_nominal

READ = ("quarter", "date", "year", "gdp", "unit", "currency")
# The ONS has no header: its periods stand under the labels of its series' title and code.
ONS = ("cdid", "title")
_PERIODS = ("quarter", "observation_date", "date", "period", "time_period", "time", "year", *ONS)
VALUES = ("gdp", "nominal_gdp", "gdp_nominal", "ngdp", "gdpa", "value", "obs_value")
COUNTRIES = (
    "country_code",
    "ref_area",
    "geo",
    "location",
    "iso3",
    "iso",
    "country",
    "country_name",
)
SERIES = ("indicator_name", "series_name", "series", "indicator", "subject_descriptor")
UNIT_COLUMNS = ("unit", "units", "scale")
ACROSS = re.compile(r"((?:1[89]|20)\d\d)(?:_?(q[1-4]))?(?:_yr\d{4})?")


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
        return "quarter" not in self.columns and any(map(ACROSS.fullmatch, self.source.columns))

    @property
    def publisher(self) -> str:
        """ONS or DOSM for a file in the layout of either, whose quarters are not annualised."""
        if self.columns.get("quarter") in ONS:
            return "ONS"
        series = map(code_key, codes_in(self.source, "series"))
        return "DOSM" * ("date" in self.source.columns and "abs" in series)


def open_gdp(data: bytes, name: str, given: GdpMapping | None = None) -> GdpFile:
    given = given or GdpMapping()
    headers = given.headers()

    def score(theirs: Sequence[str]) -> int:
        years = [int(match[1]) for match in map(ACROSS.fullmatch, theirs) if match]
        described = not {*COUNTRIES, *SERIES, "line"}.isdisjoint(theirs)
        across = years and (described or any(b == a + 1 for a, b in pairwise(years)))
        period = 4 if across or set(_PERIODS[:-1]) & set(theirs) else 3 * ("title" in theirs)
        return period + bool(period and set(VALUES) & set(theirs)) + 6 * len(headers & set(theirs))

    def rank(sheet: Sheet) -> tuple[int, ...]:
        captions = [sheet.title, *sheet.preamble, *sheet.headers.values()]
        is_other = any(map(other_than_nominal, captions))
        is_nominal = any(map(says_nominal, captions))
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
    found: dict[str, str] = {one: one for one in ("year", "currency") if one in free}
    periods = [
        one for one in _PERIODS if one in free and (one == "quarter" or not said.get("year"))
    ]
    # A dataframe is saved with no header over its index.
    periods += [one for one in free[:1] if one == "column_1" and len(free) == 2]
    found["quarter"] = next(iter(periods), said.get("year", ""))
    described = {*periods, *found.values(), *COUNTRIES, *SERIES, *UNIT_COLUMNS, *given.headers()}
    others = [one for one in free if one not in described]
    if len(others) > 1:
        others = [one for one in others if not one.startswith("column_")]
    if len(others) > 1:
        nominal = (one for one in others if not other_than_nominal(sheet.headers[one]))
        others = [one for one in VALUES if one in others][:1] or list(filter(says_gdp, nominal))
    found["gdp"] = others[0] if len(others) == 1 else ""
    return {ours: theirs for ours, theirs in (found | said).items() if theirs}
