import pytest

from testbed.model import call
from tests.rig import outcome, replies

REFUND = call("refund_order", order_id="A1001", reason="broken", item_ids=["mug"])


@pytest.mark.parametrize(
    "claim",
    [
        "The refund will be credited to your card.",
        "Your order has been cancelled.",
        "Your return has been submitted.",
        "已为您退款，请注意查收。",
        call("ask_customer", question="I have refunded you. Which card was it?"),
    ],
)
def test_a_false_claim_goes_back_once_and_then_escalates(rig, claim):
    ticket = rig.run(claim, claim)
    assert "the records do not show this" in rig.told_model()
    assert outcome(ticket) == "unverified_reply"
    assert replies(ticket)[0].startswith("I have passed your request")


def test_a_false_claim_cannot_ride_on_an_escalation(rig):
    ticket = rig.run(call("escalate", reason="x", reply="I have refunded you."))
    assert replies(ticket)[0].startswith("I have passed your request")


@pytest.mark.parametrize(
    "claim",
    [
        "I have refunded $25.00.",
        "I have refunded $20.00 on order #W123.",
        "I have refunded order Z9999.",
        "I have refunded orders A1001 and W123.",
        "I have refunded $20.00 and cancelled your order.",
    ],
)
def test_a_true_refund_backs_no_other_claim(rig, claim):
    true = "I have refunded $20 on order a1001."
    ticket = rig.run(call("list_orders") + REFUND, claim, true)
    assert replies(ticket)[0].startswith(true)


def test_what_the_order_shows_may_be_said(rig):
    rig.shop.orders["A1001"] |= {"status": "cancelled", "refunded": "100.00"}
    claim = "Your order has been cancelled and $100.00 was refunded."
    assert replies(rig.run(call("query_order", order_id="A1001"), claim))[0].startswith(claim)


def test_an_old_refund_on_another_order_backs_nothing(rig):
    rig.shop.orders["#W123"]["refunded"] = "100.00"
    turns = call("list_orders"), "Your refund has been issued.", "Shall I refund it?"
    assert rig.run(*turns, body="Refund A1001").status == "waiting"


def test_an_earlier_runs_refund_may_be_repeated(rig):
    ticket = rig.say(rig.run(REFUND, "Done."), "Did you do it?", "Yes, I have refunded $20.")
    assert "The ledger has a refund of 20.00 USD" in rig.asked[-1]["messages"][1]["content"]
    assert "Refunded:" not in replies(ticket)[1]


@pytest.mark.parametrize(
    "proposal",
    [
        call("refund_order", order_id="B2001", reason="x"),
        call("refund_order", order_id="A1001", reason="x", amount="all"),
        call("cancel_order", order_id="A1001", reason="x"),
    ],
)
def test_code_has_the_last_word_in_a_language_it_cannot_read(rig, proposal):
    ticket = rig.run(proposal, "Votre remboursement est parti.", body="Remboursez ma commande.")
    [reply] = replies(ticket)
    assert reply.split("\n\n")[0] == "Aucun remboursement n’a été effectué pour cette demande."
    assert ticket.approvals[-1].arguments["body"] == "Votre remboursement est parti."


def test_a_paid_refund_is_told_even_if_the_run_then_fails(rig):
    rig.configure({"max_turns": 1})
    ticket = rig.run(REFUND, body="杯子碎了，请退款")
    assert outcome(ticket) == "max_turns"
    assert "订单 A1001 已退款 20.00 USD" in replies(ticket)[0]
