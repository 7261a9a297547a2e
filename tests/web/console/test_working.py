import html
import re
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest

from testbed.model import call
from testbed.web import Reply
from tests.rig import ledger, lose_request, on_refund, outcome, replies
from tests.web.console.conftest import Visitor, words
from tickets import intake
from tickets.domain.clock import after
from tickets.domain.errors import Conflict
from tickets.operators import ticket_actions
from tickets.queries.overview import overview
from tickets.state import lifecycle
from tickets.web.console import inbox

HUMAN = "Get me a human"
REFUND = call("refund_order", order_id="A1001", reason="broken")


@pytest.fixture
def rig(each_rig):
    return each_rig


def test_the_queue_opens_on_what_needs_a_person_and_pages(rig, monkeypatch):
    monkeypatch.setattr(inbox, "PAGE", 2)
    rig.use_file_shop()
    first, _, to_pay = rig.run(body=HUMAN), rig.run("Hello."), rig.run(REFUND, "Approved.")
    urgent = rig.run(body="Expect a chargeback")
    rig.say(first, "Hello? Hello?")
    ana = Visitor(rig, "ana")
    assert ana.listed() == [urgent.id, first.id]
    following = html.unescape(re.search(r'rel="next" href="/\?(.*?)"', ana.get("/").text)[1])
    assert ana.listed(following) == [to_pay.id]
    ana.act(to_pay, "settle", refund=to_pay.refunds[0].id, paid="true", amount_paid="100.00")
    assert ana.listed(following) == []


def test_filters_and_search(rig):
    rig.configure(refunds={"auto_approve_up_to": 0})
    human = rig.run(body=f"{HUMAN}, 100% now. 茶壶碎了", email="Sam@Example.com")
    parked, done = rig.run(REFUND), rig.run("Hello.", body="Where is w123?", external_id="77")
    ana = Visitor(rig, "ana")
    ana.act(parked, "claim")
    for query, found in {
        "reason=approval": [parked],
        "assignee=ana": [parked],
        "assignee=-&status=&type=support": [human],
        "status=resolved": [done],
        "all=1": [done, parked, human],
        "q=sam@example": [human],
        "q=茶壶": [human],
        "q=%25": [human],
        "q=%23W123": [done],
        "q=a1001": [parked],
        "q=77": [done],
    }.items():
        assert ana.listed(query) == [ticket.id for ticket in found], query
    assert ana.get("/?status=odd").status_code == 422


def test_of_operators_who_act_at_once_one_wins(rig):
    ticket = rig.run(body=HUMAN)

    def reply(name):
        try:
            ticket_actions.reply(rig.desk, ticket.id, "Hello.", by=name)
        except Conflict as conflict:
            return str(conflict)
        return name

    with ThreadPoolExecutor(5) as threads:
        winner, *losers = sorted(threads.map(reply, "abcde"), key=len)
    assert losers == [f"{winner} has this ticket. Take it over first."] * 4
    ticket_actions.claim(rig.desk, ticket.id, by="z", force=True)
    assert reply("z") == "z"


def test_a_ticket_is_not_resolved_over_a_message_that_the_operator_has_not_seen(rig):
    ticket = rig.run(body=HUMAN)
    rig.say(ticket, "One more thing")
    response = Visitor(rig, "ana").act(ticket, "resolve", revision=ticket.revision)
    assert (response.status_code, "the customer got there first" in response.text) == (409, True)


def test_nothing_is_paid_over_a_refund_that_the_operator_has_not_seen(rig):
    mug, ana = (
        call("refund_order", order_id="A1001", reason="x", item_ids=["mug"]),
        Visitor(rig, "ana"),
    )
    seen = rig.ticket(rig.submit())
    rig.resume(seen, mug, "Done.")
    response = ana.act(
        seen, "refund", revision=seen.revision, key="k", order="A1001", sum="20", reason="x"
    )
    assert "the agent got there first" in response.text

    parked = rig.run(mug)
    ana.confirm(ana.act(seen, "refund", key="k", order="A1001", sum="5", reason="x"))
    [shown] = parked.approvals
    response = ana.act(parked, "approve", approval=shown.id, reasons=len(shown.reasons))
    assert (response.status_code, "5.00 USD was refunded" in response.text) == (409, True)


def test_without_a_revision_two_who_close_a_ticket_still_cannot_both_win(rig):
    ticket = rig.run(body=HUMAN)
    ticket_actions.reply(rig.desk, ticket.id, "Bye.", by="ana", close=True)
    with pytest.raises(Conflict, match="ana has resolved"):
        ticket_actions.reply(rig.desk, ticket.id, "Bye.", by="bo", close=True)


