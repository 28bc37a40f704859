"""Corpora and documents in Django's admin."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from extraction.ingest.progress import states_of
from extraction.ingest.sample import open_sample
from extraction.models import Corpus
from tests.extraction.ingest.files import ACT, fresh, one, zipped
from tests.factories import make_user, work

DOCUMENTS, CORPORA = "/admin/extraction/document/", "/admin/extraction/corpus/"


@pytest.fixture
def staff(corpus, client_of):
    return client_of(make_user("staff", corpus, "administrator", is_staff=True))


@pytest.fixture
def root(db, client_of):
    return client_of(make_user("root", is_staff=True, is_superuser=True))


def act_on(client, action, *documents):
    return client.post(DOCUMENTS, {"action": action, "_selected_action": [d.pk for d in documents]})


def test_bulk_import_then_extract_and_export_a_selection(corpus, staff):
    other = zipped({"b_1965.txt": ACT.replace("Harbour", "Canal")})
    files = [SimpleUploadedFile("a_1965.txt", ACT.encode()), SimpleUploadedFile("b.zip", other)]
    staff.post(f"{DOCUMENTS}add/", {"corpus": corpus.pk, "upload": files})
    work()
    a, b = corpus.documents.order_by("name")
    act_on(staff, "extract", a)
    work()
    assert [s.key for s in states_of(corpus.documents.order_by("name"))] == [
        *("extracted", "unextracted")
    ]
    assert ACT in act_on(staff, "export_passages", a).text
    listed = act_on(staff, "export_documents", b).text
    assert b.sha256 in listed
    assert a.sha256 not in listed


def test_retry_reads_a_failed_document_again(corpus, staff):
    document = one(corpus, "a_1965.txt", ACT)
    corpus.documents.update(status="failed", error="The disk was full.")
    act_on(staff, "retry", document)
    work()
    assert (fresh(document).status, document.error) == ("ready", "")


def test_staff_reach_only_the_corpora_that_they_administer(corpus, staff, stranger, client_of):
    other = stranger.memberships.get().corpus
    secret = one(other, "secret_1965.txt", ACT)
    assert "secret_1965" not in staff.get(DOCUMENTS).text
    assert staff.get(f"{DOCUMENTS}{secret.pk}/change/").status_code == 302
    assert staff.get(f"{CORPORA}{other.pk}/change/").status_code == 302
    assert secret.sha256 not in act_on(staff, "export_documents", secret).text
    upload = SimpleUploadedFile("a.txt", b"Words.")
    staff.post(f"{DOCUMENTS}add/", {"corpus": other.pk, "upload": upload})
    assert other.documents.count() == 1
    assert staff.get(f"{CORPORA}add/").status_code == 403
    reviewer = client_of(make_user("reviewer", corpus, "reviewer", is_staff=True))
    assert reviewer.get(DOCUMENTS).status_code == 403


def test_nothing_with_documents_can_be_deleted(corpus, root):
    document = one(corpus, "a_1965.txt", ACT)
    for url in (f"{DOCUMENTS}{document.pk}/delete/", f"{CORPORA}{corpus.pk}/delete/"):
        assert root.post(url, {"post": "yes"}).status_code == 403


def test_a_country_is_fixed_and_a_new_window_outdates_extraction(root):
    root.post(f"{CORPORA}add/", {"name": "Malaysia", "country": "MY", "window": 1})
    corpus = Corpus.objects.get(slug="malaysia", window=1)
    document = one(corpus, "a_1965.txt", ACT)
    revision = document.revision
    root.post(f"{CORPORA}{corpus.pk}/change/", {"name": "M", "country": "US", "window": 4})
    assert (fresh(corpus).name, corpus.country, corpus.window) == ("M", "MY", 4)
    assert fresh(document).revision > revision


def test_a_year_given_in_the_admin_makes_a_document_ready(corpus, staff):
    document = one(corpus, "undated.txt", ACT)
    url = f"{DOCUMENTS}{document.pk}/change/"
    assert staff.get(url).status_code == 200
    staff.post(url, {"title": "Report", "year": 1965, "language": "en"})
    assert (fresh(document).status, document.given) == ("ready", ["title", "year"])


def test_the_admin_says_when_a_new_year_clears_the_month(corpus, staff):
    document = one(corpus, "report_1965_03.txt", ACT)
    posted = {"title": document.title, "year": 1966, "month": 3, "language": document.language}
    page = staff.post(f"{DOCUMENTS}{document.pk}/change/", posted, follow=True).text
    assert "The month was inferred with the old year, so it was cleared." in page
    assert fresh(document).published == "1966"


def test_the_admin_imports_nothing_into_the_sample(corpus, root):
    sample = open_sample()
    assert f'<option value="{sample.pk}"' not in root.get(f"{DOCUMENTS}add/").text
    posted = {"corpus": sample.pk, "upload": SimpleUploadedFile("a_1965.txt", ACT.encode())}
    assert "only invented reports" in root.post(f"{DOCUMENTS}add/", posted).text
    assert sample.documents.count() == 3


def test_the_admin_leads_to_the_samples_own_confirmation(root):
    url = f"{CORPORA}{open_sample().pk}/"
    assert f"{url}delete/" in root.get(f"{url}change/").text
    assert "Delete the sample?" in root.post(f"{url}delete/", {"post": "yes"}, follow=True).text
    assert Corpus.objects.exists()
