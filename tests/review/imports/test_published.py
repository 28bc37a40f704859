"""Tables of shocks import as their authors saved them, and nothing is misread in silence."""

import io
import os
import shlex
import zipfile
from collections import Counter
from datetime import datetime

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from extraction.corpora import create_corpus
from extraction.models import Corpus
from tests.review.coding.coders import HEADER, bring, exported, rows, shocks, warnings
from tests.review.imports.tables import said, saved, workbook

OURS = HEADER.split(",")
SALT = ["Salt Act of 1970", "1970-01-05", "1970Q1", 2, "Long-run"]
THEIRS = workbook(
    Notes=[["How to cite"]],
    Measures=[
        ["Tax measures of Ruritania"],
        ["Description", "Announced", "ImplementationDate", "Sum", "Why", "Excluded"],
        ["Beer", datetime(1970, 3, 1), datetime(1970, 4, 6), -1500, "LR", 0],
        ["Beer", datetime(1971, 3, 1), datetime(1971, 4, 6), 250, "DM", 0],
        ["Tea", datetime(1971, 3, 1), datetime(1971, 4, 6), "*", "LR", 0],
        ["Snuff", "?", None, 5, None, 1],
    ],
)
FLAGS = shlex.split(
    "--column amount=Sum --column motivation=why --value LR=long_run "
    "--value Why:DM=countercyclical --where Excluded=0 --unit millions"
)
CLOYNE = {"long_run": "LR IL ET", "deficit_driven": "DC", "spending_driven": "SD"} | {
    "countercyclical": "DM SS DR"
}


@pytest.fixture
def run(db, tmp_path):
    return lambda content, *flags: said("import_shocks", saved(tmp_path, content), *flags)


@pytest.mark.slow
def test_cloynes_workbook_gives_each_years_exogenous_sum(db, shared):
    path = shared / "published/CloyneNarrativeDataset.xlsx"
    codes = [f"--value={code}={ours}" for ours, theirs in CLOYNE.items() for code in theirs.split()]
    mapping = "--column=amount=TaxData", "--column=motivation=Minor", "--where=Excluded=0"
    told = said("import_shocks", path, "--country=GB", "--unit=millions", *mapping, *codes)
    assert "Imported 2,218 shocks" in told
    assert len(told.splitlines()) < 20
    told = said("import_gdp", path, "--unit=millions")
    assert "2009: GBP 1,393 billion a year" in told
    assert "--not-annualised" not in told
    sums = Counter()
    for row in openpyxl.load_workbook(path)["TaxData"].iter_rows(min_row=2, values_only=True):
        if (row[5], row[15]) == ("X", 0) and isinstance(row[12], int | float):
            sums[row[14]] += row[12] / 1000
    corpus = Corpus.objects.get()
    ours = {int(year): float(sum) for year, sum in rows(corpus, "annual", "year", "exogenous")}
    assert ours.keys() >= sums.keys()
    assert ours == pytest.approx({year: sums[year] for year in ours}, abs=1e-6)
    assert "doubled" not in warnings(corpus)


def test_malaysias_lists_give_changes_of_rate_by_year_and_signs_of_spending(db, shared):
    said("import_shocks", shared / "published/MY_tax_shocks_clean.csv", "--country=MY")
    said("import_shocks", shared / "published/MY_spending_shocks_clean.csv")
    corpus = Corpus.objects.get()
    columns = "year", "exogenous_rate_change", "endogenous_rate_change"
    years = rows(corpus, "annual", *columns, instrument="corporate")
    assert {("1998", "0", "-2"), ("2007", "-1", "0")} <= set(years)
    signs = rows(corpus, "quarterly", "quarter", "exogenous_sign", instrument="spending")
    assert ("2008Q2", "1") in signs


def test_flags_map_the_sheet_columns_codes_rows_and_unit(run):
    told = run(THEIRS, *FLAGS)
    corpus = Corpus.objects.get()
    assert rows(corpus, "shocks", "date_announced", "quarter", "amount", "motivation") == [
        ("1970-03-01", "1970Q2", "-1.5", "long_run"),
        ("1971-03-01", "1971Q2", "0.25", "countercyclical"),
        ("1971-03-01", "1971Q2", "", "long_run"),
    ]
    assert rows(corpus, "acts", "act_name", "year")[:2] == [("Beer", "1970"), ("Beer", "1971")]
    assert "and not “Notes”" in told
    assert "of unknown size: row 5" in told
    assert "--where Excluded=0" in corpus.decisions.get().note
    assert "already there" in run(THEIRS, *FLAGS)


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("--sheet=Data", "no sheet “Data”.*“Notes”, “Measures”"),
        ("--column=amount=Total", "no column “Total”.*“Sum”"),
        ("--column=Sum=amount", "Sum is not one of the columns"),
        ("--where=Excluded=no", "no row has “no” under Excluded.*“0”, “1”"),
        ("--where=Excluded", "needs an equals sign"),
        ("--value=Why:DM=demand", 'row 4: Why "demand" is not one of'),
    ],
)
def test_a_flag_that_fits_nothing_is_refused_with_what_there_is(run, flag, message):
    with pytest.raises(CommandError, match=message):
        run(THEIRS, *FLAGS, flag)
    assert not Corpus.objects.exists()


