"""What the middle pane of the coding screen shows one person about one act."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import QueryDict
from django.utils.text import get_text_list

from extraction.access import User
from extraction.lexicon.countries import load_country
from review.acts.evidence import citations
from review.coding import own_steps
from review.coding.citations import ActCitationIndex, CitationIndex
from review.coding.decisions import ACT_DATES, inherited, retimed, usual_currency
from review.coding.forms import ShockForm, initial_after, initial_of, initial_of_sources
from review.coding.inheritance import Defaults, defaults_for
from review.coding.status import coding_status_of, coding_statuses, unfinished
from review.coding.wording import headline
from review.decisions.blinding import is_blind
from review.method.entries import EntryError
from review.method.packages import Levels
from review.method.terms import Question, Unit
from review.models import Act, Decision
from review.models.shocks import Coding, Shock, Suggestion
from review.screens import shock_preview
from review.screens.coding_sources import SourceList, by_question
from review.screens.stated_steps import initial_of_stated, sources_of, stated_levels
from review.series.current import rows_of
from review.series.rows import ShockRow
from review.suggestions import tasks


@dataclass(frozen=True)
class Card:
    """A shock, in words and by quarter."""

    shock: Shock
    headline: str
    results: list[shock_preview.QuarterAmount]
    citation_index: CitationIndex

    @classmethod
    def of(cls, shock: Shock, citation_index: CitationIndex, later: Sequence[Shock] = ()) -> "Card":
        results = [row for one in (shock, *later) for row in shock_preview.results(one.changes())]
        return cls(shock, headline(shock), results, citation_index)

    @cached_property
    def sources(self) -> list[SourceList]:
        lists = by_question(self.shock.sources, self.citation_index).values()
        return [one for one in lists if one.sources]

    @property
    def unsourced(self) -> str:
        """Names what a release would warn of: a motive or a size with no source."""
        wanted = Question.MOTIVE, Question.SIZE
        return " or ".join(one for one in wanted if self.shock.lacks_source(one))


class Coder:
    def __init__(self, act: Act, user: User, *, administrator: bool) -> None:
        self.act, self._user, self._administrator = act, user, administrator
        # Counted first, so that a step taken while the rest is read counts as unseen.
        self._steps = own_steps.steps(act, user).count()
        self.coding_status = coding_status_of(act)
        # That an act has been coded would tell its second reviewer that the first accepted it.
        self._blind = is_blind(act, user)
        if self._blind:
            self.coding_status.codings = {}
        self.coding = self.coding_status.shown_to(user)
        self.closed = self.coding_status.closed_to(user, administrator=administrator)
        if act.net:
            self.closed = (
                "These are the package's stated totals. The series gets them less the measures "
                "that are coded on their own. Change them on the package's grid."
            )
        self.citation_index = ActCitationIndex(act.corpus)

    def _cards(self, coding: Coding | None) -> list[Card]:
        cards = [Card.of(shock, self.citation_index) for shock in (coding.loaded if coding else ())]
        return sorted(cards, key=lambda card: card.results[0].quarter)

    @cached_property
    def cards(self) -> list[Card]:
        return self._cards(self.coding)

    def shock(self, key: str) -> Shock | None:
        return next((card.shock for card in self.cards if card.shock.key == key), None)

    @property
    def rivals(self) -> list[tuple[Coding, list[Card]]]:
        """The two independent codings, once neither is hidden."""
        return [(coding, self._cards(coding)) for coding in self.coding_status.pair or ()]

    @property
    def differences(self) -> str:
        return str(get_text_list(list(self.coding_status.differences), "and"))

    @property
    def works_blind(self) -> bool:
        return self._blind or self.coding_status.blind

    def version(self, seen: int) -> dict[str, int]:
        """Returns what each form sends back, to show how much its sender had seen.

        A blind coder sends a count of their own steps, as the ledger would reveal the other's.
        """
        if self.works_blind:
            return {"steps": self._steps}
        return {"seen": seen}

    @cached_property
    def suggestion(self) -> Suggestion | None:
        return None if self._blind else self.act.suggestions.order_by("pk").last()

    @cached_property
    def suggested(self) -> tasks.Shown | None:
        done = self.act.suggestions.filter(state=Suggestion.State.DONE).order_by("pk").last()
        return tasks.Shown(done, self.citation_index) if done and not self._blind else None

    def initial(self, editing: Shock | None, suggested: dict[str, Any]) -> dict[str, Any]:
        if editing:
            return initial_of(editing, self.citation_index)
        dates = {name: getattr(self.coding, name, "") for name in ACT_DATES}
        given = {name: value for name, value in suggested.items() if value}
        known = {name: value for name, value in dates.items() if value}
        offered = {"currency": self._currency} | self.defaults
        if self.act.package and not (self.cards or given or self._blind):
            offered |= initial_of_stated(self.act, self.stated, self.unit)
            if "figures" in offered:
                sources = sources_of(citations([self.act])[self.act.pk], self.act.stated)
                offered |= initial_of_sources(
                    [one for one in sources if one.get("answers") == Question.SIZE],
                    self.citation_index,
                )
        if self.cards and not given:
            latest = max((card.shock for card in self.cards), key=lambda shock: shock.pk)
            offered |= initial_after(latest, self.citation_index)
        return offered | given | known

    def form(self, typed: QueryDict) -> ShockForm:
        package = self.defaults if self.act.package else None
        return ShockForm(typed, citation_index=self.citation_index, package=package)

    @cached_property
    def _currency(self) -> str:
        return usual_currency(self.act.corpus, self._user)

    @cached_property
    def defaults(self) -> Defaults:
        return defaults_for(self.act.corpus, self.act.in_package, self._user)

    @property
    def unit(self) -> Unit:
        return Unit(self.act.stated.unit) if self.act.stated else Unit.BILLIONS

    @cached_property
    def stated(self) -> Levels:
        country = load_country(self.act.corpus.country)
        return stated_levels(self.act.stated, country, self.unit, self._currency)

    def moved_by(self, shock: Shock, editing: Shock | None) -> list[Card]:
        """Returns the act's other shocks that saving this one's dates would change."""
        dates, moved = retimed(self.coding, shock, editing), []
        for card in self.cards:
            if self.coding and card.shock != editing:
                after = Shock(**card.shock.content() | inherited(self.coding, card.shock, dates))
                with suppress(EntryError):  # saving refuses it, with the cause
                    if after.changes() != card.shock.changes():
                        moved.append(Card.of(after, self.citation_index))
        return moved

    def repeated_by(self, steps: Sequence[Shock], editing: Shock | None) -> list[str]:
        """Returns the quarters in which a path's steps would join shocks that the act has."""
        held = {card.results[0].quarter for card in self.cards if card.shock != editing}
        quarters = {step.changes()[0].period for step in steps if step.fiscal_year}
        return sorted(held & quarters)

    @property
    def neighbours(self) -> QuerySet[Act]:
        """The other accepted acts from about the same years."""
        acts = self.act.corpus.acts.filter(status=Act.Status.ACCEPTED, net="")
        if year := self.act.year:
            acts = acts.filter(Q(year__range=(year - 2, year + 2)) | Q(year=None))
        return acts.exclude(pk=self.act.pk)

    @cached_property
    def can_move(self) -> bool:
        return self.coding_status.counted is not None and self.neighbours.exists()

    def alongside(self, shocks: Sequence[Shock]) -> list[ShockRow]:
        """Returns other acts' shocks in the same quarters, so that one is not entered twice."""
        quarters = {
            one for shock in shocks for change in shock.changes() for one in change.quarters
        }
        coded = self.neighbours.filter(Exists(Coding.objects.filter(act=OuterRef("pk"))))
        rows = rows_of(coding_statuses(self.act.corpus, coded))
        return [row for row in rows if not quarters.isdisjoint(row.change.quarters)]

    @cached_property
    def next_act(self) -> Act | None:
        for status in unfinished(self.act.corpus, after=self.act):
            if status.needs(self._user, administrator=self._administrator):
                return status.act
        return None

    @cached_property
    def undoable(self) -> Decision | None:
        return own_steps.undoable(self.coding_status, self._user)

    @cached_property
    def undo_reach(self) -> str:
        """Words to warn that the step was a save of many rows of a package's grid."""
        acts = self.undoable.acts.count() if self.undoable and self.act.package else 1
        return f" for {acts} acts" if acts > 1 else ""

    @property
    def undo_finishes(self) -> bool:
        """Whether the step that Undo reaches reopened a blind coding."""
        changes = self.undoable.changes if self.undoable and self.coding_status.blind else []
        return any((change["before"] or {}).get("finished") for change in changes)
