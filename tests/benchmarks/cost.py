"""What the Claude extractor costs on the Economic Reports, as metered by the stand-in server.

python -m tests.benchmarks.cost [--rates calm typical noisy] [--seconds 2] [--batch-cache-hits 0.5]
"""

import argparse
import math
import re
import shutil
import sqlite3
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from tests.fake_anthropic.fallible import Fallible
from tests.fake_anthropic.server import StandIn
from tests.installation import Installation
from training.reports import SHARED

REPORTS = [SHARED / "corpus" / "erp", SHARED / "archives" / "erp-more"]
PRICES, OUTPUT_TOKENS, PLAIN_CALL = (3, 15), 2000, 0.09
RATES = {
    "calm": Fallible(misses=0, inventions=0, misquotes=0, bad_corrections=0),
    "typical": Fallible(misses=0.1, inventions=0.1, misquotes=0.02, bad_corrections=0.2),
    "noisy": Fallible(misses=0.3, inventions=0.3, misquotes=0.1, bad_corrections=0.4),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rates", nargs="+", choices=RATES, default=["typical"])
    parser.add_argument("--modes", nargs="+", choices=["live", "batch"], default=["live", "batch"])
    parser.add_argument("--seconds", type=float, default=2, help="for each call")
    parser.add_argument("--batch-cache-hits", type=float, default=0.5)
    parser.add_argument("--reports", nargs="+", type=Path, default=REPORTS)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        imported = Installation(Path(folder) / "imported", server_url="")
        imported.run("import_documents", *(path.resolve() for path in options.reports))
        pages = [int(row["pages"]) for row in imported.export("documents")]
        calls = 5 * sum(max(math.ceil((count - 25) / 20), 0) + 1 for count in pages)
        print(f"Plain recipe: {sum(pages):,} pages, {calls:,} calls, ${calls * PLAIN_CALL:.2f}")
        met = []
        for rates in options.rates:
            print(f"\n{rates}: {RATES[rates]}")
            for mode in options.modes:
                home = shutil.copytree(imported.home, Path(folder) / f"{rates}-{mode}")
                met.append(measure(home, RATES[rates], mode == "batch", calls, options))
    sys.exit(not all(met))


def measure(home, reader, batch, plain_calls, options):
    flags = ["extract", "--extractor", "claude", *["--batch"] * batch]
    with StandIn(
        reader, prices=PRICES, seconds=options.seconds, output_tokens=OUTPUT_TOKENS
    ) as server:
        server.batch_cache_hits = options.batch_cache_hits
        prices = {"SHOCKBOOK_PRICE_INPUT": str(PRICES[0]), "SHOCKBOOK_PRICE_OUTPUT": str(PRICES[1])}
        shockbook = Installation(home, server_url="", **server.env, **prices)
        estimate = shockbook.run(*flags, "--estimate").stdout
        low, high = map(float, re.search(r"\$([\d.]+) to \$([\d.]+)", estimate).groups())
        began = time.monotonic()
        said = shockbook.run(*flags).stderr
        seconds = time.monotonic() - began
    cost, share = server.meter.dollars, server.meter.dollars / (plain_calls * PLAIN_CALL)
    with closing(sqlite3.connect(home / "shockbook.sqlite3")) as database:
        chunks, doubted, corrected = database.execute(
            "select count(*), avg(json_array_length(notes, '$.samples') > 3),"
            " avg(json_array_length(notes, '$.trajectory') > 1) from extraction_chunk"
        ).fetchone()
    checks = {
        f"${cost:.2f}, {share:.1%} of the plain cost": share <= (1 / 10 if batch else 1 / 8),
        f"estimated at ${low:.2f} to ${high:.2f}": low <= cost <= high,
        f"recorded as {re.search(r'Cost: ([^ ]+),', said)[1]}": f"${cost:.2f}," in said,
    }
    if not batch and options.seconds:
        speed = plain_calls * options.seconds / seconds
        checks[f"{seconds:.0f} s, {speed:.1f} times the plain speed"] = speed >= 10
    print(
        f"  {f'{len(server.batches)} batches' if batch else 'live'}: {len(server.asked)} calls on "
        f"{chunks} chunks; {doubted:.0%} took more than 3 samples, {corrected:.0%} a correction"
    )
    print(*(f"    {line}" for line in said.splitlines() if "screen" in line), sep="\n")
    for figure, holds in checks.items():
        print(f"    {'ok    ' if holds else 'MISSED'} {figure}", flush=True)
    return all(checks.values())


if __name__ == "__main__":
    main()
