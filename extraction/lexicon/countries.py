"""Loads what differs by country from its data file."""

import re
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache

from extraction.lexicon.languages import Language, available_languages, load_language
from extraction.lexicon.toml_files import DataFileError, Stamp, TomlTable, code_of, paths, stamp

__all__ = [
    "Country",
    "DataFileError",
    "Language",
    "available_countries",
    "available_languages",
    "load_country",
    "load_language",
]

GENERIC = "XX"
"""The code of the generic parliamentary country, whose file supplies the defaults."""
_KEYS = (
    "name",
    "currency",
    "languages",
    "announcements_count",
    "fiscal_year_starts",
    "fiscal_year_named_for",
    "earlier_fiscal_years",
    "other_governments",
    "first_legislature",
    "legislature_years",
)


@dataclass(frozen=True)
class Country:
    code: str
    name: str = ""
    currency: str = ""
    """ISO 4217, or empty when the country has no file."""
    languages: tuple[str, ...] = ()
    announcements_count: bool = True
    """Whether a measure announced in the budget speech is an act."""
    fiscal_year_starts: int = 1
    fiscal_year_named_for: str = "start"
    earlier_fiscal_years: tuple[tuple[int, int], ...] = ()
    """The last fiscal year of each earlier rule, and the month in which its years began."""
    other_governments: tuple[str, ...] = ()
    first_legislature: int = 0
    legislature_years: int = 0
    """A legislature's term. With `first_legislature` it dates a law number such as 89-44.

    Both are zero where law numbers give no date.
    """
    has_file: bool = True

    def fiscal_year_start(self, year: int) -> date:
        """Returns the first day of the fiscal year that bears this number."""
        earlier = (month for until, month in self.earlier_fiscal_years if year <= until)
        month = next(earlier, self.fiscal_year_starts)
        return date(year - (month > 1 and self.fiscal_year_named_for == "end"), month, 1)


def load_country(code: str) -> Country:
    """Returns a country's rules. A two-letter code with no file gets the generic country's."""
    code = code.strip().upper()
    if not re.fullmatch("[A-Z]{2}", code):
        raise DataFileError(f'"{code}" is not a country code. Use two letters, such as US or MY.')
    generic = _read(Country(GENERIC), stamp("countries", GENERIC))
    if code == GENERIC:
        return generic
    name = load_language("en").countries.get(code, (code,))[0]
    files = stamp("countries", code)
    return _read(replace(generic, code=code, name=name, has_file=bool(files)), files)


def available_countries() -> list[Country]:
    """Returns the countries that have a file, by name, with the generic one last."""
    for path in paths("countries"):
        if not re.fullmatch("[A-Za-z]{2}", code_of(path)):
            raise DataFileError(f"{path}: name the file by the country's code, such as NZ.toml.")
    countries = map(load_country, set(map(code_of, paths("countries"))))
    return sorted(countries, key=lambda country: (country.code == GENERIC, country.name))


@lru_cache(maxsize=64)
def _read(country: Country, files: Stamp) -> Country:
    for path, _, _ in files:
        country = _lay_over(country, TomlTable.read(path))
    return country


def _lay_over(earlier: Country, file: TomlTable) -> Country:
    file.allow_only(_KEYS)
    currency = file.get("currency", str, earlier.currency).upper()
    if not re.fullmatch("([A-Z]{3})?", currency):
        file.refuse("currency", "must be a three-letter code, such as USD")
    languages = tuple(code.lower() for code in file.words("languages", earlier.languages))
    if not languages:
        file.refuse("languages", 'must name at least one, such as ["en"]')
    for code in languages:
        if not stamp("languages", code):
            file.refuse("languages", f'names "{code}", but there is no languages/{code}.toml')
    named_for = file.get("fiscal_year_named_for", str, earlier.fiscal_year_named_for)
    if named_for not in ("start", "end"):
        file.refuse("fiscal_year_named_for", 'must be "start" or "end"')
    return replace(
        earlier,
        name=file.get("name", str, "").strip() or earlier.name,
        currency=currency,
        languages=languages,
        announcements_count=file.get("announcements_count", bool, earlier.announcements_count),
        fiscal_year_starts=_month(file, "fiscal_year_starts", earlier.fiscal_year_starts),
        fiscal_year_named_for=named_for,
        earlier_fiscal_years=_earlier_rules(file, earlier.earlier_fiscal_years),
        other_governments=file.phrases("other_governments", earlier.other_governments),
        first_legislature=file.get("first_legislature", int, earlier.first_legislature),
        legislature_years=file.get("legislature_years", int, earlier.legislature_years),
    )


def _month(file: TomlTable, key: str, default: int | None) -> int:
    month = file.get(key, int, default)
    if not 1 <= month <= 12:
        file.refuse(key, "must be a month's number, from 1 to 12")
    return month


def _earlier_rules(
    file: TomlTable, default: tuple[tuple[int, int], ...]
) -> tuple[tuple[int, int], ...]:
    key = "earlier_fiscal_years"
    if key not in file.values:
        return default
    rules = []
    for row in file.get(key, list, None):
        if not isinstance(row, dict):
            file.refuse(key, "must look like [{ until = 1976, starts = 7 }]")
        rule = TomlTable(file.path, row, f"{key}.")
        rule.allow_only(("until", "starts"))
        rules.append((rule.get("until", int, None), _month(rule, "starts", None)))
    return tuple(sorted(rules))
