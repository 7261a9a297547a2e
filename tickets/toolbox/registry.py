"""Every tool by name, and the servers behind those that need one."""

import asyncio
from collections import ChainMap
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from tickets.toolbox.spec import Tool

if TYPE_CHECKING:
    from tickets.toolbox.mcp.server import McpServer


class Toolbox(Mapping[str, Tool]):
    def __init__(self, tools: dict[str, Tool], servers: Sequence["McpServer"] = ()) -> None:
        # A view, because a server replaces its tools as it learns their schemas.
        self._tools = ChainMap(tools, *(server.tools for server in servers))
        self._servers = servers

    def __getitem__(self, name: str) -> Tool:
        return self._tools[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._tools)

    def __len__(self) -> int:
        return len(self._tools)

    async def prepare(self, names: Iterable[str]) -> None:
        """Learn these tools' schemas. Raises `TransientError` or `PermanentError`."""
        wanted = set(names)
        for server in self._servers:
            await server.prepare(sorted(wanted & server.tools.keys()))

    async def aclose(self) -> None:
        """End every connection and child process."""
        await asyncio.gather(*(server.aclose() for server in self._servers))

    def checks(self) -> dict[str, Callable[[], Awaitable[Sequence[str] | None]]]:
        """For `deskhand check --connect`. Each raises what is wrong, and may return warnings."""
        return {f"MCP server {server.name}": server.check for server in self._servers}
