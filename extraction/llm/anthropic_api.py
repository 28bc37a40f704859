"""Makes one call through the Anthropic SDK, and translates its failures into our errors.

The SDK takes seconds to import, so import this module only in the function that makes a call.
"""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import anthropic
import httpx2
from pydantic import BaseModel

from extraction.llm.errors import Declined, ModelError, Rejected, Stopped, TooLarge, Transient
from extraction.llm.request import CHARACTERS_PER_TOKEN, Received, Request, Usage
from extraction.llm.settings import ModelSettings
from extraction.llm.validation import storable

CACHED = {"cache_control": {"type": "ephemeral"}}
STATUSES = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "request_too_large": 413,
}

_NO_MONEY = re.compile(
    r"credit balance|usage (limit|threshold)|spend(ing)?[ _](limit|cap)|billing|on_hold|\bmonth",
    re.I,
)
_TOO_LONG = re.compile(r"too long|context (size|length|window|limit)", re.I)


def client_for(setup: ModelSettings) -> anthropic.Anthropic:
    return _client(os.getpid(), setup.url, setup.key, setup.workspace, setup.timeout)


@cache
def _client(pid: int, url: str, key: str, workspace: str, timeout: float) -> anthropic.Anthropic:
    """Returns a client, cached by process id because connections do not survive a fork."""
    return anthropic.Anthropic(
        # Without an explicit key the SDK would look for other credentials to send.
        api_key=key or "none",
        base_url=url,
        default_headers={"anthropic-workspace-id": workspace} if workspace else {},
        timeout=httpx2.Timeout(timeout, connect=min(timeout, 15)),
        max_retries=0,
    )


def body_of(request: Request[BaseModel], setup: ModelSettings) -> dict[str, Any]:
    schema = anthropic.transform_schema(request.schema)
    config: dict[str, Any] = {"format": {"type": "json_schema", "schema": schema}}
    if setup.effort != "default":
        config["effort"] = setup.effort
    said: list[dict[str, Any]] = [
        {"type": "text", "text": request.document, **CACHED},
        {"type": "text", "text": request.question},
    ]
    return {
        "model": setup.model,
        "max_tokens": setup.room_for(request),
        "system": [{"type": "text", "text": request.instructions, **CACHED}],
        "messages": [{"role": "user", "content": [b for b in said if b["text"].strip()]}],
        "output_config": config,
    }


@dataclass
class Stream:
    """One streamed call. If it breaks, `usage` holds what is known to have been billed.

    That leaves out the thinking, which is billed but not sent.
    """

    setup: ModelSettings
    body: dict[str, Any]
    usage: Usage = field(default_factory=Usage)
    abandoned: bool = False

    def receive(self, begun: Callable[[], None]) -> Received:
        text, stop_reason, detail, written = [], None, "", 0
        with (
            translated(self.setup),
            client_for(self.setup).messages.create(**self.body, stream=True) as events,
        ):
            for event in events:
                if self.abandoned:
                    break
                if event.type == "message_start":
                    self.usage = usage_in(event.message.usage, self.usage)
                    begun()
                elif event.type == "content_block_delta":
                    text.append(getattr(event.delta, "text", ""))
                    written += len(text[-1]) + len(getattr(event.delta, "thinking", ""))
                    guess = min(round(written / CHARACTERS_PER_TOKEN), self.body["max_tokens"])
                    self.usage = replace(self.usage, output=guess)
                elif event.type == "message_delta":
                    self.usage = usage_in(event.usage, self.usage)
                    stop_reason = event.delta.stop_reason
                    detail = detail_in(event.delta, self.setup) or detail
        if stop_reason is None:
            raise Transient("the reply broke off")
        said = without_key("".join(text), self.setup)
        return Received(said, str(stop_reason)[:60], self.usage, detail)


def detail_in(ending: object, setup: ModelSettings) -> str:
    """Returns the category and explanation that come with a refusal."""
    details = getattr(ending, "stop_details", None)
    parts = (getattr(details, name, None) for name in ("category", "explanation"))
    return _one_line(": ".join(str(part) for part in parts if part), setup)


def usage_in(reported: object, so_far: Usage) -> Usage:
    """Returns `so_far` updated with the reported counts, which are cumulative and optional."""
    details = getattr(reported, "output_tokens_details", None)
    return Usage(
        input=getattr(reported, "input_tokens", None) or so_far.input,
        output=getattr(reported, "output_tokens", None) or so_far.output,
        cache_write=getattr(reported, "cache_creation_input_tokens", None) or so_far.cache_write,
        cache_read=getattr(reported, "cache_read_input_tokens", None) or so_far.cache_read,
        thinking=getattr(details, "thinking_tokens", None) or so_far.thinking,
    )


def without_key(text: str, setup: ModelSettings) -> str:
    """Returns the text with the API key masked, fit to store.

    A short placeholder key for a local server, such as "x", is left: it may be a real word.
    """
    return storable(text.replace(setup.key, "[key]") if len(setup.key) >= 12 else text)


def _one_line(said: str, setup: ModelSettings) -> str:
    return " ".join(without_key(said, setup).split())[:300]


@contextmanager
def translated(setup: ModelSettings) -> Iterator[None]:
    """Raise our errors in place of the SDK's, which carry the request and so the key."""
    try:
        yield
    except anthropic.APIStatusError as error:
        # An error in mid-stream comes with the status 200 of the stream's beginning.
        status = error.status_code
        status = STATUSES.get(str(error.type), 529) if status == 200 else status
        said = str(error.api_message or error.body or "")
        wait = error.response.headers.get("retry-after")
        raise meaning(setup, status, said, error.error_code or "", wait) from None
    except (anthropic.APITimeoutError, httpx2.TimeoutException):
        raise Transient("it did not answer in time") from None
    except (anthropic.APIConnectionError, httpx2.HTTPError):
        raise Transient("the connection failed") from None
    except (anthropic.APIResponseValidationError, ValueError):
        raise Transient("its reply could not be read") from None


def meaning(
    setup: ModelSettings, status: int, said: str, code: str, wait: str | None
) -> ModelError:
    """Returns the error of ours that an HTTP status and its message stand for."""
    said = _one_line(said, setup)
    if status == 402 or (status < 500 and not wait and _NO_MONEY.search(f"{said} {code}")):
        return Stopped(f"The account is out of credit or at its spending limit ({said}).")
    if status in (400, 401, 403, 404) and re.search("workspace[ _-]id", said, re.I):
        return Stopped(
            f"Set ANTHROPIC_WORKSPACE_ID to the workspace that this key may use ({said})."
        )
    if status == 401:
        return Stopped(f"{setup.server} did not accept the API key. Check ANTHROPIC_API_KEY.")
    if status == 403:
        return Stopped(f"The API key may not use {setup.model} ({said}).")
    if status == 404:
        return Stopped(
            f"{setup.server} does not offer the model {setup.model}, which may be retired. "
            "Set SHOCKBOOK_MODEL to a current one."
        )
    if status in (429, 503, 529):
        seconds = float(wait) if wait and re.fullmatch(r"\d+(\.\d+)?", wait) else None
        return Transient(
            f"it is busy (error {status}{f': {said}' * bool(said)})", wait=seconds, busy=True
        )
    if status in (408, 409) or status >= 500:
        return Transient(f"it failed with error {status}")
    if status == 413 or _TOO_LONG.search(said):
        return TooLarge("The text is too long for the model.")
    if "content filter" in said.lower():
        return Declined("The model's reply was blocked by a content filter.")
    return Rejected(f"{setup.server} rejected the request with error {status} ({said}).")
