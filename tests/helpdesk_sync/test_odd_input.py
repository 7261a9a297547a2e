"""Times that cannot be true and text that cannot be stored lose no message."""

import json
from contextlib import closing
from datetime import UTC, datetime, timedelta, timezone

import pytest
from sqlmodel import select, update

from testbed.helpdesks.webhook import signed
from testbed.model import call
from tests.helpdesk_rig import REMOTES, Joined, only
from tests.integrations.helpdesks.test_contract import ASK, SIGNED
from tests.rig import outcome
from tests.web.test_api import client
from tickets.db.tables import Conversation, Notice
from tickets.domain.clock import after
from tickets.operators import ticket_actions

YEAR_ONE = datetime(1, 1, 1, tzinfo=UTC)
ODD, MENDED = "lamp \ud83d \0 end", "lamp \ufffd \ufffd end"


def stamped(remote, at, write, *arguments):
    remote.stamp = at
    written = write(*arguments)
    remote.stamp = None
    return written


def test_the_message_after_an_answer_from_the_future_is_answered(joined):
    remote, conversation = joined.remote, joined.start(ASK)
    stamped(remote, after(60), remote.staff_replies, conversation, "I have looked.")
    joined.settle()
    assert joined.ticket.status == "waiting"
    ticket_actions.release(joined.rig.desk, joined.ticket.id, by="ana")
    remote.customer_writes("And where is the lamp?", conversation)
    joined.settle("On its way.")
    assert joined.said(conversation)[-1] == "On its way."


def test_an_answer_from_the_future_does_not_cover_a_message_heard_with_it(joined):
    remote, conversation = joined.remote, joined.start(ASK)
    stamped(remote, after(60), remote.staff_replies, conversation, "Which one?")
    remote.customer_writes("The lamp, of course.", conversation)
    joined.settle()
    ticket = joined.ticket
    assert (outcome(ticket), ticket.messages[-1].body) == ("operator", "The lamp, of course.")


@only(*SIGNED)
@pytest.mark.parametrize("together", [True, False])
def test_a_message_that_is_dated_before_the_answer_it_follows_is_not_history(joined, together):
    remote, conversation = joined.remote, joined.start(ASK)
    remote.staff_replies(conversation, "Which one?")
    if not together:
        joined.settle()
    stamped(remote, after(-60), remote.customer_writes, "The lamp, of course.", conversation)
    joined.settle()
    assert outcome(joined.ticket) == "operator"


@only("zendesk", "chatwoot")
def test_a_further_message_that_is_dated_before_the_connection_is_found_by_reading(joined):
    remote, conversation = joined.remote, joined.start(ASK)
    stamped(remote, after(-86_400), remote.customer_writes, "It is the lamp.", conversation)
    remote.webhooks()
    remote.staff_notes(conversation, "This puts it in the next poll.")
    joined.poll()
    joined.settle("On its way.")
    assert joined.said(conversation)[-1] == "On its way."


@only(*SIGNED)
def test_a_repeat_of_a_message_that_a_person_has_answered_makes_no_ticket(joined):
    conversation = joined.remote.customer_writes("Where is my order?")
    first = joined.remote.webhooks()
    joined.remote.staff_replies(conversation, "It is on its way.")
    joined.deliver(first)
    joined.settle()
    joined.deliver(first)
    joined.settle()
    assert joined.tickets == []


@only(*SIGNED)
def test_a_solve_from_the_future_does_not_cover_the_next_message(joined):
    remote, conversation = joined.remote, joined.start(ASK)
    stamped(remote, after(60), remote.staff_solves, conversation)
    joined.settle()
    assert joined.ticket.status == "resolved"
    remote.customer_writes("And where is the lamp?", conversation)
    joined.settle("On its way.")
    assert joined.said(conversation)[-1] == "On its way."


@only(*SIGNED)
def test_a_message_from_the_future_does_not_outlast_a_solve(joined):
    remote = joined.remote
    conversation = stamped(remote, after(3600), remote.customer_writes, "Refund A1002, please.")
    joined.settle(call("refund_order", order_id="A1002", reason="late"))
    remote.staff_solves(conversation)
    joined.settle()
    assert joined.ticket.status == "resolved"


