"""Stores the files of an import as documents, and queues them for reading."""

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
from extraction.ingest.storage import store
from extraction.ingest.tasks import read_document
from extraction.models import Corpus, Document
from extraction.parsing.file_types import ENDINGS, FORMATS, check_format
from extraction.parsing.pages import ReadError
from extraction.spreadsheets.grids import MOST_BYTES

NAME_LENGTH = 255
SKIPPED_SHOWN = 10
README_NAMES = {"readme.md", "license.md", "licence.md", "changelog.md", "contributing.md"}


@dataclass
class Intake:
    """The result of one import: its files, refusals and warnings."""

    files: list[File] = field(default_factory=list)
    new: set[int] = field(default_factory=set)
    """The ids of the documents that the corpus did not already have."""
    described: int = 0
    """The number of documents that a manifest gave details for."""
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
    """Imports files into a corpus. A file that is refused does not stop the others.

    If no `manifest` is given, any manifests among the files are applied.
    """
    if corpus.invented and not invented:
        return Intake(refusals=[SAMPLE_IS_CLOSED])
    intake, skipped = Intake(), []
    found_manifests = [("", manifest)] if manifest else []
    for source in unpacked(sources):
        try:
            if source.problem:
                raise Refused(source.problem)
            if source.remark:
                intake.warnings.append(f"{source.path} {source.remark}")
            elif source.name.lower() in README_NAMES and not source.chosen:
                intake.warnings.append(
                    f"{source.path} was skipped. Import it alone if you want it."
                )
            elif source.ending in FORMATS:
                _add(corpus, source, intake)
            elif _is_manifest(source):
                found_manifests += [] if manifest else [(source.folder, _manifest_in(source))]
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
    for folder, found in found_manifests:
        _describe(corpus, found, folder, intake)
    if skipped:
        shown = ", ".join(skipped[:SKIPPED_SHOWN] + ["…"] * (len(skipped) > SKIPPED_SHOWN))
        intake.warnings.append(f"Skipped {len(skipped):,} of other kinds: {shown}")
    if not (intake.files or intake.refusals or found_manifests):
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
            if document.format != kind and _has_format(document, kind):
                corpus.documents.filter(pk=document.pk, page_count=0).update(**naming)
            elif document.name != naming["name"]:
                intake.warnings.append(f"{source.path} is the same file as {document.place}.")
            retry_reading(document=document)
    if created:
        intake.new.add(document.pk)
    intake.files.append(File(source.path, document))


def _has_format(document: Document, kind: str) -> bool:
    """Returns whether the stored file is of this format. It may have been misnamed at first."""
    try:
        check_format(document.path, kind)
    except ReadError:
        return False
    return True


def _describe(corpus: Corpus, manifest: Manifest, folder: str, intake: Intake) -> None:
    """Applies a manifest, matching its rows first to the files in and below its own folder."""
    files = [file for file in intake.files if file.path.startswith(f"{folder}/")] or intake.files
    kept = corpus.documents.exclude(status=Document.Status.WITHDRAWN).order_by("pk")
    earlier = [File(document.place, document) for document in kept]
    applied = apply_manifest(manifest, files, earlier)
    intake.described += applied.documents
    intake.warnings += applied.warnings
