"""Search at 7,000 and 70,000 pages: python -m tests.benchmarks.search

The pages are the Economic Reports in ../shared, repeated. TEST_DATABASE_URL chooses PostgreSQL.
"""

import os
import time
from itertools import cycle
from pathlib import Path
from statistics import median, quantiles

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from django.db import connection, transaction  # noqa: E402
from django.test import Client  # noqa: E402

from extraction.corpora import create_corpus  # noqa: E402
from extraction.models import Page, Reading, Role  # noqa: E402
from extraction.search.index import index_document  # noqa: E402
from tests.factories import make_user  # noqa: E402

REPORTS = Path(__file__).resolve().parents[3] / "shared" / "corpus" / "erp"
QUERIES = ["income tax", '"income tax"', "revenue act", '"revenue act"', "tax*", '"act income"']
REQUESTS = 60


@transaction.atomic
def add_report(corpus, path):
    """Returns its number of pages, and the CPU time that indexing them took."""
    texts = path.read_text().replace("\0", "").split("\f")
    document = corpus.documents.create(
        sha256=f"{corpus.documents.count():016x}".ljust(64, "0"),
        name=path.name,
        year=int(path.name[4:8]),
        status="ready",
        page_count=len(texts),
    )
    pages = Page.objects.bulk_create(
        Page(document=document, number=number) for number in range(1, len(texts) + 1)
    )
    Reading.objects.bulk_create(
        Reading(page=page, source="text", text=text)
        for page, text in zip(pages, texts, strict=True)
    )
    started = time.process_time()
    index_document(document)
    return len(texts), time.process_time() - started


def measure(client, query):
    wall, cpu = [], []
    for _ in range(REQUESTS + 1):
        started = time.perf_counter(), time.process_time()
        assert client.get("/c/default/search/", {"q": query}).status_code == 200
        wall.append((time.perf_counter() - started[0]) * 1000)
        cpu.append((time.process_time() - started[1]) * 1000)
    p95 = quantiles(wall[1:], n=20)[-1]
    return (
        f"median {median(wall):.0f} ms, p95 {p95:.0f} ms, this process's CPU {median(cpu):.0f} ms"
    )


def main():
    corpus = create_corpus(name="default", country="US")
    client = Client(SERVER_NAME="localhost")
    client.force_login(make_user("reader", corpus, Role.VIEWER))
    reports, pages, indexing = cycle(sorted(REPORTS.glob("*.txt"))), 0, 0.0
    for size in (7_000, 70_000):
        while pages < size:
            added, seconds = add_report(corpus, next(reports))
            pages, indexing = pages + added, indexing + seconds
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE" if connection.vendor == "postgresql" else "SELECT 1")
        print(
            f"{connection.vendor}, {pages:,} pages, {indexing / pages * 1000:.2f} ms to index one"
        )
        for query in QUERIES:
            print(f"  {query}: {measure(client, query)}", flush=True)


if __name__ == "__main__":
    name = connection.settings_dict["NAME"]
    connection.creation.create_test_db(verbosity=0, autoclobber=True, serialize=False)
    try:
        main()
    finally:
        connection.creation.destroy_test_db(name, verbosity=0)
