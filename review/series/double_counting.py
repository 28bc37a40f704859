"""Finds changes that may be in the series twice, under two acts or in a net amount."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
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


def _place(change: Change) -> Hashable:
    return change.quarter, change.instrument.is_tax, change.direction


def twins(rows: Iterable[ShockRow]) -> list[Act]:
    """Returns the acts that share a known amount, quarter and motive with another act.

    Small steps in a costing table often match by chance, so a path is compared as a whole.
    """
    paths: dict[Act, list[Hashable]] = defaultdict(list)
    alike: dict[Hashable, dict[Act, None]] = defaultdict(dict)
    for row in rows:
        if row.change.amount:
            change = _place(row.change), row.change.amount, row.change.motivation
            if row.shock.fiscal_year:
                paths[row.act].append(change)
            else:
                alike[(change,)][row.act] = None
    for act, path in paths.items():
        alike[tuple(path)][act] = None
    return list({act: None for acts in alike.values() if len(acts) > 1 for act in acts})


def neighbours(
    new: Iterable[ShockRow], held: Iterable[ShockRow]
) -> Iterator[tuple[ShockRow, ShockRow]]:
    """Pairs each new row with the held row of its quarter and direction nearest in amount."""
    places: dict[Hashable, list[ShockRow]] = defaultdict(list)
    for row in held:
        places[_place(row.change)].append(row)
    for row in new:
        amount = row.change.amount or Decimal(0)
        gaps = {
            abs(amount - (other.change.amount or 0)): other for other in places[_place(row.change)]
        }
        if gaps:
            yield row, gaps[min(gaps)]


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
