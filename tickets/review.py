"""What an operator does to a ticket."""

from decimal import Decimal

from sqlmodel import Session

from tickets import approvals, conversation, handover, journal, lifecycle
from tickets.db.tables import Approval, Ticket
from tickets.desk import Desk
from tickets.domain.errors import Conflict, InputError, NotFound
from tickets.domain.money import lowered
from tickets.domain.tickets import Reason, Status


def reply(desk: Desk, ticket_id: str, body: str, *, by: str) -> Ticket:
    """Answer the customer. This takes the ticket over: their next message comes to an operator."""
    with desk.db.write() as session:
        ticket = _act(session, desk, ticket_id, "reply", by)
        if ticket.escalation_reason is None:
            handover.hold(session, ticket, Reason.OPERATOR, f"Taken over by {by}.", by=by)
        conversation.add(session, ticket, "operator", body)
        lifecycle.move(session, desk, ticket, Status.WAITING)
    return ticket


def resolve(desk: Desk, ticket_id: str, *, by: str) -> Ticket:
    with desk.db.write() as session:
        ticket = _act(session, desk, ticket_id, "resolve", by)
        _let_go(session, ticket)
        lifecycle.move(session, desk, ticket, Status.RESOLVED)
    return ticket


def release(desk: Desk, ticket_id: str, instruction: str | None = None, *, by: str) -> Ticket:
    """Hand a ticket back to the agent, with a new budget."""
    with desk.db.write() as session:
        ticket = _act(session, desk, ticket_id, "release", by, instruction=instruction)
        if ticket.escalation_reason is None:
            raise Conflict(f"The ticket is {ticket.status}, and no operator holds it.")
        answered = ticket.status == Status.WAITING and not instruction
        _let_go(session, ticket)
        ticket.instruction = instruction or None
        lifecycle.move(session, desk, ticket, Status.WAITING if answered else Status.QUEUED)
    return ticket


def decide(
    desk: Desk,
    approval_id: str,
    *,
    approve: bool,
    by: str,
    note: str | None = None,
    amount: Decimal | None = None,
) -> Ticket:
    """Approve or reject. The run resumes either way; `amount` may lower a refund."""
    with desk.db.write() as session:
        approval = session.get(Approval, approval_id)
        if approval is None:
            raise NotFound(f"There is no approval {approval_id}.")
        ticket = lifecycle.locked(session, approval.ticket_id)
        session.refresh(approval)
        if approval.status != "pending":
            raise Conflict(f"This is already {approval.status}, by {approval.decided_by}.")
        if approval.approver != "operator":
            raise Conflict("This is the customer's to answer.")
        if amount is not None:
            approval.amount = _lowered(session, approval, amount)
        approvals.decide(session, ticket, approval, "approved" if approve else "rejected", by, note)
        lifecycle.move(session, desk, ticket, Status.QUEUED)
    return ticket


def _lowered(session: Session, approval: Approval, amount: Decimal) -> Decimal:
    if approval.amount is None:
        raise InputError("amount: this approval is not for a refund.")
    agreed = approval.arguments["cancel"] and approvals.granted(session, approval.action)
    if agreed and amount != approval.amount:
        raise InputError("amount: the customer agreed to cancel for the whole amount.")
    return lowered(approval.amount, amount, approval.arguments["currency"])


def _act(
    session: Session, desk: Desk, ticket_id: str, action: str, by: str, **data: object
) -> Ticket:
    """Stop the agent. If it had moved money and not yet said so, the customer is told now."""
    ticket = lifecycle.locked(session, ticket_id)
    handover.end_run(session, ticket, by)
    journal.record(session, ticket, "operator", action, {"by": by, **data})
    ticket.unpaid = False
    conversation.say(session, desk.config, ticket)
    return ticket


def _let_go(session: Session, ticket: Ticket) -> None:
    """An operator has seen everything so far, so none of it escalates the ticket again."""
    ticket.escalation_reason = ticket.escalation_summary = ticket.instruction = None
    ticket.urgent, ticket.tokens, ticket.cost = False, 0, Decimal(0)
    ticket.screened = conversation.messages(session, ticket.id)[-1].id
