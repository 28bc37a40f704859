"""Queues and runs Claude's suggestions, shows them, and compares them with people's coding."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

from django.db import transaction

from extraction.errors import Refused
from extraction.jobs import queue
from extraction.lexicon.countries import load_country, load_language
from extraction.llm.client import new_budget, open_model
from extraction.llm.errors import ModelError, OverBudget, Stopped
from extraction.llm.settings import why_unavailable
from extraction.models import Corpus, Reading
from extraction.parsing.tables.detect import page_tables
from review.acts.evidence import citations
from review.agreement.kappa import Agreement
from review.coding.agreement import aspects
from review.coding.citations import CitationIndex, Cited, answering_token, page_token
from review.coding.forms import ShockForm
from review.coding.settings import CoderAgreement, agreement_by_aspect
from review.coding.status import CodingStatus
from review.coding.wording import headline
from review.method.terms import Motivation, NoShock
from review.models import Act
from review.models.shocks import Shock, Suggestion
from review.quotes.lists import ranked_quotes
from review.quotes.table_rows import ends_row
from review.suggestions.ask import Adviser, prompts_for
from review.suggestions.validation import Advice, Extract

SuggestionState = Suggestion.State

RANKED_QUOTES = 10
"""For each question."""


@transaction.atomic
def ask_for_suggestions(*, corpus: Corpus, acts: Sequence[Act], limit: Decimal | None) -> int:
    """Queues the acts that have passages and are not waiting already, and returns how many.

    They share one budget of `limit` dollars.
    """
    if cause := why_unavailable():
        raise Refused(cause)
    corpus.lock()
    able = corpus.acts.filter(evidence__passage__isnull=False).exclude(
        suggestions__state=SuggestionState.WAITING
    )
    ids = set(able.values_list("pk", flat=True))
    chosen = [act for act in acts if act.pk in ids]
    if not chosen:
        if Suggestion.objects.filter(act__in=acts, state=SuggestionState.WAITING).exists():
            raise Refused("Claude is reading the passages already. Nothing more was asked.")
        raise Refused("There is nothing to ask about: an act needs passages for Claude to read.")
    try:
        budget = new_budget("suggestions", limit)
    except ModelError as error:
        raise Refused(str(error)) from error
    rows = Suggestion.objects.bulk_create(Suggestion(act=act, budget=budget) for act in chosen)
    suggest.enqueue(corpus, [row.pk for row in rows])
    return len(rows)


def _give_up(suggestion_id: int, cause: str) -> None:
    waiting = Suggestion.objects.filter(pk=suggestion_id, state=SuggestionState.WAITING)
    waiting.update(state=SuggestionState.FAILED, error=cause)


@queue.task("suggest", queue.Priority.READ, give_up=_give_up)
def suggest(suggestion_id: int) -> None:
    waiting = Suggestion.objects.filter(pk=suggestion_id, state=SuggestionState.WAITING)
    if not (suggestion := waiting.first()):
        return
    act = suggestion.act
    if not (extracts := list(_extracts(act))):
        raise Refused("The act has no passages for Claude to read.")
    country = load_country(act.corpus.country)
    try:
        prompts = prompts_for(country, act.year or date.today().year)
        model = open_model("suggestions", budget=suggestion.budget)
        adviser = Adviser(model, f"{act.name} ({act.year or 'year unknown'})", extracts)
        advice = {
            "motivation": adviser.motivation(prompts[0]),
            "timing": adviser.timing(prompts[1]),
        }
    except (Stopped, OverBudget) as error:
        # Every other act under this budget would fail in the same way.
        others = Suggestion.objects.filter(budget=suggestion.budget, state=SuggestionState.WAITING)
        others.update(state=SuggestionState.FAILED, error=str(error))
        return
    except ModelError as error:
        raise Refused(str(error)) from error
    Suggestion.objects.filter(pk=suggestion_id).update(
        state=SuggestionState.DONE,
        error="",
        advice=advice,
        model=model.setup.model,
        prompt_hash=hashlib.sha256("\n".join(prompts).encode()).hexdigest(),
    )


def _extracts(act: Act) -> Iterator[Extract]:
    """Yields the act's passages and the ranked quotes that add to them, and then their tables."""
    cited = citations([act])[act.pk]
    shown = [(one.quote, "evidence" if one.counts else f"context: {one.reason}") for one in cited]
    passages = (passage for one in cited for passage in one.quote.passages)
    readings = [pk for passage in passages for pk in (passage.reading_id, passage.last_reading_id)]
    for question, quotes in ranked_quotes(act).items() if cited else ():
        for quote in quotes[:RANKED_QUOTES]:
            if ends_row(quote.text):  # its figures mean nothing without the table's header
                current = Reading.objects.current_of(quote.document)
                readings += current.filter(page__number=quote.page).values_list("pk", flat=True)
            elif not any(quote.text in other.text for other, _ in shown):
                shown.append((quote, f"found by a search for its {question}"))
    for quote, role in shown:
        document = quote.document
        yield Extract(
            f"{document} ({document.year}), page {quote.page}; {role}",
            quote.text,
            page_token(document, quote.page, quote.anchor),
            months=load_language(document.language or "en").months,
        )
    stored = Reading.objects.select_related("page__document").in_bulk(readings)
    for reading in map(stored.__getitem__, dict.fromkeys(readings)):
        page, document = reading.page, reading.page.document
        for table in page_tables(reading.text, bytes(reading.words), page.width, page.height):
            rows = (" | ".join(row) for row in (table.header, *table.rows))
            yield Extract(
                f"{document} ({document.year}), page {page.number}; table",
                "\n".join([table.title, table.units, *rows]),
                page_token(document, page.number),
                is_table=True,
            )


