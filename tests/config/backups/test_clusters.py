"""Two workers, each with a home of its own, on one PostgreSQL database and one file store."""

import threading
from contextlib import contextmanager
from decimal import Decimal

import psutil
import pytest

from tests.archive import write_archive
from tests.fake_anthropic.replies import faithful
from tests.installation import Installation, running, wait_until

CHUNKS_DONE = "SELECT count(*) FROM extraction_chunk WHERE state = 'done'"
JOBS = "SELECT count(*) FROM extraction_job"


@pytest.fixture
def hosts(postgresql, tmp_path, standin):
    shared = {"SHOCKBOOK_FILES": str(tmp_path / "files"), "SHOCKBOOK_WORKERS": "2"}
    shared |= {"SHOCKBOOK_MODEL_CALLS": "3", **standin.env}
    with Installation(tmp_path / "first", postgresql, **shared) as first:
        shared["DATABASE_URL"] = first.env["DATABASE_URL"]
        with Installation(tmp_path / "second", "", **shared) as second:
            reports = write_archive(tmp_path / "reports", documents=6, pages=85, acts=30)
            first.run("import_documents", reports)
            workers = [first.start("worker"), second.start("worker")]
            wait_until(lambda: first.sql("SELECT count(answered_at) FROM config_worker") == 2)
            yield first, workers


def has_a_job(installation, worker):
    claims = installation.sql("SELECT string_agg(claim, ' ') FROM extraction_job") or ""
    family = psutil.Process(worker.pid).children(recursive=True)
    return any(str(process.pid) in claims.split() for process in family)


@contextmanager
def replies_held(standin, *, after):
    """Further calls wait for the end of the block, so that the work cannot end unobserved."""
    released = threading.Event()

    def respond(asked):
        released.wait()
        return faithful(asked)

    standin.script(*[faithful] * after)
    standin.respond = respond
    try:
        yield
    finally:
        released.set()


def test_two_clusters_do_each_chunk_once_while_one_is_killed(hosts, standin):
    first, workers = hosts
    standin.seconds = 0.2
    with replies_held(standin, after=16):
        first.run("extract", "--extractor", "claude", "--samples", "1", "--background")
        # Three calls are held, which is more than one cluster can make.
        wait_until(lambda: len(standin.asked) == 16 + 3)
        assert 0 < first.sql(CHUNKS_DONE) < 24
        assert all(has_a_job(first, worker) for worker in workers)
        family = psutil.Process(workers[0].pid).children(recursive=True)
        workers[0].kill()
        wait_until(lambda: not any(map(running, family)))
    wait_until(lambda: first.sql(JOBS) == 0)
    assert first.sql("SELECT state FROM extraction_run") == "done"
    assert first.sql(CHUNKS_DONE) == first.sql("SELECT count(*) FROM extraction_chunk") == 24
    # Only a call that was in flight in one of the two killed processes is made again.
    assert sum(asked.repeat > 0 for asked in standin.asked) in (1, 2)
    assert not first.sql(
        "SELECT count(*) FROM extraction_extractedact GROUP BY chunk_id, name, set_aside "
        "HAVING count(*) > 1"
    )
    assert first.export("acts", "--all")
    first.run("verify")


def test_the_budget_and_the_limit_on_calls_hold_across_clusters(hosts, standin):
    first, workers = hosts
    standin.seconds = 0.4
    with replies_held(standin, after=0):
        first.run("extract", "--extractor", "claude", "--budget", "1.50", "--background")
        wait_until(lambda: all(has_a_job(first, worker) for worker in workers))
    wait_until(lambda: first.sql(JOBS) == 0)
    assert first.sql("SELECT state FROM extraction_run") == "paused"
    assert Decimal("0.5") < Decimal(str(standin.meter.dollars)) <= Decimal("1.50")
    starts = sorted(asked.at for asked in standin.asked)
    # With three calls at most in flight, a fourth begins only when one of them has ended.
    assert min(later - at for at, later in zip(starts, starts[3:], strict=False)) >= 0.39
