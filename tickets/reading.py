"""Reading what is stored. Lists are paged by key, so a page costs the same at any depth."""

from collections.abc import Sequence
from typing import Any, Generic, TypeVar

from pydantic import BaseModel
from sqlalchemy import tuple_
from sqlmodel import Session, col, select
from sqlmodel.sql.expression import SelectOfScalar

from tickets import journal, ledger
from tickets.db.tables import Approval, Refund, Ticket
from tickets.desk import Desk
from tickets.domain.errors import InputError, NotFound
from tickets.views import ApprovalView, RefundView, StepView, TicketView, ticket_views

T = TypeVar("T")
Row = TypeVar("Row", Ticket, Approval, Refund)


class Page(BaseModel, Generic[T]):
    items: list[T]
    next_cursor: str | None = None


def ticket(desk: Desk, ticket_id: str) -> TicketView:
    with desk.db.read() as session:
        return ticket_views(session, [_ticket(session, ticket_id)])[0]


def tickets_by_id(desk: Desk, ids: Sequence[str]) -> list[TicketView]:
    with desk.db.read() as session:
        found = {t.id: t for t in session.exec(select(Ticket).where(col(Ticket.id).in_(ids)))}
        return ticket_views(session, [found[ticket_id] for ticket_id in ids])


def statuses(desk: Desk, ids: Sequence[str]) -> dict[str, str]:
    with desk.db.read() as session:
        query = select(Ticket.id, Ticket.status).where(col(Ticket.id).in_(ids))
        return dict(session.exec(query).all())


def steps(desk: Desk, ticket_id: str) -> Page[StepView]:
    with desk.db.read() as session:
        found = journal.steps(session, _ticket(session, ticket_id).id)
        return Page(items=[StepView.of(step) for step in found])


def tickets(
    desk: Desk, *, status: str | None, type: str | None, limit: int, cursor: str | None
) -> Page[TicketView]:
    """Urgent tickets first, then the newest."""
    query = select(Ticket).order_by(col(Ticket.urgent).desc(), col(Ticket.id).desc())
    query = query.filter_by(**_given(status=status, type=type))
    with desk.db.read() as session:
        if cursor:
            # The cursor carries the flag, which an operator may clear between two pages.
            last = _at(session, Ticket, cursor.removeprefix("u"))
            place = (cursor.startswith("u"), last.id)
            query = query.where(tuple_(col(Ticket.urgent), col(Ticket.id)) < place)
        rows, more = _rows(session, query, limit)
        following = ("u" if rows[-1].urgent else "") + rows[-1].id if more else None
        return Page(items=ticket_views(session, rows), next_cursor=following)


def approvals(desk: Desk, *, limit: int, cursor: str | None) -> Page[ApprovalView]:
    """What waits for an operator, longest wait first."""
    order = (col(Approval.queued_at), col(Approval.id))
    query = select(Approval).filter_by(status="pending", approver="operator").order_by(*order)
    with desk.db.read() as session:
        if cursor:
            query = query.where(tuple_(*order) > (_at(session, Approval, cursor).queued_at, cursor))
        rows, more = _rows(session, query, limit)
        following = rows[-1].id if more else None
        return Page(items=[ApprovalView.of(row) for row in rows], next_cursor=following)


def refunds(desk: Desk, *, status: str | None, limit: int, cursor: str | None) -> Page[RefundView]:
    """The ledger, by id, which is by the start of each refund's run."""
    query = select(Refund).filter_by(**_given(status=status)).order_by(col(Refund.id))
    with desk.db.read() as session:
        rows, more = _rows(session, query.where(Refund.id > (cursor or "")), limit)
        following = rows[-1].id if more else None
        return Page(items=[RefundView.of(row) for row in rows], next_cursor=following)


def refunds_paused(desk: Desk) -> bool:
    with desk.db.read() as session:
        return ledger.paused(session)


def _ticket(session: Session, ticket_id: str) -> Ticket:
    if found := session.get(Ticket, ticket_id):
        return found
    raise NotFound(f"There is no ticket {ticket_id}.")


def _at(session: Session, table: type[Row], cursor: str) -> Row:
    if row := session.get(table, cursor):
        return row
    raise InputError("cursor: is not one that this list gave out.")


def _rows(session: Session, query: SelectOfScalar[Row], limit: int) -> tuple[Sequence[Row], bool]:
    rows = session.exec(query.limit(limit + 1)).all()
    return rows[:limit], len(rows) > limit


def _given(**filters: Any) -> dict[str, Any]:
    return {name: value for name, value in filters.items() if value}
