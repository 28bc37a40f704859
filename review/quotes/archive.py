"""A corpus as the ranking sees it: its documents, its search index and an act's passages."""

from collections.abc import Collection
from functools import cached_property

from django.db.models import QuerySet

from extraction.extractors.base import DocumentInfo
from extraction.models import Corpus, Document, Reading
from extraction.parsing.cleaned_text import PageText, Place
from extraction.passages import Anchor, Quoter
from extraction.search.hits import pages_with
from review.models import Act, Evidence
from review.quotes.choosing import Chosen
from review.quotes.search import Mark, PageKey, Subject, years_around

_PLACE = [f"passage__{field}" for field in Place._fields]


class StoredArchive:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus

    @cached_property
    def stored(self) -> dict[int, Document]:
        """The documents that can be quoted, by id. Every installation orders them alike."""
        ready = self._corpus.documents.filter(status=Document.Status.READY).order_by("sha256")
        return {document.pk: document for document in ready.defer("metadata", "notes")}

    @cached_property
    def documents(self) -> dict[int, DocumentInfo]:
        return {pk: source_of(document) for pk, document in self.stored.items()}

    def pages_with(self, word: str, years: range) -> list[PageKey]:
        return [key for key in pages_with(self._corpus, word, years) if key[0] in self.stored]

    def pages(self, document: int, numbers: Collection[int]) -> list[PageText]:
        readings = Reading.objects.current_of(self.stored[document])
        return readings.filter(page__number__in=numbers).texts()

    def anchors(self, chosen: Collection[Chosen]) -> dict[Chosen, Anchor]:
        readings = Reading.objects.filter(
            current=True,
            page__document__in={one.document for one in chosen},
            page__number__in={n for one in chosen for n in (one.place.page, one.place.last_page)},
        )
        rows = readings.values_list("page__document", "page__number", "number")
        numbers = {(document, page): number for document, page, number in rows}
        return {
            Chosen(pk, place): Anchor(place, numbers[pk, place.page], numbers[pk, place.last_page])
            for pk, place in chosen
        }


def source_of(document: Document) -> DocumentInfo:
    details = document.title, document.year or 0, document.month, document.language or "en"
    return DocumentInfo(*details, last_page=document.page_count)


def links_of(act: Act) -> QuerySet[Evidence]:
    """Returns the act's links to passages, but for those that a reviewer dropped."""
    links = act.evidence.shown().filter(passage__isnull=False)
    return links.exclude(ruling=Evidence.Ruling.DROPPED).order_by("document__sha256", *_PLACE)


def year_of(act: Act) -> int | None:
    """Returns the act's year, or else that of the first document that tells of it."""
    if act.year:
        return act.year
    dated = links_of(act).filter(document__year__isnull=False).order_by("document__year")
    years = dated.values_list("document__year", flat=True)
    return years.filter(Evidence.COUNTS).first() or years.first()


def rival_links(act: Act, year: int) -> QuerySet[Evidence]:
    years = years_around(year)
    documents = act.corpus.documents.filter(year__range=(years[0], years[-1]))
    links = Evidence.objects.counted().filter(document__in=documents, passage__isnull=False)
    return links.exclude(act=act)


def subject_of(act: Act, year: int) -> Subject:
    links = list(links_of(act).select_related("passage"))
    own = [(link.passage, "" if link.counts else link.set_aside) for link in links if link.passage]
    quoter = Quoter(passage for passage, _ in own)
    # A place in an earlier reading says nothing of where the words are in the current one.
    current = set(
        links_of(act).filter(passage__reading__current=True).values_list("passage", flat=True)
    )
    rivals = rival_links(act, year).filter(passage__reading__current=True)
    return Subject(
        [act.name, *act.aliases],
        year,
        bool(act.package),
        [(quoter.quotes([passage])[0].text, reason) for passage, reason in own],
        [Mark(act.pk, p.document_id, p.place, reason) for p, reason in own if p.pk in current],
        [
            Mark(home, document, Place(*place), "")
            for home, document, *place in rivals.values_list("home", "document", *_PLACE)
        ],
    )
