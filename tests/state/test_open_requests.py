"""A request leaves the operators' queue only by a decision on record."""

from decimal import Decimal

import pytest
from sqlmodel import select, update

from testbed.model import call
from tests.rig import MOVE_TOOL, TOOLS, answer, ledger, on_refund, outcome, replies
from tickets import intake
from tickets.db.tables import Approval, Ticket
from tickets.domain.clock import after
from tickets.domain.errors import Conflict, InputError
from tickets.operators import after_restore, ticket_actions

HOW_LONG = "How long will the review take?"


def refund(order_id="A1001", **more):
    return call("refund_order", order_id=order_id, reason="broken", **more)


def pending(ticket):
    [approval] = [each for each in ticket.approvals if each.status == "pending"]
    return approval


def approve(rig, ticket, *turns, **details):
    ticket_actions.decide(rig.desk, pending(ticket).id, approve=True, by="ana", **details)
    return rig.resume(ticket, *turns)


@pytest.fixture
def parked(rig):
    rig.configure(refunds={"auto_approve_up_to": 0})
    return rig.run(refund())


def test_a_question_leaves_the_request_in_its_place_and_its_type(each_rig, deskhand, monkeypatch):
    rig = each_rig
    monkeypatch.setenv("DESKHAND_DATABASE_URL", rig.database_url)
    rig.types["inquiry"] = {"examples": [HOW_LONG, "How long will it take?"]}
    rig.configure(refunds={"auto_approve_up_to": 0})
    parked = rig.run(refund(), type="support")
    for _ in range(2):
        ticket = rig.say(parked, HOW_LONG, "Usually a day.")
        assert (ticket.status, ticket.type) == ("needs_approval", "support")
        assert (ticket.waits_for, ticket.deadline) == ("approval", parked.deadline)
        assert "The customer has written since" in pending(ticket).reasons[-1]
        assert replies(ticket)[-1].startswith("Usually a day.\n\nYour request is under review")
    with pytest.raises(Conflict, match="has written since"):
        approve(rig, ticket, reasons_seen=len(pending(ticket).reasons) - 1)
    ticket = approve(rig, ticket, "Sorry about that.")
    assert (ticket.status, rig.paid(), len(rig.alerts())) == ("resolved", ["100.00"], 1)
    assert "Refunded: 100.00 USD" in replies(ticket)[-1]
    assert "It comes out the same" in deskhand("replay", ticket.id).out
    deskhand("replay", ticket.id, "--export", "out")


def test_a_request_for_a_tool_is_put_back_too(rig):
    calls = rig.add_tool(MOVE_TOOL, {"name": "move", "approval": "operator"})
    ticket = rig.say(rig.run(call("move", street="1 High St")), HOW_LONG, "A day.")
    assert (approve(rig, ticket, "Hello.").status, calls) == ("resolved", ["1 High St"])


def test_a_request_outlasts_a_question_of_the_agents(rig, parked):
    ticket = rig.say(parked, HOW_LONG, call("ask_customer", question="Is it urgent?"))
    assert pending(ticket).id == pending(parked).id


def test_a_request_made_as_the_customer_writes_is_not_lost(rig):
    rig.configure(refunds={"auto_approve_up_to": 0})
    rig.add_tool(
        """
@tool(refunds=True)
async def goodwill(context: ToolContext) -> object:
    "Refund."
    result = await context.refund("A1001", "goodwill")
    await asyncio.to_thread(CALLS[0])
    return result
""",
        "goodwill",
    ).append(lambda: intake.add_message(rig.desk, ticket_id, HOW_LONG, source="test"))
    ticket_id = rig.submit()
    ticket = rig.resume(rig.ticket(ticket_id), call("goodwill"), "A day.")
    assert pending(ticket).amount == 100


@pytest.mark.parametrize(
    ("first", "second", "left_open"),
    [
        ({}, {"amount": 20}, False),
        ({"item_ids": ["lamp"]}, {"item_ids": ["lamp", "mug"]}, False),
        ({"item_ids": ["lamp"]}, {}, False),
        ({"item_ids": ["lamp"]}, {"item_ids": ["mug"]}, True),
        ({"item_ids": ["lamp"]}, {"amount": 20}, True),
        ({}, {"order_id": "#W123"}, True),
        ({}, {"item_ids": ["lamp"]}, False),
        ({"amount": 60}, {"amount": 5}, True),
    ],
)
def test_a_new_proposal_replaces_only_what_it_covers(rig, first, second, left_open):
    rig.configure(refunds={"auto_approve_up_to": 0})
    parked = rig.run(refund(**first))
    ticket = approve(rig, rig.say(parked, "One more thing.", refund(**second)), "Sorry.")
    assert [a.status for a in ticket.approvals] == ["pending" if left_open else "void", "approved"]


def test_an_automatic_refund_of_less_replaces_the_request(rig):
    rig.configure(refunds={"auto_approve_up_to": 50})
    ticket = rig.say(rig.run(refund()), "20.00 USD would do.", refund(amount=20), "Sorry.")
    assert (ticket.status, rig.paid()) == ("resolved", ["20.00"])
    assert "No other refund" not in replies(ticket)[-1]


