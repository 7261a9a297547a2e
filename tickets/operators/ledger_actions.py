"""What an operator does to the ledger."""

from decimal import Decimal

from sqlmodel import Session

from tickets.actions import record
from tickets.db.database import lock
from tickets.db.tables import Refund, Switch, Ticket
from tickets.domain.errors import Conflict
from tickets.domain.money import lowered
from tickets.domain.refunds import OWNERS, Outcome, RefundStatus
from tickets.domain.tickets import Reason, Status
from tickets.operators import takeover
from tickets.state import alerts, audit, ledger, lifecycle
from tickets.state.desk import Desk
from tickets.state.run_outcomes import Escalate


def settle(
    desk: Desk,
    refund_id: str,
    *,
    paid: bool,
    by: str,
    note: str | None = None,
    amount: Decimal | None = None,
) -> Refund:
    """Say whether a refund that is a person's to settle was paid, or a lower `amount` of it."""
    with desk.db.write() as session:
        ticket, refund = _lock_for(session, refund_id, by)
        if OWNERS.get(refund.status) != "operator":
            raise _not_open(ticket, refund)
        if paid and amount is not None:
            refund.amount = lowered(refund.amount, amount, refund.currency)
        takeover.log(session, ticket, by, "settle", refund_id=refund.id, paid=paid, amount=amount)
        status = RefundStatus.PAID if paid else RefundStatus.FAILED
        outcome = Outcome(status, note, in_doubt=refund.status == RefundStatus.UNKNOWN)
        record.record_late(session, desk, ticket, refund, outcome, by)
        # The customer was promised money, so somebody owes them a word.
        unowned = not paid and ticket.escalation_reason is None
        detail = f"{record.name(refund)} was settled as not paid by {by}."
        stop = Escalate(Reason.REFUND_FAILED, detail) if unowned else None
        record.announce(session, desk, ticket, stop)
    return refund


def receive_return(desk: Desk, refund_id: str, *, by: str) -> Refund:
    """The goods are back. A worker pays the refund within seconds."""
    with desk.db.write() as session:
        ticket, refund = _lock_for(session, refund_id, by)
        if refund.status != RefundStatus.AWAITING_RETURN:
            raise _not_open(ticket, refund)
        takeover.log(session, ticket, by, "receive_return", refund_id=refund.id)
        record.record_late(session, desk, ticket, refund, Outcome(RefundStatus.DUE), by)
        idle = ticket.status == Status.WAITING and not (
            ticket.run_id or ticket.escalation_reason or ticket.follow_at
        )
        if idle and not ledger.awaits_return(ticket):
            lifecycle.move(session, desk, ticket, Status.RESOLVED)
    return refund


def _lock_for(session: Session, refund_id: str, by: str) -> tuple[Ticket, Refund]:
    """Only a claim stands in the way: money is still owed on a ticket that another has resolved."""
    ticket, refund = record.locked(session, refund_id)
    return takeover.lock_for(session, ticket.id, by, ticket.revision), refund


def _not_open(ticket: Ticket, refund: Refund) -> Conflict:
    last = f" The last to act on the ticket was {ticket.revised_by}."
    return Conflict(f"{record.name(refund)} is {refund.status}, so that cannot be done.{last}")


def set_paused(desk: Desk, paused: bool, *, by: str) -> None:
    """While paused, every refund that would have been automatic goes to an operator."""
    with desk.db.write() as session:
        # Reservations hold this lock, so none that read the old value commits after us.
        lock(session, ledger.LOCK)
        if ledger.paused(session) != paused:
            session.merge(Switch(name=ledger.PAUSE, engaged=paused, changed_by=by))
            audit.record(session, by, "pause_refunds" if paused else "resume_refunds")
            verb = "paused" if paused else "resumed"
            alerts.alert(session, desk, f"Automatic refunds were {verb} by {by}.")
