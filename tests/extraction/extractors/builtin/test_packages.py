"""A budget is known for one, and is named as its document names it."""

import pytest

from extraction.extractors.base import DocumentInfo, Excerpt
from extraction.extractors.builtin.budgets.packages import is_budget, package_named_in, package_of
from extraction.extractors.builtin.extractor import context_of
from extraction.parsing.cleaned_text import CleanedText, PageText

BODY = "\n\nThe duty on beer will rise by two cents from midnight."


def context(text, title="scan001", year=2031, month=None, country="XX", language="en"):
    pages = (PageText(1, text + BODY),)
    source = DocumentInfo(title, year, month, language, country=country)
    return context_of(Excerpt(source, pages), CleanedText(pages)), pages


def package(text, **source):
    read, pages = context(text, **source)
    name = package_of(read)
    assert is_budget(read.source, pages) is bool(name)
    return name


@pytest.mark.parametrize(
    ("opening", "name"),
    [
        ("AUTUMN BUDGET 2031\n\nPolicy Costings\n\nOctober 2031", "Autumn Budget 2031"),
        ("Autumn Statement 2031\n\nPresented to Parliament", "Autumn Statement 2031"),
        ("Sir, I rise to present the Interim Budget for 2031-32.", "Interim Budget 2031-32"),
        (
            "SPEECH INTRODUCING THE BUDGET FOR THE YEAR 2031-32 (INTERIM)\n\nSir, times are hard.",
            "Interim Budget 2031-32",
        ),
        (
            "I rise to present the Budget for 2031-32. In February I had the honour to present the "
            "Interim Budget for 2031-32.",
            "Budget 2031-32",
        ),
        (
            "Mr Speaker, I move that the Appropriation (2031/32 Estimates) Bill be now read a "
            "second time.\n\nBudget 2030 was about recovery. Budget 2031 invests in schools. "
            "The operating allowance for Budget 2032 is $2 billion.",
            "Budget 2031",
        ),
        (
            "Madam Speaker, I am tabling Budget 2031, a plan for every generation.",
            "Budget 2031",
        ),
        (
            "A Cheann Comhairle, in Budget 2031 I announced a rent credit. Budget 2032 is a budget "
            "for families. I am announcing a cut in income tax. I am announcing a new levy.",
            "Budget 2032",
        ),
        (
            "KENYA\n\nBUDGET STATEMENT FOR THE FISCAL YEAR 2031/2032\n\n12th June, 2031",
            "Budget 2031/2032",
        ),
        (
            "2031 National Budget Speech\n\nHonourable Speaker, we meet in hard times.",
            "Budget 2031",
        ),
        (
            "The 2031-32 Budget\n\nMr President, I move that the Appropriation Bill 2031 be read a "
            "second time.",
            "Budget 2031-32",
        ),
        (
            'Mr Speaker, I beg to move, "That Parliament approves the financial policy of the '
            'Government for the financial year 1st April, 2031 to 31st March, 2032."',
            "Budget 2031-32",
        ),
        (
            "Mr Speaker, I rise to present the Resilience Budget. Budget 2031 gave firms a rebate.",
            "Resilience Budget (delivered 2031)",
        ),
        (
            "Budget Speech\n\n1 March 2031\n\nMr Speaker, the 2030 Budget was a cautious one.",
            "Budget of 1 March 2031",
        ),
        ("Budget Speech\n\nDate: 2031-11-25\n\nSir, times are hard.", "Budget of 25 November 2031"),
    ],
)
def test_a_file_whose_title_says_nothing_is_named_from_its_opening(opening, name):
    assert package(opening) == name


def test_a_malay_speech_is_named_in_malay():
    opening = "Tuan Yang di-Pertua, saya membentangkan Belanjawan 2032 di Dewan yang mulia ini."
    assert package(opening, country="MY", language="ms") == "Belanjawan 2032"


def test_a_fiscal_year_is_named_as_the_speech_names_it():
    opening = (
        "I beg to move, That Parliament approves the financial policy of the Government for the "
        "financial year 1st April 2031 to 31st March 2032. Spending in FY2031 will be higher."
    )
    assert package(opening, country="SG") == "Budget FY2031"


@pytest.mark.parametrize("month", [None, 5, 11])
def test_the_year_of_delivery_is_never_made_the_budgets(month):
    opening = (
        "Mr Speaker, in the 2030-31 Budget I announced a levy. The 2031-32 Budget deficit is small."
    )
    name = package(opening, title="Budget speech 2031", month=month)
    assert name == "Budget speech (delivered 2031)"


@pytest.mark.parametrize(
    ("title", "opening"),
    [
        ("Economic Report 2031", "Growth was slow. Budget 2031 raised the tax on tobacco."),
        ("Analysis of Budget 2031", "The measures are smaller than they look."),
        (
            "Finance Bill 2031",
            "Be it enacted by Parliament as follows: this gives effect to Budget 2031.",
        ),
        ("Transformation Roadmap", "The government proposes to build clinics in every district."),
    ],
)
def test_a_document_that_presents_no_budget_has_no_package(title, opening):
    assert package(opening, title=title) == ""


def test_a_report_names_a_recent_budget_but_not_an_old_one():
    read, _ = context("The 2030 Budget raised the tax. Budget 2019 had cut the same tax.")
    assert [package_named_in(s, read) for s in read.sentences] == ["Budget 2030", "", ""]
