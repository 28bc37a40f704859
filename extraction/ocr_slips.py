"""Tells whether one word could be a scanner's or a typist's slip for another."""

from collections.abc import Sequence
from enum import IntEnum

from rapidfuzz.distance import OSA, Levenshtein

_OFTEN_JOINED = {"rn": "m", "vv": "w", "cl": "d"}
_JOINED = _OFTEN_JOINED | {"ii": "u", "li": "h"}
"""Pairs of letters that a scanner reads as one."""
_SAME_SHAPE = str.maketrans("l1j0gc5h", "iiioeesb")
_ALIKE = ("ceoas", "iltfj", "nuhbvm", "vy", "gq", "rt")
_ALIKE_AS_CAPITALS = ("rekbfp", "odq", "cg")
_SHORTEST = 3
_SHORTEST_MISTYPED = 6
_SHORTEST_MISREAD_TWICE = 9
"""The fewest letters in which any slip, a lost or swapped letter, and two slips are recognised."""


class Slip(IntEnum):
    """How well a slip explains the difference between two words."""

    NONE = 0
    POSSIBLE = 1
    """Any one edit. It needs the support of a whole quote, as it also turns "port" into "post"."""
    LIKELY = 2
    """A look-alike letter, or one lost or swapped in a long word. It is enough to join names."""


def slip_between(word: str, other: str) -> Slip:
    """Compares two different words in lower case."""
    edits, length = OSA.distance(word, other, score_cutoff=2), min(len(word), len(other))
    if edits > 2 or not (word + other).isalpha():
        return Slip.NONE
    if len(word) != len(other) and _join(word, _JOINED) == _join(other, _JOINED):
        return Slip.LIKELY
    if length < _SHORTEST:
        return Slip.NONE
    replaced = [at for at in range(length) if word[at] != other[at]]
    misread = len(word) == len(other) and all(_alike(word, other, at) for at in replaced)
    if edits == 2:
        twice = misread and length >= _SHORTEST_MISREAD_TWICE
        blurred = Levenshtein.distance(shape(word), shape(other)) <= 1
        return Slip.POSSIBLE if twice or blurred else Slip.NONE
    if len(word) == len(other) and len(replaced) == 1:
        return Slip.LIKELY if misread else Slip.POSSIBLE
    return Slip.LIKELY if word[0] == other[0] and length >= _SHORTEST_MISTYPED else Slip.POSSIBLE


def same_but_for_a_slip(words: Sequence[str], others: Sequence[str]) -> bool:
    """True if two names differ by one likely slip, or by words split or run together."""
    if "".join(words) == "".join(others):
        return [w for w in words if not w.isalpha()] == [w for w in others if not w.isalpha()]
    only, other_only = set(words) - set(others), set(others) - set(words)
    if len(only) != 1 or len(other_only) != 1:
        return False
    word, other = only.pop(), other_only.pop()
    return (len(word) >= 5 or len(words) >= 2) and slip_between(word, other) == Slip.LIKELY


def shape(word: str) -> str:
    """The word with one letter for each set that scanners confuse most: rn and m, or l, 1 and i."""
    return _join(word, _OFTEN_JOINED).translate(_SAME_SHAPE)


def same_shape(word: str, other: str) -> bool:
    # The second test is for a misread letter that is half of a pair, as in "inc1ude".
    return shape(word) == shape(other) or word.translate(_SAME_SHAPE) == other.translate(
        _SAME_SHAPE
    )


def _alike(word: str, other: str, at: int) -> bool:
    groups = _ALIKE if at else _ALIKE_AS_CAPITALS
    return any(word[at] in group and other[at] in group for group in groups)


def _join(word: str, pairs: dict[str, str]) -> str:
    for letters, letter in pairs.items():
        word = word.replace(letters, letter)
    return word
