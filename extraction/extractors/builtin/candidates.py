"""What the extractor finds and concludes about one act in one sentence."""

from dataclasses import dataclass
from typing import NamedTuple

from extraction.costings import Costing
from extraction.lexicon.effects import Effect
from extraction.set_aside import SetAside


@dataclass(frozen=True, slots=True)
class ActName:
    name: str
    year: int | None
    named: bool = True
    aliases: tuple[str, ...] = ()
    topics: tuple[str, ...] = ()
    """For an unnamed act, the tax or programme that its name is made from."""
    package: str = ""
    announced: bool = False
    year_is_given: bool = True
    """False when `year` is only the likeliest one."""
    year_stated: bool = False
    loose_title: bool = False
    effect: Effect | None = None
    """Its instrument and direction, where the text shows more than its name does."""
    costing: Costing | None = None
    breadth: float | None = None
    serial: int = 0
    """Keeps apart two measures of a budget that have one name."""


class Bar(NamedTuple):
    """Something in a sentence's form, such as an old date, that keeps it from being evidence."""

    set_aside: SetAside
    reason: str


@dataclass(frozen=True, slots=True)
class Candidate:
    act: ActName
    sentence: int
    """The sentence's index among the excerpt's sentences."""
    set_aside: SetAside | None
    confidence: float
    reason: str
    leans_back: bool = False
    """The sentence says "it" or "the act", so a reader needs the one before."""
    act_confidence: float | None = None
    """How likely the act is to be real, where all its sentences were weighed together."""
