"""An operator's own refund. It passes the refusal rules and the ledger like the agent's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from hashlib import sha256

from sqlmodel import Session

from tickets.actions import balance, record, refund_policy
from tickets.db.tables import Approval, Refund, Ticket
from tickets.domain.errors import (
    Conflict,
    InputError,
    PermanentError,
    Refusal,
    TransientError,
    Unavailable,
)
from tickets.domain.orders import order_key
from tickets.domain.refunds import Proposal, RefundStatus
from tickets.domain.tickets import ACTIVE, Status
from tickets.domain.verdicts import Facts
from tickets.integrations.shops.base import Shop
from tickets.operators import takeover
from tickets.state import ledger, lifecycle
from tickets.state.desk import Desk


@dataclass(frozen=True)
class Cautions:
    """What policy would have an operator know of an order. The automatic limits are not theirs."""

    sentences: Sequence[str]
    may_pay_twice: bool


def refuse_to_pay_twice(cautions: Cautions) -> None:
    if cautions.may_pay_twice:
        raise Conflict(" ".join((*cautions.sentences, "To pay all the same, use force.")))


@dataclass(frozen=True)
class HandRefund:
    ticket_id: str
    proposal: Proposal
    key: str
    """The same key again gives the same refund, so that a repeated click pays once."""
    by: str
    ceiling: Decimal | None = None
    seen: int | None = None
    check_cautions: Callable[[Cautions], None] = refuse_to_pay_twice
    """Called under the ledger's lock, as the last check. It raises to stop the refund."""

    @property
    def refund_id(self) -> str:
        return "dh_hand_" + sha256(f"{self.ticket_id} {self.key}".encode()).hexdigest()[:24]


async def refund_by_hand(desk: Desk, shop: Shop, wanted: HandRefund) -> Refund:
    """Reserve it as `due`. A worker checks the order once more and pays within seconds."""
    order_id = wanted.proposal.order_id

    def known(session: Session) -> tuple[Ticket, Refund | None, Sequence[Refund]]:
        ticket = lifecycle.locked(session, wanted.ticket_id)
        rows = ledger.on_orders(session, ticket, [order_key(order_id)])
        return ticket, _repeat(session, wanted), rows

    ticket, refund, rows = await desk.db.transact(known)
    if refund:
        return refund
    try:
        reading = await balance.read_order(shop, ticket.email, order_id, rows)
    except Refusal as refusal:
        raise InputError(str(refusal)) from None
    except (TransientError, PermanentError) as error:
        raise Unavailable(f"The shop cannot be read: {desk.config.redact(str(error))}") from None
    return await desk.db.transact(_reserve, desk, wanted, reading)


def _repeat(session: Session, wanted: HandRefund) -> Refund | None:
    refund, proposal = session.get(Refund, wanted.refund_id), wanted.proposal
    if refund and (
        refund.order_key != order_key(proposal.order_id)
        or proposal.amount not in (None, refund.amount)
        or refund.item_ids != list(proposal.item_ids)
    ):
        raise InputError("This key was used for another refund. Load the ticket again.")
    return refund


def _reserve(session: Session, desk: Desk, wanted: HandRefund, reading: balance.Reading) -> Refund:
    lifecycle.locked(session, wanted.ticket_id)
    if refund := _repeat(session, wanted):
        return refund
    ticket, order = (
        takeover.lock_for(session, wanted.ticket_id, wanted.by, wanted.seen),
        reading.order,
    )
    facts, by_others, others = balance.locked_facts(session, desk, ticket, reading)
    verdict = refund_policy.judge(wanted.proposal, facts, desk.settings.refunds)
    if verdict.decision == "refuse":
        raise InputError(" ".join(verdict.reasons))
    limit = (wanted.by, wanted.ceiling, verdict.amount)
    takeover.check_ceiling(session, desk, ticket, *limit, order.id, order.currency)
    wanted.check_cautions(_cautions(desk, ticket, wanted.proposal, facts, others))
    details = {"refund_id": wanted.refund_id, "order_id": order.id, "amount": verdict.amount}
    takeover.log(session, ticket, wanted.by, "refund", **details)
    if ticket.status in ACTIVE or ticket.run_id or ticket.status == Status.NEEDS_APPROVAL:
        takeover.take_over(session, desk, ticket, wanted.by)
        lifecycle.move(session, desk, ticket, Status.ESCALATED)
    ticket.assignee = wanted.by if ticket.escalation_reason else None
    entry = record.Reservation(
        wanted.refund_id, order, wanted.proposal, verdict.amount, by_others, wanted.by
    )
    return record.reserve(session, desk, ticket, entry, RefundStatus.DUE, others)


def _cautions(
    desk: Desk,
    ticket: Ticket,
    proposal: Proposal,
    facts: Facts,
    others: Sequence[Approval],
) -> Cautions:
    sentences = list(refund_policy.about_the_order(proposal, facts, desk.settings.refunds))
    if any(a.status == "pending" and a.ticket_id != ticket.id for a in others):
        sentences.append("Another ticket's refund on this order waits for an operator.")
    return Cautions(sentences, facts.in_doubt)
