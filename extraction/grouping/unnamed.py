"""Groups the mentions that only describe an act: under a named act, or with each other."""

from collections import defaultdict
from collections.abc import Iterable

from extraction.grouping.clusters import RECENT, Cluster, MentionRecord, tally
from extraction.grouping.link_unnamed import NamedActs
from extraction.grouping.names import name_key, parse
from extraction.grouping.topics import Subject, Subjects
from extraction.set_aside import SetAside


def group_descriptions(
    records: Iterable[MentionRecord], named: list[Cluster], subjects: Subjects
) -> list[Cluster]:
    """Adds descriptions to the named heads, and returns the heads of the acts that stay unnamed."""
    acts = NamedActs(named, subjects)
    unnamed = _UnnamedActs()
    for cluster, subject, package in _clusters(records, subjects):
        # A package changes one tax in many ways, and each is an act: only equal words join them.
        for year in _years(cluster, subject):
            if unnamed.take_equal(cluster, package, year):
                break
            if not package and (
                acts.take(cluster, subject, year) or unnamed.take(cluster, subject, year)
            ):
                break
        else:
            unnamed.add(cluster, subject, package)
            if cluster.records[0].named and cluster.offered and cluster.year:
                acts.add(cluster)
    return unnamed.heads


def _clusters(
    records: Iterable[MentionRecord], subjects: Subjects
) -> list[tuple[Cluster, Subject, str]]:
    """Returns the clusters, each with its subject and package, in the order of placing.

    Offered ones come first, so that a set-aside mention never shapes an act. Among those alike, the
    fullest description comes first.
    """
    clusters: dict[tuple[tuple[bool, bool, bool, bool], int, str, str], Cluster] = {}
    for record in records:
        name = parse(record.name)
        words = " ".join(name.bag) or name_key(record.name)
        when = record.year or name.year or record.document_year
        status = not record.claimed, not record.offered, not record.named, not record.year
        # Another government's measures keep to themselves, as a budget's do.
        is_foreign = record.set_aside == SetAside.OTHER_GOVERNMENT
        key = status, when, words, record.set_aside if is_foreign else name_key(record.package)
        clusters.setdefault(key, Cluster(name, [])).records.append(record)
    placed = {}
    for key, cluster in clusters.items():
        wording = min(record.name for record in cluster.records)
        cluster.name = parse(wording)
        told = tally(cluster.records, lambda record: () if record.named else record.topics[:1])
        subject = subjects.of(wording, max(sorted(told), key=told.__getitem__, default=""))
        fullness = not cluster.year, not subject.change, bool(subject.topics), -len(subject.details)
        order = key[0], fullness, -cluster.weight, key
        placed[order] = cluster, subject, key[-1]
    return [placed[order] for order in sorted(placed)]


def _years(cluster: Cluster, subject: Subject) -> list[int]:
    """Returns the years in which a cluster's act may have been enacted, the likeliest first."""
    year = cluster.year or cluster.first_seen
    if not cluster.claimed and cluster.first_seen <= year:
        return [year, year + 1]
    if _is_dated(cluster) or cluster.records[0].package:
        return [year]
    # The year in the name is a guess, often of when the change took effect. Social insurance
    # rates are set further ahead than other taxes.
    ahead = 2 if subject.is_social_insurance else 1
    if cluster.year:
        return [year - earlier for earlier in range(ahead + 1)]
    return [year - 1, year, *range(year - 2, year - RECENT - 1, -1)]


def _is_dated(cluster: Cluster) -> bool:
    return cluster.records[0].year is not None


def _may_join(cluster: Cluster, head: Cluster) -> bool:
    """Returns False if an offered cluster would join a head of another year that is a guess."""
    return _is_dated(head) or not cluster.offered or cluster.year in (head.year, None)


class _UnnamedActs:
    def __init__(self) -> None:
        self.heads: list[Cluster] = []
        self._worded: dict[tuple[int, str, tuple[str, ...]], Cluster] = {}
        self._about: defaultdict[object, list[Cluster]] = defaultdict(list)
        self._subjects: dict[Cluster, Subject] = {}
        # What a head has in common with all that joined it, which any other must share too.
        self._shared: dict[Cluster, frozenset[str]] = {}

    def add(self, cluster: Cluster, subject: Subject, package: str) -> None:
        self.heads.append(cluster)
        year = cluster.year or cluster.first_seen
        self._worded.setdefault((year, package, cluster.name.bag), cluster)
        if not package:
            self._subjects[cluster], self._shared[cluster] = subject, subject.details
            for change in {"", subject.change}:
                for detail in ("", *subject.details):
                    self._about[year, subject.topics, change, detail].append(cluster)

    def take_equal(self, cluster: Cluster, package: str, year: int) -> bool:
        """Joins the cluster to a head with the same words, year and package, if it can."""
        head = self._worded.get((year, package, cluster.name.bag)) if cluster.name.words else None
        if not head or not _may_join(cluster, head):
            return False
        (head.spellings if _on_a_par(cluster, head) else head.others).append(cluster)
        return True

    def take(self, cluster: Cluster, subject: Subject, year: int) -> bool:
        """Joins the cluster to the one description of the same change that says all that it says.

        Returns whether there was such a description.
        """
        keys = [(year, subject.topics, subject.change, word) for word in subject.details or [""]]
        heads = [
            head
            for head in min((self._about.get(key, []) for key in keys), key=len)
            if _says_all(self._subjects[head], subject) and _may_join(cluster, head)
        ]
        if len(heads) != 1 or not subject.details <= self._shared[heads[0]]:
            return False
        head = heads[0]
        if cluster.offered:
            self._shared[head] = subject.details
        as_good = _on_a_par(cluster, head) and subject.change == self._subjects[head].change
        (head.spellings if as_good else head.others).append(cluster)
        return True


def _on_a_par(cluster: Cluster, head: Cluster) -> bool:
    """Returns whether the cluster's wording may become the act's name, as the head's may."""
    alike = cluster.records[0].named == head.records[0].named
    return alike and (cluster.offered, cluster.year) == (head.offered, head.year)


def _says_all(full: Subject, short: Subject) -> bool:
    if short.topics or len(short.details) > 1:
        return short.details <= full.details
    return short.taxes and full.taxes and short.details == full.details
