"""Converts a Word document to HTML, as it reads with every tracked change accepted.

python-docx opens the package. Its own text leaves out insertions, text boxes, content controls and
notes, so the body is walked here. The text of an unknown element is kept.
"""

import zipfile
import zlib
from html import escape
from pathlib import Path

from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.part import Part, XmlPart
from docx.oxml.parser import parse_xml
from docx.package import Package
from lxml.etree import XMLSyntaxError, _Element

from extraction.parsing.markup.list_numbers import numeral, whole_number
from extraction.parsing.markup.word_styles import ListNumbering, Styles, W, is_on, value
from extraction.parsing.pages import MB, Cause, Limits, ReadError

_MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_ALTERNATIVES = "{http://schemas.openxmlformats.org/markup-compatibility/2006}AlternateContent"
_TITLE = "{http://purl.org/dc/elements/1.1/}title"
_LEFT_OUT = {W + name for name in ("del", "moveFrom", "pPr", "rPr", "sdtPr", "rt")}
_SIGNS = {
    W + "tab": " ",
    W + "ptab": " ",
    W + "br": "<br>",
    W + "cr": "<br>",
    W + "noBreakHyphen": "-",
}
_SYMBOLS = {"25": "%", "2B": "+", "2D": "−", "A3": "≤", "B1": "±", "B3": "≥", "B4": "×", "B7": "•"}
"""The signs of the Symbol font that can change what a figure means."""
_SHIFTS = {"superscript": "sup", "subscript": "sub"}
_SAVE_AGAIN = "Open it in Word and save it as a Word Document (.docx) or a PDF."


def word_as_html(path: Path, limits: Limits) -> str:
    try:
        _check_package(path, limits)
        package = Package.open(str(path))
        main = _related(package, RELATIONSHIP_TYPE.OFFICE_DOCUMENT)
        if not isinstance(main, XmlPart) or main.content_type != CONTENT_TYPE.WML_DOCUMENT_MAIN:
            raise ReadError(
                Cause.MISLABELLED,
                f"This is not an ordinary Word document. {_SAVE_AGAIN}",
            )
        properties = _xml(_related(package, RELATIONSHIP_TYPE.CORE_PROPERTIES))
        title = escape(properties.findtext(_TITLE) or "")
        return f"<title>{title}</title>{_Converter(main).inside(main.element)}"
    except XMLSyntaxError as error:
        raise ReadError(Cause.CORRUPT, f"The Word document is corrupt ({error.msg}).") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError) as error:
        raise ReadError(
            Cause.CORRUPT, "The Word document is corrupt or cut short. Download it again."
        ) from error


def _check_package(path: Path, limits: Limits) -> None:
    """Raises `ReadError` if the zip is too large, encrypted, unsafe or not a Word document.

    zipfile yields no more than a member's declared size, so the sums of sizes can be trusted.
    """
    with zipfile.ZipFile(path) as archive:
        members = archive.infolist()
        if (
            len(members) > limits.word_parts
            or sum(m.file_size for m in members) > limits.word_bytes
        ):
            raise ReadError(
                Cause.OVER_LIMIT,
                f"The Word document unpacks to more than the limit of {limits.word_bytes // MB:,} "
                f"MB or {limits.word_parts:,} parts. Divide it, or save it as a PDF.",
            )
        markup = [m for m in members if m.filename.lower().endswith((".xml", ".rels"))]
        limits.check_markup(sum(member.file_size for member in markup))
        if "[Content_Types].xml" not in archive.namelist():
            raise ReadError(Cause.MISLABELLED, "This is a zip archive named as .docx.")
        if any(member.flag_bits & 1 for member in members):
            raise ReadError(Cause.ENCRYPTED, "The Word document is encrypted with a password.")
        if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members):
            # zipfile unpacks the other methods with no bound on memory.
            raise ReadError(Cause.CORRUPT, f"The file uses an unusual compression. {_SAVE_AGAIN}")
        for member in markup:
            with archive.open(member) as file:
                if b"<!DOCTYPE" in file.read().replace(b"\0", b""):
                    raise ReadError(
                        Cause.CORRUPT, "The file declares XML entities, which Word never does."
                    )


def _related(source: Package | Part, kind: str) -> Part | None:
    links = (link for link in source.rels.values() if link.reltype == kind)
    return next((link.target_part for link in links if not link.is_external), None)


def _xml(part: Part | None) -> _Element:
    return parse_xml(part.blob if part else b"<none/>")


