"""A manifest sets details, and says what it could not match."""

import datetime
import io

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from extraction.errors import Refused
from extraction.ingest.document_actions import set_details
from extraction.ingest.manifests import read_manifest
from tests.extraction.ingest.files import ACT, fresh, imported, one, zipped
from tests.factories import make_user


def details(text):
    return read_manifest(text.encode(), "m.csv").entries[0].details


def test_a_manifest_outranks_inference_and_reports_both_kinds_of_gap(corpus, tmp_path, capsys):
    (tmp_path / "a_1970.txt").write_text(ACT)
    (tmp_path / "b.txt").write_text("Another.")
    (tmp_path / "list.csv").write_text(
        "File;Title;Date;Language;Kind;Source URL\n"
        "A_1970.TXT;Ucapan;25/10/1965;Malay;budget speech;https://example.org/a\n"
        "gone.pdf;Gone;1966;;;\n"
    )
    call_command("import_documents", tmp_path, manifest=tmp_path / "list.csv")
    a = corpus.documents.get(name="a_1970.txt")
    assert (a.title, a.published, a.language, a.kind, a.source_url) == (
        *("Ucapan", "October 1965", "ms", "budget speech", "https://example.org/a"),
    )
    said = capsys.readouterr().err
    assert "list.csv, row 3: there is no file gone.pdf." in said
    assert "b.txt has no row in list.csv." in said
    assert "b.txt needs a year" in said


def test_a_workbook_in_a_zip_tells_two_files_of_one_name_apart(corpus):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [("file", "date"), ("a\\r.txt", datetime.date(1965, 3, 4)), ("b/r", 1966)]:
        book.active.append(row)
    book.save(file)
    files = {"a/r.txt": "One.", "b/r.txt": "Two.", "Manifest.xlsx": file.getvalue()}
    assert imported(corpus, {"all.zip": zipped(files)}).warnings == []
    assert {d.folder: d.published for d in corpus.documents.all()} == {
        "all.zip/a": "March 1965",
        "all.zip/b": "1966",
    }


@pytest.mark.parametrize(
    ("rows", "warning"),
    [
        ("r.txt,1965", "could be a/r.txt or b/r.txt"),
        ("a/r.txt,1965\na/r.txt,1966", "rows 2 and 3 disagree"),
    ],
)
def test_an_ambiguous_row_is_not_guessed_at(corpus, rows, warning):
    intake = imported(corpus, {"a/r.txt": "One.", "b/r.txt": "Two.", "m.csv": f"file,year\n{rows}"})
    assert warning in intake.warnings[0]
    assert set(corpus.documents.values_list("status", flat=True)) == {"needs_year"}


def test_a_later_manifest_gives_a_year_but_does_not_undo_a_correction(corpus):
    document = one(corpus, "r.txt", ACT)
    imported(corpus, {"m.csv": "file,year\nr.txt,1965"})
    assert (fresh(document).year, document.status) == (1965, "ready")
    set_details(document=document, details={"year": 1966})
    imported(corpus, {"m.csv": "file,year\nr.txt,1965"})
    assert fresh(document).year == 1966
    imported(corpus, {"m.csv": "file,year\nr.txt,1967"})
    assert fresh(document).year == 1967


@pytest.mark.parametrize(
    ("date", "expected"),
    [
        ("1965-07", {"year": 1965, "month": 7}),
        ("July 1965", {"year": 1965, "month": 7}),
        ("2010-10", {"year": 2010, "month": 10}),
        ("November 2010", {"year": 2010, "month": 11}),
        ("2010-11-05", {"year": 2010, "month": 11}),
        ("1965.0", {"year": 1965}),
        ("03/04/1965", {"year": 1965}),
        ("n/a", {}),
    ],
)
def test_dates_as_people_write_them(date, expected):
    assert details(f"file,date\nr.txt,{date}") == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("file,year\nr,1991-92", "row 2.*span of years"),
        ("file,year\nr,2010/11", "span of years or a month.*write November 2010"),
        ("file,date\nr,2011-12", "span of years or a month.*write December 2011"),
        ("file,year\nr,2009 – 10", "span of years"),
        ("file,year\nr,1964/5", "span of years"),
        ("file,year\nr,1999/00", "span of years"),
        ("file,year\nr,FY2010-11", "is a span of years"),
        ("file,year\nr,2150", "in the future"),
        ("file,year,date\nr,1965,1966-01-02", "not the year of its date"),
        ("file,language\nr,Klingon", "is not one of"),
        ("file,url\nr,javascript:alert(1)", "not a web address"),
        ("title,year\nr,1965", "no column named file"),
    ],
)
def test_a_bad_value_is_named(text, cause):
    with pytest.raises(Refused, match=cause):
        details(text)


def test_one_bad_row_says_that_the_good_rows_were_not_applied(corpus, client_of, tmp_path):
    document, text = one(corpus, "r.txt", ACT), b"file,year\nr.txt,1965\ns.txt,1966\nt.txt,soon"
    said = "Nothing in this manifest was applied, not even its 2 good rows."
    client = client_of(make_user("staff", corpus, "administrator", is_staff=True))
    for url, name in (
        ("/c/default/upload/", "files"),
        ("/admin/extraction/document/add/", "upload"),
    ):
        posted = {"corpus": corpus.pk, name: SimpleUploadedFile("m.csv", text)}
        assert said in client.post(url, posted, follow=True).text
    (path := tmp_path / "manifest.csv").write_bytes(text)
    for options in ({}, {"manifest": path}):
        with pytest.raises(CommandError, match=said):
            call_command("import_documents", tmp_path, **options)
    assert fresh(document).year is None


def test_a_bad_manifest_stops_the_command_before_it_imports(corpus, tmp_path):
    (tmp_path / "r.txt").write_text(ACT)
    (tmp_path / "m.csv").write_text("file,year\nr.txt,soon")
    with pytest.raises(CommandError, match="row 2"):
        call_command("import_documents", tmp_path / "r.txt", manifest=tmp_path / "m.csv")
    assert not corpus.documents.exists()
