"""Finds the pages that cannot hold an act, by their wording."""

import re
from collections.abc import Sequence
from enum import StrEnum

from extraction.lexicon.countries import Language, available_languages
from extraction.lexicon.patterns import fold
from extraction.parsing.cleaned_text import CleanedText, PageText, flatten

FIGURES = 0.3
"""A page is a table when more than this share of its words are figures."""
PROSE_WORDS = 15
"""So many words in a row, with no figure among them, are a sentence and not a table's row."""
NEAR = 200
"""The most characters between two cues that count as being together."""
EDGE = 300
"""How many characters at a page's edge are searched for a sentence that runs over it."""

_PROSE = re.compile(rf"(?<!\S)(?:[^\W\d_][^\s\d]* ){{{PROSE_WORDS}}}|[^\W\d_]{{30}}")
_FIGURE = re.compile(r"(?<!\S)[-−($]*\.?\d\S*")
_SENTENCE_END = re.compile(r"[.!?][”\"’)]*(?:\s|\Z)")


class Screened(StrEnum):
    """Why a page is left out. The values are stored, and shown as they are."""

    BLANK = "no text"
    TABLE = "table"
    NOT_FISCAL = "no fiscal wording"
    UNLIKELY = "unlikely to tell of a recent act"


def blank_pages(pages: Sequence[PageText]) -> dict[int, Screened]:
    return {page.number: Screened.BLANK for page in pages if not page.text.strip()}


def screen(pages: Sequence[PageText], language_code: str) -> dict[int, Screened]:
    """Returns why to leave pages out, by number. In a language with no file, all prose stays."""
    language = next((each for each in available_languages() if each.code == language_code), None)
    cleaned_pages = {page.number: CleanedText([page]) for page in pages}
    screened = {
        n: why for n, cleaned in cleaned_pages.items() if (why := _reason(cleaned.text, language))
    }
    if language:
        for number in [n for n, why in screened.items() if why is Screened.NOT_FISCAL]:
            if any(
                _shares_a_sentence(cleaned_pages, first, language) for first in (number - 1, number)
            ):
                del screened[number]
    return screened


def _reason(text: str, language: Language | None) -> Screened | None:
    if not text.strip():
        return Screened.BLANK
    flat = fold(flatten(text))
    if not _is_table(flat):
        return None if language is None or _is_fiscal(flat, language) else Screened.NOT_FISCAL
    # A paragraph or a note beside a table can report an act, and a table can list measures.
    if language is None:
        return None if has_prose(flat) else Screened.TABLE
    noted = _near(
        flat, language, ("law", "enacted", "in_force"), ("tax", "spending", "fiscal_title")
    )
    return None if noted else Screened.TABLE


def has_prose(text: str) -> bool:
    return bool(_PROSE.search(flatten(text)))


def _is_table(flat: str) -> bool:
    words = flat.count(" ") + 1
    return words > 60 and len(_FIGURE.findall(flat)) > FIGURES * words


def _is_fiscal(flat: str, language: Language) -> bool:
    return bool(language.pattern("tax", "law", "enacted").search(flat)) or _near(
        flat, language, ("spending",), ("authority", "in_force", "fiscal_title")
    )


def _near(flat: str, language: Language, cues: Sequence[str], others: Sequence[str]) -> bool:
    other = language.pattern(*others)
    return any(
        other.search(flat, max(hit.start() - NEAR, 0), hit.end() + NEAR)
        for hit in language.pattern(*cues).finditer(flat)
    )


def _shares_a_sentence(
    cleaned_pages: dict[int, CleanedText], first: int, language: Language
) -> bool:
    """Whether a fiscal sentence runs from page `first` on to the next."""
    if first not in cleaned_pages or first + 1 not in cleaned_pages:
        return False
    before, after = cleaned_pages[first], cleaned_pages[first + 1]
    opening = _SENTENCE_END.split(before.text[: before.body_length][-EDGE:])[-1]
    closing = _SENTENCE_END.split(after.text[:EDGE])[0]
    return bool(opening.strip()) and _is_fiscal(fold(flatten(f"{opening} {closing}")), language)
