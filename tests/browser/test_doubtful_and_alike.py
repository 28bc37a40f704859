"""Doubtful acts and clusters of lookalikes, by keyboard."""

import pytest
from playwright.sync_api import expect

from tests.browser.checkpoint import desk_of, keys, listed, open_act, passages
from tests.review.screens.reports import (
    CLUSTER,
    FULL_TITLE,
    HARBOUR,
    INK,
    RUM,
    SALT,
    TEA,
    TEA_DOUBTS,
    WOOL,
    doubtful_acts,
    listed_apart,
    three_acts,
)

pytestmark = pytest.mark.django_db(transaction=True)


def test_doubtful_acts_are_one_key_from_the_queue(corpus, reviewer, page_of):
    three_acts(corpus)
    doubtful_acts(corpus)
    page = desk_of(page_of, reviewer)
    keys(page, "q")
    assert (listed(page), passages(page)) == ([TEA, RUM, INK], TEA_DOUBTS)
    expect(page.locator("#reader mark")).to_have_text(TEA_DOUBTS[0])
    expect(page.get_by_label("Status")).to_have_value("doubtful")
    keys(page, "qqbar8q")
    decided = dict(corpus.acts.filter(last_decision__gt=0).values_list("name", "status"))
    assert decided == {TEA: "proposed", RUM: "accepted", INK: "rejected"}
    assert corpus.acts.get(name=INK).verdicts.get().reason == "outside_study"
    assert (open_act(page), listed(page)) == (HARBOUR, [HARBOUR, SALT, INK, WOOL, RUM, TEA])
    expect(page.get_by_label("Status")).to_have_value("")
    expect(page.get_by_label("Order")).to_have_value("")


def test_the_ticked_lookalikes_are_merged_and_undone_at_once(corpus, reviewer, page_of):
    listed_apart(corpus, *CLUSTER)
    page = desk_of(page_of, reviewer)
    keys(page, "0m{Enter}")
    assert listed(page) == [FULL_TITLE]
    keys(page, "u")
    assert len(listed(page)) == 3
    keys(page, "2m{Enter}")
    assert sorted(listed(page)) == sorted([CLUSTER[2][0], FULL_TITLE])


def test_an_act_that_is_unticked_in_the_comparison_is_left_out(corpus, reviewer, page_of):
    listed_apart(corpus, *CLUSTER)
    page = desk_of(page_of, reviewer)
    keys(page, "0m")
    page.locator("#comparison").get_by_role("checkbox", name=FULL_TITLE).uncheck()
    page.get_by_role("button", name="Merge these 2 acts").click()
    expect(page.locator("#queue .name")).to_have_text([CLUSTER[2][0], FULL_TITLE])
