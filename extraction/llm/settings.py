"""The model's settings. They are read from the environment when needed, and the key stays there."""

import hashlib
import json
import os
from dataclasses import dataclass, field
from decimal import Decimal, InvalidOperation
from urllib.parse import urlsplit

from pydantic import BaseModel

from extraction.llm.errors import Stopped
from extraction.llm.prices import PRICES, Price
from extraction.llm.request import Request

DEFAULT_MODEL = "claude-sonnet-5-6"
ANTHROPIC = "https://api.anthropic.com"
EFFORTS = {"low": 1, "medium": 1, "high": 2, "xhigh": 4, "max": 4, "default": 2}
"""How many times a request's room each effort gets. With none sent, a model works at high."""
NUMBER_LIMIT = 1_000_000


@dataclass(frozen=True)
class ModelSettings:
    model: str
    effort: str
    price: Price | None
    calls: int
    """The most calls in flight at once, over all processes and hosts."""
    timeout: float
    """Seconds of silence after which a call is given up."""
    url: str = field(repr=False)
    key: str = field(repr=False)
    workspace: str = ""

    @property
    def server(self) -> str:
        """The address without any password in it, fit to store and show."""
        parts = urlsplit(self.url)
        return parts.netloc.rpartition("@")[2] + parts.path

    def room_for(self, request: Request[BaseModel]) -> int:
        """Returns the most tokens that a reply may take, which the budget holds for each call.

        Thinking counts toward them, and at a high effort needs as much for a short answer.
        """
        return request.max_tokens + (EFFORTS[self.effort] - 1) * Request.max_tokens

    def key_of(self, request: Request[BaseModel]) -> str:
        """Returns the key under which a request's replies are stored.

        It includes the server, since a local one may answer to any model's name.
        """
        parts = [self.server, self.model, self.effort, request.max_tokens]
        parts += [request.instructions, request.document, request.question]
        return hashlib.sha256(json.dumps(parts).encode()).hexdigest()

    @property
    def missing(self) -> str:
        """Why no call can be made, or an empty string. A local server may need no key."""
        if self.key or self.url != ANTHROPIC:
            return ""
        return "Claude needs an API key: set ANTHROPIC_API_KEY in the environment or the .env file."

    @property
    def unpriced(self) -> str:
        return (
            f"No price is known for {self.model}: set SHOCKBOOK_PRICE_INPUT and "
            "SHOCKBOOK_PRICE_OUTPUT, in dollars per million tokens."
        )


def current_setup() -> ModelSettings:
    model = _text("SHOCKBOOK_MODEL") or DEFAULT_MODEL
    if len(model) > 100:
        raise Stopped("SHOCKBOOK_MODEL is longer than 100 characters.")
    if not model.isprintable():
        raise Stopped("SHOCKBOOK_MODEL holds a character that no model's name has. Type it again.")
    effort = _text("SHOCKBOOK_EFFORT").lower() or "medium"
    if effort not in EFFORTS:
        raise Stopped(f"SHOCKBOOK_EFFORT must be one of {', '.join(EFFORTS)}.")
    return ModelSettings(
        model=model,
        effort=effort,
        price=_price(model),
        calls=int(_number("SHOCKBOOK_MODEL_CALLS", least=1) or 12),
        timeout=float(_number("SHOCKBOOK_MODEL_TIMEOUT", least=0.1) or 300),
        url=_url(),
        key=_header("ANTHROPIC_API_KEY", "key"),
        workspace=_header("ANTHROPIC_WORKSPACE_ID", "id"),
    )


def why_unavailable() -> str:
    """Returns why Claude cannot be asked, or "". It never raises, so any page can call it."""
    try:
        return current_setup().missing
    except Stopped as error:
        return str(error)


def _text(name: str) -> str:
    return os.environ.get(name, "").strip()


def _header(name: str, noun: str) -> str:
    if not (_text(name).isascii() and _text(name).isprintable()):
        raise Stopped(f"{name} holds a character that no {noun} has. Copy it again.")
    return _text(name)


def _number(name: str, least: float) -> Decimal | None:
    if not _text(name):
        return None
    try:
        number = Decimal(_text(name).removeprefix("$"))
        if least <= number < NUMBER_LIMIT:
            return number
    except InvalidOperation:
        pass
    raise Stopped(
        f"{name} must be a number from {least} and under {NUMBER_LIMIT}, not {_text(name)!r}."
    )


def _price(model: str) -> Price | None:
    reading, writing = _number("SHOCKBOOK_PRICE_INPUT", 0), _number("SHOCKBOOK_PRICE_OUTPUT", 0)
    if reading is None and writing is None:
        return PRICES.get(model)
    if reading is None or writing is None:
        raise Stopped("Set both SHOCKBOOK_PRICE_INPUT and SHOCKBOOK_PRICE_OUTPUT, or neither.")
    return Price(reading, writing)


def _url() -> str:
    # Local servers advertise their address with /v1, which the SDK adds again.
    url = _text("ANTHROPIC_BASE_URL").rstrip("/").removesuffix("/v1") or ANTHROPIC
    try:
        parts = urlsplit(url)
        host, _ = parts.hostname, parts.port  # reading a bad port raises
        # `urlsplit` passes over tabs and line ends, on which the SDK would fail at the first call.
        if parts.scheme in ("http", "https") and host and url.isprintable() and " " not in host:
            return url
    except ValueError:
        pass
    raise Stopped("ANTHROPIC_BASE_URL must be an address such as http://localhost:8080.")
