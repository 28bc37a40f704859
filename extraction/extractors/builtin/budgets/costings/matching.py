"""Tells which row of a costing table a passage is about, by the rare words that they share."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from heapq import nlargest
from math import log, sqrt
from typing import NamedTuple

from extraction.extractors.builtin.budgets.costings.lines import plain
from extraction.extractors.builtin.budgets.costings.measures import CostedRow
from extraction.lexicon.languages import Language

LEAD = 1.25
"""How many times as like its row as like any other a passage must be."""
SUBJECT_SHARE = 0.4
"""The least share of a label's subject, by weight, that a passage about it must have."""
UNMISTAKABLE = 0.6
"""The likeness at which a passage need not name the subject."""
ONLY_ROW = 0.08
"""What is added for naming a tax that only one row changes."""
FEWEST_SENTENCES = 200
"""A shorter document shows too little of which words are common, so it counts as this long."""
MOST_LABELS = 100
"""A word that more labels have is too common to find a row by."""
_STEM = 6
"""How many letters of a word are compared."""
_DEFINED = re.compile(r"\(([A-Z]{2,6})s?\)")
_ACRONYM = re.compile(r"\b([A-Z]{2,6})s?\b")
_NUMBERED = re.compile(r"^\d+(?:\.\d+)*\.? ")
_RUN_IN_HEADING = re.compile(r"(.{10,160}?) [–—] [A-Z]")


class Match(NamedTuple):
    row: CostedRow
    likeness: float


class Weights:
    """Weighs words by how few of a document's sentences have them."""

    def __init__(self, texts: Sequence[str], language: Language) -> None:
        self._small = language.pattern("label_goes_on", "says_nothing")
        self._date = re.compile(rf"\b(?:\d\d? )?(?:{'|'.join(language.months)}) \d{{4}}")
        self._spelt: dict[str, str] = {}
        for text in texts:
            for hit in _DEFINED.finditer(text):
                words = text[: hit.start()].split()[-len(hit[1]) :]
                if "".join(word[0] for word in words).upper() == hit[1]:
                    self._spelt[hit[1]] = " ".join(words)
        self._counts = Counter(stem for text in texts for stem in self._stems(text))
        self._total = max(len(texts), FEWEST_SENTENCES) + 1

    def of(self, text: str) -> dict[str, float]:
        """Returns a vector of length 1."""
        stems = sorted(self._stems(text))
        weights = {stem: log(self._total / (1 + self._counts[stem])) for stem in stems}
        length = sqrt(sum(weight**2 for weight in weights.values())) or 1
        return {stem: weight / length for stem, weight in weights.items()}

    def _stems(self, text: str) -> set[str]:
        text = plain(
            _ACRONYM.sub(lambda hit: self._spelt.get(hit[1], hit[0]), self._date.sub("", text))
        )
        words = re.findall(r"[^\W\d_]{2,}|\d+(?:[.,]\d+)*", self._small.sub("", text))
        return {re.sub(r"(?<=...)(?:ies|ing|e[ds]|[esy])$", "", word)[:_STEM] for word in words}


class Labels:
    """Rows, by the words of their labels."""

    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._labels: list[tuple[CostedRow, dict[str, float]]] = []
        self._with: defaultdict[str, list[int]] = defaultdict(list)
        self._subjects: dict[CostedRow, dict[str, float]] = {}
        self._rows_on: Counter[frozenset[str]] = Counter()

    def add(self, row: CostedRow, label: str) -> None:
        subject, colon, _ = label.partition(": ")
        if colon and row not in self._subjects:
            self._subjects[row] = self._weights.of(subject)
            self._rows_on[frozenset(self._subjects[row])] += 1
        stems = self._weights.of(label)
        for stem in stems:
            self._with[stem].append(len(self._labels))
        self._labels.append((row, stems))

    def likeness(self, text: str) -> dict[CostedRow, float]:
        """Returns the mean of the cosine, and of the share of a label that the text has."""
        words = self._weights.of(text)
        having = (self._with.get(stem, ()) for stem in words)
        near = {at for labels in having if len(labels) <= MOST_LABELS for at in labels}
        return _best(
            (
                row,
                sum(own * (words[stem] + own) / 2 for stem, own in label.items() if stem in words),
            )
            for row, label in (self._labels[at] for at in sorted(near))
        )

    def meant(self, passages: Iterable[str], least: float, name: str = "") -> Match | None:
        """Returns the row that some passages are clearly about, if any.

        If the `name` of their measure has the subject of some rows, only those compete.
        """
        texts = [_NUMBERED.sub("", " ".join(passage.split())) for passage in passages]
        texts += filter(None, list(map(run_in_heading, texts)))
        best = _best(pair for text in texts for pair in self.likeness(text).items())
        words = self._weights.of(" ".join(texts))
        for row in best.keys() & self._subjects.keys():
            named = sum(own**2 for stem, own in self._subjects[row].items() if stem in words)
            # Many taxes are "uprated by inflation", so the one before the colon must be named.
            if named < SUBJECT_SHARE and best[row] < UNMISTAKABLE:
                del best[row]
            elif (
                named > 1 - SUBJECT_SHARE / 2 and self._rows_on[frozenset(self._subjects[row])] == 1
            ):
                best[row] += ONLY_ROW
        stems = self._weights.of(name).keys()
        called = [
            row for row in best if (subject := self._subjects.get(row)) and subject.keys() <= stems
        ]
        ranked = nlargest(2, called or best, key=best.__getitem__)
        needed = max([least, *(LEAD * best[rival] for rival in ranked[1:])])
        if not ranked or best[ranked[0]] < needed:
            return None
        return Match(ranked[0], round(min(best[ranked[0]], 1), 2))


def run_in_heading(passage: str) -> str:
    """Returns the words set before a dash, which name what their paragraph is about."""
    hit = _RUN_IN_HEADING.match(_NUMBERED.sub("", " ".join(passage.split())))
    return hit[1] if hit else ""


def _best(scores: Iterable[tuple[CostedRow, float]]) -> dict[CostedRow, float]:
    return dict(sorted(scores, key=lambda pair: pair[1]))
