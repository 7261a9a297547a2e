"""A draft article from an operator's answer to a knowledge gap. Nothing is stored."""

import re
from collections.abc import Iterator

from pydantic import BaseModel, Field
from sqlmodel import Session, col, select

from tickets.db.tables import Message, Step, Ticket
from tickets.domain.errors import NotFound
from tickets.domain.steps import KnowledgeGap, ToolCall
from tickets.language.anonymise import without_details, without_greeting
from tickets.language.order_ids import find_order_ids
from tickets.queries import gaps
from tickets.state import journal, ticket_orders
from tickets.state.articles import MAX_TITLE, REMOVED
from tickets.state.desk import Desk

_ADDRESS = ("name", "line1", "line2", "city", "postal_code")


class GapDraft(BaseModel):
    gap_id: str
    title: str
    body: str = Field(description="Empty if no operator has answered.")
    ticket_id: str


def draft(desk: Desk, gap_id: str) -> GapDraft:
    with desk.db.read() as session:
        if not (steps := gaps.by_question(session).get(gap_id)):
            raise NotFound("That question has not been asked in the last 30 days.")
        answers = ((step, text) for step in steps if (text := _answer(session, step)))
        step, answer = next(answers, (steps[0], ""))
        question = KnowledgeGap.of(step).question
        ticket = session.get_one(Ticket, step.ticket_id)
        personal = [*_personal(session, ticket), *find_order_ids(f"{question}\n{answer}")]
    for language in desk.config.packs:
        answer = answer.removesuffix(desk.config.message(language, "signature")).strip()

    def hidden(text: str) -> str:
        marked = without_details(text, dict.fromkeys(personal, REMOVED), REMOVED)
        mark = re.escape(REMOVED)
        return without_greeting(re.sub(rf"#?{mark}(?:,? ?{mark})*", REMOVED, marked), REMOVED)

    title = hidden(question)[:MAX_TITLE]
    return GapDraft(gap_id=gap_id, title=title, body=hidden(answer), ticket_id=step.ticket_id)


def _answer(session: Session, gap: Step) -> str:
    """The longest reply since, as the first may only say "I will find out"."""
    query = select(Message).filter_by(ticket_id=gap.ticket_id, author="operator")
    replies = session.exec(query.where(col(Message.created_at) > gap.created_at))
    return max((reply.original or reply.body for reply in replies), key=len, default="")


def _personal(session: Session, ticket: Ticket) -> Iterator[str]:
    yield from (word for word in re.findall(r"[^\W\d_]+", ticket.sender) if len(word) > 1)
    yield from (number.lstrip("#") for number in ticket_orders.of(session, ticket))
    for call in ToolCall.among(journal.steps(session, ticket.id)):
        order = call.result if isinstance(call.result, dict) else {}
        yield str(order.get("tracking") or "")
        for address in (call.arguments, order.get("shipping_address")):
            if isinstance(address, dict) and "line1" in address:
                yield from (str(address.get(line) or "") for line in _ADDRESS)
