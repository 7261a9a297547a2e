"""Liveness, readiness and metrics."""

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from tickets.db import probe
from tickets.metrics.counters import count_steps
from tickets.metrics.gauges import Gauges
from tickets.web.api.access import Reader, TheDesk

router = APIRouter()


@router.get("/healthz")
async def alive() -> dict[str, str]:
    """The process is up."""
    return {"status": "ok"}


@router.get("/readyz")
def ready(desk: TheDesk) -> dict[str, str]:
    """Ready means that a ticket can be stored, which takes the database but not the broker."""
    probe.check(desk.db)
    return {"status": "ok"}


@router.get("/metrics", response_class=Response)
def metrics(desk: TheDesk, _: Reader) -> Response:
    """For Prometheus: the state of the database, and what this process has counted."""
    text = generate_latest(Gauges(desk)) + generate_latest(count_steps(desk))
    return Response(text, media_type=CONTENT_TYPE_LATEST)
