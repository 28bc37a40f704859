"""`make bench`: a national archive and a tenth of it, against the targets for speed and memory."""

import argparse
import json
import os
import platform
import random
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote_plus

import psutil
import pymupdf

from tests.archive import write_archive
from tests.http_client import Visitor, reviewers
from tests.installation import Installation, wait_until

SHARED = Path(__file__).resolve().parents[3] / "shared" / "corpus"
DOCUMENTS, PAGES, ACTS = 350, 200, 5000
REQUESTS, REVIEWERS, CODED_ACTS = 100, 10, 21
STAGES = ("import", "extraction with filing", "filing alone")
FILE_AGAIN = """
import time
from extraction.models import Corpus
from review.filing.tasks import file_acts
from review.models import Act, Evidence
Evidence.objects.all().delete()
Act.objects.update(merged_into=None)
Act.objects.all().delete()
start = time.perf_counter()
file_acts.work(Corpus.objects.get().pk)
print(time.perf_counter() - start)
"""
EXTRACT_AGAIN = """
from extraction.models import Corpus
from extraction.runs.lifecycle import start_run
corpus = Corpus.objects.get()
start_run(corpus=corpus, documents=corpus.documents.order_by("name")[:35], again=True)
"""
LOCK_IMPORTS = """
import json
from tests.benchmarks.dataset import import_lock_seconds
print(json.dumps(import_lock_seconds({count})))
"""
COUNT_QUERIES = """
import json
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
client, counts = Client(SERVER_NAME="localhost"), {{}}
client.cookies["shockbook_session"] = {session!r}
for name, (method, path) in {asked!r}.items():
    with CaptureQueriesContext(connection) as queries:
        assert getattr(client, method)(path).status_code == 200, path
    counts[name] = len(queries)
print(json.dumps(counts))
"""


def timed(action, *arguments, **options):
    start = time.perf_counter()
    action(*arguments, **options)
    return time.perf_counter() - start


def watched(installation, *arguments):
    """Seconds, the largest process's megabytes, and the output of a command."""
    start, peak = time.perf_counter(), 0
    command = installation.start(*arguments)
    parent = psutil.Process(command.pid)
    while command.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, *(p.memory_info().rss for p in [parent, *parent.children(True)]))
        time.sleep(0.1)
    assert command.returncode == 0, command.log.read_text()
    return time.perf_counter() - start, peak / 2**20, command.log.read_text()


def reading_ms(paths):
    """PyMuPDF's own time for a page."""
    start, pages = time.perf_counter(), 0
    for path in paths:
        with pymupdf.open(path) as document:
            pages += len([page.get_text("words") for page in document])
    return 1000 * (time.perf_counter() - start) / pages


def cpu_seconds():
    """Of the commands that have ended, with their own children."""
    times = os.times()
    return times.children_user + times.children_system


def build(installation, reports):
    installation.run("migrate")
    stages, before = [watched(installation, "import_documents", reports)], cpu_seconds()
    stages.append(watched(installation, "extract"))
    cpu = cpu_seconds() - before
    _, peak, printed = watched(installation, "shell", "--no-imports", "--command", FILE_AGAIN)
    seconds = [stages[0][0], stages[1][0], float(printed)]
    return dict(zip(STAGES, seconds, strict=True)), max(peak, stages[0][1], stages[1][1]), cpu


