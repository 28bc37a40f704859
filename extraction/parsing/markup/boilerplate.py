"""Removes a web page's furniture: menus, banners, footers and hidden elements.

A lost sentence may be a lost act, while a stray menu is only untidy. So everything is kept unless
something marks it as furniture, and no mark removes the greater part of a page.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

from extraction.parsing.markup.html_tree import Element
from extraction.parsing.markup.paragraphs import BLOCKS, Paragraph, is_note

LONG_TEXT = 1000
"""The letters outside links above which a removal is reported. Furniture is seldom longer."""

_MENU_LINK = 40
"""The most letters that the links of a menu have, on average."""
_SMALL_PRINT_PARAGRAPHS = 8

_TAGS = {"nav", "dialog", "noscript"}
_ROLES = {"navigation", "search", "menu", "menubar", "toolbar", "dialog", "alertdialog"}
_PAGE_ENDS = {"header", "footer", "banner", "contentinfo"}
_CONTENT = {"main", "article", "blockquote", "figure"}
_ANYWHERE = re.compile(
    r"cookie.?(banner|bar|consent|notice|message|law|popup)|onetrust|breadcrumb|skip.?(link|to|nav)"
    r"|back.?to.?top|visually.?hidden|sr-only|screen.?reader|print.?link"
)
_AROUND_CONTENT = re.compile(
    r"(?<![a-z])((top|main|site|page|side|left|global)?(nav|navbar|navigation|menu|footer)"
    r"|masthead|(site|global).?header|cookies?|consent|gdpr|feedback|newsletter)(?![a-z])"
)
_IF_LINKS = re.compile(
    r"(?<![a-z])(header|banner|sidebar|share|sharing|social|related|pagination|toc)(?![a-z])"
)
_FOLDED = re.compile(r"accordion|collaps|tab.?(pane|content)|tabs__panel|expand|read.?more")
_FIGURE = re.compile(
    r"(?:[$£€₹¥]|\b(?:Rs|RM)\.?) ?\d|\d ?(?:%|per ?cent|[mb]illion|crore)|\bAct,? (?:of )?\d{4}"
)
_SMALL_PRINT = re.compile(
    r"(disclaimer|copyright|privacy (policy|statement)|terms (of use|and conditions))\b|©"
    r"|.{0,80}\b(all rights reserved|(hosted|powered) by|best viewed)\b",
    re.IGNORECASE,
)
_NO_LETTER = re.compile(r"[\W_]+")


@dataclass(slots=True)
class _Summary:
    """A summary of the text in an element and its descendants."""

    prose: int = 0
    """Letters and digits outside links."""
    linked: int = 0
    links: int = 0
    figures: bool = False
    """Whether it states an amount, a rate or a law."""
    content: bool = False
    """Whether it holds the main text, or notes."""
    title: bool = False


_Test = Callable[[Element, _Summary, bool], bool]


def remove_hidden(body: Element) -> list[Element]:
    """Removes hidden elements, except collapsed sections, and returns the long ones removed."""
    unfolded = {
        name.removeprefix("#")
        for element in body.elements()
        for key in ("aria-controls", "data-target", "data-bs-target")
        for name in element.get(key).split()
    }

    def is_hidden(element: Element, summary: _Summary, in_content: bool) -> bool:
        hidden = (
            element.attributes.get("hidden", "until-found") != "until-found"
            or element.style.get("display") == "none"
            or element.style.get("visibility") == "hidden"
            or "hidden" in element.get("class").split()
        )
        return hidden and not (
            element.get("id") in unfolded
            or element.get("role") == "tabpanel"
            or _FOLDED.search(element.names)
            or is_note(element)
        )

    return _remove(body, is_hidden)


def remove_furniture(body: Element) -> list[Element]:
    """Removes the site's menus, banners and footers, and returns the long ones removed."""
    return _remove(body, _is_furniture)


def without_small_print(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """Returns the paragraphs without a closing footer, which older sites do not mark as one."""
    end, length = len(paragraphs), 0
    for index in range(end - 1, max(end - _SMALL_PRINT_PARAGRAPHS - 1, 0), -1):
        paragraph = paragraphs[index]
        length += len(paragraph.text)
        if length > LONG_TEXT or paragraph.is_note or _FIGURE.search(paragraph.text):
            break
        if _SMALL_PRINT.match(paragraph.text):
            end = index
        elif paragraph.text.endswith("."):
            break
    return paragraphs[:end]


def _is_furniture(element: Element, summary: _Summary, in_content: bool) -> bool:
    tag, role, names = element.tag, element.get("role"), element.names
    if summary.content or (summary.title and summary.prose):
        return False
    if tag in _TAGS or role in _ROLES:
        return True
    if tag == "button":
        # A collapsible section has its heading in a button.
        return not ({"aria-expanded", "aria-controls"} & element.attributes.keys())
    if not in_content and (tag == "footer" or role in _PAGE_ENDS):
        return True
    # The remaining marks are guesses: a section on share schemes or on cookies may be named so.
    if summary.figures or (summary.prose > LONG_TEXT and not _ANYWHERE.search(names)):
        return False
    if _ANYWHERE.search(names):
        return True
    if tag not in BLOCKS or re.fullmatch(r"h\d", tag):
        return False
    mostly_links = summary.linked > summary.prose
    if _AROUND_CONTENT.search(names):
        return mostly_links or not in_content
    if tag in _PAGE_ENDS or tag == "aside" or _IF_LINKS.search(names):
        return mostly_links
    is_menu = not summary.prose and summary.links > 1
    return is_menu and not in_content and summary.linked <= _MENU_LINK * summary.links


def _remove(body: Element, unwanted: _Test) -> list[Element]:
    summaries = _summaries(body)
    whole, long = summaries[body].prose, []
    waiting = [(body, False)]
    while waiting:
        parent, in_content = waiting.pop()
        in_content = in_content or parent.tag in _CONTENT or parent.get("role") == "main"
        for index, child in enumerate(parent.children):
            if isinstance(child, str):
                continue
            summary = summaries[child]
            is_the_page = summary.prose > max(whole / 2, LONG_TEXT) or (
                summary.prose == whole and summary.figures
            )
            if is_the_page or not unwanted(child, summary, in_content):
                waiting.append((child, in_content))
                continue
            # An empty block is left to separate the words on either side.
            parent.children[index] = Element(child.tag, {}, {}) if child.tag in BLOCKS else ""
            if summary.prose > LONG_TEXT:
                long.append(child)
    return long


def _summaries(body: Element) -> dict[Element, _Summary]:
    summaries: dict[Element, _Summary] = {}
    for element in reversed(list(body.elements())):
        summary = summaries[element] = _Summary(
            content=element.tag == "main" or element.get("role") == "main" or is_note(element),
            title=element.tag == "h1",
        )
        for child in element.children:
            if isinstance(child, str):
                summary.prose += len(_NO_LETTER.sub("", child))
                summary.figures |= _FIGURE.search(child) is not None
            else:
                inner = summaries[child]
                summary.prose += inner.prose
                summary.linked += inner.linked
                summary.links += inner.links
                summary.figures |= inner.figures
                summary.content |= inner.content
                summary.title |= inner.title and inner.prose > 0
        if element.tag == "a" and "href" in element.attributes and 0 < summary.prose < LONG_TEXT:
            summary.linked, summary.prose = summary.linked + summary.prose, 0
            summary.links += 1
    return summaries
