"""Timing, sizes and the quarterly series, with no database."""

from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest

from extraction.spreadsheets.periods import LooseDate, Quarter
from review.coding import agreement
from review.method import sizes, timing
from review.method.entries import Entry, EntryError, changes
from review.method.terms import Basis, Instrument, Motivation, Unit
from review.series.chart import Scale, chart
from review.series.quarterly import coverage, series

day = LooseDate.from_iso
Q = Quarter.from_label
CUT = Entry(-1, Motivation.LONG_RUN, effective=day("1970-01-01"), size=Decimal(6))


def result(**fields):
    return [(str(one.quarter), one.amount) for one in changes(replace(CUT, **fields))]


def points(*entries, gdp=None, start=None, end=None):
    found = [change for entry in entries for change in changes(entry)]
    return {str(p.quarter): p for p in series(found, coverage(found, start, end), gdp or {})}


@pytest.mark.parametrize(
    ("last_in", "first_out"),
    [("02-14", "02-15"), ("05-15", "05-16"), ("08-15", "08-16"), ("11-15", "11-16")],
)
@pytest.mark.parametrize("year", [1963, 1964])
def test_a_change_after_the_midpoint_falls_in_the_next_quarter(year, last_in, first_out):
    inside, outside = (date.fromisoformat(f"{year}-{text}") for text in (last_in, first_out))
    assert timing.quarter_of(inside) == Quarter.containing(inside)
    assert timing.quarter_of(outside) == Quarter.containing(inside) + 1


@pytest.mark.parametrize(
    ("signed", "effective", "quarter"),
    [
        ("1969-06-01", "1970-01-01", "1970Q1"),
        ("1970-06-01", "1970-01-01", "1970Q3"),
        ("1970-06-01", "", "1970Q3"),
        ("1969", "1970-01-01", "1970Q1"),
        ("1970-06-01", "1969", "1970Q3"),
        ("1969-12-20", "1969", "1970Q1"),
    ],
)
def test_the_later_of_signing_and_taking_effect_dates_a_shock(signed, effective, quarter):
    assert result(signed=day(signed), effective=day(effective)) == [(quarter, -6)]


@pytest.mark.parametrize(
    ("signed", "effective"),
    [("", ""), ("1970", ""), ("1971", "1970-01-01")],
)
def test_vague_dates_need_the_reviewer_to_give_the_quarter(signed, effective):
    dates = {"signed": day(signed), "effective": day(effective)}
    with pytest.raises(EntryError, match="do not settle"):
        result(**dates)
    assert result(**dates, quarter=Q("1971Q3")) == [("1971Q3", -6)]


def test_sizes_become_billions_at_an_annual_rate():
    assert sum(sizes.terms("6.7 + 1.7 − 0.4")) == 8
    assert result(size=Decimal(450), unit=Unit.MILLIONS) == [("1970Q1", Decimal("-0.45"))]
    assert result(basis=Basis.FISCAL_YEAR, months=9) == [("1970Q1", -8)]


@pytest.mark.parametrize("figures", ["11/2", "6.7 +", "2 * 3", "1,234", "1e30"])
def test_a_doubtful_sum_is_refused(figures):
    with pytest.raises(ValueError, match=r"Write a number|could be|too large"):
        sizes.terms(figures)


def test_only_the_temporary_part_ends():
    ending = {"temporary": True, "end": date(1971, 12, 31)}
    assert result(**ending) == [("1970Q1", -6), ("1972Q1", 6)]
    assert result(**ending, temporary_size=Decimal(2)) == [("1970Q1", -6), ("1972Q1", 2)]
    with pytest.raises(EntryError, match="more than the whole"):
        result(**ending, temporary_size=Decimal(7))
    with pytest.raises(EntryError, match="must end after 1970Q1"):
        result(temporary=True, end=date(1970, 2, 1))


def test_a_mixed_act_is_apportioned_to_the_last_digit():
    mixed = replace(CUT, second_motivation=Motivation.COUNTERCYCLICAL, second_percent=33)
    point = points(mixed)["1970Q1"]
    assert point.total("exogenous") == Decimal("-4.02")
    assert point.total("endogenous") == Decimal("-1.98")


def test_a_retroactive_part_comes_and_goes():
    found = points(replace(CUT, signed=day("1970-07-04")))
    assert [(p.total("exogenous"), p.with_retroactive("exogenous")) for p in found.values()] == [
        (-6, -18),
        (0, 12),
    ]


def test_a_zero_means_that_nothing_happened():
    later = replace(CUT, effective=day("1970-07-01"))
    found = points(CUT, later, gdp={Q("1969Q4"): Decimal(900), Q("1970Q1"): Decimal(1200)})
    totals = [point.total("exogenous") for point in found.values()]
    assert totals == [None, -6, 0, -6]
    assert [p.percent(p.total("exogenous")) for p in found.values()] == [None, -0.5, None, None]
    declared = points(CUT, later, start=Q("1969Q4"), end=Q("1970Q2"))
    assert [point.total("exogenous") for point in declared.values()] == [0, -6, 0, None]


def test_unknown_amounts_leave_the_known_sum_a_count_and_a_sign():
    rise, cut = replace(CUT, size=None, direction=1), replace(CUT, size=None)

    def summary(*entries):
        point = points(*entries)["1970Q1"]
        return point.total("exogenous"), point.unknown_amounts, point.sign("exogenous")

    assert summary(rise) == (0, 1, 1)
    assert summary(CUT, cut) == (-6, 1, -1)
    assert summary(rise, cut) == (0, 2, None)


def test_taxes_and_spending_are_never_summed():
    with pytest.raises(ValueError, match="never summed"):
        points(CUT, replace(CUT, instrument=Instrument.SPENDING))


def test_codings_are_compared_by_result_and_aspect():
    halves = 2 * changes(replace(CUT, size=Decimal(3)))
    assert agreement.same(halves, changes(CUT))
    for aspect, fields in {
        "quarter": {"quarter": Q("1971Q1")},
        "amount": {"size": Decimal(5)},
        "motivation": {"motivation": Motivation.DEFICIT_DRIVEN},
    }.items():
        other = changes(replace(CUT, **fields))
        assert agreement.differences(halves, other) == [aspect]
        assert not agreement.same(halves, other)


def test_bars_are_in_proportion_and_unknown_amounts_are_marked():
    rise = replace(CUT, direction=1, size=Decimal(3), quarter=Q("1971Q1"))
    unknown = replace(CUT, size=None, quarter=Q("1972Q1"))
    drawn = chart(list(points(CUT, rise, unknown).values()), Scale.BILLIONS)
    down, up, ring = drawn.bars
    assert down.boxes[0].y == drawn.zero
    assert up.boxes[0].y + up.boxes[0].height == pytest.approx(drawn.zero)
    assert down.boxes[0].height == pytest.approx(2 * up.boxes[0].height)
    assert ring.mark[1] > drawn.zero
    assert ring.title == "1972Q1: 1 of unknown size"


def test_a_change_known_to_its_year_cannot_end_within_it():
    with pytest.raises(EntryError, match="must end after 1970"):
        result(effective=day("1970"), end=date(1970, 7, 1))


def test_a_neutral_reform_agrees_with_zero_and_with_no_other_size():
    neutral, zero, rise = (
        changes(replace(CUT, direction=direction, size=size))
        for direction, size in ((0, None), (0, Decimal(0)), (1, Decimal(1)))
    )
    assert agreement.same(neutral, zero)
    assert not agreement.same(neutral, rise)
