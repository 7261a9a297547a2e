import json

import pytest

from testbed.model import Turn, call
from tests.rig import MEI, TOOLS, outcome
from tickets import intake
from tickets.integrations.llm.output import estimate_tokens
from tickets.operators import ticket_actions
from tickets.queries import lists

BUDGET = 600
LOOK = call("query_order", order_id="A1001")


def conversation_size(request):
    """Without the instructions and the opening note."""
    first, *rest = (message.get("content") for message in request["messages"][1:])
    return estimate_tokens([first.partition("</shop_note>")[2], *rest])


@pytest.mark.parametrize("summariser", ["They want the back door used. " * 99, ""])
@pytest.mark.slow
def test_two_hundred_messages_stay_within_the_budget_and_keep_the_refund(rig, summariser):
    rig.configure({"memory": {"budget_tokens": BUDGET}})
    refund = call("refund_order", order_id="A1001", reason="x", item_ids=["mug"])
    ticket = rig.run(refund, "Sorry.", body="A mug of A1001 is broken.")
    asked = []

    def decide(request):
        asked.append(request.body)
        return Turn("I have made a note of that." if "tools" in request.body else summariser)

    rig.model.decide = decide
    for number in range(99):
        text = f"Here is detail number {number} of my long story about the mug."
        intake.add_message(rig.desk, ticket.id, text, source="test")
        rig.work()
    ticket, last = rig.ticket(ticket.id), json.dumps(asked[-1])
    assert (len(ticket.messages), ticket.status) == (200, "resolved")
    assert max(conversation_size(each) for each in asked if "tools" in each) <= BUDGET
    assert max(estimate_tokens(e["messages"][1]) for e in asked if "tools" not in e) <= BUDGET * 1.1
    assert "refund of 20.00 USD on order A1001: paid" in last
    assert ("back door" if summariser else "mug of A1001 is broken") in last
    assert "detail number 97" in last
    assert 3 < len(rig.steps(ticket, "summary")) < 25


def test_old_results_make_room_but_each_call_keeps_one_and_a_refund_stays(rig):
    source = '@tool\ndef manual(page: int) -> str:\n    "Read."\n    return f"page {page} " * 300'
    rig.add_tool(source, "manual")
    rig.configure({"memory": {"budget_tokens": BUDGET}})
    pages = (call("manual", page=number) for number in range(3))
    rig.run(call("refund_order", order_id="A1001", reason="x"), *pages, "Sorry.")
    messages = rig.asked[-1]["messages"]
    results = {m["tool_call_id"]: m["content"] for m in messages if m["role"] == "tool"}
    assert list(results) == [c["id"] for m in messages for c in m.get("tool_calls") or ()]
    paid, first, second, third = results.values()
    assert ("was refunded" in paid, "page 2" in third) == (True, True)
    assert first == second == "[This older result was removed to save room.]"


def test_one_customers_memory_never_reaches_another(each_rig):
    rig = each_rig
    rig.configure({"memory": {"profile": True}})
    rig.run("Noted.", body="My gate code is 4711.")
    rig.run("Noted.", body="An impostor's words.", verified=False)

    def told(**who):
        rig.run("Hello.", body="Hello again, a question.", **who)
        return json.dumps(rig.asked[-1])

    assert "4711" in told(email=MEI.upper())
    assert "impostor" not in told()
    for who in ({"email": "sam@example.com"}, {"verified": False}, {"email": None}):
        assert "4711" not in told(**who)
    assert "Hello again" not in told(email=None).replace("Hello again", "", 1)


def test_a_profile_is_off_unless_set_and_an_operator_can_delete_it(rig):
    rig.run("Noted.", body="My gate code is 4711.")
    ticket = rig.run("Hello.")
    assert "4711" not in json.dumps(rig.asked[-1])
    assert "4711" in lists.profile(rig.desk, ticket.id)[0]
    rig.configure({"memory": {"profile": True}})
    ticket_actions.forget_profile(rig.desk, ticket.id, by="ana")
    assert lists.profile(rig.desk, rig.run("Hello.").id) == []
    assert "4711" not in json.dumps(rig.asked[-1])


def test_a_stuck_run_starts_again_once_with_the_request_and_the_facts(rig):
    rig.configure({"restart_when_stuck": True, "tools": TOOLS})
    ticket = rig.run(call("ask_customer", question="Which one, pray?"), body="Where is my lamp?")
    ticket = rig.say(ticket, "The desk lamp that I ordered.", LOOK, LOOK, LOOK, "It has shipped.")
    clean = json.dumps(rig.asked[-1]["messages"])
    assert ticket.status == "resolved"
    assert all(part in clean for part in ("Where is my lamp?", "that I ordered", "TRACKA1001"))
    assert "pray" not in clean
    assert "tool_calls" not in clean
    assert outcome(rig.say(ticket, "And where is it now, then?", *[LOOK] * 6)) == "stuck"
