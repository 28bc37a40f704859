"""The forms of the model's replies. Docstrings here would be sent to the model."""

from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import (
    AliasChoices,
    BaseModel,
    BeforeValidator,
    Field,
    WithJsonSchema,
    model_validator,
)

from extraction.lexicon.effects import INSTRUMENTS
from extraction.set_aside import SetAside

REASONS = (
    SetAside.RETROSPECTIVE,
    SetAside.PROPOSAL,
    SetAside.NOT_FISCAL,
    SetAside.OTHER_GOVERNMENT,
    SetAside.CONTENTS,
    SetAside.NO_CHANGE,
)

DIRECTIONS = {"tightens": 1, "loosens": -1}
"""By the effect on the budget balance."""


def one_of(terms: Iterable[str]) -> WithJsonSchema:
    return WithJsonSchema({"type": "string", "enum": [str(term) for term in terms]})


def _term(said: object) -> str:
    return str(said).strip().lower().replace("-", "_").replace(" ", "_")


def _reason(said: object) -> SetAside:
    """The case of an enum can drift, and a local model may answer with a sentence."""
    words = _term(said).replace("non_", "not_")
    return next((reason for reason in REASONS if reason[:6] in words), SetAside.NO_CHANGE)


Reason = Annotated[SetAside, BeforeValidator(_reason), one_of(REASONS)]
Explanation = Annotated[str, Field(validation_alias=AliasChoices("explanation", "reasoning"))]
"""Stored replies, and those to a user's own prompt, may have it as `reasoning`. We do not ask under
that name, since the service may refuse it as a request for the model's own thinking."""


class Lenient(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        return {key: value for key, value in data.items() if value is not None}


class ReplyQuote(Lenient):
    text: str
    page_numbers: list[int] = []
    confidence: float = 0.5


class ReplyAct(Lenient):
    act_name: str
    year: int | None = None
    aliases: list[str] = []
    explanation: Explanation = ""
    passages: list[ReplyQuote]
    package: str = ""
    announced: bool = False
    named: bool = True
    instrument: Annotated[str, BeforeValidator(_term), one_of([*INSTRUMENTS, "mixed"])] = ""
    direction: Annotated[str, BeforeValidator(_term), one_of([*DIRECTIONS, "unclear"])] = ""
    confidence: Annotated[float | None, WithJsonSchema({"type": "number"})] = None


class Exclusion(Lenient):
    text: str
    act_name: str | None = None
    year: int | None = None
    reason: Reason


class Answer(Lenient):
    acts: list[ReplyAct]
    excluded: list[Exclusion] = []
    extraction_notes: str = ""
    no_acts_found: bool = False

    @model_validator(mode="after")
    def _says_so(self) -> "Answer":
        if not (self.acts or self.excluded or self.no_acts_found):
            raise ValueError("it lists no acts, and does not say that there are none")
        return self


class ClassificationReply(Lenient):
    explanation: Explanation = ""
    contains_act: bool
    act_name: str | None = None
    confidence: float


class ReplyGroup(Lenient):
    explanation: Explanation = ""
    entries: list[int]
    act_name: str = ""
    year: int | None = None
    sure: bool = False


class Groups(Lenient):
    acts: list[ReplyGroup]
