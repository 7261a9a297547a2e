"""What the three protocols share: one POST, made from the config and read into output items.

The Agents SDK's own adapters are not used. They drop the reason why an answer ended, lose
OpenRouter's reasoning, and fail on Mistral's lists of content. The tests hold our requests against
the providers' own types instead.
"""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

import httpx2
from agents import FunctionTool, ModelResponse, ModelSettings
from pydantic import ValidationError

from tickets.config.models import ModelConfig
from tickets.domain.errors import TransientError
from tickets.domain.unicode import encodable_json
from tickets.integrations.http import client
from tickets.integrations.llm import errors
from tickets.integrations.llm.base import WholeModel
from tickets.integrations.llm.output import Item
from tickets.integrations.llm.turn import Turn

Body = dict[str, Any]

SCHEMA = "json_schema"
"""The key in `ModelSettings.extra_args` for a schema that the answer must fit."""


def schema_in(settings: ModelSettings) -> Body | None:
    return (settings.extra_args or {}).get(SCHEMA)


class EndpointModel(WholeModel):
    path: ClassVar[str]

    def __init__(self, config: ModelConfig, client: httpx2.AsyncClient) -> None:
        self.config, self._client = config, client
        base = httpx2.URL(config.url)
        self.url = base.copy_with(path=self.full_path(base.path.rstrip("/")))
        self.key = config.api_key.get_secret_value() if config.api_key else "none"

    @abstractmethod
    def request(
        self,
        instructions: str | None,
        history: Sequence[Item],
        settings: ModelSettings,
        tools: Sequence[FunctionTool],
    ) -> Body:
        """A key whose value is None is left out."""

    @abstractmethod
    def read(self, answer: Any, sent: Body) -> Turn: ...

    @abstractmethod
    def answer_format(self, schema: Body) -> Body:
        """What a request adds to have the answer fit a JSON schema."""

    def full_path(self, base: str) -> str:
        return base + self.path

    def headers(self) -> dict[str, str]:
        azure = self.url.host.endswith(".azure.com") or "api-version" in self.url.params
        return {"authorization": f"Bearer {self.key}", **({"api-key": self.key} if azure else {})}

    def signed(self, **fields: Any) -> Item:
        """What an item carries for the provider, to be sent back to this model alone."""
        kept = {name: value for name, value in fields.items() if value}
        return {"provider_data": {"model": self.config.name, **kept}} if kept else {}

    def own(self, item: Item) -> dict[str, Any]:
        """What `signed` put on an item, unless that came from another model."""
        data = dict(item.get("provider_data") or {})
        return data if data.pop("model", None) == self.config.name else {}

    async def get_response(
        self,
        system_instructions: str | None,
        input: Any,
        model_settings: ModelSettings,
        tools: list[Any],
        *_: Any,
        **__: Any,
    ) -> ModelResponse:
        """Raises `Unfinished` for half an answer."""
        request = self.request(system_instructions, input, model_settings, tools)
        body = _merged({"model": self.config.name}, request)
        if schema := schema_in(model_settings):
            body = _merged(body, self.answer_format(schema))
        body = _merged(body, self.config.extra_body)
        response = await client.request(
            self._client,
            "POST",
            str(self.url),
            self.config.timeout_seconds,
            headers={**self.headers(), "content-type": "application/json"},
            content=encodable_json(body).encode(),
        )
        answer = errors.checked(response, self.config, body)
        try:
            return self.read(answer, body).as_response()
        except ValidationError as failure:
            place = ".".join(map(str, failure.errors()[0]["loc"]))
            raise TransientError(f"the answer has a bad {place or 'shape'}") from None


def _merged(body: Body, more: Body) -> Body:
    """Sections are merged key by key, and a None removes its key."""
    merged = dict(body)
    for key, value in more.items():
        if value is None:
            merged.pop(key, None)
        elif isinstance(value, dict) and isinstance(merged.get(key), dict):
            merged[key] = _merged(merged[key], value)
        else:
            merged[key] = value
    return merged
