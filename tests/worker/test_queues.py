from contextlib import closing

import pytest

from testbed.processes import Deployment
from testbed.servers import until
from tests.rig import MEI
from tickets import intake
from tickets.domain.tickets import Customer, NewTicket
from tickets.state import queues, timers
from tickets.worker.broker import Waker, celery_app

PRICES = "Please send me your wholesale price list"


@pytest.fixture
def rig(rig):
    rig.types = {
        "support": {"examples": ["Where is my parcel?", "My order has not come"]},
        "trade": {"queue": "bulk", "examples": [PRICES, "What are your wholesale prices?"]},
    }
    rig.configure()
    return rig


@pytest.mark.slow
def test_a_live_customer_does_not_wait_behind_an_import(rig, redis):
    rows = [NewTicket(body=f"Row {n}", customer=Customer(), type="support") for n in range(10)]
    with closing(Waker(celery_app(redis.url), rig.desk.config)) as rig.desk.wake:
        list(intake.submit_file(rig.desk, rows, simulated=False))
        for _ in range(10):
            rig.submit(PRICES, type="trade")
        live_one = rig.submit("Where is my parcel?", type="support")
    lengths = [redis.client.llen(f"deskhand{end}") for end in ("", ".files", ".bulk")]
    assert lengths == [1, 10, 10]
    rig.configure(worker={"concurrency": 1})
    rig.script(*["Hello."] * 21)
    with closing(Deployment(rig.folder, rig.database_url, redis.url)) as live:
        live.worker()
        until(lambda: not rig.turns)
    assert "Where is my parcel?" in str(rig.asked[:4])
    assert rig.ticket(live_one).status == "resolved"


def test_a_ticket_that_is_routed_to_another_queue_waits_there(rig):
    woken = []
    rig.desk.wake = lambda t: woken.append(queues.of(rig.desk.config, t.source, t.type))
    ticket = rig.run("Here it is.", body=PRICES, email=MEI)
    assert (woken, ticket.status, len(rig.steps(ticket, "route"))) == (
        ["default", "bulk"],
        "resolved",
        1,
    )


def test_a_worker_sweeps_only_the_queues_that_it_serves(rig):
    _, bulk = rig.submit(type="support"), rig.submit(type="trade")
    rig.skip_ahead()
    woken = []
    rig.desk.wake = lambda ticket: woken.append(ticket.id)
    with rig.desk.db.write() as session:
        timers.wake_overdue(session, rig.desk, 10, ["bulk"])
    assert woken == [bulk]


def test_an_unknown_queue_is_refused(rig, deskhand, monkeypatch):
    monkeypatch.setenv("DESKHAND_BROKER_URL", "redis://127.0.0.1:1/0")
    assert "Did you mean bulk" in deskhand("worker", "--queue", "bulks", status=2).err
