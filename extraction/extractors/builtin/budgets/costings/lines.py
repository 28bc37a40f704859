"""Divides pages into the lines, cells and figures from which costing tables are read."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import combinations, islice, pairwise
from math import inf
from typing import NamedTuple

from extraction.extractors.base import Layout
from extraction.lexicon.languages import Language
from extraction.lexicon.patterns import fold
from extraction.parsing.cleaned_text import ASIDE, RUNNING, Cut, PageText
from extraction.parsing.marks import MARKS
from extraction.parsing.tables.cells import PrintedCell, PrintedLine, printed_lines

MILLIONS = {
    "in_thousands": Decimal("0.001"),
    "in_lakhs": Decimal("0.1"),
    "in_millions": Decimal(1),
    "in_crores": Decimal(10),
    "in_billions": Decimal(1000),
    "in_trillions": Decimal(1_000_000),
}
"""The millions in each unit, by its cue."""
PERIOD = re.compile(
    r"(?:FY ?)?(?:19|20)\d\d(?:[-/](?:\d\d){0,2})?|FY ?\d\d(?:[-/]\d\d)?|\d\d[-/]\d\d"
)
_LONGEST_LINE = 1500
"""In characters. A longer line is a paragraph."""
_MOST_READINGS = 500

_DASHES = str.maketrans(dict.fromkeys("‐‑‒–—―−", "-"))
_SIGN = r"[A-Z]{0,2}[$£€₹¥`]"
_FIGURE = re.compile(
    rf"(?P<before>[-+( )]{{0,4}})(?:{_SIGN}|(?P<letters>[A-Za-z]{{1,3}})\.?)? ?(?P<inside>[-+(]?)"
    r"(?P<number>\d{1,3}(?:[, ]\d{2,3})*[, ]\d{3}(?:\.\d+|,\d\d?)?|\d{1,12}(?:\.\d+|,\d\d?)?"
    r"|\.\d+|\d*[¼½¾])"
    r"\)? ?(?P<unit>[A-Za-z]{1,9})?\)?[*†‡]*"
)
_NIL = re.compile(r"-{1,4}|[.…]{2,4}|…|[-+(]?[*†‡#~]{1,3}\)?|\(-\)")
_UNIT = re.compile(rf"(?:(?P<sign>{_SIGN}|['’])|\b)\s?(?P<word>[A-Za-z]+|000s?)\b")
_NOTE_MARK = re.compile(r"\[\w{1,2}\]|(?<=[\w)*])\([a-z]\)")
_LEADER = re.compile(r"[.…_]{5,}|…{2,}\.*")
_THOUSANDS = re.compile(r"[-+(]{0,2}\D{0,2}\d{1,3}(?: \d{3})+(?:[.,]\d+)?\)?")
_DIVIDER = re.compile(r"[|\t\n]")
_LONE_FIGURE = r"\n *(?:[-+–−(£$€]{0,3}\d[-–/\d,.]{0,12}[a-z]{0,2}\)?|[-–*]|\.\.) *(?![^\n])"
# Text that is copied from a PDF may give each of a row's figures a line of its own.
_TYPED_LINE = re.compile(rf"[^\n]*\S(?: *(?:{_LONE_FIGURE}){{2,}})?")
_RULE = re.compile(r"[-_=|:+ .]*")


class Figure(NamedTuple):
    amount: Decimal | None
    """With the sign that is printed. It is None if the cell says that it is not known."""
    millions: Decimal | None = None
    """The millions in its unit, if the cell gives one."""


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    left: float
    right: float
    apart: bool
    """Whether it begins a cell."""
    figure: Figure | None = None

    @property
    def period(self) -> str:
        text = self.text.translate(_DASHES).strip("()*,")
        return text if PERIOD.fullmatch(text) else ""


@dataclass(eq=False)
class Line:
    page: int
    start: int
    end: int
    words: list[Word]
    after_gap: bool
    """Whether an empty line comes before it."""
    top: float
    """How far down a PDF's page it stands."""
    is_divided: bool
    """Whether it is a whole row of a web page or the like, with a rule between its cells."""
    is_marked: bool
    """Whether it opens with a footnote's mark."""
    is_running: bool
    aside: Cut | None

    @cached_property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @cached_property
    def low(self) -> str:
        return fold(self.text)

    @cached_property
    def cells(self) -> list[list[Word]]:
        return cells_of(self.words)

    @cached_property
    def figures(self) -> list[Word]:
        """The figures that stand in cells of their own, after the first."""
        return [w for cell in self.cells[1:] if all(w.figure for w in cell) for w in cell]

    @cached_property
    def tail(self) -> list[Word]:
        """The figures that end the line, of which the first may belong to its label."""
        start = len(self.words)
        while start and self.words[start - 1].figure:
            start -= 1
        return self.words[start:]


