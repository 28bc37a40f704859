"""Small corpora made straight in the database, for tests of what comes after extraction."""

import hashlib
from dataclasses import replace

from config.models import User
from extraction.extractors.base import Located, Mention
from extraction.jobs import queue
from extraction.mentions import store_mentions
from extraction.models import Document, Reading, Run
from extraction.parsing.cleaned_text import Place
from extraction.passages import with_pages
from extraction.runs.editions import EDITION

PASSWORD = "a long test password"


def make_user(name, corpus=None, role=None, **fields):
    user = User.objects.create_user(name, password=PASSWORD, **fields)
    if corpus:
        corpus.memberships.create(user=user, role=role)
    return user


def make_document(corpus, *pages, year=1965, name=None, language="en"):
    """A text document, stored and read, with these pages."""
    content = "\f".join(pages).encode()
    document = corpus.documents.create(
        sha256=hashlib.sha256(content).hexdigest(),
        name=name or f"report_{year}.txt",
        format=Document.Format.TEXT,
        size=len(content),
        status=Document.Status.READY,
        page_count=len(pages),
        title=f"Report {year}",
        year=year,
        language=language,
    )
    document.path.parent.mkdir(parents=True, exist_ok=True)
    document.path.write_bytes(content)
    for number, text in enumerate(pages, 1):
        document.pages.create(number=number).readings.create(source="text", text=text)
    return document


def place_of(document, words):
    """Where these words first stand in the document's stored text."""
    page = next(page for page in Reading.objects.current_of(document).texts() if words in page.text)
    start = page.text.index(words)
    return Place(page.number, start, page.number, start + len(words))


def mention(name, year, *quotes, confidence=0.9, **fields):
    """A mention for `make_run`, which finds its quotes in the document."""
    return Mention(name, year, quotes, confidence, **fields)


def make_run(document, *mentions, extractor="builtin", edition=EDITION):
    """A finished run that found these mentions, with the acts filed."""
    run = Run.objects.create(
        corpus=document.corpus, extractor=extractor, edition=edition, state="done"
    )
    readings = list(with_pages().current_of(document).order_by("page__number"))
    part = run.documents.create(document=document, revision=document.revision, state="done")
    chunk = part.chunks.create(
        first_page=1, last_page=len(readings), readings=[r.pk for r in readings], state="done"
    )
    located = [
        replace(m, passages=tuple(Located(place_of(document, q), m.confidence) for q in m.passages))
        for m in mentions
    ]
    store_mentions(chunk, readings, located)
    work()
    return run


def make_act(corpus, name="Harbour Duty Act of 1964", year=1964, passages=1):
    """A proposed act, from a document of its own with a passage on each page."""
    pages = [f"The {name} cut the rate by {n} percent." for n in range(1, passages + 1)]
    document = make_document(corpus, *pages, year=year + 1)
    make_run(document, mention(name, year, *pages))
    return document.evidence.first().act


def work():
    """Do every job that is due, as the worker would."""
    while queue.work_next():
        pass
