"""Plans which act each mention's passages go under. It moves nothing that a decision touches."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from extraction.grouping.names import name_key, same_act
from extraction.grouping.resolve import Group, MentionRecord, group


class MentionPassage(NamedTuple):
    """A mention and one passage that it cites; no passage, if its quotes were not found."""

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


class Decided(NamedTuple):
    name: str
    year: int | None
    rejected: bool


@dataclass(frozen=True)
class Filed:
    """A corpus as it stands."""

    country: str
    links: Sequence[FiledLink]
    decided: Mapping[str, Decided]
    records: Mapping[int, MentionRecord]
    in_force: Mapping[int, Sequence[MentionPassage]]
    """By mention. The other records are outdated, and count only where decided acts hold them."""
    repeats: Callable[[int, FiledLink], bool]
    """Whether a passage says no more than a link's own does."""


@dataclass
class FilingPlan:
    kept: dict[int, set[MentionPassage]] = field(default_factory=lambda: defaultdict(set))
    """The sources of each link that stays. Any other link of an undecided act goes."""
    made: dict[tuple[str, int | None], set[MentionPassage]] = field(
        default_factory=lambda: defaultdict(set)
    )
    """The sources of each new link, by its act and passage."""
    titles: dict[str, Group] = field(default_factory=dict)
    """The undecided acts, new ones included, with the group that names each."""
    redirects: dict[str, str] = field(default_factory=dict)
    """For undecided acts that are left with nothing: where most of it went."""


def plan(groups: Sequence[Group], filed: Filed, new_id: Callable[[], str]) -> FilingPlan:
    planner = _Planner(groups, filed)
    planner.file_undecided([rest for one in groups for rest in planner.join_decided(one)], new_id)
    return planner.plan


