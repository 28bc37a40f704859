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

from extraction.llm.errors import CutOff, Declined, ModelError, Rejected, Stopped, Transient
from extraction.llm.request import CHARACTERS_PER_TOKEN, Received, Request, Usage, schema_of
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

_NO_MONEY = re.compile(r"credit balance|usage limit|spend(ing)?[ _]limit|billing|on_hold", re.I)
_TOO_LONG = re.compile(r"too long|context (size|length|window|limit)", re.I)


def client_for(setup: ModelSettings) -> anthropic.Anthropic:
    return _client(os.getpid(), setup.url, setup.key, setup.timeout)


@cache
def _client(pid: int, url: str, key: str, timeout: float) -> anthropic.Anthropic:
    """Returns a client, cached by process id because connections do not survive a fork."""
    return anthropic.Anthropic(
        # Without an explicit key the SDK would look for other credentials to send.
        api_key=key or "none",
        base_url=url,
        timeout=httpx2.Timeout(timeout, connect=min(timeout, 15)),
        max_retries=0,
    )


def body_of(request: Request[BaseModel], setup: ModelSettings) -> dict[str, Any]:
    schema = anthropic.transform_schema(schema_of(request.shape))
    config: dict[str, Any] = {"format": {"type": "json_schema", "schema": schema}}
    if setup.effort != "default":
        config["effort"] = setup.effort
    said: list[dict[str, Any]] = [
        {"type": "text", "text": request.document, **CACHED},
        {"type": "text", "text": request.question},
    ]
    return {
        "model": setup.model,
        "max_tokens": request.max_tokens,
        "system": [{"type": "text", "text": request.instructions, **CACHED}],
        "messages": [{"role": "user", "content": [b for b in said if b["text"].strip()]}],
        "output_config": config,
    }


@dataclass
class Stream:
    """One streamed call. If it breaks, `usage` holds what is known to have been billed."""

    setup: ModelSettings
    body: dict[str, Any]
    usage: Usage = field(default_factory=Usage)
    abandoned: bool = False

    def receive(self, begun: Callable[[], None]) -> Received:
        text, stop_reason, written = [], None, 0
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
        if stop_reason is None:
            raise Transient("the reply broke off")
        return Received(without_key("".join(text), self.setup), str(stop_reason)[:60], self.usage)


def usage_in(reported: object, so_far: Usage) -> Usage:
    """Returns `so_far` updated with the reported counts, which are cumulative and optional."""
    return Usage(
        input=getattr(reported, "input_tokens", None) or so_far.input,
        output=getattr(reported, "output_tokens", None) or so_far.output,
        cache_write=getattr(reported, "cache_creation_input_tokens", None) or so_far.cache_write,
        cache_read=getattr(reported, "cache_read_input_tokens", None) or so_far.cache_read,
    )


def without_key(text: str, setup: ModelSettings) -> str:
    """Returns the text with the API key masked, fit to store.

    A short placeholder key for a local server, such as "x", is left: it may be a real word.
    """
    return storable(text.replace(setup.key, "[key]") if len(setup.key) >= 12 else text)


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
    said = " ".join(without_key(said, setup).split())[:300]
    capped = status == 429 and wait is None and not code.startswith(("ramp", "schema"))
    if status == 402 or capped or (status < 500 and not wait and _NO_MONEY.search(said + code)):
        return Stopped(f"The account is out of credit or at its spending limit ({said}).")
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
        return Transient(f"it is busy (error {status})", wait=seconds, busy=True)
    if status in (408, 409) or status >= 500:
        return Transient(f"it failed with error {status}")
    if status == 413 or _TOO_LONG.search(said):
        return CutOff("The text is too long for the model.")
    if "content filter" in said.lower():
        return Declined("The model's reply was blocked by a content filter.")
    return Rejected(f"{setup.server} rejected the request with error {status} ({said}).")
