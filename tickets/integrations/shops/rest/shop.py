"""A shop's own back end, through the four calls in docs/shops/README.md."""

import math
from typing import Any
from urllib.parse import quote

import httpx2
from pydantic import BaseModel, ValidationError

from tickets.domain.errors import Refusal
from tickets.domain.money import exact
from tickets.domain.orders import Order, Unreadable
from tickets.integrations.http.client import parse
from tickets.integrations.http.service import Service
from tickets.integrations.shops.base import Payment, Shop, ShopRefund, unreadable
from tickets.integrations.shops.rest.config import RestShopConfig


class _Orders(BaseModel):
    orders: list[Any]


class _Refunds(BaseModel):
    refunds: list[ShopRefund]


class _Message(BaseModel):
    message: str


class RestShop(Shop):
    def __init__(self, config: RestShopConfig, client: httpx2.AsyncClient) -> None:
        self.key_seconds = math.inf if config.idempotent else 0
        url = str(config.url).rstrip("/")
        self._api = Service(client, url, config.timeout_seconds, config.token)

    async def order(self, order_id: str) -> Order | None:
        response = await self._api.call("GET", _path(order_id))
        # An id is a customer's words, and a shop may call a strange one malformed.
        if response.status_code in (400, 404, 414, 422):
            return None
        return parse(response, Order)

    async def orders(self, email: str) -> list[Order | Unreadable]:
        found = await self._api.get("/orders", _Orders, email=email)
        return [_order(row) for row in found.orders]

    async def refunds(self, order_id: str) -> list[ShopRefund]:
        response = await self._api.call("GET", f"{_path(order_id)}/refunds")
        return [] if response.status_code == 404 else parse(response, _Refunds).refunds

    async def refund(self, payment: Payment) -> ShopRefund:
        body = {
            "amount": str(exact(payment.amount, payment.currency)),
            "currency": payment.currency,
            "reason": payment.reason,
            "item_ids": list(payment.item_ids),
            "cancel": payment.cancel,
        }
        path, headers = f"{_path(payment.order_id)}/refunds", {"Idempotency-Key": payment.key}
        response = await self._api.call("POST", path, headers=headers, json=body)
        try:
            if response.status_code == 422:
                raise Refusal(_Message.model_validate_json(response.content).message)
        except ValidationError:
            raise Refusal("HTTP 422") from None
        return parse(response, ShopRefund)

    async def check(self) -> list[str]:
        await self.orders("deskhand-check@example.com")
        return ["Only reading was tried: a rest shop cannot be asked whether it would refund."]


def _order(row: Any) -> Order | Unreadable:
    try:
        return Order.model_validate(row)
    except ValidationError as error:
        fields = row if isinstance(row, dict) else {}
        return unreadable(fields.get("id"), fields.get("customer_email"), error)


def _path(order_id: str) -> str:
    segment = quote(order_id[:500], safe="", errors="replace")
    return "/orders/" + (segment if segment.strip(".") else segment.replace(".", "%2E"))
