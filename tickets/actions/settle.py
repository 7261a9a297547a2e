"""Following unsettled refunds after their run has ended."""

from collections.abc import Sequence
from contextlib import suppress

import structlog
from sqlalchemy import bindparam
from sqlmodel import Session, col, select

from tickets.actions import balance, record, refund_policy, send
from tickets.db.tables import Refund, Ticket
from tickets.domain.clock import after, now
from tickets.domain.errors import NotFound, PermanentError, Refusal, TransientError
from tickets.domain.refunds import OWNERS, Outcome, Proposal, RefundStatus
from tickets.domain.tickets import ACTIVE, Reason
from tickets.integrations.shops.base import Shop
from tickets.services import Services
from tickets.state import alerts, ledger
from tickets.state.desk import Desk
from tickets.state.run_outcomes import Escalate

_DUE = (
    select(Refund.id)
    .where(col(Refund.check_at) <= bindparam("now"))
    .order_by(col(Refund.check_at))
    .limit(bindparam("limit"))
)

log = structlog.get_logger()


def due(session: Session, limit: int) -> Sequence[str]:
    return session.exec(_DUE, params={"now": now(), "limit": limit}).all()


async def follow(services: Services, refund_id: str) -> None:
    """Take one row a step further. Any failure leaves it for its next `check_at`."""
    desk = services.desk
    with suppress(NotFound):
        if refund := await desk.db.transact(_take, desk, refund_id):
            try:
                await _advance(services, refund)
            except (TransientError, PermanentError) as error:
                cause = desk.config.redact(str(error))
                ids = {"ticket_id": refund.ticket_id, "refund_id": refund.id}
                log.warning("refund_not_checked", **ids, error=cause)
            if refund.deadline and refund.deadline < now():
                await desk.db.transact(_give_up, desk, refund.id)


def _take(session: Session, desk: Desk, refund_id: str) -> Refund | None:
    ticket, refund = record.locked(session, refund_id)
    if refund.check_at is None or refund.check_at > now():
        return None
    if refund.status == RefundStatus.AWAITING_RETURN:
        refund.check_at = None
        detail = f"{record.name(refund)} still waits for the goods to come back."
        record.announce(session, desk, ticket, Escalate(Reason.RETURN_OVERDUE, detail))
        return None
    ledger.look_again(refund, desk.settings.refunds)
    run_has_it = refund.status == RefundStatus.SENDING and ticket.status in ACTIVE
    return None if run_has_it else refund


async def _advance(services: Services, refund: Refund) -> None:
    desk = services.desk
    outcome: Outcome | None
    if refund.status == RefundStatus.DUE:
        await _pay(services, refund)
        return
    async with services.breakers.guard("shop"):
        if refund.status == RefundStatus.SENDING:
            outcome = await send.recover(services, refund)
        else:
            outcome = await send.look(services.shop, refund)
        if not (outcome and _is_news(refund, outcome)):
            return
        expected = refund.status == RefundStatus.PAID and await _paid_once(services.shop, refund)
    await desk.db.transact(_store, desk, refund, outcome, expected)


async def _paid_once(shop: Shop, refund: Refund) -> bool:
    """Whether the shop's staff have refunded nothing on the order since the row was reserved."""
    theirs = sum(
        entry.amount
        for entry in await shop.refunds(refund.order_id)
        if entry.status != "failed"
        and not (balance.is_row(entry, refund) or (entry.key or "").startswith("dh_"))
    )
    return theirs in (0, refund.refunded_by_others)


def _is_news(refund: Refund, outcome: Outcome) -> bool:
    """An entry that was already known when an operator got the row counts only once it ends."""
    if refund.status == RefundStatus.SENDING or outcome.shop_refund_id != refund.shop_refund_id:
        return True
    ended = outcome.status in (RefundStatus.PAID, RefundStatus.FAILED)
    return ended and outcome.status != refund.status


