"""Gathers a table's lines into rows, whose labels wrap above and below their figures."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import pairwise
from math import inf
from statistics import mode
from typing import NamedTuple

from extraction.extractors.builtin.budgets.costings.columns import Column, Grid
from extraction.extractors.builtin.budgets.costings.lines import Line, Word, cells_of, plain
from extraction.extractors.builtin.budgets.costings.signs import stated_sign
from extraction.lexicon.languages import Language
from extraction.parsing.cleaned_text import Place

NEW_BLOCK = 2
"""The least score of `_Wrapping.break_before` at which a line begins a row or heading."""
PADDED = 1.12
"""Lines that are this many times as far apart as those of a label are of two rows."""
_ITEM = re.compile(r"\d{1,3}(?:\.\d{1,2})*[.)]?|\(?(?:[A-Za-z]|[ivxIVX]{2,4}|\d\d?)[.)]|[•·▪–-]")


class Amount(NamedTuple):
    column: Column
    printed: Decimal
    millions: Decimal | None
    """The millions in its unit, if its cell or column gives one."""


@dataclass(eq=False)
class Row:
    label: str
    places: list[Place]
    amounts: list[Amount]
    head: str = ""
    """The word of a column that says "Tax" or "Spend"."""
    headings: list[str] = field(default_factory=list)
    """The headings above it in its table, nearest last."""
    opens_section: bool = False
    note: Place | None = None
    """Where a measure has a note to itself, all of that note."""
    remark: str = ""
    """What is printed under the table of such a note."""


@dataclass(eq=False)
class _Part:
    """What one line gives to a row."""

    line: Line
    words: list[Word]
    figures: dict[int, Word] | None
    head: str = ""
    item: str = ""

    @property
    def has_figures(self) -> bool:
        return self.figures != {}

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)


def rows_of(
    lines: Sequence[Line], grid: Grid, columns: Sequence[Column], language: Language
) -> Iterator[Row]:
    parts = _parts(lines, grid, language)
    headings: list[str] = []
    opens = False
    for block in _Wrapping(parts, grid, language).blocks():
        label = re.sub(r"(?<=\w[-–])\n|\xad\n?", "", "\n".join(p.text for p in block if p.words))
        label = label.replace("\n", " ")
        costed = next((part for part in block if part.has_figures), None)
        if costed is None:
            headings, opens = [*headings, label], True
            continue
        amounts = [
            Amount(columns[at], word.figure.amount, word.figure.millions or columns[at].millions)
            for at, word in sorted((costed.figures or {}).items())
            if word.figure and word.figure.amount is not None and columns[at].period is not None
        ]
        head = next((part.head for part in block if part.head), "")
        place = place_of([part.line for part in block], costed.line)
        yield Row(label, [place], amounts, head, headings, opens)
        opens = False


def _pitch(above: _Part, below: _Part) -> float:
    return round(max(below.line.top - above.line.top, 0), 1)


def is_heading(text: str, language: Language) -> bool:
    *before, last = plain(text).split()
    if stated_sign(text, language) or language.pattern("memo_row").fullmatch(plain(text)):
        return True
    is_short = 0 < len(before) < 6 and text[0].isupper()
    return is_short and bool(language.pattern("section_heading").fullmatch(last))


def place_of(lines: Sequence[Line], main: Line) -> Place:
    """Returns the place of those lines that can be one passage with the main one."""
    near = [line for line in lines if (line.page, line.aside) == (main.page, main.aside)]
    return Place(main.page, near[0].start, main.page, near[-1].end)


def _parts(lines: Sequence[Line], grid: Grid, language: Language) -> list[_Part]:
    parts = [_Part(line, *grid.split(line)) for line in lines]
    side = language.pattern("tax_side", "spending_side")
    costed = [part for part in parts if part.has_figures and part.words]
    sided = [part for part in costed if side.fullmatch(plain(part.words[-1].text))]
    # With no spacing to go by, the last word of "Cut income tax" is no cell of its own.
    has_heads = 2 * sum(part.words[-1].text[0].isupper() for part in sided) > len(costed)
    number = 0
    for part in parts:
        cells = cells_of(part.words)
        for cell in cells[1:] if len(cells) > 1 or not has_heads else cells:
            if len(cell) == 1 and side.fullmatch(plain(cell[0].text)) and part.has_figures:
                part.head = cell[0].text
                part.words = [word for word in part.words if word is not cell[0]]
        if has_heads and not part.head and part in sided and part.words[-1].text[0].isupper():
            part.head, part.words = part.words[-1].text, part.words[:-1]
        if part.words and _is_item(part, number, language):
            part.item, part.words = part.words[0].text, part.words[1:]
            number = int(digits) if (digits := part.item.strip(".)")).isdigit() else number
        part.words = _label(cells_of(part.words))
    return parts


def _is_item(part: _Part, last: int, language: Language) -> bool:
    """Whether a line opens with a row's number, and not with the "5" of "5 April"."""
    first, *rest = part.words
    if not _ITEM.fullmatch(first.text):
        return len(first.text) == 1 and bool(rest) and rest[0].apart
    if not rest:
        return part.has_figures or first.text == str(last + 1)
    if rest[0].apart or not first.text.isdigit():
        return rest[0].apart or not rest[0].text[0].islower()
    is_date = rest[0].text.lower() in map(str.lower, language.months)
    in_turn = not last or int(first.text) in (1, last + 1, last + 2)
    return in_turn and not is_date and not rest[0].text[0].islower()


