"""Documents and acts by year, with whatever suggests that something is missing."""

from collections import Counter
from dataclasses import dataclass, field
from statistics import median
from typing import NamedTuple

from django.db.models import Count, F

from extraction.models import Corpus, Document, Page, RunDocument
from extraction.running.failures import Failure, failures_of
from review.checkpoint.drawing import UNREAD
from review.models import Act, Evidence

NEIGHBOURS = 6
LOW = 1 / 3
"""A year stands out when it has less than this share of its neighbours' median."""


class Problem(NamedTuple):
    document: Document
    label: str
    failure: Failure | None = None


@dataclass
class Year:
    """One year, or several in a row that hold nothing. None gathers what has no year."""

    year: int | None
    until: int | None = None
    documents: list[Document] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    extracted: bool = False
    cited: int = 0
    """Acts with evidence in this year's documents, whenever they were enacted."""
    enacted: Counter[str] = field(default_factory=Counter)
    warnings: list[str] = field(default_factory=list)

    @property
    def span(self) -> int:
        return self.until - self.year + 1 if self.year and self.until else 1

    @property
    def pages(self) -> int:
        return sum(document.page_count for document in self.documents)

    @property
    def accepted(self) -> int:
        return self.enacted[Act.Status.ACCEPTED]

    @property
    def undecided(self) -> int:
        return self.enacted[Act.Status.PROPOSED] + self.enacted[Act.Status.DEFERRED]

    @property
    def acts(self) -> int:
        return self.accepted + self.undecided


def coverage(corpus: Corpus) -> list[Year]:
    years: dict[int | None, Year] = {}
    _add_documents(corpus, years)
    dated = sorted(year for year in years if year is not None)
    acts = corpus.acts.offered().values_list("year", "status").annotate(count=Count("pk"))
    for year, status, count in acts:
        years.setdefault(year, Year(year)).enacted[status] = count
    links = Evidence.objects.counted().filter(act__corpus=corpus, act__status__in=Act.OFFERED)
    for year, count in links.values_list("document__year").annotate(n=Count("act", distinct=True)):
        years.setdefault(year, Year(year)).cited = count
    for year in range(dated[0], dated[-1] + 1) if dated else ():
        row = years.setdefault(year, Year(year))
        row.warnings = _warnings(year, years)
    return _joined(sorted(years.values(), key=lambda row: (row.year is None, row.year)))


def _add_documents(corpus: Corpus, years: dict[int | None, Year]) -> None:
    pages = Page.objects.filter(document__corpus=corpus, state__in=UNREAD)
    unread = dict(pages.values_list("document").annotate(count=Count("pk")))
    parts = RunDocument.objects.filter(run__corpus=corpus, revision=F("document__revision"))
    done = set(parts.filter(state=RunDocument.State.DONE).values_list("document", flat=True))
    failures = failures_of(corpus.documents.all())
    for document in corpus.documents.exclude(status=Document.Status.WITHDRAWN).order_by("name"):
        row = years.setdefault(document.year, Year(document.year))
        row.documents.append(document)
        if count := unread.get(document.pk):
            row.problems.append(Problem(document, f"{count} unread page{'s' * (count > 1)}"))
        if document.status != Document.Status.READY:
            row.problems.append(Problem(document, document.get_status_display().lower()))
            continue
        row.extracted |= document.pk in done
        if failure := failures.get(document.pk):
            row.problems.append(Problem(document, "extraction failed", failure))
        elif document.pk not in done:
            row.problems.append(Problem(document, "not extracted"))


def _warnings(year: int, years: dict[int | None, Year]) -> list[str]:
    row = years[year]
    if not row.documents:
        return ["No document"]
    if not row.extracted:
        return []
    others = [n for n, other in years.items() if n is not None and n != year and other.extracted]
    near = [years[n] for n in sorted(others, key=lambda n: (abs(n - year), n))[:NEIGHBOURS]]
    warnings = []
    if near and row.pages < LOW * median(other.pages for other in near):
        warnings.append("Few pages")
    if not row.cited:
        warnings.append("Quiet: its documents gave no act")
    elif near and row.cited < LOW * median(other.cited for other in near):
        warnings.append("Quiet: its documents gave few acts")
    # A year's acts are mostly reported in the next year's documents.
    elif not row.acts and year + 1 in others:
        warnings.append("Quiet: no act enacted")
    return warnings


def _joined(rows: list[Year]) -> list[Year]:
    joined: list[Year] = []
    for row in rows:
        if joined and not any(each.documents or each.acts for each in (joined[-1], row)):
            joined[-1].until = row.year
        else:
            joined.append(row)
    return joined
