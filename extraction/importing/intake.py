"""Turns the files on offer into documents that are queued for reading."""

from collections.abc import Iterable, Iterator

from extraction.errors import Refused
from extraction.importing import limits
from extraction.importing.sources import Source, unpacked
from extraction.importing.storing import store
from extraction.importing.tasks import read_document
from extraction.models import Corpus, Document


def take_in(corpus: Corpus, sources: Iterable[Source]) -> Iterator[Document]:
    for source in unpacked(sources):
        if source.problem:
            raise Refused(f"{source.path}: {source.problem}")
        if source.ending in Document.Format.values:
            limits.check_file_size(source.size)
            with source.open() as file:
                stored = store(file)
            document, _ = corpus.documents.get_or_create(
                sha256=stored.sha256,
                defaults={"name": source.name, "format": source.ending, "size": stored.size},
            )
            read_document.enqueue(corpus, [document.pk])
            yield document
