"""Real processes are killed, or find the disk full, at seeded moments. Nothing may be lost."""

import random
import resource
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException

import psutil
import pytest

from tests.archive import write_archive
from tests.installation import Installation, health, wait_until
from tests.visitor import Visitor, reviewers

DOCUMENTS, PAGES = 8, 105
PAGES_STORED = "SELECT count(*) FROM extraction_page"
CHUNKS_DONE = "SELECT count(*) FROM extraction_chunk WHERE state = 'done'"
JOBS = "SELECT count(*) FROM extraction_job WHERE priority < 50"
DECISIONS = "SELECT count(*) FROM review_decision"
MERGE = """
from review.checkpoint.decisions import merge_acts
from review.models import Act
for ids in {merges}:
    keep, *absorb = [Act.objects.get(pk=pk) for pk in ids]
    merge_acts(keep=keep, absorb=absorb, by=None)
"""
CHUNKS = DOCUMENTS * 5


def outcome(installation):
    installation.run("verify")
    tables = ("documents", "pages", "acts", "passages")
    return [[row | {"act_id": ""} for row in installation.export(t, "--all")] for t in tables]


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    return write_archive(folder, documents=DOCUMENTS, pages=PAGES, acts=60)


@pytest.fixture(scope="module")
def undisturbed(reports, tmp_path_factory):
    with Installation(tmp_path_factory.mktemp("undisturbed") / "home") as installation:
        installation.run("import_documents", reports)
        installation.run("extract")
        assert installation.sql(CHUNKS_DONE) == CHUNKS
        found = outcome(installation)
    assert len(found[2]) >= 60
    return found


def reach(installation, rng, progress, total):
    """Wait for a random share of the work, then a random moment more."""
    target = rng.uniform(0.05, 0.5) * total
    wait_until(lambda: installation.sql(progress) >= target)
    time.sleep(rng.uniform(0, 0.03))


def kill(*processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def family(process):
    return psutil.Process(process.pid).children(recursive=True)


def finish(installation):
    wait_until(lambda: installation.sql(JOBS) == 0)


@pytest.mark.parametrize("seed", range(2))
def test_killed_commands_are_finished_by_the_next_start(installation, reports, undisturbed, seed):
    rng = random.Random(seed)
    installation.run("migrate")
    for arguments, progress, total in [
        (["import_documents", reports], PAGES_STORED, DOCUMENTS * PAGES),
        (["extract"], CHUNKS_DONE, CHUNKS),
    ]:
        command = installation.start(*arguments)
        reach(installation, rng, progress, total)
        command.kill()
        assert command.wait() == -signal.SIGKILL
        assert installation.sql(JOBS) > 0
        if seed % 2:
            installation.run(*arguments)
        else:
            server = installation.serve()
            finish(installation)
            server.terminate()
            server.wait()
    assert outcome(installation) == undisturbed


@pytest.mark.parametrize("victim", ["worker", "server"])
def test_extraction_resumes_when_a_busy_process_is_killed(
    installation, reports, undisturbed, victim
):
    installation.run("import_documents", reports)
    installation.run("extract", "--background")
    server = installation.serve()
    reach(installation, random.Random(victim), CHUNKS_DONE, CHUNKS)
    if victim == "server":
        server.kill()
        server.wait()
        assert installation.sql(JOBS) > 0
        installation.serve()
    else:
        pid = wait_until(lambda: installation.sql("SELECT max(claim) FROM extraction_job")).split()[
            -2
        ]
        kill(*[process for process in family(server) if process.pid == int(pid)])
    finish(installation)
    assert outcome(installation) == undisturbed


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGSTOP])
def test_an_idle_worker_that_dies_or_stalls_is_restarted(installation, reports, undisturbed, how):
    installation.run("import_documents", reports)
    server = installation.serve()
    wait_until(lambda: health(server)["worker"] == "ok")
    # The cluster's own first process lives on, as it does when its workers are wedged.
    for process in family(server)[1:]:
        process.send_signal(how)
    wait_until(lambda: health(server)["worker"] == "stalled")
    installation.run("extract", "--background")
    finish(installation)
    assert (health(server)["worker"], health(server)["restarts"]) == ("ok", 1)
    assert outcome(installation) == undisturbed


def test_a_server_killed_amid_merges_keeps_each_whole_or_not_at_all(installation, reports):
    installation.run("import_documents", reports)
    installation.run("extract")
    (session,) = reviewers(installation, 1)
    ids = [row["act_id"] for row in installation.export("acts", "--all")][:60]
    merges = [ids[start : start + 3] for start in range(0, 60, 3)]
    installation.run("backup", backup := installation.home.parent / "before.zip")

    def merge_all(server):
        visitor = Visitor(server, session)
        for keep, *absorb in merges[installation.sql(DECISIONS) :]:
            visitor.post(f"/c/default/review/{keep}/decide/merge/", keep=keep, merged=absorb)
            answered.append(keep)

    rng, answered = random.Random(0), []
    with ThreadPoolExecutor() as pool:
        for _ in range(3):
            server, target = installation.serve("--no-worker"), len(answered) + rng.randint(1, 3)
            merging = pool.submit(merge_all, server)
            wait_until(lambda target=target: len(answered) >= target)
            time.sleep(rng.uniform(0, 0.05))
            server.kill()
            assert isinstance(merging.exception(), OSError | HTTPException)
            assert installation.sql(DECISIONS) >= len(answered)
            installation.run("verify")
    merge_all(installation.serve("--no-worker"))
    assert installation.sql(DECISIONS) == len(merges)

    with Installation(installation.home.parent / "control") as control:
        control.run("restore", backup)
        control.python(MERGE.format(merges=merges))
        assert outcome(installation) == outcome(control)


def disk_of(size):
    """No file can grow past this, so writes fail as they do on a full disk."""
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}


def test_a_full_disk_stops_the_work_with_its_cause_and_loses_nothing(
    tmp_path, reports, undisturbed
):
    rng = random.Random(0)
    # On SQLite, where the database is among the files that the limit applies to.
    with Installation(tmp_path / "home", server_url="") as installation:
        installation.run("migrate")
        for arguments, sizes in [
            (["import_documents", reports], [(50_000, 200_000), (1_000_000, 3_000_000)]),
            (["extract"], [(200_000, 900_000)]),
            (["backup", "backup.zip"], [(100_000, 400_000)]),
        ]:
            for size in sizes:
                full = installation.run(*arguments, check=False, **disk_of(rng.randint(*size)))
                assert full.returncode == 1
                assert "Traceback" not in full.stderr
                assert "disk" in full.stderr or "too large" in full.stderr
                assert not (installation.home / "backup.zip").exists()
            installation.run(*arguments)
        assert outcome(installation) == undisturbed
