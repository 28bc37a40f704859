"""Groups paragraphs into pages, for formats that have none. The result depends only on the text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from extraction.parsing.cleaned_text import ASIDE, Cut
from extraction.parsing.marks import MARKS, mark_cuts
from extraction.parsing.markup.paragraphs import Paragraph
from extraction.parsing.pages import ReadPage
from extraction.parsing.text_files import PAGE_CHARACTERS, chosen_pages

# The sentence splitter reads across one empty line, which text layers put anywhere, but not two.
_GAP, _FIRM_GAP = "\n\n", "\n\n\n"
HEADING_GAP = "\n\n\n\n"
"""The gap that follows only a heading, by which the page reader recognises one."""

_LONGEST_TITLE = 150
"""The most characters in a title. A longer paragraph with no full stop continues in the next."""
_ENDED = re.compile(rf"[.!?][\"”’')\]]*(?:{MARKS.pattern})?$")


def pages_of(paragraphs: Sequence[Paragraph]) -> Iterator[ReadPage]:
    page: list[Paragraph] = []
    number, length, may_end = 1, 0, False
    for paragraph in _divided(paragraphs):
        # A note stays with the paragraph above it, which cites it, while there is room.
        room = PAGE_CHARACTERS if may_end and not paragraph.is_note else 2 * PAGE_CHARACTERS
        if page and length + len(paragraph.text) // 2 > room:
            yield _page(number, page)
            page, number, length = [], number + 1, 0
        page.append(paragraph)
        length += len(paragraph.text) + len(_GAP)
        if not paragraph.is_note:
            may_end = paragraph.kind in ("prose", "item") and _has_ended(paragraph)
    if page:
        yield _page(number, page)


def _divided(paragraphs: Sequence[Paragraph]) -> Iterator[Paragraph]:
    for paragraph in paragraphs:
        for text in chosen_pages(paragraph.text):
            if text.strip():
                yield replace(paragraph, text=text.rstrip())


def _has_ended(paragraph: Paragraph) -> bool:
    return _ENDED.search(paragraph.text[-12:]) is not None


def _page(number: int, paragraphs: Sequence[Paragraph]) -> ReadPage:
    text, cuts = "", []
    ordered = sorted(paragraphs, key=lambda paragraph: paragraph.is_note)
    for paragraph, following in zip(ordered, [*ordered[1:], None], strict=True):
        if paragraph.is_note:
            cuts.append(Cut(len(text), len(text) + len(paragraph.text), ASIDE))
        text += paragraph.text + (_gap(paragraph, following) if following else "")
    return ReadPage(number, text, cuts=tuple(sorted([*cuts, *mark_cuts(text)])))


def _gap(above: Paragraph, below: Paragraph) -> str:
    if above.kind == "heading":
        return HEADING_GAP
    runs_on = above.kind == below.kind == "prose" and len(above.text) > _LONGEST_TITLE
    return _GAP if _has_ended(above) or runs_on else _FIRM_GAP