class _Planner:
    def __init__(self, groups: Sequence[Group], filed: Filed) -> None:
        self.filed, self.plan = filed, FilingPlan()
        self._went: dict[str, list[str]] = defaultdict(list)
        self._links: dict[int, list[FiledLink]] = defaultdict(list)
        self._on_passage: dict[int | None, list[FiledLink]] = defaultdict(list)
        for link in filed.links:
            for mention in {source.mention for source in link.sources}:
                self._links[mention].append(link)
            if link.passage:
                self._on_passage[link.passage].append(link)
            if link.home in filed.decided:
                self.plan.kept[link.id] |= link.sources
        self._continued = {
            mention
            for one in groups
            if any(member in filed.in_force for member in one.members)
            for mention in one.members
        }
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for act, decided in filed.decided.items():
            self._by_name[name_key(decided.name)].append(act)

    def join_decided(self, one: Group) -> list[Group]:
        """File under decided acts what belongs there, and return what is left of the group."""
        links = self._held(one)
        pinned = [
            link for link in links or self._forerunners(one) if link.home in self.filed.decided
        ]
        namesake = None if links or pinned else self._namesake(one.name, one.year)
        if not (pinned or namesake):
            return [one]
        placed = {source for link in pinned for source in link.sources}
        unplaced = {
            mention: sources
            for mention in one.members
            if (sources := set(self.filed.in_force.get(mention, ())) - placed)
        }
        targets = {mention: namesake or self._target(mention, pinned) for mention in unplaced}
        rest = [mention for mention, target in targets.items() if target is None]
        if not self._deserves_a_look(rest, pinned):
            targets |= dict.fromkeys(rest, _home_of(pinned))
        for mention, target in targets.items():
            if target:
                self._place(mention, unplaced[mention], target, pinned)
        left = [self.filed.records[mention] for mention in rest if not targets[mention]]
        return group(left, self.filed.country) if left else []

    def _held(self, one: Group) -> list[FiledLink]:
        return list(
            {link.id: link for mention in one.members for link in self._links[mention]}.values()
        )

    def _forerunners(self, one: Group) -> list[FiledLink]:
        """A corrected document is extracted afresh, perhaps under other names. Its places tell."""
        found = []
        for mention in one.members:
            for source in self.filed.in_force.get(mention, ()):
                links = self._on_passage.get(source.passage, [])
                # A sentence that spoke of two acts cannot tell which of them this is.
                if len(links) == 1 and not any(
                    s.mention in self._continued for s in links[0].sources
                ):
                    found += links
        return found

    def _namesake(self, name: str, year: int | None) -> str | None:
        decided = self.filed.decided
        alike = [
            act
            for act in self._by_name.get(name_key(name), ())
            if same_act(decided[act].name, decided[act].year, name, year)
        ]
        return min(alike, key=lambda act: (decided[act].rejected, act), default=None)

    def _target(self, mention: int, pinned: Sequence[FiledLink]) -> str | None:
        """By its own name if that tells; otherwise any of its group's acts but a rejected one."""
        record = self.filed.records[mention]
        standing = [link for link in pinned if not self.filed.decided[link.home].rejected]
        alike = [link for link in pinned if self._bears_name(link, record)]
        passages = {source.passage for source in self.filed.in_force[mention]}
        return (
            self._namesake(record.name, record.year)
            or _home_of([link for link in alike if self._offered(link) or link.passage in passages])
            or _home_of(standing)
        )

    def _records(self, link: FiledLink) -> list[MentionRecord]:
        known = self.filed.records
        return [known[source.mention] for source in link.sources if source.mention in known]

    def _offered(self, link: FiledLink) -> list[MentionRecord]:
        return [record for record in self._records(link) if record.offered]

    def _bears_name(self, link: FiledLink, record: MentionRecord) -> bool:
        return name_key(record.name) in {name_key(other.name) for other in self._records(link)}

    def _deserves_a_look(self, mentions: Iterable[int], rejected: Sequence[FiledLink]) -> bool:
        """A rejected act swallows no act that is on offer, nor a title that nobody has judged."""
        titled = any(record.named for link in rejected for record in self._offered(link))
        return any(
            record.offered and (self._links[record.id] or (record.named and not titled))
            for record in map(self.filed.records.__getitem__, mentions)
        )

    def _place(
        self, mention: int, sources: set[MentionPassage], act: str, pinned: Sequence[FiledLink]
    ) -> None:
        """Words that a person has seen stay where, and as, that person left them."""
        record = self.filed.records[mention]
        for source in sources:
            seen = [
                link
                for link in pinned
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
            self._went[link.home].append(act)

    def file_undecided(self, groups: Sequence[Group], new_id: Callable[[], str]) -> None:
        groups = [one for one in groups if any(m in self.filed.in_force for m in one.members)]
        held = [
            [
                k
                for k in self._held(one) or self._forerunners(one)
                if k.home not in self.filed.decided
            ]
            for one in groups
        ]
        heirs = _heirs(held)
        for index, (one, links) in enumerate(zip(groups, held, strict=True)):
            act = heirs.get(index) or new_id()
            self.plan.titles[act] = one
            reusable = {link.passage: link.id for link in links if link.home == act}
            for mention in one.members:
                for source in self.filed.in_force.get(mention, ()):
                    if source.passage in reusable:
                        self.plan.kept[reusable[source.passage]].add(source)
                    else:
                        self.plan.made[act, source.passage].add(source)
            for link in links:
                self._went[link.home].append(act)
        for act, targets in self._went.items():
            if act not in self.filed.decided and act not in self.plan.titles:
                self.plan.redirects[act] = _commonest(targets) or act


def _heirs(held: Sequence[Sequence[FiledLink]]) -> dict[int, str]:
    """Each undecided act's id goes to the group that has most of its links."""
    shares = [
        (-count, index, act)
        for index, links in enumerate(held)
        for act, count in Counter(link.home for link in links).items()
    ]
    heirs: dict[int, str] = {}
    given = set()
    for _, index, act in sorted(shares):
        if index not in heirs and act not in given:
            heirs[index] = act
            given.add(act)
    return heirs


def _home_of(links: Sequence[FiledLink]) -> str | None:
    """A passage that was moved says little about where its fellows belong."""
    return _commonest(link.home for link in [link for link in links if not link.moved] or links)


def _commonest(acts: Iterable[str]) -> str | None:
    counts = Counter(acts)
    return max(sorted(counts), key=counts.__getitem__, default=None)
