"""A run's proposal: judged, approved if need be, reserved, sent and recorded."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from decimal import Decimal

from sqlmodel import Session

from tickets.actions import balance, record, refund_policy, send
from tickets.config.refunds import Approver
from tickets.db.database import after_commit
from tickets.db.tables import Approval, Refund, Ticket
from tickets.domain.errors import Refusal
from tickets.domain.money import exact, spell
from tickets.domain.orders import NOT_FOUND, Order, order_key
from tickets.domain.refunds import Proposal, RefundResult, RefundStatus
from tickets.domain.steps import RefundChange
from tickets.domain.tickets import AGENT, Reason
from tickets.domain.verdicts import Facts, Judgement
from tickets.resilience.retry import Caller
from tickets.services import Services
from tickets.state import approvals, journal, ledger, open_requests
from tickets.state.desk import Desk
from tickets.state.run_outcomes import Park, Superseded

_EVIDENCE = {"status", "total", "items", "placed_at", "delivered_at", "caution"}
_RESULTS: dict[str, str] = {
    RefundStatus.PAID: "{amount} was refunded.",
    RefundStatus.SIMULATED: "{amount} was refunded.",
    RefundStatus.PENDING: "A refund of {amount} was submitted and is being processed.",
    RefundStatus.TO_PAY: "A refund of {amount} is approved but NOT sent yet. Say only 'approved'.",
    RefundStatus.AWAITING_RETURN: (
        "{amount} will be refunded once the goods are returned. NO money is sent yet. "
        "The return instructions are added to your reply."
    ),
}


@dataclass(frozen=True)
class Request:
    """A proposal, and what policy must know of the call that made it."""

    key: str
    proposal: Proposal
    tool: str
    approval: Approver | None
    by_rules: bool
    named_sums: Collection[Decimal]
    named_orders: Collection[str]
    conditional: bool
    unread: bool
    woken: bool
    held: bool
    """It has waited for an approval."""
    judgements: dict[str, Judgement]
    """The run's latest on record, by key."""


async def propose(services: Services, caller: Caller, request: Request) -> RefundResult:
    """Safe to call again with the same key: it carries on from what the ledger holds.

    Raises `Refusal` if policy or an approver says no, and `Park` while an approval is missing.
    """

    async def attempt() -> Refund:
        refund = await _attempt(services, caller, request)
        if stop := record.trouble(refund):
            raise stop
        return refund

    # A breaker of its own, because a shop's payments can be down while its orders can be read.
    refund = await caller.call("shop:refunds", attempt, doubt=Reason.REFUND_UNKNOWN)
    message = _RESULTS[refund.status].format(amount=spell(refund.amount, refund.currency))
    if refund.cancel:
        done = "approved" if refund.status == RefundStatus.TO_PAY else "done"
        message = f"The cancellation is {done}. {message}"
    return RefundResult.model_validate(
        {
            "status": refund.status,
            "order_id": refund.order_id,
            "amount": exact(refund.amount, refund.currency),
            "currency": refund.currency,
            "message": message,
        }
    )


async def _attempt(services: Services, caller: Caller, request: Request) -> Refund:
    lease, desk, key = caller.lease, services.desk, request.key
    reserved_before = lease.ticket.refund(key) is not None
    if reserved_before:
        refund = await lease.write(lambda session, _: session.get_one(Refund, key))
    else:
        refund = await _read_and_reserve(services, caller, request)
    if refund.status != RefundStatus.SENDING:
        return refund
    lease.check()
    try:
        outcome = await (send.recover if reserved_before else send.send_first)(services, refund)
    except send.NotSent:
        await lease.write(lambda session, ticket: _give_up(session, ticket, key))
        raise

    def store(session: Session, ticket: Ticket) -> None:
        ledger.mark(session, ticket, session.get_one(Refund, key), outcome, desk.settings)

    lease.defer(store)  # It is committed with the tool's result.
    return Refund(**{**refund.model_dump(), "status": outcome.status, "detail": outcome.detail})


async def _read_and_reserve(services: Services, caller: Caller, request: Request) -> Refund:
    lease, order_id = caller.lease, request.proposal.order_id
    _give_way(lease.ticket, request)
    approvals.granted(lease.ticket, request.key)  # A no stands even while the shop is down.
    ours = await lease.read(lambda s, ticket: ledger.on_orders(s, ticket, [order_key(order_id)]))
    guessed = order_key(order_id) not in map(order_key, request.named_orders)
    async with caller.in_time():
        reading = await balance.read_order(
            services.shop, lease.ticket.email, order_id, ours, guessed=guessed
        )
    decided = await lease.write(lambda s, t: _reserve(s, services.desk, t, request, reading))
    if isinstance(decided, Exception):
        raise decided
    return decided


def _give_way(ticket: Ticket, request: Request) -> None:
    """To a new message. What was held is first stored as a request, so that it is not dropped."""
    if ticket.stale and (not request.held or approvals.of_action(ticket, request.key)):
        raise Superseded


