"""Estimates a run's cost as a range, and that of the plain recipe for comparison."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from extraction.grouping.consolidation import MOST_ENTRIES, SHARED_YEARS, SPAN_YEARS, span_starts
from extraction.llm.prices import Price
from extraction.llm.request import CHARACTERS_PER_TOKEN, Usage
from extraction.llm.voting import fewest_samples

PLAIN_CALL = Usage(input=20_000, output=2_000)
PLAIN_SAMPLES = 5
ENTRY_BYTES = 900


class Size(NamedTuple):
    """The size of one chunk's request in bytes: the part that all chunks share, and its own."""

    shared: int
    own: int


class Scenario(NamedTuple):
    characters_per_token: float
    output: int
    """Tokens a call, thinking included."""
    doubt: float
    """The share of the optional samples that are taken because the first ones disagree."""
    corrections: float
    """Correction calls a chunk."""
    batch_cache_hits: float
    seconds: float
    entries: float
    """The acts that a chunk leaves for consolidation."""


LOW = Scenario(4.2, output=100, doubt=0, corrections=0, batch_cache_hits=1, seconds=2, entries=0)
LIKELY = Scenario(CHARACTERS_PER_TOKEN, 2000, 0.3, 0.4, batch_cache_hits=0.5, seconds=30, entries=3)
HIGH = Scenario(2.7, output=3000, doubt=1, corrections=1, batch_cache_hits=0, seconds=60, entries=8)


@dataclass(frozen=True)
class Forecast:
    calls: int
    input_tokens: int
    output_tokens: int
    cost: Decimal | None
    seconds: float


def forecast(
    sizes: Sequence[Size],
    scenario: Scenario,
    *,
    samples: int,
    batch: bool,
    at_once: int,
    price: Price | None,
) -> Forecast:
    fewest = fewest_samples(samples)
    later = scenario.doubt * (samples - fewest) + scenario.corrections
    calls = (fewest + later) * len(sizes)
    shared = sum(size.shared for size in sizes) / scenario.characters_per_token
    own = sum(size.own for size in sizes) / scenario.characters_per_token
    answers = scenario.corrections * scenario.output * len(sizes)
    if batch:
        hits = scenario.batch_cache_hits
        # Later rounds come after the cache has lapsed.
        read = hits * (own * (fewest - 1) + shared * (fewest + later))
        uncached = own * later + answers
    else:
        read = (own + shared) * (fewest + later - 1) + shared * (
            1 - at_once / max(len(sizes), at_once)
        )
        uncached = answers
    total = (own + shared) * (fewest + later) + answers
    usage = Usage(
        input=round(uncached),
        output=round(calls * scenario.output),
        cache_write=round(total - read - uncached),
        cache_read=round(read),
    )
    rounds = max(calls / at_once, 1 + later) if sizes else 0
    return Forecast(
        calls=round(calls),
        input_tokens=round(total),
        output_tokens=usage.output,
        cost=price.of(usage, batch=batch) if price else None,
        seconds=rounds * scenario.seconds,
    )


def span_sizes(years: Sequence[int], prompt: int, scenario: Scenario) -> list[Size]:
    """Returns the sizes of the requests that would consolidate chunks of these years."""
    sizes = []
    for first in span_starts(years) if len(years) > 1 else ():
        chunks = sum(first <= year < first + SPAN_YEARS + SHARED_YEARS for year in years)
        parts = math.ceil(chunks * scenario.entries / MOST_ENTRIES)
        sizes += [
            Size(prompt, round(chunks * scenario.entries * ENTRY_BYTES / parts))
            for _ in range(parts)
        ]
    return sizes


def plain_recipe(page_counts: Sequence[int], scenario: Scenario, price: Price | None) -> Forecast:
    """Returns the forecast for reading every page, with five uncached calls a chunk, in turn."""
    calls = PLAIN_SAMPLES * sum(max(math.ceil((n - 25) / 20), 0) + 1 for n in page_counts)
    return Forecast(
        calls=calls,
        input_tokens=calls * PLAIN_CALL.input,
        output_tokens=calls * PLAIN_CALL.output,
        cost=calls * price.of(PLAIN_CALL) if price else None,
        seconds=calls * scenario.seconds,
    )
