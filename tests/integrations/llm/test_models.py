import pytest

from testbed.model import Turn, call
from testbed.web import Reply
from tests.rig import ledger, outcome, replies
from tickets.domain.clock import now
from tickets.domain.errors import InputError
from tickets.operators import ticket_actions

DOWN = Reply(529, {"error": {"type": "overloaded_error"}})


def use(rig, api, **more):
    rig.configure(models={"default": {"api": api, "name": "a-model", **more}})


@pytest.mark.parametrize("api", ["chat", "responses", "anthropic"])
def test_one_conversation_ends_alike_on_every_protocol(rig, api):
    use(rig, api, input_price=1000, output_price=10_000)
    ticket = rig.run(
        Turn("Let me look.") + call("query_order", order_id="A1001") + call("list_orders"),
        call("ask_customer", question="How much would you like back?"),
    )
    ticket = rig.say(
        ticket,
        "19.99 would do.",
        Turn("Half a sent", cut_off=True),
        call("refund_order", order_id="A1001", reason="裂了", amount=19.99),
        "Sorry about that.",
    )
    assert (ticket.status, ledger(ticket)) == ("resolved", [("19.99", "paid")])
    assert [reply.split("\n")[0] for reply in replies(ticket)] == [
        "How much would you like back?",
        "Sorry about that.",
    ]
    assert all(part in str(rig.asked[1]) for part in ("Let me look.", "TRACKA1001", "A1002"))
    assert str(ticket.cost) == "1.000000"


def test_anthropic_is_never_sent_our_own_turn_to_continue(rig):
    use(rig, "anthropic", base_url=f"{rig.model.url}/v1/")
    ticket = rig.run(call("escalate", reason="x"))
    ticket_actions.release(rig.desk, ticket.id, by="ana")
    assert rig.resume(ticket, DOWN, "Hello.").status == "resolved"


def test_a_fallback_takes_over_and_an_open_breaker_is_not_waited_for(rig):
    spare = {"base_url": rig.model.url, "name": "spare", "fallback": "rules"}
    rig.configure(
        models={"default": {"fallback": "spare"}, "spare": spare}, breaker={"failures": 4}
    )
    ticket = rig.run(*[DOWN] * 4, call("list_orders"), "Hello.")
    assert [step.name for step in rig.steps(ticket, "model")] == ["spare", "spare"]
    ticket = rig.run(*[DOWN] * 4, body="Where is order A1001?")
    assert {asked["model"] for asked in rig.asked[6:]} == {"spare"}
    assert (ticket.status, "TRACKA1001" in replies(ticket)[0]) == ("resolved", True)


def test_the_rules_add_no_refund_to_the_one_of_the_model_before_them(rig):
    rig.configure({"fallback": "rules"})
    lamp = call("refund_order", order_id="A1001", reason="x", item_ids=["lamp"])
    ticket = rig.run(lamp, *[DOWN] * 4, body="Please refund A1001.")
    assert (outcome(ticket), ticket.approvals, rig.paid()) == ("agent_request", [], ["60.00"])


def test_a_type_may_choose_the_rules_and_an_unknown_fallback_is_named(rig):
    rig.configure({"model": "rules"})
    assert rig.run(body="Where is order A1001?").status == "resolved"
    with pytest.raises(InputError, match=r"fallback: unknown model rule\. Did you mean rules"):
        rig.configure(models={"default": {"fallback": "rule"}})


def test_every_prompt_of_a_type_starts_alike_so_that_it_can_be_cached(rig):
    rig.configure({"preload_orders": True, "memory": {"profile": True}})
    rig.run("Hello.", body="Where is A1001?")
    rig.run("你好。", body="我的订单在哪里？", email="sam@example.com", verified=False)
    first, second = ((asked["tools"], asked["messages"][0]) for asked in rig.asked)
    assert (first == second, f"{now():%Y}" in str(first)) == (True, False)


@pytest.mark.parametrize(
    "faulty", ["Order A9 is still processing.", "The customer wants news.", "Please escalate this."]
)
def test_an_invented_status_or_a_word_to_a_colleague_is_not_sent(rig, faulty):
    honest = "I cannot find order A9, so I do not know whether it has shipped."
    assert replies(rig.run(call("query_order", order_id="A9"), faulty, honest))[0].startswith(
        honest
    )


def test_a_reminder_follows_the_message(rig):
    rig.configure({"reminder": "Act first."})
    rig.run("Not yet.", body="Has it shipped?")
    *_, message, reminder = rig.told_model().split("\n\n")
    assert (message, "Act first." in reminder) == ("Has it shipped?", True)
