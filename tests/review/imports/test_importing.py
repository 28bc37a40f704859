"""Importing shocks in our own format."""

import csv

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.db import transaction

from extraction.corpora import create_corpus
from extraction.errors import Refused
from extraction.spreadsheets.writer import FORMATS, to_bytes
from review.acts.decisions import judge_acts, merge_acts, rename_act
from review.coding.citations import page_token
from review.decisions.undo import undo
from review.exports.registry import export
from review.imports.apply import import_shocks
from review.imports.shock_table import open_shocks
from tests.factories import make_act, make_user
from tests.review.coding.coders import (
    HEADER,
    accepted_act,
    bring,
    code,
    exported,
    post,
    rows,
    shocks,
    warnings,
)

SALT = "Salt Act of 1970,1970-01-05,1970Q1,2,Long-run"
HARBOUR = "The Harbour Duty Act of 1964,1964-02-26,1964Q2,-8.4,long run"


def test_acts_of_several_years_are_not_merged_under_one_that_has_no_year(corpus):
    undated = make_act(corpus, "Harbour Pension Fund Amendments")
    corpus.acts.update(year=None)
    lines = [
        f"Harbour Pension Fund Amendments of {y},{y}-01-05,{y}Q1,2,Long-run" for y in (1950, 1961)
    ]
    bring(corpus, *lines)
    ids = {row["act_id"] for row in rows(corpus, "shocks")}
    assert len(ids - {undated.pk}) == 2


def test_the_romers_shocks_reproduce_their_published_series(corpus, shared):
    call_command("import_shocks", shared / "keys/romer_shocks.csv")
    call_command("import_gdp", shared / "keys/us_gdp.csv")
    ours = {row["quarter"]: row["exogenous_pct_gdp"] for row in rows(corpus, "quarterly")}
    ours = {quarter: float(value) for quarter, value in ours.items() if float(value or 0)}
    with (shared / "keys/romer_published_series.csv").open() as file:
        published = {
            row["quarter"]: float(row["exogenous_pct_gdp"]) for row in csv.DictReader(file)
        }
    published = {quarter: value for quarter, value in published.items() if value}
    assert len(published) == 45
    assert "doubled" not in warnings(corpus)
    assert ours == pytest.approx(published, rel=0.06, abs=0.002)


def test_the_same_rows_export_the_same_bytes_whenever_and_in_whatever_order_imported(corpus):
    def files(*lines):
        with transaction.atomic():
            bring(corpus, *lines)
            tables = [export(corpus, name).table for name in ("shocks", "quarterly")]
            transaction.set_rollback(True)
        return [to_bytes(table, format) for table in tables for format in FORMATS]

    assert files(SALT, HARBOUR) == files(HARBOUR, SALT)


def test_rows_create_or_match_acts_and_accept_them(corpus):
    found = make_act(corpus)
    bring(corpus, SALT, HARBOUR)
    assert rows(corpus, "acts", "act_name", "review_state", "passages") == [
        (found.name, "imported", "1"),
        ("Salt Act of 1970", "imported", "0"),
    ]


def test_one_name_signed_in_two_years_is_two_acts(corpus):
    bring(
        corpus,
        "Finance Act,1990-07-01,1990Q3,1,long-run",
        "Finance Act,1991-07-01,1991Q3,1,long-run",
    )
    assert rows(corpus, "acts", "year") == [("1990",), ("1991",)]


def test_twice_changes_nothing_even_after_later_edits(corpus, reviewer):
    bring(corpus, SALT)
    act = corpus.acts.get()
    rename_act(act=act, name="Brine Levy", year=1969, by=reviewer)
    code(reviewer, act, replacing=rows(corpus, "shocks")[0]["shock_id"])
    before, decisions = exported(corpus, "shocks"), corpus.decisions.count()
    bring(corpus, SALT)
    assert (exported(corpus, "shocks"), corpus.decisions.count()) == (before, decisions)