@pytest.mark.parametrize("turn", ["A day.", refund()], ids=["put back", "proposed again"])
def test_a_lowered_amount_does_not_return_to_the_full_sum(rig, parked, turn):
    ticket_actions.decide(rig.desk, pending(parked).id, approve=True, by="ana", amount=Decimal(20))
    rig.configure(refunds={"auto_approve_up_to": 100})
    ticket = rig.say(parked, HOW_LONG, turn)
    assert (rig.paid(), pending(ticket).amount) == ([], 20)
    assert ledger(approve(rig, ticket, "Sorry.", amount=Decimal(30))) == [("30.00", "paid")]


def test_an_approved_request_that_policy_then_refuses_is_not_put_back(rig, parked):
    rig.shop.pay("A1001", None, {"amount": "100.00"})
    assert approve(rig, parked, "Hello.").status == "resolved"


def test_an_operators_reply_leaves_the_approval_pending(rig, parked):
    ticket_actions.reply(rig.desk, parked.id, "I am approving your refund now.", by="ana")
    ticket = rig.resume(parked)
    assert (ticket.status, ticket.assignee) == ("needs_approval", "ana")
    assert (pending(ticket), ticket.deadline) == (pending(parked), parked.deadline)
    assert (approve(rig, ticket, "Sorry.").status, rig.paid()) == ("resolved", ["100.00"])


def test_a_reply_just_after_approving_does_not_stop_the_refund(rig, parked):
    ticket_actions.decide(rig.desk, pending(parked).id, approve=True, by="ana")
    ticket_actions.reply(rig.desk, parked.id, "I have approved it.", by="ana")
    assert (rig.resume(parked, "Sorry.").status, rig.paid()) == ("resolved", ["100.00"])


def test_what_the_customer_writes_to_a_claimed_request_is_answered_after_the_approval(rig, parked):
    ticket_actions.claim(rig.desk, parked.id, by="ana")
    ticket = rig.say(parked, "And where is A1002?")
    assert (len(replies(ticket)), "written since" in pending(ticket).reasons[-1]) == (1, True)
    ticket = approve(rig, ticket, "Sorry.", "It is being packed.")
    assert (ticket.status, rig.paid()) == ("resolved", ["100.00"])
    assert replies(ticket)[-1].startswith("It is being packed.")


@pytest.mark.parametrize("way_back", ["reply", "hand back"])
def test_a_request_outlasts_an_escalation(rig, parked, way_back):
    ticket = rig.say(parked, "Let me speak to a human.")
    assert "Not decided at the hand-over: a refund of 100.00 USD" in ticket.escalation.summary
    if way_back == "reply":
        ticket_actions.reply(rig.desk, ticket.id, "Here I am.", by="ana")
    else:
        ticket_actions.release(rig.desk, ticket.id, by="ana")
        rig.script("Hello.")
    assert ledger(approve(rig, rig.resume(ticket), "Sorry.")) == [("100.00", "paid")]


def test_an_expired_request_comes_back_with_new_time_after_a_hand_back(rig, parked):
    with rig.desk.db.write() as session:
        session.exec(update(Approval).values(queued_at=after(-49 * 3600)))
        session.exec(update(Ticket).values(deadline=after(-1)))
    rig.sweep()
    assert outcome(rig.ticket(parked.id)) == "approval_expired"
    ticket_actions.release(rig.desk, parked.id, by="ana")
    rig.resume(parked, "Hello.")
    rig.sweep()
    assert rig.ticket(parked.id).status == "needs_approval"


@pytest.mark.parametrize("written_since", [False, True])
def test_resolving_closes_the_request_for_good(rig, parked, written_since):
    if written_since:
        intake.add_message(rig.desk, parked.id, HOW_LONG, source="test")
    ticket_actions.resolve(rig.desk, parked.id, by="ana")
    ticket = rig.say(parked, "Do you ship to Norway?", "We do.")
    assert (ticket.status, [a.status for a in ticket.approvals]) == ("resolved", ["void"])


@pytest.mark.parametrize(("order_id", "end"), [("A1001", "needs_approval"), ("#W123", "escalated")])
def test_a_question_to_the_customer_does_not_take_a_request_out_of_the_queue(rig, order_id, end):
    asks = [{"name": "refund_order", "approval": "customer"}]
    rig.configure({"tools": [TOOLS[0], *asks]}, refunds={"auto_approve_up_to": 0})
    parked = rig.say(rig.run(refund()), "yes")
    assert rig.say(parked, HOW_LONG, refund(order_id)).status == end


def test_in_draft_mode_the_request_is_back_once_the_draft_has_gone(rig, parked):
    rig.configure({"mode": "draft"})
    ticket = approve(rig, rig.say(parked, HOW_LONG, "A day."))
    assert (ticket.waits_for, pending(ticket).id) == ("approval", pending(parked).id)


