"""Finding what nobody is working on: lost messages, dead workers and forgotten approvals."""

from collections.abc import Sequence

from sqlmodel import Session, col, select

from tickets import approvals, handover, lifecycle
from tickets.db.database import after_commit
from tickets.db.tables import Approval, Ticket
from tickets.desk import Desk
from tickets.domain.clock import after, now
from tickets.domain.tickets import Reason
from tickets.stops import Escalate

_BATCH = 20


def wake_overdue(session: Session, desk: Desk, limit: int) -> None:
    """Send another message for up to `limit` overdue tickets. A needless one does no harm."""
    query = select(Ticket).where(col(Ticket.sweep_at) <= now()).order_by(col(Ticket.sweep_at))
    tickets = session.exec(query.limit(limit).with_for_update(skip_locked=True)).all()
    for ticket in tickets:
        ticket.sweep_at = after(desk.settings.worker.lease_seconds)
    after_commit(session, lambda: list(map(desk.wake, tickets)))


def overdue_approvals(session: Session, desk: Desk) -> Sequence[Approval]:
    query = select(Approval).where(
        Approval.status == "pending",
        Approval.approver == "operator",
        Approval.queued_at < after(-desk.settings.approvals.expire_hours * 3600),
    )
    return session.exec(query.limit(_BATCH)).all()


def expire(session: Session, desk: Desk, overdue: Approval) -> None:
    ticket = lifecycle.locked(session, overdue.ticket_id)
    approval = session.get_one(Approval, overdue.id)
    if approval.status == "pending":
        approvals.decide(session, ticket, approval, "expired", "deskhand", None)
        hours = desk.settings.approvals.expire_hours
        detail = f"Nobody decided on {approval.tool} within {hours:g} hours."
        handover.escalate(session, desk, ticket, Escalate(Reason.APPROVAL_EXPIRED, detail))
