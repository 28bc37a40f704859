"""Text files as pages, whatever their encoding and line ends."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path

import charset_normalizer

from extraction.reading.asides import page_cuts
from extraction.reading.characters import storable
from extraction.reading.pages import Cause, Contents, Limits, ReadError, ReadPage

PAGE_CHARACTERS = 3000
"""About a printed page: the length to aim for when a file marks no pages."""

_BLOCK = 2**18
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_CONTROL = re.compile("[\x01-\x08\x0e-\x1f]")
_OTHER_LINE_ENDS = re.compile("\r+\n|[\r\x0b\x85\u2028\u2029]")
_BREAKS = [re.compile(pattern) for pattern in (r"\n\s*\n", r"[.!?:] *\n", r"\n", r"\. ", r"\s")]


def read_text(path: Path, limits: Limits) -> Contents:
    encoding = _encoding(path)
    marked = any("\f" in block for block in _blocks(path, encoding))

    def texts() -> Iterator[str]:
        blocks = _blocks(path, encoding)
        return _marked_pages(blocks, limits) if marked else _chosen_pages(blocks)

    count, inked = 0, False
    for count, text in enumerate(texts(), 1):
        limits.check_pages(count)
        limits.check_characters(len(text), count)
        inked = inked or bool(text.strip())
    if not inked:
        raise ReadError(Cause.EMPTY, "The file is empty: it holds no text.")
    note = (
        "This text file marks no pages, so Shockbook divided it at paragraph breaks. "
        "Its page numbers are not those of the printed document."
    )
    pages = (ReadPage(n, text, cuts=page_cuts(text)) for n, text in enumerate(texts(), 1))
    return Contents(count, pages, note="" if marked or count == 1 else note)


def _encoding(path: Path) -> str:
    with path.open("rb") as file:
        head = file.read(_BLOCK)
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    # UTF-16 with no mark: Latin script leaves every other byte zero.
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 and min(even, odd) < len(head) / 20:
        return "utf-16-be" if even > odd else "utf-16-le"
    if len(_CONTROL.findall(head.decode("latin-1"))) > len(head) / 20 + 2:
        raise ReadError(Cause.MISLABELLED, "This is not a text file, although it is named as one.")
    sound = broken = 0
    for block in _decoded(path, "utf-8"):
        errors = block.count("\ufffd")
        broken += errors
        sound += len(block) - len(block.encode("ascii", "ignore")) - errors
    if sound >= broken - head.count("\ufffd".encode()):
        return "utf-8"
    # Detectors mistake Western text with a few accents for its neighbours; trust one only where
    # most letters are not ASCII, as in Cyrillic or Greek.
    if len(re.findall(rb"[\x80-\xff]", head)) > len(head) / 3:
        guess = charset_normalizer.from_bytes(head).best()
        return guess.encoding if guess else "cp1252"
    return "cp1252"


def _decoded(path: Path, encoding: str) -> Iterator[str]:
    """Blocks that end at a line end where there is one, so no accent or CR LF is divided."""
    with path.open(encoding=encoding, errors="replace", newline="") as file:
        while block := file.read(_BLOCK):
            yield block + file.readline(_BLOCK)


def _blocks(path: Path, encoding: str) -> Iterator[str]:
    for block in _decoded(path, encoding):
        *lines, rest = storable(_OTHER_LINE_ENDS.sub("\n", block)).split("\n")
        yield "\n".join([*(line.rstrip(" \t") for line in lines), rest])


def _marked_pages(blocks: Iterator[str], limits: Limits) -> Iterator[str]:
    rest = ""
    for block in blocks:
        *pages, rest = (rest + block).split("\f")
        yield from pages
        if len(rest) > limits.page_characters:
            break
    if rest.strip() or len(rest) > limits.page_characters:
        yield rest


def _chosen_pages(blocks: Iterator[str]) -> Iterator[str]:
    rest = ""
    for block in blocks:
        rest += block
        start = 0
        while len(rest) - start > 2 * PAGE_CHARACTERS:
            end = _page_end(rest, start)
            yield rest[start:end]
            start = end
        rest = rest[start:]
    if rest.strip():
        yield rest


def _page_end(text: str, start: int) -> int:
    """The best kind of break within reach, and of that kind the nearest to a page's length."""
    aim = start + PAGE_CHARACTERS
    for pattern in _BREAKS:
        found = pattern.finditer(text, start + PAGE_CHARACTERS // 3, aim + PAGE_CHARACTERS)
        if ends := [match.end() for match in found]:
            return min(ends, key=lambda end: abs(end - aim))
    return aim
