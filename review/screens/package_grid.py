"""The grid on which one person codes a whole package, as saved or as typed since."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

from django.http import QueryDict

from extraction.lexicon.countries import load_country
from extraction.passages import Quote
from extraction.spreadsheets.writer import plain_number
from review.acts.evidence import Citation, citations
from review.coding import net_amounts
from review.coding.citations import CitedSource, page_label
from review.coding.decisions import usual_currency
from review.coding.grid_forms import HOWS, DefaultsForm, RowForm, amount_name, values_of
from review.coding.inheritance import Defaults, handed_down
from review.coding.package_decisions import CHANGED_SINCE, DEFAULTS, GridEdit, RowEdit
from review.coding.package_status import ELSEWHERE, NETTED, OWN, PackageStatus, Row, digest
from review.coding.stated_totals import stated_totals
from review.coding.status import CodingState, CodingStatus
from review.coding.wording import figure, headline, largest_figure
from review.method.packages import ASSUMED_MONTH, FULL_YEAR, Levels, peak, year_label
from review.method.terms import Instrument, Motivation, NoShock, Side, Unit
from review.method.timing import first_day
from review.models import Act, Decision
from review.models.shocks import Shock
from review.screens.package_totals import TotalLine, Totals
from review.screens.parameters import as_text, text_in
from review.screens.stated_steps import (
    Cell,
    caveat,
    figures_first,
    offered_row,
    source_at,
    sources_of,
    stated_levels,
)
from review.series.double_counting import kept_out

_YEAR = re.compile(r"[12][0-9]{3}-(0[1-9]|1[0-2])-01")
_LONG_AGO = "1700-01-01"
MOST_YEARS = 60


@dataclass
class GridRow:
    key: str
    status: CodingStatus
    values: dict[str, str]
    was: str
    cells: list[Cell]
    fixed: str
    """What the row says in place of its fields, if they cannot be changed here."""
    inherited_date: str
    largest: str
    caveat: str
    quote: Quote | None
    problems: list[str]

    @property
    def sent(self) -> bool:
        """Whether the form sends the row. It must know of every coding that it can finish."""
        return not self.fixed or self.values["how"] == ELSEWHERE

    @property
    def tag(self) -> str:
        state = self.status.state
        return "" if state is CodingState.UNCODED else state.label

    @property
    def source(self) -> str:
        quote = self.quote
        return page_label(quote.document, quote.page, quote.page_label) if quote else ""


class Grid:
    def __init__(self, status: PackageStatus, typed: QueryDict | None = None) -> None:
        self.status, self._typed = status, typed
        self.causes: dict[str, str] = {}
        self.country = load_country(status.corpus.country)
        totals = stated_totals(status.corpus, status.package)
        costings = {key: one.act.stated for key, one in status.rows.items()}
        known = list(filter(None, (*costings.values(), *(total.costing for total in totals))))
        self.unit = (
            Unit.BILLIONS if {one.unit for one in known} == {Unit.BILLIONS} else Unit.MILLIONS
        )
        if typed and typed.get("unit") in list(Unit):
            self.unit = Unit(text_in(typed, "unit"))
        self.currency = usual_currency(status.corpus, status.user) or next(
            (one.currency for one in known if one.currency), ""
        )
        reading = self.country, self.unit, self.currency
        self._stated = {key: stated_levels(one, *reading) for key, one in costings.items()}
        self._totals = Totals(totals, *reading)
        self._saved = {key: status.saved(key, self.unit) for key in status.rows}
        paths = (
            *self._stated.values(),
            *self._totals.paths,
            *(r.amounts for r in self._saved.values()),
        )
        posted = typed.getlist("years")[:MOST_YEARS] if typed else []
        years = {year for path in paths for year in path} | set(filter(_YEAR.fullmatch, posted))
        self.years = sorted(years | {FULL_YEAR})
        keys = dict.fromkeys(map(as_text, typed.getlist("row"))) if typed else {}
        self._forms = {
            key: RowForm(typed, key=key, years=self.years, unit=self.unit, currency=self.currency)
            for key in keys
        }
        self._defaults_form = DefaultsForm(typed)
        forms = [*self._forms.values(), *[self._defaults_form] * self._has_defaults]
        self.faults = sum(not form.is_valid() for form in forms)

    # What was sent

    def _was(self, key: str) -> str:
        return text_in(self._typed, f"{key}-was") if self._typed else ""

    @property
    def _has_defaults(self) -> bool:
        return bool(self._was(DEFAULTS))

    def edit(self) -> GridEdit:
        """Returns what a valid form asks for."""
        return GridEdit(
            self.unit,
            self.currency,
            {key: RowEdit(form.row, self._was(key)) for key, form in self._forms.items()},
            self._defaults_form.cleaned_data if self._has_defaults else None,
            self._was(DEFAULTS),
            {key: self._sources(key) for key in self.status.rows},
        )

    def _quotes(self, key: str) -> list[Quote]:
        if key in list(Side):
            return self._totals.quotes_for(Side(key), self._whole(Side(key)))
        return figures_first(self._cited[key], self.status.rows[key].act.stated)

    def _sources(self, key: str) -> list[CitedSource]:
        if key in list(Side):
            return [source_at(quote, of_size=True) for quote in self._quotes(key)]
        return sources_of(self._cited[key], self.status.rows[key].act.stated)

    def _touched(self, key: str) -> bool:
        """Whether to show the row as typed: it was changed, or nothing has been saved since."""
        if not (form := self._forms.get(key)):
            return False
        was = self._was(key)
        return not form.is_valid() or form.row.digest != was or self._saved[key].digest == was

    def _seen(self, key: str, saved: str, *, touched: bool) -> str:
        """A form catches up with a later save only once it has been told of it."""
        return self._was(key) if touched and self.causes.get(key) != CHANGED_SINCE else saved

    # What is shown

    @cached_property
    def _cited(self) -> dict[str, list[Citation]]:
        return citations(one.act for one in self.status.measures)

    @cached_property
    def _defaults_touched(self) -> bool:
        form = self._defaults_form
        return self._has_defaults and (
            not form.is_valid() or digest(form.cleaned_data) != self._was(DEFAULTS)
        )

    @cached_property
    def defaults_form(self) -> DefaultsForm:
        if self._defaults_touched:
            return self._defaults_form
        return DefaultsForm(initial=self.status.defaults)

    @property
    def defaults_were(self) -> str:
        return self._seen(DEFAULTS, digest(self.status.defaults), touched=self._defaults_touched)

    @property
    def defaults_problem(self) -> str:
        cause = self.causes.get(DEFAULTS, "")
        if cause != CHANGED_SINCE:
            return cause
        form, saved = self.defaults_form, self.status.defaults
        labels = dict(Motivation.choices())
        words = (
            f"{form[name].label} {labels.get(one, one) or 'none'}" for name, one in saved.items()
        )
        return f"{cause} Saved: {'; '.join(words).lower()}."

    @cached_property
    def _defaults(self) -> Defaults:
        typed = self._defaults_form.cleaned_data if self._defaults_touched else {}
        return self.status.defaults | typed

    @property
    def headings(self) -> list[tuple[str, str]]:
        return [(year, year_label(year)) for year in self.years]

    @property
    def assumes_month(self) -> bool:
        months = {int(year[5:7]) for year in self.years if year}
        return self.country.fiscal_year_starts == 1 and ASSUMED_MONTH in months

    @cached_property
    def sides(self) -> list[Side]:
        """The sides that anything in the package is on. The other's net amount is hidden."""
        rows = (self._row_now(key) for key in self.status.rows if key not in list(Side))
        read = (one.act.instrument for one in self.status.measures)
        sides = {Side.of(one) for one in (*read, *(row.instrument for row in rows if row.how))}
        return [
            side
            for side in Side
            if side in sides
            or self._totals.states(side)
            or self._row_now(side).how
            or side in self.causes
            or self.errors(side)
        ]

    @property
    def nets(self) -> list[GridRow]:
        return [self._row(side.value) for side in Side]

    @cached_property
    def measures(self) -> list[GridRow]:
        return [self._row(status.act.pk) for status in self.status.measures]

    def _row_now(self, key: str) -> Row:
        if self._touched(key) and not self.status.closed(key) and self._forms[key].is_valid():
            return self._forms[key].row
        return self._saved[key]

    def _values(self, key: str) -> dict[str, str]:
        """Returns a row's fields as typed, or else as saved, or else as the extractor read them."""
        if self._touched(key) and not self._fixed(key):
            return {one.name: as_text(one.data) for one in self._forms[key]}
        act, saved = self.status.rows[key].act, self._saved[key]
        if saved.how == OWN:
            return values_of(saved)
        offered = (
            Row(amounts=self._totals.offered[Side(key)])
            if act.net
            else offered_row(act, self._stated[key])
        )
        if saved.how == NETTED and Side.of(offered.instrument) != Side.of(saved.instrument):
            offered = replace(offered, instrument=saved.instrument)
        return values_of(replace(offered, how=saved.how))

    def _inherited_date(self, values: dict[str, str]) -> str:
        first = next((year for year in self.years if values.get(amount_name(year))), FULL_YEAR)
        return handed_down(self._defaults, first)["date_effective"]

    def _row(self, key: str) -> GridRow:
        status, stated = self.status.rows[key], self._stated[key]
        values, fixed = self._values(key), self._fixed(key)
        cells = [
            Cell(
                amount_name(year),
                year_label(year),
                values.get(amount_name(year), ""),
                figure(stated[year]) if year in stated else "",
            )
            for year in self.years
        ]
        return GridRow(
            key,
            status,
            values,
            was=self._seen(key, self._saved[key].digest, touched=self._touched(key) and not fixed),
            cells=cells,
            fixed=fixed,
            inherited_date=self._inherited_date(values),
            largest=plain_number(abs(peak(stated.values()))) if stated else "",
            caveat=caveat(status.act.stated, stated),
            quote=next(iter(self._quotes(key)), None),
            problems=self._problems(key, fixed),
        )

    def _fixed(self, key: str) -> str:
        saved, closed = self._saved[key], self.status.closed(key)
        if saved.how == ELSEWHERE and (coding := self.status.rows[key].shown_to(self.status.user)):
            shocks = "; ".join(map(headline, coding.loaded))
            return f"{shocks}. {closed or 'Change it on its own screen.'}"
        return closed and f"{in_words(saved) + '. ' if saved.how else ''}{closed}"

    def errors(self, key: str) -> list[str]:
        if not (form := self._forms.get(key)):
            return []
        return [
            f"{form[name].label}: {error}" if name in form.fields else str(error)
            for name, errors in form.errors.items()
            for error in errors
        ]

    def _problems(self, key: str, fixed: str) -> list[str]:
        form, problems = self._forms.get(key), self.errors(key)
        if cause := self.causes.get(key):
            problems.append(cause)
            if fixed and form:
                problems.append(f"You had typed: {in_words(form.row)}.")
            elif cause == CHANGED_SINCE:
                problems.append(f"Saved: {in_words(self._saved[key])}.")
        return problems

    @property
    def lost(self) -> list[str]:
        """What was typed for measures that have left the grid since."""
        gone = [key for key in self.causes if key in self._forms and key not in self.status.rows]
        acts = self.status.corpus.acts.in_bulk(gone)
        return [f"“{act}”: {in_words(self._forms[pk].row)}." for pk, act in acts.items()]

    # The totals

    @cached_property
    def _separate(self) -> dict[tuple[str, Side], list[Shock]]:
        """What is coded on its own, with rows as they are typed."""
        coded = []
        for status in self.status.statuses:
            key, coding = status.act.pk, status.shown_to(self.status.user)
            shocks = coding.loaded if coding else []
            if key in self._saved and (row := self._row_now(key)).digest != self._saved[key].digest:
                shocks = row.shocks(self._defaults, self.unit)
                for shock in shocks:
                    # Its size counts before its date and motive are given.
                    shock.motivation, shock.date_signed = Motivation.UNCLEAR, ""
                    shock.date_effective = first_day(shock.date_effective) or _LONG_AGO
            if status.act.status == Act.Status.ACCEPTED:
                coded.append((status.act, shocks))
        return net_amounts.separately(coded)

    def _whole(self, side: Side) -> Levels:
        """Returns the total in the net amount's row: as typed, or else as saved or offered."""
        if self._touched(side) and not self._fixed(side):
            return self._forms[side].total
        return self._saved[side].amounts or self._totals.offered[side]

    @cached_property
    def totals(self) -> list[tuple[str, list[TotalLine]]]:
        coded = {side: self._separate.get((str(self.status.package), side), []) for side in Side}
        groups = []
        for side in self.sides:
            state = {"net": bool(self._row_now(side).how), "editable": not self._fixed(side)}
            lines = self._totals.lines(side, self._whole(side), coded[side], self.years, **state)
            groups.append((side.value, lines))
        if self._totals.states(None) and not all(map(self._totals.states, Side)):
            whole, shocks = self._totals.offered[None], [*chain(*coded.values())]
            lines = self._totals.lines(None, whole, shocks, self.years, net=False, editable=False)
            groups.append(("taxes and spending", lines))
        return groups

    @property
    def still_netted(self) -> list[str]:
        """Names the measures that were kept out of the series, but that a net amount holds."""
        corpus, package = self.status.corpus, self.status.package
        acts = list(kept_out(corpus).of_package(package))
        acts += [
            one.act
            for one in self.status.measures
            if self._row_now(one.act.pk).how in list(NoShock)
        ]
        return [
            f"{act} ({largest_figure(act.stated)})"
            for act in sorted(acts, key=lambda act: -act.weight)
            if act.costing and self._row_now(Side.of(act.instrument)).how
        ]

    @property
    def inherited_dates(self) -> dict[str, str]:
        return {key: self._inherited_date(self._values(key)) for key in self.status.rows}

    @cached_property
    def undecided(self) -> int:
        waiting = (Act.Status.PROPOSED, Act.Status.DEFERRED)
        return sum(status.act.status in waiting for status in self.status.members)

    @property
    def awaits_second_review(self) -> bool:
        states = {status.act.review_state for status in self.status.members}
        return Act.ReviewState.AWAITING_SECOND in states

    @cached_property
    def lenders(self) -> list[tuple[str, str]]:
        """The id and name of each measure that cites a source for its motive."""
        acts = (status.act for status in self.status.measures)
        return [(act.pk, act.name) for act in acts if self.status.motive_sources(act.pk)]

    @property
    def coded(self) -> int:
        return sum(bool(self._saved[status.act.pk].how) for status in self.status.measures)

    @cached_property
    def undoable(self) -> Decision | None:
        """The person's latest step in coding any of the package."""
        acts = [status.act.pk for status in self.status.rows.values()]
        own = self.status.corpus.decisions.in_effect().filter(kind="code", by=self.status.user)
        return own.filter(acts__in=acts).defer("changes").order_by("pk").last()


def in_words(row: Row) -> str:
    if row.how != OWN:
        return dict(HOWS).get(row.how, "Coded on its own screen")
    amounts = ", ".join(
        f"{figure(one)} ({year_label(year).lower()})" for year, one in row.amounts.items()
    )
    size = amounts or f"{values_of(row)['change']} of unknown size"
    motive = Motivation(row.motivation).label.lower() if row.motivation else ""
    parts = Instrument(row.instrument).label, size, row.date_effective, motive
    return ", ".join(filter(None, parts))
