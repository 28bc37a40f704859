"""Opening a .pdf or .txt file as a stream of pages."""

from dataclasses import replace
from pathlib import Path

from extraction.reading.formats import check_format
from extraction.reading.isolation import stream
from extraction.reading.pages import LIMITS, Cause, Contents, Limits, ReadError
from extraction.reading.text import read_text

__all__ = ["Contents", "read_file"]


def read_file(path: Path, name: str, limits: Limits = LIMITS) -> Contents:
    """Read `path` as the kind of file that the ending of `name` claims, or raise `ReadError`."""
    ending = name[-4:].lower()
    if ending not in (".pdf", ".txt"):
        raise ReadError(Cause.MISLABELLED, "Only .pdf and .txt files can be read.")
    check_format(path, ending)
    if ending == ".txt":
        return read_text(path, limits)
    items = stream(
        "extraction.reading.pdf:read",
        path.resolve(),
        limits,
        seconds=limits.seconds,
        memory_mb=limits.memory_mb,
    )
    contents: Contents = next(items)
    return replace(contents, pages=items)
