"""What the real API refuses."""

import re

FIELDS = {
    *("model", "max_tokens", "messages", "system", "stream", "metadata", "output_config"),
    *("thinking", "tools", "tool_choice", "stop_sequences", "service_tier", "cache_control"),
}
UNSUPPORTED = {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"}
UNSUPPORTED |= {"minLength", "maxLength", "maxItems"}
RETIRED = {"claude-sonnet-4-20250514"}
EFFORTS = {"low", "medium", "high", "xhigh", "max"}
KINDS = {
    400: "invalid_request_error",
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    504: "timeout_error",
    529: "overloaded_error",
}


class Fault(Exception):
    """An HTTP error. Script it in place of a reply."""

    def __init__(
        self, status, message="The stand-in failed on purpose.", retry_after=None, code=None
    ):
        self.status, self.retry_after = status, retry_after
        error = {"type": KINDS.get(status, "api_error"), "message": message}
        if code:
            error["details"] = {"error_code": code}
        self.body = {"type": "error", "error": error}


def require(condition, message):
    if not condition:
        raise Fault(400, message)


def blocks(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def prompt_blocks(body):
    said = [block for message in body["messages"] for block in blocks(message["content"])]
    return [*blocks(body.get("system", [])), *said]


def check_message(body):
    for name in body.keys() - FIELDS:
        raise Fault(400, f"{name}: Extra inputs are not permitted")
    for name in ("model", "max_tokens", "messages"):
        require(body.get(name), f"{name}: Field required")
    if body["model"] in RETIRED:
        raise Fault(404, f"model: {body['model']}")
    require(body["max_tokens"] <= 128_000, "max_tokens: too large for this model")
    require(body["messages"][-1]["role"] == "user", "This model does not support prefill")
    require(body.get("tool_choice", {}).get("type") not in ("any", "tool"), "tool_choice: forced")
    require(body.get("thinking", {}).get("type", "adaptive") == "adaptive", "thinking: always on")
    prompt = prompt_blocks(body)
    require(all(block["text"].strip() for block in prompt), "text blocks must be non-empty")
    require(
        sum("cache_control" in block for block in prompt) <= 4, "at most 4 cache_control blocks"
    )
    config = body.get("output_config", {})
    require(config.get("effort", "high") in EFFORTS, "output_config.effort: not a level")
    if "format" in config:
        require(config["format"]["type"] == "json_schema", "output_config.format.type: unknown")
        check_schema(config["format"]["schema"])


def asks_for_reasoning(body):
    schema = body.get("output_config", {}).get("format", {}).get("schema", {})
    return any("reasoning" in part.get("properties", {}) for part in subschemas(schema))


def check_schema(schema):
    parts = list(subschemas(schema))
    for part in parts:
        require(not UNSUPPORTED & part.keys(), f"{UNSUPPORTED & part.keys()} is not supported")
        require(part.get("minItems", 0) <= 1, "minItems above 1 is not supported")
        if part.get("type") == "object":
            require(part.get("additionalProperties") is False, "additionalProperties must be false")
    unions = sum("anyOf" in part or isinstance(part.get("type"), list) for part in parts)
    require(unions <= 16, "too many nullable fields")


def subschemas(schema):
    yield schema
    children = [*schema.get("$defs", {}).values(), *schema.get("properties", {}).values()]
    children += schema.get("anyOf", []) + ([schema["items"]] if "items" in schema else [])
    for child in children:
        yield from subschemas(child)


def check_batch(body, size):
    if size > 256 * 2**20:
        raise Fault(413, "The batch is larger than 256 MB")
    requests = body.get("requests", [])
    require(0 < len(requests) <= 100_000, "requests: from 1 to 100,000")
    ids = [request["custom_id"] for request in requests]
    require(all(re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", id) for id in ids), "custom_id: bad form")
    require(len(set(ids)) == len(ids), "custom_id: must be unique")
    require(not any(request["params"].get("stream") for request in requests), "no streaming")
