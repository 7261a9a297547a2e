"""A chat that is typed line by line gets one answer."""

from datetime import timedelta

import pytest
from sqlmodel import select, update

from testbed.model import call
from tests.rig import replies
from tickets import intake
from tickets.db.tables import Ticket
from tickets.domain.clock import now


@pytest.fixture(autouse=True)
def defaults(rig):
    rig.configure(worker={"burst_seconds": 1})


def waits(rig, ticket_id):
    [due] = rig.select(select(Ticket.due_at).filter_by(id=ticket_id))
    return round((due - now()).total_seconds() / 3) * 3  # A slow machine loses a moment.


def let_pass(rig, seconds):
    with rig.desk.db.write() as session:
        for id, due in session.exec(select(Ticket.id, Ticket.due_at)).all():
            earlier = due and due - timedelta(seconds=seconds)
            session.exec(update(Ticket).filter_by(id=id).values(due_at=earlier))
    rig.work()


@pytest.mark.parametrize(
    "lines",
    [
        ["hi", "my lamp came broken", "order A1001", "can you help"],
        ["Hello.", "My lamp came broken.", "It is order A1001.", "Can you help?"],
        ["我买的台灯", "到了就是坏的", "订单 A1001", "怎么办"],
    ],
)
def test_four_lines_a_few_seconds_apart_get_one_answer(rig, lines):
    ticket_id = rig.submit(lines[0])
    for line in lines[1:]:
        let_pass(rig, 3)
        intake.add_message(rig.desk, ticket_id, line, source="test")
    rig.script(call("escalate", reason="x"))
    let_pass(rig, 6)
    assert len(replies(rig.ticket(ticket_id))) == 1
    assert all(line in str(rig.asked) for line in lines)


@pytest.mark.parametrize(
    ("fields", "seconds"),
    [
        ({"body": "Bonjour !"}, 18),
        ({"body": "my lamp came broken"}, 6),
        ({"body": "My lamp came broken."}, 0),
        ({"body": "my lamp came broken", "subject": "Lamp"}, 0),
        ({"body": "my lamp came broken\nplease help"}, 0),
        ({"body": "the kettle caught fire"}, 0),
        ({"body": "agent please"}, 0),
    ],
)
def test_only_what_looks_unfinished_waits(rig, fields, seconds):
    assert waits(rig, rig.submit(**fields)) == seconds


def test_any_short_line_of_a_helpdesks_chat_waits(rig):
    ticket_id = rig.submit("My lamp came broken.")
    with rig.desk.db.write() as session:
        session.exec(update(Ticket).values(helpdesk="chat", status="resolved"))
    intake.add_message(rig.desk, ticket_id, "And so did the mug.", source="test")
    assert waits(rig, ticket_id) == 6


def test_a_line_that_comes_during_a_run_waits_too(rig):
    ticket_id = rig.submit("My lamp came broken.")

    def write_meanwhile(_):
        intake.add_message(rig.desk, ticket_id, "It is order A1001.", source="test")
        return "Sorry."

    ticket = rig.resume(rig.ticket(ticket_id), write_meanwhile)
    assert (replies(ticket), waits(rig, ticket_id)) == ([], 6)
