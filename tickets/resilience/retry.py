"""The one retry policy, for models, shops and tools."""

import asyncio
import random
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import TypeVar

from tickets.domain.errors import (
    BreakerOpen,
    Busy,
    ModelUnusable,
    PermanentError,
    Refusal,
    TransientError,
)
from tickets.domain.steps import Failure, Usage
from tickets.domain.tickets import Reason
from tickets.resilience.breaker import Breakers
from tickets.state import journal
from tickets.state.lease import Lease
from tickets.state.run_outcomes import Escalate, Later, Park, Superseded

T = TypeVar("T")

# A longer Retry-After is waited for in the queue, not in a worker.
_LONGEST_SLEEP_SECONDS = 30
# A busy model is waited for in the worker, so that the backlog stays in the queue. The limit is for
# a request that it will never take, such as one larger than its tokens a minute.
_PATIENCE_SECONDS, _SHORTEST_PAUSE = 300, 0.2


def milliseconds_since(start: float) -> int:
    return round((time.monotonic() - start) * 1000)


@dataclass
class Caller:
    """Makes the outside calls of one run, within the run's time."""

    lease: Lease
    breakers: Breakers
    timeout_seconds: float

    def __post_init__(self) -> None:
        self.restart_clock()

    def restart_clock(self) -> None:
        self._deadline = time.monotonic() + self.timeout_seconds

    def extend(self, seconds: float) -> None:
        """Waiting for a turn at a model is not the run's own time."""
        self._deadline += seconds

    async def call(
        self,
        dependency: str,
        attempt: Callable[[], Awaitable[T]],
        *,
        doubt: Reason | None = None,
        spare: bool = False,
    ) -> T:
        """Try until it works. Raises `Later` when the delays run out, `Escalate` if it cannot.

        With a `spare` to turn to, an open breaker is not waited for, and a model that cannot be
        used counts as down.
        """
        down = (
            Reason.MODEL_UNAVAILABLE if dependency.startswith("model") else Reason.TOOL_UNAVAILABLE
        )
        schedule = self.lease.desk.settings.retries.delays_seconds
        delays, pauses, patience = iter(schedule), iter(schedule), float(_PATIENCE_SECONDS)
        while True:
            start = time.monotonic()
            try:
                async with self.breakers.guard(dependency, doubt):
                    try:
                        return await attempt()
                    except (Refusal, Park, Superseded) as answered:
                        stop = answered  # The dependency worked, and its breaker must count that.
                raise stop
            except PermanentError as error:
                detail = await self._record(dependency, error, start)
                if isinstance(error, ModelUnusable):
                    detail = f"{detail} {error.advice}"
                    if spare:
                        raise Later(down, detail) from None
                raise Escalate(Reason.ERROR, detail) from None
            except TransientError as error:
                detail = await self._record(dependency, error, start)
                if spare and isinstance(error, BreakerOpen):
                    raise Later(down, detail) from None
                asked, jitter = error.retry_after or 0, random.uniform(1, 1.25)
                if isinstance(error, Busy) and asked < patience and not spare:
                    pause = next(pauses, max(schedule, default=0))
                    wait = max(asked, pause, _SHORTEST_PAUSE) * jitter
                    patience -= wait
                    self.extend(wait)
                else:
                    delay = next(delays, None)
                    wait = max(asked, (delay or 0) * jitter)
                    if delay is None or asked > _LONGEST_SLEEP_SECONDS or wait >= self._left():
                        raise Later(down, detail, asked) from None
            await asyncio.sleep(wait)

    def check_time(self) -> None:
        if self._left() <= 0:
            raise self._timed_out()

    @asynccontextmanager
    async def in_time(self) -> AsyncIterator[None]:
        """Cancel what is inside when the run's time is up. Never put a write inside."""
        self.check_time()
        try:
            async with asyncio.timeout(self._left()) as timer:
                yield
        except TimeoutError:
            if timer.expired():
                raise self._timed_out() from None
            raise

    def _left(self) -> float:
        return self._deadline - time.monotonic()

    def _timed_out(self) -> Escalate:
        return Escalate(Reason.TIMEOUT, f"The run took over {self.timeout_seconds:g} s.")

    async def _record(self, dependency: str, error: Exception, start: float) -> str:
        cause = self.lease.desk.config.redact(str(error) or type(error).__name__)
        failure = Failure(name=dependency, error=cause, usage=Usage(milliseconds_since(start)))
        await self.lease.write(lambda session, ticket: journal.record(session, ticket, failure))
        return f"{dependency} failed: {cause}"
