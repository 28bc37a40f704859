"""Lists and unpacks a PDF's attachments or portfolio files. This runs in a child process."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import pymupdf
from pymupdf import mupdf

from extraction.parsing.normalise import storable
from extraction.parsing.pdf.text_layer import open_document

_BLOCK = 2**20
_DOCUMENT = re.compile(r"\.(pdf|txt|md|html?|docx?|rtf|odt|xlsx?|ods|csv|zip)$", re.IGNORECASE)


def attached(path: Path) -> Iterator[str]:
    """Yields the names of the documents attached to a PDF or to its pages."""
    with open_document(path) as document, suppress(mupdf.FzErrorBase):
        # Damage here is no reason to refuse the PDF's own pages.
        for files in (_embedded(document), _pinned(document)):
            yield from filter(_DOCUMENT.search, map(_name, files))


def contents(path: Path) -> Iterator[list[tuple[str, int]]]:
    """Yields one list: the name and declared size of each file, if the PDF is a portfolio."""
    with open_document(path) as document:
        is_portfolio = document.xref_get_key(document.pdf_catalog(), "Collection")[0] != "null"
        yield [(_name(file), _size(file)) for file in (_embedded(document) if is_portfolio else ())]


def unpack(path: Path, folder: Path, file_bytes: int, total_bytes: int) -> Iterator[int | None]:
    """Writes each file under its index in `contents`, and yields its size, or None if damaged.

    A declared size may be false, so writing stops just past either limit.
    """
    with open_document(path) as document:
        for index, file in enumerate(_embedded(document)):
            size = 0
            try:
                stream = mupdf.pdf_open_stream(_stream(file))
                with (folder / str(index)).open("wb") as copy:
                    while size <= min(file_bytes, total_bytes) and (block := _block(stream)):
                        size += copy.write(block)
            except mupdf.FzErrorBase:
                yield None
            else:
                yield size
            total_bytes -= size


def _block(stream: mupdf.FzStream) -> bytes:
    block = bytearray(_BLOCK)
    return bytes(block[: mupdf.fz_read(stream, mupdf.python_mutable_buffer_data(block), _BLOCK)])


def _embedded(document: pymupdf.Document) -> Iterator[mupdf.PdfObj]:
    """Yields the embedded files. PyMuPDF's own list misses those in a nested name tree.

    Large portfolios have such trees.
    """
    tree = mupdf.pdf_load_name_tree(
        mupdf.pdf_specifics(document.this), mupdf.pdf_new_name("EmbeddedFiles")
    )
    for index in range(mupdf.pdf_dict_len(tree)):
        yield mupdf.pdf_dict_get_val(tree, index)


def _pinned(document: pymupdf.Document) -> Iterator[mupdf.PdfObj]:
    pdf = mupdf.pdf_specifics(document.this)
    for number in range(document.page_count):
        notes = mupdf.pdf_dict_gets(mupdf.pdf_lookup_page_obj(pdf, number), "Annots")
        for index in range(mupdf.pdf_array_len(notes)):
            file = mupdf.pdf_dict_gets(mupdf.pdf_array_get(notes, index), "FS")
            if mupdf.pdf_is_dict(file):
                yield file


def _name(file: mupdf.PdfObj) -> str:
    names = (mupdf.pdf_to_text_string(mupdf.pdf_dict_gets(file, key)) for key in ("UF", "F"))
    return storable(next(filter(None, names), "unnamed"))[-255:]


def _stream(file: mupdf.PdfObj) -> mupdf.PdfObj:
    stream = mupdf.pdf_dict_getp(file, "EF/F")
    return stream if mupdf.pdf_is_stream(stream) else mupdf.pdf_dict_getp(file, "EF/UF")


def _size(file: mupdf.PdfObj) -> int:
    return max(int(mupdf.pdf_to_int64(mupdf.pdf_dict_getp(_stream(file), "Params/Size"))), 0)
