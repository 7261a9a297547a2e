"""What waited for approval is not done once the config has stopped allowing it."""

import pytest

from testbed.model import call
from tests.rig import outcome

CANCEL = call("cancel_order", order_id="A1002", reason="late")
VOUCHER = '''
@tool(writes=True)
def send_voucher() -> object:
    """Send a voucher."""
    CALLS.append("sent")
    circle = []
    circle.append(circle)
    return circle
'''


def parked(rig, turn):
    needing = [{"name": name, "approval": "operator"} for name in ("cancel_order", "send_voucher")]
    calls = rig.add_tool(VOUCHER, needing[1])
    rig.configure({"tools": needing})
    ticket = rig.run(turn)
    assert ticket.status == "needs_approval"
    return ticket, calls


@pytest.mark.parametrize("removed", ["tool", "type"])
@pytest.mark.parametrize(
    ("name", "turn"), [("cancel_order", CANCEL), ("send_voucher", call("send_voucher"))]
)
def test_an_operator_gets_the_ticket_with_the_cause(rig, name, turn, removed):
    ticket, calls = parked(rig, turn)
    if removed == "type":
        rig.types = {"other": rig.types["support"]}
    rig.configure({"tools": ["query_order"]} if removed == "tool" else None)
    ticket = rig.decide(ticket)
    assert (rig.paid(), calls, outcome(ticket)) == ([], [], "error")
    assert f"no longer allows {name} for the type support" in ticket.escalation.summary


def test_a_rejection_still_reaches_the_model(rig):
    ticket, _ = parked(rig, CANCEL)
    rig.configure({"tools": ["query_order"]})
    assert rig.decide(ticket, "I am sorry, we cannot.", approve=False).status == "resolved"
    assert "An operator rejected this" in rig.told_model()


def test_a_write_whose_result_cannot_be_stored_leaves_a_failure_on_record(rig):
    calls = rig.add_tool(VOUCHER, "send_voucher")
    ticket = rig.run(call("send_voucher"))
    steps = [(step.name, step.data["outcome"]) for step in rig.steps(ticket, "tool")]
    assert (calls, steps, outcome(ticket)) == (["sent"], [("send_voucher", "failed")], "error")