@dataclass(frozen=True)
class SuggestedShock:
    initial: dict[str, Any]
    """The initial values of the coding form."""
    shock: Shock | None
    """None if it is too incomplete to give a quarter."""
    quotes: list[tuple[str, Cited]]
    flags: list[str]

    @property
    def headline(self) -> str:
        return headline(self.shock) if self.shock else "An incomplete shock"


class Shown:
    """A finished suggestion, as the coding screen and the comparison use it."""

    def __init__(self, suggestion: Suggestion, citation_index: CitationIndex) -> None:
        self._citation_index = citation_index
        self.model = suggestion.model
        self.motive, self.timing = suggestion.advice["motivation"], suggestion.advice["timing"]
        self.motivation = Motivation(self.motive["value"])
        self.motive_quotes = self._quotes(self.motive)
        self.no_shock = NoShock(self.timing["no_shock"]) if self.timing["no_shock"] else None
        self.shocks = [self._shock(advice) for advice in self.timing["shocks"]]

    def _quotes(self, advice: Advice) -> list[tuple[str, Cited]]:
        """Returns each quote once, though it may answer two questions."""
        found = dict.fromkeys((one["text"], one["token"]) for one in advice["quotes"])
        sources = ((text, self._citation_index.from_token(token)) for text, token in found)
        return [
            (text, self._citation_index.cite([source])[0]) for text, source in sources if source
        ]

    def _shock(self, advice: Advice) -> SuggestedShock:
        quotes = self._quotes(advice)
        tokens = [
            answering_token(one["token"], one.get("answers", ""))
            for one in (*advice["quotes"], *self.motive["quotes"])
        ]
        initial = advice["fields"] | {"motivation": self.motivation.value, "source": tokens}
        form = ShockForm(initial, citation_index=self._citation_index)
        return SuggestedShock(
            initial, form.shock if form.is_valid() else None, quotes, advice["flags"]
        )


def agreement_with_coders(corpus: Corpus, coded: Sequence[CodingStatus]) -> list[CoderAgreement]:
    """Returns how often acts' finished codings agree with their latest suggestions."""
    done = Suggestion.objects.filter(act__corpus=corpus, state=SuggestionState.DONE).order_by("pk")
    latest = {suggestion.act_id: suggestion for suggestion in done}
    if not latest:
        return []
    citation_index = CitationIndex(corpus)
    motives, results = [], []
    for status in coded:
        by_a_coder = status.state.done and status.state != "imported"
        if by_a_coder and status.counted and status.act.pk in latest:
            shown, theirs = Shown(latest[status.act.pk], citation_index), status.counted.changes()
            results.append(
                ([c for one in shown.shocks if one.shock for c in one.shock.changes()], theirs)
            )
            if theirs:
                motives.append((shown.motivation.value, aspects(theirs)["motivation"]))
    motivation = [CoderAgreement("motivation", Agreement.of(motives))] if motives else []
    return motivation + agreement_by_aspect(results, ("quarter", "amount"))
