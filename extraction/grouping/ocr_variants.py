"""Whether two spellings differ as OCR and typing make them differ, and not as two words do."""

from collections.abc import Sequence

from rapidfuzz.distance import OSA, Levenshtein

_RUN_TOGETHER = (("rn", "m"), ("cl", "d"), ("ii", "u"), ("vv", "w"), ("li", "h"))
_ALIKE = ("ceoas", "iltfj", "nuhbvm", "vy", "gq", "rt")
_ALIKE_AS_CAPITALS = ("rekbfp", "odq", "cg")


def is_slip(word: str, other: str) -> bool:
    """One edit is not enough: it also turns "reduction" into "deduction"."""
    if OSA.distance(word, other, score_cutoff=2) > 2 or not (word + other).isalpha():
        return False
    if len(word) != len(other) and _blurred(word) == _blurred(other):
        return True
    if OSA.distance(word, other) != 1 or min(len(word), len(other)) < 3:
        return False
    edits = list(Levenshtein.editops(word, other))
    if len(edits) == 1 and edits[0].tag == "replace":
        at = edits[0].src_pos
        shapes = _ALIKE_AS_CAPITALS if at == 0 else _ALIKE
        return any(word[at] in shape and other[at] in shape for shape in shapes)
    return word[0] == other[0] and min(len(word), len(other)) >= 6


def same_but_for_a_slip(words: Sequence[str], others: Sequence[str]) -> bool:
    """True for one misread word, or for words split or run together."""
    if "".join(words) == "".join(others):
        return [w for w in words if not w.isalpha()] == [w for w in others if not w.isalpha()]
    only, other_only = set(words) - set(others), set(others) - set(words)
    if len(only) != 1 or len(other_only) != 1:
        return False
    word, other = only.pop(), other_only.pop()
    return (len(word) >= 5 or len(words) >= 2) and is_slip(word, other)


def _blurred(word: str) -> str:
    for letters, letter in _RUN_TOGETHER:
        word = word.replace(letters, letter)
    return word
