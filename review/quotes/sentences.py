"""Divides pages into what can be quoted: sentences, and the rows of tables."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from sys import intern

from extraction.extractors.base import DocumentInfo
from extraction.grouping.names import singular
from extraction.lexicon.languages import Language, load_language
from extraction.lexicon.patterns import fold
from extraction.parsing.cleaned_text import CleanedText, PageText, Place, flatten
from extraction.sentences import blocks, sentences_in, stretches
from review.quotes.table_rows import has_signed_cells, table_rows

LONGEST_QUOTE = 700
"""In characters. A longer sentence is quoted in pieces."""
STEM_LETTERS = 6
FEWEST_WORDS = 4

WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
_PIECE = re.compile(rf"(?<!\S)\S(?:.{{0,{LONGEST_QUOTE - 2}}}\S)?(?!\S)", re.DOTALL)


@dataclass(eq=False)
class Sentence:
    document: int
    source: DocumentInfo
    language: Language
    place: Place
    text: str
    opens: bool = True
    """It begins a paragraph."""
    gap: int = 1
    """The characters since the sentence before: a space, and any words too few to be quoted."""
    is_aside: bool = False
    is_row: bool = False
    heading: str = ""
    """For a row of a table of sizes, the line that shows it to be one."""

    @cached_property
    def folded(self) -> str:
        return fold(self.text)

    @cached_property
    def terms(self) -> frozenset[str]:
        return terms_of(f"{self.heading} {self.text}")


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    return word if word[0].isdigit() else singular(word)[:STEM_LETTERS]


def terms_of(text: str) -> frozenset[str]:
    """Returns the stems and figures of a text, and each pair of neighbours."""
    stems = list(map(stem, WORD.findall(fold(text))))
    return frozenset([*stems, *map(intern, map(" ".join, pairwise(stems)))])


def sentences_on(
    document: int, source: DocumentInfo, pages: Sequence[PageText], fewest_words: int = FEWEST_WORDS
) -> list[Sentence]:
    """Returns the sentences of some consecutive pages: the body's in order, then the asides'."""
    cleaned, language = CleanedText(pages), load_language(source.language)
    found, last_end, last_paragraph = [], 0, -1
    for paragraph, start, end, heading in _units(cleaned, source.title, language):
        place, text = cleaned.place(start, end), flatten(cleaned.text[start:end])
        is_row = heading is not None or has_signed_cells(text)
        if place.last_page <= place.page + 1 and (is_row or len(text.split()) >= fewest_words):
            sentence = Sentence(document, source, language, place, text)
            sentence.is_row, sentence.heading = is_row, heading or ""
            sentence.opens, sentence.gap = paragraph != last_paragraph, start - last_end
            sentence.is_aside = start >= cleaned.body_length
            found.append(sentence)
            last_end, last_paragraph = end, paragraph
    return found


def _units(
    cleaned: CleanedText, title: str, language: Language
) -> Iterator[tuple[int, int, int, str | None]]:
    """Yields each sentence or row: where its paragraph starts, its range, and a row's heading."""
    text, rows = cleaned.text, list(table_rows(cleaned, title, language))
    for top, foot in stretches(cleaned):
        within = [row for row in rows if top <= row[0] and row[1] <= foot]
        for start, end, heading in (*within, (foot, foot, None)):
            for block in blocks(text, top, start):
                for first, last in sentences_in(text, *block, language):
                    for piece in _PIECE.finditer(text[first:last]):
                        yield block[0], first + piece.start(), first + piece.end(), None
            if heading is not None and len(flatten(text[start:end])) <= LONGEST_QUOTE:
                yield start, start, end, heading
            top = end
