"""Typing years into the list of documents, in a real browser."""

from playwright.sync_api import expect

from tests.extraction.ingest.files import imported


def test_one_save_saves_every_year_and_keeps_those_that_are_refused(corpus, administrator, page_of):
    imported(corpus, {f"{name}.txt": f"Report {name}." for name in "abcd"})
    page = page_of(administrator)
    page.goto("/c/default/documents/?show=needs_year")
    for name, year in (("a", "1965"), ("b", "65"), ("c", "1967")):
        page.get_by_label(f"Year of {name}.txt").fill(year)
    # The list redraws itself while files arrive.
    page.evaluate("document.querySelector('#listing').dataset.old = ''")
    page.evaluate("htmx.trigger(document.body, 'uploaded')")
    expect(page.locator("#listing[data-old]")).to_have_count(0)
    page.get_by_role("button", name="Save").last.click()

    expect(page.get_by_text("2 documents are dated.")).to_be_visible()
    expect(page.get_by_text("b.txt is not dated yet.")).to_be_visible()
    years = corpus.documents.order_by("name").values_list("year", flat=True)
    assert list(years.all()) == [1965, None, 1967, None]
    assert page.url.endswith("?show=needs_year")
    refused = page.get_by_label("Year of b.txt")
    expect(refused).to_have_value("65")
    expect(refused).to_have_attribute("aria-invalid", "true")

    refused.fill("1966")
    page.keyboard.press("Enter")
    expect(page.get_by_text("b.txt is dated 1966.")).to_be_visible()
    assert list(years.all()) == [1965, 1966, 1967, None]
