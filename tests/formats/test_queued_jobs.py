"""A job of each kind that release 0.1.0 queued is finished after an upgrade.

In the frozen data each job has a corpus of its own, named for its task, so that no job can bring
about the effect that is expected of another.
"""

import json
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.conf import settings
from django.utils import timezone

from extraction.models import Corpus, Document, ExtractedAct, Job, Reading, Run
from extraction.models.profiles import Improvement
from extraction.models.replies import Call
from review.models import Act
from review.models.audits import AuditPage
from review.models.evaluations import CrossCheck
from review.models.shocks import Suggestion
from tests.fake_anthropic.replies import faithful
from tests.installation import Installation, wait_until

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("tesseract")]

FROZEN = Path(__file__).parent / "0.1.0-jobs"
EFFECTS = {
    "read_document": [["ready", 1965, 2]],
    "read_by_ocr": [["ready", True]],
    "extract_sample": ["Income Tax Reform Act of 1984"],
    "plan_document": [["done", "Timber Duty Act of 1964"]],
    "read_chunk": [["done", "Copper Duty Act of 1964"]],
    "ask_about_chunk": [["done", "Sugar Duty Act of 1964"]],
    "tend_batches": [["stored"] * 3, ["done", "Coffee Duty Act of 1964"]],
    "file_acts": [["Cotton Duty Act of 1964", 1]],
    "render_ahead": [["1-110.png", "PNG"]],
    "draw_audit": [["drawn", 2]],
    "cross_check": [[False, [True]]],
    "suggest": [["done", "long_run"]],
    "next_cycle": [["done", 1], ["done", 2], ["done", 3]],
    "clean_again": [f"AB {number}" for number in range(100, 106)],
}


def effects():
    """Returns, for each task, the part of the data that its job changes."""

    def rows(model, path, task, *fields):
        return list(model.objects.filter(**{f"{path}__slug": task}).values_list(*fields))

    def mentions(task):
        run = "chunk__run_document__run"
        return rows(ExtractedAct, f"{run}__corpus", task, f"{run}__state", "name")

    def documents(task):
        return Document.objects.filter(corpus__slug=task).order_by("name")

    scans = Reading.objects.current_of(documents("read_by_ocr").get()).filter(source="ocr")
    sample = Corpus.objects.get(invented=True)
    images = settings.CACHE / "pages" / documents("render_ahead").get().sha256
    batched = Call.objects.order_by("pk")[:3]  # the release made these, and left them unsent
    checks = rows(CrossCheck, "corpus", "cross_check", "running", "answers")
    return {
        "read_document": rows(Document, "corpus", "read_document", "status", "year", "page_count"),
        "read_by_ocr": [(r.page.document.status, "Wool Duty Act" in r.text) for r in scans],
        "extract_sample": [a.name for a in sample.acts.offered().filter(name__contains="Reform")],
        "plan_document": mentions("plan_document"),
        "read_chunk": mentions("read_chunk"),
        "ask_about_chunk": mentions("ask_about_chunk"),
        "tend_batches": [[call.state for call in batched], *mentions("tend_batches")],
        "file_acts": rows(Act, "corpus", "file_acts", "name", "passage_count"),
        "render_ahead": [(path.name, path.read_bytes()[1:4].decode()) for path in images.glob("*")],
        "draw_audit": rows(
            AuditPage, "audit__corpus", "draw_audit", "audit__state", "page__number"
        ),
        "cross_check": [(running, [a[0] for a in answers.values()]) for running, answers in checks],
        "suggest": rows(Suggestion, "act__corpus", "suggest", "state", "advice__motivation__value"),
        "next_cycle": sorted(
            rows(Improvement, "corpus", "next_cycle", "state", "proposals__number")
        ),
        "clean_again": [document.metadata.get("bill_id") for document in documents("clean_again")],
    }


def failures():
    """Returns every cause that a task recorded on giving up."""
    return [
        f"{model.__name__}: {cause}"
        for model in apps.get_models()
        for field in model._meta.fields
        if field.name in ("error", "filing_error", "message")
        for cause in model._base_manager.values_list(field.name, flat=True)
        if cause
    ]


def move_here(server):
    """Frees the data from where and when it was frozen.

    A run talks only to the server that it began on, and the stand-in's port differs each time.
    """
    for run in Run.objects.filter(extractor="claude"):
        run.options["server"] = server
        run.save(update_fields=["options"])
    Job.objects.update(due_at=timezone.now())


def call(installation, function, *arguments):
    """Returns what a function of this module returns when it runs on the installation's data."""
    code = (
        f"import json; from tests.formats.test_queued_jobs import {function.__name__} as function\n"
        f"print(json.dumps(function(*{arguments!r})))"
    )
    return json.loads(installation.python(code))


def respond(asked):
    if "Say why policymakers" in asked.system:
        return {"reasoning": "For growth.", "quotes": [], "motivation": "long_run"}
    if "Code this act" in asked.text:
        return {"date_signed": "1964-02-26", "shocks": [], "no_shock": None}
    return faithful(asked)


def finishes_every_job(installation, standin):
    standin.respond, standin.refuses_reasoning = respond, False
    installation.env |= standin.env | {"SHOCKBOOK_MODEL": "claude-sonnet-5-6"}
    installation.env["SHOCKBOOK_WORKERS"] = "2"
    call(installation, move_here, standin.url.removeprefix("http://"))
    assert installation.sql("SELECT COUNT(DISTINCT task) FROM extraction_job") == len(EFFECTS)
    before = call(installation, effects)
    assert [task for task in EFFECTS if before[task] == EFFECTS[task]] == []

    worker = installation.start("worker")

    def finished():
        done = installation.sql("SELECT COUNT(*) FROM extraction_job") == 0
        log = worker.log.read_text()
        assert worker.poll() is None, log
        assert " failed on " not in log, log
        return done

    wait_until(finished)
    assert call(installation, failures) == []
    assert call(installation, effects) == EFFECTS
    # The run asks just as the release's batch did, so on the same server its replies would serve.
    coffee = [asked for asked in standin.asked if "The Coffee Duty Act" in asked.text]
    assert len(coffee) == 6
    assert len({(one.system, one.text, one.body["max_tokens"]) for one in coffee}) == 1
    installation.run("verify")


def test_jobs_in_a_released_database_are_finished(tmp_path, standin):
    with Installation(tmp_path / "home", "") as installation, ZipFile(FROZEN / "home.zip") as home:
        home.extractall(installation.home)
        installation.run("migrate")
        finishes_every_job(installation, standin)


def test_jobs_in_a_released_backup_are_finished(installation, standin):
    installation.run("restore", FROZEN / "backup.zip")
    finishes_every_job(installation, standin)
