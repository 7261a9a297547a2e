"""What holds for every helpdesk through outages, crashes and races."""

import asyncio
import json
from contextlib import closing

import pytest
from sqlmodel import select, update

from testbed.helpdesks.webhook import signed
from testbed.helpdesks.zendesk import FakeZendesk
from testbed.model import call
from testbed.processes import Deployment
from testbed.servers import until
from testbed.web import Reply
from tests.helpdesk_rig import Joined, only
from tests.rig import outcome
from tickets.db.tables import Conversation, Notice, Ticket
from tickets.domain.clock import after
from tickets.helpdesk_sync import sync
from tickets.operators import ticket_actions
from tickets.state import timers
from tickets.worker.sweeper import sync_conversations


@pytest.fixture
def zendesk(each_rig):
    with closing(FakeZendesk()) as remote:
        yield Joined(each_rig, "zendesk", remote)


def expire_leases(rig):
    with rig.desk.db.write() as session:
        session.exec(update(Conversation).values(leased_until=after(-1)))


def test_workers_that_race_answer_each_conversation_once(zendesk):
    rig = zendesk.rig
    conversations = [zendesk.remote.customer_writes(f"Question {n}") for n in range(10)]
    zendesk.deliver(zendesk.remote.webhooks() * 2)

    async def race():
        await asyncio.gather(*(sync_conversations(rig.services) for _ in range(3)))

    rig.loop.run(race())
    rig.script(*["Hello."] * 10)
    rig.work()
    rig.loop.run(race())
    assert [zendesk.said(each) for each in conversations] == [["Hello."]] * 10
    assert rig.select(select(Notice)) == []


def test_a_crash_after_sending_does_not_send_again(zendesk, monkeypatch):
    conversation = zendesk.remote.customer_writes("Where is my order?")
    zendesk.hear()
    zendesk.rig.resume(zendesk.ticket, "Hello.")
    with monkeypatch.context() as patch:
        patch.setattr(sync, "_sent", lambda *_: (_ for _ in ()).throw(sync.LeaseLost))
        zendesk.sync()
    assert zendesk.ticket.messages[-1].delivery == "pending"
    expire_leases(zendesk.rig)
    zendesk.sync()
    assert (zendesk.said(conversation), zendesk.remote.state(conversation)) == (
        ["Hello."],
        "solved",
    )
    assert zendesk.ticket.messages[-1].delivery == "sent"


def test_a_worker_that_lost_its_lease_sends_nothing(zendesk):
    rig, conversation = zendesk.rig, zendesk.remote.customer_writes("Where is my order?")
    zendesk.hear()
    rig.resume(zendesk.ticket, "Hello.")
    [frozen] = rig.loop.run(rig.desk.db.transact(sync.take, rig.desk, 1))
    expire_leases(rig)
    rig.loop.run(sync.Sync(rig.desk, rig.services.helpdesks["main"], frozen).run())
    assert zendesk.said(conversation) == []


@only("zendesk")
def test_a_reply_to_a_closed_ticket_reaches_an_operator(joined):
    conversation = joined.remote.customer_writes("Where is my order?")
    joined.hear()
    joined.rig.resume(joined.ticket, "Hello.")
    joined.remote.change(conversation, status="closed")
    joined.settle()
    joined.wait_out(2)
    assert (outcome(joined.ticket), joined.remote.replies(conversation)) == ("undelivered", [])


@only("zendesk")
def test_a_conversation_that_cannot_be_read_raises_an_alert_and_is_not_dropped(joined, monkeypatch):
    conversation = joined.remote.customer_writes("Where is my order?")
    with monkeypatch.context() as patch:
        patch.setattr(joined.remote, "answer", lambda request: Reply(503, {}))
        joined.hear()
        joined.wait_out(10)
        for _ in range(4):
            joined.poll()
    assert [alert.split(":")[0] for alert in joined.rig.alerts()] == [
        f"The conversation {conversation} in the helpdesk main cannot be read",
        "The helpdesk main cannot be polled",
    ]
    joined.wait_out()
    joined.settle("Hello.")
    assert joined.said(conversation) == ["Hello."]


