"""Models behind an endpoint: Chat Completions, Responses or Anthropic Messages."""

from typing import Any

import httpx2
import openai
from agents import (
    Model,
    ModelBehaviorError,
    ModelResponse,
    ModelSettings,
    ModelTracing,
    OpenAIChatCompletionsModel,
    OpenAIResponsesModel,
    Tool,
)
from openai.resources.chat import AsyncCompletions
from openai.types.chat import ChatCompletion
from pydantic_core import to_json

from tickets.config.schema import ModelConfig
from tickets.domain.errors import PermanentError, TransientError
from tickets.http import status_error, transport_error
from tickets.llm.anthropic import AnthropicModel
from tickets.llm.output import CutOff


class _Completions(AsyncCompletions):
    async def create(self, *, extra_headers: Any, **given: Any) -> ChatCompletion:  # type: ignore[override]
        """The library would walk the whole prompt against its type hints, and change nothing."""
        body = {
            name: value
            for name, value in given.items()
            if value is not None and not isinstance(value, openai.Omit)
        }
        return await self._post(
            "/chat/completions",
            content=to_json(body),
            options={"headers": extra_headers, "security": {"bearer_auth": True}},
            cast_to=ChatCompletion,
        )


class _ChatModel(OpenAIChatCompletionsModel):
    async def _fetch_response(self, *args: Any, **kwargs: Any) -> Any:
        """The SDK drops `finish_reason`, and would pass on half an answer as a whole one."""
        response = await super()._fetch_response(*args, **kwargs)
        if not isinstance(response, ChatCompletion):
            raise TransientError("the answer is not a chat completion")
        if response.choices and response.choices[0].finish_reason in ("length", "content_filter"):
            usage = response.usage
            raise CutOff(usage.prompt_tokens, usage.completion_tokens) if usage else CutOff()
        return response


def hosted_model(config: ModelConfig, client: httpx2.AsyncClient) -> Model:
    if config.protocol == "anthropic":
        return AnthropicModel(config, client)
    provider = openai.AsyncOpenAI(
        # Both are always given: the library would fill a gap from the environment, and so send
        # one provider's key to another.
        base_url=str(config.base_url or "https://api.openai.com/v1"),
        api_key=config.api_key.get_secret_value() if config.api_key else "none",
        max_retries=0,
        timeout=config.timeout_seconds,
        http_client=client,
    )
    provider.chat.completions = _Completions(provider)  # type: ignore[misc]
    kind = _ChatModel if config.protocol == "chat" else OpenAIResponsesModel
    return kind(config.name, provider)


async def ask(
    model: Model, instructions: str | None, history: Any, settings: ModelSettings, tools: list[Tool]
) -> ModelResponse:
    """One call to a model, with the provider's failures turned into ours."""
    try:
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
    except openai.APIStatusError as error:
        if error.code == "insufficient_quota":  # A 429 that no waiting cures.
            raise PermanentError(error.message) from None
        raise status_error(error.response, error.message) from None
    except openai.APIConnectionError as error:
        raise transport_error(error.__cause__ or error) from None
    except ModelBehaviorError as error:
        if "response.incomplete" not in error.message:
            raise TransientError(error.message) from None
        usage = getattr(error, "_terminal_usage", None)
        raise (CutOff(usage.input_tokens, usage.output_tokens) if usage else CutOff()) from None
    except (openai.APIResponseValidationError, ValueError) as error:
        raise TransientError(f"the answer cannot be read: {type(error).__name__}") from None
