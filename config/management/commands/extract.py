"""`shockbook extract`: extracts what is not yet done, and files the acts."""

import time
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser
from django.db import connection
from django.db.models import Sum
from rich.progress import Progress, TaskID

from config.worker import parallel_extract
from extraction.corpora import corpus_named
from extraction.errors import Refused
from extraction.jobs.foreground import drain
from extraction.management.base import ShockbookCommand, output, progress
from extraction.mentions import queue_filing
from extraction.models import Corpus, Document, Run, RunDocument
from extraction.runs import lifecycle, screen_loss
from extraction.runs.editions import redoable
from extraction.runs.estimates import estimate
from extraction.runs.failures import pages_unread
from extraction.runs.options import RunOptions, documents_for, parse_budget, run_for
from extraction.runs.progress import by_document, by_run, waiting_for
from extraction.runs.unsupported_languages import language_warnings_of
from review.models import Act, Ledger

REDRAW = 0.5
"""The fewest seconds between redraws of the progress bars."""
HINTS = {
    Run.State.PAUSED.value: "To go on, run the command again with a higher --budget.",
    Run.State.STOPPED.value: "Then run the command again to go on.",
    Run.State.FAILED.value: "Run the command again to retry what failed.",
    Run.State.CANCELLED.value: "Its page says how to go on.",
}


class Command(ShockbookCommand):
    help = "Extract the acts from the documents that an extractor has not done yet."
    takes_output = True

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("--extractor", choices=Run.Extractor.values, default="builtin", help="default: builtin")
        add("--estimate", action="store_true", help="show the cost and time, and spend nothing")
        add("--budget", metavar="USD", help="pause before the run can cost more than this in all")
        add("--batch", action="store_true", help="half the price, but it can take hours")
        add("--samples", type=int, metavar="N", help="most samples for a chunk (default: 5)")
        add("--no-screen", action="store_true", help="send every page, even tables")
        add("--again", action="store_true", help="also the documents that are done")
        add("--background", action="store_true", help="leave the work to `shockbook serve`")

    def handle(self, **options: Any) -> None:
        corpus, run_options = corpus_named(options["corpus"]), _run_options(options)
        self._warn_of_documents(corpus)
        if options["estimate"]:
            with output(options["output"]) as file:
                file.write(f"{_estimate(corpus, run_options)}\n".encode())
            return
        run = lifecycle.start_run(corpus=corpus, **vars(run_options))
        if run and options["background"]:
            self.say(f"{run} is queued for `shockbook serve`. Follow it on the Extract page.")
            return
        if run:
            self._work(run)
        # Also when there is nothing to extract: the last command may have died before filing.
        if Ledger.filing_failure(corpus):
            queue_filing(corpus)
        drain(corpus.jobs.filter(task=settings.FILING_TASK))
        if failure := Ledger.filing_failure(corpus):
            raise Refused(failure)
        if run:
            self._report(run)
        else:
            extractor = run_options.extractor
            self.say(f"Nothing is left for {extractor} to do. --again would redo it all.")
        if earlier := redoable(corpus).count():
            self.say(
                f"Documents that an earlier builtin extracted: {earlier:,}. Redoing them replaces "
                "the undecided acts and changes no decision: "
                f"shockbook extract --again --corpus {corpus.slug}"
            )

    def _warn_of_documents(self, corpus: Corpus) -> None:
        for status, why in (
            (Document.Status.NEEDS_YEAR, "it needs a year"),
            (Document.Status.READING, "it is still being read"),
        ):
            for name in corpus.documents.filter(status=status).values_list("name", flat=True):
                self.say(f"{name} waits: {why}.")

    def _work(self, run: Run) -> None:
        with progress() as bars, parallel_extract.sharing(run.pk, _extra_processes(run)):
            display = Display(run, bars)
            while lifecycle.work_of(run).exists() or lifecycle.batches_of(run).exists():
                drain(lifecycle.work_of(run), threads=lifecycle.threads_for(run), tick=display.tick)
                drain(lifecycle.batches_of(run), tick=display.tick)
            display.draw()

    def _report(self, run: Run) -> None:
        run.refresh_from_db()
        rows = by_document(run)
        done = [row.part for row in rows if row.part.state == "done"]
        pages = Document.objects.filter(runs__in=done).aggregate(n=Sum("page_count", default=0))
        screened = sum(len(part.screened) for part in done)
        troubled = {chunk.run_document for chunk in run.troubled_chunks}
        unread = {part: len(pages_unread(part.document, part)) for part in troubled}
        read = pages["n"] - screened - sum(unread.get(part, 0) for part in done)
        self.say(
            f"{run}: {len(done)} of {len(rows)} documents done, "
            f"{read:,} pages read and {screened:,} screened out."
            + f" Refused or failed, and so unread: {sum(unread.values()):,}."
            * any(unread.values())
        )
        if run.budget:
            spend = by_run([run])[run.pk]
            self.say(f"Cost: {spend}, in {spend.calls:,} calls to {run.model}.")
        for warning in filter(None, [screen_loss.report(run), *language_warnings_of(run)]):
            self.say(warning)
        for chunk in run.troubled_chunks:
            place = f"{chunk.run_document.document.name}, {chunk.pages}"
            self.say(f"{chunk.get_state_display()}: {place}. {chunk.error}")
        for span in run.troubled_spans:
            self.say(
                f"Acts of {span.years} may be listed twice. {span.error} "
                "Run the command again to retry."
            )
        if run.state != Run.State.DONE:
            status = f"{run} {run.get_state_display().lower()}."
            raise Refused(" ".join(filter(None, [status, run.message, HINTS.get(run.state)])))
        waiting = run.corpus.acts.filter(status=Act.Status.PROPOSED).count()
        self.say(f"Acts awaiting review: {waiting:,}. Review them with: shockbook serve")
        if doubtful := run.corpus.acts.doubtful().count():
            self.say(f"Acts set aside as doubtful: {doubtful:,}. Press q at Checkpoint 1.")


