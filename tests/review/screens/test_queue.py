"""Which acts the desk lists, in what order, and which one it opens."""

import random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from extraction.ingest.document_actions import withdraw
from review.acts.decisions import comment_on, judge_acts, merge_acts
from review.agreement.reviewers import set_second_review
from review.screens.queue import PAGE, SORTS, Filters, Queue
from tests.factories import make_document, make_run, mention
from tests.review.screens.reports import HARBOUR, SALT, WOOL, many_acts

DESK = "/c/default/review/"


def listed(response):
    return [row["name"] for row in response.context["page"]["rows"]]


def test_the_desk_opens_on_the_first_undecided_act(acts, reviewer, client_of):
    judge_acts(acts=acts[:1], value="accepted", by=reviewer)
    response = client_of(reviewer).get("/review/", follow=True)
    assert response.context["act"] == acts[1]
    assert "1 of 3 done" in response.text


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("status=accepted", [HARBOUR]),
        ("status=undecided", [SALT, WOOL]),
        ("status=proposed", [SALT, WOOL]),
        ("year=1962", [SALT]),
        ("year=1962-1970", [SALT, WOOL]),
        ("reviewer=reviewer", [HARBOUR]),
        ("q=levy+WOOL", [WOOL]),
        ("q=%25", []),
        ("sort=confidence", [WOOL, HARBOUR, SALT]),
        ("sort=doubt", [SALT, HARBOUR, WOOL]),
        ("status=nonsense&sort=%00&passage=-1&made=" + "9" * 40, [HARBOUR, SALT, WOOL]),
        ("year=sixty&document=%00z&sample=1", []),
    ],
)
def test_filters_and_orders(acts, reviewer, client_of, query, names):
    judge_acts(acts=acts[:1], value="accepted", by=reviewer)
    assert listed(client_of(reviewer).get(f"{acts[0].get_absolute_url()}?{query}")) == names


def test_the_document_filter_lists_the_acts_cited_from_it(corpus, acts, viewer, client_of):
    later = make_document(corpus, f"The {SALT} took effect.", year=1964)
    make_run(later, mention(SALT, 1962, f"The {SALT} took effect."))
    assert listed(client_of(viewer).get(DESK, {"document": later.key})) == [SALT]


def test_a_search_finds_an_act_that_was_set_aside(corpus, acts, viewer, client_of):
    words = "The Window Tax Act of 1851 is remembered."
    found = mention("Window Tax Act of 1851", 1851, words, set_aside="retrospective")
    make_run(make_document(corpus, words), found)
    assert listed(client_of(viewer).get(DESK)) == [HARBOUR, SALT, WOOL]
    assert listed(client_of(viewer).get(DESK, {"q": "window"})) == [found.name]


def test_an_act_shows_what_the_extractor_said(acts, viewer, client_of):
    text = client_of(viewer).get(acts[0].get_absolute_url()).text
    for words in ("It gives a rate.", "confidence 0.90", "3 of 3 samples", "1 set-aside passage"):
        assert words in text


def test_a_merged_id_leads_to_the_survivor(acts, reviewer, client_of):
    merge_acts(keep=acts[0], absorb=[acts[1]], by=reviewer)
    response = client_of(reviewer).get(acts[1].get_absolute_url() + "?sort=doubt")
    assert response.url == acts[0].get_absolute_url() + "?sort=doubt"


def test_an_empty_desk_says_what_to_do(corpus, reviewer, client_of):
    assert "adding some" in client_of(reviewer).get(DESK).text
    make_document(corpus, "Nothing happened.")
    assert "Extract acts" in client_of(reviewer).get(DESK).text


def test_the_queue_is_paged_around_the_open_act(corpus, reviewer, client_of):
    acts = many_acts(corpus, PAGE + 2)
    response = client_of(reviewer).get(acts[PAGE].get_absolute_url())
    assert listed(response) == [act.name for act in acts[PAGE:]]
    assert response.context["page"]["previous"] == acts[PAGE - 1].pk


