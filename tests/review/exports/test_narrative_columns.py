"""The shocks table carries each shock's timing and narrative, and reads back."""

import csv
import io

import pytest

from extraction.corpora import open_corpus
from extraction.parsing.cleaned_text import Place
from extraction.passages import Anchor
from extraction.spreadsheets.writer import to_bytes
from review.acts.integrity import faults
from review.exports.registry import export
from review.exports.shock_tables import codings_table
from review.imports.apply import import_shocks
from review.imports.shock_table import open_shocks
from review.models.shocks import Shock
from review.series.current import Dataset
from tests.factories import work
from tests.review.coding.coders import HEADER, accepted_act, bring, exported, rows
from tests.review.exports.narratives import (
    HOW_MUCH,
    WHY,
    page_of,
    quoting,
    report,
    save,
    well_sourced,
)

NARRATIVE = ("borderline", "rationale", "motive_quote", "size_quote", "date_quote", "sources")
SALT = "Salt Act,1970-01-05,1970Q1,2,long run"
MORE = "• Wool, 5 percent; and (b) tin,\nso that trade", "may grow again. Next."


@pytest.fixture
def elsewhere(corpus):
    return open_corpus(name="elsewhere")


@pytest.fixture
def coded(corpus, reviewer):
    document = report(corpus, *MORE)
    over_the_page = Anchor(Place(4, MORE[0].index("so that"), 5, len("may grow again.")), 1, 1)
    sources = [
        {"document": document.key, "page": 2, "at": ""},
        *well_sourced(document)[::-1],
        {"document": document.key, "page": 4, "at": str(over_the_page), "answers": "motive"},
        quoting(document, "• Wool, 5 percent; and (b) tin,", "size"),
        {"citation": f"“Invented.” [{document.name} page 2]", "answers": "size"},
        {"citation": "Smith; Jones (1970)", "answers": "date"},
        {"document": document.key, "page": 1, "at": "", "answers": "date"},
        {"citation": "Cohen [1965]; “The Levy” [draft]", "answers": "size"},
        {"citation": "Brown (1980)"},
    ]
    narrative = {"rationale": "=Growth,\r\n\r\nnot demand.", "alternative_motivation": "unclear"}
    save(accepted_act(corpus, reviewer), reviewer, sources=sources, **narrative)
    return document


def with_column(corpus, column, cell):
    csv.writer(line := io.StringIO()).writerow([*SALT.split(","), cell])
    return bring(corpus, line.getvalue(), header=f"{HEADER},{column}")


def test_the_new_columns_follow_the_released_ones(corpus, coded):
    (row,) = rows(corpus, "shocks")
    assert list(row)[-9:] == ["status", "lag_days", "anticipated", *NARRATIVE[:-1], "package"]
    assert row["motive_quote"] == (
        f"“{WHY}” [message.txt page 2, p. 66]; “so that trade may grow again.” [message.txt page 4]"
    )
    assert row["date_quote"].endswith("[outside source: Smith; Jones (1970)]; [message.txt page 1]")
    table = codings_table(Dataset(corpus))
    coding = dict(zip((column.name for column in table.columns), *table.rows, strict=True))
    assert (coding["borderline"], coding["rationale"][:7]) == ("unclear", "=Growth")


@pytest.mark.parametrize(
    ("signed", "effective", "quarter", "expected"),
    [
        ("1970-01-01", "1970-04-01", "", ("90", "0")),
        ("1970-01-01", "1970-04-02", "", ("91", "1")),
        ("1970-03-01", "1970-01-01", "", ("-59", "0")),
        ("1970-01-01", "", "1970Q3", ("181", "1")),
        ("1970-01-01", "1970", "1970Q3", ("181", "1")),
        ("1970", "", "1970Q2", ("", "0")),
        ("1970", "", "1971Q1", ("", "")),
        ("1970", "", "1971Q2", ("", "1")),
        ("", "1970-04-01", "", ("", "")),
    ],
)
def test_a_shock_is_anticipated_after_90_days(corpus, signed, effective, quarter, expected):
    line = f"Salt Act,{signed},{quarter},2,long run,{effective}"
    bring(corpus, line, header=f"{HEADER},date_effective")
    assert rows(corpus, "shocks", "lag_days", "anticipated") == [expected]


def test_the_end_of_a_temporary_measure_has_its_own_lag(corpus, reviewer):
    save(accepted_act(corpus, reviewer), reviewer, temporary=True, date_end="1965-02-26")
    assert rows(corpus, "shocks", "lag_days", "anticipated") == [("35", "0"), ("366", "1")]


