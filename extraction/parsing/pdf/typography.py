"""Detects raised, struck-out and overprinted text from a PDF's type sizes and positions."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import itemgetter
from typing import Any, NamedTuple

import pymupdf

from extraction.parsing.layout.lines import RawWord
from extraction.parsing.marks import lowered, raised

_SMALL = 0.85
"""Type is small below this share of the size of the type beside it."""
_LONGEST_MARK = 12
"""The most characters in a footnote mark, as in "12, 13, 14"."""
_LONGEST_RUN = 4
"""The most spans between a piece of small type and the word that it belongs to."""
# These heights above the baseline, and gaps between spans, are multiples of the font size.
_RISE, _FULL_SIZE_RISE, _HIGHEST_RISE = 0.15, 0.25, 0.75
_STRIKE_LOWEST, _STRIKE_HIGHEST = 0.12, 0.5
_NO_SPACE, _ONE_SPACE = 0.15, 0.6
_THICKEST_STRIKE = 2.5
"""The thickness, in points, from which a line is too thick to be a strike-through."""
_STRIKE_ON_TEXT = 0.75
"""The least share of a strike's length that crosses text. Grids and table rules extend further."""
_OVERPRINT_SHIFT = 0.3
"""The furthest that an overprinted word is shifted, as a share of its box's shorter side."""
_WHITE = 0xFFFFFF
_STRUCK = "\0"
_FRACTION = re.compile(r"(\s*\d+)([/⁄])(\d+\s*)")
_FULL_SIZE_MARK = re.compile(r"(?:.?\w|\w[.,;)%])\|\d\d?\s*")
_NUMERATOR = re.compile("[⁰¹²³⁴-⁹][/⁄]?$")

LineKey = tuple[int, int]
"""The numbers of a block and of a line in it, as a `RawWord` has them."""


class _Span:
    """A run of one font. `printed` begins as `text`, and keeps its length."""

    __slots__ = ("details", "direction", "line", "printed", "size", "text")

    def __init__(self, details: dict[str, Any], line: LineKey, direction: Sequence[float]) -> None:
        self.details, self.line, self.direction = details, line, direction
        self.size: float = details["size"]
        self.text: str = details["text"]
        self.printed = self.text

    def rise_over(self, other: "_Span") -> float:
        (x, y), (other_x, other_y) = self.details["origin"], other.details["origin"]
        across, down = other.direction
        return float((other_y - y) * across - (other_x - x) * down) / other.size

    def follows(self, other: "_Span", within: float) -> bool:
        (across, down), box = other.direction, other.details["bbox"]
        x, y = self.details["origin"]
        end = max(box[0] * across, box[2] * across) + max(box[1] * down, box[3] * down)
        size = max(self.size, other.size)
        return (
            self.direction == other.direction
            and -size < x * across + y * down - end < within * size
            and abs(self.rise_over(other)) * other.size < 1.5 * size
        )


class _Rule(NamedTuple):
    """A thin, level line."""

    y: float
    left: float
    right: float


def printed_words(page: pymupdf.Page, layer: pymupdf.TextPage) -> list[RawWord]:
    """Returns a page's words as a reader sees them. `layer` must have collected its vectors."""
    blocks = layer.extractDICT()["blocks"]
    spans = _spans(blocks)
    _raise_marks([span for span in spans if span.text.strip()])
    if strikes := _strikes(spans, sorted([*_drawn_rules(blocks), *_annotated_rules(page)])):
        # Character positions are slow to extract, so they are fetched only if text is struck out.
        letters = _spans_details(layer.extractRAWDICT()["blocks"])
        for span, details in zip(spans, letters, strict=True):
            _strike_out(span, details["chars"], strikes.get(span, ()))
    return _read_once(_rewritten(layer.extractWORDS(), spans))


def _spans(blocks: Sequence[dict[str, Any]]) -> list[_Span]:
    return [
        _Span(details, (place, number), line["dir"])
        for place, block in enumerate(block for block in blocks if "lines" in block)
        for number, line in enumerate(block["lines"])
        for details in line["spans"]
    ]


