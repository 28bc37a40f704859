"""An administrator looks for better rules, compares, adopts and rolls back."""

from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.extraction.profiles.papers import import_texts, paper
from tests.factories import work


def test_from_the_button_to_rolling_back(corpus, administrator, page_of, tmp_path):
    import_texts(corpus, tmp_path / "papers", map(paper, range(6)))
    page = page_of(administrator)
    page.goto(f"/c/{corpus.slug}/profiles/")
    page.get_by_role("button", name="Look for improvements").click()
    expect(page.get_by_text("0 of 5 cycles done")).to_be_visible()
    work()
    expect(page.get_by_role("button", name="Look for improvements")).to_be_enabled(timeout=30_000)
    assert_accessible(page)
    page.get_by_role("link", name="Cycle 1").click()
    expect(page.locator("del").first).to_have_text("ORSOLIAN RECORD OFFICE COPY")
    assert_accessible(page)
    page.get_by_role("button", name="Adopt").click()
    expect(page.get_by_role("heading", name="general, version 2")).to_be_visible()
    page.get_by_role("button", name="Roll back").click()
    expect(page.get_by_text("Rolled back to general, version 1.")).to_be_visible()
