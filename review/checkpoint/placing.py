"""Plans which act each mention's passages go under. It moves nothing that a decision touches."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from extraction.finding.grouping import Group
from extraction.finding.names import name_key, same_act


@dataclass(frozen=True, slots=True)
class Link:
    """A link that filing made earlier."""

    id: int
    home: str
    passage: int | None
    mentions: frozenset[int]
    moved: bool


@dataclass(frozen=True)
class Filed:
    """A corpus as it stands."""

    links: Sequence[Link]
    decided: frozenset[str]
    christened: Sequence[tuple[str, str, int | None]]
    """Id, name and year of the acts that people named."""
    passages: Mapping[int, Sequence[int | None]]
    """Of each mention that is still in force; `[None]` if its quotes were not found."""


@dataclass
class Plan:
    kept: dict[int, set[int]] = field(default_factory=lambda: defaultdict(set))
    """The mentions of each link that stays. Any other link of an undecided act goes."""
    made: list[tuple[str, int | None, set[int]]] = field(default_factory=list)
    """Act, passage and mentions of each new link."""
    titles: dict[str, Group] = field(default_factory=dict)
    """The undecided acts, new ones included, with the group that names each."""
    redirects: dict[str, str] = field(default_factory=dict)
    """For undecided acts that are left with nothing: where most of it went."""


def plan(groups: Sequence[Group], filed: Filed, new_id: Callable[[], str]) -> Plan:
    links_of: dict[int, list[Link]] = defaultdict(list)
    orphans: dict[int | None, Link] = {}
    result = Plan()
    for link in filed.links:
        for mention in link.mentions:
            links_of[mention].append(link)
        if link.home in filed.decided:
            result.kept[link.id] |= link.mentions
            if link.passage and not any(mention in filed.passages for mention in link.mentions):
                orphans[link.passage] = link
    christened = defaultdict(list)
    for act, name, year in filed.christened:
        christened[name_key(name)].append((act, name, year))

    held = [{link for mention in group.members for link in links_of[mention]} for group in groups]
    heirs = _heirs(held, filed.decided)
    went: dict[str, list[str]] = defaultdict(list)
    for index, (group, links) in enumerate(zip(groups, held, strict=True)):
        wanted = _unplaced(group, links_of, filed)
        if not wanted:
            continue
        pinned = [link for link in links if link.home in filed.decided]
        if not links:
            # A corrected document is extracted afresh, perhaps under other names: its places tell.
            pinned = [orphans[passage] for passage in wanted if passage in orphans]
        target = _commonest(link.home for link in [k for k in pinned if not k.moved] or pinned)
        if target is None and not links:
            namesakes = christened.get(name_key(group.name), ())
            target = _commonest(
                act for act, name, year in namesakes if same_act(name, year, group.name, group.year)
            )
        if target is None:
            target = heirs.get(index) or new_id()
            result.titles[target] = group
        reusable = [link for link in links if link.home == target and link.id not in result.kept]
        by_passage = {k.passage: k for k in sorted(reusable + pinned, key=lambda k: -k.id)}
        for passage, mentions in wanted.items():
            if passage in by_passage:
                result.kept[by_passage[passage].id] |= mentions
            else:
                result.made.append((target, passage, mentions))
        for link in links:
            went[link.home].append(target)
    for act, targets in went.items():
        if act not in filed.decided and act not in result.titles:
            result.redirects[act] = _commonest(targets) or act
    return result


def _unplaced(
    group: Group, links_of: Mapping[int, list[Link]], filed: Filed
) -> dict[int | None, set[int]]:
    """The group's passages, with their mentions, that no decided act holds already."""
    wanted: dict[int | None, set[int]] = defaultdict(set)
    for mention in group.members:
        taken = {link.passage for link in links_of[mention] if link.home in filed.decided}
        for passage in filed.passages.get(mention, ()):
            if passage not in taken:
                wanted[passage].add(mention)
    return wanted


def _heirs(held: Sequence[set[Link]], decided: frozenset[str]) -> dict[int, str]:
    """Each undecided act's id goes to the group that has most of its links."""
    shares = [
        (-count, index, act)
        for index, links in enumerate(held)
        if not any(link.home in decided for link in links)
        for act, count in Counter(link.home for link in links).items()
    ]
    heirs: dict[int, str] = {}
    given = set()
    for _, index, act in sorted(shares):
        if index not in heirs and act not in given:
            heirs[index] = act
            given.add(act)
    return heirs


def _commonest(acts: Iterable[str]) -> str | None:
    counts = Counter(acts)
    return max(sorted(counts), key=counts.__getitem__, default=None)
