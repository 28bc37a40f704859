"""Deletes the sample with all that was done in it."""

from collections import defaultdict
from contextlib import suppress
from typing import Any

from django.db import transaction
from django.db.models import Model, ProtectedError, QuerySet

from extraction.errors import Refused
from extraction.models import Corpus, Document
from extraction.models.replies import Call
from extraction.page_images import forget_images
from extraction.search.index import forget_document


@transaction.atomic
def delete_sample(*, corpus: Corpus) -> None:
    """Deletes the sample. Stored replies, their costs and files shared with other corpora stay."""
    if not corpus.invented:
        raise Refused("Only the sample can be deleted.")
    corpus.lock()
    # Locking the jobs keeps a worker from claiming one while its rows go.
    if any(job.claim for job in corpus.jobs.select_for_update()):
        raise Refused("The sample is being worked on. Try again in a moment.")
    unanswered = Call.objects.filter(state__in=[Call.State.SENDING, Call.State.BATCHED])
    if unanswered.filter(document__corpus=corpus).exists():
        raise Refused("Claude is still reading the sample. Cancel that run, or let it end.")
    documents = list(corpus.documents.all())
    for document in documents:
        forget_document(document)
    _delete_with_dependants(Corpus.objects.filter(pk=corpus.pk))
    transaction.on_commit(lambda: _delete_unshared_files(documents))


def _delete_with_dependants(rows: QuerySet[Any]) -> None:
    """Deletes rows, after recursively deleting those whose protected foreign keys point to them."""
    try:
        rows.delete()
    except ProtectedError as error:
        citing: dict[type[Model], list[object]] = defaultdict(list)
        for row in error.protected_objects:
            citing[type(row)].append(row.pk)
        for model, keys in citing.items():
            _delete_with_dependants(model._default_manager.filter(pk__in=keys))
        rows.delete()


def _delete_unshared_files(documents: list[Document]) -> None:
    for document in documents:
        if not Document.objects.filter(sha256=document.sha256).exists():
            forget_images(document)
            # A file that is left behind harms nothing.
            with suppress(OSError):
                document.path.unlink()
