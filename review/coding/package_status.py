"""A package's coding as one person may see it, with each measure as a row of the grid."""

import hashlib
from dataclasses import dataclass, field, replace
from itertools import accumulate

from django.db.models import Q

from extraction.access import User, role_of
from extraction.models import Corpus, Role
from extraction.spreadsheets.writer import plain_number
from review.coding.citations import CitedSource
from review.coding.inheritance import Defaults, defaults_for, following, handed_down
from review.coding.net_amounts import amount_in
from review.coding.status import CodingStatus, coding_statuses
from review.method.packages import FULL_YEAR, Levels, Package, peak
from review.method.terms import Basis, Question, Side, Unit
from review.models import Act, Protocol
from review.models.acts import NAME_LENGTH
from review.models.shocks import Coding, PackageDefaults, Shock

OWN, NETTED, ELSEWHERE = "own", "net", "elsewhere"


def digest(*values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:16]


def direction_of(steps: Levels) -> int:
    """Returns the sign of the largest level that these steps reach."""
    level = peak(accumulate(step for _, step in sorted(steps.items())))
    return (level > 0) - (level < 0)


@dataclass(frozen=True)
class Row:
    """A measure's coding, or a net amount's total, as far as the grid shows it."""

    how: str = ""
    """Empty if it is not coded, or else OWN, NETTED, a `NoShock`, or ELSEWHERE if it won't fit."""
    instrument: str = ""
    direction: int = 0
    amounts: Levels = field(default_factory=dict)
    """A measure's steps, or a total's levels. Empty if the size is unknown."""
    date_effective: str = ""
    """This and the motivation are exceptions. They are empty if they are inherited."""
    motivation: str = ""

    @property
    def digest(self) -> str:
        amounts = sorted((year, plain_number(one)) for year, one in self.amounts.items())
        texts = map(str, (self.how, self.instrument, self.date_effective, self.motivation))
        return digest(*texts, self.direction, amounts)

    def shocks(self, defaults: Defaults, unit: Unit, *, total: bool = False) -> list[Shock]:
        """Returns an unsaved shock for each amount. A date of its own is that of the first."""
        found: list[Shock] = []
        for year in (sorted(self.amounts) or [FULL_YEAR]) if self.how == OWN else ():
            amount = self.amounts.get(year)
            own = {
                "motivation": self.motivation,
                "date_effective": "" if found else self.date_effective,
            }
            own = {name: value for name, value in own.items() if value}
            found.append(
                Shock(
                    direction=self.direction if amount is None else -1 if amount < 0 else 1,
                    figures="" if amount is None else plain_number(abs(amount)),
                    unit=unit.value,
                    basis=(Basis.FISCAL_YEAR if total and year else Basis.ANNUAL_RATE).value,
                    instrument=self.instrument,
                    fiscal_year=year,
                    inherits=[name for name in PackageDefaults.FIELDS if name not in own],
                    **handed_down(defaults, year) | own,
                )
            )
        return found


def row_of(coding: Coding | None, defaults: Defaults, unit: Unit, *, total: bool = False) -> Row:
    if coding is None or not (coding.loaded or coding.no_shock):
        return Row()
    if side := Side.netted_by(coding.no_shock):
        return Row(NETTED, side.instrument.value)
    if coding.no_shock:
        return Row(coding.no_shock)
    shocks = sorted(coding.loaded, key=lambda shock: shock.fiscal_year)
    if not total and (coding.overlaps or not _fit(shocks)):
        return Row(ELSEWHERE)
    first, inherited = shocks[0], following(shocks[0], defaults)
    amounts = {one.fiscal_year: amount_in(one, unit) for one in shocks if one.figures}
    row = Row(
        OWN, first.instrument, 0 if total else direction_of(amounts) or first.direction, amounts
    )
    own = (name for name in ("date_effective", "motivation") if name not in inherited)
    return replace(row, **{name: getattr(first, name) for name in own})


def _fit(shocks: list[Shock]) -> bool:
    """Returns whether these are one permanent change, or one tax's steps with one motive."""
    years = {shock.fiscal_year for shock in shocks}
    return (
        len(years) == len(shocks)
        and (years == {FULL_YEAR} or all(one.fiscal_year and one.figures for one in shocks))
        and len({(one.instrument, one.motivation) for one in shocks}) == 1
        and all(one.direction and one.basis != Basis.ONE_OFF and one.months == 12 for one in shocks)
        and not any(one.temporary or one.second_motivation or one.quarter for one in shocks)
    )


class PackageStatus:
    """`rows` has each side's net amount under the side's name, then the measures by their ids."""

    def __init__(self, corpus: Corpus, package: Package, user: User) -> None:
        self.corpus, self.package, self.user = corpus, package, user
        self.administrator = role_of(user, corpus) == Role.ADMINISTRATOR
        self.second_coding = Protocol.of(corpus).second_coding
        self.defaults = defaults_for(corpus, package, user)
        strays = Shock.objects.filter(act__corpus=corpus, package=str(package)).values("act")
        acts = corpus.acts.filter(Q(**package.lookups) | Q(pk__in=strays))
        listed = coding_statuses(corpus, acts.filter(~Q(status=Act.Status.GONE) | ~Q(net="")))
        # With the acts outside the package that hold a shock from it.
        self.statuses = [status for status in listed if not status.act.net]
        self.members = [status for status in self.statuses if status.act.in_package == package]
        self.measures = sorted(
            (status for status in self.members if status.act.status == Act.Status.ACCEPTED),
            key=lambda status: (-status.act.weight, status.act.name, status.act.pk),
        )
        nets = {status.act.net: status for status in listed if status.act.net}
        self.rows = {side.value: nets.get(side) or self._new_net(side) for side in Side}
        for status in self.rows.values():
            status.act.status = Act.Status.ACCEPTED  # as it will be once it is coded
        self.rows |= {status.act.pk: status for status in self.measures}

    def _new_net(self, side: Side) -> CodingStatus:
        year = next((status.act.year for status in self.measures), self.package.year)
        name = f"Other {side.label} measures, net: {self.package}"[:NAME_LENGTH]
        act = Act(corpus=self.corpus, name=name, year=year, package=self.package.name, weight=0)
        act.net = side.value
        return CodingStatus(act, {}, self.second_coding)

    def saved(self, key: str, unit: Unit) -> Row:
        status = self.rows[key]
        return row_of(status.shown_to(self.user), self.defaults, unit, total=bool(status.act.net))

    def motive_sources(self, key: str) -> dict[str, list[CitedSource]]:
        """Returns what a row's shocks cite for their motive, by motive."""
        coding = self.rows[key].shown_to(self.user) if key in self.rows else None
        return {
            shock.motivation: sources
            for shock in (coding.loaded if coding else ())
            if (sources := shock.sources_for(Question.MOTIVE))
        }

    def closed(self, key: str) -> str:
        return self.rows[key].closed_to(self.user, administrator=self.administrator)

    @property
    def unfinished(self) -> list[CodingStatus]:
        """The person's blind codings that they have yet to finish."""
        own = ((status, status.own(self.user)) for status in self.rows.values() if status.blind)
        return [status for status, coding in own if coding and not coding.finished]
