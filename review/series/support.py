"""The spans of time that a corpus's documents report on."""

from extraction.lexicon.countries import load_country
from extraction.models import Corpus, Document
from extraction.spreadsheets.periods import Quarter
from review.series.quarterly import Span, runs


def supported_spans(corpus: Corpus) -> list[Span]:
    """Returns the spans, each from a run of years in all of which a document was published.

    A report looks back over the four quarters before its own. A budget speech, or a document with
    no month, stands for its calendar year.
    """
    looks_back = not load_country(corpus.country).announcements_count
    documents = corpus.documents.filter(status=Document.Status.READY)
    by_year: dict[int, list[Quarter]] = {}
    for year, month in documents.values_list("year", "month").distinct():
        if year:
            first = (
                Quarter(year - 1, (month + 2) // 3) if month and looks_back else Quarter(year, 1)
            )
            by_year.setdefault(year, []).extend((first, first + 3))
    # Reports of consecutive years follow on from each other, even if the later one came out late.
    ends = (own + by_year.get(year - 1, []) for year, own in by_year.items())
    return runs(quarter for both in ends for quarter in min(both).through(max(both)))
