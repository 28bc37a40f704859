"""A corpus that an earlier edition of builtin extracted is told so, and redone only if asked."""

import pytest

from extraction.runs.editions import EDITION, redoable
from extraction.runs.lifecycle import start_run
from tests.factories import make_document, make_run, mention, work

PAGES = ["/c/default/documents/", "/c/default/runs/", "/c/default/review/"]
JUNK, WORDS = "Fair Weather Act of 1964", "The weather stayed mild."


@pytest.fixture
def earlier(corpus):
    document = make_document(corpus, WORDS)
    make_run(document, mention(JUNK, 1964, WORDS), edition=1)
    return document


def names(corpus):
    return [act.name for act in corpus.acts.live()]


@pytest.mark.parametrize("page", PAGES)
def test_everyone_is_told_and_an_administrator_has_the_button(
    earlier, viewer, reviewer, administrator, client_of, page
):
    for user in (viewer, reviewer, administrator):
        text = client_of(user).get(page).text
        assert "An earlier built-in extractor read 1 document" in text
        assert ('name="redo"' in text) == (user == administrator)
    make_run(earlier)
    assert "An earlier built-in" not in client_of(administrator).get(page).text


def test_the_button_redoes_those_documents_once(
    corpus, earlier, viewer, reviewer, stranger, administrator, client_of
):
    make_run(make_document(corpus, "Nothing happened.", year=1966))
    people = viewer, reviewer, stranger, administrator, administrator
    codes = []
    for user in people:
        codes.append(client_of(user).post(PAGES[1], {"redo": ""}).status_code)
        work()
    assert codes == [403, 403, 404, 302, 200]
    run = corpus.runs.get(started_by=administrator)
    assert (run.edition, run.documents.get().document) == (EDITION, earlier)
    assert JUNK not in names(corpus)


def test_the_command_redoes_nothing_unless_asked(corpus, earlier, extract):
    make_document(corpus, "Nothing happened.", year=1966)
    for _ in range(2):
        assert "earlier builtin extracted: 1." in extract()
    assert names(corpus) == [JUNK]
    assert "earlier builtin" not in extract("--again")
    assert JUNK not in names(corpus)


def test_an_earlier_editions_unfinished_run_takes_on_no_more(corpus, earlier, extract):
    options = {"again": False, "chunk_pages": 25, "chunk_overlap": 5, "window": 2}
    corpus.runs.update(state="failed", options=options)
    new = make_document(corpus, "Nothing happened.", year=1966)
    extract()
    assert new.runs.get().run.edition == EDITION
    assert list(redoable(corpus)) == [earlier]


def test_nobody_is_told_while_it_is_being_redone(corpus, earlier):
    start_run(corpus=corpus, again=True)
    assert not redoable(corpus)