def test_an_urgent_ticket_is_still_urgent_after_a_hand_back_and_until_it_is_resolved(rig):
    rig.configure(refunds={"auto_approve_up_to": 0})
    ordinary = rig.run(refund("#W123"))
    urgent = rig.run(body="Refund A1001, or I will file a chargeback.")
    ticket_actions.release(rig.desk, urgent.id, by="ana")
    urgent = rig.resume(urgent, refund())
    assert rig.select(select(Ticket.id).order_by(Ticket.queue_key)) == [urgent.id, ordinary.id]
    assert (urgent.urgent, approve(rig, urgent, "Sorry.").urgent) == (True, False)


def test_a_reopened_run_does_not_pay_what_the_customer_has_withdrawn_since(rig):
    rig.configure(refunds={"auto_approve_up_to": 20})
    parked = rig.run(refund() + refund("#W123", item_ids=["mug"]))
    ticket = rig.say(parked, "Do not refund the mug after all.", "All right.")
    ticket = approve(rig, ticket, "Sorry.")
    assert (ticket.status, rig.paid()) == ("resolved", ["100.00"])
    assert "Do not refund the mug" in str(rig.asked[-1])


def test_an_urgent_message_to_a_claimed_request_is_screened_after_the_approval(rig, parked):
    ticket_actions.claim(rig.desk, parked.id, by="ana")
    ticket = rig.say(parked, "My lawyer will hear of this.")
    assert outcome(approve(rig, ticket, refund("#W123"))) == "urgent"
    assert rig.paid() == ["100.00"]


def test_a_lowered_amount_outlasts_a_proposal_of_that_same_amount(rig, parked):
    ticket_actions.decide(rig.desk, pending(parked).id, approve=True, by="ana", amount=Decimal(20))
    rig.configure(refunds={"auto_approve_up_to": 100})
    rig.say(parked, HOW_LONG, refund(amount=20))
    assert (pending(rig.say(parked, "Any news?", refund())).amount, rig.paid()) == (20, [])


def test_a_small_automatic_refund_beside_a_request_does_not_replace_it(rig):
    rig.configure(refunds={"auto_approve_up_to": 10})
    parked = rig.run(refund(amount=60))
    ticket = rig.say(parked, "Also 5.00 USD for postage.", refund(amount=5), "Sorry.")
    assert (rig.paid(), pending(ticket).amount) == (["5.00"], 60)


def test_another_call_of_the_same_tool_does_not_replace_a_request(rig):
    rig.add_tool(MOVE_TOOL, {"name": "move", "approval": "operator"})
    ticket = rig.say(rig.run(call("move", street="A")), "And B.", call("move", street="B"))
    assert pending(approve(rig, ticket, "Hello.")).arguments == {"street": "A"}


def test_a_failed_refund_is_still_in_the_queue_once_another_request_is_decided(rig):
    rig.configure(refunds={"auto_approve_up_to": 20})
    parked = rig.run(refund())
    rig.shop.fault = on_refund(answer(422))
    rig.say(parked, "And the mug.", refund("#W123", item_ids=["mug"]))
    ticket_actions.reply(rig.desk, parked.id, "I am looking into it.", by="ana")
    ticket = approve(rig, rig.ticket(parked.id), "Sorry.")
    assert (outcome(ticket), rig.paid()) == ("refund_failed", ["100.00"])


def test_a_request_from_a_restored_backup_is_not_put_back(rig, parked):
    after_restore.hold_everything(rig.desk, by="ana")
    ticket_actions.reply(rig.desk, parked.id, "I am looking into it.", by="ana")
    ticket = rig.ticket(parked.id)
    assert (ticket.escalation.reason, ticket.approvals[0].status) == ("restored", "void")


def test_a_reply_stops_the_agent_though_an_approval_was_given_and_refused(rig, parked):
    rig.shop.pay("A1001", None, {"amount": "10.00"})
    approve(rig, parked, refund())
    ticket_actions.reply(rig.desk, parked.id, "I will see to it.", by="ana")
    ticket = rig.say(parked, "And refund #W123.")
    assert (ticket.status, ticket.assignee) == ("needs_approval", "ana")


def test_a_cancellation_that_the_customer_agreed_to_cannot_be_lowered_once_put_back(rig):
    asks = [{"name": "cancel_order", "approval": "customer"}]
    rig.configure({"tools": asks}, refunds={"auto_approve_up_to": 0})
    parked = rig.say(rig.run(call("cancel_order", order_id="A1002", reason="x")), "yes")
    with pytest.raises(InputError, match="whole amount"):
        approve(rig, rig.say(parked, HOW_LONG, "A day."), amount=Decimal(20))


def test_a_request_that_is_put_back_after_days_does_not_expire_at_once(rig, parked):
    rig.say(parked, "Let me speak to a human.")
    with rig.desk.db.write() as session:
        session.exec(update(Approval).values(queued_at=after(-60 * 3600)))
        session.exec(update(Ticket).values(deadline=after(-1)))
    ticket_actions.reply(rig.desk, parked.id, "Here I am.", by="ana")
    rig.sweep()
    assert rig.ticket(parked.id).status == "needs_approval"
