"""The record of everything that happened to a ticket."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any
from weakref import WeakKeyDictionary

import structlog
from pydantic_core import to_jsonable_python
from sqlalchemy import Boolean, Engine, bindparam, case, insert, update
from sqlalchemy.orm import class_mapper
from sqlmodel import Session, col, select

from tickets.db.database import after_commit
from tickets.db.prepared import Lookup
from tickets.db.tables import Step, Ticket
from tickets.domain.clock import now
from tickets.domain.errors import PermanentError

VERSION = 1

_STEPS = Lookup(select(Step).filter_by(ticket_id=bindparam("id")).order_by(col(Step.id)))
_TICKETS, _TABLE = (Step.metadata.tables[name] for name in ("tickets", "steps"))
_CHARGE = (
    update(_TICKETS)
    .filter_by(id=bindparam("ticket"), lease=bindparam("token"))
    .where(_TICKETS.c.due_at > bindparam("now"))
    .values(
        tokens=_TICKETS.c.tokens + bindparam("spent"),
        cost=_TICKETS.c.cost + bindparam("price"),
        total_cost=_TICKETS.c.total_cost + bindparam("price"),
        lease_losses=case((bindparam("kept", type_=Boolean), _TICKETS.c.lease_losses), else_=0),
        unpaid=_TICKETS.c.unpaid | bindparam("owes", type_=Boolean),
    )
    .returning(_TICKETS)
)
_COLUMNS = {c.name: bindparam(f"step_{c.name}", type_=c.type) for c in _TABLE.c if c.name != "id"}
_INSERT = insert(_TABLE).values(_COLUMNS).inline()
_CHARGED = _CHARGE.cte("charged")
_IF_CHARGED = select(*_COLUMNS.values()).select_from(_CHARGED)
_BOTH = _CHARGED.select().add_cte(insert(_TABLE).from_select(list(_COLUMNS), _IF_CHARGED).cte())
_BLANK_STEP = class_mapper(Step).class_manager.new_instance

log = structlog.get_logger()

watchers: WeakKeyDictionary[Engine, Callable[[Step, Ticket], None]] = WeakKeyDictionary()
"""Who hears of each step that this process commits. By database, so a sandbox's go unheard."""


def new_step(
    ticket: Ticket,
    kind: str,
    name: str,
    data: dict[str, Any] | None = None,
    *,
    position: str | None = None,
    latency_ms: int = 0,
    tokens: tuple[int, int] = (0, 0),
    cost: Decimal = Decimal(0),
) -> Step:
    """With a position it belongs to the open run, and a resumed run replays it."""
    # SQLModel's constructor takes ten times as long, and validates nothing on a table.
    step: Step = _BLANK_STEP()
    vars(step).update(
        ticket_id=ticket.id,
        run_id=ticket.run_id,
        position=position,
        version=VERSION,
        kind=kind,
        name=name,
        data=to_jsonable_python(data or {}),
        latency_ms=latency_ms,
        input_tokens=tokens[0],
        output_tokens=tokens[1],
        cost=cost,
        created_at=now(),
    )
    return step


def record(
    session: Session,
    ticket: Ticket,
    kind: str,
    name: str,
    data: dict[str, Any] | None = None,
    **details: Any,
) -> Step:
    """Add a step to a locked ticket. The arguments are those of `new_step`."""
    session.add(step := new_step(ticket, kind, name, data, **details))
    if spent := step.input_tokens + step.output_tokens:
        ticket.tokens += spent
        ticket.cost += step.cost
        ticket.total_cost += step.cost
    if step.position is not None:
        ticket.lease_losses = 0
    _announce(session, ticket, step)
    return step


def append(session: Session, ticket: Ticket, step: Step, *, unpaid: bool) -> dict[str, Any] | None:
    """`record` for a run's turns and calls, which are most of all writes, in a single statement.

    `ticket` is the worker's copy. Returns its present columns, or None if its lease is lost.
    """
    connection = session.connection()
    charge = {
        "ticket": ticket.id,
        "token": ticket.lease,
        "now": now(),
        "spent": step.input_tokens + step.output_tokens,
        "price": step.cost,
        "kept": step.position is None,
        "owes": unpaid,
    }
    values = {bound.key: getattr(step, name) for name, bound in _COLUMNS.items()}
    if connection.dialect.name == "postgresql":
        current = connection.execute(_BOTH, charge | values).mappings().first()
    elif current := connection.execute(_CHARGE, charge).mappings().first():
        connection.execute(_INSERT, values)  # SQLite cannot write within a WITH.
    if current is None:
        return None
    _announce(session, ticket, step)
    return dict(current)


def steps(session: Session, ticket_id: str) -> Sequence[Step]:
    return _STEPS.all(session, id=ticket_id)


def has(session: Session, run_id: str, position: str) -> bool:
    query = select(Step.id).filter_by(run_id=run_id, position=position)
    return session.exec(query).first() is not None


def replayable(session: Session, run_id: str) -> dict[str, Step]:
    found = session.exec(select(Step).where(Step.run_id == run_id)).all()
    if any(step.version > VERSION for step in found):
        raise PermanentError("this run was journalled by a newer deskhand")
    return {step.position: step for step in found if step.position is not None}


def writes(found: Sequence[Step]) -> list[tuple[Step, bool]]:
    """The writes that tools have begun on a ticket, and whether each is known to have been done."""
    outcomes = {(s.run_id, f"{s.position}.sending"): s.data.get("outcome") for s in found}
    return [
        (step, outcome == "ok")
        for step in found
        if step.kind == "sending" and step.position
        if (outcome := outcomes.get((step.run_id, step.position))) != "refused"
    ]


def restart(found: Sequence[Step]) -> Step | None:
    """The restart of a stuck run, if there was one since the last reply or hand-over."""
    ends = (step for step in reversed(found) if step.kind in ("restart", "reply", "escalation"))
    last = next(ends, None)
    return last if last and last.kind == "restart" else None


def retract(session: Session, step: Step) -> None:
    """Keep a step on record, but out of replay."""
    session.get_one(Step, step.id).position = None


def _announce(session: Session, ticket: Ticket, step: Step) -> None:
    after_commit(session, lambda: _log(step))
    if watcher := watchers.get(session.get_bind().engine):
        after_commit(session, lambda: watcher(step, ticket))


def _log(step: Step) -> None:
    log.info(
        "step",
        ticket_id=step.ticket_id,
        run_id=step.run_id,
        kind=step.kind,
        **{"tool" if step.kind == "tool" else "name": step.name},
        **{key: step.data[key] for key in ("arguments", "result", "outcome") if key in step.data},
        latency_ms=step.latency_ms,
        input_tokens=step.input_tokens,
        output_tokens=step.output_tokens,
    )
