"""Going through the acts that the extractor was too unsure to offer."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from review.acts.decisions import judge_acts
from review.acts.evidence import citations
from review.acts.integrity import faults
from review.agreement.reviewers import set_second_review
from review.decisions.undo import undo
from tests.factories import make_document, make_run, mention
from tests.review.screens.reports import INK, RUM, TEA, TEA_DOUBTS, doubtful_acts
from tests.review.screens.test_queue import DESK, listed

DOUBTFUL = "status=doubtful"


@pytest.fixture
def doubts(corpus, acts):
    return doubtful_acts(corpus)


def evidence(act):
    return [one.quote.text for one in citations([act])[act.pk] if one.counts]


def test_they_are_counted_beside_the_queue_and_listed_best_first(doubts, viewer, client_of):
    client = client_of(viewer)
    queue = client.get(DESK)
    assert TEA not in listed(queue)
    assert all(words in queue.text for words in ("3 doubtful", "0 of 3 done"))
    response = client.get(queue.context["queue"].crossing)
    assert listed(response) == listed(client.get(f"{DESK}?{DOUBTFUL}")) == [TEA, RUM, INK]
    assert response.context["queue"].crossing == DESK
    detail = response.context["detail"]
    assert [entry.citation.quote.text for entry in detail.passages] == TEA_DOUBTS
    assert (detail.context_total, response.context["act"].confidence) == (2, 0.45)
    assert "Rescue the act" not in response.text
    assert len(listed(client.get(DESK, {"status": "set_aside"}))) == 4


@pytest.mark.parametrize(("action", "status"), [("accept", "accepted"), ("rescue", "proposed")])
def test_only_the_doubtful_passages_become_evidence(
    corpus, doubts, reviewer, decide, action, status
):
    tea, rum, _ = doubts
    response = decide(reviewer, tea, action, DOUBTFUL)
    assert (tea.status, evidence(tea), tea.confidence) == (status, TEA_DOUBTS, 0.45)
    assert (response.context["act"], listed(response)) == (rum, [RUM, INK])
    assert list(faults(corpus)) == []
    undo(decision=corpus.decisions.get(), by=reviewer)
    assert (corpus.acts.doubtful().count(), evidence(tea)) == (3, [])


def test_a_rejection_opens_the_next_best_until_none_is_left(doubts, reviewer, decide):
    tea, rum, ink = doubts
    shown = [decide(reviewer, act, "reject", DOUBTFUL, reason="other") for act in (rum, ink, tea)]
    assert [response.context["act"] for response in shown] == [ink, tea, None]
    assert "No doubtful act is left" in shown[-1].text
    assert evidence(tea) == []


def test_a_rescue_is_for_reviewers_and_happens_once(
    corpus, doubts, viewer, stranger, reviewer, administrator, decide
):
    people = viewer, stranger, reviewer, administrator
    codes = [decide(user, doubts[0], "rescue").status_code for user in people]
    assert codes == [403, 404, 200, 422]
    assert corpus.decisions.count() == 1


def test_an_act_with_an_offered_mention_is_not_doubtful(corpus, doubts):
    make_run(make_document(corpus, "Rum was taxed."), mention(RUM, 1964, "Rum was taxed."))
    assert sorted(map(str, corpus.acts.doubtful())) == [INK, TEA]


def test_a_finished_queue_leads_to_them(acts, doubts, reviewer, client_of):
    judge_acts(acts=acts, value="accepted", by=reviewer)
    assert "the 3 doubtful acts" in client_of(reviewer).get(DESK).text


@pytest.mark.parametrize("first", ["accepted", "rejected"])
def test_either_first_verdict_sends_one_to_its_second_reviewer_as_it_was(
    corpus, doubts, administrator, reviewer, second_reviewer, client_of, first
):
    set_second_review(corpus=corpus, percent=100, by=administrator)
    judge_acts(acts=doubts[:1], value=first, reason="other", by=reviewer)
    response = client_of(second_reviewer).get(DESK, {"status": "second"})
    assert (listed(response), response.context["page"]["doubtful"]) == ([TEA], 2)
    assert [e.citation.quote.text for e in response.context["detail"].passages] == TEA_DOUBTS
    assert evidence(doubts[0]) == []
    judge_acts(acts=doubts[:1], value="accepted", by=second_reviewer)
    assert evidence(doubts[0]) == (TEA_DOUBTS if first == "accepted" else [])


def test_queries_do_not_grow_with_them(corpus, doubts, reviewer, client_of):
    client = client_of(reviewer)

    def queries():
        with CaptureQueriesContext(connection) as made:
            assert client.get(f"{DESK}?{DOUBTFUL}&instrument=taxes").status_code == 200
        return len(made)

    queries()
    few = queries()
    more = [
        mention(f"Levy Act of {year}", year, f"In {year}.", confidence=0.1, set_aside="doubtful")
        for year in range(1900, 1950)
    ]
    make_run(make_document(corpus, *(one.passages[0] for one in more)), *more)
    assert (corpus.acts.doubtful().count(), queries()) == (53, few)