async def _pay(services: Services, refund: Refund) -> None:
    """Pay a row whose goods have come back, if a fresh order still allows it."""
    desk = services.desk

    def ours(session: Session) -> Sequence[Refund]:
        ticket = session.get_one(Ticket, refund.ticket_id)
        return ledger.on_orders(session, ticket, [refund.order_key])

    try:
        async with services.breakers.guard("shop"):
            rows = await desk.db.transact(ours)
            reading = await balance.read_order(services.shop, refund.email, refund.order_id, rows)
        sending = await desk.db.transact(_begin, desk, refund.id, reading)
    except (Refusal, PermanentError) as error:
        outcome = Outcome(RefundStatus.FAILED, desk.config.redact(str(error)))
        await desk.db.transact(_store, desk, refund, outcome)
        return
    # Past its check_at another worker may have given it up, as after a freeze.
    if sending and sending.check_at and sending.check_at > now():
        try:
            outcome = await send.send_first(services, sending)
        except send.NotSent as error:
            outcome = Outcome(RefundStatus.DUE, desk.config.redact(str(error)))
        await desk.db.transact(_store, desk, sending, outcome)


def _begin(session: Session, desk: Desk, refund_id: str, reading: balance.Reading) -> Refund | None:
    ticket, refund = record.locked(session, refund_id)
    if refund.status != RefundStatus.DUE:
        return None
    proposal = Proposal(
        order_id=refund.order_id,
        reason=refund.reason,
        amount=refund.amount,
        item_ids=tuple(refund.item_ids),
    )
    facts, by_others, _ = balance.locked_facts(session, desk, ticket, reading, apart_from=refund.id)
    verdict = refund_policy.judge(proposal, facts, desk.settings.refunds)
    if verdict.decision == "refuse":
        raise Refusal(" ".join(verdict.reasons))
    if by_others > refund.refunded_by_others:
        raise Refusal("Somebody else has refunded on the order since, perhaps for the same.")
    if reading.order.caution and not refund.approved_by:
        raise Refusal(reading.order.caution)
    ledger.mark(session, ticket, refund, Outcome(RefundStatus.SENDING), desk.settings)
    refund.check_at = after(desk.settings.worker.lease_seconds)
    return refund


def _store(
    session: Session, desk: Desk, seen: Refund, outcome: Outcome, expected: bool = False
) -> None:
    """An outcome is `expected` if the shop only shows what an operator has already marked paid."""
    ticket, refund = record.locked(session, seen.id)
    if refund.updated_at != seen.updated_at:
        return  # Somebody else has moved it on.
    if outcome.status == RefundStatus.DUE and refund.check_at != seen.check_at:
        return  # Somebody else may have sent it meanwhile.
    settled = refund.status if refund.status not in OWNERS else None
    record.record_late(session, desk, ticket, refund, outcome, "deskhand")
    if outcome.status == RefundStatus.DUE:
        ledger.look_again(refund, desk.settings.refunds)
    stop = record.trouble(refund)
    if settled and not stop:
        detail = (
            f"{record.name(refund)} was settled as {settled}, and only now does the shop show it. "
            "Check that it was not also paid by hand."
        )
        if expected:
            refund.told = refund.status
            alerts.alert(session, desk, detail, ticket.id)
        else:
            stop = Escalate(Reason.REFUND_UNKNOWN, detail)
    record.announce(session, desk, ticket, None if settled == outcome.status == "failed" else stop)


def _give_up(session: Session, desk: Desk, refund_id: str) -> None:
    ticket, refund = record.locked(session, refund_id)
    if refund.deadline and refund.deadline < now():
        status = RefundStatus.FAILED if refund.status == RefundStatus.DUE else RefundStatus.UNKNOWN
        outcome = Outcome(status, f"it was {refund.status} for too long")
        ledger.mark(session, ticket, refund, outcome, desk.settings)
        record.announce(session, desk, ticket, record.trouble(refund))
