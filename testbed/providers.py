"""The hosted providers, told apart by host name. Each thinks, and refuses what the real one does.

A request must fit its provider's own types. The rules that no type can state are written here,
from the providers' docs and the errors that their users report.
"""

import json
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import replace
from hashlib import sha256
from typing import Any

import httpx2

from testbed.model import FakeModel, Turn, refusal
from testbed.request_types import mistral_mistake, type_mistake
from testbed.web import Reply, Request
from tickets.integrations.http.client import new_client

Body = dict[str, Any]

THINKING_TOKENS = 1_500
_PATHS = {
    "api.openai.com": "/v1/",
    "eu.api.openai.com": "/v1/",
    "api.anthropic.com": "/v1/",
    "generativelanguage.googleapis.com": "/v1beta/openai/",
    "openrouter.ai": "/api/v1/",
    "api.deepseek.com": "/",
    "api.mistral.ai": "/v1/",
    "127.0.0.1": "/v1/",
}
_ENDPOINTS = {"chat/completions": "chat", "responses": "responses", "messages": "anthropic"}
_CAPS = ("max_tokens", "max_completion_tokens", "max_output_tokens")
_NO_SIGNATURE = {"google": {"thought_signature": "skip_thought_signature_validator"}}


class FakeProviders(FakeModel):
    def __init__(self, decide: Callable[[Request], Turn | Reply | None]) -> None:
        super().__init__(decide)
        self.thinking_tokens = THINKING_TOKENS
        self.thoughts: list[str] = []
        """Each piece of reasoning that was given out, in order."""

    def client(self) -> httpx2.AsyncClient:
        """Whatever host it is asked for, it connects to this fake."""

        async def redirect(request: httpx2.Request) -> None:
            if request.url.host != "127.0.0.1" or request.url.path.startswith("/v1/"):
                request.headers["x-asked-for"] = str(request.url)
                request.url = httpx2.URL(self.url + request.url.path)

        client = new_client()
        client.event_hooks["request"].append(redirect)
        return client

    def answer(self, request: Request) -> Reply | None:
        url, body = httpx2.URL(request.headers["x-asked-for"]), request.body
        if not (api := _endpoint(url)):
            return Reply(404, {"error": {"message": f"no route {url.raw_path.decode()}"}})
        if not request.headers[_key_header(url, api)]:
            return Reply(401, {"error": {"message": "no key"}})
        if mistake := next(filter(None, self._mistakes(url.host, api, body)), None):
            return refusal(mistake)
        thinks = _thinks(body)
        cap = next(body[key] for key in _CAPS if key in body)
        if thinks and cap <= self.thinking_tokens:
            reply = self.say(request, Turn(cut_off=True, tokens=(100, cap)))
            return self._with_reasoning(url.host, api, body, reply, cap)
        if not isinstance(turn := self.turn_for(request), Turn):
            return turn
        read, written = turn.tokens or (0, 0)
        spent = self.thinking_tokens if thinks else 0
        turn = replace(turn, tokens=(read, written + spent), call_id=f"tool_{len(self.thoughts)}")
        reply = self.say(request, turn)
        return self._with_reasoning(url.host, api, body, reply, spent) if thinks else reply

    def _mistakes(self, host: str, api: str, body: Body) -> Iterator[str | None]:
        name = body["model"]
        if "temperature" in body and _thinks(body) and name.startswith(("gpt-", "claude-")):
            yield "Unsupported parameter: 'temperature' is not supported with this model."
        if api == "anthropic":
            yield type_mistake(api, body)
            yield from _unbound_thinking(body)
        elif api == "responses":
            yield type_mistake(api, body)
            if "include" in body and name.startswith("gpt-4"):
                yield "Encrypted content is not supported with this model."
            yield from self._unknown_reasoning(body["input"])
        elif host == "api.mistral.ai":
            yield type_mistake("mistral", body)
            yield mistral_mistake(body)
        else:
            yield type_mistake(api, _without_extensions(host, body))
            yield from self._chat_mistakes(host, body)

    def _unknown_reasoning(self, items: list[Body]) -> Iterator[str]:
        for item, following in zip(items, [*items[1:], {}], strict=True):
            if item.get("type") == "reasoning":
                if item.get("encrypted_content") not in self.thoughts:
                    yield f"Item with id '{item['id']}' not found. Items are not persisted."
                if "id" not in following:
                    yield f"Item '{item['id']}' was provided without its required following item."

    def _chat_mistakes(self, host: str, body: Body) -> Iterator[str]:
        messages = body["messages"]
        asked = max(index for index, message in enumerate(messages) if message["role"] == "user")
        in_loop = [message for message in messages[asked:] if message.get("tool_calls")]
        if host.endswith(("openai.com", "azure.com")) and _thinks(body):
            if "max_tokens" in body:
                yield "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
            if "tools" in body and body["model"].startswith("gpt-6"):
                yield "Function tools with reasoning_effort are not supported. Use /v1/responses."
        elif host.endswith("googleapis.com"):
            if "store" in body:
                yield 'Invalid JSON payload received. Unknown name "store": Cannot find field.'
            known = [_NO_SIGNATURE, *({"google": {"thought_signature": t}} for t in self.thoughts)]
            if any(each["tool_calls"][0].get("extra_content") not in known for each in in_loop):
                yield "Function call is missing a thought_signature in functionCall parts."
        elif host == "openrouter.ai":
            for each in in_loop:
                signed = {(d["id"], d["data"]) for d in each.get("reasoning_details", ())}
                if not any((each["tool_calls"][0]["id"], t) in signed for t in self.thoughts):
                    yield "Gemini models require OpenRouter reasoning details to be preserved."
        elif host == "api.deepseek.com" and "json_schema" in body.get("response_format", ()):
            yield "This response_format type is unavailable now"
        elif host == "api.deepseek.com" and _thinks(body):
            ours = (message for message in messages if message["role"] == "assistant")
            if not all(message.get("reasoning_content") for message in ours):
                yield "The `reasoning_content` in the thinking mode must be passed back to the API."

    def _with_reasoning(self, host: str, api: str, sent: Body, reply: Reply, spent: int) -> Reply:
        body, usage = reply.body, reply.body["usage"]
        thought = _binding(sent, sent["messages"]) if api == "anthropic" else None
        self.thoughts.append(thought := thought or f"thought-{len(self.thoughts)}-of-{host}")
        if api == "anthropic":
            body["content"].insert(0, {"type": "thinking", "thinking": "", "signature": thought})
            return reply
        if api == "responses":
            for index, item in enumerate(body["output"]):
                item["id"] += f"_{len(self.thoughts)}_{index}"
            body["output"][0]["encrypted_content"] = thought
            usage["output_tokens_details"] = {"reasoning_tokens": spent}
            return reply
        message = body["choices"][0]["message"]
        first = (message["tool_calls"] or [{"id": None}])[0]
        if host.endswith("googleapis.com"):
            first["extra_content"] = {"google": {"thought_signature": thought}}
            usage["completion_tokens"] -= spent
        elif host == "openrouter.ai":
            detail = {"type": "reasoning.encrypted", "data": thought, "id": first["id"]}
            message["reasoning_details"] = [detail]
        elif host == "api.mistral.ai":
            said = [{"type": "text", "text": message["content"]}] if message["content"] else []
            thinking = {"type": "thinking", "thinking": [{"type": "text", "text": thought}]}
            message["content"] = [thinking, *said]
        elif host.endswith(("openai.com", "azure.com")):
            usage["completion_tokens_details"] = {"reasoning_tokens": spent}
        else:
            message["reasoning_content"] = thought
        return reply


