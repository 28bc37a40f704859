"""The totals that a package's documents state, and the one to offer for its net amount."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain, combinations, islice

from extraction.costings import Costing
from extraction.lexicon.countries import Country
from extraction.models import Corpus, Passage
from extraction.set_aside import SetAside
from review.method.packages import Levels, Package, first_day
from review.method.terms import Side
from review.models import Evidence, EvidenceSource

ROUNDING = Decimal("0.02")
"""The share by which a table's parts may miss their total."""
MOST_SUMS = 4096
"""How many sets of stated totals are tried against a coder's total: all the sets of twelve."""


@dataclass(frozen=True)
class StatedTotal:
    name: str
    side: Side | None
    """None if it covers taxes and spending together."""
    costing: Costing | None
    passage: Passage | None
    year: int | None

    def looks_back(self, country: Country) -> bool:
        """Returns whether all its figures are for years before the budget's own."""
        days = (
            [first_day(one.period, country) for one in self.costing.yields] if self.costing else []
        )
        return bool(days) and all(day and int(day[:4]) < (self.year or 0) for day in days)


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
        costing = Costing.from_json(mention.costing)
        side = Side.of(mention.instrument) if mention.instrument else None
        total = StatedTotal(mention.name, side, costing, source.passage, mention.year)
        found.setdefault((side, costing or mention.name), total)
    return list(found.values())


def _added(paths: Iterable[Levels]) -> Levels:
    found: Levels = {}
    for path in paths:
        found |= {year: found.get(year, Decimal(0)) + level for year, level in path.items()}
    return found


def evident_whole(paths: list[Levels]) -> Levels:
    """Returns the only total with the longest path, or the one that the others like it add up to.

    Totals are never added: a speech restates them, nests them and gives one government's share. An
    empty path is a total with no usable figure. Beside one, a single figure may be only a part.
    """
    longest = max(map(len, paths), default=0)
    rivals = [
        path for at, path in enumerate(paths) if len(path) == longest and path not in paths[:at]
    ]
    if len(rivals) < 3:
        return rivals[0] if len(rivals) == 1 and (longest > 1 or all(paths)) else {}
    added = _added(rivals)
    slack = ROUNDING * max(abs(level) for path in rivals for level in path.values())
    for path in rivals:
        if all(abs(level - 2 * path.get(year, 0)) <= slack for year, level in added.items()):
            return path
    return {}


def parts_of(whole: Levels, paths: Mapping[int, Levels]) -> tuple[int, ...]:
    """Returns the keys of the fewest stated totals that add up to `whole` exactly, if any do."""
    keys = [key for key, path in paths.items() if path and path.keys() <= whole.keys()]
    sets = chain.from_iterable(combinations(keys, size + 1) for size in range(len(keys)))
    matches = (
        one for one in islice(sets, MOST_SUMS) if _added(map(paths.__getitem__, one)) == whole
    )
    return next(matches, ())
