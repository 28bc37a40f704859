"""`shockbook check_claude`: sends one tiny request of each kind, to learn if a run will work."""

from collections.abc import Iterator
from dataclasses import replace
from textwrap import shorten
from typing import Any

from pydantic import BaseModel

from extraction import corpora
from extraction.errors import Refused
from extraction.extractors.base import DocumentInfo, Excerpt
from extraction.extractors.claude.consolidator import Shown, consolidation
from extraction.extractors.claude.requests import Prompts, classification
from extraction.extractors.claude.schemas import Answer
from extraction.lexicon.countries import load_country
from extraction.llm.client import Client, open_model
from extraction.llm.errors import ModelError, Unusable
from extraction.llm.prices import dollars_up_to
from extraction.llm.request import Request, Slot
from extraction.llm.validation import read
from extraction.management.base import ShockbookCommand
from extraction.models.replies import Call
from extraction.parsing.cleaned_text import PageText
from extraction.profiles.improve.claude_proposer import request_on
from review.suggestions.ask import prompts_for, request_about
from review.suggestions.schemas import Motive, Timing
from review.suggestions.validation import Extract

TITLE, YEAR = "Harbour Duties Act of 1971", 1971
INVENTED = (
    f"The {TITLE}, signed on June 4, 1971, cut the duty on cargo from 8 to 5 percent from July 1, "
    "at a cost of $40 million a year. Its aim was to raise long-run growth."
)
TRIES = 2
SHOWN = 240
"""Characters of each answer."""


class Command(ShockbookCommand):
    help = "Send Claude one tiny request of each kind, and report each answer and its cost."

    def handle(self, **options: Any) -> None:
        requests = list(_requests(corpora.corpus_or_default(options["corpus"]).country))
        model = replace(open_model("check"), tries=TRIES)
        setup, budget = model.setup, model.budget
        self.stdout.write(f"Asking {setup.model} on {setup.server}, at {setup.effort} effort.")
        try:
            failed = [kind for kind, request in requests if not self._ask(model, kind, request)]
            self._report_batches(model)
        finally:
            cost = dollars_up_to(budget.spent, budget.unseen)
            self.stdout.write(f"Cost: {cost}." if setup.price else setup.unpriced)
        if failed:
            raise Refused(f"No usable answer came for: {', '.join(failed)}.")
        self.stdout.write("Every kind of request was answered.")

    def _ask(self, model: Client, kind: str, request: Request[BaseModel]) -> bool:
        # A sample that was never taken, so that no stored reply answers for the service.
        slot = Slot(Call.objects.filter(key=model.setup.key_of(request)).count())
        before, is_usable = model.budget.spent, True
        try:
            reply = model.replies(request, [slot])[0]
            read(reply, request.shape)
            said = shorten(reply.text, SHOWN, placeholder=" …")
        except Unusable as error:
            said, is_usable = str(error), False
        cost = f", ${model.budget.spent - before:.4f}" if model.setup.price else ""
        self.stdout.write(f"{kind}: {'ok' if is_usable else 'FAILED'}{cost}\n  {said}")
        return is_usable

    def _report_batches(self, model: Client) -> None:
        from extraction.llm import batches

        try:
            offered = batches.are_offered(model.setup)
            said = "offered (none was sent)" if offered else "not offered, so do without --batch"
        except ModelError as error:
            said = f"not known: {error}"
        self.stdout.write(f"batches: {said}")


def _requests(country: str) -> Iterator[tuple[str, Request[BaseModel]]]:
    """Yields the real requests, with the user's own prompts, on an invented passage."""
    source, prompts = (
        DocumentInfo("Annual Report", YEAR + 1, country=country),
        Prompts.load(country),
    )
    pages = prompts.extraction(Excerpt(source, (PageText(1, INVENTED),)))
    yield "extract", pages
    fault = f'Page 1 mentions "{TITLE}", which is neither listed nor excluded.'
    question = prompts.correction(Answer(acts=[], no_acts_found=True), [fault])
    yield "correct", replace(pages, question=question)
    entries = [
        Shown([name], YEAR, ["trade"], "", [(YEAR + 1, INVENTED)])
        for name in (TITLE, f"{YEAR} cut in the duty on cargo")
    ]
    yield "consolidate", consolidation(prompts.consolidate, entries)
    yield "classify", classification(INVENTED, source)
    motivation, timing = prompts_for(load_country(country), YEAR)
    extracts = [Extract("Annual Report, page 1; evidence", INVENTED, "")]
    yield "motivation", request_about(TITLE, extracts, motivation, Motive, [1])
    yield "timing", request_about(TITLE, extracts, timing, Timing, [1])
    yield "improve", request_on(INVENTED)
