"""Picks a document's title from its properties or the headings of its first pages."""

import re
from collections.abc import Iterator, Sequence

from rapidfuzz import fuzz

TITLE_PAGES = 4
TOP_LINES = 45
LONGEST = 220

_KIND = re.compile(
    r"\b(report|budget|statement|speech|bulletin|outlook|survey|review|estimates?|plan|message"
    r"|bill|an act|resolve|legislation|memorandum|laporan|ucapan|belanjawan|bajet|pelan|rang)\b",
    re.IGNORECASE,
)
_NO_TITLE = re.compile(
    r"\.\w{2,4}$|^microsoft |^(untitled|unknown|document|title|slide|layout|scan)|[\\_\ufffd]",
    re.IGNORECASE,
)
_BREAK = re.compile(
    r"^(transmitted|translated|presented|submitted|refer\w+ to|to the|by\b|for sale|printed)"
    r"|^((table of )?contents|chapter|appendix|page)\b|^\(?(emergency|after deadline)\)?$"
    r"|\b(office|committee|department|ministry|legislature|congress)$|\.{4}|https?:|@"
    r"|\b\w+\.? \d\d?, ?\d{4}$|^(\d\d?\w* )?[a-z]{3,9},? (19|20)\d\d$(?<!budget \d{4})",
    re.IGNORECASE,
)
_MANGLED = re.compile(r"^[a-z]|[\^~|\\]|\b[A-Za-z] [A-Za-z] [A-Za-z]\b|\D \d{1,3}$")
_SMALL = {"a", "an", "and", "at", "by", "for", "in", "of", "on", "the", "to", "with", "dan"}


def title_of(pages: Sequence[Sequence[str]], declared: str) -> str:
    """`pages` are lists of lines. Empty if nothing looks like a title."""
    declared = " ".join(declared.split())
    if " " in declared and not _NO_TITLE.search(declared) and len(declared) <= LONGEST:
        return declared
    opening = [page[:TOP_LINES] for page in pages if any(page)][:TITLE_PAGES]
    for line in opening[0] if opening else []:
        if labelled := re.fullmatch(r"(?:title|tajuk) ?: ?(.{4,})", line, re.IGNORECASE):
            return labelled[1][:LONGEST]
    headings = [heading for page in opening for heading in _headings(page)]
    titles = [heading for heading in headings if _KIND.search(heading)]
    # A cover's ornaments scan badly, and the title page behind it says the same.
    return _recased(next((title for title in titles if not _MANGLED.search(title)), ""))


def _headings(page: Sequence[str]) -> Iterator[str]:
    for block in _blocks(page):
        text = " ".join(block)
        words = [word for word in re.findall(r"[^\W\d_]+", text) if word.lower() not in _SMALL]
        capitals = sum(word[0].isupper() for word in words)
        is_sentence = text.endswith((".", ",", ";", ":")) or capitals < 0.7 * len(words)
        if text.startswith("An Act "):
            yield text[:LONGEST]
        elif len(text.split()) > 1 and len(text) <= LONGEST and not is_sentence:
            yield text


def _blocks(page: Sequence[str]) -> Iterator[list[str]]:
    """Lines that belong together. A cover spaces its title out, so "of the" bridges a gap."""
    block: list[str] = []
    gap = False
    for line in (line.strip("*# ") for line in page):
        if fuzz.ratio(line.lower()[:13], "together with") > 85:
            break
        if not line:
            gap = True
            continue
        bridged = block and (block[-1].split()[-1].lower() in _SMALL or line.lower()[:3] == "of ")
        breaks = _BREAK.search(line)
        if breaks or (gap and not bridged) or re.match(r"(An Act|Resolve)\b", line):
            yield block
            block = []
        if not breaks:
            block.append(line)
        gap = False
    yield block


def _recased(title: str) -> str:
    if not title.isupper():
        return title
    words = [word.lower() if word.lower() in _SMALL else _capital(word) for word in title.split()]
    text = " ".join(words)
    return text[0].upper() + text[1:]


def _capital(word: str) -> str:
    is_abbreviation = re.search(r"\d|\.\w|^\(\w+\)$", word)
    return word if is_abbreviation else re.sub(r"[\w’']+", lambda m: m[0].capitalize(), word)
