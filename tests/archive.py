"""A seeded archive of invented reports, of any size, for fault tests and benchmarks."""

import random
import textwrap

import pymupdf

FIRST_YEAR, YEARS = 1950, 70
PAGE_CHARACTERS = 2900
SYLLABLES = [c + v + end for c in "bdfgklmnprstv" for v in "aeiou" for end in ("", "l", "n", "r")]
KINDS = ["Revenue Act", "Tax Reduction Act", "Tax Reform Act", "Excise Tax Act", "Tax Relief Act"]
TAXES = ["income tax", "corporate income tax", "payroll tax", "excise tax", "estate tax"]
SUBJECTS = [
    "Output in manufacturing", "Employment outside farming", "The price of imported fuel",
    "Investment in new plant", "Household saving", "The value of exports", "Construction of homes",
    "Credit extended by banks", "Productivity in the mines", "The stock of unsold goods",
]  # fmt: skip
MOVES = ["rose by", "fell by", "edged up by", "was lower by", "recovered by"]
CAUSES = [
    "as orders from abroad returned", "after a poor harvest in the south",
    "while interest rates stayed low", "because firms had run down their inventories",
    "though wages grew only slowly", "in spite of a long strike at the ports",
]  # fmt: skip
FISCAL_PROSE = [
    "Receipts from the {tax} were {n} percent above the estimate in the budget.",
    "Economists differ on how far the {tax} bears on saving and on hours of work.",
    "Federal spending took {n} percent of output, and the deficit narrowed a little.",
]
EVIDENCE = [
    "The {act}, signed in March, reduced the {tax} by ${n} billion a year.",
    "Under the {act}, the rate of the {tax} was lowered by {n} percent on July 1.",
    "The {act} raised the {tax} on higher incomes, adding ${n} billion to receipts.",
]


def write_archive(folder, *, documents, pages, acts, pdf=False, seed=0):
    """Each act has two passages in one report, and one in the next if that is recent enough."""
    rng = random.Random(seed)
    folder.mkdir(parents=True, exist_ok=True)
    years = [
        FIRST_YEAR + 1 + index * YEARS // max(documents, YEARS // 2) for index in range(documents)
    ]
    evidence = [[[] for _ in range(pages)] for _ in years]
    for number in range(acts):
        index = number % documents
        words = ("".join(rng.choices(SYLLABLES, k=3)).capitalize() for _ in range(2))
        act = f"{' '.join(words)} {rng.choice(KINDS)} of {years[index] - 1}"
        later = (
            index + 1 if index + 1 < documents and years[index + 1] - years[index] < 2 else index
        )
        for at, pattern in zip((index, index, later), EVIDENCE, strict=True):
            rng.choice(evidence[at]).append(_filled(rng, pattern, act=act))
    for index, year in enumerate(years):
        texts = [_page(rng, year, n, sentences) for n, sentences in enumerate(evidence[index], 1)]
        path = folder / f"economic_report_{year}_part_{index:03}.{'pdf' if pdf else 'txt'}"
        path.write_bytes(_typeset(texts) if pdf else "\f".join(texts).encode())
    return folder


def _filled(rng, pattern, **words):
    return pattern.format(tax=rng.choice(TAXES), n=rng.randint(2, 19), **words)


def _sentence(rng):
    if rng.random() < 0.12:
        return _filled(rng, rng.choice(FISCAL_PROSE))
    size = f"{rng.uniform(0.1, 9.9):.1f} percent"
    return f"{rng.choice(SUBJECTS)} {rng.choice(MOVES)} {size} {rng.choice(CAUSES)}."


def _page(rng, year, number, evidence):
    paragraphs = [f"{sentence} {_sentence(rng)}" for sentence in evidence]
    while sum(map(len, paragraphs)) < PAGE_CHARACTERS:
        paragraphs.append(" ".join(_sentence(rng) for _ in range(5)))
    rng.shuffle(paragraphs)
    body = "\n\n".join(textwrap.fill(paragraph, 95) for paragraph in paragraphs)
    return f"Economic Report {year} (invented)\n\n{body}\n\n{number}"


def _typeset(texts):
    with pymupdf.open() as document:
        for text in texts:
            document.new_page().insert_text((60, 60), text, fontsize=10, fontname="tiro")
        return document.tobytes(deflate=True, no_new_id=True)
