"""Splits an excerpt into sentences, each with its cues, titles and shape."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import cached_property
from itertools import pairwise

from extraction.extractors.base import Excerpt
from extraction.extractors.builtin.law_titles import Title, find_titles, grammar
from extraction.lexicon.countries import Language
from extraction.lexicon.patterns import fold
from extraction.parsing.cleaned_text import CleanedText, flatten
from extraction.sentences import blocks, sentences_in, stretches

LONGEST_PASSAGE = 1400
"""In characters."""
_WORDS = re.compile(r"[^\W\d_]{3}")
_NUMBER = re.compile(r"(?<!\S)[-–(]?\$?\d[\d.,]*\)?(?= [-–(]?\$?\.?\d)")
_LEADER = re.compile(r"(?:\. ?){5}|[_…-]{4}")
_FINISHED = re.compile(r"""[.?!:;]["'”’)\]]*\d{0,2}$""")
# An entry of a contents page is a line, and those after it that plainly carry it on.
_ENTRY = re.compile(
    r"\S(?:.*(?:(?<=[a-z,] [a-z]{2})|(?<= [a-z]{3})|(?<=,)|(?=\n[a-z]))\n(?=\S))*(?:.*\S)?"
)
_PAGE_NUMBER_LINE = re.compile(r"(?m)(?:^|[ .])\d{1,3} *$")


class SentenceShape(Enum):
    PROSE = auto()
    HEADING = auto()
    TABLE = auto()
    CONTENTS = auto()


class Sentence:
    def __init__(
        self,
        cleaned: CleanedText,
        start: int,
        end: int,
        stretch: int,
        block: int,
        language: Language,
    ) -> None:
        self.start, self.end, self.language = start, end, language
        self.stretch, self.block = stretch, block
        self.text = flatten(cleaned.text[start:end].replace("_", " ").replace("*", " "))
        self.low = fold(self.text)
        self.page, self.last_page = cleaned.page_at(start), cleaned.page_at(end - 1)
        self.is_aside = start >= cleaned.body_length
        self.on_contents_page = False
        self._found: dict[tuple[str, ...], list[re.Match[str]]] = {}

    @cached_property
    def titles(self) -> list[Title]:
        return find_titles(self.text, self.low, self.language)

    @cached_property
    def plain(self) -> str:
        """The lower-case text, with titles and phrases that only look fiscal blanked out.

        Otherwise "Tax Reduction Act" would be read as a tax cut.
        """
        plain = self.language.pattern("not_fiscal").sub(lambda hit: "x" * len(hit[0]), self.low)
        for title in self.titles:
            plain = (
                plain[: title.start]
                + " act".rjust(title.end - title.start, "x")
                + plain[title.end :]
            )
        return plain

    @cached_property
    def shape(self) -> SentenceShape:
        if self.on_contents_page:
            return SentenceShape.CONTENTS
        if _LEADER.search(self.text) or len(_NUMBER.findall(self.text)) > 4:
            return SentenceShape.TABLE
        words = [word for word in self.text.split() if len(word) > 3 and word[0].isalpha()]
        lower = sum(word.islower() for word in words)
        # A title in a list of references has capitals on all but its small words.
        small = grammar(self.language).openers
        if len(words) - lower > 1 and all(word in small for word in words if word.islower()):
            return SentenceShape.HEADING
        if lower < 2 or (len(words) < 7 and not _FINISHED.search(self.text)):
            return (
                SentenceShape.HEADING
                if lower < 1 or not _FINISHED.search(self.text)
                else SentenceShape.PROSE
            )
        return SentenceShape.PROSE

    @cached_property
    def topics(self) -> list[tuple[str, re.Match[str]]]:
        return self.language.rows_in("topics", self.plain)

    def find(self, *cues: str) -> list[re.Match[str]]:
        if cues not in self._found:
            self._found[cues] = list(self.language.pattern(*cues).finditer(self.plain))
        return self._found[cues]

    def has(self, *cues: str) -> bool:
        return bool(self.find(*cues))

    def preceded_by(self, cue: str, offset: int, reach: int) -> bool:
        """Whether the cue ends within so many characters before an offset."""
        return any(0 <= offset - hit.end() <= reach for hit in self.find(cue))

    def followed_by(self, cue: str, offset: int, reach: int) -> bool:
        return any(0 < hit.start() - offset <= reach for hit in self.find(cue))

    def words_between(self, start: int, end: int) -> int:
        return len(self.plain[start:end].split())

    def quote(self, hit: re.Match[str]) -> str:
        return self.text[hit.start() : hit.end()]


