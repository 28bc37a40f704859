"""Finds changes that may be in the series twice, under two acts or in a net amount."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from decimal import Decimal

from django.db.models import Q

from extraction.models import Corpus
from extraction.set_aside import SetAside
from review.coding.status import CodingStatus
from review.method.entries import Change
from review.method.packages import Package
from review.method.terms import Side
from review.models import Act, Evidence, Verdict
from review.models.acts import ActQuerySet
from review.series.rows import ShockRow

FEW_SHOCKS = 2
"""The most shocks in a quarter among which a likeness says anything. A budget has dozens."""


def _placing(rows: Iterable[ShockRow]) -> Callable[[Change], Hashable]:
    """Returns a key for when and which way. A year with an undated change is one time."""
    loose = {row.change.quarter.year for row in rows if row.change.year_only}

    def place(change: Change) -> Hashable:
        when = change.quarter.year if change.quarter.year in loose else change.quarter
        return when, change.instrument.is_tax, change.direction

    return place


def twins(rows: Sequence[ShockRow], corpus: Corpus) -> list[Act]:
    """Returns the acts that share a known amount, quarter and motive with another act.

    Small steps in a costing table often match by chance, so a path is compared as a whole. For
    the same reason the measures that one imported table lists in a busy quarter are not compared.
    """
    imports = corpus.decisions.in_effect().filter(kind="import").order_by("pk")
    table_of = dict(imports.values_list("acts", "pk"))
    place, crowds = _placing(rows), Counter(row.change.period for row in rows)
    paths: dict[Act, list[Hashable]] = defaultdict(list)
    # For each change, the acts that have it, each with the table that lists it or else itself.
    alike: dict[Hashable, dict[Act, object]] = defaultdict(dict)
    for row in rows:
        if row.change.amount:
            change = place(row.change), row.change.amount, row.change.motivation
            if row.shock.fiscal_year:
                paths[row.act].append(change)
            else:
                is_listed = row.shock.imported and crowds[row.change.period] > FEW_SHOCKS
                alike[(change,)][row.act] = (is_listed and table_of.get(row.act.pk)) or row.act
    for act, path in paths.items():
        alike[tuple(path)][act] = act
    return list({act: 0 for acts in alike.values() if len(set(acts.values())) > 1 for act in acts})


def neighbours(
    new: Sequence[ShockRow], held: Sequence[ShockRow]
) -> Iterator[tuple[ShockRow, ShockRow]]:
    """Pairs each new row with the held row of its quarter and direction nearest in amount.

    Where either side has many, only the same amount makes a pair.
    """
    place = _placing([*new, *held])
    places: dict[Hashable, dict[Decimal, ShockRow]] = defaultdict(dict)
    for row in held:
        places[place(row.change)][row.change.amount or Decimal(0)] = row
    crowds = Counter(place(row.change) for row in new) | Counter(place(row.change) for row in held)
    for row in new:
        amount, others = row.change.amount or Decimal(0), places[place(row.change)]
        if crowds[place(row.change)] <= FEW_SHOCKS and others:
            yield row, others[min((abs(other - amount), other) for other in others)[1]]
        elif amount and amount in others:
            yield row, others[amount]


def kept_out(corpus: Corpus) -> ActQuerySet:
    """Returns the measures that are rejected or set aside as welfare, yet in a stated total."""
    # A duplicate, or a row that is no measure, has no share of its own in the total.
    unreal = "", Verdict.Reason.DUPLICATE, Verdict.Reason.NO_CHANGE
    rejected = Verdict.objects.exclude(reason__in=unreal).values("act")
    welfare = Evidence.objects.shown().filter(set_aside=SetAside.WELFARE).values("act")
    acts = corpus.acts.filter(
        Q(status=Act.Status.REJECTED, pk__in=rejected)
        | Q(status=Act.Status.SET_ASIDE, pk__in=welfare)
    )
    return acts.exclude(package="").order_by("year", "name", "pk")


def around_net_amounts(statuses: Sequence[CodingStatus], corpus: Corpus) -> dict[str, list[Act]]:
    """Returns the acts for which a net amount may not be what its coder meant, by the cause."""
    counted = [(status.act, coding) for status in statuses if (coding := status.counted)]
    nets = {(act.in_package, act.net) for act, coding in counted if act.net}
    cited: dict[str, set[Package]] = defaultdict(set)
    for act, coding in counted:
        for source in (s for shock in coding.loaded if act.net for s in shock.sources):
            cited[source["document"]].add(act.in_package)
    missing, unknown, excluded, outside = [], [], [], []
    for act, coding in counted:
        if side := Side.netted_by(coding.no_shock):
            missing += [act] * ((act.in_package, side) not in nets)
        elif coding.no_shock:
            excluded.append(act)
        sizeless = {Side.of(one.instrument) for one in coding.loaded if not one.figures}
        unknown += [act] * any((act.in_package, side) in nets for side in sizeless)
        outside += [act] * any(
            packages and not {shock.package, str(act.in_package)} & set(map(str, packages))
            for shock in coding.loaded
            for packages in (cited.get(source.get("document", "")) for source in shock.sources)
            if act.package
        )
    if nets:
        excluded += kept_out(corpus)
    return {
        "In a net amount that is not coded, so missing from the series": missing,
        "Of unknown size, so still within the package's net amount": unknown,
        "Rejected, set aside or no shock, but in a net amount unless taken off its total": [
            act
            for act in excluded
            if act.costing and (act.in_package, Side.of(act.instrument)) in nets
        ],
        "Coded from a net amount's document under another package, which may be doubled": outside,
    }
