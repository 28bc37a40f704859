"""What OCR could not read is in plain view in the reader."""

import pymupdf
from playwright.sync_api import expect

from tests.extraction.ingest.files import ACT, one, pdf


def test_neither_the_outline_nor_its_warning_is_cropped(corpus, tesseract, administrator, page_of):
    with pymupdf.open(stream=pdf(ACT)) as typed, pymupdf.open() as scan:
        typed[0].insert_textbox((30, 200, 390, 400), ACT * 3, fontsize=12, color=(0.82,))
        sheet = scan.new_page(width=420, height=420)
        sheet.insert_image(sheet.rect, pixmap=typed[0].get_pixmap(dpi=150))
        document = one(corpus, "r_1965.pdf", scan.tobytes())
    page = page_of(administrator)
    page.set_viewport_size({"width": 1280, "height": 1400})
    page.goto(f"{document.get_absolute_url()}pages/1/")
    expect(page.locator("mark.illegible")).to_be_in_viewport(ratio=1)
    expect(page.get_by_text("OCR could not read")).to_be_in_viewport(ratio=1)
