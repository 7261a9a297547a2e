"""Answers that are not whole, and errors that no retry cures."""

import pytest

from testbed.model import Turn, call
from testbed.web import Reply
from tests.integrations.llm.blocks import use
from tests.rig import outcome, replies

HALF = "Your parcel is on its w"
APIS = ["chat", "responses", "anthropic"]


def speak(rig, api, **more):
    rig.configure(models={"default": {"api": api, **more}})


def chat(finish, **message):
    choice = {"message": {"role": "assistant", "content": HALF, **message}, "finish_reason": finish}
    return Reply(200, {"choices": [choice], "usage": {"prompt_tokens": 9, "completion_tokens": 4}})


def said(text, **more):
    return {"type": "message", "content": [{"type": "output_text", "text": text}], **more}


def responses(*output, status="completed", reason=None):
    details = reason and {"reason": reason}
    return Reply(200, {"status": status, "incomplete_details": details, "output": output})


def anthropic(stop):
    return Reply(200, {"content": [{"type": "text", "text": HALF}], "stop_reason": stop})


def error(status, **fields):
    return Reply(status, {"error": fields})


NOT_AN_ANSWER = [
    Reply(200, b"<html>Please sign in</html>", {"content-type": "text/html"}),
    Reply(200, ["a", "list"]),
    Reply(200, {}),
    Reply(200, b"[" * 100_000),
    error(200, code=502, message="Provider returned error"),
]


@pytest.mark.parametrize(
    ("api", "reply"),
    [
        *((api, reply) for api in APIS for reply in NOT_AN_ANSWER),
        ("chat", chat("error")),
        ("chat", chat("insufficient_system_resource")),
        ("chat", chat("function_call_filter: MALFORMED_FUNCTION_CALL")),
        ("chat", Reply(200, {"choices": []})),
        ("responses", responses(said(HALF), status="failed")),
        ("responses", responses(said(HALF), status="incomplete", reason="steered")),
        ("anthropic", anthropic("pause_turn")),
    ],
)
def test_an_answer_that_broke_off_is_asked_for_again(rig, api, reply):
    speak(rig, api)
    ticket = rig.run(reply, "Hello.")
    assert (replies(ticket)[0][:6], len(rig.steps(ticket, "failure"))) == ("Hello.", 1)
    assert rig.asked[0] == rig.asked[1]


REFUSAL = {"type": "message", "content": [{"type": "refusal", "refusal": "I cannot."}]}


@pytest.mark.parametrize(
    ("api", "reply", "reason", "cause"),
    [
        ("chat", chat("stop", content=None, refusal="I cannot."), "agent_request", "refused"),
        ("chat", chat("content_filter"), "agent_request", "refused"),
        ("chat", chat("content_filter: SAFETY"), "agent_request", "refused"),
        ("chat", chat("model_length"), "budget", "memory.budget_tokens"),
        ("chat", chat("length", content="<think>Hm"), "budget", "max_tokens"),
        ("responses", responses(REFUSAL), "agent_request", "refused"),
        (
            "responses",
            responses(said(HALF), status="incomplete", reason="content_filter"),
            "agent_request",
            "refused",
        ),
        ("anthropic", anthropic("refusal"), "agent_request", "refused"),
        ("anthropic", anthropic("model_context_window_exceeded"), "budget", "memory.budget"),
    ],
)
def test_what_asking_again_cannot_mend_goes_to_an_operator(
    rig, deskhand, api, reply, reason, cause
):
    speak(rig, api)
    ticket = rig.run(reply)
    assert (outcome(ticket), cause in ticket.escalation.summary) == (reason, True)
    assert HALF not in str(replies(ticket))
    assert "It comes out the same" in deskhand("replay", ticket.id).out


def test_commentary_is_no_answer_but_stays_in_the_history(rig):
    speak(rig, "responses")
    aside = said("Checking the carrier first.", phase="commentary")
    look = {"type": "function_call", "name": "list_orders", "arguments": "{}"}
    final = said("It has shipped.", phase="final_answer")
    ticket = rig.run(responses(aside), responses(aside, look), responses(aside, final))
    assert replies(ticket)[0].split("\n")[0] == "It has shipped."
    kept = {"role": "assistant", "phase": "commentary", "content": "Checking the carrier first."}
    assert rig.asked[-1]["input"].count(kept) == 1


def test_content_may_be_a_list(rig):
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}
    parts = [thinking, {"type": "text", "text": "Hel"}, {"type": "text", "text": "lo."}]
    assert replies(rig.run(chat("stop", content=parts)))[0].split("\n")[0] == "Hello."


