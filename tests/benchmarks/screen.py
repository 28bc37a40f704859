"""What the screen keeps of the 41 Economic Reports, each decade by a model that has not seen it.

python -m tests.benchmarks.screen

The keys and labels are model-labelled. It exits non-zero if the shipped threshold misses a target.
"""

import csv
import json
import sys
from collections import defaultdict

from extraction.extractors.learned_screen import LEAST_EXPECTED, screen_for_a_model
from training.reports import FOLDER, SHARED, excerpts, labelled, pages_of, real_samples
from training.train import without_each_decade

THRESHOLDS = (0.06, LEAST_EXPECTED, 0.24, 0.48)
TEST_SPLIT = {f"erp_{year}.txt" for year in (1951, 1965, 1979, 1986, 1999, 2014)}
RECALL = 0.98


def pages_in(acts):
    return {(place["file"], place["page"]) for act in acts for place in act["evidence"]}


def kept_by_threshold():
    paths = {path.name: path for path in labelled(SHARED)}
    kept, sizes = defaultdict(set), {}
    for samples, model in without_each_decade(list(real_samples(SHARED))):
        for name in {sample.document for sample in samples}:
            pages = pages_of(paths[name])
            source = next(excerpts(paths[name], pages)).source
            sizes |= {(name, page.number): len(page.text) for page in pages}
            for least in THRESHOLDS:
                out = screen_for_a_model(source, pages, model, least)
                kept[least] |= {(name, page.number) for page in pages if page.number not in out}
    return kept, sizes


def main():
    keyed = pages_in(json.loads((SHARED / "keys/erp_acts.json").read_text()))
    inventory = json.loads((SHARED / "keys/erp_inventory.json").read_text())
    expected = [act for act in inventory if act["expected"]]
    with (FOLDER / "labels.csv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["label"] == "enacted"]
    enacted = {(row["document"], int(row["page"])) for row in rows}
    wanted = {
        "evidence pages": keyed,
        "of the test split": {page for page in keyed if page[0] in TEST_SPLIT},
        "labelled pages": enacted,
        "of the test split too": {page for page in enacted if page[0] in TEST_SPLIT},
    }
    by_threshold, sizes = kept_by_threshold()
    for least, kept in by_threshold.items():
        text = sum(sizes[page] for page in kept) / sum(sizes.values())
        shares = [f"{name} {len(own & kept)} of {len(own)}" for name, own in wanted.items()]
        acts = sum(bool(pages_in([act]) & kept) for act in expected)
        print(f"{least}: {len(kept):,} pages, {text:.1%} of the text;", "; ".join(shares), end="; ")
        print(f"expected acts with a page {acts} of {len(expected)}")
    kept = by_threshold[LEAST_EXPECTED]
    has_all = all(pages_in([act]) & kept for act in expected)
    sys.exit(not (has_all and len(keyed & kept) >= RECALL * len(keyed)))


if __name__ == "__main__":
    main()
