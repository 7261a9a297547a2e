"""A person takes a conversation in the helpdesk, or hands it back there."""

import pytest
from sqlmodel import update

from testbed.model import call
from tests.helpdesk_rig import only
from tests.helpdesk_sync.test_crossings import ESCALATE, REFUND
from tests.integrations.helpdesks.test_contract import ASK, HANDOVER
from tests.rig import outcome
from tickets.db.tables import Ticket
from tickets.domain.clock import after
from tickets.operators import ticket_actions

CHATWOOT = ("chatwoot", "chatwoot-bot")
ASSIGNING = ("zendesk", *CHATWOOT)


@only(*CHATWOOT)
@pytest.mark.parametrize("heard", ["in_turn", "together", "only_the_message"])
def test_pending_hands_an_answered_conversation_back(joined, heard):
    remote, conversation = joined.remote, joined.start(ESCALATE)
    remote.staff_replies(conversation, "That is sorted out.")
    if heard != "together":
        joined.settle()
    remote.set_status(conversation, "pending")
    if heard == "in_turn":
        joined.settle()
    elif heard == "only_the_message":
        remote.webhooks()
    remote.customer_writes("And where is the lamp?", conversation)
    joined.settle("On its way.")
    assert joined.said(conversation) == [HANDOVER, "On its way."]
    actions = [(s.name, s.data["by"]) for s in joined.rig.steps(joined.ticket, "operator")]
    assert actions[-1] == ("release", "staff in main")


@only(*CHATWOOT)
def test_pending_has_the_agent_answer_what_waits_though_it_stays_assigned(joined):
    joined.remote.auto_assigns = True
    conversation = joined.start(ESCALATE)
    joined.remote.staff_assigns(conversation, 3)
    joined.remote.set_status(conversation, "pending")
    joined.settle(REFUND, "Done.")
    assert (joined.ticket.status, joined.rig.paid()) == ("resolved", ["100.00"])


@only(*CHATWOOT)
def test_pending_hands_back_a_conversation_that_never_had_a_ticket(joined):
    remote, conversation = joined.remote, joined.remote.customer_writes("Where is my order?")
    remote.set_status(conversation, "open")
    remote.staff_replies(conversation, "It has shipped.")
    joined.settle()
    remote.set_status(conversation, "pending")
    joined.settle()
    remote.customer_writes("And where is the lamp?", conversation)
    joined.settle("On its way.")
    assert joined.said(conversation) == ["On its way."]


@pytest.mark.parametrize(
    ("joined", "lost"),
    [("chatwoot", 0), ("chatwoot", 3), ("chatwoot-bot", 0), ("chatwoot-bot", 2)],
    indirect=["joined"],
)
def test_chatwoots_own_return_to_pending_hands_nothing_back(joined, lost):
    remote, conversation = joined.remote, joined.start(ESCALATE)
    remote.staff_replies(conversation, "No refund is due.")
    joined.settle()
    remote.staff_solves(conversation)
    remote.customer_writes("Refund A1001 all the same.", conversation)
    joined.deliver(remote.webhooks()[lost:])
    joined.settle()
    assert (outcome(joined.ticket), remote.state(conversation)) == ("agent_request", "open")


@only(*CHATWOOT)
def test_a_message_that_crossed_our_hand_over_hands_nothing_back(joined):
    conversation = joined.remote.customer_writes("My lamp hums.")
    joined.hear()
    joined.rig.resume(joined.ticket, ESCALATE)
    joined.remote.customer_writes("It smokes too.", conversation)
    crossing = joined.remote.webhooks()
    joined.sync()
    joined.deliver(crossing)
    joined.sync()
    joined.settle()
    assert outcome(joined.ticket) == "agent_request"


@only(*CHATWOOT)
def test_our_own_pending_hands_nothing_back(joined):
    remote, conversation = joined.remote, joined.start(ESCALATE)
    ticket_actions.release(joined.rig.desk, joined.ticket.id, by="ana")
    joined.rig.resume(joined.ticket, ASK)
    joined.sync()
    remote.staff_replies(conversation, "I will do this myself.")
    remote.customer_writes("Refund A1001.", conversation)
    joined.settle()
    assert outcome(joined.ticket) == "operator"


@only(*CHATWOOT)
@pytest.mark.parametrize("kept_by", ["a_claim", "a_later_answer"])
def test_pending_does_not_overrule_somebody_who_has_the_ticket(joined, kept_by):
    remote, conversation = joined.remote, joined.start(ESCALATE)
    remote.set_status(conversation, "pending")
    if kept_by == "a_claim":
        ticket_actions.claim(joined.rig.desk, joined.ticket.id, by="ana")
    else:
        remote.staff_replies(conversation, "On second thoughts I will do it.")
    remote.customer_writes("Refund A1001.", conversation)
    joined.settle()
    assert outcome(joined.ticket) == "agent_request"


