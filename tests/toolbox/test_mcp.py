"""A server takes a second or more to start, so each test that has one asks much of it."""

import json
import os
import signal
import subprocess
import sys

import httpx2
import pytest

from testbed import mcp_server
from testbed.model import call
from testbed.servers import free_port, until
from tests.rig import MEI, outcome
from tickets import intake
from tickets.config.load import load_config
from tickets.config.tools import McpToolConfig
from tickets.domain.errors import InputError, PermanentError, TransientError
from tickets.domain.tickets import Customer, NewTicket
from tickets.toolbox.load import load_tools
from tickets.toolbox.mcp.schema import Parameters
from tickets.toolbox.spec import BadArguments

pytestmark = pytest.mark.slow
FILL = {"email": "{customer.email}"}
TOOLS = [
    {"name": "balance", "rename": "points", "read_only": True, "fill": FILL},
    {"name": "credit", "fill": FILL, "orders": ["order"]},
    {"name": "credit", "rename": "gift", "fill": FILL, "errors_change_nothing": True},
]
USES = ["points", "credit", {"name": "gift", "approval": "operator"}]
STDIO = {
    "command": sys.executable,
    "args": [mcp_server.__file__],
    "env": {"LOYALTY_TOKEN": mcp_server.TOKEN},
}


def connect(rig, **server):
    rig.configure({"tools": USES}, mcp_servers={"loyalty": {"tools": TOOLS, **server}})


def calls(rig, note=None):
    rows = map(json.loads, (rig.folder / "calls.jsonl").read_text().splitlines())
    return [row for row in rows if note in (None, row["note"])]


