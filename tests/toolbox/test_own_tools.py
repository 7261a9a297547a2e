import asyncio
import json

import pytest

from testbed.model import call
from testbed.servers import until
from tests.rig import answer, ledger, on_refund, outcome, replies
from tickets import intake
from tickets.agent.work import work_ticket
from tickets.domain.errors import InputError
from tickets.domain.tickets import Customer, NewTicket
from tickets.operators import ticket_actions

MOVE = call("move", street="1 High St")


def writer(body, flags="writes=True", prefix="async "):
    return f'''
@tool({flags})
{prefix}def move(context: ToolContext, street: str) -> str:
    """Change the address."""
    CALLS.append(context.idempotency_key)
    {body}
    return "moved"
'''


def test_a_sync_tool_is_described_checked_and_given_its_context(rig):
    source = '''
@tool
def weigh(context: ToolContext, order_id: str, schema: int = 2) -> dict:
    """Weigh an order.

    Args:
        order_id: The order number.
    """
    order = context.wait(context.order(order_id))
    return {"who": context.customer.email, "total": order.total * schema}
'''
    rig.add_tool(source, "weigh")
    rig.run(call("weigh", order_id="a1001", schema="3"), "Heavy.")
    assert json.loads(rig.told_model()) == {"who": "mei@example.com", "total": "300.00"}
    [schema] = [t["function"] for t in rig.asked[0]["tools"] if t["function"]["name"] == "weigh"]
    assert schema["description"] == "Weigh an order."
    assert schema["parameters"]["properties"] == {
        "order_id": {"description": "The order number.", "type": "string"},
        "schema": {"default": 2, "type": "integer"},
    }


def test_a_bug_in_a_tool_escalates_at_once(rig):
    calls = rig.add_tool(writer("1 / 0", flags=""), "move")
    ticket = rig.run(MOVE)
    assert (outcome(ticket), len(calls)) == ("error", 1)
    assert "ZeroDivisionError" in ticket.escalation.summary


def test_a_long_result_is_cut_and_says_so(rig):
    rig.add_tool(writer("return 'x' * 100_000", flags=""), "move")
    rig.run(MOVE, "Done.")
    assert rig.told_model().endswith("[cut: 94000 more characters]")


def test_a_tool_cannot_swallow_an_outage(rig):
    body = "try: await context.order('A1001')\n    except Exception: pass"
    rig.add_tool(writer(body, flags=""), "move")
    rig.shop.fault = lambda request, carry_out: None
    assert rig.run(MOVE).status == "retrying"


@pytest.mark.parametrize(
    "body", ["raise TimeoutError", "import httpx2; raise httpx2.ConnectError('')", "1 / 0"]
)
def test_a_write_that_may_have_happened_is_never_run_again(rig, body):
    calls = rig.add_tool(writer(body), "move")
    ticket = rig.run(MOVE)
    assert (outcome(ticket), len(calls)) == ("write_unknown", 1)
    assert calls[0] in ticket.escalation.summary
    ticket_actions.release(rig.desk, ticket.id, by="ana")
    assert rig.resume(ticket, call("move", street="1 high st")).status == "needs_approval"
    assert "Begun and perhaps done" in rig.asked[-1]["messages"][1]["content"]


@pytest.mark.parametrize(
    ("flags", "error"), [("idempotent=True", "TimeoutError"), ("writes=True", "TransientError")]
)
def test_a_write_that_is_safe_to_repeat_is_retried_with_one_key(rig, flags, error):
    calls = rig.add_tool(writer(f"if len(CALLS) < 3: raise {error}", flags), "move")
    assert rig.run(MOVE, "Done.").status == "resolved"
    assert (len(calls), len(set(calls))) == (3, 1)


def test_the_model_cannot_repeat_a_write_and_a_later_run_is_told_of_it(rig):
    calls = rig.add_tool(writer("", prefix=""), "move")
    ticket = rig.run(MOVE, MOVE, "Done.")
    assert (len(calls), rig.told_model()) == (1, "Refused: This was already done: moved")
    rig.say(ticket, "Did you?", "Yes.")
    assert 'do not repeat: move {"street": "1 High St"}' in rig.asked[-1]["messages"][1]["content"]


def test_the_runs_timeout_waits_for_a_write(rig):
    rig.configure({"timeout_seconds": 2})
    source = writer("await asyncio.sleep(1.2)") + writer("await asyncio.sleep(1.2)", "").replace(
        "def move", "def dawdle"
    )
    rig.add_tool(source, "move", "dawdle")
    ticket = rig.run(call("dawdle", street="x") + MOVE)
    assert outcome(ticket) == "timeout"
    assert rig.steps(ticket, "tool")[-1].result == "moved"


def test_a_write_waits_for_its_approval_and_runs_once(each_rig):
    rig = each_rig
    calls = rig.add_tool(writer(""), {"name": "move", "approval": "operator"})
    ticket = rig.run(MOVE)
    assert (ticket.status, calls) == ("needs_approval", [])
    assert ticket.approvals[0].arguments == {"street": "1 High St"}
    ticket = rig.decide(ticket, call("move", street="2 Low St"))
    assert (ticket.status, len(calls)) == ("needs_approval", 1)


