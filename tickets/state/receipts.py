"""What code tells a customer about money and decisions. It comes from the record, never a model."""

import re
from collections.abc import Iterator

from sqlmodel import Session

from tickets.config.load import Config
from tickets.db.tables import Approval, Refund, Ticket
from tickets.domain.refunds import RefundStatus
from tickets.domain.verdicts import Judgement
from tickets.language import formats
from tickets.state import journal

_NOT_NEWS = (RefundStatus.SENDING, RefundStatus.DUE)


def news(session: Session, config: Config, ticket: Ticket, beside: str) -> Iterator[str]:
    """What the customer has yet to hear, `beside` the agent's text. It then counts as told."""
    language, refunds = ticket.language, ticket.refunds
    for refund in refunds:
        # "Being processed" already told them when to expect it.
        known = refund.told == RefundStatus.PENDING and refund.status == RefundStatus.PAID
        if refund.status == refund.told or refund.status in _NOT_NEWS or known:
            continue
        refund.told = refund.status
        yield from _receipt(config, language, refund)
    rejected = [approval for approval in ticket.approvals if approval.untold]
    for approval in rejected:
        approval.untold = False
        yield from _rejection(config, language, approval, beside)
    if ticket.unpaid and not (rejected or _nothing_was_left(session, ticket)):
        some = any(refund.status != RefundStatus.FAILED for refund in refunds)
        yield config.message(language, "nothing_else" if some else "not_refunded")
    ticket.unpaid = False


def _nothing_was_left(session: Session, ticket: Ticket) -> bool:
    """To say that no refund was made would then only cast doubt on the one that was."""
    judged = Judgement.among(journal.steps(session, ticket.id))
    return bool(judged) and ticket.sees_orders and judged[-1].facts.left <= 0


def _rejection(config: Config, language: str, approval: Approval, beside: str) -> Iterator[str]:
    if approval.amount is None:
        yield config.message(language, "rejected_action")
    else:
        name = "rejected_cancel" if approval.arguments["cancel"] else "rejected_refund"
        yield config.message(language, name, order=approval.arguments["order_id"])
    if approval.note and not re.search(rf"(?i)(?<!\w){re.escape(approval.note)}(?!\w)", beside):
        yield config.message(language, "rejected_reason", reason=approval.note)


def _receipt(config: Config, language: str, refund: Refund) -> Iterator[str]:
    values = {
        "order": refund.order_id,
        "amount": formats.money(refund.amount, refund.currency, config.locale(language)),
        "days": config.settings.refunds.arrival_days,
    }
    if refund.cancel and refund.status in (RefundStatus.PAID, RefundStatus.PENDING):
        yield config.message(language, "cancelled", **values)
    elif refund.cancel and refund.status == RefundStatus.TO_PAY:
        yield config.message(language, "cancel_approved", **values)
    yield config.message(language, f"refund_{refund.status}", **values)
