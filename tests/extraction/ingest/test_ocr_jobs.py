"""Scanned pages are read by the worker, one job each."""

from extraction.ingest import document_actions, tasks
from extraction.ingest.progress import states_of
from extraction.jobs import queue
from extraction.models import Reading
from extraction.passages import quotes
from extraction.runs.lifecycle import start_run
from tests.extraction.ingest.files import ACT, fresh, offer, one, pdf
from tests.factories import work

MALAY = (
    "Kerajaan akan mengurangkan cukai yang dikenakan pada barang dan perkhidmatan untuk rakyat "
    "dalam tahun ini kerana ekonomi negara telah pulih dengan baik. "
)


def sources(document):
    readings = Reading.objects.current_of(document).order_by("page__number")
    return list(readings.values_list("source", flat=True))


def test_ocr_goes_page_by_page_and_the_year_is_read_from_the_scan(corpus, tesseract):
    offer(corpus, {"r.pdf": pdf("Budget Report\n\nMarch 1965", ACT, "Typed.", scanned=[1, 2])})
    queue.work_next()
    assert tasks.read_by_ocr.jobs().count() == 2
    queue.work_next()
    (state,) = states_of(corpus.documents.all())
    assert (state.label, state.pages_done) == ("Reading by OCR", 2)
    assert start_run(corpus=corpus) is None
    work()
    document = corpus.documents.get()
    assert (document.status, document.year) == ("ready", 1965)
    assert sources(document) == ["ocr", "ocr", "text"]
    assert "Harbour Duty Act" in Reading.objects.current_of(document).texts()[1].text


def test_without_language_data_a_page_is_unread_until_a_retry(
    corpus, tesseract, no_tesseract, administrator, client_of
):
    document = one(corpus, "r_1965.pdf", pdf("Typed.", ACT, scanned=[2]))
    assert (document.status, document.pages.get(number=2).state) == ("ready", "unread")
    client = client_of(administrator)
    assert "language data for English" in client.get(document.get_absolute_url()).text
    assert "1 page</a> could not be read" in client.get("/c/default/documents/").text
    no_tesseract()
    client.post("/c/default/documents/retry/")
    work()
    assert (sources(document), fresh(document).status) == (["text", "ocr"], "ready")
    assert not document.pages.exclude(error="").exists()


def test_a_scan_with_no_readable_page_fails_until_it_is_imported_again(
    corpus, tesseract, no_tesseract
):
    content = pdf(ACT, scanned=[1])
    document = one(corpus, "r_1965.pdf", content)
    assert document.status == "failed"
    assert "language data" in document.error
    no_tesseract()
    assert one(corpus, "r_1965.pdf", content).status == "ready"


def test_forced_ocr_keeps_passages_and_outdates_the_extraction(corpus, tesseract):
    document = one(corpus, "r_1965.pdf", pdf(ACT, "Left alone."))
    start_run(corpus=corpus)
    work()
    document_actions.force_ocr(document=document, numbers={1})
    work()
    assert sources(document) == ["ocr", "text"]
    assert [quote.text for quote in quotes([document.evidence.get().passage])] == [ACT]
    assert states_of(corpus.documents.all())[0].key == "outdated"


def test_forced_ocr_that_fails_leaves_the_text(corpus, no_tesseract):
    document = one(corpus, "r_1965.pdf", pdf(ACT))
    revision = document.revision
    document_actions.force_ocr(document=document)
    work()
    assert (fresh(document).status, document.revision) == ("ready", revision)
    assert (sources(document), document.pages.get().state) == (["text"], "read")


def test_stopping_ocr_marks_the_rest_as_unread(corpus):
    offer(corpus, {"r_1965.pdf": pdf(ACT, ACT, scanned=[2])})
    queue.work_next()
    document_actions.stop_ocr(document=corpus.documents.get())
    work()
    (state,) = states_of(corpus.documents.all())
    assert (state.key, state.unread) == ("unextracted", 1)


def test_a_scan_is_read_in_the_language_that_it_turns_out_to_be_in(corpus, tesseract, monkeypatch):
    asked, ocr_page = [], tasks.ocr_page

    def noting(path, number, language):
        asked.append(language)
        return ocr_page(path, number, language)

    monkeypatch.setattr(tasks, "ocr_page", noting)
    document = one(corpus, "r_1965.pdf", pdf(MALAY * 8, scanned=[1]))
    assert (asked, document.language, document.status) == (["", "ms"], "ms", "ready")
    document_actions.set_details(document=document, details={"language": "en"})
    work()
    assert (asked[2:], fresh(document).language, document.status) == (["en"], "en", "ready")


def test_ocr_does_not_bring_back_a_document_that_was_removed(corpus, tesseract):
    offer(corpus, {"r_1965.pdf": pdf(ACT, scanned=[1])})
    queue.work_next()
    document = corpus.documents.get()
    document_actions.withdraw(document=document)
    work()
    assert fresh(document).status == "withdrawn"
    document_actions.restore(document=document)
    work()
    assert (fresh(document).status, sources(document)) == ("ready", ["ocr"])
