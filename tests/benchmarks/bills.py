"""The Maine profile on the real bills, and what the builtin proposer learns from `general`.

Run as `python -m tests.benchmarks.bills FOLDER [SEEDS]`, where FOLDER holds pdf/ and text/.
"""

import re
import sys
import tempfile
from collections import Counter
from pathlib import Path
from statistics import fmean

from extraction.parsing.cleaned_text import PageText
from extraction.parsing.cleaning.document import clean
from extraction.parsing.files import read_file
from extraction.profiles.engine import choose, extract
from extraction.profiles.fields import FIELDS
from extraction.profiles.improve.induction.proposer import BUILTIN
from extraction.profiles.improve.loop import NEIGHBOURS, OTHERS, Sample, best_profile, run_cycle
from extraction.profiles.improve.metrics import PageFurniture, Specimen, shared_cover
from extraction.profiles.rules import shipped_profiles

PRINTED = {
    "sponsors": r"(Presented|Cosponsored|Reported)by(Sen|Rep|Pres|Speak)",
    "committee": r"(Reference|Referred)totheCommittee",
}


def read_bills(paths):
    bills = []
    for path in sorted(paths):
        pages = [
            PageText(p.number, p.text, tuple(p.cuts)) for p in read_file(path, path.name).pages
        ]
        cleaned = zip(pages, clean(pages.copy), strict=True)
        bills.append(Specimen(path.name, [PageText(p.number, p.text, c.cuts) for p, c in cleaned]))
    return bills


def originals(bills):
    return [bill for bill in bills if "_" not in bill.name]


def coverage(bills):
    """(found, due) for each field. The id and session must agree with the file's name."""
    found, due = Counter(), Counter()
    for bill in originals(bills):
        profile = choose(shipped_profiles().values(), [page.text for page in bill.pages])
        values = extract(profile, bill.pages).values
        named = {"bill_id": bill.name[:11], "session": bill.name[:3]}
        for field in ("bill_id", "session", "title", "introduced_date", *PRINTED):
            if re.search(PRINTED.get(field, ""), "".join(bill.raw.split())):
                due[field] += 1
                found[field] += field in values and named.get(field) in (None, values[field])
    return {field: (found[field], due[field]) for field in due}


def learn(bills, seed, folder):
    """Five cycles on half of the bills. Returns them, and the half that nothing has seen."""
    seen, unseen = bills[seed % 2 :: 2], bills[1 - seed % 2 :: 2]

    def sampler(chance):
        first, *rest = chance.sample(seen, 1 + NEIGHBOURS + OTHERS)
        return Sample(first, rest)

    start, cycles = shipped_profiles()["general"], []
    for _ in range(5):
        cycles.append(
            run_cycle(
                start=start,
                earlier=cycles,
                seed=seed,
                sampler=sampler,
                proposer=BUILTIN,
                folder=folder,
            )
        )
    return cycles, unseen


def scores(profile, bills):
    cover = shared_cover(bills)
    return [PageFurniture(bill, cover).score(extract(profile, bill.pages)) for bill in bills]


def disagreements(profile, bills):
    """Learned values that are not the Maine profile's, and how many were compared."""
    different, count = [], 0
    for bill in originals(bills):
        truth = extract(shipped_profiles()["maine-bills"], bill.pages).values
        for field, value in extract(profile, bill.pages).values.items():
            count += 1
            if field == "bill_id":
                same = int(value.split()[-1]) == int(truth[field][-4:])
            elif FIELDS[field].many:
                same = set(value) <= set(truth.get(field, ()))
            else:
                same = value == truth.get(field)
            different += [] if same else [(bill.name, field, value)]
    return different, count


def means(rows):
    return " / ".join(f"{fmean(column):.2f}" for column in zip(*rows, strict=True))


def main(folder, seeds="5"):
    bills = read_bills(Path(folder).glob("*/*"))
    for field, (found, due) in coverage(bills).items():
        print(f"{field}: {found} of {due}")
    general, maine = shipped_profiles()["general"], shipped_profiles()["maine-bills"]
    print("fields / cleanliness / confidence on the originals")
    for profile in (general, maine):
        print(f"{profile.name}: {means(scores(profile, originals(bills)))}")
    for seed in range(int(seeds)):
        with tempfile.TemporaryDirectory() as scratch:
            cycles, unseen = learn(bills, seed, Path(scratch))
        learned = best_profile(general, cycles)
        before, after = scores(general, unseen), scores(learned, unseen)
        pairs = list(zip(before, after, strict=True))
        worse = sum(any(new < old for old, new in zip(*pair, strict=True)) for pair in pairs)
        different, count = disagreements(learned, unseen)
        print(
            f"seed {seed}: {sum(c.accepted for c in cycles)} of 5 accepted; {len(unseen)} unseen: "
            f"{means(before)} to {means(after)}, {sum(a != b for a, b in pairs) - worse} better, "
            f"{worse} worse; {count - len(different)} of {count} values agree with {maine.name}"
        )
        for row in different:
            print("  differs:", *row)
        for cycle in cycles:
            if not cycle.accepted:
                print(f"  cycle {cycle.iteration}: {cycle.reason}")


if __name__ == "__main__":
    main(*sys.argv[1:])
