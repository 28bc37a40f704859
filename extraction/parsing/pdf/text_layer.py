"""Reads and draws pages with PyMuPDF. This runs in a child process (`sandbox`)."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pymupdf

from extraction.parsing.file_types import is_cut_short
from extraction.parsing.layout.lines import RawWord
from extraction.parsing.layout.reading_order import lay_out
from extraction.parsing.normalise import storable
from extraction.parsing.pages import Cause, Contents, Limits, ReadError, ReadPage
from extraction.parsing.pdf.garbled_text import is_garbled
from extraction.parsing.pdf.typography import printed_words

_FLAGS = (
    pymupdf.TEXTFLAGS_WORDS & ~pymupdf.TEXT_PRESERVE_LIGATURES
    # The lines that strike words out, collected so that they divide no line of text.
    | pymupdf.mupdf.FZ_STEXT_COLLECT_VECTORS
    | pymupdf.mupdf.FZ_STEXT_LAZY_VECTORS
)
_REOPEN_AFTER = 250
"""The pages read before the file is reopened, as an open document keeps all that it has parsed."""
_FEW_WORDS = 15
"""A scan may carry this much real text: an archive's stamp, or a page number."""
_MOST_PIXELS = 25_000_000
_UNMAPPED_LEADER = re.compile("\ufffd{3,}")

pymupdf.TOOLS.mupdf_display_errors(False)


def read(path: Path, limits: Limits) -> Iterator[Contents | ReadPage]:
    """Yields the file's `Contents`, without pages, and then each page."""
    document = open_document(path)
    try:
        count = document.page_count
        limits.check_pages(count)
        title = storable((document.metadata or {}).get("title") or "").strip()
        note = "The PDF was damaged and has been repaired. Check that no page is missing."
        yield Contents(count, iter(()), title, note if document.is_repaired else "")
        rules = _label_rules(document)
        blank = True
        for number in range(1, count + 1):
            if number % _REOPEN_AFTER == 0:
                pymupdf.TOOLS.store_shrink(100)
                if not document.is_repaired:
                    document.close()
                    document = open_document(path)
            page = _read_page(load_page(document, number, limits), limits)
            blank = blank and not page.text and not page.needs_ocr
            yield replace(page, label=_label(rules, number)) if rules else page
        if blank:
            raise ReadError(Cause.EMPTY, "The PDF is empty: all its pages are blank.")
    finally:
        document.close()
        pymupdf.TOOLS.store_shrink(100)


def render(path: Path, number: int, dpi: int, limits: Limits) -> Iterator[bytes]:
    with open_document(path) as document:
        page = load_page(document, number, limits)
        image = page.get_pixmap(matrix=zoom(page, dpi))
        samples = image.samples
        # Compressing takes most of the time, and a page with no colour needs one channel of three.
        if (grey := samples[::3]) == samples[1::3] == samples[2::3]:
            image = pymupdf.Pixmap(pymupdf.csGRAY, image.width, image.height, grey, False)
        yield image.tobytes("png")


def open_document(path: Path) -> pymupdf.Document:
    try:
        document = pymupdf.open(path, filetype="pdf")
    except pymupdf.FileDataError:
        document = None
    if document is not None and document.needs_pass:
        raise ReadError(
            Cause.ENCRYPTED,
            "The PDF is encrypted with a password. Save a copy without one and import that.",
        )
    # MuPDF mends half a download into a document whose other half is silently missing.
    if (document is None or document.is_repaired) and is_cut_short(path):
        raise ReadError(
            Cause.CORRUPT, "The PDF is corrupt: it stops before its end. Download it again."
        )
    if document is None or (document.is_repaired and not document.page_count):
        raise ReadError(Cause.CORRUPT, "The PDF is corrupt and cannot be opened.")
    if not document.page_count:
        raise ReadError(Cause.EMPTY, "The PDF is empty: it has no pages.")
    return document


