"""Our requests against the providers' own types, and the rules that they enforce."""

import json
from pathlib import Path

import pytest
import yaml

from testbed.model import Turn, call
from testbed.request_types import mistral_mistake, type_mistake
from testbed.web import Reply
from tests.integrations.llm.blocks import BLOCKS, use
from tests.rig import ledger, outcome, replies
from tickets.config.environment import BUNDLED_CONFIG
from tickets.operators import ticket_actions

LOOK_UP = call("query_order", order_id="A1001")
REFUND = call("refund_order", order_id="A1001", reason="裂了", amount=19.99)
MANUAL = '@tool\ndef manual(page: int) -> str:\n    "Read."\n    return f"page {page} " * 100'
HELLO = [{"role": "user", "content": "Hello"}]


def test_the_docs_have_a_block_for_each_provider():
    names = "OpenAI, Azure, Anthropic, Gemini, OpenRouter, DeepSeek, Mistral, A local server"
    assert ", ".join(BLOCKS) == names


@pytest.mark.parametrize("provider", BLOCKS)
@pytest.mark.slow
def test_a_block_passes_the_check_with_every_shipped_type(rig, providers, deskhand, provider):
    files = (BUNDLED_CONFIG / "types").glob("*.yaml")
    rig.types = {file.stem: yaml.safe_load(file.read_text()) for file in files}
    use(rig, provider)
    rig.script(*[LOOK_UP, "Nothing."] * 4)
    printed = deskhand("check", "--connect").out
    assert ("model default: ok" in printed, "no known price" in printed) == (True, False)
    assert all("Nothing was found." in str(asked) for asked in rig.asked[1::2])


@pytest.mark.parametrize("provider", BLOCKS)
def test_a_block_holds_through_a_conversation_and_an_approval(rig, providers, deskhand, provider):
    rig.configure(refunds={"auto_approve_up_to": 0})
    use(rig, provider, {"preload_orders": True, "reminder": "Act first."})
    ticket = rig.run(call("ask_customer", question="How much?"), body="A1001 came broken.")
    given = len(providers.thoughts)
    ticket = rig.say(
        ticket,
        "19.99 would do.",
        Turn("Let me look.") + LOOK_UP + call("list_orders"),
        "I have refunded 19.99 USD.",
        REFUND,
    )
    ticket = rig.decide(ticket, "Sorry about that.")
    assert (ticket.status, ledger(ticket)) == ("resolved", [("19.99", "paid")])
    assert rig.steps(ticket, "failure") == []
    if provider != "A local server":
        looked, sent_back, refunded, _ = providers.thoughts[given:]
        last = json.dumps(rig.asked[-1])
        assert (looked in last, sent_back in last, refunded in last) == (True, False, True)
        assert ticket.cost > 0
    assert not any(thought in str(replies(ticket)) for thought in providers.thoughts)
    assert "No model was asked" in deskhand("replay", ticket.id).out
    deskhand("replay", ticket.id, "--export", "out")
    exported = sorted(Path("out", ticket.id).glob("*.json"))
    assert [json.loads(file.read_text()) for file in exported] == rig.asked


@pytest.mark.parametrize("provider", BLOCKS)
def test_the_reader_works_on_every_provider(rig, providers, provider):
    rig.configure(reader={"model": "default"})
    use(rig, provider)
    ticket = rig.run("It has shipped.")
    assert [step.data["found"]["language"] for step in rig.steps(ticket, "reading")] == ["en", "en"]


@pytest.mark.parametrize(
    ("answer", "status", "said"),
    [
        (None, 0, "It missed a plain request for a person in German."),
        (Turn("All is well."), 1, "reader: Its answer was not JSON. Set reader.model"),
    ],
)
def test_the_check_tries_the_reader(rig, deskhand, answer, status, said):
    rig.reads(message={"": answer or {}}, reply={"": {"english": "I have refunded you."}})
    rig.script("Nothing.", "Nothing.")
    printed = deskhand("check", "--connect", status=status)
    assert said in " ".join((printed.out + printed.err).split())


@pytest.mark.parametrize("provider", BLOCKS)
def test_a_hand_back_and_routing_work_on_every_provider(rig, providers, provider):
    rig.types["other"] = {"description": "Anything else.", "examples": ["Is it in stock?"]}
    use(rig, provider)
    ticket = rig.run("support", call("escalate", reason="x"), body="Zxqv blorf wibble?")
    assert rig.steps(ticket, "route")[0].data["source"] == "model"
    ticket_actions.release(rig.desk, ticket.id, by="ana")
    assert rig.resume(ticket, LOOK_UP, call("list_orders"), "It has shipped.").status == "resolved"
    if provider == "Anthropic":
        assert all(thought in str(rig.asked[-1]) for thought in providers.thoughts[-3:-1])


def test_a_thinking_block_is_left_out_once_the_history_before_it_has_changed(rig, providers):
    rig.add_tool(MANUAL, "manual")
    use(rig, "Anthropic", {"memory": {"budget_tokens": 400}})
    ticket = rig.run(*(call("manual", page=page) for page in range(3)), "Hello.")
    assert (ticket.status, "removed to save room" in str(rig.asked[-1])) == ("resolved", True)
    assert [thought in str(rig.asked[-1]) for thought in providers.thoughts[:3]] == [
        True,
        False,
        False,
    ]


