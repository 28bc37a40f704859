"""Splits page text into sentences. Headings, list items and table rows stand alone."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise, zip_longest

from extraction.lexicon.languages import Language, load_language
from extraction.parsing.cleaned_text import CleanedText
from extraction.parsing.cleaning.footnotes_and_figures import is_caption

_LINE = re.compile(r"\S(?:[^\n]*\S)?")
_STOP = re.compile(r"""[.?!]["'”’)\]]*(?:(?<=[a-z)”"]\.)\d{1,2}|[¹²³⁴-⁹⁰*†]+)?(?=\s+(\S))""")
_ENDS = re.compile(r"""[.?!:]["'”’)\]]*\d{0,2}$""")
_CLAUSE_ENDS = re.compile(r"""[.,;:]["'”’)\]]*\d{0,2}$""")
_BULLET = r"[•●▪■◦○·►➢\uf0a7\uf0b7\uf0d8]"
_MARKER = re.compile(
    rf"(?:{_BULLET}|—|[–*-](?=\s|[A-Z])|\(?(?:\d{{1,3}}|[a-z]|[ivx]{{1,4}})\)(?=\s|$)"
    r"|(?:[A-Z]\.)?\d{1,3}(?:\.\d{1,2})?\.(?=\s|$)|[A-Z]\.\d{1,3}(?=\s|$)|(?:[a-z]|[ivx]{2,4})\.(?=\s|$)"
    r"|\d{1,3}\.(?=[A-Z][a-z ]))\s*"
)
_STARTS_BULLET = re.compile(_BULLET)
_INITIALS = re.compile(r"(?:[A-Za-z]\.)*[A-Za-z]")
_ENDS_IN_INITIALS = re.compile(r"[A-Z]\. ?[A-Z]\.$")
_LABEL = re.compile(r"[A-Z][a-z]+:")
_LONG_WORD = re.compile(r"[^\W\d_]{4,}")
_SHORT_LINE = 45
"""Characters. A shorter line before a blank one ends its block."""
_HEADING_LINES = 3
_LONGEST_PLAIN_HEADING = 60
"""The most characters in a heading that is neither in capitals nor in title case."""
_FULL_LINE = 0.8
"""The share of the widest line nearby that a line of running text fills at least."""
_TABLE_AND_STOP = re.compile(r"[A-Z][a-z]+ +\S*\d[a-z]?\.(?!\S)")


def split_sentences(text: str, language: Language | None = None) -> list[tuple[int, int]]:
    """Returns the start and end of each sentence, without white space or a list's marker."""
    language = language or load_language("en")
    return [span for block in blocks(text) for span in sentences_in(text, *block, language)]


def sentences_of(cleaned: CleanedText, language: Language | None = None) -> list[tuple[int, int]]:
    """Returns the start and end of each sentence of some pages."""
    return [
        (top + start, top + end)
        for top, foot in stretches(cleaned)
        for start, end in split_sentences(cleaned.text[top:foot], language)
    ]


def stretches(cleaned: CleanedText) -> list[tuple[int, int]]:
    """Returns the ranges of cleaned text that read on unbroken. No sentence or passage spans two.

    Each aside is one range. The body breaks at a missing or empty page, and where a page opens with
    a heading or a caption.
    """
    tops = sorted([*cleaned.seams, *cleaned.turns, len(cleaned.text)])
    headed = [
        top
        for top, foot in pairwise(tops)
        # A word that is hyphenated over the page stays whole.
        if top in cleaned.turns
        and not cleaned.text[top - 1].isalnum()
        and _opens_with_heading(cleaned.text, top, foot)
    ]
    return list(pairwise(sorted([*cleaned.seams, *headed, len(cleaned.text)])))


def _opens_with_heading(text: str, top: int, foot: int) -> bool:
    """Whether a page's first lines stand alone, and so cannot be the rest of a sentence."""
    lines = list(islice(_LINE.finditer(text, top, foot), _HEADING_LINES + 1))
    if lines[0][0][0].islower():
        return False
    if is_caption(lines[0][0]):
        return not _cites_table(text, top, foot)
    line_before = top - text.rfind("\n", 0, top - 1)
    width = max(line_before, *(len(line[0]) for line in lines))
    for line, below in zip_longest(lines[:_HEADING_LINES], lines[1:]):
        if _CLAUSE_ENDS.search(line[0][-6:]):
            return False
        is_title = _is_title(line[0])
        if not is_title and (_STOP.search(line[0]) or (below and _MARKER.match(below[0]))):
            return False
        if _LONG_WORD.search(line[0]) and (
            _stands_alone(line, below, width) if below else is_title
        ):
            return True
        if not is_title:
            return False
    return False


