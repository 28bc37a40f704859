"""Estimates what a Claude run would cost, without an API key or any call."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import NamedTuple

from django.core.cache import cache
from django.db.models import Count

from extraction.extractors.base import Excerpt
from extraction.extractors.claude import cost_estimate
from extraction.extractors.claude.consolidator import consolidation
from extraction.extractors.claude.cost_estimate import Forecast, Scenario, Size
from extraction.extractors.claude.requests import Prompts
from extraction.llm.prices import dollars
from extraction.llm.settings import ModelSettings, current_setup
from extraction.llm.voting import fewest_samples
from extraction.models import Corpus, Document, Reading, Run
from extraction.models.replies import Call
from extraction.runs.options import RunOptions, awaits_consolidation, documents_for, run_for
from extraction.runs.planning import info_of, plan


class EstimateRow(NamedTuple):
    label: str
    ours: str
    plain: str


@dataclass(frozen=True)
class Estimate:
    setup: ModelSettings
    batch: bool
    documents: int
    pages: int
    screened: int
    awaits_consolidation: bool
    paid_chunks: int
    """The number of chunks whose replies are stored already."""
    low: Forecast
    likely: Forecast
    high: Forecast
    plain_low: Forecast
    plain_high: Forecast

    @property
    def summary(self) -> str:
        if not self.documents and self.awaits_consolidation:
            return "The pages are read. What is left is to ask which acts are one, in a few calls."
        if not self.documents:
            return "Nothing is left for Claude to do, so there is nothing to pay."
        documents = f"{self.documents:,} document{'s' * (self.documents != 1)}"
        paid = " Replies that are already stored are not counted." if self.paid_chunks else ""
        return (
            f"{self.setup.model} would read {self.pages - self.screened:,} of the "
            f"{self.pages:,} pages of {documents}.{paid}"
        )

    @property
    def rows(self) -> list[EstimateRow]:
        def row(label: str, show: Callable[[Forecast], str]) -> EstimateRow:
            ours = dict.fromkeys([show(self.low), show(self.high)])
            plain = dict.fromkeys([show(self.plain_low), show(self.plain_high)])
            return EstimateRow(label, " to ".join(ours), " to ".join(plain))

        time = row("Time", lambda each: _duration(each.seconds))
        return [
            row("Cost", lambda each: _money(each.cost)),
            EstimateRow("Likely cost", _money(self.likely.cost), _money(self.plain_low.cost)),
            time._replace(ours="a few batches, up to a day each") if self.batch else time,
            row("Calls", lambda each: f"{each.calls:,}"),
            row("Tokens read", lambda each: f"{each.input_tokens:,}"),
            row("Tokens written", lambda each: f"{each.output_tokens:,}"),
        ]


def estimate(corpus: Corpus, options: RunOptions) -> Estimate:
    run, setup = run_for(corpus, options), current_setup()
    documents = list(documents_for(run, options).select_related("corpus"))
    measured = [_measure(run, document, setup) for document in documents]
    samples, batch = run.options["samples"], run.options["batch"]
    stored = Call.objects.filter(state=Call.State.STORED, model=setup.model).values("key")
    counted = stored.annotate(replies=Count("pk")).filter(replies__gte=fewest_samples(samples))
    paid = {row["key"] for row in counted}
    requests = [
        (document.year or 0, key, size)
        for document, (_, each) in zip(documents, measured, strict=True)
        for key, size in each
    ]
    unpaid = [(year, size) for year, key, size in requests if key not in paid]
    years, sizes = [year for year, _ in unpaid], [size for _, size in unpaid]
    prompt = consolidation(Prompts(**run.prompts).consolidate, []).size

    def ours(scenario: Scenario) -> Forecast:
        spans = cost_estimate.span_sizes(years, prompt, scenario)
        return cost_estimate.forecast(
            sizes + spans,
            scenario,
            samples=samples,
            batch=batch,
            at_once=setup.calls,
            price=setup.price,
        )

    counts = [document.page_count for document in documents]
    return Estimate(
        setup=setup,
        batch=batch,
        documents=len(documents),
        pages=sum(counts),
        screened=sum(screened for screened, _ in measured),
        awaits_consolidation=awaits_consolidation(corpus, run.extractor),
        paid_chunks=len(requests) - len(sizes),
        low=ours(cost_estimate.LOW),
        likely=ours(cost_estimate.LIKELY),
        high=ours(cost_estimate.HIGH),
        plain_low=cost_estimate.plain_recipe(counts, cost_estimate.LOW, setup.price),
        plain_high=cost_estimate.plain_recipe(counts, cost_estimate.HIGH, setup.price),
    )


def _measure(
    run: Run, document: Document, setup: ModelSettings
) -> tuple[int, list[tuple[str, Size]]]:
    """Returns how many pages are screened out, and the key and size of each chunk's request."""
    info, options = info_of(document), run.options
    facts = [options[name] for name in ("screen", "chunk_pages", "chunk_overlap", "effort")]
    facts += [
        document.sha256,
        document.revision,
        info,
        run.prompt_hash,
        setup.model,
        setup.server,
    ]
    name = f"estimate:{hashlib.sha256(repr(facts).encode()).hexdigest()}"
    if (known := cache.get(name)) is None:
        pages = {page.number: page for page in Reading.objects.current_of(document).texts()}
        screened, _, chunks = plan(run, document, list(pages.values()))
        requests = []
        for numbers in chunks:
            excerpt = Excerpt(info, tuple(pages[number] for number in numbers))
            request = Prompts(**run.prompts).extraction(excerpt)
            shared = replace(request, document="").size
            requests.append((setup.key_of(request), Size(shared, request.size - shared)))
        cache.set(name, known := (len(screened), requests), timeout=3600)
    return known[0], known[1]


def _money(amount: Decimal | None) -> str:
    return "unknown" if amount is None else dollars(amount)


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
