"""A sentence's stated yield is read with its sign and period, and a threshold never is."""

import pytest

from extraction.extractors.base import DocumentInfo, Excerpt
from extraction.extractors.builtin.budgets.yields import stated_yield
from extraction.extractors.builtin.extractor import context_of
from extraction.lexicon.countries import load_language
from extraction.parsing.cleaned_text import CleanedText, PageText


def costing(text, country="SG", direction=None, language="en"):
    pages = (PageText(1, text),)
    source = DocumentInfo("", 2031, country=country, language=language)
    context = context_of(Excerpt(source, pages), CleanedText(pages))
    [sentence] = context.sentences
    return stated_yield(sentence, context.country, direction)


def millions(text, **options):
    found = costing(text, **options)
    size = {"millions": 1, "billions": 1000}
    return found and {period: float(level * size[found.unit]) for period, level in found.yields}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "This will yield Rs.125 crores in a full year and Rs.90 crores in 1985-86.",
            {"": 1250, "1985-86": 900},
        ),
        (
            "It will yield Rs.12 crores in a full year and Rs.9 crores in the current year.",
            {"": 120, "in the current year": 90},
        ),
        ("The change will cost $275 million a year.", {"": -275}),
        ("It will cost $30 million a year for three years.", {"": -30}),
        ("We will cut the levy, saving businesses $700 million.", {"": -700}),
        ("The scheme will end, saving $399 million over 4 years.", {"over 4 years": 399}),
        (
            "It will raise $4.7 billion over the next four years.",
            {"over the next four years": 4700},
        ),
        ("The package will raise £6.5bn per year by 2029-30.", {"2029-30": 6500}),
        ("In 2029-30, the freeze will cost £250m.", {"2029-30": -250}),
        ("The revenue loss for FY 85 is estimated at $26 million.", {"FY85": -26}),
        ("Tonight I announce $1.8 billion of tax cuts for business.", {"": -1800}),
        ("My proposals will result in a net revenue loss of ` 4500 crore.", {"": -45000}),
        ("Raising the limit to Rs.10 lakhs will cost the exchequer Rs.4 crores.", {"": -40}),
        ("They will yield Rs.5 crores from customs and Rs.7 crores from excise.", {"": 120}),
        ("The gain in revenue is Rs.9 crores, of which Rs.6 crores go to the Centre.", {"": 90}),
        ("There is a loss of Rs.50 lakhs, but a net gain of Rs.2 crores.", {"": 20}),
        ("This will cost the Government $700,000 a year.", {"": -0.7}),
    ],
)
def test_a_yield_is_read_with_its_sign_and_period(text, expected):
    assert millions(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "We will raise the registration threshold from $1 million to $2 million.",
        "I propose to raise the exemption limit to Rs.2,50,000.",
        "Assets costing more than $5 million will qualify for the allowance.",
        "Firms will get tax relief of $2 million per company.",
        "The cost that may be deducted is capped at $3 million.",
        "At existing rates of taxation, customs will yield Rs.1300 crores.",
        "The allocation for defence is Rs.13,000 crores.",
        "We shall raise Rs.900 crores from market borrowing.",
        "The floods will cost our economy $9 billion.",
        "A family that buys such a house would save $130,000 in tax.",
        "The change will not cost $5 million, as some have said.",
        "The change will cost $11/2 million a year.",
    ],
)
def test_a_threshold_a_base_or_a_damaged_sum_is_no_yield(text):
    assert costing(text, direction=1) is None


def test_the_direction_gives_the_sign_only_where_the_words_do_not():
    text = "The revenue effect of this proposal is Rs.50 lakhs."
    assert [millions(text, direction=way) for way in (1, -1, None)] == [{"": 5}, {"": -5}, None]
    assert millions("This will cost $5 million a year.", direction=1) == {"": -5}


@pytest.mark.parametrize(
    ("amount", "country", "currency"),
    [
        ("$5 million", "AU", "AUD"),
        ("$5 million", "NZ", ""),
        ("$5 million", "IN", ""),
        ("S$5 million", "XX", "SGD"),
        ("Rs. 5 crore", "IN", "INR"),
        ("Rs. 5 crore", "PK", ""),
        ("₹5 crore", "XX", "INR"),
        ("R5 billion", "ZA", "ZAR"),
        ("Ksh. 5 billion", "KE", "KES"),
    ],
)
def test_the_currency_is_the_signs_or_else_the_countrys(amount, country, currency):
    assert costing(f"The measure will yield {amount} a year.", country).currency == currency


def test_a_yield_is_read_in_malay():
    text = "Langkah ini melibatkan kehilangan hasil sebanyak RM1.2 bilion setahun."
    assert millions(text, country="MY", language="ms") == {"": -1200}


@pytest.mark.parametrize("amount", ["₹500", "` 500", "Re. 1", "S$50", "£250m", "Rs.2,50,000"])
def test_each_way_of_printing_money_is_an_amount_cue(amount):
    assert load_language("en").count(f"a duty of {amount} is due", "amount") == 1