@only(*ASSIGNING)
@pytest.mark.parametrize("heard_first", [True, False])
def test_an_assignment_stops_the_agent_until_a_hand_back(joined, heard_first):
    remote, conversation = joined.remote, joined.remote.customer_writes("Refund A1001, please.")
    if heard_first:
        joined.hear()
    remote.staff_assigns(conversation)
    joined.settle()
    assert (outcome(joined.ticket), joined.said(conversation)) == ("operator", [])
    ticket_actions.release(joined.rig.desk, joined.ticket.id, by="ana")
    joined.settle(ASK)
    remote.customer_writes("It is A1001.", conversation)
    joined.settle(REFUND, "Done.")
    assert (joined.ticket.status, joined.rig.paid()) == ("resolved", ["100.00"])


@only(*ASSIGNING)
def test_an_assignment_by_a_rule_takes_nothing_but_a_persons_after_it_does(joined):
    remote, conversation = joined.remote, joined.remote.customer_writes("Help me with it.")
    remote.rule_assigns(conversation)
    joined.settle(ASK)
    assert joined.said(conversation) == ["Which order is it?"]
    remote.staff_assigns(conversation, 1 if joined.kind == "zendesk" else 3)
    joined.settle()
    assert outcome(joined.ticket) == "operator"


@only(*ASSIGNING)
@pytest.mark.parametrize("solved_by", ["deskhand", "staff"])
def test_the_assignment_of_a_solved_conversation_takes_nothing(joined, solved_by):
    remote, conversation = joined.remote, joined.start("Hello." if solved_by == "deskhand" else ASK)
    if solved_by == "staff":
        remote.staff_assigns(conversation)
        remote.staff_solves(conversation)
        joined.settle()
    remote.customer_writes("And where is the lamp?", conversation)
    joined.settle("On its way.")
    assert joined.said(conversation)[-1] == "On its way."


@only(*CHATWOOT)
def test_the_assignment_that_follows_our_opening_leaves_a_draft_waiting(joined):
    joined.configure({"mode": "draft"})
    joined.remote.auto_assigns = True
    joined.start("It ships today.")
    assert joined.ticket.approvals[0].status == "pending"


@only(*CHATWOOT)
def test_an_assignment_to_the_bot_takes_nothing(joined):
    conversation = joined.start(call("ask_customer", question="Which?"))
    joined.remote.staff_assigns(conversation, 1)
    joined.settle()
    assert joined.ticket.status == "waiting"


@only(*ASSIGNING)
def test_an_assignment_leaves_an_approval_pending_and_approving_lets_the_agent_go_on(joined):
    joined.configure(refunds={"auto_approve_up_to": 0})
    conversation = joined.start(REFUND)
    joined.remote.staff_assigns(conversation)
    joined.settle()
    assert [step.name for step in joined.rig.steps(joined.ticket, "operator")] == ["claim"]
    joined.remote.customer_writes("Any news?", conversation)
    joined.settle()
    assert (joined.ticket.status, len(joined.said(conversation))) == ("needs_approval", 1)
    joined.rig.script("Sorry.", "It is done.")
    ticket_actions.decide(joined.rig.desk, joined.ticket.approvals[0].id, approve=True, by="ana")
    joined.settle()
    assert (joined.said(conversation)[1], joined.rig.paid()) == ("Sorry.", ["100.00"])


@only("zendesk", "chatwoot", "webhook")
@pytest.mark.parametrize("way_back", ["hand back", "silence"])
def test_an_approval_that_an_answer_voids_is_noted_and_comes_back(joined, way_back):
    joined.configure(refunds={"auto_approve_up_to": 0})
    rig, conversation = joined.rig, joined.start(REFUND)
    joined.remote.staff_replies(conversation, "I am approving your refund now.")
    joined.settle()
    assert "withdrawn the approval for a refund of 100.00" in joined.remote.notes(conversation)[-1]
    if way_back == "hand back":
        ticket_actions.release(rig.desk, joined.ticket.id, by="ana")
    else:
        with rig.desk.db.write() as session:
            session.exec(update(Ticket).values(timer_at=after(-1)))
        rig.sweep()
    rig.decide(joined.ticket, "Sorry.")
    assert rig.paid() == ["100.00"]
