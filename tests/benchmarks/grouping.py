"""How grouping and the "Same act?" offers scale, on invented acts."""

import random
import time
from dataclasses import replace

from extraction.grouping.possible_duplicates import Listed, lookalikes
from extraction.grouping.resolve import MentionRecord, group
from extraction.parsing.cleaned_text import Place


def invented(acts, years):
    """Each act in full, reordered, undated, shortened, by number, described and looked back on."""
    chance = random.Random(acts)

    def word():
        return "".join(chance.choice("bdgkmprstw") + chance.choice("aiu") for _ in range(4)).title()

    records = []
    for number in range(acts):
        year, first, second = 1950 + number % years, word(), word()
        title, law = f"{first} {second} Tax Relief Act", f"Public Law {year - 1900}-{number}"
        ways = [
            (f"{title} of {year}", year, {"aliases": (law,)}),
            (f"{title} of {year}", year, {"offered": False, "document_year": year + 9}),
            (f"{year} {title}", year, {}),
            (title, None, {}),
            (f"{second} Tax Relief Act", year, {}),
            (f"{first} {second} Tax Reliet Act of {year}", year, {}),
            (law, None, {}),
            (f"{year} {first} {second} tax cut", year, {"named": False}),
        ]
        for name, told, more in ways:
            at = len(records)
            plain = MentionRecord(
                *(at, name, told, True, (), ("income_tax",), "", True, 0.8, str(year), year + 1),
                places=(Place(at, 0, at, 90),),
            )
            records.append(replace(plain, **more))
    return records


def main():
    for acts, years in ((1250, 60), (5000, 60), (5000, 1)):
        records = invented(acts, years)
        start = time.process_time()
        groups = group(records, "US")
        print(
            f"{len(records):,} mentions of {acts:,} acts over {years} years: "
            f"{len(groups):,} groups in {time.process_time() - start:.1f} s of CPU"
        )
    listed = [Listed(str(g.members[0]), g.name, g.year, (), ("income_tax",)) for g in groups[:301]]
    start = time.process_time()
    for act in listed:
        lookalikes(act, listed)
    print(f"Lookalikes among 300 acts: {(time.process_time() - start) / 0.301:.1f} ms of CPU")


if __name__ == "__main__":
    main()
