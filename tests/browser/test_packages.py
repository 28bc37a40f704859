"""A budget of 30 measures, from the queue to the export, in a real browser."""

import csv
import io
from decimal import Decimal

from playwright.sync_api import expect

from review.acts.decisions import judge_acts
from tests.browser.accessibility import assert_accessible
from tests.browser.checkpoint import desk_of, keys, listed, open_act
from tests.review.packages.budgets import (
    BUDGET,
    FIRST,
    FUEL,
    PAYROLL,
    WINE,
    file_budget,
    grid_url,
    measure,
    series,
    small_budget,
    total,
)

MOST_ACTIONS = 59
LARGE = {
    "Employers' levy": ("payroll", 0, 23770, 23690),
    "Fuel duty": ("consumption", -45, -3015, -880),
    "Gains tax": ("personal", 90, 1440, 1370),
    "Windfall tax": ("corporate", 195, 470, 220),
    "Stamp duty": ("property", 115, 90, 310),
}
GOODS = "ale amber bells boots cider clocks combs dice flax glass gloves hats hops lace malt"
SMALL = [*GOODS.split(), *["mats", "nails", "oars", "pins", "rope", "salt", "soap", "tiles", "wax"]]
TOTAL = (400, 23000, 25000)


class Person:
    """Counts each click, each key that commands, and each field that is filled in or chosen."""

    def __init__(self, page):
        self.page, self.actions = page, 0

    def press(self, *pressed):
        for key in pressed:
            self.actions += 1
            self.page.keyboard.press(key)

    def at_desk(self, typed):
        self.actions += len(typed)
        keys(self.page, typed)

    def type(self, text):
        self.actions += 1
        self.page.keyboard.type(text)

    def click(self, control):
        self.actions += 1
        control.click()


