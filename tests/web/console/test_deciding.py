"""What the console asks before it acts, and what it says afterwards."""

import re
from decimal import Decimal

import pytest

from testbed.model import call
from tests.rig import ledger, lose_request, on_refund, order
from tests.web.console.conftest import Visitor, fields, words
from tickets.db.tables import Approval, Ticket
from tickets.domain.steps import ApprovalChange
from tickets.operators import accounts, ledger_actions, ticket_actions
from tickets.state import journal

HUMAN = "Get me a human"
REFUND = call("refund_order", order_id="A1001", reason="broken")
MUG = call("refund_order", order_id="A1001", reason="chipped", item_ids=["mug"])
BY_HAND = {"key": "k", "order": "A1001", "sum": "100", "reason": "x"}


@pytest.fixture
def ana(rig):
    return Visitor(rig, "ana")


@pytest.fixture
def parked(rig):
    rig.configure(refunds={"auto_approve_up_to": 0})
    return rig.run(REFUND)


@pytest.fixture
def in_doubt(rig):
    """A refund that was settled as not paid, and may still turn up."""
    rig.configure(shop={"idempotent": False})
    rig.shop.fault = on_refund(lose_request)
    ticket = rig.run(REFUND)
    ledger_actions.settle(rig.desk, ticket.refunds[0].id, paid=False, by="ana")
    return ticket


def page(visitor, ticket):
    return words(visitor.get(f"/tickets/{ticket.id}"))


@pytest.mark.parametrize(
    ("action", "form"), [("resolve", {}), ("reply", {"body": "Bye.", "close": ""})]
)
def test_resolving_asks_before_it_withdraws_an_approval(rig, ana, parked, action, form):
    asked = ana.act(parked, action, **form)
    assert rig.ticket(parked.id).status == "needs_approval"
    assert "This withdraws a refund of 100.00 USD on order A1001." in words(asked)
    ana.confirm(asked)
    ticket = rig.ticket(parked.id)
    assert (ticket.status, ticket.approvals[0].status) == ("resolved", "void")
    assert [m.body for m in ticket.messages if m.author == "operator"] == ["Bye."] * bool(form)
    assert "ana withdrew a refund of 100.00 USD on order A1001" in page(ana, ticket)


def test_resolving_asks_about_an_approved_refund_only_until_it_is_made(rig, ana, parked):
    ana.act(parked, "approve", approval=parked.approvals[0].id)
    assert ana.act(parked, "resolve").status_code == 409
    rig.resume(parked, "Is there anything else you need? Which order?")
    assert ana.act(parked, "resolve").status_code == 303


def test_a_yes_does_not_cover_what_happened_after_the_question(rig, ana, parked):
    asked = ana.act(parked, "resolve")
    rig.say(parked, "Any news?", REFUND)
    assert "got there first" in ana.confirm(asked).text
    assert rig.ticket(parked.id).status == "needs_approval"


def test_the_timeline_gives_a_decisions_amount_reason_and_outcome(rig, ana, parked):
    rig.decide(parked, "Done.", amount=Decimal(35), note="Only the shade")
    assert (
        "ana approved a refund of 35.00 USD on order A1001, lowered from 100.00 USD, "
        "asked for as “broken”: “Only the shade” Paid"
    ) in page(ana, parked)
    rejected = rig.decide(rig.run(MUG), "Sorry.", approve=False, note="Too late")
    assert (
        "ana rejected a refund of 20.00 USD on order A1001, asked for as “chipped”: “Too late”"
    ) in page(ana, rejected)


def test_a_request_that_is_put_back_shows_so_and_starts_at_its_lowered_amount(rig, ana, parked):
    [card] = parked.approvals
    rig.say(parked, HUMAN)
    with rig.desk.db.write() as session:
        row, ticket = session.get_one(Approval, card.id), session.get_one(Ticket, parked.id)
        row.status, row.amount = "pending", Decimal(30)
        journal.record(session, ticket, ApprovalChange(name="put_back", approval_id=card.id))
    shown = ana.get(f"/tickets/{parked.id}")
    assert "The customer wrote, which set aside a refund of 100.00 USD" in words(shown)
    assert "Put back for a decision: a refund of 30.00 USD on order A1001" in words(shown)
    assert 'max="100.00" value="30.00"' in shown.text
    assert "Reason, sent to the customer" in words(shown)


def test_a_refused_amount_is_kept_on_the_card_that_took_its_place(rig, ana, parked):
    rig.say(parked, "Any news?", REFUND)
    refused = ana.act(parked, "approve", approval=parked.approvals[0].id, amount="20", reasons=0)
    assert (refused.status_code, fields(refused, "approve")["amount"]) == (409, "20")


