"""Models behind an endpoint: Chat Completions, Responses or Anthropic Messages."""

from typing import Any

import httpx2
from agents import Model, ModelResponse, ModelSettings, ModelTracing, Tool

from tickets.config.models import ModelConfig
from tickets.integrations.llm.anthropic import AnthropicModel
from tickets.integrations.llm.chat import ChatModel
from tickets.integrations.llm.endpoint import EndpointModel
from tickets.integrations.llm.responses import ResponsesModel

_PROTOCOLS: dict[str, type[EndpointModel]] = {
    "chat": ChatModel,
    "responses": ResponsesModel,
    "anthropic": AnthropicModel,
}


def hosted_model(config: ModelConfig, client: httpx2.AsyncClient) -> Model:
    return _PROTOCOLS[config.protocol](config, client)


async def ask(
    model: Model, instructions: str | None, history: Any, settings: ModelSettings, tools: list[Tool]
) -> ModelResponse:
    """One call to a model, without the SDK's features that deskhand does not use."""
    return await model.get_response(
        instructions,
        history,
        settings,
        tools,
        output_schema=None,
        handoffs=[],
        tracing=ModelTracing.DISABLED,
        previous_response_id=None,
        conversation_id=None,
        prompt=None,
    )
