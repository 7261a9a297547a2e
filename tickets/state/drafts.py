"""A reply held for an operator. It is an approval, so a new message voids it like any other."""

from sqlmodel import Session

from tickets.db.tables import Approval, Ticket
from tickets.domain.clock import new_id
from tickets.domain.steps import ApprovalChange
from tickets.domain.tickets import Status
from tickets.language.replies import asks_customer
from tickets.state import journal, ledger, lifecycle, messaging, open_requests, outbox
from tickets.state.desk import Desk
from tickets.state.run_outcomes import Answer

_UNREAD = "No model has read this reply, and words can check only English and Chinese."


def hold(session: Session, desk: Desk, ticket: Ticket, answer: Answer) -> None:
    draft = Approval(
        ticket_id=ticket.id,
        action=new_id(),
        approver="operator",
        tool="reply",
        arguments={"body": answer.text, "waits": answer.waits},
        reasons=[_UNREAD if answer.unread else f"The type {ticket.type} is in draft mode."],
        draft_of=ticket.type,
    )
    # A customer who writes again while a draft waits does not go to the back of the queue.
    for last in ticket.approvals[-1:]:
        if last.draft_of and (last.status, last.decided_by) == ("void", "customer"):
            draft.queued_at = last.queued_at
    ticket.approvals.append(draft)
    journal.record(session, ticket, ApprovalChange(name="pending", approval_id=draft.id))
    outbox.request(session, desk, ticket, f"Draft reply, not sent:\n\n{answer.text}")
    lifecycle.move(session, desk, ticket, Status.NEEDS_APPROVAL)


def send(session: Session, desk: Desk, ticket: Ticket, draft: Approval, body: str | None) -> None:
    """An edited draft goes out as the operator's own words."""
    written, waits = draft.arguments["body"], draft.arguments["waits"]
    draft.used, draft.edited = True, body is not None and body.split() != written.split()
    text = body or written
    if body and draft.edited:
        messaging.send(session, ticket, "operator", body)
        text, waits = "", asks_customer(body)
    messaging.say(session, desk.config, ticket, text, approved=True)
    after_answer(session, desk, ticket, waits=waits)


def after_answer(session: Session, desk: Desk, ticket: Ticket, *, waits: bool) -> None:
    """Where an answered ticket goes."""
    if open_requests.put_back(session, desk, ticket):
        return
    if ticket.escalation_reason:
        lifecycle.move(session, desk, ticket, Status.ESCALATED)
        return
    waits = waits or bool(ticket.follow_at) or ledger.awaits_return(ticket)
    status = Status.WAITING if waits else Status.RESOLVED
    # A run that was put back has not read what came while an operator had the ticket.
    unread = ticket.last_message_id > ticket.screened_message_id
    lifecycle.move(session, desk, ticket, Status.QUEUED if unread else status)
