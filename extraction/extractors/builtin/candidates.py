"""What the extractor concludes about one act in one sentence."""

from dataclasses import dataclass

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
