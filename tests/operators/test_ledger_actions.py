import pytest

from testbed.model import call
from testbed.web import Reply
from tests.rig import ledger, outcome, replies
from tickets.domain.errors import Conflict
from tickets.operators import ledger_actions, ticket_actions

REFUND = call("refund_order", order_id="#W123", reason="broken")


def unknown(rig):
    """The shop takes the refund, and answers nothing more until this returns."""

    def silent(request, carry_out):
        if request.method == "POST":
            carry_out()
            rig.shop.fault = lambda request, carry_out: Reply(503)
            return None
        return carry_out()

    rig.configure(shop={"idempotent": False})
    rig.shop.fault = silent
    ticket = rig.run(REFUND)
    rig.shop.fault = lambda request, carry_out: carry_out()
    assert (outcome(ticket), ledger(ticket)) == ("refund_unknown", [("100.00", "unknown")])
    return ticket


@pytest.mark.parametrize("received", [True, False])
def test_another_operators_claim_stops_settling_and_receiving(rig, received):
    rig.configure(refunds={"return_above": 0})
    ticket = rig.run(REFUND, "Send it back.")
    act, details = (
        (ledger_actions.receive_return, {}) if received else (ledger_actions.settle, {"paid": True})
    )
    ticket_actions.claim(rig.desk, ticket.id, by="bo")
    with pytest.raises(Conflict, match="bo has this ticket"):
        act(rig.desk, ticket.refunds[0].id, by="ana", **details)
    ticket_actions.resolve(rig.desk, ticket.id, by="bo")
    refund = act(rig.desk, ticket.refunds[0].id, by="ana", **details)
    assert refund.status == ("due" if received else "paid")


@pytest.mark.parametrize(
    ("paid", "need"), [(True, "operator"), (False, "refund_failed"), (None, "operator")]
)
def test_a_settled_refund_no_longer_shows_as_unknown(rig, paid, need):
    ticket = unknown(rig)
    if paid is None:
        rig.sweep()
    else:
        ledger_actions.settle(rig.desk, ticket.refunds[0].id, paid=paid, by="ana")
    ticket = rig.ticket(ticket.id)
    assert (outcome(ticket), ticket.waits_for, len(rig.alerts())) == (need, need, 1)
    assert ticket.escalation.summary.splitlines()[0].endswith(f"is now {ticket.refunds[0].status}.")


@pytest.mark.parametrize("shown", ["paid", "pending"])
def test_the_shop_agreeing_with_the_operator_is_no_news(rig, shown):
    rig.shop.new_status = shown
    ticket = unknown(rig)
    ledger_actions.settle(rig.desk, ticket.refunds[0].id, paid=True, by="ana")
    ticket_actions.resolve(rig.desk, ticket.id, by="ana")
    told = replies(rig.ticket(ticket.id))
    rig.sweep()
    ticket = rig.ticket(ticket.id)
    assert (ticket.status, replies(ticket)) == ("resolved", told)
    assert ticket.refunds[0].shop_refund_id


def test_a_refund_that_staff_paid_in_the_shop_too_comes_back(rig):
    ticket = unknown(rig)
    rig.shop.pay("#W123", None, {"amount": "100.00"})
    ledger_actions.settle(rig.desk, ticket.refunds[0].id, paid=True, by="ana")
    ticket_actions.resolve(rig.desk, ticket.id, by="ana")
    rig.sweep()
    assert "not also paid by hand" in rig.ticket(ticket.id).escalation.summary