def test_a_second_card_shows_what_is_left_now(rig, ana, parked):
    mug = rig.decide(rig.run(MUG), "Done.")
    assert "80.00 USD left to refund" in page(ana, parked)
    rig.use_file_shop([order("A1001", refunded="20.00")])
    to_pay = rig.decide(rig.run(MUG), "Approved.")
    later = rig.run(REFUND)
    assert ledger(mug) + ledger(to_pay) == [("20.00", "paid"), ("20.00", "to_pay")]
    ledger_actions.settle(rig.desk, to_pay.refunds[0].id, paid=False, by="ana")
    assert all("80.00 USD left to refund" in page(ana, each) for each in (parked, later))


def test_only_the_tickets_shown_are_handed_back(rig, ana):
    shown, claimed = (rig.run(body=HUMAN, email="sam@example.com") for _ in range(2))
    hidden = rig.run(body=HUMAN)
    listing = ana.get("/?reason=customer_request&q=sam@")
    later = rig.run(body=HUMAN, email="sam@example.com")
    ticket_actions.claim(rig.desk, claimed.id, by="bo")
    done = ana.post("/release", data=fields(listing, "release"), follow_redirects=True)
    statuses = [rig.ticket(each.id).status for each in (shown, claimed, hidden, later)]
    assert statuses == ["queued", "escalated", "escalated", "escalated"]
    assert "Hand back the 2 tickets shown" in words(listing)
    assert "Handed 1 of 2 back to the agent." in words(done)


def test_a_refund_by_hand_asks_where_it_may_pay_twice(rig, ana, in_doubt):
    asked = ana.act(in_doubt, "refund", **BY_HAND)
    assert ledger(rig.ticket(in_doubt.id)) == [("100.00", "failed")]
    assert "settled as not paid, and may still turn up" in words(asked)
    rig.shop.orders["A1001"]["status"] = "processing"
    again = ana.confirm(asked)
    assert "The order is processing" in words(again)
    ana.confirm(again)
    assert ledger(rig.ticket(in_doubt.id)) == [("100.00", "failed"), ("100.00", "due")]
    assert "ana made a refund of 100.00 USD on order A1001 by hand: “x” Due" in page(ana, in_doubt)


def test_a_refund_by_hand_does_not_ask_about_the_automatic_limits(rig, ana, parked):
    ledger_actions.set_paused(rig.desk, True, by="bo")
    assert ana.act(parked, "refund", **BY_HAND | {"sum": "13"}).status_code == 303


def test_the_api_stops_a_refund_by_hand_only_where_it_may_pay_twice(rig, ana, in_doubt):
    key = accounts.create_key(rig.desk, "robot", ["approve"], None, by="test")

    def send(name, order_id, **more):
        return ana.post(
            f"/v1/tickets/{in_doubt.id}/refunds",
            json={"order_id": order_id, "reason": "x", "amount": "10", **more},
            headers={"authorization": f"Bearer {key}", "idempotency-key": name},
        )

    assert [send(name, "A1002").status_code for name in "ab"] == [202, 202]
    refused = send("c", "A1001")
    assert (refused.status_code, "may still turn up" in refused.json()["detail"]) == (409, True)
    assert send("c", "A1001", force=True).status_code == 202


def test_calling_a_refund_off_asks(rig, ana):
    rig.use_file_shop()
    ticket = rig.run(REFUND, "Approved.")
    asked = ana.act(ticket, "settle", refund=ticket.refunds[0].id, paid="false")
    assert ledger(rig.ticket(ticket.id)) == [("100.00", "to_pay")]
    ana.confirm(asked)
    assert ledger(rig.ticket(ticket.id)) == [("100.00", "failed")]
    assert "ana settled a refund of 100.00 USD on order A1001 as not paid" in page(ana, ticket)


@pytest.mark.parametrize(
    ("where", "notice"),
    [
        ("rest", "It is sent within seconds."),
        ("file", "Pay it in your shop"),
        ("playground", "Refund simulated. No money has moved."),
    ],
)
def test_a_refund_by_hand_says_what_happens_next(rig, where, notice):
    if where == "file":
        rig.use_file_shop()
    ana = Visitor(rig, "ana")
    ticket = ana.play(HUMAN) if where == "playground" else rig.run(body=HUMAN)
    landed = ana.get(ana.act(ticket, "refund", **BY_HAND).headers["location"])
    assert notice in re.search('class="banner good".*', landed.text)[0]
