"""What the extractor read of a measure, offered for a coder to confirm."""

import re
from dataclasses import dataclass
from typing import Any

from django.http import QueryDict

from extraction.costings import Costing
from extraction.lexicon.countries import Country
from extraction.passages import Quote
from extraction.spreadsheets.writer import plain_number
from review.coding.citations import CitedSource
from review.coding.grid_forms import amount_name, values_of
from review.coding.inheritance import Defaults, handed_down
from review.coding.package_status import Row, direction_of
from review.coding.wording import costing_in_words, figure
from review.method.packages import FULL_YEAR, Levels, levels, steps, year_label
from review.method.terms import Instrument, Move, Unit
from review.models import Act


@dataclass(frozen=True)
class Cell:
    """A year's field, with the level that the document states for that year."""

    name: str
    label: str
    value: str
    stated: str
    takes_effect: str = ""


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


def figures_first(quotes: list[Quote], costing: Costing | None) -> list[Quote]:
    """Puts first the quotes that print most of a costing's figures, in whatever unit."""

    def digits(number: str) -> str:
        return re.sub(r"\D", "", number).strip("0")

    stated = {digits(f"{one.amount:f}") for one in costing.yields} - {""} if costing else set()
    return sorted(
        quotes, key=lambda one: len(stated - set(map(digits, re.findall(r"\d[\d,.]*", one.text))))
    )


def sources_of(quotes: list[Quote]) -> list[CitedSource]:
    return [
        {"document": one.document.key, "page": one.page, "at": str(one.anchor)} for one in quotes
    ]


def initial_of_stated(act: Act, stated: Levels, unit: Unit) -> dict[str, Any]:
    """Returns what the act's own form starts with. A path is offered apart, as `StatedPath`."""
    row = offered_row(act, stated)
    instrument = Instrument(row.instrument or Instrument.UNSPECIFIED_TAX)
    initial = {
        "instrument": instrument.value,
        "change": str(Move.of(instrument, row.direction) or ""),
    }
    if size := stated.get(FULL_YEAR):
        initial |= {"figures": plain_number(abs(size)), "unit": unit.value}
    return initial


class StatedPath:
    """A path over fiscal years on the act's own screen, as offered or as `typed` since."""

    def __init__(
        self, act: Act, stated: Levels, defaults: Defaults, typed: QueryDict | None = None
    ) -> None:
        self.values = values_of(offered_row(act, stated))
        if typed:
            names = (*self.values, *map(amount_name, stated))
            self.values = {name: typed.get(f"{act.pk}-{name}", "") for name in names}
        self.cells = [
            Cell(
                amount_name(year),
                year_label(year),
                self.values.get(amount_name(year), ""),
                figure(level),
                handed_down(defaults, year)["date_effective"],
            )
            for year, level in stated.items()
        ]