def test_playground_tickets_do_not_use_up_each_others_orders(rig):
    ana = Visitor(rig, "ana")
    for _ in range(2):
        assert ledger(ana.play("Refund it", REFUND, "Done.")) == [("100.00", "simulated")]


def test_a_changed_type_is_used_when_the_ticket_is_handed_back(rig):
    rig.types["other"] = {"instructions": "The other way."}
    rig.configure()
    ticket, ana = rig.run(body=HUMAN, type="support"), Visitor(rig, "ana")
    ana.act(ticket, "note", note="Keep this from the model.")
    ana.act(ticket, "type", type="other")
    ana.act(ticket, "release")
    assert rig.resume(ticket, "Hello.").type == "other"
    assert "The other way." in str(rig.asked) and "Keep this" not in str(rig.asked)


def test_many_are_released_after_an_outage_but_not_one_that_is_claimed(rig):
    rig.configure(retries={"delays_seconds": [], "later_seconds": []})
    down = [rig.run(Reply(503)) for _ in range(3)]
    other = rig.run(body=HUMAN)
    ticket_actions.claim(rig.desk, down[0].id, by="bo")
    Visitor(rig, "ana").submit("/release", reason="model_unavailable")
    rig.resume(other, "Hello.", "Hello.")
    statuses = [rig.ticket(ticket.id).status for ticket in (*down, other)]
    assert statuses == ["escalated", "resolved", "resolved", "escalated"]


def test_a_refund_by_hand_stops_the_agent_and_goes_through_the_ledger(rig):
    rig.configure(refunds={"auto_approve_up_to": 0}, shop={"idempotent": False})
    ticket, ana = rig.run(REFUND), Visitor(rig, "ana")
    for order, amount, cause in (
        ("B2001", "5", "no such order"),
        ("A1001", "101", "100.00 USD left"),
    ):
        assert cause in ana.act(ticket, "refund", key="k", order=order, sum=amount, reason="x").text
    rig.shop.fault = on_refund(lose_request)
    for _ in range(2):
        ana.act(ticket, "refund", key="k", order="a1001", sum="40", reason="x")
    rig.sweep()
    ticket = rig.ticket(ticket.id)
    assert (ticket.approvals[0].status, ledger(ticket)) == ("void", [("40.00", "unknown")])
    ana.confirm(ana.act(ticket, "settle", refund=ticket.refunds[0].id, paid="false"))
    assert ledger(rig.ticket(ticket.id)) == [("40.00", "failed")]


def test_a_return_is_marked_received(rig):
    rig.configure(refunds={"return_above": 0})
    ticket = rig.run(call("refund_order", order_id="#W123", reason="x"), "Send it back.")
    Visitor(rig, "ana").act(ticket, "received", refund=ticket.refunds[0].id)
    rig.sweep()
    assert rig.paid() == ["100.00"]


def test_an_order_that_cannot_be_read_is_named_beside_the_others(rig):
    ticket, ana = rig.run(body=HUMAN), Visitor(rig, "ana")
    rig.shop.orders["A1002"]["total"] = "lots"
    page = ana.get(f"/tickets/{ticket.id}/orders").text
    assert "<b>A1001</b>" in page
    assert "Order A1002 cannot be read: the shop gives a bad total." in page


def test_a_ticket_opens_while_the_shop_is_down(rig):
    ticket, ana = rig.run(body=HUMAN), Visitor(rig, "ana")
    rig.shop.fault = lambda request, carry_out: Reply(503)
    assert ana.get(f"/tickets/{ticket.id}").status_code == 200
    assert "The shop cannot be read" in ana.get(f"/tickets/{ticket.id}/orders").text


def test_only_in_the_playground_can_an_operator_write_as_the_customer(rig):
    ana = Visitor(rig, "ana")
    assert ana.act(rig.run("Hello."), "as-customer", message="yes").status_code == 404
    ana.submit("/playground", body=HUMAN)
    rig.work()
    assert (len(ana.listed("all=1")), ana.listed(), overview(rig.desk, 1).whole.created) == (
        1,
        [],
        1,
    )


