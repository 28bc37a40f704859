"""Reads a budget: each measure is an act of its package, and each near miss is set aside."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from extraction.costings import Costing
from extraction.extractors.builtin.budgets import features, measures, names
from extraction.extractors.builtin.budgets.changes import Change, Voice
from extraction.extractors.builtin.budgets.lines import Budget, Line
from extraction.extractors.builtin.budgets.measures import Group
from extraction.extractors.builtin.budgets.model import (
    ANY_LANGUAGE,
    ENGLISH,
    INSTRUMENTS,
    Model,
)
from extraction.extractors.builtin.budgets.packages import package_named_in
from extraction.extractors.builtin.budgets.yields import stated_yield
from extraction.extractors.builtin.candidates import ActName, Candidate
from extraction.extractors.builtin.context import Context
from extraction.lexicon.effects import ANY_TAX, SIGNS, SPENDING, Effect, effect_of
from extraction.scorers import chance
from extraction.set_aside import SetAside

OFFERED, DOUBTFUL = 0.5, 0.08
"""The least chance at which a measure is offered, and at which it is kept as doubtful."""
OFFERED_BY_FORM = 0.4
"""The same in a language whose words the model lacks, where it is never as sure."""
BENEFIT_OF_BREADTH, BENEFIT_OF_PLAIN_WORDS = 0.3, 0.2
"""How much less likely a measure may be if it is surely major, or is announced outright."""
LARGE_SPENDING = 0.2
"""The least chance at which a change of spending is offered as a large one."""
LEAST_REASON, LEAST_TOTAL, LEAST_INSTRUMENT = 0.3, 0.4, 0.3
"""The least chance at which a near miss is kept, a total is read, and an instrument is named."""
_NEAR_MISSES = {
    "unchanged": (SetAside.NO_CHANGE, "unchanged", "It leaves a tax as it is."),
    "review": (SetAside.PROPOSAL, "reviewed", "It is a review or an intention, and no decision."),
    "past": (SetAside.RETROSPECTIVE, "earlier", "It tells of a change from before this budget."),
    "welfare": (SetAside.WELFARE, "welfare", "It is a payment to households, and no tax."),
    "admin": (SetAside.NOT_FISCAL, "procedure", "It changes only a procedure or a fee."),
    "total": (SetAside.TOTAL, "total", "It states what several measures come to together."),
}


class BudgetReader:
    def __init__(self, context: Context, models: Mapping[str, Model]) -> None:
        is_english = context.language.code == "en"
        self._context, self._model = context, models[ENGLISH if is_english else ANY_LANGUAGE]
        self._offered = OFFERED if is_english else OFFERED_BY_FORM
        self._budget = Budget(context, with_words=is_english)
        self._lines, self._chances = self._budget.lines, measures.judge(self._budget, self._model)

    def candidates(self, package: str) -> list[Candidate]:
        """Returns the measures of the budget that the document presents, and its near misses."""
        budget, model, chances = self._budget, self._model, self._chances
        nearby = measures.with_their_terms(
            budget, measures.nearby_groups(budget, chances, model), chances
        )
        found = [
            candidate
            for group in measures.with_repeats(budget, nearby, chances, model)
            for candidate in self._measure(group, package)
        ]
        taken = {candidate.sentence for candidate in found if not candidate.set_aside}
        found += self._spending(taken, package)
        taken |= {candidate.sentence for candidate in found}
        rest = (index for index in range(len(self._lines)) if index not in taken)
        return found + [miss for index in rest for miss in self._near_miss(index, package)]

    def reported(self, packages: Mapping[int, str]) -> Iterator[Candidate]:
        """Yields the measures that sentences of another document ascribe to a budget."""
        for index, package in packages.items():
            line = self._lines[index]
            changes = [c for c in line.changes[:1] if c.is_fiscal and c.tense != "hypothetical"]
            if (
                changes
                and line.is_tax
                and line.has("announced", "announces")
                and not line.has("no_change")
            ):
                act = self._act(Group((index,), index), [index], package)
                yield Candidate(act, index, None, 0.6, f"It reports a change of tax in {package}.")

    def _measure(self, group: Group, package: str) -> Iterator[Candidate]:
        chances, head = self._chances, group.head
        sureness = measures.sureness(self._budget, group, chances)
        if sureness < DOUBTFUL or chances["total"][head] > max(LEAST_TOTAL, sureness):
            return
        ranked = sorted(group.members, key=lambda at: (at != head, -chances["announces"][at]))
        act = self._act(group, ranked, package)
        set_aside, reason = None, f"A change of tax is announced in {package}."
        benefit = BENEFIT_OF_BREADTH * (act.breadth or 0)
        if sureness + benefit + BENEFIT_OF_PLAIN_WORDS * self._lines[head].is_plain < self._offered:
            if any(chances[label][head] > max(LEAST_REASON, sureness) for label in _NEAR_MISSES):
                return
            set_aside, reason = SetAside.DOUBTFUL, f"It may announce a change of tax in {package}."
        others = [] if set_aside else _other_measures(self._lines[head])
        if others:
            first = min([self._lines[head].changes[0], *others], key=lambda change: change.verb)
            others = [c for c in (self._lines[head].changes[0], *others) if c is not first]
            act = self._of_change(act, head, first)
        for index in group.members:
            confidence = max(chances["announces"][index], chances["belongs"][index] / 2)
            yield Candidate(act, index, set_aside, confidence, reason, act_confidence=sureness)
        for change in others:
            other = self._of_change(act, head, change)
            yield Candidate(other, head, None, sureness, reason, act_confidence=sureness)

    def _act(self, group: Group, ranked: Sequence[int], package: str) -> ActName:
        model, budget = self._model, self._budget
        direction = (
            1 if measures.chance_of_a_rise(budget, group, self._chances, model) >= 0.5 else -1
        )
        subject = features.of_subject(budget, group.members, group.head)
        likelihood, instrument = max((chance(model[each], subject), each) for each in INSTRUMENTS)
        name = names.name_of(self._lines, ranked, direction)
        effect = Effect(instrument if likelihood >= LEAST_INSTRUMENT else ANY_TAX, direction)
        return replace(
            self._in_package(name, package, group.head, effect),
            topics=self._context.language.topics_in(name)[:1],
            costing=self._costing(group.members, direction),
            breadth=round(chance(model["major"], subject), 3),
        )

    def _of_change(self, act: ActName, index: int, change: Change) -> ActName:
        """Returns the act for one of the several measures that a sentence announces."""
        name = names.name_of_change(self._lines[index].sentence, change)
        instrument = effect_of(name, self._context.language).instrument or ANY_TAX
        effect = Effect(instrument, change.direction)
        return replace(act, name=name, effect=effect, topics=(), costing=None)

    def _spending(self, taken: set[int], package: str) -> Iterator[Candidate]:
        """Yields the large changes of spending. Those that one paragraph tells are one act."""
        acts: dict[int, Candidate] = {}
        for index, sureness in enumerate(self._chances["spending"]):
            line = self._lines[index]
            is_welfare = self._chances["welfare"][index] > 2 * sureness
            if sureness < DOUBTFUL or index in taken or is_welfare:
                continue
            earlier = acts.get(index - 1) or acts.get(index - 2)
            if earlier and self._lines[earlier.sentence].sentence.block == line.sentence.block:
                act = earlier.act
            else:
                is_cut = any(
                    SIGNS.get(c.kind, 0) < 0 and c.voice is not Voice.ASIDE
                    for c in line.changes[:1]
                )
                effect = Effect(SPENDING, 1 if is_cut else -1)
                act = replace(
                    self._in_package(names.name_of_spending(line), package, index, effect),
                    costing=self._costing([index], effect.direction),
                    breadth=round(sureness, 3),
                )
            set_aside = None if sureness >= LARGE_SPENDING else SetAside.DOUBTFUL
            verb = "may announce" if set_aside else "announces"
            reason = f"It {verb} a large change of spending in {package}."
            acts[index] = Candidate(act, index, set_aside, sureness, reason)
        yield from acts.values()

    def _near_miss(self, index: int, package: str) -> Iterator[Candidate]:
        line, context = self._lines[index], self._context
        sureness, label = max((self._chances[label][index], label) for label in _NEAR_MISSES)
        if line.changes_nothing:
            label = "unchanged"
        elif sureness < (LEAST_TOTAL if label == "total" else LEAST_REASON):
            return
        set_aside, template, reason = _NEAR_MISSES[label]
        subject = "" if label in ("welfare", "total") else names.subject_of(line)
        name = names.named(template, subject or names.opening_of(line), context.language)
        act = self._in_package(name, package, index, Effect())
        if label == "total":
            costing = stated_yield(line.sentence, context.country, None)
            act = replace(act, effect=Effect(ANY_TAX), costing=costing)
        yield Candidate(act, index, set_aside, 0.1, reason)

    def _costing(self, members: Sequence[int], direction: int | None) -> Costing | None:
        """Returns the first yield stated for a measure alone, unless it goes the other way."""
        for index in members:
            costing = stated_yield(self._lines[index].sentence, self._context.country, direction)
            is_own = self._chances["total"][index] < LEAST_REASON
            if costing and is_own and costing.yields[-1].amount * (direction or 0) >= 0:
                return costing
        return None

    def _in_package(self, name: str, package: str, index: int, effect: Effect) -> ActName:
        year = self._context.source.year
        return ActName(
            name, year, False, package=package, announced=True, effect=effect, serial=index
        )


def named_packages(context: Context) -> dict[int, str]:
    """Returns the budget that each sentence names, for those that name one."""
    named = {index: package_named_in(s, context) for index, s in enumerate(context.sentences)}
    return {index: package for index, package in named.items() if package}


def _other_measures(line: Line) -> list[Change]:
    """Returns the changes in a sentence that are plainly other measures than its main one."""
    sentence, language = line.sentence, line.sentence.language
    clear = [
        (change, name)
        for change in line.changes
        if change.is_announced
        and change.direction
        and (name := names.name_of_change(sentence, change))
    ]
    if not clear or clear[0][0] is not line.changes[0]:
        return []
    (main, name), others = clear[0], []
    for change, other in clear[1:]:
        first, second = sorted((main, change), key=lambda each: each.verb)
        begins_anew = language.pattern("speakers").search(
            sentence.low, first.verb[1], second.verb[0]
        )
        ours, theirs = set(language.topics_in(name)), set(language.topics_in(other))
        if other != name and (
            begins_anew
            or (ours and theirs and ours.isdisjoint(theirs) and change.direction != main.direction)
        ):
            others.append(change)
    return others
