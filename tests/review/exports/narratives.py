"""An invented report, and shocks that quote it."""

from selectolax.lexbor import LexborHTMLParser

from extraction.passages import Anchor
from review.coding.decisions import save_shock
from review.exports.appendix import appendix
from review.models.shocks import Shock
from review.series.current import Dataset
from tests.factories import make_document, place_of

WHY = "The cut is meant to raise growth; it is no answer to a “slump” (of any kind)."
HOW_MUCH = "It will cost $18.4 billion a year."
WHEN = "The bill was signed on 26 February 1964."


def report(corpus, *more):
    """Its second page is printed as 66, and the others have no printed number."""
    pages = "Contents", f"We propose it. {WHY}\n{HOW_MUCH}", WHEN, *more
    document = make_document(corpus, *pages, year=1964, name="message.txt")
    document.pages.filter(number=2).update(label="66")
    return document


def quoting(document, words, answers=""):
    place = place_of(document, words)
    source = {"document": document.key, "page": place.page, "at": str(Anchor(place, 1, 1))}
    return source | {"answers": answers} if answers else source


def well_sourced(document):
    answers = {"motive": WHY, "size": HOW_MUCH, "date": WHEN}
    return [quoting(document, words, question) for question, words in answers.items()]


def save(act, by, **fields):
    cut = {
        "date_signed": "1964-02-26",
        "date_effective": "1964-04-01",
        "direction": -1,
        "figures": "18.4",
        "currency": "USD",
        "motivation": "long_run",
    }
    save_shock(act=act, shock=Shock(**cut | fields), by=by)


def page_of(corpus):
    return LexborHTMLParser(appendix(Dataset(corpus)))


def words(node):
    return " ".join(node.text(separator=" ").split())


def under(exhibit):
    """The words under each of an exhibit's labels."""
    parts = (words(part.css_first("dt, h4")) for part in exhibit.css("dl > div, .evidence"))
    texts = (" ".join(part.text().split()) for part in exhibit.css("dl > div, .evidence"))
    return {
        label: text.removeprefix(label).strip() for label, text in zip(parts, texts, strict=True)
    }
