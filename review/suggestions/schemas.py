"""The schemas of a model's replies about an act. Class docstrings would be sent to the model."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import BeforeValidator, WithJsonSchema

from extraction.extractors.claude.schemas import Lenient
from review.method.terms import (
    INSTRUMENT_SYNONYMS,
    Basis,
    Instrument,
    Motivation,
    Move,
    NoShock,
    Unit,
)


def _one_of(terms: Iterable[str]) -> WithJsonSchema:
    return WithJsonSchema({"type": "string", "enum": [str(term) for term in terms]})


class SuggestedQuote(Lenient):
    text: str
    source: int = 0


class Motive(Lenient):
    reasoning: str = ""
    quotes: list[SuggestedQuote] = []
    motivation: Annotated[
        Motivation, BeforeValidator(lambda said: Motivation.named(str(said))), _one_of(Motivation)
    ]

    def cited(self) -> list[SuggestedQuote]:
        return self.quotes


class Amount(SuggestedQuote):
    value: Annotated[str, BeforeValidator(str)]
    unit: Annotated[Unit, BeforeValidator(lambda said: Unit.named(str(said))), _one_of(Unit)]
    subtract: bool = False


class SuggestedStep(Lenient):
    figures: list[Amount] = []
    quotes: list[SuggestedQuote] = []
    date_effective: str | None = None
    date_end: str | None = None
    change: Annotated[Move, BeforeValidator(lambda said: Move.named(str(said))), _one_of(Move)]
    instrument: Annotated[
        Instrument,
        BeforeValidator(lambda said: Instrument.named(str(said), INSTRUMENT_SYNONYMS)),
        _one_of(Instrument),
    ] = Instrument.UNSPECIFIED_TAX
    basis: Annotated[Basis, BeforeValidator(lambda said: Basis.named(str(said))), _one_of(Basis)]


class Timing(Lenient):
    reasoning: str = ""
    date_announced: str | None = None
    date_signed: str | None = None
    shocks: list[SuggestedStep]
    no_shock: (
        Annotated[NoShock, BeforeValidator(lambda said: NoShock.named(str(said))), _one_of(NoShock)]
        | None
    ) = None

    def cited(self) -> list[SuggestedQuote]:
        return [quote for step in self.shocks for quote in (*step.figures, *step.quotes)]
