import json
from pathlib import Path

import pytest

from testbed.model import Turn, call
from testbed.web import Reply
from tickets.agent.prompt import token_budget

MANUAL = '@tool\ndef manual(page: int) -> str:\n    "Read."\n    return f"页 {page} " * 300'


@pytest.fixture
def export(rig, deskhand):
    def run(ticket, status=0):
        printed = deskhand("replay", ticket.id, "--export", "out", "--json", status=status).out
        return [json.loads(line) for line in printed.splitlines()]

    return run


def bodies(entries):
    return [json.loads(Path(entry["file"]).read_bytes()) for entry in entries]


@pytest.mark.parametrize(
    ("api", "path"),
    [("chat", "/chat/completions"), ("responses", "/responses"), ("anthropic", "/v1/messages")],
)
def test_every_request_is_written_as_it_was_sent_after_the_config_changed(rig, export, api, path):
    rig.add_tool(MANUAL, "manual")
    rig.types["other"] = {"description": "Anything else.", "examples": ["Is it in stock?"]}
    kind = {"preload_orders": True, "memory": {"budget_tokens": 200}, "temperature": 0.3}
    model = {"api": api, "name": "a-model"}
    rig.configure(kind, models={"default": model}, limits={"calls_per_turn": 2})
    pages = [call("manual", page=number) for number in range(4)]
    ticket = rig.run(
        "support",
        Turn("Let me look.") + pages[0] + pages[1] + pages[2],
        Turn("Half a sent", cut_off=True),
        pages[3],
        "I have refunded 5.00 USD.",
        call("refund_order", order_id="A1001", reason="裂了", amount=20.0),
        "Sorry.",
        body="Zxqv blorf wibble A1001? " * 40,
    )
    ticket = rig.say(ticket, "Zxqv blorf again?", "They want a refund.", "Hello.")
    assert all(part in str(rig.asked) for part in ("removed to save", "TRACKA1001", "Summarise"))
    assert "Sort a customer" in str(rig.asked[0])
    other = {"api": "chat", "name": "other", "max_tokens": 5}
    rig.configure({"instructions": "New.", "tools": []}, models={"default": other})
    entries = export(ticket)
    assert bodies(entries) == rig.asked
    assert {entry["url"] for entry in entries} == {rig.model.url + path}
    assert "model-key-123" not in "".join(f.read_text() for f in Path("out").glob("*/*"))


def test_a_fallbacks_request_is_its_own_and_a_password_in_its_url_is_not_kept(rig, export):
    url = rig.model.url.replace("//", "//me:hunter22@")
    spare = {"base_url": url, "name": "spare", "api": "anthropic", "max_tokens": 77}
    rig.configure({"fallback": "spare"}, models={"spare": spare})
    ticket = rig.run(*[Reply(503, {})] * 4, "Hello.")
    entries = export(ticket)
    assert bodies(entries) == rig.asked[-1:]
    assert "hunter22" not in f"{entries}{rig.steps(ticket, 'model')}"


def test_a_request_that_was_turned_away_is_written_too(rig, export):
    entries = export(rig.run(call("list_orders"), Reply(400, {})), status=1)
    assert [entry["fidelity"] for entry in entries] == ["exact", "unchecked"]
    assert bodies(entries) == rig.asked


def test_a_release_that_builds_a_request_otherwise_says_so(rig, export, monkeypatch):
    ticket = rig.run("Hello.")
    monkeypatch.setattr(token_budget, "trimmed", lambda history, *_: history[1:])
    assert [entry["fidelity"] for entry in export(ticket, status=1)] == ["differs"]
