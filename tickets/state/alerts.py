"""Alerts: stored with the change that causes them, and delivered afterwards."""

import html

import httpx2
import structlog
from sqlmodel import Session, col, select

from tickets.db.database import after_commit, lock
from tickets.db.tables import Outgoing
from tickets.domain.clock import after, now
from tickets.domain.errors import TransientError
from tickets.integrations.http.client import request
from tickets.state.desk import Desk

_ATTEMPTS = 12
_TIMEOUT_SECONDS = 10

log = structlog.get_logger()


def alert(session: Session, desk: Desk, text: str, ticket_id: str | None = None) -> None:
    """`text` is logged, so it holds no customer's words. One about a ticket is routine."""
    if ticket_id and desk.settings.console_url:
        text += f" {link(desk, ticket_id)}"
    write = log.info if ticket_id else log.warning
    due = now() if desk.settings.alerts.webhook_url else None
    session.add(Outgoing(kind="alert", ticket_id=ticket_id, body=text, due_at=due))
    after_commit(session, lambda: write("alert", text=text, ticket_id=ticket_id))


def alert_hourly(session: Session, desk: Desk, text: str) -> None:
    """For a lasting fault, which every ticket would otherwise report again."""
    lock(session, "hourly alerts")
    same = select(Outgoing.id).filter_by(kind="alert", ticket_id=None, body=text)
    if session.exec(same.where(Outgoing.created_at > after(-3600))).first() is None:
        alert(session, desk, text)


def link(desk: Desk, ticket_id: str) -> str:
    console = str(desk.settings.console_url or "http://127.0.0.1:8000")
    return f"{console.rstrip('/')}/tickets/{ticket_id}"


async def deliver(desk: Desk, client: httpx2.AsyncClient) -> None:
    """Post what is due to the webhook, at least once each."""
    url = desk.settings.alerts.webhook_url
    while url and (row := await desk.db.transact(_next_due)):
        # Slack reads <…> as a link or a mention.
        body = {"text": html.escape(row.body, quote=False)}
        try:
            response = await request(client, "POST", str(url), _TIMEOUT_SECONDS, json=body)
            failure = "" if response.is_success else f"HTTP {response.status_code}"
        except TransientError as error:
            failure = str(error).partition(":")[0]  # The rest may name the webhook.
        if failure:
            log.warning("alert_not_delivered", error=failure, attempts=row.attempts)
            return
        await desk.db.transact(_sent, row.id)


def _next_due(session: Session) -> Outgoing | None:
    """Taking a row schedules its next attempt, so a crash while sending loses nothing."""
    query = select(Outgoing).where(Outgoing.kind == "alert", col(Outgoing.due_at) <= now())
    query = query.order_by(col(Outgoing.due_at))
    row = session.exec(query.limit(1).with_for_update(skip_locked=True)).first()
    if row:
        row.attempts += 1
        wait = _TIMEOUT_SECONDS * 2**row.attempts
        row.due_at = after(wait) if row.attempts < _ATTEMPTS else None
    return row


def _sent(session: Session, row_id: int) -> None:
    row = session.get_one(Outgoing, row_id)
    row.due_at, row.sent_at = None, now()
