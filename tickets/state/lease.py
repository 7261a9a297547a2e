"""A worker's exclusive, expiring hold on a ticket."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import TypeVar

from sqlmodel import Session

from tickets.db.tables import Step, Ticket
from tickets.domain.clock import new_id, now
from tickets.domain.errors import DatabaseDown
from tickets.domain.tickets import ACTIVE, Status
from tickets.state import journal, lifecycle
from tickets.state.desk import Desk

T = TypeVar("T")


class LeaseLost(Exception):
    """The ticket is no longer this worker's. It must store nothing more."""


class Lease:
    def __init__(self, desk: Desk, ticket: Ticket) -> None:
        self.desk = desk
        self.ticket = ticket
        """The ticket as this worker last saw it."""
        self._token = ticket.lease

    async def write(self, work: Callable[[Session, Ticket], T]) -> T:
        """Run one transaction on the locked ticket, if the lease still holds."""

        def fenced(session: Session) -> tuple[Ticket, T]:
            ticket = lifecycle.locked(session, self.ticket.id)
            self._check(ticket)
            return ticket, work(session, ticket)

        self.ticket, result = await self.desk.db.transact(fenced)
        return result

    async def append(self, step: Step, *, unpaid: bool = False) -> None:
        """Journal a step, if the lease still holds. `unpaid` is for `Ticket.unpaid`."""
        append = partial(journal.append, ticket=self.ticket, step=step, unpaid=unpaid)
        current = await self.desk.db.transact_single(append)
        if current is None:
            raise LeaseLost
        vars(self.ticket).update(current)

    async def read(self, work: Callable[[Session, Ticket], T]) -> T:
        """No lock is taken and no lease is checked. A write must follow before any effect."""
        ticket = self.ticket
        return await self.desk.db.look(lambda session: work(session, ticket))

    def check(self) -> None:
        """Call just before an effect: the process may have been frozen since its last write."""
        self._check(self.ticket)

    @asynccontextmanager
    async def renewed(self) -> AsyncIterator[None]:
        heartbeat = asyncio.create_task(self._renew())
        try:
            yield
        finally:
            heartbeat.cancel()

    def _check(self, ticket: Ticket) -> None:
        if ticket.lease != self._token or not ticket.due_at or ticket.due_at <= now():
            raise LeaseLost

    async def _renew(self) -> None:
        seconds = self.desk.settings.worker.lease_seconds
        with suppress(LeaseLost):
            while True:
                await asyncio.sleep(seconds / 4)
                with suppress(DatabaseDown):
                    await self.write(lambda _, ticket: lifecycle.schedule(ticket, seconds))


def take(session: Session, desk: Desk, ticket_id: str) -> Lease | None:
    """Take a ticket if it is due. A repeated or early message gets nothing."""
    ticket = lifecycle.locked(session, ticket_id)
    if ticket.status not in ACTIVE or (ticket.due_at and ticket.due_at > now()):
        return None
    if ticket.status == Status.RUNNING:
        ticket.lease_losses += 1
        journal.record(session, ticket, "failure", "lease", {"error": "The worker stopped."})
    lifecycle.move(session, desk, ticket, Status.RUNNING, desk.settings.worker.lease_seconds)
    ticket.lease = new_id()
    return Lease(desk, ticket)
