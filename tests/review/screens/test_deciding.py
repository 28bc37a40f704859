"""The desk's forms: who may send them, where they lead, and what a refusal keeps."""

import pytest
from django.test import Client

from review.acts.decisions import judge_acts, merge_acts, rename_act
from review.agreement.reviewers import set_second_review
from review.models import Ledger
from review.views.checkpoint_actions import ACTIONS
from tests.factories import make_act
from tests.review.screens.reports import HARBOUR, SALT

LOG = "/c/default/decisions/"
ROLES = [("administrator", 200), ("reviewer", 200), ("viewer", 403), ("stranger", 404)]


@pytest.mark.parametrize("action", ACTIONS)
def test_each_action_by_role(request, corpus, acts, decide, action):
    harbour, salt, _ = acts
    links = harbour.evidence.set_aside() if action == "rescue" else harbour.evidence.counted()
    form = {"reason": "other", "name": "New", "note": "Why", "link": links[0].pk}
    form |= {"other": salt.pk, "keep": harbour.pk, "merged": salt.pk}
    if action == "rest":
        corpus.acts.update(package="Budget 1961")
    url = f"{harbour.get_absolute_url()}decide/{action}/"
    assert Client().post(url, form, headers={"HX-Request": "true"}).status_code == 401
    for role, status in reversed(ROLES[1:]):
        assert not corpus.decisions.exists()
        assert decide(request.getfixturevalue(role), harbour, action, **form).status_code == status
    assert corpus.decisions.get().kind == ("reject" if action == "rest" else action)


@pytest.mark.parametrize(("role", "status"), ROLES)
def test_screens_by_role(request, acts, reviewer, client_of, role, status):
    decision = judge_acts(acts=acts[:1], value="accepted", by=reviewer)
    client, url = client_of(request.getfixturevalue(role)), acts[0].get_absolute_url()
    for screen in (url, LOG):
        response = client.get(screen)
        assert response.status_code == (404 if role == "stranger" else 200)
        assert ("Undo" in response.text) == (status == 200)
    assert ("hx-post" in client.get(url).text) == (status == 200)
    for dialog in (f"{url}merge/", f"{url}move/", "/c/default/reader/acts/"):
        assert client.get(dialog).status_code == status
    assert client.post(LOG, {"decision": decision.pk}, follow=True).status_code == status
    refused = client.post(f"{LOG}undo-at-desk/").status_code
    assert refused == (422 if status == 200 else status)


def test_a_verdict_leads_to_the_next_undecided_act_and_then_to_none(acts, reviewer, decide):
    harbour, salt, wool = acts
    first = decide(reviewer, salt, "accept", "status=undecided")
    listed = [row["id"] for row in first.context["page"]["rows"]]
    assert (first.context["act"], listed) == (wool, [harbour.pk, wool.pk])
    assert "1 of 3 done" in first.text
    assert decide(reviewer, wool, "defer").context["act"] == harbour
    last = decide(reviewer, harbour, "accept")
    assert last.context["act"] is None
    assert "1 deferred act" in last.text


def test_a_changed_verdict_leads_to_the_next_act_in_the_list(acts, reviewer, decide):
    judge_acts(acts=acts, value="accepted", by=reviewer)
    response = decide(reviewer, acts[0], "reject", "status=accepted", reason="proposal")
    assert response.context["act"] == acts[1]


@pytest.mark.parametrize(
    ("action", "form", "cause"),
    [
        ("rename", {"name": "Typed name", "year": "19x4"}, "is not a year"),
        ("rename", {"name": "Typed name", "year": "64"}, "must lie between"),
        ("split", {"name": "Typed name", "link": "x"}, "at least one passage"),
        ("reject", {"note": "Typed name\0"}, "Choose a reason"),
        ("defer", {"note": "Typed name", "selected": "\0"}, "Choose an act"),
    ],
)
def test_a_refusal_names_its_cause_and_keeps_the_typing(
    corpus, acts, reviewer, decide, action, form, cause
):
    response = decide(reviewer, acts[0], action, **form)
    assert response.status_code == 422
    assert cause in response.text
    assert 'value="Typed name' in response.text
    assert not corpus.decisions.exists()


