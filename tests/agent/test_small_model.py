"""The help that only a model with `small_model: true` gets."""

import pytest

from testbed.model import call
from tests.rig import replies

CHINESE = "我的订单发货了吗？"


@pytest.fixture
def small(rig):
    rig.configure(models={"default": {"small_model": True}})
    return rig


def written(name):
    return f'<tools>{{"name": "{name}", "arguments": {{"order_id": "A1001"}}}}</tools>'


def test_only_a_small_model_is_given_hints(rig):
    hints = ("name no sum", "give no order number", "tool call only")
    rig.run("Sorry.", body="I want seven and a half bucks back.")
    assert not any(hint in rig.told_model() for hint in hints)
    rig.configure(models={"default": {"small_model": True}})
    rig.run("Sorry.", body="I want my money back.")
    assert all(hint in rig.told_model() for hint in hints)


def test_a_call_written_as_text_is_made_only_if_it_changes_nothing(small):
    ticket = small.run(written("query_order"), written("refund_order"), "It has shipped.")
    assert [step.name for step in small.steps(ticket, "tool")] == ["query_order"]
    assert small.paid() == []


def test_a_capable_models_call_written_as_text_is_sent_back(rig):
    ticket = rig.run(written("query_order"), "Which order do you mean?")
    assert (rig.steps(ticket, "tool"), "does not call it" in rig.told_model()) == ([], True)


def test_a_capable_model_is_asked_once_for_chinese_in_an_ordinary_turn(rig):
    ticket = rig.run("Not yet.", "还没有。", body=CHINESE)
    assert (CHINESE in rig.told_model(), "tools" in rig.asked[1]) == (True, True)
    assert replies(ticket)[0].startswith("还没有。")


def test_an_english_answer_is_translated_with_nothing_else_in_sight(small):
    ticket = small.run("Not yet.", "还没有。", body=CHINESE)
    assert (small.told_model(), "tools" in small.asked[1]) == ("Not yet.", False)
    assert replies(ticket)[0].startswith("还没有。")


@pytest.mark.parametrize("instead", ["Sure!", call("cancel_order", order_id="A1002", reason="x")])
def test_what_is_no_translation_is_dropped_for_the_first_answer(small, instead):
    ticket = small.run("Not yet.", instead, body=CHINESE)
    assert (replies(ticket)[0].startswith("Not yet."), ticket.approvals) == (True, [])


def test_a_translation_is_checked_like_any_answer(small):
    ticket = small.run("Not yet.", "已为您退款 100 美元。", "还没有。", body=CHINESE)
    assert replies(ticket)[0].startswith("还没有。")
