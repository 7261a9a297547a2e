from contextlib import closing
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from sqlmodel import col, update

from testbed.model import call
from testbed.processes import Deployment
from testbed.servers import until
from tests.rig import TOOLS, ledger, outcome, replies
from tickets.db.tables import Ticket
from tickets.domain.clock import after
from tickets.language.dates import find_when, parse_when
from tickets.operators import ticket_actions

BODY = "Refund A1001 if it has not come by tomorrow."
LATER = call("follow_up", when="tomorrow", note="Refund A1001 unless it is delivered.")
PROMISE = "I will check again tomorrow and refund it if it has still not arrived."
REFUND = call("refund_order", order_id="A1001", reason="never came")


@pytest.fixture
def rig(rig):
    rig.configure({"tools": [*TOOLS, "follow_up"]})
    return rig


def make_due(rig):
    with rig.desk.db.write() as session:
        pending = update(Ticket).where(col(Ticket.follow_at).is_not(None))
        session.exec(pending.values(follow_at=after(-1)))


def wake(rig, ticket, *turns):
    make_due(rig)
    rig.sweep()
    return rig.resume(ticket, *turns)


@pytest.mark.slow
def test_a_follow_up_outlives_a_restart_and_then_refunds(rig):
    ticket = rig.run(LATER, PROMISE, body=BODY)
    rig.sweep()
    assert (rig.resume(ticket).status, rig.paid()) == ("waiting", [])
    assert f"look at this again on {after(86_400):%Y-%m-%d} 21:00" in replies(ticket)[0]
    make_due(rig)
    rig.script(REFUND, "It has not come, sorry.")
    with closing(Deployment(rig.folder, rig.database_url)) as live:
        live.serve()
        until(lambda: rig.ticket(ticket.id).status == "resolved")
    assert "unless it is delivered" in rig.asked[-2]["messages"][-1]["content"]
    assert (rig.paid(), rig.ticket(ticket.id).follow_note) == (["100.00"], None)


def test_it_stands_through_a_message_and_nothing_is_paid_before_its_time(rig):
    ticket = rig.say(rig.run(LATER, PROMISE, body=BODY), "Any news on my parcel?", "Not yet.")
    assert (ticket.status, "A follow-up is set" in rig.told_model()) == ("waiting", True)
    ticket = rig.say(ticket, "Hurry up with it, will you.", REFUND)
    assert (ticket.status, rig.paid()) == ("needs_approval", [])


def test_the_agent_or_an_operator_calls_it_off(rig):
    ticket = rig.run(LATER, PROMISE, body=BODY)
    off = call("follow_up", when="never", note="It came.")
    assert rig.say(ticket, "The parcel has just arrived.", off, "Enjoy it.").status == "resolved"
    other = rig.run(LATER, PROMISE, body=BODY)
    ticket_actions.reply(rig.desk, other.id, "I will see to it.", by="ana")
    assert "A follow-up was set" in wake(rig, other).escalation.summary


def test_it_cannot_be_in_the_past_or_go_on_for_ever(rig):
    ticket = rig.run(call("follow_up", when="2020-01-01", note="x"), LATER, PROMISE, body=BODY)
    assert "within the next 60 days" in rig.told_model() + str(rig.asked[1])
    for _ in range(4):
        ticket = wake(rig, ticket, LATER, PROMISE)
    ticket = wake(rig, ticket, LATER, call("escalate", reason="It never comes."))
    assert ("has had 5 follow-ups" in rig.told_model(), outcome(ticket)) == (True, "agent_request")


@pytest.mark.parametrize("body", [BODY, "如果订单 A1001 明天还没到就给我退款"])
@pytest.mark.parametrize(
    ("status", "end"), [("shipped", "needs_approval"), ("delivered", "resolved")]
)
def test_the_rules_look_again_and_refund_or_close(rig, body, status, end):
    rig.configure({"model": "rules"})
    ticket = rig.run(body=body)
    assert (ticket.status, ticket.approvals, bool(ticket.follow_at)) == ("waiting", [], True)
    rig.shop.orders["A1001"]["status"] = status
    ticket = wake(rig, ticket)
    assert (ticket.status, ledger(ticket)) == (end, [])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Tomorrow", "03-28 21:00"),
        ("tomorrow at 9 am", "03-28 09:00"),
        ("the day after tomorrow", "03-29 21:00"),
        ("后天", "03-29 21:00"),
        ("in 2 days", "03-29 11:00"),
        ("1 day 2 hours", "03-28 12:00"),
        ("90s", "03-27 10:01"),
        ("三天后", "03-30 11:00"),
        ("next week", "04-03 11:00"),
        ("Friday", "04-03 21:00"),
        ("下周一", "03-30 21:00"),
        ("2026-04-02", "04-02 21:00"),
        ("Thursday 2026-04-02 14:30", "04-02 14:30"),
        ("2026-04-02T08:00:00Z", "04-02 10:00"),
        *(
            (text, None)
            for text in (
                "soon",
                "",
                "2026-13-45",
                "2 days ago",
                "999999 weeks",
                "二十天后",
                "in twenty-one days",
                "大后天",
            )
        ),
    ],
)
def test_times_are_read_in_the_shops_zone(text, expected):
    zone = ZoneInfo("Europe/Berlin")
    found = parse_when(text, datetime(2026, 3, 27, 10, tzinfo=zone))  # Clocks change on the 29th.
    assert (found and f"{found.astimezone(zone):%m-%d %H:%M}") == expected