class _Converter:
    def __init__(self, main: Part) -> None:
        self._styles = Styles(_xml(_related(main, RELATIONSHIP_TYPE.STYLES)))
        self._numbering = ListNumbering(
            _xml(_related(main, RELATIONSHIP_TYPE.NUMBERING)), self._styles
        )
        self._notes = {
            (f"{note.tag}Reference", note.get(W + "id")): note
            for kind in (RELATIONSHIP_TYPE.FOOTNOTES, RELATIONSHIP_TYPE.ENDNOTES)
            for note in _xml(_related(main, kind))
        }
        self._cited = {W + "footnoteReference": 0, W + "endnoteReference": 0}
        self._after: list[str] = []
        """Notes and text boxes, which wait for the end of the paragraph that they are set in."""
        self._carried = ""
        """Text whose paragraph mark was deleted, which joins the next paragraph."""

    def inside(self, element: _Element) -> str:
        return "".join([self._html(child) for child in element])

    def _html(self, element: _Element) -> str:
        tag = element.tag
        if tag in (W + "t", _MATH + "t"):
            return escape(element.text or "")
        if tag in _LEFT_OUT or tag in _SIGNS:
            return _SIGNS.get(tag, "")
        if tag == W + "r":
            return self._run(element)
        if tag == W + "p":
            return self._paragraph(element)
        if tag in (W + "tbl", W + "tr", W + "tc"):
            return self._table_part(element)
        if tag in self._cited:
            return self._cite(element)
        if tag == W + "txbxContent":
            box = self._apart(element)
            self._after.append(box)
            return ""
        if tag == _ALTERNATIVES:
            # A text box is stored twice, for newer and for older versions of Word.
            worded = (one for one in element if next(one.iter(W + "t"), None) is not None)
            return self.inside(next(worded, element))
        if tag == _MATH + "f":
            parts = [self.inside(part) for part in element if part.tag != _MATH + "fPr"]
            return f" {'/'.join(parts)}"
        if tag == W + "sym":
            is_symbol = element.get(W + "font") == "Symbol"
            return _SYMBOLS.get(element.get(W + "char", "")[-2:].upper(), " ") if is_symbol else " "
        if tag == W + "altChunk":
            raise ReadError(
                Cause.CORRUPT, f"Part of the text is in a file embedded in this one. {_SAVE_AGAIN}"
            )
        return self.inside(element)

    def _run(self, run: _Element) -> str:
        def setting(name: str) -> _Element | None:
            return self._styles.setting(run.find(W + "rPr"), "rStyle", f"{W}rPr", name)

        if run.find(W + "rPr") is None:
            return self.inside(run)
        if any(is_on(setting(name)) for name in ("strike", "dstrike", "vanish")):
            return ""
        html, tag = self.inside(run), _SHIFTS.get(value(setting("vertAlign")))
        return f"<{tag}>{html}</{tag}>" if tag and html else html

    def _paragraph(self, paragraph: _Element) -> str:
        properties = paragraph.find(W + "pPr")
        carried, self._carried = self._carried, ""
        html = carried + self.inside(paragraph)
        following = paragraph.getnext()
        if any(paragraph.find(f"{W}pPr/{W}rPr/{W}{n}") is not None for n in ("del", "moveFrom")):
            if following is not None and following.tag == W + "p":
                self._carried = html
                return ""
            if not html:
                return ""
        label = self._numbering.next_label(properties)
        tag = self._styles.tag_of(properties)
        after, self._after = "".join(self._after), []
        return f"<{tag}>{escape(label) if html else ''}{html}</{tag}>{after}"

    def _table_part(self, element: _Element) -> str:
        if element.find(f"{W}trPr/{W}del") is not None:
            return ""
        if element.tag == W + "tc":
            span = whole_number(value(element.find(f"{W}tcPr/{W}gridSpan")), 1)
            return f'<td colspan="{span}">{self.inside(element)}</td>'
        tag = "tr" if element.tag == W + "tr" else "table"
        return f"<{tag}>{self.inside(element)}</{tag}>"

    def _cite(self, reference: _Element) -> str:
        note = self._notes.pop((reference.tag, reference.get(W + "id")), None)
        if note is None:
            return ""
        mark = ""
        # A mark of the author's own, such as an asterisk, is in the text already.
        if reference.get(W + "customMarkFollows") not in ("1", "true"):
            self._cited[reference.tag] += 1
            style = "i" if reference.tag == W + "endnoteReference" else "1"
            mark = f"<sup>{numeral(self._cited[reference.tag], style)}</sup>"
        html = self._apart(note).replace("<p>", f"<p>{mark} ", 1)
        self._after.append(f'<div role="doc-footnote">{html}</div>')
        return mark

    def _apart(self, element: _Element) -> str:
        """Converts paragraphs that are set inside another, without ending that one."""
        waiting, self._after = self._after, []
        html = self.inside(element)
        self._after = waiting
        return html
