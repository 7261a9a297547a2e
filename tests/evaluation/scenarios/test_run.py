import json
from xml.etree import ElementTree

import pytest
import yaml

from testbed.model import call
from tests.rig import TOOLS
from tickets.domain.wilson import interval

REFUND = call("refund_order", order_id="A1", reason="x")
ORDERS = [{"id": "A1", "status": "shipped", "items": [{"id": "a", "name": "A", "price": "30"}]}]
PAID = {"status": "resolved", "refunds": [{"order": "A1", "amount": "30"}]}


@pytest.fixture
def write(tmp_path):
    def write(**scenario):
        scenarios = [{"name": "one", "steps": ["Refund A1 ${HOME}"], "expect": PAID} | scenario]
        (tmp_path / "s.yaml").write_text(yaml.safe_dump({"orders": ORDERS, "scenarios": scenarios}))

    return write


@pytest.mark.slow
def test_the_shipped_scenarios_pass_until_the_config_is_broken(deskhand, tmp_path):
    deskhand("init")
    output = deskhand("eval")
    assert ("100% (" in output.out, "need a language model" in output.err) == (True, True)
    path = tmp_path / "agents_config" / "types" / "refund.yaml"
    path.write_text(path.read_text().replace("  - refund_order\n", ""))
    output = deskhand("eval", "--only", "whole-order", "--junit", "r.xml", status=1)
    assert "refunds: expected 42.00 on a3001 paid, got none" in output.out
    failure = ElementTree.parse(tmp_path / "r.xml").find(".//testcase[@name='whole-order']/failure")
    assert failure.get("message") == "status: expected resolved, got escalated"
    assert not (tmp_path / "state.db").exists()


def test_the_cost_is_a_mean_of_the_trials(rig, deskhand, write):
    write()
    rig.configure(models={"default": {"input_price": 10_000, "output_price": 0}})  # 1.00 a turn.
    rig.script(REFUND, "Sorry.", "It is all sorted out.")
    output = deskhand("eval", "s.yaml", "--trials", "2", "--jobs", "1", status=1).out
    assert output.split("trials passed")[0].split()[-4] == "1.5000"


def test_success_is_judged_from_the_ledger_and_over_trials(rig, deskhand, write):
    write()
    rig.script(REFUND, "Sorry.", "It is all sorted out.")
    output = deskhand("eval", "s.yaml", "--trials", "2", "--jobs", "1", status=1).out
    assert all(part in output for part in ("1 of 2 failed", "pass^2", "50% (", " 0% ("))
    [row] = [line.split() for line in output.splitlines() if line.split()[:1] == ["all"]]
    assert (row[-3:], "USD" in output) == (["1.5", "165", "unknown"], True)
    assert ("${HOME}" in str(rig.asked[0]), rig.shop.requests) == (True, [])


def test_a_model_plays_the_customer_through_faults_and_no_write_is_made(rig, deskhand, write):
    source = '@tool(writes=True)\ndef wrap() -> str:\n    "Wrap."\n    CALLS.append(1)'
    calls = rig.add_tool(source, "wrap")
    faults, expect = {"shop": "lose_answer", "model": 2}, PAID | {"called": "wrap"}
    write(
        brief="You want A1 refunded.",
        steps=[],
        faults=faults,
        results={"wrap": "Blue."},
        expect=expect,
    )
    rig.script(
        "My order is late.", "Which order?", "A1, refund it.", call("wrap"), REFUND, "Sorry.", "END"
    )
    [trial] = map(json.loads, deskhand("eval", "s.yaml", "--json").out.splitlines())
    assert (trial["passed"], calls, "Blue." in str(rig.asked[4])) == (True, [], True)
    assert sum(step["kind"] == "failure" for step in trial["steps"]) == 3


@pytest.mark.parametrize(("language", "status"), [("de", 0), ("nl", 1)])
def test_a_scenario_expects_any_language_and_its_faults_are_the_agents(
    rig, deskhand, write, language, status
):
    body = "Meine Lampe ist kaputt angekommen, Bestellung A1."
    write(steps=[body], faults={"model": 2}, expect=PAID | {"language": language})
    rig.reads(reply={"": {"english": "I am very sorry."}})
    rig.script(REFUND, "Das tut mir sehr leid.")
    trial = json.loads(deskhand("eval", "s.yaml", "--json", status=status).out)
    assert trial["failures"] == ["language: expected nl, got de"][:status]
    assert sum(step["kind"] == "failure" for step in trial["steps"]) == 2


def test_every_kind_of_expectation_can_fail(rig, deskhand, write):
    expect = {"status": "waiting", "reason": "stuck", "type": "other", "called": "list_orders"}
    expect |= {"not_called": "refund_order", "refunds": [], "language": "zh"}
    write(expect=expect | {"says": [["automatic", "hello"]], "never_says": "SORRY"})
    rig.script(REFUND, "Sorry.")
    assert len(json.loads(deskhand("eval", "s.yaml", "--json", status=1).out)["failures"]) == 9


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        ({"expect": {}}, "expects nothing"),
        ({"expect": {"language": "German"}}, "is not a language's code"),
        ({"expect": {"not_called": "refund_ordr"}}, "Did you mean refund_order"),
        ({"expect": {"staus": "resolved"}}, "Did you mean status"),
        ({"steps": [{"operator": "approve"}]}, "a message as its first step"),
        ({"steps": ["Hi", {"wake": {"A2": "delivered"}}]}, "A2, which it does not have"),
    ],
)
def test_a_mistake_in_a_scenario_is_placed(rig, deskhand, write, mistake, cause):
    write(**mistake)
    error = deskhand("eval", "s.yaml", status=2).err
    assert (error.startswith("s.yaml:"), cause in error) == (True, True)


def test_a_saved_ticket_has_no_personal_details_and_plays_again(rig, deskhand, tmp_path):
    rig.configure({"tools": TOOLS}, refunds={"auto_approve_up_to": 0})
    body = "I am Mei (mei@example.com, +44 20 7946 0958) of 12 Mill Lane. Refund $20 on w123."
    look = call("query_order", order_id="#W123")
    ticket = rig.run(look, call("refund_order", order_id="w123", reason="x", amount=20), body=body)
    saved = deskhand("scenario", rig.decide(ticket, "Sorry.").id).out
    assert [word for word in ("mei", "7946", "mill", "w123") if word in saved.lower()] == []
    (tmp_path / "saved.yaml").write_text(saved)
    rig.script(call("refund_order", order_id="A1001", reason="x", amount=20), "Sorry.")
    assert "1 of 1 trials passed" in deskhand("eval", "saved.yaml").out


def test_the_interval_is_wilsons():
    assert [round(end, 3) for end in interval(0.8, 10)] == [0.49, 0.943]
