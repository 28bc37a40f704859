"""An act's evidence and context, with the figures in them ready for the coding form."""

from dataclasses import dataclass
from decimal import Decimal

from extraction.lexicon.countries import load_language
from extraction.spreadsheets.writer import plain_number
from review.acts.evidence import Citation, citations
from review.coding.citations import page_label, page_token
from review.coding.figures import Figure, figures
from review.models import Act

# The label of each button, and the field that it fills.
_TARGETS = {
    "amount": (("add to size", "figures"), ("subtract", "figures")),
    "rate": (("rate before", "rate_before"), ("rate after", "rate_after")),
    "date": (
        ("announced", "date_announced"),
        ("signed", "date_signed"),
        ("takes effect", "date_effective"),
    ),
}


@dataclass(frozen=True)
class Offer:
    """A button that puts a figure into a field of the coding form."""

    label: str
    field: str
    value: str
    millions: str = ""
    sign: str = ""


@dataclass(frozen=True)
class Piece:
    """A stretch of a passage: a figure, or the words between two."""

    text: str
    figure: Figure | None = None
    offers: tuple[Offer, ...] = ()
    caveat: str = ""


@dataclass(frozen=True)
class EvidenceWithFigures:
    citation: Citation
    pieces: list[Piece]

    @property
    def figures(self) -> list[Piece]:
        return [piece for piece in self.pieces if piece.figure]

    @property
    def label(self) -> str:
        quote = self.citation.quote
        return page_label(quote.document, quote.page, quote.page_label)

    @property
    def token(self) -> str:
        quote = self.citation.quote
        return page_token(quote.document, quote.page, quote.anchor)


def evidence_with_figures(act: Act) -> list[EvidenceWithFigures]:
    """Returns the act's evidence and then its context, with their figures marked.

    Context is included because the motive is often in a proposal, and the size in a later report.
    """
    cited = sorted(citations([act])[act.pk], key=lambda citation: not citation.counts)
    return [EvidenceWithFigures(citation, _pieces(citation, act)) for citation in cited]


def _pieces(citation: Citation, act: Act) -> list[Piece]:
    text, document = citation.quote.text, citation.quote.document
    pieces, position = [], 0
    for figure in figures(text, load_language(document.language or "en").months):
        pieces.append(Piece(text[position : figure.start]))
        pieces.append(_offered(text[figure.start : figure.end], figure, act.year or document.year))
        position = figure.end
    return [*pieces, Piece(text[position:])]


def _offered(text: str, figure: Figure, year: int | None) -> Piece:
    value, caveat = figure.value, ""
    if not value:
        return Piece(text, figure, caveat="Damaged or a range: read it on the page.")
    if value.startswith("--"):
        value, caveat = f"{year}{value[1:]}", f"if in {year}:"
    if figure.kind == "amount":
        millions = plain_number(1000 * Decimal(value))
        offers = (
            Offer(*to, value, millions, sign)
            for to, sign in zip(_TARGETS["amount"], "+-", strict=True)
        )
    else:
        offers = (Offer(*to, value) for to in _TARGETS[figure.kind])
    return Piece(text, figure, tuple(offers), caveat)
