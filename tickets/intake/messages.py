"""What a customer's first message, and each further one, does to a ticket."""

from sqlmodel import Session

from tickets.config.document import suggest
from tickets.db.tables import Approval, Message, Ticket
from tickets.domain.clock import after
from tickets.domain.errors import InputError
from tickets.domain.steps import Entry
from tickets.domain.tickets import Arrival, Status, Writing
from tickets.language import customer as words
from tickets.language.urgent_topics import find_topic
from tickets.state import approvals, journal, lifecycle, messaging
from tickets.state.desk import Desk


def open_ticket(
    session: Session, desk: Desk, new: Arrival, source: str, *, simulated: bool = False
) -> Ticket:
    """The row alone. `start` must follow in the same transaction."""
    types, email = desk.config.types, new.customer.email
    if new.type and new.type not in types:
        raise InputError(f"type: there is no type {new.type}. {suggest(new.type, types)}")
    ticket = Ticket(
        source=source,
        external_id=new.external_id or None,
        status=Status.QUEUED,
        type=new.type or None,
        subject=new.subject or None,
        email=email,
        email_key=email and email.lower(),
        name=new.customer.name or None,
        verified=new.customer.verified and bool(email),
        addressed=new.addressed and bool(email),
        ignored_for=new.ignored_for,
        language=desk.settings.language,
        simulated=simulated,
        messages=[],
        approvals=[],
        refunds=[],
    )
    session.add(ticket)
    session.flush()
    return ticket


def start(session: Session, desk: Desk, ticket: Ticket, new: Arrival) -> None:
    text = f"{new.subject or ''}\n{new.body}".strip()
    ticket.last_message_id = _store(session, desk, ticket, new, text).id
    status = Status.QUEUED
    if new.ignored_for:
        status, ticket.urgent, ticket.unread = Status.IGNORED, False, False
    elif words.is_bare_thanks(text) and not new.attachments:
        status = Status.RESOLVED
    lifecycle.move(session, desk, ticket, status)


def _store(session: Session, desk: Desk, ticket: Ticket, writing: Writing, text: str) -> Message:
    message = messaging.keep(session, ticket, "customer", writing)
    if words.is_chinese(text):
        ticket.language = "zh"
    elif len(text.split()) > 3:  # "OK" or an order number is no change of language.
        ticket.language = "en" if desk.settings.language == "zh" else desk.settings.language
    if find_topic(text, desk.settings.urgent_topics):
        ticket.urgent = True
    return message


def receive(
    session: Session, desk: Desk, ticket: Ticket, writing: Writing, *, crossed: bool = False
) -> None:
    """Store a further message of the customer's, and decide whose move it is now.

    One that `crossed` our latest was written before that arrived, so it consents to nothing.
    """
    message = _store(session, desk, ticket, writing, writing.body)
    question = None if crossed else _open_question(desk, ticket)
    said = words.consent(message.body, about=_named_by(question)) if question else None
    # "OK, thanks" may be the answer to what the agent asked.
    answers = ticket.status == Status.WAITING and not question and words.consent(message.body)
    if said is None and not (answers or writing.attachments) and words.is_bare_thanks(message.body):
        journal.record(session, ticket, Entry(kind="message", name="thanks"))
        return
    ticket.last_message_id = message.id
    if question and said is not None:
        status = "approved" if said else "rejected"
        approvals.decide(session, ticket, question, status, "customer", None)
        ticket.run_message_id = ticket.screened_message_id = message.id
    else:
        approvals.void(session, ticket, "customer")
    if ticket.escalation_reason:
        lifecycle.move(session, desk, ticket, Status.ESCALATED)
    elif ticket.status == Status.RETRYING and not (
        ticket.urgent or words.wants_person(message.body)
    ):
        return  # Trying early would use up a retry on a service that is still down.
    elif ticket.status != Status.RUNNING:
        # A short wait gathers a burst of messages into one run.
        lifecycle.move(session, desk, ticket, Status.QUEUED, desk.settings.worker.burst_seconds)


def _open_question(desk: Desk, ticket: Ticket) -> Approval | None:
    since = after(-desk.settings.approvals.expire_hours * 3600)
    for approval in ticket.approvals:
        if (approval.approver, approval.status) == ("customer", "pending"):
            # After a later message of ours, such as a receipt, "OK" may be about that.
            ours = (m for m in ticket.messages if m.author != "customer")
            later = [
                message.delivery for message in ours if message.created_at >= approval.created_at
            ]
            latest = later in ([None], ["sent"])
            return approval if latest and approval.created_at > since else None
    return None


def _named_by(question: Approval) -> list[str]:
    names = ("order_id", "amount", "currency")
    return [str(question.arguments[name]) for name in names if name in question.arguments]
