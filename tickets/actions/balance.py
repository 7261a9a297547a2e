"""What is left on an order, from the shop's figures and our ledger."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from sqlmodel import Session

from tickets.actions.refund_policy import items_refunded
from tickets.db.tables import Approval, Refund, Ticket
from tickets.domain.clock import now
from tickets.domain.orders import Order, order_key
from tickets.domain.refunds import RefundStatus
from tickets.domain.verdicts import Facts
from tickets.integrations.shops.base import (
    Shop,
    ShopRefund,
    customer_order,
    customer_orders,
    not_found,
)
from tickets.state import ledger
from tickets.state.desk import Desk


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
    session: Session, desk: Desk, ticket: Ticket, reading: Reading, *, apart_from: str | None = None
) -> tuple[Facts, Decimal, list[Approval]]:
    """Lock the ledger. Returns policy's facts, the least that others refunded, and the approvals.

    That floor is stored with each row, because a stale export may not show our refund yet and
    must not make us forget somebody else's. It counts theirs that are still pending.
    """
    order, key = reading.order, order_key(reading.order.id)
    standing = ledger.standing(session, ticket, key, desk.settings.refunds)
    asked = standing.approvals
    floor = max((row.refunded_by_others for row in standing.rows), default=Decimal(0))
    rows = [row for row in standing.rows if row.id != apart_from]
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
        rejected_before=any(a.status == "rejected" and a.ticket_id == ticket.id for a in asked),
        proposed_elsewhere=any(approval.status == "pending" for approval in asked),
        in_doubt=standing.in_doubt,
        customer_day=standing.customer_day,
        shop_day=standing.shop_day,
        paused=standing.paused,
    )
    return facts, max(floor, Decimal(listed), order.refunded - ours), asked
