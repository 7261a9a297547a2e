"""With no language model, a customer can confirm, thank, ask for a person and read a receipt."""

from datetime import datetime
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest

from testbed.model import call
from tests.rig import outcome, replies
from tickets.config.languages import slots
from tickets.language import formats, phrases, short_answers
from tickets.language.detection import detect, has_grammar
from tickets.language.packs import shipped
from tickets.language.short_answers import Question

# A request, yes, no, thanks, a request for a person, an urgent message, and part of the receipt.
SAID = {
    "en": "My lamp arrived broken.|Yes|No|Thanks!|"
    "I want to talk to a human|The kettle caught fire|100.00 USD",
    "zh": "我的台灯坏了。|是|否|谢谢！|转人工|水壶起火了|已退款 100.00 USD",
    "de": "Meine Lampe ist kaputt angekommen.|Ja, bitte|Nein, danke|Danke schön!|"
    "Ich möchte mit einem Menschen sprechen|Der Wasserkocher hat Feuer gefangen|"
    "Erstattet: 100,00\xa0$",
    "es": "Mi lámpara llegó rota, quiero devolverla.|Sí|No, gracias|¡Muchas gracias!|"
    "Quiero hablar con una persona|Me quemé la mano con la tetera|Reembolsado: 100,00\xa0US$",
    "fr": "Ma lampe est arrivée cassée.|Oui, merci|Non merci|Merci beaucoup !|"
    "Je veux parler à un conseiller|La bouilloire a pris feu et ma fille s'est brûlé la main|"
    "Remboursé : 100,00\xa0$US",
    "it": "La mia lampada è arrivata rotta.|Sì, grazie|No|Grazie mille!|"
    "Vorrei parlare con un operatore|Il bollitore ha preso fuoco|Rimborsato: 100,00\xa0USD",
    "pt": "A minha luminária chegou quebrada.|Sim, por favor|Não|Muito obrigada!|"
    "Quero falar com um atendente|A chaleira pegou fogo|Reembolsado: US$\xa0100,00",
    "nl": "Mijn lamp is kapot aangekomen.|Ja, graag|Nee|Dank u wel!|"
    "Ik wil een medewerker spreken|De waterkoker vloog in brand|Terugbetaald: US$\xa0100,00",
    "ja": "ランプが壊れて届きました。|はい、お願いします|いいえ|ありがとうございます。|"
    "担当者と話したいです|ケトルでやけどをしました|$100.00 を返金いたしました",
}


def test_every_pack_has_every_message_with_the_same_slots():
    english = {name: slots(text) for name, text in shipped()["en"].messages.items()}
    assert sorted(shipped()) == sorted(SAID)
    for pack in shipped().values():
        assert {name: slots(text) for name, text in pack.messages.items()} == english


@pytest.mark.parametrize("language", SAID)
def test_a_customer_gets_through_by_words_alone(rig, language):
    request, yes, no, thanks, person, urgent, receipt = SAID[language].split("|")
    refund, end = call("refund_order", order_id="A1001", reason="x"), call("escalate", reason="x")
    rig.configure({"tools": [{"name": "refund_order", "approval": "customer"}]})
    ticket = rig.say(rig.run(refund, body=request), no, end)
    assert (ticket.language, ticket.approvals[0].status) == (language, "rejected")
    ticket = rig.say(rig.run(refund, body=request), thanks)
    assert (ticket.status, len(replies(ticket))) == ("waiting", 1)
    assert receipt in replies(rig.say(ticket, yes, end))[-1]
    rig.configure(models={"default": {"api": "rules"}})
    ticket = rig.run(body=person)
    assert outcome(ticket) == "customer_request"
    assert replies(ticket)[0].startswith(shipped()[language].messages["handover"])
    assert outcome(rig.run(body=urgent)) == "urgent"


@pytest.mark.parametrize("language", SAID)
def test_no_phrase_of_a_pack_is_a_yes_in_another_and_a_no_there(language):
    pack = shipped()[language]
    for wanted, listed in ((True, pack.yes), (False, pack.no)):
        for form in phrases.forms(listed):
            assert short_answers.consent(form, shipped(), Question()) is wanted, form


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Where is my order A1001?\n\n王小明", "en"),
        ("I still have not received the parcel that I ordered.\n王小明\n上海贸易公司", "en"),
        ("注文番号A1001の配送状況を確認したい", "ja"),
        ("iPhone 退款", "zh"),
        ("Ich habe Ihnen 39,00 € erstattet", "de"),
        ("주문을 취소하고 싶어요", "ko"),
        ("How much?", None),
        ("A1001 https://shop.example/de/bestellung", None),
        ("\ud83d\x00", None),
    ],
)
def test_the_language_is_told_or_left_open(text, language):
    assert detect(text) == language


@pytest.mark.parametrize(
    ("text", "expected", "checked"),
    [
        ("Dear Okafor,\nHere is what you have:\n- Dumbbell Set\nIt ships today.", "en", True),
        ("Your order is on its way. Betrag wurde erstattet.", "en", False),
        ("It is on its way to you now.", "de", True),
        ("OK.", "de", False),
        ("返金しました。", "zh", False),
        ("全額返金済", "ja", False),
    ],
)
def test_words_check_a_reply_only_if_all_of_it_has_a_grammar(text, expected, checked):
    assert has_grammar(text, expected) == checked


def test_the_shops_language_is_the_fallback_and_kanji_alone_stay_japanese(rig):
    rig.configure(language="de")
    end = call("escalate", reason="x")
    assert replies(rig.run(end, body="A1001"))[0].startswith("Ich habe")
    assert replies(rig.run(end, body="Gdzie jest moje zamówienie?"))[0].startswith("Ich habe")
    assert replies(rig.run(end, body="Where is my parcel now?"))[0].startswith("I have")
    ticket = rig.run(end, body="ランプが壊れて届きました。")
    assert rig.say(ticket, "返金希望").language == "ja"


def test_amounts_and_times_follow_the_locale():
    moment = datetime(2027, 1, 4, 9, tzinfo=ZoneInfo("Europe/Berlin"))
    assert formats.moment(moment, "de") == "4. Januar 2027, 09:00 (Europe/Berlin)"
    assert formats.moment(moment, "ja") == "2027年1月4日 9:00 (Europe/Berlin)"
    assert formats.moment(moment, None) == "2027-01-04 09:00 (Europe/Berlin)"
    assert formats.money(Decimal("1234.5000"), "EUR", "de") == "1.234,50\xa0€"
    assert formats.money(Decimal("1234.0000"), "JPY", "ja") == "￥1,234"
    assert "1.234,56" in formats.money(Decimal("1234.56"), "IDR", "de")
