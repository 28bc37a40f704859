"""Files, folders and zips become documents, and a bad one fails alone."""

import hashlib
import os
import unicodedata

import pymupdf
import pytest
from django.core.management import CommandError, call_command

from extraction.ingest import limits, tasks
from extraction.ingest.discovery import on_disk, tidy
from extraction.ingest.intake import take_in
from extraction.models import Corpus, Reading
from extraction.parsing.pages import Cause, ReadError
from tests.extraction.ingest.files import ACT, fresh, imported, offer, one, pdf, zipped
from tests.factories import work
from tests.installation import wait_until


def places(corpus):
    return sorted(document.place for document in corpus.documents.all())


def test_a_pdf_is_stored_under_its_hash_and_read(corpus):
    content = pdf("Budget Report\n\nMarch 1965", ACT, "")
    document = one(corpus, "scan0001.PDF", content)
    assert document.path.name == hashlib.sha256(content).hexdigest()
    assert document.path.read_bytes() == content
    assert (document.status, document.title, document.published, document.language) == (
        *("ready", "Budget Report", "March 1965", "en"),
    )
    states = document.pages.order_by("number").values_list("state", flat=True)
    assert list(states) == ["read", "read", "blank"]


def test_the_same_bytes_twice_are_one_document_and_change_nothing(corpus):
    one(corpus, "report_1965.txt", ACT)
    before = list(corpus.documents.values()), list(Reading.objects.values())
    intake = imported(corpus, {"copy_1970.txt": ACT})
    assert (intake.added, intake.known) == (0, 1)
    assert intake.warnings == ["copy_1970.txt is the same file as report_1965.txt."]
    assert (list(corpus.documents.values()), list(Reading.objects.values())) == before


def test_importing_again_mends_a_damaged_copy(corpus):
    document = one(corpus, "report_1965.txt", ACT)
    document.path.write_text("rot")
    imported(corpus, {"report_1965.txt": ACT})
    assert document.path.read_text() == ACT


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"<!DOCTYPE html><title>404 Not Found</title>", "error page"),
        (b"%PDF-1.4 and nothing more", "PDF"),
        (pdf(ACT, encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="x"), "password"),
        (pdf(""), "blank"),
    ],
    ids=["empty", "web page", "corrupt", "encrypted", "blank"],
)
def test_a_bad_file_fails_alone_and_the_command_says_why(corpus, tmp_path, content, cause):
    (tmp_path / "bad_1965.pdf").write_bytes(content)
    (tmp_path / "good_1965.txt").write_text(ACT)
    with pytest.raises(CommandError, match=rf"bad_1965\.pdf: .*{cause}"):
        call_command("import_documents", tmp_path)
    statuses = dict(corpus.documents.values_list("name", "status"))
    assert statuses == {"bad_1965.pdf": "failed", "good_1965.txt": "ready"}


def test_a_mistyped_path_creates_no_corpus(db, tmp_path):
    with pytest.raises(CommandError, match="no file or folder"):
        call_command("import_documents", tmp_path / "reprots")
    assert not Corpus.objects.exists()


def test_a_misnamed_file_is_read_once_it_is_renamed(corpus):
    content = pdf(ACT)
    assert one(corpus, "report_1965.txt", content).status == "failed"
    document = one(corpus, "report_1965.pdf", content)
    assert (document.name, document.status, document.error) == ("report_1965.pdf", "ready", "")


def test_folders_and_zips_nest_and_litter_is_ignored(corpus, tmp_path):
    folder = tmp_path / "archive"
    (folder / "1966").mkdir(parents=True)
    (folder / "1966" / "report.txt").write_text("One.")
    (folder / "1966" / "loop").symlink_to(folder)
    (folder / ".DS_Store").write_text("litter")
    (folder / "notes.odt").write_text("other")
    os.mkfifo(folder / "pipe.txt")
    inner = zipped({"report.txt": "Two.", unicodedata.normalize("NFD", "Économie.TXT"): "Three."})
    (folder / "more.ZIP").write_bytes(zipped({"in.zip": inner, "__MACOSX/._in.zip": "litter"}))
    intake = take_in(corpus=corpus, sources=on_disk([folder]))
    assert places(corpus) == [
        "archive/1966/report.txt",
        "archive/more.ZIP/in.zip/report.txt",
        "archive/more.ZIP/in.zip/Économie.TXT",
    ]
    assert intake.refusals == ["archive/pipe.txt: This is not an ordinary file."]
    assert intake.warnings == ["Skipped 1 of other kinds: archive/notes.odt"]


