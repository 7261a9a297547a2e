"""A worker's /metrics. It takes no key, so that it needs no database and answers in an outage."""

import errno

import structlog
from prometheus_client import start_http_server

from tickets.domain.errors import InputError
from tickets.metrics.counters import count_steps
from tickets.state.desk import Desk

log = structlog.get_logger()


def serve_metrics(desk: Desk, host: str, port: str) -> None:
    """Count from now on, and serve the counts from a thread until the process ends."""
    if not (port.isdecimal() and 0 < int(port) < 2**16):
        raise InputError(f"DESKHAND_METRICS_PORT must be a number from 1 to 65535, not {port}")
    try:
        start_http_server(int(port), host, count_steps(desk))
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", "that is not a host")
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            cause += ". Give each worker its own --metrics-port or DESKHAND_METRICS_PORT."
        raise InputError(f"Cannot serve metrics on {host}:{port}: {cause}") from None
    log.info("metrics_served", host=host, port=int(port))
