"""Opens a file of any supported format as a stream of pages."""

from collections.abc import Generator
from dataclasses import replace
from pathlib import Path
from typing import Any

from extraction.parsing.file_types import ENDINGS, FORMATS, NAMES, check_format
from extraction.parsing.pages import LIMITS, Cause, Contents, Limits, ReadError
from extraction.parsing.sandbox import stream
from extraction.parsing.text_files import read_text

__all__ = ["Contents", "in_child", "read_file"]

ATTACHMENTS_NAMED = 10


def read_file(path: Path, name: str, limits: Limits = LIMITS) -> Contents:
    """Reads `path` in the format that the extension of `name` gives, or raises `ReadError`."""
    kind = FORMATS.get(name.rpartition(".")[2].lower())
    if kind is None:
        raise ReadError(Cause.MISLABELLED, f"Only {ENDINGS} files can be read.")
    check_format(path, kind)
    if kind == "txt":
        return read_text(path, limits)
    path, attached = path.resolve(), []
    if kind == "pdf":
        attached = list(dict.fromkeys(in_child("pdf.portfolios:attached", path, limits=limits)))
        items = in_child("pdf.text_layer:read", path, limits, limits=limits)
    else:
        items = in_child("markup.reader:read", path, kind, limits, limits=limits, kind=kind)
    contents: Contents = next(items)
    return replace(
        contents, pages=items, note=f"{contents.note} {_attachments_note(attached)}".strip()
    )


def in_child(
    function: str, *arguments: object, limits: Limits = LIMITS, kind: str = "pdf"
) -> Generator[Any, None, None]:
    """Yields what "module:name" of this package yields in a child process, within the limits."""
    return stream(
        f"extraction.parsing.{function}",
        *arguments,
        seconds=limits.seconds,
        memory_mb=limits.memory_mb,
        subject=NAMES[kind],
    )


def _attachments_note(attached: list[str]) -> str:
    if not attached:
        return ""
    names = attached[:ATTACHMENTS_NAMED] + ["…"] * (len(attached) > ATTACHMENTS_NAMED)
    return (
        f"The PDF has attachments, which were not read: {', '.join(names)}. "
        "Save any that you need from a PDF viewer, and import them."
    )
