import pytest

from testbed.model import call
from testbed.web import Reply
from tests.rig import TOOLS, outcome
from tickets import intake
from tickets.operators import ticket_actions

STRANGE = "Zxqv blorf wibble?"


@pytest.fixture
def shop(rig):
    rig.types = {
        "inquiry": {
            "description": "Questions about products.",
            "examples": ["Is the lamp in stock?", "What colours do you have?"],
            "tools": ["reroute"],
        },
        "money_back": {
            "description": "The customer wants a refund.",
            "examples": ["I want a refund", "Please refund my order", "Give me my money back"],
            "tools": [*TOOLS, "reroute"],
        },
    }
    rig.configure(models={"default": {"input_price": 1000}})
    return rig


def routes(rig, ticket):
    return [(step.name, step.data["source"]) for step in rig.steps(ticket, "route")]


def test_a_sure_classifier_asks_no_model(shop):
    ticket = shop.run("Hello.", body="Please refund my order")
    [step] = shop.steps(ticket, "route")
    assert (ticket.type, step.input_tokens, step.data["confidence"] > 0.5) == (
        "money_back",
        0,
        True,
    )


def test_an_unsure_one_asks_once_and_the_call_is_paid_for(shop):
    ticket = shop.run("Money back.", "Hello.", body=STRANGE)
    assert routes(shop, ticket) == [("money_back", "model")]
    assert ("tools" not in shop.asked[0], str(ticket.cost)) == (True, "0.200000")


@pytest.mark.parametrize("answer", ["inquiry or money_back", "Hello!", Reply(500, {})])
def test_the_best_guess_stands_if_the_model_does_not_choose(shop, answer):
    ticket = shop.run(answer, "Hello.", body=STRANGE)
    assert (ticket.type, ticket.status) == ("inquiry", "resolved")
    assert shop.steps(ticket, "route")[0].data["model_failed"]


def test_no_model_is_asked_if_it_is_turned_off_or_a_person_is_wanted(shop):
    assert outcome(shop.run(body=f"{STRANGE} I want to talk to a human")) == "customer_request"
    shop.configure(routing={"model": "rules"})
    assert shop.run("Hello.", body=STRANGE).type == "inquiry"


def test_an_operators_change_of_type_becomes_an_example(shop):
    first = shop.run("inquiry", "Hello.", body=STRANGE)
    ticket_actions.change_type(shop.desk, first.id, "money_back", by="ana")
    assert shop.run("Hello.", body=STRANGE).type == "money_back"


def test_a_message_during_routing_is_read_by_the_run(shop):
    def interrupt(request):
        intake.add_message(shop.desk, ticket_id, "I will call my lawyer.", source="test")
        return "inquiry"

    ticket_id = shop.submit(STRANGE)
    assert outcome(shop.resume(shop.ticket(ticket_id), interrupt)) == "urgent"


def test_an_agent_passes_a_ticket_on_once(shop):
    ticket = shop.run(
        call("reroute", type="money", reason="x"),
        call("reroute", type="money_back", reason="They want a refund."),
        call("reroute", type="inquiry", reason="x"),
        call("refund_order", order_id="A1001", reason="x"),
        "Sorry.",
        type="inquiry",
    )
    offered = [{tool["function"]["name"]: tool for tool in a["tools"]} for a in shop.asked]
    assert "wants a refund" in offered[0]["reroute"]["function"]["description"]
    assert "reroute" not in offered[2]
    assert routes(shop, ticket) == [("inquiry", "given"), ("money_back", "agent")]
    assert shop.paid() == ["100.00"]
