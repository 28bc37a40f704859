"""How a package's measures inherit its dates and its default motive."""

from extraction.access import User
from extraction.models import Corpus
from review.method.packages import Package, year_after
from review.method.timing import first_day
from review.models import Protocol
from review.models.shocks import PackageDefaults, Shock

Defaults = dict[str, str]
"""A value, perhaps empty, for each of `PackageDefaults.FIELDS`."""


def defaults_for(corpus: Corpus, package: Package, user: User) -> Defaults:
    """Returns the latest that anyone gave or, under second coding, only the person's own."""
    given = PackageDefaults.objects.filter(corpus=corpus, package=str(package))
    if Protocol.of(corpus).second_coding:
        given = given.filter(by=user)
    latest = given.order_by("at", "pk").last()
    return {name: getattr(latest, name, "") for name in PackageDefaults.FIELDS}


def handed_down(defaults: Defaults, fiscal_year: str) -> Defaults:
    """Returns what a shock inherits.

    A step takes effect when its fiscal year begins, unless the budget itself takes effect, or
    failing that is announced, within that year.
    """
    if not fiscal_year:
        return defaults
    days = (defaults[name] for name in ("date_effective", "date_announced"))
    within = (day for day in days if fiscal_year <= first_day(day) < year_after(fiscal_year))
    return defaults | {"date_effective": next(within, fiscal_year)}


def following(shock: Shock, defaults: Defaults) -> list[str]:
    """Returns the fields in which a shock follows these defaults, and not another package's."""
    values = handed_down(defaults, shock.fiscal_year)
    return [name for name in shock.inherits if getattr(shock, name) == values[name]]


def inherits_after(old: Shock | None, typed: dict[str, str], defaults: Defaults) -> list[str]:
    """Returns the fields that a shock inherits once `typed` is saved from the act's own form.

    A changed field inherits if it is given the package's value. The others stay as they were.
    """
    values = handed_down(defaults, old.fiscal_year if old else "")

    def inherits(name: str) -> bool:
        if old and typed.get(name, getattr(old, name)) == getattr(old, name):
            return name in old.inherits
        return typed[name] == values[name]

    return list(filter(inherits, PackageDefaults.FIELDS))
