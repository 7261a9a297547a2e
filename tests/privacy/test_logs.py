import asyncio
import json
import logging

import pytest
import structlog

from testbed.model import call
from tests.privacy.conftest import HER, MARK, live_a_life, webhook
from tickets.logs import configure_logs

NOISY_TOOL = """
import logging

@tool
def noisy(name: str) -> str:
    "Fail."
    logging.getLogger("own").warning("Asking https://crm.example/find?name=%s", name)
    raise ValueError(name)
"""


@pytest.fixture
def logged(capsys):
    def events():
        return [json.loads(line) for line in capsys.readouterr().err.splitlines() if line[0] == "{"]

    yield events
    with capsys.disabled():
        configure_logs(logging.ERROR)


@pytest.mark.parametrize("database_kind", ["sqlite"], indirect=True)
def test_no_path_logs_her_words_and_every_step_names_its_ticket_and_run(system, logged):
    configure_logs(logging.INFO)
    live_a_life(system)
    system.deliver([webhook("zqx-9", "zqx from staff", "zqx@theirs", author="staff")])
    system.sync()
    events = logged()
    lines = [
        str(event | {"tool": ""}).lower() for event in events
    ]  # A tool's name is always shown.
    assert [line for line in lines if MARK in line or "7700900123" in line] == []
    assert {"step", "alert", "conversation_left"} <= {event["event"] for event in events}
    assert all(event["ticket_id"] for event in events if event["event"] in ("step", "alert"))
    assert all(event["run_id"] for event in events if event.get("kind") in ("model", "tool"))
    refund = next(event for event in events if event.get("tool") == "refund_order")
    assert (refund["arguments"]["order_id"], refund["result"]["amount"]) == ("Z1", "20.00")


@pytest.mark.parametrize("asked", [False, True])
def test_a_tools_own_log_has_the_ids_and_text_only_if_asked(rig, logged, asked):
    rig.add_tool(NOISY_TOOL, "noisy")
    configure_logs(logging.INFO, customer_text=asked)
    ticket = rig.run(call("noisy", name="Zqx"))
    events = logged()
    [own] = [event for event in events if event.get("logger") == "own"]
    assert (own["ticket_id"], own["run_id"]) == (ticket.id, rig.steps(ticket, "start")[0].run_id)
    assert ("Zqx" in own["event"], "Zqx" in str(events)) == (asked, asked)


@pytest.mark.parametrize("asked", [False, True])
def test_errors_give_their_kind_and_place_but_not_their_words(logged, asked):
    configure_logs(logging.INFO, customer_text=asked)
    words = MARK
    try:
        raise ValueError(words)
    except ValueError as error:
        structlog.get_logger().exception("sweep_failed")
        logging.getLogger("uvicorn.error").error("Exception in ASGI application", exc_info=error)
        logging.getLogger("celery.app.trace").error("Task raised: %r", error, exc_info=True)
        loop = asyncio.new_event_loop()
        loop.call_exception_handler({"message": f"Never retrieved: {error!r}", "exception": error})
        loop.close()
    structlog.get_logger().warning("poll_failed", error=f"HTTP 422: <{HER}> is suspended")
    events = logged()
    assert [MARK in str(event).lower() for event in events] == [asked] * 5
    assert all("ValueError" in str(e) and "test_logs.py" in str(e) for e in events[:4])
    assert "is suspended" in events[4]["error"]
