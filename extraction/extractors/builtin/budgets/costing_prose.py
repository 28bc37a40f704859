"""Joins the rows of a budget's costing tables with the prose about them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from heapq import nlargest
from math import log, sqrt
from typing import Generic, TypeVar

from extraction.extractors.base import Excerpt, Located, Mention
from extraction.extractors.builtin.budgets.costing_lines import plain
from extraction.extractors.builtin.budgets.costing_measures import (
    CostedRow,
    Role,
    costed_rows,
    mentions_of,
    settle_totals,
)
from extraction.extractors.builtin.budgets.costing_tables import costing_tables
from extraction.extractors.builtin.budgets.packages import package_named_in
from extraction.extractors.builtin.context import Context
from extraction.extractors.builtin.sentence import Sentence, SentenceShape
from extraction.lexicon.effects import ANY_TAX, SPENDING
from extraction.lexicon.languages import Language
from extraction.parsing.cleaned_text import CleanedText, Place
from extraction.set_aside import SetAside

SAME_ROW = 0.7
"""The least likeness, from 0 to 1, at which rows of two tables are one measure."""
PLAIN = 0.5
"""The least likeness at which a sentence joins a row, though it was not read as a measure."""
LIKELY = 0.33
"""The least likeness at which a measure read from the prose joins a row."""
LEAD = 1.3
"""How many times as like its row as like any other a passage must be."""
FEWEST_ROWS = 5
"""The fewest measures in a table that is taken to list a whole package."""
MOST_UNLISTED = 3
"""A table is not the whole package if the prose has this many other measures for each row."""
T = TypeVar("T")
_STEM = 6
"""How many letters of a word are compared."""


def with_costing_tables(
    prose: list[Mention], context: Context, excerpt: Excerpt, cleaned: CleanedText, package: str
) -> list[Mention]:
    """Returns a mention for each row of the excerpt's tables, then the prose that joins none."""
    language = context.language
    tables = sorted(costing_tables(excerpt, language), key=lambda table: -len(table.rows))
    if not tables:
        return prose
    # A table of measures may be published apart from its budget.
    named = (package_named_in(sentence, context) for sentence in context.sentences)
    package = package or next(filter(None, named), context.source.title or tables[0].caption)
    weights = _Weights([sentence.text for sentence in context.sentences], language)
    rows = _once_each([costed_rows(table, language) for table in tables], weights)
    whole = settle_totals(rows, language)
    found = dict(mentions_of(rows, context, package))
    measures = [row for row in rows if row.role is Role.MEASURE]
    whole |= {row.side for row in measures if row.row.note}
    labels = _Labels({row: found[row] for row in measures}, weights)
    printed = _Places((place, row) for row in rows for place in row.row.places)
    notes = _Places((row.row.note, row) for row in rows if row.row.note)
    joined: defaultdict[CostedRow, list[Located]] = defaultdict(list)
    rest = []
    for mention in prose:
        # What the prose reader made of a table's own lines is replaced by its rows.
        passages = tuple(p for p in mention.passages if not printed.at(p.place))
        if mention.passages and not passages and mention.package:
            continue
        row = None
        if mention.package and passages:
            mention = replace(mention, passages=passages)
            row = notes.at(passages[0].place)
            if not row and mention.set_aside in (None, SetAside.DOUBTFUL, SetAside.WELFARE):
                texts = [cleaned.text[slice(*cleaned.locate(p.place))] for p in passages]
                row = labels.meant([*texts, " ".join(texts)], LIKELY, mention)
        if row and mention.set_aside in (None, SetAside.DOUBTFUL, SetAside.WELFARE):
            joined[row] += passages
        else:
            rest.append(mention)
    taken = _Places((p.place, row) for row, passages in joined.items() for p in passages)
    others = _Places((p.place, m) for m in rest if m.set_aside in _NOT_NEWS for p in m.passages)
    for sentence in _sentences(context):
        place = cleaned.place(sentence.start, sentence.end)
        is_free = not (printed.at(place) or taken.at(place) or others.at(place) or notes.at(place))
        if is_free and (row := labels.meant([sentence.text], PLAIN)):
            joined[row].append(Located(place, PLAIN))
    listed = [
        replace(mention, passages=mention.passages + tuple(sorted(joined[row], key=_place)))
        for row, mention in found.items()
    ]
    return listed + list(_unlisted(rest, measures, whole))


_NOT_NEWS = (SetAside.RETROSPECTIVE, SetAside.OTHER_GOVERNMENT, SetAside.TOTAL)


def _place(located: Located) -> Place:
    return located.place


def _sentences(context: Context) -> Iterator[Sentence]:
    return (s for s in context.sentences if s.shape is SentenceShape.PROSE and not s.is_aside)


