"""What becomes of a ticket when a service answers past the size limit."""

import gzip

import pytest

from testbed.model import call
from testbed.web import Reply
from tests.rig import ledger, outcome
from tickets.integrations.http.client import MAX_ANSWER_BYTES

HUGE = Reply(200, gzip.compress(bytes(MAX_ANSWER_BYTES + 1), 1), {"content-encoding": "gzip"})


def failures(rig, ticket):
    return ["over 32 MiB" in step.data["error"] for step in rig.steps(ticket, "failure")]


@pytest.mark.parametrize("api", ["chat", "responses", "anthropic"])
def test_a_model_is_asked_again(rig, api):
    rig.configure(models={"default": {"api": api, "name": "a-model"}})
    ticket = rig.run(HUGE, "Hello.")
    assert (outcome(ticket), failures(rig, ticket)) == ("resolved", [True])


def test_a_look_up_escalates_without_another_try(rig):
    rig.shop.fault = lambda request, carry_out: HUGE
    ticket = rig.run(call("list_orders"))
    assert (outcome(ticket), failures(rig, ticket)) == ("error", [True])


def test_a_refund_is_looked_for_and_paid_once(rig):
    def pay_then_flood(request, carry_out):
        reply = carry_out()
        return HUGE if request.method == "POST" else reply

    rig.shop.fault = pay_then_flood
    ticket = rig.run(call("refund_order", order_id="A1001", reason="late"), "Sorry.")
    assert (ledger(ticket), rig.paid()) == ([("100.00", "paid")], ["100.00"])
