"""The signs that two of a budget's sentences, or two groups of them, are about one measure."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from extraction.extractors.builtin.budgets.lines import STEM, Budget, Chances
from extraction.scorers import Features

_COMPARED = 12
"""How many of a group's sentences are compared one by one."""


def of_sentences(budget: Budget, first: int, second: int, chances: Chances) -> Features:
    """Returns the features that show whether two nearby sentences are about one measure."""
    one, other = budget.lines[first], budget.lines[second]
    between = range(first + 1, second)
    announces, belongs = chances["announces"], chances["belongs"]
    opening = next((at for at in range(second, first, -1) if _opens_paragraph(budget, at)), second)
    return {
        "distance": second - first,
        "paragraphs": other.sentence.block - one.sentence.block,
        "headings": budget.headings[second + 1] - budget.headings[first + 1],
        "first announces": announces[first],
        "second announces": announces[second],
        "first belongs": belongs[first],
        "second belongs": belongs[second],
        "announcements between": sum(announces[at] for at in between),
        "background between": sum(1 - belongs[at] for at in between),
        "new matter": chances["opens"][second],
        "new matter first": chances["opens"][first],
        "new matter between": sum(chances["opens"][at] for at in between),
        "likeness": budget.likeness(first, second),
        "likeness to background": max(
            (budget.likeness(at, second) for at in range(max(first - 3, 0), first)), default=0
        ),
        "likeness between": max((budget.likeness(at, second) for at in between), default=0),
        "likeness of opening": budget.likeness(first, opening),
        "same figures": len(one.figures & other.figures),
        "topics": _agreement(one.topics, other.topics),
        "directions": one.direction * other.direction,
        "leanings": chances["leans"][first] * chances["leans"][second],
        "first is decided": one.is_decided,
        "second is decided": other.is_decided,
        "first is heading": one.is_heading,
        "second has topic": len(other.topics),
        "second has target": sum(_target(budget, second).values()),
        "likeness of targets": _share(budget, first, second),
        "second stands for": other.refers_back,
        "same kind": _agreement(
            {c.kind for c in one.changes[:1]}, {c.kind for c in other.changes[:1]}
        ),
        "first leads in": one.leads_in,
        "second leads in": other.leads_in,
        "second is item": other.is_item,
        "first is item": one.is_item,
        "yields between": sum(line.states_a_yield for line in budget.lines[first:second]),
        "summed up after": any(
            line.states_a_yield and line.opens_with("sums_up")
            for line in budget.lines[second + 1 : second + 5]
        ),
        "second yields": other.states_a_yield,
        "second adds": other.has("adds"),
        "second turns": any(
            line.opens_with("turns") for line in budget.lines[opening : second + 1]
        ),
        "second gives a purpose": other.opens_with("purposes"),
        "second is plain": other.is_plain,
        "first is plain": one.is_plain,
        "as it stands between": sum(
            line.has("as_it_stands") for line in budget.lines[first + 1 : second + 1]
        ),
        "first as it stands": one.has("as_it_stands"),
        "first has target": sum(_target(budget, first).values()),
        "into paragraph": second - opening,
        "second is tax": other.is_tax,
        "second speaks": other.has("speakers"),
        "first speaks": one.has("speakers"),
        "carries on": other.opens_with("carries_on"),
        "opens paragraph": _opens_paragraph(budget, second),
        "first detail": _detail(budget, first),
        "second detail": _detail(budget, second),
    }


def of_groups(
    budget: Budget,
    ours: Sequence[int],
    theirs: Sequence[int],
    head: int,
    their_head: int,
    chances: Chances,
) -> Features:
    """Returns the features that show whether one group of sentences repeats another."""
    one, other = ([budget.lines[at] for at in group] for group in (ours, theirs))
    figures = [{figure for line in lines for figure in line.figures} for lines in (one, other)]
    topics = [{topic for line in lines for topic in line.topics} for lines in (one, other)]
    phrases = [{pair for line in lines for pair in pairwise(line.words)} for lines in (one, other)]
    found: Features = {
        "distance": theirs[0] - ours[-1],
        "likeness of heads": budget.likeness(head, their_head),
        "best likeness": max(
            budget.likeness(a, b) for a in ours[:_COMPARED] for b in theirs[:_COMPARED]
        ),
        "same phrases": len(phrases[0] & phrases[1]) / (min(map(len, phrases)) + 4),
        "same figures": sum(len(figure) for figure in figures[0] & figures[1]),
        "other figures": min(len(figures[0] - figures[1]), len(figures[1] - figures[0])),
        "topics": _agreement(*topics),
        "directions": budget.lines[head].direction * budget.lines[their_head].direction,
        "leanings": chances["leans"][head] * chances["leans"][their_head],
        "likeness of targets": _share(budget, head, their_head),
        "most topics": max(map(len, topics)),
        "fewer sentences": min(len(ours), len(theirs)),
        "more sentences": max(len(ours), len(theirs)),
    }
    for label in ("announces", "repeats"):
        values = sorted(max(chances[label][at] for at in group) for group in (ours, theirs))
        found |= {f"less {label}": values[0], f"more {label}": values[1]}
    return found


def _target(budget: Budget, index: int) -> Features:
    """Returns the words that say what a sentence's main change applies to."""
    stems = {word[:STEM] for word in budget.lines[index].target}
    return {stem: weight for stem, weight in budget.vectors[index].items() if stem in stems}


def _share(budget: Budget, first: int, second: int) -> float:
    """Returns how much of what the second sentence changes is named in or before the first."""
    target = _target(budget, second)
    named = budget.lines[first].stems.keys() | budget.lines[max(first - 1, 0)].stems.keys()
    return (
        sum(w for stem, w in target.items() if stem in named) / sum(target.values())
        if target
        else -1
    )


def _opens_paragraph(budget: Budget, index: int) -> bool:
    return budget.lines[index].sentence.block != budget.lines[index - 1].sentence.block


def _detail(budget: Budget, index: int) -> float:
    """Returns how much a sentence says that few others do."""
    return sum(max(budget.rarity[stem] - 4, 0) for stem in budget.lines[index].stems)


def _agreement(one: Iterable[str], other: Iterable[str]) -> int:
    """Returns 1 if two sets share something, -1 if they do not, and 0 if either is empty."""
    ours, theirs = set(one), set(other)
    return 0 if not (ours and theirs) else 1 if ours & theirs else -1
