"""Puts a table's figures in their columns, and reads from the header what each column is."""

import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from extraction.extractors.builtin.budgets.costings.lines import (
    PERIOD,
    Line,
    Word,
    plain,
    regrouped,
    unit_in,
)
from extraction.extractors.builtin.budgets.costings.signs import implied_sign
from extraction.lexicon.languages import Language
from extraction.parsing.tables.cells import PrintedCell
from extraction.parsing.tables.grid import dense_stretches

FIRST_YEAR = "the first year"
"""The period of a column for the first year, when the header does not say which year that is."""


class Column(NamedTuple):
    period: str | None
    """It is empty for a full year, and None for a column that is no step, such as a total."""
    sign: int = 0
    """1 for a column of yields beside one of costs, and -1 for that one."""
    millions: Decimal | None = None


class Grid:
    """The columns of some lines: by where figures stand if that shows, and else by their order."""

    def __init__(self, lines: Sequence[Line], header: Sequence[Line]) -> None:
        self._header = header
        spaced = [line for line in lines if line.figures]
        crowded = [line for line in lines if len(line.tail) > 1 and not line.figures]
        self._is_spaced = len(spaced) > len(crowded)
        counts = Counter(len(line.figures or line.tail) for line in spaced + crowded)
        self.count = max(counts, key=lambda count: (counts[count], count), default=1)
        if not self._is_spaced:
            # A label may end in a number, so the shortest usual row shows the columns.
            periods = max([2, *map(_period_count, header)])
            if 2 * sum(bool(line.tail[0].period) for line in crowded) > len(crowded):
                counts = Counter(len(x.tail) - bool(x.tail[0].period) for x in crowded)
            usual = (n for n in counts if n >= periods and 4 * counts[n] >= counts.total())
            self.count = min(usual, default=self.count)
        self._extents: list[tuple[float, float]] = []
        if self._is_spaced:
            # Facing pages have different margins.
            page = Counter(line.page for line in spaced).most_common(1)[0][0]
            cells = [
                PrintedCell(word.text, word.left, word.right)
                for line in spaced
                for word in line.figures
                if line.page == page
            ]
            extents = dense_stretches(cells, 0)
            widest = max(self.count + 1, *counts, *(len(line.words) for line in header))
            if self.count <= len(extents) <= widest:
                self._extents, self.count = extents, len(extents)
        elif not crowded or 2 * len(crowded) < sum(len(line.tail) == 1 for line in lines):
            self.count = 1 if max(map(_period_count, header), default=0) < 2 else self.count

        self._has_spaced_thousands = not self._is_spaced and _has_spaced_thousands(
            [line for line in lines if line.tail and not line.tail[-1].period]
        )
        if self._has_spaced_thousands:
            self.count = max(map(_period_count, header), default=0) or 1

    @property
    def left(self) -> float:
        """Where the figures begin."""
        return self._extents[0][0] if self._extents else float("inf")

    def split(self, line: Line) -> tuple[list[Word], dict[int, Word] | None]:
        """Returns a line's words before its figures, and the figures by column.

        These are None if some are missing, and nothing shows which.
        """
        figures = line.figures
        if self._has_spaced_thousands and len(line.tail) > self.count:
            label = line.words[: -len(line.tail)]
            return label, dict(enumerate(regrouped(line.tail, self.count))) or None
        if self._extents:
            # A long label leaves no room before the first figure, and a figure may be alone.
            if figures or line.tail == line.words:
                near = [w for w in line.tail if w not in figures and self._is_under(w)]
                figures = near + figures
        elif not self._is_spaced or len(line.tail) >= self.count > 1:
            figures = line.tail[-self.count :]
            if len(figures) < min(self.count, 2) or (
                len(figures) < 3 and all(word.period for word in figures)
            ):
                figures = []
        if not figures:
            return line.words, {}
        label = line.words[: line.words.index(figures[0])]
        if len(figures) == self.count:
            return label, dict(enumerate(figures))
        return label, {self._nearest(word): word for word in figures} if self._extents else None

    def columns(self, language: Language) -> list[Column]:
        periods, headings = self._periods(), self._headings(language)
        found: list[Column] = []
        for period, heading in zip(periods, headings, strict=True):
            text = plain(heading)
            step: str | None = period
            if language.pattern("full_year_column").search(text):
                step = ""
            elif period and (_spans_years(period) or re.search("%", text)):
                step = None
            elif not period and language.pattern("first_year_column").search(text):
                step = FIRST_YEAR
            elif not period and (year := language.pattern("numbered_year_column").search(text)):
                step = year[0] if len(found) + 1 < self.count else ""
            elif language.pattern("other_column").search(text) or "%" in text:
                # A heading may reach over from the next column, so a year outweighs it.
                is_repeat = periods.count(period) > 1 or not period
                step = None if is_repeat and self.count > 1 else step
            elif not period and any(periods):
                step = None
            found.append(Column(step, implied_sign(text, language), unit_in(heading, language)))
        signs = {column.sign for column in found if column.period is not None}
        if signs >= {1, -1}:
            return [c if c.sign else c._replace(period=None) for c in found]
        steps = [column.period for column in found]
        return [
            Column(None if column.period in steps[:at] else column.period, 0, column.millions)
            for at, column in enumerate(found)
        ]

    def _periods(self) -> list[str]:
        lines = [line for line in self._header if _period_count(line)]
        if not lines:
            return [""] * self.count
        line = max(lines, key=lambda line: (_period_count(line), len(line.cells) > 1))
        words = [word for word in line.words if word.period]
        names = [word.period for word in words]
        if len(names) > 1 and names[0][-1] in "-/" and line is not lines[-1]:
            # A narrow column prints "2024-" over "2025".
            ends = (w.text for w in lines[lines.index(line) + 1].words if w.text.isdigit())
            names = [name + next(ends, "") if name[-1] in "-/" else name for name in names]
        if self._extents and len(names) != self.count:
            # A heading that wraps puts its year on another line than the rest.
            others = [
                (w, w.period)
                for each in lines
                if len(each.cells) > 1 or each.words[0].left > self._zone
                for w in each.words
            ]
            ours = sorted(zip(words, names, strict=True), key=lambda pair: -self._distance(pair[0]))
            placed = {
                self._nearest(word): name
                for word, name in others + ours
                if name and word.right > self._zone
            }
            return [placed.get(at, "") for at in range(self.count)]
        return (names + [""] * self.count)[: self.count]

    def _headings(self, language: Language) -> list[str]:
        parts: list[list[str]] = [[] for _ in range(self.count)]
        for line in self._header:
            cells = [cell for cell in line.cells if cell[-1].right > self._zone]
            if not self._extents or (len(line.cells) == 1 and line.words[0].left < self._zone):
                # Only their order ties the words of such a line to columns.
                years = language.pattern("full_year_column", "first_year_column").pattern
                effects = language.pattern("balance_gain", "balance_loss").pattern
                for pattern in (f"{years}|{PERIOD.pattern}", effects):
                    hits = re.findall(pattern, plain(line.text))
                    if len(hits) == self.count > 1:
                        for part, hit in zip(parts, hits, strict=True):
                            part.append(hit)
            elif len(cells) == self.count:
                for part, cell in zip(parts, cells, strict=True):
                    part += [word.text for word in cell]
            else:
                for word in (word for cell in cells for word in cell if word.right > self._zone):
                    parts[self._nearest(word)].append(word.text)
        return [" ".join(part) for part in parts]

    @property
    def _zone(self) -> float:
        """Where the first column's heading may begin, since figures are set to the right."""
        if len(self._extents) < 2:
            return self.left - (self._extents[0][1] - self.left if self._extents else 0)
        return self.left - (self._extents[1][0] - self._extents[0][1]) / 2

    def _is_under(self, word: Word) -> bool:
        return self._distance(word) <= 0

    def _distance(self, word: Word) -> float:
        left, right = self._extents[self._nearest(word)]
        return max(left - word.right, word.left - right)

    def _nearest(self, word: Word) -> int:
        gaps = [max(left - word.right, word.left - right) for left, right in self._extents]
        return gaps.index(min(gaps))


def _has_spaced_thousands(lines: Sequence[Line]) -> bool:
    """Whether rows differ in their number of figures because "16 300" is one."""
    figures = [word.text for line in lines for word in line.tail if not word.period]
    counts = Counter(len(line.tail) for line in lines)
    is_uneven = 4 * (len(lines) - max(counts.values(), default=0)) >= len(lines) > 0
    grouped = sum(bool(re.search(r"\d \d{3}\b", " ".join(w.text for w in x.tail))) for x in lines)
    is_uneven = is_uneven and 2 * grouped > len(lines)
    return is_uneven and not any(re.search(r"\d,?\d{3}", figure) for figure in figures)


def _period_count(line: Line) -> int:
    return sum(bool(word.period) for word in line.words)


def _spans_years(period: str) -> bool:
    """Whether a period such as "2021-30" is several years, and not one fiscal year."""
    years = re.findall(r"\d+", period)
    return len(years) == 2 and (int(years[1]) - int(years[0])) % 100 > 1
