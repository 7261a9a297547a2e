"""What is left on an order, from the shop's figures and our ledger."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from sqlmodel import Session

from tickets.actions.refund_policy import Facts, items_refunded
from tickets.db.database import lock
from tickets.db.tables import Refund, Ticket
from tickets.domain.clock import now
from tickets.domain.orders import Order, order_key
from tickets.domain.refunds import RefundStatus
from tickets.integrations.shops.base import (
    Shop,
    ShopRefund,
    customer_order,
    customer_orders,
    not_found,
)
from tickets.state import ledger


@dataclass(frozen=True)
class Reading:
    """An order as the shop showed it a moment ago."""

    order: Order
    listed: Sequence[ShopRefund]
    """Its refunds that have not failed. One that is pending may not be in `order.refunded`."""
    landed: frozenset[str]
    """Our refunds that the shop had before the order was read."""


async def read_order(
    shop: Shop, email: str | None, order_id: str, ours: Sequence[Refund], *, guessed: bool = False
) -> Reading:
    """What has landed is learned before the order is read.

    A refund that lands in between is then counted twice, and never not at all. An order that
    the customer did not name is `guessed`, perhaps from a list that lacks the one they mean.
    """
    listed = await shop.refunds(ours[0].order_id) if ours else []
    order = await customer_order(shop, email, order_id)
    if order is None:
        raise not_found(shop)
    others = await customer_orders(shop, email) if guessed else []
    order = order.model_copy(update={"unreadable": others[0].unreadable if others else ()})
    listed = [e for e in (listed if ours else await shop.refunds(order.id)) if e.status != "failed"]
    landed = (
        row.id
        for row in ours
        if row.status == RefundStatus.PAID or any(is_row(entry, row) for entry in listed)
    )
    return Reading(order, listed, frozenset(landed))


def is_row(entry: ShopRefund, row: Refund) -> bool:
    return entry.key == row.id or (entry.id is not None and entry.id == row.shop_refund_id)


def locked_facts(
    session: Session, ticket: Ticket, reading: Reading, *, apart_from: str | None = None
) -> tuple[Facts, Decimal]:
    """Lock the order. Returns what policy needs of it, and the least that others have refunded.

    That floor is stored with each row, because a stale export may not show our refund yet and
    must not make us forget somebody else's. It counts theirs that are still pending.
    """
    order, key = reading.order, order_key(reading.order.id)
    lock(session, f"order {key}")
    rows = ledger.on_orders(session, ticket, [key])
    floor = max((row.refunded_by_others for row in rows), default=Decimal(0))
    rows = [row for row in rows if row.id != apart_from]
    ours = sum(row.amount for row in rows)
    unexplained = order.refunded
    for row in rows:
        # A figure too small to hold our refund does not show it yet.
        if row.id in reading.landed and row.amount <= unexplained:
            unexplained -= row.amount
    listed = sum(e.amount for e in reading.listed if not any(is_row(e, row) for row in rows))
    others = max(unexplained, listed, floor)
    units, parts = items_refunded(order, ((row.item_ids, row.amount) for row in rows))
    facts = Facts(
        now=now(),
        customer=ticket.customer,
        order=order,
        left=order.total - ours - others,
        units_refunded=units,
        part_refunded=parts,
        cancelled=any(row.cancel for row in rows),
    )
    return facts, max(floor, Decimal(listed), order.refunded - ours)
