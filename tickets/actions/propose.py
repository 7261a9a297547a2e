"""A run's proposal: judged, approved if need be, reserved, sent and recorded."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from sqlalchemy import bindparam
from sqlmodel import Session, select

from tickets.actions import balance, record, refund_policy, send
from tickets.config.schema import Approver
from tickets.db.database import lock
from tickets.db.prepared import Lookup
from tickets.db.tables import Approval, Refund, Step, Ticket
from tickets.domain.errors import Refusal
from tickets.domain.money import exact, spell
from tickets.domain.orders import NOT_FOUND, Order, order_key
from tickets.domain.refunds import Proposal, RefundResult, RefundStatus
from tickets.domain.tickets import AGENT, Reason
from tickets.resilience.retry import Caller
from tickets.services import Services
from tickets.state import approvals, journal, ledger, open_requests
from tickets.state.desk import Desk
from tickets.state.run_outcomes import Park, Superseded

_EVIDENCE = {"status", "total", "items", "placed_at", "delivered_at", "caution"}
_JUDGED = Lookup(select(Step).filter_by(run_id=bindparam("run"), kind="proposal"))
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
    woken: bool
    held: bool
    """It has waited for an approval."""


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
    lease, desk, order_id = caller.lease, services.desk, request.proposal.order_id

    def earlier(session: Session, ticket: Ticket) -> Sequence[Refund] | None:
        """The order's rows, or None if this one is already reserved."""
        if ledger.by_key(session, request.key):
            return None
        _give_way(session, ticket, request)
        if request.held:
            approvals.granted(session, request.key)  # A no stands even while the shop is down.
        return ledger.on_orders(session, ticket, [order_key(order_id)])

    sender = send.recover
    if (ours := await lease.read(earlier)) is not None:
        email = lease.ticket.email
        guessed = order_key(order_id) not in map(order_key, request.named_orders)
        async with caller.in_time():
            reading = await balance.read_order(
                services.shop, email, order_id, ours, guessed=guessed
            )
        decided = await lease.write(lambda s, ticket: _reserve(s, desk, ticket, request, reading))
        if not isinstance(decided, Refund):
            raise decided
        refund, sender = decided, send.send_first
    else:
        refund = await lease.write(lambda session, _: session.get_one(Refund, request.key))
    if refund.status != RefundStatus.SENDING:
        return refund
    lease.check()
    try:
        outcome = await sender(services, refund)
    except send.NotSent:
        await lease.write(lambda session, ticket: _give_up(session, ticket, request.key))
        raise

    def store(session: Session, ticket: Ticket) -> Refund:
        row = ledger.by_key(session, request.key)
        assert row
        record.record(session, desk, ticket, row, outcome)
        return row

    return await lease.write(store)


def _give_way(session: Session, ticket: Ticket, request: Request) -> None:
    """To a new message. What was held is first stored as a request, so that it is not dropped."""
    if ticket.stale and (not request.held or approvals.of_action(session, request.key)):
        raise Superseded


