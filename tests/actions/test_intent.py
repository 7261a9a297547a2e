"""Money moves only when somebody meant it, and the customer is told what is true."""

import re
from decimal import Decimal

import pytest
from sqlmodel import select, update

from testbed.model import call
from tests.rig import ledger, order, outcome, replies
from tickets import intake
from tickets.db.tables import Correction, Forgotten, Ticket
from tickets.domain.clock import after
from tickets.domain.errors import Conflict
from tickets.domain.tickets import PLAYGROUND, Customer, NewTicket
from tickets.operators import ticket_actions
from tickets.privacy import retention


def refund(order_id="#W123", **more):
    return call("refund_order", order_id=order_id, reason="broken", **more)


def test_a_lowered_refund_still_waits_for_the_goods_as_its_card_said(rig):
    rig.configure(refunds={"auto_approve_up_to": 0, "return_above": 40})
    ticket = rig.decide(rig.run(refund()), "Sorry.", amount=Decimal(20))
    assert (ledger(ticket), rig.paid()) == ([("20.00", "awaiting_return")], [])


@pytest.mark.parametrize(
    ("items", "lowered", "rest"),
    [(["lamp"], 20, 40), (["mug", "mug"], 5, 35), (["lamp", "mug"], 10, 70)],
)
def test_a_lowered_refund_leaves_the_rest_of_its_items(rig, items, lowered, rest):
    rig.configure(refunds={"auto_approve_up_to": 0})
    rig.decide(rig.run(refund(item_ids=items)), "Sorry.", amount=Decimal(lowered))
    second = rig.decide(rig.run(refund(item_ids=items)), "Sorry.")
    assert second.refunds[0].amount == rest
    rig.run(refund(item_ids=items), "Nothing more, sorry.")
    assert "Only 0 of item" in rig.told_model()


def test_the_agent_neither_answers_nor_pays_once_a_person_has_claimed_the_ticket(rig):
    def claim_meanwhile(_):
        ticket_actions.claim(rig.desk, ticket_id, by="ana")
        return refund()

    ticket_id = rig.submit()
    ticket = rig.resume(rig.ticket(ticket_id), claim_meanwhile)
    assert (outcome(ticket), ticket.assignee) == ("operator", "ana")
    assert (replies(ticket), rig.paid()) == ([], [])
    ticket_actions.release(rig.desk, ticket.id, by="ana")
    assert ledger(rig.resume(ticket, refund(), "Sorry.")) == [("100.00", "paid")]


@pytest.mark.parametrize("first", ["Hello.", call("ask_customer", question="Which order?")])
def test_the_next_message_on_a_claimed_ticket_goes_to_the_person(rig, first):
    ticket = rig.run(first)
    ticket_actions.claim(rig.desk, ticket.id, by="ana")
    ticket = rig.say(ticket, "Please refund #W123.")
    assert (outcome(ticket), ticket.assignee, len(replies(ticket))) == ("operator", "ana", 1)


def test_a_claim_holds_up_a_colleagues_approval_until_the_claimant_decides(rig):
    rig.configure(refunds={"auto_approve_up_to": 0})
    ticket = rig.run(refund())
    ticket_actions.decide(rig.desk, ticket.approvals[0].id, approve=True, by="bo")
    ticket_actions.claim(rig.desk, ticket.id, by="ana")
    assert (rig.resume(ticket).status, rig.paid()) == ("needs_approval", [])
    assert ledger(rig.decide(ticket, "Sorry.")) == [("100.00", "paid")]


@pytest.mark.parametrize(("status", "paid"), [("delivered", []), ("shipped", ["100.00"])])
def test_a_follow_up_does_not_refund_an_order_that_has_come_meanwhile(rig, status, paid):
    rig.configure({"tools": ["refund_order", "follow_up"]})
    later = call("follow_up", when="tomorrow", note="Refund it unless it has come.")
    ticket = rig.run(later, "Noted.", body="Refund A1001 if it has not arrived by tomorrow.")
    rig.shop.orders["A1001"]["status"] = status
    with rig.desk.db.write() as session:
        session.exec(update(Ticket).values(follow_at=after(-1)))
    rig.sweep()
    ticket = rig.resume(ticket, refund("A1001"), *["Sorry."] * len(paid))
    assert (rig.paid(), ticket.status) == (paid, "resolved" if paid else "needs_approval")


