"""Speaks the Messages and Message Batches protocols, with replies that a test chooses.

with StandIn() as server:
    server.script({"answer": 1}, Fault(529), Say("...", stop_reason="max_tokens"))
    server.respond = lambda asked: {"answer": len(asked.text)}  # once the script has run out
"""

import json
import random
import threading
import time
from collections import Counter, deque
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from http.server import ThreadingHTTPServer

from tests.fake_anthropic.meter import Cache, Meter, tokens
from tests.fake_anthropic.protocol import Handler
from tests.fake_anthropic.rules import (
    Fault,
    asks_for_reasoning,
    blocks,
    check_batch,
    check_message,
    prompt_blocks,
)

KEY = "sk-ant-dummy-key-for-the-stand-in"
THINKING = 50
"""Tokens that any reply spends on thinking."""


@dataclass(frozen=True)
class Say:
    """A reply. A bare string or a dict stands for `Say(that)`."""

    content: object = ""
    stop_reason: str = "end_turn"
    delay: float = 0
    """Seconds of silence before the reply begins."""
    breaks: str = ""
    """In mid-stream: "close" ends it quietly, "reset" drops it, "error" sends an error event."""
    result: str = "succeeded"
    """In a batch: or "expired", or "canceled"."""
    thinking: int = 0
    """Tokens of thinking, which are billed and not sent. They may use up `max_tokens`."""
    category: str | None = None
    """Of a refusal."""


@dataclass(frozen=True)
class Asked:
    body: dict
    repeat: int
    """How many times the same prompt came before."""
    at: float

    @property
    def system(self):
        return "\n".join(block["text"] for block in blocks(self.body.get("system", [])))

    @property
    def text(self):
        """All that the user's side said."""
        said = (blocks(message["content"]) for message in self.body["messages"])
        return "\n".join(block["text"] for content in said for block in content)


