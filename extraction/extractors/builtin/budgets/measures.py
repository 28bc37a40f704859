"""Judges a budget's sentences, and gathers those that are about one measure."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean as mean

from extraction.extractors.builtin.budgets.features import Budget, Chances, likeness
from extraction.extractors.builtin.budgets.model import Model, chance
from extraction.extractors.builtin.judge.features import Features

NEAR_MISSES = ("unchanged", "review", "past", "welfare", "admin", "total")
LABELS = ("announces", "belongs", "opens", "repeats", "spending", *NEAR_MISSES)
IN_CONTEXT = ("announces", "belongs")
"""The labels that are judged a second time, given the sentences around."""
LEAST_ALONE = 0.015
"""A sentence that is less likely than this to belong to a measure is not judged again."""
LEAST_MEMBER, LEAST_HEAD = 0.3, 0.08
"""The least chance that a sentence belongs to a measure, or else announces one, to be grouped."""
REACH = 14
"""How many sentences may part two that are about one measure, unless one repeats the other."""
SAME, REPEATED = 0.5, 0.5
"""The least chance at which a sentence joins a group, and at which two groups are one."""
_LOOKALIKES = 3


@dataclass(frozen=True, slots=True)
class Group:
    members: tuple[int, ...]
    """The indexes of its sentences, in order."""
    head: int
    """The sentence that best announces it."""


def chances_alone(budget: Budget, model: Model) -> Chances:
    described = [budget.sentence(index) for index in range(len(budget.lines))]
    return {label: [chance(model[label], each) for each in described] for label in LABELS}


def worth_a_second_look(budget: Budget, alone: Chances) -> list[int]:
    return [
        index
        for index, (line, value) in enumerate(zip(budget.lines, alone["belongs"], strict=True))
        if value >= LEAST_ALONE and not line.changes_nothing
    ]


def chances_in_context(budget: Budget, alone: Chances, model: Model) -> Chances:
    again = {label: [0.0] * len(budget.lines) for label in IN_CONTEXT}
    for index in worth_a_second_look(budget, alone):
        features = budget.in_context(index, alone)
        for label in IN_CONTEXT:
            again[label][index] = chance(model[f"{label} in context"], features)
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
                same = chance(model["same"], budget.pair(earlier, index, chances))
                fits[group_of[earlier]].append((same, chances["belongs"][earlier] + 0.01))
        scores = {at: mean(*zip(*pairs, strict=True)) for at, pairs in fits.items()}
        best = max(scores, key=scores.__getitem__, default=None)
        if best is None or scores[best] < SAME:
            best = len(groups)
            groups.append([])
        groups[best].append(index)
        group_of[index] = best
    return [_group(members, chances) for members in groups]


def lookalikes(
    budget: Budget, groups: Sequence[Group], chances: Chances
) -> Iterator[tuple[int, int, Features]]:
    """Yields each group with those most like it, and the signs that the two are one measure."""
    vectors = [budget.vector(group.members) for group in groups]
    holders: defaultdict[str, list[tuple[int, float]]] = defaultdict(list)
    for at, vector in enumerate(vectors):
        for stem, weight in vector.items():
            holders[stem].append((at, weight))
    ranks: dict[tuple[int, int], list[int]] = {}
    for at, vector in enumerate(vectors):
        alike: defaultdict[int, float] = defaultdict(float)
        for stem, weight in vector.items():
            for other, theirs in holders[stem] if len(holders[stem]) <= 60 else ():
                alike[other] += weight * theirs * (other != at)
        for rank, other in enumerate(sorted(alike, key=lambda o: -alike[o])[:_LOOKALIKES]):
            if other != at:
                ranks.setdefault((min(at, other), max(at, other)), []).append(rank)
    for (first, second), rank in ranks.items():
        one, other_group = groups[first], groups[second]
        pair = budget.pair_of_groups(
            one.members, other_group.members, one.head, other_group.head, chances
        )
        yield (
            first,
            second,
            pair
            | {
                "likeness of groups": likeness(vectors[first], vectors[second]),
                "groups between": second - first - 1,
                "best rank": min(rank),
                "worst rank": max(rank) if len(rank) > 1 else _LOOKALIKES,
            },
        )


def with_repeats(
    budget: Budget, groups: Sequence[Group], chances: Chances, model: Model
) -> list[Group]:
    """Joins the groups that tell of one measure, as a summary or an annex does."""
    same = {
        (first, second): chance(model["repeated"], features)
        for first, second, features in lookalikes(budget, groups, chances)
    }
    sets = {at: [at] for at in range(len(groups))}
    for (first, second), value in sorted(same.items(), key=lambda item: -item[1]):
        ours, theirs = sets[first], sets[second]
        if value < REPEATED or ours is theirs:
            continue
        # A summary of two measures must not make them one.
        across = [same.get((min(a, b), max(a, b))) for a in ours for b in theirs]
        if mean(0.25 if each is None else each for each in across) >= 0.8 * REPEATED:
            ours += theirs
            sets |= dict.fromkeys(theirs, ours)
    joined = {min(each): each for each in sets.values()}
    return [
        _group(sorted(index for at in joined[key] for index in groups[at].members), chances)
        for key in sorted(joined)
    ]


def _group(members: Sequence[int], chances: Chances) -> Group:
    announces = chances["announces"]
    best = max(announces[index] for index in members)
    return Group(tuple(members), next(i for i in members if announces[i] >= 0.8 * best))
