"""The schemas of a model's replies about an act. Class docstrings would be sent to the model."""

from decimal import Decimal
from typing import Annotated

from pydantic import BeforeValidator

from extraction.extractors.claude.schemas import Explanation, Lenient, one_of
from review.method.terms import (
    INSTRUMENT_SYNONYMS,
    Basis,
    Instrument,
    Motivation,
    Move,
    NoShock,
)
from review.method.units import IN_BILLIONS


def _scale(said: object) -> str:
    word = str(said).strip().lower().removesuffix("s")
    if scale := next((one for one in IN_BILLIONS if one.removesuffix("s") == word), None):
        return scale
    raise ValueError(f"is not one of {', '.join(IN_BILLIONS)}")


class SuggestedQuote(Lenient):
    text: str
    source: int = 0


class Motive(Lenient):
    explanation: Explanation = ""
    quotes: list[SuggestedQuote] = []
    motivation: Annotated[
        Motivation, BeforeValidator(lambda said: Motivation.named(str(said))), one_of(Motivation)
    ]

    def cited(self) -> list[SuggestedQuote]:
        return self.quotes


class Amount(SuggestedQuote):
    value: Annotated[str, BeforeValidator(str)]
    unit: Annotated[str, BeforeValidator(_scale), one_of(IN_BILLIONS)]
    subtract: bool = False

    @property
    def scale(self) -> Decimal:
        """Its unit, in billions."""
        return IN_BILLIONS[self.unit]


class SuggestedStep(Lenient):
    figures: list[Amount] = []
    quotes: list[SuggestedQuote] = []
    date_effective: str | None = None
    date_end: str | None = None
    change: Annotated[Move, BeforeValidator(lambda said: Move.named(str(said))), one_of(Move)]
    instrument: Annotated[
        Instrument,
        BeforeValidator(lambda said: Instrument.named(str(said), INSTRUMENT_SYNONYMS)),
        one_of(Instrument),
    ] = Instrument.UNSPECIFIED_TAX
    basis: Annotated[Basis, BeforeValidator(lambda said: Basis.named(str(said))), one_of(Basis)]


class Timing(Lenient):
    explanation: Explanation = ""
    date_announced: str | None = None
    date_signed: str | None = None
    shocks: list[SuggestedStep]
    no_shock: (
        Annotated[NoShock, BeforeValidator(lambda said: NoShock.named(str(said))), one_of(NoShock)]
        | None
    ) = None

    def cited(self) -> list[SuggestedQuote]:
        return [quote for step in self.shocks for quote in (*step.figures, *step.quotes)]