def _label(cells: list[list[Word]]) -> list[Word]:
    """Returns the words of a row's text cells, less a short one for its date or reference."""

    def size(cell: list[Word]) -> int:
        return sum(word.text.isalpha() and not word.text.isupper() for word in cell)

    wordy = [cell for cell in cells[1:] if size(cell) > max(min(size(cells[0]), 3), 2)]
    if wordy and len(cells[0]) < 5 and cells[0][-1].text.isalpha():
        # One column names the tax, and the next the change.
        cells[0][-1] = replace(cells[0][-1], text=f"{cells[0][-1].text}:")
    return [word for cell in cells[:1] + wordy for word in cell]


class _Wrapping:
    def __init__(self, parts: list[_Part], grid: Grid, language: Language) -> None:
        self._parts, self._language, self._left = parts, language, grid.left
        edges = [part.words[-1].right for part in parts if part.words]
        self._margin = max((edge for edge in edges if edge < grid.left), default=0)
        costed = sum(part.has_figures for part in parts)
        self._is_numbered = 2 * sum(bool(part.item) for part in parts) > costed
        self._is_divided = 2 * sum(part.line.is_divided for part in parts) > costed
        # Figures stand beside the first line of a label, its last, or its middle.
        runs_on = [(a, b) for a, b in pairwise(parts) if self._runs_on(a, b)]
        self._wraps_below = any(above.has_figures for above, _ in runs_on)
        self._wraps_above = any(below.has_figures for _, below in runs_on)
        self._wraps = bool(runs_on)
        if not self._wraps and grid.left < inf:
            self._margin = (self._margin + grid.left) / 2
        # Rows often stand a little further apart than the lines of one label.
        pitches = [p for a, b in pairwise(parts) if a.words and b.words and (p := _pitch(a, b))]
        within = [p for a, b in runs_on if a.words and b.words and (p := _pitch(a, b))]
        self._leading = mode(within) if within else min(pitches, default=0)
        self._is_padded = 2 * sum(pitch > PADDED * self._leading for pitch in pitches) >= costed

    def blocks(self) -> Iterator[list[_Part]]:
        """Yields the parts of each row, and of each heading between rows."""
        parts = self._parts
        costed = [at for at, part in enumerate(parts) if part.has_figures]
        starts = [0]
        for above, below in pairwise([-1, *costed, len(parts)]):
            between = range(max(above + 1, 1), min(below + 1, len(parts)))
            lead = above - starts[-1]
            scores = {at: self.break_before(at) for at in between}
            items = [at for at in range(above + 1, min(below + 1, len(parts))) if parts[at].item]
            if self._is_numbered and items and below < len(parts):
                # All from its number to its figures is one row, however it is spaced.
                scores = {at: score for at, score in scores.items() if at <= items[-1]}
            if above >= 0 and scores:
                likely = above + 1 + lead * (self._wraps_below and self._wraps_above)
                if self._wraps_below and not self._wraps_above:
                    likely = below
                if likely in scores:
                    scores[likely] += NEW_BLOCK
            found = [at for at, score in scores.items() if score >= NEW_BLOCK]
            if not found and above >= 0 and below < len(parts):
                found = [max(scores, key=scores.__getitem__)]
            starts += found
        for start, end in pairwise([*starts, len(parts)]):
            yield parts[start:end]

    def break_before(self, at: int) -> float:
        """Scores the signs that a line begins a row or a heading."""
        above, part = self._parts[at - 1], self._parts[at]
        if part.item or self._is_divided or part.line.page != above.line.page:
            return 9 if part.item or not part.text[:1].islower() or part.has_figures else 0
        if self._runs_on(above, part):
            return -4
        score = 2.0 * part.line.after_gap + part.text[:1].isupper()
        if self._is_padded and (pitch := _pitch(above, part)) and not part.line.after_gap:
            score += 3 if pitch > PADDED * self._leading else -2
        score += (not self._wraps) + 2 * (part.text.isupper() and len(part.words) > 1)
        if self._language.pattern("total_row", "memo_row", "part_row").match(plain(part.text)):
            score += 3
        if above.words and part.words:
            first = part.words[0]
            room = self._margin - above.words[-1].right - 1.5 * (first.right - first.left)
            score += 1 if room > 0.1 * (self._margin - above.words[0].left) else -1
            score += above.text.endswith(":") + above.text.isupper()
            alone = (each.text for each in (above, part) if not each.has_figures)
            score += 3 * (not above.has_figures and above.words[-1].right > self._left)
            score += 2 * any(is_heading(text, self._language) for text in alone)
            # A row's later lines stand to the right of the numbers, where a heading does not.
            if self._is_numbered and not part.line.after_gap:
                score -= (
                    2 if first.left >= above.words[0].left - 1 and not above.text.isupper() else -1
                )
        return score - 2 * (not part.text[:1].isalpha())

    def _runs_on(self, above: _Part, part: _Part) -> bool:
        if part.item or (above.has_figures and part.has_figures):
            return False
        if not part.words:
            return True
        if self._language.pattern("part_row").match(plain(part.text)):
            return False
        last = plain(above.words[-1].text) if above.words else ""
        is_open = last.endswith((",", "-", ";")) or self._language.pattern(
            "label_goes_on"
        ).fullmatch(last)
        return bool(is_open) or part.text.lstrip("(")[:1].islower()
