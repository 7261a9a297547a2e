"""A model's `max_concurrent`, shared by all workers through the database."""

import asyncio
import random
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from sqlmodel import Session, col, delete, func, select

from tickets.db.database import lock
from tickets.db.tables import Slot
from tickets.domain.clock import after, new_id, now
from tickets.state.desk import Desk

_POLL_SECONDS = 0.05
# A dead worker's slot comes free this long after its call would have timed out.
_GRACE_SECONDS = 5


class Slots:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._lines: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    @asynccontextmanager
    async def held(self, model: str) -> AsyncIterator[None]:
        """Wait for a slot. Only the first in a worker's line asks the database."""
        if self._desk.config.models[model].max_concurrent is None:
            yield
            return
        async with self._lines[model]:
            while not (slot := await self._desk.db.transact(self._take, model)):  # noqa: ASYNC110
                await asyncio.sleep(_POLL_SECONDS * random.uniform(0.5, 1.5))
        try:
            yield
        finally:
            await self._desk.db.transact(_free, slot)

    def _take(self, session: Session, model: str) -> str | None:
        config = self._desk.config.models[model]
        lock(session, f"slots {model}")
        session.exec(delete(Slot).filter_by(model=model).where(col(Slot.until) <= now()))
        taken = session.exec(select(func.count()).where(Slot.model == model)).one()
        if taken >= (config.max_concurrent or 0):
            return None
        slot = Slot(id=new_id(), model=model, until=after(config.timeout_seconds + _GRACE_SECONDS))
        session.add(slot)
        return slot.id


def _free(session: Session, slot: str) -> None:
    session.exec(delete(Slot).filter_by(id=slot))
