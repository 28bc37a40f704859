"""Splits page text into sentences. Headings, list items and table rows stand alone."""

import re
from collections.abc import Iterator
from itertools import pairwise

from extraction.finding.languages import Language, load_language

_LINE = re.compile(r"\S(?:[^\n]*\S)?")
_STOP = re.compile(r"""[.?!]["'”’)\]]*(?:(?<=[a-z)”"]\.)\d{1,2}|[¹²³⁴-⁹⁰*†]+)?(?=\s+(\S))""")
_ENDS = re.compile(r"""[.?!:]["'”’)\]]*\d{0,2}$""")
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


def split_sentences(text: str, language: Language | None = None) -> list[tuple[int, int]]:
    """The start and end of each sentence, without white space or a list's bullet or number."""
    language = language or load_language("en")
    return [span for block in blocks(text) for span in sentences_in(text, *block, language)]


def blocks(text: str) -> Iterator[tuple[int, int]]:
    """Stretches that no sentence crosses: paragraphs where they show, headings and list items."""
    lines = list(_LINE.finditer(text))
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
    """`fresh` says that the upper line begins a sentence, as a heading must."""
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
    last_word = above.rsplit(None, 1)[-1]
    if above.endswith(",") or (last_word.islower() and len(last_word) < 4 and last_word.isalpha()):
        return False
    if gap > 1:
        # Text layers put blank lines inside sentences too, but only after a full line of prose.
        return gap > 2 or len(above) < _SHORT_LINE or len(below) < 20 or _is_title(above)
    return (
        fresh and len(above) < len(below) - 8 and below[0].isupper() and _is_heading(above, below)
    )


def _is_title(line: str) -> bool:
    return all(word[0].isupper() for word in _LONG_WORD.findall(line))


def _is_heading(line: str, below: str) -> bool:
    line = line[_after_marker(line, 0, len(line)) :]
    return line[:1].isupper() and (_is_title(line) or len(line) < len(below) * 0.55)


def sentences_in(text: str, start: int, end: int, language: Language) -> Iterator[tuple[int, int]]:
    """The sentences of one block."""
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
