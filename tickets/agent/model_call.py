"""One call to a model: for a turn of a run, or for a text such as a reading or a summary."""

import asyncio
import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from hashlib import sha256
from typing import Any, NamedTuple

import httpx2
from agents import Model, ModelSettings

from tickets.config.load import Config
from tickets.config.models import ModelConfig
from tickets.config.prices import Tokens, cost
from tickets.config.schema import TicketType
from tickets.domain.errors import ModelUnusable, OutcomeUnknown, PermanentError, TransientError
from tickets.domain.steps import Usage
from tickets.integrations.llm import output
from tickets.integrations.llm.endpoint import SCHEMA
from tickets.integrations.llm.hosted import ask
from tickets.integrations.llm.notes import from_customer
from tickets.integrations.llm.turn import Turn, Unfinished
from tickets.resilience.retry import milliseconds_since
from tickets.services import ModelAccess
from tickets.state import alerts

NO_ROOM = "Its reasoning used up max_tokens. Raise that, or lower reasoning_effort."

_request: ContextVar[dict[str, Any] | None] = ContextVar("request", default=None)


class Prompt(NamedTuple):
    instructions: str | None
    history: list[Any]
    settings: ModelSettings
    tools: Any


@dataclass(frozen=True)
class TextAnswer:
    text: str = ""
    error: str | None = None
    usage: Usage = field(default_factory=Usage)
    request: dict[str, Any] = field(default_factory=dict)
    """All that it takes to make the same request again. Empty if none was made."""


def settings_of(model: ModelConfig, kind: TicketType | None = None) -> ModelSettings:
    """A type's own settings come before its model's."""
    kind = kind or TicketType()
    return ModelSettings(
        temperature=model.temperature if kind.temperature is None else kind.temperature,
        max_tokens=kind.max_tokens or model.max_tokens,
    )


async def answer_of(model: Model, prompt: Prompt) -> Turn:
    try:
        return Turn.of(await ask(model, *prompt))
    except Unfinished as half:
        return half.turn


async def ask_once(
    services: ModelAccess, name: str, prompt: Prompt, request: dict[str, Any]
) -> Turn:
    """Within the model's timeout. The caller holds a slot. `request` gets the body's digest."""
    seconds = services.desk.config.models[name].timeout_seconds
    try:
        async with asyncio.timeout(seconds):
            with _noting(services.http, request):
                turn = await answer_of(services.models[name], prompt)
    except TimeoutError:
        raise OutcomeUnknown(f"no answer in {seconds:g} s") from None
    except ModelUnusable as error:
        await _alert(services, f"The model {name} cannot be used. {error.advice}")
        raise
    if turn.only_thought:
        await _alert(services, f"The model {name} gave no answer. {NO_ROOM}")
    return turn


async def _alert(services: ModelAccess, text: str) -> None:
    await services.desk.db.transact(alerts.alert_hourly, services.desk, text)


def usage_of(config: Config, name: str, tokens: Tokens, latency_ms: int) -> Usage:
    price = cost(config.models[name], tokens, config.settings.cost_currency)
    return Usage(latency_ms, tokens.input, tokens.output, price)


async def ask_for_text(
    services: ModelAccess,
    name: str,
    instructions: str,
    text: str,
    needs_tokens: int = 0,
    schema: dict[str, Any] | None = None,
) -> TextAnswer:
    """A call with no tools. It is tried once, since its caller can do without.

    However short the answer, the model's whole cap applies, because it may think first.
    """
    config = services.desk.config
    model = config.models[name]
    if model.protocol == "rules":
        return TextAnswer()
    cap = max(needs_tokens, model.max_tokens)
    shape = {SCHEMA: schema} if schema else {}
    settings = ModelSettings(temperature=model.temperature, max_tokens=cap, extra_args=shape)
    request = {**addressed(model, settings), "instructions": instructions, "text": text, **shape}
    prompt = Prompt(instructions, [from_customer(text)], settings, [])
    try:
        async with services.breakers.guard(f"model:{name}"), services.slots.held(name):
            start = time.monotonic()
            turn = await ask_once(services, name, prompt, request)
    except (TransientError, PermanentError) as error:
        return TextAnswer(
            error=config.redact(str(error)), request=request if "digest" in request else {}
        )
    said = "" if turn.ending else output.text_of(output.tidy(turn.items, 0, 0)[0])
    spent = usage_of(config, name, turn.tokens, milliseconds_since(start))
    return TextAnswer(said, NO_ROOM if turn.only_thought else None, spent, request)


def addressed(model: ModelConfig, settings: ModelSettings) -> dict[str, Any]:
    """What a request takes from the config, less the parts that may hold a key."""
    extra = json.dumps(model.extra_body).encode()
    return {
        "api": model.protocol,
        "name": model.name,
        "base_url": model.base_url and _bare(str(model.base_url)),
        "temperature": settings.temperature,
        "max_tokens": settings.max_tokens,
        "reasoning_effort": model.effort,
        "extra_body": digest(extra) if model.extra_body else None,
    }


@cache
def _bare(url: str) -> str:
    whole = httpx2.URL(url)
    bare = whole.copy_with(userinfo=b"", query=None, fragment=None)
    version = whole.params.get("api-version")
    return str(bare.copy_set_param("api-version", version) if version else bare)


def digest(body: bytes) -> str:
    return sha256(body).hexdigest()[:16]


@contextmanager
def _noting(client: httpx2.AsyncClient, request: dict[str, Any]) -> Iterator[None]:
    """Add the digest of the body that is sent inside, by which a rebuilt one is checked."""
    if _note not in client.event_hooks["request"]:
        client.event_hooks["request"].append(_note)
    token = _request.set(request)
    try:
        yield
    finally:
        _request.reset(token)


async def _note(sent: httpx2.Request) -> None:
    if (request := _request.get()) is not None:
        request["digest"] = digest(await sent.aread())
