"""Workers start by the platform's own method, which on macOS and Windows is spawn."""

import signal

import psutil
import pytest

from tests.fake_anthropic.replies import faithful
from tests.installation import PATIENCE, running, wait_until

SPAWN = """
import multiprocessing, os

multiprocessing.set_start_method("spawn")
os.register_at_fork(before=lambda: print("Forking.", flush=True))
"""
ACTS = ["Fuel Tax Act of 1964", "Salt Tax Act of 1964"]


@pytest.mark.slow
def test_spawned_workers_finish_a_claude_run_and_end_with_the_server(
    installation, standin, tmp_path
):
    installation.customise(SPAWN)
    installation.env |= standin.env | {"SHOCKBOOK_WORKERS": "2"}
    report = tmp_path / "report_1965.txt"
    report.write_text("\f".join(f"The {act} reduced the tax by 5 percent." for act in ACTS))
    installation.run("import_documents", report)
    callers = set()

    def respond(asked):
        claim = installation.sql("SELECT claim FROM extraction_job WHERE claim != ''")
        callers.add(psutil.Process(int(claim.split()[-2])))
        return faithful(asked)

    standin.respond = respond
    server = installation.serve()
    installation.run("extract", "--extractor", "claude", "--background")
    wait_until(lambda: installation.sql("SELECT state FROM extraction_run") != "running")
    wait_until(lambda: not installation.sql("SELECT count(*) FROM extraction_job"))
    assert installation.sql("SELECT state FROM extraction_run") == "done"
    assert sorted(act["act_name"] for act in installation.export("acts", "--all")) == ACTS

    assert callers
    for worker in callers:
        # A forked process has the command line of its parent.
        sentinel = worker.parent()
        assert "spawn_main" in " ".join(sentinel.cmdline())
        assert worker.cmdline() != sentinel.cmdline()
    assert "Forking." not in server.log.read_text()

    family = psutil.Process(server.pid).children(recursive=True)
    assert callers < set(family)
    server.send_signal(signal.SIGINT)
    assert server.wait(PATIENCE) == 0
    wait_until(lambda: not any(map(running, family)))
    assert "Traceback" not in server.log.read_text()