def load_page(document: pymupdf.Document, number: int, limits: Limits) -> pymupdf.Page:
    try:
        page: pymupdf.Page = document.load_page(number - 1)
    except (pymupdf.mupdf.FzErrorBase, RuntimeError, ValueError) as error:
        raise ReadError(Cause.CORRUPT, f"The PDF is corrupt: page {number} is missing.") from error
    limits.check_size(page.rect.width, page.rect.height, number)
    return page


def zoom(page: pymupdf.Page, dpi: int) -> pymupdf.Matrix:
    """Returns the scale for a resolution, lowered if the image would exceed `_MOST_PIXELS`."""
    scale = min(dpi / 72, math.sqrt(_MOST_PIXELS / abs(page.rect)))
    return pymupdf.Matrix(scale, scale)


def text_layer(page: pymupdf.Page) -> pymupdf.TextPage:
    # `Page.get_textpage` undoes the page's rotation. This places text just as `render` draws it.
    options = pymupdf.mupdf.FzStextOptions(_FLAGS)
    return pymupdf.TextPage(pymupdf.mupdf.FzStextPage(page.this, options))


def storable_words(words: list[RawWord]) -> list[RawWord]:
    mended = (
        word if word[4].isascii() and word[4].isprintable() else _mended(word) for word in words
    )
    return [word for word in mended if word[4]]


def _mended(word: RawWord) -> RawWord:
    text = _UNMAPPED_LEADER.sub(lambda run: "." * len(run[0]), storable(word[4]))
    return (*word[:4], text.strip(), *word[5:])


def _read_page(page: pymupdf.Page, limits: Limits) -> ReadPage:
    number, (width, height) = page.number + 1, page.rect.br
    unread = ReadPage(number, "", b"", width, height)
    pymupdf.TOOLS.reset_mupdf_warnings()
    try:
        layer = text_layer(page)
    except pymupdf.mupdf.FzErrorBase:
        return replace(unread, needs_ocr="damaged")
    raw = layer.extractText()
    limits.check_characters(len(raw), number)
    if is_garbled(raw):
        return replace(unread, needs_ocr="garbled")
    words = storable_words(printed_words(page, layer))
    if not words and re.search("error|corrupt|cannot", pymupdf.TOOLS.mupdf_warnings()):
        return replace(unread, needs_ocr="damaged")
    if len(words) <= _FEW_WORDS and _is_picture(page, has_text=bool(words)):
        return replace(unread, needs_ocr="scan")
    return lay_out(number, words, width, height)


def _is_picture(page: pymupdf.Page, *, has_text: bool) -> bool:
    """Whether a page's content is in images, or in letters drawn as shapes."""
    drawn = page.get_bboxlog()
    area = sum(abs(pymupdf.Rect(box)) for kind, box in drawn if kind.startswith("fill-im"))
    if has_text:
        # Invisible text comes from an earlier OCR, which found no more than these few words.
        return bool(area > 0.7 * abs(page.rect)) and all(kind != "ignore-text" for kind, _ in drawn)
    return bool(area > 0.02 * abs(page.rect)) or len(drawn) > 20


def _label_rules(document: pymupdf.Document) -> list[tuple[int, str]]:
    try:
        return sorted(document._get_page_labels())
    except (pymupdf.mupdf.FzErrorBase, RuntimeError, ValueError):
        return []


def _label(rules: list[tuple[int, str]], number: int) -> str:
    """Returns a page's PDF label. `Page.get_label` would parse the rules again for each page."""
    try:
        label: str = pymupdf.utils.get_label_pno(number - 1, rules)
    except (IndexError, ValueError):
        return ""
    # PyMuPDF leaves a prefix in UTF-16 as the file's hexadecimal.
    label = re.sub(
        r"<FEFF((?:[0-9A-F]{4})*)>",
        lambda m: bytes.fromhex(m[1]).decode("utf-16-be", "ignore"),
        label,
        flags=re.I,
    )
    return storable(label).strip()[:20]
