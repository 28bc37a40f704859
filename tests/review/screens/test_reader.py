"""The page reader's views: what is highlighted, and what a selection becomes."""

import re
from html import unescape

import pytest
from django.test import Client
from django.utils.html import strip_tags

from extraction.models import Passage, Reading
from extraction.parsing.cleaned_text import Place
from extraction.passages import passages_at, quotes
from tests.factories import make_document, place_of
from tests.review.screens.reports import LAMP, MARKUP, PAGES


def url_of(document, page=1):
    return f"/c/default/documents/{document.key}/pages/{page}/"


def link_to(document, place):
    return quotes(passages_at(document, [place]).values())[0].url


def marked(response, kind="passage"):
    marks = re.findall(f'<mark class="{kind}">(.*?)</mark>', response.text, re.DOTALL)
    return [unescape(strip_tags(mark)) for mark in marks]


@pytest.mark.parametrize(
    ("role", "reading", "adding"),
    [
        ("reviewer", 200, 200),
        ("administrator", 200, 200),
        ("viewer", 200, 403),
        ("stranger", 404, 404),
    ],
)
def test_by_role(request, corpus, client_of, role, reading, adding):
    document = make_document(corpus, *PAGES)
    client, (_, start, _, end) = client_of(request.getfixturevalue(role)), place_of(document, LAMP)
    assert Client().get(url_of(document)).status_code == 302
    assert client.get("/c/default/reader/documents/?find=19").status_code == reading
    response = client.get(url_of(document))
    assert (response.status_code, "New act" in response.text) == (reading, adding == 200)
    form = {"at": f"1.1.{start}-1.1.{end}", "name": "Lamp oil cut", "year": "1962"}
    assert (
        client.post(f"/c/default/documents/{document.key}/selection/", form).status_code == adding
    )
    assert [quote.text for quote in quotes(Passage.objects.all())] == [LAMP] * (adding == 200)


def test_a_passage_that_runs_on_is_marked_on_both_pages_but_not_in_the_running_head(
    corpus, viewer, client_of
):
    document = make_document(
        corpus, "Trade fell. The duty was", "ANNUAL REPORT\ncut by half. Rain."
    )
    Reading.objects.filter(page__number=2).update(cuts=[(0, 13, "running")])
    response = client_of(viewer).get(link_to(document, Place(1, 12, 2, 26)))
    assert marked(response) == ["The duty was", "cut by half."]


def test_a_link_still_shows_its_words_after_the_page_is_read_again(corpus, viewer, client_of):
    document = make_document(corpus, *PAGES)
    link = link_to(document, place_of(document, LAMP))
    page = document.pages.get(number=1)
    page.readings.update(current=False)
    page.readings.create(number=2, source="ocr", text="Quite other words.")
    assert marked(client_of(viewer).get(link)) == [LAMP]
    assert "Quite" in client_of(viewer).get(url_of(document)).text


def test_search_words_are_marked_and_a_pages_markup_stays_text(corpus, viewer, client_of):
    document = make_document(corpus, f"The café tax rose. No other tax did. {MARKUP}")
    response = client_of(viewer).get(url_of(document), {"q": '"cafe tax" <img'})
    assert marked(response, "hit") == ["café tax", "<img"]
    assert "<img" not in response.text


@pytest.mark.parametrize("at", ["nonsense", "1.9.0-1.9.5", "1.1.5-1.1.9999", "1.1.9-1.1.2"])
def test_a_broken_link_shows_the_page_and_says_so(corpus, reviewer, client_of, at):
    document, client = make_document(corpus, *PAGES), client_of(reviewer)
    response = client.get(url_of(document), {"at": at})
    assert "This link" in response.text
    assert marked(response) == []
    added = client.post(f"/c/default/documents/{document.key}/selection/", {"at": at, "name": "X"})
    assert (added.status_code, corpus.acts.count()) == (422, 0)


@pytest.mark.parametrize(("go", "number"), [("3", 3), ("p. 3", 2), ("XII", 1), ("4", None)])
def test_going_to_a_page_by_its_number_or_its_label(corpus, viewer, client_of, go, number):
    document = make_document(corpus, *PAGES)
    for page, label in enumerate(["xii", "3"], 1):
        document.pages.filter(number=page).update(label=label)
    response = client_of(viewer).get(url_of(document, 2), {"go": go}, follow=True)
    assert response.context["reader"].page.number == (number or 2)
    assert ("There is no page" in response.text) == (number is None)


@pytest.mark.parametrize("page", [0, 4, 10**30])
def test_a_page_that_the_document_lacks_is_not_found(corpus, viewer, client_of, page):
    assert client_of(viewer).get(url_of(make_document(corpus, *PAGES), page)).status_code == 404
