"""The table above a package's grid, which sets the stated totals against what is coded."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from extraction.lexicon.countries import Country
from extraction.passages import Quote, Quoter
from extraction.spreadsheets.writer import plain_number
from review.coding.grid_forms import amount_name
from review.coding.net_amounts import coded_levels
from review.coding.stated_totals import StatedTotal, evident_whole, parts_of
from review.coding.wording import figure
from review.method.packages import Levels
from review.method.terms import Side, Unit
from review.models.shocks import Shock
from review.screens.stated_steps import caveat, stated_levels


@dataclass(frozen=True)
class TotalLine:
    label: str
    levels: Levels = field(default_factory=dict)
    years: Sequence[str] = ()
    quote: Quote | None = None
    caveat: str = ""
    ticked: bool | None = None
    """Whether this stated total is part of the whole, or None if there is nothing to choose."""
    concludes: bool = False

    @property
    def cells(self) -> list[tuple[str, str, str]]:
        """For each year, the net amount's field, the figure as it is typed and as it is shown."""
        return [
            (amount_name(year), plain_number(self.levels[year]), figure(self.levels[year]))
            if year in self.levels
            else ("", "", "")
            for year in self.years
        ]


class Totals:
    """Where a side is None, it stands for taxes and spending together."""

    def __init__(
        self, stated: list[StatedTotal], country: Country, unit: Unit, currency: str
    ) -> None:
        self._stated, self._unit = stated, unit
        self.paths = [stated_levels(one.costing, country, unit, currency) for one in stated]
        self.offered = {
            side: evident_whole(
                [path for at, path in self._of(side).items() if not stated[at].looks_back(country)]
            )
            for side in (*Side, None)
        }

    def _of(self, side: Side | None) -> dict[int, Levels]:
        return {at: path for at, path in enumerate(self.paths) if self._stated[at].side == side}

    def states(self, side: Side | None) -> bool:
        return any(self._of(side).values())

    @cached_property
    def _quotes(self) -> list[Quote | None]:
        quoter = Quoter(total.passage for total in self._stated if total.passage)
        return [quoter.quotes([one.passage])[0] if one.passage else None for one in self._stated]

    def quotes_for(self, side: Side, whole: Levels) -> list[Quote]:
        """Returns where the parts of `whole` are stated, or else those of the offered total."""
        parts = parts_of(whole, self._of(side)) or parts_of(self.offered[side], self._of(side))
        return list(filter(None, (self._quotes[at] for at in parts)))

    def lines(
        self,
        side: Side | None,
        whole: Levels,
        shocks: list[Shock],
        years: list[str],
        *,
        net: bool,
        editable: bool,
    ) -> list[TotalLine]:
        """`net` says that the difference is coded, and `editable` that `whole` can be changed."""
        paths = self._of(side)
        parts = parts_of(whole, paths)
        lines = [
            TotalLine(
                self._stated[at].name,
                path,
                years,
                self._quotes[at],
                caveat(self._stated[at].costing, path) or ("" if path else "No figure was read."),
                at in parts if editable and path else None,
            )
            for at, path in paths.items()
        ]
        if whole and len(parts) != 1:
            label = "The ticked totals together" if parts else "The total that you gave"
            lines.append(TotalLine(label, whole, years))
        elif editable and not whole:
            advice = (
                "Tick those that add up to the package's total. Beware: one may include another."
                if self.states(side)
                else "No stated total was read. You can give one below."
            )
            lines.append(TotalLine(advice, years=years, concludes=True))
        coded = coded_levels(shocks, whole or years[1:] or years, self._unit)
        unknown = sum(not shock.figures for shock in shocks)
        label = f"Coded on their own{f', and {unknown} of unknown size' if unknown else ''}"
        lines.append(TotalLine(label, coded, years))
        if whole:
            left = {year: whole[year] - coded[year] for year in whole}
            lines.append(
                TotalLine("The net amount" if net else "Difference", left, years, concludes=True)
            )
        return lines
