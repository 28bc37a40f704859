"""Bringing together the names that documents give one act."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from extraction.grouping.clusters import RECENT, Cluster, MentionRecord
from extraction.grouping.names import Name, NameForm, is_law_number, parse, vocabulary
from extraction.grouping.ocr_variants import same_but_for_a_slip

Bag = tuple[str, ...]


def group_titles(sightings: Iterable[MentionRecord]) -> list[Cluster]:
    """The heads of the named acts. Fuller names are placed first, for shorter ones to find."""
    piles: dict[tuple[NameForm, Bag, int, int, bool, str], Cluster] = {}
    for sighting in sightings:
        name = parse(sighting.name)
        if name.year:
            key = name.form, name.bag, name.year, 0, False, ""
        else:
            # What an undated name means depends on the document that uses it.
            where = "" if sighting.year else sighting.document
            year = sighting.year or 0
            key = name.form, name.bag, 0, year, not sighting.offered, where
        pile = piles.setdefault(key, Cluster(name, []))
        pile.sightings.append(sighting)
        if (name.formal, name.words) > (pile.name.formal, pile.name.words):
            pile.name = name
    index = _TitleIndex()
    for _, pile in sorted(piles.items(), key=lambda item: (_fullness(item[1]), item[0])):
        index.place(pile)
    return index.heads


def _fullness(pile: Cluster) -> tuple[int, ...]:
    name = pile.name
    undated = name.year is None, pile.year is None, not pile.offered
    return name.form, -len(name.words), *undated, -pile.weight if pile.year else pile.first_seen


class _TitleIndex:
    """The heads so far, by everything that another name may have in common with one."""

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

    def place(self, pile: Cluster) -> None:
        aliases = _aliases(pile)
        laws = {name.bag for name in (pile.name, *aliases) if is_law_number(name)}
        head = self._find(pile, aliases, laws) or self._add(pile)
        self._documents[head] |= pile.documents
        self._laws[head] |= laws
        self._called[head].add(pile.name.bag)
        for alias in aliases:
            if alias.year is None or not head.year or _bears(head, alias):
                known = self._defined[alias.bag]
                known += [head] * (head not in known)

    def _find(self, pile: Cluster, aliases: list[Name], laws: set[Bag]) -> Cluster | None:
        """The first rule that has candidates decides, and if it has several the pile stays out."""
        for rule in (self._same, self._by_definition, self._misread, self._shortened):
            heads = [
                head
                for head in dict.fromkeys(rule(pile, aliases))
                if _in_time(pile, head, self._beside(pile, head), exact=rule == self._same)
                and not (laws and self._laws[head] and laws.isdisjoint(self._laws[head]))
            ]
            if not heads:
                continue
            head = self._choose(pile, heads)
            if head and (rule in (self._same, self._misread) or _padded(pile.name, head.name)):
                head.spellings.append(pile)
            elif head and self._admits(head, pile, defined=rule == self._by_definition):
                rival = pile.name.formal and rule == self._shortened
                (head.spellings if rival else head.others).append(pile)
            else:
                return None
            return head
        return None

    def _add(self, pile: Cluster) -> Cluster:
        self.heads.append(pile)
        self._named[pile.name.bag].append(pile)
        for letters in pile.name.initials:
            self._initials[letters].append(pile)
        if pile.name.form == NameForm.TITLE:
            for year in {pile.year, pile.name.year or pile.year}:
                for key in _near_keys(pile.name):
                    self._nearly[year, key].append(pile)
                for word in set(pile.name.words):
                    self._holding[year, word].append(pile)
        return pile

    def _same(self, pile: Cluster, aliases: list[Name]) -> Iterable[Cluster]:
        return self._named.get(pile.name.bag, ())

    def _by_definition(self, pile: Cluster, aliases: list[Name]) -> Iterator[Cluster]:
        heads = list(self._defined.get(pile.name.bag, ()))
        for alias in aliases:
            named = self._named.get(alias.bag, ())
            heads += [head for head in named if alias.year is None or _bears(head, alias)]
            if alias.form == NameForm.CITATION:
                heads += self._defined.get(alias.bag, ())
        # One law can hold several acts, each with a title of its own.
        for head in heads:
            if not (pile.name.formal and head.name.formal) or _within(pile.name, head.name):
                yield head

    def _misread(self, pile: Cluster, aliases: list[Name]) -> Iterator[Cluster]:
        if pile.name.form != NameForm.TITLE:
            return
        for year in _years(pile):
            for key in _near_keys(pile.name):
                for head in self._nearly.get((year, key), ()):
                    if same_but_for_a_slip(pile.name.words, head.name.words):
                        yield head

    def _shortened(self, pile: Cluster, aliases: list[Name]) -> Iterator[Cluster]:
        name = pile.name
        if name.form == NameForm.ACRONYM:
            sure = len(name.words[0]) > 3 or name.year is not None
            heads = self._initials.get(name.words[0], ())
            yield from (head for head in heads if sure or self._beside(pile, head))
        elif name.form == NameForm.TITLE:
            for year in _years(pile):
                for head in min((self._holding.get((year, w), []) for w in name.words), key=len):
                    if _is_short_for(name, head.name, self._beside(pile, head)):
                        yield head

    def _beside(self, pile: Cluster, head: Cluster) -> bool:
        return not pile.documents.isdisjoint(self._documents[head])

    def _choose(self, pile: Cluster, heads: list[Cluster]) -> Cluster | None:
        if pile.year:
            heads = [head for head in heads if head.year == pile.year] or heads
        elif len(heads) > 1:
            heads = [head for head in heads if self._beside(pile, head)] or heads
            if pile.offered:
                heads = [head for head in heads if _recent(head, pile)] or heads
            if len(heads) > 1 and all(head.name.bag != pile.name.bag for head in heads):
                heads = [head for head in heads if pile.name.bag in self._called[head]]
        return heads[0] if len(heads) == 1 else None

    def _admits(self, head: Cluster, pile: Cluster, *, defined: bool) -> bool:
        """Two short titles that are not short for each other may be two acts."""
        if not pile.offered or pile.name.form != NameForm.TITLE or (defined and head.offered):
            return True
        words = set(pile.name.words)
        if not all(words <= earlier for earlier in self._short[head]):
            return False
        self._short[head].append(words)
        return True


def _aliases(pile: Cluster) -> list[Name]:
    names = {parse(alias) for sighting in pile.sightings for alias in sighting.aliases}
    names |= {aside for s in pile.sightings for aside in parse(s.name).asides}
    names |= {aside for name in names for aside in name.asides}
    telling = (name for name in names if not vocabulary().vague.issuperset(name.words))
    return sorted(telling, key=lambda name: (name.bag, name.year or 0))


def _near_keys(name: Name) -> list[Bag]:
    bag = name.bag
    return [("", "".join(name.words)), *(bag[:at] + bag[at + 1 :] for at in range(len(bag)))]


def _years(pile: Cluster) -> list[int | None]:
    if pile.year:
        return [*sorted({pile.year, pile.name.year or pile.year}), None]
    return [*range(pile.first_seen - RECENT, pile.first_seen + 2), None]


def _bears(head: Cluster, name: Name) -> bool:
    """Whether the year written in a name is the head's."""
    years: list[int | None] = (
        [head.name.year] if head.name.year else [head.year, head.year and head.year - 1]
    )
    if not name.formal:
        years.append(head.year)
    return name.year in years