def test_33_of_the_romers_60_exogenous_changes_are_anticipated(corpus, shared):
    data = (shared / "keys" / "romer_shocks.csv").read_bytes()
    import_shocks(corpus=corpus, table=open_shocks(data, "romer.csv"), by=None)
    found = rows(corpus, "shocks", "exogenous", "anticipated")
    assert (found.count(("1", "1")), found.count(("1", "0"))) == (33, 27)


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_the_narrative_reads_back_and_importing_it_again_changes_nothing(
    corpus, coded, elsewhere, format
):
    report(elsewhere, *MORE)
    file = {"data": to_bytes(export(corpus, "shocks").table, format), "name": f"ours.{format}"}
    assert not import_shocks(
        corpus=corpus, table=open_shocks(**file), by=None, replace=True
    ).changing
    assert not import_shocks(corpus=elsewhere, table=open_shocks(**file), by=None).remarks
    assert not import_shocks(corpus=elsewhere, table=open_shocks(**file), by=None).changing

    def narrative(of):
        return [" ".join(cell.split()) for cell in rows(of, "shocks", *NARRATIVE)[0]]

    assert narrative(elsewhere) == narrative(corpus)
    ours, theirs = (
        {source["at"] for source in shock.sources if "at" in source}
        for shock in Shock.objects.all()
    )
    assert ours == theirs
    work()
    assert list(faults(elsewhere)) == []


def test_without_the_document_a_quotation_is_only_an_outside_source(corpus, coded, elsewhere):
    plan = import_shocks(
        corpus=elsewhere, table=open_shocks(exported(corpus, "shocks"), "a.csv"), by=None
    )
    assert "kept only as an outside source: 5 quotations, in row 2." in plan.remarks[0]
    page = page_of(elsewhere)
    assert f"Unverified quotation: “{WHY}”" in page.text()
    assert not page.css("blockquote")
    again = exported(elsewhere, "shocks")
    assert not import_shocks(corpus=elsewhere, table=open_shocks(again, "b.csv"), by=None).changing


def test_our_export_is_unchanged_even_if_a_quotation_cuts_a_word(corpus, reviewer):
    sources = [quoting(report(corpus), "8.4 bil", "size")]
    save(accepted_act(corpus, reviewer), reviewer, sources=sources)
    data = exported(corpus, "shocks")
    assert not import_shocks(corpus=corpus, table=open_shocks(data, "a.csv"), by=None).changing


@pytest.mark.parametrize(
    ("cell", "shown"),
    [
        (f'"{HOW_MUCH}" (message.txt page 2)', [HOW_MUCH]),
        ("“it will cost $18.4 billion a year” [message.txt page 2]", [HOW_MUCH]),
        (f"“{HOW_MUCH.replace('18', '19')}” [message.txt page 2]", []),
        ("“8.4 billion a year.” [message.txt page 2]", []),
        ("“It will cost $18” [message.txt page 2]", []),
        (f"“{HOW_MUCH}” [message.txt page 1]", []),
        (f"“{HOW_MUCH}” [message.txt page 99]", []),
        (f"“{HOW_MUCH}” [other.txt page 2]", []),
        (HOW_MUCH, []),
    ],
)
def test_only_words_on_the_cited_page_are_shown_as_the_documents(corpus, cell, shown):
    report(corpus)
    with_column(corpus, "size_quote", cell)
    assert [one.text() for one in page_of(corpus).css("blockquote")] == shown
    (source,) = Shock.objects.get().sources
    assert source["answers"] == "size"
    assert shown or source["citation"].endswith(cell)


@pytest.mark.parametrize("column", NARRATIVE[:3])
def test_na_is_empty(corpus, column):
    with_column(corpus, column, "NA")
    assert rows(corpus, "shocks", column) == [("",)]


@pytest.mark.parametrize("cell", ["yes", "Long-run"])
def test_a_borderline_mark_with_no_other_motive_is_reported_and_the_row_imported(corpus, cell):
    plan = with_column(corpus, "borderline", cell)
    assert any(remark.startswith("Not marked as borderline: row 2.") for remark in plan.remarks)
    assert rows(corpus, "shocks", "borderline") == [("",)]


@pytest.mark.parametrize(("column", "cell"), [("rationale", "Yes"), ("size_quote", "0")])
def test_a_tables_own_column_of_marks_is_reported_and_changes_no_shock(corpus, column, cell):
    bring(corpus, SALT)
    plan = with_column(corpus, column, cell)
    assert not plan.changing
    assert f"Only yes or no in {column}, so not read: row 2." in plan.remarks


def test_a_changed_rationale_is_imported(corpus):
    with_column(corpus, "rationale", "First thoughts.")
    with_column(corpus, "rationale", "Second thoughts.")
    assert rows(corpus, "shocks", "rationale") == [("Second thoughts.",)]
