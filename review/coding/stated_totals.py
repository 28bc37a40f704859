"""The totals that a package's documents state, and the one to offer for its net amount."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from extraction.costings import Costing
from extraction.models import Corpus, Passage
from extraction.set_aside import SetAside
from review.method.packages import Levels, Package
from review.method.terms import Side
from review.models import Evidence, EvidenceSource

ROUNDING = Decimal("0.02")
"""The share by which a table's parts may miss their total."""


@dataclass(frozen=True)
class StatedTotal:
    name: str
    side: Side | None
    """None if it covers taxes and spending together."""
    costing: Costing
    passage: Passage | None


def stated_totals(corpus: Corpus, package: Package) -> list[StatedTotal]:
    """Returns each total once, in the order in which they were found."""
    links = Evidence.objects.shown().filter(document__corpus=corpus)
    sources = EvidenceSource.objects.filter(
        evidence__in=links.exclude(ruling=Evidence.Ruling.DROPPED),
        mention__set_aside=SetAside.TOTAL,
        **{f"mention__{name}": value for name, value in package.lookups.items()},
    )
    found: dict[object, StatedTotal] = {}
    for source in sources.select_related("mention", "passage").order_by("mention", "pk"):
        mention = source.mention
        if costing := Costing.from_json(mention.costing):
            side = Side.of(mention.instrument) if mention.instrument else None
            found.setdefault(
                (side, costing), StatedTotal(mention.name, side, costing, source.passage)
            )
    return list(found.values())


def overall(paths: Sequence[Levels]) -> tuple[Levels, list[int]]:
    """Returns the whole that several totals imply, and the indexes of those that make it up.

    Only those with the longest path count. They are added, unless one is the sum of the others.
    """
    alike = defaultdict(list)
    for index, path in enumerate(paths):
        alike[tuple(path)].append(index)
    years = max(alike, key=lambda years: (len(years), len(alike[years])), default=())
    parts = alike[years]
    added = {year: sum((paths[index][year] for index in parts), Decimal(0)) for year in years}
    slack = ROUNDING * max((abs(paths[i][year]) for i in parts for year in years), default=0)
    for index in parts:
        if all(abs(added[year] - 2 * paths[index][year]) <= slack for year in years):
            return paths[index], [index]
    return added, parts
