"""Reads a file's GDP as billions at an annual rate, and checks that it can be nominal GDP."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise
from statistics import median

from extraction.lexicon.countries import Country
from extraction.spreadsheets.mapping import codes_in, named
from extraction.spreadsheets.periods import Quarter
from extraction.spreadsheets.reader import Row, TableError
from extraction.spreadsheets.writer import plain_number
from review.imports.captions import settled_unit, stated_currency
from review.imports.faults import BadRows
from review.imports.gdp_kinds import REAL, other_than_nominal, says_gdp, says_nominal
from review.imports.gdp_series import GdpSeries, country_coded, series_in
from review.imports.gdp_table import VALUES, GdpFile
from review.method.units import IN_BILLIONS, words_of

Figures = dict[Quarter, Decimal]

LARGEST_RATE = 50
"""Figures that are all below this, and that jump about, are percentages."""
LARGEST_INDEX = 1000
JUMP = Decimal("1.5")
"""GDP seldom grows or shrinks by this factor from one period to the next."""
SUSPICIOUS_BILLIONS = 100_000
"""Few currencies have a GDP above this, so a file with no unit is more likely in millions."""
_ANNUAL_RATE = re.compile(
    r"(?P<not>\b(not|non)[ -](at )?(an )?)?\b(annual rates?|annuali[sz]ed|saar)\b"
)


def by_year(figures: Figures) -> dict[int, Decimal]:
    """Returns each year's GDP. A part of a year counts only if no year is whole."""
    years = defaultdict(list)
    for quarter, value in sorted(figures.items()):
        years[quarter.year].append(value)
    whole = {year: own for year, own in years.items() if len(own) == 4} or years
    return {year: sum(own, Decimal(0)) / len(own) for year, own in whole.items()}


@dataclass(frozen=True)
class GdpReading:
    values: Figures
    """Billions at an annual rate. An annual figure stands for each of its quarters."""
    currency: str
    how: list[str]
    """Sentences on the unit and the annual rate, and on what settled them."""
    warnings: list[str]

    def in_words(self, billions: Decimal) -> str:
        shown = f"{billions:,.0f}" if billions >= 1000 else plain_number(Decimal(f"{billions:.6g}"))
        return f"{self.currency} {shown} billion a year".strip()

    @property
    def result(self) -> str:
        years = by_year(self.values)
        ends = sorted({min(years), max(years)})
        return " ".join(f"{year}: {self.in_words(years[year])}." for year in ends)


def read_gdp(file: GdpFile, country: Country, currency: str = "") -> GdpReading:
    """Raises BadRows. `currency` is that of the shocks, if there are any."""
    try:
        return _read(file, series_in(file, country), country, currency)
    except TableError as error:
        raise BadRows([str(error)]) from None


def _read(file: GdpFile, series: GdpSeries, country: Country, currency: str) -> GdpReading:
    name = file.source.name
    # DOSM's real GDP has the same layout, and only the file's name tells.
    labels = series.labels + [name] * (file.publisher == "DOSM")
    warnings = list(_kinds(file, labels))
    rows = [row for row in series.sheet.rows if row.text("gdp") != "#N/A"]
    if not (rows := [row for row in rows if row.decimal("gdp") is not None]):
        raise TableError(f"{name} has no GDP figures.")
    anniversary = _anniversary(rows, file)
    quarters, years = _figures(rows, currency, is_annual=bool(anniversary))
    if anniversary and anniversary[0] not in (1, 12):
        warnings.append("Its years may be fiscal years, but each is read as the calendar year.")
    warnings += _shape(file, series.titles, quarters, years)
    captions = [*labels, *series.titles]
    how = [f"It reads the rows of {named(series.picked)}."] * bool(series.picked)
    if abroad := [one for one in series.picked if country_coded(one) not in ("", country.code)]:
        warnings.append(f"This is the GDP of {abroad[-1]}, not of {country.name}.")
    unit = _unit(file, captions, max([*quarters.values(), *years.values()]), how, warnings)
    quarters = _at_annual_rates(file, captions, quarters, years, country, how, warnings)
    figures = {one: value for year, value in years.items() for one in Quarter.of_year(year)}
    values = {one: value * IN_BILLIONS[unit] for one, value in sorted((figures | quarters).items())}
    ours = currency or country.currency
    theirs = stated_currency([*codes_in(series.sheet, "currency"), *captions])
    if ours and theirs not in ("", ours):
        cause = (
            f"is in {theirs}, but the corpus's shocks {'are' if currency else 'will be'} in {ours}."
        )
        if file.is_across:
            raise TableError(f"{name} {cause} Download GDP in current local currency.")
        warnings.append(f"The file {cause}")
    return GdpReading(values, theirs or ours, how, [*warnings, *file.source.remarks])


def _unit(
    file: GdpFile, captions: Sequence[str], largest: Decimal, how: list[str], warnings: list[str]
) -> str:
    """Returns the unit, and adds to `how` and `warnings`."""
    unit, clash = settled_unit(file.given.unit, captions)
    warnings += clash
    if unit:
        how.append(f"The figures are read in {unit}.")
    elif file.publisher == "DOSM":
        unit = "millions"
        how.append("The figures are read in millions, as DOSM gives them.")
    else:
        how.append("The file states no unit, so it is read in billions.")
        if largest > SUSPICIOUS_BILLIONS:
            warnings.append(
                "That is implausibly large for most currencies. Choose its unit (--unit)."
            )
    return unit or "billions"


