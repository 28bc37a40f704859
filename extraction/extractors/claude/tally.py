"""Counts which samples have which act, and pools what they say of it."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from statistics import median_high
from typing import TypeVar

from extraction.extractors.claude.schemas import Answer, Exclusion, ReplyAct, ReplyQuote
from extraction.grounding.align import Grounder
from extraction.grouping.names import name_key, same_act
from extraction.parsing.cleaned_text import Place

T = TypeVar("T", bound=Hashable)


def places_of(quotes: Iterable[ReplyQuote], grounder: Grounder) -> list[Place]:
    return [place for quote in quotes for place in grounder.locate(quote.text, quote.page_numbers)]


def any_overlap(ours: Iterable[Place], theirs: Sequence[Place]) -> bool:
    return any(one.overlaps(other) for one in ours for other in theirs)


def same_name(one: ReplyAct, other: ReplyAct) -> bool:
    return same_act(one.act_name, one.year, other.act_name, other.year)


def same_place(one: ReplyAct, other: ReplyAct, grounder: Grounder) -> bool:
    """Returns whether two acts quote the same words, and their titles and years allow a match.

    Samples word an act's name differently, above all when it has no title, yet quote alike.
    """
    if one.named and other.named and not _shortens(one, other) and not _shortens(other, one):
        return False
    if one.year and other.year and abs(one.year - other.year) > 1:
        return False
    return any_overlap(places_of(one.passages, grounder), places_of(other.passages, grounder))


def _shortens(short: ReplyAct, full: ReplyAct) -> bool:
    words = set(name_key(short.act_name).split())
    return any(words <= set(name_key(name).split()) for name in (full.act_name, *full.aliases))


@dataclass
class VotedAct:
    """One act, as each sample that has it gives it."""

    versions: list[ReplyAct] = field(default_factory=list)
    voters: set[int] = field(default_factory=set)

    def pooled(self, grounder: Grounder) -> ReplyAct:
        titled = [act for act in self.versions if act.named] or self.versions
        name = _commonest(act.act_name.strip() for act in titled)
        model = next(act for act in titled if act.act_name.strip() == name)
        quotes: dict[object, ReplyQuote] = {}
        for quote in (quote for act in self.versions for quote in act.passages):
            quotes.setdefault(grounder.locate(quote.text, quote.page_numbers) or quote.text, quote)
        years = [act.year for act in self.versions if act.year]
        confidences = [act.confidence for act in self.versions if act.confidence is not None]
        return model.model_copy(
            update={
                "year": _commonest(years) if years else None,
                "aliases": sorted({alias for act in self.versions for alias in act.aliases}),
                "announced": _commonest(act.announced for act in self.versions),
                "instrument": _commonest(act.instrument for act in self.versions),
                "direction": _commonest(act.direction for act in self.versions),
                "confidence": median_high(confidences) if confidences else None,
                "passages": list(quotes.values()),
            }
        )


def tally(samples: Sequence[Answer], grounder: Grounder) -> list[VotedAct]:
    """Returns each act that any sample has, with the samples that have it.

    A later sample only adds votes and acts, so it is safe to stop sampling early.
    """
    voted_acts: list[VotedAct] = []
    for voter, sample in enumerate(samples):
        # Match by name before place: one quoted sentence may speak of two acts.
        unmatched = []
        for act in sample.acts:
            if voted_act := _by_name(act, voted_acts):
                voted_act.versions.append(act)
                voted_act.voters.add(voter)
            else:
                unmatched.append(act)
        for act in unmatched:
            others = [each for each in voted_acts if voter not in each.voters]
            voted_act = _by_name(act, voted_acts) or _by_place(act, others, grounder)
            if voted_act is None:
                voted_acts.append(voted_act := VotedAct())
            voted_act.versions.append(act)
            voted_act.voters.add(voter)
    return voted_acts


def _by_name(act: ReplyAct, voted_acts: Sequence[VotedAct]) -> VotedAct | None:
    return next(
        (each for each in voted_acts if any(same_name(act, v) for v in each.versions)), None
    )


def _by_place(act: ReplyAct, voted_acts: Sequence[VotedAct], grounder: Grounder) -> VotedAct | None:
    alike = (
        each for each in voted_acts if any(same_place(act, v, grounder) for v in each.versions)
    )
    return next(alike, None)


def pool(samples: Sequence[Answer], winners: Sequence[VotedAct], grounder: Grounder) -> Answer:
    """Returns the voted answer. An exclusion needs no votes, as it is only ever set aside."""
    excluded: dict[object, Exclusion] = {}
    for exclusion in (exclusion for sample in samples for exclusion in sample.excluded):
        where = grounder.locate(exclusion.text) or exclusion.text
        excluded.setdefault((where, name_key(exclusion.act_name or "")), exclusion)
    return Answer(
        acts=[winner.pooled(grounder) for winner in winners],
        excluded=list(excluded.values()),
        no_acts_found=not winners,
    )


def _commonest(values: Iterable[T]) -> T:
    return Counter(values).most_common(1)[0][0]
