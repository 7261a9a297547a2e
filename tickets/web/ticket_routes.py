"""/v1/tickets and /v1/approvals."""

from typing import Annotated

from fastapi import APIRouter, Depends, Header
from pydantic import BaseModel

from tickets import intake, reading, review
from tickets.domain.money import Amount
from tickets.domain.tickets import Body, NewTicket, Note, Status
from tickets.reading import Page
from tickets.views import ApprovalView, StepView, TicketView
from tickets.web.access import Blank, Caller, Id, Limit, TheDesk, Word

router = APIRouter(prefix="/v1")


class Text(BaseModel, extra="forbid"):
    body: Body


class Release(BaseModel, extra="forbid"):
    instruction: Note | None = None


class Decision(BaseModel, extra="forbid"):
    note: Note | None = None


class Consent(Decision):
    amount: Amount | None = None


async def _key(idempotency_key: Annotated[str | None, Header(max_length=255)] = None) -> str | None:
    """The header's draft standard puts the value in quotes; most clients do not."""
    return idempotency_key and idempotency_key.strip('"')


Key = Annotated[str | None, Depends(_key)]


@router.post("/tickets", status_code=202)
def create_ticket(new: NewTicket, desk: TheDesk, by: Caller, key: Key) -> TicketView:
    """Store a ticket and queue it. A repeated `external_id` or key gives the first ticket."""
    return reading.ticket(desk, intake.submit(desk, new, source=by, key=key).id)


@router.get("/tickets")
def list_tickets(
    desk: TheDesk,
    status: Annotated[Status | None, Blank] = None,
    type: Word = None,
    limit: Limit = 50,
    cursor: Word = None,
) -> Page[TicketView]:
    """Urgent tickets first, then the newest."""
    return reading.tickets(desk, status=status, type=type, limit=limit, cursor=cursor)


@router.get("/tickets/{id}")
def read_ticket(id: Id, desk: TheDesk) -> TicketView:
    return reading.ticket(desk, id)


@router.get("/tickets/{id}/steps")
def read_steps(id: Id, desk: TheDesk) -> Page[StepView]:
    """The ticket's whole journal, oldest step first."""
    return reading.steps(desk, id)


@router.post("/tickets/{id}/messages", status_code=202)
def add_message(id: Id, text: Text, desk: TheDesk, by: Caller, key: Key) -> TicketView:
    """A further message from the customer."""
    return reading.ticket(desk, intake.add_message(desk, id, text.body, source=by, key=key).id)


@router.post("/tickets/{id}/reply")
def reply(id: Id, text: Text, desk: TheDesk, by: Caller) -> TicketView:
    """Answer as an operator. The agent stays silent until the ticket is released or resolved."""
    return reading.ticket(desk, review.reply(desk, id, text.body, by=by).id)


@router.post("/tickets/{id}/resolve")
def resolve(id: Id, desk: TheDesk, by: Caller) -> TicketView:
    return reading.ticket(desk, review.resolve(desk, id, by=by).id)


@router.post("/tickets/{id}/release")
def release(id: Id, desk: TheDesk, by: Caller, given: Release | None = None) -> TicketView:
    """Hand the ticket back to the agent."""
    instruction = given.instruction if given else None
    return reading.ticket(desk, review.release(desk, id, instruction, by=by).id)


@router.get("/approvals")
def list_approvals(desk: TheDesk, limit: Limit = 50, cursor: Word = None) -> Page[ApprovalView]:
    """What waits for an operator, longest wait first."""
    return reading.approvals(desk, limit=limit, cursor=cursor)


@router.post("/approvals/{id}/approve")
def approve(id: Id, desk: TheDesk, by: Caller, given: Consent | None = None) -> TicketView:
    """`amount` may lower a refund."""
    details = given.model_dump() if given else {}
    return reading.ticket(desk, review.decide(desk, id, approve=True, by=by, **details).id)


@router.post("/approvals/{id}/reject")
def reject(id: Id, desk: TheDesk, by: Caller, given: Decision | None = None) -> TicketView:
    """The note goes to the model, which may repeat it to the customer."""
    note = given.note if given else None
    return reading.ticket(desk, review.decide(desk, id, approve=False, by=by, note=note).id)