def test_a_guess_from_the_cells_is_offered_and_not_applied(db, tmp_path):
    with pytest.raises(CommandError, match="no column named amount"):
        call_command("import_shocks", saved(tmp_path, THEIRS), stderr=(told := io.StringIO()))
    assert "--column amount=Sum --column motivation=Why" in told.getvalue()


def test_unusable_rows_are_listed_and_left_out_only_at_the_users_word(db, tmp_path):
    lines = "A,1970,1970Q1,2,long-run", "B,1970,1970Q1,1,odd", "C,1970,soon,1,", "D,,1970Q1,1,odd"
    path = saved(tmp_path, "\n".join([HEADER, *lines]))
    with pytest.raises(CommandError, match="Nothing was imported"):
        call_command("import_shocks", path, stderr=(refusal := io.StringIO()))
    for told in (refusal.getvalue(), said("import_shocks", path, "--skip-unusable")):
        assert 'rows 3, 5: motivation "odd" is not one of' in told
        assert 'row 4: quarter "soon" is not a quarter' in told
    assert shocks(Corpus.objects.get()) == [("1970Q1", "2")]


def test_a_dry_run_stores_nothing(run):
    assert "Would import 3 shocks" in run(THEIRS, *FLAGS, "--dry-run")
    assert not Corpus.objects.exists()


@pytest.mark.parametrize(
    ("text", "flags", "expected"),
    [
        ("name,year,quarter,size,motive\nA,1970,2,5,long-run", (), ("1970Q2", "5")),
        ("name,year,quarter,size,motive\nA,1970,NA,5,NA", (), ("", "5")),
        ("name,quarter,size,motive\nA,1970.75,5,long-run", (), ("1970Q4", "5")),
        ("name,date,Revenue effect ($m),motive\nA,1970-01-01,5,", (), ("1970Q1", "0.005")),
        ("In millions of dollars\nname,date,size,motive\nA,1970-01-01,5,", (), ("1970Q1", "0.005")),
        ("Acts over $9 million\nname,date,size,motive\nA,1970-01-01,5,", (), ("1970Q1", "5")),
        ("name,date,size,motive\nA,1970-01-01,5000,", ["--unit=thousands"], ("1970Q1", "0.005")),
        ("name,date,size,motive\nA,1970-01-01,5,", ["--flip-signs"], ("1970Q1", "-5")),
        ("name,date,size,motive,direction\nA,1970-01-01,5,,Cut", (), ("1970Q1", "-5")),
        (
            "name,date,size,motive,direction\nA,1970-01-01,5,,Increase",
            ["--value=instrument:=spending"],
            ("1970Q1", "-5"),
        ),
    ],
)
def test_periods_units_and_signs_are_read_as_tables_give_them(run, text, flags, expected):
    run(text, *flags)
    assert shocks(Corpus.objects.get()) == [expected]


PUBLISHED = "Measure,Quarter,Amount,Motivation"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{PUBLISHED},Unit\nA,1970Q1,5,Exogenous; Long-run,million", "0.005"),
        (f"{PUBLISHED}\n,,$m,\nA,1970Q1,5,", "0.005"),
        (f"{PUBLISHED}\nA,1970Q1,5,\nNote: figures in $ million", "0.005"),
        (f"Acts for over a million people\n{PUBLISHED}\nA,1970Q1,5,", "5"),
        (f"Millions were affected\n{HEADER}\nA,1970,1970Q1,5,", "5"),
        (f"{PUBLISHED}\nA,1970Q1,5,\nTotal for 1970,1970Q1,5,\nditto,1970Q1,5,", "5"),
        (f"{PUBLISHED},Type\nTotal exemption of tea,1970Q1,5,,Tax cut", "-5"),
        ("Name,Effective,Size (Rs crore),Motive\nA,1970 Q1,500,", "5"),
        ("Name,Announced,Effective,Size,Motive\nA,26/09/1969,01/02/1970,5,", "5"),
        (f"{HEADER},year\nA,1970-01-05,,5,,1970", "5"),
        (f"{HEADER},year,date_effective\nA,1969,,5,,1969/70,1970-01-01", "5"),
    ],
)
def test_units_notes_and_totals_around_a_row_do_not_distort_it(run, text, expected):
    run(text, "--skip-unusable")
    assert shocks(Corpus.objects.get()) == [("1970Q1", expected)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"In percent of GDP\n{PUBLISHED}\nA,1970Q1,-1.2,", "shocks are sums of money"),
        (f"{PUBLISHED},Country\nA,1970Q1,1,,DEU\nB,1970Q1,1,,FRA", "Choose the corpus's country"),
        (f"{PUBLISHED},Unit\nA,1970Q1,1,,bn\nB,1970Q1,1,,million", "one unit at a time"),
        (f"{PUBLISHED}\nA,1970Q1,1,\nSubtotal,1970Q1,1,", "is a total"),
        (f"{PUBLISHED}\nA,0964.25,1,", "is not a year between"),
        (f"{PUBLISHED}\nA,2017-18,1,", "is a fiscal year"),
        (f"{PUBLISHED}\nA,1970Q1,1,Endogenous; Long-run", "contradicts itself"),
    ],
)
def test_what_would_give_a_wrong_series_is_refused(run, text, message):
    with pytest.raises(CommandError, match=message):
        run(text)


