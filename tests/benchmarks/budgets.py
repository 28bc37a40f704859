"""The measures of the keyed budget speeches, each country read by a model that has not seen it.

It imports, extracts and exports through the real commands. The key in ../shared is
model-labelled. Give a folder's name to keep the exports.
"""

import csv
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from extraction.extractors.builtin.budgets.model import ENGLISH
from tests.installation import Installation
from training.budgets.speeches import documents, invented_speeches, real_speeches
from training.budgets.train import train
from training.fitting import write
from training.reports import SHARED

EXTRACT_WITH = """
import pathlib
from django.core.management import call_command
from extraction.extractors.builtin.budgets import model
model.WEIGHTS = pathlib.Path("weights.json")
call_command("extract", corpus="{}")
"""
TEST_SPLIT = ("201516", "196566", "2015.md", "1991.md", "2006_aus", "2014_aus")
TABLES = ("passages", "acts")


def export_all(home, key):
    """Returns the rows of each export, for all the countries together."""
    paths, rows = documents(SHARED), {table: [] for table in TABLES}
    speeches = [*real_speeches(SHARED), *invented_speeches()]
    # A second process would read the shipped weights.
    with Installation(home, server_url="", SHOCKBOOK_WORKERS="1") as shockbook:
        for country in sorted({measure["country"] for measure in key}):
            rest = [
                s for s in speeches if s.source.country != country and s.source.language == "en"
            ]
            write({ENGLISH: train(rest)}, home / "weights.json")
            files = sorted({paths[m["file"]][0] for m in key if m["country"] == country})
            shockbook.run("import_documents", *files, "--corpus", country, "--country", country)
            shockbook.python(EXTRACT_WITH.format(country))
            for table in TABLES:
                path = home / f"{table}.csv"
                shockbook.run("export", table, "--all", "--corpus", country, "--output", path)
                with path.open(encoding="utf-8-sig", newline="") as file:
                    rows[table] += csv.DictReader(file)
    return rows


def measure(home, kept):
    key = [json.loads(line) for line in (SHARED / "keys/budget_measures.jsonl").open()]
    for table, rows in export_all(home, key).items():
        with (kept / f"{table}.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)
    parts = {"all": key, "test split": [m for m in key if m["file"].startswith(TEST_SPLIT)]}
    parts |= {m["country"]: [o for o in key if o["country"] == m["country"]] for m in key}
    for name, part in parts.items():
        (home / "key.jsonl").write_text("\n".join(map(json.dumps, part)), "utf-8")
        tables = (kept / f"{table}.csv" for table in TABLES)
        command = [
            sys.executable,
            SHARED / "score_measures.py",
            *tables,
            "--key",
            home / "key.jsonl",
        ]
        figures = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
        del figures["major_missed"], figures["spending"]
        print(name, json.dumps(figures))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        measure(Path(folder), Path(sys.argv[1] if sys.argv[1:] else folder))