def read_prose(excerpt: Excerpt, cleaned: CleanedText, language: Language) -> list[Sentence]:
    contents = {page.number for page in excerpt.pages if _is_contents(page.text, language)}
    sentences = []
    ranges = (
        (stretch, block)
        for stretch, bounds in enumerate(stretches(cleaned))
        for block in blocks(cleaned.text, *bounds)
    )
    for number, (stretch, (start, end)) in enumerate(ranges):
        if end - start < 9 or not _WORDS.search(cleaned.text, start, end):
            continue
        is_listed = {cleaned.page_at(start), cleaned.page_at(end - 1)} <= contents
        spans = (
            (entry.span() for entry in _ENTRY.finditer(cleaned.text, start, end))
            if is_listed
            else sentences_in(cleaned.text, start, end, language)
        )
        for first, last in (part for span in spans for part in _quotable(cleaned, *span)):
            sentences.append(sentence := Sentence(cleaned, first, last, stretch, number, language))
            sentence.on_contents_page = sentence.page in contents
    return _without_cut_ends(sentences, excerpt, cleaned, language)


def _quotable(cleaned: CleanedText, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Breaks up what is too long to quote, or runs over more than two pages."""
    while end - start > LONGEST_PASSAGE or cleaned.page_at(end - 1) - cleaned.page_at(start) > 1:
        limit = min(start + LONGEST_PASSAGE, end - 1)
        while cleaned.page_at(limit) - cleaned.page_at(start) > 1:
            limit = (start + limit) // 2
        marks = (cleaned.text.rfind(mark, start + 1, limit) for mark in (";", "\n", " "))
        cut = next((mark for mark in marks if mark > 0), limit) + 1
        yield start, start + len(cleaned.text[start:cut].rstrip())
        start = end - len(cleaned.text[cut:end].lstrip())
    if start < end:
        yield start, end


def _is_contents(text: str, language: Language) -> bool:
    lines = [line.strip() for line in text[:4000].splitlines() if line.strip()]
    heading = language.pattern("contents")
    titled = any(heading.fullmatch(fold(line)) for line in lines[:4])
    numbered = len(_PAGE_NUMBER_LINE.findall(text[:4000]))
    if numbered <= 3 or not (titled or (numbered > len(lines) * 0.3 and _ascending(text))):
        return False
    return len(re.findall(r"[a-z]{2}\.\s+[A-Z][a-z]* [a-z]", text[:4000])) < 3


def _ascending(text: str) -> bool:
    """Whether the numbers that end lines mostly rise, as on a contents page and not in a table."""
    numbers = [int(hit.strip(" .")) for hit in _PAGE_NUMBER_LINE.findall(text[:4000])]
    climbs = sum(a <= b for a, b in pairwise(numbers))
    return climbs >= len(numbers) * 0.8


def _without_cut_ends(
    sentences: list[Sentence], excerpt: Excerpt, cleaned: CleanedText, language: Language
) -> list[Sentence]:
    """Drops a sentence that runs over the excerpt's edge, as a neighbouring chunk has it whole."""
    body = [sentence for sentence in sentences if not sentence.is_aside]
    if not body:
        return sentences
    first, last = body[0], body[-1]
    opener = first.text.partition(" ")[0].rstrip(",")
    opens = opener[:1].isupper() and opener.lower() in grammar(language).openers
    is_heading = first.shape is SentenceShape.HEADING and not _FINISHED.search(first.text)
    cut = []
    held_earlier = excerpt.pages[0].number > 1 and excerpt.source.overlaps_earlier
    if held_earlier and first.start == 0 and not (opens or is_heading):
        cut.append(first)
    goes_on = last.last_page == excerpt.pages[-1].number < (excerpt.source.last_page or 0)
    if goes_on and last.end == cleaned.body_length and not _FINISHED.search(last.text):
        cut.append(last)
    return [sentence for sentence in sentences if sentence not in cut]
