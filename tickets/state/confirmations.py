"""The yes-or-no question that code puts to a customer before a call that needs their approval."""

from decimal import Decimal

from sqlmodel import Session

from tickets.config.load import Config
from tickets.db.tables import Approval, Ticket
from tickets.domain.calls import fingerprint
from tickets.language import formats
from tickets.language.short_answers import Question
from tickets.state import approvals, journal

_MOST_UNCLEAR = 2


def pending(ticket: Ticket) -> Approval | None:
    asked = (a for a in ticket.approvals if (a.approver, a.status) == ("customer", "pending"))
    return next(asked, None)


def as_asked(config: Config, ticket: Ticket, approval: Approval) -> Question:
    arguments, language = approval.arguments, ticket.language
    order = str(arguments.get("order_id") or "") or None
    if approval.amount is None:
        given = ", ".join(f"{k}: {value}" for k, value in arguments.items() if value is not None)
        action = approval.tool.replace("_", " ") + (f" ({given})" if given else "")
        return Question(config.message(language, "confirm_action", action=action), order)
    name = "confirm_cancel" if arguments["cancel"] else "confirm_refund"
    amount, currency = Decimal(arguments["amount"]), arguments["currency"]
    spelled = formats.money(amount, currency, config.locale(language))
    return Question(
        config.message(language, name, order=order, amount=spelled), order, amount, currency
    )


def answer(session: Session, ticket: Ticket, said: bool | None, *, more: bool = False) -> None:
    """A yes or no lets the parked run go on. Anything else withdraws what is not yet acted on.

    That run has not read the answer. If there is `more` in it, a new run follows that one.
    """
    if said is None or not (question := pending(ticket)):
        approvals.void(session, ticket, "customer")
        return
    status = "approved" if said else "rejected"
    approvals.decide(session, ticket, question, status, "customer", None)
    ticket.run_message_id = ticket.last_message_id
    if not more:
        ticket.screened_message_id = ticket.last_message_id


def asked_enough(session: Session, ticket: Ticket, question: Approval) -> bool:
    """Whether the same has twice had no clear answer since an operator last had the ticket."""
    same = fingerprint(question.tool, question.arguments)
    unclear = [
        each.created_at
        for each in ticket.approvals
        if (each.approver, each.status) == ("customer", "void")
        if fingerprint(each.tool, each.arguments) == same
    ]
    if len(unclear) < _MOST_UNCLEAR:
        return False
    held = (s.created_at for s in journal.steps(session, ticket.id) if s.kind == "escalation")
    return unclear[-_MOST_UNCLEAR] > max(held, default=ticket.created_at)
