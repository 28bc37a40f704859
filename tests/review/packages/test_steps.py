"""The arithmetic of fiscal years, stated totals and what is coded against them."""

from decimal import Decimal

import pytest

from extraction.costings import Costing, Yield
from extraction.lexicon.countries import Country
from review.coding.net_amounts import coded_levels
from review.coding.stated_totals import evident_whole, parts_of
from review.coding.wording import costing_in_words, largest_figure
from review.method.packages import first_day, levels, steps
from review.method.terms import Unit
from review.models.shocks import Shock

APRIL = Country("GB", fiscal_year_starts=4)
JULY = Country("AU", fiscal_year_starts=7, fiscal_year_named_for="end")


@pytest.mark.parametrize(
    ("period", "country", "day"),
    [
        ("2025-26", APRIL, "2025-04-01"),
        ("1999–2000", APRIL, "1999-04-01"),
        ("FY2025", APRIL, "2025-04-01"),
        ("2025/26", JULY, "2025-07-01"),
        ("2026", JULY, "2025-07-01"),
        ("2025", Country("XX"), "2025-01-01"),
        ("2025-26", Country("XX"), "2025-04-01"),
        ("", APRIL, ""),
        ("FY25/26", APRIL, "2025-04-01"),
        ("98-99", APRIL, "1998-04-01"),
        ("FY 26", JULY, "2025-07-01"),
        ("over four years", APRIL, None),
        ("over the four years to 2028-29", APRIL, None),
        ("in 2025-26 and 2026-27", APRIL, None),
        ("2025-2029", APRIL, None),
    ],
)
def test_a_period_begins_with_the_countrys_fiscal_year(period, country, day):
    assert first_day(period, country) == day


def stated(*pairs):
    costing = Costing(tuple(Yield(period, Decimal(n)) for period, n in pairs), "billions")
    return levels(costing, APRIL, Unit.MILLIONS)


def test_steps_are_the_differences_between_years():
    path = stated(("2024-25", 0), ("2025-26", 2), ("2026-27", 2), ("2027-28", "1.5"))
    assert steps(path) == {"2025-04-01": 2000, "2027-04-01": -500}


def test_a_full_year_is_preferred_to_one_part_year_but_not_to_a_path():
    assert stated(("1995-96", 1), ("", 3)) == {"": 3000}
    assert list(stated(("1995-96", 1), ("1996-97", 2), ("", 3))) == ["1995-04-01", "1996-04-01"]


def test_a_single_years_figure_is_a_size_and_does_not_date_the_measure():
    assert stated(("2029-30", 2)) == {"": 2000}


def test_a_sum_over_several_years_is_called_so_and_is_no_years_figure():
    costing = Costing((Yield("over four years", Decimal(-2)),), "billions", "AUD")
    assert levels(costing, JULY, Unit.BILLIONS) == {}
    assert largest_figure(costing) == "−2bn over four years"
    assert costing_in_words(costing) == "AUD billion: −2 over four years"


@pytest.mark.parametrize(
    ("totals", "whole"),
    [
        ([], {}),
        ([-900], {"": -900}),
        ([-900, -900], {"": -900}),
        ([-900, 300, -601], {"": -601}),
        ([-900, 300], {}),
        ([-900, -905], {}),
        ([-311, -1179, -900, -1582], {}),
    ],
)
def test_a_total_is_offered_only_if_it_stands_alone_or_is_the_others_sum(totals, whole):
    assert evident_whole([{"": Decimal(amount)} for amount in totals]) == whole


def test_a_tables_total_is_preferred_to_a_round_figure():
    path = {"2024-04-01": Decimal(5), "2025-04-01": Decimal(38)}
    assert evident_whole([{"": Decimal(40)}, {}, path]) == path


def test_a_single_figure_is_not_taken_for_the_whole_beside_a_total_that_was_not_read():
    assert evident_whole([{"": Decimal(40)}, {}]) == {}


@pytest.mark.parametrize(("whole", "parts"), [(-600, (2,)), (-1500, (0, 2)), (7, ())])
def test_a_coders_total_is_traced_to_the_fewest_stated_ones(whole, parts):
    paths = {at: {"": Decimal(amount)} for at, amount in enumerate((-900, 300, -600))}
    assert parts_of({"": Decimal(whole)}, paths) == parts


@pytest.mark.parametrize(
    ("fields", "yields"),
    [
        ({}, [0, 120, 120, 120]),
        ({"basis": "one_off"}, [0, 120, 0, 120]),
        ({"basis": "fiscal_year", "months": 6}, [0, 120, 240, 240]),
        ({"temporary": True, "date_end": "2026-01-01"}, [0, 30, 0, 30]),
        ({"temporary": True, "date_end": "2026-10-01"}, [0, 120, 60, 120]),
        ({"date_signed": "2026-06-01"}, [0, 120, 120, 120]),
    ],
)
def test_a_shock_is_set_against_a_total_by_what_it_yields_in_each_year(fields, yields):
    common = {"figures": "120", "unit": "millions", "date_effective": "2025-10-01"}
    shock = Shock(direction=1, motivation="long_run", **common, **fields)
    years = ["2024-04-01", "2025-04-01", "2026-04-01", ""]
    assert list(coded_levels([shock], years, Unit.MILLIONS).values()) == yields
