"""What a provider's error means: try again, turn to another model, or change the config."""

import json
import re
from typing import Any

import httpx2

from tickets.config.models import ModelConfig
from tickets.domain.errors import ModelUnusable, PermanentError, TransientError
from tickets.integrations.http.client import status_error

_QUOTED_CHARS = 500
# OpenAI's and Anthropic's codes, which come with the status of a rate limit. Anthropic has only
# words for an empty balance and for a limit that the customer has set.
_SPENT = re.compile(
    r"insufficient_quota|credit_balance_exhausted|billing_not_active|billing_hard_limit_reached"
    r"|(?:spend|usage)_limit_(?:exceeded|reached)"
    r"|credit balance is too low|specified (?:workspace )?API usage limits"
)
# Not every provider answers 404.
_GONE = re.compile(r"model_not_found|invalid_model|model_decommissioned|Model Not Exist")
# What each key of the config is called in a request.
_SENT_AS = {
    "temperature": ("temperature",),
    "reasoning_effort": ("reasoning_effort", "reasoning", "output_config", "thinking"),
    "max_tokens": ("max_tokens", "max_completion_tokens", "max_output_tokens"),
    "tools": ("tools",),
}


class RequestRefused(PermanentError):
    """The provider will not take this request. `key` is the part of the config to change."""

    def __init__(self, message: str, key: str | None) -> None:
        super().__init__(message)
        self.key = key


def checked(response: httpx2.Response, config: ModelConfig, sent: dict[str, Any]) -> Any:
    """The body of a good answer."""
    try:
        answer = json.loads(response.content)
    except (ValueError, RecursionError):
        answer = None
    match answer:
        case {"error": error} if error and response.is_success:
            # A gateway has sent its 200 before it hears of the failure, and gives the status here.
            code = error.get("code") if isinstance(error, dict) else None
            status = code if isinstance(code, int) and 400 <= code < 600 else 502
            response = httpx2.Response(status, content=response.content, request=response.request)
        case dict() if response.is_success:
            return answer
        case _ if response.is_success:
            raise TransientError("the answer is not a JSON object")
    raise _failure(response, _message(answer) or response.text, config, sent)


def _failure(
    response: httpx2.Response, message: str, config: ModelConfig, sent: dict[str, Any]
) -> Exception:
    status, text = response.status_code, response.text
    error = status_error(response, " ".join(message[:_QUOTED_CHARS].split()))
    if status == 402 or _SPENT.search(text):
        return ModelUnusable(str(error), "Its credit or spending limit is used up.")
    if status in (404, 410) or (status < 500 and _GONE.search(text)):
        advice = f"The provider has no model {config.name}. Change its name or base_url."
        return ModelUnusable(str(error), advice)
    if isinstance(error, TransientError):
        return error
    key = "api_key" if status in (401, 403) else _key_named(text, config, sent)
    return RequestRefused(str(error), "base_url" if status < 400 else key)


def _message(answer: Any) -> str | None:
    match answer:
        case {"error": {"message": str(message)}} | [{"error": {"message": str(message)}}]:
            return message
    return None


def _key_named(text: str, config: ModelConfig, sent: dict[str, Any]) -> str | None:
    """Providers word their refusals differently, but all of them name the field."""
    words = set(re.findall(r"\w+", text))
    if "/responses" in text and config.protocol == "chat":
        return "api"
    if extra := next((key for key in config.extra_body if key in words and key in sent), None):
        return f"extra_body.{extra}"
    words |= {"output_config"} if "effort" in words else set()
    return next((key for key, names in _SENT_AS.items() if words & sent.keys() & {*names}), None)
