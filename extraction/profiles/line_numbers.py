"""Decides which of a page's candidate numbers are line numbers."""

from collections.abc import Sequence
from itertools import pairwise

LEADING = r"^[ \t]*(?P<number>[1-9]\d?)"
TRAILING = r"(?<=[ \t])(?P<number>[1-9]\d?)[ \t]*$"

_RUN = 3
"""The fewest consecutive numbers that show a page to be numbered."""
_REACH = 4
"""The furthest, in candidates, that a count carries on to its next number."""
_COLUMN = 10
"""The fewest numbers that count as line numbers when each stands alone on its line."""

Spans = Sequence[tuple[int, int]]


def counted(text: str, candidates: Spans) -> list[tuple[int, int]]:
    """Returns the spans of the line numbers: the candidates that count up from line to line.

    Only that sequence shows that "41.  Sources" is line 4.
    """
    options = [_possible_numbers(text, *span) for span in candidates]
    runs = sorted(_runs(text, candidates, options), key=len, reverse=True)
    chosen: dict[int, int] = {}
    for run in runs:
        if len(run) >= (2 if chosen else _RUN) and not run.keys() & chosen.keys():
            chosen |= run
    _extend(chosen, options)
    spans = [(candidates[i][0], candidates[i][0] + len(str(n))) for i, n in sorted(chosen.items())]
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    if all(_line_at(text, start).strip().isdigit() for start, _ in spans):
        return spans if len(spans) >= _COLUMN else []
    # Footnotes and table rows count up too, but no sentence runs through their numbers.
    flows = any(text[end : end + 8].lstrip()[:1].islower() for _, end in spans)
    return spans if flows or 2 * len(spans) > len(lines) else []


def _line_at(text: str, offset: int) -> str:
    return text[text.rfind("\n", 0, offset) + 1 : offset + 200].partition("\n")[0]


def _possible_numbers(text: str, start: int, end: int) -> set[int]:
    """Returns the line numbers that a candidate could be: its first digit, or its first two.

    A line number may be glued to the line's own digits, but not to a list's full stop.
    """
    return {
        int(text[start:stop])
        for stop in range(start + 1, min(end, start + 2) + 1)
        if text[start:stop].isascii() and text[start:stop].isdigit() and text[start] != "0"
        if text[stop : stop + 1] not in (",", ")", "%", "-", "/")
        if text[stop : stop + 1] != "." or text[stop : stop + 3] == "..."
    }


def _runs(text: str, candidates: Spans, options: Sequence[set[int]]) -> list[dict[int, int]]:
    follows = [False] + [
        sum(1 for line in text[end:start].split("\n")[1:-1] if line.strip()) == 0
        for (_, end), (start, _) in pairwise(candidates)
    ]
    runs: list[dict[int, int]] = []
    going: dict[int, dict[int, int]] = {}
    for index, numbers in enumerate(options):
        before, going = going if follows[index] else {}, {}
        for number in sorted(numbers):
            if (run := before.get(number - 1)) is None:
                runs.append(run := {})
            run[index] = number
            going[number] = run
    return runs


def _extend(chosen: dict[int, int], options: Sequence[set[int]]) -> None:
    """Carry each count on, both ways, over tables and other lines that have no number."""
    for step in (1, -1):
        last = None
        for index in range(len(options))[::step]:
            near = last is not None and abs(index - last) <= _REACH
            if last is not None and near and chosen[last] + step in options[index]:
                chosen.setdefault(index, chosen[last] + step)
            if index in chosen:
                last = index