def test_a_message_with_two_times_names_none():
    assert find_when("as I said, refund A1001 if it is not here by Friday") == "friday"
    assert find_when("I ordered 2 weeks ago. Refund it if it is not here by Friday") is None


def test_a_refund_under_a_condition_is_not_paid_today(rig):
    ticket = rig.run(REFUND, body=BODY)
    assert "only under a condition" in ticket.approvals[0].reasons[0]
    assert ledger(rig.run(REFUND, "Sorry.", body="It has not come. Refund A1001 today.")) == [
        ("100.00", "paid")
    ]


@pytest.mark.parametrize("when", ["tomorrow", "December 30", "the end of the week"])
def test_a_later_message_does_not_lift_the_condition(rig, when):
    ask = call("ask_customer", question="Which order?")
    ticket = rig.run(ask, body=f"Refund it if it has not come by {when}.")
    assert (rig.say(ticket, "It is the desk lamp.", REFUND).status, rig.paid()) == (
        "needs_approval",
        [],
    )


def test_the_agent_cannot_lift_it_by_calling_the_follow_up_off(rig):
    ticket = rig.run(LATER, PROMISE, body="Let us see how it looks later on.")
    off = call("follow_up", when="never", note="x")
    assert rig.say(ticket, "Any news on my parcel?", off, REFUND).status == "needs_approval"


def test_a_promise_without_a_follow_up_goes_back_once_and_then_to_an_operator(rig):
    promise = "Your order is on its way. If it has not arrived by tomorrow, you can have a refund."
    assert outcome(rig.run(promise, promise, body=BODY)) == "agent_request"
    assert "unless you call follow_up" in rig.told_model()


def test_asking_where_it_is_does_not_lose_the_promised_refund(rig):
    rig.configure({"model": "rules"})
    ticket = rig.say(rig.run(body=BODY), "Where is my order A1001 now?")
    assert (ticket.status, wake(rig, ticket).status) == ("waiting", "needs_approval")


def test_it_waits_for_the_customers_answer_to_a_question(rig):
    rig.configure({"tools": ["follow_up", {"name": "cancel_order", "approval": "customer"}]})
    ticket = rig.run(LATER, PROMISE, body=BODY)
    ticket = rig.say(ticket, "Cancel A1002.", call("cancel_order", order_id="A1002", reason="x"))
    assert wake(rig, ticket).approvals[0].status == "pending"


@pytest.mark.parametrize("said", ["It is on its way.", "It is late. I will check again tomorrow."])
def test_a_woken_run_cannot_close_on_a_refund_that_is_now_owed(rig, said):
    ticket = wake(rig, rig.run(LATER, PROMISE, body=BODY), said, said)
    assert (outcome(ticket), said in str(replies(ticket)[1:])) == ("agent_request", False)
    assert "The day has come" in rig.told_model()


def test_a_woken_run_closes_if_it_has_come(rig):
    ticket = rig.run(LATER, PROMISE, body=BODY)
    rig.shop.orders["A1001"]["status"] = "delivered"
    look = call("query_order", order_id="A1001")
    assert outcome(wake(rig, ticket, look, "It was delivered today.")) == "resolved"


@pytest.mark.parametrize(
    ("said", "end"),
    [
        ("It has shipped. I will check on it again tomorrow.", "agent_request"),
        ("包裹在路上，我们会明天再为您查看。", "agent_request"),
        ("It has shipped. If you write on Friday, we will check again.", "resolved"),
        ("Once it is here, we'll check the lamp and send it back.", "resolved"),
        ("We'll look forward to seeing you again.", "resolved"),
        ("我们会在收到退货后再检查商品。", "resolved"),
    ],
)
def test_a_promise_to_check_again_needs_a_follow_up(rig, said, end):
    body = "Where is my parcel?" if said.isascii() else "我的包裹到哪了？"
    assert outcome(rig.run(*[said] * (1 if end == "resolved" else 2), body=body)) == end


def test_woken_before_the_customers_day_it_is_told_to_wait_and_not_to_pay(rig):
    ticket = rig.run(LATER, PROMISE, body="Refund A1001 if it has not come in 5 days.")
    ticket = wake(rig, ticket, call("follow_up", when="in 4 days", note="x"), "Not here yet.")
    assert (ticket.status, "so call follow_up" in str(rig.asked[-2])) == ("waiting", True)


@pytest.mark.parametrize("anew", ["reroute", "restart"])
def test_a_follow_up_is_still_one_after_it_is_called_off_and_the_run_starts_anew(rig, anew):
    rig.types["other"] = {"tools": TOOLS, "description": "Anything else."}
    rig.configure({"tools": [*TOOLS, "follow_up", "reroute"], "restart_when_stuck": True})
    ticket = rig.run(LATER, PROMISE, body=BODY, type="support")
    rig.shop.orders["A1001"]["status"] = "delivered"
    call_off = call("follow_up", when="never", note="It has come.")
    detour = [call("reroute", type="other", reason="x")] if anew == "reroute" else [call_off] * 2
    ticket = wake(rig, ticket, call_off, *detour, REFUND)
    assert (ticket.status, rig.paid()) == ("needs_approval", [])
    assert "has been delivered by now" in ticket.approvals[0].reasons[0]


def test_a_follow_up_that_was_set_too_early_pays_nothing_by_itself(rig):
    ticket = rig.run(LATER, PROMISE, body="Refund A1001 if it has not come in 5 days.")
    ticket = wake(rig, ticket, REFUND)
    assert (ticket.status, rig.paid()) == ("needs_approval", [])
