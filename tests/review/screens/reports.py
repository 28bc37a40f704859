"""Small invented reports for the tests of the desk and the reader."""

import pymupdf
from django.core.management import call_command

from tests.factories import make_document, make_run, mention

MARKUP = '<img src=x onerror="alert(1)"><b>&amp;'
HARBOUR, SALT, WOOL = "Harbour Duty Act of 1961", "Salt Tax Act of 1962", "Wool Levy Act of 1963"
TEA, RUM, INK = "Tea Duty Act of 1965", "Rum Excise Act of 1964", "Ink Stamp Act of 1963"
TEA_DOUBTS = ["The tea duty fell in June.", "Grocers passed the cut on."]
FULL_TITLE = "Economic Growth and Tax Relief Reconciliation Act of 2001"
CLUSTER = [("EGTRRA", None), (FULL_TITLE, 2001), ("Economic Growth Act of 2001", 2001)]
LAMP = "The lamp oil duty was halved in May."
PAGES = [
    f"The {HARBOUR} cut dues by 4 percent. Shipping recovered.\n\n{LAMP} Nobody objected.",
    f"The {HARBOUR} also ended the pilot fee. Ministers had first proposed a deeper cut.",
    f"The {SALT} raised the rate to 9 percent. The {WOOL} added 2 million to receipts.",
]


def three_acts(corpus):
    """Harbour, with two passages and some context, then Salt and Wool."""
    document = make_document(corpus, *PAGES, year=1963)
    harbour = f"The {HARBOUR} cut dues by 4 percent.", f"The {HARBOUR} also ended the pilot fee."
    make_run(
        document,
        mention(HARBOUR, 1961, *harbour, reasoning="It gives a rate.", votes=3, samples=3),
        mention(HARBOUR, 1961, "Ministers had first proposed a deeper cut.", set_aside="proposal"),
        mention(SALT, 1962, f"The {SALT} raised the rate to 9 percent.", confidence=0.55),
        mention(WOOL, 1963, f"The {WOOL} added 2 million to receipts.", confidence=0.99),
    )
    return list(corpus.acts.order_by("year"))


def doubtful_acts(corpus):
    """Three doubtful acts, best first, and an old law that is only looked back on.

    The best has two doubtful passages, and a proposal and a retrospect as its context.
    """
    found = [
        mention(TEA, 1965, *TEA_DOUBTS, confidence=0.45, set_aside="doubtful"),
        mention(TEA, 1965, "A deeper cut in tea was proposed.", set_aside="proposal"),
        mention(TEA, 1965, "Tea was cheap in those days.", set_aside="retrospective"),
        mention(TEA, 1965, TEA_DOUBTS[0], set_aside="contents"),
        mention(TEA, 1965, TEA_DOUBTS[0], set_aside="contents"),
        mention(RUM, 1964, "Rum paid more.", confidence=0.3, set_aside="doubtful"),
        mention(INK, 1963, "Ink paid less.", confidence=0.2, set_aside="doubtful"),
        mention(INK, 1963, "A free ink bill was urged.", confidence=0.99, set_aside="proposal"),
        mention("Window Act of 1851", 1851, "Windows were once taxed.", set_aside="retrospective"),
    ]
    quotes = dict.fromkeys(quote for one in found for quote in one.passages)
    make_run(make_document(corpus, *quotes), *found)
    return [corpus.acts.get(name=name) for name in (TEA, RUM, INK)]


def listed_apart(corpus, *titles):
    """An undecided act for each name and year, as if filing had left them apart."""
    return [corpus.acts.create(name=name, year=year) for name, year in titles]


def many_acts(corpus, count, first_year=1900, passages=1):
    """One act a year, in that order."""
    found = []
    for year in range(first_year, first_year + count):
        name = f"Finance Act of {year}"
        quotes = [f"The {name} cut duty {n} by half." for n in range(passages)]
        found.append(mention(name, year, *quotes))
    document = make_document(corpus, *(q for one in found for q in one.passages), year=first_year)
    make_run(document, *found)
    return list(corpus.acts.filter(year__gte=first_year).order_by("year")[:count])


def write_pdf(path, *pages):
    """Each page is its lines of print."""
    with pymupdf.open() as pdf:
        for lines in pages:
            pdf.new_page().insert_text((72, 400), "\n".join(lines), fontsize=11)
        pdf.save(path)
    return path


def import_pdf(corpus, folder, *pages):
    call_command("import_documents", write_pdf(folder / "report_1963.pdf", *pages))
    return corpus.documents.get(name="report_1963.pdf")
