"""Small files to import, and an import that also does the worker's part."""

import io
import zipfile
from functools import partial

import pymupdf

from extraction.ingest.discovery import InputFile
from extraction.ingest.intake import take_in
from tests.factories import work

ACT = "The Harbour Duty Act of 1964 reduced the tax on cargo by 5 percent, effective July 1, 1964."


def pdf(*pages, scanned=(), **saving):
    """A PDF of these pages. Those whose numbers are in `scanned` are only pictures."""
    document = pymupdf.open()
    for number, text in enumerate(pages, 1):
        page = document.new_page(width=420, height=420)
        assert page.insert_textbox((30, 30, 390, 400), text, fontsize=12) >= 0
        if number in scanned:
            picture = page.get_pixmap(dpi=150)
            document.delete_page(-1)
            page = document.new_page(width=420, height=420)
            page.insert_image(page.rect, pixmap=picture)
    return document.tobytes(deflate=True, **saving)


def partly_faded_scan():
    """A scanned page with one clear paragraph, and one too faint for OCR."""
    with pymupdf.open(stream=pdf(ACT)) as typed, pymupdf.open() as scan:
        typed[0].insert_textbox((30, 200, 390, 400), ACT * 3, fontsize=12, color=(0.82,))
        page = scan.new_page(width=420, height=420)
        page.insert_image(page.rect, pixmap=typed[0].get_pixmap(dpi=150))
        return scan.tobytes()


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def offer(corpus, files):
    """Take in {path: content}, and leave the reading to be done."""
    sources = []
    for path, content in files.items():
        data = content.encode() if isinstance(content, str) else content
        sources.append(InputFile(path, len(data), partial(io.BytesIO, data), "/" not in path))
    return take_in(corpus=corpus, sources=sources)


def imported(corpus, files):
    intake = offer(corpus, files)
    work()
    return intake


def one(corpus, name, content):
    return corpus.documents.get(pk=imported(corpus, {name: content}).files[0].document.pk)


def fresh(document):
    document.refresh_from_db()
    return document
