"""Coding a package on its grid: what is offered, what is inherited, and forms that come late."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from lxml import html

from review.acts.decisions import judge_acts
from review.decisions.undo import Blocked, undo
from review.models import Ledger
from tests.review.coding.coders import code, post, rows, url_of
from tests.review.packages.budgets import (
    BUDGET,
    FIRST,
    FUEL,
    PAYROLL,
    SECOND,
    STAMPS,
    THIRD,
    WINE,
    OpenGrid,
    dated,
    file_budget,
    grid_url,
    measure,
    series,
    total,
)


def column(corpus, name):
    return dict(rows(corpus, "shocks", "act_name", name))


def test_a_path_is_offered_as_steps_and_saved_only_once_confirmed(corpus, acts, reviewer):
    grid, fuel = OpenGrid(reviewer, corpus), acts[FUEL]
    offered = [grid.value(fuel, name) for name in ("instrument", "change", FIRST, SECOND, THIRD)]
    assert offered == ["consumption", "cut", "-100", "-200", "+300"]
    grid.code().send()
    assert series(corpus) == []
    grid.code(fuel, acts[STAMPS]).send()
    assert series(corpus, FUEL) == [("2025-01-01", -100), ("2025-10-01", -200), ("2026-10-01", 300)]
    assert series(corpus, STAMPS) == [("2025-01-01", "")]
    assert list(rows(corpus, "shocks")[0])[-1] == "package"
    assert set(column(corpus, "package").values()) == {BUDGET}
    assert column(corpus, "sources")[STAMPS] == "report_2024.txt page 1"
    assert "saved already" in grid.send().text


def test_a_shock_cites_the_row_that_states_its_figures(corpus, reviewer):
    prose = [f"The levy rises for {who}." for who in ("firms", "shops", "farms")]
    levy = measure(PAYROLL, 0, 23770, 23690, quotes=[*prose, "Levy 0 +23,770 +23,690"])
    acts = file_budget(corpus, levy)
    judge_acts(acts=[acts[PAYROLL]], value="accepted", by=reviewer)
    OpenGrid(reviewer, corpus).code(acts[PAYROLL]).send()
    assert "page 4" in column(corpus, "sources")[PAYROLL]


def test_the_stated_total_is_set_against_what_is_typed(corpus, acts, reviewer):
    assert OpenGrid(reviewer, corpus).fill(acts[PAYROLL], how="own").totals() == [
        "Taxes Total tax policy decisions −80 +1,750 +2,150 page 6",
        "Coded on their own 0 +2,000 +2,100",
        "Difference −80 −250 +50",
    ]
    assert not corpus.decisions.filter(kind="code").exists()


def test_partial_totals_are_left_to_the_coder_and_a_joint_one_is_only_shown(corpus, reviewer):
    parts = total(-900, name="Direct"), total(300, name="Indirect"), total(-450, name="Centre")
    acts = file_budget(corpus, measure(WINE, 40), *parts, total(5, name="All", instrument=""))
    judge_acts(acts=[acts[WINE]], value="accepted", by=reviewer)
    grid = OpenGrid(reviewer, corpus)
    assert grid.value("taxes", "in") == ""
    assert "Taxes and spending All +5" in grid.text
    grid.code(acts[WINE]).fill("taxes", how="own")
    assert "Tick the stated totals" in grid.send(expect=422).text
    grid.fill("taxes", **{"in": "-900 + 300"}).send()
    assert series(corpus, "Other tax") == [("2025-01-01", -640)]
    cited = column(corpus, "sources")[f"Other tax measures, net: {BUDGET}"]
    assert re.findall(r"page (\d)", cited) == ["2", "3"]


@pytest.mark.parametrize(
    ("costing", "shown"),
    [
        (dated("2022-23", 70), "Stated in USD million: +70 in 2022-23."),
        (dated("in 2025-26 and 2026-27", 70), "+70 in 2025-26 and 2026-27."),
        (None, "No figure was read."),
    ],
)
def test_a_total_that_is_no_years_of_this_budget_is_shown_and_not_offered(
    corpus, reviewer, costing, shown
):
    acts = file_budget(corpus, measure(WINE, 40), total(costing=costing))
    judge_acts(acts=[acts[WINE]], value="accepted", by=reviewer)
    grid = OpenGrid(reviewer, corpus)
    assert shown in grid.text
    assert grid.value("taxes", "in") == ""


def test_a_yield_by_a_distant_year_is_subtracted_from_the_day_it_takes_effect(corpus, reviewer):
    acts = file_budget(corpus, measure(WINE, costing=dated("2026-27", 40)), total(90, 90, 90))
    judge_acts(acts=[acts[WINE]], value="accepted", by=reviewer)
    grid = OpenGrid(reviewer, corpus)
    assert "Stated in USD million: +40 in 2026-27." in grid.text
    grid.code(acts[WINE]).fill(acts[WINE], date_effective="2025-02-01")
    grid.fill("taxes", how="own").send()
    assert series(corpus, WINE) == [("2025-02-01", 40)]
    assert series(corpus, "Other tax") == [("2025-01-01", 50)]


def test_changed_defaults_reach_only_the_measures_that_inherit_them(corpus, acts, reviewer):
    grid = OpenGrid(reviewer, corpus).code(acts[PAYROLL], acts[WINE], acts[STAMPS])
    # An exception stays one, though it is the same as the default for now.
    grid.fill(acts[STAMPS], motivation="long_run", date_effective="2025-01-01").send()
    before = rows(corpus, "shocks")
    grid.code(
        motivation="deficit_driven", date_effective="2025-04-01", date_signed="2024-12-01"
    ).send()
    assert column(corpus, "motivation") == {
        PAYROLL: "deficit_driven",
        WINE: "deficit_driven",
        STAMPS: "long_run",
    }
    assert series(corpus, WINE) == [("2025-04-01", 10), ("2025-10-01", 10)]
    assert series(corpus, STAMPS) == [("2025-01-01", "")]
    assert set(column(corpus, "date_signed").values()) == {"2024-12-01"}
    grid.send("undo")
    assert rows(corpus, "shocks") == before
    assert grid.value("defaults", "motivation") == "long_run"


def test_defaults_reach_a_measure_that_is_rejected_meanwhile(corpus, acts, reviewer):
    OpenGrid(reviewer, corpus).code(acts[WINE]).send()
    judge_acts(acts=[acts[WINE]], value="rejected", reason="other", by=reviewer)
    OpenGrid(reviewer, corpus).code(motivation="unclear").send()
    judge_acts(acts=[acts[WINE]], value="accepted", by=reviewer)
    assert column(corpus, "motivation") == {WINE: "unclear"}


def test_defaults_cannot_be_undone_from_under_a_later_heir(corpus, acts, reviewer):
    grid = OpenGrid(reviewer, corpus).code().send()
    setting = corpus.decisions.last()
    grid.fill(acts[WINE], how="own").send()
    with pytest.raises(Blocked):
        undo(decision=setting, by=reviewer)


def test_an_acts_own_form_inherits_and_makes_exceptions(corpus, acts, reviewer, client_of):
    grid, stamps = OpenGrid(reviewer, corpus).code().send(), acts[STAMPS]
    initial = client_of(reviewer).get(url_of(stamps)).context["form"].initial
    assert (initial["change"], initial["motivation"]) == ("tax_rise", "long_run")
    dates = {"date_announced": "2024-10-30", "date_signed": "", "date_effective": "2025-07-01"}
    code(reviewer, stamps, note="By hand.", **dates)
    grid.code(motivation="unclear", date_effective="2025-04-01").send()
    assert rows(corpus, "shocks", "date_effective", "motivation") == [("2025-07-01", "unclear")]
    grid.fill(stamps, **{"in": "5"}).send()
    assert rows(corpus, "shocks", "amount", "note") == [("-0.005", "By hand.")]


def own_form(page):
    return dict(html.fromstring(page).get_element_by_id("shock").form_values())


def test_steps_are_confirmed_on_the_acts_own_screen(corpus, acts, reviewer, client_of):
    payroll = acts[PAYROLL]
    fields = own_form(client_of(reviewer).get(url_of(payroll)).text)
    assert fields["figures"] == "2024-25: 0; 2025-26: 2000; 2026-27: 2100"
    fields["figures"] = fields["figures"].replace("2100", "2150")
    refused = post(reviewer, payroll, "save", 422, **fields)
    assert "Choose a motivation" in refused
    assert "2026-27: 2150" in refused
    fields |= {"motivation": "deficit_driven", "seen": Ledger.now(corpus)}
    post(reviewer, payroll, "save", **fields)
    assert "already done" in post(reviewer, payroll, "save", **fields)
    assert series(corpus) == [("2025-10-01", 2000), ("2026-10-01", 150)]
    assert OpenGrid(reviewer, corpus).value(payroll, THIRD) == "+150"


def test_steps_from_the_acts_own_screen_follow_the_package(corpus, acts, reviewer, client_of):
    grid = OpenGrid(reviewer, corpus).code().send()
    post(reviewer, acts[WINE], "save", **own_form(client_of(reviewer).get(url_of(acts[WINE])).text))
    assert series(corpus) == [("2025-01-01", 10), ("2025-10-01", 10)]
    grid.code(motivation="unclear", date_effective="2025-02-01").send()
    assert rows(corpus, "shocks", "date_effective", "motivation") == [
        ("2025-02-01", "unclear"),
        ("2025-10-01", "unclear"),
    ]


def test_a_coding_that_the_grid_cannot_show_is_left_alone(corpus, acts, reviewer):
    code(reviewer, acts[WINE], duration="ends", date_end="1966-01-01")
    before = series(corpus, WINE)
    grid = OpenGrid(reviewer, corpus).code(acts[FUEL]).send()
    assert "Change it on its own screen" in grid.text
    grid.fill(acts[WINE], how="").send(expect=409)
    assert series(corpus, WINE) == before


def test_a_row_can_be_given_no_shock_or_cleared(corpus, acts, reviewer):
    grid = OpenGrid(reviewer, corpus).code(acts[WINE], acts[FUEL]).send()
    grid.fill(acts[WINE], how="extension").fill(acts[FUEL], how="").send()
    assert series(corpus) == []
    assert (acts[WINE].codings.get().no_shock, acts[FUEL].codings.count()) == ("extension", 0)


@pytest.mark.parametrize(
    ("typed", "status", "cause"),
    [
        ({FIRST: "lots"}, 422, "2024-25: Write a number"),
        ({FIRST: "9e11 + 9e11"}, 422, "is too large"),
        ({"change": "cut"}, 422, "A tax cut is negative, but these figures are positive"),
        ({"in": "5"}, 422, "not both"),
        ({FIRST: "0", SECOND: ""}, 422, "Its size is zero"),
        ({FIRST: "", SECOND: "", "change": ""}, 422, "Choose a rise or a cut"),
        ({"date_effective": "soon"}, 422, "Takes effect: “soon”"),
        ({"date_effective": "2025"}, 409, "It needs the day on which it takes effect"),
    ],
)
def test_a_faulty_row_saves_nothing_and_loses_nothing(corpus, acts, reviewer, typed, status, cause):
    grid = OpenGrid(reviewer, corpus).code(acts[WINE], acts[FUEL]).fill(acts[WINE], **typed)
    assert grid.totals()
    assert cause in grid.send(expect=status).text
    assert {name: grid.value(acts[WINE], name) for name in typed} == typed
    assert (grid.value(acts[FUEL], "how"), grid.value("defaults", "motivation")) == (
        "own",
        "long_run",
    )
    assert not corpus.decisions.filter(kind="code").exists()


def test_a_default_that_measures_need_cannot_be_cleared(corpus, acts, reviewer):
    grid = OpenGrid(reviewer, corpus).code(acts[WINE]).send()
    assert "It needs a motive" in grid.code(motivation="").send(expect=409).text
    assert column(corpus, "motivation") == {WINE: "long_run"}


def test_a_form_sent_twice_acts_once(corpus, acts, reviewer):
    grid = OpenGrid(reviewer, corpus).code(acts[FUEL], netted=[acts[WINE]])
    grid.post()
    assert "saved already" in grid.send().text
    assert corpus.decisions.filter(kind="code").count() == 1


def test_two_people_code_different_rows_at_once(corpus, acts, reviewer, second_reviewer):
    mine, theirs = OpenGrid(reviewer, corpus), OpenGrid(second_reviewer, corpus)
    theirs.code(acts[FUEL]).send()
    mine.fill(acts[WINE], how="own").send()
    assert column(corpus, "motivation") == {FUEL: "long_run", WINE: "long_run"}


def test_a_late_form_is_shown_what_was_saved_and_can_be_sent_again(
    corpus, acts, reviewer, second_reviewer
):
    mine, wine = OpenGrid(reviewer, corpus), acts[WINE]
    OpenGrid(second_reviewer, corpus).code(wine, acts[FUEL]).send()
    mine.code(wine, motivation="unclear").fill(wine, **{FIRST: "+11"}).send(expect=409)
    assert "Saved: Consumption or excise, +10 (2024-25)" in mine.text
    assert "motive long-run" in mine.text
    assert series(corpus, WINE)[0][1] == 10
    mine.send()
    assert series(corpus, WINE)[0][1] == 11
    assert column(corpus, "motivation") == {FUEL: "unclear", WINE: "unclear"}


def test_a_row_whose_measure_has_left_is_given_back_in_words(corpus, acts, reviewer):
    grid = OpenGrid(reviewer, corpus).code(acts[WINE], acts[FUEL])
    judge_acts(acts=[acts[WINE]], value="rejected", reason="other", by=reviewer)
    assert f"You had typed, for “{WINE}”: Consumption" in grid.send(expect=409).text
    grid.send()
    assert list(column(corpus, "amount")) == [FUEL]


def test_viewers_only_look_and_strangers_find_nothing(corpus, acts, viewer, stranger, client_of):
    assert OpenGrid(viewer, corpus).page.xpath("//fieldset[@disabled]")
    assert client_of(viewer).post(grid_url(corpus)).status_code == 403
    assert client_of(stranger).get(grid_url(corpus)).status_code == 404
    assert client_of(viewer).get(grid_url(corpus, "No such budget")).status_code == 404


def test_queries_do_not_grow_with_the_grid(corpus, reviewer):
    def queries(year, size):
        named = {"package": f"Budget {year}", "year": year}
        found = (measure(f"Duty Act No. {n} of {year}", n + 1, **named) for n in range(size))
        acts = list(file_budget(corpus, *found).values())
        judge_acts(acts=acts, value="accepted", by=reviewer)
        grid = OpenGrid(reviewer, corpus, named["package"]).code(*acts).send()
        with CaptureQueriesContext(connection) as made:
            grid.client.get(grid.url)
        return len(made)

    assert queries(1990, 2) == queries(1995, 50)


def test_steps_that_come_late_are_kept_beside_what_was_saved(
    corpus, acts, reviewer, second_reviewer, client_of
):
    wine, seen = acts[WINE], Ledger.now(corpus)
    fields = own_form(client_of(reviewer).get(url_of(wine)).text)
    fields |= {"figures": "2024-25: 12; 2025-26: 20", "motivation": "long_run"}
    OpenGrid(second_reviewer, corpus).code(wine).send()
    page = post(reviewer, wine, "save", 409, seen=seen, **fields)
    assert "Tax rise (consumption or excise) of 10 million" in page
    assert own_form(page)["figures"] == fields["figures"]
    assert series(corpus) == [("2025-01-01", 10), ("2025-10-01", 10)]
