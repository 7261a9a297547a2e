"""The journal of all tickets as one stream, in the order of its ids."""

from collections.abc import Collection, Iterator
from datetime import datetime
from time import sleep
from typing import get_args

from sqlmodel import col, func, select, text

from tickets.db.tables import Step, Ticket
from tickets.domain.errors import NotFound
from tickets.domain.steps import Kind
from tickets.queries.schemas import StepView
from tickets.state.desk import Desk

KINDS = get_args(Kind)

_PAGE = 200
_POLL_SECONDS = 0.05
_WRITERS = text(
    "SELECT virtualtransaction FROM pg_locks"
    " WHERE relation = 'steps'::regclass AND mode = 'RowExclusiveLock'"
    " AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"
)


class TicketStep(StepView):
    ticket_id: str


def steps(
    desk: Desk,
    *,
    after: int = 0,
    since: datetime | None = None,
    ticket_id: str | None = None,
    kinds: Collection[str] = (),
) -> Iterator[TicketStep]:
    """Up to the newest step at the start. No connection is held while the reader has a page."""
    query = select(Step).where(Step.id <= _settled(desk)).order_by(col(Step.id)).limit(_PAGE)
    if since:
        query = query.where(Step.created_at >= since)
    if kinds:
        # Adding nothing keeps it off the index of kinds, which would be sorted for every page.
        query = query.where((col(Step.kind) + "").in_(kinds))
    if ticket_id is not None:
        with desk.db.read() as session:
            if not ticket_id.isprintable() or session.get(Ticket, ticket_id) is None:
                raise NotFound(f"There is no ticket {ticket_id!r}.")
        query = query.where(Step.ticket_id == ticket_id)
    while True:
        with desk.db.read() as session:
            page = session.exec(query.where(Step.id > after)).all()
        yield from map(TicketStep.of, page)
        if len(page) < _PAGE:
            return
        after = page[-1].id


def _settled(desk: Desk) -> int:
    """The newest id, once no lower one can still appear: a reader who resumes would miss it.

    PostgreSQL gives ids out before they commit, so those who are writing steps now are waited for.
    """
    with desk.db.read() as session:
        newest = session.exec(select(func.max(Step.id))).one() or 0
        if desk.db.engine.name == "postgresql":
            writers = set(session.scalars(_WRITERS))
            while writers := writers and writers & set(session.scalars(_WRITERS)):
                sleep(_POLL_SECONDS)
    return newest
