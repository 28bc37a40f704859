"""What OCR could not read is in plain view in the reader."""

from playwright.sync_api import expect

from tests.extraction.ingest.files import one, partly_faded_scan


def test_neither_the_outline_nor_its_warning_is_cropped(corpus, tesseract, administrator, page_of):
    document = one(corpus, "r_1965.pdf", partly_faded_scan())
    page = page_of(administrator)
    page.set_viewport_size({"width": 1280, "height": 1400})
    page.goto(f"{document.get_absolute_url()}pages/1/")
    expect(page.locator("mark.illegible")).to_be_in_viewport(ratio=1)
    expect(page.get_by_text("OCR could not read")).to_be_in_viewport(ratio=1)