def browse(installation, server, session, acts, documents):
    """Milliseconds at the 95th percentile, and queries, for each kind of request."""
    rng, visitor = random.Random(0), Visitor(server, session)
    ids = rng.sample(acts, REQUESTS + 2)
    seen = installation.sql("SELECT moment FROM review_ledger")
    image = f"/c/default/documents/{documents[0]['sha256'][:16]}/pages/1/image/"
    kinds = {
        "the queue": lambda act: ("get", "/c/default/review/"),
        "an act": lambda act: ("get", f"/c/default/review/{act}/"),
        "a decision": lambda act: ("post", f"/c/default/review/{act}/decide/accept/?seen={seen}"),
        "a cached page image": lambda act: ("get", image),
    } | {
        f"search: {words}": lambda act, words=words: (
            "get",
            f"/c/default/search/?q={quote_plus(words)}",
        )
        for words in ("income tax", "revenue act")
    }
    slow = {}
    for name, asking in kinds.items():
        times = [timed(getattr(visitor, method), path) for method, path in map(asking, ids[1:])]
        slow[name] = 1000 * statistics.quantiles(times[1:], n=20)[-1]
    asked = {name: asking(ids[0]) for name, asking in kinds.items()}
    return slow, json.loads(installation.python(COUNT_QUERIES.format(session=session, asked=asked)))


def coding(server, session, acts):
    """Milliseconds at the 95th percentile to open accepted acts, before and after a search."""
    visitor, times = Visitor(server, session), {}
    for name, path in {
        "the coding screen, before its quotes are found": "",
        "finding one act's quotes": "quotes/",
        "the coding screen, with its quotes": "",
    }.items():
        each = [timed(visitor.get, f"/c/default/coding/{act}/{path}") for act in acts]
        times[name] = 1000 * statistics.quantiles(each[1:], n=20, method="inclusive")[-1]
    assert b"Finding quotes" not in visitor.get(f"/c/default/coding/{acts[0]}/")
    return times


def uncached_images(visitor, path, sha256, pages):
    """The time of the request over that of a bare render, pooled over the pages."""
    route = f"/c/default/documents/{sha256[:16]}/pages/{{}}/image/"
    visitor.get(route.format(pages[0]))
    ours = bare = 0
    for number in pages[1:]:
        ours += timed(visitor.get, route.format(number))
        with pymupdf.open(path) as document:
            bare += timed(lambda page: page.get_pixmap(dpi=110).tobytes(), document[number - 1])
    return ours / bare


def crowd(installation, server, sessions, acts):
    """Decisions made, and found in the log, while the worker extracts and files again."""
    count = "SELECT count(*) FROM review_decision"
    before, jobs = (
        installation.sql(count),
        "SELECT count(*) FROM extraction_job WHERE priority < 50",
    )
    installation.python(EXTRACT_AGAIN)

    def decide(number):
        visitor, waits = Visitor(server, sessions[number]), []
        for act in acts[number :: len(sessions)]:
            if installation.sql(jobs):
                waits.append(timed(visitor.post, f"/c/default/review/{act}/decide/accept/"))
                time.sleep(2)
        return waits

    with ThreadPoolExecutor(len(sessions)) as pool:
        waits = [wait for some in pool.map(decide, range(len(sessions))) for wait in some]
    wait_until(lambda: not installation.sql(jobs), 3600)
    installation.run("verify")
    return len(waits), installation.sql(count) - before, max(waits)


def measure(folder, share):
    size = {"documents": round(DOCUMENTS * share), "pages": PAGES, "acts": round(ACTS * share)}
    print(f"Building {size}", file=sys.stderr)
    reports = write_archive(folder / "reports", pdf=True, **size)
    with Installation(folder / "home") as installation:
        built = build(installation, reports)
        found = dict(zip(("seconds", "megabytes", "cpu"), built, strict=True))
        found["pages"] = size["documents"] * PAGES
        found["reading"] = reading_ms(sorted(reports.iterdir())[:10])
        rows = installation.export("acts", "--all")
        acts = [row["act_id"] for row in rows if row["status"] == "proposed"]
        documents, sessions = installation.export("documents"), reviewers(installation, REVIEWERS)
        found["acts"] = len(acts)
        server = installation.serve("--no-worker")
        found["slow"], found["queries"] = browse(installation, server, sessions[0], acts, documents)
        accepted = [row["act_id"] for row in installation.export("acts")]
        found["coding"] = coding(server, sessions[0], random.Random(0).sample(accepted, CODED_ACTS))
        last = documents[-1]
        found["image"] = uncached_images(
            Visitor(server, sessions[0]), reports / last["document"], last["sha256"], range(2, 43)
        )
        # Drawing thousands of pages ahead would only lengthen the benchmark.
        installation.sql("DELETE FROM extraction_job")
        worker = installation.start("worker")
        found["crowd"] = crowd(installation, server, sessions, acts)
        worker.terminate()
        worker.wait()
        # So would finding the quotes of the acts just accepted.
        installation.sql("DELETE FROM extraction_job")
        found["locked"] = json.loads(installation.python(LOCK_IMPORTS.format(count=size["acts"])))
    print(found, file=sys.stderr)
    return found


