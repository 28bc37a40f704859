"""A finance bill's separate changes of tax are acts of their own, in a package named for it."""

import pytest

from extraction.extractors.base import DocumentInfo
from extraction.extractors.builtin.genres.bills import is_bill
from extraction.parsing.cleaned_text import PageText

NOTED = """This Act may be cited as the Finance Act 2031.

AMENDMENTS TO THE INCOME TAX ACT 1967

4. Section 46 of the principal Act is amended by inserting the word "maps".

5. Schedule 1 to the principal Act is amended by substituting for the figure "24" the figure "22".

EXPLANATORY STATEMENT

AMENDMENTS TO THE INCOME TAX ACT 1967

Clause 4 seeks to amend section 46 to allow an individual a deduction for the purchase of maps.
This amendment has effect for the year of assessment 2032.

Clause 5 seeks to amend Schedule 1. With the proposed amendment, the rate of tax for companies is
reduced from 24 per cent to 22 per cent.

Clause 6 seeks to amend section 112 to increase the penalty for a late return to ten per cent.

AMENDMENTS TO THE STAMP ACT 1949

Clause 8 seeks to amend the First Schedule to increase the rate of duty on share transfers.
"""
MALAY = """Akta ini bolehlah dinamakan Akta Kewangan 2031.

PINDAAN KEPADA AKTA CUKAI PENDAPATAN 1967

Fasal 4 bertujuan meminda seksyen 46 supaya individu mendapat potongan bagi pembelian peta.

Fasal 5 bertujuan meminda Jadual 1 supaya kadar cukai bagi syarikat dikurangkan kepada 22 peratus.

Fasal 6 bertujuan meminda seksyen 112 untuk menaikkan penalti kepada sepuluh peratus.

PINDAAN KEPADA AKTA SETEM 1949

Fasal 8 bertujuan meminda Jadual Pertama untuk menaikkan kadar duti atas pindah milik saham.
"""
BRITISH = """Be it enacted by the King's most Excellent Majesty, as follows:

Increase in main rate of corporation tax

(1) In section 3 of CTA 2010, for "25%" substitute "27%".

(2) The amendment made by this section has effect for the financial year 2032.

Reduction in standard rate of landfill tax

(1) In section 42 of FA 1996, for "£126.15" substitute "£110".

Personal allowance for income tax

(1) In section 35 of ITA 2007, for "£12,570" substitute "£13,000".

Penalties for late filing of income tax returns

(1) In Schedule 55 to FA 2009, for "5%" substitute "10%".

Extension of reporting period

(1) In section 9 of FA 2020, for "2031" substitute "2033".

This Act may be cited as the Finance Act 2031.
"""
INDIAN = """BE it enacted by Parliament as follows:

This Act may be called the Finance Act, 2031.

Income-tax

3. In section 115JB of the Income-tax Act, for the words "eighteen per cent.", the words
"fifteen per cent." shall be substituted.

Service tax

9. In section 66 of the Finance Act, 1994, relating to the rate of service tax, for the words
"ten per cent.", the words "twelve per cent." shall be substituted.

Notes on clauses

Income-tax

Clause 2 of the Bill seeks to amend section 80D of the Income-tax Act. The existing provisions allow
a deduction of fifteen thousand rupees. It is proposed to increase the deduction for health
insurance premiums paid by an individual to twenty-five thousand rupees.

Clause 7 of the Bill seeks to amend section 271 so as to increase the penalty for concealment.
"""


def changes(found):
    return [(m.name, m.instrument, m.direction) for m in found.offered if m.package]


def test_each_change_that_a_note_describes_is_an_act_of_the_bills_package(read):
    found = read(NOTED, year=2031, country="MY")
    assert changes(found) == [
        ("Income tax deduction for purchase of maps", "personal", -1),
        ("Cut in income tax rate for companies", "corporate", -1),
        ("Increase in stamp duty rate for share transfers", "property", 1),
    ]
    assert {mention.package for mention in found.offered} == {"Finance Act 2031", ""}


def test_a_clause_is_joined_with_its_note(read):
    clause, note = read(NOTED, year=2031, country="MY").quotes(
        "Cut in income tax rate for companies"
    )
    assert 'the figure "22"' in clause
    assert "from 24 per cent to 22 per cent" in note


def test_the_bills_own_act_keeps_none_of_its_changes(read):
    found = read(NOTED, year=2031, country="MY")
    [own] = [mention for mention in found.offered if mention.name == "Finance Act 2031"]
    others = [p.place for mention in found.offered if mention.package for p in mention.passages]
    assert not any(p.place.overlaps(other) for p in own.passages for other in others)
    assert (own.instrument, own.direction) == ("", None)
    assert "only what they leave out" in own.reasoning


def test_a_malay_bill_gives_the_same_changes(read):
    assert changes(read(MALAY, year=2031, country="MY", language="ms")) == [
        ("Potongan cukai pendapatan bagi pembelian peta", "personal", -1),
        ("Pengurangan kadar cukai pendapatan bagi syarikat", "corporate", -1),
        ("Kenaikan kadar duti setem bagi pindah milik saham", "property", 1),
    ]


def test_a_bill_with_no_notes_is_read_from_its_clauses(read):
    found = read(BRITISH, year=2031, country="GB")
    assert sorted(changes(found)) == [
        ("Cut in landfill tax rate", "unspecified_tax", -1),
        ("Increase in corporation tax rate", "corporate", 1),
        ("Increase in income tax personal allowance", "personal", -1),
    ]
    assert "financial year 2032" in " ".join(found.quotes("Increase in corporation tax rate"))


def test_rates_in_words_are_compared(read):
    assert sorted(changes(read(INDIAN, year=2031, country="IN"))) == [
        ("Cut in a percentage for income tax (section 115JB)", "unspecified_tax", None),
        ("Increase in income tax deduction for health insurance premiums", "personal", -1),
        ("Increase in service tax rate", "consumption", 1),
    ]


@pytest.mark.parametrize("title", ["Finance Bill 2031", "Finance Bill 2031 (Passed)"])
def test_a_bill_stays_one_act_where_announcements_do_not_count(read, title):
    found = read(NOTED, year=2031, title=title, country="US")
    assert {mention.name for mention in found.mentions} == {"Finance Act 2031"}


@pytest.mark.parametrize(
    ("text", "country", "expected"),
    [(BRITISH, "GB", True), (BRITISH, "US", False), ("Growth was slow this year.", "GB", False)],
)
def test_a_bill_is_known_before_it_is_read(text, country, expected):
    assert is_bill(DocumentInfo("scan001", 2031, country=country), [PageText(1, text)]) is expected


def test_a_bill_with_one_change_stays_one_act(read):
    text = NOTED.partition("Clause 5")[0].replace("5. Schedule 1", "5. Section 46")
    assert read(text, year=2031, country="MY").names == ["Finance Act 2031"]
