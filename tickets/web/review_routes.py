"""An operator's actions on tickets and approvals."""

from typing import Annotated, Self

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field, model_validator

from tickets import finding, reading, review
from tickets.domain.money import Amount
from tickets.domain.tickets import Body, Note, Reason
from tickets.reading import Page
from tickets.views import ApprovalView, TicketView
from tickets.web.access import Actor, Approver, Id, Limit, Reader, TheDesk, Word
from tickets.web.ticket_routes import Text

router = APIRouter(prefix="/v1")

Seen = Annotated[int | None, Query(description="409 unless the ticket still has this revision.")]


class Reply(Text):
    resolve: bool = False


class Release(BaseModel, extra="forbid"):
    instruction: Note | None = None


class Many(BaseModel, extra="forbid"):
    ids: list[finding.Word] = Field([], max_length=review.MAX_AT_ONCE)
    reason: Reason | None = None

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if bool(self.ids) == bool(self.reason):
            raise ValueError("give either ids or a reason")
        return self


class Released(BaseModel):
    released: list[str]


class NewType(BaseModel, extra="forbid"):
    type: finding.Word


class Decision(BaseModel, extra="forbid"):
    note: Note | None = None


class Consent(Decision):
    amount: Amount | None = None
    body: Body | None = None


@router.post("/tickets/{id}/forget-profile", status_code=204)
def forget_profile(id: Id, desk: TheDesk, who: Actor) -> None:
    """The agent is never again told of this customer's tickets so far. Nothing is erased."""
    review.forget_profile(desk, id, by=who.name)


@router.post("/tickets/{id}/claim")
def claim(
    id: Id, desk: TheDesk, who: Actor, revision: Seen = None, force: bool = False
) -> TicketView:
    """Keep other operators off the ticket. `force` takes it from whoever has it."""
    review.claim(desk, id, by=who.name, seen=revision, force=force)
    return reading.ticket(desk, id)


@router.post("/tickets/{id}/unclaim")
def unclaim(id: Id, desk: TheDesk, who: Actor, revision: Seen = None) -> TicketView:
    """Leave the ticket to others."""
    review.unclaim(desk, id, by=who.name, seen=revision)
    return reading.ticket(desk, id)


@router.post("/tickets/{id}/reply")
def reply(id: Id, given: Reply, desk: TheDesk, who: Actor, revision: Seen = None) -> TicketView:
    """Answer as an operator. The agent stays silent until the ticket is released or resolved."""
    review.reply(desk, id, given.body, by=who.name, seen=revision, close=given.resolve)
    return reading.ticket(desk, id)


@router.post("/tickets/{id}/notes")
def add_note(id: Id, text: Text, desk: TheDesk, who: Actor) -> TicketView:
    """Add a private note. It shows among the steps."""
    review.add_note(desk, id, text.body, by=who.name)
    return reading.ticket(desk, id)


@router.post("/tickets/{id}/resolve")
def resolve(id: Id, desk: TheDesk, who: Actor, revision: Seen = None) -> TicketView:
    """Close the ticket."""
    review.resolve(desk, id, by=who.name, seen=revision)
    return reading.ticket(desk, id)


@router.post("/tickets/{id}/type")
def change_type(
    id: Id, given: NewType, desk: TheDesk, who: Actor, revision: Seen = None
) -> TicketView:
    """Change the type, from the next run on."""
    review.change_type(desk, id, given.type, by=who.name, seen=revision)
    return reading.ticket(desk, id)


@router.post("/tickets/{id}/release")
def release(
    id: Id, desk: TheDesk, who: Actor, given: Release | None = None, revision: Seen = None
) -> TicketView:
    """Hand the ticket back to the agent."""
    review.release(desk, id, given.instruction if given else None, by=who.name, seen=revision)
    return reading.ticket(desk, id)


@router.post("/tickets/release")
def release_many(given: Many, desk: TheDesk, who: Actor) -> Released:
    """Hand back the tickets listed, or up to 1,000 that escalated for one reason."""
    ids = (
        finding.escalated_for(desk, given.reason, review.MAX_AT_ONCE) if given.reason else given.ids
    )
    return Released(released=review.release_many(desk, ids, by=who.name))


@router.get("/approvals")
def list_approvals(
    desk: TheDesk, _: Reader, limit: Limit = 50, cursor: Word = None
) -> Page[ApprovalView]:
    """What waits for an operator, drafts included, longest wait first."""
    return reading.approvals(desk, limit=limit, cursor=cursor)


@router.post("/approvals/{id}/approve")
def approve(id: Id, desk: TheDesk, who: Approver, given: Consent | None = None) -> TicketView:
    """`amount` lowers a refund, and `body` edits a draft."""
    details = given.model_dump() if given else {}
    ticket_id = review.decide(desk, id, approve=True, by=who.name, ceiling=who.ceiling, **details)
    return reading.ticket(desk, ticket_id)


@router.post("/approvals/{id}/reject")
def reject(id: Id, desk: TheDesk, who: Approver, given: Decision | None = None) -> TicketView:
    """The note is sent to the customer as the reason. A draft is discarded."""
    note = given.note if given else None
    return reading.ticket(desk, review.decide(desk, id, approve=False, by=who.name, note=note))
