"""Taking in tickets and customers' messages. Both are stored before they are acknowledged."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Sequence

from sqlalchemy import bindparam
from sqlmodel import Session, func, select

from tickets.config.document import suggest
from tickets.db.database import lock
from tickets.db.prepared import Lookup
from tickets.db.tables import Approval, IntakeKey, Message, Ticket
from tickets.domain.clock import after
from tickets.domain.errors import Conflict, InputError
from tickets.domain.tickets import MAX_MESSAGES, PLAYGROUND, Arrival, NewTicket, Status, Writing
from tickets.language import customer as words
from tickets.language.urgent_topics import find_topic
from tickets.state import approvals, audit, journal, lifecycle, messaging
from tickets.state.desk import Desk

_BATCH = 100
_KNOWN = Lookup(select(IntakeKey).filter_by(key=bindparam("key")))


def submit(
    desk: Desk, new: NewTicket, *, source: str, key: str | None = None, by: str | None = None
) -> Ticket:
    """Store a ticket. A repeated `external_id` or idempotency `key` gives the first one.

    `by` is the operator who wrote it in the playground.
    """
    content = _digest((new.customer.email or "").lower(), new.body)
    with desk.db.write() as session:
        ticket, unused = None, []
        for name, value, refusal in (
            ("Idempotency-Key", key, InputError),
            ("external_id", new.external_id, Conflict),
        ):
            if not value:
                continue
            digest = _digest(source, name, value)
            lock(session, digest)
            if not (known := _KNOWN.first(session, key=digest)):
                unused.append(digest)
            elif known.content != content:
                raise refusal(f"This {name} was used for another customer or body.")
            else:
                ticket = ticket or session.get_one(Ticket, known.ticket_id)
        ticket = ticket or _create(session, desk, new, source, simulated=source == PLAYGROUND)
        if by:
            audit.record(session, by, "playground", ticket.id, customer=ticket.email)
        session.add_all(IntakeKey(key=k, content=content, ticket_id=ticket.id) for k in unused)
    return ticket


def submit_file(
    desk: Desk, rows: Sequence[NewTicket], *, simulated: bool
) -> Iterator[tuple[Ticket, bool]]:
    """Store a file's rows, and say of each whether it is new.

    A row is known by all that it says, since files number their rows from 1 and get renamed.
    """
    seen: Counter[str] = Counter()
    for start in range(0, len(rows), _BATCH):
        stored = []
        with desk.db.write() as session:
            lock(session, "file intake")
            for new in rows[start : start + _BATCH]:
                email = (new.customer.email or "").lower()
                content = _digest(new.external_id or None, email, new.subject, new.body.split())
                # Two anonymous rows with the same words may be two people.
                seen[content] += not (email or new.external_id)
                key = _digest("file", simulated, content, seen[content])
                known = _KNOWN.first(session, key=key)
                if known:
                    ticket = session.get_one(Ticket, known.ticket_id)
                else:
                    ticket = _create(session, desk, new, "file", simulated)
                    session.add(IntakeKey(key=key, content=content, ticket_id=ticket.id))
                stored.append((ticket, not known))
        yield from stored


def add_message(
    desk: Desk, ticket_id: str, body: str, *, source: str, key: str | None = None
) -> Ticket:
    with desk.db.write() as session:
        ticket = lifecycle.locked(session, ticket_id)
        if key:
            name, content = _digest(source, ticket.id, key), _digest(body)
            if known := _KNOWN.first(session, key=name):
                if known.content != content:
                    raise InputError("This Idempotency-Key was used for another message.")
                return ticket
            session.add(IntakeKey(key=name, content=content, ticket_id=ticket.id))
        count = select(func.count()).where(Message.ticket_id == ticket.id)
        if session.exec(count).one() >= MAX_MESSAGES:
            raise Conflict(f"This ticket has {MAX_MESSAGES} messages. Open a new one.")
        hear(session, desk, ticket, Writing(body=body))
    return ticket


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
    )
    session.add(ticket)
    session.flush()
    return ticket


def start(session: Session, desk: Desk, ticket: Ticket, new: Arrival) -> None:
    text = f"{new.subject or ''}\n{new.body}".strip()
    ticket.heard = _store(session, desk, ticket, new, text).id
    status = Status.QUEUED
    if new.ignored_for:
        status, ticket.urgent, ticket.unread = Status.IGNORED, False, False
    elif words.is_bare_thanks(text) and not new.attachments:
        status = Status.RESOLVED
    lifecycle.move(session, desk, ticket, status)


def _create(session: Session, desk: Desk, new: NewTicket, source: str, simulated: bool) -> Ticket:
    arrival = Arrival(**dict(new))
    ticket = open_ticket(session, desk, arrival, source, simulated=simulated)
    start(session, desk, ticket, arrival)
    return ticket


def _store(session: Session, desk: Desk, ticket: Ticket, writing: Writing, text: str) -> Message:
    message = messaging.keep(session, ticket, "customer", writing)
    if words.is_chinese(text):
        ticket.language = "zh"
    elif len(text.split()) > 3:  # "OK" or an order number is no change of language.
        ticket.language = "en" if desk.settings.language == "zh" else desk.settings.language
    if find_topic(text, desk.settings.urgent_topics):
        ticket.urgent = True
    return message


def hear(
    session: Session, desk: Desk, ticket: Ticket, writing: Writing, *, crossed: bool = False
) -> None:
    """Store a further message of the customer's, and decide whose move it is now.

    One that `crossed` our latest was written before that arrived, so it consents to nothing.
    """
    message = _store(session, desk, ticket, writing, writing.body)
    question = None if crossed else _open_question(session, desk, ticket)
    said = words.consent(message.body, about=_named_by(question)) if question else None
    # "OK, thanks" may be the answer to what the agent asked.
    answers = ticket.status == Status.WAITING and not question and words.consent(message.body)
    if said is None and not (answers or writing.attachments) and words.is_bare_thanks(message.body):
        journal.record(session, ticket, "message", "thanks")
        return
    ticket.heard = message.id
    if question and said is not None:
        status = "approved" if said else "rejected"
        approvals.decide(session, ticket, question, status, "customer", None)
        ticket.run_heard = ticket.screened = message.id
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


def _open_question(session: Session, desk: Desk, ticket: Ticket) -> Approval | None:
    since = after(-desk.settings.approvals.expire_hours * 3600)
    for approval in approvals.of_ticket(session, ticket.id):
        if (approval.approver, approval.status) == ("customer", "pending"):
            # After a later message of ours, such as a receipt, "OK" may be about that.
            ours = (m for m in messaging.messages(session, ticket.id) if m.author != "customer")
            later = [
                message.delivery for message in ours if message.created_at >= approval.created_at
            ]
            latest = later in ([None], ["sent"])
            return approval if latest and approval.created_at > since else None
    return None


def _named_by(question: Approval) -> list[str]:
    names = ("order_id", "amount", "currency")
    return [str(question.arguments[name]) for name in names if name in question.arguments]


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()
