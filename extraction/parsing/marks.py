"""Spells and finds the footnote marks and fractions in stored text.

Every reader stores raised type as Unicode superscripts, so "$750⁴" can never be taken for $7,504.
"""

import re
import unicodedata
from collections.abc import Iterator

from extraction.parsing.cleaned_text import Cut

MARK = "mark"
"""The kind of cut that hides a footnote's mark."""

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ"
_TO_RAISED = str.maketrans(unicodedata.normalize("NFKC", _RAISED), _RAISED)
_TO_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_LABEL = r"\(?(?:\d{1,3}|[a-z]|[ivx]{2,5})\)?"
_LABELS = re.compile(rf"[\s,]*{_LABEL}(?:(?:\s*[-–,]\s*|\s+){_LABEL})*[\s,/]*[ .]*")
_THOUSANDS = re.compile(r"(?<!\d)\d\d?,\d{3}")
# American tables print a note's mark with a stroke after it, as in "2/".
MARKS = re.compile(rf"[{_RAISED}]+(?:(?: ?[-–,] ?| )[{_RAISED}]+)*(?:/(?!\w))?")
_POWER_OF = re.compile(r"(?:(?<![^\W\d_])(?:[kcdm]?m|ft|R)|[x×] ?10)$")

_VULGAR = {
    unicodedata.normalize("NFKC", glyph).replace("⁄", "/"): glyph for glyph in "½⅓⅔¼¾⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
}
VULGAR_FRACTIONS = "".join(_VULGAR.values())
_FRACTION = re.compile(
    r"(?P<whole>[0-9]{0,9})(?P<above>[⁰¹²³⁴-⁹]{1,3})(?:[/⁄∕]|(?=[₀-₉]))"
    r"(?P<below>[₀-₉]{1,3}|[0-9]{1,3}(?![0-9]))"
    r"|(?<![0-9])(?!(?:19|20)..⁄)(?P<level>[0-9]{1,9})⁄(?P<under>[0-9]{1,3})(?![0-9])"
)
_MAY_HOLD_FRACTION = re.compile("[⁰¹²³⁴-⁹⁄]")


def raised(text: str) -> str:
    """Returns a mark in superscripts. Other raised type, as the "th" of "5th", is left alone."""
    is_mark = _LABELS.fullmatch(text) and not _THOUSANDS.search(text)
    return text.translate(_TO_RAISED) if is_mark else text


def lowered(text: str) -> str:
    return text.translate(_TO_LOWERED)


def with_fractions(text: str) -> str:
    """Spells "7¹/₂" and "71⁄2" as "7½", and a fraction that has no character as "7 5/16"."""
    return _FRACTION.sub(_fraction, text) if _MAY_HOLD_FRACTION.search(text) else text


def _fraction(match: re.Match[str]) -> str:
    below = unicodedata.normalize("NFKC", match["below"] or match["under"])
    if digits := match["level"]:
        # Only the fraction slash shows that this is a fraction, so take the largest proper one.
        starts = (start for start in range(len(digits)) if 0 < int(digits[start:]) < int(below))
        start = next((start for start in starts if digits[start] != "0"), 0)
        whole, above = digits[:start], digits[start:]
    else:
        whole, above = match["whole"], unicodedata.normalize("NFKC", match["above"])
    if int(above) >= int(below):
        return match[0]
    fraction = f"{above}/{below}"
    return whole + (_VULGAR.get(fraction) or " " * bool(whole) + fraction)


def mark_cuts(text: str) -> Iterator[Cut]:
    """Yields a cut for each footnote mark on a page, but not for a power, as in "m²" or "× 10⁶"."""
    for match in MARKS.finditer(text):
        start, end = match.span()
        before, after = text[max(start - 6, 0) : start], text[end : end + 1]
        # Cutting a mark with no space on either side would run two words together.
        glued = before[-1:].strip() and after.isalnum()
        if not (glued or _POWER_OF.search(before) or match[0].startswith("⁰")):
            yield Cut(start, end, MARK)
