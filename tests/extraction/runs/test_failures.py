"""A document whose extraction failed says so everywhere, until it is extracted."""

import csv
import io
import zipfile
from contextlib import contextmanager

import pytest
from django.core.management import CommandError

from extraction.errors import Refused
from extraction.extractors.builtin.extractor import BuiltinExtractor
from extraction.ingest.document_actions import set_details, withdraw
from extraction.ingest.progress import states_of
from extraction.jobs import queue
from extraction.models import Chunk
from extraction.runs import lifecycle
from review.exports.releases import digest_of, release_warnings, sign_off
from review.series.current import Dataset
from tests.factories import work
from tests.fake_anthropic.server import Say
from tests.review.coding.coders import accepted_act, code

CAUSE = "Out of <order>."
SHOWN = "Out of &lt;order&gt;."


@contextmanager
def failing(where):
    """Inside it, planning fails, or else the chunk that begins on this page does."""
    real = BuiltinExtractor.extract

    def refuse(*arguments):
        if where == "planning" or arguments[1].pages[0].number == where:
            raise Refused(CAUSE)
        return real(*arguments)

    with pytest.MonkeyPatch.context() as patch:
        if where == "planning":
            patch.setattr("extraction.runs.tasks.plan", refuse)
        else:
            patch.setattr(BuiltinExtractor, "extract", refuse)
        yield


@pytest.fixture
def fail(corpus, report, extract):
    def failed(where=3, *flags):
        with failing(where), pytest.raises(CommandError, match="partly failed"):
            extract(*flags)
        return corpus.runs.latest("pk")

    return failed


def state_of(document):
    return states_of(document.corpus.documents.filter(pk=document.pk))[0]


@pytest.mark.parametrize("cancelled", [False, True])
@pytest.mark.parametrize("where", ["planning", 3])
def test_the_screens_give_the_cause_and_a_retry_that_clears_it(
    report, fail, administrator, client_of, where, cancelled
):
    run, client = fail(where), client_of(administrator)
    if cancelled:
        lifecycle.cancel_run(run=run)
    listing = client.get("/c/default/documents/?show=extraction_failed").text
    assert "Extraction failed (1)" in listing
    assert report.name in listing
    assert "ready to extract" not in listing.lower()
    urls = report.get_absolute_url(), "/c/default/coverage/", "/c/default/documents/"
    for url in urls:
        page = client.get(url).text
        for said in ("Extraction failed", SHOWN, f'href="{run.get_absolute_url()}">Retry'):
            assert said in page
        assert ("Pages 3–5" in page) == (where == 3)

    page = client.get(run.get_absolute_url()).text
    assert SHOWN in page
    assert 'value="resume"' in page
    client.post(run.get_absolute_url(), {"action": "resume"})
    work()
    assert state_of(report).key == "extracted"
    for url in urls:
        assert "Extraction failed" not in client.get(url).text


def test_a_release_names_the_document_its_pages_and_the_cause(
    corpus, report, fail, extract, administrator
):
    lifecycle.cancel_run(run=fail())
    code(administrator, accepted_act(corpus, administrator))
    warnings = release_warnings(Dataset(corpus))
    (warning,) = [one for one in warnings if "Extraction failed" in one]
    assert f"{report.name}. Pages 3–5: {CAUSE}" in warning
    assert not any("Not yet searched" in one for one in warnings)
    release = sign_off(corpus=corpus, by=administrator, acknowledged=digest_of(warnings))
    files = zipfile.ZipFile(io.BytesIO(release.content))
    methods = files.read("methods.md").decode()
    assert warning.replace("<order>", r"\<order\>") in methods
    assert "Extraction failed in all or part of 1 document" in methods
    rows = csv.DictReader(io.StringIO(files.read("documents.csv").decode("utf-8-sig")))
    assert {(row["extraction"], row["extraction_error"]) for row in rows} == {
        ("extraction_failed", f"Pages 3–5: {CAUSE}"),
        ("extracted", ""),
    }
    extract()
    assert not any("Extraction failed" in one for one in release_warnings(Dataset(corpus)))


def test_a_failure_outlasts_a_cancel_that_comes_before_the_other_pages(corpus, report, extract):
    extract("--background")
    with failing(1):
        while not Chunk.objects.filter(state="failed").exists():
            assert queue.work_next()
    lifecycle.cancel_run(run=corpus.runs.get())
    assert str(state_of(report).failure) == f"Pages 1–3: {CAUSE}"


def test_a_failure_outlasts_an_edit_but_not_a_removal(report, fail):
    fail()
    set_details(document=report, details={"year": 1966})
    assert state_of(report).key == "extraction_failed"
    withdraw(document=report)
    assert state_of(report).failure is None


def test_a_later_run_of_the_other_extractor_clears_it(report, fail, claude):
    fail()
    claude()
    assert state_of(report).key == "extracted"


def test_failing_again_on_text_that_is_done_loses_nothing(report, fail, extract):
    extract()
    fail(3, "--again")
    assert state_of(report).key == "extracted"


def test_pages_that_the_model_declined_count_until_someone_reads_them(
    report, extract, claude, standin, reviewer
):
    extract()
    standin.script(Say("", "refusal"))
    claude("--samples", "1")
    assert str(state_of(report).failure).startswith("Pages 1–3: ")
    lifecycle.mark_as_read(chunk=Chunk.objects.get(state="declined"), by=reviewer)
    assert state_of(report).key == "extracted"
