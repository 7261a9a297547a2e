"""Events that cross, come late or come out of order."""

import pytest
from sqlmodel import update

from testbed.helpdesks import chatwoot
from testbed.model import call
from testbed.web import Reply
from tests.helpdesk_rig import only
from tests.rig import outcome
from tickets.db.tables import Connection, Conversation, Outgoing
from tickets.domain.clock import after
from tickets.operators import ticket_actions

REFUND = call("refund_order", order_id="A1001", reason="bent")
ESCALATE = call("escalate", reason="Odd.")


def change(joined, table, **values):
    with joined.rig.desk.db.write() as session:
        session.exec(update(table).values(**values))


@only("chatwoot")
def test_the_proof_of_one_address_is_not_lent_to_the_next(joined, monkeypatch):
    def contact(conversation):
        return {"id": 101, "email": conversation.email, "identifier": "sam@example.com"}

    monkeypatch.setattr(chatwoot.Conversation, "contact", property(contact))
    conversation = joined.remote.customer_writes("Refund A1001", email="sam@example.com")
    joined.deliver()
    joined.remote.conversations[conversation].email = "mei@example.com"
    joined.settle(REFUND)
    assert (joined.ticket.customer.verified, joined.rig.paid()) == (False, [])


@only("zendesk")
def test_a_doubtful_message_in_the_history_lowers_the_trust(joined):
    conversation = joined.remote.customer_writes("Refund A1001", flags=(2,), at=after(-600))
    joined.remote.customer_writes("Any news on this matter?", conversation)
    joined.settle(REFUND)
    assert (joined.ticket.status, joined.rig.paid()) == ("needs_approval", [])


@only("zendesk")
def test_a_conversation_whose_history_has_a_persons_reply_becomes_a_ticket(joined):
    conversation = joined.remote.customer_writes("Where is it?", at=after(-600))
    joined.remote.staff_replies(conversation, "I will look.")
    joined.remote.customer_writes("Any news on this matter?", conversation)
    joined.hear()
    assert [m.author for m in joined.ticket.messages] == ["customer", "operator", "customer"]


@only("email", "webhook")
@pytest.mark.parametrize("when", ["before_it_is_sent", "late", "in_turn"])
def test_a_yes_counts_only_after_its_question(joined, when):
    joined.configure({"tools": [{"name": "refund_order", "approval": "customer"}]})
    conversation = joined.remote.customer_writes("Can I get a refund on A1001?")
    joined.hear()
    joined.rig.resume(joined.ticket, REFUND)
    if when != "before_it_is_sent":
        joined.sync()
    if when == "late":
        change(joined, Outgoing, sent_at=after(5))
    joined.remote.customer_writes("Yes please", conversation)
    joined.settle("Done." if when == "in_turn" else REFUND)
    assert joined.rig.paid() == ["100.00"] * (when == "in_turn")


@only("zendesk", "chatwoot")
def test_what_a_person_solved_is_not_revived_by_thanks(joined):
    conversation = joined.remote.customer_writes("Refund A1001 please")
    joined.remote.staff_solves(conversation)
    joined.hear()
    joined.remote.customer_writes("Thanks!", conversation)
    joined.settle()
    assert joined.tickets == []


@only("zendesk", "chatwoot")
def test_a_persons_solve_counts_after_one_of_ours(joined):
    conversation = joined.start("Hello.")
    change(joined, Conversation, solved_at=after(-600))
    joined.remote.customer_writes("Refund A1001 please", conversation)
    joined.remote.staff_solves(conversation)
    joined.settle()
    assert (joined.ticket.status, joined.ticket.messages[-1].author) == ("resolved", "customer")


@only("webhook", "chatwoot-bot")
def test_a_solve_counts_though_it_arrives_before_the_message(joined):
    conversation = joined.remote.customer_writes("Refund A1001 please")
    late = joined.remote.webhooks()
    joined.remote.staff_solves(conversation)
    joined.hear()
    joined.deliver(late)
    joined.settle()
    assert joined.tickets == []


@only("webhook", "chatwoot-bot")
@pytest.mark.parametrize(("then", "status"), [("solve", "resolved"), ("write", "escalated")])
def test_a_late_answer_undoes_nothing_that_followed_it(joined, then, status):
    remote, conversation = joined.remote, joined.start(ESCALATE)
    remote.staff_replies(conversation, "Which one?")
    late = remote.webhooks()
    joined.sync()
    if then == "solve":
        remote.staff_solves(conversation)
    else:
        remote.customer_writes("The lamp, of course.", conversation)
    joined.settle()
    joined.deliver(late)
    joined.settle()
    assert (joined.ticket.status, joined.ticket.messages[-1].body) == (status, "Which one?")


@only("zendesk")
def test_a_solve_withholds_a_promise_that_had_not_left(joined):
    conversation = joined.remote.customer_writes("Help me with it")
    joined.hear()
    joined.rig.resume(joined.ticket, ESCALATE)
    joined.remote.staff_solves(conversation)
    joined.settle()
    assert (joined.said(conversation), joined.remote.state(conversation)) == ([], "solved")


@only("chatwoot")
def test_a_status_that_fails_once_is_not_taken_for_a_persons_doing(joined, monkeypatch):
    conversation = joined.start(ESCALATE)
    ticket_actions.resolve(joined.rig.desk, joined.ticket.id, by="ana")
    answer, faults = joined.remote.answer, [Reply(502, {})]
    monkeypatch.setattr(
        joined.remote,
        "answer",
        lambda r: faults.pop() if faults and "toggle" in r.path else answer(r),
    )
    joined.settle()
    assert (faults, joined.ticket.status) == ([], "resolved")
    assert joined.remote.state(conversation) == "solved"


@only("webhook")
def test_a_persons_answer_stops_the_agent_during_a_rate_limit(joined):
    conversation = joined.remote.customer_writes("Refund A1001")
    joined.hear()
    change(joined, Connection, paused_until=after(60))
    joined.remote.staff_replies(conversation, "No refund: I am sending a new one.")
    joined.settle()
    assert joined.ticket.status == "waiting"


@only("email")
def test_a_receipt_that_mail_cannot_take_as_a_note_raises_an_alert(joined):
    conversation = joined.remote.customer_writes("Refund A1001")
    joined.hear()
    joined.rig.resume(joined.ticket, REFUND, "Sorry.")
    joined.remote.staff_replies(conversation, "I will refund you tomorrow.")
    joined.settle()
    assert ("has a note for you" in joined.rig.alerts()[-1], joined.ticket.unread) == (True, True)


@only("zendesk")
def test_a_message_right_after_a_persons_answer_raises_an_alert(joined):
    conversation = joined.start(call("ask_customer", question="Which?"))
    joined.remote.staff_replies(conversation, "Which one?")
    joined.remote.customer_writes("The lamp, of course.", conversation)
    joined.settle()
    assert (outcome(joined.ticket), len(joined.rig.alerts())) == ("operator", 1)
