"""An order as Shopify shows it, and what that means to deskhand."""

import re
from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal
from typing import Annotated, Any, Generic, TypeVar

from pydantic import BeforeValidator

from tickets.domain.money import Amount, Currency, exact
from tickets.domain.orders import Item, Order, OrderStatus
from tickets.integrations.shops.shopify.graphql import Shape

Node = TypeVar("Node")

_PAID = ("PAID", "PARTIALLY_REFUNDED", "REFUNDED")
_WAITING = ("UNFULFILLED", "OPEN", "ON_HOLD", "SCHEDULED")
_SENT = ("FULFILLED", "PARTIALLY_FULFILLED")
_NOTHING_TO_SEND = "FULFILLMENT_NOT_REQUIRED"
_NOT_SENT = (
    *_WAITING,
    _NOTHING_TO_SEND,
    "IN_PROGRESS",
    "PENDING_FULFILLMENT",
    "REQUEST_DECLINED",
    "RESTOCKED",
)
_PARCEL_SENT = ("SUCCESS", "OPEN", "PENDING")
_PARCEL_NOT_SENT = ("CANCELLED", "ERROR", "FAILURE")
_KINDS = (
    "AUTHORIZATION",
    "CAPTURE",
    "CHANGE",
    "EMV_AUTHORIZATION",
    "REFUND",
    "SALE",
    "SUGGESTED_REFUND",
    "VOID",
)
_SHORT_SKU = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,23}")


def _customer_amount(bag: Any) -> Any:
    try:
        return bag["presentmentMoney"]["amount"]
    except (KeyError, TypeError):
        raise ValueError("no amount in the customer's currency") from None


Money = Annotated[Amount, BeforeValidator(_customer_amount)]


class PageInfo(Shape):
    has_next_page: bool = False
    end_cursor: str | None = None


class Page(Shape, Generic[Node]):
    nodes: list[Node]
    page_info: PageInfo = PageInfo()


class _Discount(Shape):
    allocated_amount_set: Money


class _Tax(Shape):
    price_set: Money


class Ref(Shape):
    id: str


class Line(Ref):
    name: str
    sku: str | None
    quantity: int
    refundable_quantity: int
    is_gift_card: bool
    original_total_set: Money
    discount_allocations: list[_Discount]
    tax_lines: list[_Tax]
    duties: list[Ref]


class Movement(Shape):
    kind: str
    status: str
    amount_set: Money

    @property
    def failed(self) -> bool:
        return self.status in ("FAILURE", "ERROR")


class Transaction(Movement, Ref):
    gateway: str | None
    manual_payment_gateway: bool
    parent_transaction: Ref | None

    @property
    def received(self) -> bool:
        return self.kind in ("SALE", "CAPTURE") and self.status == "SUCCESS"

    @property
    def is_credit(self) -> bool:
        return self.gateway in ("gift_card", "shopify_store_credit")

    @property
    def by_hand(self) -> bool:
        """Shopify records a refund of such a payment as a success, and moves no money."""
        return not self.is_credit and (
            self.manual_payment_gateway or self.gateway in (None, "manual", "cash")
        )


class Refund(Ref):
    note: str | None
    transactions: Page[Movement]


class _Tracking(Shape):
    company: str | None
    number: str | None


class _Fulfillment(Shape):
    status: str
    delivered_at: datetime | None
    estimated_delivery_at: datetime | None
    tracking_info: list[_Tracking]


class _Dispute(Shape):
    status: str


class Record(Ref):
    name: str
    email: str | None
    created_at: datetime
    cancelled_at: datetime | None
    edited: bool
    taxes_included: bool
    presentment_currency_code: Currency
    display_financial_status: str | None
    display_fulfillment_status: str
    return_status: str
    total_price_set: Money
    total_refunded_set: Money
    disputes: list[_Dispute]
    fulfillments: list[_Fulfillment]
    transactions: list[Transaction]
    line_items: Page[Line]
    refunds: list[Refund] = []


