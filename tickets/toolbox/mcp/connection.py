"""One connection to an MCP server, and for stdio the process behind it."""

import asyncio
import logging
import math
import os
import threading
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from contextvars import Context
from pathlib import Path
from typing import TextIO

import anyio
import httpx2
from mcp import Client, ClientSession, MCPError, StdioServerParameters, stdio_client, types
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import ConnectionClosedError, SessionNotFoundError

from tickets.config.tools import McpServerConfig
from tickets.domain.errors import OutcomeUnknown, PermanentError, TransientError
from tickets.integrations.http.client import (
    connect_timeout,
    new_client,
    status_error,
    transport_error,
)
from tickets.toolbox.mcp import message_limit
from tickets.toolbox.placeholders import scrubber

_MAX_PAGES = 100
_STDERR_BYTES = 8_192

# The library logs session ids, and any line that it cannot parse, which may hold customers' data.
logging.getLogger("mcp").setLevel(logging.CRITICAL)


class Connection:
    """The library's contexts must end in the task that entered them, so one task holds them."""

    def __init__(self, config: McpServerConfig, folder: Path) -> None:
        self._config, self._folder = config, folder
        self._session: ClientSession | None = None
        self._failure: Exception = TransientError("the connection was closed")
        self._ready, self._scope = asyncio.Event(), anyio.CancelScope()
        self._stderr, self._users = b"", 0
        self.retired = False
        # An empty context, or it would log under the ticket that happened to need it first.
        self.task = asyncio.create_task(self._run(), context=Context())

    async def tools(self) -> dict[str, types.Tool]:
        """Raises `TransientError` or `PermanentError`."""
        found: dict[str, types.Tool] = {}
        cursor = None
        try:
            async with self._use() as session:
                for _ in range(_MAX_PAGES):
                    params = types.PaginatedRequestParams(cursor=cursor) if cursor else None
                    page = await session.list_tools(params=params)
                    found |= {tool.name: tool for tool in page.tools}
                    if not (cursor := page.next_cursor):
                        break
        except OutcomeUnknown as error:
            raise TransientError(str(error), retry_after=error.retry_after) from None
        return found

    async def call(self, name: str, arguments: dict[str, object]) -> types.CallToolResult:
        """Sends the call once. `Client.call_tool` would send it again after some answers."""
        async with self._use() as session:
            try:
                return await session.call_tool(name, arguments)
            except MCPError as error:
                if type(error) is not MCPError or error.code != types.INVALID_PARAMS:
                    raise
                text = types.TextContent(text=error.message)
                return types.CallToolResult(content=[text], is_error=True)

    def retire(self) -> None:
        """Close when the calls in flight have ended: one that hangs must not cut off the rest."""
        self.retired = True
        if not self._users:
            self._scope.cancel()

    async def aclose(self) -> None:
        self.retired = True
        self._scope.cancel()
        await asyncio.wait([self.task])

    @asynccontextmanager
    async def _use(self) -> AsyncIterator[ClientSession]:
        await self._ready.wait()
        if self._session is None or self._scope.cancel_called:
            raise self._failure
        self._users += 1
        try:
            async with asyncio.timeout(self._config.timeout_seconds):
                yield self._session
        except asyncio.CancelledError:
            self.retired = True  # The run's time may be shorter than ours, and hide a hang.
            raise
        except Exception as error:
            self.retired |= type(error) is not MCPError or error.code != types.INTERNAL_ERROR
            raise self._translate(error) from None
        finally:
            self._users -= 1
            if self.retired:
                self.retire()

    async def _run(self) -> None:
        config = self._config
        failure: Exception | None = None
        self._scope.deadline = anyio.current_time() + config.start_seconds
        try:
            async with AsyncExitStack() as stack:
                client = await self._client(stack)
                with self._scope:
                    async with client:
                        self._scope.deadline, self._session = math.inf, client.session
                        self._ready.set()
                        await anyio.sleep_forever()
            if not (self._session or self.retired):
                failure = TransientError(f"no answer in {config.start_seconds:g} s")
        except Exception as error:
            failure = self._translate(error)
        finally:
            if failure and not self._session:
                self._failure = self._not_started(failure)
            self._session, self.retired = None, True
            self._ready.set()

    async def _client(self, stack: AsyncExitStack) -> Client:
        config = self._config
        if config.url:
            http = await stack.enter_async_context(new_client())
            http.headers.update({k: v.get_secret_value() for k, v in config.headers.items()})
            http.timeout = connect_timeout(config.timeout_seconds)
            http.event_hooks["response"].append(_keep_status)
            transport = streamable_http_client(
                config.url, http_client=http, keep_open_on_network_error=True
            )
        else:
            # The library adds only HOME, LOGNAME, PATH, SHELL, TERM and USER to `env`.
            process = StdioServerParameters(
                command=str(config.command),
                args=list(config.args),
                env={name: value.get_secret_value() for name, value in config.env.items()},
                cwd=self._folder / config.cwd,
                encoding=message_limit.ENCODING,
            )
            transport = stdio_client(process, stack.enter_context(self._stderr_pipe()))
        # Results are not validated: a write that worked must not fail over a malformed one.
        return Client(transport, cache=None, validate_tool_results=False)

    @contextmanager
    def _stderr_pipe(self) -> Iterator[TextIO]:
        """Keeps the tail of the child's stderr. Our own standard error is for JSON lines."""
        source, sink = os.pipe()

        def drain() -> None:
            while chunk := os.read(source, _STDERR_BYTES):
                self._stderr = (self._stderr + chunk)[-_STDERR_BYTES:]
            os.close(source)

        threading.Thread(target=drain, name="mcp-stderr", daemon=True).start()
        with os.fdopen(sink, "w") as pipe:
            yield pipe

    def _not_started(self, failure: Exception) -> Exception:
        """No call was sent, so nothing is in doubt and stderr holds nothing of a customer's."""
        stderr = scrubber(self._config.env)(self._stderr.decode(errors="replace")).strip()[-400:]
        message = f"cannot connect: {failure}" + (f". It said: {stderr}" if stderr else "")
        if isinstance(failure, TransientError):
            return TransientError(message, retry_after=failure.retry_after)
        return PermanentError(message)

    def _translate(self, error: BaseException) -> Exception:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if isinstance(error, ConnectionClosedError) and error.__cause__:
            error = error.__cause__
        if isinstance(error, _BadStatus):
            return status_error(error.response)
        if isinstance(error, httpx2.RequestError | TimeoutError):
            return transport_error(error)
        text = scrubber(self._config.env, self._config.headers)(str(error))
        if isinstance(error, SessionNotFoundError):
            return TransientError(text)
        final = (types.METHOD_NOT_FOUND, types.INVALID_REQUEST, types.UNSUPPORTED_PROTOCOL_VERSION)
        if isinstance(error, MCPError) and error.code not in final:
            return OutcomeUnknown(text)
        return PermanentError(f"{type(error).__name__}: {text}")


class _BadStatus(httpx2.RequestError):
    """A `RequestError`, because the library hands only those on to the call that met them."""

    def __init__(self, response: httpx2.Response) -> None:
        super().__init__(f"HTTP {response.status_code}")
        self.response = response


async def _keep_status(response: httpx2.Response) -> None:
    """The library makes one error of every status, and a wrong key is not an outage."""
    if response.request.method == "POST" and response.status_code in (401, 403, 429, 502, 503, 504):
        raise _BadStatus(response)