def test_queries_do_not_grow_with_acts_or_passages(corpus, reviewer, client_of):
    client = client_of(reviewer)

    def counts(act):
        client.get(DESK)
        with CaptureQueriesContext(connection) as reading:
            assert client.get(act.get_absolute_url()).status_code == 200
        read = len(reading)
        with CaptureQueriesContext(connection) as deciding:
            assert client.post(f"{act.get_absolute_url()}decide/accept/").status_code == 200
        return read, len(deciding)

    few = counts(many_acts(corpus, 4, first_year=1800)[1])
    many_acts(corpus, 50)
    assert counts(many_acts(corpus, 4, first_year=1700, passages=50)[1]) == few


def test_the_queue_keeps_up_with_other_people_and_with_runs(
    corpus, acts, reviewer, second_reviewer, client_of
):
    client = client_of(reviewer)

    def shown(response):
        return [(row["name"], row["status_for_user"]) for row in response.context["page"]["rows"]]

    assert listed(client.get(DESK)) == [HARBOUR, SALT, WOOL]
    judge_acts(acts=acts[2:], value="deferred", by=second_reviewer)
    expected = [(HARBOUR, "accepted"), (SALT, "undecided"), (WOOL, "deferred")]
    assert shown(client.post(f"{acts[0].get_absolute_url()}decide/accept/")) == expected
    assert shown(client.get(DESK)) == expected
    many_acts(corpus, 1, first_year=2000)
    assert len(listed(client.get(DESK))) == 4


def test_a_first_verdict_is_hidden_from_the_second_reviewer(
    corpus, acts, administrator, reviewer, second_reviewer, viewer, client_of
):
    set_second_review(corpus=corpus, percent=100, by=administrator)
    judge_acts(acts=acts[:1], value="rejected", reason="proposal", note="a hunch", by=reviewer)
    comment_on(act=acts[0], text="a doubt", by=reviewer)
    url = acts[0].get_absolute_url()

    own = client_of(reviewer).get(url)
    assert all(words in own.text for words in ("1 of 3 done", "a hunch", "a doubt", "Rejected “"))
    for other in (second_reviewer, administrator, viewer):
        client = client_of(other)
        for text in (client.get(url).text, client.get("/c/default/decisions/").text):
            assert not any(words in text for words in ("a hunch", "a doubt", "Rejected “"))
        assert "0 of 3 done" in client.get(url).text
        assert client.get(DESK).context["act"].status_for_user == "undecided"
        assert listed(client.get(DESK, {"status": "rejected"})) == []
        assert listed(client.get(DESK, {"reviewer": "reviewer"})) == []
        assert listed(client.get(DESK, {"status": "second"})) == [HARBOUR]

    judge_acts(acts=acts[:1], value="accepted", by=second_reviewer)
    after = client_of(second_reviewer).get(url).text
    assert all(words in after for words in ("a hunch", "a doubt", "awaits adjudication"))


def test_an_act_left_without_evidence_names_the_removed_document(acts, reviewer, client_of):
    judge_acts(acts=acts[:1], value="accepted", by=reviewer)
    client, url = client_of(reviewer), acts[0].get_absolute_url()
    assert "was removed" not in client.get(url).text
    for link in acts[0].evidence.counted():
        withdraw(document=link.document)
    page = client.get(url).text
    assert f'<a href="{link.document.get_absolute_url()}">{link.document}</a> is hidden' in page


@pytest.mark.parametrize("sort", SORTS)
def test_stepping_through_the_queue_meets_every_act_once_in_the_listed_order(
    corpus, reviewer, monkeypatch, sort
):
    monkeypatch.setattr("review.screens.queue.PAGE", 4)
    rng = random.Random(0)
    for _ in range(14):
        values = {
            "name": rng.choice(["Levy", "levy", "Écu"]),
            "year": rng.choice([None, 1964, 1970]),
        }
        scores = {"confidence": rng.choice([None, 0.5, 0.9]), "doubt": rng.choice([0, 0.4])}
        state = rng.choice(["unreviewed", "unreviewed", "awaiting_second"])
        corpus.acts.create(review_state=state, **values, **scores)
    queue = Queue(corpus, reviewer, Filters(sort=sort))
    met, pk = [], queue.opening()
    while pk:
        act = corpus.acts.get(pk=pk)
        page = queue.around(act)
        assert page["rows"][len(met) % 4]["id"] == pk
        assert page.get("previous") == (met[-1] if met else None)
        met.append(pk)
        pk = page.get("next")
        assert queue.after(act, set(met), revised=False) == pk
    assert sorted(met) == sorted(corpus.acts.values_list("pk", flat=True))
