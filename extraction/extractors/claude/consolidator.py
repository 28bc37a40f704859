"""Asks a model which of a span's entries are one act, and lets its samples vote on each pair."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import combinations, product
from textwrap import shorten
from typing import NamedTuple

from extraction.extractors.claude.assemble import LONGEST_NAME
from extraction.extractors.claude.requests import as_data
from extraction.extractors.claude.schemas import Groups, ReplyGroup
from extraction.llm.request import Model, Request
from extraction.llm.validation import answers
from extraction.llm.voting import quorum, sample_until_settled
from extraction.parsing.cleaned_text import flatten

NAMES, PASSAGES = 4, 3
"""The most of each that an entry shows."""
PASSAGE_LENGTH = 400
"""In characters."""

Pair = tuple[int, int]


class Shown(NamedTuple):
    """What the model is told of an entry."""

    names: Sequence[str]
    year: int | None
    instruments: Sequence[str]
    package: str
    passages: Sequence[tuple[int, str]]
    """Each after its document's year."""


class OneAct(NamedTuple):
    name: str
    year: int | None
    entries: list[int]
    """Their indexes."""
    explanation: str


class Consolidated(NamedTuple):
    acts: list[OneAct]
    alike: set[Pair]
    """The pairs that any sample took for one act, surely or not."""


def consolidation(prompt: str, entries: Sequence[Shown]) -> Request[Groups]:
    listed = "\n".join(
        f'<entry number="{number}">\n{as_data(_lines(entry))}\n</entry>'
        for number, entry in enumerate(entries, 1)
    )
    question = "Which of these entries are one act?"
    return Request(prompt, f"<document>\n{listed}\n</document>", question, Groups)


def _lines(entry: Shown) -> str:
    facts = {
        "Names": "; ".join(entry.names[:NAMES]),
        "Year": entry.year or "unknown",
        "Changes": ", ".join(entry.instruments),
        "Budget": entry.package,
    }
    lines = [f"{label}: {fact}" for label, fact in facts.items() if fact]
    lines += [
        f"In {year}: {shorten(text, PASSAGE_LENGTH, placeholder=' …')}"
        for year, text in entry.passages[:PASSAGES]
    ]
    return "\n".join(lines)


def consolidate(model: Model, prompt: str, entries: Sequence[Shown], planned: int) -> Consolidated:
    def indexes(group: ReplyGroup) -> list[int]:
        return sorted({number - 1 for number in group.entries if 1 <= number <= len(entries)})

    def votes(samples: Sequence[Groups], *, only_sure: bool = True) -> Counter[Pair]:
        return Counter(
            pair
            for sample in samples
            for pair in {
                pair
                for group in sample.acts
                if group.sure or not only_sure
                for pair in combinations(indexes(group), 2)
            }
        )

    draw = partial(answers, model, consolidation(prompt, entries))
    samples = sample_until_settled(draw, lambda taken: votes(taken).values(), planned)
    sure = [group for sample in samples for group in sample.acts if group.sure]
    acts = []
    for cluster in _clusters(votes(samples), quorum(planned)):
        fits = [len(set(cluster) & set(indexes(g))) / len({*cluster, *indexes(g)}) for g in sure]
        nearest = [group for group, fit in zip(sure, fits, strict=True) if fit == max(fits)]
        name = Counter(flatten(group.act_name) for group in nearest).most_common(1)[0][0]
        year = Counter(group.year for group in nearest).most_common(1)[0][0]
        acts.append(OneAct(name[:LONGEST_NAME], year, cluster, nearest[0].explanation))
    return Consolidated(acts, set(votes(samples, only_sure=False)))


def _clusters(votes: Counter[Pair], needed: int) -> list[list[int]]:
    """Joins two clusters if most of the pairs between them won, so one entry chains no two acts."""
    won = {pair for pair, count in votes.items() if count >= needed}
    cluster_of: dict[int, tuple[int, ...]] = {index: (index,) for pair in won for index in pair}
    for first, second in sorted(won, key=lambda pair: (-votes[pair], pair)):
        ours, theirs = cluster_of[first], cluster_of[second]
        between = [(min(pair), max(pair)) in won for pair in product(ours, theirs)]
        if ours != theirs and 2 * sum(between) > len(between):
            cluster_of |= dict.fromkeys(ours + theirs, ours + theirs)
    return sorted(sorted(cluster) for cluster in set(cluster_of.values()) if len(cluster) > 1)
