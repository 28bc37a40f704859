"""Choosing, previewing and importing a file of shocks, in a real browser."""

from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.review.coding.coders import HEADER, shocks


def test_a_corrected_file_of_the_same_name_is_chosen_again_and_imported_once(
    corpus, administrator, page_of, tmp_path
):
    file = tmp_path / "shocks.csv"
    page = page_of(administrator)
    page.goto("/c/default/dataset/import/")
    for quarter, shown in (("soon", "row 2"), ("1970Q1", "1970Q1 +2"), ("1970Q2", "1970Q2 +2")):
        file.write_text(f"{HEADER}\nSalt Act of 1970,1970-01-05,{quarter},2,long run")
        with page.expect_file_chooser() as chooser:
            page.get_by_label("File of shocks").click()
        chooser.value.set_files(file)
        expect(page.locator("#import-preview")).to_contain_text(shown)
    assert_accessible(page)

    file.write_text("Saved again after the preview.")
    page.get_by_role("button", name="Import", exact=True).dblclick()
    expect(page.locator("main > .notice[role=status]").first).to_contain_text("Imported 1 shock")
    assert shocks(corpus) == [("1970Q2", "2")]
    assert corpus.decisions.count() == 1