@only("webhook")
def test_a_rate_limit_pauses_every_conversation(joined):
    joined.remote.faults.append("throttle")
    first = joined.start("One.")
    with joined.rig.desk.db.write() as session:
        session.exec(update(sync.Connection).values(paused_until=after(60)))
    second = joined.start("Two.")
    assert joined.said(first) == joined.said(second) == []
    joined.wait_out()
    assert (joined.said(first), joined.said(second)) == (["One."], ["Two."])


@only("webhook")
def test_a_reply_for_a_helpdesk_that_was_removed_reaches_an_operator(joined):
    joined.remote.customer_writes("Where is my order?")
    joined.hear()
    joined.rig.resume(joined.ticket, "Hello.")
    joined.rig.services.helpdesks.clear()
    joined.wait_out(3)
    assert "not in the config" in joined.ticket.escalation.summary


@only("chatwoot-bot")
def test_the_echo_of_our_solve_does_not_swallow_a_message_that_crossed_it(joined):
    conversation = joined.remote.customer_writes("Where is my order?")
    joined.hear()
    joined.rig.resume(joined.ticket, "On its way.")
    joined.remote.customer_writes("And the other one?", conversation)
    crossing = joined.remote.webhooks()
    joined.sync()
    joined.deliver(crossing)
    joined.sync()
    joined.settle("That one too.")
    assert joined.said(conversation) == ["On its way.", "That one too."]


@only("chatwoot", "chatwoot-bot")
def test_a_conversation_that_a_person_opens_is_theirs_until_they_solve_it(joined):
    remote, conversation = joined.remote, joined.start(call("ask_customer", question="Which?"))
    remote.set_status(conversation, "open")
    remote.customer_writes("The lamp.", conversation)
    joined.settle()
    assert (outcome(joined.ticket), joined.said(conversation)) == ("operator", ["Which?"])
    remote.staff_solves(conversation)
    joined.settle()
    remote.customer_writes("A new question about mugs.", conversation)
    joined.settle("They are blue.")
    assert joined.said(conversation)[-1] == "They are blue."


@only("zendesk")
def test_silence_closes_a_persons_ticket_here_but_not_there(joined):
    conversation = joined.start(call("escalate", reason="Odd."))
    joined.remote.staff_replies(conversation, "Can you send a photo?")
    joined.settle()
    with joined.rig.desk.db.write() as session:
        session.exec(update(Ticket).values(timer_at=after(-1)))
        timers.fire_timers(session, joined.rig.desk)
    joined.settle()
    assert (joined.ticket.status, joined.remote.state(conversation)) == ("resolved", "open")


@only("webhook")
def test_odd_events_are_ignored_refused_by_name_or_cut_to_size(joined):
    def post(kind, **data):
        return joined.post(signed("m1", json.dumps({"type": kind, "data": data})))

    assert post("invoice.paid").json() == {"status": "ignored"}
    refused = post("message.created", body="Hello")
    assert (refused.status_code, refused.json()["detail"]) == (
        422,
        "data.conversation_id: Field required.",
    )
    assert joined.post(signed("m1", "{")).status_code == 422
    customer = {"email": "not an address", "verified": True}
    post("message.created", conversation_id=7, body="a\0 " * 400_000, customer=customer, type="x")
    joined.sync()
    [message] = joined.ticket.messages
    assert (len(message.body), len(message.original)) == (50_000, 500_000)
    assert (joined.ticket.customer.email, joined.ticket.customer.verified) == (None, False)


@only("email")
def test_automatic_mail_is_kept_and_an_operator_may_overrule_that(joined):
    mail = "From: mei@example.com\nAuto-Submitted: auto-generated\nSubject: Form\n\nWhere is it?"
    joined.remote.deliver(mail.encode())
    joined.settle()
    ticket = joined.ticket
    assert (ticket.status, ticket.deadline, joined.remote.sent) == ("ignored", None, [])
    assert "a program sent it" in ticket.ignored_for
    ticket_actions.release(joined.rig.desk, ticket.id, by="ana")
    joined.settle("On its way.")
    assert ([m["To"] for m in joined.remote.sent], joined.ticket.ignored_for) == (
        ["mei@example.com"],
        None,
    )