def test_a_budget_of_30_measures_is_reviewed_and_coded_in_under_60_actions(
    corpus, reviewer, page_of
):
    file_budget(
        corpus,
        *(measure(name, *path, instrument=tax) for name, (tax, *path) in LARGE.items()),
        *(measure(f"Duty on {good}", 0, n + 2, n + 3) for n, good in enumerate(SMALL)),
        measure("Review of tolls", breadth=0.1),
        total(*TOTAL),
    )
    page = desk_of(page_of, reviewer)
    person = Person(page)
    assert len(listed(page)) == 30
    assert listed(page)[:5] == list(LARGE)

    # The largest are judged one by one, a stray row is rejected, and the rest go together.
    person.at_desk("aaaaa")
    person.click(page.get_by_role("link", name="Review of tolls"))
    expect(page.locator("#act-name")).to_have_text("Review of tolls")
    person.at_desk("r5")
    assert open_act(page).startswith("Duty on")
    person.at_desk("z")
    assert_accessible(page)
    person.at_desk("a")
    expect(page.get_by_text("30 of 30 done")).to_be_visible()

    person.click(page.get_by_role("link", name="Code that package"))
    person.click(page.get_by_label("Announced"))
    for typed in ("30 Oct 2024", "2024-11-05", "2025-01-01"):
        person.type(typed)
        person.press("Tab")
    person.type("D")  # Deficit-driven
    person.click(page.get_by_label("if at least"))
    person.type("250")
    person.press("Enter")
    person.click(page.get_by_role("button", name="Put the rest in the net amount"))
    person.click(page.get_by_label("Own date of Employers' levy"))
    person.type("2025-10-06")
    person.press("Enter", "Tab")
    person.type("C")  # Fuel duty is countercyclical
    expect(page.locator("#quoted")).to_contain_text("Fuel duty changes")
    net = page.locator("#totals .concludes .number")
    expect(net).to_have_text(["", "+45", "+245", "+290"])
    assert_accessible(page)
    person.press("Control+Enter")
    expect(page.get_by_text("29 of 29 accepted measures coded")).to_be_visible()

    person.click(page.get_by_role("link", name="Export"))
    with page.expect_download() as download:
        person.click(page.locator("a[href*='shocks.csv']").first)
    assert person.actions <= MOST_ACTIONS

    rows = list(csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig"))))
    found = {}
    for row in rows:
        found.setdefault(row["act_name"], []).append(
            (row["quarter"], Decimal(row["amount"]) * 1000)
        )
    assert found == {
        "Employers' levy": [("2025Q4", 23770), ("2026Q4", -80)],
        "Fuel duty": [("2025Q1", -45), ("2025Q4", -2970), ("2026Q4", 2135)],
        "Gains tax": [("2025Q1", 90), ("2025Q4", 1350), ("2026Q4", -70)],
        "Windfall tax": [("2025Q1", 195), ("2025Q4", 275), ("2026Q4", -250)],
        "Stamp duty": [("2025Q1", 115), ("2025Q4", -25), ("2026Q4", 220)],
        f"Other tax measures, net: {BUDGET}": [("2025Q1", 45), ("2025Q4", 200), ("2026Q4", 45)],
    }
    assert sum(amount for steps in found.values() for _, amount in steps) == TOTAL[-1]
    assert {(row["package"], row["date_announced"]) for row in rows} == {(BUDGET, "2024-10-30")}
    motives = {row["act_name"]: row["motivation"] for row in rows}
    assert motives == dict.fromkeys(found, "deficit_driven") | {"Fuel duty": "countercyclical"}
    assert {row["instrument"] for row in rows} == {
        "unspecified_tax",
        *(t for t, *_ in LARGE.values()),
    }
    assert "2025-10-06" in {row["date_effective"] for row in rows}


def test_a_coder_ticks_the_totals_that_make_up_the_package(corpus, reviewer, page_of):
    stated = {"Excise": "-3.1", "Customs": "-11.7", "The centre's share": "-9"}
    totals = (total(amount, name=name) for name, amount in stated.items())
    file_budget(corpus, *(measure(f"Duty on {good}") for good in SMALL), *totals)
    judge_acts(acts=list(corpus.acts.offered()), value="accepted", by=reviewer)
    page = page_of(reviewer)
    page.goto(grid_url(corpus))
    for name in ("Excise", "Customs"):
        page.get_by_role("checkbox", name=name).check()
        expect(page.locator("#quoted")).to_contain_text(f"{name} changes")
    expect(page.locator("#totals .concludes")).to_contain_text("Difference −14.8")
    assert_accessible(page)
    page.get_by_label("Motive", exact=True).select_option("long_run")
    page.get_by_label("Takes effect").fill("2025-02-01")
    page.get_by_role("button", name="Put the rest in the net amount").click()
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("24 of 24 accepted")).to_be_visible()
    expect(page.locator("#outcome")).to_be_focused()
    expect(page.locator("#totals")).to_be_in_viewport()
    assert series(corpus) == [("2025-02-01", Decimal("-14.8"))]
    assert [box.is_checked() for box in page.get_by_role("checkbox").all()] == [True, True, False]


def test_the_grid_keeps_signs_right_and_leads_to_a_fault(corpus, reviewer, page_of):
    acts = small_budget(corpus, accepted_by=reviewer)
    page = page_of(reviewer)
    page.goto(grid_url(corpus))
    page.get_by_label(f"Rise or cut: {WINE}").focus()
    page.keyboard.type("C")
    expect(page.locator(f"[name='{acts[WINE].pk}-{FIRST}']")).to_have_value("-10")
    expect(page.get_by_label(f"How {WINE} is coded")).to_have_value("own")
    page.keyboard.press("Shift+Enter")
    page.keyboard.press("Shift+Tab")
    page.keyboard.type("S")
    expect(page.get_by_label(f"Rise or cut: {FUEL}")).to_have_value("rise")

    page.keyboard.press("Control+Enter")
    expect(page.locator("#outcome")).to_contain_text("It needs a motive")
    expect(page.get_by_label(f"How {FUEL} is coded")).to_be_focused()
    page.get_by_label("Motive", exact=True).select_option("long_run")
    page.get_by_label("Takes effect").fill("2025-02-01")
    expect(page.get_by_label(f"Own date of {WINE}")).to_have_attribute("placeholder", "2025-02-01")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("2 of 4 accepted")).to_be_visible()
    assert series(corpus, WINE) == [("2025-02-01", -10), ("2025-10-01", -10)]

    page.get_by_role("link", name=PAYROLL).click()
    assert_accessible(page)
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator("#coder .headline")).to_have_count(2)
    page.get_by_role("link", name=BUDGET).click()
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#outcome")).to_contain_text("Undid")
    assert series(corpus, PAYROLL) == []
