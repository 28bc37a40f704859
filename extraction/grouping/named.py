"""Groups the mentions that give a title, acronym or number into named acts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from rapidfuzz.distance import Indel

from extraction.grouping.clusters import RECENT, Cluster, MentionRecord
from extraction.grouping.names import Name, NameForm, is_law_number, parse, vocabulary
from extraction.ocr_slips import same_but_for_a_slip

Bag = tuple[str, ...]
"""A name's distinguishing words, as `Name.bag` gives them."""
_STEM = 8
"""So many first letters in common make two words one, as "agriculture" and "agricultural"."""


def group_titles(records: Iterable[MentionRecord]) -> list[Cluster]:
    """Returns the head cluster of each named act."""
    # First, cluster the mentions that have the same words and year.
    clusters: dict[tuple[NameForm, Bag, int, int, bool, str], Cluster] = {}
    for record in records:
        name = parse(record.name)
        if name.year:
            key = name.form, name.bag, name.year, 0, False, ""
        else:
            # What an undated name means depends on the document that uses it.
            where = "" if record.year else record.document
            year = record.year or 0
            key = name.form, name.bag, 0, year, not record.claimed, where
        cluster = clusters.setdefault(key, Cluster(name, []))
        cluster.records.append(record)
        if (name.formal, name.words) > (cluster.name.formal, cluster.name.words):
            cluster.name = name
    # Then place each cluster by the rules in `_TitleIndex._find`. Fuller names go first, so that
    # shorter ones can find them.
    index = _TitleIndex()
    for _, cluster in sorted(clusters.items(), key=lambda item: (_fullness(item[1]), item[0])):
        index.place(cluster)
    return index.heads


def _fullness(cluster: Cluster) -> tuple[int, ...]:
    """Returns a sort key: titles before acronyms and numbers, then longer, dated and offered."""
    name = cluster.name
    undated = cluster.year is None, not cluster.offered, name.year is None, not cluster.claimed
    return (
        name.form,
        -len(name.words),
        *undated,
        -cluster.weight if cluster.year else cluster.first_seen,
    )


