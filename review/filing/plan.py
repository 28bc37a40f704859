"""Plans which act each mention's passages go under. It moves nothing that a decision touches.

An act is "decided" while a decision on it is in effect, and a link is an `Evidence` row. The
comments in `_Planner` number the steps: 1 keeps what is decided, 2 to 5 add each group's new
mentions to decided acts, and 6 to 9 file the rest under undecided acts. `tasks.py` writes the plan.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from extraction.grouping.consolidation import Join, joined
from extraction.grouping.names import name_key, same_act
from extraction.grouping.resolve import Group, MentionRecord, group
from extraction.lexicon.countries import load_country

INHERITED_SHARE = 0.5
"""The least share of a group's passages that makes it the successor of decided acts on them."""


class MentionPassage(NamedTuple):
    """A mention and one passage that it cites. The passage is None if no quote was located."""

    mention: int
    passage: int | None


@dataclass(frozen=True, slots=True)
class FiledLink:
    """A link that filing made earlier."""

    id: int
    home: str
    passage: int | None
    sources: frozenset[MentionPassage]
    moved: bool
    dropped: bool
    set_aside: str


class Decided(NamedTuple):
    """A decided act. It counts as `rejected` if the act that it was merged into is."""

    name: str
    year: int | None
    rejected: bool


@dataclass(frozen=True)
class Filed:
    """A corpus's links, decided acts and mentions before this filing."""

    country: str
    links: Sequence[FiledLink]
    decided: Mapping[str, Decided]
    records: Mapping[int, MentionRecord]
    in_force: Mapping[int, Sequence[MentionPassage]]
    """The sources of each current mention. Other records count only under decided acts."""
    repeats: Callable[[int, FiledLink], bool]
    """Returns whether a passage, given by its id, mostly repeats a link's passage."""
    predecessors: Mapping[MentionPassage, set[MentionPassage]]
    """For a source in force, the same extractor's outdated sources that it overlaps."""
    displaced: Container[int]
    """The outdated mentions that were on offer, and undecided, until their work was redone."""
    joins: Sequence[Join] = ()
    """What a model took for one act."""


@dataclass
class FilingPlan:
    kept: dict[int, set[MentionPassage]] = field(default_factory=lambda: defaultdict(set))
    """The sources of each link that stays, by its id. The other links are deleted."""
    made: dict[tuple[str, int | None], set[MentionPassage]] = field(
        default_factory=lambda: defaultdict(set)
    )
    """The sources of each new link, by its act and passage."""
    titles: dict[str, Group] = field(default_factory=dict)
    """The undecided acts, new ones included, with the group that names each."""
    redirects: dict[str, str] = field(default_factory=dict)
    """For each undecided act that is left empty, the act that took most of its evidence."""


def plan(groups: Sequence[Group], filed: Filed, new_id: Callable[[], str]) -> FilingPlan:
    """Returns the links and undecided acts that the corpus should have. It writes nothing."""
    planner = _Planner(groups, filed)
    undecided = [rest for one in groups for rest in planner.join_decided(one)]
    # Only now, so that a model's word puts nothing under a decided act.
    planner.file_undecided(joined(undecided, filed.joins, filed.records), new_id)
    return planner.plan


