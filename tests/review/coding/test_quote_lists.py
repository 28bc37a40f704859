"""The coding screen's lists of quotes, its search, and the buttons of a selection."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from lxml import html

from extraction.search.index import index_document
from review.acts.decisions import judge_acts
from review.coding.citations import CitationIndex
from tests.factories import make_document, make_run, mention
from tests.review.coding.coders import accepted_act, code, fix_lists, url_of

ENACTED = "The Salt Act of 1964, signed on March 3, 1964, cut the salt tax by $2 billion a year."


@pytest.fixture
def act(corpus, reviewer):
    index_document(document := make_document(corpus, ENACTED))
    make_run(document, mention("Salt Act of 1964", 1964, ENACTED))
    judge_acts(acts=[act := corpus.acts.get()], value="accepted", by=reviewer)
    return act


@pytest.fixture
def get(act, reviewer, client_of):
    client = client_of(reviewer)

    def fetch(path="", **query):
        response = client.get(url_of(act) + path, query)
        assert response.status_code == 200
        return html.fromstring(response.text)

    return fetch


def words(page):
    return page.xpath(".//*[@data-token]/@data-words")


def test_the_screen_opens_before_its_quotes_are_found(get, monkeypatch):
    fix_lists(monkeypatch)
    monkeypatch.setattr("review.views.coding.ready_quotes", lambda act: None)
    lists = get().get_element_by_id("lists")
    assert "Finding quotes" in lists.text_content()
    assert lists.get("hx-get").endswith("/quotes/")
    for page in (get("quotes/"), get(lists.find(".//a").get("href") + "=")):
        assert [h.text for h in page.xpath("//section/h2")] == ["Why", "How much", "When"]
        assert words(page.get_element_by_id("list-size")) == [ENACTED]


def test_a_list_shows_five_and_the_rest_on_request(corpus, reviewer, client_of):
    url = url_of(accepted_act(corpus, reviewer, passages=8))

    def shown(path, list_id=None):
        page = html.fromstring(client_of(reviewer).get(url + path).text)
        return words(page.get_element_by_id(list_id) if list_id else page)

    first, rest = shown("", "list-passages"), shown("quotes/?more=passages")
    assert (len(first), len(rest)) == (5, 3)
    assert shown("?quotes=all", "list-passages") == first + rest


def test_an_empty_list_says_what_to_do(get, monkeypatch):
    empty = {"motive": [], "size": [], "date": []}
    monkeypatch.setattr("review.views.coding.ready_quotes", lambda act: empty)
    assert "Search the documents" in get().get_element_by_id("list-motive").text_content()


def test_search_gives_whole_sentences_from_near_the_act_unless_widened(corpus, get):
    near = "Cheaper salt will bring lasting growth to the fishing towns."
    far = "Salt once paid for growth."
    pages = f"Prices were steady. {near[:24]}", f"{near[24:]} Wool was dear."
    index_document(make_document(corpus, *pages, f"Growth was slow. {near}", year=1962))
    index_document(make_document(corpus, far, year=1961))
    assert words(get("search/", q="salt growth")) == [near]
    assert words(get("search/", q="salt growth", all_years="on")) == [far, near]
    page = get("search/", q="fishing")
    sources = map(CitationIndex(corpus).from_token, page.xpath("//@data-token"))
    quotes = CitationIndex(corpus).quotes(list(sources))
    assert [(one.page, one.last_page, one.text) for one in quotes] == [(1, 2, near), (3, 3, near)]
    assert "All years" in get("search/", q='"paid for').text_content()


def test_search_divides_a_long_table_and_goes_on_to_further_pages(corpus, get):
    table = "\n".join(f"dues on cargo {n} 12.5 13.5" for n in range(90))
    pages = [f"Kelp was taxed in port {n}." for n in range(25)]
    index_document(make_document(corpus, *pages, year=1963))
    index_document(make_document(corpus, f"{table}\nherring 4.5 5.5\n{table}", year=1964))
    [row] = words(get("search/", q="herring"))
    assert "herring 4.5 5.5" in row
    assert len(row) <= 700
    first = get("search/", q="kelp")
    further = first.xpath("//li/button/@hx-get")[0].partition("?")[2]
    start = dict(part.split("=") for part in further.split("&"))
    assert words(first) + words(get("search/", **start)) == pages


def test_a_selection_offers_its_own_figures(corpus, get):
    text = "In May 1975 and on 1 July, when unemployment was 9 percent, it cost $3 billion. " * 10
    key = make_document(corpus, text, year=1976).key
    page = get("selection/", document=key, at="1.1.0-1.1.79")
    assert set(page.xpath("//*[@data-answers!='motive']/button/@data-value")) == {
        *("1975-05", "1964-07-01", "3")
    }
    assert "at most 700" in get("selection/", document=key, at="1.1.0-1.1.790").text_content()
    assert not words(get("selection/", document=key, at="9.1.0-9.1.5"))


@pytest.mark.parametrize(
    ("text", "year", "values"),
    [
        ("The rise on January 1 was felt.", 1965, ["1964-01-01", "1965-01-01"]),
        ("The rise on October 1 was felt.", 1965, ["1964-10-01"]),
        ("I ask for a cut on July 1.", 1963, ["1963-07-01", "1964-07-01"]),
        ("It was passed in late March.", 1965, ["1964-03"]),
        ("It ends on February 29.", 1963, ["1964-02-29"]),
        ("It was signed in November 2010.", 2011, ["2010-11-XX"]),
        ("May it last.", 1965, []),
    ],
)
def test_a_date_is_offered_in_each_year_that_it_may_mean(corpus, get, text, year, values):
    key = make_document(corpus, text, year=year).key
    page = get("selection/", document=key, at=f"1.1.0-1.1.{len(text)}")
    assert page.xpath("//button[@data-field='date_signed']/@data-value") == values


def test_a_foreign_sum_is_not_taken_for_the_countrys_own(corpus, reviewer, act, get):
    text = "It cost £3 billion, or 4 billion euros, or $5 billion."
    key = make_document(corpus, text).key
    page = get("selection/", document=key, at=f"1.1.0-1.1.{len(text)}")
    *foreign, own = page.xpath("//button[@data-field='figures'][not(@data-sign)]/@data-value")
    assert (foreign, own) == (["£3 billion", "4 billion euros"], "5")
    for figures in foreign:
        assert "is not in USD" in code(reviewer, act, 422, figures=figures)


def test_search_gives_a_sentence_for_each_term_if_none_has_all(corpus, get):
    both = ["Banks lost a billion.", "The Kelp Relief Act helped."]
    index_document(make_document(corpus, " ".join([*both, "Farms lost a billion too."])))
    assert words(get("search/", q='"Kelp Relief Act" billion')) == both


def test_the_screens_queries_do_not_grow_with_the_corpus(corpus, reviewer, get):
    def queries(years):
        for year in years:
            code(reviewer, accepted_act(corpus, reviewer, f"Toll Act of {year}", year))
        get(quotes="")
        with CaptureQueriesContext(connection) as made:
            get()
        return len(made)

    assert queries(range(1970, 1972)) == queries(range(1972, 1984))
