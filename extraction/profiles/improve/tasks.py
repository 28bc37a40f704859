"""Starts the loop on a corpus, and runs its cycles one at a time."""

import random
from decimal import Decimal
from pathlib import Path

from django.db import transaction

from extraction.access import User
from extraction.errors import Refused
from extraction.jobs import queue
from extraction.llm.client import new_budget
from extraction.llm.settings import current_setup
from extraction.models import Corpus, Document, Reading
from extraction.models.profiles import Improvement
from extraction.parsing.cleaned_text import PageText
from extraction.profiles.documents import documents_by_profile, places_in, profiles_of
from extraction.profiles.engine import RULE
from extraction.profiles.improve.claude_proposer import claude_proposer
from extraction.profiles.improve.induction.proposer import BUILTIN
from extraction.profiles.improve.loop import NEIGHBOURS, OTHERS, Cycle, Sample, Sampler, run_cycle
from extraction.profiles.improve.metrics import Specimen
from extraction.profiles.improve.records import cycles_of, start_of
from extraction.profiles.improve.report import RESULTS, write_reports
from extraction.profiles.rules import GENERAL

CYCLES = 5
MOST_CYCLES = 100
SAMPLE_PAGES = 1500
"""A sample of long reports stops growing at this many pages, once it has `FEWEST` documents."""
FEWEST = 6


@transaction.atomic
def start_improvement(
    *,
    corpus: Corpus,
    profile: str = "",
    reviewer: str = Improvement.Reviewer.BUILTIN,
    cycles: int = CYCLES,
    seed: int | None = None,
    output: Path | None = None,
    budget: Decimal | None = None,
    downloading: bool = False,
    by: User | None = None,
) -> Improvement:
    """Creates a run of the loop. With no `profile`, it takes the one chosen for most documents."""
    profiles, chosen = profiles_of(corpus), documents_by_profile(corpus)
    name = profile or max(chosen, key=lambda name: (len(chosen[name]), name == GENERAL))
    if name not in profiles:
        raise Refused(f"There is no profile called {name!r}. Choose from: {', '.join(profiles)}.")
    if not 1 <= cycles <= MOST_CYCLES:
        raise Refused(f"The number of cycles must be from 1 to {MOST_CYCLES}.")
    if seed is not None and abs(seed) >= 2**63:
        raise Refused("The seed may have at most 18 digits.")
    if not downloading and not _pool(chosen, name):
        raise Refused(f"The corpus has no document that {name} could read. Import some first.")
    if output and (output / RESULTS).exists():
        raise Refused(f"{output} holds the results of an earlier loop. Choose another folder.")
    paid = reviewer == Improvement.Reviewer.CLAUDE
    if paid and (missing := current_setup().missing):
        raise Refused(missing)
    if output:
        output.mkdir(parents=True, exist_ok=True)
    return corpus.improvements.create(
        start=profiles[name].model_dump(mode="json"),
        reviewer=reviewer,
        cycles=cycles,
        seed=random.randrange(10**6) if seed is None else seed,
        output=str(output.resolve()) if output else "",
        budget=new_budget("improve", budget) if paid else None,
        by=by,
    )


def _pool(chosen: dict[str, list[int]], name: str) -> list[int]:
    """Returns the documents that a profile is chosen for, or all for the general profile."""
    return [pk for other, pks in chosen.items() for pk in pks if name in (other, GENERAL)]


def corpus_sampler(improvement: Improvement) -> Sampler:
    def sampler(chance: random.Random) -> Sample:
        pool = _pool(documents_by_profile(improvement.corpus), start_of(improvement).name)
        if not pool:
            raise Refused("The corpus no longer has a document to sample.")
        specimens: list[Specimen] = []
        for pk in chance.sample(pool, min(len(pool), 1 + NEIGHBOURS + OTHERS)):
            if len(specimens) < FEWEST or sum(len(s.pages) for s in specimens) < SAMPLE_PAGES:
                specimens.append(_specimen(Document.objects.get(pk=pk)))
        return Sample(specimens[0], specimens[1:])

    return sampler


def _specimen(document: Document) -> Specimen:
    pages = [
        PageText(page.number, page.text, tuple(cut for cut in page.cuts if cut.kind != RULE))
        for page in Reading.objects.current_of(document).texts()
    ]
    return Specimen(document.name, pages, places_in(document))


def advance(improvement: Improvement, sampler: Sampler) -> Cycle:
    start, earlier = start_of(improvement), cycles_of(improvement)
    paid = improvement.reviewer == Improvement.Reviewer.CLAUDE
    cycle = run_cycle(
        start=start,
        earlier=earlier,
        seed=improvement.seed,
        sampler=sampler,
        proposer=claude_proposer(improvement.budget) if paid else BUILTIN,
        folder=improvement.folder,
    )
    write_reports(improvement.folder, start, [*earlier, cycle])
    with transaction.atomic():
        improvement.proposals.get_or_create(
            number=cycle.iteration, defaults={"record": vars(cycle)}
        )
        if cycle.iteration == improvement.cycles:
            Improvement.objects.filter(pk=improvement.pk).update(state=Improvement.State.DONE)
    return cycle


def stop(improvement_id: int, cause: str) -> None:
    running = Improvement.objects.filter(pk=improvement_id, state=Improvement.State.RUNNING)
    running.update(state=Improvement.State.STOPPED, error=cause)


@queue.task("next_cycle", queue.Priority.READ, give_up=stop)
def next_cycle(improvement_id: int) -> None:
    running = Improvement.objects.filter(pk=improvement_id, state=Improvement.State.RUNNING)
    if improvement := running.first():
        advance(improvement, corpus_sampler(improvement))
        next_cycle.enqueue(improvement.corpus, running.values_list("pk", flat=True))
