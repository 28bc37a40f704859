"""The quotes for the 41 Economic Reports, by the shipped weights and with each era left out.

It imports, extracts and exports through the real commands. The labels of sizes and dates are
model-labelled. The Romers chose the motive quotes, and nothing was trained on them.
"""

import csv
import json
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from zlib import crc32

from extraction.parsing.cleaned_text import Place
from review.quotes.choosing import FIRST
from tests.installation import Installation
from training.fitting import write
from training.quotes.acts import Labels, era_of
from training.quotes.train import read, train
from training.reports import SHARED, labelled

# The labelled tax acts with the most passages.
TAX_ACTS = [
    *(f"Revenue Act of {year}" for year in (1948, 1950, 1951, 1962, 1964, 1978)),
    *(f"Social Security Amendments of {year}" for year in (1965, 1977)),
    *(f"Tax Reform Act of {year}" for year in (1976, 1986)),
    "Excise Tax Reduction Act of 1965",
    "Tax Reduction Act of 1975",
    "Tax Reduction and Simplification Act of 1977",
    "Economic Recovery Tax Act of 1981",
    "Tax Equity and Fiscal Responsibility Act of 1982",
    "Economic Stimulus Act of 2008",
    "Small Business Jobs Act of 2010",
    "Tax Relief, Unemployment Insurance Reauthorization, and Job Creation Act of 2010",
    "Middle Class Tax Relief and Job Creation Act of 2012",
    "American Taxpayer Relief Act of 2012",
]
QUOTES_OF_SOME = """
import json, pathlib
from extraction.models import Corpus
from review.exports.quotes_table import QUOTES, quote_rows
from review.quotes import ranking
ranking.WEIGHTS = pathlib.Path("weights.json")
corpus, names = Corpus.objects.get(), [column.name for column in QUOTES]
rows = quote_rows(corpus, corpus.acts.offered().filter(pk__in={ids!r}))
print(json.dumps([dict(zip(names, row)) for row in rows]))
"""


def place_of(row):
    page, _, start, last_page, _, end = re.findall(r"\d+", row["url"].partition("?at=")[2])
    return row["document"], Place(*map(int, (page, start, last_page, end)))


def rows_of_acts(labels, passages):
    """The id of the fullest offered row of each labelled act, the fullest acts first."""
    offered = defaultdict(list)
    for row in passages:
        if row["status"] == "proposed":
            offered[row["act_id"]].append(place_of(row))
    found = {}
    for act_id in sorted(offered, key=lambda act_id: (-len(offered[act_id]), offered[act_id])):
        found.setdefault(labels.act_at(offered[act_id]), act_id)
    return {act: act_id for act, act_id in found.items() if act}


def shares(labels, acts, quotes):
    """For each field, the acts with strong evidence in the first five, and those that have any."""
    for field in ("motive", "size", "date"):
        given = [act for act in acts if any(own[field] == 2 for *_, own in labels.of(act))]
        found = {
            act
            for act in given
            for row in quotes
            if (row["act_id"], row["field"]) == (acts[act], field) and int(row["rank"]) <= FIRST
            if labels.at(*place_of(row)).get(act, {}).get(field) == 2
        }
        yield field, f"{len(found)} of {len(given)}"


def report(title, home, labels, passages, quotes):
    with (home / "ranked.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, quotes[0])
        writer.writeheader()
        writer.writerows(quotes)
    scorer = [sys.executable, SHARED / "score_motives.py", "ranked.csv", "passages.csv"]
    keyed = json.loads(subprocess.check_output(scorer, cwd=home))
    print(f"{title}\n  the Romers' quotes: {keyed['found']} of {keyed['acts']}")
    rows = rows_of_acts(labels, passages)
    for name, acts in {
        f"{len(TAX_ACTS)} tax acts": {act: rows.get(act) for act in TAX_ACTS},
        "all acts": rows,
        "the test split": {act: rows[act] for act in rows if crc32(act.encode()) % 3 == 0},
    }.items():
        print(f"  {name}: {dict(shares(labels, acts, quotes))}")


def measure(home):
    labels = Labels()
    with Installation(home, server_url="") as shockbook:
        shockbook.run("import_documents", *labelled(SHARED))
        shockbook.run("extract")
        shockbook.run("export", "passages", "--all", "--output", "passages.csv")
        passages = shockbook.export("passages", "--all")
        report("Shipped weights", home, labels, passages, shockbook.export("quotes", "--all"))
        offered = [row for row in passages if row["status"] == "proposed"]
        eras = {row["act_id"]: era_of(int(row["year"] or row["document_year"])) for row in offered}
        data, unseen = read(labels), []
        for era in sorted(set(eras.values())):
            write(train(data, without=era), home / "weights.json")
            ids = [act_id for act_id in eras if eras[act_id] == era]
            unseen += json.loads(shockbook.python(QUOTES_OF_SOME.format(ids=ids)))
        report("Each era left out", home, labels, passages, unseen)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        measure(Path(folder))
