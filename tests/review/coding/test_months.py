"""A month with no day is stored, dated and published as a month."""

from html import unescape

import pytest

from extraction.corpora import open_corpus
from review.imports.apply import import_shocks
from review.imports.shock_table import open_shocks
from tests.review.coding.coders import accepted_act, code, exported, rows, shocks

TIMING = ("date_signed", "date_effective", "quarter", "lag_days", "anticipated")


@pytest.fixture
def act(corpus, reviewer):
    return accepted_act(corpus, reviewer)


@pytest.mark.parametrize(
    ("signed", "effective", "timing"),
    [
        ("March 1964", "", ("1964-03", "", "1964Q2", "", "0")),
        ("Feb 1964", "1964-03", ("1964-02", "1964-03", "1964Q2", "", "0")),
        ("1964-07", "1965-01-01", ("1964-07", "1965-01-01", "1965Q1", "", "1")),
        ("1964-03-20", "June 1964", ("1964-03-20", "1964-06", "1964Q3", "", "")),
        ("1964", "October 1964", ("1964", "1964-10", "1964Q4", "", "")),
        ("Nov 2010", "2011-01-01", ("2010-11-XX", "2011-01-01", "2011Q1", "", "0")),
    ],
)
def test_no_day_is_made_up_and_the_export_reads_back(
    corpus, reviewer, act, signed, effective, timing
):
    code(reviewer, act, date_signed=signed, date_effective=effective)
    assert rows(corpus, "shocks", *TIMING) == [timing]
    other = open_corpus(name="elsewhere")
    import_shocks(corpus=other, table=open_shocks(exported(corpus, "shocks"), "ours.csv"), by=None)
    assert rows(other, "shocks", *TIMING) == [timing]


def test_a_month_that_holds_a_midpoint_needs_its_quarter(corpus, reviewer, act):
    refusal = code(reviewer, act, 422, date_effective="May 1964")
    assert "The first half of May 1964 is dated 1964Q2, and the second 1964Q3" in refusal
    code(reviewer, act, date_effective="May 1964", quarter="1964Q2")
    assert shocks(corpus) == [("1964Q2", "-8.4")]


def test_a_fiscal_year_is_not_taken_for_a_month(reviewer, act):
    assert "could be a fiscal year" in unescape(code(reviewer, act, 422, date_effective="2005-06"))


def test_a_change_reaches_back_to_the_start_of_its_month(corpus, reviewer, act):
    code(reviewer, act, date_signed="March 1964", date_effective="January 1964")
    assert rows(corpus, "shocks", "quarter", "amount_retroactive") == [("1964Q2", "-8.4")]
