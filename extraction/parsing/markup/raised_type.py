"""Spells a paragraph's superscripts and subscripts as stored text does (see `marks`)."""

import re

from extraction.parsing.marks import lowered, raised, with_fractions

# Stored text holds no control characters, so these can stand for the tags meanwhile.
RAISED = "\x01", "\x02"
LOWERED = "\x03", "\x04"

_LABEL = r"(?:\d{1,3}[a-z]?|[a-z]|[ivx]{2,5}|[*†‡§]{1,3})"
REFERENCE = re.compile(
    rf"[\[(]?(?:(?:foot|end)?note ?)?{_LABEL}"
    rf"(?:(?:\] ?\[|\) ?\(| ?[,–-] ?| ){_LABEL}){{0,9}}[\])]?",
    re.IGNORECASE,
)
"""How web pages write a note's mark: "4", "[4]", "[footnote 4]" or "4, 5"."""
_TAGS = re.compile("[\x01-\x04]")
_RAISED = re.compile("\x01([^\x01\x02]*)\x02")
_LOWERED = re.compile("\x03([^\x03\x04]*)\x04")
_NUMERATOR = re.compile(r"(\d{1,3})([/⁄∕]\d{0,3})")


def as_printed(text: str, cited: set[str]) -> tuple[str, bool]:
    """Returns a paragraph without the tags, and whether it is a note's own text.

    `cited` collects the marks seen so far: a paragraph that opens with one of them is its note.
    """
    if not _TAGS.search(text):
        return text, False
    # Word divides type into runs wherever it was edited.
    text = text.replace(RAISED[1] + RAISED[0], "").replace(LOWERED[1] + LOWERED[0], "")
    text = _LOWERED.sub(lambda match: lowered(match[1]), text)
    is_note = False

    def replace(match: re.Match[str]) -> str:
        nonlocal is_note
        words, (start, end) = match[1].strip(), match.span()
        if fraction := _NUMERATOR.fullmatch(words):
            return match[1].replace(words, raised(fraction[1]) + fraction[2])
        if not REFERENCE.fullmatch(words):
            on_figure = text[start - 1 : start].isdigit() and words[:1].isdigit()
            return " " * on_figure + match[1]
        labels = re.findall(r"\d+|[a-z]+|[*†‡§]+", re.sub("(foot|end)?note", "", words.lower()))
        if start:
            cited.update(labels)
        else:
            is_note = not cited.isdisjoint(labels)
        following = text[end : end + 1]
        gap = " " * (following.isalpha() or following.isdecimal())
        return match[1].replace(words, raised(",".join(labels))) + gap

    return with_fractions(_TAGS.sub("", _RAISED.sub(replace, text))), is_note
