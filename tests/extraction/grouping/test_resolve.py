import csv
import random
from dataclasses import replace
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.grouping.resolve import group
from extraction.parsing.cleaned_text import Place
from tests.extraction.grouping.mentions import acts, seen, told

ERTA = "Economic Recovery Tax Act of 1981"
ARRA = "American Recovery and Reinvestment Act of 2009"
EXCISE = "Excise Tax Reduction Act of 1965"
OBRA = "Omnibus Budget Reconciliation Act of 1993"

ONE_ACT = [
    [seen(ERTA, 1981), seen("ERTA", report=1983), seen("Economic Recovery Tax Act", report=1983)],
    [seen(ERTA, 1981), seen("1981 Tax Act", 1981), seen("ERTA", report=1995, offered=False)],
    [seen(OBRA, 1993), seen("OBRA93", report=1998), seen("OBRA 1993", 1993)],
    [seen(ARRA, 2009), *(seen("Recovery Act", report=2010) for _ in range(5))],
    [seen(ARRA, 2009), seen("American Reinvestment and Recovery Act", 2009)],
    [seen(ARRA, 2009, aliases=("Recovery Act",)), seen("Recovery Act of 2009", 2009, report=2011)],
    [seen(EXCISE, 1965, aliases=("H.R. 8371",)), seen("H.R. 8371", report=1965)],
    [
        seen(EXCISE, 1965),
        seen(f"{EXCISE} (P.L. 89-44)", 1965),
        seen("Public Law 89-44", report=1980),
    ],
    [seen(EXCISE, 1965), seen(EXCISE, 1965), seen("Excise Tax Eeduction Act of 1965", 1965)],
    [seen(EXCISE, 1965), seen(EXCISE, 1965), seen("Excise Tax Re duction Act of 1965", 1965)],
    [seen(EXCISE, 1965), told("1965 cut in excise taxes", 1965, topics=("excise",))],
    [seen("Revenue Act of 1978", 1978), *(seen("1978 Revenue Act", 1978) for _ in range(3))],
    [seen("Revenue Act of 1964", 1964), told("1964 tax cut", 1964, report=1966)],
    [
        seen("Revenue Act of 1964", 1964),
        seen("proposed Revenue Act of 1964", 1964, report=1964, offered=False),
        told("1963 tax cut", 1963, report=1963, offered=False),
        told("1964 tax cut", 1964, report=1976, offered=False),
    ],
    [
        seen("Social Security Amendments of 1950", 1950),
        seen("1950 amendments to the Social Security Act", 1950),
    ],
    [
        seen("Social Security Amendments of 1965", 1965),
        told("1965 increase in social security benefits", 1965),
        told("1967 payroll tax increase", report=1967),
    ],
    [
        seen("Revenue Act of 1948", 1948),
        told("1948 tax cut", 1948),
        told("1948 income tax cut", 1948),
    ],
    [
        *(seen("Revenue Act of 1948", 1948) for _ in range(2)),
        seen("Tax Revenue Act of 1948", 1948),
    ],
    [
        seen("2017 Tax Act", 2017, topics=("income_tax",)),
        told("2017 tax legislation", 2017),
        told("2017 income tax cut", 2017),
    ],
    [
        told("1966 suspension of the investment credit", 1966, aliases=("P.L. 89-800",)),
        seen("Public Law 89-800", report=1968),
        told("1966 investment tax credit suspension", 1966),
    ],
    [
        *(told("1966 suspension of the investment tax credit", 1966) for _ in range(2)),
        told("Temporary suspension of the investment credit", 1966),
    ],
]

