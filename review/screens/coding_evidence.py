"""Quotes as the coding screen shows them, each with the buttons that fill the form from it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from extraction.lexicon.countries import load_language
from extraction.passages import Quote
from extraction.spreadsheets.writer import plain_number
from review.acts.evidence import citations
from review.coding.citations import page_label, page_token
from review.coding.figures import Figure, cells, figures
from review.coding.tax_rates import tax_rates
from review.method.terms import Motivation, Question
from review.models import Act
from review.quotes.choosing import FIRST
from review.quotes.lists import QuoteLists

PASSAGES = "passages"
"""Stands for the act's own passages, where a question would."""

# The label of each button, and the field that it fills.
_TARGETS = {
    "rate": (("rate before", "rate_before"), ("rate after", "rate_after")),
    "date": (
        ("announced", "date_announced"),
        ("signed", "date_signed"),
        ("takes effect", "date_effective"),
    ),
}


@dataclass(frozen=True)
class Offer:
    """A button that puts a value into a field of the coding form."""

    label: str
    field: str
    value: str
    note: str = ""
    """What the value assumes, for the shock's note."""


@dataclass(frozen=True)
class Offers:
    """The buttons for a motive, or for one figure. Each cites the quote for `question`."""

    question: Question
    kind: str
    text: str = ""
    buttons: tuple[Offer, ...] = ()
    caveat: str = ""
    millions: str = ""
    unit: str = ""


_MOTIVES = Offers(
    Question.MOTIVE,
    "motive",
    buttons=tuple(
        Offer(one.label, "motivation", one.value) for one in Motivation if one.exogenous is not None
    ),
)


@dataclass
class OfferedQuote:
    quote: Quote
    year: int | None
    """The year that a day and month are taken to be in, if not the document's."""
    question: str = ""
    """That of the list which it is in, if any."""
    hits: Sequence[tuple[int, int]] = ()
    """The ranges of its text that match a search."""
    reason: str = ""
    """Why it was set aside, if it is the act's context."""

    @property
    def label(self) -> str:
        return page_label(self.quote.document, self.quote.page, self.quote.page_label)

    @property
    def token(self) -> str:
        return page_token(self.quote.document, self.quote.page, self.quote.anchor)

    @cached_property
    def _figures(self) -> list[Figure]:
        text, language = self.quote.text, load_language(self.quote.document.language or "en")
        found = figures(text, language.months)
        rates = tax_rates(text, found, language)
        usable = [one for one in found if one.kind != "rate" or one in rates]
        if not any(one.kind == "amount" for one in found):
            usable += cells(text, found)
        return sorted(usable, key=lambda one: one.start)

    @property
    def pieces(self) -> Iterator[tuple[str, bool]]:
        """Yields its text in stretches, and whether each is a search's match or else a figure."""
        position, text = 0, self.quote.text
        for start, end in self.hits or [(one.start, one.end) for one in self._figures]:
            yield text[position:start], False
            yield text[start:end], True
            position = end
        yield text[position:], False

    @cached_property
    def offers(self) -> list[Offers]:
        """Its buttons, beginning with those that answer its list's question."""
        year = self.year or self.quote.document.year
        found = (_offers(self.quote.text[one.start : one.end], one, year) for one in self._figures)
        return sorted(
            dict.fromkeys((_MOTIVES, *found)),
            key=lambda one: (
                one.question != self.question,
                list(Question).index(one.question),
                one.kind == "rate",
            ),
        )

    @property
    def dates(self) -> str:
        """The days that it gives, by which the form knows whether it still supports a date."""
        days = (one.buttons[0].value for one in self.offers if one.kind == "date" and one.buttons)
        return " ".join(days)


def _offers(text: str, figure: Figure, year: int | None) -> Offers:
    kind, value, caveat = figure.kind, figure.value, ""
    question = Question.DATE if kind == "date" else Question.SIZE
    if not value:
        return Offers(question, kind, text, caveat="is damaged or a range: read it on the page")
    if kind in ("amount", "cell"):
        millions = plain_number(1000 * Decimal(value)) if kind == "amount" else ""
        return Offers(question, kind, text, (Offer(text, "figures", value),), millions=millions)
    if value.startswith("--"):
        if not year:
            return Offers(question, kind, text, caveat="has no year")
        value, caveat = f"{year}{value[1:]}", f"if in {year}"
    elif kind == "date" and value.count("-") == 1:
        buttons = tuple(
            Offer(label, field, f"{value}-01", f"{label.capitalize()}: {text}, day not given.")
            for label, field in _TARGETS[kind]
        )
        return Offers(question, kind, text, buttons, "if on the 1st")
    buttons = tuple(Offer(*target, value) for target in _TARGETS[kind])
    return Offers(question, kind, text, buttons, caveat, unit=figure.unit)


@dataclass(frozen=True)
class QuoteList:
    name: str
    title: str
    quotes: list[OfferedQuote]
    whole: bool = False

    @property
    def shown(self) -> list[OfferedQuote]:
        return self.quotes if self.whole else self.quotes[:FIRST]

    @property
    def rest(self) -> list[OfferedQuote]:
        return self.quotes[len(self.shown) :]


def question_lists(act: Act, ranked: QuoteLists, *, whole: bool = False) -> list[QuoteList]:
    def offered(question: Question, quotes: Iterable[Quote]) -> list[OfferedQuote]:
        return [OfferedQuote(quote, act.year, question) for quote in quotes]

    return [QuoteList(one, one.label, offered(one, ranked[one]), whole) for one in Question]


def own_passages(act: Act, *, whole: bool = False) -> QuoteList:
    """Lists the act's evidence, and then its context."""
    cited = sorted(citations([act])[act.pk], key=lambda citation: not citation.counts)
    quotes = [OfferedQuote(one.quote, act.year, reason=one.reason) for one in cited]
    return QuoteList(PASSAGES, "The act's own passages", quotes, whole)
