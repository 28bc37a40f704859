"""The sample can be deleted at any stage, and takes nothing of another corpus with it."""

import pytest
from django.apps import apps
from django.core.management import call_command
from django.db import connection

from extraction.errors import Refused
from extraction.ingest.sample import open_sample, typeset
from extraction.ingest.sample.deleting import delete_sample
from extraction.models import Corpus
from extraction.models.replies import Budget, Call
from extraction.runs.lifecycle import start_run
from review.acts.decisions import judge_acts
from review.audit.draw import SIZES, start_audit
from tests.extraction.ingest.files import ACT, one
from tests.factories import make_document, make_user, work
from tests.worked_sample import work_through_sample

DELETE = "/sample/delete/"


@pytest.fixture
def root(db, client_of):
    return client_of(make_user("root", is_superuser=True))


def stored():
    models = [m for m in apps.get_models(True) if m._meta.app_label in ("extraction", "review")]
    with connection.cursor() as cursor:
        cursor.execute("SELECT document FROM extraction_search")
        index = sorted(cursor.fetchall())
    return index, {model: list(model.objects.order_by("pk").values()) for model in models}


def test_a_released_sample_goes_whole_and_can_be_tried_again(
    corpus, administrator, root, django_capture_on_commit_callbacks
):
    shared = one(corpus, "orsolia_1984.pdf", typeset()["orsolia_1984.pdf"])
    start_run(corpus=corpus)
    work()
    judge_acts(acts=[corpus.acts.offered().earliest("name")], value="accepted", by=administrator)
    work()
    before = stored()
    work_through_sample()
    sample = Corpus.objects.get(invented=True)
    start_audit(corpus=sample, size=SIZES[0], seed=1, by=administrator)
    work()
    paths = [document.path for document in sample.documents.all()]

    assert "Delete the sample?" in root.get(DELETE).text
    assert sample.releases.exists()
    with django_capture_on_commit_callbacks(execute=True):
        assert "Try the sample" in root.post(DELETE, follow=True).text
    assert stored() == before
    assert [path for path in paths if path.exists()] == [shared.path]
    call_command("verify")

    root.post("/sample/")
    work()
    assert Corpus.objects.get(slug="sample").acts.offered().exists()
    call_command("verify")


def test_only_a_superuser_deletes_it(db, client_of):
    client = client_of(make_user("keeper", open_sample(), "administrator"))
    assert DELETE not in client.get("/c/sample/documents/").text
    assert (client.get(DELETE).status_code, client.post(DELETE).status_code) == (403, 403)
    assert Corpus.objects.exists()


def test_no_other_corpus_is_deleted(corpus, root):
    assert root.post(DELETE).url == "/"
    with pytest.raises(Refused, match="Only the sample"):
        delete_sample(corpus=corpus)
    assert Corpus.objects.get() == corpus


def test_the_confirmation_names_documents_that_are_not_the_samples(root):
    document = make_document(open_sample(), ACT)
    page = root.get(DELETE).text
    assert document.name in page
    assert "orsolia" not in page


def test_it_waits_for_work_under_way(root):
    sample = open_sample()
    sample.jobs.update(claim="elsewhere 1 a")
    assert "being worked on" in root.post(DELETE, follow=True).text
    sample.jobs.update(claim="")
    budget, document = Budget.objects.create(), sample.documents.first()
    Call.objects.create(sample=0, attempt=0, state="batched", budget=budget, document=document)
    assert "Claude is still reading" in root.post(DELETE, follow=True).text
    Call.objects.update(state="stored")
    root.post(DELETE)
    assert (Corpus.objects.count(), Call.objects.count()) == (0, 1)
