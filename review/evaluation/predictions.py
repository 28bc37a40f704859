"""The acts that a set of runs found, each with the stored act that people have reviewed."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from extraction.errors import Refused
from extraction.grouping.possible_duplicates import Listed
from extraction.grouping.resolve import group
from extraction.mentions import RECORD_COLUMNS, record_of
from extraction.models import Corpus, Document, ExtractedAct, Run, RunDocument
from extraction.set_aside import SetAside
from review.models import Act, EvidenceSource

ALL = "all"
CLAIMED = ("", SetAside.DOUBTFUL)
"""The reasons on which filing rules with the corpus in view. Any other is the run's own."""


@dataclass(frozen=True)
class Scope:
    """One run, all the runs of one extractor, or every run."""

    key: str
    label: str
    runs: tuple[Run, ...]


def scopes(corpus: Corpus) -> list[Scope]:
    runs = tuple(corpus.runs.order_by("-pk"))
    extractors = sorted({run.extractor for run in runs})
    return [
        Scope(ALL, "All runs", runs),
        *(
            Scope(name, f"All {name} runs", tuple(run for run in runs if run.extractor == name))
            for name in extractors
        ),
        *(
            Scope(str(run.pk), f"Run {run.pk} ({run.extractor}, {run.started_at:%Y-%m-%d})", (run,))
            for run in runs
        ),
    ]


def scope_called(corpus: Corpus, key: str) -> Scope:
    known = {scope.key: scope for scope in scopes(corpus)}
    if key not in known:
        raise Refused(f"There is no run {key!r} in this corpus. Choose from: {', '.join(known)}.")
    return known[key]


@dataclass(eq=False)
class PredictedAct:
    """An act as the runs in a scope found it. It has no mentions if only others found it."""

    name: str
    year: int | None
    act: Act | None
    """None for what a run found in a document that has since been extracted again."""
    offered: bool = False
    reasons: Counter[str] = field(default_factory=Counter)
    names: set[tuple[str, int | None]] = field(default_factory=set)
    topics: set[str] = field(default_factory=set)
    document_years: set[int] = field(default_factory=set)
    example: bool = False

    @property
    def reason(self) -> str:
        """Why its mentions were set aside."""
        ranked = sorted(self.reasons, key=lambda reason: (-self.reasons[reason], reason))
        return ", ".join(SetAside(reason).label for reason in ranked)

    def listed(self, id: str) -> Listed:
        aliases = tuple(sorted({name for name, _ in self.names}))
        return Listed(id, self.name, self.year, aliases, tuple(sorted(self.topics)))

    def take(self, mention: Any, reason: str | None) -> None:
        """Adds a mention. `reason` is why it is set aside, if it is, with the corpus in view."""
        self.offered |= not reason
        self.reasons.update(filter(None, [reason]))
        self.names.update((name, self.year) for name in (mention.name, *mention.aliases))
        self.topics.update(mention.topics)
        self.document_years.add(mention.document__year or 0)


@dataclass(frozen=True)
class Predictions:
    """The acts that the runs in a scope found, and the documents that they read."""

    corpus: Corpus
    scope: Scope
    candidates: list[PredictedAct]
    document_years: set[int]
    documents: int
    unfinished: int

    @property
    def scored(self) -> list[PredictedAct]:
        return [found for found in self.candidates if found.offered and not found.example]


def predictions_of(corpus: Corpus, scope: Scope) -> Predictions:
    acts = {act.pk: act for act in corpus.acts.live()}
    examples = survivors(corpus, (e["act_id"] for run in scope.runs for e in run.examples))
    candidates = {
        pk: PredictedAct(
            act.name, act.year, act, names={(act.name, act.year)}, example=pk in examples
        )
        for pk, act in acts.items()
    }
    homes = defaultdict(set)
    sources = EvidenceSource.objects.filter(mention__chunk__run_document__run__in=scope.runs)
    for mention_id, act_id, reason in sources.values_list(
        "mention", "evidence__act", "evidence__set_aside"
    ):
        homes[mention_id].add((act_id, reason))
    mentions = ExtractedAct.objects.filter(chunk__run_document__run__in=scope.runs).exclude(
        document__status=Document.Status.WITHDRAWN
    )
    unfiled = []
    for mention in mentions.values_list(*RECORD_COLUMNS, "document", "document__year", named=True):
        is_claimed = mention.set_aside in CLAIMED
        for act_id, reason in homes[mention.pk]:
            if act_id in candidates:
                candidates[act_id].take(mention, reason if is_claimed else mention.set_aside)
        if not homes[mention.pk]:
            unfiled.append(mention)
    found = list(candidates.values())
    if scope.key.isdigit() and unfiled:
        found += _regrouped(corpus, unfiled)
    parts = RunDocument.objects.filter(run__in=scope.runs).exclude(
        document__status=Document.Status.WITHDRAWN
    )
    done = dict(
        parts.filter(state=RunDocument.State.DONE).values_list("document", "document__year")
    )
    return Predictions(
        corpus,
        scope,
        sorted(found, key=lambda candidate: (candidate.year or 0, candidate.name)),
        document_years=set(filter(None, done.values())),
        documents=len(done),
        unfinished=len(set(parts.values_list("document", flat=True)) - done.keys()),
    )


def survivors(corpus: Corpus, ids: Iterable[str]) -> set[str]:
    """Returns the ids of the acts that these ids stand for, after any merges."""
    merged = dict(corpus.acts.exclude(merged_into=None).values_list("pk", "merged_into"))
    found = set()
    for pk in ids:
        while into := merged.get(pk):
            pk = into
        found.add(pk)
    return found


def _regrouped(corpus: Corpus, mentions: list[Any]) -> list[PredictedAct]:
    """Groups a superseded run's mentions, which are under no act, so that it can be scored."""
    by_id = {mention.pk: mention for mention in mentions}
    records = [record_of(m, str(m.document), m.document__year, ()) for m in mentions]
    candidates = []
    for found in group(records, corpus.country, corpus.window):
        candidates.append(PredictedAct(found.name, found.year, None))
        for member in found.members:
            candidates[-1].take(by_id[member], found.rulings.get(member, by_id[member].set_aside))
    return candidates
