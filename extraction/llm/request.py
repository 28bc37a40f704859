"""What is asked of a model, and what comes back."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema

SchemaT = TypeVar("SchemaT", bound=BaseModel, covariant=True)

CHARACTERS_PER_TOKEN = 3.1
"""Typical of English prose with the current tokenizer."""


@dataclass(frozen=True)
class Request(Generic[SchemaT]):
    system: str
    """Instructions. Keep what varies by document out of them, so that they stay cached."""
    document: str
    """The text to read. It is cached for further samples and follow-up questions."""
    question: str
    shape: type[SchemaT]
    """The class that the reply must fit.

    End each object in a list with a short field, or the list may stop after one item.
    """
    max_tokens: int = 16_000
    """The room for thinking and answer at medium effort. See `ModelSettings.room_for`."""
    asked_schema: str = ""
    """JSON to send in place of the shape's own schema, so that a run outlasts a change of it."""

    @property
    def schema(self) -> dict[str, Any]:
        return json.loads(self.asked_schema) if self.asked_schema else schema_of(self.shape)

    @property
    def instructions(self) -> str:
        """The system prompt, with the schema spelled out for servers without structured output."""
        schema = json.dumps(self.schema, separators=(",", ":"))
        return f"{self.system}\n\nReply with one JSON object that follows this schema:\n{schema}"

    @property
    def size(self) -> int:
        """The bytes that the model reads, counting the copy of the schema that the server adds."""
        parts = self.instructions, self.document, self.question, json.dumps(self.schema)
        return sum(len(part.encode()) for part in parts)


class Slot(NamedTuple):
    """Identifies one of the replies to a request."""

    sample: int
    attempt: int = 0


@dataclass(frozen=True, slots=True)
class Usage:
    """Tokens, by the rate at which they are billed."""

    input: int = 0
    output: int = 0
    cache_write: int = 0
    cache_read: int = 0
    thinking: int = 0
    """The part of `output` that went on thinking, if the server says."""


@dataclass(frozen=True, slots=True)
class Received:
    """A whole reply as it came from the server."""

    text: str
    stop_reason: str
    usage: Usage
    detail: str = ""
    """What the server said of a refusal: its category and explanation."""


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    stop_reason: str
    earlier: bool = False
    """Whether it was stored before this work began. If so, its failure does not count as a try."""
    detail: str = ""
    usage: Usage = Usage()
    can_split: bool = True
    """Whether the caller answers a cut-off with a shorter request. If so, an earlier one stands."""


class Model(Protocol):
    def replies(self, request: Request[BaseModel], slots: Sequence[Slot]) -> list[Reply]:
        """Returns one reply for each slot, using the stored one if there is one."""


class _WireNames(GenerateJsonSchema):
    """Strips class names' prefixes from a schema, which is part of the key to stored replies.

    The names in a schema must therefore stay the same when a class is renamed.
    """

    def normalize_name(self, name: str) -> str:
        return re.sub("^(Reply|Suggested)", "", super().normalize_name(name))


@cache
def schema_of(shape: type[BaseModel]) -> dict[str, Any]:
    """Returns the JSON schema with every field required. Defaults apply only in reading a reply."""
    return _tighten(shape.model_json_schema(schema_generator=_WireNames))


def _tighten(schema: dict[str, Any]) -> dict[str, Any]:
    tight = {key: value for key, value in schema.items() if key not in ("title", "default")}
    for key in ("$defs", "properties"):
        if key in tight:
            tight[key] = {name: _tighten(part) for name, part in tight[key].items()}
    if "items" in tight:
        tight["items"] = _tighten(tight["items"])
    if "anyOf" in tight:
        tight["anyOf"] = [_tighten(part) for part in tight["anyOf"]]
    if "properties" in tight:
        tight["required"] = list(tight["properties"])
    return tight
