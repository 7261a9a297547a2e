import asyncio
from contextlib import closing, contextmanager
from email.utils import format_datetime

import pytest
from sqlmodel import select

from testbed.model import Turn, call
from testbed.web import Reply, Service
from tests.rig import outcome, replies
from tickets.db.tables import Ticket
from tickets.domain.clock import after, now
from tickets.domain.errors import BreakerOpen
from tickets.queries import lists
from tickets.resilience import breaker, retry
from tickets.services import open_services
from tickets.state import alerts
from tickets.worker.sweeper import sweep_forever

LOOK_UP = call("query_order", order_id="A1001")
DOWN = Reply(503, {"error": {"message": "overloaded"}})


@pytest.fixture
def sleeps(monkeypatch):
    """The back-off's waits, which are skipped."""
    asked = []

    class Skipping:
        timeout = staticmethod(asyncio.timeout)

        async def sleep(seconds):
            asked.append(seconds)

    monkeypatch.setattr(retry, "asyncio", Skipping)
    return asked


def test_the_default_back_off_is_one_two_four_with_jitter(rig, sleeps):
    del rig.settings["retries"]
    rig.configure()
    ticket = rig.run(DOWN, None, Reply(200, b"<html>"), "Hello.")
    assert ticket.status == "resolved"
    assert all(base <= slept <= base * 1.25 for base, slept in zip((1, 2, 4), sleeps, strict=True))
    assert len(rig.steps(ticket, "failure")) == 3


def test_retry_after_is_honoured(rig, sleeps):
    rig.run(Reply(429, {}, {"Retry-After": "7"}), "Hello.")
    assert sleeps == [7]


def test_a_long_retry_after_is_waited_for_in_the_queue(rig):
    ticket = rig.run(Reply(429, {}, {"Retry-After": format_datetime(after(600), usegmt=True)}))
    assert ticket.status == "retrying"
    assert 540 < (rig.select(select(Ticket.due_at))[0] - now()).total_seconds() <= 600


def test_a_lasting_model_outage_is_told_once_then_escalates(rig):
    ticket = rig.run(*[DOWN] * 4)
    for expected in ("retrying", "model_unavailable"):
        assert ticket.status == "retrying"
        rig.skip_ahead()
        ticket = rig.resume(ticket, *[DOWN] * 4)
        assert outcome(ticket) == expected
    first, second = replies(ticket)
    assert "come back to you" in first and "colleague" in second


def test_a_later_retry_resumes_without_asking_the_model_again(rig):
    healthy, rig.shop.fault = rig.shop.fault, lambda request, carry_out: DOWN
    ticket = rig.run(LOOK_UP)
    assert (ticket.status, len(rig.shop.requests)) == ("retrying", 4)
    rig.shop.fault = healthy
    rig.skip_ahead()
    assert rig.resume(ticket, "It has shipped.").status == "resolved"
    assert "TRACKA1001" in rig.told_model()


def test_a_lasting_shop_outage_escalates(rig):
    rig.configure(retries={"later_seconds": [0]})
    rig.shop.fault = lambda request, carry_out: None
    assert outcome(rig.run(LOOK_UP)) == "tool_unavailable"


@pytest.mark.parametrize(
    "reply",
    [
        Reply(401, {"error": {"message": "Incorrect API key: model-key-123"}}),
        Reply(429, {"error": {"code": "insufficient_quota", "message": "model-key-123 is broke"}}),
    ],
)
def test_a_bad_key_escalates_at_once_and_stays_secret(rig, reply):
    ticket = rig.run(reply)
    assert outcome(ticket) == "error"
    record = ticket.model_dump_json() + lists.steps(rig.desk, ticket.id).model_dump_json()
    assert "[secret]" in record and "model-key-123" not in record


def test_a_malformed_order_names_its_fault(rig):
    rig.shop.orders["A1001"]["status"] = "lost"
    ticket = rig.run(LOOK_UP)
    assert outcome(ticket) == "error"
    assert "bad status" in ticket.escalation.summary


