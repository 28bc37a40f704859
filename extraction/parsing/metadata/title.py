"""Picks a document's title from its properties or the headings of its first pages."""

import re
from collections.abc import Iterator, Sequence

from rapidfuzz import fuzz

TITLE_PAGES = 4
TOP_LINES = 45
LONGEST = 220
PROSE_WORDS = 25
TITLE_PAGE_WORDS = 80

_KIND = re.compile(
    r"\b(report|budget|statement|speech|bulletin|outlook|survey|review|estimates?|plan|message"
    r"|bill|an act|resolve|legislation|memorandum|laporan|ucapan|belanjawan|bajet|pelan|rang)\b",
    re.IGNORECASE,
)
_NO_TITLE = re.compile(
    r"\.\w{2,4}$|^microsoft |^(untitled|unknown|document|title|slide|layout|scan)|[\\_\ufffd]"
    r"|https?:|www\.",
    re.IGNORECASE,
)
_VERSION = re.compile(
    r"(?<=\d)( -)?( \(?(print|web|accessible|v\d+)\)?)+( version)?$", re.IGNORECASE
)
_BREAK = re.compile(
    r"^(transmitted|translated|presented|submitted|refer\w+ to|to the|by\b|for sale|printed)"
    r"|^((table of )?contents|chapter|appendix|page|table \d+)\b|^\(?(emergency|after deadline)\)?$"
    r"|\b(office|committee|department|ministry|legislature|congress)$|\.{4}|https?:|@| > "
    r"|\b\w+\.? \d\d?, ?\d{4}$|^(\d\d?\w* )?[a-z]{3,9},? (19|20)\d\d$(?<!budget \d{4})",
    re.IGNORECASE,
)
_MANGLED = re.compile(
    r"^[a-z]|^[B-HJ-Z] [A-Za-z]|[\^~|\\]|\b[A-Za-z] [A-Za-z] [A-Za-z]\b|\D \d{1,3}$"
)
_DATED_TITLE = re.compile(r"(?:[A-Z][a-z]+ ){1,4}(?:19|20)\d\d(?:[-–/]\d\d)?")
_CONTINUES = re.compile(r"(of|introducing) ", re.IGNORECASE)
_CONTENTS = re.compile(r"(tableof)?contents")
_SMALL = {"a", "an", "and", "at", "by", "for", "in", "of", "on", "the", "to", "with", "dan"}


def usable_title(declared: str, pages: Sequence[Sequence[str]]) -> str:
    """Returns the declared title, or "" if it is a working name, a website's or out of date."""
    declared = _VERSION.sub("", " ".join(declared.split()))
    if " " not in declared or _NO_TITLE.search(declared) or len(declared) > LONGEST:
        return ""
    if not re.search(r"[^\W\d_]{2}", re.sub(r"\(.*?\)", "", declared)):
        return ""
    # A file that began as a copy of last year's keeps last year's title.
    stated, printed = _years(declared), _years(printed_title(pages))
    if stated and printed and not stated & printed:
        return ""
    return _recased(declared) if _KIND.search(declared) else declared


def _years(text: str) -> set[str]:
    return set(re.findall(r"\b(?:19|20)\d\d\b", text))


def printed_title(pages: Sequence[Sequence[str]]) -> str:
    """Returns the title printed on the first pages (lists of lines), or "" if none is found."""
    pages = [page for page in pages if any(page)]
    for line in pages[0][:TOP_LINES] if pages else []:
        if labelled := re.fullmatch(r"(?:title|tajuk) ?: ?(.{4,})", line, re.IGNORECASE):
            return _recased(labelled[1][:LONGEST])
    headings = [list(_headings(page)) for page in pages]
    titles = [_recased(text) for page in headings for text in page if _KIND.search(text)]
    sound = [title for title in titles if not _is_mangled(title)]
    # A cover's words may be split or out of order, so prefer a clean copy from a later page.
    for heading in (text for page in headings[:TITLE_PAGES] for text in page):
        letters = sorted(_letters(heading))
        if spellings := [title for title in sound if sorted(_letters(title)) == letters]:
            return min(spellings, key=len)
    # In single-spaced text nothing parts a title from what follows it.
    first = next(filter(None, pages[0])) if pages else ""
    return first if _DATED_TITLE.fullmatch(first) and _KIND.search(first) else ""


def _letters(text: str) -> str:
    return "".join(text.lower().split())


def _is_mangled(title: str) -> bool:
    """Whether a title was cut short or read out of order, as one that ends in "of the" was."""
    return bool(_MANGLED.search(title)) or title.split()[-1].lower() in _SMALL


def _headings(page: Sequence[str]) -> Iterator[str]:
    """Yields the headings above the page's prose. Any below it head only a section."""
    is_title_page = sum(len(line.split()) for line in page) <= TITLE_PAGE_WORDS
    below_prose = False
    for block in _blocks(page[:TOP_LINES]):
        text = " ".join(block)
        words = [word for word in re.findall(r"[^\W\d_]+", text) if word.lower() not in _SMALL]
        # Small capitals come out of a PDF as lower case.
        small_capitals = is_title_page and len(block) > 1 and text.islower()
        capitalised = small_capitals or sum(word[0].isupper() for word in words) >= 0.7 * len(words)
        is_sentence = text.endswith((".", ",", ";", ":")) or not capitalised
        if text.startswith("An Act "):
            yield text[:LONGEST]
        elif is_sentence:
            below_prose |= not capitalised and len(text.split()) >= PROSE_WORDS
        elif len(text.split()) > 1 and len(text) <= LONGEST and not below_prose:
            yield text


def _blocks(page: Sequence[str]) -> Iterator[list[str]]:
    """Yields groups of adjacent lines. Covers space titles out, so "of the" bridges a gap."""
    block: list[str] = []
    gap = False
    for line in (line.strip("*# ") for line in page):
        if fuzz.ratio(line.lower()[:13], "together with") > 85 or _CONTENTS.fullmatch(
            _letters(line)
        ):
            break
        if not line:
            gap = True
            continue
        bridged = block and (block[-1].split()[-1].lower() in _SMALL or _CONTINUES.match(line))
        breaks = _BREAK.search(line)
        if breaks or (gap and not bridged) or re.match(r"(An Act|Resolve)\b", line):
            yield block
            block = []
        if not breaks:
            block.append(line)
        gap = False
    yield block


def _recased(title: str) -> str:
    outside_brackets = re.sub(r"\(.*?\)", "", title)
    if not (outside_brackets.isupper() or title.islower()):
        return title
    words = [word.lower() if word.lower() in _SMALL else _capital(word) for word in title.split()]
    text = " ".join(words)
    return text[0].upper() + text[1:]


def _capital(word: str) -> str:
    is_abbreviation = re.search(r"\d|^\(\w+\)$", word)
    return word if is_abbreviation else re.sub(r"[\w’']+", lambda m: m[0].capitalize(), word)
