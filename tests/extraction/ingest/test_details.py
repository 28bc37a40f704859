"""Titles and dates of publication, inferred from names and first pages."""

import csv
from itertools import islice

import pytest

from extraction.models import Document
from extraction.parsing.files import read_file
from extraction.parsing.metadata.infer import FIRST_PAGES, infer_details

MOTION = "I beg to move, That the House approves the financial policy for the financial year"
PROSE = "The mint struck more coins than ever before, and the ports took them all away.\n" * 3


@pytest.mark.parametrize(
    ("name", "pages", "year", "month"),
    [
        ("report1965.pdf", [], 1965, None),
        ("bulletin_1948_05.pdf", [], 1948, 5),
        ("review-19650730.pdf", [], 1965, 7),
        ("March 1965 review.pdf", [], 1965, 3),
        ("speech_2009-10.pdf", [], 2009, None),
        ("r.pdf", ["Annual Review\nSent to Parliament, 3rd July 1950"], 1950, 7),
        ("r.pdf", ["Ucapan\n25 Oktober 1996"], 1996, 10),
        ("r.pdf", ["Review", "STATE PRINTING OFFICE\nWASHINGTON : 1971"], 1971, None),
        ("budget_2026.pdf", ["Budget 2026\nFriday, 9 October 2025"], 2025, 10),
        ("review_1948.pdf", ["Review\nJune 21, 1972"], 1948, None),
        ("r.pdf", ["LIBRARY\nJUN 21 1972", "Review\nMay 1948"], 1948, 5),
        ("r_1965.pdf", ["The duty was cut with effect in\nJuly 1964\nand stayed low."], 1965, None),
        ("130-LD-1964.txt", ["Legislative Document No. 1964"], None, None),
        ("budget_fy2025.pdf", ["Budget for Fiscal Year 2025"], None, None),
        ("r.pdf", ["Accounts\nYear ended: June 30, 1970"], None, None),
        ("r.pdf", ["The Harbour Duty Act of 1964 was signed on March 2, 1964"], None, None),
        ("Scan_2019-03-04.pdf", ["Digitized: March 2019"], None, None),
        ("statistics_1950-1980.pdf", [], None, None),
        ("outlook_2090.pdf", [], None, None),
        ("194849.pdf", [], 1948, None),
        ("bs199900.pdf", [], 1999, None),
        ("20102011.pdf", [], 2010, None),
        ("speech_2010_11.pdf", [], 2010, None),
        ("195872.pdf", [], None, None),
        ("s.txt", ["Madam Speaker,\nI rise to present the Budget\nfor 2009-10."], 2009, None),
        ("2010.txt", ["I beg to present the Budget for the year 2009/2010."], 2009, None),
        ("s.txt", ["Mr Speaker,\nThe Budget for 2009-10 is a careful one."], 2009, None),
        ("s.txt", ["Mr Speaker,\nWhen I presented the Budget for 2008-09, we grew."], None, None),
        ("s.txt", ["Mr Speaker,\nThe Budget for 2008-09 was a careful one."], None, None),
        ("s.txt", ["Critics of the Budget for 2008-09 are many."], None, None),
        ("speech_1980.txt", ["I rise to present the revised estimates for 1979-80."], 1980, None),
        ("speech_2011.txt", ["Mr Speaker,\nI foresee a balanced budget for 2012-13."], 2011, None),
        ("s.md", [f"{MOTION} 1st April 1975 to 31st March 1976."], 1975, None),
        ("s.md", [f"{MOTION} 1st January 1965 to 31st December 1965."], None, None),
        ("1965.md", [f"Date: 1964-11-02\n{MOTION} 1965.\n1 January 1965"], 1964, 11),
        ("1965.md", [f"Date: 1964-11-02 Title: Budget Speakers: Dr Lim\n{MOTION}"], 1964, 11),
        ("speech_1997.txt", ["Mr Speaker, I move that it be read.\n1 July 1998"], 1997, None),
    ],
)
def test_only_a_date_of_publication_is_believed(name, pages, year, month):
    assert infer_details(name, pages)[1:] == (year, month)


@pytest.mark.parametrize(
    ("pages", "declared", "title"),
    [
        (["ANNUAL REPORT\nOF THE\n\nMINT\n\nMay 1950"], "", "Annual Report of the Mint"),
        (["Mint Report"], "Microsoft Word - draft3.doc", "Mint Report"),
        (["Mint Report"], "Report of the Royal Mint", "Report of the Royal Mint"),
        (["nnual Mint Report", "Annual Mint Report"], "", "Annual Mint Report"),
        (["This report begins with a sentence."], "", "mint 1950"),
        (["Report\nMint\nof the", "Report\nof the\nMint"], "", "Report of the Mint"),
        (
            ["annual\nre p ort\nof the\n\nmint", "annual report\nof the mint"],
            "",
            "Annual Report of the Mint",
        ),
        (
            ["Report\nMint\nof the", "Review of Coins", "Report of the Mint"],
            "",
            "Report of the Mint",
        ),
        (["Report\nMint\nof the"], "", "mint 1950"),
        (["C O N T E N T S\n\nThe Year in Review"], "", "mint 1950"),
        ([f"{PROSE}\nBudget Outcomes"], "", "mint 1950"),
        (["Mr Speaker, I move that it be read.\n\nBudget Outcomes"], "", "mint 1950"),
        (["Title: ANNUAL MINT REPORT"], "", "Annual Mint Report"),
        (["Home > Mint Report\nMint Report"], "Treasury (https://example.org)", "Mint Report"),
        (["Mint Report"], "1948-49(interim) 1949-50", "Mint Report"),
        (["Mint Report 1950"], "Mint Report 1949", "Mint Report 1950"),
        ([], "Mint Report 1950 print", "Mint Report 1950"),
    ],
)
def test_a_title_comes_from_the_properties_a_heading_or_the_name(pages, declared, title):
    assert infer_details("mint_1950.pdf", pages, declared).title == title


@pytest.mark.parametrize(
    "page",
    [
        "SPEECH OF THE MINISTER OF FINANCE\nINTRODUCING THE BUDGET FOR THE YEAR 1958-59",
        "Harbour Report 1958",
        "March 1958",
    ],
)
@pytest.mark.parametrize("declared", ["1957-58(interim) 1958-59", "Harbour Report 1957"])
def test_a_printed_date_beats_the_files_properties(page, declared):
    assert infer_details("scan.pdf", [page], declared).year == 1958


def test_every_archive_document_gets_its_year_of_delivery(shared):
    with (shared / "archives" / "SOURCES.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    years = {}
    for row in rows:
        path = shared / "archives" / row["file"]
        if path.suffix[1:] in Document.Format.values:
            contents = read_file(path, path.name)
            pages = [page.text for page in islice(contents.pages, FIRST_PAGES)]
            years[row["file"]] = str(infer_details(path.name, pages, contents.title).year)
    assert years
    assert years == {row["file"]: row["year"] for row in rows if row["file"] in years}


def test_real_documents_get_their_recorded_year_or_none(shared):
    with (shared / "corpus" / "SOURCES.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    for row in rows:
        path = shared / "corpus" / row["file"]
        contents = read_file(path, path.name)
        pages = [page.text for page in islice(contents.pages, FIRST_PAGES)]
        found = infer_details(path.name, pages, contents.title)
        # An amendment's date is written in by hand, which its scan does not give.
        if found.year or "amendment" not in row["title"]:
            assert str(found.year) in row["year"], row["file"]
        if row["file"].startswith("erp/"):
            assert found.month in ((7,) if "midyear" in path.name else (1, 2)), row["file"]