def test_an_act_of_another_corpus_cannot_be_drawn_in(corpus, acts, reviewer, stranger, decide):
    foreign = make_act(stranger.memberships.get().corpus)
    assert decide(reviewer, acts[0], "accept", selected=foreign.pk).status_code == 422
    assert decide(reviewer, acts[0], "merge", keep=acts[0].pk, merged=foreign.pk).status_code == 422
    assert not corpus.decisions.exists()


def test_a_note_for_an_act_merged_meanwhile_goes_with_it(
    corpus, acts, reviewer, second_reviewer, decide
):
    seen = Ledger.now(corpus)
    merge_acts(keep=acts[1], absorb=[acts[0]], by=second_reviewer)
    response = decide(reviewer, acts[0], "defer", seen=seen, note="Check the rate")
    assert (response.status_code, response.context["act"]) == (409, acts[1])
    assert f"second: Merged “{HARBOUR}” into “{SALT}”" in response.text
    assert 'value="Check the rate"' in response.text


def test_the_undo_key_reaches_only_ones_own_decisions(acts, reviewer, second_reviewer, client_of):
    rename_act(act=acts[1], name="Mine", year=1962, by=reviewer)
    rename_act(act=acts[2], name="Theirs", year=1963, by=second_reviewer)
    response = client_of(reviewer).post(f"{LOG}undo-at-desk/", {"here": acts[0].pk})
    assert response.context["act"].name == SALT
    assert "Theirs" in response.text


def test_only_an_administrator_undoes_what_only_one_can_do(
    corpus, acts, administrator, reviewer, client_of
):
    setting = set_second_review(corpus=corpus, percent=100, by=administrator)
    ruling = judge_acts(acts=acts[:1], value="accepted", by=administrator, adjudicating=True)
    for url, button in ((LOG, ">Undo</button>"), (acts[0].get_absolute_url(), "Undo this")):
        assert button in client_of(administrator).get(url).text
        assert button not in client_of(reviewer).get(url).text
    for decision in (ruling, setting):
        assert client_of(reviewer).post(LOG, {"decision": decision.pk}).status_code == 422
        assert client_of(administrator).post(LOG, {"decision": decision.pk}).status_code == 302
    assert not corpus.decisions.in_effect().exists()


def test_a_hidden_verdict_cannot_be_undone_or_learnt_by_its_number(
    corpus, acts, administrator, reviewer, second_reviewer, client_of
):
    set_second_review(corpus=corpus, percent=100, by=administrator)
    first = judge_acts(acts=acts[:1], value="accepted", by=reviewer)
    client = client_of(second_reviewer)
    assert "no such decision" in client.post(LOG, {"decision": first.pk}).text
    assert "Accepted “" not in client.get(acts[0].get_absolute_url(), {"made": first.pk}).text


@pytest.mark.parametrize(
    ("query", "kinds"),
    [
        ("q=brine", ["rename"]),
        ("by=second", ["accept"]),
        ("kind=accept&page=99", ["accept"]),
        ("act=%00nothing&page=x", ["accept", "rename"]),
    ],
)
def test_the_log_is_filtered(acts, reviewer, second_reviewer, client_of, query, kinds):
    rename_act(act=acts[1], name="Brine Act", year=1962, by=reviewer)
    judge_acts(acts=acts[:1], value="accepted", by=second_reviewer)
    page = client_of(reviewer).get(f"{LOG}?{query}").context["page"]
    assert [decision.kind for decision in page] == kinds


def test_a_merge_is_refused_if_the_act_picked_is_not_the_one_compared(
    corpus, acts, reviewer, decide
):
    form = {"keep": acts[0].pk, "merged": [acts[0].pk, acts[1].pk], "other": acts[2].pk}
    assert "nothing was merged" in decide(reviewer, acts[0], "merge", **form).text
    assert not corpus.decisions.exists()


def test_a_bulk_merge_counts_its_acts_as_some_may_be_out_of_sight(acts, reviewer, client_of):
    selected = {"selected": [act.pk for act in acts]}
    dialog = client_of(reviewer).get(f"{acts[0].get_absolute_url()}merge/", selected)
    assert "Merge these 3 acts" in dialog.text
