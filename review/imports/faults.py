"""Lists what is wrong with a table, with the rows that share a fault together."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from extraction.errors import Refused
from extraction.spreadsheets.rows import RowError
from review.series.wording import spans

MOST_ROWS_NAMED = 60
EXAMPLES = 5
"""How many are named of more rows than that, which are found by their cause, not their numbers."""


class BadRows(Refused):
    """Lists a file's faults. The message is one line, so it spells out only the first."""

    def __init__(self, faults: list[str], unusable: int = 0) -> None:
        self.faults, self.unusable = faults, unusable
        """`unusable` counts the rows at fault, if the others could be used without them."""
        more = f" It is the first of {len(faults)} faults." if len(faults) > 1 else ""
        super().__init__(f"{faults[0]}{more} Nothing was imported.")


def rows_named(numbers: Sequence[int]) -> str:
    if len(numbers) > MOST_ROWS_NAMED:
        return f"rows {spans(numbers[:EXAMPLES])} and {len(numbers) - EXAMPLES:,} more"
    return f"row{'s' * (len(numbers) > 1)} {spans(numbers)}"


def by_cause(errors: Iterable[RowError]) -> list[str]:
    numbers = defaultdict(list)
    for error in errors:
        numbers[error.place, error.cause].append(error.number)
    return [f"{place}, {rows_named(rows)}: {cause}." for (place, cause), rows in numbers.items()]
