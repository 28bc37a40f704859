"""Opening a .pdf or .txt file as a stream of pages."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pymupdf

from extraction.reading.pages import LIMITS, Cause, Limits, ReadError, ReadPage
from extraction.reading.words import Box, Word, pack


@dataclass(frozen=True, slots=True)
class Contents:
    count: int
    pages: Iterator[ReadPage]
    """Read as it is consumed, once. It too may raise `ReadError`."""
    title: str = ""
    """The title in the PDF's properties, which is often a file name or nonsense."""
    note: str = ""
    """Something that the user should know, such as that we chose the page breaks."""


def read_file(path: Path, name: str, limits: Limits = LIMITS) -> Contents:
    """Read `path` as the kind of file that the ending of `name` claims, or raise `ReadError`."""
    if not path.stat().st_size:
        raise ReadError(Cause.EMPTY, "The file is empty.")
    if name.lower().endswith(".txt"):
        texts = (
            path.read_text("utf-8-sig", "replace").replace("\0", "").removesuffix("\f").split("\f")
        )
        return Contents(len(texts), (ReadPage(n, text) for n, text in enumerate(texts, 1)))
    try:
        document = pymupdf.open(path, filetype="pdf")
    except pymupdf.FileDataError as error:
        raise ReadError(Cause.CORRUPT, "The PDF is damaged.") from error
    if document.needs_pass:
        raise ReadError(Cause.ENCRYPTED, "The PDF is protected by a password.")
    return Contents(len(document), (read_page(page) for page in document))


def read_page(page: pymupdf.Page, textpage: pymupdf.TextPage | None = None) -> ReadPage:
    text, words, last = "", [], None
    width, height = page.rect.width, page.rect.height
    for *edges, word, block, line, _ in page.get_text("words", textpage=textpage):
        if last:
            text += "\n\n" if block != last[0] else "\n" if line != last[1] else " "
        last = block, line
        r = pymupdf.Rect(edges) * page.rotation_matrix
        box = Box(r.x0 / width, r.y0 / height, r.x1 / width, r.y1 / height)
        words.append(Word(len(text), len(text) + len(word), box))
        text += word.replace("\0", "\ufffd")
    needs = "scan" if not text and page.get_images() else ""
    return ReadPage(page.number + 1, text, pack(words), width, height, "", needs)
