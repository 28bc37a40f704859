import pytest

from extraction.set_aside import SetAside

SPEECH = """12. To curb smoking, the Government proposes to increase the excise duty on cigars
by 8 percent, effective 1 November 2031.

13. A sum of RM40 million will be allocated to repair rural clinics.

14. The Government will extend the stamp duty exemption on student loans until 2034.

15. I propose to exempt bicycle tyres from import duty.

16. The carbon tax will be introduced next year. The carbon tax will be RM20 a tonne.

17. I do not propose any increase in the sales tax.
"""


def test_each_announced_tax_change_is_an_act_of_its_budget(read):
    found = read(SPEECH, year=2031, month=10, title="Budget 2032 Speech", country="MY")
    assert found.names == [
        "Increase in excise duty on cigars",
        "Extension of stamp duty exemption on student loans",
        "Exemption from import duty for bicycle tyres",
        "Introduction of carbon tax",
    ]
    assert {(m.package, m.announced, m.year) for m in found.offered} == {
        ("Budget 2032", True, 2031)
    }
    assert found.quotes("Introduction of carbon tax")[0].endswith("RM20 a tonne.")


def test_a_speech_is_known_by_its_voice_in_a_country_with_no_file(read):
    found = read(SPEECH, year=2031, title="Address to the House", country="NZ")
    assert {mention.package for mention in found.offered} == {
        "Address to the House (delivered 2031)"
    }


def test_the_same_words_are_proposals_where_announcements_do_not_count(read):
    found = read(SPEECH, year=2031, month=10, title="Budget 2032 Speech", country="US")
    assert "Increase in excise duty on cigars" not in found.names
    assert not any(mention.announced for mention in found.mentions)
    assert SetAside.PROPOSAL in found.set_aside.values()


def test_a_malay_speech_is_read_in_malay(read):
    text = (
        "Kerajaan bercadang menaikkan duti eksais ke atas minuman bergula sebanyak 40 sen.\n\n"
        "Sebanyak RM30 juta akan diperuntukkan untuk klinik desa.\n\n"
        "Pengecualian duti setem bagi rumah pertama akan dilanjutkan sehingga 2034."
    )
    found = read(text, year=2031, title="Ucapan Belanjawan 2032", country="MY", language="ms")
    assert found.names == [
        "Kenaikan duti eksais ke atas minuman bergula",
        "Pelanjutan pengecualian duti setem bagi rumah pertama",
    ]
    assert found.offered[0].package == "Belanjawan 2032"


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Akta Kewangan 2030 mengurangkan cukai sebanyak RM2.5 bilion.", "Akta Kewangan 2030"),
        ("Cukai jualan telah dinaikkan pada Mac 2030.", "kenaikan cukai jualan 2030"),
    ],
)
def test_a_malay_report_names_and_describes_acts(read, text, name):
    assert read(text, year=2031, country="MY", language="ms").names == [name]


BILL = """This Act may be cited as the Harbour Finance Act 2031.

Section 4 of the Harbour Tax Act 1967 is amended by deleting the word "ship".

Clause 3 seeks to reduce the income tax on pilots from 20 per cent to 18 per cent.
This amendment comes into operation on 1 January 2032.
"""


def test_a_bill_is_one_act_with_its_tax_clauses_as_passages(read):
    found = read(BILL, year=2031, title="Harbour Finance Bill 2031 (Passed)", country="MY")
    [mention] = found.mentions
    assert (mention.name, mention.announced) == ("Harbour Finance Act 2031", False)
    assert "1 January 2032" in found.quotes(mention.name)[-1]


@pytest.mark.parametrize(
    ("opening", "reason"),
    [
        ("", SetAside.PROPOSAL),
        ("Be it enacted by the People of the State of Ohio:\n\n", SetAside.OTHER_GOVERNMENT),
    ],
)
def test_a_bill_is_set_aside_where_bills_are_only_proposals(read, opening, reason):
    assert read(opening + BILL, year=2031).set_aside == {"Harbour Finance Act 2031": reason}