def test_draft_mode_holds_every_reply_and_write(rig):
    rig.configure({"mode": "draft"})
    ticket = rig.run(REFUND)
    assert (ticket.waits_for, replies(ticket), rig.paid()) == ("approval", [], [])
    ticket = rig.decide(ticket, "All done.")
    assert (ticket.waits_for, replies(ticket), rig.paid()) == ("draft", [], ["100.00"])
    ticket = rig.decide(ticket, body="Sorted, and sorry.")
    assert (ticket.status, ticket.messages[1].body) == ("resolved", "Sorted, and sorry.")
    assert replies(ticket)[0].startswith("Refunded: 100.00 USD")

    assert replies(rig.run(body=HUMAN)) == []
    overtaken = rig.say(rig.run("First try."), "Wait, one more thing", "Which order?")
    assert [approval.status for approval in overtaken.approvals] == ["void", "pending"]
    assert rig.decide(overtaken).status == "waiting"
    discarded = rig.decide(rig.run("Rubbish."), approve=False)
    assert (outcome(discarded), discarded.assignee, replies(discarded)) == ("operator", "ana", [])
    assert dict(overview(rig.desk, 1).drafts["support"]) == {
        "unedited": 1,
        "edited": 1,
        "discarded": 1,
    }


def test_the_overview_counts_strictly_and_each_figure_links_to_its_tickets(rig, monkeypatch):
    rig.configure(models={"default": {"input_price": 100}}, retries={"delays_seconds": [0]})
    alone, refunded = rig.run(Reply(503), "Hello."), rig.run(REFUND, "Done.")
    reopened = rig.say(rig.run("Hello."), "That did not help me", "Sorry.")
    touched, late = rig.run(body=HUMAN), rig.run("Hello.")
    ticket_actions.resolve(rig.desk, touched.id, by="ana")
    with monkeypatch.context() as patch:
        patch.setattr(lifecycle, "now", lambda: after(8 * 86_400))
        intake.add_message(rig.desk, late.id, "A new question", source="test")
    rig.resume(late, "Hello again.")

    found = overview(rig.desk, 7)
    assert (found.whole.created, found.whole.resolved, found.whole.automatic) == (5, 5, 3)
    assert (found.whole.refunded, found.whole.cost_per_resolved) == (100, Decimal("0.014"))
    assert (found.escalations, found.failures) == ({"customer_request": 1}, {"model:default": 1})
    ana = Visitor(rig, "ana")
    links = html.unescape(ana.get("/overview?days=7").text)
    for figure, tickets in {
        "automatic": [late, refunded, alone],
        "created": [late, touched, reopened, refunded, alone],
        "refunded": [refunded],
        "escalated": [touched],
        "failed": [alone],
    }.items():
        query = re.search(rf'href="/\?(figure={figure}.*?)"', links)[1]
        assert ana.listed(query) == [ticket.id for ticket in tickets], figure


def test_an_operator_sees_and_deletes_what_the_agent_remembers(rig):
    rig.configure({"memory": {"profile": True}, "tools": ["search_docs"]})
    rig.run(call("search_docs", query="<b>Gate</b> codes?"), "I do not know.", body="Code 4711.")
    ticket, ana = rig.run("Hello."), Visitor(rig, "ana")
    assert "&lt;b&gt;Gate&lt;/b&gt; codes?" in ana.get("/knowledge").text
    assert "“Code 4711.”" in ana.get(f"/tickets/{ticket.id}").text
    ana.act(ticket, "forget-profile")
    assert "What the agent remembers" not in ana.get(f"/tickets/{ticket.id}").text


def test_resolve_asks_about_a_request_that_an_escalation_has_set_aside(rig):
    rig.configure(refunds={"auto_approve_up_to": 0})
    parked = rig.run(call("refund_order", order_id="A1001", reason="x"))
    asked = Visitor(rig, "ana").act(rig.say(parked, "Let me speak to a human."), "resolve")
    assert ("This withdraws" in words(asked), rig.ticket(parked.id).status) == (True, "escalated")


def test_a_small_list_price_shows_with_its_currency_and_a_voided_approval_as_not_done(rig):
    rig.configure(refunds={"auto_approve_up_to": 0}, models={"default": {"name": "gpt-6-luna"}})
    parked = rig.run(call("refund_order", order_id="A1001", reason="x"))
    ticket_actions.decide(rig.desk, parked.approvals[0].id, approve=True, by="bo")
    ticket = rig.say(parked, "How long will it take?", "A day.")
    page = words(Visitor(rig, "ana").get(f"/tickets/{ticket.id}"))
    assert 0 < ticket.cost < 0.0001 and f"model cost {ticket.cost} USD" in page
    assert ("Not done" in page, "Waiting to be done" in page) == (True, False)