@pytest.mark.parametrize(
    ("text", "flags", "query"),
    [
        (f"{PUBLISHED}\nA,1970Q1,5,", (), "states no unit"),
        (f"{PUBLISHED}\nA,1970Q1,5,", (), "With no motive"),
        (f"{PUBLISHED},Date\nA,1970Q1,5,,1969-10-01", (), "taken as the date of signing"),
        (f"{PUBLISHED},End date\nA,1970Q1,5,,1971-01-01", (), "No measure is reversed"),
        (f"{PUBLISHED},Old rate,New rate\nA,1970Q1,5,,0.3,0.28", (), "Every rate is below 1"),
        ("Name,Year,Cost,Motive\nA,1970,5,", ["--column=amount=Cost"], "read as a tax rise"),
        (f"In millions\n{HEADER}\nA,1970,1970Q1,5,", (), "but is read in billions"),
    ],
)
def test_what_may_be_meant_otherwise_is_pointed_out(run, text, flags, query):
    assert query in run(text, *flags)


def test_an_end_is_read_on_request(run):
    run(f"{PUBLISHED},Until\nA,1970Q1,5,,1971-01-01", "--column=date_end=Until")
    assert shocks(Corpus.objects.get()) == [("1970Q1", "5"), ("1971Q1", "-5")]


def test_a_size_without_a_sign_gives_its_retroactive_part_the_same_one(run):
    run(f"{PUBLISHED},Direction,Retroactive\nA,1970Q1,5,,cut,2")
    assert rows(Corpus.objects.get(), "shocks", "amount", "amount_retroactive") == [("-5", "-2")]


def test_a_shock_of_unknown_direction_is_not_taken_for_neutral_and_reads_back(run):
    run(f"{PUBLISHED},Tax\nA,1970Q1,?,long-run,CIT")
    corpus, columns = Corpus.objects.get(), ("exogenous_sign", "exogenous_rate_change")
    assert rows(corpus, "quarterly", *columns, instrument="corporate") == [("", "")]
    run(exported(corpus, "shocks").decode(), "--corpus=copy")
    assert rows(Corpus.objects.get(slug="copy"), "shocks", "direction") == [("",)]


def test_words_that_are_merged_over_rows_hold_for_each_and_a_number_for_the_first(run):
    lines = [[*OURS, "direction"], SALT, [None, "1970-01-05", "1971Q1", None, None, 1]]
    book = openpyxl.load_workbook(io.BytesIO(workbook(s=lines)))
    for column in "ADE":
        book["s"].merge_cells(f"{column}2:{column}3")
    book.save(merged := io.BytesIO())
    run(merged.getvalue())
    assert rows(Corpus.objects.get(), "shocks", "act_name", "amount", "motivation") == [
        (SALT[0], "2", "long_run"),
        (SALT[0], "", "long_run"),
    ]


def test_a_shock_known_to_its_year_may_double_one_of_its_quarters(corpus):
    bring(corpus, "Salt Act,1970,1970Q2,2,long-run")
    plan = bring(corpus, "Brine levy,1970,2,long-run", header="name,year,size,motive")
    assert any("“Salt Act” already has +2" in remark for remark in plan.remarks)
    assert "may be doubled: 2 acts" in warnings(corpus)


def test_a_code_that_names_no_column_leaves_names_and_amounts_alone(run):
    codes = "--value=1=long_run", "--value=instrument:1=trade", "--value=2=unclear"
    told = run("name,year,size,motive,instrument\n1,1970,1,1,1", *codes)
    assert "has that code: “2=unclear”" in told
    columns = "act_name", "amount", "motivation", "instrument"
    assert rows(Corpus.objects.get(), "shocks", *columns) == [("1", "1", "long_run", "trade")]


