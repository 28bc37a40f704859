"""Reads single parameters of a request, whatever they hold."""

import re
from typing import TypeVar

from django.http import QueryDict

from review.method.terms import Term

T = TypeVar("T", bound=Term)


def as_text(value: str | None) -> str:
    # PostgreSQL can neither store nor search for a null character.
    return (value or "").replace("\0", "").strip()


def text_in(values: QueryDict, name: str) -> str:
    return as_text(values.get(name))


def term_in(values: QueryDict, name: str, default: T) -> T:
    return next((one for one in type(default) if one == values.get(name)), default)


def as_number(text: str) -> int | None:
    return int(text) if re.fullmatch(r"[0-9]{1,15}", text) else None


def number_in(values: QueryDict, name: str) -> int | None:
    return as_number(text_in(values, name))
