import pytest

from testbed.model import call
from testbed.web import Reply
from tests.rig import ledger, order, replies


@pytest.fixture
def rig(rig):
    rig.configure({"preload_orders": True})
    return rig


def looked_up(rig, ticket):
    return [(step.name, *step.arguments.values()) for step in rig.steps(ticket, "tool")]


def test_preloaded_orders_save_a_turn_and_are_on_record(rig):
    rig.configure({"max_turns": 1})
    ticket = rig.run("It has shipped, as TRACKA1001.", body="Where are A1001 and B2001?")
    [asked] = rig.asked
    assert (ticket.status, [m["role"] for m in asked["messages"]]) == (
        "resolved",
        ["system", "user"],
    )
    assert ("TRACKA1001" in str(asked), "TRACKB2001" in str(asked)) == (True, False)
    assert looked_up(rig, ticket) == [("query_order", "A1001")]


def test_a_run_that_listed_the_orders_resumes(rig):
    rig.configure(refunds={"auto_approve_up_to": 0})
    parked = rig.run(call("refund_order", order_id="A1001", reason="x"), body="My lamp is bent.")
    assert "A1002" in str(rig.asked[-1])
    assert ledger(rig.decide(parked, "Sorry.")) == [("100.00", "paid")]


def test_nothing_is_looked_up_for_an_unverified_customer(rig):
    rig.run("Who are you?", body="Where is A1001?", verified=False)
    assert ("TRACK" in str(rig.asked[-1]), rig.shop.requests) == (False, [])


@pytest.mark.parametrize(
    ("number", "expected"),
    [("ZX5530781942", ("query_order", "A1003")), ("JD0146000062", ("list_orders",))],
)
def test_a_tracking_number_is_not_looked_up_as_an_order(rig, number, expected):
    rig.shop.orders["A1003"] = order("A1003", "shipped", tracking="ZX5530781942")
    ticket = rig.run("Thank you for asking.", body=f"Where is my parcel {number}?")
    assert looked_up(rig, ticket) == [expected]


def test_the_status_of_a_strangers_order_is_not_made_up(rig):
    honest = "I cannot find order B2001."
    ticket = rig.run("Order B2001 is still processing.", honest, body="Where is B2001?")
    assert replies(ticket)[0].startswith(honest)


def test_a_shop_that_is_down_costs_only_the_preloading(rig):
    rig.shop.fault = lambda *_: Reply(503, {})
    ticket = rig.run("We open at nine.", body="When can I collect A1001?")
    assert (ticket.status, looked_up(rig, ticket)) == ("resolved", [])
