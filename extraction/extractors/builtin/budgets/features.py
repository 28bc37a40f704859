"""Turns a budget's sentences and measures into what the model weighs."""

from collections import defaultdict
from collections.abc import Sequence
from math import log

from extraction.extractors.builtin.budgets.lines import Budget, Chances, Line
from extraction.extractors.builtin.budgets.yields import stated_yield
from extraction.scorers import Features

_FADING = [(step, 0.75**step) for step in range(1, 9)]
"""How much a neighbour counts, by its distance in sentences."""
_SECTION = 25
"""How many sentences a part of a budget on one tax may run to."""


def of_sentence(budget: Budget, index: int) -> Features:
    line, near = budget.lines[index], budget.lines[max(index - 3, 0) : index]
    talk = "taxes before" if any(other.is_tax for other in near) else "no taxes before"
    # A sentence that names no tax may still be about the one just spoken of.
    untaxed = (form for form in line.forms if form.startswith(("neither:", "relief:")))
    forms = [*line.forms, talk, *(f"{talk}:{form}" for form in untaxed)]
    forms += ["after a lead-in"] * any(other.leads_in for other in near)
    return (
        budget.words(line.words)
        | budget.words(line.outline)
        | dict.fromkeys(forms, 0.5)
        | dict.fromkeys((f"does:{deed}" for deed in line.deeds), 1.0)
    )


def in_context(budget: Budget, index: int, alone: Chances) -> Features:
    """Returns a sentence's own chances, with those of the sentences around it."""
    line, count = budget.lines[index], len(budget.lines)
    block = line.sentence.block
    found = {label: chances[index] for label, chances in alone.items()}
    for side, sign in (("before", -1), ("after", 1)):
        near = [(index + sign * step, w) for step, w in _FADING if 0 <= index + sign * step < count]
        same = [at for at, _ in near if budget.lines[at].sentence.block == block]
        for label in ("announces", "belongs", "past", "admin"):
            chances = alone[label]
            found[f"{label} just {side}"] = chances[near[0][0]] if near else 0
            found[f"{label} {side}"] = sum(chances[at] * w for at, w in near)
        found[f"announces {side} in paragraph"] = max(
            (alone["announces"][at] for at in same), default=0
        )
        found[f"paragraph {side}"] = len(same)
        found[f"like {side}"] = max(
            (alone["announces"][at] * budget.likeness(index, at) for at, _ in near), default=0
        )
        found[f"welfare {side}"] = sum(alone["welfare"][at] * w for at, w in near)
    return found | {
        "is decided": line.is_decided,
        "as it stands": line.has("as_it_stands"),
        "is present": any(change.tense == "auxiliary" for change in line.changes[:1]),
        "speaks": line.has("speakers"),
        "refers back": line.refers_back,
        "is plain": line.is_plain,
        "has direction": abs(line.direction),
        "is tax": line.is_tax,
        "is relief": line.is_relief,
        "is heading": line.is_heading,
        "leads in": line.leads_in,
        "carries on": line.opens_with("carries_on"),
    }


def of_direction(budget: Budget, members: Sequence[int], head: int) -> Features:
    """Returns the features that show whether a measure raises a tax."""
    line = budget.lines[head]
    terms, before = _around(budget, members, head)
    main = line.changes[0] if line.changes else None
    known = "known" if line.direction else "unknown"
    found: defaultdict[str, float] = defaultdict(float)
    found[f"head:{line.direction}"] = 2
    if main:
        found[f"head:{line.direction}:{main.voice}"] = 1
        found[f"head:{line.direction}:{main.kind}:{main.thing}"] = 1
    if not line.direction:
        found[f"only {line.thing}"] = found[f"only {main.kind if main else ''}"] = 1
    for change in line.changes[1:4]:
        found[f"{known}:also:{change.direction}"] += 0.7
    for part, lines in (("head", [line]), ("terms", terms), ("before", before)):
        for each in lines:
            signs = [cue for cue in ("eases", "tightens", "takes_back") if each.has(cue)]
            signs += [f"{each.direction}:{each.is_decided}"] * (each is not line)
            for sign in signs:
                found[f"{part}:{sign}"] += 1 / len(lines) ** 0.5
                found[f"{known}:{part}:{sign}"] += 1 / len(lines) ** 0.5
    # An item of a list may say only what is meant, under a line that says what is done.
    earlier = budget.lines[max(head - _SECTION, 0) : head]
    lead = next((each for each in reversed(earlier) if each.leads_in or each.is_heading), None)
    if lead and not line.has("speakers"):
        found[f"{known}:under:{lead.direction}:{lead.leads_in}"] = 1.5
    for each in (line, *terms):
        if each.has("amount") and (stated := stated_yield(each.sentence, budget.country, None)):
            found[f"yield:{stated.yields[0].amount > 0}"] = 1.5
    near = [word for each in terms + before for word in each.outline if word[0] != "<"]
    # With a verb and its object read, "reduce" and "relief" apart would only mislead.
    own = [word for word in line.outline if word[0] != "<"]
    return (
        found
        | budget.words(own, pairs=False, weight=0.3)
        | budget.words(near, "near ", pairs=False, weight=0.45)
        | ({} if line.direction else budget.words(line.words, "unknown ", weight=0.6))
    )


def of_subject(budget: Budget, members: Sequence[int], head: int) -> Features:
    """Returns the features that show a measure's instrument and its breadth."""
    line = budget.lines[head]
    terms, before = _around(budget, members, head)
    section = (budget.lines[at].topics for at in range(head, max(head - _SECTION, -1), -1))
    found = [f"section:{topic}" for topic in next(filter(None, section), ())]
    found += [f"{change.kind}:{change.thing}" for change in line.changes[:1]]
    found += ["repeated"] * (members[-1] - members[0] > 2 * _SECTION)
    for part, lines in (("head", [line]), ("terms", terms), ("before", before)):
        found += [f"{part}:{topic}" for each in lines for topic in sorted(each.topics)]
        for cue in ("goods", "millions", "rate", "relief", "bounds"):
            found += [f"{part}:{cue}"] * any(each.has(cue) for each in lines)
    near = [word for each in terms + before for word in each.words]
    return (
        dict.fromkeys(found, 1.0)
        | {"sentences": log(len(members))}
        | budget.words(line.words)
        | budget.words(near, "near ", pairs=False)
    )


def _around(budget: Budget, members: Sequence[int], head: int) -> tuple[list[Line], list[Line]]:
    """Returns a measure's other sentences, and those that lead up to it."""
    terms = [budget.lines[at] for at in members if at != head][:6]
    return terms, [budget.lines[at] for at in range(max(head - 2, 0), head) if at not in members]
