"""The options of a run, and the choice between resuming an unfinished run and making a new one."""

from dataclasses import asdict, dataclass, replace
from decimal import Decimal, InvalidOperation
from typing import Any

from django.conf import settings
from django.db.models import F, Q, QuerySet
from django.utils.module_loading import import_string

from extraction.errors import Refused
from extraction.extractors.claude.extractor import SAMPLES
from extraction.extractors.claude.requests import Prompts
from extraction.llm.errors import Stopped
from extraction.llm.settings import ANTHROPIC, ModelSettings, current_setup, why_unavailable
from extraction.models import Chunk, Corpus, Document, Run, RunDocument
from extraction.models.replies import Budget, Call
from extraction.runs.editions import EDITION

MOST_SAMPLES = 25
LARGEST_BUDGET = 1_000_000
BUDGET_STEP = Decimal("0.0001")
SEED = 1


@dataclass(frozen=True)
class RunOptions:
    """What a person asks of a run. None takes an unfinished run's value, or else the default."""

    extractor: str = Run.Extractor.BUILTIN
    again: bool = False
    samples: int | None = None
    screen: bool | None = None
    batch: bool | None = None
    budget: Decimal | None = None

    def __post_init__(self) -> None:
        if self.extractor not in Run.Extractor.values:
            raise Refused(f"There is no extractor called {self.extractor!r}.")
        if self.samples is not None and not 1 <= self.samples <= MOST_SAMPLES:
            raise Refused(f"The number of samples must be from 1 to {MOST_SAMPLES}.")


def parse_budget(text: str) -> Decimal:
    try:
        amount = Decimal(text.strip().removeprefix("$"))
        if 0 <= amount <= LARGEST_BUDGET:
            return abs(amount).quantize(BUDGET_STEP, "ROUND_DOWN")
    except InvalidOperation:
        pass
    raise Refused(f"A budget is a number of US dollars up to {LARGEST_BUDGET}, such as 12.50.")


def unfinished_run(corpus: Corpus, extractor: str) -> Run | None:
    """Returns the extractor's unfinished run in a corpus, if it has one.

    There is at most one, so that one budget covers all the extractor's work.
    """
    return corpus.runs.filter(extractor=extractor, state__in=Run.UNFINISHED).first()


def last_run(corpus: Corpus, extractor: str) -> Run | None:
    return corpus.runs.filter(extractor=extractor).order_by("pk").last()


def account_of(corpus: Corpus, extractor: str) -> Budget | None:
    """Returns the budget that the next work counts against, if it is not a fresh one.

    That is the unfinished run's, or the last run's if that had a cap and was cancelled.
    """
    if run := unfinished_run(corpus, extractor):
        return run.budget
    last = last_run(corpus, extractor)
    if not (last and last.state == Run.State.CANCELLED and last.budget):
        return None
    # A model with no price, such as a local one, can be held to no cap.
    is_priced = bool(why_unavailable() or current_setup().price)
    return last.budget if last.budget.limit is not None and is_priced else None


def awaits_consolidation(corpus: Corpus, extractor: str) -> bool:
    """Whether the last run is Claude's, and has not learned which of its acts are one."""
    last = last_run(corpus, extractor)
    if not (last and last.budget_id):
        return False
    if last.spanned_at:
        return last.present_spans.exclude(state=Chunk.State.DONE).exists()
    return last.state != Run.State.DONE


def run_for(corpus: Corpus, options: RunOptions) -> Run:
    """Returns the unfinished run if it can go on with these options, or else a new, unsaved one."""
    earlier = unfinished_run(corpus, options.extractor)
    if earlier is None:
        return _new_run(corpus, options, {})
    asked = {"samples": options.samples, "screen": options.screen, "again": options.again or None}
    agrees = all(earlier.options.get(k, v) == v for k, v in asked.items() if v is not None)
    if earlier.is_running and not agrees:
        raise Refused(
            f"{earlier} is under way with other settings. Finish it with "
            f"`shockbook extract --extractor {options.extractor}`, or cancel it on its page."
        )
    if earlier.budget_id:
        _keep_local(earlier)
    # A stopped run does not pass on `batch` if batches may be what stopped it.
    is_suspect = earlier.state == Run.State.STOPPED and not earlier.is_on_trial
    batch = earlier.options.get("batch") and not is_suspect
    inherited = earlier.options | {"batch": batch}
    if agrees and (earlier.is_running or not _model_or_prompt_changed(earlier)):
        if options.extractor == Run.Extractor.CLAUDE:
            earlier.options["batch"] = bool(batch if options.batch is None else options.batch)
        return earlier
    return _new_run(corpus, options, inherited)


