"""The refunds that deskhand has reserved, and what became of them."""

from collections.abc import Collection, Sequence
from datetime import timedelta
from decimal import Decimal
from typing import NamedTuple, TypeVar

from sqlalchemy import Boolean, ColumnElement, bindparam, false, func
from sqlmodel import Session, col, or_, select

from tickets.config.schema import RefundRules, Settings
from tickets.db.prepared import Lookup
from tickets.db.tables import Refund, Switch, Ticket
from tickets.domain.clock import after, now
from tickets.domain.erased import digest
from tickets.domain.money import exact
from tickets.domain.orders import mailbox
from tickets.domain.refunds import OWNERS, Outcome, RefundStatus
from tickets.domain.tickets import PLAYGROUND
from tickets.state import journal

T = TypeVar("T")

PAUSE = "refunds_paused"
BUDGET_SECONDS = 86_400

_WATCHED = (RefundStatus.SENDING, RefundStatus.PENDING, RefundStatus.UNKNOWN)
_WATCH_FOR = timedelta(days=30)

# Real refunds count for every ticket. Simulated ones count only in their own simulation.
_SIMULATIONS: dict[str, ColumnElement[bool]] = {
    "none": false(),
    "playground": col(Refund.ticket_id) == bindparam("ticket"),
    "source": select(Ticket.id).filter_by(id=Refund.ticket_id, source=bindparam("source")).exists(),
}


_COUNTS = {
    name: (col(Refund.status) != RefundStatus.FAILED) & (~col(Refund.simulated) | own)
    for name, own in _SIMULATIONS.items()
}
_OLDEST_FIRST = select(Refund).order_by(col(Refund.created_at))
_OF_TICKET = Lookup(_OLDEST_FIRST.filter_by(ticket_id=bindparam("id")), fixed=True)
_BY_KEY = Lookup(select(Refund).filter_by(id=bindparam("key")))
_ON_ORDERS = {
    name: Lookup(_OLDEST_FIRST.where(counts, col(Refund.order_key).in_(bindparam("keys"))))
    for name, counts in _COUNTS.items()
}
_DAY = select(func.sum(Refund.amount)).where(
    col(Refund.created_at) > bindparam("since"), col(Refund.currency) == bindparam("currency")
)
_THEIRS = or_(
    col(Refund.email).in_([bindparam("email"), bindparam("mailbox")]),
    col(Refund.email_digest) == bindparam("digest"),
)
_IN_DOUBT = (
    select(Refund.id)
    .filter_by(order_key=bindparam("key"), status=RefundStatus.FAILED)
    .where(col(Refund.check_at).is_not(None))
)
_PAUSED = select(Switch.engaged).filter_by(name=PAUSE)
_STANDING = {
    name: Lookup(
        select(
            _DAY.where(counts, bindparam("shop", type_=Boolean)).scalar_subquery(),
            _DAY.where(counts, _THEIRS).scalar_subquery(),
            _IN_DOUBT.exists(),
            _PAUSED.scalar_subquery(),
        ),
        table=Refund,
    )
    for name, counts in _COUNTS.items()
}


class Standing(NamedTuple):
    shop_day: Decimal
    """The sum reserved in the last 24 hours."""
    customer_day: Decimal
    in_doubt: bool
    """A refund on the order was settled as not paid, and may still turn up."""
    paused: bool


def by_key(session: Session, key: str) -> Refund | None:
    return _BY_KEY.first(session, key=key)


def of_ticket(session: Session, ticket_id: str) -> Sequence[Refund]:
    return _OF_TICKET.all(session, id=ticket_id)


def on_orders(session: Session, ticket: Ticket, order_keys: Collection[str]) -> Sequence[Refund]:
    """The rows that hold money on these orders."""
    return _counted(session, ticket, _ON_ORDERS, keys=list(order_keys))


def standing(session: Session, ticket: Ticket, order_key: str, rules: RefundRules) -> Standing:
    """What the limits on automatic refunds are held against, in one statement."""
    email = (ticket.email or "").lower()
    [(shop, customer, in_doubt, pause)] = _counted(
        session,
        ticket,
        _STANDING,
        shop=rules.per_day is not None,
        since=after(-BUDGET_SECONDS),
        currency=rules.currency,
        email=email,
        mailbox=mailbox(email),
        digest=digest(mailbox(email)),
        key=order_key,
    )
    return Standing(shop or Decimal(0), customer or Decimal(0), in_doubt, bool(pause))


def alias_digest(email: str) -> str | None:
    """What counts a row towards its mailbox's budget, where its address does not."""
    return None if email == mailbox(email) else digest(mailbox(email))


def awaits_return(session: Session, ticket_id: str) -> bool:
    return any(row.status == RefundStatus.AWAITING_RETURN for row in of_ticket(session, ticket_id))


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
    details = {
        "refund_id": refund.id,
        "order_id": refund.order_id,
        "amount": exact(refund.amount, refund.currency),
        "currency": refund.currency,
        "detail": outcome.detail,
        "by": by,
    }
    journal.record(session, ticket, "refund", status, details)


def look_again(refund: Refund, rules: RefundRules) -> None:
    """Look less often as a row gets older, and least at one that is paid but may yet fail."""
    age = now() - refund.updated_at
    paid = refund.status == RefundStatus.PAID
    longest, wait = (86_400, age) if paid else (3600, age / 10)
    given_up = refund.status not in OWNERS and age > _WATCH_FOR
    refund.check_at = (
        None if given_up else after(max(rules.check_seconds, min(wait.total_seconds(), longest)))
    )


def _counted(
    session: Session, ticket: Ticket, lookups: dict[str, Lookup[T]], **values: object
) -> Sequence[T]:
    own = "playground" if ticket.source == PLAYGROUND else "source" if ticket.simulated else "none"
    return lookups[own].all(session, ticket=ticket.id, source=ticket.source, **values)
