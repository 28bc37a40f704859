"""Files the labelled documents as `builtin` does, and pairs the acts with their labels."""

import csv
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from extraction.extractors.base import DocumentInfo
from extraction.parsing.cleaned_text import CleanedText, PageText, Place, words_at
from extraction.search.query import words
from extraction.set_aside import SetAside
from review.method.terms import Question
from review.quotes.search import Mark, PageKey, Subject
from training.budgets.speeches import documents
from training.filing import Found, extract, filed
from training.reports import labelled

FOLDER = Path(__file__).resolve().parent
PACKAGE, NEVER_ENACTED = "package", "never enacted"
ERAS = (1900, 1957, 1972, 1993)
"""The first years of the runs of US reports, between which no report was labelled."""
LESSER_WEIGHT = 0.4
"""Of a doubtful row, and of a row with most of its passages taken away."""
FULL_ROW = 6
"""Passages."""

Grades = dict[Question, int]


class Labels:
    """The rows of `labels.csv`, by document and page."""

    def __init__(self) -> None:
        self._rows: defaultdict[tuple[str, int], list[tuple[Place, str, Grades]]] = defaultdict(
            list
        )
        with (FOLDER / "labels.csv").open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file):
                place = Place(*(int(row[field]) for field in Place._fields))
                grades = {question: int(row[question]) for question in Question}
                for page in {place.page, place.last_page}:
                    self._rows[row["document"], page].append((place, row["act"], grades))
        self.documents = sorted({document for document, _ in self._rows})

    def at(self, document: str, place: Place) -> dict[str, Grades]:
        """Returns the grades of the sentences at a place, by the act that they are about."""
        found: dict[str, Grades] = {}
        for page in {place.page, place.last_page}:
            for there, act, grades in self._rows.get((document, page), ()):
                if there.overlaps(place):
                    found[act] = {q: max(n, found.get(act, grades)[q]) for q, n in grades.items()}
        return found

    def act_at(self, passages: Sequence[tuple[str, Place]]) -> str:
        """Returns the act that most passages are about, if a third of them are, or else ""."""
        votes = Counter(act for passage in passages for act in self.at(*passage))
        del votes[PACKAGE], votes[NEVER_ENACTED]
        return next((act for act, n in votes.most_common(1) if 3 * n >= len(passages)), "")

    def of(self, act: str) -> Iterator[tuple[str, Place, Grades]]:
        for (document, page), rows in self._rows.items():
            yield from ((document, p, g) for p, name, g in rows if name == act and p.page == page)


class Shelf:
    """An archive in memory. A document's id is its position in `names`."""

    def __init__(self, found: Sequence[Found]) -> None:
        by_name = {name: (source, pages) for name, source, pages, _ in found}
        self.names = list(by_name)
        self.documents: Mapping[int, DocumentInfo] = dict(enumerate(s for s, _ in by_name.values()))
        self._pages = [pages for _, pages in by_name.values()]
        self._index: defaultdict[str, list[PageKey]] = defaultdict(list)
        for document, pages in enumerate(self._pages):
            for page in pages:
                for word in set(words(CleanedText([page]).text)):
                    self._index[word].append((document, page.number))

    def pages_with(self, word: str, years: range) -> list[PageKey]:
        return [key for key in self._index[word] if self.documents[key[0]].year in years]

    def pages(self, document: int, numbers: Collection[int]) -> list[PageText]:
        return [page for page in self._pages[document] if page.number in numbers]


@dataclass(frozen=True)
class Case:
    """A row of the queue, and the labelled act that most of its passages are about."""

    subject: Subject
    act: str
    group: str
    weight: float


def group_of(source: DocumentInfo) -> str:
    """Returns a document's country or, for the US, its era. No act's years span two groups."""
    return era_of(source.year) if source.country == "US" else source.country


def era_of(year: int) -> str:
    return f"US from {max(first for first in ERAS if first <= year)}"


def archives(shared: Path, labels: Labels) -> Iterator[tuple[Shelf, list[Case]]]:
    """Yields the reports as one archive, and then each budget as one, with their acts by year."""
    reports, budgets = labelled(shared), documents(shared)
    for found in (
        [one for path in sorted(reports) for one in extract(path)],
        *(list(extract(*budgets[name])) for name in labels.documents if name in budgets),
    ):
        shelf = Shelf(found)
        yield shelf, sorted(_cases(found, shelf, labels), key=lambda case: case.subject.year)


def _cases(found: Sequence[Found], shelf: Shelf, labels: Labels) -> Iterator[Case]:
    rows = [
        (act, members, _marks(str(number), members, shelf))
        for number, (act, members) in enumerate(filed(found))
    ]
    evidence = [mark for *_, marks in rows for mark in marks if not mark.set_aside]
    for act, members, marks in rows:
        is_offered = any(not mark.set_aside for mark in marks)
        claimed = [m for m in marks if m.set_aside == ("" if is_offered else SetAside.DOUBTFUL)]
        if not (name := labels.act_at([(shelf.names[m.document], m.place) for m in claimed])):
            continue
        mentions, source = [mention for *_, mention in members], shelf.documents[marks[0].document]
        subject = Subject(
            [act.name, *sorted({m.name for m in mentions if m.named} - {act.name})],
            act.year or min(shelf.documents[mark.document].year for mark in claimed),
            any(mention.package for mention in mentions),
            [(_words(shelf, mark), mark.set_aside) for mark in marks],
            marks,
            [mark for mark in evidence if mark.act != marks[0].act],
        )
        yield Case(subject, name, group_of(source), 1 if is_offered else LESSER_WEIGHT)
        if is_offered and len(marks) >= FULL_ROW and not subject.is_measure:
            yield Case(_thinned(subject), name, group_of(source), LESSER_WEIGHT)


def _marks(act: str, members: Sequence[Found], shelf: Shelf) -> list[Mark]:
    """Returns a mark for each passage. It is evidence if any of its mentions is."""
    marks = [
        Mark(act, shelf.names.index(name), passage.place, mention.set_aside or "")
        for name, _, _, mention in members
        for passage in mention.passages
    ]
    return sorted({mark[:3]: mark for mark in sorted(marks, reverse=True)}.values())


def _thinned(subject: Subject) -> Subject:
    """Returns an act as if it had been added by hand, or imported: with few passages or none."""
    random = Random(subject.names[0])
    counted = [at for at, mark in enumerate(subject.marks) if not mark.set_aside]
    kept = random.sample(counted, min(len(counted), random.choice((0, 1, 2))))
    return replace(
        subject,
        passages=[subject.passages[at] for at in kept],
        marks=[subject.marks[at] for at in kept],
    )


def _words(shelf: Shelf, mark: Mark) -> str:
    return words_at(shelf.pages(mark.document, {mark.place.page, mark.place.last_page}), mark.place)
