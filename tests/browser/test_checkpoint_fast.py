"""Checkpoint 1 by keyboard alone: verdicts, type-ahead, filters and bulk actions."""

import pytest
from playwright.sync_api import expect

from review.acts.decisions import judge_acts
from review.models import Verdict
from tests.browser.accessibility import assert_accessible
from tests.browser.checkpoint import (
    desk_of,
    hold_first,
    hold_first_accept,
    keys,
    listed,
    open_act,
    passages,
    settled,
    statuses,
)
from tests.factories import make_document, make_run, mention
from tests.review.screens.reports import HARBOUR, MARKUP, SALT, WOOL, many_acts, three_acts

pytestmark = pytest.mark.django_db(transaction=True)


def test_each_verdict_moves_on_without_a_page_load(corpus, reviewer, page_of):
    three_acts(corpus)
    page = desk_of(page_of, reviewer)
    page.evaluate("window.unloaded = false")
    keys(page, "jjk")
    assert open_act(page) == SALT
    keys(page, "a")
    assert open_act(page) == WOOL
    keys(page, "rcOnly a bill{Enter}2")
    assert open_act(page) == HARBOUR
    keys(page, "dAsk the archive{Enter}")
    assert open_act(page) == "Nothing is left undecided"
    assert list(Verdict.objects.order_by("act__year").values_list("value", "reason", "note")) == [
        ("deferred", "", "Ask the archive"),
        ("accepted", "", ""),
        ("rejected", "proposal", "Only a bill"),
    ]
    assert page.evaluate("window.unloaded") is False


def test_keys_typed_before_any_reply_each_land_on_their_own_act(corpus, reviewer, page_of):
    acts = many_acts(corpus, 8)
    page = desk_of(page_of, reviewer)
    held = hold_first_accept(page)
    page.keyboard.type("ar3jdread it again\neA rare nam")
    for key in ["x", "Backspace", "e", "Tab", *"1904", "Enter", *"aaua"]:
        page.keyboard.press(key)
    assert not corpus.decisions.exists()
    held().continue_()
    settled(page)
    assert statuses(corpus) == [
        *("accepted", "rejected", "proposed", "deferred"),
        *("accepted", "accepted", "proposed", "proposed"),
    ]
    assert acts[3].verdicts.get().note == "read it again"
    assert corpus.acts.get(pk=acts[4].pk).name == "A rare name"


def test_keys_typed_before_the_scripts_arrive_are_kept(corpus, reviewer, page_of):
    three_acts(corpus)
    page = page_of(reviewer)
    held = hold_first(page, "**/js/keys.js")
    page.goto("/review/", wait_until="commit")
    expect(page.locator("#act-name")).to_have_text(HARBOUR)
    # Were the "e" lost, the name's "a" and "r" would give verdicts.
    page.keyboard.type("eThe ")
    held().continue_()
    page.wait_for_load_state()
    keys(page, "harbour dues{Enter}")
    assert open_act(page) == "The harbour dues"
    assert statuses(corpus) == ["proposed"] * 3


def test_a_held_key_or_a_double_click_decides_one_act(corpus, reviewer, page_of):
    many_acts(corpus, 4)
    page = desk_of(page_of, reviewer)
    for _ in range(3):
        page.keyboard.down("a")
        settled(page)
    page.keyboard.up("a")
    page.get_by_role("button", name="Accept").dblclick(delay=150)
    settled(page)
    assert statuses(corpus) == ["accepted", "accepted", "proposed", "proposed"]


def test_filters_live_in_the_address_and_back_retraces_them(corpus, reviewer, page_of):
    judge_acts(acts=three_acts(corpus)[:1], value="accepted", by=reviewer)
    page = desk_of(page_of, reviewer)
    keys(page, "f{ArrowDown}{Enter}")
    assert listed(page) == [SALT, WOOL]
    keys(page, "/wool{Enter}")
    assert page.url.endswith("?q=wool&status=undecided")
    assert (listed(page), open_act(page)) == ([WOOL], WOOL)
    page.go_back()
    expect(page.locator("#queue .name")).to_have_text([SALT, WOOL])
    expect(page.locator("#find")).to_have_value("")
    expect(page.locator("#status")).to_have_value("undecided")
    page.wait_for_load_state()
    keys(page, "/lamp oil{Shift+Enter}")
    page.wait_for_url("**/search/?q=lamp%20oil")


def test_many_acts_are_judged_or_merged_as_one_decision(corpus, reviewer, page_of):
    many_acts(corpus, 5)
    page = desk_of(page_of, reviewer)
    keys(page, "xjjxr1")
    assert statuses(corpus) == ["rejected", "proposed", "rejected", "proposed", "proposed"]
    keys(page, "xjxm")
    expect(page.locator("#comparison h3")).to_have_count(2)
    keys(page, "{Enter}*a")
    assert statuses(corpus) == ["accepted"] * 4
    kinds = corpus.decisions.order_by("pk").values_list("kind", flat=True)
    assert list(kinds) == ["reject", "merge", "accept"]


def test_a_merge_shows_both_acts_evidence_side_by_side(corpus, reviewer, page_of):
    three_acts(corpus)
    page = desk_of(page_of, reviewer)
    keys(page, "mwool")
    left, right = page.locator("#comparison section").all()
    assert "cut dues" in left.inner_text()
    assert "added 2 million" in right.inner_text()
    assert left.bounding_box()["y"] == right.bounding_box()["y"]
    keys(page, "{Escape}mact{ArrowDown}{Enter}")
    assert (listed(page), len(passages(page))) == ([HARBOUR, SALT], 3)


def test_a_decided_act_says_that_it_has_new_evidence(corpus, reviewer, page_of):
    judge_acts(acts=three_acts(corpus)[:1], value="rejected", reason="proposal", by=reviewer)
    words = f"The {HARBOUR} took effect in June."
    make_run(make_document(corpus, words, year=1964), mention(HARBOUR, 1961, words))
    page = desk_of(page_of, reviewer)
    expect(page.locator("#queue li").first).to_contain_text("New evidence")
    keys(page, "k")
    assert passages(page)[0] == words
    keys(page, "y")
    expect(page.locator("#queue li").first).not_to_contain_text("New evidence")


def test_markup_stays_text_and_axe_finds_no_serious_fault(corpus, reviewer, page_of):
    three_acts(corpus)
    page = desk_of(page_of, reviewer)
    keys(page, f"e{MARKUP}{{Enter}}c{MARKUP}{{Enter}}d{MARKUP}{{Enter}}kx")
    assert open_act(page) == listed(page)[0] == MARKUP
    assert page.locator(".history blockquote").all_inner_texts() == [MARKUP] * 2
    for opening in ("r", "s", "jm", "?", "vo"):
        keys(page, opening)
        expect(page.locator("dialog[open], [data-panel]:visible")).to_have_count(1)
        assert page.locator("img").count() == 0
        assert_accessible(page)
        keys(page, "{Escape}")
    page.goto("/c/default/decisions/")
    assert page.locator("img").count() == 0
    assert_accessible(page)


def test_a_viewer_reads_everything_and_changes_nothing(corpus, viewer, page_of):
    three_acts(corpus)
    page = desk_of(page_of, viewer)
    keys(page, "ar1xbul")
    expect(page.locator("mark.passage")).to_contain_text("pilot fee")
    keys(page, "j")
    assert open_act(page) == SALT
    assert not corpus.decisions.exists()
