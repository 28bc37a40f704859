"""Which known acts were found, and what became of the others."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz

from extraction.grouping.names import name_key, same_act
from extraction.grouping.possible_duplicates import Listed, lookalikes
from extraction.grouping.topics import Subjects, kindred
from review.evaluation.known_acts import Known
from review.evaluation.predictions import PredictedAct, Predictions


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
    window, subjects = predictions.corpus.window, Subjects(predictions.corpus.country)
    by_year: defaultdict[int | None, list[PredictedAct]] = defaultdict(list)
    for candidate in predictions.candidates:
        # An act with no year may be of any that its documents could report.
        years = {year - age for year in candidate.document_years for age in range(window + 1)}
        for year in {candidate.year + step for step in (-1, 0, 1)} if candidate.year else years:
            by_year[year].append(candidate)
    matches = {act: _matches(act, by_year[act.year]) for act in known}
    examples = {act: c for act in known for c in matches[act] if c.example}
    found = _pair_up(
        {act: [c for c in matches[act] if c.offered] for act in known if act not in examples}
    )
    results = []
    for act in known:
        if act in examples:
            results.append(KnownActOutcome(act, "example", examples[act]))
        elif act in found:
            results.append(KnownActOutcome(act, "found", found[act]))
        else:
            covered = not predictions.document_years.isdisjoint(
                range(act.year, act.year + window + 1)
            )
            gap = "" if covered else f"No document from {act.year} to {act.year + window} was read"
            why, near = _explain(act, matches[act], by_year[act.year], subjects, gap)
            results.append(KnownActOutcome(act, "missed", near, why, covered))
    return results


def _matches(act: Known, candidates: list[PredictedAct]) -> list[PredictedAct]:
    """Returns the candidates that bear one of its names, those with its own name first."""
    names = act.names
    matches = [
        candidate
        for candidate in candidates
        if any(same_act(name, act.year, *other) for name in names for other in candidate.names)
    ]
    return sorted(matches, key=lambda match: name_key(match.name) != name_key(act.name))


def _pair_up(options: dict[Known, list[PredictedAct]]) -> dict[Known, PredictedAct]:
    """Returns a largest one-to-one matching, so two known acts grouped together count as one."""
    owners: dict[PredictedAct, Known] = {}

    def claim(act: Known, tried: set[PredictedAct]) -> bool:
        for candidate in sorted(options[act], key=lambda option: option in owners):
            if candidate not in tried:
                tried.add(candidate)
                if candidate not in owners or claim(owners[candidate], tried):
                    owners[candidate] = act
                    return True
        return False

    for act in options:
        claim(act, set())
    return {act: candidate for candidate, act in owners.items()}


def _explain(
    act: Known, matches: list[PredictedAct], near: list[PredictedAct], subjects: Subjects, gap: str
) -> tuple[str, PredictedAct | None]:
    if shared := next((match for match in matches if match.offered), None):
        return "Grouped with another known act, under", shared
    if aside := next((match for match in matches if match.reasons), None):
        return f"Set aside ({aside.reason})", aside
    if matches:
        return "Only a person or another run has it", matches[0]
    if gap:
        return gap, None
    nearest = _nearest(act, near, subjects)
    if nearest is None:
        return "Nothing was found within a year of it", None
    if nearest.offered:
        return "Nearest candidate", nearest
    return f"Nearest candidate, set aside ({nearest.reason})", nearest


def _nearest(act: Known, near: list[PredictedAct], subjects: Subjects) -> PredictedAct | None:
    """Returns the candidate most like a missed act, or None.

    Those on its topic or alike in name come first, then offered ones, then those of its year.
    """
    subject, key = subjects.of(act.name), name_key(act.name)
    pool = [candidate for candidate in near if candidate.offered or candidate.reasons]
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
