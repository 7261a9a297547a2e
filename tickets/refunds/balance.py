"""What is left on an order, from the shop's figures and our ledger."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from sqlmodel import Session

from tickets import ledger
from tickets.db.database import lock
from tickets.db.tables import Refund, Ticket
from tickets.domain.clock import now
from tickets.domain.errors import Refusal
from tickets.domain.orders import Order, order_key
from tickets.domain.refunds import RefundStatus
from tickets.policy import NOT_FOUND, Facts
from tickets.shops.base import Shop, customer_order


@dataclass(frozen=True)
class Reading:
    """An order as the shop showed it a moment ago."""

    order: Order
    includes: frozenset[str]
    """Our refunds that had landed before it was read, and so are in `order.refunded`."""
    listed_others: Decimal


async def read_order(
    shop: Shop, email: str | None, order_id: str, ours: Sequence[Refund]
) -> Reading:
    """`ours` and the shop's list are read before the order.

    A refund that lands in between is then counted twice, and never not at all.
    """
    listed = await shop.refunds(ours[0].order_id) if ours else []
    order = await customer_order(shop, email, order_id)
    if order is None:
        raise Refusal(NOT_FOUND)
    keys = {refund.id for refund in ours}
    key_by_id = {refund.shop_refund_id: refund.id for refund in ours if refund.shop_refund_id}
    includes = {refund.id for refund in ours if refund.status == RefundStatus.PAID}
    others = Decimal(0)
    for entry in listed:
        key = entry.key or key_by_id.get(entry.id or "")
        if entry.status == "failed":
            continue
        if key in keys:
            includes.add(key)
        else:
            others += entry.amount
    return Reading(order, frozenset(includes), others)


def locked_facts(
    session: Session, ticket: Ticket, reading: Reading, *, apart_from: str | None = None
) -> tuple[Facts, Decimal]:
    """Lock the order. Returns what policy needs of it, and the least that others have refunded.

    That floor is stored with each row, because a stale export may not show our refund yet and
    must not make us forget somebody else's.
    """
    order, key = reading.order, order_key(reading.order.id)
    lock(session, f"order {key}")
    rows = ledger.on_orders(session, ticket, [key])
    floor = max((row.refunded_by_others for row in rows), default=Decimal(0))
    rows = [row for row in rows if row.id != apart_from]
    ours = sum(row.amount for row in rows)
    included = sum(row.amount for row in rows if row.id in reading.includes)
    others = max(order.refunded - included, reading.listed_others, floor)
    facts = Facts(
        now=now(),
        customer=ticket.customer,
        order=order,
        left=order.total - ours - others,
        units_refunded=Counter(item for row in rows for item in row.item_ids),
        cancelled=any(row.cancel for row in rows),
    )
    return facts, max(floor, order.refunded - ours)
