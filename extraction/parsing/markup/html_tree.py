"""Parses HTML into a tree of the elements that can hold text. Nothing is run or fetched."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from selectolax.lexbor import LexborHTMLParser, LexborNode

from extraction.parsing.normalise import storable
from extraction.parsing.pages import Cause, ReadError

MOST_DEPTH = 2000
"""The deepest nesting of elements. Old pages go deep by leaving a tag open in every paragraph."""

_MOST_UNCLOSED = 5 * MOST_DEPTH
_TAG = re.compile(r"<(/?)([a-z][^\s<>/]*+)[^<>]*+(?<!/)>", re.IGNORECASE)
_NEEDS_NO_END = re.compile(r"p|li|d[dt]|t[dhr]|option|[bh]r|img|input|meta|link|area|col|wbr")
_NO_TEXT = re.compile(
    "script|style|template|title|svg|canvas|iframe|noframes|noembed|audio|video|select|datalist"
    "|textarea|xml|annotation|annotation-xml|rp|rt"
)
_DECLARATION = re.compile(
    r"(?<![\w-])(display|visibility|vertical-align|text-decoration|mso-element)(?:-line)?"
    r"\s*:\s*([^;!]*)"
)
_PLAIN_SELECTOR = re.compile(r"[a-z0-9]*[.#][\w-]+")
_NAME_IN_SELECTOR = re.compile(r"[.#][\w-]+")
_FILLERS = str.maketrans({"\xad": "", "\u2060": "", "\u2011": "-", "\f": " ", "\v": " "})

Style = dict[str, str]


@dataclass(slots=True, eq=False)
class Element:
    tag: str
    attributes: dict[str, str]
    style: Style
    children: list["Element | str"] = field(default_factory=list)

    def get(self, name: str) -> str:
        return self.attributes.get(name, "")

    @property
    def names(self) -> str:
        """Its classes and id, in lower case."""
        return f"{self.get('class')} {self.get('id')}".lower()

    @property
    def text(self) -> str:
        return " ".join("".join(part for part in self.walk() if isinstance(part, str)).split())

    def walk(self) -> Iterator["Element | str"]:
        """Yields the element and all its descendants, in document order."""
        waiting: list[Element | str] = [self]
        while waiting:
            yield (part := waiting.pop())
            if isinstance(part, Element):
                waiting += reversed(part.children)

    def elements(self) -> Iterator["Element"]:
        return (part for part in self.walk() if isinstance(part, Element))

    def find(self, tag: str) -> "Element | None":
        return next((element for element in self.elements() if element.tag == tag), None)


def parse(html: str) -> tuple[str, Element]:
    """Returns a page's title and its body, mended as a browser would mend it."""
    _check_nesting(html)
    page = LexborHTMLParser(html)
    title = page.css_first("title:not(svg title)")
    styles = _styles(
        "".join(s.text() for s in page.css("style") if s.attributes.get("media") != "print")
    )
    body = _element(page.body, styles, 0) if page.body else Element("body", {}, {})
    return " ".join(storable(title.text()).split()) if title else "", body


def too_deep(limit: int = MOST_DEPTH) -> ReadError:
    return ReadError(
        Cause.OVER_LIMIT, f"The file's markup is nested more than the limit of {limit:,} deep."
    )


def _check_nesting(html: str) -> None:
    """Refuses deep nesting by a rough count, as parsing time grows with the square of the depth."""
    unclosed: Counter[str] = Counter()
    total = 0
    for tag in _TAG.finditer(html):
        name = tag[2].lower()
        if not _NEEDS_NO_END.fullmatch(name):
            step = -bool(unclosed[name]) if tag[1] else 1
            unclosed[name] += step
            total += step
            if total > _MOST_UNCLOSED:
                raise too_deep()


def _element(node: LexborNode, styles: dict[str, Style], depth: int) -> Element:
    if depth > MOST_DEPTH:
        raise too_deep()
    tag, attributes = node.tag or "", {k: v or "" for k, v in node.attributes.items()}
    style: Style = {}
    if attributes:
        classes = (f".{name}" for name in attributes.get("class", "").split())
        for name in (*classes, f"#{attributes.get('id')}"):
            style |= styles.get(name, {}) | styles.get(tag + name, {})
        style |= _declared(attributes.get("style", ""))
    element = Element(tag, attributes, style)
    for child in node.iter(include_text=True):
        if child.is_text_node:
            element.children.append(storable((child.text_content or "").translate(_FILLERS)))
        elif child.is_element_node and not _NO_TEXT.fullmatch(child.tag or ""):
            element.children.append(_element(child, styles, depth + 1))
    return element


def _declared(css: str) -> Style:
    return {name: value.strip() for name, value in _DECLARATION.findall(css.lower())}


def _styles(css: str) -> dict[str, Style]:
    """Returns the styles that the page's own style sheets always apply to each class or id."""
    styles: dict[str, Style] = defaultdict(dict)
    revealed: set[str] = set()
    opened: list[str] = []
    css = re.sub(r"/\*.*?(?:\*/|\Z)|<!--|-->", "", css, flags=re.DOTALL)
    for text, brace in re.findall(r"([^{}]*+)([{}]|\Z)", css):
        if brace == "{":
            opened.append(text.rpartition(";")[2])
        elif opened:
            selectors, style = opened.pop(), _declared(text)
            if style.get("display", "none") != "none" or style.get("visibility") == "visible":
                revealed.update(_NAME_IN_SELECTOR.findall(selectors))
            for selector in map(str.strip, selectors.split(",")):
                if not opened and _PLAIN_SELECTOR.fullmatch(selector):
                    styles[selector] |= style
    # An element that another rule can show, such as a tab, does not count as hidden.
    for selector, style in styles.items():
        if revealed.intersection(_NAME_IN_SELECTOR.findall(selector)):
            style.pop("display", None)
            style.pop("visibility", None)
    return styles
