"""A long run is shared with further processes, which never outlive the command."""

import os
import random

import psutil
import pytest

from config import crew
from tests.archive import write_archive
from tests.freezing import caught
from tests.installation import Installation, running, wait_until

DONE = "SELECT count(*) FROM extraction_chunk WHERE state = 'done'"
LEFT = "SELECT count(*) FROM extraction_job WHERE task LIKE '%.running.%'"
ONLY_WATCH = """
import time
from config import crew
from extraction.models import Run
with crew.sharing(Run.objects.get().pk, 2):
    time.sleep(300)
"""


def found(installation):
    installation.run("verify")
    return [row | {"act_id": ""} for row in installation.export("passages", "--all")]


def test_a_crew_finds_what_one_process_does_and_ends_with_a_killed_command(installation, tmp_path):
    reports = write_archive(tmp_path / "reports", documents=8, pages=105, acts=40)
    installation.run("import_documents", reports)
    installation.run("extract", "--background")
    command = installation.start("shell", "--no-imports", "--command", ONLY_WATCH)
    with caught(command, random.Random(0), lambda: installation.sql(DONE, wait=0)):
        members = psutil.Process(command.pid).children()
        command.kill()
        command.wait()
    assert len(members) == 2
    wait_until(lambda: not any(map(running, members)))
    assert installation.sql(LEFT)
    assert not installation.sql("SELECT max(claim) FROM extraction_job")
    installation.run("extract")
    with Installation(tmp_path / "alone") as alone:
        alone.run("import_documents", reports)
        alone.run("extract")
        assert found(installation) == found(alone) != []


@pytest.mark.parametrize(
    ("cores", "pages", "size"), [(8, 900, 0), (8, 2500, 2), (8, 70_000, 3), (1, 70_000, 0)]
)
def test_the_crew_fits_the_run_the_cores_and_the_setting(monkeypatch, settings, cores, pages, size):
    monkeypatch.setattr(os, "cpu_count", lambda: cores)
    settings.WORKERS = 4
    assert crew.size_for(pages) == size
