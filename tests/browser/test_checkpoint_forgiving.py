"""Checkpoint 1 by keyboard alone: undo, passages, two people at once, and failed requests."""

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from review.acts.decisions import merge_acts, rename_act
from review.screens.act_detail import PASSAGES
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
from tests.factories import PASSWORD
from tests.review.screens.reports import HARBOUR, SALT, WOOL, many_acts, three_acts

pytestmark = pytest.mark.django_db(transaction=True)


def test_undo_takes_back_a_bulk_action_and_a_merge_in_a_later_sitting(corpus, reviewer, page_of):
    three_acts(corpus)
    keys(desk_of(page_of, reviewer), "msalt{Enter}*a")
    assert statuses(corpus) == ["accepted"] * 2
    page = desk_of(page_of, reviewer)
    keys(page, "uu")
    assert statuses(corpus) == ["proposed"] * 3
    assert (listed(page), len(passages(page))) == ([HARBOUR, SALT, WOOL], 2)


def test_the_log_says_which_later_decision_stands_in_the_way(corpus, reviewer, page_of):
    harbour, salt, _ = three_acts(corpus)
    merge_acts(keep=harbour, absorb=[salt], by=reviewer)
    rename_act(act=harbour, name="Ports Act", year=1961, by=reviewer)
    page = page_of(reviewer)
    page.goto("/c/default/decisions/")
    page.get_by_role("button", name="Undo: Merged").press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("stands in the way: Renamed")
    page.get_by_role("button", name="Undo the later decision").press("Enter")
    expect(page.locator("del")).to_have_count(1)
    page.get_by_role("button", name="Undo: Merged").press("Enter")
    expect(page.locator("del")).to_have_count(2)
    assert set(corpus.acts.live().values_list("name", flat=True)) == {HARBOUR, SALT, WOOL}


def test_passages_are_split_off_dropped_rescued_and_moved(corpus, reviewer, page_of):
    three_acts(corpus)
    page = desk_of(page_of, reviewer)
    dues, fee = passages(page)
    keys(page, "sjx{Enter}Pilot Fee Act{Enter}")
    assert (listed(page), passages(page)) == ([HARBOUR, "Pilot Fee Act", SALT, WOOL], [dues])
    keys(page, "lb")
    assert passages(page) == [dues, "Ministers had first proposed a deeper cut."]
    keys(page, "bopilot{Enter}")
    assert passages(page) == []
    keys(page, "/pilot{Enter}")
    assert passages(page) == [dues, fee]


def test_the_passages_of_a_long_act_are_all_within_reach(corpus, reviewer, page_of):
    many_acts(corpus, 1, passages=PASSAGES + 1)
    page = desk_of(page_of, reviewer)
    assert len(passages(page)) == PASSAGES
    keys(page, "l" * PASSAGES + "b")
    assert f"page {PASSAGES + 1} of" in corpus.decisions.get().summary


def test_the_second_of_two_editors_sees_the_change_and_keeps_their_typing(
    corpus, reviewer, second_reviewer, page_of
):
    three_acts(corpus)
    first, second = desk_of(page_of, reviewer), desk_of(page_of, second_reviewer)
    held = hold_first(second, "**/decide/rename/**")
    keys(second, "eDock Dues Act")
    keys(first, "ePorts Act{Enter}")
    second.keyboard.type("\naa")
    held().continue_()
    settled(second)
    expect(second.get_by_role("alert")).to_contain_text(f"reviewer: Renamed “{HARBOUR}”")
    expect(second.locator("#rename-name")).to_have_value("Dock Dues Act")
    assert (open_act(second), statuses(corpus)) == ("Ports Act", ["proposed"] * 3)
    keys(second, "{Enter}")
    assert open_act(second) == "Dock Dues Act"


def test_an_unsent_comment_waits_with_its_act(corpus, reviewer, page_of):
    three_acts(corpus)
    page = desk_of(page_of, reviewer)
    keys(page, "cHalf a{Escape}j")
    expect(page.locator("#comment textarea")).to_have_value("")
    keys(page, "kc thought{Enter}")
    expect(page.locator(".history blockquote")).to_have_text("Half a thought")


def test_an_expired_sign_in_is_shown_and_the_note_survives_it(corpus, reviewer, page_of):
    harbour = three_acts(corpus)[0]
    page = desk_of(page_of, reviewer)
    Session.objects.all().delete()
    keys(page, "dA long note{Enter}")
    expect(page.locator("#failure")).to_contain_text("signed out")
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Sign in again").press("Enter")
    opened.value.get_by_label("Username").fill("reviewer")
    opened.value.get_by_label("Password").fill(PASSWORD)
    with opened.value.expect_navigation():
        opened.value.keyboard.press("Enter")
    page.locator("#defer-note").press("Enter")
    settled(page)
    assert harbour.verdicts.get().note == "A long note"


def test_a_failed_request_is_shown_and_stops_the_keys_typed_after_it(corpus, reviewer, page_of):
    three_acts(corpus)
    page = desk_of(page_of, reviewer)
    held = hold_first_accept(page)
    page.keyboard.type("ar1")
    held().abort()
    expect(page.locator("#failure")).to_contain_text("did not answer")
    expect(page.locator("#made")).to_contain_text("typed ahead: r1")
    settled(page)
    assert not corpus.decisions.exists()
    keys(page, "a")
    assert statuses(corpus) == ["accepted", "proposed", "proposed"]
