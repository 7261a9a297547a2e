"""A model's endpoint that says what it is told to, on all three protocols."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from testbed.web import Reply, Request, Service
from tickets.language.detection import detect

Rules = Iterator[tuple[str, object]]
"""Each rule, and whether the request keeps it."""


@dataclass
class Turn:
    text: str | None = None
    calls: list[tuple[str, str]] = field(default_factory=list)
    cut_off: bool = False
    tokens: tuple[int, int] | None = (100, 10)
    call_id: str = "same"
    """Every call has the same id unless told otherwise, as some real models' do."""

    def __add__(self, other: "Turn") -> "Turn":
        return Turn(self.text or other.text, self.calls + other.calls)


def call(name: str, /, **arguments: Any) -> Turn:
    return Turn(calls=[(name, json.dumps(arguments))])


def reading(data: dict[str, Any], **found: Any) -> Turn:
    """The answer of a reader that has `found` this in a message or a reply, and nothing else."""
    nothing: dict[str, Any] = {"asks": False, "promises": "none", "claims": []}
    nothing |= {"fact": "", "sources": "no_fact"}
    if "message" in data:
        nothing = {"sender": "shopper", "label": "other", "sums": [], "type": "none"}
    language = detect(data.get("message") or data["reply"]) or "en"
    return Turn(
        json.dumps({"language": language, "english": "", **nothing, **found}), tokens=(50, 5)
    )


def customer_text(message: dict[str, Any]) -> str:
    """A `user` message, less the notes that deskhand has put around the customer's words."""
    return re.sub(r"(?s)<(shop_note|for_context)>.*?</\1>", "", message["content"]).strip()


class FakeModel(Service):
    def __init__(self, decide: Callable[[Request], Turn | Reply | None]) -> None:
        self.decide = decide
        self.read: Callable[[dict[str, Any]], Turn | Reply | None] = reading
        """Answers the reader's requests, given the data that each is about."""
        super().__init__()

    def answer(self, request: Request) -> Reply | None:
        turn = self.turn_for(request)
        return self.say(request, turn) if isinstance(turn, Turn) else turn

    def turn_for(self, request: Request) -> Turn | Reply | None:
        """A request that breaks its protocol's rules is refused before `decide` sees it."""
        broken = next((rule for rule, holds in _RULES[_api(request)](request) if not holds), None)
        if broken:
            return refusal(broken)
        body = request.body
        if not (
            {"response_format", "text"} & body.keys() or "format" in body.get("output_config", ())
        ):
            return self.decide(request)
        content = (body.get("messages") or body["input"])[-1]["content"]
        return self.read(json.loads(content if isinstance(content, str) else content[0]["text"]))

    def say(self, request: Request, turn: Turn) -> Reply:
        shapes = {"chat": _chat, "responses": _responses, "anthropic": _anthropic}
        return Reply(200, shapes[_api(request)](turn))


def refusal(message: str) -> Reply:
    return Reply(400, {"error": {"type": "invalid_request_error", "message": message}})


def _api(request: Request) -> str:
    end = request.path.partition("?")[0].rpartition("/")[2]
    return {"messages": "anthropic", "responses": "responses"}.get(end, "chat")


def _chat(turn: Turn) -> dict[str, Any]:
    calls = [
        {"id": turn.call_id, "type": "function", "function": {"name": name, "arguments": arguments}}
        for name, arguments in turn.calls
    ]
    message = {"role": "assistant", "content": turn.text, "tool_calls": calls or None}
    finish = "length" if turn.cut_off else "tool_calls" if calls else "stop"
    return {
        "id": "completion",
        "object": "chat.completion",
        "choices": [{"index": 0, "message": message, "finish_reason": finish}],
        "usage": _usage(turn, "prompt_tokens", "completion_tokens"),
    }


def _responses(turn: Turn) -> dict[str, Any]:
    content: list[dict[str, Any]] = [{"type": "output_text", "text": turn.text, "annotations": []}]
    output: list[dict[str, Any]] = [{"type": "reasoning", "id": "rs_1", "summary": []}]
    if turn.text:
        output.append({"type": "message", "id": "msg_1", "role": "assistant", "content": content})
    output += [
        {
            "type": "function_call",
            "id": "fc_1",
            "call_id": turn.call_id,
            "name": name,
            "arguments": given,
        }
        for name, given in turn.calls
    ]
    return {
        "id": "resp_1",
        "object": "response",
        "status": "incomplete" if turn.cut_off else "completed",
        "incomplete_details": {"reason": "max_output_tokens"} if turn.cut_off else None,
        "output": output,
        "usage": _usage(turn, "input_tokens", "output_tokens"),
    }


def _anthropic(turn: Turn) -> dict[str, Any]:
    content: list[dict[str, Any]] = [{"type": "text", "text": turn.text}] if turn.text else []
    content += [
        {"type": "tool_use", "id": turn.call_id, "name": name, "input": json.loads(given)}
        for name, given in turn.calls
    ]
    read, written = turn.tokens or (0, 0)
    usage = {
        "input_tokens": read - read // 2,
        "cache_read_input_tokens": read // 2,
        "output_tokens": written,
    }
    stop = "max_tokens" if turn.cut_off else "tool_use" if turn.calls else "end_turn"
    return {
        "type": "message",
        "role": "assistant",
        "content": content,
        "stop_reason": stop,
        "usage": usage,
    }


def _chat_rules(request: Request) -> Rules:
    """OpenAI's, and those of the strictest chat templates."""
    messages = request.body["messages"]
    spoken = [
        m["role"] for m in messages if m["role"] in ("user", "assistant") and "tool_calls" not in m
    ]
    yield "conversation roles must alternate", spoken == _alternating(len(spoken))
    for index, message in enumerate(messages):
        ids = [each["id"] for each in message.get("tool_calls", ())]
        results = [each.get("tool_call_id") for each in messages[index + 1 :][: len(ids)]]
        yield "each tool call must be followed by its result", results == ids
    old_cap = re.match("gpt-[5-9]", request.body["model"]) and "max_tokens" in request.body
    yield "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'.", not old_cap


def _responses_rules(request: Request) -> Rules:
    reasoning = (item for item in request.body["input"] if item.get("type") == "reasoning")
    whole = all(item.get("encrypted_content") for item in reasoning)
    yield "Items are not persisted when `store` is false.", whole or request.body.get("store", True)


def _anthropic_rules(request: Request) -> Rules:
    messages = request.body["messages"]
    turns = [message["content"] for message in messages]
    yield "headers", request.headers["x-api-key"] and request.headers["anthropic-version"]
    yield "max_tokens", request.body.get("max_tokens")
    yield "roles", [message["role"] for message in messages] == _alternating(len(turns))
    yield "empty text", all(b["text"].strip() for turn in turns for b in turn if "text" in b)
    for asked, answered in pairwise(turns):
        ids = [block["id"] for block in asked if block["type"] == "tool_use"]
        results = [block.get("tool_use_id") for block in answered[: len(ids)]]
        yield "each tool_use needs its tool_result first in the next turn", results == ids


def _alternating(count: int) -> list[str]:
    """The user has the first word and the last."""
    return ["user", "assistant"] * (count // 2) + ["user"]


_RULES = {"chat": _chat_rules, "responses": _responses_rules, "anthropic": _anthropic_rules}


def _usage(turn: Turn, read: str, written: str) -> dict[str, int] | None:
    if turn.tokens is None:
        return None
    return {read: turn.tokens[0], written: turn.tokens[1], "total_tokens": sum(turn.tokens)}
