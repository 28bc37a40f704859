"""How the prose of a budget becomes measures. The sentences are invented."""

from decimal import Decimal
from pathlib import Path

import pytest

from extraction.ingest import sample
from extraction.set_aside import SetAside
from training.budgets.speeches import real_speeches
from training.filing import extract, filed

FILLER = [
    "Ferries ran on time in most of the country.",
    "School roofs were mended during the summer.",
    "Harvests were good in the north.",
]


@pytest.fixture
def speech(read):
    def speech(*paragraphs, country="NZ"):
        text = "\n\n\n".join(paragraphs)
        return read(text, year=2031, title="Budget 2031 Speech", country=country)

    return speech


def test_the_shared_case_gives_its_seven_measures_and_no_other(shared):
    acts = list(filed(list(extract(shared / "cases/budget_speech_1994.txt", "NZ"))))
    mentions = [mention for _, own in acts for *_, mention in own]
    assert len(acts) == len(mentions)
    assert {m.name: m.direction for m in mentions if not m.set_aside} == {
        "Increase in rate of employer National Insurance contributions": 1,
        "Cut in every rate of personal income tax": -1,
        "Cut in duty on fishing rods": -1,
        "Cut in ceiling on mortgage interest": 1,
        "Abolition of harbour tax": -1,
        "Abolition of timber tax": -1,
        "Increase in excises on cigars": 1,
    }
    assert {m.name: m.set_aside for m in mentions if m.set_aside} == {
        "Unchanged: new energy tax on bottled gas": SetAside.NO_CHANGE,
        "Unchanged: top rate of income tax": SetAside.NO_CHANGE,
        "Earlier measure: duties on snuff": SetAside.RETROSPECTIVE,
    }


@pytest.mark.parametrize(
    ("text", "name", "direction"),
    [
        (
            "I propose to raise the customs duty from 10 per cent to 15 per cent on glass beads.",
            "Increase in customs duty on glass beads",
            1,
        ),
        (
            "The excise duty on candles, which is hard to collect, is being reduced to 5 per cent.",
            "Cut in excise duty on candles",
            -1,
        ),
        (
            "It is proposed to raise the income tax exemption limit for widows to $9,000.",
            "Increase in income tax exemption limit for widows",
            -1,
        ),
        (
            "I have decided to withdraw the tax exemption for racing stables.",
            "Abolition of tax exemption for racing stables",
            1,
        ),
        (
            "Hearing aids will be exempted from sales tax with effect from 1 July 2031.",
            "Exemption from sales tax for hearing aids",
            -1,
        ),
        (
            "We will remove the exemption from the landfill levy for quarries, so the levy rises.",
            "Abolition of exemption",
            1,
        ),
    ],
)
def test_a_measure_has_a_true_name_and_a_direction(speech, text, name, direction):
    [measure] = speech(FILLER[0], text, FILLER[1]).offered
    assert measure.name.startswith(name)
    assert measure.direction == direction


@pytest.mark.parametrize(
    "text",
    [
        "We will not impose a carbon tax.",
        "I do not intend to raise the duty on beer.",
        "The rate of company tax will remain at 28 per cent.",
        "The excise duty on petrol will not be increased this year.",
    ],
)
def test_a_tax_that_is_left_alone_is_set_aside_and_never_named_as_a_change(speech, text):
    [mention] = speech(FILLER[0], text, FILLER[1]).mentions
    assert mention.set_aside is SetAside.NO_CHANGE
    assert mention.name.startswith("Unchanged: ")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("In last year's Budget, I reduced the company tax rate to 30%.", SetAside.RETROSPECTIVE),
        ("The Government will review the taxation of trusts, and consult.", SetAside.PROPOSAL),
        ("Pensioners will receive a one-off cash payment of $300 in July.", SetAside.WELFARE),
    ],
)
def test_a_near_miss_is_set_aside_with_its_reason(speech, text, reason):
    assert [m.set_aside for m in speech(FILLER[0], text, FILLER[1]).mentions] == [reason]


def test_a_measure_holds_its_rates_date_and_yield_and_its_neighbour_does_not(speech):
    found = speech(
        "I propose to increase the excise duty on cement from Rs.200 to Rs.250 per tonne. The new"
        " rate will take effect from 1 April 2031. This will yield Rs.125 crores in a full year.",
        "In order to encourage research, I propose to allow a deduction for donations to"
        " laboratories. The revenue loss is estimated at Rs.40 lakhs.",
        "My proposals on taxes, taken together, will yield a net revenue gain of Rs.124.6 crores.",
        country="IN",
    )
    cement, research = found.offered
    assert (cement.instrument, cement.costing.currency) == ("consumption", "INR")
    assert "1 April 2031" in found.quotes(cement.name)[0]
    assert [m.costing.yields[0].amount for m in found.offered] == [Decimal("1.25"), -4]
    assert "cement" not in " ".join(found.quotes(research.name))
    [total] = [m for m in found.mentions if m.set_aside is SetAside.TOTAL]
    assert total.costing.yields[0].amount == Decimal("1.246")


def test_a_summary_joins_the_measure_that_it_repeats(speech):
    found = speech(
        "I have decided to cut the corporate income tax rate from 27% to 24%.",
        "I propose to increase the excise duty on cigarettes from $90 to $110 per kilogram.",
        *FILLER * 7,
        "To sum up, this Budget will cut the corporate income tax rate from 27% to 24%.",
    )
    assert [len(measure.passages) for measure in found.offered] == [2, 1]


def test_each_large_change_of_spending_is_an_act_and_a_routine_allocation_is_not(speech):
    found = speech(
        "Tonight I announce that the Government will invest $9 billion in a new Harbours Fund.",
        "A sum of $4 million will be allocated to repair rural clinics.",
        "This Budget, I will set aside $6 billion for a new Apprenticeship Fund.",
    )
    assert [(m.name, m.instrument, m.direction) for m in found.offered] == [
        ("Spending on new Harbours Fund", "spending", -1),
        ("Spending on new Apprenticeship Fund", "spending", -1),
    ]


def test_a_report_gives_the_measure_that_it_ascribes_to_a_budget(read):
    text = " ".join([*FILLER, "Last year, Budget 2030 raised the excise duty on cigars by half."])
    [measure] = [m for m in read(text, year=2031, country="MY").offered if m.package]
    assert (measure.package, measure.direction) == ("Budget 2030", 1)


@pytest.mark.slow
def test_the_labels_still_mark_sentences(shared):
    """Labels are offsets, so a change in how files are stored would move them in silence."""
    heads = [
        speech.budget.lines[speech.sentences_of(key, "a")[0]]
        for speech in real_speeches(shared)
        for key in speech.measures
        if speech.sentences_of(key, "a")
    ]
    assert len(heads) > 1650
    assert sum(head.is_decided for head in heads) > 0.75 * len(heads)


def test_a_report_s_table_of_a_law_s_provisions_adds_no_act_beside_the_law():
    report = Path(sample.__file__).with_name("orsolia_1984.html")
    offered = [m.name for *_, m in extract(report, "XX") if not m.set_aside]
    assert offered == ["Income Tax Reform Act of 1984"]
