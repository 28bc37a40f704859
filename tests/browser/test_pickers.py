"""The act that is merged, moved to or attached to is the one that was picked, or none."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.checkpoint import desk_of, hold_first, keys, settled
from tests.review.screens.reports import HARBOUR, SALT, WOOL, three_acts

pytestmark = pytest.mark.django_db(transaction=True)

COMPARISON = re.compile(r"/merge/\?.*other=")
SEARCH = re.compile(r"/reader/acts/")
PICKERS = pytest.mark.parametrize(
    ("opening", "button"), [("m", "Merge them"), ("o", "Move it"), ("vo", "Attach")]
)


@pytest.fixture
def page(corpus, reviewer, page_of):
    """The desk, open at Harbour. Its pickers offer Salt before Wool."""
    three_acts(corpus)
    return desk_of(page_of, reviewer)


def confirm(page, button):
    page.get_by_role("button", name=button, exact=True).click()


def hold_search_for_wool(page, opening):
    held = hold_first(page, SEARCH)
    keys(page, opening)
    page.locator(".picker input[name=find]:visible").fill("wool")
    return held


def assert_only_wool_was_chosen(corpus):
    summary = corpus.decisions.get().summary
    assert WOOL in summary
    assert SALT not in summary


def test_a_merge_cannot_be_confirmed_until_the_picked_act_is_shown(page, corpus):
    held = hold_first(page, COMPARISON)
    keys(page, "m")
    page.get_by_role("radio", name=WOOL).click()
    confirm(page, "Merge them")
    held().continue_()
    settled(page)
    assert not corpus.decisions.exists()
    expect(page.locator("#comparison h3")).to_have_text([HARBOUR, WOOL])
    confirm(page, "Merge them")
    settled(page)
    assert_only_wool_was_chosen(corpus)


def test_a_comparison_that_failed_is_loaded_again_before_any_merge(page, corpus):
    held = hold_first(page, COMPARISON)
    keys(page, "m")
    page.keyboard.press("ArrowDown")
    held().fulfill(status=500)
    settled(page)
    confirm(page, "Merge them")
    settled(page)
    assert not corpus.decisions.exists()
    expect(page.locator("#comparison h3")).to_have_text([HARBOUR, WOOL])
    confirm(page, "Merge them")
    settled(page)
    assert_only_wool_was_chosen(corpus)


@PICKERS
def test_a_list_that_is_being_replaced_cannot_be_confirmed(page, corpus, opening, button):
    held = hold_search_for_wool(page, opening)
    confirm(page, button)
    held().continue_()
    settled(page)
    assert not corpus.decisions.exists()
    confirm(page, button)
    settled(page)
    assert_only_wool_was_chosen(corpus)


@PICKERS
def test_after_a_failed_search_enter_searches_again(page, corpus, opening, button):
    held = hold_search_for_wool(page, opening)
    page.keyboard.press("Enter")
    held().abort()
    expect(page.locator("#failure")).to_be_visible()
    settled(page)
    keys(page, "{Enter}")
    assert not corpus.decisions.exists()
    keys(page, "{Enter}")
    assert_only_wool_was_chosen(corpus)


def test_a_refused_attachment_keeps_the_act_that_was_picked(page):
    keys(page, "vo")
    page.get_by_role("radio", name=HARBOUR).click()
    confirm(page, "Attach")
    expect(page.get_by_role("alert")).to_contain_text("already has that passage")
    expect(page.get_by_role("radio", name=HARBOUR)).to_be_checked()
