import json
import time

import pytest

from testbed.model import Turn, call
from tests.rig import outcome, replies


def look_ups(count):
    return [call("query_order", order_id=f"Z{number}") for number in range(count)]


def test_max_turns_escalates_with_the_work_so_far(rig):
    rig.configure({"max_turns": 4})
    ticket = rig.run(*look_ups(4))
    assert outcome(ticket) == "max_turns"
    assert "Z3" in ticket.escalation.summary
    assert len(replies(ticket)) == 1


def test_a_slow_run_times_out(rig):
    rig.configure({"timeout_seconds": 1})
    assert outcome(rig.run(lambda request: time.sleep(3))) == "timeout"


@pytest.mark.parametrize("limit", [{"tokens_per_ticket": 300}, {"cost_per_ticket": "0.25"}])
def test_a_budget_spans_the_runs_of_a_ticket(rig, limit):
    rig.configure(limits=limit, models={"default": {"input_price": 1000}})
    ticket = rig.run(*look_ups(1), "Which order?")
    assert outcome(rig.say(ticket, "The other one", *look_ups(1))) == "budget"


def test_the_token_cap_holds_when_the_server_reports_no_usage(rig):
    rig.configure(limits={"tokens_per_ticket": 100})
    assert outcome(rig.run(Turn(calls=[("list_orders", "")], tokens=None))) == "budget"


def test_the_same_call_three_times_is_stuck_whatever_its_wording(rig):
    ticket = rig.run(
        call("refund_order", order_id="Z9", reason="broken", amount=5),
        call("refund_order", order_id=" z9", reason="It is broken", amount="5.00"),
        call("refund_order", order_id="#Z9", reason="damaged", amount=5.0, item_ids=None),
    )
    assert outcome(ticket) == "stuck"
    assert len(rig.steps(ticket, "tool")) == 2


def test_turns_without_progress_are_stuck(rig):
    ticket = rig.run("Let me try again.", "One moment while I check.", "Let me try again.")
    assert outcome(ticket) == "stuck"
    assert "try again" not in replies(ticket)[0]


def test_failed_calls_that_only_try_again_are_stuck(rig):
    assert outcome(rig.run(*(Turn("Let me try again.") + each for each in look_ups(3)))) == "stuck"


def test_a_token_spike_stops_the_run_before_its_calls(rig):
    spike = Turn(calls=call("refund_order", order_id="A1001", reason="x").calls, tokens=(9000, 900))
    assert outcome(rig.run(*look_ups(1), spike)) == "stuck"
    assert rig.paid() == []


@pytest.mark.parametrize("api", ["chat", "responses"])
@pytest.mark.parametrize(
    "bad",
    [
        Turn(""),
        Turn("<think>hm</think>"),
        Turn("Your order BAD was", cut_off=True),
        Turn('Here it is: {"id": "BAD", "status": "shipped"}'),
        Turn("I would call query_order for BAD orders."),
        Turn("BAD news: its tracking number is 1234567890."),
        Turn("Best wishes, BAD [Your Name]"),
        Turn(calls=[("query_order", '{"order_id": "BAD')]),
        Turn(calls=[("query_order", '["BAD"]')]),
        Turn(calls=[("query_order", '{"BAD":' + "[" * 5000 + "]" * 5000 + "}")]),
        Turn(calls=[("query order BAD", "{}")]),
        call("query_order", order_id="BAD\ud800"),
    ],
    ids=range(12),
)
def test_a_bad_turn_reaches_neither_the_customer_nor_the_history(rig, bad, api):
    rig.configure(models={"default": {"api": api}})
    ticket = rig.run(bad, "It has shipped.")
    assert [reply.partition("\n")[0] for reply in replies(ticket)] == ["It has shipped."]
    assert "BAD" not in json.dumps(rig.asked[-1])
    assert rig.steps(ticket, "model")[0].data["fault"] in json.dumps(rig.asked[-1])


def test_a_refusal_meant_for_the_model_is_not_handover_text(rig):
    zero = call("refund_order", order_id="A1001", reason="x", amount=0)
    ticket = rig.run(zero, "For all that is left, please call again with no amount.", "Sorry.")
    assert replies(ticket)[0].startswith("Sorry.")


def test_a_bad_question_is_sent_back_too(rig):
    ticket = rig.run(call("ask_customer", question=" "), "Which order?")
    assert "empty" in rig.told_model()
    assert replies(ticket)[0].startswith("Which order?")


@pytest.mark.parametrize(
    ("turn", "reason"),
    [
        (call("query_order"), "order_id: Field required"),
        (call("query_order", order_id="A1001", email="x"), "email: Extra inputs"),
        (call("refund_order", order_id="A1001", reason="x", amount="lots"), "amount: Input should"),
        (call("query_orders", order_id="A1001"), "Did you mean query_order?"),
    ],
)
def test_a_wrong_call_goes_back_with_the_reason(rig, turn, reason):
    assert rig.run(turn, "Sorry.").status == "resolved"
    assert reason in rig.told_model()


def test_a_tool_outside_the_type_cannot_be_called(rig):
    rig.configure({"tools": ["query_order"]})
    rig.run(call("refund_order", order_id="A1001", reason="x"), "Sorry.")
    assert "There is no tool refund_order" in rig.told_model()
    assert rig.shop.requests == []


def test_calls_over_the_cap_are_dropped_and_the_model_is_told(rig):
    rig.configure(limits={"calls_per_turn": 2})
    ticket = rig.run(sum(look_ups(5), Turn()), "Not found.")
    assert len(rig.steps(ticket, "tool")) == 2
    assert "the last 3 did not run" in rig.told_model()


def test_nothing_runs_after_an_escalation_in_the_same_turn(rig):
    turn = call("escalate", reason="x") + call("refund_order", order_id="A1001", reason="x")
    assert outcome(rig.run(turn)) == "agent_request"
    assert rig.shop.requests == []


def test_text_that_a_database_cannot_hold_is_still_stored(each_rig):
    turns = call("query_order", order_id="A\0"), "Odd \0 and \ud800 text."
    ticket = each_rig.run(*turns, body="Help \0 me")
    assert ticket.status == "resolved"
    assert replies(ticket)[0].startswith("Odd \ufffd and \ufffd text.")
