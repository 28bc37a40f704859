"""How often real quotes are located, and falsified ones refused, in the Economic Reports.

python -m tests.benchmarks.grounding
"""

import json
import random
import re
from collections import Counter
from functools import cache

from extraction.grounding.align import Grounder
from extraction.parsing.cleaned_text import PageText
from tests.benchmarks.cost import REPORTS

HARMLESS = {
    "as keyed": (r"^", ""),
    "an OCR slip": (r"(?<=[a-z]{2})e(?=[a-z]{2})", "c"),
    "an ellipsis": (r"(?<=[a-z]{4} )(?:[a-z]+ ){4}(?=[a-z]{4})", "... "),
}
FALSE = {
    "another digit": (r"\d", lambda found: str((int(found[0]) + 1) % 10)),
    "million for billion": (r"billion", "million"),
    "the opposite direction": (
        r"\b(in|de)(?=creas)",
        lambda found: "de" if found[0] == "in" else "in",
    ),
    "an added not": (r"\b(was|is|will|were)\b", r"\1 not"),
    "a dropped not": (r" not\b", ""),
    "an invented ending": (r"(?: \S+){6}$", " and the surtax was repealed for all farmers"),
}


@cache
def pages_of(name):
    texts = (REPORTS / name).read_text().split("\f")
    return [PageText(number, text) for number, text in enumerate(texts, 1)]


def keyed_quotes():
    keys = REPORTS.parents[1] / "keys"
    for act in json.loads((keys / "erp_acts.json").read_text()):
        yield from ((each["file"], each["page"], each["quote"]) for each in act["evidence"])
    for row in map(json.loads, (keys / "erp_passages.jsonl").read_text().splitlines()):
        yield row["file"], row["page"], row["text"]


def main():
    chance, tried, located = random.Random(1), Counter(), Counter()
    for name, page, quote in keyed_quotes():
        grounder = Grounder(pages_of(name)[max(page - 3, 0) : page + 2])
        for change, (pattern, new) in (HARMLESS | FALSE).items():
            if places := list(re.finditer(pattern, quote)):
                at = chance.choice(places)
                middle = new(at) if callable(new) else at.expand(new)
                tried[change] += 1
                located[change] += bool(
                    grounder.locate(quote[: at.start()] + middle + quote[at.end() :])
                )
    for change in HARMLESS | FALSE:
        print(f"{change:<24} {located[change]:>4} of {tried[change]} located")


if __name__ == "__main__":
    main()
