"""The Celery app, and waking workers through it. A message carries a ticket's id and no more."""

import queue
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import structlog
from celery import Celery
from kombu import Queue
from kombu.transport import memory

from tickets.config.load import Config
from tickets.db.tables import Ticket
from tickets.domain.clock import new_id, now
from tickets.domain.errors import InputError
from tickets.domain.tickets import Status
from tickets.state import queues

TASK = "deskhand.work_ticket"

_URGENT = "urgent"
_POLL_SECONDS = 0.02
_BACKLOG = 100_000
_TIMEOUT_SECONDS = 3

log = structlog.get_logger()


class InMemory(memory.Transport):
    def drain_events(self, connection: Any, timeout: float | None = None) -> None:  # type: ignore[override]
        """Celery acknowledges between waits of 2 s, which would stall a worker that is full."""
        super().drain_events(connection, timeout=_POLL_SECONDS)


def celery_app(broker_url: str | None, served: Sequence[str] = ()) -> Celery:
    """With no URL the broker is this process's memory. `served` is for a worker."""
    if broker_url and not broker_url.startswith(("redis://", "rediss://", "redis+socket://")):
        raise InputError("DESKHAND_BROKER_URL must start with redis:// or rediss://")
    name = "deskhand" if broker_url else f"deskhand-{new_id()}"
    timeouts = {"socket_connect_timeout": _TIMEOUT_SECONDS, "socket_timeout": _TIMEOUT_SECONDS}
    # Workers take from these in turn, so an urgent ticket does not wait behind a backlog.
    names = [_on_the_broker(name, each) for each in dict.fromkeys((*served, _URGENT))]
    app = Celery("deskhand", broker=broker_url or "memory://localhost", set_as_current=False)
    app.conf.update(
        task_default_queue=name,
        task_queues=[Queue(each, routing_key=each) for each in names],
        task_ignore_result=True,
        task_publish_retry=False,
        broker_transport=None if broker_url else f"{__name__}:InMemory",
        broker_transport_options=timeouts if broker_url else {"polling_interval": _POLL_SECONDS},
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        worker_pool="threads",
        worker_prefetch_multiplier=1,
        worker_timer_precision=0.05,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        worker_redirect_stdouts=False,
    )
    if broker_url and broker_url.startswith("rediss://"):
        # Kombu would accept any certificate. Options in the URL replace this.
        app.conf.broker_use_ssl = {"ssl_cert_reqs": "required"}
    return app


def _on_the_broker(prefix: str, name: str) -> str:
    return prefix if name == queues.DEFAULT else f"{prefix}.{name}"


class Waker:
    """Publishes from a thread of its own, so that a slow or dead broker holds nobody up."""

    def __init__(self, app: Celery, config: Config) -> None:
        self._app, self._config = app, config
        self._waiting: queue.Queue[Ticket | None] = queue.Queue(_BACKLOG)
        self._thread = threading.Thread(target=self._publish_all, name="waker", daemon=True)
        self._thread.start()

    def __call__(self, ticket: Ticket) -> None:
        with suppress(queue.Full):
            self._waiting.put_nowait(ticket)

    def close(self) -> None:
        self._waiting.put(None)
        self._thread.join(_TIMEOUT_SECONDS)

    def _publish_all(self) -> None:
        while ticket := self._waiting.get():
            try:
                self._publish(ticket)
            except Exception as error:
                log.warning("broker_unreachable", error=type(error).__name__)
                # Each would wait for its own timeout. The sweeper sends them once it is back.
                with suppress(queue.Empty):
                    while self._waiting.get_nowait():
                        pass
                    return

    def _publish(self, ticket: Ticket) -> None:
        wait = (ticket.due_at - now()).total_seconds() if ticket.due_at else 0
        # A dead worker's ticket has already had its wait.
        ahead = ticket.urgent or ticket.status == Status.RUNNING
        its = _URGENT if ahead else queues.of(self._config, ticket.source, ticket.type)
        name = _on_the_broker(self._app.conf.task_default_queue, its)
        self._app.send_task(TASK, (ticket.id,), queue=name, countdown=wait if wait > 0 else None)
