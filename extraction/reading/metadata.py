"""A document's title and date of publication, from its name and first pages."""

import re
from collections.abc import Sequence
from pathlib import PurePath
from typing import NamedTuple

FIRST_PAGES = 8


class Details(NamedTuple):
    title: str
    year: int | None
    month: int | None


def infer_details(name: str, pages: Sequence[str], declared_title: str = "") -> Details:
    stem = PurePath(name).stem
    match = re.search(r"(?<!\d)(19|20)\d\d(?!\d)", " ".join([stem, *pages]))
    return Details(stem.replace("_", " "), int(match[0]) if match else None, None)
