"""What every extractor is given, and what it returns."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from extraction.costings import Costing
from extraction.parsing.cleaned_text import PageText, Place
from extraction.set_aside import SetAside

YEARS = range(1000, 3000)
"""The years that a mention may give."""


@dataclass(frozen=True, slots=True)
class DocumentInfo:
    """The document that some pages come from."""

    title: str
    year: int
    month: int | None = None
    language: str = "en"
    kind: str = ""
    country: str = "US"
    window: int = 2
    """An act is contemporaneous if enacted in `year` or this many years before."""
    last_page: int | None = None
    """The document's last page, which shows whether an excerpt may break off in mid-sentence."""
    overlaps_earlier: bool = True
    """Whether another chunk holds the sentence that runs on to an excerpt's first page."""


class Layout(NamedTuple):
    """A PDF page's packed word boxes, and its size in points."""

    words: bytes
    width: float
    height: float


@dataclass(frozen=True, slots=True)
class Excerpt:
    """A chunk's pages, in order. Screened-out pages leave gaps in the numbers."""

    source: DocumentInfo
    pages: tuple[PageText, ...]
    layouts: Callable[[int], Layout | None] = field(default=lambda _: None, compare=False)
    """Returns a page's layout, if it has one. It shows which column a table's figure is in."""


@dataclass(frozen=True, slots=True)
class Located:
    """A passage: on one page, or running on to the next."""

    place: Place
    confidence: float


@dataclass(frozen=True, slots=True)
class Mention:
    """An act as one chunk speaks of it. Passages that are judged otherwise are another mention."""

    name: str
    year: int | None
    """The year of enactment, whatever the title says."""
    passages: tuple[Located, ...]
    confidence: float
    reasoning: str = ""
    set_aside: SetAside | None = None
    named: bool = True
    """False when the document only describes the act, and `name` is the extractor's own."""
    aliases: tuple[str, ...] = ()
    """Other names that the text itself gives it: an acronym, a bill or law number."""
    topics: tuple[str, ...] = ()
    """What it changes, in the language files' terms, which helps to group unnamed acts."""
    package: str = ""
    """The budget that announced it, such as "Budget 1972", if any."""
    announced: bool = False
    votes: int | None = None
    samples: int | None = None
    unlocated: tuple[str, ...] = ()
    """A model's quotes that are not in the document. They never become passages."""
    instrument: str = ""
    """What it changes, as the `shocks` export has it, or empty if that is unclear or mixed."""
    direction: int | None = None
    """1 if it raises the budget balance, -1 if it lowers it."""
    year_stated: bool = False
    """The text says when it was enacted, which outweighs a year read from its title."""
    loose_title: bool = False
    """No article shows where the title begins, so a heading's words may have run into it."""
    costing: Costing | None = None
    """What a budget says that it yields. With `SetAside.TOTAL`, what its whole package does."""
    breadth: float | None = None
    """How likely a budget's measure is to be one of its major ones, from 0 to 1."""


@dataclass(frozen=True, slots=True)
class Result:
    mentions: tuple[Mention, ...]
    notes: dict[str, Any] = field(default_factory=dict)
    """JSON for the run's page: samples, the model's notes, the correction trajectory."""


@dataclass(frozen=True, slots=True)
class Classification:
    contains_act: bool
    act_name: str | None
    confidence: float
    reasoning: str


class Extractor(Protocol):
    def extract(self, excerpt: Excerpt) -> Result: ...

    def classify(self, text: str, source: DocumentInfo) -> Classification: ...
