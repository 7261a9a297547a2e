"""The chores that every worker does in the background. Any number may run at once."""

import asyncio
from collections.abc import Awaitable, Callable

import structlog

from tickets import outbox, sweeping
from tickets.domain.errors import DatabaseDown
from tickets.refunds import tend
from tickets.services import Services

_REFUNDS_AT_ONCE = 10
# A busy worker re-sends only one ticket a time: most that look overdue are just in the queue.
_LEAST_TICKETS = 1

log = structlog.get_logger()


async def sweep_forever(services: Services, free_slots: Callable[[], int]) -> None:
    desk = services.desk
    seconds = min(1, desk.settings.worker.lease_seconds / 5)

    async def tickets() -> None:
        await desk.db.transact(sweeping.wake_overdue, desk, max(free_slots(), _LEAST_TICKETS))

    async def repeat(chore: Callable[[], Awaitable[None]]) -> None:
        while True:
            try:
                await chore()
            except DatabaseDown as error:
                log.warning("database_unreachable", error=str(error))
            except Exception:
                log.exception("sweep_failed")
            await asyncio.sleep(seconds)

    await asyncio.gather(
        repeat(tickets),
        repeat(lambda: desk.db.transact(sweeping.ring_timers, desk)),
        repeat(lambda: expire_approvals(services)),
        repeat(lambda: tend_refunds(services)),
        repeat(lambda: outbox.deliver(desk, services.http)),
    )


async def expire_approvals(services: Services) -> None:
    desk = services.desk
    for approval in await desk.db.transact(sweeping.overdue_approvals, desk):
        await desk.db.transact(sweeping.expire, desk, approval)


async def tend_refunds(services: Services) -> None:
    due = await services.desk.db.transact(tend.due, _REFUNDS_AT_ONCE)
    work = asyncio.gather(*(tend.tend(services, refund_id) for refund_id in due))
    try:
        await asyncio.shield(work)
    except asyncio.CancelledError:
        await work  # A shutdown waits for a payment in flight.
        raise
