"""JSON log lines on standard error."""

import logging
import re
import sys
from typing import Any

import structlog
from structlog.typing import EventDict, Processor

from tickets.domain.calls import FREE_TEXT

# An id, an amount or a status. Anything else may be somebody's words.
_HARMLESS = re.compile(r"[#\w.:+-]{0,40}", re.ASCII)
_CHATTY = ("httpx2", "httpcore2", "openai", "celery", "kombu", "alembic", "uvicorn.access")


def configure_logs(level: int = logging.INFO, *, customer_text: bool = False) -> None:
    stamp: list[Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
    ]
    structlog.configure(
        processors=[
            structlog.stdlib.filter_by_level,
            *stamp,
            *([] if customer_text else [_hide_text]),
            structlog.stdlib.ProcessorFormatter.wrap_for_formatter,
        ],
        logger_factory=structlog.stdlib.LoggerFactory(),
    )
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            foreign_pre_chain=stamp,
            processors=[
                structlog.stdlib.ProcessorFormatter.remove_processors_meta,
                structlog.processors.format_exc_info,
                structlog.processors.JSONRenderer(ensure_ascii=False, default=str),
            ],
        )
    )
    logging.basicConfig(level=level, handlers=[handler], force=True)
    for name in _CHATTY:
        logging.getLogger(name).setLevel(logging.WARNING)
    # The SDK reports every exception that stops a run, and most of ours are ordinary endings.
    logging.getLogger("openai.agents").setLevel(logging.CRITICAL)


def _hide_text(_logger: object, _method: str, event: EventDict) -> EventDict:
    for name in ("arguments", "result"):
        if name in event:
            event[name] = _hidden(event[name])
    return event


def _hidden(value: Any, name: str = "") -> Any:
    if isinstance(value, dict):
        return {key: _hidden(inner, key) for key, inner in value.items()}
    if isinstance(value, list):
        return [_hidden(inner, name) for inner in value]
    if isinstance(value, str) and (name in FREE_TEXT or not _HARMLESS.fullmatch(value)):
        return f"[{len(value)} characters]"
    return value
