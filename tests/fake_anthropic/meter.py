"""The stand-in's bill: tokens, the prompt cache and prices. It shares no code with the product."""

import hashlib
import json
import math
import threading
import time

from tests.fake_anthropic.rules import prompt_blocks

CHARACTERS_PER_TOKEN = 4 / 1.3
SHORTEST_CACHED = 1024
LIFETIMES = {"5m": 300, "1h": 3600}


def tokens(text):
    return math.ceil(len(text) / CHARACTERS_PER_TOKEN)


class Cache:
    def __init__(self):
        self.expiry = {}

    def read(self, body, *, lucky=True):
        """The usage of a prompt, and the entries to `write` once the reply has begun."""
        config = json.dumps(body.get("output_config", {}), sort_keys=True)
        prefix = hashlib.sha256((body["model"] + config).encode())
        total, hit, entries = tokens(config), 0, []
        written = dict.fromkeys(LIFETIMES, 0)
        for block in prompt_blocks(body):
            prefix.update(block["text"].encode())
            total += tokens(block["text"])
            if "cache_control" in block and total >= SHORTEST_CACHED:
                ttl = block["cache_control"].get("ttl", "5m")
                entries.append((prefix.hexdigest(), LIFETIMES[ttl]))
                if lucky and self.expiry.get(prefix.hexdigest(), 0) > time.monotonic():
                    hit, written = total, dict.fromkeys(LIFETIMES, 0)
                else:
                    written[ttl] += total - hit - sum(written.values())
        usage = {
            "input_tokens": total - hit - sum(written.values()),
            "cache_read_input_tokens": hit,
            "cache_creation_input_tokens": sum(written.values()),
            "cache_creation": {f"ephemeral_{ttl}_input_tokens": n for ttl, n in written.items()},
        }
        return usage, entries

    def write(self, entries):
        for key, lifetime in entries:
            self.expiry[key] = time.monotonic() + lifetime


class Meter:
    def __init__(self, price_in, price_out):
        self.price_in, self.price_out = price_in, price_out
        self.dollars = 0.0
        self.usages = []
        self._lock = threading.Lock()

    def charge(self, usage, *, batch=False):
        read = (
            usage["input_tokens"]
            + 0.1 * usage["cache_read_input_tokens"]
            + 1.25 * usage["cache_creation"]["ephemeral_5m_input_tokens"]
            + 2 * usage["cache_creation"]["ephemeral_1h_input_tokens"]
        )
        cost = (read * self.price_in + usage["output_tokens"] * self.price_out) / 1e6
        with self._lock:
            self.usages.append(usage)
            self.dollars += cost / 2 if batch else cost
