"""Turns a tree of HTML elements into plain paragraphs: prose, headings, items, rows and notes."""

import re
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Literal

from extraction.parsing.markup.html_tree import Element
from extraction.parsing.markup.list_numbers import numeral, whole_number
from extraction.parsing.markup.raised_type import LOWERED, RAISED, REFERENCE, as_printed

BLOCKS = {
    "address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details",
    "dialog", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2",
    "h3", "h4", "h5", "h6", "header", "hr", "legend", "li", "main", "nav", "ol", "p", "pre",
    "section", "summary", "table", "td", "th", "tr", "ul",
}  # fmt: skip
CELL_DIVIDER = " | "

_LONGEST_CELL = 500
"""The most characters in a cell of data. A row with a longer cell is read as prose."""
_MOST_CELL_PARAGRAPHS = 4
_WIDEST_ALIGNED = 160
"""The most characters in a padded row. Wider rows wrap, so padding would align nothing."""
_MOST_COLUMNS = 60
_NOTE = re.compile(r"(?<![a-z])(mso)?(foot|end)-?note(s|text)?(?![a-z])|(^| )_?(ftn|edn|fn):?\d+$")
_TO_NOTE = re.compile(r"#.*(note|ftn|edn|fn)", re.IGNORECASE)
_ITEM_NUMBER = re.compile(r"[•·▪–-]|\(?\w{1,4}\)|\d{1,3}(\.\d{1,3})*\.")
_WHITE_SPACE = re.compile(r"\s+")
_BACK_LINK = re.compile(r"[↩↑^\ufe0e\ufe0f\s]+\d?")

_Row = list[str | None]
"""A table row's texts by column. None stands where the heading to the left reaches over."""


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str
    kind: Literal["prose", "heading", "item", "row"] = "prose"
    is_note: bool = False


def paragraphs_of(element: Element) -> list[Paragraph]:
    return _Writer(set()).read(element)


def is_note(element: Element) -> bool:
    """Whether an element is marked as the text of a footnote, or of several."""
    return element.tag in BLOCKS - {"body", "main", "article"} and (
        element.get("role") in ("doc-footnote", "doc-endnote", "doc-endnotes")
        or element.style.get("mso-element") in ("footnote", "endnote")
        or any(map(_NOTE.match, element.names.split()))
    )


class _Writer:
    def __init__(self, cited: set[str]) -> None:
        self._cited = cited
        self._done: list[Paragraph] = []
        self._parts: list[str] = []
        self._label = ""
        """A list item's number, which waits for the item's first words."""
        self._template = Paragraph("")
        self._preformatted = self._shifted = False

    def read(self, element: Element) -> list[Paragraph]:
        self._add_children(element)
        self._end_paragraph()
        return self._done

    def _add(self, element: Element) -> None:
        tag = element.tag
        if _is_struck(element):
            return
        if tag == "br":
            self._parts.append("\n")
        elif tag in BLOCKS or element.style.get("display") in ("block", "list-item"):
            self._add_block(element)
        elif tag == "a" and _is_back_link(element):
            return
        elif not self._shifted and (tags := self._shift(element)):
            self._shifted = True
            self._parts.append(tags[0])
            self._add_children(element)
            self._parts.append(tags[1])
            self._shifted = False
        else:
            self._add_children(element)

    def _add_children(self, element: Element) -> None:
        for child in element.children:
            if isinstance(child, Element):
                self._add(child)
            else:
                self._parts.append(child if self._preformatted else _WHITE_SPACE.sub(" ", child))

    def _shift(self, element: Element) -> tuple[str, str] | None:
        place = element.style.get("vertical-align")
        if element.tag == "sup" or place == "super" or self._is_reference(element):
            return RAISED
        return LOWERED if element.tag == "sub" or place == "sub" else None

    def _is_reference(self, element: Element) -> bool:
        """Whether an element links to a footnote, and so is its mark even if it is not raised."""
        named = re.search(r"(foot|end)-?note-?ref|noteref", element.names + element.get("role"))
        if not (named or "#" in element.get("href")) or not REFERENCE.fullmatch(
            text := element.text
        ):
            return False
        on_figure = bool(self._parts) and self._parts[-1][-1:].isdigit() and text[0] != "("
        return bool(named or _TO_NOTE.search(element.get("href"))) or text[0] == "[" or on_figure

    def _add_block(self, element: Element, label: str = "") -> None:
        self._end_paragraph()
        outer, preformatted = self._template, self._preformatted
        self._preformatted |= element.tag == "pre"
        self._template = replace(outer, is_note=outer.is_note or is_note(element))
        if re.fullmatch(r"h\d|caption|summary", element.tag):
            self._template = replace(self._template, kind="heading")
        elif element.tag in ("li", "dt"):
            self._template, self._label = replace(self._template, kind="item"), label
        if element.tag == "table":
            self._add_table(element)
        elif element.tag in ("ol", "ul"):
            self._add_list(element)
        else:
            self._add_children(element)
        self._end_paragraph()
        self._template, self._preformatted = outer, preformatted
        if label:
            self._label = ""

    def _add_list(self, element: Element) -> None:
        number = whole_number(element.get("start"), 1)
        for child in element.children:
            if isinstance(child, str):
                self._parts.append(_WHITE_SPACE.sub(" ", child))
            elif child.tag != "li" or _is_struck(child):
                self._add(child)
            elif element.tag == "ul":
                self._add_block(child, "•")
            else:
                number = whole_number(child.get("value"), number)
                self._add_block(child, f"{numeral(number, element.get('type'))}.")
                number += 1

    def _add_table(self, table: Element) -> None:
        rows: list[_Row] = []
        notes: list[Paragraph] = []
        spanned: dict[int, int] = {}
        for row in _rows_of(table):
            if row.tag != "tr":
                self._add(row)
                continue
            elements = [cell for cell in row.children if isinstance(cell, Element)]
            cells = []
            for element in elements:
                cell = _Writer(self._cited).read(Element("div", {}, {}, [element]))
                notes += [paragraph for paragraph in cell if paragraph.is_note]
                cells.append([paragraph for paragraph in cell if not paragraph.is_note])
            is_header = not rows or all(element.tag == "th" for element in elements)
            texts = _in_columns(elements, cells, spanned, is_header) if _are_data(cells) else []
            if texts and (rows or sum(map(bool, texts)) > 1):
                rows.append(texts)
            elif any(cells):
                self._add_paragraphs(_aligned(rows) + _as_prose(cells))
                rows = []
        self._add_paragraphs(_aligned(rows) + notes)

    def _add_paragraphs(self, paragraphs: list[Paragraph]) -> None:
        noted = self._template.is_note
        self._done += [replace(p, is_note=True) for p in paragraphs] if noted else paragraphs

    def _end_paragraph(self) -> None:
        whole, self._parts = "".join(self._parts), []
        for part in re.split(r"\n\s*\n", whole):
            text, noted = as_printed(part if self._preformatted else part.strip(), self._cited)
            lines = [
                line.rstrip() if self._preformatted else " ".join(line.split())
                for line in text.split("\n")
            ]
            if text := "\n".join(filter(None, lines)):
                text, self._label = f"{self._label} {text}" if self._label else text, ""
                self._done.append(
                    Paragraph(text, self._template.kind, self._template.is_note or noted)
                )


