"""Finding what was missed, in a browser and by keyboard: search, set aside, coverage, audit."""

import pytest
from playwright.sync_api import expect

from extraction.search.index import rebuild_index
from extraction.set_aside import SetAside
from review.audit.results import reports_of
from tests.browser.accessibility import assert_accessible
from tests.factories import make_document, make_run, mention, work

FOUND = "The Harbour Duty Act of 1964 cut the duty by half."
MISSED = "The Salt Tax Act of 1965, enacted in May, raised the tax on salt by a tenth."
OLD = "The Window Tax Act of 1920 is long gone."
PLAN = "The Tonnage Levy Bill would raise the <b>levy</b>."


@pytest.fixture
def page(page_of, corpus, reviewer):
    make_run(
        make_document(corpus, FOUND, MISSED, OLD, PLAN, "The harvest was good."),
        mention("Harbour Duty Act of 1964", 1964, FOUND),
        mention("Window Tax Act of 1920", 1920, OLD, set_aside=SetAside.RETROSPECTIVE),
        mention("Tonnage Levy Bill", 1965, PLAN, set_aside=SetAside.PROPOSAL),
    )
    make_document(corpus, "A later Tax\nAct was debated.", year=1969)
    rebuild_index()
    return page_of(reviewer)


def test_a_search_hit_opens_its_page_highlighted(page):
    page.goto("/c/default/search/")
    page.keyboard.type('"tax act"\n')
    reader = page.locator(".reader")
    expect(reader).to_contain_text("Salt")
    expect(page.locator("[data-entry]")).to_have_count(3)
    page.keyboard.type("jj")
    expect(reader).to_contain_text("debated")
    expect(reader.locator("mark.hit").first).to_contain_text("Tax")
    assert_accessible(page)
    page.keyboard.type("/tax")
    page.keyboard.press("Tab")
    page.keyboard.type("1966\n")
    expect(page.locator("[data-entry]")).to_have_count(1)
    page.go_back()
    expect(page.locator("[data-entry]")).to_have_count(3)


def test_one_key_rescues_an_entry_and_one_undoes_it(page, corpus):
    page.goto("/c/default/set-aside/")
    expect(page.locator(".reader")).to_contain_text(OLD)
    assert_accessible(page)
    page.keyboard.type("rjrku")
    expect(page.locator(".reader")).to_contain_text(OLD)
    expect(page.locator("[data-entry] .tag")).to_have_text(["Retrospective", "Rescued"])
    assert [d.kind for d in corpus.decisions.order_by("pk")] == ["rescue", "rescue", "undo"]
    assert corpus.acts.get(name="Tonnage Levy Bill").status == "proposed"
    page.get_by_role("link", name="Proposal (1)").press("Enter")
    expect(page.locator("[data-entry] blockquote")).to_have_text([PLAN])


def test_coverage_shows_the_years_with_no_report(page):
    page.goto("/c/default/coverage/")
    expect(page.get_by_role("row", name="1966–1968")).to_contain_text("No document")
    expect(page.get_by_role("row", name="1969")).to_contain_text("Not extracted")
    assert_accessible(page)


def test_an_audit_from_the_draw_to_the_estimate(page, corpus):
    page.goto("/c/default/audits/")
    assert_accessible(page)
    page.get_by_role("button", name="Draw").press("Enter")
    expect(page.locator("#audit")).to_contain_text("Sorting")
    work()
    page.get_by_role("link", name="Start checking").press("Enter")
    for position, row in enumerate(corpus.audits.get().pages.all(), 1):
        expect(page.locator("h1")).to_have_text(f"Audit 1: {position} of 4")
        page.wait_for_load_state()
        if position == 2:
            assert_accessible(page)
        if row.page.number == 2:
            page.keyboard.type("vn")
            expect(page.get_by_label("Name")).to_have_value("Salt Tax Act of 1965")
            page.keyboard.press("Enter")
            expect(page.locator("#found")).to_contain_text("Salt Tax Act of 1965")
        page.keyboard.press("f" if row.page.number == 2 else "e")
    expect(page.locator("#audit")).to_contain_text("1 page estimated to hold missed evidence")
    expect(page.get_by_role("link", name="Salt Tax Act of 1965")).to_be_visible()
    assert_accessible(page)
    page.goto("/c/default/audits/1/1/")
    page.keyboard.press("u")
    expect(page.locator("h1")).to_have_text("Audit 1: 4 of 4")
    assert reports_of(corpus)[0].checked == 3
