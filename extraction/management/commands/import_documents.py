"""`shockbook import_documents`: imports files, folders and zips, and returns when all are read."""

import glob
import os
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser
from django.db import connection
from django.db.models import QuerySet
from django.template.defaultfilters import pluralize
from rich.progress import Progress

from extraction.corpora import open_corpus
from extraction.errors import Refused
from extraction.ingest.discovery import on_disk
from extraction.ingest.intake import Intake, take_in
from extraction.ingest.manifests import Manifest, read_manifest
from extraction.ingest.progress import page_troubles, partly_read_pages
from extraction.ingest.tasks import read_by_ocr, reading_jobs
from extraction.jobs.foreground import drain
from extraction.management.base import ShockbookCommand, progress
from extraction.models import Corpus, Document
from extraction.parsing.file_types import ENDINGS
from extraction.runs.unsupported_languages import language_warnings
from extraction.spreadsheets.reader import TableError, table_file

REDRAW = 0.4
"""The fewest seconds between redraws of the progress bars."""


class Command(ShockbookCommand):
    help = f"Import {ENDINGS} files, folders or zips, and return when all are read."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("paths", nargs="+", type=Path, metavar="PATH", help="a file, folder, zip or *.pdf")
        add("--country", metavar="CODE", help="of a new corpus, such as MY (default: US)")
        add("--manifest", type=Path, metavar="FILE", help="a CSV or xlsx of titles, years and more")

    def handle(self, **options: Any) -> None:
        given = [Path(path).expanduser() for path in options["paths"]]
        paths = [match for path in given for match in _matches(path) or [path]]
        if not any(path.exists() for path in paths):
            if _is_pattern(paths[0]):
                raise Refused(f"No file or folder matches {paths[0]}.")
            raise Refused(f"There is no file or folder {paths[0]}.")
        manifest = _manifest(Path(options["manifest"])) if options["manifest"] else None
        corpus = open_corpus(name=options["corpus"], country=options["country"])
        with progress() as bars:
            copying = bars.add_task("Files", total=None)
            intake = take_in(
                corpus=corpus,
                sources=on_disk(paths),
                manifest=manifest,
                tick=lambda: bars.advance(copying),
            )
            bars.remove_task(copying)
            documents = corpus.documents.filter(pk__in={file.document.pk for file in intake.files})
            tick = _display(bars, corpus, documents)
            # Other threads could not see the rows of a caller's open transaction.
            threads = 1 if connection.in_atomic_block else os.cpu_count() or 1
            drain(reading_jobs(corpus), threads=threads, tick=tick)
            tick(now=True)
        self._report(corpus, intake, documents)

    def _report(self, corpus: Corpus, intake: Intake, documents: QuerySet[Document]) -> None:
        for warning in intake.warnings:
            self.say(warning)
        now = documents.in_bulk()
        failures = list(intake.refusals)
        for path, document in ((file.path, now[file.document.pk]) for file in intake.files):
            if document.status == Document.Status.FAILED:
                failures.append(f"{path}: {document.error}")
            if document.status == Document.Status.NEEDS_YEAR:
                self.say(f"{path} needs a year, and waits. Give it on its page or in a manifest.")
            if document.status in (Document.Status.READY, Document.Status.NEEDS_YEAR):
                self._report_pages(path, document)
        for note, count in Counter(note for d in now.values() for note in d.notes).items():
            first = next(document.place for document in now.values() if note in document.notes)
            self.say(f"{first}{f' and {count - 1:,} more' * (count > 1)}: {note}")
        for warning in language_warnings(documents):
            self.say(warning)
        if intake.files or intake.described:
            self.say(intake.receipt.outcome(corpus).summary)
        if len(failures) == 1:
            raise Refused(failures[0])
        for failure in failures:
            self.say(failure)
        if failures:
            raise Refused(f"{len(failures):,} files failed, for the causes above.")

    def _report_pages(self, path: str, document: Document) -> None:
        if count := partly_read_pages([document]).count():
            self.say(
                f"{path}: OCR could not read part of {count:,} page{pluralize(count)}. "
                "The document's page links to each."
            )
        for cause, stretches in page_troubles(document).items():
            count = sum(last - first + 1 for first, last in stretches)
            self.say(
                f"{path}: {count:,} page{pluralize(count)} unread by OCR. {cause} "
                "Import it again to retry."
            )


def _is_pattern(path: Path) -> bool:
    return any(wildcard in str(path) for wildcard in "*?") and not path.exists()


def _matches(path: Path) -> list[Path]:
    """Expands * and ?, which Windows' shells leave alone. Brackets stand for themselves."""
    if not _is_pattern(path):
        return []
    pattern = str(path).replace("[", "[[]")
    return sorted(map(Path, glob.glob(pattern, recursive=True)))  # noqa: PTH207


def _manifest(path: Path) -> Manifest:
    try:
        return read_manifest(*table_file(path))
    except TableError as error:
        raise Refused(str(error)) from error


def _display(bars: Progress, corpus: Corpus, documents: QuerySet[Document]) -> Callable[..., None]:
    total = documents.count()
    whole, ocr = bars.add_task("Documents", total=total), bars.add_task("OCR pages", visible=False)
    drawn, left, scanned = 0.0, 0, 0

    def tick(now: bool = False) -> None:
        nonlocal drawn, left, scanned
        if now or time.monotonic() - drawn > REDRAW:
            reading = documents.filter(status=Document.Status.READING).count()
            before, left = left, read_by_ocr.jobs().filter(corpus=corpus).count()
            scanned += max(left - before, 0)
            bars.update(whole, completed=total - reading)
            bars.update(ocr, completed=scanned - left, total=scanned, visible=bool(scanned))
            drawn = time.monotonic()

    return tick