@pytest.mark.parametrize(
    "addresses",
    [
        ["bob+0@example.com", "bob@example.com", "Bob+x+y@example.com"],
        ["b.ob@gmail.com", "bob+1@gmail.com", "bo.b@googlemail.com"],
    ],
)
@pytest.mark.parametrize("erased", [False, True])
def test_the_aliases_of_one_mailbox_share_one_daily_budget(each_rig, addresses, erased):
    rig = each_rig
    rig.configure(refunds={"per_customer_per_day": 100})
    for number, email in enumerate([*addresses, "b.ob@example.com"]):
        rig.shop.orders[f"C{number}"] = order(f"C{number}", email=email)
        pays = number != 2
        ticket = rig.run(refund(f"C{number}", amount=40), *["Sorry."] * pays, email=email)
        assert ticket.status == ("resolved" if pays else "needs_approval")
        if erased and pays:
            retention.forget(rig.desk, email, by="ana")


@pytest.mark.parametrize(
    ("note", "turn"),
    [("It was worn", "Hello."), ("It was worn", "No, as it was worn."), ("No", "Let me know.")],
)
def test_a_rejected_customer_is_told_so_and_hears_the_reason_once(rig, note, turn):
    rig.configure(refunds={"auto_approve_up_to": 0})
    ticket = rig.decide(rig.run(refund()), turn, approve=False, note=note)
    reply = replies(ticket)[-1]
    assert ("on order #W123 has been declined." in reply, "No refund" in reply) == (True, False)
    assert len(re.findall(rf"(?i)\b{note}\b", reply)) == 1
    assert "declined" not in replies(rig.say(ticket, "Do you ship to Norway?", "We do."))[-1]


def test_the_rules_model_tells_a_rejected_customer_no(rig):
    rig.configure({"model": "rules"})
    ticket = rig.decide(rig.run(body="Please refund order #W123."), approve=False, note="Worn.")
    assert (ticket.status, "declined. The reason given is: Worn." in replies(ticket)[-1]) == (
        "resolved",
        True,
    )


def test_a_rejection_is_told_though_the_customer_writes_before_the_run_resumes(rig):
    rig.configure(refunds={"auto_approve_up_to": 0})
    ticket = rig.run(refund())
    ticket_actions.decide(rig.desk, ticket.approvals[0].id, approve=False, by="ana")
    assert "has been declined" in replies(rig.say(ticket, "Any news?", "Hello."))[-1]


def test_in_draft_mode_a_receipt_is_sent_though_the_run_then_escalates(rig):
    rig.configure({"mode": "draft"})
    ticket = rig.decide(rig.run(refund()), call("escalate", reason="x", reply="Unseen words."))
    [reply] = replies(ticket)
    assert (ticket.status, reply.startswith("Refunded: 100.00 USD")) == ("escalated", True)


@pytest.mark.parametrize("by_us", [False, True])
def test_no_refund_is_not_said_of_an_order_that_is_already_refunded(rig, by_us):
    if by_us:
        rig.run(refund(), "Sorry.")
    else:
        rig.shop.pay("#W123", None, {"amount": "100.00"})
    turns = (call("query_order", order_id="#W123"), refund())
    [reply] = replies(rig.run(*turns, "The order has already been refunded."))
    assert reply.split("\n\n")[:-1] == ["The order has already been refunded."]


def test_a_refused_proposal_is_said_to_have_paid_nothing_for_this_request(rig):
    [reply] = replies(rig.run(refund(amount=500), "Hello."))
    assert reply.split("\n\n")[1] == "No refund has been made for this request."


def test_the_playground_neither_trains_the_router_nor_hides_a_real_history(rig):
    rig.types["other"] = {}
    rig.configure()
    new = NewTicket(body="Hello there", customer=Customer(email="mei@example.com"), type="support")
    trial = intake.submit(rig.desk, new, source=PLAYGROUND, by="ana")
    ticket_actions.change_type(rig.desk, trial.id, "other", by="ana")
    with pytest.raises(Conflict, match="playground"):
        ticket_actions.forget_profile(rig.desk, trial.id, by="ana")
    assert rig.ticket(trial.id).type == "other"
    assert (rig.select(select(Correction)), rig.select(select(Forgotten))) == ([], [])
