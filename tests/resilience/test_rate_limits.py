import asyncio
import threading
import time

from sqlmodel import select

from testbed.model import Turn
from testbed.web import Reply
from tests.rig import outcome, replies
from tickets.agent.work import work_ticket
from tickets.db.tables import Slot
from tickets.domain.clock import after
from tickets.resilience import retry
from tickets.services import open_services

LIMITED = Reply(429, {"error": {"message": "Rate limit reached"}})


class Provider:
    """Takes a moment over each call, and notes how many it had at once."""

    def __init__(self, seconds):
        self.seconds, self.now, self.most, self.lock = seconds, 0, 0, threading.Lock()

    def __call__(self, request):
        with self.lock:
            self.now += 1
            self.most = max(self.most, self.now)
        time.sleep(self.seconds)
        with self.lock:
            self.now -= 1
        return Turn("Hello.")


def test_the_cap_holds_across_workers(each_rig):
    rig = each_rig
    rig.configure(models={"default": {"max_concurrent": 2}})
    rig.model.decide = provider = Provider(0.15)
    ids, workers = [rig.submit() for _ in range(8)], (rig.services, open_services(rig.desk))

    async def work():
        await asyncio.gather(*(work_ticket(workers[n % 2], each) for n, each in enumerate(ids)))
        await workers[1].aclose()

    rig.loop.run(work())
    assert ({outcome(rig.ticket(each)) for each in ids}, provider.most <= 2) == ({"resolved"}, True)
    assert rig.select(select(Slot)) == []


def test_a_dead_workers_slot_comes_free_and_the_wait_is_not_the_runs_time(rig):
    rig.configure({"timeout_seconds": 2}, models={"default": {"max_concurrent": 1}})
    until = after(2.5)
    with rig.desk.db.write() as session:
        session.add(Slot(id="dead", model="default", until=until))
    ticket = rig.run("Hello.")
    assert (outcome(ticket), rig.steps(ticket, "model")[0].created_at > until) == ("resolved", True)


def test_a_limit_is_waited_out_while_the_model_answers_others(rig, monkeypatch):
    monkeypatch.setattr(retry, "_SHORTEST_PAUSE", 0.001)
    rig.configure(breaker={"failures": 3})
    rig.run("Hello.")
    ticket = rig.run(*[LIMITED] * 12, "Hello again.")
    assert (outcome(ticket), len(replies(ticket)), rig.alerts()) == ("resolved", 1, [])


def test_a_request_that_is_never_let_through_does_not_wait_for_ever(rig, monkeypatch):
    monkeypatch.setattr(retry, "_PATIENCE_SECONDS", 0.3)
    rig.run("Hello.")
    assert outcome(rig.run(*[LIMITED] * 6)) == "retrying"


def test_a_model_that_answers_nobody_is_down(rig):
    assert outcome(rig.run(*[LIMITED] * 4)) == "retrying"
