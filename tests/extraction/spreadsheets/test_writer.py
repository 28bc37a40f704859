"""Our tables open as they should in spreadsheets and statistics packages."""

import io
import time
from datetime import UTC, date, datetime
from decimal import Decimal

import openpyxl
import pandas
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.spreadsheets import writer
from extraction.spreadsheets.reader import read_sheet
from extraction.spreadsheets.writer import (
    FORMATS,
    Column,
    Table,
    WriteError,
    guard,
    to_bytes,
    unguard,
)

COLUMNS = (
    Column("name", "string", "The act's name. Not part of the label."),
    Column("year", "integer", "Year"),
    Column("amount", "number", "Billions"),
    Column("signed", "date", "Signed"),
    Column("at", "datetime", "Reviewed"),
    Column("temporary", "boolean", "Temporary"),
)
MOMENT = datetime(2026, 1, 2, 3, 4, 5, 678, tzinfo=UTC)
TABLE = Table(
    "shocks",
    COLUMNS,
    [
        ["Impôt, dit\n“léger”", 1950, Decimal("-8.400"), date(1950, 7, 1), MOMENT, True],
        ["=1+1", None, Decimal("1E-7"), None, None, None],
    ],
)


def test_csv_is_utf8_for_excel_with_one_line_a_row():
    assert to_bytes(TABLE, "csv").decode() == (
        "\ufeffname,year,amount,signed,at,temporary\n"
        '"Impôt, dit “léger”",1950,-8.4,1950-07-01,2026-01-02T03:04:05Z,1\n'
        "'=1+1,,0.0000001,,,\n"
    )


@pytest.mark.parametrize("format", FORMATS)
def test_pandas_reads_every_format_with_default_options(format):
    reader = {"csv": pandas.read_csv, "xlsx": pandas.read_excel, "dta": pandas.read_stata}[format]
    frame = reader(io.BytesIO(to_bytes(TABLE, format)))
    assert list(frame.columns) == [column.name for column in COLUMNS]
    assert list(frame.amount) == [-8.4, 1e-7]
    assert frame.name[0].startswith("Impôt")
    assert pandas.Timestamp(frame.signed[0]).date() == date(1950, 7, 1)
    assert pandas.isna(frame.year[1])
    assert reader(io.BytesIO(to_bytes(Table("none", COLUMNS, []), format))).empty


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_our_own_reader_gets_the_text_back(format):
    row = read_sheet(to_bytes(TABLE, format), "shocks", required=["name"]).rows[1]
    assert (row.text("name"), row.decimal("amount")) == ("=1+1", Decimal("1e-7"))


def test_a_workbook_holds_no_formula():
    sheet = openpyxl.load_workbook(io.BytesIO(to_bytes(TABLE, "xlsx"))).active
    assert (sheet["A3"].value, sheet["A3"].data_type) == ("=1+1", "s")


def test_stata_variables_are_labelled():
    with pandas.read_stata(io.BytesIO(to_bytes(TABLE, "dta")), iterator=True) as file:
        assert file.variable_labels()["name"] == "The act's name"


def test_the_same_table_gives_the_same_bytes_later():
    first = [to_bytes(TABLE, format) for format in FORMATS]
    time.sleep(2.1)  # a zip records time to two seconds
    assert [to_bytes(TABLE, format) for format in FORMATS] == first


def test_stata_without_the_extra_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(writer, "find_spec", lambda name: None)
    with pytest.raises(WriteError, match="pip install pandas"):
        to_bytes(TABLE, "dta")


def test_text_too_long_for_excel_is_refused_and_not_cut():
    with pytest.raises(WriteError, match=r"Row 2 .* CSV"):
        to_bytes(Table("pages", COLUMNS[:1], [["x" * 40_000]]), "xlsx")


@settings(derandomize=True, database=None, deadline=None)
@given(st.text("'=+-@ \ta1", max_size=5))
def test_guarded_text_is_no_formula_and_comes_back(text):
    assert not guard(text).lstrip().startswith(tuple("=+-@"))
    assert unguard(guard(text)) == text
