"""The search screen."""

import pytest

from extraction.search.index import index_document
from tests.factories import make_document

URL = "/c/default/search/"


@pytest.mark.parametrize(
    ("role", "status"),
    [("viewer", 200), ("reviewer", 200), ("administrator", 200), ("stranger", 404)],
)
def test_members_search_and_documents_stay_text(request, corpus, client_of, role, status):
    index_document(make_document(corpus, "The <script>duty</script> fell."))
    reply = client_of(request.getfixturevalue(role)).get(URL, {"q": "<duty>"})
    assert reply.status_code == status
    assert ("&lt;script&gt;<mark>duty</mark>" in reply.text) == (status == 200)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"first_year": "soon"}, "From: Enter a whole number"),
        ({"first_year": 1990, "last_year": 1980}, "comes before the first"),
        ({"q": "a\0b"}, "Null characters"),
        ({"q": "x" * 501}, "at most 500"),
        ({"start": 10**30}, "No page matches"),
        ({"q": '"*'}, "No page matches"),
    ],
)
def test_odd_values_get_an_answer(corpus, viewer, client_of, values, message):
    make_document(corpus, "The duty fell.")
    assert message in client_of(viewer).get(URL, {"q": "duty"} | values).text


def test_no_hit_mentions_the_pages_that_could_not_be_searched(corpus, viewer, client_of):
    make_document(corpus, "").pages.update(state="unread")
    assert "1 page has not been read" in client_of(viewer).get(URL, {"q": "duty"}).text
