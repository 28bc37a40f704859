"""Users' tables read the same however they were saved, or say what is wrong."""

import io
import zipfile
from datetime import date, datetime
from decimal import Decimal

import openpyxl
import pytest

from extraction.spreadsheets import grids
from extraction.spreadsheets.periods import LooseDate, Quarter
from extraction.spreadsheets.reader import TableError, read_sheet, table_file

CLEAN = "act_name,signed,amount\nLoi de finances é,1964-02-26,-8.4\nSalt Act,1965-01-03,1200.5\n"
EXPECTED = [
    ("Loi de finances é", date(1964, 2, 26), Decimal("-8.4")),
    ("Salt Act", date(1965, 1, 3), Decimal("1200.5")),
]


def read(data):
    data = data.encode() if isinstance(data, str) else data
    sheet = read_sheet(data, "acts.csv", required=["act_name", "amount"])
    return [(row.text("act_name"), row.date("signed"), row.decimal("amount")) for row in sheet.rows]


def cell(text):
    return read_sheet(f'key;value\nx;"{text}"\n'.encode(), "t.csv", required=["value"]).rows[0]


def workbook(*sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


SAVED = {
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "utf-16 without a mark": CLEAN.encode("utf-16-le"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "decomposed accents": CLEAN.replace("é", "e\u0301"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "header as words": CLEAN.replace("act_name,signed,amount", " Act Name , SIGNED,Amount "),
    "titles and blanks": "Acts, by date\n\n" + CLEAN.replace("\nSalt", "\n,,\n  \nSalt") + ",,\n",
    "unicode minus": CLEAN.replace("-8.4", "−8.4"),
    "accountants": CLEAN.replace("-8.4", "(8.4)").replace("1200.5", '"1,200.5"'),
    "day first": CLEAN.replace("1964-02-26", "26/02/1964").replace("1965-01-03", "03/01/1965"),
    "month first": CLEAN.replace("1964-02-26", "2/26/1964").replace("1965-01-03", "1/3/1965"),
    "month names": CLEAN.replace("1964-02-26", "26 Feb 1964").replace(
        "1965-01-03", '"January 3, 1965"'
    ),
    "workbook after a notes sheet": workbook(
        [["Notes"]],
        [
            ["My acts"],
            [None, "Act name", "Signed", "Amount"],
            [None, "Loi de finances é", datetime(1964, 2, 26), -6.7 - 1.7],
            [None, "Salt Act", "1965-01-03", "1200.5"],
        ],
    ),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(way):
    assert read(SAVED[way]) == EXPECTED


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "acts.csv is empty"),
        (b"%PDF-1.4", "not a CSV file"),
        (b"\xd0\xcf\x11\xe0", "Save it as .xlsx"),
        (b"PK\x03\x04 torn", "damaged"),
        ("act_name,size\nA,1", "no column named amount.* has act_name, size"),
        ("act_name,amount,Amount\nA,1,2", "two columns are named amount"),
        ("act_name,amount\nA,8,4", "row 2 has more cells"),
        ('act_name,amount\n"A,1\nB,2\n', "row 2: a quotation mark"),
        ("Title\n\nact_name,amount\nA,about 8", 'row 4: amount "about 8" is not a number'),
        ("act_name;amount\nA;1,234", 'row 2: amount "1,234" could be 1.234 or 1234'),
        ("act_name,amount,signed\nA,1,03/04/1964", "row 2.*03/04/1964.*3 April or 4 March"),
        ("act_name,amount,signed\nA,1,1964-02-30", "not a day of the calendar"),
        ("act_name,amount,signed\nA,1,26/02/64", "two-digit year"),
        ("act_name,amount,signed\nA,1,23433", "perhaps 1964-02-26"),
        ("act_name,amount\nA,1e400", "too large"),
    ],
)
def test_a_bad_table_names_the_place_and_the_cause(data, message):
    with pytest.raises(TableError, match=message):
        read(data)


def test_a_column_that_mixes_date_orders_settles_nothing():
    with pytest.raises(TableError, match=r"row 4.*ambiguous"):
        read("act_name,amount,signed\nA,1,26/02/1964\nB,1,02/26/1964\nC,1,03/04/1964")


def test_other_values_settle_a_doubtful_decimal_mark():
    assert read("act_name;amount\nA;1,234\nB;0,5")[0][2] == Decimal("1.234")
    assert read("act_name;amount\nA;1,234\nB;0.5")[0][2] == 1234
    assert read("act_name,amount\nA,1.234")[0][2] == Decimal("1.234")


@pytest.mark.parametrize(
    "text", ["1964Q2", "1964-Q2", "1964 q2", "Q2 1964", "1964:II", "1964-04-01", "30 June 1964"]
)
def test_quarters_are_read_in_their_usual_spellings(text):
    assert cell(text).quarter("value") == Quarter(1964, 2)


@pytest.mark.parametrize("text", ["1964Q5", "1964", "spring"])
def test_what_is_no_quarter_is_refused(text):
    with pytest.raises(TableError, match="is not a quarter"):
        cell(text).quarter("value")


def test_a_date_may_be_only_a_year_and_a_year_may_be_a_date():
    assert cell("1964").loose_date("value") == LooseDate(1964)
    assert cell("03/04/1964").year("value") == 1964
    assert cell("n/a").year("value") is None


def test_only_our_own_apostrophe_is_removed():
    assert cell("'=SUM(A1)").text("value") == "=SUM(A1)"
    assert cell("'64 tax cut").text("value") == "'64 tax cut"


def test_tables_past_the_limits_are_refused(tmp_path, monkeypatch):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(10 * grids.MOST_BYTES)
    with pytest.raises(TableError, match="larger than 20 MB"):
        read_sheet(*table_file(tmp_path / "huge.csv"), required=["amount"])
    monkeypatch.setattr(grids, "MOST_ROWS", 2)
    with pytest.raises(TableError, match="more than 2 rows"):
        read(CLEAN)
    monkeypatch.setattr(grids, "MOST_UNPACKED_BYTES", 1000)
    with zipfile.ZipFile(bomb := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 2000)
    with pytest.raises(TableError, match="unpacks to more"):
        read(bomb.getvalue())
