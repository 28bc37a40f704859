"""The set-aside list."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from extraction.set_aside import SetAside
from review.acts.evidence import drop_passages
from tests.factories import make_act, make_document, make_run, mention

URL = "/c/default/set-aside/"
OLD, PLAN = "The Window Tax Act of 1920 is gone.", "A <b>salt</b> tax is proposed."


@pytest.fixture
def link(corpus):
    document = make_document(corpus, OLD, PLAN)
    make_run(
        document,
        mention("Window Tax Act of 1920", 1920, OLD, set_aside=SetAside.RETROSPECTIVE),
        mention("<b>Salt</b> Tax Bill", 1965, PLAN, set_aside=SetAside.PROPOSAL),
        mention("Ghost Act", 1965, set_aside=SetAside.NOT_FOUND, unlocated=("made-up words",)),
    )
    return document.evidence.get(set_aside="proposal")


def names(client, **values):
    return [entry.link.act.name for entry in client.get(URL, values).context["entries"]]


def test_the_list_is_browsed_by_reason_and_year(corpus, link, reviewer, client_of):
    act = make_act(corpus, passages=2)
    drop_passages(act=act, link_ids=[act.evidence.first().pk], by=reviewer)
    client = client_of(reviewer)
    assert names(client, reason="retrospective") == ["Window Tax Act of 1920"]
    assert names(client, reason="not_found") == ["Ghost Act"]
    assert names(client, reason="dropped") == [act.name]
    assert names(client, year=1900) == names(client, year=10**14) == []
    assert len(names(client, reason="?", year="x", page="-3")) == 4
    assert act.name not in names(client, unoffered="on")


def test_only_the_documents_words_are_quoted_and_as_text(link, viewer, client_of):
    text = client_of(viewer).get(URL).text
    assert "A &lt;b&gt;salt" in text
    assert "<b>Salt" not in text
    assert "made-up words" not in text


def test_a_rescue_offers_the_act_keeps_its_place_and_is_undone(corpus, link, reviewer, client_of):
    client, url = client_of(reviewer), f"{URL}{link.pk}/"
    before = names(client, unoffered="on")
    assert "Rescued" in client.post(url).text
    assert corpus.acts.offered().get() == link.act
    assert names(client, unoffered="on") == before
    assert client.post(url).status_code == 409
    client.post(url, {"undo": "1"})
    assert not corpus.acts.offered().exists()


@pytest.mark.parametrize(
    ("role", "reads", "writes"),
    [
        ("viewer", 200, 403),
        ("reviewer", 200, 200),
        ("administrator", 200, 200),
        ("stranger", 404, 404),
    ],
)
def test_members_read_and_reviewers_rescue(request, corpus, link, client_of, role, reads, writes):
    client = client_of(request.getfixturevalue(role))
    assert client.get(URL).status_code == reads
    assert client.post(f"{URL}{link.pk}/").status_code == writes
    assert client.post(f"/c/other/set-aside/{link.pk}/").status_code == 404
    assert corpus.acts.offered().exists() == (writes == 200)


def test_queries_do_not_grow_with_the_list(corpus, link, viewer, client_of):
    def queries():
        client = client_of(viewer)
        client.get(URL)
        with CaptureQueriesContext(connection) as made:
            client.get(URL)
        return len(made)

    few = queries()
    pages = [f"The Levy Act of {1800 + n} is gone." for n in range(50)]
    old = [mention(p[4:20], 1800, p, set_aside=SetAside.RETROSPECTIVE) for p in pages]
    make_run(make_document(corpus, *pages), *old)
    assert queries() == few
