"""Finds the tables in which a budget lists its measures, with what each yields or costs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import groupby, takewhile
from math import inf

from extraction.extractors.base import Excerpt
from extraction.extractors.builtin.budgets.costings.columns import Column, Grid
from extraction.extractors.builtin.budgets.costings.headers import (
    has_figures,
    has_years,
    is_caption,
    is_general,
    is_header,
    is_note,
    names_a_change,
)
from extraction.extractors.builtin.budgets.costings.lines import Line, lines_of, unit_in
from extraction.extractors.builtin.budgets.costings.rows import Row, is_heading, place_of, rows_of
from extraction.lexicon.languages import Language
from extraction.parsing.cleaned_text import PageText, Place
from extraction.parsing.cleaning.footnotes_and_figures import is_prose

LONGEST_BREAK = 22
"""The most lines in a row of a table, or of its header, that have no figures."""
NEARBY = 14
"""How many lines above and below a table may say what its signs mean."""
CHANGES_SHARE = 0.6
"""The least share of rows that name a change, in a table whose caption does not speak for it."""
_TALLEST_CAPTION = 6
_LONGEST_NOTE = 150
"""The most lines from a measure's description to its own table."""
_ENDS_IN_FIGURE = re.compile(r"(?m)(?:\d[a-z]{0,2}\)?|\d \w+ion|\d crores?|[*–—-])[^\w.,\n]{0,3}$")
_SIDE_BY_SIDE = re.compile(r"\d[m)]? +[-+–−(]?\d.*")
_SENTENCES = re.compile(r"[a-z]{3}\. [A-Z].{80}")


@dataclass(eq=False)
class Table:
    caption: str
    header: str
    columns: list[Column]
    millions: Decimal | None
    """The millions in the unit that its caption or header gives."""
    rows: list[Row]
    notes: str
    introduction: str
    last_page: int
    printed: str
    """Its first lines with figures, which may show the currency."""


def costing_tables(excerpt: Excerpt, language: Language) -> list[Table]:
    finder = _Finder(_lines(excerpt, language), language)
    return [table for table in finder.tables() if _lists_measures(table, language)]


def _lines(excerpt: Excerpt, language: Language) -> list[Line]:
    """Returns the lines of the pages that may hold a table, or its first or last lines."""
    likely = {page.number for page in excerpt.pages if _may_hold_table(page)}
    return [
        line
        for page in excerpt.pages
        if not likely.isdisjoint(range(page.number - 1, page.number + 2))
        for line in lines_of(page, excerpt.layouts(page.number), language)
    ]


def _may_hold_table(page: PageText) -> bool:
    return (
        "|" in page.text
        or len(_ENDS_IN_FIGURE.findall(page.text)) > 1
        or len(_SIDE_BY_SIDE.findall(page.text)) > 1
    )


def _lists_measures(table: Table, language: Language) -> bool:
    rows = [row for row in table.rows if row.amounts]
    with_units = sum(any(amount.millions for amount in row.amounts) for row in rows)
    if not rows or not (table.millions or 2 * with_units > len(rows)):
        return False
    if rows[0].note:
        return True
    if len(rows) < 2:
        return False
    labels = [row.label for row in rows if not is_general(row.label, language)]
    changes = sum(names_a_change(label, language) for label in labels)
    is_wordy = len(labels) > 2 and changes >= CHANGES_SHARE * len(labels)
    totals = (row.label for row in rows[-3:] if language.count(row.label, "total_row"))
    is_titled = language.count(" ".join([table.caption, table.header, *totals]), "costing_caption")
    levels = sum(bool(language.count(row.label, "level_row")) for row in rows)
    if levels > 1 and 4 * changes < len(labels):
        return False
    if 3 * sum(bool(_SENTENCES.search(label)) or label[0].islower() for label in labels) > len(
        rows
    ):
        return False
    if language.count(table.caption, "not_costing_caption"):
        return bool(is_titled and is_wordy)
    has_heads = 2 * sum(bool(row.head) for row in rows) > len(rows) and 3 * changes >= len(rows)
    is_signed = language.count(table.header, "balance_gain", "balance_loss")
    on_taxes = 2 * sum(bool(language.count(label, "tax", "tax_row")) for label in labels)
    sided = " ".join([table.caption, *rows[-1].headings])
    if not (changes or on_taxes or has_heads or language.count(sided, "tax_side", "spending_side")):
        return False
    return bool(labels) and bool(
        is_titled or has_heads or (is_wordy and (is_signed or on_taxes >= len(labels)))
    )


