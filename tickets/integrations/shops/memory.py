"""A shop that lives in memory and pays nobody, for trying an agent out."""

import math
from collections import deque
from collections.abc import Iterable
from typing import Literal

from tickets.domain.errors import OutcomeUnknown, Refusal, TransientError
from tickets.domain.orders import Order, order_key, same_address
from tickets.integrations.shops.base import Payment, Shop, ShopRefund

Fault = Literal["down", "blip", "lose_answer", "refuse"]
"""`down` lasts. Each of the others spoils one refund."""


class MemoryShop(Shop):
    key_seconds = math.inf

    def __init__(self, orders: Iterable[Order], faults: Iterable[Fault] = ()) -> None:
        self._orders = {order_key(order.id): order for order in orders}
        self._faults = deque(faults)
        self.payments: dict[str, Payment] = {}

    def change(self, order_id: str, **fields: object) -> None:
        key = order_key(order_id)
        self._orders[key] = self._orders[key].model_copy(update=fields)

    async def order(self, order_id: str) -> Order | None:
        return self._available().get(order_key(order_id))

    async def orders(self, email: str) -> list[Order]:
        return [
            order
            for order in self._available().values()
            if same_address(order.customer_email, email)
        ]

    async def refund(self, payment: Payment) -> ShopRefund:
        order = self._available()[order_key(payment.order_id)]
        fault = self._faults.popleft() if self._faults else None
        if fault == "blip":
            raise TransientError("the shop is busy")
        if fault == "refuse":
            raise Refusal("the shop refused it")
        if payment.key not in self.payments:
            self.payments[payment.key] = payment
            status = "cancelled" if payment.cancel else order.status
            self.change(order.id, refunded=order.refunded + payment.amount, status=status)
        if fault == "lose_answer":
            raise OutcomeUnknown("the shop's answer was lost")
        return _listed(payment)

    async def refunds(self, order_id: str) -> list[ShopRefund]:
        self._available()
        return [_listed(each) for each in self.payments.values() if each.order_id == order_id]

    async def check(self) -> list[str]:
        return []

    def _available(self) -> dict[str, Order]:
        if "down" in self._faults:
            raise TransientError("the shop is down")
        return self._orders


def _listed(payment: Payment) -> ShopRefund:
    return ShopRefund(id=payment.key, key=payment.key, amount=payment.amount, status="paid")
