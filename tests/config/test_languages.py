"""A shop adds or changes a language pack with a file."""

import pytest

from testbed.model import call
from tests.rig import outcome, replies
from tickets.domain.errors import InputError

SWEDISH = """
locale: sv
messages:
  confirm_refund: Ska vi betala tillbaka {amount} för {order}? Svara ja eller nej.
yes: [javisst, "{det |}går bra"]
no: [nej]
condition: [om]
person: [prata med en människa]
urgent_topics:
  recall: [återkall*]
"""


def add(rig, name, text):
    folder = rig.folder / "agents_config" / "languages"
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(text, encoding="utf-8-sig")
    rig.configure({"tools": [{"name": "refund_order", "approval": "customer"}]})


@pytest.mark.parametrize("name", ["sv.yaml", "SV.yml"])
def test_a_new_pack_is_used_and_what_it_lacks_comes_in_the_shops_language(rig, name):
    add(rig, name, SWEDISH)
    refund = call("refund_order", order_id="A1001", reason="x")
    ticket = rig.run(refund, body="Min lampa var trasig när den kom.")
    assert replies(ticket)[0].startswith("Ska vi betala tillbaka 100,00\xa0US$ för A1001?")
    assert "This reply is automatic" in replies(ticket)[0]
    rig.say(ticket, "Det går bra!", call("escalate", reason="x"))
    assert rig.paid() == ["100.00"]
    assert outcome(rig.run(body="Jag vill prata med en människa")) == "customer_request"
    assert outcome(rig.run(body="Är lampan återkallad?")) == "urgent"


def test_a_file_changes_only_what_it_gives_and_messages_in_the_config_come_first(rig):
    rig.configure(messages={"de": {"signature": "Ihr Laden"}})
    add(rig, "de.yaml", "messages: {handover: Wir melden uns., signature: Nicht dies}\nyes: [jau]")
    ticket = rig.run(body="Ich möchte mit einem Menschen sprechen")
    assert replies(ticket) == ["Wir melden uns.\n\nIhr Laden"]
    assert rig.desk.config.packs["de"].yes == ("jau",)


def test_a_regional_language_is_used_for_all_who_write_it(rig):
    rig.configure(language="pt-PT", messages={"pt-PT": {"handover": "Um colega irá responder."}})
    [reply] = replies(rig.run(body="Quero falar com um atendente"))
    assert reply.startswith("Um colega irá responder.\n\nEsta resposta é automática.")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("swedish.yaml", "yes: [ja]", "name it after a language's code"),
        (
            "sv.yaml",
            "yes: [ja]\nthank: [tack]",
            "sv.yaml:2: thank: unknown key. Did you mean thanks?",
        ),
        ("sv.yaml", "yes: ja", "should be a list"),
        ("sv.yaml", "locale: xx_YY", "is not a locale"),
        ("sv.yaml", "messages:\n  confirm_refund: Ja eller nej?", "must show {amount}"),
        ("sv.yaml", f"yes: ['{'{a|b}' * 40}']", "stands for over 1000 phrases"),
    ],
)
def test_a_mistake_in_a_pack_is_named(rig, name, text, cause):
    with pytest.raises(InputError) as error:
        add(rig, name, text)
    assert cause in str(error.value)


def test_check_says_where_a_shops_own_wording_is_missing(rig, deskhand):
    rig.configure(messages={"en": {"refund_awaiting_return": "Send it to 1 Dock Road."}})
    printed = deskhand("check")
    assert "refund_awaiting_return is reworded in en" in printed.out + printed.err


def test_check_warns_of_no_model_reader_and_of_a_small_one(rig, deskhand):
    assert "wait as drafts" in " ".join("".join(deskhand("check")).split())
    rig.configure(reader={"model": "default"}, models={"default": {"small_model": True}})
    printed = " ".join("".join(deskhand("check")).split())
    assert ("wait as drafts" in printed, "Use draft mode" in printed) == (False, True)
