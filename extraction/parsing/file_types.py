"""Checks from a file's bytes that it has the format that its name claims."""

import mmap
import re
from pathlib import Path

from extraction.parsing.pages import Cause, ReadError

FORMATS = {"pdf": "pdf", "txt": "txt", "html": "html", "htm": "html", "docx": "docx", "md": "md"}
"""The format for each file extension."""
ENDINGS = ".pdf, .docx, .html, .md and .txt"
NAMES = {"pdf": "PDF", "html": "web page", "docx": "Word document", "md": "Markdown file"}

_HEAD = 4096
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_ENCRYPTED_OFFICE = "EncryptedPackage".encode("utf-16-le")
_TAIL = 2**20
_SIGNATURES = {
    _ZIP: "a zip archive or an Office document",
    _OLD_OFFICE: "an old Word or Excel document",
    b"{\\rtf": "a rich text (RTF) document",
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
    b"GIF8": "a GIF image",
    b"II*\0": "a TIFF image",
    b"MM\0*": "a TIFF image",
    b"\x1f\x8b": "a gzip archive",
    b"%!PS": "a PostScript file",
    b"MIME-Version:": "a web archive (MHTML) or an email",
    b"From: <Saved by": "a web archive (MHTML)",
}
_WEB_PAGE = re.compile(
    r"\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?<(!doctype html|html|head|body|script|meta|title|h1)\b",
    re.IGNORECASE | re.DOTALL,
)
_HEADLINE = re.compile(r"<(?:title|h1|message)[^>]*>\s*([^<]{1,120})<", re.IGNORECASE)


def check_format(path: Path, kind: str) -> None:
    """Raises `ReadError` unless the file has the format `kind`, a value of `FORMATS`."""
    with path.open("rb") as file:
        head = file.read(_HEAD)
    if not head or (len(head) < _HEAD and not head.strip()):
        raise ReadError(Cause.EMPTY, "The file is empty.")
    if kind == "docx" and head.startswith(_ZIP):
        return
    if head.startswith(_OLD_OFFICE) and _is_encrypted_office(path):
        raise ReadError(
            Cause.ENCRYPTED,
            "The document is encrypted with a password. Save a copy without one and import that.",
        )
    text = head.replace(b"\0", b"").decode("utf-8", "ignore").removeprefix("\ufeff")
    other = next((name for magic, name in _SIGNATURES.items() if head.startswith(magic)), "")
    is_binary = kind in ("pdf", "docx")
    if other:
        problem = f"This is {other} named as .{kind}. Save it as a PDF and import that."
    elif kind == "pdf" and re.search(rb"%PDF-\d", head):
        return
    elif head.startswith(b"%PDF-") and kind != "pdf":
        problem = f"This is a PDF named as .{kind}. Change its name to end in .pdf."
    elif (kind == "txt" and _WEB_PAGE.match(text)) or (
        is_binary and text.lstrip().startswith(("<", "{"))
    ):
        headline = _HEADLINE.search(text)
        said = f" (“{' '.join(headline[1].split())}”)" if headline else ""
        problem = (
            f"This is a web page (HTML) saved as .{kind}, probably an error page{said}. "
            "Download the document again or, if this is it, change its name to end in .html."
        )
    elif is_binary:
        problem = f"This is not a {NAMES[kind]}, although it is named as one."
    else:
        return
    raise ReadError(Cause.MISLABELLED, problem)


def _is_encrypted_office(path: Path) -> bool:
    """Returns whether an old-format Office file wraps an encrypted document.

    The whole file is searched, because that format's index may be anywhere in it.
    """
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        return data.find(_ENCRYPTED_OFFICE) >= 0


def is_cut_short(path: Path) -> bool:
    """Whether a PDF stops before its end mark, as an interrupted download does."""
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - _TAIL, 0))
        _, mark, rest = file.read().rpartition(b"%%EOF")
    return not mark or b" obj" in rest
