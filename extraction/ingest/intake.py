"""Turns the files on offer into documents that are queued for reading."""

import errno
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from django.db import transaction

from extraction.corpora import SAMPLE_IS_CLOSED
from extraction.errors import Refused
from extraction.ingest import limits, manifests
from extraction.ingest.discovery import InputFile, unpacked
from extraction.ingest.document_actions import retry_reading
from extraction.ingest.manifests import File, Manifest, apply_manifest, read_manifest
from extraction.ingest.receipts import Receipt
from extraction.ingest.storage import clear_abandoned_drafts, store
from extraction.ingest.tasks import read_document
from extraction.models import Corpus, Document
from extraction.parsing.file_types import ENDINGS, FORMATS, check_format
from extraction.parsing.pages import ReadError
from extraction.spreadsheets.grids import MOST_BYTES

NAME_LENGTH = 255
SKIPPED_SHOWN = 10
ABOUT_A_FOLDER = {"readme.md", "license.md", "licence.md", "changelog.md", "contributing.md"}


@dataclass
class Intake:
    """What became of everything that was offered."""

    files: list[File] = field(default_factory=list)
    new: set[int] = field(default_factory=set)
    """The documents that the corpus did not have."""
    described: int = 0
    """Documents that a manifest gave details for."""
    refusals: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def added(self) -> int:
        return len(self.new)

    @property
    def known(self) -> int:
        return len(self.files) - self.added

    @property
    def receipt(self) -> Receipt:
        again = Counter(file.document.pk for file in self.files) - Counter(self.new)
        return Receipt(sorted(self.new), list(again.elements()), self.described)


def take_in(
    *,
    corpus: Corpus,
    sources: Iterable[InputFile],
    manifest: Manifest | None = None,
    tick: Callable[[], None] = lambda: None,
    invented: bool = False,
) -> Intake:
    """A file that cannot be had fails alone. With no `manifest`, one among the files is used."""
    if corpus.invented and not invented:
        return Intake(refusals=[SAMPLE_IS_CLOSED])
    clear_abandoned_drafts()
    intake, skipped = Intake(), []
    tables = [("", manifest)] if manifest else []
    for source in unpacked(sources):
        try:
            if source.problem:
                raise Refused(source.problem)
            if source.remark:
                intake.warnings.append(f"{source.path} {source.remark}")
            elif source.name.lower() in ABOUT_A_FOLDER and not source.chosen:
                intake.warnings.append(
                    f"{source.path} was skipped. Import it alone if you want it."
                )
            elif source.ending in FORMATS:
                _add(corpus, source, intake)
            elif _is_manifest(source):
                tables += [] if manifest else [(source.folder, _manifest_in(source))]
            elif source.chosen:
                raise Refused(f"Only {ENDINGS} files, and zips of them, can be imported.")
            else:
                skipped.append(source.path)
        except Refused as refusal:
            named = str(refusal).startswith(source.path)
            intake.refusals.append(str(refusal) if named else f"{source.path}: {refusal}")
        except OSError as error:
            full = error.errno == errno.ENOSPC
            cause = "The disk is full" if full else error.strerror or str(error)
            intake.refusals.append(f"{source.path}: {cause}.")
        tick()
    for folder, table in tables:
        _describe(corpus, table, folder, intake)
    if skipped:
        shown = ", ".join(skipped[:SKIPPED_SHOWN] + ["…"] * (len(skipped) > SKIPPED_SHOWN))
        intake.warnings.append(f"Skipped {len(skipped):,} of other kinds: {shown}")
    if not (intake.files or intake.refusals or tables):
        intake.refusals.append(f"No document was found. Shockbook reads {ENDINGS} files.")
    return intake


def _is_manifest(source: InputFile) -> bool:
    named = source.chosen or "manifest" in source.name.lower()
    return named and source.ending in manifests.ENDINGS


def _manifest_in(source: InputFile) -> Manifest:
    with source.open() as file:
        return read_manifest(file.read(MOST_BYTES + 1), source.path)


def _add(corpus: Corpus, source: InputFile, intake: Intake) -> None:
    limits.check_file_size(source.size)
    with source.open() as file:
        stored = store(file)
    kind = FORMATS[source.ending]
    naming = {"name": source.name[-NAME_LENGTH:], "folder": source.folder, "format": kind}
    with transaction.atomic():
        document, created = corpus.documents.get_or_create(
            sha256=stored.sha256, defaults={**naming, "size": stored.size}
        )
        if created:
            read_document.enqueue(corpus, [document.pk])
        elif document.status == Document.Status.WITHDRAWN:
            intake.warnings.append(f"{source.path} was removed earlier. Restore it on its page.")
        else:
            if document.format != kind and _is_what_it_claims(document, kind):
                corpus.documents.filter(pk=document.pk, page_count=0).update(**naming)
            elif document.name != naming["name"]:
                intake.warnings.append(f"{source.path} is the same file as {document.place}.")
            retry_reading(document=document)
    if created:
        intake.new.add(document.pk)
    intake.files.append(File(source.path, document))


def _is_what_it_claims(document: Document, kind: str) -> bool:
    """The same bytes may have failed only because they first came wrongly named."""
    try:
        check_format(document.path, kind)
    except ReadError:
        return False
    return True


def _describe(corpus: Corpus, manifest: Manifest, folder: str, intake: Intake) -> None:
    """A manifest in a folder or zip speaks first of the files beside and below it."""
    files = [file for file in intake.files if file.path.startswith(f"{folder}/")] or intake.files
    kept = corpus.documents.exclude(status=Document.Status.WITHDRAWN).order_by("pk")
    earlier = [File(document.place, document) for document in kept]
    applied = apply_manifest(manifest, files, earlier)
    intake.described += applied.documents
    intake.warnings += applied.warnings
