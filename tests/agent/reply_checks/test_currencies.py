"""A sum that a reply claims agrees with the record in amount and in currency."""

from datetime import date
from decimal import Decimal

import pytest
from babel.core import get_global
from babel.numbers import format_currency, get_territory_currencies
from sqlmodel import select

from testbed.model import call
from tests.rig import replies
from tickets.agent.reply_checks import money
from tickets.db.tables import Step
from tickets.domain.money import spell
from tickets.domain.steps import SeenOrder
from tickets.language.amounts import find_sums
from tickets.language.claims import find_claims

CURRENCIES = {
    code
    for territory in get_global("territory_currencies")
    for code in get_territory_currencies(territory, date(2025, 1, 1))
}


def is_sent(reply, *refunded):
    orders = [
        SeenOrder(id=f"A100{n}", status="delivered", refunded=amount, currency=currency)
        for n, (amount, currency) in enumerate(map(str.split, refunded))
    ]
    claims = find_claims(reply)
    assert claims
    return not any(money.unbacked(claims, reply, money.facts([], orders), []))


@pytest.mark.parametrize(
    ("said", "true", "false"),
    [
        ("40.00 EUR", "40 EUR", "40 USD"),
        ("400 SEK", "400 SEK", "40 SEK"),
        ("CLP400", "400 CLP", "40 CLP"),
        ("400 sek", "400 SEK", "400 NOK"),
        ("₩45,000", "45000 KRW", "45 KRW"),
        ("45,000 won", "45000 KRW", "45000 JPY"),
        ("$40", "40 MXN", "40 EUR"),
        ("$40 CAD", "40 CAD", "40 USD"),
        ("US$40", "40 USD", "40 AUD"),
        ("C$40", "40 CAD", "40 USD"),
        ("400 kr", "400 DKK", "400 USD"),
        ("kr 400", "400 ISK", "40 ISK"),
        ("¥400", "400 JPY", "400 USD"),
        ("￥400", "400 CNY", "400 KRW"),
        ("Rs 400", "400 INR", "400 USD"),
        ("R400.00", "400 ZAR", "40 ZAR"),
        ("120,50 zł", "120.50 PLN", "120.50 CZK"),
        ("400 TRY", "400 TRY", "40 TRY"),
        ("12.500 KWD", "12.5 KWD", "12500 KWD"),
        ("forty Canadian dollars", "40 CAD", "40 USD"),
        ("40 pounds", "40 GBP", "40 USD"),
        ("40欧元", "40 EUR", "40 CNY"),
        ("40元", "40 CNY", "40 USD"),
        ("40.00", "40 THB", "400 THB"),
        ("$20 and $20.00 USD", "20 USD", "20 CAD"),
        ("€15 and €25", "40 EUR", "40 USD"),
    ],
)
def test_a_sum_is_sent_only_if_amount_and_currency_agree(said, true, false):
    reply = f"I have refunded {said}."
    assert (is_sent(reply, true), is_sent(reply, false)) == (True, False)


def test_it_holds_for_every_currency_by_code_and_by_sign():
    for code in sorted(CURRENCIES):
        other = "EUR" if code == "USD" else "USD"
        signed = format_currency(400, code, locale="en", currency_digits=False)
        for said in (spell(Decimal(400), code), signed):
            sent = [
                is_sent(f"I have refunded {said} to your card.", record)
                for record in (f"400 {code}", f"40 {code}", f"400 {other}")
            ]
            assert sent == [True, False, False], said


def test_sums_in_two_currencies_do_not_add_up():
    assert is_sent("I have refunded $15 and €25.", "15 USD", "25 EUR")
    assert not is_sent("I have refunded $40.", "15 USD", "25 EUR")
    assert not is_sent("I have refunded $15 and €25.", "40 USD")


@pytest.mark.parametrize(
    "what",
    ["all 3 items", "ALL 3 items", "1 cup", "the 6 Ft cable", "2 gold rings", "the 1.50 L bottle"],
)
def test_a_word_that_is_also_a_currency_makes_no_sum(what):
    assert is_sent(f"I have refunded {what}.", "40 USD")


@pytest.mark.parametrize(
    "text",
    ["Refund R100", "Refund order ARS1001", "It weighs 5 pounds.", "Euro 2024", "id 3aed12 45aed6"],
)
def test_an_order_number_or_a_measure_is_no_sum(text):
    assert find_sums(text) == set()


@pytest.mark.parametrize("paid_here", [True, False])
def test_a_reply_in_another_currency_goes_back(rig, paid_here):
    first = call("refund_order", order_id="A1001", reason="broken", amount=40)
    if not paid_here:
        rig.shop.orders["A1001"]["refunded"] = "40.00"
        first = call("query_order", order_id="A1001")
    ticket = rig.run(first, "I have refunded 40.00 EUR.", "I have refunded 40.00 USD.")
    assert replies(ticket)[0].startswith("I have refunded 40.00 USD.")


def test_a_run_that_was_journalled_without_currencies_resumes_and_replays(rig, deskhand):
    rig.shop.orders["A1001"]["refunded"] = "40.00"
    ticket = rig.run(call("query_order", order_id="A1001"), *[None] * 4)
    with rig.desk.db.write() as session:
        start, look = (
            session.exec(select(Step).filter_by(kind=kind)).one() for kind in ("start", "tool")
        )
        start.data = {key: value for key, value in start.data.items() if key != "mentions"}
        old = {"id": "A1001", "status": "shipped", "refunded": "40.00"}
        look.data = look.data | {"orders": [old]}
    rig.skip_ahead()
    ticket = rig.resume(ticket, "$400 was refunded.", "$40.00 was refunded.")
    assert replies(ticket)[-1].startswith("$40.00 was refunded.")
    deskhand("replay", ticket.id, status=0)
