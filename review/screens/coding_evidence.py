"""Quotes as the coding screen shows them, each with the buttons that fill the form from it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from extraction.lexicon.amounts import amounts
from extraction.lexicon.countries import load_country, load_language
from extraction.passages import Quote
from extraction.spreadsheets.periods import LooseDate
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
    act: Act | None = None
    """The act that is being coded, if the quote is to have buttons."""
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
    def short_label(self) -> tuple[str, str]:
        """Its document's year and its page, for the margin."""
        return str(self.quote.document.year or ""), self.label.rpartition(", ")[2]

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
        found = (offers for figure in self._figures for offers in self._offers(figure))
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

    def _offers(self, figure: Figure) -> Iterator[Offers]:
        kind, value, text = figure.kind, figure.value, self.quote.text[figure.start : figure.end]
        question = Question.DATE if kind == "date" else Question.SIZE
        if not value:
            yield Offers(question, kind, text, caveat="is damaged or a range: read it on the page")
        elif kind == "amount" and (printed := self._foreign(figure)):
            yield Offers(question, kind, text, (Offer(text, "figures", printed),))
        elif kind in ("amount", "cell"):
            millions = plain_number(1000 * Decimal(value)) if kind == "amount" else ""
            yield Offers(question, kind, text, (Offer(text, "figures", value),), millions=millions)
        elif kind == "rate":
            yield Offers(question, kind, text, _buttons(kind, value), unit=figure.unit)
        elif not value.startswith("--"):
            yield Offers(question, kind, text, _buttons(kind, _spelt(value)))
        elif years := self._likely_years(month=int(value[2:4])):
            for year in years:
                if day := _spelt(f"{year}{value[1:]}"):
                    yield Offers(question, kind, text, _buttons(kind, day), f"if in {year}")
        else:
            yield Offers(question, kind, text, caveat="has no year")

    def _foreign(self, figure: Figure) -> str:
        """Returns a sum in another country's currency as printed, for the form to check."""
        local = load_country(self.act.corpus.country).currency if self.act else ""
        amount = next(one for one in amounts(self.quote.text) if one.start == figure.start)
        if not local or amount.currency(local) == local:
            return ""
        text = self.quote.text[figure.start : figure.end]
        return text if amount.sign in text else f"{text} {amount.sign}"

    def _likely_years(self, month: int) -> list[int]:
        """Returns the act's year and the document's: a January report may mean either January."""
        document, year = self.quote.document, self.act and self.act.year
        if year and document.year and document.year > year and month > (document.month or 1):
            return [year]
        return sorted({one for one in (year, document.year) if one})


def _buttons(kind: str, value: str) -> tuple[Offer, ...]:
    return tuple(Offer(*target, value) for target in _TARGETS[kind])


def _spelt(iso: str) -> str:
    """Returns a date as it is stored, or "" for 29 February in a year that has none."""
    try:
        return str(LooseDate.from_iso(iso))
    except ValueError:
        return ""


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
        return [OfferedQuote(quote, act, question) for quote in quotes]

    return [QuoteList(one, one.label, offered(one, ranked[one]), whole) for one in Question]


def own_passages(act: Act, *, whole: bool = False) -> QuoteList:
    """Lists the act's evidence, and then its context."""
    cited = sorted(citations([act])[act.pk], key=lambda citation: not citation.counts)
    quotes = [OfferedQuote(one.quote, act, reason=one.reason) for one in cited]
    return QuoteList(PASSAGES, "The act's own passages", quotes, whole)
