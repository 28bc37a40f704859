"""Resolves a Word document's styles and automatic paragraph numbers."""

import re
from collections import defaultdict
from collections.abc import Iterator

from lxml.etree import _Element

from extraction.parsing.markup.list_numbers import numeral, whole_number

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"

_MOST_ANCESTORS = 20
"""The longest chain of styles based on one another. A damaged file can have a cycle."""
_LEVELS = 9
_LONGEST_LABEL = 100
_NUMERALS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}


def value(element: _Element | None) -> str:
    return "" if element is None else element.get(W + "val", "")


def is_on(element: _Element | None) -> bool:
    return element is not None and value(element) not in ("0", "false", "off")


class Styles:
    def __init__(self, styles: _Element) -> None:
        self._styles = {style.get(W + "styleId"): style for style in styles.findall(W + "style")}

    def setting(
        self, properties: _Element | None, named_by: str, group: str, *path: str
    ) -> _Element | None:
        """Returns a property as it is set directly, or else by the nearest style."""
        if properties is None:
            return None
        inherited = (style.find(group) for style in self._lineage(properties, named_by))
        found = (
            source.find("/".join(W + name for name in path))
            for source in (properties, *inherited)
            if source is not None
        )
        return next((setting for setting in found if setting is not None), None)

    def tag_of(self, properties: _Element | None) -> str:
        """Returns the HTML tag for a paragraph: h1 for the title, h2 for any heading, or p."""
        for style in () if properties is None else self._lineage(properties, "pStyle"):
            name = value(style.find(W + "name")).lower()
            if name == "title":
                return "h1"
            if re.fullmatch(r"heading \d|subtitle|caption", name):
                return "h2"
        return "p"

    def _lineage(self, properties: _Element, named_by: str) -> Iterator[_Element]:
        name = value(properties.find(W + named_by))
        for _ in range(_MOST_ANCESTORS):
            if (style := self._styles.get(name)) is None:
                return
            yield style
            name = value(style.find(W + "basedOn"))


class ListNumbering:
    """Numbers paragraphs. Call `next_label` once for each, in document order."""

    def __init__(self, numbering: _Element, styles: Styles) -> None:
        self._styles = styles
        self._lists = {one.get(W + "numId"): one for one in numbering.findall(W + "num")}
        schemes = numbering.findall(W + "abstractNum")
        linked = {value(one.find(W + "styleLink")): one for one in schemes}
        self._schemes = {
            one.get(W + "abstractNumId"): linked.get(
                value(one.find(W + "numStyleLink")) or "?", one
            )
            for one in schemes
        }
        self._counts: dict[_Element, dict[int, int]] = defaultdict(dict)
        self._begun: set[tuple[_Element, int]] = set()

    def next_label(self, properties: _Element | None) -> str:
        """Returns a paragraph's number or bullet and a space, or nothing if it has none."""
        list_id, level_id = (
            value(self._styles.setting(properties, "pStyle", W + "pPr", "numPr", name))
            for name in ("numId", "ilvl")
        )
        if (numbered := self._lists.get(list_id)) is None:
            return ""
        if (scheme := self._schemes.get(value(numbered.find(W + "abstractNumId")))) is None:
            return ""
        depth = min(whole_number(level_id, 0), _LEVELS - 1)

        def setting(level: int, name: str) -> str:
            path = f"{W}lvl[@{W}ilvl='{level}']/{W}{name}"
            return value(numbered.find(f"{W}lvlOverride/{path}")) or value(scheme.find(path))

        def written(place: re.Match[str]) -> str:
            level = int(place[1]) - 1
            number = counts.get(level, whole_number(setting(level, "start"), 1))
            style = setting(level, "numFmt")
            return "" if style == "none" else numeral(number, _NUMERALS.get(style, "1"))

        # Lists of one scheme share a count, unless one says that it starts again.
        counts = self._counts[scheme]
        restart = value(numbered.find(f"{W}lvlOverride[@{W}ilvl='{depth}']/{W}startOverride"))
        if depth not in counts or (restart and (numbered, depth) not in self._begun):
            counts[depth] = whole_number(restart or setting(depth, "start"), 1)
        else:
            counts[depth] += 1
        self._begun.add((numbered, depth))
        for deeper in range(depth + 1, _LEVELS):
            counts.pop(deeper, None)
        if setting(depth, "numFmt") == "bullet":
            return "• "
        return re.sub(r"%([1-9])", written, setting(depth, "lvlText")[:_LONGEST_LABEL]) + " "
