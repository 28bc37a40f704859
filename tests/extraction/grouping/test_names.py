import pytest

from extraction.grouping.names import name_key, same_act
from extraction.grouping.possible_duplicates import Listed, lookalikes


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Revenue Act of 1978", "the 1978 Revenue Act"),
        ("Revenue Act of 1978", "REVENUE  ACT\nOF 1978"),
        ("Revenue Act of 1978", "Reve-\nnue Act of l978"),
        ("Revenue Act of 1978", "Revenue Aet of 1978"),
        ("Tax Reform Act of 1976", "Tax Reform Act ob 1976"),
        ("Excess Profits Tax Act of 1950", "Excess-Proﬁt Tax Act, 1950"),
        ("Excise Tax Reduction Act of 1965", "H.R. 8371, the Excise Tax Reduction Act of 1965"),
        ("Economic Recovery Tax Act", "Economic Recovery Tax Act (ERTA)"),
        ("Public Law 89-44", "P.L. 89–44"),
        ("Public Law 89-44", "Pub. L. No. 89-44"),
        ("OBRA93", "OBRA 1993"),
        ("Finance Act 2007", "Akta Kewangan 2007"),
        ("Budget 2026", "Belanjawan 2026"),
    ],
)
def test_one_name_written_two_ways_has_one_key(one, other):
    assert name_key(one) == name_key(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Revenue Act of 1950", "Revenue Act of 1951"),
        ("Finance Act 1998", "Finance (No. 2) Act 1998"),
        ("Income Tax Act 1967", "Income Tax (Amendment) Act 1967"),
        ("Public Law 89-44", "Public Law 89-441"),
        ("所得税法", "消費税法"),
        ("The Act", "???"),
    ],
)
def test_different_names_have_different_keys(one, other):
    assert name_key(one) != name_key(other)


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        (("Revenue Act of 1964", 1964), ("Revenue Act", 1964), True),
        (("Revenue Act of 1964", None), ("Revenne Act of 1964", 1964), True),
        (("Excess Profits Tax Act of 1950", 1951), ("Excess Profits Tax Act of 1950", 1950), True),
        (("Economic Recovery Tax Act of 1981", 1981), ("Economic Recovery Tax Act", None), True),
        (("Economic Recovery Tax Act of 1981", 1981), ("ERTA", 1981), True),
        (
            ("1966 investment credit suspension", 1966),
            ("Suspension of investment credit", 1966),
            True,
        ),
        (("Revenue Act of 1964", 1964), ("Revenue Act", None), False),
        (("Revenue Act of 1950", 1951), ("Revenue Act of 1951", 1951), False),
        (("Revenue Act", 1950), ("Revenue Act", 1951), False),
        (("Tax Reduction Act of 1975", 1975), ("Tax Reform Act of 1976", 1976), False),
        (("Tax Reduction Act of 1975", 1975), ("Tax Deduction Act of 1975", 1975), False),
        (("Employer Credit Act", 2001), ("Employee Credit Act", 2001), False),
        (("State Tax Act", 2001), ("Estate Tax Act", 2001), False),
        (("Omnibus Budget Reconciliation Act of 1990", 1990), ("OBRA93", None), False),
    ],
)
def test_same_act_only_when_sure(one, other, same):
    assert same_act(*one, *other) is same
    assert same_act(*other, *one) is same


def listed(name, year, *topics, aliases=()):
    return Listed(name, name, year, aliases, topics)


def test_similar_names_are_offered_unless_years_apart():
    others = [listed(f"Revenue Act of {year}", year) for year in (1948, 1950, 1951)]
    others += [listed("Defense Production Act of 1950", 1950)]
    assert lookalikes(others[1], others) == ["Revenue Act of 1951"]


def test_names_that_begin_alike_are_offered():
    reform = listed("Tax Reform Act of 1976", 1976)
    assert lookalikes(listed("Tax Reduction Act of 1975", 1975), [reform]) == [reform.id]


def test_a_described_act_is_offered_for_a_named_one_of_its_time_and_topic():
    named = listed("Harbour Act of 1966", 1966, "income_tax", "excise")
    described = listed("1966 increase in excises", 1966, "excise")
    other = listed("1966 suspension of the investment credit", 1966, "investment_credit")
    assert lookalikes(named, [other, described]) == [described.id]
    assert lookalikes(described, [other, named]) == [named.id]


def test_the_likeliest_comes_first_and_the_list_is_cut():
    act = listed("Harbour Dues Act of 1990", 1990, aliases=("Public Law 12-3",))
    others = [listed("Harbour Duty Act of 1991", 1991), listed("P.L. 12-3", 1990)]
    assert lookalikes(act, others) == ["P.L. 12-3", "Harbour Duty Act of 1991"]
    assert lookalikes(act, others, limit=1) == ["P.L. 12-3"]