class _TitleIndex:
    """The heads placed so far, indexed by all that another name may have in common with one."""

    def __init__(self) -> None:
        self.heads: list[Cluster] = []
        self._named: defaultdict[Bag, list[Cluster]] = defaultdict(list)
        self._defined: defaultdict[Bag, list[Cluster]] = defaultdict(list)
        self._initials: defaultdict[str, list[Cluster]] = defaultdict(list)
        self._nearly: defaultdict[tuple[int | None, Bag], list[Cluster]] = defaultdict(list)
        self._holding: defaultdict[tuple[int | None, str], list[Cluster]] = defaultdict(list)
        self._documents: defaultdict[Cluster, set[str]] = defaultdict(set)
        self._laws: defaultdict[Cluster, set[Bag]] = defaultdict(set)
        self._called: defaultdict[Cluster, set[Bag]] = defaultdict(set)
        self._short: defaultdict[Cluster, list[set[str]]] = defaultdict(list)

    def place(self, cluster: Cluster) -> None:
        """Joins the cluster to its act's head, or makes it the head of a new act."""
        aliases = _aliases(cluster)
        laws = {name.bag for name in (cluster.name, *aliases) if is_law_number(name)}
        head = self._find(cluster, aliases, laws) or self._add(cluster)
        if head.year and cluster.year == head.year + 1 and cluster.stated and not head.stated:
            head.year, head.stated = cluster.year, True
            self._index(head)
        self._documents[head] |= cluster.documents
        self._laws[head] |= laws
        self._called[head].add(cluster.name.bag)
        is_its_title = cluster in head.spellings or cluster.name.formal
        if is_its_title and head not in self._named[cluster.name.bag]:
            self._named[cluster.name.bag].append(head)
        for alias in aliases:
            if alias.year is None or not head.year or _bears(head, alias):
                known = self._defined[alias.bag]
                known += [head] * (head not in known)

    def _find(self, cluster: Cluster, aliases: list[Name], laws: set[Bag]) -> Cluster | None:
        """Joins the cluster to a head and returns that head, or None if the cluster stays apart.

        The rules are tried in order, and only the first that finds any head is used.
        """
        rules = (
            self._same,  # 1. The same words, in any order.
            self._by_definition,  # 2. An alias that a document gives: an acronym or a number.
            self._misread,  # 3. The same words but for an OCR or typing error.
            self._shortened,  # 4. The initials of a title, or some of its words.
        )
        for rule in rules:
            # Under any rule, a head is ruled out by its dates or by another law number.
            heads = [
                head
                for head in dict.fromkeys(rule(cluster, aliases))
                if _in_time(cluster, head, self._beside(cluster, head), exact=rule == self._same)
                or (rule in (self._same, self._by_definition) and self._looks_back(cluster, head))
                if not (laws and self._laws[head] and laws.isdisjoint(self._laws[head]))
            ]
            if not heads:
                continue
            # If several heads fit equally well, the cluster stays apart: a reviewer can merge it.
            head = self._choose(cluster, heads)
            if head and (rule in (self._same, self._misread) or _padded(cluster.name, head.name)):
                head.spellings.append(cluster)
            elif head and self._admits(head, cluster, defined=rule == self._by_definition):
                is_short_name = head in self._defined.get(cluster.name.bag, ())
                rival = cluster.name.formal and not (is_short_name or cluster.loose)
                (head.spellings if rival else head.others).append(cluster)
            else:
                return None
            return head
        return None

    def _add(self, cluster: Cluster) -> Cluster:
        self.heads.append(cluster)
        self._named[cluster.name.bag].append(cluster)
        for letters in cluster.name.initials:
            self._initials[letters].append(cluster)
        self._index(cluster)
        return cluster

    def _index(self, cluster: Cluster) -> None:
        if cluster.name.form == NameForm.TITLE:
            for year in {cluster.year, cluster.name.year or cluster.year}:
                for key in _near_keys(cluster.name):
                    self._nearly[year, key].append(cluster)
                for word in set(cluster.name.words):
                    self._holding[year, word].append(cluster)

    def _same(self, cluster: Cluster, aliases: list[Name]) -> Iterable[Cluster]:
        """Rule 1: returns the heads whose name has the same words."""
        return self._named.get(cluster.name.bag, ())

    def _by_definition(self, cluster: Cluster, aliases: list[Name]) -> Iterator[Cluster]:
        """Rule 2: yields the heads that an alias, the cluster's or the head's, links it to."""
        heads = list(self._defined.get(cluster.name.bag, ()))
        for alias in aliases:
            named = self._named.get(alias.bag, ())
            heads += [head for head in named if alias.year is None or _bears(head, alias)]
            if alias.form == NameForm.CITATION:
                heads += self._defined.get(alias.bag, ())
        # One law can hold several acts, each with a title of its own.
        for head in heads:
            if not (cluster.name.formal and head.name.formal) or _within(cluster.name, head.name):
                yield head

    def _misread(self, cluster: Cluster, aliases: list[Name]) -> Iterator[Cluster]:
        """Rule 3: yields the heads whose title differs by one misread word, or by its spaces."""
        if cluster.name.form != NameForm.TITLE:
            return
        for year in _years(cluster):
            for key in _near_keys(cluster.name):
                for head in self._nearly.get((year, key), ()):
                    if _is_misprint(cluster.name.words, head.name.words):
                        yield head

    def _shortened(self, cluster: Cluster, aliases: list[Name]) -> Iterator[Cluster]:
        """Rule 4: yields the heads whose title this name abbreviates or shortens."""
        name = cluster.name
        if name.form == NameForm.ACRONYM:
            sure = len(name.words[0]) > 3 or name.year is not None
            heads = self._initials.get(name.words[0], ())
            yield from (head for head in heads if sure or self._beside(cluster, head))
        elif name.form == NameForm.TITLE:
            for year in _years(cluster):
                for head in min((self._holding.get((year, w), []) for w in name.words), key=len):
                    # A new act is not short for an undated title that was only ever set aside.
                    if cluster.claimed and cluster.year and not (head.year or head.claimed):
                        continue
                    if _is_short_for(name, head.name, self._beside(cluster, head)) or _is_cut(
                        cluster, head
                    ):
                        yield head

    def _beside(self, cluster: Cluster, head: Cluster) -> bool:
        """Returns whether some document mentions both the cluster and the head's act."""
        return not cluster.documents.isdisjoint(self._documents[head])

    def _looks_back(self, cluster: Cluster, head: Cluster) -> bool:
        """Returns whether an undated name can only be this earlier act, however much later."""
        is_its_own = cluster.name.form != NameForm.CITATION and head in self._defined.get(
            cluster.name.bag, ()
        )
        is_known = _is_unique(cluster.name) or (
            is_its_own and not vocabulary().common.issuperset(cluster.name.words)
        )
        return (
            not cluster.year and is_known and cluster.first_seen >= (head.year or head.first_seen)
        )

    def _choose(self, cluster: Cluster, heads: list[Cluster]) -> Cluster | None:
        """Returns the one head that is left after preferring by year and document, or None."""
        if cluster.year:
            heads = [head for head in heads if head.year == cluster.year] or heads
        elif len(heads) > 1:
            heads = [head for head in heads if self._beside(cluster, head)] or heads
            if cluster.claimed:
                heads = [head for head in heads if _recent(head, cluster)] or heads
            if len(heads) > 1 and all(head.name.bag != cluster.name.bag for head in heads):
                heads = [head for head in heads if cluster.name.bag in self._called[head]]
        return heads[0] if len(heads) == 1 else None

    def _admits(self, head: Cluster, cluster: Cluster, *, defined: bool) -> bool:
        """Returns whether the cluster may join the head, and remembers it if it is a short title.

        Two short titles may be two acts, unless the later one is short for the earlier.
        """
        if not cluster.offered or cluster.name.form != NameForm.TITLE or (defined and head.offered):
            return True
        words = set(cluster.name.words)
        if not all(words <= earlier for earlier in self._short[head]):
            return False
        self._short[head].append(words)
        return True


