"""The forms of the model's replies. Docstrings here would be sent to the model."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, WithJsonSchema, model_validator

from extraction.set_aside import SetAside

REASONS = (
    SetAside.RETROSPECTIVE,
    SetAside.PROPOSAL,
    SetAside.NOT_FISCAL,
    SetAside.OTHER_GOVERNMENT,
    SetAside.CONTENTS,
    SetAside.NO_CHANGE,
)


def _reason(said: object) -> SetAside:
    """The case of an enum can drift, and a local model may answer with a sentence."""
    words = str(said).lower().replace("-", "_").replace(" ", "_").replace("non_", "not_")
    return next((reason for reason in REASONS if reason[:6] in words), SetAside.NO_CHANGE)


Reason = Annotated[
    SetAside,
    BeforeValidator(_reason),
    WithJsonSchema({"type": "string", "enum": [reason.value for reason in REASONS]}),
]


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
    reasoning: str = ""
    passages: list[ReplyQuote]
    package: str = ""
    announced: bool = False
    named: bool = True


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
    reasoning: str = ""
    contains_act: bool
    act_name: str | None = None
    confidence: float