def test_a_corrected_file_replaces_what_it_imported(corpus):
    bring(corpus, SALT)
    bring(corpus, f"{SALT},spending", header=f"{HEADER},instrument")
    bring(corpus, SALT.replace("1970Q1", "1970Q2"))
    assert rows(corpus, "shocks", "quarter", "instrument") == [
        ("1970Q1", "spending"),
        ("1970Q2", "unspecified_tax"),
    ]


def test_a_file_overrules_a_persons_coding_only_when_told_to(corpus, reviewer):
    code(reviewer, accepted_act(corpus, reviewer))
    assert not bring(corpus, HARBOUR).changing
    with pytest.raises(Refused, match=r"row 2.*coded differently"):
        bring(corpus, HARBOUR.replace("8.4", "9"))
    bring(corpus, HARBOUR.replace("8.4", "9"), replace=True)
    assert shocks(corpus) == [("1964Q2", "-9")]


def test_a_file_does_not_revive_a_rejected_act(corpus, reviewer):
    judge_acts(acts=[make_act(corpus)], value="rejected", reason="other", by=reviewer)
    with pytest.raises(Refused, match="is the rejected act"):
        bring(corpus, HARBOUR)


def test_an_import_can_be_undone_and_made_again(corpus, administrator):
    bring(corpus, SALT)
    undo(decision=corpus.decisions.get(), by=administrator)
    assert not corpus.acts.live().exists()
    bring(corpus, SALT)
    assert shocks(corpus) == [("1970Q1", "2")]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("A,03/04/1964,1964Q2,1,long-run,", 'date_signed "03/04/1964" is ambiguous'),
        ("A,1964,,1,long-run,", "quarter is empty"),
        ("A,1964,1964Q2,,long-run,", "needs a direction"),
        ("A,1964,1964Q2,1,electoral,", "is not one of deficit_driven"),
        (",1964,1964Q2,1,long-run,", "act_name is empty"),
        ("A,1964,1964Q2,1,long-run,EUR", "cannot mix currencies"),
    ],
)
def test_one_bad_row_is_named_and_stops_them_all(corpus, line, message):
    with pytest.raises(Refused, match=f"row 3: .*{message}"):
        bring(corpus, f"{SALT},USD", line, header=f"{HEADER},currency")
    assert not corpus.acts.exists()


def test_a_retroactive_part_is_reversed_once_even_if_the_file_spells_that_out(corpus):
    lines = "A,1951,1951Q1,3.5,long-run,7", "A,1951,1951Q2,0,long-run,-7"
    bring(corpus, *lines, header=f"{HEADER},amount_retroactive")
    assert rows(corpus, "quarterly", "exogenous_with_retroactive") == [("10.5",), ("-7",)]


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_our_own_export_reads_back(corpus, reviewer, format):
    act = accepted_act(corpus, reviewer)
    rename_act(act=act, name="=Impôt; dit “léger”", year=1964, by=reviewer)
    source = page_token(act.evidence.get().document, 1)
    code(reviewer, act, date_effective="1964-01-01", source=source, note="-1 was\nrounded")
    code(reviewer, act, date_effective="1964-01-01", figures="", date_announced="1963")
    code(reviewer, act, basis="one_off", rate_before="2", rate_after="1.5", rate_unit="percent")
    code(reviewer, act, change="spending_cut", second_motivation="unclear", second_percent=10)
    data = to_bytes(export(corpus, "shocks").table, format)
    assert not import_shocks(corpus=corpus, table=open_shocks(data, "ours"), by=None).changing

    other = create_corpus(name="copy", country="US")
    import_shocks(corpus=other, table=open_shocks(data, "ours"), by=None)
    copy = exported(other, "shocks").replace(other.acts.get().pk.encode(), act.pk.encode())
    assert copy == exported(corpus, "shocks")
    assert exported(other, "quarterly") == exported(corpus, "quarterly")


def test_the_browser_previews_before_it_imports(corpus, administrator, reviewer, client_of):
    def send(user, line, **fields):
        file = SimpleUploadedFile("mine.csv", f"{HEADER}\n{line}".encode())
        return client_of(user).post("/c/default/dataset/import/", {"file": file, **fields})

    assert send(reviewer, SALT).status_code == 403
    assert "row 2" in send(administrator, "A,soon,,,").text
    digest = send(administrator, SALT).context["digest"]
    assert "New act" in send(administrator, HARBOUR, previewed=digest).text
    assert not corpus.acts.exists()
    send(administrator, SALT, previewed=digest)
    assert shocks(corpus) == [("1970Q1", "2")]


