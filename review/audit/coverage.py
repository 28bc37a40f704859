"""Counts documents and acts by year, and warns where something may be missing."""

from collections import Counter
from dataclasses import dataclass, field
from statistics import median
from typing import NamedTuple

from django.db.models import Count

from extraction.ingest.progress import states_of
from extraction.models import Corpus, Document
from extraction.runs.failures import Failure
from review.models import Act, Evidence

NEIGHBOURS = 6
"""The number of nearest extracted years that a year is compared with."""
LOW = 1 / 3
"""A year stands out when it has less than this share of its neighbours' median."""


class Problem(NamedTuple):
    document: Document
    label: str
    failure: Failure | None = None


@dataclass
class Year:
    """One year, or a run of empty years. `year` is None for documents and acts without one."""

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
    for row in years.values():
        # A year must not be called quiet while some of its pages were refused, or failed.
        row.extracted &= not any(problem.failure for problem in row.problems)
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
    documents = corpus.documents.exclude(status=Document.Status.WITHDRAWN).order_by("name")
    for state in states_of(documents):
        document = state.document
        row = years.setdefault(document.year, Year(document.year))
        row.documents.append(document)
        unread = state.unread + state.awaiting_ocr
        for count, what in ((unread, "unread"), (state.partly_read, "partly unread")):
            if count:
                row.problems.append(Problem(document, f"{count} {what} page{'s' * (count > 1)}"))
        if document.status != Document.Status.READY:
            row.problems.append(Problem(document, document.get_status_display().lower()))
            continue
        done = state.extracted == document.revision
        # A year must not be called quiet for want of rules for its language.
        row.extracted |= done and not (state.lacks_rules and bool(document.language))
        if state.lacks_rules:
            label = state.language_label
            row.problems.append(Problem(document, label[0].lower() + label[1:]))
        if state.failure:
            row.problems.append(Problem(document, "extraction failed", state.failure))
        elif not done:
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
