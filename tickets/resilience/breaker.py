"""A circuit breaker per dependency, shared by all workers through the database."""

import time
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from sqlmodel import Session, col, select

from tickets.db.database import lock
from tickets.db.tables import Breaker
from tickets.domain.clock import after, now
from tickets.domain.errors import BreakerOpen, Busy, RateLimited, TransientError
from tickets.domain.tickets import Reason
from tickets.state import alerts
from tickets.state.desk import Desk
from tickets.state.run_outcomes import Escalate

_WINDOW_SECONDS = 60
_REPORT_SECONDS = 5
_OPEN = select(Breaker.dependency).where(col(Breaker.open_until).is_not(None))


class Breakers:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._unreported: Counter[str] = Counter()
        self._report_at = 0.0
        self._closed: set[str] = set()
        """A call to one of these does not wait for the database."""

    @asynccontextmanager
    async def guard(self, dependency: str, doubt: Reason | None = None) -> AsyncIterator[None]:
        """Count the call inside. While the breaker is open, fail in its place.

        An escalation for `doubt`, a write whose outcome is unknown, is a failure too. A model's
        rate limit is none while it still lets calls through, and is raised as `Busy`.
        """
        probe = await self._admit(dependency)
        try:
            yield
        except (TransientError, Escalate) as error:
            if isinstance(error, Escalate) and error.reason != doubt:
                raise
            worked = self._unreported.pop(dependency, 0)
            limited = isinstance(error, RateLimited) and dependency.startswith("model:")
            counted = await self._desk.db.transact(self._failed, dependency, worked, limited)
            self._closed.discard(dependency)
            if not counted and isinstance(error, RateLimited):
                raise Busy(str(error), retry_after=error.retry_after) from None
            raise
        if probe:
            await self._desk.db.transact(self._close, dependency)
        else:
            self._unreported[dependency] += 1

    async def sync(self) -> None:
        """For the sweeper: learn which other workers have opened, and report what has worked."""
        opened = await self._desk.db.look(lambda session: session.exec(_OPEN).all())
        self._closed.difference_update(opened)
        if time.monotonic() >= self._report_at:
            self._report_at = time.monotonic() + _REPORT_SECONDS
            for dependency in list(self._unreported):
                await self._desk.db.transact(
                    _count, dependency, self._unreported.pop(dependency, 0)
                )

    async def _admit(self, dependency: str) -> bool:
        if dependency in self._closed:
            return False
        worked = self._unreported.pop(dependency, 0)
        state = await self._desk.db.transact(self._state, dependency, worked)
        if state == "closed":
            self._closed.add(dependency)
        if state == "open":
            raise BreakerOpen("its circuit breaker is open")
        return state == "probe"

    def _state(self, session: Session, dependency: str, worked: int) -> str:
        breaker = _count(session, dependency, worked)
        if breaker.open_until is None:
            return "closed"
        if breaker.open_until > now():
            return "open"
        # One call tries the dependency; the rest stay out until it works.
        breaker.open_until = after(self._desk.settings.breaker.cooldown_seconds)
        return "probe"

    def _failed(self, session: Session, dependency: str, worked: int, limited: bool) -> bool:
        """Whether it counted."""
        config, later = self._desk.settings.breaker, self._desk.settings.retries.later_seconds
        breaker = _count(session, dependency, worked)
        lately = time.time() - min((_WINDOW_SECONDS, *later[:1]))
        if limited and any(ok and at + 1 > lately for at, ok, _ in breaker.recent):
            return False
        _add(breaker, 0, 1)
        _, worked, failed = map(sum, zip(*breaker.recent, strict=True))
        if breaker.open_until is None and failed >= config.failures and failed > worked:
            breaker.open_until = after(config.cooldown_seconds)
            text = (
                f"The circuit breaker for {dependency} is open: "
                f"{failed} of {failed + worked} calls failed in the last minute."
            )
            alerts.alert(session, self._desk, text)
        return True

    def _close(self, session: Session, dependency: str) -> None:
        breaker = _count(session, dependency, 0)
        if breaker.open_until:
            breaker.open_until, breaker.recent = None, []
            alerts.alert(session, self._desk, f"{dependency} works again: its breaker is closed.")


def _count(session: Session, dependency: str, worked: int) -> Breaker:
    lock(session, f"breaker {dependency}")
    breaker = session.get(Breaker, dependency) or Breaker(dependency=dependency)
    session.add(breaker)
    if worked:
        _add(breaker, worked, 0)
    return breaker


def _add(breaker: Breaker, worked: int, failed: int) -> None:
    second = int(time.time())
    recent = {at: (ok, bad) for at, ok, bad in breaker.recent if at > second - _WINDOW_SECONDS}
    ok, bad = recent.get(second, (0, 0))
    recent[second] = (ok + worked, bad + failed)
    breaker.recent = [[at, *counts] for at, counts in recent.items()]
