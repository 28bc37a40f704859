"""Real processes are killed, or find the disk full, at seeded moments. Nothing may be lost."""

import csv
import random
import resource
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException

import psutil
import pytest

from tests.archive import write_archive
from tests.freezing import caught, resume
from tests.http_client import Visitor, reviewers
from tests.installation import Installation, health, running, wait_until

DOCUMENTS, PAGES = 8, 105
PDFS, PDF_PAGES = 4, 195
PAGES_STORED = "SELECT count(*) FROM extraction_page"
CHUNKS_DONE = "SELECT count(*) FROM extraction_chunk WHERE state = 'done'"
JOBS = "SELECT count(*) FROM extraction_job WHERE priority < 50"
DECISIONS = "SELECT count(*) FROM review_decision"
EXTRACTING = """
SELECT max(claim) FROM extraction_job
WHERE task IN ('plan_document', 'read_chunk', 'ask_about_chunk')
"""
READING = """
SELECT max(claim) FROM extraction_job JOIN extraction_document d ON d.id = subject
WHERE task = 'read_document' AND status = 'reading'
"""
HALF_READ = f"""{READING}
AND (SELECT count(*) FROM extraction_page WHERE document_id = d.id) BETWEEN 1 AND page_count - 1
"""
UNREAD = "SELECT count(*) FROM extraction_document WHERE status != 'ready'"
MERGE = """
from review.acts.decisions import merge_acts
from review.models import Act
for ids in {merges}:
    keep, *absorb = [Act.objects.get(pk=pk) for pk in ids]
    merge_acts(keep=keep, absorb=absorb, by=None)
"""
DIE_WHILE_FILING = """
import os, re, signal
from django.core.management import call_command
from django.db import connection
left = [None] * {writes}
def counted(execute, sql, *rest, left=left, os=os, re=re, signal=signal):
    result = execute(sql, *rest)
    if re.match('(INSERT INTO|UPDATE) "review_(act|evidence)', sql):
        left.pop()
        if not left:
            os.kill(os.getpid(), signal.SIGKILL)
    return result
with connection.execute_wrapper(counted):
    call_command("extract")
"""
CHUNKS = DOCUMENTS * 5
TABLES = ("documents", "pages", "acts", "passages")
VERIFY_AND_EXPORT = f"""
from django.core.management import call_command
call_command("verify")
for table in {TABLES}:
    call_command("export", table, "--all", "--output", table + ".csv")
"""


def outcome(installation):
    installation.python(VERIFY_AND_EXPORT)
    return [rows_of(installation.home / f"{table}.csv") for table in TABLES]


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [row | {"act_id": ""} for row in csv.DictReader(file)]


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


@pytest.fixture(scope="module")
def pdfs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pdfs")
    write_archive(folder, documents=PDFS, pages=PDF_PAGES, acts=20, pdf=True)
    return sorted(folder.iterdir())


@pytest.fixture(scope="module")
def undisturbed_pdfs(pdfs, tmp_path_factory):
    with Installation(tmp_path_factory.mktemp("undisturbed") / "home") as installation:
        installation.run("import_documents", *pdfs)
        installation.run("extract")
        found = outcome(installation)
    assert (len(found[1]), len(found[2]) >= 20) == (PDFS * PDF_PAGES, True)
    return found


@pytest.fixture
def installation(installation):
    """Two hands on any machine, so that most of the work is still to come when it is caught."""
    installation.env["SHOCKBOOK_WORKERS"] = "2"
    return installation


def serve_ready(installation):
    """A cluster that is held still while it starts could be taken for stalled."""
    server = installation.serve()
    wait_until(lambda: health(server)["worker"] == "ok")
    return server


def amid(installation, process, rng, progress, total, claim):
    """Hold everything still after a random share of the work. Gives the claim of a job in hand."""
    target = rng.uniform(0.05, 0.4) * total
    query = f"SELECT ({claim}) WHERE ({progress}) >= {target}"
    return caught(process, rng, lambda: installation.sql(query, wait=0))


def kill(victim, server, claim):
    if victim == "server":
        kill_server(server)
    else:
        kill_claimant(server, claim)


def kill_claimant(server, claim):
    (worker,) = [process for process in family(server) if process.pid == int(claim.split()[-2])]
    worker.kill()
    wait_until(lambda: not running(worker))


def kill_server(server):
    """Its cluster has to notice by itself, and leave no process behind."""
    cluster, everyone = psutil.Process(server.pid).children(), family(server)
    server.kill()
    assert server.wait() == -signal.SIGKILL
    resume(cluster)
    wait_until(lambda: not any(map(running, everyone)))


def family(process):
    return psutil.Process(process.pid).children(recursive=True)


def finish(installation):
    wait_until(lambda: installation.sql(JOBS) == 0)


