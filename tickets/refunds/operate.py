"""What an operator does to the ledger."""

from decimal import Decimal

from sqlmodel import Session

from tickets import acting, audit, deadlines, ledger, lifecycle, outbox
from tickets.db.database import lock
from tickets.db.tables import Refund, Switch, Ticket
from tickets.desk import Desk
from tickets.domain.errors import Conflict
from tickets.domain.money import lowered
from tickets.domain.refunds import OWNERS, Outcome, RefundStatus
from tickets.domain.tickets import Reason, Status
from tickets.refunds import record
from tickets.stops import Escalate

# Why a ticket is held while one of its refunds has this status.
_HELD_FOR: dict[str, Reason] = {
    RefundStatus.SENDING: Reason.REFUND_UNKNOWN,
    RefundStatus.UNKNOWN: Reason.REFUND_UNKNOWN,
    RefundStatus.AWAITING_RETURN: Reason.RETURN_OVERDUE,
}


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
        ticket, refund = _turn(session, refund_id, by)
        if OWNERS.get(refund.status) != "operator":
            raise _not_open(ticket, refund)
        if paid and amount is not None:
            refund.amount = lowered(refund.amount, amount, refund.currency)
        acting.log(session, ticket, by, "settle", refund_id=refund.id, paid=paid, amount=amount)
        status = RefundStatus.PAID if paid else RefundStatus.FAILED
        outcome = Outcome(status, note, in_doubt=refund.status == RefundStatus.UNKNOWN)
        move_on(session, desk, ticket, refund, outcome, by)
        # The customer was promised money, so somebody owes them a word.
        unowned = not paid and ticket.escalation_reason is None
        detail = f"{record.name(refund)} was settled as not paid by {by}."
        stop = Escalate(Reason.REFUND_FAILED, detail) if unowned else None
        record.announce(session, desk, ticket, stop)
    return refund


def receive_return(desk: Desk, refund_id: str, *, by: str) -> Refund:
    """The goods are back. A worker pays the refund within seconds."""
    with desk.db.write() as session:
        ticket, refund = _turn(session, refund_id, by)
        if refund.status != RefundStatus.AWAITING_RETURN:
            raise _not_open(ticket, refund)
        acting.log(session, ticket, by, "receive_return", refund_id=refund.id)
        move_on(session, desk, ticket, refund, Outcome(RefundStatus.DUE), by)
        idle = ticket.status == Status.WAITING and not (
            ticket.run_id or ticket.escalation_reason or ticket.follow_at
        )
        if idle and not ledger.awaits_return(session, ticket.id):
            lifecycle.move(session, desk, ticket, Status.RESOLVED)
    return refund


def move_on(
    session: Session, desk: Desk, ticket: Ticket, refund: Refund, outcome: Outcome, by: str
) -> None:
    """Record an outcome. A ticket held for the old status stays held, and says what is now so."""
    reason = _HELD_FOR.get(refund.status)
    record.record(session, desk, ticket, refund, outcome, by)
    remaining = {_HELD_FOR.get(row.status) for row in ledger.of_ticket(session, ticket.id)}
    if reason and reason == ticket.escalation_reason and reason not in remaining:
        failed = refund.status == RefundStatus.FAILED
        ticket.escalation_reason = Reason.REFUND_FAILED if failed else Reason.OPERATOR
        ticket.alerted_for = ticket.escalation_reason  # It is in the queue already.
        news = f"{record.name(refund)} is now {refund.status}."
        ticket.escalation_summary = f"{news}\n{ticket.escalation_summary}"
        deadlines.refresh(session, desk, ticket)


def _turn(session: Session, refund_id: str, by: str) -> tuple[Ticket, Refund]:
    """Only a claim stands in the way: money is still owed on a ticket that another has resolved."""
    ticket, refund = record.locked(session, refund_id)
    return acting.turn(session, ticket.id, by, ticket.revision), refund


def _not_open(ticket: Ticket, refund: Refund) -> Conflict:
    last = f" The last to act on the ticket was {ticket.revised_by}."
    return Conflict(f"{record.name(refund)} is {refund.status}, so that cannot be done.{last}")


def set_paused(desk: Desk, paused: bool, *, by: str) -> None:
    """While paused, every refund that would have been automatic goes to an operator."""
    with desk.db.write() as session:
        # Reservations hold this lock, so none that read the old value commits after us.
        lock(session, "budgets")
        if ledger.paused(session) != paused:
            session.merge(Switch(name=ledger.PAUSE, engaged=paused, changed_by=by))
            audit.record(session, by, "pause_refunds" if paused else "resume_refunds")
            verb = "paused" if paused else "resumed"
            outbox.alert(session, desk, f"Automatic refunds were {verb} by {by}.")
