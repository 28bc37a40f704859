"""Turns raw replies into validated answers. A malformed sample is asked for again."""

import json
import re
from collections import Counter
from collections.abc import Sequence

from pydantic import ValidationError

from extraction.llm.errors import (
    CutOff,
    Declined,
    Malformed,
    Overthought,
    Rejected,
    TooLarge,
    Unusable,
)
from extraction.llm.request import Model, Reply, Request, SchemaT, Slot

TRIES = 3
REJECTED = "invalid_request_error"
"""The stop reason under which a batched request's rejection is stored."""
THINKING_SHARE = 0.75
"""A reply that is cut off after spending this share on thinking was not too long an answer."""

_FENCED = re.compile(r"```(?:json)?\s*(\{.*\})\s*```", re.DOTALL | re.IGNORECASE)
_THOUGHTS = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)


def answer(
    model: Model, request: Request[SchemaT], sample: int = 0, *, tries: int = TRIES
) -> SchemaT:
    return answers(model, request, [sample], tries=tries)[0]


def answers(
    model: Model, request: Request[SchemaT], samples: Sequence[int], *, tries: int = TRIES
) -> list[SchemaT]:
    """Returns one answer for each sample number. The samples are asked for together."""
    found: dict[int, SchemaT] = {}
    failures: Counter[int] = Counter()
    slots = [Slot(sample) for sample in samples]
    while slots:
        for slot, reply in zip(slots, model.replies(request, slots), strict=True):
            try:
                found[slot.sample] = read(reply, request.shape)
            except Unusable as error:
                if reply.earlier and not (isinstance(error, CutOff) and reply.can_split):
                    continue
                failures[slot.sample] += 1
                if not isinstance(error, Malformed) or failures[slot.sample] >= tries:
                    raise
        slots = [Slot(sample, attempt + 1) for sample, attempt in slots if sample not in found]
    return [found[sample] for sample in samples]


def read(reply: Reply, shape: type[SchemaT]) -> SchemaT:
    detail = f" ({reply.detail.rstrip('.')})" if reply.detail else ""
    if reply.stop_reason == "refusal":
        raise Declined(f"The model declined to read this text{detail}.")
    if reply.stop_reason == REJECTED:
        raise Rejected(reply.text)
    if reply.stop_reason == "model_context_window_exceeded":
        raise TooLarge("The text is too long for the model.")
    if reply.stop_reason == "max_tokens":
        if not reply.text.strip() or reply.usage.thinking > THINKING_SHARE * reply.usage.output:
            raise Overthought(
                f"The model's reply was cut off, as thinking used up its {reply.usage.output:,} "
                "tokens. Lower SHOCKBOOK_EFFORT."
            )
        raise CutOff("The model's reply was cut off for its length.")
    if reply.stop_reason != "end_turn":
        raise Malformed(f"The model's reply ended early, with {reply.stop_reason}{detail}.")
    try:
        return shape.model_validate(_json_in(reply.text))
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "the reply"
        raise Malformed(f"The model's reply has the wrong form: {where}: {first['msg']}.") from None


def _json_in(text: str) -> object:
    """Returns the JSON in a reply. Local models put it in a fence, in remarks or after thoughts."""
    text = _THOUGHTS.sub("", text)
    fenced = _FENCED.search(text)
    for candidate in (
        text,
        fenced[1] if fenced else "",
        text[text.find("{") : text.rfind("}") + 1],
    ):
        try:
            return _storable(json.loads(candidate, strict=False, parse_constant=lambda _: None))
        except (ValueError, RecursionError):
            continue
    raise Malformed("The model's reply is not JSON.")


def _storable(value: object) -> object:
    if isinstance(value, dict):
        return {key: _storable(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_storable(item) for item in value]
    return storable(value) if isinstance(value, str) else value


def storable(text: str) -> str:
    """Returns the text without NULs or lone surrogates, which JSON allows and databases refuse."""
    return text.replace("\0", "").encode(errors="replace").decode()
