"""Blind second review: what is hidden, what kappa rests on, and adjudication."""

import csv

import pytest
from django.core.management import call_command

from extraction.errors import Refused
from review.acts.decisions import comment_on, judge_acts, merge_acts
from review.agreement.reviewers import agreement_of, set_second_review, undo_setting
from review.decisions.blinding import visible
from review.decisions.derived_columns import refresh
from review.decisions.undo import undo
from review.models import Act, Protocol
from tests.factories import make_act

URL = "/c/default/agreement/"
YES, NO = "accepted", "rejected"


def judge(act, by, value, note=""):
    return judge_acts(acts=[act], value=value, by=by, reason="proposal", note=note)


@pytest.fixture
def act(corpus, administrator):
    set_second_review(corpus=corpus, percent=100, by=administrator)
    return make_act(corpus)


@pytest.fixture
def disputed(act, reviewer, second_reviewer):
    judge(act, reviewer, YES, note="<i>plainly enacted</i>")
    judge(act, second_reviewer, NO)
    return act


def exported(tmp_path, *flags):
    call_command("export", "acts", *flags, "--output", tmp_path / "acts.csv")
    with (tmp_path / "acts.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("role", ["second_reviewer", "viewer", "administrator"])
def test_no_screen_or_download_tells_the_first_verdict(request, act, reviewer, client_of, role):
    judge(act, reviewer, NO, note="a telling note")
    comment_on(act=act, text="a telling comment", by=reviewer)
    client = client_of(request.getfixturevalue(role))
    for path in (f"review/{act.pk}/", "decisions/", "agreement/", "exports/acts.csv?all=1"):
        reply = client.get(f"/c/default/{path}")
        assert reply.status_code == 200
        text = reply.getvalue().decode()
        assert "a telling" not in text
        assert "Rejected “" not in text
        assert ",rejected," not in text
    assert act.name not in client.get("/c/default/review/?status=rejected").text
    assert "a telling note" in client_of(reviewer).get(f"/c/default/review/{act.pk}/").text


def test_deferring_reveals_nothing_and_deciding_does(corpus, act, reviewer, second_reviewer):
    first = judge(act, reviewer, YES)
    judge(act, second_reviewer, "deferred", note="later")
    assert first not in visible(corpus.decisions.all(), second_reviewer)
    assert agreement_of(corpus).count == 0
    judge(act, second_reviewer, YES)
    assert first in visible(corpus.decisions.all(), second_reviewer)
    assert (act.status, act.review_state) == (YES, "agreed")


def test_verdicts_on_an_absorbed_act_stay_hidden(corpus, act, reviewer, second_reviewer):
    twin = make_act(corpus, "Tonnage Levy Act of 1970", 1970)
    verdict = judge_acts(acts=[twin], value=YES, by=reviewer)
    judge(act, reviewer, YES)
    merge_acts(keep=act, absorb=[twin], by=reviewer)
    assert verdict not in visible(corpus.decisions.all(), second_reviewer)


def test_kappa_rests_on_the_verdicts_as_given_blind(corpus, act, reviewer, second_reviewer):
    judge(act, reviewer, NO)
    judge(act, reviewer, YES)
    second = judge(act, second_reviewer, YES)
    undo(decision=second, by=second_reviewer)
    judge(act, second_reviewer, NO)
    assert act.review_state == "disputed"
    assert agreement_of(corpus).table == {(YES, YES): 1}


def test_a_dispute_ends_only_by_a_ruling(
    corpus, disputed, reviewer, second_reviewer, administrator
):
    second = corpus.decisions.latest("pk")
    for attempt in (
        lambda: judge(disputed, second_reviewer, YES),
        lambda: judge(disputed, reviewer, "deferred"),
        lambda: undo(decision=second, by=second_reviewer),
        lambda: undo(decision=second, by=administrator),
    ):
        with pytest.raises(Refused, match="only an administrator's ruling"):
            attempt()
    judge_acts(acts=[disputed], value=YES, by=administrator, adjudicating=True)
    with pytest.raises(Refused, match="stands in the way"):
        undo(decision=second, by=second_reviewer)


def test_a_set_aside_act_gets_its_passages_once_it_is_really_accepted(
    corpus, act, reviewer, second_reviewer
):
    act.evidence.update(set_aside="proposal")
    refresh(corpus, [act.pk])
    judge(act, reviewer, YES)
    assert act.passage_count == 0
    judge(act, second_reviewer, YES)
    assert (act.status, act.passage_count) == (YES, 1)


def test_verdicts_given_in_the_open_are_no_part_of_kappa(
    corpus, administrator, reviewer, second_reviewer
):
    act = make_act(corpus)
    judge(act, reviewer, YES)
    judge(act, second_reviewer, YES)
    set_second_review(corpus=corpus, percent=100, by=administrator)
    judge(act, second_reviewer, NO)
    assert agreement_of(corpus).count == 0


def test_a_sample_takes_about_its_share_and_only_grows():
    acts = [Act(pk=f"a{n}") for n in range(2000)]
    some, more = (
        {act.pk for act in acts if Protocol(second_review_percent=p).needs_second_review(act)}
        for p in (20, 50)
    )
    assert some < more
    assert len(some) == pytest.approx(400, abs=60)


def test_the_setting_is_a_decision_that_can_be_undone(corpus, administrator, reviewer):
    act = make_act(corpus)
    judge(act, reviewer, YES)
    set_second_review(corpus=corpus, percent=100, by=administrator)
    Protocol.objects.update(second_coding=True)
    assert corpus.acts.get().status == "proposed"
    undo_setting(corpus=corpus, by=administrator)
    assert (corpus.acts.get().status, Protocol.of(corpus).second_coding) == (YES, True)


def test_turning_it_off_cannot_end_a_disagreement(corpus, disputed, administrator):
    with pytest.raises(Refused, match="Settle"):
        set_second_review(corpus=corpus, percent=0, by=administrator)
    with pytest.raises(Refused, match="Settle"):
        undo_setting(corpus=corpus, by=administrator)
    assert corpus.acts.get().review_state == "disputed"


def test_a_disagreement_is_exported_only_once_settled(
    corpus, disputed, administrator, client_of, tmp_path
):
    client, url = client_of(administrator), f"{URL}adjudication/{disputed.pk}/"
    assert "&lt;i&gt;plainly enacted" in client.get(f"{URL}adjudication/").text
    assert exported(tmp_path) == []
    assert "Settled: accepted" in client.post(url, {"value": YES}).text
    assert [row["review_state"] for row in exported(tmp_path)] == ["adjudicated"]
    assert agreement_of(corpus).table == {(YES, NO): 1}
    client.post(url, {"undo": "1"})
    assert exported(tmp_path) == []


def test_a_refused_ruling_keeps_its_note(disputed, administrator, second_reviewer, client_of):
    seen = judge(disputed, second_reviewer, NO, note="on reflection too").moment - 1
    ruling = {"value": YES, "note": "my reasons", "seen": seen}
    reply = client_of(administrator).post(f"{URL}adjudication/{disputed.pk}/", ruling)
    assert reply.status_code == 409
    assert "my reasons" in reply.text
    assert "on reflection too" in reply.text


def test_adjudication_is_no_way_round_the_blind(act, reviewer, administrator, client_of):
    judge(act, reviewer, NO, note="a telling note")
    reply = client_of(administrator).post(f"{URL}adjudication/{act.pk}/", {"value": YES})
    assert reply.status_code == 409
    assert "a telling note" not in reply.text
    assert " selected" not in reply.text


@pytest.mark.parametrize(
    ("role", "reads", "writes"),
    [("viewer", 200, 403), ("reviewer", 200, 403), ("stranger", 404, 404)],
)
def test_only_administrators_set_and_settle(request, disputed, client_of, role, reads, writes):
    client = client_of(request.getfixturevalue(role))
    assert {client.get(url).status_code for url in (URL, f"{URL}adjudication/")} == {reads}
    assert client.post(URL, {"percent": 50}).status_code == writes
    assert client.post(f"{URL}adjudication/{disputed.pk}/", {"value": YES}).status_code == writes


@pytest.mark.parametrize("percent", ["101", "-1", "half", ""])
def test_a_share_that_is_no_percentage_is_refused(corpus, administrator, client_of, percent):
    assert "errorlist" in client_of(administrator).post(URL, {"percent": percent}).text
    assert not corpus.decisions.exists()