def _keep_local(run: Run) -> None:
    """Refuses to resume on Anthropic's server a run that began on another.

    Otherwise a shell that lacks ANTHROPIC_BASE_URL would send private documents away.
    """
    setup = current_setup()
    if setup.url == ANTHROPIC and setup.server != run.options["server"]:
        raise Refused(
            f"{run} began on {run.options['server']}, and ANTHROPIC_BASE_URL is no longer set. "
            "Set it again. To send the documents to Anthropic instead, first cancel that run."
        )


def _model_or_prompt_changed(run: Run) -> bool:
    if run.extractor == Run.Extractor.BUILTIN:
        return run.edition != EDITION
    setup, prompts = current_setup(), Prompts.load(run.corpus.country, run.examples)
    then = run.model, run.options["server"], run.options["effort"]
    if then != (setup.model, setup.server, setup.effort):
        return True
    # An upgrade changes the prompts too, which must not waste what the run has paid for.
    is_upgraded = run.prompts["schema"] != prompts.schema
    paid = Call.objects.filter(Q(stop_reason="end_turn") | Q(batch__isnull=False), budget__run=run)
    return run.prompt_hash != prompts.hash and not (is_upgraded and paid.exists())


def _new_run(corpus: Corpus, options: RunOptions, inherited: dict[str, Any]) -> Run:
    run = Run(corpus=corpus, extractor=str(options.extractor))
    run.options = {
        "again": options.again,
        "chunk_pages": settings.CHUNK_PAGES,
        "chunk_overlap": settings.CHUNK_OVERLAP,
        "window": corpus.window,
    }
    if options.extractor == Run.Extractor.BUILTIN:
        run.edition = EDITION
    else:
        setup = current_setup()
        run.model, run.seed = setup.model, SEED
        run.examples = import_string(settings.EXAMPLES)(corpus, SEED)
        prompts = Prompts.load(corpus.country, run.examples)
        run.prompts, run.prompt_hash = asdict(prompts), prompts.hash
        run.options |= {"server": setup.server, "effort": setup.effort}
        for name, default in (("samples", SAMPLES), ("screen", True), ("batch", False)):
            asked = getattr(options, name)
            run.options[name] = inherited.get(name, default) if asked is None else asked
    return run


def setup_of(run: Run) -> ModelSettings:
    """Returns this process's model settings, with the run's effort.

    It raises `Stopped` if the server or model is not the run's, or the API key is missing.
    """
    setup = current_setup()
    if setup.server != run.options["server"]:
        # A misconfigured worker must not send elsewhere the documents meant for a local server.
        raise Stopped(
            f"{run} began on {run.options['server']}, but ANTHROPIC_BASE_URL here leads to "
            f"{setup.server}. Give the worker the same settings."
        )
    if setup.model != run.model:
        raise Stopped(
            f"{run} began with {run.model}, but SHOCKBOOK_MODEL here is {setup.model}. "
            "Set it back, or cancel the run on its page."
        )
    if setup.missing:
        raise Stopped(setup.missing)
    return replace(setup, effort=run.options["effort"])


def undone(corpus: Corpus, extractor: str) -> QuerySet[Document]:
    """Returns the ready documents whose present revision the extractor has not done."""
    done = RunDocument.objects.filter(
        run__corpus=corpus,
        run__extractor=extractor,
        state=RunDocument.State.DONE,
        revision=F("document__revision"),
    )
    return ready(corpus).exclude(pk__in=done.values("document"))


def ready(corpus: Corpus) -> QuerySet[Document]:
    return corpus.documents.filter(status=Document.Status.READY).order_by("year", "name", "pk")


def documents_for(run: Run, options: RunOptions) -> QuerySet[Document]:
    """Returns the documents that the run has still to do, whether or not it has begun them."""
    documents = ready(run.corpus) if options.again else undone(run.corpus, run.extractor)
    if run.pk is None:
        return documents
    parts = run.documents.filter(revision=F("document__revision"))
    begun = parts.filter(state__in=[RunDocument.State.RUNNING, RunDocument.State.FAILED])
    documents |= ready(run.corpus).filter(pk__in=begun.values("document"))
    return documents.exclude(pk__in=parts.filter(state=RunDocument.State.DONE).values("document"))
