"""/v1/refunds."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel

from tickets import reading
from tickets.domain.money import Amount
from tickets.domain.refunds import RefundStatus
from tickets.domain.tickets import Note
from tickets.reading import Page
from tickets.refunds import operate
from tickets.views import RefundView
from tickets.web.access import Blank, Caller, Id, Limit, TheDesk, Word

router = APIRouter(prefix="/v1/refunds")


class Settlement(BaseModel, extra="forbid"):
    paid: bool
    amount: Amount | None = None
    note: Note | None = None


class Pause(BaseModel):
    paused: bool


@router.get("")
def list_refunds(
    desk: TheDesk,
    status: Annotated[RefundStatus | None, Blank] = None,
    limit: Limit = 50,
    cursor: Word = None,
) -> Page[RefundView]:
    return reading.refunds(desk, status=status, limit=limit, cursor=cursor)


@router.get("/pause")
def read_pause(desk: TheDesk) -> Pause:
    return Pause(paused=reading.refunds_paused(desk))


@router.post("/pause")
def pause(desk: TheDesk, by: Caller) -> Pause:
    """Send every refund to an operator, from now on and on every worker."""
    operate.set_paused(desk, True, by=by)
    return Pause(paused=True)


@router.post("/resume")
def resume(desk: TheDesk, by: Caller) -> Pause:
    operate.set_paused(desk, False, by=by)
    return Pause(paused=False)


@router.post("/{id}/settle")
def settle(id: Id, given: Settlement, desk: TheDesk, by: Caller) -> RefundView:
    """Say whether a refund that is `to_pay`, `unknown` or `awaiting_return` was paid."""
    return RefundView.of(operate.settle(desk, id, by=by, **given.model_dump()))


@router.post("/{id}/received")
def receive_return(id: Id, desk: TheDesk, by: Caller) -> RefundView:
    """The returned goods have arrived, so the refund is paid."""
    return RefundView.of(operate.receive_return(desk, id, by=by))
