"""What counts in the figures, and what the playground stays out of."""

from testbed.model import call
from tests.web.console.conftest import Visitor, words
from tickets import intake
from tickets.domain.tickets import Arrival
from tickets.operators import ticket_actions
from tickets.queries import gaps, lists
from tickets.queries.overview import overview


def test_the_automatic_rate_is_of_requests_that_needed_nobody(each_rig):
    rig = each_rig
    rig.use_file_shop()
    answered = rig.run("Hello.")
    to_pay = rig.run(call("refund_order", order_id="A1001", reason="x"), "Approved.")
    thanks = rig.run(body="Thanks!")
    with rig.desk.db.write() as session:
        mail = Arrival(body="Out of office", ignored_for="It is an automatic reply.")
        intake.start(session, rig.desk, intake.open_ticket(session, rig.desk, mail, "test"), mail)
    assert (to_pay.status, thanks.status) == ("resolved", "resolved")
    ana, whole = Visitor(rig, "ana"), overview(rig.desk, 1).whole
    assert ana.listed("figure=automatic") == [answered.id]
    assert (whole.created, whole.requests, whole.automatic) == (4, 2, 1)
    assert "Resolved automatically 50%" in words(ana.get("/overview"))


def test_a_model_with_no_price_is_not_shown_as_free(rig):
    rig.run("Hello.")
    ana = Visitor(rig, "ana")
    assert "Model cost per resolved ticket –" in words(ana.get("/overview"))
    rig.configure(models={"default": {"input_price": 0, "output_price": 0}})
    assert "Model cost per resolved ticket 0.0000 USD" in words(Visitor(rig, "bo").get("/overview"))


def test_a_draft_that_an_operator_passed_over_counts_as_discarded(rig):
    rig.configure({"mode": "draft"})
    rig.decide(rig.run("Good."))
    ticket_actions.reply(rig.desk, rig.run("Bad.").id, "My own words.", by="ana")
    rig.say(rig.run("Overtaken."), "One more thing", "Still waiting.")
    drafts = overview(rig.desk, 1).drafts["support"]
    assert dict(drafts) == {"unedited": 1, "edited": 0, "discarded": 1}


def test_the_playgrounds_questions_are_no_knowledge_gaps(rig):
    rig.configure({"tools": ["search_docs"]})
    rig.run(call("search_docs", query="gate codes"), "I do not know.")
    Visitor(rig, "ana").play("Hello?", call("search_docs", query="unicorns"), "I do not know.")
    assert [gap.question for gap in gaps.still_open(rig.desk, rig.services.knowledge)] == [
        "gate codes"
    ]


def test_the_playgrounds_audit_rows_are_marked(rig):
    ana = Visitor(rig, "ana", "admin")
    for ticket in (rig.run("Hello."), ana.play("Hello?", "Hello.")):
        ana.act(ticket, "note", note="x")
    rows = lists.audit(rig.desk, limit=4, cursor=None).model_dump()["items"]
    assert [(row["action"], row["playground"]) for row in rows] == [
        ("note", True),
        ("note", False),
        ("playground", True),
        ("sign_in", False),
    ]
    assert words(ana.get("/audit")).count("In the playground") == 2


def test_the_playground_does_not_offer_to_hide_a_real_customers_history(rig):
    rig.configure({"memory": {"profile": True}})
    rig.run("Hello.")
    ana = Visitor(rig, "ana")
    shown = words(ana.get(f"/tickets/{ana.play('Hello?', 'Hello.').id}"))
    assert "What the agent remembers" in shown and "Hide these" not in shown
    assert "The router does not learn from the playground." in shown
