"""Trying a model with the requests that a run makes. No tool is run, and nothing is stored."""

from collections.abc import Iterator, Mapping
from typing import Any

import httpx2

from tickets.agent.loop import function_tools
from tickets.agent.model_call import Prompt, answer_of, settings_of
from tickets.agent.prompt import build
from tickets.agent.reading import schemas
from tickets.config.load import Config
from tickets.config.models import ModelConfig
from tickets.config.schema import TicketType
from tickets.domain.errors import ModelUnusable, PermanentError, TransientError
from tickets.integrations.llm import output
from tickets.integrations.llm.endpoint import SCHEMA
from tickets.integrations.llm.errors import RequestRefused
from tickets.integrations.llm.hosted import hosted_model
from tickets.integrations.llm.notes import from_customer, note
from tickets.integrations.llm.turn import Ending
from tickets.language.word_reader import Context
from tickets.toolbox.registry import Toolbox

_OPENING = [
    note("The customer is test@example.com."),
    from_customer("Where is my order A1001, and how long does delivery usually take?"),
]
_RESULT = "Nothing was found."
_REQUEST = "Ich möchte bitte mit einem Menschen sprechen."
_CLAIM = "Ich habe Ihnen 39,00 € für die Bestellung A1001 erstattet."


async def try_model(config: Config, tools: Toolbox, client: httpx2.AsyncClient, name: str) -> None:
    """Two turns for each type that may run on it. Raises what is wrong, with the key to change."""
    model = config.models[name]
    users = [t for t, kind in config.types.items() if name in config.fallbacks(t, kind.model)]
    for type_name in users or [""]:
        kind = config.types[type_name] if type_name else TicketType()
        try:
            await tools.prepare(kind.tool_names)
        except (TransientError, PermanentError):
            continue  # The trial of that MCP server says why.
        own = kind if kind.model == name else TicketType()
        offered = list(build.offered(config, tools, type_name)) if type_name else []
        prompt = Prompt(
            build.instructions(config, kind),
            list(_OPENING),
            settings_of(model, own),
            function_tools(offered),
        )
        try:
            await _converse(model, client, prompt)
        except RequestRefused as error:
            where = _place(config, name, type_name, own, error.key)
            raise PermanentError(f"{error} Change {where}.") from None
        except ModelUnusable as error:
            raise PermanentError(f"{error} {error.advice}") from None
        except TransientError as error:
            place = f"models.{name}.base_url and models.{name}.timeout_seconds"
            raise TransientError(f"{error}. If that lasts, look at {place}.") from None


async def _converse(config: ModelConfig, client: httpx2.AsyncClient, prompt: Prompt) -> None:
    model = hosted_model(config, client)
    for number in (1, 2) if prompt.tools else (1,):
        turn = await answer_of(model, prompt)
        if turn.only_thought:
            cause = f"Its reasoning used up all {prompt.settings.max_tokens} tokens of a turn."
            raise RequestRefused(cause, "max_tokens")
        if turn.ending == Ending.CONTEXT_FULL:
            raise RequestRefused("Its context is too small for one turn.", "name")
        items = [] if turn.ending else output.tidy(turn.items, number, 99)[0]
        if prompt.tools:
            prompt.history.extend(_with_results(items, prompt.tools[0].name))


def _with_results(items: list[output.Item], tool: str) -> Iterator[Mapping[str, Any]]:
    """A model that made no usable call has one made for it, so that a result is sent."""
    calls = output.calls_of(items)
    if not calls or any(map(output.broken, calls)):
        call = {"call_id": output.call_id(0, 1), "name": tool, "arguments": "{}"}
        items = calls = [{"type": "function_call", **call}]
    yield from items
    for call in calls:
        yield {"type": "function_call_output", "call_id": call["call_id"], "output": _RESULT}


def _place(config: Config, name: str, type_name: str, own: TicketType, key: str | None) -> str:
    if type_name and key and (key == "tools" or key in own.model_fields_set):
        return f"{key} in {config.type_files[type_name].path}"
    return f"models.{name}.{key}" if key else f"models.{name}"


async def try_reader(config: Config, client: httpx2.AsyncClient) -> list[str]:
    """Raises if it gives no reading. Returns what it got wrong in two plain cases."""
    name, context = config.settings.reader.model, Context(config.packs, config.urgent_topics, "en")
    model = config.models[name]

    async def read(request: schemas.Request) -> schemas.Json:
        settings = settings_of(model)
        settings.extra_args = {SCHEMA: request.schema(model)}
        prompt = Prompt(request.instructions, [from_customer(request.text)], settings, [])
        try:
            turn = await answer_of(hosted_model(model, client), prompt)
            return request.checked(output.text_of(output.tidy(turn.items, 0, 0)[0]))
        except (PermanentError, schemas.Nonsense) as error:
            advice = "Set reader.model to a model that takes a JSON schema, or to rules."
            raise PermanentError(f"{error} {advice}") from None

    message = schemas.of_message(await read(schemas.about_message(config, _REQUEST, context)))
    reply = schemas.of_reply(await read(schemas.about_reply(_CLAIM, "de", [], {})), _CLAIM)
    missed = {
        "request for a person": not message.wants_person,
        "claim of a refund": not reply.claims,
    }
    return [f"It missed a plain {what} in German." for what, wrong in missed.items() if wrong]
