"""The queue of the 41 Economic Reports, each decade extracted by a model that has not seen it.

It imports, extracts and exports through the real commands. The keys in ../shared are
model-labelled. Give a file's name to keep the passages for `score_queue.py --list`.
"""

import csv
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.installation import Installation
from tests.scoring import Keys
from training.reports import SHARED, labelled, real_samples
from training.train import without_each_decade, write

EXTRACT_WITH = """
import pathlib
from django.core.management import call_command
from extraction.extractors.builtin.judge import model
model.WEIGHTS = pathlib.Path("weights.json")
call_command("extract")
"""


def measure(home, passages):
    paths = {path.name: path for path in labelled(SHARED)}
    # A second process would read the shipped weights.
    with Installation(home, server_url="", SHOCKBOOK_WORKERS="1") as shockbook:
        for samples, model in without_each_decade(list(real_samples(SHARED))):
            write(model, home / "weights.json")
            shockbook.run("import_documents", *sorted({paths[s.document] for s in samples}))
            shockbook.python(EXTRACT_WITH)
        passages.write_text(shockbook.run("export", "passages", "--all").stdout, "utf-8")
    subprocess.run([sys.executable, SHARED / "score_queue.py", passages], check=True)
    keyed = {path.name for path in SHARED.glob("corpus/erp/*")}
    with passages.open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["document"] in keyed]
    keys = Keys.read(SHARED)
    print(json.dumps(keys.scorer(rows, keys.acts, keys.passages), indent=1))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        measure(Path(folder), Path(sys.argv[1] if sys.argv[1:] else f"{folder}/passages.csv"))
