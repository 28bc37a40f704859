"""The editions of the built-in extractor, and the documents that only an earlier one has done."""

from django.db.models import Exists, F, QuerySet

from extraction.models import Corpus, Document, Run, RunDocument

EDITION = 2
"""Raise it when builtin has changed enough that a corpus is worth redoing. 0.1.0 had the first."""


def redoable(corpus: Corpus) -> QuerySet[Document]:
    """Returns the ready documents whose present revision only an earlier edition has done.

    While builtin is running it returns none, since that run may be redoing them.
    """
    runs = corpus.runs.filter(extractor=Run.Extractor.BUILTIN)
    done = RunDocument.objects.filter(
        state=RunDocument.State.DONE, revision=F("document__revision")
    )
    earlier = done.filter(run__in=runs.filter(edition__lt=EDITION))
    present = done.filter(run__in=runs.filter(edition__gte=EDITION))
    return corpus.documents.filter(
        ~Exists(runs.filter(state=Run.State.RUNNING)),
        status=Document.Status.READY,
        pk__in=earlier.values("document"),
    ).exclude(pk__in=present.values("document"))
