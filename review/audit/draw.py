"""Draws an audit: finds the pages that yielded no act, sorts them into strata and samples them."""

from collections import defaultdict
from collections.abc import Iterator

from django.db import transaction
from django.db.models import Max

from extraction.access import User
from extraction.errors import Refused
from extraction.extractors.screening import NEAR, Screened, screen
from extraction.jobs import queue
from extraction.lexicon.countries import Language, load_language
from extraction.lexicon.patterns import fold
from extraction.models import Corpus, Document, Page, Reading, RunDocument
from extraction.parsing.cleaned_text import CleanedText, PageText, flatten
from extraction.runs.failures import pages_unread
from extraction.set_aside import SetAside
from review.audit.stratified import RATES, allocate, lot
from review.models import Act
from review.models.audits import Audit, AuditPage, Stratum

SIZES = range(10, 1001)
SEEDS = range(1_000_000_000)
UNREAD = (Page.State.UNREAD, Page.State.AWAITING_OCR)
ENDED = (RunDocument.State.DONE, RunDocument.State.FAILED)


def next_number(corpus: Corpus) -> int:
    return (corpus.audits.aggregate(last=Max("number"))["last"] or 0) + 1


@transaction.atomic
def start_audit(
    *, corpus: Corpus, size: int, seed: int, by: User, number: int | None = None
) -> Audit:
    """Creates an audit and queues its draw, which has to read every page.

    `number` is the one that this person expects it to get. Asking again returns the same audit.
    """
    if size not in SIZES or seed not in SEEDS:
        raise Refused(f"An audit has {SIZES[0]} to {SIZES[-1]} pages, and a seed of 1 to 9 digits.")
    corpus.lock()
    if number and (made := corpus.audits.filter(number=number).first()):
        if (made.by, made.size, made.seed) == (by, size, seed):
            return made
        raise Refused(
            f"{made.by} has drawn audit {number} since you opened this page. "
            "Press Draw again if you want another."
        )
    parts = RunDocument.objects.filter(run__corpus=corpus)
    if not parts.filter(state__in=ENDED).exists():
        raise Refused("Extract the acts first: an audit checks what extraction missed.")
    if corpus.runs.filter(state="running").exists():
        raise Refused("An extraction is running. Draw the audit when it has ended.")
    if corpus.audits.filter(state=Audit.State.DRAWING).exists():
        raise Refused("An audit is being drawn already.")
    audit = corpus.audits.create(number=next_number(corpus), size=size, seed=seed, by=by)
    draw_audit.enqueue(corpus, [audit.pk])
    return audit


def _give_up(audit_id: int, cause: str) -> None:
    Audit.objects.filter(pk=audit_id).update(state=Audit.State.FAILED, error=cause)


@queue.task("draw_audit", queue.Priority.FILE, give_up=_give_up)
def draw_audit(audit_id: int) -> None:
    audit = Audit.objects.select_related("corpus").get(pk=audit_id)
    audit.known_acts = list(audit.corpus.acts.offered().values_list("pk", flat=True))
    frame = _frame(audit)
    if not frame:
        raise Refused("No extracted page is without an act, so there is nothing to draw.")
    audit.strata = {stratum: len(frame[stratum]) for stratum in Stratum}
    drawn = []
    rates = dict(zip(Stratum, RATES, strict=True))
    for stratum, count in allocate(audit.strata, rates, audit.size).items():
        pages = sorted(frame[stratum], key=lambda page: lot(audit.seed, "draw", page[0]))
        drawn += [(lot(audit.seed, "order", name), pk, stratum) for name, pk in pages[:count]]
    audit.state = Audit.State.DRAWN
    with transaction.atomic():
        if Audit.objects.filter(pk=audit_id, state=Audit.State.DRAWING).update(state=audit.state):
            audit.save()
            # Shuffled, so that the pages checked so far are a random sample too.
            AuditPage.objects.bulk_create(
                AuditPage(audit=audit, position=position, page_id=page, stratum=stratum)
                for position, (_, page, stratum) in enumerate(sorted(drawn), 1)
            )


def _frame(audit: Audit) -> dict[Stratum, list[tuple[str, int]]]:
    """Returns the sampling frame by stratum, and counts the pages left out on `audit`.

    Each page is a name that is the same in any installation, and its id.
    """
    frame = defaultdict(list)
    for document in audit.corpus.documents.exclude(status=Document.Status.WITHDRAWN):
        if not document.runs.filter(state__in=ENDED).exists():
            audit.unextracted_pages += document.page_count
            continue
        unread = pages_unread(document)
        unread.update(document.pages.filter(state__in=UNREAD).values_list("number", flat=True))
        audit.unread_pages += len(unread)
        ids = dict(document.pages.values_list("number", "pk"))
        for number, stratum in _strata(document):
            if number not in unread:
                frame[stratum].append((f"{document.sha256}:{number}", ids[number]))
    return frame


def _strata(document: Document) -> Iterator[tuple[int, Stratum]]:
    """Yields the number and stratum of each page that has text but no evidence for an act."""
    yielded: set[int | None] = set()
    doubted: set[int | None] = set()
    for link in document.evidence.exclude(passage=None).select_related("act", "passage"):
        numbers = (link.passage.page, link.passage.last_page) if link.passage else ()
        if link.counts and link.act.status in Act.OFFERED:
            yielded.update(numbers)
        elif link.set_aside != SetAside.CONTENTS:
            doubted.update(numbers)
    pages = [
        page
        for page in Reading.objects.current_of(document).texts()
        if page.text.strip() and page.number not in yielded
    ]
    code = document.language or "en"
    # An extractor that reads every page screens none, so the screen is applied here as well.
    screened = set(screen(pages, code))
    for skipped in document.runs.filter(state__in=ENDED).values_list("screened", flat=True):
        screened |= {int(number) for number, why in skipped.items() if why != Screened.BLANK}
    language = load_language(code)
    for page in pages:
        if page.number in doubted:
            yield page.number, Stratum.LIKELY
        elif page.number in screened:
            yield page.number, Stratum.SCREENED
        else:
            yield (
                page.number,
                Stratum.LIKELY if _suggests_an_act(page, language) else Stratum.POSSIBLE,
            )


def _suggests_an_act(page: PageText, language: Language) -> bool:
    """Returns whether words of enactment are near words of taxing or spending."""
    text = fold(flatten(CleanedText([page]).text))
    fiscal = language.pattern("tax", "spending")
    return any(
        fiscal.search(text, max(hit.start() - NEAR, 0), hit.end() + NEAR)
        for hit in language.pattern("enacted").finditer(text)
    )
