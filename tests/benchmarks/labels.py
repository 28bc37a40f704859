"""How far the labelled sentences agree with their second labels, and with `builtin`."""

from collections import Counter
from pathlib import Path

from extraction.grounding.align import overlaps
from review.agreement.kappa import Agreement
from tests.reports import extract, labelled

SHARED = Path(__file__).resolve().parents[3] / "shared"


def main():
    reports = labelled(SHARED)
    rows = [row for some in reports.values() for row in some]
    print(len(rows), "labels:", dict(Counter(row["label"] for row in rows).most_common()))
    twice = [(row["label"], row["second_label"]) for row in rows if row["second_label"]]
    enacted = [(first == "enacted", second == "enacted") for first, second in twice]
    for name, pairs in (("the label", twice), ("enacted or not", enacted)):
        same = Agreement.of(pairs)
        print(f"{name}: {same.agreed} of {same.count} agree, kappa {same.kappa:.2f}")
    sentences = Counter()
    for path, some in reports.items():
        quoted = {p.place for *_, m in extract(path) if not m.set_aside for p in m.passages}
        for row in some:
            offered = any(overlaps(row["place"], place) for place in quoted)
            sentences[row["label"] == "enacted", offered] += float(row["weight"])
    right = sentences[True, True]
    print(f"precision {right / (right + sentences[False, True]):.2f}")
    print(f"recall {right / (right + sentences[True, False]):.2f}")


if __name__ == "__main__":
    main()
