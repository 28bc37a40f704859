"""Turns a budget's sentences, their pairs and their groups into what the model weighs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, pairwise
from math import hypot, log

from extraction.extractors.builtin.budgets.lines import Line
from extraction.extractors.builtin.context import Context
from extraction.extractors.builtin.judge.features import WORD, Features

Chances = Mapping[str, Sequence[float]]
"""Each sentence's probability of having a label, by the label."""

_FADING = [(step, 0.75**step) for step in range(1, 9)]
_SECTION = 25
"""How many sentences on either side show whether this part of a budget is about taxes."""


class Budget:
    """A budget's sentences. `with_words` is False in a language whose words the model lacks."""

    def __init__(self, context: Context, *, with_words: bool) -> None:
        self.with_words = with_words
        self.lines: list[Line] = []
        for sentence in context.sentences:
            before = self.lines[-1] if self.lines else None
            self.lines.append(Line(sentence, context.source.year, before))
        spread = Counter(stem for line in self.lines for stem in line.stems)
        self._rarity = {stem: log((len(self.lines) + 40) / n) for stem, n in spread.items()}
        self._vectors = [self.vector([index]) for index in range(len(self.lines))]
        self._headings = [0, *accumulate(line.is_heading for line in self.lines)]
        self._taxes = [0, *accumulate(line.is_tax for line in self.lines)]

    def vector(self, indexes: Iterable[int]) -> Features:
        """Returns the words of some sentences, weighted by their rarity, at unit length."""
        stems = {stem for index in indexes for stem in self.lines[index].stems}
        length = hypot(*(self._rarity[stem] ** 1.5 for stem in sorted(stems)))
        return {stem: self._rarity[stem] ** 1.5 / length for stem in sorted(stems)}

    def sentence(self, index: int) -> Features:
        line = self.lines[index]
        near = self.lines[max(index - 3, 0) : index]
        talk = "taxes before" if any(other.is_tax for other in near) else "no taxes before"
        forms = [
            *line.forms,
            talk,
            *(
                f"{talk}:{form}"
                for form in line.forms
                if ":" in form and not line.is_tax and form.startswith(("neither", "relief"))
            ),
        ]
        forms += ["after a lead-in"] * any(
            other.sentence.text.endswith((":", "-")) for other in near
        )
        return (
            self._words(line.words)
            | self._words(line.outline)
            | dict.fromkeys(forms, 0.5)
            | dict.fromkeys(("d:" + d for d in line.deeds), 1.0)
        )

    def in_context(self, index: int, alone: Chances) -> Features:
        """Returns a sentence's own chances, with those of the sentences around it."""
        line, count = self.lines[index], len(self.lines)
        block = line.sentence.block
        found = {label: chances[index] for label, chances in alone.items()}
        for side, sign in (("before", -1), ("after", 1)):
            near = [
                (index + sign * step, w) for step, w in _FADING if 0 <= index + sign * step < count
            ]
            same = [at for at, _ in near if self.lines[at].sentence.block == block]
            for label in ("announces", "belongs", "past", "admin"):
                chances = alone[label]
                found[f"{label} just {side}"] = chances[near[0][0]] if near else 0
                found[f"{label} {side}"] = sum(chances[at] * w for at, w in near)
            found[f"announces {side} in paragraph"] = max(
                (alone["announces"][at] for at in same), default=0
            )
            found[f"paragraph {side}"] = len(same)
            found[f"like {side}"] = max(
                (alone["announces"][at] * self._likeness(index, at) for at, _ in near), default=0
            )
            found[f"welfare {side}"] = sum(alone["welfare"][at] * w for at, w in near)
        first, last = max(index - _SECTION, 0), min(index + _SECTION, count)
        return found | {
            "section": sum(alone["announces"][first:last]) / (last - first),
            "tax talk": (self._taxes[last] - self._taxes[first]) / (last - first),
            "is decided": line.is_decided,
            "has direction": abs(line.direction),
            "is tax": line.is_tax,
            "is relief": line.is_relief,
            "is heading": line.is_heading,
            "length": len(line.words),
            "leads in": line.sentence.text.endswith((":", "-")),
            "carries on": line.opens_with("carries_on"),
        }

    def pair(self, first: int, second: int, chances: Chances) -> Features:
        """Returns the features that show whether two nearby sentences are about one measure."""
        one, other = self.lines[first], self.lines[second]
        between = range(first + 1, second)
        announces, belongs = chances["announces"], chances["belongs"]
        opening = next((at for at in range(second, first, -1) if self._opens_paragraph(at)), second)
        return {
            "distance": second - first,
            "paragraphs": other.sentence.block - one.sentence.block,
            "headings": self._headings[second + 1] - self._headings[first + 1],
            "first announces": announces[first],
            "second announces": announces[second],
            "first belongs": belongs[first],
            "second belongs": belongs[second],
            "announcements between": sum(announces[at] for at in between),
            "background between": sum(1 - belongs[at] for at in between),
            "new matter": chances["opens"][second],
            "new matter first": chances["opens"][first],
            "new matter between": sum(chances["opens"][at] for at in between),
            "likeness": self._likeness(first, second),
            "likeness to background": max(
                (self._likeness(at, second) for at in range(max(first - 3, 0), first)), default=0
            ),
            "likeness between": max((self._likeness(at, second) for at in between), default=0),
            "likeness of opening": self._likeness(first, opening),
            "same figures": len(one.figures & other.figures),
            "topics": _agreement(one.topics, other.topics),
            "directions": one.direction * other.direction,
            "same kind": _agreement(
                {c.kind for c in one.changes[:1]}, {c.kind for c in other.changes[:1]}
            ),
            "first leads in": one.sentence.text.endswith((":", "-")),
            "second leads in": other.sentence.text.endswith((":", "-")),
            "second is item": not other.sentence.text.endswith(".")
            or other.sentence.text[0].islower(),
            "first is item": not one.sentence.text.endswith(".") or one.sentence.text[0].islower(),
            "second is tax": other.is_tax,
            "second speaks": other.has("speakers"),
            "first speaks": one.has("speakers"),
            "carries on": other.opens_with("carries_on"),
            "opens paragraph": self._opens_paragraph(second),
            "first detail": self._detail(first),
            "second detail": self._detail(second),
            "paragraph length": len(self.lines) / (self.lines[-1].sentence.block + 1),
        }

    def pair_of_groups(
        self,
        ours: Sequence[int],
        theirs: Sequence[int],
        head: int,
        their_head: int,
        chances: Chances,
    ) -> Features:
        """Returns the features that show whether one group of sentences repeats another."""
        one, other = ([self.lines[at] for at in group] for group in (ours, theirs))
        figures = [{figure for line in lines for figure in line.figures} for lines in (one, other)]
        topics = [{topic for line in lines for topic in line.topics} for lines in (one, other)]
        phrases = [
            {pair for line in lines for pair in pairwise(line.words)} for lines in (one, other)
        ]
        found: Features = {
            "distance": theirs[0] - ours[-1],
            "likeness of heads": self._likeness(head, their_head),
            "best likeness": max(self._likeness(a, b) for a in ours for b in theirs),
            "same phrases": len(phrases[0] & phrases[1]) / (min(map(len, phrases)) + 4),
            "same figures": sum(len(figure) for figure in figures[0] & figures[1]),
            "other figures": min(len(figures[0] - figures[1]), len(figures[1] - figures[0])),
            "topics": _agreement(*topics),
            "directions": self.lines[head].direction * self.lines[their_head].direction,
            "fewer sentences": min(len(ours), len(theirs)),
            "more sentences": max(len(ours), len(theirs)),
            "length": len(self.lines),
            "announcements": sum(chances["announces"]),
        }
        for label in ("announces", "repeats"):
            values = sorted(max(chances[label][at] for at in group) for group in (ours, theirs))
            found |= {f"less {label}": values[0], f"more {label}": values[1]}
        return found

    def measure(self, members: Sequence[int], head: int, chances: Chances) -> Features:
        """Returns the features that show whether a group of sentences is a real measure."""
        line = self.lines[head]
        found = {f"head {label}": values[head] for label, values in chances.items()}
        for label in ("announces", "belongs", "repeats", "past", "admin", "review", "welfare"):
            values = [chances[label][at] for at in members]
            found |= {f"sum {label}": sum(values), f"mean {label}": sum(values) / len(values)}
        first, last = max(head - _SECTION, 0), min(head + _SECTION, len(self.lines))
        return found | {
            "sentences": len(members),
            "taxes": sum(self.lines[at].is_tax for at in members),
            "figures": sum(bool(self.lines[at].figures) for at in members),
            "section": sum(chances["announces"][first:last]) / (last - first),
            "detail": self._detail(head),
            "direction": abs(line.direction),
            "leads in": line.sentence.text.endswith((":", "-")),
        }

    def direction(self, members: Sequence[int], head: int) -> Features:
        """Returns the features that show whether a measure raises a tax."""
        line = self.lines[head]
        terms, before = self._around(members, head)
        main = line.changes[0] if line.changes else None
        known = "known" if line.direction else "unknown"
        found: defaultdict[str, float] = defaultdict(float)
        found[f"head:{line.direction}"] = 2
        if main:
            found[f"head:{line.direction}:{main.voice}"] = 1
            found[f"head:{line.direction}:{main.kind}:{main.thing}"] = 1
        if not line.direction:
            thing = line.thing
            found[f"only {thing}"] = found[f"only {main.kind if main else ''}"] = 1
        for change in line.changes[1:4]:
            found[f"{known}:also:{change.direction}"] += 0.7
        for part, lines in (("head", [line]), ("terms", terms), ("before", before)):
            for each in lines:
                signs = [cue for cue in ("eases", "tightens", "denies") if each.has(cue)]
                signs += [f"{each.direction}:{each.is_decided}"] * (each is not line)
                for sign in signs:
                    found[f"{part}:{sign}"] += 1 / len(lines) ** 0.5
                    found[f"{known}:{part}:{sign}"] += 1 / len(lines) ** 0.5
        near = [word for each in terms + before for word in each.outline if word[0] != "<"]
        # With a verb and its object read, "reduce" and "relief" apart would only mislead.
        own = [word for word in line.outline if word[0] != "<"]
        return (
            found
            | self._words(own, pairs=False, weight=0.3)
            | self._words(near, "near ", pairs=False, weight=0.45)
            | ({} if line.direction else self._words(line.words, "unknown ", weight=0.6))
        )

    def subject(self, members: Sequence[int], head: int) -> Features:
        """Returns the features that show a measure's instrument and its breadth."""
        line = self.lines[head]
        terms, before = self._around(members, head)
        section = (self.lines[at].topics for at in range(head, max(head - 30, -1), -1))
        found = [f"section:{topic}" for topic in next(filter(None, section), ())]
        found += [f"{change.kind}:{change.thing}" for change in line.changes[:1]]
        found += ["repeated"] * (members[-1] - members[0] > 2 * _SECTION)
        for part, lines in (("head", [line]), ("terms", terms), ("before", before)):
            found += [f"{part}:{topic}" for each in lines for topic in sorted(each.topics)]
            for cue in ("goods", "millions", "rate", "relief", "limit"):
                found += [f"{part}:{cue}"] * any(each.has(cue) for each in lines)
        near = [word for each in terms + before for word in each.words]
        return (
            dict.fromkeys(found, 1.0)
            | {"sentences": log(len(members))}
            | self._words(line.words)
            | self._words(near, "near ", pairs=False)
        )

    def _around(self, members: Sequence[int], head: int) -> tuple[list[Line], list[Line]]:
        """Returns a measure's other sentences, and those that lead up to it."""
        terms = [self.lines[at] for at in members if at != head][:6]
        return terms, [self.lines[at] for at in range(max(head - 2, 0), head) if at not in members]

    def _words(
        self, words: Sequence[str], part: str = "", *, pairs: bool = True, weight: float = 1
    ) -> Features:
        if not self.with_words:
            return {}
        grams = {*words, *(map(" ".join, pairwise(["^", *words])) if pairs else ())}
        # A long sentence is no surer than a short one.
        return dict.fromkeys(
            (f"{WORD}{part}{g}" for g in sorted(grams)), 4 * weight / (len(grams) + 8) ** 0.5
        )

    def _likeness(self, first: int, second: int) -> float:
        return likeness(self._vectors[first], self._vectors[second])

    def _opens_paragraph(self, index: int) -> bool:
        return self.lines[index].sentence.block != self.lines[index - 1].sentence.block

    def _detail(self, index: int) -> float:
        """Returns how much a sentence says that few others do."""
        return sum(max(self._rarity[stem] - 4, 0) for stem in self.lines[index].stems)


def likeness(one: Features, other: Features) -> float:
    return sum([weight * other[stem] for stem, weight in one.items() if stem in other])


def _agreement(one: Iterable[str], other: Iterable[str]) -> int:
    """Returns 1 if two sets share something, -1 if they do not, and 0 if either is empty."""
    ours, theirs = set(one), set(other)
    return 0 if not (ours and theirs) else 1 if ours & theirs else -1