TWO_ACTS = [
    [seen("Revenue Act of 1950", 1950), seen("Revenue Act of 1951", 1951)],
    [seen("Revenue Act of 1950", 1950, offered=False, report=1950), seen("Revenue Act", 1951)],
    [seen("Revenue Act of 1948", 1948), seen("Revenue Act", report=1979)],
    [seen("Revenue Act of 1975", 1975), seen("Revenue Adjustment Act of 1975", 1975)],
    [seen("1978 Revenue Act", 1978), seen("Highway Revenue Act of 1978", 1978)],
    [seen("Finance Act 1998", 1998), seen("Finance (No. 2) Act 1998", 1998)],
    [seen("Sales Tax Act", 2018), seen("Sales Tax (Amendment) Act 2018", 2018)],
    [seen("Small Business Investment Act", report=1962), seen("Small Business Act", report=1962)],
    [seen("Tax Reform Act of 1976", 1976), seen("Table of Tax Reform and Pension Acts", 1976)],
    [seen("Pension Amendments of 1965", 1965), told("1967 payroll tax increase", 1967)],
    [
        told("1949 payroll tax increase", report=1949),
        told("1950 payroll tax increase", report=1950),
    ],
    [
        seen("Social Security Amendments of 1966", 1966, topics=("payroll_tax",)),
        told("1966 tax increase", 1966),
    ],
    [seen("Harbour Law and Salt Relief Act", 2022), seen("Salt Relief Act", 2022)],
    [seen(EXCISE, 1965), told("1966 tax changes", report=1967)],
    [seen(OBRA, 1993), seen("OBRA90", report=1994)],
    [seen(ERTA, 1981), seen("Recovery Act", report=2010)],
    [seen(EXCISE, 1965, aliases=("H.R. 8371",)), seen("H.R. 8371", report=1979)],
    [seen(EXCISE, 1965), told("1965 increase in excise taxes", 1965, topics=("excise",))],
    [seen(EXCISE, 1965), told("1965 increase in payroll taxes", 1965, topics=("payroll_tax",))],
    [
        seen("Harbour Act of 1984", 1984, aliases=("Public Law 98-1",)),
        seen("Pension Act of 1984", 1984, aliases=("Public Law 98-1",)),
    ],
    [
        seen("Tax Adjustment Act of 1966", 1966, topics=("excise", "investment_credit")),
        told("1966 suspension of the investment tax credit", 1966),
    ],
    [
        told("1966 suspension of the investment tax credit", 1966),
        told("1967 restoration of the investment tax credit", 1967),
    ],
    [
        told("2025 increase in excise on cigarettes", 2025, package="Budget 2026"),
        told("2025 increase in excise", 2025, package="Budget 2026"),
    ],
]


@pytest.mark.parametrize("records", ONE_ACT, ids=lambda case: case[-1].name)
def test_names_for_one_act_are_joined_under_its_formal_name(records):
    assert [act[:2] for act in acts(*records)] == [(records[0].name, records[0].year)]


@pytest.mark.parametrize("records", TWO_ACTS, ids=lambda case: case[-1].name)
def test_acts_that_only_look_alike_stay_apart(records):
    assert len(acts(*records)) == 2


@pytest.mark.parametrize(
    ("one", "other", "bridge"),
    [
        ("Revenue Act of 1950", "Revenue Act of 1951", seen("Revenue Act", report=1952)),
        ("Tax Reduction Act of 1975", "Tax Reform Act of 1976", seen("TRA", report=1977)),
        ("Revenue Act of 1950", "Profits Tax Act of 1950", told("1950 tax increase", 1950)),
        (
            "1997 Harbour Relief Act",
            "1997 Pension Reform Act",
            seen("Harbour Relief and Pension Reform Act of 1997", 1997),
        ),
        (
            "1997 Harbour Relief Act",
            "1997 Pension Reform Act",
            seen(
                "Summer Act",
                1997,
                offered=False,
                aliases=("Harbour Relief Act", "Pension Reform Act"),
            ),
        ),
    ],
)
def test_no_act_is_chained_to_another_through_a_third(one, other, bridge):
    years = [int(next(word for word in name.split() if word.isdigit())) for name in (one, other)]
    pair = [seen(one, years[0], report=bridge.document_year), seen(other, years[1])]
    pair[1] = replace(pair[1], document=bridge.document, document_year=bridge.document_year)
    assert not any({one, other} <= set(names) for _, _, names in acts(*pair, bridge))


