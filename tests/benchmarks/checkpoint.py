"""Times the desk in a corpus of 5,000 acts, one of which has 200 passages."""

import argparse
import os
import random
import statistics
import time

import django

YEARS = 60


def build(count):
    from extraction.corpora import create_corpus
    from extraction.models import Role
    from tests.archive import KINDS, SYLLABLES
    from tests.factories import make_document, make_run, make_user, mention

    corpus = create_corpus(name="default", country="US")
    filler = "Output rose in the spring, as orders from abroad returned to\nthe mills. " * 40
    rng, found = random.Random(0), []
    for n in range(count - 1):
        year, word = 1950 + n % YEARS, "".join(rng.choices(SYLLABLES, k=4)).capitalize()
        name = f"{word} {rng.choice(KINDS)} of {year}"
        found.append(mention(name, year, *(f"The {name} cut rate {k}." for k in range(3))))
    for start in range(0, len(found), 1000):
        some = found[start : start + 1000]
        said = [" ".join(one.passages) for one in some]
        pages = [" ".join([*said[n : n + 10], filler]) for n in range(0, len(said), 10)]
        make_run(make_document(corpus, *pages, year=2010), *some)
    quotes = [f"The Long Act of 1980 cut rate {k} by half." for k in range(200)]
    document = make_document(corpus, *(quote + filler for quote in quotes), year=1981)
    make_run(document, mention("Long Act of 1980", 1980, *quotes))
    return corpus, make_user("reviewer", corpus, Role.REVIEWER)


def measure(corpus, user, repeats):
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    client = Client(headers={"Host": "localhost", "HX-Request": "true"})
    client.force_login(user)
    long = corpus.acts.get(name="Long Act of 1980").get_absolute_url()
    urls = [act.get_absolute_url() for act in corpus.acts.filter(year=1975).order_by("name")]
    steps = {
        "The queue, as a whole page": lambda n: client.get(
            "/c/default/review/", headers={"HX-Request": ""}
        ),
        "The queue, searched": lambda n: client.get("/c/default/review/?q=relief&sort=doubt"),
        "An act": lambda n: client.get(urls[n]),
        "An act with 200 passages": lambda n: client.get(long),
        "A verdict and the next act": lambda n: client.post(f"{urls[n]}decide/accept/"),
        "A verdict on 200 passages": lambda n: client.post(f"{long}decide/accept/"),
        "An undo": lambda n: client.post("/c/default/decisions/undo-at-desk/"),
    }
    print(f"{corpus.acts.count():,} acts; medians of {repeats}")
    print("| Step | Wall, ms | CPU, ms | Queries |\n|---|---|---|---|")
    for label, step in steps.items():
        with CaptureQueriesContext(connection) as queries:
            assert step(repeats).status_code == 200
        count, walls, cpus = len(queries), [], []
        for n in range(repeats):
            wall, cpu = time.perf_counter(), time.process_time()
            assert step(n).status_code == 200
            walls.append(time.perf_counter() - wall)
            cpus.append(time.process_time() - cpu)
        wall, cpu = (statistics.median(times) * 1000 for times in (walls, cpus))
        print(f"| {label} | {wall:.0f} | {cpu:.0f} | {count} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--acts", type=int, default=5000)
    parser.add_argument("--repeats", type=int, default=11)
    options = parser.parse_args()
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from django.core.management import call_command

    call_command("migrate", verbosity=0)
    measure(*build(options.acts), options.repeats)


if __name__ == "__main__":
    main()
