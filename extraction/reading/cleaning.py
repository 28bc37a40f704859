"""The cuts and printed labels that only a whole document can show."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from extraction.reading.view import JOIN, Cut, PageText


class Cleaned(NamedTuple):
    number: int
    cuts: tuple[Cut, ...]
    label: str


def clean(
    pages: Callable[[], Iterable[PageText]], labels: dict[int, str] | None = None
) -> Iterator[Cleaned]:
    """Every page's final cuts and label. `pages` is called twice, and gives the pages in order.

    `labels` are the PDF's own, by page number. Cuts and labels from an earlier call may be passed
    back in, so the stored ones will do.
    """
    for page in pages():
        cuts = [cut for cut in page.cuts if cut.kind != JOIN]
        cuts += [Cut(*m.span(), JOIN) for m in re.finditer(r"(?<=[a-z])-(?= *\n[a-z])", page.text)]
        yield Cleaned(page.number, tuple(sorted(cuts)), (labels or {}).get(page.number, ""))
