"""aiohttp under httpx2's client, whose own connection pool takes three times the CPU.

Neither httpx-aiohttp 0.3 nor the adapter that comes with `openai` will do for payments: they report
a dropped connection as one that was never made, and let aiohttp send a PUT again unasked.
"""

import math
import ssl
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager

import aiohttp
import httpx2
from yarl import URL

# Below what servers commonly allow, so that none closes a connection as a request goes out on it.
_IDLE_SECONDS = 4
_LONGEST_HEADER, _MOST_HEADERS = 2**16, 1000


class Transport(httpx2.AsyncBaseTransport):
    """Sends each request once and as it is. Cookies and decoding are left to the client.

    Callers must set a deadline of their own: no timeout here covers writing, or a broken chunk.
    """

    def __init__(self, tls: ssl.SSLContext) -> None:
        self._tls = tls
        self._session: aiohttp.ClientSession | None = None

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        self._session = self._session or self._open()  # It must be made on the loop that uses it.
        seconds = request.extensions.get("timeout", {})
        request.headers.pop("transfer-encoding", None)  # The body goes whole.
        with _as_httpx():
            response = await self._session.request(
                request.method,
                URL(str(request.url), encoded=True).with_user(None),
                headers=[(name.decode(), value.decode()) for name, value in request.headers.raw],
                data=await request.aread() or None,
                allow_redirects=False,
                timeout=aiohttp.ClientTimeout(
                    connect=seconds.get("connect"),
                    sock_read=seconds.get("read"),
                    ceil_threshold=math.inf,
                ),
            )
        return httpx2.Response(
            response.status,
            headers=response.raw_headers,
            stream=_Body(response),
            extensions={"reason_phrase": (response.reason or "").encode(errors="replace")},
        )

    async def aclose(self) -> None:
        if self._session:
            await self._session.close()

    def _open(self) -> aiohttp.ClientSession:
        return aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(ssl=self._tls, limit=0, keepalive_timeout=_IDLE_SECONDS),
            cookie_jar=aiohttp.DummyCookieJar(),
            skip_auto_headers=("Content-Type",),
            auto_decompress=False,
            max_field_size=_LONGEST_HEADER,
            max_headers=_MOST_HEADERS,
            middlewares=(_once,),
        )


class _Body(httpx2.AsyncByteStream):
    def __init__(self, response: aiohttp.ClientResponse) -> None:
        self._response = response

    async def __aiter__(self) -> AsyncIterator[bytes]:
        with _as_httpx():
            async for chunk in self._response.content.iter_any():
                yield chunk

    async def aclose(self) -> None:
        self._response.release()


async def _once(
    request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    """Stop aiohttp from resending: it retries only on its own errors, so convert them here."""
    with _as_httpx():
        return await send(request)


@contextmanager
def _as_httpx() -> Iterator[None]:
    """Only the first two mean that nothing was sent. Most of aiohttp's texts give the URL away."""
    try:
        yield
    except aiohttp.ConnectionTimeoutError:
        raise httpx2.ConnectTimeout("") from None
    except aiohttp.ClientConnectorError as error:
        raise httpx2.ConnectError(str(error)) from None
    except TimeoutError:
        raise httpx2.ReadTimeout("") from None
    except ValueError:
        raise httpx2.LocalProtocolError("the URL or a header cannot be sent") from None
    except (aiohttp.ClientConnectionError, OSError):
        raise httpx2.ReadError("the connection was dropped") from None
    except (aiohttp.ClientError, aiohttp.http.HttpProcessingError):
        raise httpx2.RemoteProtocolError("the answer was cut short, or is not HTTP") from None