def _is_struck(element: Element) -> bool:
    lined = "line-through" in element.style.get("text-decoration", "")
    return lined or element.tag in ("s", "strike", "del")


def _is_back_link(link: Element) -> bool:
    return "#" in link.get("href") and _BACK_LINK.fullmatch(link.text) is not None


def _rows_of(table: Element) -> list[Element]:
    """Returns a table's caption and those of its rows that are not struck out."""
    parts = [part for part in table.children if isinstance(part, Element)]
    return [
        row
        for part in parts
        for row in (part.children if part.tag in ("thead", "tbody", "tfoot") else [part])
        if isinstance(row, Element) and not _is_struck(row)
    ]


def _are_data(cells: list[list[Paragraph]]) -> bool:
    filled = [cell for cell in cells if cell]
    return (
        bool(filled)
        and not _is_numbered(filled)
        and all(
            len(cell) <= _MOST_CELL_PARAGRAPHS
            and sum(len(paragraph.text) for paragraph in cell) <= _LONGEST_CELL
            and all(paragraph.kind not in ("row", "heading") for paragraph in cell)
            for cell in filled
        )
    )


def _is_numbered(filled: list[list[Paragraph]]) -> bool:
    """Whether a row only sets a paragraph beside its number."""
    return (
        len(filled) == 2 and len(filled[0]) == 1 and bool(_ITEM_NUMBER.fullmatch(filled[0][0].text))
    )


def _as_prose(cells: list[list[Paragraph]]) -> list[Paragraph]:
    filled = [cell for cell in cells if cell]
    if _is_numbered(filled):
        (number,), (first, *rest) = filled
        return [replace(first, text=f"{number.text} {first.text}"), *rest]
    return [paragraph for cell in filled for paragraph in cell]


def _in_columns(
    elements: list[Element], cells: list[list[Paragraph]], spanned: dict[int, int], is_header: bool
) -> _Row:
    """Returns a row's texts by column, with blanks for the columns that merged cells cover.

    `spanned` counts, for each column, the rows that a cell above has yet to cover.
    """
    covered = {column for column, rows in spanned.items() if rows}
    spanned.update({column: spanned[column] - 1 for column in covered})
    texts: _Row = []
    for element, cell in zip(elements, cells, strict=True):
        while len(texts) in covered:
            texts.append("")
        first = len(texts)
        texts.append(" ".join(" ".join(paragraph.text.split()) for paragraph in cell))
        if first < _MOST_COLUMNS:
            width = min(whole_number(element.get("colspan"), 1), _MOST_COLUMNS)
            texts += [None if is_header and first else ""] * (width - 1)
            below = max(whole_number(element.get("rowspan"), 1) - 1, 0)
            spanned.update(dict.fromkeys(range(first, len(texts)), below))
    return texts


def _with_shared_headings(rows: list[_Row]) -> list[list[str]]:
    """Repeats a merged heading over each of its columns that holds anything."""
    used = {column for row in rows for column, text in enumerate(row) if text}
    filled: list[list[str]] = []
    for row in rows:
        filled.append([])
        text = ""
        for column, own in enumerate(row):
            text = text if own is None else own
            filled[-1].append(text if column in used else "")
    return filled


def _aligned(merged: list[_Row]) -> list[Paragraph]:
    """Returns rows padded so that columns line up, which `parsing.tables` needs to find them."""
    rows = _with_shared_headings(merged)
    if max(map(len, rows), default=0) > _MOST_COLUMNS:
        return [Paragraph(CELL_DIVIDER.join(row).strip(), "row") for row in rows]
    # A cell that has its row to itself is a heading in the table, and may run across it.
    full = [row for row in rows if any(row[1:])]
    widths = [max(map(len, column)) for column in zip_longest(*full, fillvalue="")]
    pads = sum(widths) + len(CELL_DIVIDER) * len(widths) <= _WIDEST_ALIGNED
    lines = []
    for row in rows:
        cells = [text.ljust(w * pads) for text, w in zip(row, widths, strict=False) if w]
        lines.append(CELL_DIVIDER.join(cells).rstrip(" |") if any(row[1:]) else row[0])
    return [Paragraph(line, "row") for line in lines if line]
