"""Whether the database would store a ticket."""

import threading
from functools import lru_cache
from time import monotonic

from sqlmodel import select

from tickets.db.database import Database
from tickets.db.tables import Message, Ticket
from tickets.domain.errors import DatabaseDown
from tickets.domain.tickets import Status

_SECONDS_BETWEEN_WRITES = 5
_one_at_a_time = threading.Lock()


def check(database: Database) -> None:
    """Raises `DatabaseDown`. Anybody may ask, so callers share one trial write for a while."""
    with database.read() as session:
        session.exec(select(Ticket.id).limit(1)).first()
    with _one_at_a_time:
        refusal = _try_to_write(database, period=monotonic() // _SECONDS_BETWEEN_WRITES)
    if refusal is not None:
        raise DatabaseDown(refusal)


@lru_cache(maxsize=1)
def _try_to_write(database: Database, *, period: float) -> str | None:
    """Store a ticket and delete it in one transaction, so that nobody sees it.

    A full disk may still take a smaller write, and a rollback would never reach the disk.
    """
    ticket = Ticket(source="probe", status=Status.IGNORED, verified=False, language="en")
    rows = (ticket, Message(ticket_id=ticket.id, author="customer", body="probe"))
    try:
        with database.write() as session:
            for row in rows:
                session.add(row)
                session.flush()
            for row in reversed(rows):
                session.delete(row)
                session.flush()
    except DatabaseDown as error:
        return str(error)
    return None
