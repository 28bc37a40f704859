"""The builtin extractor's accuracy on the Economic Reports, through the real commands.

The keys in ../shared are model-labelled. Give a folder to keep the import for the next run.
"""

import json
import sys
import tempfile
from pathlib import Path

from tests.installation import Installation
from tests.scoring import Keys

SHARED = Path(__file__).resolve().parents[3] / "shared"
DECADES = {
    "1940s": {1940},
    "1950s": {1950},
    "1960s": {1960},
    "1970s": {1970},
    "1980s": {1980},
    "1990s": {1990},
    "2000s-10s": {2000, 2010},
}
COLUMNS = (
    "named_found",
    "described_found",
    "passage_precision",
    "passage_recall",
    "offered_acts_per_found_act",
    "classify_f1",
)


def measure(home):
    with Installation(home, server_url="") as shockbook:
        shockbook.run("import_documents", SHARED / "corpus" / "erp")
        shockbook.run("extract")
        rows = shockbook.export("passages", "--all")
        lines = shockbook.run("classify", SHARED / "keys" / "erp_passages.jsonl").stdout
    answers = {line["id"]: line["contains_act"] for line in map(json.loads, lines.splitlines())}
    keys = Keys.read(SHARED)
    print(json.dumps(keys.score(rows, answers), indent=1))
    print("decade", *COLUMNS, sep="\t")
    for name, decades in DECADES.items():
        figures = keys.within(decades).score(rows, answers)
        print(name, *(figures[column] for column in COLUMNS), sep="\t")


def main():
    if len(sys.argv) > 1:
        measure(Path(sys.argv[1]).resolve())
    else:
        with tempfile.TemporaryDirectory() as home:
            measure(home)


if __name__ == "__main__":
    main()
