"""The home page, the list, a document's page, its file, images and tables."""

import csv
import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from extraction import page_images
from extraction.ingest.postprocess import settle
from extraction.ingest.progress import states_of
from extraction.models import Corpus
from extraction.runs.lifecycle import start_run
from review.acts.decisions import judge_acts
from tests.extraction.ingest.files import ACT, fresh, imported, one, pdf
from tests.factories import make_document, make_user, work

LIST = "/c/default/documents/"


@pytest.fixture
def document(corpus):
    return one(corpus, "report_1965.pdf", pdf("Budget Report\n\nMarch 1965", ACT))


@pytest.fixture
def act(corpus, document):
    start_run(corpus=corpus)
    work()
    return corpus.acts.get()


def edit(client, document, **changes):
    names = ("title", "year", "month", "language", "kind", "source_url")
    values = {name: getattr(fresh(document), name) or "" for name in names}
    return client.post(document.get_absolute_url(), values | changes)


def test_only_a_superuser_creates_a_corpus_or_the_sample(administrator, client_of):
    asked = {"name": "Malaysia", "country": "MY", "window": 3}
    assert client_of(administrator).post("/", asked).status_code == 403
    assert client_of(administrator).post("/sample/").status_code == 403
    client = client_of(make_user("root", is_superuser=True))
    client.post("/", asked | {"files": SimpleUploadedFile("r.txt", b"Words.")})
    made = Corpus.objects.get(slug="malaysia")
    assert (made.country, made.window, made.documents.count()) == ("MY", 3, 1)
    assert "already a corpus" in client.post("/", asked).text
    assert "Malaysia" not in client_of(administrator).get("/").text


def test_only_an_administrator_changes_documents(document, viewer, reviewer, stranger, client_of):
    url = document.get_absolute_url()
    for target in ("/c/default/upload/", f"{LIST}retry/", url, f"{url}year/", f"{url}remove/"):
        codes = [client_of(user).post(target).status_code for user in (viewer, reviewer, stranger)]
        assert codes == [403, 403, 404], target
    for target in (LIST, url, f"{url}file/", f"{url}pages/1/image/", f"{url}pages/1/tables/"):
        clients = client_of(viewer), client_of(stranger), Client()
        assert [client.get(target).status_code for client in clients] == [200, 404, 302], target


def test_the_list_takes_as_many_queries_for_fifty_as_for_two(corpus, administrator, client_of):
    client, counts = client_of(administrator), []
    for numbers in (range(2), range(2, 50)):
        for number in numbers:
            make_document(corpus, f"Report {number}.")
        client.get(LIST)
        with CaptureQueriesContext(connection) as queries:
            client.get(LIST)
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_the_list_filters_and_keeps_names_as_text(corpus, viewer, client_of):
    undated = "The harvest was good, and the ports were busy for the whole of the year. " * 4
    imported(corpus, {"<b>x_1965.txt": ACT, "undated.txt": undated})
    found = client_of(viewer).get(LIST, {"q": "1965", "page": "x", "show": "\0"}).text
    assert "&lt;b&gt;x_1965.txt" in found
    assert "undated.txt" not in found
    assert "x_1965" not in client_of(viewer).get(LIST, {"show": "needs_year"}).text


def test_a_document_waits_for_its_year(corpus, administrator, client_of):
    document, client = one(corpus, "undated.txt", ACT), client_of(administrator)
    assert start_run(corpus=corpus) is None
    url = f"{document.get_absolute_url()}year/"
    assert "equal to 1700" in client.post(url, {"year": "65"}, follow=True).text
    client.post(url, {"year": "1965"})
    assert start_run(corpus=corpus)
    assert "undated" in client.get("/c/default/search/", {"q": "cargo"}).text


def test_a_new_year_outdates_the_extraction_and_a_new_title_does_not(
    corpus, document, act, administrator, client_of
):
    client = client_of(administrator)
    edit(client, document, title="Better")
    assert states_of(corpus.documents.all())[0].key == "extracted"
    edit(client, document, year=1990)
    assert "out of date" in client.get(document.get_absolute_url()).text
    settle(document)
    assert (document.title, document.year) == ("Better", 1990)
    start_run(corpus=corpus)
    work()
    assert not corpus.acts.offered().exists()


