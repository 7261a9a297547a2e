"""What every operator's action on a ticket has in common. Of two at once, one wins."""

from decimal import Decimal

from sqlmodel import Session

from tickets import audit, conversation, handover, journal, lifecycle
from tickets.db.tables import Ticket
from tickets.desk import Desk
from tickets.domain.errors import Conflict, Forbidden
from tickets.domain.money import spell
from tickets.domain.tickets import Reason


def turn(session: Session, ticket_id: str, by: str, seen: int | None) -> Ticket:
    """Lock a ticket for an operator. `seen` is the revision that they were looking at."""
    ticket = current(session, ticket_id, seen)
    if ticket.assignee not in (None, by):
        raise Conflict(f"{ticket.assignee} has this ticket. Take it over first.")
    return ticket


def current(session: Session, ticket_id: str, seen: int | None) -> Ticket:
    ticket = lifecycle.locked(session, ticket_id)
    if seen is not None and seen != ticket.revision:
        raise Conflict(f"Nothing was done: {ticket.revised_by} got there first.")
    return ticket


def log(session: Session, ticket: Ticket, by: str, action: str, **details: object) -> None:
    ticket.revision, ticket.revised_by = ticket.revision + 1, by
    ticket.touched, ticket.unread = True, False
    journal.record(session, ticket, "operator", action, {"by": by, **details})
    audit.record(session, by, action, ticket.id, **details)


def stop_agent(session: Session, desk: Desk, ticket: Ticket, by: str) -> None:
    """If the agent had moved money and not yet said so, the customer is told now."""
    handover.end_run(session, ticket, by)
    ticket.unpaid = False
    conversation.say(session, desk.config, ticket)


def take_over(session: Session, desk: Desk, ticket: Ticket, by: str) -> None:
    """The caller then moves the ticket, which ends any worker's lease."""
    stop_agent(session, desk, ticket, by)
    ticket.assignee = by
    if ticket.escalation_reason is None:
        handover.hold(session, ticket, Reason.OPERATOR, f"Taken over by {by}.", by=by)


def check_ceiling(desk: Desk, ceiling: Decimal | None, amount: Decimal, currency: str) -> None:
    ours = desk.settings.refunds.currency
    if ceiling is not None and (currency != ours or amount > ceiling):
        raise Forbidden(
            f"{spell(amount, currency)} is beyond your ceiling of {spell(ceiling, ours)}."
        )