def test_a_name_in_an_old_encoding_keeps_its_accents():
    assert (
        tidy("Économie.txt".encode("cp1252").decode("utf-8", "surrogateescape")) == "Économie.txt"
    )


def test_zip_paths_cannot_leave_their_folder(corpus, settings):
    offer(
        corpus, {"a.zip": zipped({"../../up.txt": "One.", "/root.txt": "Two.", "..\\w.txt": "3"})}
    )
    assert places(corpus) == ["a.zip/root.txt", "a.zip/up.txt", "a.zip/w.txt"]
    written = {path for path in settings.HOME.parent.rglob("*") if path.name == "up.txt"}
    assert not written


@pytest.mark.parametrize(
    ("limit", "content", "cause"),
    [
        ({"ZIP_ENTRIES": 2}, zipped({f"{n}.txt": str(n) for n in range(3)}), "limit of 2 files"),
        ({"ZIP_BYTES": 10**6}, zipped({"a.txt": "0" * (10**6 + 1)}), "limit of 1 MB"),
        ({"ZIP_LIST_BYTES": 100}, zipped({"n" * 200: ""}), "more than the limit of"),
        ({"FILE_BYTES": 10**6}, zipped({"a.txt": "0" * (10**6 + 1)}), "limit of 1 MB"),
        ({"ZIP_DEPTH": 1}, zipped({"b.zip": zipped({"a.txt": "One."})}), "deep"),
        ({}, zipped({"a.txt": ACT})[:60], "damaged"),
        ({}, zipped({"a.txt": ACT})[:40] + b"x" + zipped({"a.txt": ACT})[41:], "damaged inside"),
    ],
    ids=["entries", "unpacked size", "list", "file size", "depth", "cut short", "bad member"],
)
def test_a_bad_zip_is_refused_alone(corpus, monkeypatch, settings, limit, content, cause):
    for name, value in limit.items():
        monkeypatch.setattr(limits, name, value)
    (refusal,) = offer(corpus, {"bad.zip": content, "good.txt": "Good."}).refusals
    assert refusal.startswith("bad.zip")
    assert cause in refusal
    assert [path for path in settings.FILES.rglob("*") if path.is_file()] == [
        corpus.documents.get().path
    ]


def interrupt_after_a_write(monkeypatch, error):
    store = tasks._store_pages

    def store_once(document, batch):
        if document.pages.exists():
            raise error
        store(document, batch)

    monkeypatch.setattr(tasks, "PAGES_PER_WRITE", 2)
    monkeypatch.setattr(tasks, "_store_pages", store_once)


def test_reading_goes_on_from_where_it_was_interrupted(corpus, monkeypatch):
    texts = [f"Words of page {letter}." for letter in "abcde"]
    with monkeypatch.context() as patch:
        interrupt_after_a_write(patch, KeyboardInterrupt())
        with pytest.raises(KeyboardInterrupt):
            imported(corpus, {"report_1965.txt": "\f".join(texts)})
    document = corpus.documents.get()
    assert (document.status, document.pages.count()) == ("reading", 2)
    work()
    assert fresh(document).status == "ready"
    assert [page.text for page in Reading.objects.current_of(document).texts()] == texts


def test_a_file_that_fails_midway_leaves_no_pages(corpus, monkeypatch):
    interrupt_after_a_write(monkeypatch, ReadError(Cause.CORRUPT, "Page 3 is damaged."))
    document = one(corpus, "report_1965.txt", "a\fb\fc")
    assert (document.status, document.error) == ("failed", "Page 3 is damaged.")
    assert not document.pages.exists()


def test_a_killed_command_is_finished_by_the_next(installation, tmp_path):
    path = tmp_path / "long_1965.txt"
    path.write_text("\f".join([f"{ACT}\n" * 12] * 500))
    process = installation.start("import_documents", path)
    wait_until(lambda: list((installation.home / "files").glob("*/*")))
    process.kill()
    process.wait()
    installation.run("import_documents", path)
    (row,) = installation.export("documents")
    assert (row["status"], row["pages"]) == ("ready", "500")
