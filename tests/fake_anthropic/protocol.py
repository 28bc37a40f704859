"""The stand-in's HTTP: routes, headers and server-sent events."""

import json
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler

from tests.fake_anthropic.meter import tokens
from tests.fake_anthropic.rules import Fault, require


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def do_POST(self):
        self.standin = self.server.standin
        raw = self.rfile.read(int(self.headers.get("content-length", 0)))
        try:
            bearer = self.headers.get("authorization", "").removeprefix("Bearer ")
            key = self.headers.get("x-api-key", bearer)
            if not self.standin.local and key != self.standin.key:
                # A gateway may echo the key, which must still reach no log or page.
                raise Fault(401, f"invalid API key: {key}")
            require(self.headers.get("anthropic-version"), "anthropic-version: header is required")
            if self.standin.workspace != self.headers.get("anthropic-workspace-id"):
                raise Fault(400, "anthropic-workspace-id: this key needs the right header")
            self.route(self.path.partition("?")[0].strip("/").split("/"), raw)
        except Fault as fault:
            wait = {} if fault.retry_after is None else {"retry-after": str(fault.retry_after)}
            self.send(json.dumps(fault.body), fault.status, wait)

    do_GET = do_POST

    def route(self, path, raw):
        standin = self.standin
        match self.command, path:
            case "POST", ["v1", "messages"]:
                self.message(json.loads(raw))
            case _ if standin.local:
                raise Fault(404, "File Not Found")
            case "POST", ["v1", "messages", "batches"]:
                fault = standin.batch_faults.popleft() if standin.batch_faults else None
                if isinstance(fault, Fault):
                    raise fault
                batch = standin.create_batch(json.loads(raw), len(raw))
                if fault == "lost":
                    self.close_connection = True
                else:
                    self.send(json.dumps(batch))
            case "GET", ["v1", "messages", "batches"]:
                data = [standin.describe_batch(id, work=False) for id in reversed(standin.batches)]
                self.send(json.dumps({"data": data, "has_more": False}))
            case "GET", ["v1", "messages", "batches", id]:
                self.send(json.dumps(standin.describe_batch(id)))
            case "POST", ["v1", "messages", "batches", id, "cancel"]:
                self.send(json.dumps(standin.describe_batch(id, cancel=True)))
            case "GET", ["v1", "messages", "batches", id, "results"]:
                self.send(
                    "".join(json.dumps(line) + "\n" for line in standin.batches[id]["results"])
                )
            case _:
                raise Fault(404, "Not found")

    def send(self, text, status=200, headers=None):
        data = text.encode()
        self.begin(
            status,
            {"content-length": len(data), "content-type": "application/json"} | (headers or {}),
        )
        self.wfile.write(data)

    def begin(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def message(self, body):
        standin = self.standin
        say, message, entries = standin.prepare(body, standin.cache)
        with standin.lock:
            standin.in_flight += 1
            standin.most_in_flight = max(standin.most_in_flight, standin.in_flight)
        try:
            time.sleep(say.delay + standin.seconds / 4)
            standin.cache.write(entries)
            usage = message["usage"]
            if say.breaks:
                sent = tokens(message["content"][-1]["text"]) // 2
                usage = usage | {"output_tokens": sent + say.thinking}
            standin.meter.charge(usage)
            if body.get("stream"):
                self.begin(
                    200, {"content-type": "text/event-stream", "transfer-encoding": "chunked"}
                )
                opening = {
                    "content": [],
                    "stop_reason": None,
                    "usage": usage | {"output_tokens": 1, "output_tokens_details": None},
                }
                self.event("message_start", message=message | opening)
            time.sleep(standin.seconds * 3 / 4)
        finally:
            with standin.lock:
                standin.in_flight -= 1
        if body.get("stream"):
            self.stream(say, message)
        else:
            self.send(json.dumps(message))

    def stream(self, say, message):
        self.event("ping")
        for index, block in enumerate(message["content"]):
            kind = block["type"]
            whole, half = block[kind], len(block[kind]) // 2
            self.event("content_block_start", index=index, content_block=block | {kind: ""})
            for piece in (whole[:half], whole[half:]):
                self.event(
                    "content_block_delta", index=index, delta={"type": f"{kind}_delta", kind: piece}
                )
                if say.breaks and kind == "text":
                    self.break_off(say.breaks)
                    return
            self.event("content_block_stop", index=index)
        ending = {name: message[name] for name in ("stop_reason", "stop_sequence", "stop_details")}
        self.event(
            "message_delta",
            delta=ending,
            usage={name: n for name, n in message["usage"].items() if name.startswith("output")},
        )
        self.event("message_stop")
        self.chunk(b"")

    def break_off(self, how):
        self.close_connection = how == "reset"
        if how == "error":
            self.event("error", error=Fault(529, "Overloaded").body["error"])
        if how != "reset":
            self.chunk(b"")

    def event(self, kind, **fields):
        self.chunk(f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n".encode())

    def chunk(self, data):
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))
