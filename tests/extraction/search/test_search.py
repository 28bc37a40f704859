"""What a search finds, on whichever database the tests run."""

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from extraction.corpora import create_corpus
from extraction.models import Reading
from extraction.parsing.cleaned_text import RUNNING
from extraction.search.hits import SCREENFUL, search
from extraction.search.index import index_document, rebuild_index
from extraction.search.query import Query, words
from tests.factories import make_document


def indexed(corpus, *pages, **details):
    document = make_document(corpus, *pages, **details)
    index_document(document)
    return document


def found(corpus, typed, **filters):
    hits = search(corpus, Query.parse(typed), **filters).hits
    return [(hit.page.document.year, hit.page.number) for hit in hits]


def test_words_may_stand_anywhere_but_a_phrase_stands_together(corpus):
    indexed(corpus, "A tax on income.", "The income\ntax fell.", "Income rose.", "Income taxes.")
    assert found(corpus, "income TAX") == [(1965, 1), (1965, 2)]
    assert found(corpus, '"income tax"') == found(corpus, "“income tax”") == [(1965, 2)]
    assert found(corpus, '"income tax*"') == [(1965, 2), (1965, 4)]
    assert found(corpus, '"income tax" fell') == [(1965, 2)]


@pytest.mark.parametrize(
    ("typed", "marked"),
    [
        ("impot", "Impôt"),
        ("SOCIÉTÉS", "societes"),
        ("fiscal", "ﬁscal"),
        ("strasse", "Straße"),
        ("$1,500", "1,500"),
        ("anti-inflation", "anti-inflation"),
        ("cafe", "cafe\u0301"),
        ("所得税", "所得税"),
        ("आयकर", "आयकर"),
        ("or NOT", "or not"),
        ("3", "3"),
    ],
)
def test_spelling_is_folded_and_the_snippet_marks_the_pages_own_words(corpus, typed, marked):
    text = (
        "Impôt, societes, ﬁscal Straße $1,500 anti-inflation cafe\u0301 个人所得税法 आयकर or not 3½"
    )
    indexed(corpus, text, "1 thing, 500 others")
    (hit,) = search(corpus, Query.parse(typed)).hits
    assert [piece for piece, matches in hit.snippet if matches] == [marked]
    assert "".join(piece for piece, _ in hit.snippet) == text


def test_a_snippet_shows_where_the_words_meet(corpus):
    indexed(corpus, "duty " + "filler " * 90 + "the harbour duty ended " + "filler " * 90)
    (hit,) = search(corpus, Query.parse("duty harbour")).hits
    assert ("harbour duty", True) in hit.snippet
    assert len("".join(piece for piece, _ in hit.snippet)) < 260


def test_any_query_is_text(corpus):
    indexed(corpus, "The tax and the duty.")

    @settings(max_examples=150, suppress_health_check=list(HealthCheck))
    @given(
        st.lists(
            st.sampled_from([*"\"'*():^-+&|!\\%{} \0", "tax", "AND", "NEAR", "<->", "words:"])
            | st.text(max_size=3)
        ).map("".join)
    )
    def check(typed):
        terms = Query.parse(typed).terms
        held = bool(terms) and all(Query((t,)).spans("The tax and the duty.") for t in terms)
        assert bool(found(corpus, typed)) == held

    check()
    assert found(corpus, "x" * 5000) == found(corpus, "ﷺ" * 500) == []


def test_hits_come_by_year_and_years_filter_them(corpus):
    for year in (1970, 1950, None, 1960):
        indexed(corpus, f"tax of {year}", year=year)
    assert [year for year, _ in found(corpus, "tax")] == [None, 1950, 1960, 1970]
    assert found(corpus, "tax", first_year=1960) == [(1960, 1), (1970, 1)]
    assert found(corpus, "tax", last_year=1960) == [(1950, 1), (1960, 1)]


def test_screenfuls_give_every_hit_once_in_the_same_few_queries(corpus):
    indexed(corpus, *[f"tax {n}" for n in range(SCREENFUL + 2)])
    with CaptureQueriesContext(connection) as queries:
        first = search(corpus, Query.parse("tax"))
    rest = search(corpus, Query.parse("tax"), start=first.more)
    assert [hit.page.number for hit in first.hits + rest.hits] == list(range(1, SCREENFUL + 3))
    assert (rest.more, len(queries)) == (None, 2)


def test_other_corpora_and_removed_documents_are_not_searched(corpus):
    indexed(create_corpus(name="other", country="US"), "tax elsewhere")
    document = indexed(corpus, "tax here")
    assert found(corpus, "tax", start=1) == [(1965, 1)]
    assert found(corpus, str(document.pk + 1000)) == found(corpus, "elsewhere") == []
    corpus.documents.update(status="withdrawn")
    assert found(corpus, "tax") == []


def test_the_index_follows_a_new_reading_new_cuts_and_a_new_year(corpus):
    document = indexed(corpus, "HEAD the levy", "garbage")
    Reading.objects.filter(page__number=2).update(current=False)
    document.pages.get(number=2).readings.create(number=2, source="ocr", text="the excise")
    index_document(document, [2])
    assert (found(corpus, "excise"), found(corpus, "garbage")) == ([(1965, 2)], [])
    Reading.objects.filter(page__number=1).update(cuts=[(0, 4, RUNNING)])
    corpus.documents.update(year=1980)
    index_document(document)
    assert found(corpus, "head") == found(corpus, "levy", last_year=1979) == []
    assert found(corpus, "levy") == [(1980, 1)]


def test_an_imported_file_is_searchable_as_cleaned(corpus, tmp_path, transactional_db):
    path = tmp_path / "report_1965.txt"
    path.write_text("The Congress lowered the corpo-\nration income\ntax last spring.\n")
    call_command("import_documents", str(path))
    assert found(corpus, '"corporation income tax"') == [(1965, 1)]


def test_the_index_can_be_rebuilt(corpus):
    make_document(corpus, "never indexed")
    indexed(corpus, "indexed once", year=1970)
    rebuild_index()
    assert found(corpus, "indexed") == [(1965, 1), (1970, 1)]


def test_the_longest_page_allowed_is_indexed(corpus):
    text = " ".join(f"w{n:x}" for n in range(80_000))[:500_000]
    indexed(corpus, text)
    assert found(corpus, words(text)[20_000]) == [(1965, 1)]
