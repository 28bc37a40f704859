"""Finds the line numbers that bills and court papers print in the margin."""

import re
from collections.abc import Sequence

from extraction.parsing.cleaned_text import LINE_NUMBER, Cut, blanked

_SHORTEST_RUN = 4
_LONG_RUN = 12
_HIGHEST = 99
_TOP = 200
"""The characters at the start of a page that count as its top."""
_WORDS = re.compile(r"[^\W\d_]{2,}\W+[^\W\d_]+\W+[^\W\d_]{2}")
_TABLE_ROW = re.compile(r"\.{4}|\d\s+[-–]?[\d.,]+$")
_LEADING = re.compile(r"\n[ \t]*([1-9]\d*+)(?![\d .,–-]+$)", re.MULTILINE)
_LINE_END = re.compile(r"$", re.MULTILINE)
_TRAILING = re.compile(r"[ \t]([1-9]\d?)[ \t]*$", re.MULTILINE)


def line_number_cuts(text: str) -> list[Cut]:
    """Returns cuts for line numbers that count in ones or fives, at either end of the lines."""
    if cuts := _numbering(text, _LEADING):
        # An amended bill can carry an earlier draft's numbers beside its own.
        return cuts + _numbering(blanked(text, cuts), _LEADING)
    return _numbering(text, _TRAILING)


def _numbering(text: str, pattern: re.Pattern[str]) -> list[Cut]:
    found = [(match.start(1) - 1, match[1]) for match in pattern.finditer("\n" + text)]
    cuts: list[Cut] = []
    index = 0
    while index <= len(found) - _SHORTEST_RUN:
        start, digits = found[index]
        # A line that is blank or struck out keeps its number, which cannot begin a run.
        if pattern is _LEADING and _LINE_END.match(text, start + len(digits)):
            index += 1
            continue
        # A text layer may glue the number to the line's own digits: "141-A." is line 14.
        firsts = {int(digits[:1]), int(digits[:2])}
        runs = [_run(text, found, index, first, 1) for first in firsts]
        if digits == "5":
            runs.append(_run(text, found, index, 5, 5))
        run = max(runs, key=len)
        if len(run) < _SHORTEST_RUN:
            index += 1
            continue
        # A contents page counts up as well, but briefly and from anywhere.
        from_top = int(text[run[0].start : run[0].end]) <= 5 or run[0].start < _TOP
        if (from_top or pattern is _LEADING or len(run) >= _LONG_RUN) and _is_margin(text, run):
            cuts += run
        while index < len(found) and found[index][0] <= run[-1].start:
            index += 1
    return cuts


def _run(
    text: str, found: Sequence[tuple[int, str]], index: int, first: int, step: int
) -> list[Cut]:
    run: list[Cut] = []
    expected = first
    for position in range(index, len(found)):
        start, digits = found[position]
        if run:
            apart = sum(1 for line in text[run[-1].end : start].split("\n")[1:-1] if line.strip())
            if expected > _HIGHEST or apart > max(step - 1, 1):
                break
            if not digits.startswith(str(expected)) or (step > 1 and apart != step - 1):
                continue
        run.append(Cut(start, start + len(str(expected)), LINE_NUMBER))
        expected += step
    return run


def _is_margin(text: str, run: Sequence[Cut]) -> bool:
    """Whether a run of numbers is line numbering, and not a list, notes or table rows.

    Those count up too, but sentences do not continue from one of their items to the next.
    """
    lines = []
    for cut in run:
        before = text[text.rfind("\n", 0, cut.start) + 1 : cut.start]
        lines.append((before + text[cut.end : cut.end + 200].partition("\n")[0]).strip())
    prose = [line for line in lines if _WORDS.search(line) and not _TABLE_ROW.search(line)]
    listed = sum(line.startswith((".", ")", "/", "%", ",")) for line in lines)
    continued = sum(line[0].islower() for line in prose)
    every_line = len(run) >= 8 and len(run) >= len([*filter(str.strip, text.split("\n"))]) - 2
    flows = every_line or continued >= max(1, len(prose) // 10)
    return flows and 4 * len(prose) >= len(lines) > 2 * listed
