"""The record of everything that happened to a ticket."""

from collections.abc import Callable, Sequence
from typing import Any
from weakref import WeakKeyDictionary

import structlog
from sqlalchemy import Engine, event, insert
from sqlmodel import Session, col, select, update

from tickets.db.database import after_commit
from tickets.db.tables import Step, Ticket
from tickets.domain.clock import now
from tickets.domain.errors import PermanentError
from tickets.domain.steps import Entry, ToolCall, WriteIntent

VERSION = 1

_TABLE = Step.metadata.tables["steps"]
# With RETURNING, SQLAlchemy sends any number of rows as one statement.
_INSERT = insert(_TABLE).returning(_TABLE.c.id)

log = structlog.get_logger()

watchers: WeakKeyDictionary[Engine, Callable[[Entry, Ticket], None]] = WeakKeyDictionary()
"""Who hears of each step that this process commits. By database, so a sandbox's go unheard."""


def record(session: Session, ticket: Ticket, entry: Entry) -> None:
    """Add a step to a locked ticket, and charge the ticket what the step cost."""
    row = {
        "ticket_id": ticket.id,
        "run_id": ticket.run_id,
        "position": entry.position,
        "version": VERSION,
        "kind": entry.kind,
        "name": entry.name,
        "data": entry.payload(),
        "created_at": now(),
        **entry.usage._asdict(),
    }
    session.info.setdefault("steps", []).append(row)
    if entry.usage.tokens:
        ticket.tokens += entry.usage.tokens
        ticket.cost += entry.usage.cost
        ticket.total_cost += entry.usage.cost
    if entry.position is not None and ticket.lease_losses:
        ticket.lease_losses = 0
    after_commit(session, lambda: _log(row))
    if watcher := watchers.get(session.get_bind().engine):
        after_commit(session, lambda: watcher(entry, ticket))


@event.listens_for(Session, "before_commit")
def flush(session: Session) -> None:
    """Insert the transaction's steps so far, all in one statement."""
    if rows := session.info.pop("steps", None):
        session.flush()
        session.connection().execute(_INSERT, rows)


def steps(session: Session, ticket_id: str) -> Sequence[Step]:
    return _find(session, ticket_id=ticket_id)


def has(session: Session, run_id: str | None, **columns: str) -> bool:
    return bool(_find(session, run_id=run_id, **columns))


def of_run(session: Session, run_id: str) -> Sequence[Step]:
    found = _find(session, run_id=run_id)
    if any(step.version > VERSION for step in found):
        raise PermanentError("this run was journalled by a newer deskhand")
    return found


def writes(found: Sequence[Step]) -> list[tuple[WriteIntent, bool]]:
    """The writes that tools have begun on a ticket, and whether each is known to have been done."""
    calls = (step for step in found if step.kind == "tool")
    outcomes = {(s.run_id, f"{s.position}.sending"): ToolCall.of(s).outcome for s in calls}
    return [
        (WriteIntent.of(step), outcome == "ok")
        for step in found
        if step.kind == "sending" and step.position
        if (outcome := outcomes.get((step.run_id, step.position))) != "refused"
    ]


def restart(found: Sequence[Step]) -> Step | None:
    """The restart of a stuck run, if there was one since the last reply or hand-over."""
    ends = (step for step in reversed(found) if step.kind in ("restart", "reply", "escalation"))
    last = next(ends, None)
    return last if last and last.kind == "restart" else None


def retract(session: Session, ticket: Ticket, position: str) -> None:
    """Keep a stored step of the open run on record, but out of replay."""
    its = update(Step).filter_by(run_id=ticket.run_id, position=position)
    session.exec(its.values(position=None))


def _find(session: Session, **columns: str | None) -> Sequence[Step]:
    flush(session)
    return session.exec(select(Step).filter_by(**columns).order_by(col(Step.id))).all()


def _log(row: dict[str, Any]) -> None:
    log.info(
        "step",
        **{key: row[key] for key in ("ticket_id", "run_id", "kind")},
        **{"tool" if row["kind"] == "tool" else "name": row["name"]},
        **{k: row["data"][k] for k in ("arguments", "result", "outcome") if k in row["data"]},
        **{key: row[key] for key in ("latency_ms", "input_tokens", "output_tokens")},
    )
