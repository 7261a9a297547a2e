"""Calling a service, and what a failed call means: for shops, helpdesks, models and tools alike."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import aclosing, suppress
from decimal import Decimal
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Any, TypeVar
from urllib.request import getproxies

import httpx2
from pydantic import BaseModel, ValidationError

from tickets.domain.clock import now
from tickets.domain.errors import OutcomeUnknown, PermanentError, RateLimited, TransientError
from tickets.integrations.http.transport import Transport

Shape = TypeVar("Shape", bound=BaseModel)
T = TypeVar("T")

MAX_ANSWER_BYTES = 32 * 2**20
MAX_PAGES = 1000

_LONGEST_WAIT = 86_400.0
_NOT_SENT = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.PoolTimeout)


_tls = cache(httpx2.create_ssl_context)


def new_client() -> httpx2.AsyncClient:
    """A worker's concurrency already bounds the connections. Certificates are loaded only once."""
    proxied = getproxies().keys() & {"http", "https", "all"}
    return httpx2.AsyncClient(
        transport=None if proxied else Transport(_tls()),  # Only httpx2's own heeds a proxy.
        verify=_tls(),
        limits=httpx2.Limits(max_connections=None),
        event_hooks={"response": [_limit]},
    )


class AnswerTooLarge(httpx2.RequestError):
    """A `RequestError`, so that libraries on our client pass it on as a broken answer."""


class _LimitedBody(httpx2.AsyncByteStream):
    def __init__(self, encoded: httpx2.Response) -> None:
        self._encoded = encoded

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async with aclosing(self._encoded.aiter_bytes()) as chunks:
            async for chunk in chunks:
                size += len(chunk)
                if size > MAX_ANSWER_BYTES:
                    raise AnswerTooLarge(f"the answer is over {MAX_ANSWER_BYTES // 2**20} MiB")
                yield chunk

    async def aclose(self) -> None:
        await self._encoded.aclose()


async def _limit(response: httpx2.Response) -> None:
    """Decompress before the response does, so that what is counted is what takes memory."""
    response.stream = _LimitedBody(
        httpx2.Response(response.status_code, headers=response.headers, stream=response.stream)
    )
    response.headers.pop("content-encoding", None)


def page_numbers(listing: str) -> Iterator[int]:
    """For a list that must be read to its end, which may never come."""
    yield from range(1, MAX_PAGES + 1)
    raise PermanentError(f"{listing} has over {MAX_PAGES:,} pages")


def connect_timeout(seconds: float) -> httpx2.Timeout:
    """Connecting times out before the whole call does, so that we know that nothing was sent."""
    return httpx2.Timeout(None, connect=seconds * 0.8)


async def request(
    client: httpx2.AsyncClient, method: str, url: str, seconds: float, **options: Any
) -> httpx2.Response:
    """One try within `seconds` in all. Any status is returned, and no redirect is followed."""
    try:
        async with asyncio.timeout(seconds):
            return await client.request(method, url, timeout=connect_timeout(seconds), **options)
    except (httpx2.RequestError, TimeoutError) as error:
        if isinstance(error, AnswerTooLarge) and method == "GET":
            raise PermanentError(str(error)) from None
        raise transport_error(error) from None


async def retry_rate_limited(
    call: Callable[[], Awaitable[T]], waits: Sequence[float | None], longest: float
) -> T:
    """Wait out a short rate limit. That is safe, because a call that was limited did nothing.

    `waits` has an entry for each retry: the seconds to wait if the service names none, or None
    to give up in that case.
    """
    for default in waits:
        try:
            return await call()
        except RateLimited as error:
            wait = default if error.retry_after is None else error.retry_after
            if wait is None or wait > longest:
                raise
            await asyncio.sleep(wait)
    return await call()


def parse(response: httpx2.Response, shape: type[Shape], detail: str = "") -> Shape:
    """A good answer's body. A write whose answer cannot be read has an unknown outcome."""
    if not response.is_success:
        raise status_error(response, detail)
    try:
        body = response.json(parse_float=Decimal)
    except ValueError:
        raise OutcomeUnknown("the answer is not JSON") from None
    return validate(body, shape, writing=response.request.method != "GET")


def validate(body: Any, shape: type[Shape], *, writing: bool) -> Shape:
    try:
        return shape.model_validate(body)
    except ValidationError as failure:
        message = f"the answer has a bad {bad_field(failure)}: {failure.errors()[0]['msg']}"
        raise (OutcomeUnknown if writing else PermanentError)(message) from None


def bad_field(failure: ValidationError) -> str:
    return ".".join(map(str, failure.errors()[0]["loc"])) or "shape"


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
