"""An operator has a message or their own reply translated, and the original stays."""

import pytest

from testbed.web import Reply
from tests.web.console.conftest import Visitor, fields, words

GERMAN = "Ich möchte mit einem Menschen sprechen. Meine Lampe ist kaputt."
ENGLISH = "I would like to speak to a person. <b>My lamp</b> is broken."


@pytest.fixture
def ticket(rig):
    return rig.run(body=GERMAN)


def test_a_message_is_translated_once_for_everybody(rig, ticket):
    ana, page = Visitor(rig, "ana"), f"/tickets/{ticket.id}"
    rig.script(ENGLISH)
    assert ana.post(f"{page}/translate", data=fields(ana.get(page), "translate")).status_code == 303
    shown = Visitor(rig, "bo", "viewer").get(page)
    assert (GERMAN in words(shown), ENGLISH in words(shown), "<b>My" in shown.text) == (
        True,
        True,
        False,
    )
    assert "into English" in rig.asked[0]["messages"][0]["content"]
    [step] = rig.steps(ticket, "translation")
    assert (step.data["by"], step.input_tokens, rig.ticket(ticket.id).revision) == (
        "ana",
        100,
        ticket.revision,
    )


def test_a_reply_is_translated_for_review_and_sent_with_its_original(rig, ticket):
    ana = Visitor(rig, "ana")
    rig.script("Eine neue Lampe kommt.")
    page = ana.act(ticket, "translate-reply", body="A new lamp is coming.")
    assert ">Eine neue Lampe kommt.</textarea>" in page.text
    assert "into German" in rig.asked[0]["messages"][0]["content"]
    assert len(rig.ticket(ticket.id).messages) == len(ticket.messages)
    ana.post(
        f"/tickets/{ticket.id}/reply",
        data=fields(page, "reply") | {"body": "Eine neue Lampe kommt."},
    )
    sent = rig.ticket(ticket.id).messages[-1]
    assert (sent.body, sent.original) == ("Eine neue Lampe kommt.", "A new lamp is coming.")


def test_a_failure_says_why_and_keeps_what_was_typed(rig, ticket):
    rig.script(Reply(503, {}))
    page = Visitor(rig, "ana").act(ticket, "translate-reply", body="A new lamp is coming.")
    assert (page.status_code, "could not be translated" in words(page)) == (502, True)
    assert ">A new lamp is coming.</textarea>" in page.text


def test_it_is_offered_only_where_it_can_be_done(rig, ticket):
    ana, viewer, other = Visitor(rig, "ana"), Visitor(rig, "bo", "viewer"), rig.run("Noted.")
    assert "Translate into" not in words(ana.get(f"/tickets/{other.id}"))
    assert "Translate into" not in words(viewer.get(f"/tickets/{ticket.id}"))
    assert viewer.act(ticket, "translate", message_id=ticket.messages[0].id).status_code == 403
    assert ana.act(ticket, "translate", message_id=other.messages[0].id).status_code == 404
    rig.configure(models={"default": {"api": "rules"}})
    assert "Translate into" not in words(Visitor(rig, "cy").get(f"/tickets/{ticket.id}"))


def test_in_a_browser_the_translation_takes_the_drafts_place_and_outlives_a_reload(
    rig, ticket, sign_in
):
    page = sign_in("ana")
    page.goto(f"/tickets/{ticket.id}")
    rig.script(ENGLISH, "Eine neue Lampe kommt.")
    box = page.get_by_role("textbox", name="Reply")
    box.fill("A new lamp is coming.")
    page.get_by_role("button", name="Translate into English").first.click()
    page.get_by_text("is broken").wait_for()
    page.get_by_role("button", name="Translate into German").click()
    page.get_by_text("Translated by a model from: A new lamp is coming.").wait_for()
    page.wait_for_load_state()
    assert box.input_value() == "Eine neue Lampe kommt."
    page.reload()
    assert box.input_value() == "Eine neue Lampe kommt."