def real_extraction(folder):
    """Milliseconds a page for `extract` on real reports, and for PyMuPDF on real PDFs."""
    with Installation(folder / "real") as installation:
        installation.run("import_documents", SHARED / "erp")
        pages = sum(int(row["pages"]) for row in installation.export("documents"))
        ours = 1000 * timed(installation.run, "extract") / pages
    return ours, reading_ms(sorted((SHARED / "pdf").glob("*.pdf")))


def report(small, large, real):
    """Rows of a label, the two figures, and whether the target holds."""
    yield "pages", small["pages"], large["pages"], None
    yield "acts offered", small["acts"], large["acts"], None
    yield "PyMuPDF's reading of a page, ms", small["reading"], large["reading"], None
    for stage in STAGES:
        few, many = small["seconds"][stage], large["seconds"][stage]
        yield f"{stage}, s (12 times at most)", few, many, many <= 12 * few
    yield "largest process, MB", small["megabytes"], large["megabytes"], large["megabytes"] < 1024
    ratios = [1000 * s["seconds"][STAGES[1]] / s["pages"] / s["reading"] for s in (small, large)]
    yield "extraction over PyMuPDF's reading (3)", *ratios, max(ratios) <= 3
    in_cpu = [1000 * s["cpu"] / s["pages"] / s["reading"] for s in (small, large)]
    yield "  in CPU time", *in_cpu, None
    if real:
        yield "  on real pages: ms, ours and PyMuPDF's", *real, real[0] <= 3 * real[1]
    for name, many in large["slow"].items():
        few = small["slow"][name]
        yield f"{name}, ms (100, and twice)", few, many, many <= min(100, 2 * few)
        counts = small["queries"][name], large["queries"][name]
        yield "  queries", *counts, counts[1] <= counts[0]
    for name, many in large["coding"].items():
        if name.startswith("finding"):
            yield f"{name}, ms", small["coding"][name], many, None
        else:
            yield f"{name}, ms (300)", small["coding"][name], many, many <= 300
    yield (
        "uncached image over a bare render (1.5)",
        small["image"],
        large["image"],
        large["image"] <= 1.5,
    )
    made, logged, longest = zip(small["crowd"], large["crowd"], strict=True)
    yield f"decisions by {REVIEWERS} reviewers during a run", *made, None
    yield "  found in the log", *logged, made == logged
    yield "  longest wait, s", *longest, None
    for step, many in large["locked"].items():
        few = small["locked"][step]
        if step.startswith("undoing"):
            yield f"lock for {step}, s", few, many, None
        else:
            yield f"lock for an import: {step}, s (3)", few, many, many <= 3


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--share", type=float, default=1, help="of the full size, from 0.25")
    share = parser.parse_args().share
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        real = real_extraction(folder) if SHARED.is_dir() else None
        rows = list(report(measure(folder / "a", share / 10), measure(folder / "b", share), real))
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    print(f"{'':<58}{'a tenth':>10}{'full':>10}")
    for label, *figures, met in rows:
        shown = "".join(f"{n:>10,}" if isinstance(n, int) else f"{n:>10.2f}" for n in figures)
        print(f"{label:<58}{shown}{'' if met is None else '  yes' if met else '  NO'}")
    sys.exit(any(met is False for *_, met in rows))


if __name__ == "__main__":
    main()
