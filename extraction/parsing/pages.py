"""The pages and errors that reading a file produces, and the limits on reading."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from extraction.parsing.cleaned_text import Cut

MB = 1000**2


class Cause(StrEnum):
    CORRUPT = "corrupt"
    ENCRYPTED = "encrypted"
    EMPTY = "empty"
    MISLABELLED = "mislabelled"
    OVER_LIMIT = "over_limit"
    NO_LANGUAGE_DATA = "no_language_data"


class ReadError(Exception):
    """A file or a page cannot be read. `str(error)` is a sentence for the user."""

    def __init__(self, cause: Cause, message: str) -> None:
        super().__init__(cause, message)
        self.cause = cause
        self.message = message

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True, slots=True)
class Limits:
    pages: int = 10_000
    page_inches: float = 200
    """The longer side of a page. The PDF format itself stops at 200."""
    page_characters: int = 500_000
    seconds: float = 60
    """The time allowed to open a file, or to read or draw one page of it."""
    ocr_seconds: float = 600
    memory_mb: int = 2048
    text_bytes: int = 200 * MB
    markup_bytes: int = 50 * MB
    """The largest web page or Markdown file, or total of XML in a Word document."""
    word_bytes: int = 500 * MB
    """The most that a Word document may unpack to, including its pictures."""
    word_parts: int = 10_000

    def check_text(self, size: int) -> None:
        _check_bytes(size, self.text_bytes)

    def check_markup(self, size: int) -> None:
        _check_bytes(size, self.markup_bytes)

    def check_pages(self, count: int) -> None:
        if count > self.pages:
            raise ReadError(
                Cause.OVER_LIMIT,
                f"The file has more than the limit of {self.pages:,} pages. Divide it into parts.",
            )

    def check_characters(self, count: int, number: int) -> None:
        if count > self.page_characters:
            raise ReadError(
                Cause.OVER_LIMIT,
                f"Page {number} holds more than the limit of {self.page_characters:,} characters.",
            )

    def check_size(self, width: float, height: float, number: int) -> None:
        if max(width, height) > self.page_inches * 72:
            raise ReadError(
                Cause.OVER_LIMIT,
                f"Page {number} measures {width / 72:,.0f} by {height / 72:,.0f} inches; "
                f"the limit is {self.page_inches:g} inches a side.",
            )


def _check_bytes(size: int, limit: int) -> None:
    if size > limit:
        raise ReadError(
            Cause.OVER_LIMIT,
            f"The file's text is over the limit of {limit / MB:g} MB. Divide it into parts.",
        )


LIMITS = Limits()


@dataclass(frozen=True, slots=True)
class ReadPage:
    number: int
    text: str
    """One line for each printed line, with an empty line between paragraphs."""
    words: bytes = b""
    """Packed word boxes (see `layout.word_boxes`); empty unless the file is a PDF."""
    width: float = 0
    """In points, as displayed: after rotation and cropping. Zero unless the file is a PDF."""
    height: float = 0
    label: str = ""
    """The PDF's own page label, which cleaning weighs against the printed page numbers."""
    needs_ocr: str = ""
    """Why it needs OCR, if it does: "scan", "garbled" or "damaged". Until then it has no text."""
    cuts: tuple[Cut, ...] = ()
    """The cuts that can be found from this page alone. `cleaning.document.clean` adds the rest."""
    illegible: tuple[tuple[float, float, float, float], ...] = ()
    """The areas of print that OCR could not read, each as the edges of a `word_boxes.Box`."""


@dataclass(frozen=True, slots=True)
class Contents:
    count: int
    pages: Iterator[ReadPage]
    """The pages, read lazily and only once. Iterating may raise `ReadError`."""
    title: str = ""
    """The title that the file gives itself, which is often a file name or nonsense."""
    note: str = ""
    """A message for the user, such as that Shockbook chose the page breaks."""
