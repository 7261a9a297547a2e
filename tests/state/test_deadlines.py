from datetime import datetime, timedelta

import pytest

from testbed.model import call
from tests.rig import replies
from tickets.domain.clock import after, now
from tickets.domain.errors import InputError
from tickets.operators import ticket_actions
from tickets.state import deadlines, messaging, timers

WEEK = {"Monday": "9-12, 13:00-17:00", "tue": "09:00-17:00", "fri": "09:00-17:00", "sat": "closed"}
REFUND = call("refund_order", order_id="A1001", reason="x")


@pytest.mark.parametrize(
    ("start", "hours", "end"),
    [
        ("2026-03-23T10:00+01:00", 1, "2026-03-23T11:00+01:00"),
        ("2026-03-23T11:30+01:00", 1, "2026-03-23T13:30+01:00"),
        ("2026-03-23T17:00+01:00", 0, "2026-03-27T09:00+01:00"),  # Tuesday is a holiday.
        ("2026-03-27T09:00+01:00", 8, "2026-03-27T17:00+01:00"),
        ("2026-03-27T16:00+01:00", 2, "2026-03-30T10:00+02:00"),  # The clocks change.
    ],
)
def test_time_is_counted_in_business_hours(rig, start, hours, end):
    rig.configure(timezone="Europe/Berlin", business_hours=WEEK, holidays=["2026-03-24"])
    found = rig.desk.config.calendar.after(datetime.fromisoformat(start), hours)
    assert found == datetime.fromisoformat(end)


@pytest.mark.parametrize(
    "week", [{"mon": "17-9"}, {"mon": "9am"}, {"mon": "closed"}, {"day": "9-17"}]
)
def test_bad_business_hours_are_named(rig, week):
    with pytest.raises(InputError, match=r"deskhand.yaml:\d+: business_hours"):
        rig.configure(business_hours=week)


def test_a_hand_over_out_of_hours_says_when_the_team_is_back(rig, monkeypatch):
    rig.configure(timezone="Asia/Shanghai", business_hours=WEEK)
    for module in (messaging, deadlines):
        monkeypatch.setattr(module, "now", lambda: datetime.fromisoformat("2026-03-28T12:00+08:00"))
    ticket = rig.run(body="Get me a human")
    assert "is back on 2026-03-30 09:00 (Asia/Shanghai)" in replies(ticket)[0]
    assert ticket.deadline == datetime.fromisoformat("2026-03-31T10:00+08:00")


def test_a_new_and_an_overdue_item_each_alert_once_and_nagging_moves_nothing(each_rig, monkeypatch):
    rig = each_rig
    rig.configure(refunds={"auto_approve_up_to": 0}, console_url="https://desk.example")
    ticket = rig.run(REFUND)
    assert timedelta(hours=7.9) < ticket.deadline - now() <= timedelta(hours=8)
    assert rig.say(ticket, "Any news?", REFUND).deadline == ticket.deadline
    rig.sweep()
    monkeypatch.setattr(timers, "now", lambda: after(9 * 3600))
    rig.sweep()
    rig.sweep()
    link = f"https://desk.example/tickets/{ticket.id}"
    assert rig.alerts() == [
        f"Ticket {ticket.id} needs an operator: approval. {link}",
        f"Ticket {ticket.id} is overdue: approval. {link}",
    ]


def test_nagging_neither_delays_a_draft_nor_alerts_again(rig):
    rig.configure({"mode": "draft"})
    ticket = rig.run("First.")
    ticket_again = rig.say(ticket, "Hello? Anyone?", "Second.")
    rig.decide(ticket_again, approve=False)
    assert (ticket_again.deadline, len(rig.alerts())) == (ticket.deadline, 1)


def test_an_approval_that_is_overtaken_after_its_decision_alerts_again(rig):
    rig.configure(refunds={"auto_approve_up_to": 0})
    ticket = rig.run(REFUND)
    ticket_actions.decide(rig.desk, ticket.approvals[0].id, approve=True, by="ana")
    rig.say(ticket, "Any news?", REFUND)
    assert len(rig.alerts()) == 2


def test_silence_closes_a_ticket_unless_money_is_unsettled(each_rig, monkeypatch):
    rig = each_rig
    rig.configure({"tools": [{"name": "cancel_order", "approval": "customer"}, "refund_order"]})
    silent = rig.run(call("cancel_order", order_id="A1002", reason="x"))
    rig.shop.new_status = "pending"
    owed = rig.run(REFUND, "Which card was it?")
    for days, expected in ((6, "waiting"), (8, "resolved")):
        monkeypatch.setattr(timers, "now", lambda days=days: after(days * 86_400))
        rig.sweep()
        assert (rig.ticket(silent.id).status, rig.ticket(owed.id).status) == (expected, "waiting")
    assert rig.ticket(silent.id).approvals[0].status == "void"
