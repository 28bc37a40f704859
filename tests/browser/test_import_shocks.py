"""Choosing, previewing and importing a table, in a real browser."""

from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.review.coding.coders import HEADER, bring, rows, shocks
from tests.review.imports.tables import saved, workbook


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


def test_a_published_tables_mapping_is_proposed_and_corrected(
    corpus, administrator, page_of, tmp_path
):
    measures = [
        ["Description", "Start date", "Sum", "Why", "Excluded"],
        ["Beer", "1970-04-06", -1500, "LR", 0],
        ["Wine", "1971-04-06", 250, "DM", 0],
        ["Tea", "soon", 20, "LR", 0],
        ["Snuff", "1972-04-06", 5, "LR", 1],
    ]
    page = page_of(administrator)
    page.goto("/c/default/dataset/import/")
    file = saved(tmp_path, workbook(Notes=[["How to cite"]], Measures=measures))
    page.get_by_label("File of shocks").set_input_files(file)
    preview = page.locator("#import-preview")
    expect(preview).to_contain_text('row 3: Why "DM" is not one of')
    expect(page.get_by_label("Sheet")).to_have_value("Measures")
    expect(page.get_by_label("Unit")).to_have_value("millions")
    assert_accessible(page)
    page.get_by_label("DM 1 row").select_option("Countercyclical")
    page.get_by_label("Leave out the 1 row that").check()
    expect(preview).to_contain_text("Left out, as you chose: table.xlsx, sheet Measures, row 4")
    page.get_by_label("1 (1)").check()
    expect(preview).to_contain_text("Ready to import 3 shocks")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.locator("main > .notice[role=status]").first).to_contain_text("Imported 3 shocks")
    assert shocks(corpus) == [("1970Q2", "-1.5"), ("1971Q2", "0.25"), ("1972Q2", "0.005")]


def test_gdp_is_corrected_in_its_preview_and_a_table_is_compared(
    corpus, administrator, page_of, tmp_path
):
    line = "Salt Act of 1970,1970-01-05,1970Q1,2,long run"
    bring(corpus, line)
    page = page_of(administrator)
    page.goto("/c/default/dataset/")
    page.get_by_role("link", name="Import GDP").click()
    page.get_by_label("GDP file").set_input_files(saved(tmp_path, "DATE,X\n1970-01-01,250000"))
    preview = page.locator("#import-preview")
    expect(preview).to_contain_text("implausibl")
    page.get_by_label("Unit").select_option("Millions")
    expect(preview).to_contain_text("USD 250 billion a year")
    page.get_by_label("Quarters").select_option("Not annualised")
    expect(preview).to_contain_text("USD 1,000 billion a year")
    assert_accessible(page)
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.locator("main > .notice[role=status]").first).to_contain_text("Imported GDP")
    assert rows(corpus, "quarterly", "exogenous_pct_gdp") == [("0.2",)]

    page.get_by_role("link", name="Compare").click()
    theirs = saved(tmp_path, f"{HEADER}\n{line.replace(',2,', ',3,')}")
    page.get_by_label("File of shocks").set_input_files(theirs)
    expect(preview.locator(".tag")).to_have_text("size")
    expect(preview.locator(".chart rect.theirs")).to_have_count(1)
    assert_accessible(page)
