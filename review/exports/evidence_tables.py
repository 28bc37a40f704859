"""The exports of documents, pages, acts and passages."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from django.db.models import QuerySet

from extraction.ingest.progress import states_of
from extraction.lexicon.effects import Effect
from extraction.models import Corpus, Document, Reading
from extraction.parsing.cleaned_text import CleanedText, flatten
from extraction.spreadsheets.writer import Cell, Column, Table
from review.acts.evidence import Citation, citations
from review.coding.citations import page_citation
from review.coding.effects import effects_of
from review.decisions.derived_columns import batches
from review.models import Act, Verdict

Rows = Iterator[Sequence[Cell]]

DOCUMENT = Column("document", "string", "Name of the imported file.")
SHA256 = Column("sha256", "string", "SHA-256 of the imported file.")
COUNTRY = Column("country", "string", "Code of the corpus's country.")
PAGE = Column("page", "integer", "Page, counted from 1 in the file.")
PAGE_LABEL = Column("page_label", "string", "Number printed on the page. Empty when unsure.")
ACT_ID = Column("act_id", "string", "Identifier of the act. It is opaque and never reused.")
ACT_NAME = Column("act_name", "string", "Name of the act.")
ACT_YEAR = Column("year", "integer", "Year of enactment.")

DOCUMENTS = (
    DOCUMENT,
    Column("title", "string", "Title of the document."),
    Column("year", "integer", "Year of publication."),
    COUNTRY,
    Column("language", "string", "Code of the document's language."),
    Column("pages", "integer", "Number of pages."),
    SHA256,
    Column("status", "string", "One of reading, needs_year, ready, failed and withdrawn."),
    Column("metadata", "string", "Fields captured by the reading rules, as JSON."),
    Column("kind", "string", "Kind of document."),
    Column("source_url", "string", "Where the file came from."),
    Column("error", "string", "Why the file could not be read."),
    Column(
        "extraction",
        "string",
        "One of unextracted, extracting, extraction_failed, outdated and extracted. "
        "Empty unless the status is ready.",
    ),
    Column("extraction_error", "string", "The pages on which extraction failed, and why."),
)
PAGES = (
    DOCUMENT,
    PAGE,
    PAGE_LABEL,
    Column("source", "string", "Where the text came from: text, ocr or none."),
    Column("text", "string", "Cleaned text of the page, with its footnotes last."),
    SHA256,
)
ACTS = (
    ACT_ID,
    COUNTRY,
    ACT_NAME,
    ACT_YEAR,
    Column("status", "string", "One of proposed, accepted, rejected, deferred and set_aside."),
    Column("aliases", "string", "Other names that documents give the act."),
    Column("passages", "integer", "Number of passages that are evidence for the act."),
    Column("sources", "string", "Documents and pages of those passages."),
    Column("confidence", "number", "The extractor's confidence, from 0 to 1."),
    Column("agreement", "number", "Share of a model's samples that found the act."),
    Column(
        "review_state",
        "string",
        "How far review has come. One of " + ", ".join(Act.ReviewState.values) + ".",
    ),
    Column("reviewed_by", "string", "Who gave the verdicts."),
    Column("reviewed_at", "datetime", "When the latest verdict was given, in UTC."),
    Column("package", "string", "Budget or other package that the measure is part of."),
    Column("announced", "boolean", "Whether the documents only announce the measure."),
    Column(
        "instrument",
        "string",
        "What the act changes, as in shocks: by its shocks once it is coded, and until then as the "
        "extractor read it. Empty if unknown, or if it changes both taxes and spending.",
    ),
    Column(
        "direction",
        "integer",
        "1 if the act raises the budget balance, -1 if it lowers it, from the same source. "
        "Empty if unknown or mixed.",
    ),
)
PASSAGES = (
    ACT_ID,
    ACT_NAME,
    ACT_YEAR,
    Column("status", "string", "The act's status, or set_aside if the passage itself is."),
    DOCUMENT,
    Column("document_year", "integer", "Year of the document."),
    PAGE,
    Column("last_page", "integer", "Page on which the passage ends."),
    PAGE_LABEL,
    Column("text", "string", "The document's own words."),
    Column("url", "string", "Path of the page in Shockbook, with the passage highlighted."),
    SHA256,
    Column("reason", "string", "Why the passage was set aside, or its act rejected."),
)


def _documents(corpus: Corpus, everything: bool) -> list[Document]:
    documents = corpus.documents.all()
    if not everything:
        documents = documents.exclude(status=Document.Status.WITHDRAWN)
    # Sorted here, since databases differ in how they order text and missing values.
    return sorted(documents, key=lambda document: (document.name, document.sha256))


def documents_table(corpus: Corpus, everything: bool = False) -> Table:
    states = {state.document.pk: state for state in states_of(corpus.documents.all())}
    rows = (
        (
            *(
                d.name,
                d.title,
                d.year,
                corpus.country,
                d.language,
                d.page_count,
                d.sha256,
                d.status,
            ),
            json.dumps(d.metadata, ensure_ascii=False, sort_keys=True),
            *(d.kind, d.source_url, d.error),
            states[d.pk].key if d.status == Document.Status.READY else "",
            str(states[d.pk].failure or ""),
        )
        for d in _documents(corpus, everything)
    )
    return Table("documents", DOCUMENTS, rows)


def pages_table(corpus: Corpus, everything: bool = False) -> Table:
    def rows() -> Rows:
        for document in _documents(corpus, everything):
            readings = Reading.objects.current_of(document)
            texts = {page.number: page for page in readings.texts()}
            sources = dict(readings.values_list("page__number", "source"))
            for number, label in document.pages.order_by("number").values_list("number", "label"):
                text = flatten(CleanedText([texts[number]]).text) if number in texts else ""
                source = sources.get(number, Reading.Source.NONE.value)
                yield document.name, number, label, source, text, document.sha256

    return Table("pages", PAGES, rows())


def _cited(corpus: Corpus, everything: bool) -> Iterator[tuple[Act, list[Citation], list[Verdict]]]:
    """Yields each act with its citations and visible verdicts, by year and name.

    Acts of one name and year are ordered by their passages, so that random ids do not decide.
    """
    acts: QuerySet[Act] = corpus.acts.live()
    if not everything:
        acts = acts.filter(status=Act.Status.ACCEPTED)

    def title(act: Act) -> tuple[int, str, str]:
        return act.year or 0, act.name.casefold(), act.name

    def loaded() -> Iterator[tuple[Act, list[Citation], list[Verdict]]]:
        for part in batches((title(act), act.pk, act) for act in acts):
            batch = [act for *_, act in part]
            cited, verdicts = citations(batch), defaultdict(list)
            for verdict in (
                Verdict.objects.filter(act__in=batch).select_related("by").order_by("at")
            ):
                verdicts[verdict.act_id].append(verdict)
            for act in batch:
                blind = act.review_state == Act.ReviewState.AWAITING_SECOND
                yield act, cited[act.pk], [] if blind else verdicts[act.pk]

    for _, same_title in groupby(loaded(), key=lambda row: title(row[0])):
        yield from sorted(same_title, key=lambda row: ([c.quote.order for c in row[1]], row[0].pk))


def acts_table(corpus: Corpus, everything: bool = False) -> Table:
    def rows() -> Rows:
        effects = effects_of(corpus)
        for act, cited, verdicts in _cited(corpus, everything):
            sources = (page_citation(c.quote.document, c.quote.page) for c in cited if c.counts)
            # An act with no confidence was added by a reviewer, which is a first verdict.
            blind = act.review_state == Act.ReviewState.AWAITING_SECOND
            yield (
                *(act.pk, corpus.country, act.name, act.year, act.status, "; ".join(act.aliases)),
                act.passage_count,
                "; ".join(dict.fromkeys(sources)),
                None if blind or act.confidence is None else round(act.confidence, 3),
                None if blind or act.agreement is None else round(act.agreement, 3),
                act.review_state,
                "; ".join(dict.fromkeys(verdict.who for verdict in verdicts)),
                verdicts[-1].at if verdicts else None,
                act.package,
                act.announced,
                *effects.get(act.pk, Effect()),
            )

    return Table("acts", ACTS, rows())


def passages_table(corpus: Corpus, everything: bool = False) -> Table:
    def rows() -> Rows:
        for act, cited, verdicts in _cited(corpus, everything):
            rejected = act.status == Act.Status.REJECTED
            verdict = verdicts[-1].reason.replace("_", " ") if rejected else ""
            for citation in cited:
                if citation.counts or everything:
                    quote, document = citation.quote, citation.quote.document
                    status = act.status if citation.counts else Act.Status.SET_ASIDE.value
                    yield (
                        *(act.pk, act.name, act.year, status, document.name, document.year),
                        *(quote.page, quote.last_page, quote.page_label, quote.text, quote.url),
                        *(document.sha256, citation.reason or verdict),
                    )

    return Table("passages", PASSAGES, rows())
