"""Finds the named act, if any, that a description such as "the 1964 tax cut" means."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from extraction.grouping.clusters import Cluster, passage_count, tally
from extraction.grouping.names import NameForm, vocabulary
from extraction.grouping.topics import Subject, Subjects, kindred

# Suspending, restoring or repealing a tax tends to be an act of its own.
_PLAIN_CHANGES = frozenset({"", "cut", "increase", "introduction", "expansion"})
_BROAD_CHANGES = _PLAIN_CHANGES | {"reform"}
_NEARBY_PAGES = 1
"""How many pages from an act's passage a description still counts as near it."""
_LEAD = 2
"""Of several acts that fit, one is meant if it has this many times the passages of the next."""


@dataclass(eq=False)
class _Named:
    """A named act, with what its title and its offered passages are about."""

    head: Cluster
    title: Subject
    topics: Counter[str]
    weight: int
    pages: frozenset[tuple[str, int]]
    known_as: Subject | None = None
    """The first "tax cut" or "tax rise" that joined it, after which the opposite cannot."""


class NamedActs:
    def __init__(self, heads: list[Cluster], subjects: Subjects) -> None:
        self._subjects = subjects
        # The acts by year and by each topic and title word. A year's tax acts are also under "".
        self._about: defaultdict[tuple[int | None, str], list[_Named]] = defaultdict(list)
        for head in heads:
            self.add(head)

    def add(self, head: Cluster) -> None:
        act, year = self._read(head), head.enacted
        if not year and act.weight and act.title.taxes:
            # A tax act that is news is most likely of the year under review.
            year = head.first_seen - 1
        for term in {*act.title.covers, *act.title.details, *act.topics}:
            self._about[year, term].append(act)
        taxes = act.title.taxes or self._subjects.taxes(act.topics)
        if act.weight and taxes and not act.title.is_social_insurance:
            self._about[year, ""].append(act)

    def take(self, cluster: Cluster, subject: Subject, year: int) -> bool:
        """Adds the cluster to the act of that year that it surely means. Returns whether it did."""
        act = None
        if terms := [*subject.topics, *subject.details - subject.goods]:
            acts = min((self._about.get((year, term), []) for term in terms), key=len)
            act = self._particular(cluster, subject, acts)
        if not act and not subject.details:
            tax_acts = self._about.get((year, ""), [])
            if cluster.year and year < cluster.year:
                # An earlier year is a guess, too weak to link the cluster to an act on one tax.
                tax_acts = [a for a in tax_acts if a.title.topics <= vocabulary().general]
            if subject.topics <= vocabulary().general:
                act = _general(cluster, subject, tax_acts)
            elif subject.topics <= vocabulary().broad:
                act = _known_as(subject, tax_acts)
        if act:
            act.head.others.append(cluster)
        return act is not None

    def _particular(self, cluster: Cluster, subject: Subject, acts: list[_Named]) -> _Named | None:
        """Returns the act whose title or passages are about the subject, if one clearly leads."""
        acts = [act for act in acts if subject.agrees_with(act.title)]
        titled = [act for act in acts if _titled_so(subject, act)]
        found = (
            [act for act in titled if act.weight]
            or [act for act in acts if self._known_for(cluster, subject, act)]
            or titled
        )
        return _leader(found, lambda act: sum(act.topics[t] for t in subject.topics)) or _leader(
            found, lambda act: _nearby(cluster, act)
        )

    def _known_for(self, cluster: Cluster, subject: Subject, act: _Named) -> bool:
        """Whether the act's own passages speak of that tax, and not just in passing."""
        if (
            subject.details - subject.goods
            or not act.topics
            or self._subjects.taxes(act.title.topics)
        ):
            return False
        passages, most = (
            min(act.topics[topic] for topic in subject.topics),
            max(act.topics.values()),
        )
        if act.head.name.form == NameForm.CITATION and len(act.topics) == 1:
            return passages == most and bool(_nearby(cluster, act))
        if not passages or subject.change not in _PLAIN_CHANGES:
            return False
        if subject.is_social_insurance:
            return len(act.topics) == 1 or passages > act.topics.most_common(2)[1][1]
        alike = not act.known_as or subject.agrees_with(act.known_as)
        return _LEAD * passages >= most or (alike and bool(_nearby(cluster, act)))

    def _read(self, head: Cluster) -> _Named:
        offered = [record for record in head.members() if record.offered]
        return _Named(
            head,
            self._subjects.of(min(record.name for record in head.records)),
            topics=tally(offered, lambda record: kindred(record.topics)),
            weight=passage_count(offered),
            pages=frozenset(
                (record.document, place.page) for record in offered for place in record.places
            ),
        )


def _titled_so(subject: Subject, act: _Named) -> bool:
    title = act.title
    abolished = subject.change == "repeal" and title.change == "cut"
    if subject.change not in _BROAD_CHANGES | {title.change} and not abolished:
        return False
    details = subject.details if title.goods else subject.details - subject.goods
    topics = title.covers.union(act.topics) if details else title.covers
    return subject.topics <= topics and details <= title.details


def _general(cluster: Cluster, subject: Subject, acts: list[_Named]) -> _Named | None:
    """Returns the act that a bare "tax cut" means: the year's only or by far most cited tax act."""
    if not (subject.taxes or subject.topics) or subject.change not in _BROAD_CHANGES:
        return None
    titled = [act for act in acts if act.title.taxes]
    saying_so = [act for act in titled if subject.change and act.title.change == subject.change]
    if len(saying_so) == 1 and not saying_so[0].title.topics:
        acts = saying_so
    act = _leader(acts, lambda act: act.weight * (_LEAD**2 if act.title.taxes else 1))
    if not act or not subject.agrees_with(act.title):
        return None
    if act.known_as and not subject.agrees_with(act.known_as):
        return None
    if cluster.offered and subject.direction:
        act.known_as = subject
    return act


def _known_as(subject: Subject, acts: list[_Named]) -> _Named | None:
    """Returns the one act that documents call the year's tax cut (or rise), if it has no topic.

    A change in a broad tax, such as the income tax, is taken to be part of that act.
    """
    called = [act for act in acts if act.known_as and act.known_as.change == subject.change]
    return called[0] if len(called) == 1 and not called[0].title.topics else None


def _leader(acts: list[_Named], support: Callable[[_Named], int]) -> _Named | None:
    """Returns the only act, or the one with `_LEAD` times the support of the next, or None."""
    if len(acts) < 2:
        return acts[0] if acts else None
    first, second, *_ = sorted(acts, key=support, reverse=True)
    return first if support(first) >= _LEAD * max(support(second), 1) else None


def _nearby(cluster: Cluster, act: _Named) -> int:
    """Returns how many of the cluster's pages are at or beside one that names the act."""
    steps = range(-_NEARBY_PAGES, _NEARBY_PAGES + 1)
    pages = {(record.document, place.page) for record in cluster.records for place in record.places}
    return sum(any((where, page + step) in act.pages for step in steps) for where, page in pages)
