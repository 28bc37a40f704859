"""Under second review, a merge carries an acceptance or a dispute over, or says why it cannot."""

import pytest

from extraction.errors import Refused
from review.acts.decisions import judge_acts, merge_acts
from review.acts.evidence import move_passages
from review.agreement.reviewers import set_second_review
from review.decisions.undo import undo
from review.models import Protocol
from tests.factories import make_act

VALUES = {"+": "accepted", "-": "rejected", "?": "deferred"}


@pytest.fixture
def pair(corpus, administrator, reviewer, second_reviewer, monkeypatch):
    """Makes two acts. A history such as "+-" gives the first and second reviewers' verdicts."""

    def make(kept, absorbed, outside=""):
        acts = {"kept": make_act(corpus), "absorbed": make_act(corpus, "Salt Act of 1964")}
        monkeypatch.setattr(Protocol, "needs_second_review", lambda _, a: a != acts.get(outside))
        set_second_review(corpus=corpus, percent=50, by=administrator)
        for act, history in zip(acts.values(), (kept, absorbed), strict=True):
            for sign, by in zip(history, (reviewer, second_reviewer), strict=False):
                judge_acts(acts=[act], value=VALUES[sign], reason="other", by=by)
        return acts.values()

    return make


@pytest.mark.parametrize(
    ("kept", "absorbed", "state"),
    [
        ("", "+", "awaiting_second"),
        ("?", "+", "awaiting_second"),
        ("+", "+", "awaiting_second"),
        ("+", "-", "awaiting_second"),
        ("", "+-", "disputed"),
        ("?", "+-", "disputed"),
        ("+-", "", "disputed"),
        ("", "++", "agreed"),
        ("++", "+", "agreed"),
    ],
)
def test_what_was_decided_is_carried_over_and_back(pair, reviewer, kept, absorbed, state):
    keep, absorb = pair(kept, absorbed)
    before = sorted(keep.corpus.acts.values_list("pk", "status", "review_state"))
    merge = merge_acts(keep=keep, absorb=[absorb], by=reviewer)
    assert keep.review_state == state
    undo(decision=merge, by=reviewer)
    assert sorted(keep.corpus.acts.values_list("pk", "status", "review_state")) == before


@pytest.mark.parametrize(
    ("kept", "absorbed", "outside", "cause"),
    [
        ("-", "+", "", "drop your acceptance"),
        ("--", "+", "", "drop your acceptance"),
        ("", "+", "kept", "drop your acceptance.*other way round"),
        ("", "+", "absorbed", "take an act out of the dataset"),
        ("", "+-", "kept", "drop the open dispute.*other way round"),
        ("++", "+-", "", "drop the open dispute"),
        ("+", "+-", "", "drop the open dispute"),
    ],
)
def test_a_merge_that_would_drop_it_is_refused(pair, reviewer, kept, absorbed, outside, cause):
    keep, absorb = pair(kept, absorbed, outside)
    with pytest.raises(Refused, match=cause):
        merge_acts(keep=keep, absorb=[absorb], by=reviewer)


@pytest.mark.parametrize("hidden", "+-")
def test_a_merge_is_no_way_to_read_a_hidden_verdict(pair, second_reviewer, hidden):
    keep, absorb = pair("++", hidden)
    with pytest.raises(Refused, match="hidden verdict"):
        merge_acts(keep=keep, absorb=[absorb], by=second_reviewer)


def test_a_second_dispute_in_one_merge_is_not_dropped(corpus, pair, reviewer):
    with pytest.raises(Refused, match="open dispute"):
        merge_acts(keep=make_act(corpus, "Wool Act"), absorb=[*pair("+-", "-+")], by=reviewer)


def test_a_verdict_stays_hidden_in_the_log_through_any_merges(
    corpus, pair, reviewer, second_reviewer, client_of
):
    keep, absorb = pair("", "")
    last = make_act(corpus, "Wool Act")
    judge_acts(acts=[absorb], value="rejected", reason="other", note="Never passed", by=reviewer)
    move_passages(act=absorb, link_ids=[absorb.evidence.get().pk], to=keep, by=second_reviewer)
    for kept, absorbed in ((keep, absorb), (last, keep)):
        merge_acts(keep=kept, absorb=[absorbed], by=second_reviewer)
        assert "Never passed" not in client_of(second_reviewer).get("/c/default/decisions/").text
    judge_acts(acts=[last], value="accepted", by=second_reviewer)
    assert "Never passed" in client_of(second_reviewer).get("/c/default/decisions/").text


def test_undoing_a_merge_does_not_take_a_dispute_out_of_the_sample(pair, reviewer, monkeypatch):
    keep, absorb = pair("", "+-")
    merge = merge_acts(keep=keep, absorb=[absorb], by=reviewer)
    monkeypatch.setattr(Protocol, "needs_second_review", lambda _, act: act == keep)
    with pytest.raises(Refused, match="only an administrator's ruling"):
        undo(decision=merge, by=reviewer)


def test_a_merge_does_not_take_a_ruling_out_of_the_sample(pair, administrator, reviewer):
    keep, absorb = pair("", "-+", outside="kept")
    judge_acts(acts=[absorb], value="accepted", by=administrator, adjudicating=True)
    with pytest.raises(Refused, match=r"drop the ruling.*other way round"):
        merge_acts(keep=keep, absorb=[absorb], by=reviewer)
