"""Changes that are told in no set form, and sentences that only look like them."""

import pytest

from extraction.extractors.builtin.judge.verdicts import OFFERED


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Employers have paid a higher payroll tax since July.", "Payroll tax increase"),
        ("A surcharge of 5 percent was placed on freight in May.", "1957 tax surcharge changes"),
        (
            "Unemployment benefits were renewed twice in 1957.",
            "1957 extension of unemployment benefits",
        ),
        (
            "A 9 percent rise in social security benefits in March added to incomes.",
            "1957 increase in social security benefits",
        ),
        ("The slump was eased by tax reductions worth $3 billion.", "Tax cut"),
        ("The new highway law provides for higher taxes on tires.", "Tax increase"),
        (
            "With the passage of the surcharge at midyear, policy turned to restraint.",
            "Tax surcharge changes",
        ),
    ],
)
def test_a_loosely_told_change_is_offered_or_doubtful_and_never_sure(read, text, name):
    found = read(text, year=1958)
    [mention] = found.offered + found.doubtful
    assert mention.name == name
    assert mention.confidence < OFFERED


@pytest.mark.parametrize(
    "text",
    [
        "Social security benefits rose from $5 billion to $7 billion in 1957.",
        "Excise tax receipts declined in March 1957.",
        "In May 1957 the Federal Reserve put a new surcharge on its loans.",
        "A survey in May 1957 asked about higher payroll taxes.",
        "Canadian employers have paid a higher payroll tax since July.",
        "Employers have paid a higher payroll tax since July 1950.",
    ],
)
def test_loose_reading_keeps_to_the_criteria(read, text):
    assert read(text, year=1958).offered == []


def test_a_proposal_to_keep_a_tax_cut_leaves_it_a_fact(read):
    text = "The 1957 tax cut, which I propose to make permanent, has helped families."
    assert read(text, year=1958).names == ["1957 tax cut"]


def test_a_proposal_made_in_january_does_not_date_its_act_a_year_earlier(read):
    text = (
        "He proposed an excise tax cut in last January's message; the details went to the "
        "Congress in May and the legislation was enacted soon afterwards."
    )
    assert read(text, year=1958, month=1).names == ["1957 excise tax cut"]


def test_a_bare_month_takes_the_year_of_the_month_before_it(read):
    text = "Output fell in 1956. Talks began last March, and an excise cut was enacted in June."
    assert read(text, year=1958).names == ["1957 excise tax cut"]


def test_a_national_law_may_be_titled_for_lower_governments(read):
    text = "The State and Local Harbor Aid Act of 1957 provides $3 billion in grants."
    assert read(text, year=1958).names == ["State and Local Harbor Aid Act of 1957"]