def _recent(head: Cluster, pile: Cluster) -> bool:
    return 0 <= pile.first_seen - (head.year or head.first_seen) <= RECENT


def _in_time(pile: Cluster, head: Cluster, beside: bool, *, exact: bool) -> bool:
    name = pile.name
    if is_law_number(name):
        return True
    if not head.year:
        if pile.year:
            return 0 <= head.first_seen - pile.year <= RECENT
        return abs(pile.first_seen - head.first_seen) <= RECENT or (exact and not pile.offered)
    if name.year is not None:
        return _bears(head, name)
    if pile.year:
        proposal = not pile.offered and pile.first_seen <= pile.year == head.year - 1
        return pile.year in (head.year, head.name.year) or proposal
    age = pile.first_seen - head.year
    if age < (0 if pile.offered else -1):
        return False
    if name.form == NameForm.CITATION:
        return beside or age <= 1
    distinctive = name.form == NameForm.ACRONYM or len(name.words) > 2
    if age > RECENT:
        return (beside and (distinctive or not pile.offered)) or (distinctive and not pile.offered)
    return beside or distinctive or age <= 1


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
    if len(extra) < 4 and not extra.isdisjoint(words.sequels):
        return False
    if _padded(short, full):
        return True
    # "Highway Revenue Act" is one of a family of acts, and "Revenue Act" is another of them.
    ending = full.words[-len(short.words) :] == short.words
    if short.formal:
        return full.formal and beside and not ending and len(extra) > 1
    if (words.families | words.vague).issuperset(short.words):
        return False
    return ending or len(extra) > 1 or short.year is not None
