from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.factories import make_act


def test_a_list_gives_recall_and_a_reviewed_sample_gives_precision(corpus, reviewer, page_of):
    make_act(corpus, "Harbour Duty Act of 1964", 1964)
    known = b"name,year\nHarbour Duty Act of 1964,1964\nHarbour Dues Act of 1965,1965\n"
    page = page_of(reviewer)
    page.goto("/c/default/evaluate/")

    page.get_by_label("Your list of acts").set_input_files(
        {"name": "acts.csv", "mimeType": "text/csv", "buffer": known}
    )
    page.get_by_role("button", name="Measure recall").click()
    expect(page.get_by_role("row", name="Act recall")).to_contain_text("50% below target")
    expect(page.get_by_role("row", name="Harbour Dues")).to_contain_text("Nearest candidate")

    page.get_by_role("button", name="Draw a sample").click()
    page.get_by_role("link", name="Review the sample").click()
    with page.expect_response(lambda response: response.request.method == "POST"):
        page.get_by_role("button", name="Accept").first.click()
    page.goto("/c/default/evaluate/")
    expect(page.get_by_role("row", name="Holds for all")).to_contain_text("100% target met")
    assert_accessible(page)
