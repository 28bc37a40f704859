"""Groups the measures of budgets: one measure is one act, and two never share one."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

from extraction.grouping.clusters import Cluster, MentionRecord
from extraction.grouping.names import name_key, parse
from extraction.grouping.topics import Subjects
from extraction.set_aside import SetAside

MOST_ALIKE = 60
"""A word or figure that more of a budget's mentions share is too common to find a match by."""
SHARED_WORDS = 0.25
"""The least share of their words that the names of two rows with the same figures must share."""

# Each kind of likeness outranks the next, and a share from 0 to 2 orders pairs within one.
_SAME_SENTENCES, _SAME_FIGURES, _SAME_NAME, _SIMILAR_NAME = 9, 6, 3, 0


@dataclass(eq=False)
class _Measure:
    """One mention, with its exact repeats."""

    records: list[MentionRecord]
    subject: frozenset[str]
    """The words of its name, less those for the change."""

    @property
    def record(self) -> MentionRecord:
        return self.records[0]

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(parse(self.record.name).words)

    @cached_property
    def budget(self) -> int:
        return parse(self.record.package).year or self.record.document_year

    @cached_property
    def figures(self) -> frozenset[Hashable]:
        costing = self.record.costing
        return frozenset(one for one in costing.yields if one.amount) if costing else frozenset()


def group_measures(records: Iterable[MentionRecord], subjects: Subjects) -> list[Cluster]:
    """Returns the heads of the acts. The likest pairs join first, and no act has two mentions that
    one chunk told apart, so the same measure found again joins its own act and no other."""
    measures = _measures(records, subjects)
    order = {measure: at for at, measure in enumerate(measures)}
    acts = {measure: [measure] for measure in measures}
    pairs = sorted(_pairs(measures), key=lambda pair: (-pair[0], order[pair[1]], order[pair[2]]))
    # Claimed mentions are grouped first, so that a set-aside one never shapes an act.
    for _, one, other in sorted(pairs, key=lambda p: -p[1].record.claimed - p[2].record.claimed):
        ours, theirs = acts[one], acts[other]
        is_direct = one.record.claimed and other.record.claimed
        if ours is not theirs and _may_join(ours, theirs, is_direct):
            ours += theirs
            acts |= dict.fromkeys(theirs, ours)
    heads = []
    for act in {id(act): act for act in acts.values()}.values():
        head, *others = (
            Cluster(parse(measure.record.name), measure.records)
            for measure in sorted(act, key=order.__getitem__)
        )
        head.others += others
        heads.append(head)
    return heads


def _measures(records: Iterable[MentionRecord], subjects: Subjects) -> list[_Measure]:
    """Returns the measures, those that are fittest to name an act first."""
    repeats: defaultdict[tuple[Any, ...], list[MentionRecord]] = defaultdict(list)
    for r in records:
        steps = len(r.costing.yields) if r.costing else 0
        rank = not r.claimed, not r.offered, -steps, -len(r.places), r.document, r.places, r.name
        repeats[*rank, r.set_aside, r.package, r.year or 0, r.direction or 0].append(r)
    found = []
    for key in sorted(repeats):
        # Two measures of one sentence may even have one name.
        seen: Counter[int | None] = Counter()
        by_turn: defaultdict[int, list[MentionRecord]] = defaultdict(list)
        for record in sorted(repeats[key], key=lambda record: record.id):
            by_turn[seen[record.chunk]].append(record)
            seen[record.chunk] += record.chunk is not None
        subject = subjects.of(repeats[key][0].name)
        found += [_Measure(same, subject.topics | subject.details) for same in by_turn.values()]
    return found


def _may_join(ours: list[_Measure], theirs: list[_Measure], is_direct: bool) -> bool:
    def chunks(act: list[_Measure], claimed: bool) -> set[int | None]:
        return {r.chunk for m in act for r in m.records if r.claimed == claimed} - {None}

    claims = [any(measure.record.claimed for measure in act) for act in (ours, theirs)]
    if all(claims):
        return is_direct and chunks(ours, True).isdisjoint(chunks(theirs, True))
    return any(claims) or chunks(ours, False).isdisjoint(chunks(theirs, False))


def _pairs(measures: list[_Measure]) -> Iterator[tuple[float, _Measure, _Measure]]:
    """Yields the pairs that may be one measure, each with its likeness."""
    having: defaultdict[tuple[Hashable, ...], list[_Measure]] = defaultdict(list)
    for measure in measures:
        record = measure.record
        pages = {page for place in record.places for page in (place.page, place.last_page)}
        for page in pages:
            having["page", record.document, page].append(measure)
        for term in (name_key(record.name), *measure.subject, *measure.figures):
            having["term", measure.budget, term].append(measure)
    near = {
        pair
        for (kind, *_), alike in having.items()
        if kind == "page" or len(alike) <= MOST_ALIKE
        for pair in combinations(alike, 2)
    }
    scored = [(likeness, *pair) for pair in near if (likeness := _likeness(*pair)) is not None]
    # A short name that fits two measures of another document means neither.
    fits = Counter(
        (one, other.record.document, other.record.chunk)
        for _, *pair in scored
        for one, other in (pair, pair[::-1])
        if one.record.claimed == other.record.claimed
    )
    for likeness, one, other in scored:
        rivals = (
            fits[a, b.record.document, b.record.chunk] for a, b in ((one, other), (other, one))
        )
        if likeness >= _SAME_NAME or max(rivals) < 2:
            yield likeness, one, other


def _likeness(one: _Measure, other: _Measure) -> float | None:
    ours, theirs = one.record, other.record
    if (ours.set_aside == SetAside.TOTAL) != (theirs.set_aside == SetAside.TOTAL):
        return None
    shared = len(one.words & other.words) / (len(one.words | other.words) or 1)
    if ours.document == theirs.document:
        overlap = max(_quoted_by(ours, theirs), _quoted_by(theirs, ours))
        # The same words for different things are two measures of one sentence.
        is_other = one.subject and other.subject and one.subject.isdisjoint(other.subject)
        if overlap >= 0.5 and not (is_other and ours.direction != theirs.direction):
            return _SAME_SENTENCES + overlap + shared
    if not _of_one_budget(one, other) or (ours.direction or 0) * (theirs.direction or 0) < 0:
        return None
    same_figures = one.figures == other.figures and len(one.figures) > 1
    if same_figures and shared >= SHARED_WORDS:
        return _SAME_FIGURES + shared
    if one.words and one.words == other.words:
        return _SAME_NAME
    if ours.document == theirs.document or ours.set_aside == SetAside.TOTAL:
        return None
    short, full = sorted((one.subject, other.subject), key=len)
    return _SIMILAR_NAME + shared if short and short <= full else None


def _quoted_by(record: MentionRecord, other: MentionRecord) -> float:
    """Returns the share of a mention's passages that the other quotes too."""
    quoted = sum(any(place.overlaps(at) for at in other.places) for place in record.places)
    return quoted / (len(record.places) or 1)


def _of_one_budget(one: _Measure, other: _Measure) -> bool:
    """Whether two packages may be one: "Budget 2024" may be "Autumn Budget 2024"."""
    ours, theirs = (set(parse(measure.record.package).words) for measure in (one, other))
    return one.budget == other.budget and (ours <= theirs or theirs <= ours)
