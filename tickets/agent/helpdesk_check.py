"""Hearing the helpdesk's news before money moves, since a webhook may be late or lost."""

import asyncio

from sqlmodel import select

from tickets.agent.run import Run
from tickets.db.tables import Conversation
from tickets.helpdesk_sync import sync

_PAUSE_SECONDS = 0.1


async def reread(run: Run) -> None:
    """Raises `LeaseLost` if a person has stepped in, or a `Stop` if it cannot be read."""
    services, ticket = run.services, run.lease.ticket
    if not (name := ticket.helpdesk):
        return
    await run.lease.flush()  # A person who has stepped in ends the lease.
    query = select(Conversation.id).filter_by(ticket_id=ticket.id)
    id = await run.lease.read(lambda session, _: session.exec(query).first())
    if id is None:  # A replay has the ticket alone.
        return

    async def attempt() -> None:
        while not (taken := await services.desk.db.transact(sync.take_one, services.desk, id)):
            run.caller.check_time()
            await asyncio.sleep(_PAUSE_SECONDS)
        await sync.Sync(services.desk, services.helpdesks.get(name), taken).refresh()

    await run.caller.call(f"helpdesk:{name}", attempt)
    await run.lease.write(lambda *_: None)  # For the ticket as the news has left it.