class StandIn:
    def __init__(self, respond=None, *, prices=(2, 10), seconds=0.0, output_tokens=None):
        self.respond = respond
        self.seconds = seconds
        """How long a call takes. The reply begins after a quarter of it."""
        self.output_tokens = output_tokens
        """Bill this many for each reply, instead of its length and some thinking."""
        self.key = KEY
        self.workspace = None
        """The header that the key needs, if it belongs to no workspace."""
        self.local = False
        """Behave like llama.cpp: any key, no thinking, no cache, no batches, JSON in a fence."""
        self.refuses_reasoning = True
        """Refuse a request whose schema has a field named `reasoning`."""
        self.context_window = 200_000
        self.batch_cache_hits = 0.5
        """The chance that a batched request finds what another in its batch has cached."""
        self.hold_batches = False
        self.batch_faults = deque()
        """For the next creations: a Fault, or "lost" to make the batch and drop the connection."""
        self.meter = Meter(*prices)
        self.asked = []
        self.batches = {}
        self.in_flight = self.most_in_flight = 0
        self.cache = Cache()
        self.lock = threading.RLock()
        self._script = deque()
        self._repeats = Counter()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), Handler, bind_and_activate=False)
        self._http.standin = self
        self._http.request_queue_size = 128
        self._http.server_bind()
        self._http.server_activate()
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()

    @property
    def env(self):
        """What a child process needs to reach this server."""
        return {"ANTHROPIC_BASE_URL": self.url, "ANTHROPIC_API_KEY": KEY}

    def script(self, *replies):
        self._script.extend(replies)

    def prepare(self, body, cache, *, lucky=True):
        """The reply to a request, its message and the cache entries that it will write."""
        check_message(body)
        usage, entries = cache.read(body, lucky=lucky and not self.local)
        size = sum(count for count in usage.values() if isinstance(count, int))
        if size > self.context_window:
            raise Fault(400, f"prompt is too long: {size} tokens > {self.context_window} maximum")
        say = self._next(body)
        if asks_for_reasoning(body) and self.refuses_reasoning:
            say = Say("", "refusal", category="reasoning_extraction")
        text = say.content if isinstance(say.content, str) else json.dumps(say.content)
        content = [
            {"type": "thinking", "thinking": "", "signature": "c2lnbmVk"},
            {"type": "text", "text": text},
        ]
        if self.local:
            content = [{"type": "text", "text": f"Here it is:\n```json\n{text}\n```"}]
        thinking = min(say.thinking or THINKING, body["max_tokens"])
        output = self.output_tokens or tokens(text) + thinking
        if output > body["max_tokens"] or say.stop_reason == "max_tokens":
            say, output = replace(say, stop_reason="max_tokens"), body["max_tokens"]
            content[-1]["text"] = text[: len(text) // 2 if thinking < output else 0]
        refusal = {"type": "refusal", "category": say.category, "explanation": None}
        message = {
            "id": f"msg_{len(self.asked):06}",
            "type": "message",
            "role": "assistant",
            "model": body["model"],
            "content": content,
            "stop_reason": say.stop_reason,
            "stop_sequence": None,
            "stop_details": refusal if say.stop_reason == "refusal" else None,
            "usage": usage
            | {"output_tokens": output, "output_tokens_details": {"thinking_tokens": thinking}},
        }
        return say, message, entries

    def _next(self, body):
        prompt = hash(tuple(block["text"] for block in prompt_blocks(body)))
        with self.lock:
            asked = Asked(body, self._repeats[prompt], time.monotonic())
            self._repeats[prompt] += 1
            self.asked.append(asked)
            reply = self._script.popleft() if self._script else self.respond
        if callable(reply):
            reply = reply(asked)
        if reply is None:
            raise Fault(400, "The stand-in has no reply left in its script.")
        if isinstance(reply, Fault):
            raise reply
        return reply if isinstance(reply, Say) else Say(reply)

    def create_batch(self, body, size):
        check_batch(body, size)
        with self.lock:
            id = f"msgbatch_{len(self.batches):06}"
            self.batches[id] = {"requests": body["requests"], "created": datetime.now(UTC)}
            return self.describe_batch(id, work=False)

    def describe_batch(self, id, *, work=True, cancel=False):
        with self.lock:
            if id not in self.batches:
                raise Fault(404, "No such batch.")
            batch = self.batches[id]
            if "results" not in batch and (cancel or (work and not self.hold_batches)):
                batch["results"] = self._work(id, batch["requests"], cancel)
        ended = "results" in batch
        counts = Counter(line["result"]["type"] for line in batch.get("results", []))
        counts["processing"] = 0 if ended else len(batch["requests"])
        kinds = ("processing", "succeeded", "errored", "canceled", "expired")
        return {
            "id": id,
            "type": "message_batch",
            "processing_status": "ended" if ended else "in_progress",
            "request_counts": {kind: counts[kind] for kind in kinds},
            "created_at": batch["created"].isoformat(),
            "expires_at": (batch["created"] + timedelta(days=1)).isoformat(),
            "results_url": f"{self.url}/v1/messages/batches/{id}/results" if ended else None,
        }

    def _work(self, id, requests, cancel):
        """Each batch starts with a cold cache: the last one may have ended hours ago."""
        chance, cache, lines = random.Random(id), Cache(), []
        for request in requests:
            result = {"type": "canceled"} if cancel else self._result(request, cache, chance)
            lines.append({"custom_id": request["custom_id"], "result": result})
        chance.shuffle(lines)
        return lines

    def _result(self, request, cache, chance):
        try:
            lucky = chance.random() < self.batch_cache_hits
            say, message, entries = self.prepare(request["params"], cache, lucky=lucky)
        except Fault as fault:
            return {"type": "errored", "error": fault.body}
        if say.result != "succeeded":
            return {"type": say.result}
        cache.write(entries)
        self.meter.charge(message["usage"], batch=True)
        return {"type": "succeeded", "message": message}
