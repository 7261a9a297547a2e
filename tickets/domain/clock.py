"""Time, and ids that sort by it."""

import secrets
import time
from datetime import UTC, datetime, timedelta


def now() -> datetime:
    return datetime.now(UTC)


def after(seconds: float) -> datetime:
    return now() + timedelta(seconds=seconds)


def new_id() -> str:
    return f"{time.time_ns() // 1000:014x}{secrets.token_hex(5)}"
