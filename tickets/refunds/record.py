"""Storing what became of a refund, and who must hear of it."""

from sqlmodel import Session

from tickets import conversation, handover, ledger, lifecycle, outbox
from tickets.db.tables import Refund, Ticket
from tickets.desk import Desk
from tickets.domain.errors import NotFound
from tickets.domain.money import spell
from tickets.domain.refunds import Outcome, RefundStatus
from tickets.domain.tickets import ACTIVE, Reason
from tickets.stops import Escalate


def locked(session: Session, refund_id: str) -> tuple[Ticket, Refund]:
    """A row, read under its ticket's lock. Every change to a row is made under that lock."""
    if refund := session.get(Refund, refund_id):
        ticket = lifecycle.locked(session, refund.ticket_id)
        if refund := session.get(Refund, refund_id, populate_existing=True):
            return ticket, refund
    raise NotFound(f"There is no refund {refund_id}.")


def record(
    session: Session,
    desk: Desk,
    ticket: Ticket,
    refund: Refund,
    outcome: Outcome,
    by: str = "deskhand",
) -> None:
    ledger.mark(session, ticket, refund, outcome, desk.settings, by)
    if outcome.status == RefundStatus.TO_PAY:
        outbox.alert(session, desk, f"{name(refund)} waits for a person to pay it.", ticket.id)


def trouble(refund: Refund) -> Escalate | None:
    """The escalation that a row calls for, if any."""
    if refund.status == RefundStatus.FAILED:
        return Escalate(Reason.REFUND_FAILED, f"{name(refund)} failed: {refund.detail}")
    if refund.status == RefundStatus.UNKNOWN:
        detail = f"{name(refund)} may or may not have been paid ({refund.detail}). Check the shop."
        return Escalate(Reason.REFUND_UNKNOWN, detail)
    return None


def announce(session: Session, desk: Desk, ticket: Ticket, stop: Escalate | None = None) -> None:
    """Follow up a change made outside a run. A run that is under way reports it with its reply."""
    if stop:
        handover.escalate(session, desk, ticket, stop)
    elif ticket.status not in ACTIVE:
        conversation.say(session, desk.config, ticket)


def name(refund: Refund) -> str:
    amount = spell(refund.amount, refund.currency)
    return f"The refund {refund.id} of {amount} on order {refund.order_id}"
