"""The refunds that deskhand has reserved, and what became of them."""

from collections.abc import Collection, Sequence
from datetime import timedelta
from decimal import Decimal
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import Boolean, ColumnElement, Select, bindparam, false, func
from sqlmodel import Session, col, or_, select
from sqlmodel.sql.expression import SelectOfScalar

from tickets.config.refunds import RefundRules
from tickets.config.schema import Settings
from tickets.db.database import lock
from tickets.db.tables import Approval, Refund, Switch, Ticket
from tickets.domain.clock import after, now
from tickets.domain.erased import digest
from tickets.domain.money import exact
from tickets.domain.orders import mailbox
from tickets.domain.refunds import OWNERS, Outcome, RefundStatus
from tickets.domain.steps import RefundChange
from tickets.domain.tickets import PLAYGROUND
from tickets.state import journal

LOCK = "budgets"
PAUSE = "refunds_paused"
BUDGET_SECONDS = 86_400

_WATCHED = (RefundStatus.SENDING, RefundStatus.PENDING, RefundStatus.UNKNOWN)
_WATCH_FOR = timedelta(days=30)

# Real refunds count for every ticket. Simulated ones count only in their own simulation.
_SIMULATIONS: dict[str, ColumnElement[bool]] = {
    "none": false(),
    "playground": col(Refund.ticket_id) == bindparam("ticket"),
    "source": select(Ticket.id)
    .filter_by(id=Refund.ticket_id, source=bindparam("source"))
    .correlate(Refund)
    .exists(),
}
_PAUSED = select(Switch.engaged).filter_by(name=PAUSE)


class Standing(NamedTuple):
    """What a refund on one order is judged against."""

    rows: list[Refund]
    """Those that hold money on the order."""
    approvals: list[Approval]
    """What operators have been asked about it, on any real ticket and on this one."""
    shop_day: Decimal
    """The sum reserved in the last 24 hours."""
    customer_day: Decimal
    in_doubt: bool
    """A refund on the order was settled as not paid, and may still turn up."""
    paused: bool


def on_orders(session: Session, ticket: Ticket, order_keys: Collection[str]) -> Sequence[Refund]:
    """The rows that hold money on these orders."""
    values = {"ticket": ticket.id, "source": ticket.source, "keys": list(order_keys)}
    return session.exec(_on_orders(_simulation(ticket)), params=values).all()


def standing(session: Session, ticket: Ticket, order_key: str, rules: RefundRules) -> Standing:
    """Lock the ledger, and read it in one statement. No other refund is reserved until commit."""
    lock(session, LOCK)
    email = (ticket.email or "").lower()
    values = {
        "ticket": ticket.id,
        "source": ticket.source,
        "key": order_key,
        "shop": rules.per_day is not None,
        "since": after(-BUDGET_SECONDS),
        "currency": rules.currency,
        "email": email,
        "mailbox": mailbox(email),
        "digest": digest(mailbox(email)),
    }
    found = session.execute(_standing(_simulation(ticket)), values).all()
    _, _, shop, customer, in_doubt, pause = found[0]
    rows = {row.id: row for row, *_ in found if row}
    asked = {approval.id: approval for _, approval, *_ in found if approval}
    spent = (shop or Decimal(0), customer or Decimal(0))
    return Standing([*rows.values()], [*asked.values()], *spent, in_doubt, bool(pause))


def alias_digest(email: str) -> str | None:
    """What counts a row towards its mailbox's budget, where its address does not."""
    return None if email == mailbox(email) else digest(mailbox(email))


def awaits_return(ticket: Ticket) -> bool:
    return any(row.status == RefundStatus.AWAITING_RETURN for row in ticket.refunds)


def paused(session: Session) -> bool:
    return bool(session.exec(_PAUSED).first())


def mark(
    session: Session,
    ticket: Ticket,
    refund: Refund,
    outcome: Outcome,
    settings: Settings,
    by: str = "deskhand",
) -> None:
    """Set a row's status under its ticket's lock."""
    status, rules = outcome.status, settings.refunds
    refund.status, refund.detail, refund.updated_at = status, outcome.detail, now()
    refund.shop_refund_id = outcome.shop_refund_id or refund.shop_refund_id
    refund.check_at = None
    if status == RefundStatus.DUE:
        refund.check_at = now()
    elif status == RefundStatus.AWAITING_RETURN:
        refund.check_at = after(rules.return_days * 86_400)
    elif status in _WATCHED or outcome.in_doubt:
        look_again(refund, rules)
    if status in (RefundStatus.DUE, RefundStatus.SENDING):
        refund.deadline = refund.deadline or after(sum(settings.retries.later_seconds))
    else:
        refund.deadline = now() + _WATCH_FOR if status == RefundStatus.PENDING else None
    change = RefundChange(
        name=status,
        refund_id=refund.id,
        order_id=refund.order_id,
        amount=exact(refund.amount, refund.currency),
        currency=refund.currency,
        detail=outcome.detail,
        by=by,
    )
    journal.record(session, ticket, change)


def look_again(refund: Refund, rules: RefundRules) -> None:
    """Look less often as a row gets older, and least at one that is paid but may yet fail."""
    age = now() - refund.updated_at
    paid = refund.status == RefundStatus.PAID
    longest, wait = (86_400, age) if paid else (3600, age / 10)
    given_up = refund.status not in OWNERS and age > _WATCH_FOR
    refund.check_at = (
        None if given_up else after(max(rules.check_seconds, min(wait.total_seconds(), longest)))
    )


def _simulation(ticket: Ticket) -> str:
    return "playground" if ticket.source == PLAYGROUND else "source" if ticket.simulated else "none"


def _counts(simulation: str) -> ColumnElement[bool]:
    own = _SIMULATIONS[simulation]
    return (col(Refund.status) != RefundStatus.FAILED) & (~col(Refund.simulated) | own)


@cache
def _on_orders(simulation: str) -> SelectOfScalar[Refund]:
    query = select(Refund).where(_counts(simulation), col(Refund.order_key).in_(bindparam("keys")))
    return query.order_by(col(Refund.created_at))


@cache
def _standing(simulation: str) -> Select[*tuple[Any, ...]]:
    """Gives each of the order's refunds with each of its approvals, and the sums beside them."""
    counts, on_order = _counts(simulation), col(Refund.order_key) == bindparam("key")
    day = select(func.sum(Refund.amount)).filter_by(currency=bindparam("currency"))
    day = day.where(counts, col(Refund.created_at) > bindparam("since")).correlate(None)
    theirs = or_(
        col(Refund.email).in_([bindparam("email"), bindparam("mailbox")]),
        col(Refund.email_digest) == bindparam("digest"),
    )
    watched = (Refund.status == RefundStatus.FAILED, col(Refund.check_at).is_not(None))
    real = select(Ticket.id).filter_by(id=Approval.ticket_id, simulated=False).correlate(Approval)
    asked = (col(Approval.order_key) == bindparam("key")) & (col(Approval.approver) == "operator")
    return (
        select(Refund, Approval)
        .add_columns(
            day.where(bindparam("shop", type_=Boolean)).scalar_subquery(),
            day.where(theirs).scalar_subquery(),
            select(Refund.id).where(on_order, *watched).correlate(None).exists(),
            _PAUSED.scalar_subquery(),
        )
        .select_from(Ticket)
        .outerjoin(Refund, counts & on_order)
        .outerjoin(Approval, asked & (real.exists() | (col(Approval.ticket_id) == Ticket.id)))
        .where(col(Ticket.id) == bindparam("ticket"))
        .order_by(col(Refund.created_at))
    )
