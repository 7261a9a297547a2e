"""Storing what became of a refund, and who must hear of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from sqlmodel import Session

from tickets.db.tables import Approval, Refund, Ticket
from tickets.domain.errors import NotFound
from tickets.domain.money import spell
from tickets.domain.orders import Order, order_key
from tickets.domain.refunds import Outcome, Proposal, RefundStatus
from tickets.domain.tickets import ACTIVE, Reason
from tickets.state import (
    approvals,
    deadlines,
    escalation,
    ledger,
    lifecycle,
    messaging,
    open_requests,
)
from tickets.state.desk import Desk
from tickets.state.run_outcomes import Escalate

# Why a ticket is held while one of its refunds has this status.
_HELD_FOR: dict[str, Reason] = {
    RefundStatus.SENDING: Reason.REFUND_UNKNOWN,
    RefundStatus.UNKNOWN: Reason.REFUND_UNKNOWN,
    RefundStatus.AWAITING_RETURN: Reason.RETURN_OVERDUE,
}


@dataclass(frozen=True)
class Reservation:
    """What policy has let through."""

    key: str
    order: Order
    proposal: Proposal
    amount: Decimal
    refunded_by_others: Decimal
    approved_by: str | None


def reserve(
    session: Session,
    desk: Desk,
    ticket: Ticket,
    entry: Reservation,
    status: RefundStatus,
    others: Sequence[Approval],
) -> Refund:
    """Add a row, under the ledger's lock. `others` are the approvals on the order."""
    order, proposal = entry.order, entry.proposal
    refund = Refund(
        id=entry.key,
        ticket_id=ticket.id,
        order_id=order.id,
        order_key=order_key(order.id),
        email=str(ticket.email_key),
        email_digest=ledger.alias_digest(str(ticket.email_key)),
        amount=entry.amount,
        currency=order.currency,
        reason=proposal.reason,
        item_ids=list(proposal.item_ids),
        cancel=proposal.cancel,
        status=RefundStatus.SIMULATED if ticket.simulated else status,
        simulated=ticket.simulated,
        refunded_by_others=entry.refunded_by_others,
        approved_by=entry.approved_by,
    )
    ticket.refunds.append(refund)
    ledger.mark(session, ticket, refund, Outcome(RefundStatus(refund.status)), desk.settings)
    since = f"Since this was proposed, {spell(refund.amount, refund.currency)} was refunded."
    own = (approval for approval in others if approval.ticket_id == ticket.id)
    paid = proposal.model_copy(update={"order_id": order.id, "amount": entry.amount})
    replaced = open_requests.replaced_by(own, paid, for_operator=bool(entry.approved_by))
    open_requests.close(replaced)
    if replaced:
        ticket.unpaid = False
    for rival in others:
        if (rival.status == "pending" or rival.set_aside) and not ticket.simulated:
            approvals.add_reason(session, rival, since)
    return refund


def locked(session: Session, refund_id: str) -> tuple[Ticket, Refund]:
    """A row, read under its ticket's lock. Every change to a row is made under that lock."""
    if refund := session.get(Refund, refund_id):
        ticket = lifecycle.locked(session, refund.ticket_id)
        if refund := session.get(Refund, refund_id, populate_existing=True):
            return ticket, refund
    raise NotFound(f"There is no refund {refund_id}.")


def record_late(
    session: Session, desk: Desk, ticket: Ticket, refund: Refund, outcome: Outcome, by: str
) -> None:
    """Record an outcome. A ticket held for the old status stays held, and says what is now so."""
    reason = _HELD_FOR.get(refund.status)
    ledger.mark(session, ticket, refund, outcome, desk.settings, by)
    remaining = {_HELD_FOR.get(row.status) for row in ticket.refunds}
    if reason and reason == ticket.escalation_reason and reason not in remaining:
        failed = refund.status == RefundStatus.FAILED
        ticket.escalation_reason = Reason.REFUND_FAILED if failed else Reason.OPERATOR
        ticket.alerted_for = ticket.escalation_reason  # It is in the queue already.
        news = f"{name(refund)} is now {refund.status}."
        ticket.escalation_summary = f"{news}\n{ticket.escalation_summary}"
        deadlines.refresh(session, desk, ticket)


def trouble(refund: Refund) -> Escalate | None:
    """The escalation that a row calls for, if any."""
    also = " The order may be cancelled all the same." if refund.cancel else ""
    if refund.status == RefundStatus.FAILED:
        return Escalate(Reason.REFUND_FAILED, f"{name(refund)} failed: {refund.detail}{also}")
    if refund.status == RefundStatus.UNKNOWN:
        detail = f"{name(refund)} may or may not have been paid ({refund.detail}). Check the shop."
        return Escalate(Reason.REFUND_UNKNOWN, detail + also)
    return None


def announce(session: Session, desk: Desk, ticket: Ticket, stop: Escalate | None = None) -> None:
    """Follow up a change made outside a run. A run that is under way reports it with its reply."""
    if stop:
        escalation.escalate(session, desk, ticket, stop)
    elif ticket.status not in ACTIVE:
        messaging.say(session, desk.config, ticket)
        deadlines.refresh(session, desk, ticket)


def name(refund: Refund) -> str:
    amount = spell(refund.amount, refund.currency)
    return f"The refund {refund.id} of {amount} on order {refund.order_id}"