def _once_each(tables: list[list[CostedRow]], weights: "_Weights") -> list[CostedRow]:
    """Returns the rows. One that repeats a row of a longer table only adds its passage to that."""
    kept: list[CostedRow] = []
    for rows in tables:
        earlier = {row: weights.of(row.row.label) for row in kept if row.role is Role.MEASURE}
        for row in rows:
            own = weights.of(row.row.label)
            likeness = {
                other: _cosine(own, words) + 0.4 * bool(row.size and row.path == other.path)
                for other, words in earlier.items()
                if row.role is Role.MEASURE
            }
            same = max(likeness, key=likeness.__getitem__, default=None)
            if same and likeness[same] >= SAME_ROW:
                same.row.places += row.row.places
                same.row.note = same.row.note or row.row.note
                del earlier[same]
            else:
                kept.append(row)
    return kept


def _unlisted(
    prose: list[Mention], measures: Sequence[CostedRow], whole: set[str]
) -> Iterator[Mention]:
    """Yields the prose's other measures, as doubtful where a table lists the whole package."""

    def side(mention: Mention) -> str:
        return SPENDING if mention.instrument == SPENDING else ANY_TAX

    offered = Counter(side(m) for m in prose if m.package and not m.set_aside)
    listed = Counter(row.side for row in measures)
    closed = {
        each
        for each in whole
        if len(measures) >= FEWEST_ROWS and offered[each] < MOST_UNLISTED * listed[each]
    }
    reason = (
        "The budget's costing table has no row that is clearly this, so it may be a detail of"
        " another measure, old news, or too small to cost."
    )
    for mention in prose:
        if mention.package and not mention.set_aside and side(mention) in closed:
            yield replace(
                mention, set_aside=SetAside.DOUBTFUL, reasoning=f"{reason} {mention.reasoning}"
            )
        else:
            yield mention


class _Places(Generic[T]):
    """Things by the places where they stand."""

    def __init__(self, things: Iterable[tuple[Place, T]]) -> None:
        self._on_page: defaultdict[int, list[tuple[Place, T]]] = defaultdict(list)
        for place, thing in things:
            for page in range(place.page, place.last_page + 1):
                self._on_page[page].append((place, thing))

    def at(self, place: Place) -> T | None:
        near = self._on_page[place.page] + self._on_page[place.last_page]
        return next((thing for other, thing in near if other.overlaps(place)), None)


class _Weights:
    """Weighs words by how few of a document's sentences have them."""

    def __init__(self, texts: Sequence[str], language: Language) -> None:
        self._small = language.pattern("label_goes_on", "says_nothing")
        self._counts = Counter(stem for text in texts for stem in self._stems(text))
        # A short document shows too little of which words are common.
        self._total = max(len(texts), 200)

    def of(self, text: str) -> dict[str, float]:
        weights = {stem: log(self._total / (1 + self._counts[stem])) for stem in self._stems(text)}
        length = sqrt(sum(weight**2 for weight in weights.values())) or 1
        return {stem: weight / length for stem, weight in weights.items()}

    def _stems(self, text: str) -> set[str]:
        words = re.findall(r"[^\W\d_]{2,}|\d+(?:[.,]\d+)*", self._small.sub("", plain(text)))
        return {re.sub(r"(?<=...)(?:ies|ing|e[ds]|[esy])$", "", word)[:_STEM] for word in words}


def _cosine(one: dict[str, float], other: dict[str, float]) -> float:
    return sum(weight * other.get(stem, 0) for stem, weight in one.items())


class _Labels:
    """The table's measures, by the words of their labels."""

    def __init__(self, mentions: dict[CostedRow, Mention], weights: _Weights) -> None:
        self._mentions, self._weights = mentions, weights
        self._with: defaultdict[str, list[tuple[tuple[CostedRow, int], float]]] = defaultdict(list)
        for row, mention in mentions.items():
            for at, text in enumerate((row.row.label, mention.name)):
                for stem, weight in weights.of(text).items():
                    self._with[stem].append(((row, at), weight))

    def meant(
        self, texts: Iterable[str], least: float, read: Mention | None = None
    ) -> CostedRow | None:
        """Returns the row that some passages are clearly about, if any."""
        best: defaultdict[CostedRow, float] = defaultdict(float)
        for text in texts:
            likeness: defaultdict[tuple[CostedRow, int], float] = defaultdict(float)
            for stem, weight in self._weights.of(text).items():
                for label, own in self._with.get(stem, ()):
                    likeness[label] += weight * own
            for (row, _), score in likeness.items():
                best[row] = max(best[row], score)
        ranked = nlargest(2, best.items(), key=lambda pair: pair[1])
        if not ranked or ranked[0][1] < max(least, LEAD * ranked[-1][1] * (len(ranked) > 1)):
            return None
        return ranked[0][0]