def test_the_admin_leads_to_the_import_of_ones_own_corpora(corpus, stranger, client_of):
    staff = make_user("staff", corpus, "administrator", is_staff=True)
    assert "/admin/review/shock/" in client_of(staff).get("/admin/").text
    page = client_of(staff).get("/admin/review/shock/").text
    assert "/c/default/dataset/import/" in page
    assert "/c/other/" not in page


def test_a_missing_file_is_named(db, tmp_path):
    with pytest.raises(CommandError, match=r"Cannot read .*absent\.csv"):
        call_command("import_shocks", tmp_path / "absent.csv")


def test_a_footnote_mark_is_not_read_as_a_digit(corpus):
    with pytest.raises(Refused, match=r"row 2: amount .* is not a number"):
        bring(corpus, "Salt Act of 1970,1970-01-05,1970Q1,2.4¹,Long-run")


def test_a_shock_that_is_there_under_another_name_is_pointed_out(corpus, reviewer):
    code(reviewer, accepted_act(corpus, reviewer))
    plan = bring(corpus, SALT, "Reform of Wharfage,1964-02-26,1964Q2,-8.4,long run")
    (remark,) = plan.remarks
    assert "“Reform of Wharfage” has −8.4 in 1964Q2, where “Harbour Duty Act of 1964”" in remark
    assert "may be doubled: 2 acts" in warnings(corpus)


def test_correcting_one_of_two_merged_acts_does_not_lose_the_others_shock(corpus, reviewer):
    bring(corpus, SALT, HARBOUR)
    salt, harbour = corpus.acts.order_by("name")
    rename_act(act=harbour, name=harbour.name, year=1970, by=reviewer)
    merge_acts(keep=salt, absorb=[harbour], by=reviewer)
    corrected = SALT.replace(",2,", ",3,")
    with pytest.raises(Refused, match="moved, merged or removed"):
        bring(corpus, corrected)
    bring(corpus, corrected, HARBOUR)
    assert shocks(corpus) == [("1964Q2", "-8.4"), ("1970Q1", "3")]


def test_a_file_still_corrects_an_act_that_was_merged_into_an_uncoded_one(corpus, reviewer):
    bring(corpus, SALT)
    salt = corpus.acts.get()
    merge_acts(keep=make_act(corpus, "Brine Levy", 1970), absorb=[salt], by=reviewer)
    bring(corpus, SALT.replace(",2,", ",3,"))
    assert shocks(corpus) == [("1970Q1", "3")]


@pytest.mark.parametrize("do", ["move", "remove"])
def test_a_corrected_file_does_not_bring_back_a_shock_that_a_person_took_away(corpus, reviewer, do):
    later = SALT.replace("1970Q1", "1971Q1")
    bring(corpus, SALT, later)
    salt, key = corpus.acts.get(), rows(corpus, "shocks")[1]["shock_id"]
    post(reviewer, salt, do, key=key, to=accepted_act(corpus, reviewer).pk)
    corrected = SALT.replace(",2,", ",3,")
    with pytest.raises(Refused, match="moved, merged or removed"):
        bring(corpus, corrected, later)
    bring(corpus, corrected, replace=True)
    bring(corpus, SALT.replace(",2,", ",4,"))
    assert shocks(corpus) == [("1970Q1", "4"), *[("1971Q1", "2")] * (do == "move")]


def test_the_preview_shows_what_a_file_would_replace(corpus, administrator, client_of):
    bring(corpus, SALT)
    file = SimpleUploadedFile("mine.csv", f"{HEADER}\n{SALT.replace('Q1', 'Q2')}".encode())
    page = client_of(administrator).post("/c/default/dataset/import/", {"file": file})
    assert "in place of 1970Q1 +2" in page.text
