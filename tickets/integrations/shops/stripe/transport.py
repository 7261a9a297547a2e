"""Stripe's SDK on our HTTP client, failing with our errors."""

import re
from collections.abc import Mapping
from typing import Any

import httpx2
import stripe
from pydantic import BaseModel, ValidationError

from tickets.domain.errors import (
    OutcomeUnknown,
    PermanentError,
    RateLimited,
    Refusal,
    TransientError,
)
from tickets.integrations.http.client import parse, request, status_error
from tickets.integrations.shops.stripe.config import StripeConfig

API_VERSION = "2026-12-16.endive"

# The SDK's other headers describe this machine.
_HEADERS = ("authorization", "content-type", "idempotency-key", "stripe-version")
_KEY = re.compile(r"\b[prs]k_(?:live|test)_[\w*]+")


class Missing(PermanentError):
    """This account has no such object."""


class Denied(PermanentError):
    """The key is good, and lacks a right."""


class _Object(BaseModel):
    object: str


class _Error(BaseModel):
    type: str | None = None
    code: str | None = None
    message: str | None = None


class _Failure(BaseModel):
    error: _Error


def connect(config: StripeConfig, client: httpx2.AsyncClient) -> stripe.StripeClient:
    # This has no switch per client. Left on, the SDK keeps a tracking id in the home folder.
    stripe.enable_telemetry = False
    return stripe.StripeClient(
        config.api_key.get_secret_value(),
        stripe_version=API_VERSION,
        base_addresses={"api": str(config.url).rstrip("/").removesuffix("/v1")},
        max_network_retries=0,
        http_client=_Transport(config, client),
    )


class _Transport(stripe.HTTPClient):
    """Failures never reach the SDK, which would log their text and blur "not sent" with "lost"."""

    name = "httpx2"

    def __init__(self, config: StripeConfig, client: httpx2.AsyncClient) -> None:
        super().__init__()
        self._config = config
        self._client = client

    async def request_async(
        self, method: str, url: str, headers: Mapping[str, str], post_data: Any = None
    ) -> tuple[bytes, int, Mapping[str, str]]:
        sent = {name: value for name, value in headers.items() if name.lower() in _HEADERS}
        seconds = self._config.timeout_seconds
        response = await request(
            self._client, method.upper(), url, seconds, headers=sent, content=post_data
        )
        if not response.is_success:
            raise _failure(response, self._config.api_key.get_secret_value())
        parse(response, _Object)
        return response.content, response.status_code, response.headers


def _failure(response: httpx2.Response, api_key: str) -> Exception:
    try:
        error = _Failure.model_validate_json(response.content).error
    except ValidationError:
        return status_error(response)
    # Stripe quotes both ends of a key that it turns away.
    text = _KEY.sub("[key]", (error.message or error.code or "").replace(api_key, "[key]"))[:500]
    status, usual = response.status_code, status_error(response, text)
    if isinstance(usual, TransientError):
        # Stripe-Should-Retry: false cannot make a 500 a failure: the refund may yet appear.
        return usual
    if error.type == "idempotency_error" or status == 424:
        return OutcomeUnknown(str(usual))
    if error.code in ("rate_limit", "lock_timeout"):
        return RateLimited(str(usual))
    if response.headers.get("stripe-should-retry") == "true":
        return TransientError(str(usual))
    if status == 403:
        return Denied(str(usual))
    if error.code == "resource_missing":
        return Missing(str(usual))
    # Over-refunding has no code that can be relied on.
    if status in (400, 402) and response.request.method == "POST":
        return Refusal(f"Stripe refused: {text}")
    return usual
