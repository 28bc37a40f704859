"""The editions of the built-in extractor, and the documents that only an earlier one has done."""

from django.db.models import Exists, F, QuerySet

from extraction.lexicon.countries import load_country
from extraction.models import Corpus, Document, Run, RunDocument

EDITION = 3
"""Raise it when builtin has changed enough that a corpus is worth redoing. 0.1.0 had the first."""
EDITION_FOR_REPORTS = 2
"""The editions since this one differ only where budget announcements count."""


def redoable(corpus: Corpus) -> QuerySet[Document]:
    """Returns the ready documents whose present revision only an earlier edition has done.

    While builtin is running it returns none, since that run may be redoing them.
    """
    runs = corpus.runs.filter(extractor=Run.Extractor.BUILTIN)
    done = RunDocument.objects.filter(
        state=RunDocument.State.DONE, revision=F("document__revision")
    )
    edition = EDITION if load_country(corpus.country).announcements_count else EDITION_FOR_REPORTS
    earlier = done.filter(run__in=runs.filter(edition__lt=edition))
    present = done.filter(run__in=runs.filter(edition__gte=edition))
    return corpus.documents.filter(
        ~Exists(runs.filter(state=Run.State.RUNNING)),
        status=Document.Status.READY,
        pk__in=earlier.values("document"),
    ).exclude(pk__in=present.values("document"))
