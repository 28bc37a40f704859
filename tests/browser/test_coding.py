"""From an extracted act to a coded shock to a downloaded release, in a real browser."""

import csv
import io
import zipfile

from playwright.sync_api import expect

from extraction.runs.lifecycle import start_run
from review.acts.decisions import judge_acts
from review.coding.settings import set_second_coding
from tests.browser.accessibility import assert_accessible
from tests.extraction.parsing.tables.test_tables import TYPED
from tests.factories import make_document, make_run, mention, work
from tests.review.coding.coders import (
    accepted_act,
    code,
    code_and_finish,
    fix_lists,
    shocks,
    url_of,
)

REPORT = (
    "The Harbour Duty Act of 1964, signed on February 26, 1964, reduced income tax rates from "
    "January 1, 1964, cutting personal taxes by $6.7 billion and corporate taxes by $1.7 billion."
)


def test_an_extracted_act_is_coded_and_released(corpus, administrator, page_of, monkeypatch):
    fix_lists(monkeypatch)
    make_document(corpus, REPORT, "The aim was faster growth in the long run.")
    start_run(corpus=corpus, extractor="builtin", by=administrator)
    work()
    page = page_of(administrator)
    page.goto("/review/")
    page.get_by_role("button", name="Accept").first.click()
    expect(page.get_by_text("1 of 1 done")).to_be_visible()

    page.get_by_role("link", name="Dataset").click()
    assert_accessible(page)
    page.get_by_role("link", name="Code the first").click()
    expect(page.locator("#reader mark").first).to_be_visible()
    for figure, target in (
        ("February 26, 1964", "signed"),
        ("January 1, 1964", "takes effect"),
        ("$6.7 billion", "add to size"),
        ("$1.7 billion", "add to size"),
    ):
        listed = page.get_by_role("region", name="When" if "1964" in figure else "How much")
        listed.get_by_role("group", name=figure).first.get_by_role("button", name=target).click()
    expect(page.get_by_label("Size", exact=True)).to_have_value("6.7 + 1.7")
    page.get_by_label("Tax cut").check()
    page.get_by_label("Long-run").check()
    cells = page.locator("#preview tbody tr").first.locator("th, td")
    expect(cells).to_have_text(["1964Q2", "−8.4", "−16.8", "Long-run"])
    page.get_by_role("button", name="Next page", exact=True).click()
    expect(page.locator("#reader")).to_contain_text("faster growth")
    page.get_by_role("button", name="Cite this page").click()
    assert_accessible(page)
    page.get_by_role("button", name="Save", exact=True).click()

    page.get_by_role("link", name="See the series").click()
    page.get_by_role("link", name="1964Q2: exogenous −8.4").click()
    expect(page.locator("#quarter")).to_contain_text("Harbour Duty Act of 1964")
    assert_accessible(page)

    page.get_by_role("link", name="Releases").click()
    page.get_by_label("in spite of these warnings").check()
    page.get_by_role("button", name="Sign off").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download release 1").click()
    table = zipfile.ZipFile(download.value.path()).read("shocks.csv").decode("utf-8-sig")
    [shock] = csv.DictReader(io.StringIO(table))
    assert (shock["quarter"], shock["amount"], shock["exogenous"]) == ("1964Q2", "-8.4", "1")
    assert shock["sources"] == "report_1965.txt page 2; report_1965.txt page 1"
    assert REPORT in shock["size_quote"]


def test_a_file_is_previewed_and_then_imported(corpus, administrator, page_of):
    text = "Act name;Date signed;Quarter;Amount;Motivation\nSalt Act;1970;1970-Q1;−2,5;Long-run"
    page = page_of(administrator)
    page.goto("/c/default/dataset/import/")
    file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": text.encode("utf-16")}
    page.get_by_label("File of shocks").set_input_files(file)
    expect(page.get_by_role("row", name="Salt Act")).to_contain_text("1970Q1 −2.5")
    assert not corpus.acts.exists()
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_role("link", name="1970Q1: exogenous −2.5")).to_be_visible()


def test_the_tables_of_the_page_in_view_open_beside_the_form(corpus, administrator, page_of):
    make_run(
        make_document(corpus, REPORT, TYPED), mention("Harbour Duty Act of 1964", 1964, REPORT)
    )
    judge_acts(acts=[act := corpus.acts.get()], value="accepted", by=administrator)
    page = page_of(administrator)
    page.goto(url_of(act))
    page.locator("#id_figures").fill("1.2")
    page.get_by_role("button", name="Next page", exact=True).click()
    expect(page.locator(".reader")).to_contain_text("Yield of the dues")
    page.get_by_role("button", name="Tables on this page").click()
    expect(page.get_by_role("dialog").get_by_role("row", name="grain")).to_contain_text("1,200")
    page.get_by_role("button", name="Close").click()
    expect(page.locator("#id_figures")).to_have_value("1.2")


def test_enter_saves_a_blind_coding_and_only_finishing_reveals_the_other(
    corpus, reviewer, second_reviewer, administrator, page_of
):
    set_second_coding(corpus=corpus, required=True, by=administrator)
    code_and_finish(reviewer, act := accepted_act(corpus, reviewer), figures="8.417")
    page = page_of(second_reviewer)
    page.goto(url_of(act))
    page.get_by_label("Tax cut").check()
    page.get_by_label("Long-run").check()
    page.get_by_label("Takes effect").fill("1964-04-01")
    page.keyboard.press("Enter")
    expect(page.locator("#coder").get_by_role("status")).to_be_focused()
    expect(page.locator("#coder")).not_to_contain_text("8.417")
    assert_accessible(page)
    page.get_by_role("button", name="Finish coding").click()
    expect(page.locator("#coder")).to_contain_text("Tax cut of 8.417")


def test_nothing_typed_is_discarded_without_asking(corpus, reviewer, page_of):
    code(reviewer, act := accepted_act(corpus, reviewer))
    page, asked = page_of(reviewer), []
    page.goto(f"{url_of(act)}?add")
    page.locator("#id_figures").fill("1.2")
    page.once("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    page.get_by_role("button", name="Undo").click()
    assert len(asked) == 1
    expect(page.locator("#id_figures")).to_have_value("1.2")
    assert shocks(corpus)

    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Undo").click()
    page.get_by_text("This act has no shock").click()
    page.get_by_label("Its effect is insignificant").check()
    page.get_by_role("button", name="Save as no shock").click()
    page.get_by_text("Change the reason").click()
    page.locator("#id_none-note").fill("Under a million")
    page.once("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    page.get_by_role("button", name="Add a shock").click()
    assert len(asked) == 2
    expect(page.locator("#id_none-note")).to_have_value("Under a million")
