"""Raised and lowered type in a paragraph: footnote marks, fractions, ordinals and powers."""

import re

# Stored text holds no control characters, so these can stand for the tags meanwhile.
RAISED = "\x01", "\x02"
LOWERED = "\x03", "\x04"

_ONE_MARK = r"(?:\d{1,3}[a-z]?|[a-z]|[ivx]{1,5}|[*†‡§#]{1,3})"
MARK = re.compile(
    rf"[\[(]?(?:(?:foot|end)?note ?)?{_ONE_MARK}(?:[\])]?[ ,;–-]{{0,2}}[\[(]?(?<![^ ,;–\[(-])"
    rf"{_ONE_MARK}){{0,9}}[\])/.,]?",
    re.IGNORECASE,
)
_FRACTIONS = re.compile(
    r"\x01(\d{1,2})(?:\x02 ?[/⁄∕] ?\x03|[/⁄∕]\x02\x03|\x02\x03[/⁄∕])(\d{1,3})\x04"
    r"|\x01(\d{1,2})[/⁄∕](\d{1,3})\x02"
    r"|(?<!\d{4})\x01(\d{1,2})\x02[/⁄∕](\d{1,3})(?!\d)"
    r"|(\d)[/⁄∕]\x03(\d{1,3})\x04"
)
_RAISED = re.compile("\x01([^\x01\x02]*)\x02")
_ORDINAL = re.compile(r"(?<![\d.,])\d+(?:e|o)$|\d(?:st|nd|rd|th|er|re)$|\bno$", re.IGNORECASE)
_HAS_POWERS = re.compile(r"(?:(?<![^\W\d])(?:[kc]?m|ft)|[×x] ?10)$")
_POWERS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_TAGS = re.compile("[\x01-\x04]")
_LOOK_BACK = 8


def as_printed(text: str, marks: set[str]) -> tuple[str, bool]:
    """Returns a paragraph without its footnote marks, and whether it is a note's own text.

    `marks` collects the marks seen so far: a paragraph that opens with one of them is its note.
    """
    if not _TAGS.search(text):
        return text, False
    # Word divides type into runs wherever it was edited.
    text = text.replace(RAISED[1] + RAISED[0], "").replace(LOWERED[1] + LOWERED[0], "")
    text = _FRACTIONS.sub(_fraction, text)
    is_note = False

    def replace(match: re.Match[str]) -> str:
        nonlocal is_note
        raised, (start, end) = match[1].strip(), match.span()
        before, after = text[max(start - _LOOK_BACK, 0) : start], text[end : end + 1]
        if not MARK.fullmatch(raised) or _ORDINAL.search(before + raised):
            return f" {match[1]}" if before[-1:].isdigit() and raised[:1].isdigit() else match[1]
        if raised.isdigit() and _HAS_POWERS.search(before) and _is_power(before, raised):
            return match[1].translate(_POWERS)
        labels = re.findall(r"\d+|[*†‡§#]+|\b[a-z]\b|\b[ivx]+\b", raised.lower())
        if not start:
            is_note = not marks.isdisjoint(labels)
            return f"{raised} "
        marks.update(labels)
        return " " if after.isalnum() or match[1] != raised else ""

    return _TAGS.sub("", _RAISED.sub(replace, text)), is_note


def _is_power(before: str, raised: str) -> bool:
    """In "£750m" the letter means millions, and what follows it is a footnote's mark."""
    return before.endswith("10") or (raised in "23" and not re.search(r"[$£€][\d., ]*m$", before))


def _fraction(match: re.Match[str]) -> str:
    numerator, denominator = filter(None, match.groups())
    follows_figure = match.string[match.start() - 1 : match.start()].isdigit()
    return f"{' ' * follows_figure}{numerator}/{denominator}"
