import threading
import time
from decimal import Decimal
from itertools import count

import pytest

from testbed.model import Turn, call, customer_text
from testbed.web import Reply
from tests.rig import answer, ledger, lose_reply, lose_request, on_refund, order, outcome, replies
from tickets.actions import settle
from tickets.domain.clock import after
from tickets.domain.errors import Conflict
from tickets.operators import ledger_actions, ticket_actions


def refund(order_id="A1001", **arguments):
    return call("refund_order", order_id=order_id, reason="broken", **arguments)


def posts(rig):
    return [request for request in rig.shop.requests if request.method == "POST"]


def test_a_refund_within_policy_is_paid_and_code_adds_the_receipt(each_rig):
    ticket = each_rig.run(refund("w123", item_ids=["mug"]), "There you are.")
    assert (ticket.status, ledger(ticket)) == ("resolved", [("20.00", "paid")])
    [request] = posts(each_rig)
    assert request.path == "/orders/%23W123/refunds"
    assert request.headers["idempotency-key"] == ticket.refunds[0].id
    assert request.body == {
        "amount": "20.00",
        "currency": "USD",
        "reason": "broken",
        "item_ids": ["mug"],
        "cancel": False,
    }
    receipt = "Refunded: 20.00 USD on order #W123. Expect it within 10 business days."
    assert replies(ticket)[0].split("\n\n")[:2] == ["There you are.", receipt]


def test_a_sum_that_the_customer_named_is_paid_and_a_made_up_one_is_not(rig):
    assert ledger(rig.run(refund(amount=12.1), "Done.", body="Refund $12.10")) == [
        ("12.10", "paid")
    ]
    ticket = rig.run(refund("#W123", amount=30), body="It took 30 days. Refund it.")
    assert ticket.status == "needs_approval"


def test_slices_cannot_pass_the_limit(rig):
    rig.configure(refunds={"auto_approve_up_to": 60})
    ticket = rig.run(refund(item_ids=["lamp"]), refund(item_ids=["mug"]))
    assert (ticket.status, rig.paid()) == ("needs_approval", ["60.00"])
    assert "Refunded: 60.00 USD" in replies(ticket)[0]
    assert "under review" in replies(ticket)[0] and "No refund" not in replies(ticket)[0]


def test_on_the_file_shop_a_person_pays_and_only_then_is_money_called_sent(rig):
    rig.use_file_shop()
    ticket = rig.run(refund(), "I have refunded you.", "Your refund is approved.")
    assert (ledger(ticket), ticket.refunds[0].owner) == ([("100.00", "to_pay")], "operator")
    assert "refunded" not in replies(ticket)[0].lower()
    assert "needs an operator: to_pay" in rig.alerts()[0]
    ledger_actions.settle(rig.desk, ticket.refunds[0].id, paid=True, by="ana")
    assert replies(rig.ticket(ticket.id))[1].startswith("Refunded: 100.00 USD")
    with pytest.raises(Conflict):
        ledger_actions.settle(rig.desk, ticket.refunds[0].id, paid=False, by="ana")


@pytest.mark.parametrize("exported", ["30.00", "50.00"])
def test_what_is_left_is_right_whether_or_not_the_export_shows_our_refund(rig, exported):
    rig.use_file_shop([order("A1001", refunded="30.00")])
    ticket = rig.decide(rig.run(refund(item_ids=["mug"])), "Approved.")
    ledger_actions.settle(rig.desk, ticket.refunds[0].id, paid=True, by="ana")
    rig.use_file_shop([order("A1001", refunded=exported)])
    assert str(rig.run(refund()).approvals[0].amount) == "50.00"


@pytest.mark.parametrize("status", ["paid", "pending"])
def test_what_is_left_counts_our_refund_once_and_staffs_too(rig, status):
    rig.shop.new_status = status
    rig.run(refund(item_ids=["mug"]), "Done.")
    rig.shop.pay("A1001", None, {"amount": "5.00"})
    assert str(rig.run(refund()).approvals[0].amount) == "75.00"


@pytest.mark.parametrize("fault", [lose_reply, lose_request, answer(500), answer(201, b"{")])
def test_a_shop_that_honours_keys_is_sent_the_same_key_again(rig, fault):
    rig.shop.fault = on_refund(fault)
    ticket = rig.run(refund(), "Done.")
    assert (ledger(ticket), rig.paid()) == ([("100.00", "paid")], ["100.00"])
    assert [request.headers["idempotency-key"] for request in posts(rig)] == [
        ticket.refunds[0].id
    ] * 2


