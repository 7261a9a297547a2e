"""What deskhand needs from a shop."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, Protocol

from pydantic import BaseModel, ConfigDict

from tickets.domain.money import Amount
from tickets.domain.orders import Order, order_key, same_address


@dataclass(frozen=True)
class Payment:
    key: str
    order_id: str
    amount: Decimal
    currency: str
    reason: str
    item_ids: Sequence[str]
    cancel: bool


class ShopRefund(BaseModel):
    """A refund as the shop shows it. One made by staff has no key of ours."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    id: str | None = None
    key: str | None = None
    amount: Amount
    status: Literal["paid", "pending", "failed", "to_pay"]


class Shop(Protocol):
    """Errors say what may follow.

    `TransientError`: nothing happened, try again. `OutcomeUnknown`: it may have happened.
    `Refusal`: the shop said no. `PermanentError`: it was turned away and will be again.
    """

    idempotent: bool
    """Sending a key again never pays again."""
    pays: bool
    """It moves money, and lists what it has moved."""

    async def order(self, order_id: str) -> Order | None: ...

    async def orders(self, email: str) -> list[Order]: ...

    async def refund(self, payment: Payment) -> ShopRefund: ...

    async def refunds(self, order_id: str) -> list[ShopRefund]: ...


async def customer_orders(shop: Shop, email: str | None) -> list[Order]:
    """A customer's orders, newest first. A shop's search may be loose, so each is checked."""
    if not email:
        return []
    found = await shop.orders(email)
    if not found and email != email.lower():
        found = await shop.orders(email.lower())
    own = [order for order in found if same_address(order.customer_email, email)]
    return sorted(own, key=lambda order: -order.placed_at.timestamp() if order.placed_at else 0)


async def customer_order(shop: Shop, email: str | None, order_id: str) -> Order | None:
    """A customer's order under any spelling of its number. Another's is not found."""
    key = order_key(order_id)
    if not (email and key):
        return None

    def fits(order: Order) -> bool:
        return order_key(order.id) == key and same_address(order.customer_email, email)

    if (order := await shop.order(order_id.strip())) and fits(order):
        return order
    return next(filter(fits, await customer_orders(shop, email)), None)
