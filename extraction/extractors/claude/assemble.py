"""Turns the best answer into mentions. What it leaves out of the samples is kept as set aside."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from textwrap import shorten

from extraction.extractors.base import YEARS, DocumentInfo, Located, Mention
from extraction.extractors.claude.schemas import DIRECTIONS, Answer, Exclusion, ReplyAct
from extraction.extractors.claude.tally import VotedAct, any_overlap, places_of, tally
from extraction.grounding.align import Grounder
from extraction.grouping.names import name_key, same_act
from extraction.lexicon.effects import INSTRUMENTS, SPENDING, Effect, effect_of
from extraction.lexicon.languages import load_language
from extraction.parsing.cleaned_text import flatten
from extraction.set_aside import SetAside

LONGEST_NAME = 300
"""In characters."""
OFFERED = 0.3
"""An act in which the model has less confidence, as in a minor one, is set aside as doubtful."""


@dataclass(frozen=True)
class Assembly:
    source: DocumentInfo
    grounder: Grounder
    samples: Sequence[Answer]
    quorum: int

    def mentions(self, best: Answer, voted: Answer) -> Iterator[Mention]:
        # The best answer joins the tally as a last voter, to be matched with what the samples had.
        last = len(self.samples)
        for voted_act in tally([*self.samples, best], self.grounder):
            yield self._of_voted_act(voted_act, len(voted_act.voters - {last}), best)
        seen = set()
        for exclusion in (*best.excluded, *voted.excluded):
            mention = self._of_exclusion(exclusion)
            if (key := (name_key(mention.name), mention.passages)) not in seen:
                seen.add(key)
                yield mention

    def _of_voted_act(self, voted_act: VotedAct, votes: int, best: Answer) -> Mention:
        pooled = voted_act.pooled(self.grounder)
        kept = [act for act in best.acts if any(act is each for each in voted_act.versions)]
        # The name and year come from the best answer, and the passages from every sample.
        act = kept[0].model_copy(update={"passages": pooled.passages}) if kept else pooled
        mention = self._of_act(act, votes)
        if not mention.passages:
            return replace(mention, set_aside=SetAside.NOT_FOUND)
        if not kept and votes < self.quorum:
            return replace(mention, set_aside=SetAside.OUTVOTED)
        if not kept and (exclusion := self._exclusion_of(act, best)):
            return replace(mention, set_aside=exclusion.reason)
        if act.year and act.year < self.source.year - self.source.window:
            return replace(mention, set_aside=SetAside.RETROSPECTIVE)
        if act.confidence is not None and act.confidence < OFFERED:
            mention = replace(mention, set_aside=SetAside.DOUBTFUL)
        if votes < self.quorum:
            return replace(mention, reasoning=f"{act.explanation} Added on correction.".strip())
        return mention

    def _exclusion_of(self, act: ReplyAct, best: Answer) -> Exclusion | None:
        places = places_of(act.passages, self.grounder)
        for each in best.excluded:
            if same_act(act.act_name, act.year, each.act_name or "", each.year) or any_overlap(
                self.grounder.locate(each.text), places
            ):
                return each
        return None

    def _of_act(self, act: ReplyAct, votes: int) -> Mention:
        located = tuple(
            Located(place, min(max(quote.confidence, 0), 1))
            for quote in act.passages
            for place in places_of([quote], self.grounder)
        )
        support = (votes + 1) / (len(self.samples) + 1)
        name = flatten(act.act_name)[:LONGEST_NAME]
        effect = self._effect(act)
        sure = max((each.confidence for each in located), default=0)
        if located and act.confidence is not None:
            sure = min(max(act.confidence, 0), 1)
        return Mention(
            name=name or "Unnamed act",
            year=act.year if act.year in YEARS else None,
            passages=located,
            confidence=round(sure * support, 3),
            reasoning=act.explanation,
            named=act.named and bool(name),
            # Grouping trusts an alias, so the model's own knowledge is not enough.
            aliases=tuple(alias for alias in act.aliases if self.grounder.holds(alias)),
            package=flatten(act.package)[:LONGEST_NAME],
            announced=act.announced,
            votes=votes,
            samples=len(self.samples),
            unlocated=tuple(q.text for q in act.passages if not places_of([q], self.grounder)),
            instrument=effect.instrument,
            direction=effect.direction,
        )

    def _effect(self, act: ReplyAct) -> Effect:
        """Returns what the model says that the act changes, or else what its name does."""
        if act.instrument or act.direction:
            instrument = act.instrument if act.instrument in INSTRUMENTS else ""
            return Effect(instrument, DIRECTIONS.get(act.direction))
        effect = effect_of(flatten(act.act_name), load_language(self.source.language))
        # A title such as "Social Security Amendments" does not tell spending from taxes.
        return Effect() if act.named and effect.instrument == SPENDING else effect

    def _of_exclusion(self, exclusion: Exclusion) -> Mention:
        places = self.grounder.locate(exclusion.text)
        name = flatten(exclusion.act_name or "")[:LONGEST_NAME]
        return Mention(
            name=name or shorten(exclusion.text, 70, placeholder="…") or "Unnamed mention",
            year=exclusion.year if exclusion.year in YEARS else None,
            passages=tuple(Located(place, 0) for place in places),
            confidence=0,
            reasoning=f"The model turned this mention down: {exclusion.reason.label}.",
            set_aside=exclusion.reason if places else SetAside.NOT_FOUND,
            named=bool(name) and self.grounder.holds(name),
            unlocated=() if places else (exclusion.text,),
        )
