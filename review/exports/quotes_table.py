"""The export of each act's ranked quotes."""

from django.db.models import QuerySet

from extraction.models import Corpus
from extraction.spreadsheets.writer import Column, Table
from review.exports.evidence_tables import (
    ACT_ID,
    ACT_NAME,
    ACT_YEAR,
    DOCUMENT,
    PAGE,
    PAGE_LABEL,
    Rows,
)
from review.models import Act
from review.quotes.lists import QuoteFinder

QUOTES = (
    ACT_ID,
    ACT_NAME,
    ACT_YEAR,
    Column("field", "string", "What the quote may answer: motive, size or date."),
    Column("rank", "integer", "Its place in the act's list for that field, from 1."),
    DOCUMENT,
    PAGE,
    Column("last_page", "integer", "Page on which the quote ends."),
    PAGE_LABEL,
    Column("text", "string", "The document's own words."),
    Column("url", "string", "Path of the page in Shockbook, with the quote highlighted."),
)


def quotes_table(corpus: Corpus, everything: bool) -> Table:
    acts = corpus.acts.offered()
    chosen = acts if everything else acts.filter(status=Act.Status.ACCEPTED)
    return Table("quotes", QUOTES, quote_rows(corpus, chosen))


def quote_rows(corpus: Corpus, acts: QuerySet[Act]) -> Rows:
    finder = QuoteFinder(corpus)
    for act in acts.order_by("year", "name", "pk"):
        for question, quotes in finder.ranked(act).items():
            for rank, quote in enumerate(quotes, 1):
                yield (
                    *(act.pk, act.name, act.year, question.value, rank, quote.document.name),
                    *(quote.page, quote.last_page, quote.page_label, quote.text, quote.url),
                )
