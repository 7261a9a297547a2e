"""Anthropic's Messages API behind the SDK's `Model`."""

import json
from collections.abc import Iterator
from typing import Any

import httpx2
from agents import ModelResponse, ModelSettings, Usage
from pydantic import BaseModel

from tickets import http
from tickets.config.schema import ModelConfig
from tickets.llm import output
from tickets.llm.base import WholeModel
from tickets.llm.notes import note

_VERSION = "2023-06-01"
_UNFINISHED = ("max_tokens", "refusal", "model_context_window_exceeded")

Block = dict[str, Any]


class _Usage(BaseModel):
    input_tokens: int | None = None
    cache_creation_input_tokens: int | None = None
    cache_read_input_tokens: int | None = None
    output_tokens: int = 0


class _Answer(BaseModel):
    content: list[Block]
    stop_reason: str | None = None
    usage: _Usage = _Usage()


class AnthropicModel(WholeModel):
    def __init__(self, config: ModelConfig, client: httpx2.AsyncClient) -> None:
        self._config, self._client = config, client
        base = str(config.base_url or "https://api.anthropic.com").rstrip("/")
        self._url = f"{base.removesuffix('/v1')}/v1/messages"

    async def get_response(
        self,
        system_instructions: str | None,
        input: Any,
        model_settings: ModelSettings,
        tools: list[Any],
        *_: Any,
        **__: Any,
    ) -> ModelResponse:
        config = self._config
        # The mark lets the provider cache the tools and the instructions, which come before it.
        system = {
            "type": "text",
            "text": system_instructions,
            "cache_control": {"type": "ephemeral"},
        }
        body = {
            "model": config.name,
            "max_tokens": model_settings.max_tokens or config.max_tokens,
            "temperature": model_settings.temperature,
            "system": [system] if system_instructions else None,
            "tools": [_tool(tool) for tool in tools] or None,
            "messages": _messages(input),
        }
        key = config.api_key.get_secret_value() if config.api_key else "none"
        response = await http.request(
            self._client,
            "POST",
            self._url,
            config.timeout_seconds,
            headers={"x-api-key": key, "anthropic-version": _VERSION},
            json={name: value for name, value in body.items() if value is not None},
        )
        answer = http.parse(response, _Answer, response.text[:500])
        used = answer.usage
        # What was cached is counted apart from the rest of the input.
        parts = (used.input_tokens, used.cache_creation_input_tokens, used.cache_read_input_tokens)
        read = sum(filter(None, parts))
        if answer.stop_reason in _UNFINISHED:
            raise output.CutOff(read, used.output_tokens)
        usage = Usage(input_tokens=read, output_tokens=used.output_tokens)
        return output.as_response(list(_items(answer.content)), usage)


def _tool(tool: Any) -> Block:
    return {
        "name": tool.name,
        "description": tool.description,
        "input_schema": tool.params_json_schema,
    }


def _messages(history: str | list[output.Item]) -> list[Block]:
    """Turns alternate, none is empty, and the last is the user's: ours would be continued."""
    items = [{"role": "user", "content": history}] if isinstance(history, str) else history
    messages: list[Block] = []
    for role, block in (pair for item in items for pair in _blocks(item)):
        if not messages or messages[-1]["role"] != role:
            messages.append({"role": role, "content": []})
        messages[-1]["content"].append(block)
    if messages[-1]["role"] == "assistant":
        messages.append(note("Carry on with the customer's request."))
    return messages


def _blocks(item: output.Item) -> Iterator[tuple[str, Block]]:
    kind = item.get("type", "message")
    if kind == "function_call":
        given = json.loads(item["arguments"], parse_constant=str)
        yield (
            "assistant",
            {"type": "tool_use", "id": item["call_id"], "name": item["name"], "input": given},
        )
    elif kind == "function_call_output":
        yield (
            "user",
            {"type": "tool_result", "tool_use_id": item["call_id"], "content": item["output"]},
        )
    elif kind == "message":
        content = item["content"]
        text = content if isinstance(content, str) else "".join(part["text"] for part in content)
        if text.strip():
            yield item.get("role", "assistant"), {"type": "text", "text": text}


def _items(content: list[Block]) -> Iterator[output.Item]:
    for block in content:
        if block.get("type") == "text":
            text = {"type": "output_text", "text": block.get("text")}
            yield {"type": "message", "role": "assistant", "content": [text]}
        elif block.get("type") == "tool_use":
            arguments = json.dumps(block.get("input"), default=float)
            yield {"type": "function_call", "name": block.get("name"), "arguments": arguments}
