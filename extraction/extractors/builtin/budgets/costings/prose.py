"""Joins the rows of a budget's costing tables with the prose about them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from heapq import nlargest
from typing import Generic, TypeVar

from extraction.extractors.base import Excerpt, Located, Mention
from extraction.extractors.builtin.budgets.costings.headers import names_a_change
from extraction.extractors.builtin.budgets.costings.matching import (
    Labels,
    Match,
    Weights,
    run_in_heading,
)
from extraction.extractors.builtin.budgets.costings.measures import (
    CostedRow,
    Role,
    costed_rows,
    settle_totals,
)
from extraction.extractors.builtin.budgets.costings.mentions import mentions_of
from extraction.extractors.builtin.budgets.costings.tables import costing_tables
from extraction.extractors.builtin.budgets.packages import package_named_in
from extraction.extractors.builtin.context import Context
from extraction.extractors.builtin.sentence import SentenceShape
from extraction.lexicon.effects import ANY_TAX, SPENDING
from extraction.parsing.cleaned_text import CleanedText, Place
from extraction.set_aside import SetAside

T = TypeVar("T")

SAME_ROW = 0.75
"""The least likeness, from 0 to 1, at which rows of two tables are one measure."""
SAME_FIGURES = 0.45
"""What the same figures add to that likeness."""
PLAIN = 0.55
"""The least likeness at which a sentence joins a row, though it was not read as a measure."""
LIKELY = 0.4
"""The least likeness at which a measure read from the prose joins a row."""
MOST_MISSED = 4
"""The most such sentences that join one row."""
FEWEST_ROWS = 5
"""The fewest measures in a table that is taken to list a whole package."""
MOST_UNLISTED = 3
"""A table is not the whole package if the prose has this many other measures for each row."""
_MAY_JOIN = (None, SetAside.DOUBTFUL, SetAside.WELFARE)
_TOTALLED = "This sums up some measures, and the budget's costing table gives the package's total."
_UNLISTED = (
    "The budget's costing table has no row that is clearly this, so it may be a detail of another"
    " measure, old news, or too small to cost."
)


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
    package = package or next(filter(None, named), "")
    # With no budget in sight, the rows are the provisions of a law that is an act already.
    if not package and any(mention.named and not mention.set_aside for mention in prose):
        return prose
    package = package or context.source.title or tables[0].caption
    weights = Weights([sentence.text for sentence in context.sentences], language)
    rows = _once_each([costed_rows(table, language) for table in tables], weights)
    whole = settle_totals(rows, language)
    found = dict(mentions_of(rows, context, package))
    joiner = _Joiner(found, weights, context, cleaned)
    rest = [left for mention in prose for left in joiner.take(mention)]
    joiner.take_missed(rest)
    # The row's own passage comes first.
    listed = [
        replace(m, passages=(*m.passages, *sorted(joiner.joined[row], key=lambda at: at.place)))
        for row, m in found.items()
    ]
    return listed + list(_unlisted(rest, rows, whole))


class _Joiner:
    def __init__(
        self,
        found: dict[CostedRow, Mention],
        weights: Weights,
        context: Context,
        cleaned: CleanedText,
    ) -> None:
        self.joined: defaultdict[CostedRow, list[Located]] = defaultdict(list)
        self._found, self._context, self._cleaned = found, context, cleaned
        self._labels = Labels(weights)
        for row in (row for row in found if row.role is Role.MEASURE):
            self._labels.add(row, row.row.label)
            self._labels.add(row, found[row].name)
        self._printed = _Places((place, row) for row in found for place in row.row.places)
        self._notes = _Places((row.row.note, row) for row in found if row.row.note)

    def take(self, mention: Mention) -> Iterator[Mention]:
        """Joins each passage of a mention to its row, and yields what is left of the mention."""
        if mention.named or not mention.passages:
            yield mention
            return
        texts = {
            at: self._cleaned.text[slice(*self._cleaned.locate(at.place))]
            for at in mention.passages
            if not self._printed.at(at.place)
        }
        may_join = texts and mention.set_aside in _MAY_JOIN
        home = self._row_of(mention, texts) if may_join else None
        left = []
        for at, text in texts.items():
            # The prose reader may have taken two rows' measures for one.
            own = self._plainly_meant(text) if may_join else None
            heading = run_in_heading(text)
            if may_join and (row := self._notes.at(at.place)):
                self.joined[row].append(at)
            elif own:
                self.joined[own.row].append(at)
            elif home and heading and not self._is_likest(home, heading, text):
                yield replace(mention, name=heading, passages=(at,), costing=None)
            elif home:
                self.joined[home].append(at)
            else:
                left.append(at)
        if left:
            yield replace(mention, passages=tuple(left))

    def take_missed(self, rest: Sequence[Mention]) -> None:
        """Joins the sentences that plainly tell of a row, though no measure was read in them."""
        barred = _Places(
            (at.place, True) for m in rest if m.set_aside not in _MAY_JOIN for at in m.passages
        )
        missed: defaultdict[CostedRow, list[Located]] = defaultdict(list)
        for sentence in self._context.sentences:
            place = self._cleaned.place(sentence.start, sentence.end)
            # Under a row's heading, what reads as old news or a mere plan is that row's measure.
            is_change = names_a_change(sentence.text, sentence.language) and not barred.at(place)
            if (
                sentence.shape is SentenceShape.PROSE
                and not (self._printed.at(place) or self._notes.at(place))
                and (is_change or run_in_heading(sentence.text))
                and (match := self._plainly_meant(sentence.text))
                and not any(at.place.overlaps(place) for at in self.joined[match.row])
            ):
                missed[match.row].append(Located(place, match.likeness))
        for row, passages in missed.items():
            self.joined[row] += nlargest(MOST_MISSED, passages, key=lambda at: at.confidence)

    def _plainly_meant(self, text: str) -> Match | None:
        if self._context.language.count(text, "denies"):
            return None
        by_heading = self._labels.meant([run_in_heading(text)], PLAIN)
        return by_heading or self._labels.meant([text], PLAIN)

    def _is_likest(self, row: CostedRow, *texts: str) -> bool:
        scores = map(self._labels.likeness, texts)
        return any(row is max(each, key=each.__getitem__, default=None) for each in scores)

    def _row_of(self, mention: Mention, quoted: dict[Located, str]) -> CostedRow | None:
        if row := self._notes.at(next(iter(quoted)).place):
            return row
        texts = list(quoted.values())
        match = self._labels.meant([*texts, " ".join(texts)], LIKELY, mention.name)
        if not match:
            return None
        own = self._found[match.row]
        kinds = {mention.instrument, own.instrument} - {"", ANY_TAX}
        is_opposed = (mention.direction or 0) * (own.direction or 0) < 0
        is_denied = self._context.language.count(texts[0], "denies")
        is_suspect = is_opposed or len(kinds) > 1 or is_denied
        return None if is_suspect and match.likeness < PLAIN else match.row


def _once_each(tables: list[list[CostedRow]], weights: Weights) -> list[CostedRow]:
    """Returns the rows. One that repeats a row of a longer table only adds its passage to that."""
    kept: list[CostedRow] = []
    earlier = Labels(weights)
    for rows in tables:
        repeated: dict[CostedRow, CostedRow] = {}
        for row in (row for row in rows if row.role is Role.MEASURE):
            scores = {
                other: score + SAME_FIGURES * bool(row.path == other.path and row.size)
                for other, score in earlier.likeness(row.row.label).items()
                if other not in repeated
            }
            same = max(scores, key=scores.__getitem__, default=None)
            if same and scores[same] >= SAME_ROW:
                same.row.places += row.row.places
                same.row.note = same.row.note or row.row.note
                repeated[same] = row
        repeats = set(repeated.values())
        for row in (row for row in rows if row not in repeats):
            kept.append(row)
            if row.role is Role.MEASURE:
                earlier.add(row, row.row.label)
    return kept


def _unlisted(
    prose: list[Mention], rows: Sequence[CostedRow], whole: set[str]
) -> Iterator[Mention]:
    """Yields the prose's other measures, as doubtful where a table lists the whole package."""

    def side(mention: Mention) -> str:
        return SPENDING if mention.instrument == SPENDING else ANY_TAX

    offered = Counter(side(m) for m in prose if m.package and not m.set_aside)
    listed = Counter(row.side for row in rows if row.role is Role.MEASURE)
    closed = {
        each
        for each in whole | {row.side for row in rows if row.row.note}
        if listed.total() >= FEWEST_ROWS and offered[each] < MOST_UNLISTED * listed[each]
    }
    totalled = {row.side for row in rows if row.role is Role.TOTAL}
    for mention in prose:
        if mention.set_aside is SetAside.TOTAL and side(mention) in totalled:
            yield replace(mention, set_aside=SetAside.NO_CHANGE, costing=None, reasoning=_TOTALLED)
        elif mention.package and not mention.set_aside and side(mention) in closed:
            reasoning = f"{_UNLISTED} {mention.reasoning}"
            yield replace(mention, set_aside=SetAside.DOUBTFUL, reasoning=reasoning)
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
        """Returns the thing that begins last, of those that overlap a place."""
        near = self._on_page[place.page] + self._on_page[place.last_page]
        found = [pair for pair in near if pair[0].overlaps(place)]
        return max(found, key=lambda pair: pair[0])[1] if found else None
