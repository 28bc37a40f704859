"""Summarises an import for the user. A file counts as added only once it has been read."""

from dataclasses import dataclass

from django.template.defaultfilters import pluralize

from extraction.models import Corpus, Document


@dataclass(frozen=True)
class ImportOutcome:
    summary: str
    failures: list[str]
    reading: bool
    """Whether any file is still being read, so that the outcome may yet change."""


@dataclass(frozen=True)
class Receipt:
    """The ids of the documents that an import's files became, one for each file."""

    new: list[int]
    known: list[int]
    described: int = 0

    @property
    def summary(self) -> str:
        """A sentence on the files received, which stays true even if reading them fails."""
        count = len(self.new)
        return self._sentence(f"{count:,} file{pluralize(count)} received", len(self.known))

    def outcome(self, corpus: Corpus) -> ImportOutcome:
        """Returns the import's outcome so far: the files added, failed and still being read."""
        ours = {*self.new, *self.known}
        unready = corpus.documents.filter(
            status__in=[Document.Status.READING, Document.Status.FAILED]
        )
        documents = [document for document in unready.order_by("pk") if document.pk in ours]
        failed = {d.pk: d for d in documents if d.status == Document.Status.FAILED}
        reading = len(documents) > len(failed)
        added, known = (sum(pk not in failed for pk in ids) for ids in (self.new, self.known))
        if reading:
            summary = f"{self.summary} Reading {len(documents) - len(failed):,}…"
        else:
            summary = self._sentence(f"{added:,} document{pluralize(added)} added", known)
        if lost := len(self.new) + len(self.known) - added - known:
            summary += f" {lost:,} could not be read."
        return ImportOutcome(summary, [f"{d.place}: {d.error}" for d in failed.values()], reading)

    def _sentence(self, opening: str, known: int) -> str:
        parts = [opening]
        parts += [f"{known:,} already here"] * bool(known)
        parts += [f"{self.described:,} described by the manifest"] * bool(self.described)
        return f"{', '.join(parts)}."