def test_a_refusal_of_a_resent_key_is_checked_against_the_shops_list(rig):
    rig.shop.fault = on_refund(lose_reply, answer(422, {"message": "nothing left"}))
    assert ledger(rig.run(refund(), "Done.")) == [("100.00", "paid")]


def test_a_shop_that_never_answers_leaves_the_refund_unknown(rig):
    rig.configure(retries={"later_seconds": [0]})
    rig.shop.fault = on_refund(*[lose_request] * 8)
    ticket = rig.run(refund())
    assert (outcome(ticket), ledger(ticket)) == ("refund_unknown", [("100.00", "unknown")])
    rig.sweep()
    assert len(posts(rig)) == 8


def pay_then(reply):
    return lambda carry_out: carry_out() and reply


@pytest.mark.parametrize(
    "fault",
    [
        lose_reply,
        pay_then(Reply(500)),
        pay_then(Reply(201, {})),
        lambda pay: pay() and time.sleep(2),
    ],
)
def test_without_keys_finding_ours_proves_payment(rig, fault):
    rig.configure(shop={"idempotent": False, "timeout_seconds": 1})
    rig.shop.fault = on_refund(fault)
    assert ledger(rig.run(refund(), "Done.")) == [("100.00", "paid")]
    assert len(posts(rig)) == 1


def test_without_keys_absence_proves_nothing_and_we_keep_looking(each_rig):
    rig = each_rig
    rig.configure(shop={"idempotent": False})
    rig.shop.fault = on_refund(lose_request)
    ticket = rig.run(refund())
    assert (outcome(ticket), ledger(ticket)) == ("refund_unknown", [("100.00", "unknown")])
    assert "cannot yet confirm" in replies(ticket)[0]
    assert "No refund" not in replies(ticket)[0]
    rig.run(refund(), "Nothing is left.")
    assert "Nothing is left" in rig.told_model()

    ledger_actions.settle(rig.desk, ticket.refunds[0].id, paid=False, by="ana")
    ticket_actions.resolve(rig.desk, ticket.id, by="ana")
    rig.sweep()
    [late] = posts(rig)
    rig.shop.carry_out(late)
    rig.sweep()
    ticket = rig.ticket(ticket.id)
    assert (outcome(ticket), ledger(ticket)) == ("refund_unknown", [("100.00", "paid")])
    assert "settled as failed, and only now does the shop show it" in ticket.escalation.summary


def test_a_throttled_refund_holds_no_money_and_is_judged_again(rig):
    rig.configure(shop={"idempotent": False})
    rig.shop.fault = on_refund(*[answer(429)] * 4)
    ticket = rig.run(refund())
    assert (ticket.status, ledger(ticket)) == ("retrying", [])
    ledger_actions.set_paused(rig.desk, True, by="ana")
    rig.skip_ahead()
    ticket = rig.resume(ticket)
    assert ticket.approvals[0].reasons == ["Automatic refunds are paused."]
    assert ledger(rig.decide(ticket, "Done.")) == [("100.00", "paid")]


def test_a_refund_that_was_never_sent_is_said_not_to_be_made(rig):
    rig.configure(retries={"later_seconds": []})
    rig.shop.fault = on_refund(*[answer(429)] * 4)
    ticket = rig.run(refund())
    assert (outcome(ticket), ledger(ticket)) == ("tool_unavailable", [])
    assert "No refund has been made" in replies(ticket)[0]


def test_a_refund_that_the_shop_refuses_goes_to_an_operator(rig):
    rig.shop.fault = on_refund(answer(422, {"message": "card expired"}))
    ticket = rig.run(refund())
    assert (outcome(ticket), ledger(ticket)) == ("refund_failed", [("100.00", "failed")])
    assert "card expired" in ticket.escalation.summary
    assert ledger(rig.run(refund(), "Done.")) == [("100.00", "paid")]


@pytest.mark.parametrize(
    ("later", "status", "messages"), [("paid", "resolved", 1), ("failed", "refund_failed", 2)]
)
def test_a_pending_refund_is_followed_to_its_end(each_rig, later, status, messages):
    rig = each_rig
    rig.shop.new_status = "pending"
    ticket = rig.run(refund(), "Submitted.")
    rig.sweep()
    assert rig.ticket(ticket.id).refunds[0].owner == "deskhand"
    rig.shop.payments[0]["status"] = later
    rig.sweep()
    ticket = rig.ticket(ticket.id)
    assert (outcome(ticket), ledger(ticket)) == (status, [("100.00", later)])
    assert len(replies(ticket)) == messages