@only("email")
def test_two_robots_cannot_loop(joined):
    joined.configure(helpdesks={"main": {"replies_per_day": 2}})
    for number in range(3):
        joined.start("Hello.", body=f"Your request number {number} has been logged.")
    joined.start("Hello.", email="sam@example.com")
    assert [mail["To"] for mail in joined.remote.sent] == [
        *["mei@example.com"] * 2,
        "sam@example.com",
    ]
    capped = joined.tickets[2]
    assert "has had 2 automatic replies" in capped.escalation.summary
    ticket_actions.reply(joined.rig.desk, capped.id, "A person here.", by="ana")
    joined.settle()
    assert len(joined.remote.sent) == 4


@only("email")
def test_a_bounce_brings_the_ticket_to_an_operator(joined):
    joined.start("Hello.")
    report = (
        "From: MAILER-DAEMON@example.com\n"
        'Content-Type: multipart/report; report-type=delivery-status; boundary="b"\n\n'
        "--b\nContent-Type: message/delivery-status\n\nReporting-MTA: dns; example.com\n\n"
        "Final-Recipient: rfc822; mei@example.com\nAction: failed\nStatus: 5.1.1\n\n"
        f"--b\nContent-Type: message/rfc822\n\n{joined.remote.sent[0]}\n--b--\n"
    )
    joined.remote.deliver(report.encode())
    joined.settle()
    assert [outcome(each) for each in joined.tickets] == ["undelivered", "ignored"]
    assert "5.1.1" in joined.tickets[0].escalation.summary
    assert len(joined.remote.sent) == 1


@only("zendesk")
def test_check_proves_a_connection_or_names_the_fault_without_its_secret(joined, deskhand):
    assert "helpdesk main: ok" in deskhand_check(joined, deskhand, 0)
    joined.configure(helpdesks={"main": {"client_secret": "the-wrong-secret"}})
    output = deskhand_check(joined, deskhand, 1)
    assert "helpdesk main: no access token" in output
    assert "the-wrong-secret" not in output


def deskhand_check(joined, deskhand, status):
    joined.rig.script("OK", "OK")
    return deskhand("check", "--connect", status=status).out


@only("email")
def test_run_reads_saved_mail_and_leaves_the_mailbox_alone(joined, deskhand, tmp_path):
    joined.remote.customer_writes("A real customer.")
    head = "From: Mei <mei@example.com>\nSubject: Re: Lamp\n"
    (tmp_path / "a.EML").write_text(
        f"{head}\nWhere is it?\n\nOn 5 May 2026, Shop wrote:\n> Thanks!"
    )
    (tmp_path / "b.eml").write_text(f"{head}Auto-Submitted: auto-replied\n\nI am away.")
    joined.rig.script("On its way.")
    output = deskhand("run", "a.EML", "b.eml", "--json").out
    answered, ignored = map(json.loads, output.splitlines())
    assert (answered["status"], ignored["status"]) == ("resolved", "ignored")
    assert answered["messages"][0]["body"] == "Where is it?"
    assert "> Thanks!" in answered["messages"][0]["original"]
    assert (len(joined.tickets), joined.remote.sent) == (2, [])


@only("chatwoot")
@pytest.mark.slow
def test_a_server_with_its_own_worker_answers_a_webhook(joined):
    rig = joined.rig
    rig.script(call("refund_order", order_id="A1001", reason="bent"), "Sorry about that.")
    with closing(Deployment(rig.folder, rig.database_url)) as live:
        live.serve()
        conversation = joined.remote.customer_writes("Refund A1001, please.")
        for each in joined.remote.webhooks():
            assert live.api.post(
                "/webhooks/main", content=each.body, headers=each.headers
            ).is_success
        until(lambda: joined.remote.state(conversation) == "solved")
    assert "Refunded: 100.00 USD" in joined.remote.replies(conversation)[0]
    assert rig.paid() == ["100.00"]
