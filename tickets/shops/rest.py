"""A shop's own back end, through the four calls in docs/shops.md."""

import asyncio
from decimal import Decimal
from typing import Any, TypeVar
from urllib.parse import quote

import httpx2
from pydantic import BaseModel, ValidationError

from tickets.config.schema import RestShopConfig
from tickets.domain.errors import OutcomeUnknown, PermanentError, Refusal
from tickets.domain.money import exact
from tickets.domain.orders import Order
from tickets.http import status_error, transport_error
from tickets.shops.base import Payment, ShopRefund

Shape = TypeVar("Shape", bound=BaseModel)


class _Orders(BaseModel):
    orders: list[Order]


class _Refunds(BaseModel):
    refunds: list[ShopRefund]


class _Message(BaseModel):
    message: str


class RestShop:
    pays = True

    def __init__(self, config: RestShopConfig, client: httpx2.AsyncClient) -> None:
        self.idempotent = config.idempotent
        self._config = config
        self._client = client

    async def order(self, order_id: str) -> Order | None:
        response = await self._call("GET", _path(order_id))
        # An id is a customer's words, and a shop may call a strange one malformed.
        if response.status_code in (400, 404, 414, 422):
            return None
        return _parse(response, Order)

    async def orders(self, email: str) -> list[Order]:
        return _parse(await self._call("GET", "/orders", params={"email": email}), _Orders).orders

    async def refunds(self, order_id: str) -> list[ShopRefund]:
        response = await self._call("GET", f"{_path(order_id)}/refunds")
        return [] if response.status_code == 404 else _parse(response, _Refunds).refunds

    async def refund(self, payment: Payment) -> ShopRefund:
        body = {
            "amount": str(exact(payment.amount, payment.currency)),
            "currency": payment.currency,
            "reason": payment.reason,
            "item_ids": list(payment.item_ids),
            "cancel": payment.cancel,
        }
        path = f"{_path(payment.order_id)}/refunds"
        response = await self._call("POST", path, {"Idempotency-Key": payment.key}, json=body)
        try:
            if response.status_code == 422:
                raise Refusal(_Message.model_validate_json(response.content).message)
        except ValidationError:
            raise Refusal("HTTP 422") from None
        try:
            return _parse(response, ShopRefund)
        except PermanentError as error:
            if response.is_success:  # Accepted, but we cannot read how it ended.
                raise OutcomeUnknown(str(error)) from None
            raise

    async def _call(
        self, method: str, path: str, headers: dict[str, str] | None = None, **options: Any
    ) -> httpx2.Response:
        config, headers = self._config, dict(headers or {})
        if config.token:
            headers["Authorization"] = f"Bearer {config.token.get_secret_value()}"
        url = str(config.url).rstrip("/") + path
        # Connecting times out first, so that it is known that nothing was sent.
        timeout = httpx2.Timeout(None, connect=config.timeout_seconds * 0.8)
        try:
            async with asyncio.timeout(config.timeout_seconds):
                return await self._client.request(
                    method, url, headers=headers, timeout=timeout, **options
                )
        except (httpx2.RequestError, TimeoutError) as error:
            raise transport_error(error) from None


def _path(order_id: str) -> str:
    segment = quote(order_id[:500], safe="", errors="replace")
    return "/orders/" + (segment if segment.strip(".") else segment.replace(".", "%2E"))


def _parse(response: httpx2.Response, shape: type[Shape]) -> Shape:
    if not response.is_success:
        raise status_error(response)
    try:
        return shape.model_validate(response.json(parse_float=Decimal))
    except ValidationError as failure:
        error = failure.errors()[0]
        place = ".".join(map(str, error["loc"]))
        raise PermanentError(f"the shop's answer has a bad {place}: {error['msg']}") from None
    except ValueError:
        raise OutcomeUnknown("the shop's answer is not JSON") from None
