"""A long run is shared with further processes, which never outlive the command."""

import os
import random
import signal

import psutil
import pytest

from config.worker import parallel_extract
from tests.archive import write_archive
from tests.freezing import caught
from tests.installation import Installation, running, wait_until

CLAIMS = "SELECT count(*) FROM extraction_job WHERE claim != ''"
LEFT = "SELECT count(*) FROM extraction_job WHERE task IN ('plan_document', 'read_chunk')"
CORES = 2
EXTRACT = f"""
import os
from django.core.management import call_command
from config.worker import parallel_extract
os.cpu_count, parallel_extract.PAGES_EACH = lambda: {CORES}, 1
call_command("extract")
"""


def found(installation):
    installation.run("verify")
    return [row | {"act_id": ""} for row in installation.export("passages", "--all")]


def test_extra_processes_end_with_the_command_and_find_what_one_does(installation, tmp_path):
    reports = write_archive(tmp_path / "reports", documents=12, pages=105, acts=40)
    installation.run("import_documents", reports)
    extract = "shell", "--no-imports", "--command", EXTRACT
    command = installation.start(*extract)
    with caught(command, random.Random(0), lambda: installation.sql(CLAIMS, wait=0) == CORES):
        (child,) = psutil.Process(command.pid).children()
        command.kill()
    assert command.wait() == -signal.SIGKILL
    wait_until(lambda: not running(child))
    assert installation.sql(LEFT)
    assert installation.sql(CLAIMS) == 1
    installation.run(*extract)
    with Installation(tmp_path / "alone", SHOCKBOOK_WORKERS="1") as alone:
        alone.run("import_documents", reports)
        alone.run("extract")
        assert found(installation) == found(alone) != []


@pytest.mark.parametrize(
    ("cores", "pages", "size"), [(8, 900, 0), (8, 2500, 2), (8, 70_000, 3), (1, 70_000, 0)]
)
def test_processes_fit_the_run_the_cores_and_the_setting(monkeypatch, settings, cores, pages, size):
    monkeypatch.setattr(os, "cpu_count", lambda: cores)
    settings.WORKERS = 4
    assert parallel_extract.size_for(pages) == size
