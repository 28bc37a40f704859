"""Reads web pages, Markdown and Word documents as pages, in a child process (`sandbox`).

Markdown and Word become HTML, and HTML becomes paragraphs, which are then divided into pages.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from extraction.parsing.markup.boilerplate import (
    remove_furniture,
    remove_hidden,
    without_small_print,
)
from extraction.parsing.markup.html_tree import MOST_DEPTH, parse
from extraction.parsing.markup.pagination import pages_of
from extraction.parsing.markup.paragraphs import paragraphs_of
from extraction.parsing.pages import Cause, Contents, Limits, ReadError, ReadPage
from extraction.parsing.text_files import text_of

_CALLS_PER_LEVEL = 6
_OPENING = 60
"""The characters of omitted text that are quoted to the user."""
_OWN_PAGES = (
    "This kind of file has no fixed pages, so Shockbook divided it between paragraphs. "
    "Its page numbers are not those of a printed copy."
)


def read(path: Path, kind: str, limits: Limits) -> Iterator[Contents | ReadPage]:
    """Yields the file's `Contents`, without pages, and then each page."""
    sys.setrecursionlimit(_CALLS_PER_LEVEL * MOST_DEPTH)
    title, body = parse(_as_html(path, kind, limits))
    left_out = remove_hidden(body) + (remove_furniture(body) if kind == "html" else [])
    paragraphs = paragraphs_of(body)
    pages = list(pages_of(without_small_print(paragraphs) if kind == "html" else paragraphs))
    if not pages:
        advice = " If a script fills the page in, print it to PDF and import that."
        raise ReadError(
            Cause.EMPTY, "The file is empty: it holds no text." + advice * (kind == "html")
        )
    limits.check_pages(len(pages))
    notes = [_OWN_PAGES] * (len(pages) > 1)
    if left_out:
        notes.append(
            "Long text that is hidden, or marked as part of the site, was left out. "
            f"It begins “{left_out[0].text[:_OPENING]}…”."
        )
    h1 = body.find("h1")
    heading = " ".join(p.text for p in (paragraphs_of(h1) if h1 else []))
    # A site signs its pages, as in "Budget Statement | Treasury".
    if not title or re.fullmatch(rf"{re.escape(heading)} \| \D+", title):
        title = heading
    yield Contents(len(pages), iter(()), title, " ".join(notes))
    for page in pages:
        limits.check_characters(len(page.text), page.number)
        yield page


def _as_html(path: Path, kind: str, limits: Limits) -> str:
    # Each library takes longer to import than most files take to read.
    if kind == "docx":
        from extraction.parsing.markup.word import word_as_html

        return word_as_html(path, limits)
    limits.check_markup(path.stat().st_size)
    if kind == "md":
        from extraction.parsing.markup.markdown import markdown_as_html

        return markdown_as_html(text_of(path))
    return text_of(path)