class Display:
    """A bar for the whole run, and one for each document under way."""

    def __init__(self, run: Run, bars: Progress) -> None:
        self._run, self._bars = run, bars
        self._whole = bars.add_task("Documents")
        self._documents: dict[int, TaskID] = {}
        self._due, self._said = 0.0, ""

    def tick(self) -> None:
        if (start := time.monotonic()) > self._due:
            self.draw()
            # A run of hundreds of documents takes a while to sum up, so it is drawn less often.
            self._due = time.monotonic() + max(REDRAW, 50 * (time.monotonic() - start))

    def draw(self) -> None:
        self._run.refresh_from_db(fields=["state", "tried", "spanned_at"])
        rows, bars = by_document(self._run), self._bars
        done = sum(row.part.state == "done" for row in rows)
        cost = f" ({by_run([self._run])[self._run.pk]})" if self._run.budget_id else ""
        bars.update(self._whole, description=f"Documents{cost}", completed=done, total=len(rows))
        for row in rows:
            shown = row.is_under_way and bool(row.finished or row.spend.calls)
            if shown and row.part.pk not in self._documents:
                self._documents[row.part.pk] = bars.add_task(f"  {row.part.document.name[:40]}")
            if (task := self._documents.get(row.part.pk)) is not None:
                bars.update(task, completed=row.finished, total=row.total, visible=shown)
        if (waiting := waiting_for(self._run)) and waiting != self._said:
            bars.console.print(waiting, markup=False, highlight=False)
            self._said = waiting


def _extra_processes(run: Run) -> int:
    # A Claude run waits on the network, so more cores would not help it. Other processes could not
    # see a caller's open transaction.
    if run.extractor != Run.Extractor.BUILTIN or connection.in_atomic_block:
        return 0
    left = run.documents.filter(state=RunDocument.State.RUNNING)
    return parallel_extract.size_for(
        left.aggregate(pages=Sum("document__page_count", default=0))["pages"]
    )


def _run_options(options: dict[str, Any]) -> RunOptions:
    given = [name for name in ("budget", "samples") if options[name] is not None]
    given += ["batch"] * options["batch"]
    if given and options["extractor"] == Run.Extractor.BUILTIN:
        raise Refused(f"--{given[0]} needs --extractor claude: builtin makes no calls and is free.")
    return RunOptions(
        extractor=options["extractor"],
        again=options["again"],
        samples=options["samples"],
        screen=False if options["no_screen"] else None,
        batch=options["batch"] or None,
        budget=None if options["budget"] is None else parse_budget(str(options["budget"])),
    )


def _estimate(corpus: Corpus, run_options: RunOptions) -> str:
    if run_options.extractor == Run.Extractor.BUILTIN:
        documents = documents_for(run_for(corpus, run_options), run_options)
        pages = sum(document.page_count for document in documents)
        return (
            f"builtin would read {pages:,} pages with no calls, for $0.00. "
            "Add --extractor claude for Claude's estimate."
        )
    figures = estimate(corpus, run_options)
    if not figures.documents:
        return figures.summary
    rows = [("", "This run", "Plain recipe"), *figures.rows]
    width = max(len(ours) for _, ours, _ in rows) + 4
    table = [f"{label:<18}{ours:<{width}}{plain}" for label, ours, plain in rows]
    notes = ["The plain recipe is every page, in five uncached calls a chunk, one at a time."]
    notes += [figures.setup.unpriced] * (figures.setup.price is None)
    return "\n".join([figures.summary, "", *table, "", *notes])
