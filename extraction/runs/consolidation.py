"""A Claude run's last step: for each span of years, the model says which acts are one.

It covers every document that this run's server has been sent, so that a later run joins its acts to
an earlier one's. Filing follows the joins, among the acts that no decision touches.
"""

from collections import defaultdict
from dataclasses import asdict

from django.db.models import Exists, Max, Q
from django.utils import timezone

from extraction.extractors.claude.consolidator import PASSAGES, Shown, consolidate
from extraction.extractors.claude.requests import Prompts, consolidating
from extraction.grouping.consolidation import Entry, Join, entries_of, is_worth_asking, spans_of
from extraction.grouping.resolve import MentionRecord, group
from extraction.jobs import queue
from extraction.llm import errors
from extraction.mentions import RECORD_COLUMNS, queue_filing, record_of
from extraction.models import (
    Chunk,
    Corpus,
    Document,
    ExtractedAct,
    ExtractedPassage,
    Likeness,
    Run,
    RunDocument,
    Span,
)
from extraction.parsing.cleaned_text import Place
from extraction.passages import Quoter
from extraction.runs import screen_loss
from extraction.runs.asking import model_of, state_after
from extraction.runs.states import halt, locked, settle
from extraction.runs.succession import Succession

State = Chunk.State


def joins_in_force(corpus: Corpus) -> list[Join]:
    """Returns the joins of the latest answer for each span of years."""
    done = Span.objects.filter(run__corpus=corpus, state=State.DONE)
    latest = dict(done.values_list("first_year").annotate(Max("planned_at")))
    rows = done.filter(planned_at__in=set(latest.values())).order_by("first_year", "pk")
    return [
        Join(*join)
        for first, planned_at, joins in rows.values_list("first_year", "planned_at", "joins")
        if planned_at == latest[first]
        for join in joins
    ]


@queue.task("plan_spans", queue.Priority.FILE + 1, give_up=halt)
def plan_spans(run_id: int) -> None:
    reading = RunDocument.objects.filter(
        Q(planned=False) | Q(chunks__state__in=Chunk.OPEN),
        run=run_id,
        state=RunDocument.State.RUNNING,
    )
    due = Run.objects.filter(~Exists(reading), pk=run_id, state=Run.State.RUNNING, spanned_at=None)
    if not (run := due.first()):
        return
    corpus, chunks = run.corpus, run.chunks.filter(state=State.DONE).count()
    records = _records(run)
    entries = entries_of(group(list(records.values()), corpus.country, corpus.window), records)
    languages = dict(corpus.documents.values_list("sha256", "language"))
    loss, now = screen_loss.measure(run, entries, records), timezone.now()
    spans = [
        Span(run=run, planned_at=now, first_year=first, last_year=last, entries=within)
        for first, last, within in spans_of(entries)
        if is_worth_asking(within, records, languages)
    ]
    with locked(run_id) as run:
        # If the run has been given more to do meanwhile, this task comes again after that.
        if due.exists() and chunks == run.chunks.filter(state=State.DONE).count():
            run.spanned_at, run.screen_loss = now, asdict(loss) if loss else None
            run.save(update_fields=["spanned_at", "screen_loss"])
            ask_about_span.enqueue(corpus, [span.pk for span in Span.objects.bulk_create(spans)])
        settle(run)


def _records(run: Run) -> dict[int, MentionRecord]:
    sent = RunDocument.objects.filter(
        run__corpus=run.corpus, run__options__server=run.options["server"], chunks__state=State.DONE
    )
    mentions = ExtractedAct.objects.filter(
        document__in=sent.values("document"), document__status=Document.Status.READY
    )
    columns = "document__sha256", "document__year", "chunk__run_document"
    rows = list(mentions.values_list(*RECORD_COLUMNS, *columns, named=True))
    places = defaultdict(list)
    cited = ExtractedPassage.objects.filter(mention__in=mentions)
    for pk, *place in cited.values_list("mention", *(f"passage__{n}" for n in Place._fields)):
        places[pk].append(Place(*place))
    out_of_force = Succession(run.corpus).out_of_force
    return {
        row.pk: record_of(row, row.document__sha256, row.document__year, sorted(places[row.pk]))
        for row in rows
        if row.chunk__run_document not in out_of_force
    }


def _mark(span_id: int, error: str, state: Chunk.State = State.FAILED) -> None:
    with locked(Span.objects.get(pk=span_id).run_id) as run:
        run.spans.filter(pk=span_id, state=State.WAITING).update(state=state, error=error)
        settle(run)


@queue.task("ask_about_span", queue.Priority.FILE + 1, give_up=_mark)
def ask_about_span(span_id: int) -> None:
    waiting = Span.objects.filter(pk=span_id, state=State.WAITING)
    if not (span := waiting.filter(run__state=Run.State.RUNNING).first()):
        return
    run, entries, began = span.run, [Entry(*row) for row in span.entries], timezone.now()
    try:
        prompt = Prompts(**run.prompts).consolidate or consolidating(run.corpus.country)
        model = model_of(run, span.planned_at)
        acts, alike = consolidate(model, prompt, _shown(entries), run.options["samples"])
    except errors.Interrupted:
        return
    except errors.ModelError as error:
        if state := state_after(error, run, began):
            _mark(span_id, str(error), state)
        else:
            halt(run.pk, str(error))
        return
    joins = [
        Join(act.name, act.year, [entries[at].mentions for at in act.entries], act.explanation)
        for act in acts
    ]
    with locked(run.pk) as run:
        if waiting.update(state=State.DONE, error="", joins=joins):
            Likeness.objects.bulk_create(
                Likeness(
                    span=span, mention_id=entries[a].mentions[0], other_id=entries[b].mentions[0]
                )
                for pair in alike
                for a, b in (pair, pair[::-1])
            )
            queue_filing(run.corpus)
        settle(run)


def _shown(entries: list[Entry]) -> list[Shown]:
    ids = [pk for entry in entries for pk in entry.mentions]
    mentions = ExtractedAct.objects.in_bulk(ids)
    cited = defaultdict(list)
    rows = ExtractedPassage.objects.filter(mention__in=ids).select_related("passage")
    for row in rows.order_by("-confidence", "passage__page", "passage__start", "passage__end"):
        cited[row.mention_id].append(row.passage)
    chosen = []
    for entry in entries:
        # Each mention's best passage comes before any mention's second.
        ranked = sorted(
            (rank, at, passage)
            for at, pk in enumerate(entry.mentions)
            for rank, passage in enumerate(cited[pk])
        )
        chosen.append(list(dict.fromkeys(passage for *_, passage in ranked))[:PASSAGES])
    quoter = Quoter(passage for passages in chosen for passage in passages)
    shown = []
    for entry, passages in zip(entries, chosen, strict=True):
        own = [mentions[pk] for pk in entry.mentions]
        names = [entry.name, *(name for one in own for name in (one.name, *one.aliases))]
        shown.append(
            Shown(
                names=list(dict.fromkeys(names)),
                year=entry.year,
                instruments=sorted({one.instrument for one in own} - {""}),
                package=own[0].package,
                passages=[(q.document.year or 0, q.text) for q in quoter.quotes(passages)],
            )
        )
    return shown
