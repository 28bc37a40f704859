"""Chooses the pages that may speak of an act, and reads each of them once."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from math import log
from typing import NamedTuple, Protocol

from extraction.extractors.base import DocumentInfo
from extraction.parsing.cleaned_text import PageText, Place
from extraction.search.query import words
from review.quotes.sentences import Sentence, sentences_on

REACH_YEARS = 2
"""Documents are searched from this many years before an act to as many after it."""
MOST_PAGES, MOST_PAGES_FOR_A_MEASURE = 200, 8
"""Pages found by their words. A budget's measure is explained where it is announced."""
MOST_OWN_PAGES = 60
MOST_WORDS = 30
MOST_PAGES_KEPT = 2000

PageKey = tuple[int, int]
"""A document's id and a page's number."""


class Mark(NamedTuple):
    """A passage that is filed under an act."""

    act: str
    document: int
    place: Place
    set_aside: str
    """Empty for evidence."""


@dataclass(frozen=True)
class Subject:
    """The act for which quotes are wanted."""

    names: Sequence[str]
    year: int
    is_measure: bool
    """It is one of a budget's measures."""
    passages: Sequence[tuple[str, str]]
    """The words of each, and why it is set aside, if it is."""
    marks: Sequence[Mark]
    rivals: Sequence[Mark]
    """The evidence of the other acts in those years."""

    @property
    def years(self) -> range:
        return years_around(self.year)


def years_around(year: int) -> range:
    return range(year - REACH_YEARS, year + REACH_YEARS + 1)


class Archive(Protocol):
    @property
    def documents(self) -> Mapping[int, DocumentInfo]: ...

    def pages_with(self, word: str, years: range) -> Collection[PageKey]: ...

    def pages(self, document: int, numbers: Collection[int]) -> Sequence[PageText]: ...


class Search:
    """Searches an archive for any number of acts. It is quickest if they come in order of year."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._read: dict[PageKey, list[Sentence]] = {}
        self._years = range(0)
        self._found: dict[str, Collection[PageKey]] = {}

    def sentences(self, subject: Subject) -> list[Sentence]:
        """Returns the sentences of the pages that may speak of an act, in order of publication."""
        if subject.years != self._years:
            self._years, self._found = subject.years, {}
        documents = self._archive.documents
        order = sorted(documents, key=lambda pk: (documents[pk].year, documents[pk].month or 0))
        position = {pk: at for at, pk in enumerate(order) if documents[pk].year in self._years}
        own = self._own_pages(subject, position.keys())
        scores = self._scores(subject, position.keys())
        most = MOST_PAGES_FOR_A_MEASURE if subject.is_measure else MOST_PAGES
        best = sorted(scores.keys() - own, key=lambda key: (-scores[key], position[key[0]], key[1]))
        chosen = sorted({*own, *best[:most]}, key=lambda key: (position[key[0]], key[1]))
        self._load(chosen)
        found = [
            sentence
            for key in chosen
            for sentence in self._read[key]
            if _may_tell(sentence, subject)
        ]
        return sorted(found, key=lambda one: (position[one.document], one.is_aside))

    def _own_pages(self, subject: Subject, documents: Collection[int]) -> set[PageKey]:
        weights: Counter[PageKey] = Counter()
        for mark in subject.marks:
            if mark.document in documents:
                weights[mark.document, mark.place.page] += 1 if mark.set_aside else 2
        return {
            (document, number)
            for (document, page), _ in weights.most_common(MOST_OWN_PAGES)
            for number in (page - 1, page, page + 1)
        }

    def _scores(self, subject: Subject, documents: Collection[int]) -> dict[PageKey, float]:
        """Scores pages by the words of the act's name and passages, the rarer the better."""
        total = sum(self._archive.documents[pk].last_page or 1 for pk in documents)
        texts = [text for text, set_aside in subject.passages if set_aside in ("", "proposal")]
        counts = Counter(word for text in texts for word in dict.fromkeys(words(text)))
        shares = {word: count / len(texts) for word, count in counts.most_common(MOST_WORDS)}
        shares |= dict.fromkeys(words(subject.names[0]), 1)
        scores: defaultdict[PageKey, float] = defaultdict(float)
        for word, share in shares.items():
            if word not in self._found:
                self._found[word] = self._archive.pages_with(word, self._years)
            pages = self._found[word]
            weight = share**0.5 * log((total + 1) / (len(pages) + 1))
            for key in pages:
                scores[key] += weight
        return scores

    def _load(self, keys: Sequence[PageKey]) -> None:
        """Reads the pages not yet read, each with its neighbours, where its sentences may end."""
        kept = {key: self._read.pop(key) for key in keys if key in self._read}
        for key in list(self._read)[: max(len(self._read) + len(keys) - MOST_PAGES_KEPT, 0)]:
            del self._read[key]
        self._read |= kept
        for document, some in groupby((key for key in keys if key not in kept), lambda k: k[0]):
            wanted = {number for _, number in some}
            self._read |= {(document, number): [] for number in wanted}
            around = {number + step for number in wanted for step in (-1, 0, 1)}
            for run in _consecutive(self._archive.pages(document, around)):
                for sentence in sentences_on(document, self._archive.documents[document], run):
                    if sentence.place.page in wanted:
                        self._read[document, sentence.place.page].append(sentence)


def _may_tell(sentence: Sentence, subject: Subject) -> bool:
    """A table's row counts only in a table of sizes, or where it is filed under the act."""
    if not sentence.is_row or sentence.heading:
        return True
    own = (mark.place for mark in subject.marks if mark.document == sentence.document)
    return any(map(sentence.place.overlaps, own))


def _consecutive(pages: Sequence[PageText]) -> Iterable[list[PageText]]:
    runs = groupby(enumerate(pages), lambda pair: pair[1].number - pair[0])
    return ([page for _, page in run] for _, run in runs)
