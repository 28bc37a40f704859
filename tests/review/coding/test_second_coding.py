"""Blind second coding, agreement and adjudication."""

import pytest

from review.acts.decisions import judge_acts, merge_acts
from review.agreement.reviewers import set_second_review
from review.coding.settings import coders_agreement
from review.decisions.log import deciding
from tests.review.coding.coders import (
    accepted_act,
    bring,
    code,
    code_and_finish,
    post,
    rows,
    shocks,
    url_of,
    warnings,
)


@pytest.fixture
def act(corpus, reviewer, administrator, client_of):
    client_of(administrator).post("/c/default/coding/", {"second_coding": "on"})
    act = accepted_act(corpus, reviewer)
    code_and_finish(reviewer, act, figures="8.417", note="first thoughts")
    return act


def test_the_first_coding_is_hidden_everywhere_until_the_second_is_finished(
    corpus, reviewer, second_reviewer, administrator, client_of, act
):
    code(second_reviewer, act, do="another", figures="6")
    paths = "coding/?show=all", "dataset/?quarter=1964Q2", "decisions/", "exports/shocks.csv?all=1"
    for user in (second_reviewer, administrator):
        for path in (url_of(act), *(f"/c/default/{path}" for path in paths)):
            response = client_of(user).get(path)
            assert response.status_code == 200
            body = response.getvalue()
            assert b"8.417" not in body
            assert b"first thoughts" not in body
    assert "8.417" in client_of(reviewer).get(url_of(act)).text
    assert "second coding is settled" in warnings(corpus)


def test_codings_that_agree_in_their_result_are_exported_once(corpus, second_reviewer, act):
    code(second_reviewer, act, do="another", figures="8")
    code_and_finish(second_reviewer, act, figures="417", unit="millions")
    assert shocks(corpus) == [("1964Q2", "-8.417")]


def test_one_person_cannot_be_their_own_second(corpus, reviewer, act):
    code_and_finish(reviewer, act, figures="1")
    assert not shocks(corpus)


def test_a_disagreement_waits_for_an_administrator(corpus, second_reviewer, administrator, act):
    page = code_and_finish(second_reviewer, act, figures="8.417", motivation="countercyclical")
    assert "differ in motivation" in page
    assert not shocks(corpus)
    code(second_reviewer, act, expect=409)
    post(second_reviewer, act, "adjudicate", expect=403, slot="second")
    post(administrator, act, "adjudicate", slot="second", note="The report speaks of a slump.")
    assert rows(corpus, "shocks", "motivation") == [("countercyclical",)]
    ruling = corpus.decisions.latest("pk").pk
    post(second_reviewer, act, "undo", expect=409, decision=ruling)

    code(administrator, act, replacing=rows(corpus, "shocks")[0]["shock_id"], figures="9")
    assert shocks(corpus) == [("1964Q2", "-9")]
    agreed = {one.aspect: one.agreement.agreed for one in coders_agreement(corpus)}
    assert agreed == {"motivation": 0, "quarter": 1, "amount": 1, "tax": 1, "retroactive part": 1}


def test_removing_an_agreed_shock_does_not_uncover_the_copies_beneath(
    corpus, second_reviewer, administrator, act
):
    code_and_finish(second_reviewer, act, figures="8.417")
    post(administrator, act, "remove", key=rows(corpus, "shocks")[0]["shock_id"])
    assert not shocks(corpus)


def test_imported_shocks_need_no_second_coding(corpus, act):
    bring(corpus, "Salt Act of 1970,1970-01-05,1970Q1,2,long-run")
    assert shocks(corpus) == [("1970Q1", "2")]


def test_copying_the_first_coding_after_seeing_it_does_not_raise_agreement(
    corpus, reviewer, second_reviewer, act
):
    code_and_finish(second_reviewer, act, figures="6")
    # No screen offers this undo, but an older log may hold one.
    finishing = corpus.decisions.latest("pk")
    with deciding(corpus, kind="undo", by=second_reviewer, undoes=finishing) as draft:
        draft.reverse(finishing.changes)
    code_and_finish(second_reviewer, act, figures="2.417")
    merge_acts(keep=accepted_act(corpus, reviewer, "Salt Act"), absorb=[act], by=reviewer)
    assert shocks(corpus) == [("1964Q2", "-8.417")]
    assert str(coders_agreement(corpus)[2]) == "amount in 0 of 1"


def test_coding_does_not_tell_a_second_reviewer_that_the_first_accepted(
    corpus, reviewer, second_reviewer, administrator, client_of
):
    act = accepted_act(corpus, reviewer)
    code(reviewer, act, figures="8.417")
    set_second_review(corpus=corpus, percent=100, by=administrator)
    client = client_of(second_reviewer)
    for path in (act.get_absolute_url(), url_of(act), "/c/default/decisions/"):
        page = client.get(path).text
        assert act.name in page or "decisions" in path
        assert "Coded" not in page
    assert not rows(corpus, "shocks", everything=True)
    assert "until second review is settled: 1 act." in warnings(corpus)
    assert act.name not in warnings(corpus)
    assert "8.417" in client_of(reviewer).get(url_of(act)).text
    judge_acts(acts=[act], value="accepted", by=second_reviewer)
    assert "Coded a shock" in client.get("/c/default/decisions/").text
    assert shocks(corpus) == [("1964Q2", "-8.417")]