class _Planner:
    def __init__(self, groups: Sequence[Group], filed: Filed) -> None:
        self.filed, self.plan = filed, FilingPlan()
        self._has_budgets = load_country(filed.country).announcements_count
        # For each existing act, the acts that its evidence goes to.
        self._destinations: dict[str, list[str]] = defaultdict(list)
        self._links: dict[int, list[FiledLink]] = defaultdict(list)
        self._on_passage: dict[int | None, list[FiledLink]] = defaultdict(list)
        self._decided_on: dict[MentionPassage, list[FiledLink]] = defaultdict(list)
        for link in filed.links:
            for mention in {source.mention for source in link.sources}:
                self._links[mention].append(link)
            if link.passage:
                self._on_passage[link.passage].append(link)
            # Step 1. Keep every link of a decided act, with all its sources.
            if link.home in filed.decided:
                self.plan.kept[link.id] |= link.sources
                for source in link.sources:
                    self._decided_on[source].append(link)
        # For an outdated source, its own group if that still cites the same words.
        self._continued: dict[MentionPassage, Group] = {}
        for one in groups:
            members = set(one.members)
            for source in self._sources(members):
                earlier = filed.predecessors.get(source, ())
                self._continued |= {old: one for old in earlier if old.mention in members}
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for act, decided in filed.decided.items():
            self._by_name[name_key(decided.name)].append(act)

    def join_decided(self, one: Group) -> list[Group]:
        """Files what belongs under decided acts, and returns the rest of the group, regrouped."""
        # Step 2. Find the group's decided acts: by its mentions' links and those that it inherits,
        # or else by its name. A group with none goes on to step 6.
        links, inherited = self._links_of(one), self._inherited_links(one)
        own = [link for link in links if link.home in self.filed.decided]
        decided_links = list(dict.fromkeys(chain(own, *inherited.values())))
        by_name = not (links or decided_links or any(map(self._is_measure, one.members)))
        same_name = self._act_named(one.name, one.year) if by_name else None
        if not (decided_links or same_name):
            return [one]
        # Step 3. Choose a decided act for each mention with passages that those links lack.
        placed = {source for link in decided_links for source in link.sources}
        unplaced = {
            mention: sources
            for mention in one.members
            if (sources := set(self.filed.in_force.get(mention, ())) - placed)
        }
        targets = {
            mention: same_name or self._target(mention, decided_links, inherited.get(mention, ()))
            for mention in unplaced
        }
        # Step 4. A mention gets no act only if all the group's decided acts were rejected. Such
        # mentions join the rejected act too, unless a reviewer ought to see them.
        rest = [mention for mention, target in targets.items() if target is None]
        if not self._needs_review(rest, own, inherited):
            targets |= dict.fromkeys(rest, _home_of(decided_links))
        # Step 5. Link the mentions that have an act. Regroup the others, which go on to step 6.
        for mention, target in targets.items():
            if target:
                self._place(mention, unplaced[mention], target, decided_links)
        left = [self.filed.records[mention] for mention in rest if not targets[mention]]
        return group(left, self.filed.country) if left else []

    def _links_of(self, one: Group) -> list[FiledLink]:
        return list(
            {link.id: link for mention in one.members for link in self._links[mention]}.values()
        )

    def _sources(self, mentions: Iterable[int]) -> list[MentionPassage]:
        return [source for mention in mentions for source in self.filed.in_force.get(mention, ())]

    def _inherited_links(self, one: Group) -> dict[int, list[FiledLink]]:
        """Returns, by mention, the decided links that outdated mentions left on the group's words.

        A document is redone under other names and spans, so only the words show which decided act
        a group continues. Words that also stood for another act show nothing, and nor does one
        shared sentence among many.
        """
        sources = self._sources(one.members)
        telling = [s for s in sources if self.filed.records[s.mention].offered] or sources
        found: dict[int, list[FiledLink]] = defaultdict(list)
        covered = set()
        for source in telling:
            links = [
                link
                for old in self.filed.predecessors.get(source, ())
                for link in self._decided_on.get(old, ())
                if all(self._continued.get(cited, one) is one for cited in link.sources)
            ]
            if links and not self._was_on_offer(source):
                found[source.mention] += links
                covered.add(source.passage)
        enough = len(covered) >= INHERITED_SHARE * len({source.passage for source in telling})
        return found if enough else {}

    def _was_on_offer(self, source: MentionPassage) -> bool:
        """Returns whether its words were evidence of an undecided act until they were redone."""
        earlier = self.filed.predecessors.get(source, ())
        return any(old.mention in self.filed.displaced for old in earlier)

    def _superseded_links(self, one: Group) -> list[FiledLink]:
        """Returns the links that outdated mentions left on the group's very passages."""
        found = []
        for source in self._sources(one.members):
            links = self._on_passage.get(source.passage, [])
            # A passage that is linked to two acts does not show which of them this is.
            if len(links) == 1 and not any(
                old.mention in self.filed.in_force for old in links[0].sources
            ):
                found += links
        return found

    def _act_named(self, name: str, year: int | None) -> str | None:
        """Returns the decided act with this name and year, preferring one that is not rejected."""
        decided = self.filed.decided
        alike = [
            act
            for act in self._by_name.get(name_key(name), ())
            if same_act(decided[act].name, decided[act].year, name, year)
        ]
        return min(alike, key=lambda act: (decided[act].rejected, act), default=None)

    def _target(
        self, mention: int, decided_links: Sequence[FiledLink], inherited: Sequence[FiledLink]
    ) -> str | None:
        """Returns the decided act for a mention, or None if only rejected acts are left.

        It tries the act with the mention's name, then the act that holds mentions of that name, and
        then an act that is not rejected: the one that had its words, or any of the group's.
        """
        record = self.filed.records[mention]
        unrejected = [link for link in decided_links if not self.filed.decided[link.home].rejected]
        alike = [link for link in decided_links if self._bears_name(link, record)]
        passages = {source.passage for source in self.filed.in_force[mention]}
        return (
            (None if self._is_measure(mention) else self._act_named(record.name, record.year))
            or _home_of([link for link in alike if self._offered(link) or link.passage in passages])
            or _home_of([link for link in unrejected if link in inherited] or unrejected)
        )

    def _is_measure(self, mention: int) -> bool:
        """Returns whether it is a budget's measure, whose name another measure may have too."""
        record = self.filed.records[mention]
        return self._has_budgets and bool(record.package) and not record.named

    def _records(self, link: FiledLink) -> list[MentionRecord]:
        known = self.filed.records
        return [known[source.mention] for source in link.sources if source.mention in known]

    def _offered(self, link: FiledLink) -> list[MentionRecord]:
        return [record for record in self._records(link) if record.offered]

    def _bears_name(self, link: FiledLink, record: MentionRecord) -> bool:
        return name_key(record.name) in {name_key(other.name) for other in self._records(link)}

    def _needs_review(
        self, mentions: Iterable[int], rejected: Sequence[FiledLink], judged: Container[int]
    ) -> bool:
        """Returns whether these mentions must stay out of their group's rejected act.

        They must if one is on offer or doubtful, and takes the place of an undecided mention. They
        also must if one on offer is already filed under another act, or has a title where the
        rejected act had none, unless its words were `judged` with that act.
        """
        titled = any(record.named for link in rejected for record in self._offered(link))
        claimed = [self.filed.records[m] for m in mentions if self.filed.records[m].claimed]
        return any(map(self._was_on_offer, self._sources(record.id for record in claimed))) or any(
            self._links[record.id] or (record.named and not titled)
            for record in claimed
            if record.offered and record.id not in judged
        )

    def _place(
        self,
        mention: int,
        sources: set[MentionPassage],
        act: str,
        decided_links: Sequence[FiledLink],
    ) -> None:
        """Links a mention's passages to a decided act.

        A passage that repeats an existing link joins that link, so words that a person dropped or
        moved stay so.
        """
        record = self.filed.records[mention]
        for source in sources:
            seen = [
                link
                for link in decided_links
                if link.passage == source.passage
                or (source.passage and self.filed.repeats(source.passage, link))
                if link.home == act or link.moved or self._bears_name(link, record)
            ]
            if seen:
                closest = min(seen, key=lambda link: (link.passage != source.passage, link.id))
                self.plan.kept[closest.id].add(source)
            else:
                self.plan.made[act, source.passage].add(source)
        for link in self._links[mention]:
            self._destinations[link.home].append(act)

    def file_undecided(self, groups: Sequence[Group], new_id: Callable[[], str]) -> None:
        """Gives each group an undecided act, reusing ids and links where it can."""
        # Step 6. Drop the groups with no mention in force, and find the others' existing links.
        groups = [one for one in groups if any(m in self.filed.in_force for m in one.members)]
        held = [
            [
                link
                for link in self._links_of(one) or self._superseded_links(one)
                if link.home not in self.filed.decided
            ]
            for one in groups
        ]
        # Step 7. Give each group the id of an act that it came from, so that URLs last, or else a
        # new id. The act takes the group's name and year.
        inherited = _inherited_ids(held)
        for index, (one, links) in enumerate(zip(groups, held, strict=True)):
            act = inherited.get(index) or new_id()
            self.plan.titles[act] = one
            # Step 8. Link each passage to the act, reusing the act's link to it if there is one.
            reusable = {link.passage: link.id for link in links if link.home == act}
            for mention in one.members:
                for source in self.filed.in_force.get(mention, ()):
                    if source.passage in reusable:
                        self.plan.kept[reusable[source.passage]].add(source)
                    else:
                        self.plan.made[act, source.passage].add(source)
            for link in links:
                self._destinations[link.home].append(act)
        # Step 9. Redirect each undecided act that no group kept to where most of its evidence went.
        for act, targets in self._destinations.items():
            if act not in self.filed.decided and act not in self.plan.titles:
                self.plan.redirects[act] = _commonest(targets) or act


def _inherited_ids(held: Sequence[Sequence[FiledLink]]) -> dict[int, str]:
    """Returns act ids by group index. Each id goes to the free group with most of its links."""
    shares = [
        (-count, index, act)
        for index, links in enumerate(held)
        for act, count in Counter(link.home for link in links).items()
    ]
    inherited: dict[int, str] = {}
    given = set()
    for _, index, act in sorted(shares):
        if index not in inherited and act not in given:
            inherited[index] = act
            given.add(act)
    return inherited


def _home_of(links: Sequence[FiledLink]) -> str | None:
    """Returns the act that most of these links are under, or None if there are no links.

    Moved links count only if there are no others: they say little about where the rest belong.
    """
    return _commonest(link.home for link in [link for link in links if not link.moved] or links)


def _commonest(acts: Iterable[str]) -> str | None:
    counts = Counter(acts)
    return max(sorted(counts), key=counts.__getitem__, default=None)