def _aliases(cluster: Cluster) -> list[Name]:
    names = {parse(alias) for record in cluster.records for alias in record.aliases}
    names |= {aside for record in cluster.records for aside in parse(record.name).asides}
    names |= {aside for name in names for aside in name.asides}
    telling = (name for name in names if not vocabulary().vague.issuperset(name.words))
    return sorted(telling, key=lambda name: (name.bag, name.year or 0))


def _near_keys(name: Name) -> list[Bag]:
    """Returns index keys. Titles that differ only in one word, or in their spaces, share a key."""
    bag = name.bag
    return [("", "".join(name.words)), *(bag[:at] + bag[at + 1 :] for at in range(len(bag)))]


def _years(cluster: Cluster) -> list[int | None]:
    """Returns the years under which the cluster's head may be indexed, with None for undated."""
    if cluster.year:
        return [*sorted({cluster.year, cluster.name.year or cluster.year}), None]
    return [*range(cluster.first_seen - RECENT, cluster.first_seen + 2), None]


def _bears(head: Cluster, name: Name) -> bool:
    """Whether the year written in a name is the head's."""
    years = [head.name.year or head.year]
    if head.year and not head.name.year and not vocabulary().common.issuperset(name.words):
        years.append(head.year - 1)
    if not name.formal or _is_unique(name):
        years.append(head.year)
    return name.year in years


def _recent(head: Cluster, cluster: Cluster) -> bool:
    return 0 <= cluster.first_seen - (head.year or head.first_seen) <= RECENT


