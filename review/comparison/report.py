"""Pairs a table's acts with the corpus's, and says how each pair differs. It writes nothing."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from extraction.db_snapshot import snapshot
from extraction.errors import Refused
from extraction.grouping.topics import Subjects
from extraction.models import Corpus
from review.coding.citations import CitationIndex
from review.comparison.series import SeriesComparison, compare_series
from review.evaluation.known_acts import aliases_in, names_of
from review.evaluation.pairing import BY_NAME, Listing, completed, pair
from review.imports.match_acts import by_act, year_of
from review.imports.queries import queries
from review.imports.read_shocks import Incoming, read_shocks
from review.imports.shock_table import ShockTable
from review.method.terms import Side
from review.models import Act
from review.series.current import Dataset, implausible_shares
from review.series.rows import ShockRow
from review.series.variants import rate_change
from review.series.wording import count

ASPECTS = ("quarter", "size", "motive")
TOLERANCE = Decimal("0.005")
"""The share by which two amounts may differ and still be the same but for rounding."""


@dataclass(frozen=True, eq=False)
class Account:
    """An act and its shocks, as one side has them. The table's acts are unsaved."""

    act: Act
    rows: Sequence[ShockRow]

    @property
    def totals(self) -> tuple[Decimal, Decimal] | None:
        """The sum of its known amounts, and that of its periods' sums without their signs."""
        sums: dict[str, Decimal] = defaultdict(Decimal)
        for row in self.rows:
            if row.change.amount is not None:
                sums[row.change.period] += row.change.amount
        values = list(sums.values())
        return (sum(values, Decimal(0)), sum(map(abs, values), Decimal(0))) if sums else None


@dataclass(frozen=True)
class Pair:
    """An act of both sides, or of one."""

    theirs: Account | None
    ours: Account | None
    by: str = ""
    has_motives: bool = True

    @cached_property
    def differences(self) -> list[str]:
        theirs, ours = self.theirs, self.ours
        if not (theirs and ours):
            return []
        if not ours.rows:
            return ["size"]
        both = theirs, ours
        # A year agrees with any of its quarters.
        by_year = any(row.change.year_only for one in both for row in one.rows)
        periods = [{row.change.period[: 4 if by_year else 6] for row in one.rows} for one in both]
        motives = [{row.change.motivation for row in one.rows} for one in both]
        differs = (
            periods[0] != periods[1],
            not _same_size(theirs, ours),
            self.has_motives and motives[0] != motives[1],
        )
        return [aspect for aspect, does in zip(ASPECTS, differs, strict=True) if does]


def _same_size(one: Account, other: Account) -> bool:
    """Compares what both have: amounts, or else changes of rate, or else directions."""
    if one.totals and other.totals:
        margin = TOLERANCE * max(one.totals[1], other.totals[1])
        return all(abs(a - b) <= margin for a, b in zip(one.totals, other.totals, strict=True))
    rates = [{rate_change(row) for row in each.rows} - {None} for each in (one, other)]
    if all(rates):
        return rates[0] == rates[1]
    return len({frozenset(row.change.direction for row in each.rows) for each in (one, other)}) == 1


@dataclass(frozen=True)
class Comparison:
    pairs: list[Pair]
    only_table: list[Pair]
    only_corpus: list[Pair]
    series: list[SeriesComparison]
    remarks: list[str]

    @property
    def alike(self) -> list[Pair]:
        return [one for one in self.pairs if not one.differences]

    @property
    def sections(self) -> list[tuple[str, list[Pair]]]:
        sections = {
            "In both, with a difference": [one for one in self.pairs if one.differences],
            "Only in the table": self.only_table,
            "Only in the corpus": self.only_corpus,
            "In both, and alike": self.alike,
        }
        return [(heading, pairs) for heading, pairs in sections.items() if pairs]

    @property
    def summary(self) -> str:
        named = sum(one.by == BY_NAME for one in self.pairs)
        differing = Counter(aspect for one in self.pairs for aspect in one.differences)
        return (
            f"In both: {count(len(self.pairs), 'act')}, {named:,} paired by name and "
            f"{len(self.pairs) - named:,} by date and tax. Pairs that differ "
            f"{'; '.join(f'in {aspect}: {differing[aspect]:,}' for aspect in ASPECTS)}. "
            f"Only in the table: {len(self.only_table):,}. "
            f"Only in the corpus: {len(self.only_corpus):,}."
        )


@snapshot()
def compare(corpus: Corpus, table: ShockTable) -> Comparison:
    """Raises `Refused` if the table cannot be read, or is in another currency."""
    table.check(optional=["motivation"])
    incoming, remarks = read_shocks(table, CitationIndex(corpus))
    remarks += queries(table, incoming)
    dataset = Dataset(corpus)
    if dataset.currency and (
        other := {one.shock.currency for one in incoming} - {"", dataset.currency}
    ):
        raise Refused(
            f"The table is in {min(other)}, but the corpus's shocks are in {dataset.currency}."
        )
    subjects = Subjects(corpus.country)
    theirs, ours = (
        {completed(listing, subjects): account for listing, account in side}
        for side in (map(_their_act, by_act(incoming)), _our_acts(dataset))
    )
    paired = pair(list(theirs), list(ours))
    rows = [row for account in theirs.values() for row in account.rows]
    sides = {Side.of(row.change.instrument) for row in rows}
    taken = {listing for listing, _ in paired.values()}
    has_motives = table.has_motives
    series = (compare_series(dataset, rows, side.value) for side in Side if has_motives)
    remarks[:0] = implausible_shares([row.change for row in rows], dataset.gdp)
    if not has_motives:
        remarks.append(
            "The table's motives are not read, so neither they nor the series are compared."
        )
    return Comparison(
        [
            Pair(theirs[one], ours[paired[one][0]], paired[one][1], has_motives)
            for one in theirs
            if one in paired
        ],
        [Pair(account, None) for one, account in theirs.items() if one not in paired],
        # A table of taxes says nothing of spending.
        [
            Pair(None, account)
            for one, account in ours.items()
            if one not in taken and account.rows and one.sides & sides
        ],
        [one for one in series if one],
        [*remarks, *dataset.coding_warnings()],
    )


def _their_act(group: list[Incoming]) -> tuple[Listing, Account]:
    act = Act(name=group[0].name, year=year_of(group))
    rows = [ShockRow(act, one.shock, change) for one in group for change in one.shock.changes()]
    names = names_of(act.name, [alias for one in group for alias in aliases_in(one.row)])
    return Listing.of(names, act.year, rows), Account(act, rows)


def _our_acts(dataset: Dataset) -> Iterator[tuple[Listing, Account]]:
    """Yields each accepted act. One with no shock can still be the table's."""
    rows = defaultdict(list)
    for row in dataset.lines:
        rows[row.act].append(row)
    for status in dataset.coding_statuses:
        act = status.act
        names = [act.name, *act.aliases]
        if rows[act]:
            listing = Listing.of(names, act.year, rows[act])
        else:
            listing = Listing.of_accepted(status, [(name, act.year) for name in names])
        yield listing, Account(act, rows[act])
