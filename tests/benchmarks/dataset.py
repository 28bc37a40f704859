"""Times importing, the dataset's pages, signing off and pairing, with 5,000 imported acts."""

import argparse
import os
import random
import time
from contextlib import contextmanager

import django


@contextmanager
def timed(step):
    start = time.process_time()
    yield
    print(f"| {step} | {time.process_time() - start:.1f} s |", flush=True)


def shocks_file(count, extra=0, years=70):
    from tests.archive import SYLLABLES

    rng, lines = random.Random(0), ["act_name,date_signed,quarter,amount,motivation"]
    for n in range(count):
        year, word = 1945 + n % years, "".join(rng.choices(SYLLABLES, k=5)).capitalize()
        amount = (rng.randint(1, 9999) + extra) / 100
        lines.append(f"{word} Act of {year},{year}-03-01,{year}Q{2 + n % 3},{amount},long run")
    return "\n".join(lines).encode()


def seconds_locked(action, clock):
    """Returns the time from the action's first taking the write lock until it has committed."""
    from django.db import connection, transaction

    times = []

    def watch(execute, sql, *rest):
        if not times and 'FROM "extraction_corpus"' in sql and connection.in_atomic_block:
            times.append(clock())
            transaction.on_commit(lambda: times.append(clock()))
        return execute(sql, *rest)

    with connection.execute_wrapper(watch):
        action()
    locked, committed = times
    return committed - locked


def extract_acts(corpus, count, years=70):
    """Files the acts of `shocks_file` as proposed, with a passage each."""
    from tests.factories import make_document, make_run, mention

    lines = shocks_file(count, years=years).decode().splitlines()[1:]
    names = [line.split(",")[0] for line in lines]
    quotes = [f"The {name} cut the rate." for name in names]
    pages = [" ".join(quotes[start : start + 20]) for start in range(0, count, 20)]
    found = [
        mention(name, int(name[-4:]), quote) for name, quote in zip(names, quotes, strict=True)
    ]
    make_run(make_document(corpus, *pages), *found)


def import_lock_seconds(count, clock=time.perf_counter):
    """Returns how long each kind of import of so many acts, and an undo, holds the write lock.

    Django must be set up. The acts go into a new corpus.
    """
    from extraction.corpora import create_corpus
    from review.decisions.undo import undo
    from review.imports.apply import import_shocks
    from review.imports.shock_table import open_shocks

    corpus = create_corpus(name=f"Import of {count}", country="US")

    def bring(extra):
        data = shocks_file(count, extra)
        import_shocks(corpus=corpus, table=open_shocks(data, "shocks.csv"), by=None, replace=True)

    def take_back():
        undo(decision=corpus.decisions.in_effect().latest("pk"), by=None)

    seconds = {
        "new acts": seconds_locked(lambda: bring(0), clock),
        "replacing": seconds_locked(lambda: bring(1), clock),
        "undoing the replacement": seconds_locked(take_back, clock),
        "undoing the import": seconds_locked(take_back, clock),
    }
    extract_acts(corpus, count)
    return seconds | {"extracted acts": seconds_locked(lambda: bring(0), clock)}


def measure_pairing(count):
    """Times `evaluate` and `compare` on acts of ten years, half of which go by other names."""
    from extraction.corpora import create_corpus
    from review.comparison.report import compare
    from review.evaluation.known_acts import read_known
    from review.evaluation.predictions import ALL, scope_called
    from review.evaluation.report import score
    from review.imports.apply import import_shocks
    from review.imports.shock_table import open_shocks

    corpus = create_corpus(name=f"Pairing of {count}", country="US")
    extract_acts(corpus, count, years=10)
    lines = shocks_file(count, years=10).splitlines()
    import_shocks(corpus=corpus, table=open_shocks(b"\n".join(lines), "shocks.csv"), by=None)
    lines[1::2] = [b"Other Tax " + line for line in lines[1::2]]
    with timed(f"evaluate, {count:,} acts"):
        score(corpus, scope_called(corpus, ALL), read_known(b"\n".join(lines), "known.csv")[0])
    with timed(f"compare, {count:,} acts"):
        compare(corpus, open_shocks(b"\n".join(lines), "theirs.csv"))


def measure(count):
    from django.test import Client

    from extraction.corpora import create_corpus
    from extraction.models import Role
    from review.exports.releases import digest_of, release_warnings, sign_off
    from review.imports.apply import import_shocks
    from review.imports.shock_table import open_shocks
    from review.series.current import Dataset
    from tests.factories import make_user

    corpus = create_corpus(name="default", country="US")
    client = Client(headers={"Host": "localhost"})
    client.force_login(user := make_user("administrator", corpus, Role.ADMINISTRATOR))
    client.get("/c/default/coding/")
    print("| step | CPU time |\n|---|---|")
    with timed("import"):
        import_shocks(corpus=corpus, table=open_shocks(shocks_file(count), "shocks.csv"), by=user)
    pages = {
        "list of acts to code": "coding/",
        "one act's coding screen": f"coding/{corpus.acts.first().pk}/",
        "series": "dataset/",
        "releases": "releases/",
        "shocks.csv": "exports/shocks.csv",
    }
    for step, path in pages.items():
        with timed(step):
            assert client.get(f"/c/default/{path}").status_code == 200
    digest = digest_of(release_warnings(Dataset(corpus)))
    with timed("signing off"):
        sign_off(corpus=corpus, by=user, acknowledged=digest)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--acts", type=int, default=5000)
    options = parser.parse_args()
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from django.core.management import call_command

    call_command("migrate", verbosity=0)
    measure(options.acts)
    for count in (options.acts // 5, options.acts):
        measure_pairing(count)
    print("\n| import | write lock held |\n|---|---|")
    for step, seconds in import_lock_seconds(options.acts).items():
        print(f"| {step} | {seconds:.1f} s |")


if __name__ == "__main__":
    main()
