"""From the first link to a reviewed CSV, against the real server and worker."""

import csv

from playwright.sync_api import expect

from tests.browser.checkpoint import keys, listed, open_act, passages
from tests.factories import PASSWORD
from tests.review.screens.reports import write_pdf

MISSED = "Lamp oil has been cheaper in every market town since the spring."
REPORT = [
    [
        "Economic Report, January 1965",
        "",
        "The Harbour Revenue Act of 1964, signed in March, reduced the corporate",
        "income tax by $4 billion a year.",
        "",
        MISSED,
    ],
    ["The Port Tax Reduction Act of 1964 lowered the excise tax by 3 percent on July 1."],
    ["The Salt Tax Act of 1964, enacted in June, raised the excise tax by $2 billion."],
    ["The Wool Tax Relief Act of 1964, signed in May, cut the payroll tax by $1 billion."],
]


def test_from_the_first_link_to_a_reviewed_csv(installation, new_page, tmp_path):
    server = installation.serve()
    page = new_page(server.url)
    page.goto(server.setup_url)
    page.locator("[name=username]").fill("ana")
    for field in page.locator("[type=password]").all():
        field.fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()

    page.locator("#files").wait_for(state="attached")
    page.wait_for_load_state()
    page.get_by_label("Name").fill("Reports")
    page.locator("#files").set_input_files(write_pdf(tmp_path / "report_1965.pdf", *REPORT))
    page.get_by_role("button", name="Create the corpus").click()
    page.get_by_role("button", name="Extract acts").click(timeout=120_000)
    page.wait_for_url("**/runs/*/")
    page.get_by_role("link", name="Documents", exact=True).first.click()
    page.get_by_role("link", name="Review the acts").click(timeout=120_000)
    page.wait_for_url("**/review/")

    assert len(listed(page)) == 4
    assert open_act(page) == "Harbour Revenue Act of 1964"
    expect(page.locator("mark.passage").first).to_be_in_viewport()
    expect(page.locator(".sheet img")).not_to_have_js_property("naturalWidth", 0)
    original = page.get_by_role("link", name="Original file").get_attribute("href")
    assert page.request.get(original).body() == (tmp_path / "report_1965.pdf").read_bytes()

    keys(page, "mport{Enter}a")
    keys(page, "r3")
    keys(page, "eLoi sur la laine, révisée{Tab}1963{Enter}a")
    assert open_act(page) == "Nothing is left undecided"
    keys(page, "/harbour{Enter}njn=Lamp oil cut{Tab}1964{Enter}")
    assert passages(page) == [MISSED]

    page.get_by_role("link", name="Export", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("link", name="passages as csv").click()
    with download.value.path().open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert {(row["act_name"], row["year"], row["last_page"]) for row in rows} == {
        ("Loi sur la laine, révisée", "1963", "4"),
        ("Harbour Revenue Act of 1964", "1964", "1"),
        ("Harbour Revenue Act of 1964", "1964", "2"),
        ("'=Lamp oil cut", "1964", "1"),
    }
    page.goto(rows[0]["url"])
    expect(page.locator("mark.passage").first).to_be_in_viewport()
