"""Judges a budget's sentences, and gathers those that are about one measure."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean as mean

from extraction.extractors.builtin.budgets import features, sameness
from extraction.extractors.builtin.budgets.lines import Budget, Chances, cosine
from extraction.extractors.builtin.budgets.model import Model
from extraction.scorers import Features, chance

NEAR_MISSES = ("unchanged", "review", "past", "welfare", "admin", "total")
BY_FORM = "announces by form"
"""The label `announces`, judged with no regard to words, which may all be new."""
LABELS = ("announces", BY_FORM, "belongs", "opens", "repeats", "spending", *NEAR_MISSES)
IN_CONTEXT = ("announces", "belongs")
"""The labels that are judged a second time, given the sentences around."""
LEAST_ALONE = 0.015
"""A sentence that is less likely than this to belong to a measure is not judged again."""
LEAST_MEMBER, LEAST_HEAD = 0.3, 0.08
"""The least chance that a sentence belongs to a measure, or else announces one, to be grouped."""
REACH = 14
"""How many sentences may part two that are about one measure, unless one repeats the other."""
SAME = 0.42
"""The least chance at which a sentence joins a group."""
LEAST_REPEATED, REPEATED = 0.1, 0.62
"""The least chance at which two groups are one: if one announces nothing, and if both surely do."""
FRAGMENT = 0.8
"""A group that is less likely than this to announce a measure may be part of the one before."""
_LOOKALIKES, _MOST_HOLDERS = 3, 60
"""How many groups each is compared with. A word that more groups hold than this finds none."""
_UNCOMPARED = 0.25
"""The chance that two groups are one, if they were too unlike to be compared."""


@dataclass(frozen=True, slots=True)
class Group:
    members: tuple[int, ...]
    """The indexes of its sentences, in order."""
    head: int
    """The sentence that best announces it."""


def chances_alone(budget: Budget, model: Model) -> Chances:
    described = [features.of_sentence(budget, index) for index in range(len(budget.lines))]
    return {label: [chance(model[label], each) for each in described] for label in LABELS}


def judge(budget: Budget, model: Model) -> Chances:
    return chances_in_context(budget, chances_alone(budget, model), model)


def worth_a_second_look(budget: Budget, alone: Chances) -> list[int]:
    return [
        index
        for index, (line, value) in enumerate(zip(budget.lines, alone["belongs"], strict=True))
        if max(value, alone[BY_FORM][index] / 4) >= LEAST_ALONE and not line.changes_nothing
    ]


def chances_in_context(budget: Budget, alone: Chances, model: Model) -> Chances:
    """Adds `leans`, which runs from -1 for a sure tax cut to 1 for a sure rise."""
    again = {label: [0.0] * len(budget.lines) for label in (*IN_CONTEXT, "leans")}
    for index in worth_a_second_look(budget, alone):
        described = features.in_context(budget, index, alone)
        for label in IN_CONTEXT:
            again[label][index] = chance(model[f"{label} in context"], described)
        again["leans"][index] = (
            2 * chance(model["rise"], features.of_direction(budget, [index], index)) - 1
        )
    return {**alone, **again}


def members_of(chances: Chances) -> list[int]:
    both = zip(chances["belongs"], chances["announces"], strict=True)
    return [
        index
        for index, (belongs, announces) in enumerate(both)
        if belongs >= LEAST_MEMBER or announces >= LEAST_HEAD
    ]


def nearby_groups(budget: Budget, chances: Chances, model: Model) -> list[Group]:
    """Puts each sentence in turn with the nearby group that it best fits, or starts a new one."""
    groups: list[list[int]] = []
    group_of: dict[int, int] = {}
    for index in members_of(chances):
        fits: defaultdict[int, list[tuple[float, float]]] = defaultdict(list)
        for earlier in range(max(index - REACH, 0), index):
            if earlier in group_of:
                same = chance(model["same"], sameness.of_sentences(budget, earlier, index, chances))
                fits[group_of[earlier]].append((same, chances["belongs"][earlier] + 0.01))
        scores = {at: mean(*zip(*pairs, strict=True)) for at, pairs in fits.items()}
        best = max(scores, key=scores.__getitem__, default=None)
        if best is None or scores[best] < SAME:
            best = len(groups)
            groups.append([])
        groups[best].append(index)
        group_of[index] = best
    return [_group(budget, members, chances) for members in groups]


def with_their_terms(budget: Budget, groups: Sequence[Group], chances: Chances) -> list[Group]:
    """Joins a weak group to the surer one before it in its paragraph, as its conditions."""
    joined: list[Group] = []
    for group in groups:
        first = group.members[0]
        before = [index for index in joined[-1].members if index < first] if joined else []
        own = max(chances["announces"][index] for index in group.members)
        if (
            before
            and own < min(FRAGMENT, sureness(budget, joined[-1], chances))
            and first - before[-1] <= 3
            and budget.lines[first].sentence.block == budget.lines[before[-1]].sentence.block
            and not budget.lines[group.head].has("speakers")
        ):
            last = joined.pop()
            group = Group(tuple(sorted(last.members + group.members)), last.head)
        joined.append(group)
    return joined


def lookalikes(
    budget: Budget, groups: Sequence[Group], chances: Chances
) -> Iterator[tuple[int, int, Features]]:
    """Yields each group with those most like it, and the signs that the two are one measure."""
    vectors = [budget.vector(group.members) for group in groups]
    holders: defaultdict[str, list[tuple[int, float]]] = defaultdict(list)
    for at, vector in enumerate(vectors):
        for stem, weight in vector.items():
            holders[stem].append((at, weight))
    ranks: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
    for at, vector in enumerate(vectors):
        alike: defaultdict[int, float] = defaultdict(float)
        for stem, weight in vector.items():
            for other, theirs in holders[stem] if len(holders[stem]) <= _MOST_HOLDERS else ():
                alike[other] += weight * theirs
        alike.pop(at, None)
        for rank, other in enumerate(sorted(alike, key=lambda o: -alike[o])[:_LOOKALIKES]):
            ranks[min(at, other), max(at, other)].append(rank)
    for (first, second), both in ranks.items():
        one, two = groups[first], groups[second]
        signs = sameness.of_groups(budget, one.members, two.members, one.head, two.head, chances)
        signs |= {
            "likeness of groups": cosine(vectors[first], vectors[second]),
            "groups between": second - first - 1,
            "best rank": min(both),
            "worst rank": max(both) if len(both) > 1 else _LOOKALIKES,
        }
        yield first, second, signs


def with_repeats(
    budget: Budget, groups: Sequence[Group], chances: Chances, model: Model
) -> list[Group]:
    """Joins the groups that tell of one measure, as a summary or an annex does."""
    same = {
        (first, second): chance(model["repeated"], signs)
        for first, second, signs in lookalikes(budget, groups, chances)
    }
    sets = {at: [at] for at in range(len(groups))}
    for (first, second), value in sorted(same.items(), key=lambda item: -item[1]):
        ours, theirs = sets[first], sets[second]
        if value < LEAST_REPEATED or ours is theirs:
            continue
        weaker = min(
            max(sureness(budget, groups[at], chances) for at in side) for side in (ours, theirs)
        )
        least = max(REPEATED * weaker, LEAST_REPEATED)
        if value < least:
            continue
        # A summary of two measures must not make them one.
        across = [same.get((min(a, b), max(a, b))) for a in ours for b in theirs]
        heads = [(groups[a].head, groups[b].head) for a in ours for b in theirs]
        if any(_are_opposed(budget, *pair, chances) for pair in heads):
            continue
        if mean(_UNCOMPARED if each is None else each for each in across) >= 0.8 * least:
            ours += theirs
            sets |= dict.fromkeys(theirs, ours)
    joined = {min(each): each for each in sets.values()}
    return [
        _group(budget, sorted(index for at in joined[key] for index in groups[at].members), chances)
        for key in sorted(joined)
    ]


def sureness(budget: Budget, group: Group, chances: Chances) -> float:
    """Returns how likely a group is to be a measure."""
    head = budget.lines[group.head]
    # What reads like the terms of a measure, but fits no other, is a measure itself.
    is_whole = head.is_decided and head.direction and not head.refers_back
    alone = 0.6 * chances["belongs"][group.head] if is_whole else 0
    return max(alone, *(chances["announces"][index] for index in group.members))


def _are_opposed(budget: Budget, first: int, second: int, chances: Chances) -> bool:
    """Returns whether two sentences plainly announce opposite changes, or change other taxes."""
    if min(chances["announces"][first], chances["announces"][second]) < LEAST_MEMBER:
        return False
    ours, theirs = budget.lines[first].topics, budget.lines[second].topics
    is_other_tax = bool(ours and theirs and ours.isdisjoint(theirs))
    return is_other_tax or chances["leans"][first] * chances["leans"][second] < -0.5


def _group(budget: Budget, members: Sequence[int], chances: Chances) -> Group:
    """A group's head is the first of its plainest announcements."""

    def plainness(index: int) -> float:
        line = budget.lines[index]
        signs = line.is_decided + abs(line.direction) + bool(line.figures) - line.is_heading
        return chances["announces"][index] * (1 + 0.15 * signs)

    best = max(map(plainness, members))
    return Group(tuple(members), next(i for i in members if plainness(i) >= 0.8 * best))


def chance_of_a_rise(budget: Budget, group: Group, chances: Chances, model: Model) -> float:
    """Returns how likely a measure is to raise a tax, by its head and its other announcements."""
    whole = chance(model["rise"], features.of_direction(budget, group.members, group.head))
    others = [index for index in group.members if index != group.head]
    weights = [1.5, *(chances["announces"][index] for index in others)]
    return mean([whole, *((chances["leans"][index] + 1) / 2 for index in others)], weights)
