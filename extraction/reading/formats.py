"""Telling from its bytes what a file really is."""

import re
from pathlib import Path

from extraction.reading.pages import Cause, ReadError

_HEAD = 4096
_TAIL = 2**20
_SIGNATURES = {
    b"PK\x03\x04": "a zip archive or an Office document",
    b"\xd0\xcf\x11\xe0": "an old Word or Excel document",
    b"{\\rtf": "a rich text (RTF) document",
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
    b"GIF8": "a GIF image",
    b"II*\0": "a TIFF image",
    b"MM\0*": "a TIFF image",
    b"\x1f\x8b": "a gzip archive",
    b"%!PS": "a PostScript file",
}
_WEB_PAGE = re.compile(
    r"\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?<(!doctype html|html|head|body|script|meta|title|h1)\b",
    re.IGNORECASE | re.DOTALL,
)
_HEADLINE = re.compile(r"<(?:title|h1|message)[^>]*>\s*([^<]{1,120})<", re.IGNORECASE)


def check_format(path: Path, ending: str) -> None:
    """Raise `ReadError` unless the file is what its ending, ".pdf" or ".txt", claims."""
    with path.open("rb") as file:
        head = file.read(_HEAD)
    if not head or (len(head) < _HEAD and not head.strip()):
        raise ReadError(Cause.EMPTY, "The file is empty.")
    text = head.replace(b"\0", b"").decode("utf-8", "ignore").removeprefix("\ufeff")
    other = next((kind for magic, kind in _SIGNATURES.items() if head.startswith(magic)), "")
    if other:
        problem = f"This is {other} named as {ending}. Save it as a PDF and import that."
    elif ending == ".pdf" and re.search(rb"%PDF-\d", head):
        return
    elif _WEB_PAGE.match(text) or (ending == ".pdf" and text.lstrip().startswith(("<", "{"))):
        headline = _HEADLINE.search(text)
        said = f" (“{' '.join(headline[1].split())}”)" if headline else ""
        problem = (
            f"This is a web page (HTML) saved as {ending}, probably an error page{said}. "
            "Download the document again."
        )
    elif ending == ".pdf":
        problem = "This is not a PDF, although it is named as one."
    elif head.startswith(b"%PDF-"):
        problem = "This is a PDF named as .txt. Change its name to end in .pdf."
    else:
        return
    raise ReadError(Cause.MISLABELLED, problem)


def is_cut_short(path: Path) -> bool:
    """Whether a PDF stops before its end mark, as an interrupted download does."""
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - _TAIL, 0))
        _, mark, rest = file.read().rpartition(b"%%EOF")
    return not mark or b" obj" in rest