def test_future_times_that_are_already_stored_hide_no_message(joined):
    conversation, ahead = joined.start(ASK), after(86_400)
    with joined.rig.desk.db.write() as session:
        times = dict.fromkeys(("answered_at", "heard_at", "state_at"), ahead)
        session.exec(update(Conversation).values(state="solved", **times))
    joined.remote.customer_writes("It is the lamp.", conversation)
    joined.settle("On its way.")
    assert joined.said(conversation)[-1] == "On its way."


@pytest.fixture(params=SIGNED)
def on_each_database(request, each_rig):
    with closing(REMOTES[request.param](request)) as remote:
        yield Joined(each_rig, request.param, remote)


def test_half_an_emoji_a_nul_and_the_year_one_become_a_ticket(on_each_database):
    joined, remote = on_each_database, on_each_database.remote
    conversation = stamped(remote, YEAR_ONE, remote.customer_writes, ODD)
    joined.settle(ASK)
    remote.other_writes(conversation, ODD)
    remote.staff_replies(conversation, ODD)
    joined.settle()
    assert [m.body for m in joined.ticket.messages if m.author != "agent"] == [MENDED] * 2
    assert joined.said(conversation)[0] == "Which order is it?"


@only("zendesk", "chatwoot")
def test_they_become_a_ticket_by_polling_too(joined):
    conversation = stamped(joined.remote, YEAR_ONE, joined.remote.customer_writes, ODD)
    joined.remote.webhooks()
    joined.poll()
    joined.settle("Hello.")
    assert (joined.ticket.messages[0].body, joined.said(conversation)) == (MENDED, ["Hello."])


@only("email")
def test_a_mail_with_such_text_and_date_becomes_a_ticket(joined):
    joined.remote.deliver(
        b"From: =?utf-7?Q?Mei+2D0-?= <mei@example.com>\nDate: 1 Jan 0001 00:00:00 +1400\n"
        b"Subject: =?utf-8?Q?a=00b?=\nContent-Type: text/plain; charset=utf-7\n\nlamp +2D0- +AAA-"
    )
    joined.settle("Hello.")
    assert (joined.ticket.status, len(joined.remote.sent)) == ("resolved", 1)


@only("webhook")
@pytest.mark.parametrize(
    "at", ["0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59-14:00", "0000-00-00", 1e30]
)
def test_every_text_of_an_event_is_mended_whatever_its_time(joined, at):
    data = dict.fromkeys(("id", "body", "subject", "type", "author_name"), ODD)
    data |= {"customer": {"name": ODD, "email": ODD}, "attachments": [{"name": ODD}]}

    def post(id):
        event = {"type": "message.created", "timestamp": at, "data": data | {"conversation_id": id}}
        return joined.post(signed("m1", json.dumps(event)))

    assert post(ODD).json()["detail"].startswith("data.conversation_id")
    assert post("c1").status_code == 200
    joined.settle("Hello.")
    ticket = joined.ticket
    assert {ticket.subject, ticket.customer.name, ticket.messages[0].attachments[0].name} == {
        MENDED
    }
    assert joined.said("c1") == ["Hello."]


@only("webhook")
def test_a_stored_notice_with_an_impossible_time_becomes_a_ticket(joined):
    conversation = joined.remote.customer_writes("Where is my order?")
    joined.deliver()
    at = YEAR_ONE.replace(tzinfo=timezone(timedelta(hours=14))).isoformat()
    [told] = joined.rig.select(select(Notice.thread))
    told |= {"state_at": at, "entries": [told["entries"][0] | {"at": at}]}
    with joined.rig.desk.db.write() as session:
        session.exec(update(Notice).values(thread=told))
    joined.settle("Hello.")
    assert joined.said(conversation) == ["Hello."]


def test_the_api_takes_such_text_or_names_the_field(each_rig):
    api = client(each_rig)

    def post(text, field):
        given = {"customer": {field: text}} if field in ("name", "email") else {field: text}
        content = json.dumps({"body": "Hello"} | given)
        return api.post(
            "/v1/tickets", content=content, headers={"content-type": "application/json"}
        )

    for field in ("body", "subject", "external_id", "name", "email", "type"):
        refused = post("a\ud83d", field)
        assert (refused.status_code, f"{field}: " in refused.json()["detail"]) == (422, True)
        assert post("a\0", field).status_code == (422 if field in ("email", "type") else 202)
