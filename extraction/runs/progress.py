"""How far runs have got and what they have cost, in a fixed number of queries."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from django.db.models import Count, Q, Sum

from extraction.llm import budget
from extraction.llm.prices import dollars_up_to
from extraction.models import Chunk, ExtractedAct, Run, RunDocument
from extraction.models.replies import Batch, Call

ChunkState = Chunk.State


@dataclass(frozen=True)
class Spend:
    calls: int = 0
    unpriced: int = 0
    cost: Decimal = Decimal(0)
    unseen: Decimal = Decimal(0)

    def __str__(self) -> str:
        return "unknown" if self.unpriced else dollars_up_to(self.cost, self.unseen)


@dataclass(frozen=True)
class DocumentProgress:
    part: RunDocument
    chunks: Counter[str]
    found: int
    spend: Spend

    @property
    def total(self) -> int:
        return self.chunks.total() - self.chunks[ChunkState.SPLIT]

    @property
    def finished(self) -> int:
        return sum(
            self.chunks[state]
            for state in (ChunkState.DONE, ChunkState.DECLINED, ChunkState.CHECKED)
        )

    @property
    def pages_read(self) -> int:
        return self.part.document.page_count - len(self.part.screened)

    @property
    def percent(self) -> int:
        return 100 * self.finished // self.total if self.total else 100 * self.part.planned

    @property
    def is_under_way(self) -> bool:
        return self.part.state == RunDocument.State.RUNNING and self.part.run.is_running

    @property
    def status(self) -> tuple[str, str]:
        """The status's CSS class and its label."""
        if self.part.state == RunDocument.State.DONE and self.chunks[ChunkState.DECLINED]:
            return "warning", "Needs a person"
        if self.part.state == RunDocument.State.DONE and self.part.is_outdated:
            return "warning", "Done, but changed or removed since"
        if self.part.state == RunDocument.State.CANCELLED and self.part.is_outdated:
            return "warning", "Changed or removed meanwhile"
        if self.part.state != RunDocument.State.RUNNING:
            return self.part.state, self.part.get_state_display()
        if not self.is_under_way:
            return "paused", "Unfinished"
        if self.chunks[ChunkState.BATCHED]:
            return "running", "In a batch"
        return ("running", "Running") if self.finished or self.spend.calls else ("", "Waiting")


def by_document(run: Run) -> list[DocumentProgress]:
    chunks: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for part, state, count in run.chunks.values_list("run_document", "state").annotate(Count("pk")):
        chunks[part][state] = count
    offered = ExtractedAct.objects.filter(chunk__run_document__run=run, set_aside="")
    found = dict(offered.values_list("chunk__run_document").annotate(Count("name", distinct=True)))
    spent = _spending(Q(budget__run=run), "document")
    return [
        DocumentProgress(
            part, chunks[part.pk], found.get(part.pk, 0), spent.get(part.document_id, Spend())
        )
        for part in run.documents.newest().select_related("document__corpus").order_by("pk")
    ]


def document_counts(runs: Sequence[Run]) -> dict[int, tuple[int, int]]:
    """Returns, for each run, how many documents it has done and how many it has in all."""
    rows = RunDocument.objects.filter(run__in=runs).newest().values_list("run")
    done = Count("pk", filter=Q(state=RunDocument.State.DONE))
    counted = rows.annotate(done=done, total=Count("pk"))
    return defaultdict(lambda: (0, 0), {run: (done, total) for run, done, total in counted})


def by_run(runs: Sequence[Run]) -> dict[int, Spend]:
    return defaultdict(Spend, _spending(Q(budget__run__in=runs), "budget__run"))


def _spending(which: Q, by: str) -> dict[int, Spend]:
    ended = Call.objects.filter(which).exclude(state=Call.State.BATCHED)
    rows = ended.values_list(by).annotate(
        calls=Count("pk", filter=Q(state=Call.State.STORED)),
        unpriced=Count("pk", filter=Q(state=Call.State.STORED, cost=None)),
        total=Sum("cost", default=0),
        lost=Sum("unseen", default=0),
    )
    return {row[0]: Spend(*row[1:]) for row in rows}


def waiting_for(run: Run) -> str:
    """Returns a message if a running run is doing something that its documents do not show."""
    if not (run.is_running and run.budget_id):
        return ""
    if Batch.objects.filter(budget=run.budget_id, ended_at=None).exists():
        return "Waiting for a batch, which can take up to a day. It survives a restart."
    if budget.is_slowed():
        return "The model's server is busy, so calls are waiting."
    if run.is_on_trial:
        return "The pages are screened, and a few tried on the model, before the rest are sent."
    return "The pages are read. Claude is saying which acts are one." if run.spanned_at else ""


def screened_ranges(part: RunDocument) -> dict[str, list[list[int]]]:
    """Returns, for each reason, the ranges of consecutive pages that were left out for it."""
    ranges: dict[str, list[list[int]]] = {}
    for number, reason in sorted((int(number), why) for number, why in part.screened.items()):
        stretches = ranges.setdefault(reason, [])
        if not stretches or stretches[-1][-1] + 1 != number:
            stretches.append([])
        stretches[-1].append(number)
    return ranges
