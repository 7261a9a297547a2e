"""Tickets, steps, approvals and refunds as the API and the commands show them."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, Field
from sqlalchemy import bindparam
from sqlmodel import Session, col, select

from tickets.db.prepared import Lookup
from tickets.db.tables import Approval, Message, Refund, Step, Ticket
from tickets.domain.money import exact
from tickets.domain.refunds import OWNERS, RefundStatus
from tickets.domain.tickets import Attachment, Customer, Reason, Status
from tickets.state.desk import Desk


class MessageView(BaseModel, from_attributes=True):
    author: Literal["customer", "agent", "operator"]
    body: str
    original: str | None
    attachments: Annotated[list[Attachment], BeforeValidator(lambda files: files or [])]
    delivery: Literal["pending", "sent", "failed"] | None
    created_at: datetime


class EscalationView(BaseModel):
    reason: Reason
    summary: str


class ApprovalView(BaseModel, from_attributes=True):
    id: str
    ticket_id: str
    tool: str
    arguments: dict[str, Any]
    status: Literal["pending", "approved", "rejected", "void", "expired"]
    approver: Literal["operator", "customer"]
    reasons: list[str]
    amount: Decimal | None
    evidence: dict[str, Any]
    draft_of: str | None
    note: str | None
    decided_by: str | None
    decided_at: datetime | None
    queued_at: datetime
    set_aside: bool = False
    """It is void or expired, but nobody has decided on its request, which will come back."""
    # For the console alone.
    action: str = Field("", exclude=True)
    used: bool = Field(False, exclude=True)

    @classmethod
    def of(cls, approval: Approval) -> Self:
        view = cls.model_validate(approval)
        if view.amount is not None:
            view.amount = exact(view.amount, view.arguments["currency"])
        return view


class RefundView(BaseModel, from_attributes=True):
    id: str
    ticket_id: str
    order_id: str
    email: str
    amount: Decimal
    currency: str
    status: RefundStatus
    owner: str | None = None
    cancel: bool
    item_ids: list[str]
    reason: str
    approved_by: str | None
    shop_refund_id: str | None
    detail: str | None
    created_at: datetime
    updated_at: datetime

    @classmethod
    def of(cls, refund: Refund) -> Self:
        view = cls.model_validate(refund)
        view.amount, view.owner = exact(view.amount, view.currency), OWNERS.get(view.status)
        return view


class StepView(BaseModel, from_attributes=True):
    id: int
    run_id: str | None
    position: str | None
    kind: str
    name: str
    tool: str | None = None
    arguments: dict[str, Any] | None = None
    result: Any = None
    data: dict[str, Any]
    latency_ms: int
    input_tokens: int
    output_tokens: int
    cost: Decimal
    created_at: datetime

    @classmethod
    def of(cls, step: Step) -> Self:
        view = cls.model_validate(step)
        if step.kind == "tool":
            view.tool = step.name
            view.arguments, view.result = view.data.pop("arguments"), view.data.pop("result")
        view.cost = Decimal(f"{view.cost:.6f}")
        return view


class AuditView(BaseModel, from_attributes=True):
    id: int
    actor: str
    action: str
    ticket_id: str | None
    playground: bool = False
    details: dict[str, Any]
    created_at: datetime


class GapView(BaseModel):
    question: str
    tickets: int
    ticket_id: str
    asked_at: datetime


class TicketView(BaseModel):
    id: str
    external_id: str | None
    status: Status
    type: str | None
    subject: str | None
    customer: Customer
    urgent: bool
    simulated: bool
    source: str
    ignored_for: str | None
    assignee: str | None
    waits_for: str | None
    deadline: datetime | None
    follow_at: datetime | None
    follow_note: str | None
    cost: Decimal
    cost_currency: str
    revision: int
    unread: bool
    messages: list[MessageView]
    escalation: EscalationView | None
    approvals: list[ApprovalView]
    refunds: list[RefundView]
    created_at: datetime
    updated_at: datetime
    erased_at: datetime | None


def _of_tickets(table: Any, order: Any) -> Lookup[Any]:
    return Lookup(select(table).where(col(table.ticket_id).in_(bindparam("ids"))).order_by(order))


_MESSAGES, _APPROVALS = _of_tickets(Message, Message.id), _of_tickets(Approval, Approval.id)
_REFUNDS = _of_tickets(Refund, Refund.created_at)


def ticket_views(session: Session, desk: Desk, tickets: Sequence[Ticket]) -> list[TicketView]:
    def by_ticket(lookup: Lookup[Any], ids: list[str]) -> dict[str, list[Any]]:
        rows = defaultdict(list)
        for row in lookup.all(session, ids=ids) if ids else ():
            rows[row.ticket_id].append(row)
        return rows

    messages = by_ticket(_MESSAGES, [ticket.id for ticket in tickets])
    begun = [ticket.id for ticket in tickets if not ticket.fresh]
    approvals, refunds = by_ticket(_APPROVALS, begun), by_ticket(_REFUNDS, begun)
    return [
        TicketView.model_validate(
            {
                **ticket.model_dump(),
                "customer": ticket.customer,
                "cost": f"{ticket.total_cost:.6f}",
                "cost_currency": desk.settings.cost_currency,
                "messages": messages[ticket.id],
                "escalation": ticket.escalation_reason
                and {"reason": ticket.escalation_reason, "summary": ticket.escalation_summary},
                "approvals": [ApprovalView.of(approval) for approval in approvals[ticket.id]],
                "refunds": [RefundView.of(refund) for refund in refunds[ticket.id]],
            }
        )
        for ticket in tickets
    ]