FLAKY = '''
import random
DICE = random.Random(1)

@tool
def stock() -> int:
    """Count the stock."""
    CALLS.append("call")
    if "mended" not in CALLS and DICE.random() < 0.8:
        raise ConnectionError("the warehouse is down")
    return 3
'''


def test_a_tool_that_fails_four_times_in_five_trips_the_breaker_and_recovers(each_rig, monkeypatch):
    rig = each_rig
    rig.configure(breaker={"failures": 10, "cooldown_seconds": 3600})
    calls = rig.add_tool(FLAKY, "stock")
    rig.model.decide = lambda request: (
        call("stock") if request.body["messages"][-1]["role"] == "user" else Turn("We have 3.")
    )
    tickets = [rig.run() for _ in range(12)]
    [alert] = rig.alerts()
    assert "tool:stock is open" in alert
    assert {ticket.status for ticket in tickets} == {"resolved", "retrying"}

    # Another worker finds it open too, and calls nothing.
    rig.loop.run(rig.services.aclose())
    rig.services, before = open_services(rig.desk), len(calls)
    tickets.append(rig.run())
    assert (tickets[-1].status, len(calls)) == ("retrying", before)

    calls.append("mended")
    monkeypatch.setattr(breaker, "now", lambda: after(3601))
    rig.skip_ahead()
    rig.work()
    assert {rig.ticket(ticket.id).status for ticket in tickets} == {"resolved"}
    assert rig.alerts() == [alert, "tool:stock works again: its breaker is closed."]


@contextmanager
def as_another_worker(rig):
    first, rig.services = rig.services, open_services(rig.desk)
    yield
    rig.loop.run(rig.services.aclose())
    rig.services = first


def test_a_workers_sweeper_hears_of_a_breaker_that_another_opened(each_rig):
    rig = each_rig
    rig.configure(breaker={"failures": 3, "cooldown_seconds": 3600})
    assert rig.run("Hello.").status == "resolved"
    with as_another_worker(rig):
        assert rig.run(DOWN, DOWN, DOWN).status == "retrying"

    async def sweep_until_held_back():
        sweeper = asyncio.create_task(sweep_forever(rig.services, lambda: 0, sync_helpdesks=False))
        try:
            for _ in range(3000):
                async with rig.services.breakers.guard("model:default"):
                    await asyncio.sleep(0.01)
        finally:
            sweeper.cancel()

    with pytest.raises(BreakerOpen):
        rig.loop.run(sweep_until_held_back())


@pytest.mark.parametrize(("reported", "alerts"), [(True, 0), (False, 1)])
def test_one_workers_successes_outweigh_anothers_failures(rig, reported, alerts):
    rig.configure(breaker={"failures": 3})
    for _ in range(3):
        rig.run("Hello.")
    if reported:
        rig.loop.run(rig.services.breakers.sync())
    with as_another_worker(rig):
        rig.run(DOWN, DOWN, DOWN, *["Hello."] * reported)
    assert len(rig.alerts()) == alerts


def test_failures_among_more_successes_leave_the_breaker_closed(rig):
    rig.configure(breaker={"failures": 3})
    for _ in range(4):
        assert rig.run(LOOK_UP, DOWN, "It has shipped.").status == "resolved"
    assert rig.alerts() == []


def test_an_alert_is_posted_until_the_webhook_takes_it(rig, monkeypatch):
    class Webhook(Service):
        def answer(self, request):
            posted.append(request.body)
            return Reply(500 if len(posted) == 1 else 200)

    posted = []
    with closing(Webhook()) as webhook:
        rig.configure(alerts={"webhook_url": webhook.url})
        with rig.desk.db.write() as session:
            alerts.alert(session, rig.desk, "Order <!channel>")
        for hours in (0, 1, 2):
            monkeypatch.setattr(alerts, "now", lambda hours=hours: after(hours * 3600))
            rig.loop.run(alerts.deliver(rig.desk, rig.services.http))
    assert posted == [{"text": "Order &lt;!channel&gt;"}] * 2
