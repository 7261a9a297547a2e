"""What a failed HTTP call means, for shops, models and users' tools alike."""

from contextlib import suppress
from email.utils import parsedate_to_datetime

import httpx2

from tickets.domain.clock import now
from tickets.domain.errors import OutcomeUnknown, PermanentError, TransientError

_LONGEST_WAIT = 86_400.0
_NOT_SENT = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.PoolTimeout)


def status_error(response: httpx2.Response, detail: str = "") -> TransientError | PermanentError:
    status = response.status_code
    message = f"HTTP {status}: {detail}" if detail else f"HTTP {status}"
    if status == 429:
        return TransientError(message, retry_after=_retry_after(response))
    # A 409 may mean that the same key is in flight, and a 303 may follow a write that worked.
    if status >= 500 or status in (408, 409) or (status < 400 and response.request.method != "GET"):
        return OutcomeUnknown(message, retry_after=_retry_after(response))
    return PermanentError(message)


def transport_error(error: BaseException) -> TransientError:
    kind = TransientError if isinstance(error, _NOT_SENT) else OutcomeUnknown
    return kind(f"{type(error).__name__}: {error}".removesuffix(": "))


def _retry_after(response: httpx2.Response) -> float | None:
    """Retry-After holds seconds or a date (RFC 9110, 10.2.3)."""
    value = response.headers.get("retry-after", "")
    with suppress(ValueError):
        return min(_LONGEST_WAIT, max(0.0, float(value)))
    with suppress(ValueError, TypeError):
        return min(_LONGEST_WAIT, max(0.0, (parsedate_to_datetime(value) - now()).total_seconds()))
    return None