def test_the_customer_confirms_any_tool_in_words_that_code_wrote(rig):
    calls = rig.add_tool(writer(""), {"name": "move", "approval": "customer"})
    ticket = rig.run(MOVE)
    assert replies(ticket)[0].startswith("Go ahead with move (street: 1 High St)?")
    assert (rig.say(ticket, "yes", "Done.").status, len(calls)) == ("resolved", 1)


def test_an_unverified_customers_write_needs_an_operator(rig):
    calls = rig.add_tool(writer(""), "move")
    assert (rig.run(MOVE, verified=False).status, calls) == ("needs_approval", [])


def test_a_refund_held_inside_a_write_is_paid_without_running_the_tool_again(rig):
    rig.configure(refunds={"auto_approve_up_to": 0})
    body = "CALLS.append((await context.refund('A1001', 'late', item_ids=['mug'])).status)"
    calls = rig.add_tool(writer(body), "move")
    ticket = rig.decide(rig.run(MOVE), "All done.")
    assert (calls[1:], ledger(ticket), rig.paid()) == (["held"], [("20.00", "paid")], ["20.00"])
    assert rig.told_model().startswith("moved\n") and '"status":"paid"' in rig.told_model()


def test_a_tool_that_is_run_again_and_skips_a_refund_still_pays_the_next(rig):
    body = """for each in ("A1001", "#W123"):
        if not (await context.order(each)).refunds:
            await context.refund(each, "recall")"""
    rig.add_tool(writer(body, flags=""), "move")
    rig.shop.fault = on_refund(lambda carry_out: carry_out(), *[answer(429)] * 4)
    ticket = rig.run(MOVE)
    rig.skip_ahead()
    assert [row.order_id for row in rig.resume(ticket, "Done.").refunds] == ["A1001", "#W123"]


def test_a_simulated_ticket_writes_nothing_and_holds_no_money(rig):
    calls = rig.add_tool(writer(""), "move")
    refund = call("refund_order", order_id="A1001", reason="late")
    rows = [NewTicket(body="Refund it", customer=Customer(email="mei@example.com"))]
    [(stored, _)] = intake.submit_file(rig.desk, rows, simulated=True)
    ticket = rig.resume(stored, MOVE + refund, "I have refunded 100.00 USD.")
    assert (calls, rig.paid(), ledger(ticket)) == ([], [], [("100.00", "simulated")])
    assert "No money has moved" in replies(ticket)[0]
    [(stored, _)] = intake.submit_file(rig.desk, rows, simulated=False)
    assert ledger(rig.resume(stored, refund, "Done.")) == [("100.00", "paid")]


@pytest.mark.parametrize(
    ("source", "mistake"),
    [
        ("def broken(:", "own.py:4: SyntaxError"),
        ("\nimport no_such_thing", "own.py:5: ModuleNotFoundError"),
        ("@tool\ndef a(x: int): pass", "own.py:4: TypeError: a needs a docstring"),
        ("@tool\ndef a(x): 'Do.'", "own.py:4: TypeError: a: x needs a type"),
        ("@tool\ndef escalate(): 'Do.'", "deskhand itself already defines escalate"),
    ],
)
def test_a_mistake_in_a_tool_file_is_placed(rig, source, mistake):
    with pytest.raises(InputError, match=mistake):
        rig.add_tool(source)


@pytest.mark.parametrize(
    ("body", "prefix"),
    [
        ("raise asyncio.CancelledError", "async "),
        ("raise asyncio.CancelledError", ""),
        ("asyncio.current_task().cancel(); await asyncio.sleep(0)", "async "),
        ("raise BaseExceptionGroup('children', [SystemExit()])", "async "),
        ("raise KeyboardInterrupt", ""),
    ],
)
def test_a_write_that_is_cancelled_or_exits_has_an_unknown_outcome(rig, body, prefix):
    calls = rig.add_tool(writer(body, prefix=prefix), "move")
    ticket = rig.run(MOVE)
    assert (outcome(ticket), len(calls)) == ("write_unknown", 1)
    assert [step.data["outcome"] for step in rig.steps(ticket, "tool")] == ["failed"]


def test_cancelling_the_work_cancels_its_tool_and_concludes_nothing(rig):
    body = "try: await asyncio.sleep(60)\n    finally: CALLS.append('stopped')"
    calls = rig.add_tool(writer(body), "move")
    rig.script(MOVE)
    ticket_id = rig.submit()

    async def cancel_in_the_tool():
        work = asyncio.create_task(work_ticket(rig.services, ticket_id))
        await asyncio.to_thread(until, lambda: calls)
        work.cancel()
        await asyncio.wait([work])
        await asyncio.to_thread(until, lambda: "stopped" in calls)
        return work.cancelled()

    assert rig.loop.run(cancel_in_the_tool())
    ticket = rig.ticket(ticket_id)
    assert (ticket.status, rig.steps(ticket, "tool")) == ("running", [])
