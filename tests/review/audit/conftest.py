"""A report with one act found, one missed and one set aside, and an audit of it."""

import pytest

from extraction.passages import passages_at
from extraction.set_aside import SetAside
from review.audit.draw import start_audit
from tests.factories import make_document, make_run, mention, place_of, work

FOUND = "The Harbour Duty Act of 1964 cut the duty by half."
MISSED = "A law enacted in May raised the tax on salt."
OLD = "The Window Tax Act of 1920 is long gone."
PAGES = [FOUND, MISSED, OLD, "Taxes are a large part of income.", "The harvest was good.", ""]
URL = "/c/default/audits/"


@pytest.fixture
def document(corpus):
    document = make_document(corpus, *PAGES)
    make_run(
        document,
        mention("Harbour Duty Act of 1964", 1964, FOUND),
        mention("Window Tax Act of 1920", 1920, OLD, set_aside=SetAside.RETROSPECTIVE),
    )
    return document


def drawn(corpus, by, size=10, seed=1):
    audit = start_audit(corpus=corpus, size=size, seed=seed, by=by)
    work()
    audit.refresh_from_db()
    return audit


@pytest.fixture
def audit(corpus, document, reviewer):
    return drawn(corpus, reviewer)


@pytest.fixture
def passage(document):
    return passages_at(document, [place_of(document, MISSED)]).popitem()[1]