def to_order(record: Record) -> Order:
    """Under a status that is not known the goods may have left, so it counts as shipped."""
    currency, fulfilment = record.presentment_currency_code, record.display_fulfillment_status
    parcels = [f for f in record.fulfillments if f.status not in _PARCEL_NOT_SENT]
    arrived = [parcel.delivered_at for parcel in parcels if parcel.delivered_at]
    expected = [p.estimated_delivery_at for p in parcels if p.estimated_delivery_at]
    tracking = (
        f"{each.company or ''} {each.number}".strip()
        for parcel in parcels
        for each in parcel.tracking_info
        if each.number
    )
    status: OrderStatus = "processing"
    if record.cancelled_at:
        status = "cancelled"
    elif fulfilment == "FULFILLED" and 0 < len(arrived) == len(parcels):
        status = "delivered"
    elif fulfilment not in _NOT_SENT or parcels:
        status = "shipped"
    elif fulfilment == _NOTHING_TO_SEND and record.display_financial_status == "REFUNDED":
        status = "cancelled"
    return Order(
        id=record.name,
        customer_email=record.email,
        status=status,
        currency=currency,
        total=exact(record.total_price_set, currency),
        refunded=exact(record.total_refunded_set, currency),
        items=_items(record),
        placed_at=record.created_at,
        delivered_at=max(arrived) if status == "delivered" else None,
        expected_at=max(expected, default=None) if status == "shipped" else None,
        tracking=", ".join(dict.fromkeys(tracking)) or None,
        caution=" ".join(_cautions(record)) or None,
    )


def lines_by_id(record: Record) -> dict[str, Line]:
    """Short ids. The oldest line has first choice, so editing an order changes none."""
    lines: dict[str, Line] = {}
    for line in sorted(record.line_items.nodes, key=lambda line: (len(line.id), line.id)):
        number = line.id.rpartition("/")[2]
        choices = (line.sku or "", number[-6:], number)
        free = (each for each in choices if _SHORT_SKU.fullmatch(each) and each not in lines)
        lines[next(free, line.id)] = line
    return lines


def _items(record: Record) -> tuple[Item, ...]:
    currency, lines = record.presentment_currency_code, lines_by_id(record)
    paid = {id: _paid(line, record.taxes_included) for id, line in lines.items()}
    # An edit may add units at another discount, and a line's figures do not say which were kept.
    unsure = record.edited or sum(paid.values()) > record.total_price_set
    return tuple(
        Item.of_line(
            id=id,
            name=line.name,
            quantity=line.quantity,
            paid=exact(paid[id], currency),
            currency=currency,
            refunded=max(0, line.quantity - line.refundable_quantity),
            estimated=unsure or bool(line.duties),
        )
        for id, line in lines.items()
    )


def _paid(line: Line, taxes_included: bool) -> Decimal:
    """The allocations hold the line's own discounts and its share of the order's."""
    discount = sum(each.allocated_amount_set for each in line.discount_allocations)
    tax = 0 if taxes_included else sum(each.price_set for each in line.tax_lines)
    return max(Decimal(0), line.original_total_set - discount + tax)


def _cautions(record: Record) -> Iterator[str]:
    payments = [each for each in record.transactions if each.received]
    if record.display_financial_status not in _PAID:
        yield f"Shopify shows its payment as {_words(record.display_financial_status)}."
    elif sum(each.amount_set for each in payments) != record.total_price_set:
        yield "Its payments do not add up to its total."
    if any(each.is_credit for each in payments):
        yield "It was paid with a gift card or store credit."
    if any(each.by_hand for each in payments):
        yield "It was paid outside Shopify, which cannot send that money back."
    if any(line.is_gift_card for line in record.line_items.nodes):
        yield "It includes a gift card, which may have been spent."
    if any(dispute.status != "WON" for dispute in record.disputes):
        yield "Its payment is disputed."
    if record.return_status not in ("NO_RETURN", "RETURNED"):
        yield f"Shopify shows a return on it: {_words(record.return_status)}."
    for kind in sorted({each.kind for each in record.transactions}.difference(_KINDS)):
        yield f"It has a transaction of an unknown kind: {_words(kind)}."
    parcels = {each.status for each in record.fulfillments}
    for status in sorted(parcels.difference(_PARCEL_SENT, _PARCEL_NOT_SENT)):
        yield f"Shopify shows a parcel of it as {_words(status)}."
    if record.cancelled_at:
        return
    if record.display_fulfillment_status == _NOTHING_TO_SEND:
        yield "Shopify shows nothing to ship on it."
    elif record.display_fulfillment_status not in (*_WAITING, *_SENT):
        yield f"Shopify shows its fulfilment as {_words(record.display_fulfillment_status)}."


def _words(status: str | None) -> str:
    return (status or "unknown").lower().replace("_", " ")