def _at_annual_rates(
    file: GdpFile,
    captions: Sequence[str],
    quarters: Figures,
    years: Mapping[int, Decimal],
    country: Country,
    how: list[str],
    warnings: list[str],
) -> Figures:
    """Returns the quarters' figures at annual rates, and adds to `how` and `warnings`."""
    annualised, cause = _annualised(file, captions, quarters, years)
    if quarters and annualised is False:
        quarters = {quarter: 4 * value for quarter, value in quarters.items()}
        how.append(f"Its quarters are not annualised{cause}, so each is multiplied by four.")
    elif quarters:
        how.append(f"Its quarters are taken to be at annual rates{cause}.")
    is_usual = country.code == "US" and file.columns.get("gdp") in VALUES
    if quarters and annualised is None and not is_usual:
        warnings.append(
            "The file does not say whether its quarters are at annual rates, and few series but US "
            "headline GDP are. If each is three months' output, say so (--not-annualised)."
        )
    if not Decimal("0.5") < (_ratio(quarters, years) or 1) < 2:
        warnings.append("Its quarters, as read, differ from its own years by a factor of four.")
    return quarters


def _kinds(file: GdpFile, captions: Sequence[str], *, refuse: bool = True) -> Iterator[str]:
    """Refuses what is not nominal GDP, or only warns of it if the user has chosen its column."""
    if caption := next(filter(other_than_nominal, captions), ""):
        kind = other_than_nominal(caption)
        cause = f"“{caption[:100]}” is {kind}, and shocks need the level of nominal GDP."
        if refuse and "gdp" not in file.given.columns:
            raise TableError(f"{file.source.name}: {cause}")
        yield cause


def _anniversary(rows: list[Row], file: GdpFile) -> tuple[int, int] | None:
    """Returns the month and day of every period, if they are years dated as FRED dates them."""
    try:
        dates = [row.loose_date("quarter") for row in rows]
    except TableError:
        return None
    days = {(one.day.month, one.day.day) if one and one.day else None for one in dates}
    return (
        days.pop()
        if len(days) == 1 < len(rows) and file.columns.get("quarter") != "quarter"
        else None
    )


def _figures(
    rows: list[Row], currency: str, *, is_annual: bool
) -> tuple[Figures, dict[int, Decimal]]:
    """Returns the quarters' figures and the years', as the file has them."""
    found: dict[Quarter | int, Decimal] = {}
    for row in rows:
        value = row.decimal("gdp")
        if value is None or value < Decimal("1e-9"):
            raise row.error("gdp", "is not above zero; GDP is a level, not a growth rate")
        if currency and row.text("currency").upper() not in ("", currency):
            raise row.error("currency", f"is not {currency}, the currency of the shocks")
        if not (period := row.year("quarter") if is_annual else row.period()):
            raise row.error("quarter", "is empty")
        if found.setdefault(period, value) != value:
            raise row.error("quarter", f"gives {period} a second, different GDP")
    return (
        dict(sorted((one, value) for one, value in found.items() if isinstance(one, Quarter))),
        dict(sorted((one, value) for one, value in found.items() if isinstance(one, int))),
    )


def _shape(
    file: GdpFile, titles: Sequence[str], quarters: Figures, years: Mapping[int, Decimal]
) -> Iterator[str]:
    """Refuses or warns of figures that behave like rates or an index, whatever their header."""
    name, is_chosen = file.source.name, "gdp" in file.given.columns
    every = [*quarters.values(), *years.values()]
    largest = max(every)
    # A title may mention growth in passing, or be about other columns too.
    telling = [one for one in titles if largest < LARGEST_INDEX or "GDP" in other_than_nominal(one)]
    if not says_nominal(file.source.headers.get(file.columns.get("gdp", ""), "")):
        is_real = any(other_than_nominal(one) == REAL and says_gdp(one) for one in telling)
        yield from _kinds(file, telling, refuse=is_real)
    steps = [(str(b), quarters[b] / quarters[a]) for a, b in pairwise(quarters) if b - a == 1]
    steps += [(str(b), years[b] / years[a]) for a, b in pairwise(years) if b - a == 1]
    jumps = [(period, factor) for period, factor in steps if not 1 / JUMP <= factor <= JUMP]
    if largest < LARGEST_RATE and 8 * sum(factor < 1 for _, factor in jumps) > len(steps):
        cause = "Small figures that rise and fall so sharply are a growth rate, not GDP's level."
        if not is_chosen:
            raise TableError(f"{name}: {cause}")
        yield cause
    elif jumps:
        period, factor = jumps[0]
        yield f"GDP changes by a factor of {factor:.3g} in {period}. Does the unit change there?"
    has_base = any(abs(one - 100) < 0.005 for one in (by_year(quarters) | dict(years)).values())
    if len(every) > 1 and (has_base or 100 in every):
        yield "One period's figure is exactly 100, as in an index. Shocks need GDP in money."


def _ratio(quarters: Figures, years: Mapping[int, Decimal]) -> Decimal | None:
    """Returns how a quarter compares with its year, or with the last, if the file has both."""
    ratios = [
        value / year
        for quarter, value in quarters.items()
        if (year := years.get(quarter.year) or years.get(quarter.year - 1))
    ]
    return median(ratios) if ratios else None


def _annualised(
    file: GdpFile, captions: Sequence[str], quarters: Figures, years: Mapping[int, Decimal]
) -> tuple[bool | None, str]:
    """Returns whether the quarters are at annual rates, if anything tells, and what does."""
    if file.given.annualised is not None:
        return file.given.annualised, ""
    if ratio := _ratio(quarters, years):
        return ratio > Decimal("0.5"), ", as its years show"
    for match in filter(None, (_ANNUAL_RATE.search(words_of(one)) for one in captions)):
        return not match["not"], ", as it says"
    return (False, f", as in all {file.publisher} files") if file.publisher else (None, "")
