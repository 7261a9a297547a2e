"""A worker keeps a copy of its ticket, and commits its steps in batches."""

import pytest
from sqlalchemy import event
from sqlmodel import select, update

from testbed.model import Turn, call
from tests.rig import MEI, ledger, replies
from tickets import intake
from tickets.agent.work import work_ticket
from tickets.db.tables import Step, Ticket
from tickets.domain.errors import Refusal
from tickets.domain.steps import Note
from tickets.domain.tickets import Customer, NewTicket
from tickets.operators import ticket_actions
from tickets.queries import lists
from tickets.state import journal, lease, lifecycle

LOOK_UP = call("query_order", order_id="A1001")
REFUND = call("refund_order", order_id="A1001", reason="broken")


def taken(rig, ticket_id):
    return rig.loop.run(lease.take(rig.desk, ticket_id, lambda *_: None))[0]


def note(text):
    return lambda session, ticket: journal.record(session, ticket, Note(name="x", body=text))


def notes(rig, ticket_id):
    return [step.data["body"] for step in rig.steps(rig.ticket(ticket_id), "note")]


@pytest.mark.parametrize("database_kind", ["postgresql"], indirect=True)
def test_a_refund_costs_26_statements_and_7_commits(each_rig):
    rig, statements, commits = each_rig, [], []
    rig.configure({"memory": {"profile": True}})
    # A worker's first ticket also asks after its circuit breakers.
    other = {"order_id": "B2001"}
    warm_up = (call("query_order", **other), call("refund_order", reason="x", **other), "Sorry.")
    rig.run(*warm_up, body="Refund B2001", email="sam@example.com")
    rig.script(LOOK_UP, REFUND, "I am sorry about the lamp.")
    event.listen(rig.desk.db.engine, "before_cursor_execute", lambda *a: statements.append(a[2]))
    event.listen(rig.desk.db.engine, "commit", commits.append)
    new = NewTicket(body="Refund A1001", customer=Customer(email=MEI), external_id="1")
    ticket = lists.submitted(rig.desk, intake.submit(rig.desk, new, source="test"))
    rig.loop.run(work_ticket(rig.services, ticket.id))
    assert (len(statements), len(commits)) == (26, 7), "\n".join(s[:90] for s in statements)
    assert ledger(rig.ticket(ticket.id)) == [("100.00", "paid")]


def test_all_steps_so_far_are_stored_before_a_model_call_or_a_payment_leaves(rig):
    stored = []

    def noting(result):
        positions = rig.select(select(Step.position).order_by(Step.id))
        stored.append([position for position in positions if position])
        return result

    def fault(request, carry_out):
        return noting(carry_out()) if request.method == "POST" else carry_out()

    rig.shop.fault = fault
    rig.run(*(lambda _, turn=turn: noting(turn) for turn in (LOOK_UP, REFUND, Turn("Sorry."))))
    assert stored == [
        ["0"],
        ["0", "1", "1.1"],
        ["0", "1", "1.1", "2"],
        ["0", "1", "1.1", "2", "2.1"],
    ]


@pytest.mark.parametrize("how", ["locked", "in bulk"])
def test_a_write_starts_again_on_what_somebody_else_has_changed(each_rig, how):
    rig = each_rig
    held = taken(rig, ticket_id := rig.submit())
    held.defer(note("deferred"))
    with rig.desk.db.write() as session:
        if how == "locked":
            lifecycle.locked(session, ticket_id).subject = "Changed"
        else:
            session.exec(update(Ticket).values(subject="Changed"))
    assert rig.loop.run(held.write(lambda _, ticket: ticket.subject)) == "Changed"
    assert notes(rig, ticket_id) == ["deferred"]


def test_deferred_steps_outlive_a_write_that_is_refused_but_not_a_lost_lease(each_rig):
    rig = each_rig
    held = taken(rig, ticket_id := rig.submit())

    def refuse(_, ticket):
        ticket.subject = "Never stored"
        raise Refusal("no")

    held.defer(note("first"))
    with pytest.raises(Refusal):
        rig.loop.run(held.write(refuse))
    rig.loop.run(held.flush())
    ticket_actions.claim(rig.desk, ticket_id, by="ana")
    held.defer(note("second"))
    with pytest.raises(lease.LeaseLost):
        rig.loop.run(held.flush())
    assert (notes(rig, ticket_id), rig.ticket(ticket_id).subject) == (["first"], None)


def test_an_operator_who_reads_a_running_ticket_still_sees_it_as_new_when_it_needs_them(each_rig):
    rig = each_rig
    rig.configure(refunds={"auto_approve_up_to": 0})

    def read_meanwhile(_):
        ticket_actions.mark_read(rig.desk, ticket_id)
        return REFUND

    ticket = rig.resume(rig.ticket(ticket_id := rig.submit()), read_meanwhile)
    assert (ticket.status, ticket.unread, len(ticket.approvals)) == ("needs_approval", True, 1)
    assert len(replies(ticket)) == 1
