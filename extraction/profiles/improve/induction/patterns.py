"""Builds patterns from examples of text."""

import re
from collections.abc import Sequence
from itertools import takewhile

_TOKEN = re.compile(r"\d+|[^\W\d_]+|\S")


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(text)


def shape(text: str) -> tuple[str, ...]:
    return tuple("0" if token.isdigit() else token for token in tokens(text))


def common_start(shapes: Sequence[tuple[str, ...]]) -> tuple[str, ...]:
    columns = takewhile(lambda column: len(set(column)) == 1, zip(*shapes, strict=False))
    return tuple(column[0] for column in columns)


def pattern_of(shaped: Sequence[str], gap: str = " *") -> str:
    """Returns a pattern for the tokens, with any digits for a number and `gap` between them."""
    return gap.join(r"\d+" if token.isdigit() else re.escape(token) for token in shaped)


def name_of(purpose: str, text: str) -> str:
    return "-".join([purpose.replace("_", "-"), *re.findall("[a-z]{2,}", text.lower())[:4]])[:60]
