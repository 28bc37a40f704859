"""Gathers positioned words into lines, undoing the page's rotation and tilt."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter, itemgetter
from statistics import median

RawWord = tuple[float, float, float, float, str, int, int, int]
"""A word from PyMuPDF: left, top, right, bottom, text, and its block, line and word numbers."""


class Line:
    """Words side by side: a whole line, or a piece of one. Its edges are on the upright page."""

    __slots__ = ("bottom", "left", "middle", "pieces", "right", "text", "top", "turn", "words")

    def __init__(self, words: list[RawWord], turn: int = 0) -> None:
        self.words = words
        self.turn = turn
        """The line's position in the order in which the file draws its text."""
        self.text = " ".join([word[4] for word in words])
        self.left, self.right = words[0][0], words[-1][2]
        # The middle word gives the height: the ends hold bullets and footnote marks.
        _, self.top, _, self.bottom, _, _, _, _ = words[len(words) // 2]
        self.middle = (self.top + self.bottom) / 2
        self.pieces: Sequence[Line] = ()

    @property
    def height(self) -> float:
        return self.bottom - self.top


def quarter_turns(first: Sequence[float], last: Sequence[float]) -> int:
    """Returns a line's clockwise quarter turns, given the boxes of its first and last words."""
    across = last[0] + last[2] - first[0] - first[2]
    down = last[1] + last[3] - first[1] - first[3]
    if abs(across) >= abs(down):
        return 0 if across >= 0 else 2
    return 1 if down > 0 else 3


def upright(box: Sequence[float], turns: int) -> tuple[float, float, float, float]:
    """Returns a box with its turns undone. Positions are only relative: edges may be negative."""
    left, top, right, bottom = box
    for _ in range(turns):
        left, top, right, bottom = top, -right, bottom, -left
    return left, top, right, bottom


def pieces_of(words: Sequence[RawWord]) -> tuple[list[Line], list[Line]]:
    """Returns the runs of words in the page's main direction, and those at right angles to it."""
    runs = [list(run) for _, run in groupby(words, itemgetter(5, 6))]
    ways = {i: quarter_turns(run[0][:4], run[-1][:4]) for i, run in enumerate(runs) if len(run) > 1}
    votes: Counter[int] = Counter()
    for index, way in ways.items():
        votes[way] += len(runs[index])
    turns = votes.most_common(1)[0][0] if votes else 0
    pieces: list[Line] = []
    others: list[Line] = []
    for index, run in enumerate(runs):
        piece = Line(run, index)
        if turns:
            first, last = upright(run[0][:4], turns), upright(run[-1][:4], turns)
            _, piece.top, _, piece.bottom = upright(run[len(run) // 2][:4], turns)
            piece.left, piece.right = first[0], last[2]
            piece.middle = (piece.top + piece.bottom) / 2
        if piece.left > piece.right:
            piece.left, piece.right = piece.right, piece.left
        if index in ways:
            crosswise = (ways[index] - turns) % 2 == 1
        else:
            crosswise = len(piece.text) > 4 and piece.height > 2 * (piece.right - piece.left)
        (others if crosswise else pieces).append(piece)
    if others:
        # A page number is too short to show its direction, but it stands in line with its head.
        edge = [p for p in others if len(p.words) > 1]
        beside = {p for p in pieces if p.text.isdigit() and any(_in_line(p, head) for head in edge)}
        pieces, others = [p for p in pieces if p not in beside], [*beside, *others]
        others.sort(key=attrgetter("turn"))
    _attach_initials(pieces)
    _level(pieces)
    return pieces, others


def _in_line(piece: Line, crosswise: Line) -> bool:
    return abs(piece.left + piece.right - crosswise.left - crosswise.right) < 8


def lines_of(pieces: Sequence[Line]) -> list[Line]:
    """Joins pieces into lines, from the top down. Each line keeps its `pieces`."""
    rows: list[list[Line]] = []
    widest: list[Line] = []
    for piece in sorted(pieces, key=attrgetter("middle")):
        if rows:
            guide = widest[-1]
            if piece.middle <= guide.bottom or guide.middle >= piece.top:
                rows[-1].append(piece)
                if piece.right - piece.left > guide.right - guide.left:
                    widest[-1] = piece
                continue
        rows.append([piece])
        widest.append(piece)
    return [_joined(row, guide) for row, guide in zip(rows, widest, strict=True)]


def _joined(row: list[Line], guide: Line) -> Line:
    line = Line.__new__(Line)
    line.top, line.middle, line.bottom = guide.top, guide.middle, guide.bottom
    line.pieces, line.turn = row, guide.turn
    if len(row) == 1:
        line.words, line.text = guide.words, guide.text
    else:
        row.sort(key=attrgetter("left"))
        line.words = [word for piece in row for word in piece.words]
        line.text = " ".join([piece.text for piece in row])
    line.left, line.right = row[0].left, max(row[-1].right, guide.right)
    return line


def _attach_initials(pieces: list[Line]) -> None:
    """Joins each drop capital to its word, which starts the first line beside it."""
    for initial in [piece for piece in pieces if len(piece.text) == 1 and piece.text.isupper()]:
        beside = [
            piece
            for piece in pieces
            if initial.top < piece.middle < initial.bottom
            and 2 * piece.height < initial.height
            and abs(piece.left - initial.right) < piece.height
        ]
        if len(beside) > 1 and (first := min(beside, key=attrgetter("middle"))).text[0].islower():
            _, top, right, bottom, text, block, line, word = first.words[0]
            left = initial.words[0][0]
            first.words[0] = left, top, right, bottom, initial.text + text, block, line, word
            first.text, first.left = initial.text + first.text, initial.left
            pieces.remove(initial)


def _level(pieces: Sequence[Line]) -> None:
    """Undoes the slight tilt of a scan, which would shear its rows and its gutter."""
    slopes = []
    start = 0
    for index, piece in enumerate(pieces):
        following = pieces[index + 1] if index + 1 < len(pieces) else None
        if (
            following
            and following.left > piece.left
            and piece.top < following.middle < piece.bottom
        ):
            continue
        first = pieces[start]
        across = (piece.left + piece.right - first.left - first.right) / 2
        if across > 10 * piece.height > 0:
            slopes.append((piece.middle - first.middle) / across)
        start = index + 1
    slope = median(slopes) if len(slopes) >= 5 else 0
    if abs(slope) < 0.001:
        return
    for piece in pieces:
        rise, shift = slope * (piece.left + piece.right) / 2, slope * piece.middle
        piece.top -= rise
        piece.middle -= rise
        piece.bottom -= rise
        piece.left += shift
        piece.right += shift
