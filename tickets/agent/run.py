"""One run in progress: its journal so far, and what has been learned from it."""

from dataclasses import dataclass, field
from typing import Any

from tickets.agent.prompt.build import Briefing
from tickets.agent.stuck import Progress
from tickets.db.tables import Step
from tickets.resilience.retry import Caller
from tickets.services import Services
from tickets.state import journal
from tickets.state.lease import Lease

START = "0"


@dataclass
class Run:
    services: Services
    lease: Lease
    steps: dict[str, Step]
    """By position: `0` is the briefing, `2` the second model turn, `2.1` that turn's first call."""
    progress: Progress = field(default_factory=Progress)

    def __post_init__(self) -> None:
        self.briefing = Briefing.model_validate(self.steps[START].data)
        self.caller = Caller(self.lease, self.services.breakers, self.briefing.timeout_seconds)

    async def record(
        self,
        position: str | None,
        kind: str,
        name: str,
        data: dict[str, Any],
        *,
        unpaid: bool = False,
        **measures: Any,
    ) -> Step:
        """Journal a step. `unpaid` says that it proposed a refund which will not be paid."""
        step = journal.new_step(self.lease.ticket, kind, name, data, position=position, **measures)
        await self.lease.append(step, unpaid=unpaid)
        if position:
            self.steps[position] = step
        return step
