"""The conversation is read before money moves."""

import pytest
from sqlmodel import update

from testbed.model import call
from testbed.web import Reply
from tests.helpdesk_rig import only
from tests.helpdesk_sync.test_crossings import REFUND
from tests.integrations.helpdesks.test_contract import NEEDS_APPROVAL, POLLED
from tests.rig import outcome
from tickets.db.tables import Conversation
from tickets.domain.clock import after

VOUCHER = '''
@tool(writes=True)
def send_voucher() -> str:
    """Send a voucher."""
    CALLS.append("sent")
    return "Sent."
'''


def asked(joined):
    conversation = joined.remote.customer_writes("Refund A1001, please.")
    joined.hear()
    return conversation


def answers_unheard(joined, conversation):
    joined.remote.staff_replies(conversation, "No refund: I am sending a new one.")
    joined.remote.webhooks()


@only(*POLLED)
@pytest.mark.parametrize(
    "turn", [REFUND, call("cancel_order", order_id="A1002", reason="late"), call("send_voucher")]
)
def test_an_answer_whose_webhook_was_lost_stops_a_write(joined, turn):
    calls = joined.rig.add_tool(VOUCHER, "send_voucher")
    answers_unheard(joined, asked(joined))
    ticket = joined.rig.resume(joined.ticket, turn)
    assert (joined.rig.paid(), calls, ticket.approvals) == ([], [], [])
    assert (ticket.status, ticket.messages[-1].author) == ("waiting", "operator")


@only(*POLLED)
def test_it_stops_an_approved_refund_too(joined):
    answers_unheard(joined, joined.start(NEEDS_APPROVAL))
    ticket = joined.rig.decide(joined.ticket)
    assert (joined.rig.paid(), ticket.status) == ([], "waiting")


@only("zendesk", "chatwoot")
def test_an_assignment_whose_webhook_was_lost_stops_a_refund(joined):
    joined.remote.staff_assigns(asked(joined))
    joined.remote.webhooks()
    ticket = joined.rig.resume(joined.ticket, REFUND)
    assert (joined.rig.paid(), outcome(ticket)) == ([], "operator")


@only("webhook", "chatwoot-bot")
def test_a_webhook_that_is_stored_but_not_yet_worked_stops_a_refund(joined):
    joined.remote.staff_replies(asked(joined), "No refund: I am sending a new one.")
    joined.deliver()
    ticket = joined.rig.resume(joined.ticket, REFUND)
    assert (joined.rig.paid(), ticket.status) == ([], "waiting")


@only("zendesk", "chatwoot")
@pytest.mark.parametrize("recovers", [True, False])
def test_a_refund_waits_for_a_helpdesk_that_is_down(joined, monkeypatch, recovers):
    rig = joined.rig
    asked(joined)
    monkeypatch.setattr(joined.remote, "answer", lambda request: Reply(503, {}))
    assert (rig.resume(joined.ticket, REFUND).status, rig.paid()) == ("retrying", [])
    if recovers:
        monkeypatch.undo()
        rig.script("Done.")
    for _ in range(2):
        rig.skip_ahead()
        rig.work()
    expected = ("resolved", ["100.00"]) if recovers else ("tool_unavailable", [])
    assert (outcome(joined.ticket), rig.paid()) == expected


@only(*POLLED)
def test_a_helpdesk_that_refuses_the_reading_sends_the_ticket_to_an_operator(joined):
    asked(joined)
    joined.remote.revoke_credentials()
    joined.rig.resume(joined.ticket, REFUND)
    for _ in range(2):
        joined.rig.skip_ahead()
        joined.rig.work()
    assert (joined.ticket.status, joined.rig.paid()) == ("escalated", [])
    assert "helpdesk:main failed" in joined.ticket.escalation.summary


@only("zendesk")
def test_the_reading_waits_for_a_visit_that_is_under_way(joined):
    answers_unheard(joined, asked(joined))
    with joined.rig.desk.db.write() as session:
        session.exec(update(Conversation).values(lease="another", leased_until=after(0.3)))
    ticket = joined.rig.resume(joined.ticket, REFUND)
    assert (joined.rig.paid(), ticket.status) == ([], "waiting")
