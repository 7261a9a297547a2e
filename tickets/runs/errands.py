"""One call to a model, and the errands made of one: routing and summarising."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from hashlib import sha256
from typing import Any, NamedTuple

import httpx2
from agents import ModelResponse, ModelSettings

from tickets.config.schema import ModelConfig
from tickets.domain.errors import OutcomeUnknown, PermanentError, TransientError
from tickets.llm import output
from tickets.llm.hosted import ask
from tickets.llm.notes import from_customer
from tickets.retry import milliseconds_since
from tickets.services import Services

_request: ContextVar[dict[str, Any] | None] = ContextVar("request", default=None)


class Prompt(NamedTuple):
    instructions: str | None
    history: list[Any]
    settings: ModelSettings
    tools: Any


@dataclass(frozen=True)
class Errand:
    text: str = ""
    error: str | None = None
    measures: dict[str, Any] = field(default_factory=dict)
    """For its step in the journal."""
    request: dict[str, Any] = field(default_factory=dict)
    """All that it takes to make the same request again. Empty if none was made."""

    @property
    def data(self) -> dict[str, Any]:
        return {"request": self.request} if self.request else {}


async def ask_once(
    services: Services, name: str, prompt: Prompt, request: dict[str, Any]
) -> ModelResponse | output.CutOff:
    """Within the model's timeout. The caller holds a slot. `request` gets the body's digest."""
    seconds = services.desk.config.models[name].timeout_seconds
    try:
        async with asyncio.timeout(seconds):
            with _noting(services.http, request):
                return await ask(services.models[name], *prompt)
    except output.CutOff as cut:
        return cut
    except TimeoutError:
        raise OutcomeUnknown(f"no answer in {seconds:g} s") from None


async def run_errand(
    services: Services, name: str, instructions: str, text: str, max_tokens: int
) -> Errand:
    """It is tried once, since its caller can do without."""
    config = services.desk.config
    model = config.models[name]
    if model.protocol == "rules":
        return Errand()
    settings = ModelSettings(temperature=model.temperature, max_tokens=max_tokens)
    request = {**addressed(model, settings), "instructions": instructions, "text": text}
    prompt = Prompt(instructions, [from_customer(text)], settings, [])
    try:
        async with services.breakers.guard(f"model:{name}"), services.slots.held(name):
            start = time.monotonic()
            answer = await ask_once(services, name, prompt, request)
    except (TransientError, PermanentError) as error:
        return Errand(
            error=config.redact(str(error)), request=request if "digest" in request else {}
        )
    if isinstance(answer, output.CutOff):
        said, tokens = "", (answer.input_tokens, answer.output_tokens)
    else:
        said = output.text_of(output.tidy(answer.output, 0, 0)[0])
        tokens = (answer.usage.input_tokens or 0, answer.usage.output_tokens or 0)
    measures = {
        "tokens": tokens,
        "cost": model.cost(*tokens),
        "latency_ms": milliseconds_since(start),
    }
    return Errand(said, measures=measures, request=request)


def addressed(model: ModelConfig, settings: ModelSettings) -> dict[str, Any]:
    """What a request takes from the config, less the parts of a URL that may hold a key."""
    return {
        "api": model.protocol,
        "name": model.name,
        "base_url": model.base_url and _bare(str(model.base_url)),
        "temperature": settings.temperature,
        "max_tokens": settings.max_tokens,
    }


@cache
def _bare(url: str) -> str:
    return str(httpx2.URL(url).copy_with(userinfo=b"", query=None, fragment=None))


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