def _in_time(cluster: Cluster, head: Cluster, beside: bool, *, exact: bool) -> bool:
    """Returns whether the dates allow the cluster to be the head's act.

    `beside` says that they share a document, and `exact` that their names have the same words.
    """
    name = cluster.name
    if is_law_number(name):
        return True
    if not head.year:
        if cluster.year:
            return 0 <= head.first_seen - cluster.year <= RECENT
        return abs(cluster.first_seen - head.first_seen) <= RECENT or (
            exact and not cluster.offered
        )
    # A bill drafted in one year can keep that year in its title when it passes in the next.
    if exact and not name.formal and _is_unique(name) and cluster.year == head.year + 1:
        return not (head.stated and cluster.stated)
    if name.year is not None:
        return _bears(head, name) or (head.name.year is None and cluster.year == head.year)
    if cluster.year:
        proposal = not cluster.offered and cluster.first_seen <= cluster.year == head.year - 1
        return cluster.year in (head.year, head.name.year) or proposal
    age = cluster.first_seen - head.year
    if age < (0 if cluster.offered else -1):
        return False
    if name.form == NameForm.CITATION:
        return beside or age <= 1
    distinctive = name.form == NameForm.ACRONYM or len(name.words) > 2
    if age > RECENT:
        return (beside and (distinctive or not cluster.offered)) or (
            distinctive and not cluster.offered
        )
    return beside or distinctive or age <= 1 or (exact and len(name.words) > 1)


def _is_unique(name: Name) -> bool:
    """Whether a title is too particular to be used again, as "Budget Reconciliation Act" is."""
    words, known = set(name.words), vocabulary()
    return len(words - known.vague) > 2 and words.isdisjoint(known.families | known.sequels)


def _is_misprint(one: Bag, other: Bag) -> bool:
    """Whether titles differ by a scanner's slip, a long word's dropped letter, or its ending."""
    if same_but_for_a_slip(one, other):
        return True
    pairs = [(a, b) for a, b in zip(one, other, strict=False) if a != b]
    if len(one) != len(other) or len(one) < 2 or len(pairs) != 1:
        return False
    a, b = pairs[0]
    is_dropped = len(one) > 2 and min(len(a), len(b)) > 5 and Indel.distance(a, b) == 1
    return (a + b).isalpha() and (
        is_dropped or (a[:_STEM] == b[:_STEM] and Indel.distance(a, b) < 4)
    )


def _is_cut(cluster: Cluster, head: Cluster) -> bool:
    """Whether a title with no article is the end of another, as a running head may leave it."""
    words = cluster.name.words
    is_ending = len(words) < len(head.name.words) and head.name.words[-len(words) :] == words
    return cluster.loose and is_ending and not vocabulary().common.issuperset(words)


def _within(short: Name, full: Name) -> bool:
    return set(short.words) < set(full.words)


def _padded(short: Name, full: Name) -> bool:
    """Whether the fuller name only adds a word such as "tax"."""
    extra = set(full.words) - set(short.words)
    return _within(short, full) and short.year is not None and extra <= vocabulary().vague


def _is_short_for(short: Name, full: Name, beside: bool) -> bool:
    words = vocabulary()
    extra = set(full.words) - set(short.words)
    if full.compound or not _within(short, full) or not all(map(str.isalpha, extra)):
        return False
    if len(extra) < 3 and not extra.isdisjoint(words.sequels):
        return False
    if _padded(short, full):
        return True
    # "Highway Revenue Act" is one of a family of acts, and "Revenue Act" is another of them.
    ending = full.words[-len(short.words) :] == short.words
    if short.formal:
        is_telling = not ending or len(set(short.words) - words.common) > 1
        return full.formal and beside and is_telling and len(extra) > 1
    if (words.families | words.vague).issuperset(short.words):
        return False
    return ending or len(extra) > 1 or short.year is not None