def test_an_undated_name_means_the_act_of_its_document():
    early, late = seen("Recovery Act", report=1982), seen("Recovery Act", report=2010)
    erta, arra = seen(ERTA, 1981), seen(ARRA, 2009)
    found = {g.name: set(g.members) for g in group([erta, arra, early, late], "US")}
    assert found == {ERTA: {erta.id, early.id}, ARRA: {arra.id, late.id}}


def test_the_year_is_that_of_enactment_whatever_the_title_says():
    title = "Excess Profits Tax Act of 1950"
    assert acts(seen(title, 1951), seen(title, 1950), seen(title, 1950)) == [(title, 1951, [title])]


def test_a_bill_and_its_act_are_one_in_both_languages():
    names = ["Finance Act 2006", "Finance Bill 2006", "Rang Undang-Undang Kewangan 2006"]
    found = acts(*(seen(name, 2006) for name in names), country="MY")
    assert found == [(names[0], 2006, names)]


def test_names_with_no_words_are_kept():
    assert len(acts(seen("", 1990), seen("The Act", report=1950), told("?", report=1970))) == 3


@pytest.mark.parametrize("seed", range(20))
def test_order_ids_and_repeats_change_nothing(seed):
    chance = random.Random(seed)
    everything = [record for case in ONE_ACT + TWO_ACTS for record in case]
    records = chance.sample(everything, 50)
    shuffled = records + chance.choices(records, k=80)
    chance.shuffle(shuffled)
    renumbered = [replace(record, id=number) for number, record in enumerate(shuffled)]

    again = [
        (g.name, g.year, {shuffled[member].id for member in g.members})
        for g in group(renumbered, "US")
    ]

    assert again == [(g.name, g.year, set(g.members)) for g in group(records, "US")]


def test_no_two_of_the_romers_acts_are_joined(shared):
    with (shared / "keys" / "romer_shocks.csv").open() as file:
        known = {row["act_name"]: int(row["date_signed"][:4]) for row in csv.DictReader(file)}
    topics = ("income_tax", "excise", "payroll_tax", "depreciation")
    records = [
        replace(
            seen(name, year, topics=topics, named=any(w in name for w in ("Act", "Law", "s of"))),
            places=(Place(1, 80 * at, 1, 80 * at + 79),),
        )
        for at, (name, year) in enumerate(known.items())
    ]
    assert len(acts(*records)) == len(known) == 50
    assert len(acts(*(replace(s, named=True) for s in records))) == 50
    assert len(acts(*(replace(s, named=False, topics=()) for s in records))) == 50
    for one, other in combinations(records, 2):
        if abs(one.year - other.year) <= 2:
            assert len(acts(one, other)) == 2


_PIECES = [
    "Tax",
    "Act",
    "of",
    "1964",
    "H.R.",
    "89-44",
    "(",
    ")",
    ",",
    "ERTA",
    "93",
    "cut",
    "é",
    "Relief",
]
_names = st.lists(st.sampled_from(_PIECES), max_size=6).map(" ".join) | st.text(max_size=12)
_records = st.builds(
    seen,
    _names,
    st.none() | st.integers(1963, 1965),
    report=st.integers(1963, 1967),
    page=st.integers(1, 3),
    offered=st.booleans(),
    named=st.booleans(),
    aliases=st.lists(_names, max_size=2).map(tuple),
    topics=st.sampled_from([(), ("excise",), ("payroll_tax", "income_tax")]),
)


@settings(max_examples=100)
@given(st.lists(_records, max_size=12))
def test_any_names_are_grouped_the_same_in_either_order(records):
    assert acts(*records) == acts(*reversed(records))


def test_a_title_for_taxpayers_is_its_years_tax_act():
    title = "Taxpayer Fairness Act of 2031"
    assert len(acts(seen(title, 2031), told("2031 tax changes", 2031))) == 1
