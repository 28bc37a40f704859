"""Drives the desk as a typist would."""

import re

from playwright.sync_api import expect

from tests.installation import wait_until

expect.set_options(timeout=30_000)


def keys(page, typed):
    """Types without a pause, then waits for the screen. Named keys go in braces: "r1{Enter}"."""
    for index, part in enumerate(re.split(r"\{(.+?)\}", typed)):
        (page.keyboard.press if index % 2 else page.keyboard.type)(part)
    settled(page)


def settled(page):
    page.wait_for_selector("html:not([data-busy], [data-halted])")


def hold_first(page, address):
    """Reloads, and keeps that request from the server. Call the result for its route."""
    held = []
    # Not `times=1`: when the last route is removed, the browser lets a held request go.
    page.route(address, lambda route: route.continue_() if held else held.append(route))
    # A page that is already open may send its next request before the browser starts to intercept.
    page.reload()
    return lambda: wait_until(lambda: page.wait_for_timeout(10) or held)[0]


def hold_first_accept(page):
    return hold_first(page, "**/decide/accept/**")


def open_act(page):
    return page.locator("#act-name").inner_text()


def listed(page):
    return page.locator("#queue .name").all_inner_texts()


def passages(page):
    return page.locator("#act .body > .passages blockquote").all_inner_texts()


def statuses(corpus):
    return list(corpus.acts.live().order_by("year", "name").values_list("status", flat=True))


def desk_of(page_of, user):
    page = page_of(user)
    page.goto("/review/")
    return page
