"""Web pages, Word, Markdown and PDF portfolios, by each way in, and what the user is told."""

import pymupdf
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from extraction.ingest import limits
from extraction.ingest.discovery import on_disk
from extraction.ingest.intake import take_in
from tests.extraction.ingest.files import ACT, imported, one, pdf, zipped
from tests.extraction.parsing.markup.wordprocessing import docx, paragraph
from tests.factories import work

SPEECHES = {
    "a_1965.htm": f"<title>Budget Speech</title><p>{ACT}".encode(),
    "b_1965.md": f"# Budget Speech\n\n{ACT}".encode(),
    "c_1965.DOCX": docx(paragraph(ACT), title="Budget Speech"),
}


def holding(files, *, portfolio=True, edit=lambda document: None):
    with pymupdf.open(stream=pdf("Open this in a viewer of collections.")) as document:
        for name, content in files.items():
            document.embfile_add(name, content)
        if portfolio:
            document.xref_set_key(document.pdf_catalog(), "Collection", "<</View/D>>")
        edit(document)
        return document.tobytes()


def places(corpus):
    return sorted(document.place for document in corpus.documents.all())


def test_the_command_counts_only_what_it_could_read(corpus, tmp_path, capsys):
    (tmp_path / "all.zip").write_bytes(zipped(SPEECHES | {"bad.docx": "Words."}))
    for said in ("3 documents added. 1 could", "0 documents added, 3 already here. 1 could"):
        with pytest.raises(CommandError, match=r"bad\.docx: This is not a Word document"):
            call_command("import_documents", tmp_path / "all.zip")
        assert said in capsys.readouterr().err
    ready = corpus.documents.filter(status="ready", year=1965, title="Budget Speech")
    assert sorted(ready.values_list("format", flat=True)) == ["docx", "html", "md"]


def test_an_upload_without_script_claims_only_receipt(corpus, administrator, client):
    client.force_login(administrator)
    files = SPEECHES | {"d.pdf": pdf(ACT), "bad.pdf": b"Words."}
    uploads = [SimpleUploadedFile(*file) for file in files.items()]
    page = client.post("/c/default/upload/", {"files": uploads}, follow=True).text
    assert "5 files received. The list shows which could be read." in page
    work()
    assert [d.name for d in corpus.documents.filter(status="failed")] == ["bad.pdf"]


def test_a_web_page_is_shown_as_text_and_served_only_as_a_download(corpus, administrator, client):
    client.force_login(administrator)
    document = one(corpus, "a_1965.html", f"<h1>Duty</h1><p>&lt;script&gt; {ACT}")
    page = client.get(f"{document.get_absolute_url()}pages/1/?q=cargo").text
    assert '<p class="heading"><span data-start="0"' in page
    assert "&lt;script&gt;" in page
    assert '<mark class="hit">' in page
    original = client.get(f"{document.get_absolute_url()}file/")
    assert original["Content-Type"] == "application/octet-stream"
    assert original["Content-Disposition"].startswith("attachment")
    assert original.getvalue() == document.path.read_bytes()


def test_a_saved_pages_parts_and_a_readme_are_not_documents(corpus, tmp_path):
    names = "a.html a_files/frame.html a_files/logo.gif tax_files/b.html README.md"
    for name in names.split():
        (path := tmp_path / "saved" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(name)
    intake = take_in(corpus=corpus, sources=on_disk([tmp_path / "saved"]))
    assert places(corpus) == ["saved/a.html", "saved/tax_files/b.html"]
    skipped = [warning.partition(" was skipped")[0] for warning in intake.warnings]
    assert skipped == ["saved/README.md", "saved/a_files/frame.html"]
    assert take_in(corpus=corpus, sources=on_disk([tmp_path / "saved/README.md"])).added == 1


def test_a_portfolio_gives_the_files_inside_and_not_its_cover(corpus):
    inside = {"report_1965.pdf": pdf(ACT), "more.zip": zipped({"b.md": "Words."}), "c.png": b"x"}
    intake = imported(corpus, {"all.zip": zipped({"set.pdf": holding(inside)})})
    assert places(corpus) == ["all.zip/set.pdf/more.zip/b.md", "all.zip/set.pdf/report_1965.pdf"]
    assert corpus.documents.get(format="pdf").status == "ready"
    assert "set.pdf is a PDF portfolio" in intake.warnings[0]
    assert intake.warnings[1].endswith("set.pdf/c.png")


def test_a_portfolio_whose_list_has_branches_is_read(corpus):
    def branch(document):
        tree = document.pdf_catalog(), "Names/EmbeddedFiles"
        document.xref_set_key(*tree, f"<</Kids[{document.xref_get_key(*tree)[1]}]>>")

    imported(corpus, {"set.pdf": holding({"a.txt": b"Words."}, edit=branch)})
    assert places(corpus) == ["set.pdf/a.txt"]


def understate(document):
    for xref in range(1, document.xref_length()):
        if document.xref_get_key(xref, "Params/Size")[0] == "int":
            document.xref_set_key(xref, "Params/Size", "1")


@pytest.mark.parametrize(
    ("limit", "value", "words"),
    [
        ("ZIP_ENTRIES", 1, "portfolio holds more"),
        ("ZIP_BYTES", 5000, "portfolio unpacks to more"),
        ("ZIP_DEPTH", 0, "deep"),
    ],
)
def test_a_portfolio_has_the_limits_of_a_zip(corpus, monkeypatch, limit, value, words):
    monkeypatch.setattr(limits, limit, value)
    content = holding({"a.txt": b"a" * 4000, "b.txt": b"b" * 4000}, edit=understate)
    (refusal,) = imported(corpus, {"set.pdf": content}).refusals
    assert words in refusal
    assert places(corpus) == []


def test_an_ordinary_pdf_names_the_documents_attached_to_it(corpus):
    def pin(document):
        document[0].add_file_annot((9, 9), b"x", "costs.xlsx")

    attached = {"annex.pdf": pdf(ACT), "press.joboptions": b"x"}
    document = one(corpus, "r_1965.pdf", holding(attached, portfolio=False, edit=pin))
    assert (document.name, document.status) == ("r_1965.pdf", "ready")
    assert "not read: annex.pdf, costs.xlsx." in document.notes[0]
