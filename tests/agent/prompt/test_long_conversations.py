"""What a new message costs, and what is remembered, after much has been pasted."""

import sys

import pytest
from sqlmodel import col, select

from tickets.db.tables import Step
from tickets.language import amounts, intents, order_ids
from tickets.operators import ticket_actions

LOG = "GET /cart took 17 ms\n" * 250


@pytest.fixture
def scans(rig, monkeypatch):
    """The length of each text that is searched, and whether a write transaction was open."""
    seen = []

    def watch(owner, name, at):
        real = getattr(owner, name)

        def watched(*arguments):
            frame, writing = sys._getframe(), False
            while frame := frame.f_back:
                writing |= frame.f_code.co_name == "fenced"
            seen.append((len(arguments[at]), writing))
            return real(*arguments)

        monkeypatch.setattr(owner, name, watched)

    watch(amounts, "_locate", 0)
    watch(order_ids, "normalised", 1)
    watch(intents, "find_intent", 0)
    return seen


def briefing(rig):
    return rig.select(select(Step).filter_by(kind="start").order_by(col(Step.id)))[-1].data


def test_a_short_message_scans_no_earlier_one_and_nothing_under_the_lock(rig, scans, monkeypatch):
    monkeypatch.setattr("tickets.agent.prompt.conditional_refund._MESSAGES_READ", 2)
    ticket = rig.run("Noted.", subject="About A1002", body="I paid $12.50 for A1001.")
    for _ in range(4):
        rig.say(ticket, LOG, "Noted.")
    assert [length for length, writing in scans if writing] == []
    scans.clear()
    rig.say(ticket, "And #W123, at $7?", "Noted.")
    assert 0 < sum(length for length, _ in scans) < len(LOG) / 10
    assert briefing(rig)["named_orders"] == ["A1002", "A1001", "#W123"]
    assert briefing(rig)["named_sums"] == ["7", "12.50"]


def test_a_log_full_of_numbers_is_not_carried_whole_and_pushes_nothing_out(rig):
    ticket = rig.run("Noted.", body="Order A1001 cost $12.50.")
    log = "\n".join(f"E{n} ${n}" for n in range(1000, 2000))
    rig.say(ticket, f"See A1002:\n{log}\nand #W123.", "Noted.")
    orders, named_sums = briefing(rig)["named_orders"], briefing(rig)["named_sums"]
    assert (orders[:2], orders[-1], named_sums[0]) == (["A1001", "A1002"], "#W123", "12.50")
    assert (len(orders), len(named_sums)) == (101, 101)


def test_what_was_named_before_an_upgrade_is_found_again(rig):
    ticket = rig.run("Noted.", body="Order A1001 cost $12.50.")
    with rig.desk.db.write() as session:
        start = session.exec(select(Step).filter_by(kind="start")).one()
        start.data = {key: value for key, value in start.data.items() if key != "mentions"}
    rig.say(ticket, "Well?", "Noted.")
    assert (briefing(rig)["named_orders"], briefing(rig)["named_sums"]) == (["A1001"], ["12.50"])


def test_a_sum_in_an_operators_instruction_lasts_only_as_long_as_that(rig):
    ticket = rig.run(body="I want to speak to a person.")
    ticket_actions.release(rig.desk, ticket.id, "Offer $15.", by="ana")
    rig.resume(ticket, "Noted.")
    assert briefing(rig)["named_sums"] == ["15"]
    rig.say(ticket, "Well?", "Noted.")
    assert briefing(rig)["named_sums"] == []
