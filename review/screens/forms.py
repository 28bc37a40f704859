"""Reads the values of a query or a form, whatever they hold."""

import re

from django.http import QueryDict

from extraction.errors import Refused


def text_in(values: QueryDict, name: str) -> str:
    # PostgreSQL can neither store nor search for a null character.
    return str(values.get(name, "")).replace("\0", "").strip()


def as_number(text: str) -> int | None:
    return int(text) if re.fullmatch(r"[0-9]{1,15}", text) else None


def number_in(values: QueryDict, name: str) -> int | None:
    return as_number(text_in(values, name))


def numbers_in(values: QueryDict, name: str) -> list[int]:
    return [number for text in values.getlist(name) if (number := as_number(text)) is not None]


def year_in(values: QueryDict) -> int | None:
    """The year that a person typed, which may be left empty but not mistyped."""
    year = number_in(values, "year")
    if year is None and (typed := text_in(values, "year")):
        raise Refused(f"“{typed}” is not a year. Write four digits, or leave it empty.")
    return year