def test_a_form_drawn_before_reading_ended_blanks_nothing(document, administrator, client_of):
    blank = {f"initial-{name}": "" for name in ("title", "year", "month", "language", "kind")}
    client_of(administrator).post(document.get_absolute_url(), blank | {"kind": "report"})
    assert (fresh(document).kind, document.published) == ("report", "March 1965")


@pytest.mark.parametrize(
    "posted", [{"year": ""}, {"source_url": "javascript:x"}, {"action": "ocr", "pages": "2-9"}]
)
def test_a_bad_edit_changes_nothing(corpus, document, administrator, client_of, posted):
    before = list(corpus.documents.values())
    assert edit(client_of(administrator), document, **posted).status_code == 422
    assert list(corpus.documents.values()) == before


def test_removal_says_what_goes_keeps_decisions_and_can_be_undone(
    corpus, document, act, administrator, client_of
):
    judge_acts(acts=[act], value="accepted", by=administrator)
    client, url = client_of(administrator), document.get_absolute_url()
    warning = client.get(f"{url}remove/").text
    assert "1 passage of 1 act" in warning
    assert "Keeps its decision, with no evidence" in warning
    client.post(f"{url}remove/")
    intake = imported(corpus, {document.name: document.path.read_bytes()})
    assert "was removed earlier" in intake.warnings[0]
    assert (fresh(act).status, act.passage_count) == ("accepted", 0)
    client.post(url, {"action": "restore"})
    work()
    assert (fresh(act).status, act.passage_count) == ("accepted", 1)
    assert states_of(corpus.documents.all())[0].key == "extracted"


def test_pages_with_passages_are_drawn_ahead(document, act, viewer, client_of, monkeypatch):
    url, client = f"{document.get_absolute_url()}pages/2/image/", client_of(viewer)
    large = client.get(url, {"size": "large"}).content
    monkeypatch.delattr(page_images, "render_page")
    normal = client.get(url).content
    assert normal.startswith(b"\x89PNG")
    assert len(normal) < len(large)
    assert client.get(url, {"size": "9999"}).status_code == 400
    assert client.get(url.replace("/2/", "/3/")).status_code == 404


def test_only_a_real_pdf_opens_in_the_browser(corpus, document, viewer, client_of):
    fake = one(corpus, "fake.pdf", "<html><script>1</script>")
    real, other = (client_of(viewer).get(f"{d.get_absolute_url()}file/") for d in (document, fake))
    assert real.getvalue() == document.path.read_bytes()
    assert real["Content-Disposition"].startswith("inline")
    assert other["Content-Disposition"].startswith("attachment")
    other.getvalue()


def test_a_continued_table_downloads_with_numbers_and_its_units(corpus, shared, viewer, client_of):
    document = one(corpus, "jct.pdf", (shared / "corpus/pdf/jct_JCX-24-20.pdf").read_bytes())
    url, client = f"{document.get_absolute_url()}pages/2/tables/", client_of(viewer)
    text = client.get(url, {"format": "csv", "table": 1}).content.decode("utf-8-sig")
    (row,) = (r for r in csv.DictReader(io.StringIO(text)) if "medical expense" in r["Provision"])
    assert (row["2021"], row["2021-30"]) == ("-496", "-32934")
    assert "Millions" in row["units"]
    assert client.get(url, {"format": "csv", "table": "x"}).status_code == 404


def test_a_month_that_goes_with_a_corrected_year_is_not_dropped_unsaid(
    document, administrator, client_of
):
    client, url = client_of(administrator), document.get_absolute_url()
    edit(client, document, kind="report")
    assert "The month was inferred" not in client.get(url).text
    edit(client, document, year=1966)
    assert "The month was inferred" in client.get(url).text
    assert fresh(document).month is None