@pytest.mark.parametrize("way", ["answer", "ask_customer", "escalate"])
def test_a_reply_past_the_limit_is_never_sent(rig, way):
    long = "We are sorry. " * 22_500
    turns = {
        "answer": [long, "Sorry."],
        "ask_customer": [call("ask_customer", question=long), "Sorry."],
        "escalate": [call("escalate", reason="x", reply=long)],
    }[way]
    ticket = rig.run(*(Turn(turn) if isinstance(turn, str) else turn for turn in turns))
    assert 0 < max(map(len, replies(ticket))) < 500


SPENT = [
    error(429, code="credit_balance_exhausted", type="insufficient_quota"),
    error(429, code="project_spend_limit_exceeded"),
    error(429, code="organization_spend_limit_exceeded"),
    error(429, code="organization_usage_limit_exceeded"),
    error(429, type="rate_limit_error", details={"error_code": "enforced_spend_limit_reached"}),
    error(400, message="Your credit balance is too low to access the Anthropic API."),
    error(402, message="Insufficient Balance"),
    error(200, code=402, message="Insufficient credits"),
]
GONE = [
    error(404, code="model_not_found"),
    error(404, type="not_found_error", message="model: fake"),
    Reply(400, {"object": "error", "type": "invalid_model", "message": "Invalid model: fake"}),
]
UNUSABLE = [*((reply, "credit") for reply in SPENT), *((reply, "no model fake") for reply in GONE)]


@pytest.mark.parametrize("api", ["chat", "anthropic"])
@pytest.mark.parametrize(("reply", "cause"), UNUSABLE)
def test_a_model_that_cannot_be_used_is_not_retried_and_raises_one_alert(rig, api, reply, cause):
    speak(rig, api)
    ticket = rig.run(reply)
    assert (outcome(ticket), cause in ticket.escalation.summary) == ("error", True)
    rig.configure({"fallback": "spare"}, models={"spare": {"base_url": rig.model.url, "name": "b"}})
    ticket = rig.run(reply, call("list_orders"), "Hello.")
    assert [step.name for step in rig.steps(ticket, "model")] == ["b", "b"]
    [alert] = [alert for alert in rig.alerts() if "The model default cannot be used" in alert]
    assert cause in alert


def test_a_routing_model_that_is_gone_raises_the_alert_too(rig):
    rig.types["other"] = {"description": "Anything else.", "examples": ["Is it in stock?"]}
    small = {"base_url": rig.model.url, "name": "small"}
    rig.configure(models={"small": small}, routing={"model": "small"})
    assert rig.run(GONE[0], "Hello.", body="Zxqv blorf wibble?").status == "resolved"
    assert "The model small cannot be used" in rig.alerts()[0]


@pytest.mark.parametrize(
    ("provider", "model", "kind", "key"),
    [
        ("OpenAI", {"temperature": 0.2}, None, "Change models.default.temperature."),
        ("Anthropic", {}, {"temperature": 0.2}, "Change temperature in agents_config/types/sup"),
        ("OpenAI", {"base_url": "https://api.openai.com/v1"}, None, "Change models.default.api."),
        ("DeepSeek", {"max_tokens": 200}, None, "Change models.default.max_tokens."),
        ("Gemini", {}, {"max_tokens": 200}, "Change max_tokens in agents_config/types/support"),
        ("Mistral", {"extra_body": {"seed": 1}}, None, "Change models.default.extra_body.seed."),
        ("Mistral", {"base_url": "https://api.mistral.ai"}, None, "Change its name or base_url."),
    ],
)
def test_the_check_fails_where_every_ticket_would_and_names_the_key(
    rig, providers, deskhand, provider, model, kind, key
):
    use(rig, provider, kind, **model)
    assert key in deskhand("check", "--connect", status=1).out
    assert rig.run().status == "escalated"


def test_the_check_sends_a_tool_result_even_if_the_model_makes_no_call(rig, deskhand):
    rig.script("Hello.", error(400, message="This model does not support tools."))
    assert "Change tools in agents_config" in deskhand("check", "--connect", status=1).out
    assert [message["role"] for message in rig.asked[1]["messages"]][-2:] == ["assistant", "tool"]
    assert not any("A1001" in request.path for request in rig.shop.requests)


def test_the_check_tries_a_fallback_with_its_own_settings(rig, deskhand):
    spare = {"base_url": rig.model.url, "name": "spare", "max_tokens": 77}
    rig.configure({"fallback": "spare", "max_tokens": 55}, models={"spare": spare})
    rig.script("Hello.", "Hello.", error(401, message="Bad key"))
    assert "Change models.spare.api_key." in deskhand("check", "--connect", status=1).out
    assert [(asked["max_tokens"], "tools" in asked) for asked in rig.asked] == [
        (55, True),
        (55, True),
        (77, True),
    ]
