"""A rig joined to a helpdesk. The test delivers the webhooks and says when to poll."""

import pytest
from fastapi.testclient import TestClient
from sqlmodel import col, select, update

from testbed.helpdesks.chatwoot import FakeChatwoot
from testbed.helpdesks.email import Mailbox
from testbed.helpdesks.webhook import FakeSystem
from testbed.helpdesks.zendesk import FakeZendesk
from tests.rig import Rig
from tickets.db.tables import Connection, Conversation, Outgoing, Ticket
from tickets.domain.clock import after
from tickets.helpdesk_sync import inbound
from tickets.web.app import create_app
from tickets.worker.sweeper import sync_conversations

REMOTES = {
    "zendesk": lambda request: FakeZendesk(),
    "chatwoot": lambda request: FakeChatwoot(),
    "chatwoot-bot": lambda request: FakeChatwoot(user_token=False),
    "email": lambda request: Mailbox(request.getfixturevalue("dovecot")),
    "webhook": lambda request: FakeSystem(),
}


def only(*kinds):
    return pytest.mark.parametrize("joined", kinds, indirect=True)


class Joined:
    def __init__(self, rig: Rig, kind, remote):
        self.rig, self.kind, self.remote = rig, kind, remote
        self.configure(console_url="https://desk.example.com", helpdesks={"main": remote.config})

    def configure(self, *kind, **settings):
        self.rig.configure(*kind, **settings)
        with self.rig.desk.db.write() as session:
            inbound.connect(session, self.rig.desk)
        self._web = None

    def post(self, delivery, name="main"):
        self._web = self._web or TestClient(create_app(self.rig.desk, None))
        return self._web.post(f"/webhooks/{name}", content=delivery.body, headers=delivery.headers)

    def deliver(self, deliveries=None):
        """Mail has no webhooks, so it is polled."""
        for delivery in self.remote.webhooks() if deliveries is None else deliveries:
            assert self.post(delivery).status_code == 200
        if self.kind == "email":
            self.poll()

    def poll(self):
        desk, helpdesk = self.rig.desk, self.rig.services.helpdesks["main"]
        with desk.db.write() as session:
            session.exec(update(Connection).values(poll_at=after(-1)))
        self.rig.loop.run(inbound.poll(desk, "main", helpdesk))

    def sync(self):
        self.rig.loop.run(sync_conversations(self.rig.services))

    def hear(self):
        self.deliver()
        self.sync()

    def settle(self, *turns):
        """Hear the news, let the agent work, send what it wrote, and hear the echoes."""
        self.rig.script(*turns)
        self.hear()
        self.rig.work()
        self.sync()
        self.hear()
        self.rig.work()

    def start(self, *turns, body="Please help with my order.", **details):
        conversation = self.remote.customer_writes(body, **details)
        self.settle(*turns)
        return conversation

    def wait_out(self, times=1):
        """Let every pause and delay pass."""
        for _ in range(times):
            past = after(-1)
            with self.rig.desk.db.write() as session:
                session.exec(update(Connection).values(paused_until=past))
                for table in (Outgoing, Conversation):
                    session.exec(update(table).where(col(table.due_at) > past).values(due_at=past))
            self.sync()

    @property
    def tickets(self):
        ids = self.rig.select(select(Ticket.id).order_by(col(Ticket.id)))
        return [self.rig.ticket(each) for each in ids]

    @property
    def ticket(self):
        [ticket] = self.tickets
        return ticket

    def with_people(self, conversation):
        """Whether it is in the queue that the staff work. For mail that is the console's."""
        if self.kind == "email":
            return self._queue() == [self.ticket.id]
        return self.remote.state(conversation) == "open"

    def solved(self, conversation):
        if self.kind == "email":
            return (self.ticket.status, self._queue()) == ("resolved", [])
        return self.remote.state(conversation) == "solved"

    def _queue(self):
        return self.rig.select(select(Ticket.id).where(col(Ticket.queue_key).is_not(None)))

    def said(self, conversation):
        """The first line of each reply, which leaves the signature out."""
        return [reply.strip().splitlines()[0] for reply in self.remote.replies(conversation)]
