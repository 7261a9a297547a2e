"""WooCommerce's orders and refunds, and what they mean here."""

import html
import re
from decimal import Decimal
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from tickets.domain.money import Amount, Currency, smallest_unit
from tickets.domain.orders import Item, Moment, Order, OrderStatus
from tickets.integrations.shops.base import Payment, ShopRefund

HIDDEN = ("trash", "draft", "auto-draft", "checkout-draft")
_STATUSES: dict[str, OrderStatus] = {
    "pending": "processing",
    "on-hold": "processing",
    "processing": "processing",
    "completed": "shipped",
    "cancelled": "cancelled",
    "failed": "cancelled",
    "refunded": "cancelled",
}
_AWAITING_PAYMENT = ("pending", "on-hold", "failed")
_OFFLINE = {"bacs": "bank transfer", "cheque": "cheque", "cod": "cash on delivery", "": "hand"}
_KEY = re.compile(r"\[deskhand ([^\s\[\]]+)\]\s*\Z")

_Number = Annotated[Decimal, BeforeValidator(lambda value: value or 0), Field(gt=-1e12, lt=1e12)]
_Time = Annotated[Moment | None, BeforeValidator(lambda value: value or None)]


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)


class _Charge(_Record):
    total: _Number
    total_tax: _Number = Decimal(0)

    @property
    def paid(self) -> Decimal:
        return self.total + self.total_tax


class _Line(_Charge):
    id: str
    name: str | None = None
    quantity: _Number

    def item(self, currency: str, estimated: bool) -> Item:
        # Plugins sell by weight or length, and such a line has no units to count.
        whole = self.quantity >= 0 and self.quantity % 1 == 0
        return Item.of_line(
            id=self.id,
            name=html.unescape(self.name or ""),
            quantity=int(self.quantity) if whole else 1,
            paid=max(self.paid, Decimal(0)),
            currency=currency,
            estimated=estimated or not whole,
        )


class _Billing(_Record):
    email: str | None = None


class Stub(_Record):
    """Enough of an order to tell which it is."""

    id: int
    number: str
    status: str = ""

    @property
    def hidden(self) -> bool:
        return self.status in HIDDEN


class WooOrder(Stub):
    number: str = Field(pattern=r"\S")
    status: str
    currency: Currency
    total: Amount
    billing: _Billing = _Billing()
    line_items: list[_Line] = []
    fee_lines: list[_Charge] = []
    shipping_lines: list[_Charge] = []
    refunds: list[_Charge] = []
    payment_method: str | None = None
    transaction_id: str | None = None
    date_created_gmt: _Time = None
    date_paid_gmt: _Time = None
    date_completed_gmt: _Time = None
    # Two gift card plugins add these.
    gift_cards: Any = None
    pw_gift_cards_redeemed: Any = None

    @property
    def refunded(self) -> Decimal:
        return sum((abs(refund.total) for refund in self.refunds), Decimal(0))

    @property
    def blocker(self) -> str | None:
        """Why no gateway can pay it back."""
        if self.status in (*_AWAITING_PAYMENT, "cancelled") and not self.date_paid_gmt:
            return f"WooCommerce shows the order as {self.status}, with no payment received."
        if self.payment_method in _OFFLINE:
            means = _OFFLINE[self.payment_method]
            return f"The order is paid by {means}, which WooCommerce cannot pay back."
        return None

    def order(self) -> Order:
        estimated = self._line_prices_unreliable()
        return Order(
            id=self.number,
            customer_email=self.billing.email or None,
            status=self._status(),
            currency=self.currency,
            total=self.total,
            refunded=self.refunded,
            items=tuple(line.item(self.currency, estimated) for line in self.line_items),
            placed_at=self.date_created_gmt or self.date_paid_gmt,
            payment_id=self.transaction_id or None,
            shows_delivery=False,
            caution=self.blocker or self._status_caution(),
        )

    def _status(self) -> OrderStatus:
        # `refunded` replaces the status that told whether the goods had left.
        if self.status == "refunded" and self.date_completed_gmt:
            return "shipped"
        # Under a plugin's status they may have, so it must not be cancelled.
        return _STATUSES.get(self.status, "shipped")

    def _status_caution(self) -> str | None:
        if self.status in _AWAITING_PAYMENT:
            return f"WooCommerce shows the order as {self.status}, so its payment is in doubt."
        if self.status not in _STATUSES:
            return f'The order has the shop\'s own status "{self.status}", which may mean anything.'
        return None

    def _line_prices_unreliable(self) -> bool:
        """Whether something was taken off the order that no line has its share of."""
        charges = [*self.line_items, *self.fee_lines, *self.shipping_lines]
        # Each line and its tax are rounded apart from the total.
        rounding = smallest_unit(self.currency) * len(charges)
        return (
            bool(self.gift_cards or self.pw_gift_cards_redeemed)
            or any(charge.paid < 0 for charge in charges)
            or sum(charge.paid for charge in charges) > self.total + rounding
        )


class WooRefund(_Record):
    id: str
    amount: Amount
    reason: str | None = None
    refunded_payment: bool | None = None

    @property
    def key(self) -> str | None:
        found = _KEY.search(self.reason or "")
        return found[1] if found else None

    def entry(self) -> ShopRefund:
        if self.refunded_payment:
            return ShopRefund(id=self.id, key=self.key, amount=self.amount, status="paid")
        # In flight or only booked. It uses up its amount, and must not pass for proof of ours.
        return ShopRefund(id=None if self.key else self.id, amount=self.amount, status="pending")


def reason(payment: Payment) -> str:
    """The refund's reason, cleaned so that it holds no markup or false key, then our key."""
    words = "".join(c if c.isprintable() and c not in '<>&"[]\\' else " " for c in payment.reason)
    words = " ".join(words.replace("dh_", "dh ").split())
    # The gateway is given the reason too, and may take only so much.
    return f"{words[:150]} [deskhand {payment.key}]".lstrip()
