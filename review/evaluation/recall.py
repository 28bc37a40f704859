"""Which known acts were found, and what became of the others."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from rapidfuzz import fuzz

from extraction.grouping.names import name_key, parse
from extraction.grouping.possible_duplicates import Listed, lookalikes
from extraction.grouping.topics import Subjects, kindred
from extraction.spreadsheets.periods import LooseDate
from review.coding.status import accepted
from review.evaluation.known_acts import Known, names_of
from review.evaluation.pairing import (
    BY_DATE,
    Listing,
    by_date_and_tax,
    completed,
    largest_matching,
    namesakes,
)
from review.evaluation.predictions import PredictedAct, Predictions
from review.models import Act

MOST_COMPARED = 60
"""The most candidates among which the nearest to a missed act is sought."""


@dataclass(frozen=True)
class KnownActOutcome:
    known: Known
    state: str
    """One of found, missed and example. An example is not scored: the run was shown the answer."""
    candidate: PredictedAct | None = None
    """The act that it was found as or, if it was missed, the one that `why` speaks of."""
    why: str = ""
    covered: bool = True
    """Whether a document of its time was read."""


def outcomes(known: Sequence[Known], predictions: Predictions) -> list[KnownActOutcome]:
    corpus = predictions.corpus
    window, subjects = corpus.window, Subjects(corpus.country)
    by_year: defaultdict[int | None, list[PredictedAct]] = defaultdict(list)
    for candidate in predictions.candidates:
        for year in _years(candidate, window):
            by_year[year].append(candidate)
    theirs = {act: completed(_known_listing(act), subjects) for act in known}
    ours = dict(_listings(predictions, subjects))
    named = namesakes(theirs.values(), ours)
    matches = {
        act: [ours[one] for one in named[listing] if act.year in _years(ours[one], window)]
        for act, listing in theirs.items()
    }
    examples = {act: c for act in known for c in matches[act] if c.example}
    found = largest_matching(
        {act: [c for c in matches[act] if c.offered] for act in known if act not in examples}
    )
    # Only a person's acceptance makes it safe to take a description for a known act.
    taken = set(found.values())
    vouched = [
        listing
        for listing, c in ours.items()
        if c.offered and not c.example and c not in taken
        if c.act and c.act.status == Act.Status.ACCEPTED
    ]
    settled = {*found, *examples}
    unsettled = [theirs[act] for act in known if act not in settled]
    dated = by_date_and_tax(unsettled, vouched, [one for one in ours if ours[one] in taken])
    nearby = cache(lambda year: _Nearby(by_year[year], subjects))
    results = []
    for act in known:
        if act in examples:
            results.append(KnownActOutcome(act, "example", examples[act]))
        elif act in found:
            results.append(KnownActOutcome(act, "found", found[act]))
        elif theirs[act] in dated:
            why = f"Paired by {BY_DATE}"
            results.append(KnownActOutcome(act, "found", ours[dated[theirs[act]]], why))
        else:
            covered = not predictions.document_years.isdisjoint(
                range(act.year, act.year + window + 1)
            )
            gap = "" if covered else f"No document from {act.year} to {act.year + window} was read"
            why, near = _explain(act, matches[act], nearby(act.year), gap)
            results.append(KnownActOutcome(act, "missed", near, why, covered))
    return results


def _years(candidate: PredictedAct, window: int) -> set[int]:
    """Returns the years of the known acts that it could be."""
    if candidate.year:
        return {candidate.year + step for step in (-1, 0, 1)}
    # An act with no year may be of any that its documents could report.
    return {year - age for year in candidate.document_years for age in range(window + 1)}


def _known_listing(act: Known) -> Listing:
    names = [(name, act.year) for name in names_of(act.name, act.aliases)]
    instruments = frozenset(filter(None, [act.instrument]))
    return Listing(names, act.year, LooseDate.from_iso(act.signed), instruments=instruments)


def _listings(
    predictions: Predictions, subjects: Subjects
) -> Iterator[tuple[Listing, PredictedAct]]:
    statuses = {one.act.pk: one for one in accepted(predictions.corpus)}
    for candidate in predictions.candidates:
        own = candidate.name, candidate.year
        names = [own, *sorted(candidate.names - {own}, key=str)]
        if candidate.act and (status := statuses.get(candidate.act.pk)):
            listing = Listing.of_accepted(status, names)
            yield completed(listing, subjects), candidate
        else:
            yield Listing(names, candidate.year), candidate


class _Nearby:
    """The candidates of about one year, of which a missed act is compared with only a few."""

    def __init__(self, candidates: list[PredictedAct], subjects: Subjects) -> None:
        self.subjects = subjects
        self._all = [
            candidate for candidate in candidates if candidate.offered or candidate.reasons
        ]
        self._having: dict[str, list[int]] = defaultdict(list)
        for at, one in sorted(enumerate(self._all), key=lambda pair: not pair[1].offered):
            for key in {"", *parse(one.name).words, *kindred(one.topics)}:
                self._having[key].append(at)

    def like(self, act: Known) -> list[PredictedAct]:
        """Returns those that share its rarest words and topics, filled up with others."""
        keys = {"", *parse(act.name).words, *self.subjects.of(act.name).covers}
        found: dict[int, None] = {}
        for sharing in sorted((self._having.get(key, []) for key in sorted(keys)), key=len):
            found |= dict.fromkeys(sharing[:MOST_COMPARED])
        return [self._all[at] for at in sorted(list(found)[:MOST_COMPARED])]


def _explain(
    act: Known, matches: list[PredictedAct], near: _Nearby, gap: str
) -> tuple[str, PredictedAct | None]:
    if shared := next((match for match in matches if match.offered), None):
        return "Grouped with another known act, under", shared
    if aside := next((match for match in matches if match.reasons), None):
        return f"Set aside ({aside.reason})", aside
    if matches:
        return "Only a person or another run has it", matches[0]
    if gap:
        return gap, None
    nearest = _nearest(act, near.like(act), near.subjects)
    if nearest is None:
        return "Nothing was found within a year of it", None
    if nearest.offered:
        return "Nearest candidate", nearest
    return f"Nearest candidate, set aside ({nearest.reason})", nearest


def _nearest(act: Known, pool: list[PredictedAct], subjects: Subjects) -> PredictedAct | None:
    """Returns the candidate most like a missed act, or None.

    Those on its topic or alike in name come first, then offered ones, then those of its year.
    """
    subject, key = subjects.of(act.name), name_key(act.name)
    wanted = Listed("", act.name, act.year, act.aliases, ())
    alike = lookalikes(wanted, (c.listed(str(at)) for at, c in enumerate(pool)), len(pool))
    named_alike = {pool[int(at)] for at in alike}

    def nearness(candidate: PredictedAct) -> tuple[float, ...]:
        topics = kindred(candidate.topics)
        on_topic = bool(subject.covers & topics)
        taxing = subject.taxes and (subjects.taxes(topics) or candidate in named_alike)
        return (
            on_topic or taxing or candidate in named_alike,
            candidate.offered,
            on_topic,
            candidate.year == act.year,
            candidate in named_alike,
            fuzz.token_sort_ratio(key, name_key(candidate.name)),
        )

    return max(pool, key=nearness, default=None)