def test_a_refund_in_flight_at_a_takeover_is_still_recorded_and_told(rig):
    def take_over(carry_out):
        ticket_actions.reply(rig.desk, ticket_id, "I am on it.", by="ana")
        return carry_out()

    rig.shop.fault = on_refund(take_over)
    ticket_id = rig.submit()
    assert ledger(rig.resume(rig.ticket(ticket_id), refund())) == [("100.00", "sending")]
    rig.sweep()
    ticket = rig.ticket(ticket_id)
    assert (ledger(ticket), rig.paid()) == ([("100.00", "paid")], ["100.00"])
    assert replies(ticket)[0].startswith("Refunded: 100.00 USD")


@pytest.fixture
def returning(each_rig):
    each_rig.configure(refunds={"return_above": 50}, shop={"idempotent": False})
    return each_rig.run(refund("#W123"), "Please send it back.")


def test_delivered_goods_come_back_before_they_are_refunded(each_rig, returning):
    rig = each_rig
    assert (returning.status, ledger(returning)) == ("waiting", [("100.00", "awaiting_return")])
    assert "once the goods are back" in replies(returning)[0]
    assert rig.say(returning, "I have posted it.", "Noted.").status == "waiting"
    assert rig.paid() == []
    ledger_actions.receive_return(rig.desk, returning.refunds[0].id, by="ana")
    rig.shop.fault = on_refund(answer(429), lose_reply)
    for _ in range(3):
        rig.sweep()
    ticket = rig.ticket(returning.id)
    assert (ticket.status, ledger(ticket), rig.paid()) == (
        "resolved",
        [("100.00", "paid")],
        ["100.00"],
    )
    assert replies(ticket)[-1].startswith("Refunded: 100.00 USD")


def test_a_return_that_staff_refunded_meanwhile_is_not_paid_again(each_rig, returning):
    each_rig.shop.pay("#W123", None, {"amount": "100.00"})
    ledger_actions.receive_return(each_rig.desk, returning.refunds[0].id, by="ana")
    each_rig.sweep()
    assert (outcome(each_rig.ticket(returning.id)), posts(each_rig)) == ("refund_failed", [])


def test_a_return_that_never_comes_goes_to_an_operator(each_rig, returning):
    each_rig.sweep()
    assert outcome(each_rig.ticket(returning.id)) == "return_overdue"


def test_a_refund_by_staff_counts_while_it_is_only_pending(rig):
    rig.shop.ledger["A1001"].append({"id": "9", "key": None, "amount": "100", "status": "pending"})
    rig.run(refund(), "Sorry.")
    assert ("Nothing is left" in rig.told_model(), posts(rig)) == (True, [])


def test_an_approval_is_not_paid_if_staff_have_the_same_pending(rig):
    rig.configure(refunds={"auto_approve_up_to": 0})
    ticket = rig.run(refund(item_ids=["mug"]))
    rig.shop.ledger["A1001"].append({"id": "9", "key": None, "amount": "20", "status": "pending"})
    rig.decide(ticket, "Sorry.")
    assert ("somebody else has refunded" in rig.told_model(), posts(rig)) == (True, [])


def test_an_export_too_old_to_show_our_refund_still_shows_staffs(rig):
    rig.use_file_shop()
    [ours] = rig.run(refund(item_ids=["lamp"]), "Approved.").refunds
    ledger_actions.settle(rig.desk, ours.id, paid=True, by="ana")
    rig.use_file_shop([order("A1001", refunded="30.00")])
    assert str(rig.run(refund()).approvals[0].amount) == "10.00"


def test_a_refused_resend_does_not_free_the_money(rig):
    rig.shop.fault = on_refund(lose_request, answer(422, {"message": "in progress"}))
    ticket = rig.run(refund())
    assert ledger(ticket) == [("100.00", "unknown")]
    ledger_actions.settle(rig.desk, ticket.refunds[0].id, paid=False, by="ana")
    assert "may still turn up" in rig.run(refund()).approvals[0].reasons[0]


@pytest.mark.parametrize("in_the_shop", [False, True])
def test_a_refund_that_was_paid_by_hand_is_still_looked_for(rig, in_the_shop):
    rig.configure(shop={"idempotent": False})
    rig.shop.fault = on_refund(lose_request)
    ticket = rig.run(refund())
    ledger_actions.settle(rig.desk, ticket.refunds[0].id, paid=True, by="ana")
    ticket_actions.resolve(rig.desk, ticket.id, by="ana")
    if in_the_shop:
        rig.shop.pay("A1001", None, {"amount": "100.00"})
    rig.shop.carry_out(posts(rig)[0])
    rig.sweep()
    ticket = rig.ticket(ticket.id)
    warning = ticket.escalation.summary if in_the_shop else rig.alerts()[-1]
    assert ("not also paid by hand" in warning, ticket.status == "resolved") == (
        True,
        not in_the_shop,
    )


