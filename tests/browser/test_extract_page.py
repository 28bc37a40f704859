from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.factories import make_document, work
from tests.fake_anthropic.replies import faithful


def test_from_an_estimate_through_a_pause_to_the_acts(page_of, corpus, administrator, standin):
    standin.respond = faithful
    make_document(corpus, "The Salt Tax Act of 1964 reduced the tax by 5 percent.")
    page = page_of(administrator)
    page.goto("/c/default/runs/")
    expect(page.get_by_role("row", name="Calls")).to_contain_text("3 to 6", timeout=30_000)
    page.get_by_label("Budget").fill("0.01")
    page.get_by_label("Samples").fill("3")
    page.keyboard.press("Tab")
    expect(page.get_by_role("row", name="Calls")).to_contain_text("2 to 4", timeout=30_000)
    assert_accessible(page)

    page.get_by_role("button", name="Extract with Claude").click()
    expect(page.locator("h1")).to_contain_text("Running", timeout=30_000)
    work()
    expect(page.locator("h1")).to_contain_text("Paused", timeout=30_000)
    page.get_by_label("Budget").fill("2")
    page.get_by_role("button", name="Resume").click()
    expect(page.locator("h1")).to_contain_text("Running", timeout=30_000)
    work()
    expect(page.locator("h1")).to_contain_text("Done", timeout=30_000)
    assert_accessible(page)
    page.get_by_role("link", name="Report 1965").click()
    expect(page.get_by_role("row", name="Salt Tax Act")).to_contain_text("2 of 2")
