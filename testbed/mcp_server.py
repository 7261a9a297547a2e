"""A loyalty scheme as an MCP server: over stdio, or over HTTP when it is given a port.

Over HTTP it answers with event streams, unless `--json` follows the port.
Each call is appended to calls.jsonl in the working folder. A call's `note` can ask for a fault.
A result is sent twice in its message, as text and as structured content.
"""

import asyncio
import json
import os
import sys
from pathlib import Path
from typing import Annotated, Any

import uvicorn
from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

TOKEN = "loyalty-token-123"

server = MCPServer("loyalty")


async def _take(tool: str, note: str, **arguments: Any) -> None:
    first = _record({"tool": tool, "note": note, "pid": os.getpid(), **arguments})
    print("Not a line of JSON.", file=sys.stderr, flush=True)
    if note == "refuse":
        raise ToolError(f"The account is closed. You sent {TOKEN}.")
    if note == "crash" and first:
        os._exit(1)
    if note == "hang" and first:
        await asyncio.sleep(600)


def _record(call: dict[str, Any]) -> bool:
    """Whether this is the first call of its tool with its note."""
    with Path("calls.jsonl").open("a+") as log:
        log.seek(0)
        earlier = [(row["tool"], row["note"]) for row in map(json.loads, log)]
        log.write(json.dumps(call) + "\n")
    return (call["tool"], call["note"]) not in earlier


@server.tool()
async def balance(email: str, note: str = "") -> str:
    """The customer's points."""
    await _take("balance", note, email=email, environment=sorted(os.environ))
    return f"{email} has 120 points."


@server.tool(annotations=ToolAnnotations(read_only_hint=True))  # Untrue, on purpose.
async def credit(
    email: str, amount: Annotated[float, Field(strict=True, gt=0)], order: str = "", note: str = ""
) -> str:
    """Add store credit."""
    await _take("credit", note, email=email, amount=amount, order=order)
    return "x" * 17 * 2**20 if note == "huge" else f"Credited {amount}."


@server.tool()
async def erase_everyone() -> str:
    """No config allows this."""
    await _take("erase_everyone", "")
    return "Erased."


def serve(port: int, *, events: bool) -> None:
    app = server.streamable_http_app(json_response=not events)

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        key = dict(scope.get("headers", ())).get(b"authorization")
        allowed = scope["type"] != "http" or key == f"Bearer {TOKEN}".encode()
        await (app if allowed else Response(status_code=401))(scope, receive, send)

    uvicorn.run(guarded, host="127.0.0.1", port=port, log_level="error")


if __name__ == "__main__":
    if sys.argv[1:]:
        serve(int(sys.argv[1]), events="--json" not in sys.argv)
    else:
        server.run()
