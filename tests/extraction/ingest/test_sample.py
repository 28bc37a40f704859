"""The sample goes through the real pipeline, and has something for each part of review."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from extraction.corpora import create_corpus
from extraction.ingest.sample import FOOTER, open_sample, typeset
from extraction.models import Reading
from tests.factories import make_user, work


def test_the_sample_has_the_same_bytes_each_time():
    assert typeset() == typeset()


def test_the_sample_is_read_extracted_and_marked_as_invented(db, client_of):
    theirs = create_corpus(name="Sample", country="US")
    client = client_of(make_user("root", is_superuser=True))
    corpus = open_sample()
    work()
    assert corpus.invented
    assert not theirs.documents.exists()
    assert all(FOOTER in text for text in Reading.objects.values_list("text", flat=True))
    offered = {act.name: act for act in corpus.acts.offered()}
    assert offered["Income Tax Reform Act of 1984"].document_count == 2
    assert any("rebate" in name for name in offered)
    page = client.get(offered["Fuel Duty Act of 1986"].get_absolute_url()).text
    assert "Motor Fuel Duty Act of 1986" in page.partition("Same act?")[2]
    aside = corpus.acts.filter(status="set_aside").values_list("evidence__set_aside", flat=True)
    assert {"proposal", "retrospective"} <= set(aside)
    first = corpus.documents.get(year=1984)
    assert "-2,400" in client.get(f"{first.get_absolute_url()}pages/3/tables/").text

    assert open_sample() == corpus
    work()
    assert (corpus.documents.count(), corpus.runs.count()) == (3, 1)


def test_the_sample_takes_no_other_document(db, client_of, tmp_path):
    corpus, client = open_sample(), client_of(make_user("root", is_superuser=True))
    posted = {"files": SimpleUploadedFile("r.txt", b"Words.")}
    assert "only invented reports" in client.post("/c/sample/upload/", posted, follow=True).text
    (tmp_path / "r.txt").write_text("Words.")
    with pytest.raises(CommandError, match="only invented reports"):
        call_command("import_documents", tmp_path, corpus="sample")
    assert corpus.documents.count() == 3
