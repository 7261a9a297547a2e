"""Liveness, readiness and metrics."""

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Gauge, generate_latest
from sqlmodel import func, select

from tickets.db.tables import Breaker, Refund, Ticket
from tickets.domain.refunds import RefundStatus
from tickets.domain.tickets import Status
from tickets.web.access import Reader, TheDesk

router = APIRouter()


@router.get("/healthz")
async def alive() -> dict[str, str]:
    """The process is up."""
    return {"status": "ok"}


@router.get("/readyz")
def ready(desk: TheDesk) -> dict[str, str]:
    """Ready means that a ticket can be stored, which takes the database but not the broker."""
    with desk.db.read() as session:
        session.exec(select(Ticket.id).limit(1)).first()
    return {"status": "ok"}


@router.get("/metrics", response_class=Response)
def metrics(desk: TheDesk, _: Reader) -> Response:
    """Prometheus gauges."""
    registry = CollectorRegistry()
    with desk.db.read() as session:
        for name, column, statuses in (
            ("tickets", Ticket.status, Status),
            ("refunds", Refund.status, RefundStatus),
        ):
            gauge = Gauge(f"deskhand_{name}", f"Stored {name}.", ["status"], registry=registry)
            counts = dict(session.exec(select(column, func.count()).group_by(column)).all())
            for status in statuses:
                gauge.labels(status).set(counts.get(status, 0))
        gauge = Gauge("deskhand_breaker_open", "1 while open.", ["dependency"], registry=registry)
        for breaker in session.exec(select(Breaker)):
            gauge.labels(breaker.dependency).set(breaker.open_until is not None)
    return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)