def cells_of(words: Sequence[Word]) -> list[list[Word]]:
    starts = [at for at, word in enumerate(words) if word.apart or not at]
    return [list(words[start:end]) for start, end in pairwise([*starts, len(words)])]


def plain(text: str) -> str:
    """Returns text in lower case, with every dash as a hyphen."""
    return fold(text).translate(_DASHES)


def unit_in(text: str, language: Language) -> Decimal | None:
    """Returns the millions in the unit of a caption or header: "£m", but not "over £5m"."""
    for found in _UNIT.finditer(text):
        word, before = found["word"].lower(), text[: found.start()].rstrip()
        if re.search(r"\d[.,]?$", before) and not (
            found["sign"] or re.search(r"\d{4}$|[-/]\d\d$", before)
        ):
            continue
        last = re.split(r"[ (]", before.rstrip("."))[-1].lower()
        is_money = found["sign"] or language.pattern("currency_letters").fullmatch(last)
        if (len(word) > 4 or is_money) and (millions := _millions(word, language)):
            return millions
        # "Rm" and "Rbn" are a currency's letters and a unit, but "RM" is the ringgit.
        glued = re.fullmatch("([A-Z]+)([a-z]+)", found["word"])
        if glued and language.pattern("currency_letters").fullmatch(glued[1].lower()):
            return _millions(glued[2], language) or unit_in(text[found.end() :], language)
    return None


def regrouped(figures: Sequence[Word], count: int) -> list[Word]:
    """Returns so many figures from groups of digits, or none unless that has only one reading."""
    readings = []
    for cuts in islice(combinations(range(1, len(figures)), count - 1), _MOST_READINGS):
        runs = [figures[start:end] for start, end in pairwise([0, *cuts, len(figures)])]
        texts = [" ".join(word.text for word in run).translate(_DASHES) for run in runs]
        sizes = list(map(len, runs))
        are_numbers = all(
            size == 1 or _THOUSANDS.fullmatch(text) for size, text in zip(sizes, texts, strict=True)
        )
        if are_numbers and max(sizes) - min(sizes) < 2:
            readings.append(list(map(_as_one, runs, texts)))
    return readings[0] if len(readings) == 1 else []


def _as_one(run: Sequence[Word], text: str) -> Word:
    if len(run) == 1:
        return run[0]
    digits = re.sub(r"^\D+|[ )]", "", text).replace(",", ".")
    amount = -Decimal(digits) if text[0] in "-(" else Decimal(digits)
    return Word(text, run[0].left, run[-1].right, False, Figure(amount))


def lines_of(page: PageText, layout: Layout | None, language: Language) -> Iterator[Line]:
    text, end = page.text, 0
    boxed = printed_lines(text, *layout) if layout and layout.words else None
    for printed in boxed or _typed_lines(text):
        start, before, end = printed.start, end, printed.end
        source = text[start:end]
        if _RULE.fullmatch(source) and len(source) > 7 and not source.startswith("- "):
            continue
        words = list(_words(printed))
        if words:
            cuts = {cut.kind: cut for cut in page.cuts if cut.start <= start < cut.end}
            yield Line(
                page.number,
                start,
                end,
                words if len(source) > _LONGEST_LINE else _with_figures(words, language),
                after_gap=text.count("\n", before, start) > 1,
                top=printed.top,
                is_divided=not boxed and bool(_DIVIDER.search(source)),
                is_marked=bool(MARKS.match(source)),
                is_running=RUNNING in cuts,
                aside=cuts.get(ASIDE),
            )


def _typed_lines(text: str) -> Iterator[PrintedLine]:
    """Yields lines whose words are placed by their characters, or by the cell that they are in."""
    for line in _TYPED_LINE.finditer(text):
        cells = _DIVIDER.split(line[0])
        if len(cells) > 1:
            cells = [" ".join(cell.split()) for cell in cells]
        words = [
            PrintedCell(word[0], at * _LONGEST_LINE + word.start(), at * _LONGEST_LINE + word.end())
            for at, cell in enumerate(cells)
            for word in re.finditer(r"\S+", cell)
        ]
        yield PrintedLine(line.end() - len(line[0].lstrip()), line.end(), words, 1.5)