def _spans_details(blocks: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    return [span for block in blocks for line in block.get("lines", ()) for span in line["spans"]]


def _is_inked(span: _Span) -> bool:
    """Whether a span is visible. An earlier OCR's text is not, and its sizes are only guesses."""
    return bool(span.details["alpha"] and span.size)


def _raise_marks(spans: Sequence[_Span]) -> None:
    seen: set[int] = set()
    for index, (before, after) in enumerate(pairwise(spans)):
        if after.size < _SMALL * before.size or after.details["flags"] & 1:
            seen.update(range(index + 1, min(index + _LONGEST_RUN, len(spans))))
        elif before.size < _SMALL * after.size:
            seen.add(index)
    for index in sorted(seen):
        span = spans[index]
        if len(span.text.strip(" .")) > _LONGEST_MARK or not (host := _host(spans, index)):
            continue
        small, rise = span.size < _SMALL * host.size, span.rise_over(host)
        earlier = "".join(each.printed for each in spans[max(index - 2, 0) : index])
        if small and (fraction := _FRACTION.fullmatch(span.text)):
            span.printed = raised(fraction[1]) + fraction[2] + lowered(fraction[3])
        elif (_RISE if small else _FULL_SIZE_RISE) < rise < _HIGHEST_RISE:
            span.printed = raised(span.text)
        elif small and span.text.strip().isdecimal() and _NUMERATOR.search(earlier):
            span.printed = lowered(span.text)


def _host(spans: Sequence[_Span], index: int) -> _Span | None:
    """Returns the ordinary type that a span is set beside, on its left if there is any."""
    span = spans[index]
    if not _is_inked(span):
        return None
    for at in range(index - 1, max(index - _LONGEST_RUN, 0) - 1, -1):
        other = spans[at]
        if not (_is_inked(other) and spans[at + 1].follows(other, _ONE_SPACE)):
            break
        if span.size < _SMALL * other.size:
            return other
    for other in spans[index + 1 : index + 2]:
        if span.size < _SMALL * other.size and other.follows(span, _ONE_SPACE):
            return other
    # A typewriter raises a mark without making it smaller.
    before = spans[max(index - 1, 0)]
    glued = _FULL_SIZE_MARK.fullmatch(f"{before.text[-2:]}|{span.text}")
    return before if glued and _is_inked(before) and span.follows(before, _NO_SPACE) else None


def _drawn_rules(blocks: Sequence[dict[str, Any]]) -> Iterator[_Rule]:
    for block in blocks:
        if "stroked" in block and block["alpha"] and block["color"] != _WHITE:
            left, top, right, bottom = block["bbox"]
            if bottom - top < min(_THICKEST_STRIKE, (right - left) / 2):
                yield _Rule((top + bottom) / 2, left, right)


def _annotated_rules(page: pymupdf.Page) -> Iterator[_Rule]:
    for annotation in page.annots([pymupdf.mupdf.PDF_ANNOT_STRIKE_OUT]) if page.first_annot else ():
        corners = annotation.vertices or []
        for at in range(0, len(corners) - 3, 4):
            box = pymupdf.Quad(corners[at : at + 4]).rect * page.rotation_matrix
            yield _Rule((box.y0 + box.y1) / 2, box.x0, box.x1)


def _strikes(spans: Sequence[_Span], rules: Sequence[_Rule]) -> dict[_Span, list[_Rule]]:
    """Returns the rules that strike through each span. `rules` are from the top down."""
    crossings: list[tuple[_Span, _Rule]] = []
    on_text: dict[_Rule, float] = defaultdict(float)
    heights = [rule.y for rule in rules]
    for span in spans if rules else ():
        baseline = span.details["origin"][1]
        first = bisect_left(heights, baseline - _STRIKE_HIGHEST * span.size)
        last = bisect_left(heights, baseline - _STRIKE_LOWEST * span.size, first)
        if first < last and span.direction[0] > 0.99 and _is_inked(span):
            left, _, right, _ = span.details["bbox"]
            for rule in rules[first:last]:
                if (shared := min(right, rule.right) - max(left, rule.left)) > 0:
                    on_text[rule] += shared
                    crossings.append((span, rule))
    strikes: dict[_Span, list[_Rule]] = {}
    for span, rule in crossings:
        if on_text[rule] >= _STRIKE_ON_TEXT * (rule.right - rule.left):
            strikes.setdefault(span, []).append(rule)
    return strikes


def _strike_out(span: _Span, letters: Sequence[dict[str, Any]], rules: Sequence[_Rule]) -> None:
    if rules and len(letters) == len(span.printed):
        middles = ((letter["bbox"][0] + letter["bbox"][2]) / 2 for letter in letters)
        span.printed = "".join(
            _STRUCK if any(rule.left < middle < rule.right for rule in rules) else character
            for character, middle in zip(span.printed, middles, strict=True)
        )


def _rewritten(words: list[RawWord], spans: Sequence[_Span]) -> list[RawWord]:
    """Gives each word the `printed` characters of its line's spans."""
    lines = {span.line: ["", ""] for span in spans if span.printed != span.text}
    if not lines:
        return words
    for span in spans:
        if line := lines.get(span.line):
            line[0] += span.text
            line[1] += span.printed
    # Type that is raised or lowered far enough comes as a line of its own.
    continued = {
        after.line
        for before, after in pairwise(spans)
        if before.line != after.line
        and (before.printed != before.text or after.printed != after.text)
        and (before.printed[-1:] + after.printed[:1]).isprintable()
        and " " not in before.text[-1:] + after.text[:1]
        and before.size
        and after.follows(before, _NO_SPACE)
    }
    rewritten: list[RawWord] = []
    for word in words:
        text = word[4]
        if (line := lines.get(word[5:7])) and (at := line[0].find(text)) >= 0:
            end = at + len(text)
            text = line[1][at:end].replace(_STRUCK, "")
            line[:] = line[0][end:], line[1][end:]
        if rewritten and not word[7] and word[5:7] in continued:
            last = rewritten.pop()
            box = pymupdf.Rect(last[:4]) | word[:4]
            rewritten.append((box.x0, box.y0, box.x1, box.y1, last[4] + text, *last[5:]))
        elif text:
            rewritten.append(word if text is word[4] else (*word[:4], text, *word[5:]))
    return rewritten


def _read_once(words: list[RawWord]) -> list[RawWord]:
    """Drops a word that is printed over itself, as some programs make bold type or a shadow."""
    columns: list[list[RawWord]] = []
    for a, b in pairwise(sorted(words, key=itemgetter(4, 0))):
        if a[4] == b[4] and b[0] - a[0] < _greatest_shift(a):
            if columns and columns[-1][-1] is a:
                columns[-1].append(b)
            else:
                columns.append([a, b])
    repeats: set[RawWord] = set()
    for column in columns:
        column.sort(key=itemgetter(1))
        first = column[0]
        for word in column[1:]:
            if word[1] - first[1] < _greatest_shift(word):
                first, later = sorted((first, word), key=itemgetter(5, 6, 7))
                repeats.add(later)
            else:
                first = word
    return [word for word in words if word not in repeats] if repeats else words


def _greatest_shift(word: RawWord) -> float:
    return _OVERPRINT_SHIFT * min(word[2] - word[0], word[3] - word[1])