def _cites_table(text: str, top: int, foot: int) -> bool:
    """Whether "Table 3." ends a sentence, as it does when prose and not a title comes next."""
    if not (label := _TABLE_AND_STOP.match(text, top, foot)):
        return False
    after = [line[0] for line in islice(_LINE.finditer(text, label.end(), foot), 2)]
    return not after or bool(_ENDS.search(after[0][-6:])) or after[-1][0].islower()


def _stands_alone(line: re.Match[str], below: re.Match[str], width: int) -> bool:
    """Whether a line was ended on purpose, and not because the next word would not fit."""
    gap = line.string.count("\n", line.end(), below.start())
    if gap > 1 or line[0].isupper():
        return _breaks(line[0], below[0], gap, fresh=True)
    # A line with no letters starts no new block: a sentence may resume under a chart's labels.
    if below[0][0].islower() or not any(map(str.isalpha, below[0])) or _is_left_open(line[0]):
        return False
    with_next_word = len(line[0]) + len(below[0].split(None, 1)[0])
    longest = width if _is_title(line[0]) else _LONGEST_PLAIN_HEADING
    return with_next_word < min(_FULL_LINE * width, longest)


def blocks(text: str, start: int = 0, end: int | None = None) -> Iterator[tuple[int, int]]:
    """Yields ranges that no sentence crosses: visible paragraphs, headings and list items."""
    lines = list(_LINE.finditer(text, start, len(text) if end is None else end))
    if not lines:
        return
    start = lines[0].start()
    fresh = True
    for above, below in pairwise(lines):
        gap = text.count("\n", above.end(), below.start())
        if _breaks(above[0], below[0], gap, fresh):
            yield start, above.end()
            start, fresh = below.start(), True
        else:
            fresh = bool(_ENDS.search(above[0][-6:]))
    yield start, lines[-1].end()


def _breaks(above: str, below: str, gap: int, fresh: bool) -> bool:
    """Whether a block ends between two lines that are `gap` line breaks apart.

    `fresh` says that the upper line begins a sentence, as a heading must.
    """
    if _STARTS_BULLET.match(below):
        return True
    if fresh and _MARKER.fullmatch(above):
        return False
    if _ENDS_IN_INITIALS.search(above[-6:]) and below[0].isdigit():
        return False
    ended = bool(_ENDS.search(above[-6:]))
    if _MARKER.match(below) and (ended or gap > 1 or above.endswith((";", "; and", "—"))):
        return True
    if above.endswith((";", "; and", ":")) and _LABEL.match(below):
        return True
    if ended:
        return gap > 1 and not below[0].islower()
    if below[0].islower():
        return False
    if above.isupper() and len(above) > 3 and fresh:
        return not below.isupper() or gap > 1
    if _is_left_open(above):
        return False
    if gap > 1:
        # Text layers put blank lines inside sentences too, but only after a full line of prose.
        return gap > 2 or len(above) < _SHORT_LINE or len(below) < 20 or _is_title(above)
    return (
        fresh and len(above) < len(below) - 8 and below[0].isupper() and _is_heading(above, below)
    )


def _is_left_open(line: str) -> bool:
    last = line.rsplit(None, 1)[-1]
    return line.endswith(",") or (last.islower() and len(last) < 4 and last.isalpha())


def _is_title(line: str) -> bool:
    return all(word[0].isupper() for word in _LONG_WORD.findall(line))


def _is_heading(line: str, below: str) -> bool:
    line = line[_after_marker(line, 0, len(line)) :]
    return line[:1].isupper() and (_is_title(line) or len(line) < len(below) * 0.55)


def sentences_in(text: str, start: int, end: int, language: Language) -> Iterator[tuple[int, int]]:
    """Yields the start and end of each sentence of one block."""
    start = _after_marker(text, start, end)
    for stop in _STOP.finditer(text, start, end):
        if stop.start() < start or stop[1].islower() or stop[1] in ".,;":
            continue
        before = text[max(start, stop.start() - 12) : stop.start()].split()
        word = before[-1].lstrip("([“\"'") if before else ""
        if stop[0] == "." and (word.lower() in language.abbreviations or _INITIALS.fullmatch(word)):
            continue
        yield start, stop.end()
        start = _after_marker(text, stop.start(1), end)
    if start < end:
        yield start, end


def _after_marker(text: str, start: int, end: int) -> int:
    marker = _MARKER.match(text, start, end)
    return marker.end() if marker else start