@pytest.mark.parametrize("seed", range(2))
def test_killed_commands_are_finished_by_the_next_start(installation, reports, undisturbed, seed):
    rng = random.Random(seed)
    installation.run("migrate")
    for arguments, *work in [
        (["import_documents", reports], PAGES_STORED, DOCUMENTS * PAGES, READING),
        (["extract"], CHUNKS_DONE, CHUNKS, EXTRACTING),
    ]:
        command = installation.start(*arguments)
        with amid(installation, command, rng, *work):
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
def test_an_upload_is_read_to_the_end_when_a_busy_process_is_killed(
    installation, pdfs, undisturbed_pdfs, victim
):
    installation.run("migrate")
    installation.python(
        "from extraction.corpora import *; create_corpus(name='default', country='US')"
    )
    (session,) = reviewers(installation, 1, "administrator")
    unanswered = list(pdfs)

    def upload(server):
        visitor = Visitor(server, session)
        while unanswered:
            assert not visitor.upload("/c/default/upload/", unanswered[0])["refusals"]
            del unanswered[0]

    server, rng = serve_ready(installation), random.Random(victim)
    with ThreadPoolExecutor() as pool:
        uploading = pool.submit(upload, server)
        with amid(installation, server, rng, PAGES_STORED, PDFS * PDF_PAGES, HALF_READ) as claim:
            kill(victim, server, claim)
    if victim == "server":
        assert installation.sql(UNREAD) > 0
        server = installation.serve()
    else:
        uploading.result()
    finish(installation)
    assert installation.sql(UNREAD) == 0
    # The page names any file that the server did not answer for, and the person sends it again.
    upload(server)
    finish(installation)
    server.terminate()
    server.wait()
    installation.run("extract")
    assert outcome(installation) == undisturbed_pdfs


@pytest.mark.parametrize("victim", ["worker", "server"])
def test_extraction_resumes_when_a_busy_process_is_killed(
    installation, reports, undisturbed, victim
):
    installation.run("import_documents", reports)
    server, rng = serve_ready(installation), random.Random(victim)
    installation.start("extract", "--background")
    with amid(installation, server, rng, CHUNKS_DONE, CHUNKS, EXTRACTING) as claim:
        kill(victim, server, claim)
    if victim == "server":
        assert installation.sql(JOBS) > 0
        installation.serve()
    finish(installation)
    assert outcome(installation) == undisturbed


def test_filing_that_is_killed_between_its_writes_leaves_none(installation, reports, undisturbed):
    installation.run("import_documents", reports)
    for writes in random.Random(0).sample(range(1, 5), 2):
        code = DIE_WHILE_FILING.format(writes=writes)
        killed = installation.run("shell", "--no-imports", "--command", code, check=False)
        assert killed.returncode == -signal.SIGKILL, killed.stderr
        assert installation.sql("SELECT count(*) FROM review_act") == 0
    installation.serve()
    finish(installation)
    assert outcome(installation) == undisturbed


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGSTOP])
def test_an_idle_worker_that_dies_or_stalls_is_restarted(installation, reports, undisturbed, how):
    installation.run("import_documents", reports)
    server = serve_ready(installation)
    # The cluster's own first process lives on, as it does when its workers are wedged.
    for process in family(server)[1:]:
        process.send_signal(how)
    wait_until(lambda: health(server)["worker"] == "stalled")
    installation.run("extract", "--background")
    finish(installation)
    wait_until(lambda: health(server)["worker"] == "ok")
    assert health(server)["restarts"] == 1
    assert outcome(installation) == undisturbed


def test_a_server_killed_amid_merges_keeps_each_whole_or_not_at_all(installation, reports):
    installation.run("import_documents", reports)
    installation.run("extract")
    (session,) = reviewers(installation, 1)
    ids = [row["act_id"] for row in installation.export("acts", "--all")][:60]
    merges = [ids[start : start + 3] for start in range(0, 60, 3)]
    installation.run("backup", backup := installation.home.parent / "before.zip")

    def merge(visitor, keep, *absorb):
        """How long it took."""
        began = time.monotonic()
        visitor.post(f"/c/default/review/{keep}/decide/merge/", keep=keep, merged=absorb)
        return time.monotonic() - began

    rng, done = random.Random(0), 0
    for _ in range(3):
        visitor = Visitor(server := installation.serve("--no-worker"), session)
        fatal = done + rng.randint(2, 4)
        seconds = min(merge(visitor, *acts) for acts in merges[done:fatal])
        threading.Timer(rng.uniform(0, seconds), server.kill).start()
        possible = {fatal, fatal + 1}
        with suppress(OSError, HTTPException):
            merge(visitor, *merges[fatal])
            possible = {fatal + 1}
        assert server.wait() == -signal.SIGKILL
        installation.run("verify")
        done = installation.sql(DECISIONS)
        assert done in possible
    visitor = Visitor(installation.serve("--no-worker"), session)
    for acts in merges[done:]:
        merge(visitor, *acts)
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
