"""Finds the asides in one page's text: its footnotes, tables and charts."""

import re
from collections.abc import Iterator, Sequence

from extraction.parsing.cleaned_text import ASIDE, Cut, blanked
from extraction.parsing.cleaning.line_numbers import line_number_cuts
from extraction.parsing.marks import MARKS, mark_cuts

_LINE = re.compile(r"\S(?:[^\n]*\S)?")
_PROSE = re.compile(r"(?:[^\W\d_]{2,}[,;]? +){2}[^\W\d_]{2}")
_LOWER_WORD = re.compile(r" [a-z]{2,}[ ,.]")
_NOTE = re.compile(rf"(?:\d{{1,3}}[./)]?|[*†‡]+|{MARKS.pattern}[.)]?)\s*[\"“‘(]?[A-Z]")
_CAPTION = r"""
    (?:Table|TABLE|Chart|CHART|Figure|FIGURE|Box|BOX|Exhibit|Jadual|JADUAL|Rajah|RAJAH|Carta)
    \ +[A-Z]{0,3}[-–.]?\d[-–.\d]*[a-zA-Z]?(?:\ ?\.?\ *$|\ ?[.:]?[—–]|\ ?[.:]?\ +[A-Z])
"""
# A text layer has no type sizes, but it sets a note's raised mark on a line of its own.
_RAISED_MARK = r"(?:[\d⁰¹²³⁴-⁹]{1,2}|[*†‡])\ *\n\n?[\"“]?[A-Z][^\n]{20}"
_INTERRUPTION = re.compile(rf"^(?:(?P<caption>{_CAPTION})|{_RAISED_MARK})", re.M | re.X)
_NEXT_CAPTION = re.compile(f"^{_CAPTION}", re.M | re.X)
_SOURCE = re.compile(r"^(?:Sources?|SOURCES?|Sumber) ?:", re.M)
_SENTENCE_END = re.compile(rf"[.!?:][\"”’)\]]*(?:\d{{1,3}}| ?{MARKS.pattern})?$")
_LETTERED = re.compile(r"[a-z][.)]? +[A-Z]|[a-z][.)] ")
_EDGE_LINES = 3
_MOST_INTERRUPTIONS = 40


def is_prose(line: str) -> bool:
    return (
        len(line) >= 30
        and "...." not in line
        and _LOWER_WORD.search(line) is not None
        and _PROSE.search(line) is not None
    )


def is_open(line: str) -> bool:
    """Whether a line is prose that stops in the middle of a sentence."""
    if not is_prose(line) or _SENTENCE_END.search(line[-8:]):
        return False
    words = line.split()
    is_heading = sum(word[0].isupper() for word in words) > 0.7 * len(words)
    return not is_heading


def starts_note(line: str) -> bool:
    return _NOTE.match(line) is not None


def is_caption(line: str) -> bool:
    return _NEXT_CAPTION.match(line) is not None


def page_cuts(text: str, notes: Sequence[tuple[int, int]] = ()) -> tuple[Cut, ...]:
    """Returns the cuts found from one page alone. `notes` are asides known by their small type."""
    numbers = line_number_cuts(text)
    body = blanked(text, [*numbers, *(Cut(*note, ASIDE) for note in notes)])
    spans: list[tuple[int, int]] = []
    for start, end in sorted([*notes, *_interruptions(body)]):
        if spans and not text[spans[-1][1] : start].strip():
            first, last = spans.pop()
            start, end = first, max(end, last)
        spans.append((start, end))
    return tuple(sorted([*numbers, *mark_cuts(text), *(_aside(text, *span) for span in spans)]))


def _aside(text: str, start: int, end: int) -> Cut:
    """Returns an aside's cut. In mid-sentence it includes the empty lines around the aside.

    They would otherwise end the paragraph.
    """
    before, after = text[:start].rstrip(), text[end:].lstrip()
    if is_open(before.rpartition("\n")[2]) or after[:1].islower():
        return Cut(len(before), max(end, len(text) - len(after) - 1), ASIDE)
    return Cut(start, end, ASIDE)


def _interruptions(text: str) -> Iterator[tuple[int, int]]:
    """Yields the tables, charts and notes that interrupt a sentence, even one across pages."""
    position = 0
    for _ in range(_MOST_INTERRUPTIONS):
        if not (found := _INTERRUPTION.search(text, position)):
            return
        position = found.end()
        above = text[: found.start()].rstrip().rsplit("\n", 2 * _EDGE_LINES)
        interrupts = is_open(above[-1])
        at_top = len(above) <= _EDGE_LINES and not any(map(is_prose, above[1:]))
        if not interrupts and not (at_top and found["caption"]):
            continue
        lines = list(_LINE.finditer(text, found.start()))
        resumed = _resumption(text, lines)
        if resumed:
            position = lines[resumed - 1].end()
            yield found.start(), position
        elif interrupts and not _ends_open([line[0] for line in lines]):
            yield found.start(), lines[-1].end()
            return


def _resumption(text: str, lines: Sequence[re.Match[str]]) -> int:
    """Returns the index of the line at which the interrupted sentence resumes, or 0."""
    # A table's notes break off and resume too, but they come before its source.
    following = _NEXT_CAPTION.search(text, lines[0].end())
    source = _SOURCE.search(text, lines[0].end(), following.start() if following else len(text))
    sourced = source.start() if source and _NEXT_CAPTION.match(lines[0][0]) else 0
    for index in range(2, len(lines)):
        if lines[index].start() < sourced:
            continue
        line, above = lines[index][0], lines[index - 1][0]
        if line[0].islower() and is_prose(line) and not _LETTERED.match(line):
            apart = text.count("\n", lines[index - 1].end(), lines[index].start()) > 1
            if above.endswith(".") or (apart and not is_open(above)):
                return index
    return 0


def _ends_open(lines: Sequence[str]) -> bool:
    """Whether the page ends in the middle of a sentence of body text, ignoring any footer."""
    last = [line for line in lines[-_EDGE_LINES:] if is_prose(line) or line.endswith(".")]
    return len(last) > 1 and is_open(last[-1]) and last[-1][0].islower()