@pytest.mark.parametrize("spare", ["OpenAI", "Anthropic", "Gemini", "DeepSeek", "Mistral"])
@pytest.mark.parametrize("first", ["OpenAI", "Anthropic", "OpenRouter"])
def test_a_fallback_takes_over_in_a_tool_loop_without_the_others_reasoning(
    rig, providers, first, spare
):
    rig.settings["models"] = {
        "default": {**BLOCKS[first], "name": f"{BLOCKS[first]['name']}-old", "fallback": "spare"},
        "spare": BLOCKS[spare],
    }
    rig.configure()
    ticket = rig.run(LOOK_UP, Reply(404, {}), "It has shipped.")
    assert (ticket.status, providers.thoughts[0] in str(rig.asked[-1])) == ("resolved", False)


@pytest.mark.parametrize(
    ("base_url", "name"),
    [
        ("https://api.openai.com/v1", "gpt-6-luna"),
        ("https://eu.api.openai.com/v1/", "gpt-5-mini"),
        ("https://shop.openai.azure.com/openai/v1", "support-bot"),
        ("https://shop.openai.azure.com/openai/deployments/bot?api-version=2025-04-01", "bot"),
        ("https://shop.openai.azure.com/openai/deployments/bot/?api-version=2025-04-01", "o4-mini"),
        ("http://127.0.0.1:4000/v1", "azure/gpt-5.1"),
    ],
)
def test_chat_to_openais_models_has_the_new_cap_and_stores_nothing(rig, providers, base_url, name):
    use(rig, "OpenAI", base_url=base_url, name=name, reasoning_effort=None)
    assert rig.run(LOOK_UP, "It has shipped.").status == "resolved"
    assert {(a["max_completion_tokens"], a["store"], "max_tokens" in a) for a in rig.asked} == {
        (8192, False, False)
    }


def test_a_released_config_with_only_a_key_works_on_the_new_default(rig, providers):
    rig.settings["models"] = {"default": {"api_key": "k", "max_tokens": 1024, "temperature": 0.2}}
    rig.configure()
    assert rig.run(LOOK_UP, "It has shipped.").status == "resolved"
    assert {(asked["model"], asked["store"]) for asked in rig.asked} == {("gpt-6-luna", False)}


def test_a_model_that_cannot_think_is_not_asked_for_its_reasoning(rig, providers):
    use(rig, "OpenAI", name="gpt-4.1-mini", reasoning_effort=None)
    assert rig.run(LOOK_UP, "It has shipped.").status == "resolved"


@pytest.mark.parametrize(
    ("provider", "effort", "fields"),
    [
        ("OpenAI", "high", {"reasoning": {"effort": "high"}}),
        ("Anthropic", "high", {"output_config": {"effort": "high"}}),
        ("Anthropic", "none", {"thinking": {"type": "disabled"}}),
        ("Gemini", "minimal", {"reasoning_effort": "minimal"}),
        ("DeepSeek", "none", {"thinking": {"type": "disabled"}}),
        ("Mistral", "high", {"reasoning_effort": "high"}),
    ],
)
def test_each_protocol_gets_the_effort_in_its_own_field(rig, providers, provider, effort, fields):
    use(rig, provider, reasoning_effort=effort)
    assert rig.run("Hello.").status == "resolved"
    keys = ("reasoning", "reasoning_effort", "output_config", "thinking")
    assert {key: rig.asked[0][key] for key in keys if key in rig.asked[0]} == fields


@pytest.mark.parametrize("provider", [name for name in BLOCKS if name != "A local server"])
def test_a_cap_used_up_by_reasoning_costs_one_call_and_names_the_key(rig, providers, provider):
    use(rig, provider, max_tokens=1024)
    tickets = [rig.run(), rig.run()]
    assert ([outcome(ticket) for ticket in tickets], len(providers.thoughts)) == (["budget"] * 2, 2)
    assert "max_tokens" in tickets[0].escalation.summary
    assert rig.steps(tickets[0], "model")[0].output_tokens == 1024
    assert sum("reasoning_effort" in alert for alert in rig.alerts()) == 1


@pytest.mark.parametrize("provider", ["OpenAI", "Anthropic", "Gemini", "DeepSeek"])
def test_long_reasoning_is_not_taken_for_a_run_that_is_stuck(rig, providers, provider):
    def then_think_hard(_):
        providers.thinking_tokens = 7_500
        return call("list_orders")

    use(rig, provider)
    providers.thinking_tokens = 10
    ticket = rig.run(LOOK_UP, then_think_hard, Turn("It has shipped.", tokens=(7_700, 10)))
    assert ticket.status == "resolved"


@pytest.mark.parametrize(
    ("api", "body"),
    [
        ("chat", {"messages": [{"role": "user", "content": "Hi", "reasoning_content": "x"}]}),
        ("responses", {"input": [{"type": "reasoning", "summary": []}]}),
        ("anthropic", {"messages": HELLO, "max_tokens": 5, "reasoning_effort": "low"}),
        ("mistral", {"messages": HELLO, "store": False}),
    ],
)
def test_the_providers_types_do_refuse(api, body):
    assert type_mistake(api, {"model": "m", **body})


def test_mistrals_validator_does_refuse():
    ours_last = [*HELLO, {"role": "assistant", "content": "Hi"}]
    assert "Expected last role" in mistral_mistake({"model": "m", "messages": ours_last})
