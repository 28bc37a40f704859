"""Titles and dates of publication, inferred from names and first pages."""

import csv
from itertools import islice

import pytest

from extraction.reading.files import read_file
from extraction.reading.metadata import FIRST_PAGES, infer_details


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
    ],
)
def test_a_title_comes_from_the_properties_a_heading_or_the_name(pages, declared, title):
    assert infer_details("mint_1950.pdf", pages, declared).title == title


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
