"""Waiting until deskhand has nothing more to do on a list of tickets."""

import time
from collections.abc import Iterator, Sequence
from itertools import islice

from tickets.cli.display import err, progress_bar
from tickets.domain.errors import DatabaseDown
from tickets.domain.tickets import ACTIVE, Status
from tickets.queries import lists
from tickets.queries.schemas import TicketView
from tickets.state.desk import Desk

_CHUNK = 500
_POLL_SECONDS = 0.1
_HINT_AFTER_SECONDS = 15
_HINTS = {
    Status.QUEUED: "No worker has taken a ticket yet. Is `deskhand worker` running?",
    Status.RETRYING: "A service is failing, so some tickets wait to be retried. "
    "Ctrl-C is safe: the same command carries on from here.",
}


def wait_for(desk: Desk, ids: Sequence[str]) -> None:
    pending, hints, started = dict.fromkeys(ids), dict(_HINTS), time.monotonic()
    total = len(pending)
    with progress_bar() as progress:
        bar = progress.add_task("Working", total=total)
        while pending:
            # Tickets finish roughly in order, so a poll costs the same for any length of file.
            try:
                statuses = lists.statuses(desk, list(islice(pending, _CHUNK)))
            except DatabaseDown:
                statuses = {}
            for ticket_id, status in statuses.items():
                if status not in ACTIVE:
                    del pending[ticket_id]
            progress.update(bar, completed=total - len(pending))
            seen = set(statuses.values())
            unstarted = seen == {Status.QUEUED} and len(pending) == total
            overdue = time.monotonic() > started + _HINT_AFTER_SECONDS
            if unstarted and overdue and Status.QUEUED in hints:
                err.print(hints.pop(Status.QUEUED))
            if Status.RETRYING in seen and Status.RETRYING in hints:
                err.print(hints.pop(Status.RETRYING))
            if seen & ACTIVE or not seen:
                time.sleep(_POLL_SECONDS)


def views(desk: Desk, ids: Sequence[str]) -> Iterator[TicketView]:
    for start in range(0, len(ids), _CHUNK):
        yield from lists.tickets_by_id(desk, ids[start : start + _CHUNK])