def test_a_second_sheet_is_named_and_can_be_chosen(run):
    both = workbook(Early=[OURS, SALT], Late=[OURS, ["Tea Act", "1980", "1980Q1", 3, "Long-run"]])
    assert "Only the sheet “Early” is read, and not “Late”" in run(both)
    run(both, "--sheet=late")
    assert shocks(Corpus.objects.get()) == [("1970Q1", "2"), ("1980Q1", "3")]


def with_stored(book, stored):
    with zipfile.ZipFile(io.BytesIO(book)) as old, zipfile.ZipFile(new := io.BytesIO(), "w") as out:
        for name in old.namelist():
            part = old.read(name)
            out.writestr(name, part.replace(b"<v></v>", stored).replace(b"<v/>", stored))
    return new.getvalue()


def test_a_formula_counts_only_if_its_value_is_stored(run):
    book = workbook(s=[[*OURS, "direction", "working"], [*SALT[:3], "=1+1", SALT[4], 1, "=D2"]])
    for unstored in (book, with_stored(book, b"<v>0</v>")):
        with pytest.raises(CommandError, match=r"row 2: amount \(cell D2\) is a formula"):
            run(unstored)
    run(with_stored(book, b"<v>2</v>"))
    assert shocks(Corpus.objects.get()) == [("1970Q1", "2")]


@pytest.mark.parametrize("rates", [((0.91, "0%"), (0.775, "0.0%")), ("91%", (77.5, '0"%"'))])
def test_a_cell_shown_as_a_percentage_is_that_many_percent(run, rates):
    run(workbook(s=[[*OURS, "rate_before", "rate_after"], [*SALT, *rates]]))
    columns = "rate_before", "rate_after", "rate_unit"
    assert rows(Corpus.objects.get(), "shocks", *columns) == [("91", "77.5", "percent")]


def test_a_percentage_is_no_amount(run):
    with pytest.raises(CommandError, match='amount "2%" is a percentage'):
        run(workbook(s=[OURS, [*SALT[:3], (0.02, "0%"), SALT[4]]]))


def test_a_quarter_before_the_signing_is_queried(corpus):
    plan = bring(corpus, "A,1964-02-26,1946Q2,1,long-run", "B,1964-02-26,1964Q1,1,long-run")
    assert plan.remarks == [
        "The quarter is before the signing in row 2. Is that right? "
        "Row 2 is dated 1946Q2, but signed on 26 February 1964."
    ]


@pytest.mark.parametrize(
    ("command", "text"),
    [("import_shocks", f"{HEADER}\nA,,1970Q1,1,"), ("import_gdp", "year,gdp\n1970,900")],
)
def test_a_file_name_need_not_be_utf8(corpus, tmp_path, command, text):
    (path := tmp_path / os.fsdecode(b"donn\xe9es.csv")).write_text(text)
    call_command(command, path)
    assert "donn\ufffdes.csv" in corpus.decisions.get().summary


def test_a_table_of_too_many_columns_is_refused(run):
    with pytest.raises(CommandError, match="more than 2,000 columns"):
        run(HEADER + "".join(f",c{n}" for n in range(40_000)))


def test_a_budgets_many_like_measures_are_not_called_doubled(corpus):
    bring(corpus, *(f"Duty on good {n},1970,1970Q2,{1 + n % 2},long-run" for n in range(40)))
    assert "doubled" not in warnings(corpus)
    assert not bring(corpus, "Salt levy,1970,1970Q2,7,long-run").remarks
    again = bring(corpus, *(f"Excise number {n},1970,1970Q2,1,long-run" for n in range(40)))
    assert len(again.remarks) == 6
    assert "doubled" in warnings(corpus)


def test_amounts_out_of_scale_with_gdp_are_warned_of(corpus, tmp_path):
    said("import_gdp", saved(tmp_path, "year,gdp\n1970,900"))
    assert "is 200% of GDP" in bring(corpus, "A,1970,1970Q1,1800,long-run").remarks[0]
    assert "is 200% of GDP" in warnings(corpus)


def test_the_preview_shows_retroactive_parts(corpus, administrator, client_of):
    text = f"{HEADER},date_effective\nA,1951-01-03,1951Q1,3.5,long-run,1950-07-01"
    file = SimpleUploadedFile("mine.csv", text.encode())
    page = client_of(administrator).post("/c/default/dataset/import/", {"file": file})
    assert "1951Q1 +3.5, long-run; retroactive part +7" in page.text


def test_the_flags_that_an_import_reports_repeat_it(run):
    told = run(THEIRS, *FLAGS)
    create_corpus(name="again", country="US")
    run(THEIRS, "--corpus=again", *shlex.split(told.splitlines()[0].partition(": ")[2]))
    assert len({exported(corpus, "quarterly") for corpus in Corpus.objects.all()}) == 1
