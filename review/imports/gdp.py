"""Imports nominal GDP: quarterly at annual rates, as FRED gives it, or annual."""

import re
from decimal import Decimal

from django.db import transaction

from extraction.access import User
from extraction.models import Corpus
from extraction.spreadsheets.periods import Quarter
from extraction.spreadsheets.reader import MissingColumns, Row, Sheet, TableError, read_sheet
from extraction.spreadsheets.writer import plain_number
from review.coding.decisions import currencies
from review.decisions.log import deciding
from review.imports.read_shocks import BadRows
from review.method.terms import Unit
from review.models.shocks import Gdp
from review.series.current import count

_PERIODS = ("quarter", "observation_date", "date", "period", "time_period", "time", "year")
_VALUES = dict.fromkeys(("nominal_gdp", "gdp_nominal", "ngdp", "gdpa", "value", "obs_value"), "gdp")
_REAL = re.compile(r"gdpc1|gdpca|r ?gdp.*|ngdpr.*|clv.*|.*\breal\b.*")


def read_gdp(
    data: bytes, name: str, unit: Unit = Unit.BILLIONS, currency: str = ""
) -> dict[Quarter, Decimal]:
    """Returns GDP by quarter, in billions. An annual figure is used for all four quarters."""
    try:
        sheet, period = _sheet(data, name)
        column = _value_column(sheet)
        rows = [row for row in sheet.rows if row.decimal(column) is not None]
        if not rows:
            raise TableError(f"{name} has no GDP figures.")
        annual = _is_annual(rows, period)
        values: dict[Quarter, Decimal] = {}
        for row in rows:
            value = row.decimal(column)
            if value is None or value < Decimal("1e-9"):
                raise row.error(column, "is not above zero; GDP is a level, not a growth rate")
            if currency and row.text("currency").upper() not in ("", currency):
                raise row.error("currency", f"is not {currency}, the currency of the shocks")
            for quarter in _quarters(row, period, annual):
                if values.setdefault(quarter, value) != value:
                    raise row.error(period, f"gives {quarter} a second, different GDP")
    except TableError as error:
        raise BadRows([str(error)]) from None
    return {quarter: value * unit.in_billions for quarter, value in values.items()}


def _sheet(data: bytes, name: str) -> tuple[Sheet, str]:
    """Returns the sheet and the name of its period column.

    A header that also names GDP is preferred but not required: FRED names it after the series.
    """
    for value in (["gdp"], []):
        try:
            sheet = read_sheet(data, name, required=[_PERIODS, *value], aliases=_VALUES)
        except MissingColumns:
            continue
        return sheet, next(period for period in _PERIODS if period in sheet.columns)
    raise TableError(f"{name} needs a column named quarter, date or year, and one named gdp.")


def _value_column(sheet: Sheet) -> str:
    others = [column for column in sheet.columns if column not in (*_PERIODS, "currency")]
    if "gdp" in others:
        return "gdp"
    if len(others) != 1:
        raise TableError(f"{sheet.name}: name the column of nominal GDP gdp.")
    header = sheet.headers[others[0]]
    if _REAL.fullmatch(others[0].replace("_", " ")):
        raise TableError(f"{sheet.name}: {header} is real GDP, and shocks need nominal GDP.")
    if "million" in others[0]:
        raise TableError(f'{sheet.name}: rename "{header}" to gdp, and choose millions (--unit).')
    return others[0]


def _is_annual(rows: list[Row], period: str) -> bool:
    """Returns whether the periods are years, or all one day of the year, as FRED writes them."""
    try:
        days = [row.loose_date(period) for row in rows]
    except TableError:
        return False
    if any(one and one.month for one in days):
        return False
    anniversaries = {one.day and (one.day.month, one.day.day) for one in days if one}
    return anniversaries == {None} or (len(anniversaries) == 1 < len(rows) and period != "quarter")


def _quarters(row: Row, period: str, annual: bool) -> list[Quarter]:
    if annual and (year := row.year(period)):
        return Quarter(year, 1).through(Quarter(year, 4))
    number = re.fullmatch("[Qq]?([1-4])", row.text("quarter"))
    if number and (year := row.year("year")):
        return [Quarter(year, int(number[1]))]
    if quarter := row.quarter(period):
        return [quarter]
    raise row.error(period, "is empty")


def import_gdp(
    *, corpus: Corpus, data: bytes, name: str, by: User | None, unit: Unit = Unit.BILLIONS
) -> str:
    """Sets GDP for the file's quarters, keeps the others, and returns a message for the user."""
    values = read_gdp(data, name, unit, min(currencies(corpus), default=""))
    return _store(corpus, values, name, by)


@transaction.atomic
def _store(corpus: Corpus, values: dict[Quarter, Decimal], name: str, by: User | None) -> str:
    corpus.lock()
    held = Gdp.of(corpus)
    span = f"{count(len(values), 'quarter')}, {min(values)} to {max(values)}"
    if values.items() <= held.items():
        return f"GDP is unchanged: {span}."
    revised = sum(held.get(quarter, value) != value for quarter, value in values.items())
    summary = f"Imported GDP from {name}: {span}" + (f", {revised} revised" if revised else "")
    stored = {
        str(quarter): plain_number(value) for quarter, value in sorted((held | values).items())
    }
    with deciding(corpus, kind="gdp", by=by, summary=summary) as draft:
        if row := Gdp.objects.filter(corpus=corpus).first():
            draft.update(row, values=stored)
        else:
            draft.create(Gdp(corpus=corpus, values=stored))
    return f"{summary}."
