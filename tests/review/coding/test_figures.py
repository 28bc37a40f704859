"""Amounts, rates and dates are offered from passages, and damaged ones never read."""

import pytest

from extraction.lexicon.countries import load_language
from review.coding.figures import cells, figures
from review.coding.tax_rates import tax_rates


def found(text, language="en"):
    return [(f.kind, f.value, f.unit) for f in figures(text, load_language(language).months)]


def test_each_figure_is_found_where_it_stands():
    text = "Signed on March 3, 1971, it cut the rate from 20 to 14 percent, costing $1,250 million."
    assert [text[f.start : f.end] for f in figures(text)] == [
        "March 3, 1971",
        "20",
        "14 percent",
        "$1,250 million",
    ]
    assert [f.value for f in figures(text)] == ["1971-03-03", "20", "14", "1.25"]


@pytest.mark.parametrize(
    ("text", "billions"),
    [
        ("about 4.5 billion dollars a year", "4.5"),
        ("a $1½-billion cut", "1.5"),
        ("raising Rs. 300 crores", "3"),
        ("a yield of Rs.1,03,762 crore", "1037.62"),
        ("an outlay of ₹1.5 lakh crore", "1500"),
        ("a loss of ` 4500 crore", "45"),
        ("up to Rs.2,50,000", "0.00025"),
        ("raising £23.8bn", "23.8"),
        ("costing £250m", "0.25"),
        ("from $2 to $3.5 trillion", "3500"),
    ],
)
def test_amounts_are_read_in_billions(text, billions):
    assert found(text) == [("amount", billions, "")]


def test_malay_figures_are_read():
    assert found("RM2.5 bilion dan 2 sen mulai 1 Ogos 2025", "ms") == [
        ("amount", "2.5", ""),
        ("rate", "2", "sen"),
        ("date", "2025-08-01", ""),
    ]


@pytest.mark.parametrize(
    "damaged",
    [
        "$11/2 billion",
        "$4/ 2 billion",
        "$ 5 / 2 billion",
        "$8^2 billion",
        "$5% billion",
        "$2 1 2 billion",
        "$l.5 billion",
        "$30-40 billion",
        "3 / 2 billion dollars",
        "5 / 2 percent",
        "8% percent",
        "5V2 percent",
    ],
)
def test_a_damaged_figure_is_pointed_out_and_never_parsed(damaged):
    assert [value for _, value, _ in found(f"It came to {damaged} in all.")] == [""]


def test_a_date_without_a_year_is_not_given_one():
    assert found("It began on July 1 and covers 3 million workers.") == [("date", "--07-01", "")]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("It was paid in May 1975.", "1975-05"),
        ("It applies from 1 April.", "--04-01"),
        ("It applies from the 1st day of April, 2016.", "2016-04-01"),
    ],
)
def test_a_date_is_read_as_far_as_it_is_given(text, value):
    assert found(text) == [("date", value, "")]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("Act of 1981 ...... -35.6 -91.1 1,200", ["35.6", "91.1", "1200"]),
        ("Some 40 laws were passed in the first 2 years of the war.", []),
    ],
)
def test_bare_numbers_are_offered_only_from_a_tables_row(text, values):
    assert [one.value for one in cells(text, figures(text))] == values


@pytest.mark.parametrize(
    ("text", "rates"),
    [
        ("The corporate rate fell from 52 to 48 percent.", "52 48"),
        ("The tax on interest income is cut from 20 percent to 15 percent.", "20 15"),
        ("A 10 percent surcharge was imposed when inflation was 5 percent.", "10"),
        ("The excise duty goes up from 4 cents to 9 cents a gallon.", "4 9"),
        ("With unemployment at 7 percent, the payroll tax was set at 4.2 percent.", "4.2"),
        ("The act cut taxes by 10 percent.", ""),
        ("It was a 10 percent tax cut, or a tax cut of 2 percent.", ""),
        ("After the tax cut the unemployment rate fell from 7 to 5 percent.", ""),
        ("Taxes rose from 18 percent to 20 percent of GDP.", ""),
        ("Tax receipts grew at an annual rate of 6 percent.", ""),
        ("The tax was passed. Interest rates went to 9 percent.", ""),
        ("The top rate of tax is 2 percentage points lower.", ""),
    ],
)
def test_only_a_taxs_own_rates_are_rates(text, rates):
    own = tax_rates(text, figures(text), load_language("en"))
    assert [one.value for one in own] == rates.split()


def test_a_taxs_rates_are_told_apart_in_malay():
    text = "Kadar cukai dinaikkan daripada 6 kepada 8 peratus, dan inflasi kekal pada 2 peratus."
    assert [one.value for one in tax_rates(text, figures(text), load_language("ms"))] == ["6", "8"]
