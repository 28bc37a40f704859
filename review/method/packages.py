"""A budget's package of measures, and the steps by fiscal year that a stated costing implies."""

import re
from collections.abc import Iterable
from datetime import date, datetime
from decimal import Decimal
from typing import NamedTuple
from urllib.parse import urlencode

from extraction.costings import Costing
from extraction.lexicon.countries import Country
from extraction.spreadsheets.values import FIRST_YEAR, LAST_YEAR
from extraction.spreadsheets.writer import plain_number
from review.method import sizes
from review.method.terms import Basis, Unit

FULL_YEAR = ""
"""Stands where a fiscal year's first day would, for a figure that is of no particular year."""
ASSUMED_MONTH = 4
"""When a year such as 2025-26 begins, if the country's file has fiscal years start in January."""
_YEAR = re.compile(r"(?<!\d)(1[7-9]|2[01])\d\d(?!\d)")
_ONE_YEAR = re.compile(r"(?:[A-Za-z]{2} ?)?(\d{4}|\d\d)(\s*[-‐‑–—/]\s*(\d{4}|\d\d)?)?")
# Lines that are pasted into a field arrive with only a space between them.
_NEXT_LEVEL = re.compile(r"[;\n]|(?<!fy|ya),? (?=(?:fy ?|ya ?)?\d[\d/–-]* ?:)", re.IGNORECASE)
_PATH_EXAMPLE = "1982: 38; 1983: 93"

Levels = dict[str, Decimal]
"""Signed amounts by the ISO date on which their fiscal year begins, or by `FULL_YEAR`."""


class Package(NamedTuple):
    name: str
    year: int | None = None
    """Tells apart budgets whose name has no year. It is None for all others."""

    @classmethod
    def of(cls, name: str, year: int | None) -> "Package":
        return cls(name, None if not name or _YEAR.search(name) else year)

    def __str__(self) -> str:
        return f"{self.name} ({self.year})" if self.year else self.name

    @property
    def lookups(self) -> dict[str, object]:
        """What its acts, and their mentions, have in common."""
        return {"package": self.name} | ({} if _YEAR.search(self.name) else {"year": self.year})

    @property
    def query(self) -> str:
        return urlencode({"package": self.name} | ({"year": self.year} if self.year else {}))


def first_day(period: str, country: Country) -> str | None:
    """Returns the key in `Levels` for a period as it is printed, or None unless it is one year."""
    if not period:
        return FULL_YEAR
    if not (match := _ONE_YEAR.fullmatch(period)):
        return None
    year = int(match[1]) if len(match[1]) == 4 else datetime.strptime(match[1], "%y").year
    if match[3] and (int(match[3]) - year) % 100 != 1:
        return None
    if not match[2]:
        return country.fiscal_year_start(year).isoformat()
    start = country.fiscal_year_start(year + (country.fiscal_year_named_for == "end"))
    return date(year, ASSUMED_MONTH if start.month == 1 else start.month, 1).isoformat()


def year_after(day: str) -> str:
    return f"{int(day[:4]) + 1}{day[4:]}"


def year_label(day: str) -> str:
    if day == FULL_YEAR:
        return "Full year"
    return day[:4] if day[5:7] == "01" else f"{day[:4]}-{year_after(day)[2:4]}"


def convert(amount: Decimal, unit: str, to: Unit) -> Decimal:
    return amount * Unit(unit).in_billions / to.in_billions


def levels(costing: Costing, country: Country, unit: Unit) -> Levels:
    """Returns a costing's path in order or, if it has no path, its one figure.

    A full year's figure is preferred to a single year's, which may be for part of that year. A
    single year's figure is no step: "£2bn by 2029-30" does not say when the measure begins.
    """
    found: Levels = {}
    for period, amount in costing.yields:
        if (day := first_day(period, country)) is not None:
            found.setdefault(day, convert(amount, costing.unit, unit))
    path = {day: found[day] for day in sorted(found) if day != FULL_YEAR}
    if len(path) > 1 or not found:
        return path
    return {FULL_YEAR: found[min(found)]}


def is_path(typed: str) -> bool:
    return bool(re.search("[:;]", typed))


def typed_path(typed: str, country: Country, basis: Basis, unit: Unit, currency: str) -> Levels:
    """Reads levels typed as `1982: 38; 1983: 93`, in order. Raises ValueError with the cause."""
    sums: dict[str, str] = {}
    for entry in filter(None, map(str.strip, _NEXT_LEVEL.split(typed))):
        period, _, level = map(str.strip, entry.partition(":"))
        if not (period and level) or ":" in level:
            raise ValueError(f'"{entry}" is not a year and its level. Write {_PATH_EXAMPLE}.')
        day = _typed_year(period, country, basis)
        if day in sums:
            raise ValueError(f"The year {period} is given twice.")
        sums[day] = level
    read = sizes.typed_terms(list(sums.values()), unit, currency)
    return dict(sorted((day, sum(one, Decimal(0))) for day, one in zip(sums, read, strict=True)))


def _typed_year(period: str, country: Country, basis: Basis) -> str:
    try:
        day = first_day(period, country)
    except ValueError:
        day = None
    if not day or not FIRST_YEAR <= int(day[:4]) <= LAST_YEAR:
        raise ValueError(f'"{period}" is not one year. Write 1982, FY1982 or 1982-83.')
    is_bare = bool(re.fullmatch(r"\d{4}", period))
    if basis is Basis.CALENDAR_YEAR:
        if not is_bare:
            raise ValueError(f'"{period}" is not a calendar year. Choose “in a fiscal year”.')
        return f"{period}-01-01"
    if period.isdigit() and basis is not Basis.FISCAL_YEAR and day[5:7] != "01":
        raise ValueError(
            f"{period} could be a calendar year or a fiscal year. Choose which, beside the size."
        )
    return day


def spell_path(path: Levels) -> str:
    """Returns levels as `typed_path` reads them."""
    return "; ".join(f"{year_label(day)}: {plain_number(level)}" for day, level in path.items())


def steps(path: Levels) -> Levels:
    """Returns each year's change from the year before, leaving out the years with none."""
    found, before = {}, Decimal(0)
    for day, level in sorted(path.items()):
        if level != before:
            found[day] = level - before
        before = level
    return found


def peak(amounts: Iterable[Decimal]) -> Decimal:
    return max(amounts, key=abs, default=Decimal(0))