def _reserve(
    session: Session, desk: Desk, ticket: Ticket, request: Request, reading: balance.Reading
) -> Refund | Refusal | Park:
    """The one transaction that decides. Until it commits, a message or a takeover stops it.

    A no is returned, not raised, so that the record of it commits.
    """
    ticket.revise(AGENT)
    facts, by_others, others = balance.locked_facts(session, desk, ticket, reading)
    _give_way(ticket, request)
    granted, order = approvals.granted(ticket, request.key), reading.order
    operator = granted.get("operator")
    consent = operator or granted.get("customer")
    if consent and consent.arguments["currency"] != order.currency:
        raise Refusal("The order's currency has changed since this was approved.")
    judgement = _judge(desk, ticket, request, facts, consent.amount if consent else None)
    verdict = judgement.verdict
    if not operator:
        _keep(session, ticket, judgement, request.judgements)
    if verdict.decision == "refuse":
        # The reasons give amounts and items away.
        return Refusal(" ".join(verdict.reasons) if ticket.sees_orders else NOT_FOUND)
    if operator and _outdated(operator, order, by_others):
        return Refusal(
            "Since this was approved, somebody else has refunded on the order or the shop has "
            "flagged it. Look it up, and call escalate unless this is clearly still owed."
        )
    if judgement.confirm or (verdict.decision == "ask" and not operator):
        return approvals.request(ticket, _approval(ticket, judgement, by_others))
    approvals.use(ticket, request.key)
    # The operator was told that it waits for the goods, whatever amount they then typed.
    waits = verdict.return_first or (operator and operator.evidence.get("return_first"))
    status = RefundStatus.AWAITING_RETURN if waits else RefundStatus.SENDING
    by = operator.decided_by if operator else None
    row = record.Reservation(request.key, order, request.proposal, verdict.amount, by_others, by)
    return record.reserve(session, desk, ticket, row, status, others)


def _judge(
    desk: Desk, ticket: Ticket, request: Request, facts: Facts, agreed: Decimal | None
) -> Judgement:
    own = (a for a in ticket.approvals if a.order_key == order_key(facts.order.id))
    facts = replace(
        facts,
        lowered_to=open_requests.lowered_to(own, request.proposal),
        unread=request.unread,
        woken=request.woken,
        following_up=request.conditional or ticket.follow_at is not None,
        named_sums=tuple(request.named_sums),
        by_rules=request.by_rules,
        always_ask=request.approval == "operator" or desk.config.drafts(ticket.type),
    )
    verdict, confirm = refund_policy.judge_call(
        request.proposal, facts, desk.settings.refunds, request.approval, agreed
    )
    return Judgement(
        name=verdict.decision,
        verdict=verdict,
        key=request.key,
        type=ticket.type,
        tool=request.tool,
        proposal=request.proposal,
        agreed=agreed,
        confirm=confirm,
        facts=facts,
    )


def _keep(
    session: Session, ticket: Ticket, judgement: Judgement, earlier: dict[str, Judgement]
) -> None:
    """A resumed run is judged again, which is news only if it comes out another way."""
    last = earlier.get(judgement.key)
    if not last or (last.verdict, last.agreed) != (judgement.verdict, judgement.agreed):
        journal.record(session, ticket, judgement)
        after_commit(session, lambda: earlier.update({judgement.key: judgement}))


def _approval(ticket: Ticket, judgement: Judgement, by_others: Decimal) -> Approval:
    verdict, facts, order = judgement.verdict, judgement.facts, judgement.facts.order
    limit = None if judgement.confirm else facts.lowered_to
    return Approval(
        ticket_id=ticket.id,
        action=judgement.key,
        approver="customer" if judgement.confirm else "operator",
        tool=judgement.tool,
        arguments={
            **judgement.proposal.model_dump(mode="json"),
            "order_id": order.id,
            "amount": str(verdict.amount),
            "currency": order.currency,
        },
        reasons=[] if judgement.confirm else list(verdict.reasons),
        amount=min(verdict.amount, limit or verdict.amount),
        order_key=order_key(order.id),
        evidence={
            **order.model_dump(mode="json", include=_EVIDENCE),
            "left": str(exact(facts.left, order.currency)),
            "by_others": str(by_others),
            "return_first": verdict.return_first,
            **({"lowered": True} if limit else {}),
        },
    )


def _outdated(approval: Approval, order: Order, by_others: Decimal) -> bool:
    """Staff may have paid the same in the shop while it waited."""
    seen = approval.evidence
    flagged = order.caution is not None and order.caution != seen.get("caution", order.caution)
    return flagged or by_others > Decimal(seen.get("by_others", by_others))


def _give_up(session: Session, ticket: Ticket, key: str) -> None:
    """Undo a reservation that the shop never took, so that the next try is judged afresh."""
    ticket.refunds.remove(session.get_one(Refund, key))
    journal.record(session, ticket, RefundChange(name="not_sent", refund_id=key))
    for approval in approvals.granted(ticket, key).values():
        approval.used = False