class _Finder:
    def __init__(self, lines: list[Line], language: Language) -> None:
        self._language = language
        # A header that a long table repeats is taken for a running head.
        self._lines = [
            line
            for line in lines
            if not line.is_running
            or len(line.tail) > 2
            or is_header(line, self._language)
            or is_caption(line, self._language)
        ]

    def tables(self) -> list[Table]:
        lines = self._lines
        found: list[Table] = []
        at = floor = 0
        while at < len(lines):
            opens = is_header(lines[at], self._language) or is_caption(lines[at], self._language)
            if not opens or not (first := self._first_figures(at)):
                at += 1
                continue
            body, end = self._body(first)
            table = self._table(floor, at, first, body, end)
            noted = next((each for each in found if each.rows[0].note), None)
            if noted and table.rows and table.rows[0].note:
                # One measure says too little of what the signs mean, so such notes are one table.
                noted.rows += table.rows
            elif found and self._continues(found[-1], table, floor, at):
                # A heading may be left at the foot of the page before its rows.
                between = [line for line in lines[floor:at] if line.page < lines[at].page]
                is_left = len(between) == 1 and not is_note(between[0], self._language)
                _append(found[-1], table, [between[0].text] if is_left else [])
            elif table.rows:
                found.append(table)
            # What follows the last row may head the rows of the next page.
            while table.rows and end > first + 1 and _is_after(lines[end - 1], table.rows[-1]):
                end -= 1
            at = floor = end
        return found

    def _first_figures(self, start: int) -> int:
        """Returns the index of the first line with figures under a caption or header, or 0."""
        near = self._lines[start + 1 : start + LONGEST_BREAK]
        for at, line in enumerate(near, start + 1):
            if is_caption(line, self._language) or self._is_paragraph(at, inf):
                break
            if has_figures(line, self._language, _fewest_figures(near)):
                return at
        return 0

    def _body(self, first: int) -> tuple[list[int], int]:
        """Returns the indexes of a table's lines from its first figures on, and of the next."""
        lines = self._lines
        least = min(
            _fewest_figures(lines[first : first + LONGEST_BREAK]), len(lines[first].tail) or 2
        )
        edge = lines[first].figures[0].left if lines[first].figures else inf
        body, last, kept, at = [first], first, 1, first + 1
        while at < len(lines) and lines[at].page <= lines[at - 1].page + 1:
            line = lines[at]
            is_new = has_years(line) or (
                line.page != lines[last].page and is_header(line, self._language)
            )
            is_new = is_new and not line.words[-1].right < edge < inf
            if is_new or is_caption(line, self._language) or len(body) - kept >= LONGEST_BREAK:
                break
            if has_figures(line, self._language, least) and (
                line.figures or not is_note(line, self._language)
            ):
                last, kept = at, len(body) + 1
            elif is_note(line, self._language) or self._is_paragraph(at, edge):
                if not (resumed := self._resumption(at, lines[last])):
                    break
                at = resumed
                continue
            body.append(at)
            at += 1
        # The last label may run on below its figures.
        body, after = body[:kept], body[kept:]
        widest = max(len(lines[index].text) for index in body)
        tail = list(takewhile(lambda at: self._may_end_label(lines[at], edge, widest), after))
        return body + tail, max([last, *tail]) + 1

    def _may_end_label(self, line: Line, edge: float, widest: int) -> bool:
        fits = line.words[-1].right < edge and len(line.text) < widest
        return fits and not (line.after_gap or is_heading(line.text, self._language))

    def _resumption(self, note: int, last: Line) -> int:
        """Returns the top of the next page, if the rows go on there after this page's notes."""
        lines = self._lines
        top = next((at for at in range(note, len(lines)) if lines[at].page > last.page), 0)
        if not top or top == note or top - note > NEARBY:
            return 0
        for line in lines[top : top + _TALLEST_CAPTION]:
            if is_header(line, self._language) or is_caption(line, self._language):
                break
            if len(line.figures) == len(last.figures) > 0:
                return top
        return 0

    def _is_paragraph(self, at: int, edge: float) -> bool:
        """Whether a line is of the text around a table, whose figures begin at `edge`."""
        line, below = self._lines[at], self._lines[min(at + 1, len(self._lines) - 1)]
        if len(line.cells) > 2 or line.is_divided or not is_prose(line.text):
            return False
        is_wide = line.words[-1].right > edge or len(line.text) > 75
        if edge == inf and self._language.count(line.text, "positive_sign", "negative_sign"):
            return False
        goes_on = below.text[0].islower() and not below.tail and len(below.text) > 60
        is_sentence = line.text.endswith(".") or ". " in line.text[20:]
        return (is_wide and (goes_on or is_sentence) and edge != inf) or (
            len(line.text) > 75 and goes_on and is_sentence
        )

    def _table(self, floor: int, opening: int, first: int, body: list[int], end: int) -> Table:
        lines, language = self._lines, self._language
        top = self._caption_top(floor, opening)
        headers = [at for at in range(opening, first) if is_header(lines[at], self._language)] or [
            opening
        ]
        # "Tax yield" at the margin, under the header, heads the first rows.
        firm = [
            at
            for at in headers
            if len(lines[at].cells) > 1 or has_years(lines[at]) or unit_in(lines[at].text, language)
        ]
        start = 1 + max(at for at in headers if at in firm or not firm or len(lines[at].words) > 2)
        rows = [lines[at] for at in body]
        left = Grid(rows, lines[top:start]).left
        while start < first and lines[start].words[0].left > (left + rows[0].words[0].left) / 2:
            start += 1
        titled = list(takewhile(lambda line: self._is_title(line, rows[0], left), lines[top:start]))
        header = lines[top + len(titled) : start]
        grid = Grid(rows, header)
        columns = grid.columns(language)
        below = takewhile(
            lambda line: not (is_caption(line, self._language) or has_years(line)),
            lines[end : end + NEARBY],
        )
        # Notes may also stand at the foot of any of its pages.
        own, pages = set(body), range(lines[first].page, rows[-1].page + 1)
        later = takewhile(lambda at: lines[at].page in pages, range(first, len(lines)))
        feet = [lines[at] for at in later if at not in own and (at < end or lines[at].aside)]
        above = lines[max(top - NEARBY, floor + NEARBY // 2 if floor else 0) : top]
        table = Table(
            _text(titled),
            _text(header),
            columns,
            unit_in(_text(lines[top:start]), language),
            [
                row
                for row in rows_of(lines[start:first] + rows, grid, columns, language)
                if row.label
            ],
            _text([*below, *feet]),
            _text(above),
            rows[-1].page,
            _text(rows[:3]),
        )
        if table.millions is None:
            table.millions = unit_in(_text(lines[end : end + 3]), language)
        leading = _text(lines[max(top - 3, floor) : top])
        if table.millions is None and (millions := unit_in(leading, language)):
            # A sentence that gives the unit does the work of a caption.
            table.millions, table.caption = millions, f"{leading} {table.caption}".strip()
        if len(table.rows) == 1 and is_general(table.rows[0].label, language):
            table.rows = list(self._titled(table, floor, top)) or table.rows
        else:
            table.rows = list(self._by_agency(table, lines[top:start], end)) or table.rows
        return table

    def _is_title(self, line: Line, row: Line, left: float) -> bool:
        if is_caption(line, self._language):
            return True
        if len(line.cells) > 1 or has_years(line):
            return False
        cues = "column_words", "full_year_column", "first_year_column", "in_millions"
        if is_general(line.text, self._language, *cues) and is_header(line, self._language):
            return len(line.words) < 3 and line.words[0].left < (left + row.words[0].left) / 2
        return line.words[0].left < left

    def _caption_top(self, floor: int, opening: int) -> int:
        """Returns the index of a table's first line: its caption's, or a heading's above it."""
        if is_caption(self._lines[opening], self._language):
            return opening
        top = opening
        while top > max(floor, opening - 3):
            line = self._lines[top - 1]
            is_sentence = line.text.endswith(".") or is_note(line, self._language)
            if is_sentence or (line.page != self._lines[opening].page and not line.after_gap):
                break
            top -= 1
        return top

    def _continues(self, earlier: Table, table: Table, floor: int, opening: int) -> bool:
        line = self._lines[opening]
        if line.page > earlier.last_page + 1 or earlier.rows[0].note:
            return False
        if self._language.count(table.caption, "table_continued"):
            return True
        ours, theirs = ({column.period for column in t.columns} for t in (earlier, table))
        if not (ours <= theirs or theirs <= ours):
            return False
        if table.caption == earlier.caption:
            return True
        at_top = self._lines[max(opening - 3, 0)].page < line.page or opening - floor < 3
        is_titled = is_caption(line, self._language) or self._language.count(
            table.caption, "costing_caption"
        )
        return at_top and not is_titled

    def _titled(self, table: Table, floor: int, top: int) -> Iterator[Row]:
        """Yields the one row of a measure's own table, under the title of the note that it ends."""
        lines, (row,) = self._lines, table.rows
        described = self._language.pattern("measure_description")
        near = range(top - 1, max(floor, top - _LONGEST_NOTE), -1)
        if not (at := next((at for at in near if described.fullmatch(lines[at].low)), 0)):
            return
        start = at - 1
        while (
            start > floor
            and not lines[start].after_gap
            and lines[start - 1].page == lines[start].page
        ):
            start -= 1
        title = place_of(lines[start:at], lines[at - 1])
        paragraphs = groupby(lines[at:top], lambda line: line.after_gap and len(line.words) < 4)
        yield replace(
            row,
            label=re.sub(r"(?<=\w-) (?=\w)", "", _text(lines[start:at])),
            places=[title, *row.places],
            headings=[" ".join(_text(list(short)) for is_short, short in paragraphs if is_short)],
            note=Place(*title[:2], row.places[0].last_page, row.places[0].end),
            remark=table.notes[:200],
        )

    def _by_agency(self, table: Table, above: list[Line], end: int) -> Iterator[Row]:
        """Yields the one row of a measure whose title stands over what each agency gains by it."""
        language = self._language
        own = table.rows[:1] + list(takewhile(lambda row: not row.opens_section, table.rows[1:]))
        shares = own[:-1] or own
        if not own or not all(language.count(row.label, "agency_row") for row in shares):
            return
        if len(own) > 1 and not language.count(own[-1].label, "total_row"):
            return
        at = next((at for at, line in enumerate(above) if unit_in(line.text, language)), 0)
        side = above[at].cells[0][0].text
        title = above[max((n for n in range(at) if above[n].after_gap), default=0) : at]
        if not title or any(is_caption(line, language) for line in above):
            return
        if language.count(side, "tax_side", "spending_side"):
            place, figures = place_of(title, title[-1]), own[-1].places[0]
            # Its description follows it, up to the next measure's table.
            below = takewhile(
                lambda line: line.page == table.last_page and not has_years(line),
                self._lines[end : end + _LONGEST_NOTE],
            )
            last = max([figures.end, *(line.end for line in below if not line.aside)])
            note = Place(*place[:2], figures.last_page, last)
            yield Row(_text(title), [place, figures], own[-1].amounts, side, note=note)


def _fewest_figures(lines: Sequence[Line]) -> int:
    """Returns how many figures must end a line that has no cells, for it to be a row."""
    tails = [len(line.tail) for line in lines if line.tail and not line.tail[-1].period]
    is_spaced = any(line.figures for line in lines)
    return 1 if not is_spaced and 3 * tails.count(1) > 2 * len(tails) else 2


def _is_after(line: Line, row: Row) -> bool:
    return (line.page, line.start) >= row.places[-1][2:] and not line.figures


def _append(table: Table, more: Table, headings: list[str]) -> None:
    above = table.rows[-1].headings + headings
    table.rows += [replace(row, headings=above + row.headings) for row in more.rows]
    table.notes, table.last_page = f"{table.notes} {more.notes}", more.last_page


def _text(lines: Sequence[Line]) -> str:
    return " ".join(line.text for line in lines)
