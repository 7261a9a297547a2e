"""Separate processes, on Redis and PostgreSQL."""

import json
import os
import sys
import threading
from contextlib import closing

import psutil
import pytest

from testbed.model import call
from testbed.processes import ROOT, Deployment
from testbed.servers import Postgres, until
from tests.conftest import finished, started
from tests.rig import MEI, Rig

pytestmark = pytest.mark.slow
REFUND = call("refund_order", order_id="A1001", reason="the lamp is bent")


@pytest.fixture
def database():
    with started(Postgres, "fsync=off") as server:
        yield server


@pytest.fixture
def rig(tmp_path, database):
    yield from finished(Rig(tmp_path, database.new_database()))


@pytest.fixture
def live(rig, redis):
    rig.configure(worker={"lease_seconds": 4})
    with closing(Deployment(rig.folder, rig.database_url, redis.url)) as deployment:
        yield deployment


def submit(live):
    response = live.api.post(
        "/v1/tickets", json={"body": "Refund A1001", "customer": {"email": MEI}}
    )
    assert response.status_code == 202
    return f"/v1/tickets/{response.json()['id']}"


def once_it_is(live, path, status):
    return until(lambda: (t := live.api.get(path).json()).get("status") == status and t)


def paused_turn(turn):
    """A model turn that is given only when the test says so."""
    asked, go = threading.Event(), threading.Event()
    return asked, go, lambda request: asked.set() or (go.wait(60) and turn)


def test_a_ticket_goes_through_http_redis_a_worker_and_postgresql(rig, live, redis):
    rig.configure(refunds={"auto_approve_up_to": 0})
    rig.script(call("query_order", order_id="A1001"), REFUND, "All done.")
    live.serve()
    path = submit(live)
    until(lambda: redis.client.llen("deskhand") == 1)
    worker = live.start(str(ROOT / "worker.py"))
    [approval] = once_it_is(live, path, "needs_approval")["approvals"]
    live.api.post(f"/v1/approvals/{approval['id']}/approve")
    assert once_it_is(live, path, "resolved")["refunds"][0]["status"] == "paid"
    assert rig.paid() == ["100.00"]
    if sys.platform == "linux":
        latest = psutil.Process(worker.pid).threads()[-1]
        assert os.getpriority(os.PRIO_PROCESS, latest.id) == min(19, os.nice(0) + 5)

    log = live.log(worker)
    events = [json.loads(line) for line in log.splitlines() if line.startswith("{")]
    lookup = next(event for event in events if event.get("tool") == "query_order")
    assert (lookup["arguments"], lookup["result"]["status"]) == ({"order_id": "A1001"}, "shipped")
    assert {"latency_ms", "input_tokens", "ticket_id", "run_id"} <= set(lookup)
    assert not any(private in log for private in ("bent", MEI, "model-key", "shop-token"))


def test_a_killed_workers_ticket_is_finished_by_another_and_sigterm_drains(rig, live):
    asked, _, never = paused_turn(None)
    asked_again, go, last = paused_turn("All done.")
    rig.script(REFUND, never, last)
    live.serve()
    first, path = live.worker(), submit(live)
    assert asked.wait(60)
    first.kill()
    second = live.start("-m", "celery", "-A", "worker", "worker")
    assert asked_again.wait(60)
    second.terminate()
    until(lambda: "Warm shutdown" in live.log(second))
    go.set()
    assert second.wait(60) == 0
    ticket = live.api.get(path).json()
    assert (ticket["status"], len(ticket["messages"]), rig.paid()) == ("resolved", 2, ["100.00"])


def test_outages_of_redis_and_the_database_lose_nothing(rig, live, redis, database):
    rig.script("First.", "Second.", "Third.")
    live.worker()
    live.serve()
    once_it_is(live, submit(live), "resolved")

    redis.close()
    path = submit(live)
    redis.start()
    once_it_is(live, path, "resolved")

    database.stop()
    response = live.api.post("/v1/tickets", json={"body": "Hello"})
    assert (response.status_code, response.headers["retry-after"]) == (503, "5")
    assert [live.api.get(f"/{check}").status_code for check in ("healthz", "readyz")] == [200, 503]
    database.start()
    once_it_is(live, submit(live), "resolved")


def test_the_embedded_server_retries_later_and_drains_on_sigterm(tmp_path):
    with (
        closing(Rig(tmp_path, f"sqlite:///{tmp_path}/state.db")) as rig,
        closing(Deployment(tmp_path, rig.database_url)) as live,
    ):
        rig.configure(retries={"delays_seconds": [], "later_seconds": [0.3]})
        asked, go, last = paused_turn("All done.")
        rig.script(None, last)
        server, path = live.serve(), submit(live)
        assert asked.wait(60)
        server.terminate()
        until(lambda: "Finished server process" in live.log(server))
        go.set()
        assert server.wait(60) == 0
        assert rig.ticket(path.rpartition("/")[2]).status == "resolved"


UNRULY = '''
@tool
async def leave(interrupt: bool) -> str:
    """Exit in a child task."""
    async def child():
        raise KeyboardInterrupt if interrupt else SystemExit(3)
    await asyncio.gather(child())

@tool
def hang() -> str:
    """Never return."""
    time.sleep(3600)

@tool
async def cancel_all() -> str:
    """Cancel the worker's own tasks."""
    for task in asyncio.all_tasks():
        task.cancel()
'''


@pytest.fixture
def unruly(tmp_path):
    """A rig with those tools, and a deployment on SQLite with no broker."""
    with (
        closing(Rig(tmp_path, f"sqlite:///{tmp_path}/state.db")) as rig,
        closing(Deployment(tmp_path, rig.database_url)) as live,
    ):
        rig.add_tool(UNRULY, "leave", "hang", "cancel_all")
        yield rig, live


def test_an_exit_in_a_tools_child_task_fails_that_ticket_alone(unruly):
    rig, live = unruly
    live.serve()
    for interrupt, name in ((False, "SystemExit"), (True, "KeyboardInterrupt")):
        rig.script(call("leave", interrupt=interrupt))
        assert name in once_it_is(live, submit(live), "escalated")["escalation"]["summary"]
    rig.script("Still here.")
    assert once_it_is(live, submit(live), "resolved")["messages"][1]["body"].startswith("Still")


def test_a_hung_sync_tool_does_not_block_sigterm(unruly):
    rig, live = unruly
    rig.configure({"timeout_seconds": 2})
    rig.script(call("hang"))
    server = live.serve()
    ticket = once_it_is(live, submit(live), "escalated")
    assert [step.tool for step in rig.steps(rig.ticket(ticket["id"]), "tool")] == ["hang"]
    server.terminate()
    assert server.wait(30) == 0


def test_a_process_whose_worker_has_died_says_so_and_exits(unruly):
    rig, live = unruly
    rig.script(call("cancel_all"))
    server = live.serve()
    rig.submit()
    assert server.wait(30) == 1
    assert "worker_died" in live.log(server)
