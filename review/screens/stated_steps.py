"""What the extractor read of a measure, offered for a coder to confirm."""

import re
from dataclasses import dataclass
from typing import Any

from extraction.costings import Costing
from extraction.lexicon.countries import Country
from extraction.passages import Quote
from extraction.spreadsheets.writer import plain_number
from review.acts.evidence import Citation
from review.coding.citations import CitedSource
from review.coding.package_status import Row, direction_of
from review.coding.wording import costing_in_words
from review.method.packages import FULL_YEAR, Levels, levels, spell_path, steps
from review.method.terms import Basis, Instrument, Move, Question, Unit
from review.models import Act

MOST_SOURCES = 3
"""The pages of a measure's evidence that a shock from the grid cites."""


@dataclass(frozen=True)
class Cell:
    """A year's field, with the level that the document states for that year."""

    name: str
    label: str
    value: str
    stated: str


def stated_levels(costing: Costing | None, country: Country, unit: Unit, currency: str) -> Levels:
    """Returns nothing for figures in another currency, as they cannot join the series."""
    if costing is None or (currency and costing.currency not in ("", currency)):
        return {}
    return levels(costing, country, unit)


def caveat(costing: Costing | None, stated: Levels) -> str:
    """Returns the stated figures in words, unless the columns show them all for what they are."""
    if costing is None:
        return ""
    is_full_year = [one.period for one in costing.yields] == [""]
    shown = is_full_year if FULL_YEAR in stated else len(stated) == len(costing.yields)
    return "" if stated and shown else f"Stated in {costing_in_words(costing)}."


def offered_row(act: Act, stated: Levels) -> Row:
    amounts = steps(stated)
    return Row("", act.instrument, direction_of(amounts) or act.direction or 0, amounts)


def _figures_printed(quote: Quote, costing: Costing | None) -> int:
    """Counts the costing's figures that a quote prints, in whatever unit."""

    def digits(number: str) -> str:
        return re.sub(r"\D", "", number).strip("0")

    stated = {digits(f"{one.amount:f}") for one in costing.yields} - {""} if costing else set()
    return len(stated & set(map(digits, re.findall(r"\d[\d,.]*", quote.text))))


def figures_first(cited: list[Citation], costing: Costing | None) -> list[Quote]:
    """Returns the evidence that a measure's shocks cite, first that with most of its figures."""
    quotes = [one.quote for one in cited if one.counts]
    return sorted(quotes, key=lambda one: -_figures_printed(one, costing))[:MOST_SOURCES]


def source_at(quote: Quote, *, of_size: bool) -> CitedSource:
    source = {"document": quote.document.key, "page": quote.page, "at": str(quote.anchor)}
    return source | {"answers": Question.SIZE.value} if of_size else source


def sources_of(cited: list[Citation], costing: Costing | None) -> list[CitedSource]:
    """Cites a measure's evidence. The passage that states its costing is the size's source."""
    return [
        source_at(quote, of_size=not rank and _figures_printed(quote, costing) > 0)
        for rank, quote in enumerate(figures_first(cited, costing))
    ]


def initial_of_stated(act: Act, stated: Levels, unit: Unit) -> dict[str, Any]:
    """Returns what the act's own form starts with: a full year's figure, or the stated path."""
    row = offered_row(act, stated)
    instrument = Instrument(row.instrument or Instrument.UNSPECIFIED_TAX)
    initial = {
        "instrument": instrument.value,
        "change": str(Move.of(instrument, row.direction) or ""),
    }
    if size := stated.get(FULL_YEAR):
        initial |= {"figures": plain_number(abs(size)), "unit": unit.value}
    elif row.amounts:
        path = {year: row.direction * level + 0 for year, level in stated.items()}
        initial |= {
            "figures": spell_path(path),
            "unit": unit.value,
            "basis": Basis.FISCAL_YEAR.value,
        }
    return initial