def _words(line: PrintedLine) -> Iterator[Word]:
    """Yields a line's words without footnote marks and leader dots."""
    edge = -inf
    dotted = sum(word.text == "." for word in line.words) > 2
    for before, (text, left, right) in pairwise([PrintedCell("", edge, edge), *line.words]):
        if len(text) > 1 and not text.strip(".…"):
            # Dots that stand apart, after the leader or a figure, are an empty cell.
            ends_cell = re.search(r"[\d.…)*]$", before.text) and left - before.right >= line.gap
            if ends_cell:
                yield Word("..", left, right, True)
            if ends_cell or (left - before.right < line.gap and len(text) > 2):
                edge = -inf
                continue
        step = (right - left) / len(text)
        pieces = _LEADER.split(text) if text != "." or not dotted else ["", ""]
        for at, piece in enumerate(pieces):
            start = right - step * len(piece) if at else left
            # A letter in brackets numbers a row if it opens the line, and else cites a note.
            cites = left > line.words[0].left and re.fullmatch(r"\([a-z]\)", piece)
            if not cites and (bare := _NOTE_MARK.sub("", MARKS.sub("", piece))):
                yield Word(
                    bare, start, start + step * len(piece), at > 0 or start - edge >= line.gap
                )
            edge = start + step * len(piece) if piece else -inf


def _with_figures(words: list[Word], language: Language) -> list[Word]:
    """Returns the words with each figure as one, though it be printed as "- R1 500 million"."""
    found: list[Word] = []
    is_spaced = any(word.apart for word in words[1:])
    at = 0
    while at < len(words):
        first, size, figure = words[at], 1, None
        may_open = first.apart or len(first.text) < 4 or not first.text.isalpha()
        for count in range(min(4 if may_open else 1, len(words) - at), 0, -1):
            run = words[at : at + count]
            if count == 1 or _may_be_one(run, is_spaced):
                text = " ".join(word.text for word in run)
                if figure := _figure(text, language):
                    size = count
                    break
        text = " ".join(word.text for word in words[at : at + size])
        found.append(Word(text, first.left, words[at + size - 1].right, first.apart, figure))
        at += size
    return _without_remark_rules(found)


def _may_be_one(run: list[Word], is_spaced: bool) -> bool:
    if not (run[0].apart or any(map(str.isdigit, run[0].text + run[1].text + run[-1].text))):
        return False
    if _NIL.fullmatch(run[-1].text.translate(_DASHES)) or run[0].text.startswith("--"):
        return False
    is_sign = run[0].text in ("$", "£", "€", "(+)", "(-)")
    if any(word.apart for word in run[1 + is_sign :]):
        return False
    numbers = [word.text for word in run if any(map(str.isdigit, word.text))]
    if len(numbers) > 1:
        # Where spaces alone part the figures, only a leading zero shows that "1 050" is one.
        is_grouped = _THOUSANDS.fullmatch(" ".join(numbers).translate(_DASHES))
        return bool(is_grouped) and (is_spaced or all(n.startswith("0") for n in numbers[1:]))
    return run[0].text.translate(_DASHES) != "-" or (is_spaced and run[0].apart)


def _without_remark_rules(words: list[Word]) -> list[Word]:
    """Makes one figure of a remark across the columns: "- - - No Revenue Effect - - -"."""
    dashes = [at for at, w in enumerate(words) if w.text == "-" and not w.apart]
    if len(dashes) < 8 or all(word.figure and word.text[-1:] != "t" for word in words[dashes[0] :]):
        return words
    first = words[dashes[0] - 1]
    return [*words[: dashes[0] - 1], Word("-", first.left, first.right, True, Figure(None))]


@lru_cache(maxsize=4096)
def _figure(text: str, language: Language) -> Figure | None:
    text = text.translate(_DASHES)
    found = _FIGURE.fullmatch(text)
    if not found:
        low = text.lower().strip("-+().")
        if _NIL.fullmatch(text) or language.pattern("nil_figure").fullmatch(low):
            return Figure(Decimal(0))
        return Figure(None) if language.pattern("no_figure").fullmatch(low) else None
    millions = _millions(found["unit"].lower(), language) if found["unit"] else None
    letters = found["letters"]
    if (found["unit"] and not millions) or text.count("(") != text.count(")"):
        return None
    if letters and not language.pattern("currency_letters").fullmatch(letters.lower()):
        return None
    number = re.sub(r",(?=\d\d?$)", ".", found["number"]).replace(",", "").replace(" ", "")
    if not number[-1].isdigit():
        number = str(int(number[:-1] or 0) + unicodedata.numeric(number[-1]))
    signs = found["before"] + found["inside"]
    is_negative = "-" in signs or ("(" in signs and "+" not in signs)
    return Figure(-Decimal(number) if is_negative else Decimal(number), millions)


def _millions(word: str, language: Language) -> Decimal | None:
    return next((n for cue, n in MILLIONS.items() if language.pattern(cue).fullmatch(word)), None)
