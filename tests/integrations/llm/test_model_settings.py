"""Prices, and what a config adds to a request."""

from decimal import Decimal

import pytest
from genai_prices import Usage, calc_price

from testbed.web import Reply
from tickets.config.load import load_config
from tickets.domain.errors import InputError
from tickets.queries import lists, overview


def answer(read, written, cached):
    usage = {
        "prompt_tokens": read,
        "completion_tokens": written,
        "prompt_tokens_details": {"cached_tokens": cached},
    }
    return Reply(200, {"choices": [{"message": {"content": "Hello."}}], "usage": usage})


def test_a_known_model_costs_its_list_price_and_cached_input_less(rig):
    rig.configure(models={"default": {"name": "gpt-6-luna"}}, limits={"cost_per_ticket": 1})
    fresh, cached = rig.run(answer(100_000, 1000, 0)), rig.run(answer(100_000, 1000, 80_000))
    usage = Usage(input_tokens=100_000, output_tokens=1000, cache_read_tokens=80_000)
    assert 0 < cached.cost == calc_price(usage, "gpt-6-luna").total_price < fresh.cost
    assert (cached.cost_currency, overview.overview(rig.desk, 1).cost_currency) == ("USD", "USD")


@pytest.mark.parametrize(
    ("prices", "cost"),
    [
        ({"input_price": 10, "output_price": 100}, "1.1"),
        ({"input_price": 10, "cached_input_price": 1, "output_price": 100}, "0.38"),
        ({"input_price": 0, "output_price": 0}, "0"),
        ({}, "0"),
    ],
)
def test_typed_prices_win_and_dollars_are_never_shown_as_euros(rig, prices, cost):
    rig.configure(models={"default": {"name": "gpt-6-luna", **prices}}, cost_currency="eur")
    ticket = rig.run(answer(100_000, 1000, 80_000))
    assert (ticket.cost, ticket.cost_currency) == (Decimal(cost), "EUR")


def test_a_model_with_no_price_is_named_and_cannot_have_a_cost_limit(rig, deskhand):
    assert "The model default has no known price" in deskhand("check").out
    with pytest.raises(InputError, match="needs input_price and output_price on the model default"):
        rig.configure(limits={"cost_per_ticket": 1})


@pytest.mark.parametrize("usage", [(100, 10, 5000), (-5, 10, -1), (10**30, 10, 0)])
def test_figures_that_do_not_add_up_lose_no_answer(rig, usage):
    rig.configure(models={"default": {"name": "gpt-6-luna"}})
    ticket = rig.run(answer(*usage))
    assert (ticket.status, ticket.cost > 0) == ("resolved", True)


def test_extra_body_is_merged_in_and_stays_out_of_the_journal(rig, deskhand):
    extra = {"reasoning": {"summary": "auto"}, "include": None, "user": "hunter22"}
    model = {"api": "responses", "reasoning_effort": "low", "extra_body": extra}
    rig.configure(models={"default": model})
    ticket = rig.run("Hello.")
    [asked] = rig.asked
    assert (asked["reasoning"], asked["user"]) == ({"effort": "low", "summary": "auto"}, "hunter22")
    assert "include" not in asked
    assert "hunter22" not in lists.steps(rig.desk, ticket.id).model_dump_json()
    assert "exact" in deskhand("replay", ticket.id, "--export", "out").out


def test_extra_body_keeps_the_types_of_json(tmp_path, monkeypatch):
    monkeypatch.setenv("TOP_K", "40")
    (tmp_path / "deskhand.yaml").write_text(
        "models:\n  default:\n    extra_body:\n      top_k: ${TOP_K}\n      a: {b: False, c: 0.5}\n"
        "      text: ['7', no, 010, 'true']\n      store: null\n"
    )
    assert load_config(tmp_path).models["default"].extra_body == {
        "top_k": 40,
        "a": {"b": False, "c": 0.5},
        "text": ["7", "no", "010", "true"],
        "store": None,
    }


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        ({"extra_body": {"stream": True}}, "extra_body: may not set stream"),
        ({"reasoning_effort": "lots"}, "reasoning_effort: should be 'none', 'minimal'"),
        ({"cached_input_price": 1}, "cached_input_price needs input_price"),
    ],
)
def test_a_wrong_setting_is_named(rig, model, cause):
    with pytest.raises(InputError, match=cause):
        rig.configure(models={"default": model})
