"""Reads a text file as pages, whatever its encoding and line ends."""

import re
from collections.abc import Iterator
from pathlib import Path

from extraction.decoding import decoded
from extraction.parsing.cleaning.footnotes_and_figures import page_cuts
from extraction.parsing.normalise import storable
from extraction.parsing.pages import Cause, Contents, Limits, ReadError, ReadPage

PAGE_CHARACTERS = 3000
"""About a printed page: the length to aim for when a file marks no pages."""

_OTHER_LINE_ENDS = re.compile("\r+\n|[\r\x0b\x85\u2028\u2029]")
_BREAKS = [re.compile(pattern) for pattern in (r"\n\s*\n", r"[.!?:] *\n", r"\n", r"\. ", r"\s")]


def read_text(path: Path, limits: Limits) -> Contents:
    limits.check_text(path.stat().st_size)
    *lines, rest = storable(text_of(path)).split("\n")
    whole = "\n".join([*(line.rstrip(" \t") for line in lines), rest])
    if not whole.strip():
        raise ReadError(Cause.EMPTY, "The file is empty: it holds no text.")
    marked = "\f" in whole
    texts = whole.split("\f", limits.pages + 1) if marked else list(chosen_pages(whole))
    if not texts[-1].strip():
        texts.pop()
    limits.check_pages(len(texts))
    for number, text in enumerate(texts, 1):
        limits.check_characters(len(text), number)
    note = (
        "This text file marks no pages, so Shockbook divided it at paragraph breaks. "
        "Its page numbers are not those of the printed document."
    )
    pages = (ReadPage(n, text, cuts=page_cuts(text)) for n, text in enumerate(texts, 1))
    return Contents(len(texts), pages, note="" if marked or len(texts) == 1 else note)


def text_of(path: Path) -> str:
    """Returns a file's text with plain line ends, or raises `ReadError`."""
    try:
        return _OTHER_LINE_ENDS.sub("\n", decoded(path.read_bytes()))
    except UnicodeError as error:
        raise ReadError(Cause.MISLABELLED, f"This {error} and import that.") from error


def chosen_pages(text: str) -> Iterator[str]:
    """Divides text that has no page breaks into pages, between paragraphs where possible."""
    start = 0
    while len(text) - start > 2 * PAGE_CHARACTERS:
        end = _page_end(text, start)
        yield text[start:end]
        start = end
    yield text[start:]


def _page_end(text: str, start: int) -> int:
    """Returns the page's end: the break nearest `PAGE_CHARACTERS`, of the best kind in reach."""
    aim = start + PAGE_CHARACTERS
    for pattern in _BREAKS:
        found = pattern.finditer(text, start + PAGE_CHARACTERS // 3, aim + PAGE_CHARACTERS)
        if ends := [match.end() for match in found]:
            return min(ends, key=lambda end: abs(end - aim))
    return aim
