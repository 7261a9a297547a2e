"""What the customer is told. Code adds what the ledger says to every message of the agent."""

from collections.abc import Iterator, Sequence

from sqlmodel import Session, col, select

from tickets import ledger
from tickets.config.load import Config
from tickets.db.tables import Message, Refund, Ticket
from tickets.domain.clock import now
from tickets.domain.money import spell
from tickets.domain.refunds import RefundStatus
from tickets.domain.tickets import CUSTOMER

_NOT_NEWS = (RefundStatus.SENDING, RefundStatus.DUE)


def messages(session: Session, ticket_id: str) -> Sequence[Message]:
    query = select(Message).where(Message.ticket_id == ticket_id).order_by(col(Message.id))
    return session.exec(query).all()


def add(session: Session, ticket: Ticket, author: str, body: str) -> Message:
    message = Message(ticket_id=ticket.id, author=author, body=body)
    session.add(message)
    if author == "customer":
        ticket.unread = True
        ticket.revise(CUSTOMER)
    else:
        ticket.first_reply_at = ticket.first_reply_at or message.created_at
    return message


def say(
    session: Session, config: Config, ticket: Ticket, text: str = "", *, approved: bool = False
) -> None:
    """Send the agent's text with any news about money. With neither, send nothing.

    In draft mode no text leaves without an operator, not even a fixed message.
    """
    if text and config.drafts(ticket.type) and not approved:
        return
    news = " ".join(_money_news(config, ticket, ledger.of_ticket(session, ticket.id)))
    if text or news:
        parts = (text, news, config.message(ticket.language, "signature"))
        add(session, ticket, "agent", "\n\n".join(part for part in parts if part))


def passed_on(config: Config, ticket: Ticket, name: str) -> str:
    """A fixed message that promises a person, with when to expect one outside business hours."""
    text, moment = config.message(ticket.language, name), now()
    opens = config.calendar.after(moment, hours=0)
    if opens == moment:
        return text
    local = (
        f"{opens.astimezone(config.settings.timezone):%Y-%m-%d %H:%M} ({config.settings.timezone})"
    )
    return f"{text}\n{config.message(ticket.language, 'closed', opens=local)}"


def _money_news(config: Config, ticket: Ticket, refunds: Sequence[Refund]) -> Iterator[str]:
    for refund in refunds:
        # "Being processed" already told them when to expect it.
        known = refund.told == RefundStatus.PENDING and refund.status == RefundStatus.PAID
        if refund.status == refund.told or refund.status in _NOT_NEWS or known:
            continue
        refund.told = refund.status
        yield from _receipt(config, ticket.language, refund)
    if ticket.unpaid:
        ticket.unpaid = False
        some = any(refund.status != RefundStatus.FAILED for refund in refunds)
        yield config.message(ticket.language, "nothing_else" if some else "not_refunded")


def _receipt(config: Config, language: str, refund: Refund) -> Iterator[str]:
    values = {
        "order": refund.order_id,
        "amount": spell(refund.amount, refund.currency),
        "days": config.settings.refunds.arrival_days,
    }
    if refund.cancel and refund.status in (RefundStatus.PAID, RefundStatus.PENDING):
        yield config.message(language, "cancelled", **values)
    elif refund.cancel and refund.status == RefundStatus.TO_PAY:
        yield config.message(language, "cancel_approved", **values)
    yield config.message(language, f"refund_{refund.status}", **values)
