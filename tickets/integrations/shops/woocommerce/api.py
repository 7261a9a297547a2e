"""Calling WooCommerce, and what its failures mean."""

import html
import re
from collections.abc import AsyncIterator
from typing import Any

import httpx2
from pydantic import BaseModel, RootModel, ValidationError

from tickets.domain.errors import OutcomeUnknown, PermanentError
from tickets.integrations.http.client import Shape, parse, request, status_error
from tickets.integrations.shops.woocommerce.config import WooCommerceConfig

PER_PAGE = 100

NO_SUCH_ORDER = "woocommerce_rest_invalid_order_id"
# These come before the write, the last two with a 500. Another code may be a plugin's, after it.
_REJECTED = (
    "rest_invalid_param",
    "rest_invalid_json",
    "woocommerce_rest_invalid_order_refund",
    NO_SUCH_ORDER,
)


class Problem(BaseModel):
    """Both are empty if the answer is not one of WordPress's errors."""

    code: str = ""
    message: str = ""


class _Rows(RootModel[list[Any]]):
    pass


def problem(response: httpx2.Response) -> Problem:
    try:
        found = Problem.model_validate_json(response.content)
    except ValidationError:
        return Problem()
    text = html.unescape(re.sub(r"<[^>]*>", " ", found.message[:2000]))
    return Problem(code=found.code, message=" ".join(text.split())[:300])


def body(response: httpx2.Response, shape: type[Shape]) -> Shape:
    return parse(response, shape, "" if response.is_success else problem(response).message)


def rows(response: httpx2.Response) -> list[Any]:
    return body(response, _Rows).root


class Api:
    def __init__(self, config: WooCommerceConfig, client: httpx2.AsyncClient) -> None:
        self._config = config
        self._client = client

    async def call(self, method: str, path: str, **options: Any) -> httpx2.Response:
        config = self._config
        return await request(
            self._client,
            method,
            config.api_url + path,
            config.timeout_seconds,
            auth=(config.key.get_secret_value(), config.secret.get_secret_value()),
            # WordPress sites tend to stand behind a page cache.
            headers={"Accept": "application/json", "Cache-Control": "no-cache"},
            **options,
        )

    async def write(self, method: str, path: str, json: Any, shape: type[Shape]) -> Shape:
        """A failure is an unknown outcome, unless WooCommerce raises it only before writing."""
        response = await self.call(method, path, json=json)
        if response.is_success:
            return body(response, shape)
        status, detail = response.status_code, problem(response)
        if detail.code in _REJECTED:
            raise PermanentError(f"HTTP {status}: {detail.message}")
        if status == 429 or (detail.code and status in (401, 403, 404)):
            raise status_error(response, detail.message)
        raise OutcomeUnknown(f"HTTP {status}: {detail.message or 'not an answer of WooCommerce'}")

    async def pages(self, path: str, most: int, **params: str) -> AsyncIterator[list[Any]]:
        """Up to `most` pages, newest first."""
        for page in range(1, most + 1):
            query = {**params, "per_page": PER_PAGE, "page": page}
            response = await self.call("GET", path, params=query)
            found = rows(response)
            yield found
            total = response.headers.get("x-wp-totalpages", "")
            if page >= int(total) if total.isdecimal() else len(found) < PER_PAGE:
                return