def test_when_the_shop_pays_another_amount_an_operator_records_it(rig):
    def pay_less(carry_out):
        key = posts(rig)[0].headers["idempotency-key"]
        return Reply(201, rig.shop.pay("A1001", key, {"amount": "90.00"}))

    rig.shop.fault = on_refund(pay_less)
    ticket = rig.run(refund())
    assert "the shop shows it as 90.00 USD" in ticket.escalation.summary
    ledger_actions.settle(rig.desk, ticket.refunds[0].id, paid=True, amount=Decimal(90), by="ana")
    rig.sweep()
    ticket = rig.ticket(ticket.id)
    assert ledger(ticket) == [("90.00", "paid")]
    assert replies(ticket)[-1].startswith("Refunded: 90.00 USD")


def test_a_refund_cannot_stay_pending_for_ever(rig, monkeypatch):
    rig.shop.new_status = "pending"
    ticket = rig.run(refund(), "Submitted.")
    monkeypatch.setattr(settle, "now", lambda: after(31 * 86_400))
    for _ in range(2):
        rig.sweep()
    ticket = rig.ticket(ticket.id)
    assert (outcome(ticket), ledger(ticket)) == ("refund_unknown", [("100.00", "unknown")])


def test_a_return_cannot_stay_due_for_ever(each_rig, returning):
    each_rig.configure(retries={"later_seconds": []})
    ledger_actions.receive_return(each_rig.desk, returning.refunds[0].id, by="ana")
    each_rig.shop.fault = on_refund(answer(429))
    each_rig.sweep()
    assert outcome(each_rig.ticket(returning.id)) == "refund_failed"


def test_refunds_with_unknown_outcomes_trip_a_breaker(rig):
    rig.configure(shop={"idempotent": False}, breaker={"failures": 2})
    rig.shop.fault = on_refund(*[answer(503)] * 3)
    found = [
        outcome(rig.run(refund(order_id, item_ids=["mug"])))
        for order_id in ("A1001", "#W123", "A1001")
    ]
    assert (found, len(posts(rig))) == (["refund_unknown", "refund_unknown", "retrying"], 2)


def race(rig, order_ids):
    """Every ticket reads its order before any of them reserves."""
    together, reads = threading.Barrier(len(order_ids)), count()

    def fault(request, carry_out):
        reply = carry_out()
        if next(reads) < len(order_ids):
            together.wait(30)
        return reply

    def decide(request):
        last = request.body["messages"][-1]
        return refund(customer_text(last)) if last["role"] == "user" else Turn("Goodbye.")

    rig.shop.fault, rig.model.decide = fault, decide
    ids = [rig.submit(order_id) for order_id in order_ids]
    rig.work()
    return sorted(rig.ticket(each).status for each in ids)


def test_workers_racing_on_one_order_pay_it_once(each_rig):
    assert race(each_rig, ["A1001"] * 6) == ["resolved"] * 6
    assert each_rig.paid() == ["100.00"]


@pytest.mark.parametrize("budget", ["per_day", "per_customer_per_day"])
def test_workers_racing_on_one_budget_stay_within_it(each_rig, budget):
    each_rig.configure(refunds={budget: 250})
    each_rig.shop.orders |= {f"C{n}": order(f"C{n}") for n in range(6)}
    statuses = race(each_rig, [f"C{n}" for n in range(6)])
    assert statuses == ["needs_approval"] * 4 + ["resolved"] * 2
    assert each_rig.paid() == ["100.00"] * 2


def test_an_order_read_before_another_refund_landed_is_not_overpaid(each_rig):
    rig = each_rig
    rig.configure(refunds={"auto_approve_up_to": 0})
    first, second = (rig.run(refund(item_ids=items)) for items in (["lamp"], []))
    stale = dict(rig.shop.orders["A1001"])
    rig.decide(first, "Done.")
    rig.shop.fault = lambda r, carry_out: (
        Reply(200, stale) if r.path.endswith("A1001") else carry_out()
    )
    rig.decide(second, "Sorry.")
    assert "more than the 40.00 USD left" in rig.told_model()
    assert rig.paid() == ["60.00"]