def alive(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


def test_a_server_over_stdio_serves_many_tickets_and_leaves_no_child(rig, monkeypatch, capfd):
    monkeypatch.setenv("SHOP_TOKEN", "not-for-the-child")
    connect(rig, **STDIO)

    def look_then_answer(body):
        return "You have 120." if body["messages"][-1]["role"] == "tool" else call("points")

    emails = [f"c{n}@example.com" for n in range(4)]
    rig.script(*[look_then_answer] * 8)
    ids = [rig.submit(email=email) for email in emails]
    rig.work()
    results = [rig.steps(rig.ticket(each), "tool")[0].result for each in ids]
    assert results == [f"{email} has 120 points." for email in emails]
    offered = {tool["function"]["name"]: tool["function"] for tool in rig.asked[0]["tools"]}
    assert {"points", "credit"} <= set(offered) and not {"balance", "erase_everyone"} & set(offered)
    assert list(offered["points"]["parameters"]["properties"]) == ["note"]
    assert {"LOYALTY_TOKEN", "SHOP_TOKEN"} & set(calls(rig)[0]["environment"]) == {"LOYALTY_TOKEN"}

    for turn, told in [
        (call("erase_everyone"), "There is no tool erase_everyone"),
        (call("points", email="sam@example.com"), "email: there is no such argument"),
        (call("credit", amount=-1.5), "amount: -1.5 is less than or equal to the minimum"),
        (call("credit", amount=1, order="B2001"), "Refused: "),
    ]:
        rig.run(turn, "Sorry.")
        assert told in rig.told_model()
    rig.run(call("points"), "Sorry.", verified=False)
    assert "not verified" in rig.told_model()
    rig.script(call("credit", amount=1), "Done.")
    new = NewTicket(body="Help.", customer=Customer(email=MEI))
    list(intake.submit_file(rig.desk, [new], simulated=True))
    rig.work()
    assert rig.told_model().startswith("Simulated") and len(calls(rig)) == 4

    ticket = rig.run(call("credit", amount=19.99, order="a1001", note=None), "Done.")
    assert calls(rig)[-1].items() >= {"email": MEI, "amount": 19.99, "order": "A1001"}.items()
    assert len(rig.steps(ticket, "sending")) == 1

    rig.run(call("points", note="refuse"), "Sorry.")
    assert rig.told_model().startswith("Refused: ") and "You sent [secret]" in rig.told_model()
    assert outcome(rig.run(call("credit", amount=1, note="refuse"))) == "write_unknown"
    ticket = rig.run(call("gift", amount=1.5, note="refuse"))
    assert (ticket.status, len(calls(rig, "refuse"))) == ("needs_approval", 2)
    assert rig.decide(ticket, "Sorry.").status == "resolved"
    assert "The account is closed" in rig.told_model()

    [pid] = {row["pid"] for row in calls(rig)}
    rig.loop.run(rig.services.tools.aclose())
    assert not alive(pid) and "Not a line of JSON" not in capfd.readouterr().err


def test_a_server_that_dies_is_restarted_and_no_write_is_repeated(rig):
    connect(rig, **STDIO)
    assert outcome(rig.run(call("credit", amount=1, note="crash"))) == "write_unknown"
    assert rig.run(call("points"), "120.").status == "resolved"
    idle = calls(rig)[-1]["pid"]
    os.kill(idle, signal.SIGKILL)
    until(lambda: not alive(idle) or None)
    ticket = rig.run(call("credit", amount=2), "Done.")
    assert (ticket.status, rig.steps(ticket, "failure")) == ("resolved", [])
    assert [row["tool"] for row in calls(rig)] == ["credit", "balance", "credit"]


@pytest.mark.parametrize("over", ["stdio", "http"])
def test_an_answer_past_the_limit_leaves_a_write_in_doubt_and_the_server_usable(rig, over):
    headers = {"Authorization": f"Bearer {mcp_server.TOKEN}"}
    connect(
        rig, **STDIO if over == "stdio" else {"url": serve(rig, "--json")[1], "headers": headers}
    )
    assert outcome(rig.run(call("credit", amount=1, note="huge"))) == "write_unknown"
    assert rig.run(call("credit", amount=2), "Done.").status == "resolved"
    assert [row["amount"] for row in calls(rig)] == [1, 2]


def serve(rig, *options):
    port = free_port()
    url = f"http://127.0.0.1:{port}/mcp"
    command = [sys.executable, mcp_server.__file__, str(port), *options]
    process = subprocess.Popen(command, cwd=rig.folder)
    rig.cleanup.callback(process.wait)
    rig.cleanup.callback(process.kill)
    until(lambda: httpx2.get(url), httpx2.TransportError)
    return process, url


def test_a_server_over_http(rig):
    process, url = serve(rig)

    def trial():
        return rig.loop.run(rig.services.tools.checks()["MCP server loyalty"]())

    connect(rig, url=url, headers={"Authorization": "Bearer wrong"})
    with pytest.raises(PermanentError, match="HTTP 401"):
        trial()
    headers = {"Authorization": f"Bearer {mcp_server.TOKEN}"}
    connect(rig, headers=headers, tools=[*TOOLS, "balanse"], timeout_seconds=1)
    with pytest.raises(PermanentError, match=r"no tool balanse\. Did you mean balance"):
        trial()

    ticket = rig.run(call("points", note="hang"), "120.")
    assert (ticket.status, len(rig.steps(ticket, "failure"))) == ("resolved", 1)
    assert outcome(rig.run(call("credit", amount=1, note="hang"))) == "write_unknown"
    assert rig.run(call("credit", amount=2.5), "Done.").status == "resolved"
    assert outcome(rig.run(call("credit", amount=3, note="crash"))) == "write_unknown"
    process.wait()
    assert rig.run(call("credit", amount=4)).status == "retrying"
    assert [row["amount"] for row in calls(rig) if row["tool"] == "credit"] == [1, 2.5, 3]


@pytest.mark.parametrize(
    ("server", "error", "cause"),
    [
        ({"command": "./no-such-program"}, PermanentError, "no-such-program"),
        (
            {"command": "sh", "args": ["-c", "echo bad key $LOYALTY_TOKEN >&2; sleep 0.1"]},
            TransientError,
            r"MCP server loyalty: cannot connect: .* It said: bad key \[secret\]",
        ),
        (
            {"command": "sh", "args": ["-c", "cat >/dev/null; true"], "start_seconds": 0.2},
            TransientError,
            "no answer in 0.2 s",
        ),
    ],
)
def test_a_server_that_does_not_start_says_why(rig, server, error, cause):
    connect(rig, **{**STDIO, **server})
    rig.loop.run(rig.services.tools.prepare(["query_order"]))
    with pytest.raises(error, match=cause) as caught:
        rig.loop.run(rig.services.tools.prepare(["points"]))
    assert type(caught.value) is error


def parameters(properties, **config):
    line = {"type": "object", "properties": {"price": {"type": "number", "multipleOf": 0.01}}}
    schema = {"type": "object", "properties": properties, "$defs": {"line": line}}
    return Parameters(McpToolConfig(name="tool", **config), schema)


def test_text_becomes_a_number_only_where_the_schema_wants_one():
    check = parameters(
        {
            "lines": {"type": "array", "items": {"$ref": "#/$defs/line"}},
            "tip": {"anyOf": [{"type": "number"}, {"type": "null"}]},
            "count": {"type": "integer"},
            "code": {"type": "string"},
        }
    ).check
    given = {"lines": [{"price": "19.99"}], "tip": "0.5", "count": "2.0", "code": "1.10"}
    assert json.dumps(check(given)) == (
        '{"lines": [{"price": 19.99}], "tip": 0.5, "count": 2, "code": "1.10"}'
    )
    assert check({"tip": None, "count": None, "code": 7}) == {"tip": None, "code": "7"}
    for bad in ("NaN", "1e999", "0.1000000000000000010", True, [1]):
        with pytest.raises(BadArguments):
            check({"tip": bad})


def test_a_schema_that_cannot_be_trusted_is_not_offered():
    with pytest.raises(PermanentError, match="another document"):
        parameters({"a": {"$ref": "other.json"}})
    with pytest.raises(PermanentError, match="no argument email"):
        parameters({"e_mail": {"type": "string"}}, fill=FILL)


@pytest.mark.parametrize(
    ("lines", "line", "cause"),
    [
        (["command: x"], 2, "tools: is required"),
        (["command: x", "tools: []"], 2, "that the agent may call"),
        (["tools: [a]"], 2, "either `command` or `url`"),
        (["url: https://example.com", "env: {A: b}", "tools: [a]"], 2, "`env` does not go with"),
        (["command: x", "tools:", "- a", "- escalate"], 6, "already a Python tool"),
        (["command: x", "tools:", "- a", "- a"], 6, "already a tool of the MCP server crm"),
        (["command: x", "tools: [crm.find]"], 4, "with `rename`"),
        (["command: x", "tools:", "- name: a", "  fill: {b: '{c}'}"], 6, "cannot fill in {c}"),
    ],
)
def test_a_mistake_names_its_line(tmp_path, lines, line, cause):
    (tmp_path / "deskhand.yaml").write_text("\n    ".join(["mcp_servers:\n  crm:", *lines]))
    with pytest.raises(InputError) as caught:
        load_tools(load_config(tmp_path), None)
    assert f"deskhand.yaml:{line}: " in str(caught.value) and cause in str(caught.value)


def test_a_message_that_comes_while_connecting_is_screened(rig):
    connect(rig, **STDIO)
    ticket_id, tries = rig.submit(), []

    async def prepare(names):
        if not tries:
            tries.append(intake.add_message(rig.desk, ticket_id, "I want a human.", source="test"))
            raise TransientError("not yet")

    rig.services.tools.prepare = prepare
    assert outcome(rig.resume(rig.ticket(ticket_id))) == "customer_request"
