"""Merging a cluster of lookalikes from "Same act?"."""

import pytest

from review.acts.decisions import judge_acts
from review.agreement.reviewers import set_second_review
from review.decisions.undo import undo
from review.screens.act_detail import LOOKALIKES
from tests.factories import make_document, make_run, mention
from tests.review.screens.reports import CLUSTER, FULL_TITLE, listed_apart


@pytest.fixture
def cluster(corpus):
    return listed_apart(corpus, *CLUSTER)


def offered(client, act):
    return client.get(act.get_absolute_url()).context["detail"].lookalikes


def kept_by_default(client, act, *ticked):
    dialog = client.get(f"{act.get_absolute_url()}merge/", {"alike": [one.pk for one in ticked]})
    assert [column["act"] for column in dialog.context["columns"]] == [act, *ticked]
    return next(column["act"] for column in dialog.context["columns"] if not column["rank"])


def test_the_lookalikes_of_a_lookalike_are_offered(corpus, cluster, reviewer, viewer, client_of):
    acronym, full, short = cluster
    listed_apart(corpus, ("Salt Duty Act of 2001", 2001), ("Economic Growth Act of 2005", 2005))
    assert offered(client_of(viewer), short) == [full, acronym]
    boxes = [
        client_of(user).get(short.get_absolute_url()).text.count('name="alike"')
        for user in (viewer, reviewer)
    ]
    assert boxes == [0, 2]


@pytest.mark.parametrize(("reported", "is_alike"), [(1975, False), (2003, True), (2030, False)])
def test_an_undated_act_is_offered_only_near_its_reports(
    corpus, viewer, client_of, reported, is_alike
):
    words = "EGTRRA cut the rates."
    make_run(make_document(corpus, words, year=reported), mention("EGTRRA", None, words))
    undated = corpus.acts.get(status="proposed")
    (full,) = listed_apart(corpus, (FULL_TITLE, 2001))
    assert offered(client_of(viewer), full) == [undated] * is_alike


def test_a_cluster_is_bounded(corpus, viewer, client_of):
    titles = [(f"Harbour Duty {'Dock ' * n}Act of 1964", 1964) for n in range(30)]
    assert len(offered(client_of(viewer), listed_apart(corpus, *titles)[0])) == LOOKALIKES


@pytest.mark.parametrize("percent", [0, 100])
@pytest.mark.parametrize("accepted", [False, True])
def test_the_fullest_dated_title_is_kept_in_one_decision(
    corpus, cluster, reviewer, administrator, client_of, decide, accepted, percent
):
    if percent:
        set_second_review(corpus=corpus, percent=percent, by=administrator)
    acronym = cluster[0]
    if accepted:
        judge_acts(acts=[acronym], value="accepted", by=reviewer)
    standing = acronym.status, acronym.review_state
    keep = kept_by_default(client_of(reviewer), *cluster)
    decide(reviewer, acronym, "merge", keep=keep.pk, merged=[act.pk for act in cluster])
    act = corpus.acts.live().get()
    assert (act.name, act.year, (act.status, act.review_state)) == (FULL_TITLE, 2001, standing)
    assert "EGTRRA" in act.aliases
    undo(decision=corpus.decisions.get(kind="merge"), by=reviewer)
    assert corpus.acts.live().count() == 3


def test_a_rejected_act_is_not_kept_by_default(cluster, reviewer, client_of):
    judge_acts(acts=cluster[1:2], value="rejected", reason="duplicate", by=reviewer)
    assert kept_by_default(client_of(reviewer), *cluster) == cluster[2]


def test_a_title_is_kept_before_a_description(corpus, reviewer, client_of):
    titles = ("2009 payroll and income tax credit changes", 2009), ("Recovery Act", 2009)
    acts = listed_apart(corpus, *titles)
    assert kept_by_default(client_of(reviewer), *acts) == acts[1]
