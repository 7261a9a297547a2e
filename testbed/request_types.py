"""Checks of a model request that the providers wrote, from their own Python packages."""

from copy import deepcopy
from functools import cache
from typing import Any

from anthropic.types.message_create_params import MessageCreateParamsNonStreaming
from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match
from mistral_common.exceptions import MistralCommonException
from mistral_common.protocol.instruct.request import ChatCompletionRequest
from mistral_common.protocol.instruct.validator import ValidationMode, get_validator
from mistral_common.tokens.tokenizers.base import TokenizerVersion
from mistralai.client.models import ChatCompletionRequestTypedDict
from openai.types.chat.completion_create_params import CompletionCreateParamsNonStreaming
from openai.types.responses.response_create_params import ResponseCreateParamsNonStreaming
from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

_TYPES: dict[str, Any] = {
    "chat": CompletionCreateParamsNonStreaming,
    "responses": ResponseCreateParamsNonStreaming,
    "anthropic": MessageCreateParamsNonStreaming,
    "mistral": ChatCompletionRequestTypedDict,
}


class _Closed(GenerateJsonSchema):
    """The services refuse keys that their types do not have."""

    def typed_dict_schema(self, schema: Any) -> JsonSchemaValue:
        return {**super().typed_dict_schema(schema), "additionalProperties": False}

    def handle_invalid_for_json_schema(self, schema: Any, error_info: str) -> JsonSchemaValue:
        """A file to upload, which JSON never holds."""
        return {"not": {}}


def type_mistake(api: str, body: dict[str, Any]) -> str | None:
    if api == "mistral" and "response_format" in body:  # Its SDK has another name for one key.
        body = deepcopy(body)
        named = body["response_format"]["json_schema"]
        named["schema_definition"] = named.pop("schema")
    error = best_match(_validator(api).iter_errors(body))
    return error and f"{error.json_path}: {error.message[:300]}"


def mistral_mistake(body: dict[str, Any]) -> str | None:
    """For the tokenizer of Ministral 3, and for the last that wants ids of nine characters."""
    messages = deepcopy(body["messages"])
    for chunk in (c for m in messages if isinstance(m["content"], list) for c in m["content"]):
        if chunk["type"] == "thinking":  # The API has a list where the tokenizer has text.
            chunk["thinking"] = "".join(part["text"] for part in chunk["thinking"])
    try:
        request = ChatCompletionRequest.from_openai(
            messages, body.get("tools"), model=body["model"]
        )
        for version in (TokenizerVersion.v11, TokenizerVersion.v13):
            get_validator(version, ValidationMode.serving).validate_request(request)
    except (MistralCommonException, ValueError) as error:
        return str(error)
    return None


@cache
def _validator(api: str) -> Draft202012Validator:
    # Inside a list, so that the setting reaches the types of another package.
    adapter: TypeAdapter[Any] = TypeAdapter(
        list[_TYPES[api]],  # type: ignore[valid-type]
        config={"arbitrary_types_allowed": True},
    )
    schema = adapter.json_schema(schema_generator=_Closed)
    return Draft202012Validator({"$defs": schema["$defs"], **schema["items"]})