def _endpoint(url: httpx2.URL) -> str | None:
    base = _PATHS.get(url.host, "/openai/v1/")
    if url.path.startswith("/openai/deployments/") and "api-version" in url.params:
        base = "/".join(url.path.split("/")[:4]) + "/"
    return _ENDPOINTS.get(url.path.removeprefix(base)) if url.path.startswith(base) else None


def _key_header(url: httpx2.URL, api: str) -> str:
    if api == "anthropic":
        return "x-api-key"
    return "api-key" if "/deployments/" in url.path else "authorization"


def _thinks(body: Body) -> bool:
    effort = body.get("reasoning_effort") or body.get("reasoning", {}).get("effort")
    off = effort == "none" or body.get("thinking") == {"type": "disabled"}
    return not off and not body["model"].startswith(("gpt-4", "smollm"))


def _without_extensions(host: str, body: Body) -> Body:
    """The body less the keys that this host has added to OpenAI's protocol."""
    own = {
        "generativelanguage.googleapis.com": ("extra_content",),
        "openrouter.ai": ("reasoning_details", "provider"),
        "api.deepseek.com": ("reasoning_content", "thinking"),
        "127.0.0.1": ("reasoning_content", "chat_template_kwargs"),
    }.get(host, ())
    bare = deepcopy(body)
    calls = [call for message in bare["messages"] for call in message.get("tool_calls", ())]
    for part in (bare, *bare["messages"], *calls):
        for key in own:
            part.pop(key, None)
    return bare


def _binding(body: Body, before: list[Body]) -> str:
    bound = json.dumps([body.get("system"), body.get("tools"), before], sort_keys=True)
    return sha256(bound.encode()).hexdigest()


def _unbound_thinking(body: Body) -> Iterator[str]:
    for index, message in enumerate(body["messages"]):
        signatures = {b["signature"] for b in message["content"] if b["type"] == "thinking"}
        if signatures - {_binding(body, body["messages"][:index])}:
            yield f"messages.{index}: The `thinking` block is bound to a different conversation."
