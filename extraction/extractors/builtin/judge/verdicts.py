"""Turns a judge's probabilities into verdicts: offered, doubtful, or set aside with a reason."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Protocol

from extraction.extractors.builtin.candidates import ActName, Candidate
from extraction.extractors.builtin.context import Context, enactment
from extraction.extractors.builtin.links import Link
from extraction.extractors.builtin.sentence import Sentence
from extraction.set_aside import SetAside

OFFERED = 0.85
"""The least probability of an act that is offered."""
DOUBTFUL = 0.15
"""The least probability of an act that is kept as doubtful, or of a measure that is kept at all."""
EVIDENCE = 0.3
"""The least probability of a sentence that is quoted for an act, besides the act's likeliest."""

_WHY_NOT = {
    SetAside.PROPOSAL: "It reads as a proposal.",
    SetAside.RETROSPECTIVE: "It reads as an older law, and nothing shows that it is recent.",
    SetAside.OTHER_GOVERNMENT: "It reads as another government's.",
    SetAside.NOT_FISCAL: "It does not read as a change of taxes or public spending.",
    SetAside.NO_CHANGE: "The act is mentioned, but not what it changes.",
}


REASONS = tuple(_WHY_NOT)


class Judge(Protocol):
    @property
    def chances(self) -> Mapping[int, float]:
        """How likely each candidate sentence is to tell of a recent fiscal act, in their order."""

    def act(self, links: Sequence[Link]) -> float:
        """Returns how likely these sentences' act is to be a real, recent and fiscal one."""

    def why_not(self, index: int, reasons: Iterable[SetAside]) -> SetAside:
        """Returns the likeliest of these reasons for a sentence not to be evidence."""


def open_acts(links: Iterable[Link]) -> list[list[Link]]:
    """Returns the links of each act that has some that their form does not rule out."""
    by_act: defaultdict[ActName, list[Link]] = defaultdict(list)
    for link in links:
        by_act[link.act].append(link)
    return [own for own in by_act.values() if not all(link.bar for link in own)]


def verdicts(context: Context, links: Sequence[Link], judge: Judge) -> Iterator[Candidate]:
    for link in links:
        sentence = context.sentences[link.sentence]
        if link.bar and (link.title or sentence.has("tax", "spending", "amount")):
            yield Candidate(link.act, link.sentence, link.bar.set_aside, 0, link.bar.reason)
    for own in open_acts(links):
        yield from _of_act(context, own, judge)


def _of_act(context: Context, links: list[Link], judge: Judge) -> Iterator[Candidate]:
    act, chance = links[0].act, judge.act(links)
    links = [link for link in links if not link.bar]
    best = max(
        links,
        key=lambda link: (not link.is_passing, not link.is_inferred, judge.chances[link.sentence]),
    )
    reasons = [r for r in _WHY_NOT if not (r is SetAside.RETROSPECTIVE and act.named and act.year)]
    for link in links:
        index, own = link.sentence, judge.chances[link.sentence]
        if chance >= DOUBTFUL and (link is best or (own >= EVIDENCE and not link.is_passing)):
            doubt = None if chance >= OFFERED else SetAside.DOUBTFUL
            reason = _opening(act) + _grounds(context.sentences[index])
            yield Candidate(act, index, doubt, own, reason, link.leans_back, chance)
        elif link.title:
            is_real = chance >= OFFERED
            why = SetAside.NO_CHANGE if is_real else judge.why_not(best.sentence, reasons)
            yield Candidate(act, index, why, own, _WHY_NOT[why], act_confidence=min(own, chance))


def _opening(act: ActName) -> str:
    if act.named:
        return "A recent law is named" if act.year else "A law is named with no year"
    when = f" of {act.year}" if act.year_is_given else f", probably of {act.year}," * bool(act.year)
    return f"A measure{when} is described but not named"


def _grounds(sentence: Sentence) -> str:
    """Returns the end of a reason: what in the sentence shows a fiscal change."""
    parts = []
    if sentence.has("tax", "spending"):
        parts.append("taxes" if sentence.has("tax") else "spending")
    if cue := enactment(sentence):
        parts.append(f"its enactment (“{sentence.quote(cue)}”)")
    elif sentence.has("in_force"):
        parts.append("its taking effect")
    if sentence.has("amount", "rate"):
        parts.append("amounts or rates")
    if not parts:
        return "."
    *first, last = parts
    listed = f"{', '.join(first)} and {last}" if first else last
    return f", in a passage that speaks of {listed}."
