"""Calling a service, and what a failed call means: for shops, helpdesks, models and tools alike."""

import asyncio
from contextlib import suppress
from decimal import Decimal
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Any, TypeVar
from urllib.request import getproxies

import httpx2
from pydantic import BaseModel, ValidationError

from tickets.domain.clock import now
from tickets.domain.errors import OutcomeUnknown, PermanentError, RateLimited, TransientError
from tickets.transport import Transport

Shape = TypeVar("Shape", bound=BaseModel)

_LONGEST_WAIT = 86_400.0
_NOT_SENT = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.PoolTimeout)


_tls = cache(httpx2.create_ssl_context)


def new_client() -> httpx2.AsyncClient:
    """A worker's concurrency already bounds the connections. Certificates are loaded only once."""
    if getproxies().keys() & {"http", "https", "all"}:  # Only httpx2's own transport heeds these.
        return httpx2.AsyncClient(verify=_tls(), limits=httpx2.Limits(max_connections=None))
    return httpx2.AsyncClient(transport=Transport(_tls()))


async def request(
    client: httpx2.AsyncClient, method: str, url: str, seconds: float, **options: Any
) -> httpx2.Response:
    """One try within `seconds` in all. Any status is returned, and no redirect is followed."""
    # Connecting times out first, so that it is known that nothing was sent.
    timeout = httpx2.Timeout(None, connect=seconds * 0.8)
    try:
        async with asyncio.timeout(seconds):
            return await client.request(method, url, timeout=timeout, **options)
    except (httpx2.RequestError, TimeoutError) as error:
        raise transport_error(error) from None


def parse(response: httpx2.Response, shape: type[Shape], detail: str = "") -> Shape:
    """A good answer's body. A write whose answer cannot be read has an unknown outcome."""
    if not response.is_success:
        raise status_error(response, detail)
    try:
        return shape.model_validate(response.json(parse_float=Decimal))
    except ValidationError as failure:
        error = failure.errors()[0]
        kind = PermanentError if response.request.method == "GET" else OutcomeUnknown
        place = ".".join(map(str, error["loc"]))
        raise kind(f"the answer has a bad {place or 'shape'}: {error['msg']}") from None
    except ValueError:
        raise OutcomeUnknown("the answer is not JSON") from None


def status_error(response: httpx2.Response, detail: str = "") -> TransientError | PermanentError:
    status = response.status_code
    message = f"HTTP {status}: {detail}" if detail else f"HTTP {status}"
    if status == 429:
        return RateLimited(message, retry_after=_retry_after(response))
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