def _reserve(
    session: Session, desk: Desk, ticket: Ticket, request: Request, reading: balance.Reading
) -> Refund | Refusal | Park:
    """The one transaction that decides. Until it commits, a message or a takeover stops it.

    A no is returned, not raised, so that the record of it commits.
    """
    _give_way(session, ticket, request)
    granted = approvals.granted(session, request.key)
    proposal, order, rules = request.proposal, reading.order, desk.settings.refunds
    if consent := granted.get("operator") or granted.get("customer"):
        if consent.arguments["currency"] != order.currency:
            raise Refusal("The order's currency has changed since this was approved.")
        proposal = proposal.model_copy(update={"amount": consent.amount})
    judged = _JUDGED.all(session, run=ticket.run_id)
    facts, by_others = balance.locked_facts(session, ticket, reading)
    others = approvals.on_order(session, order_key(order.id), ticket.id)
    facts = _with_limits(session, desk, ticket, request, facts, others)
    verdict = refund_policy.judge(proposal, facts, rules)
    confirm = request.approval == "customer" and ticket.verified and not granted
    if "operator" not in granted:
        judgement = refund_policy.Judgement.model_construct(
            verdict=verdict,
            key=request.key,
            type=ticket.type,
            tool=request.tool,
            proposal=request.proposal,
            agreed=consent.amount if consent else None,
            confirm=confirm,
            facts=facts,
        )
        _keep(session, ticket, judgement, judged)
    if verdict.decision == "refuse":
        # The reasons give amounts and items away.
        return Refusal(" ".join(verdict.reasons) if ticket.sees_orders else NOT_FOUND)
    if "operator" in granted and _outdated(granted["operator"], order, by_others):
        return Refusal(
            "Since this was approved, somebody else has refunded on the order or the shop has "
            "flagged it. Look it up, and call escalate unless this is clearly still owed."
        )
    if confirm or (verdict.decision == "ask" and "operator" not in granted):
        arguments = {
            **proposal.model_dump(mode="json"),
            "order_id": order.id,
            "amount": str(verdict.amount),
            "currency": order.currency,
        }
        limit = None if confirm else facts.lowered_to
        wanted = Approval(
            ticket_id=ticket.id,
            action=request.key,
            approver="customer" if confirm else "operator",
            tool=request.tool,
            arguments=arguments,
            reasons=[] if confirm else list(verdict.reasons),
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
        return approvals.request(session, ticket, wanted)
    if ticket.stale:
        raise Superseded
    for approval in granted.values():
        approval.used = True
    # The operator was told that it waits for the goods, whatever amount they then typed.
    promised = "operator" in granted and granted["operator"].evidence.get("return_first")
    waits = verdict.return_first or promised
    status = RefundStatus.AWAITING_RETURN if waits else RefundStatus.SENDING
    ticket.revise(AGENT)
    by = granted["operator"].decided_by if "operator" in granted else None
    row = record.Entry(request.key, order, proposal, verdict.amount, by_others, by)
    return record.reserve(session, desk, ticket, row, status, others)


def _keep(
    session: Session, ticket: Ticket, judgement: refund_policy.Judgement, judged: Sequence[Step]
) -> None:
    """A resumed run is judged again, which is news only if it comes out another way."""
    data = judgement.model_dump(mode="json", exclude_defaults=True)
    earlier = [step for step in judged if step.data["key"] == judgement.key]
    last = max(earlier, key=lambda step: step.id, default=None)
    if not last or any(last.data.get(part) != data.get(part) for part in ("verdict", "agreed")):
        journal.record(session, ticket, "proposal", judgement.verdict.decision, data)


def _outdated(approval: Approval, order: Order, by_others: Decimal) -> bool:
    """Staff may have paid the same in the shop while it waited."""
    seen = approval.evidence
    flagged = order.caution is not None and order.caution != seen.get("caution", order.caution)
    return flagged or by_others > Decimal(seen.get("by_others", by_others))


def _with_limits(
    session: Session,
    desk: Desk,
    ticket: Ticket,
    request: Request,
    facts: refund_policy.Facts,
    others: Sequence[Approval],
) -> refund_policy.Facts:
    # Every refund of the shop passes this lock, so as little as possible is done under it.
    lock(session, "budgets")
    standing = ledger.standing(session, ticket, order_key(facts.order.id), desk.settings.refunds)
    own = [approval for approval in others if approval.ticket_id == ticket.id]
    return replace(
        facts,
        **standing._asdict(),
        rejected_before=any(approval.status == "rejected" for approval in own),
        lowered_to=open_requests.lowered_to(own, request.proposal),
        proposed_elsewhere=any(approval.status == "pending" for approval in others),
        woken=request.woken,
        following_up=request.conditional or ticket.follow_at is not None,
        named_sums=tuple(request.named_sums),
        by_rules=request.by_rules,
        always_ask=request.approval == "operator" or desk.config.drafts(ticket.type),
    )


def _give_up(session: Session, ticket: Ticket, key: str) -> None:
    """Undo a reservation that the shop never took, so that the next try is judged afresh."""
    session.delete(session.get_one(Refund, key))
    journal.record(session, ticket, "refund", "not_sent", {"refund_id": key})
    for approval in approvals.granted(session, key).values():
        approval.used = False
