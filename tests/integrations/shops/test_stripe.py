"""What is particular to Stripe."""

import asyncio
import json
import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from urllib.parse import parse_qsl

import pytest
from pydantic import ValidationError

from testbed.shops.stripe import KEY, FakeStripe, error
from testbed.web import Reply
from tests.rig import MEI, order
from tickets.domain.errors import (
    OutcomeUnknown,
    PermanentError,
    RateLimited,
    Refusal,
    TransientError,
)
from tickets.integrations.http.client import new_client
from tickets.integrations.shops.base import Payment, ShopRefund
from tickets.integrations.shops.file.shop import FileShop
from tickets.integrations.shops.rest.config import RestShopConfig
from tickets.integrations.shops.rest.shop import RestShop
from tickets.integrations.shops.stripe.config import StripeConfig
from tickets.integrations.shops.stripe.shop import Stripe
from tickets.integrations.shops.stripe.transport import API_VERSION


class Till:
    """Order A1 in a file, and its payment at a fake Stripe."""

    def __init__(self, path, changes, paid, settings):
        self.path, self.row = path, order("A1", **{"payment_id": "pi_1", **changes})
        path.write_text(json.dumps(self.row))
        self.shop = FileShop(path)
        self.fake = FakeStripe([self.row] if paid is None else paid)
        self.config = StripeConfig(**{**self.fake.settings["payments"], **settings})

    def call(self, method, *arguments):
        async def run():
            async with new_client() as client:
                return await getattr(Stripe(self.config, self.shop, client), method)(*arguments)

        return asyncio.run(run())

    def refund(self, amount="20", key="dh_1", cancel=False):
        currency = self.row["currency"]
        payment = Payment(key, "A1", Decimal(amount), currency, "it is fraudulent", [], cancel)
        return self.call("refund", payment)

    def posts(self):
        return [request for request in self.fake.requests if request.method == "POST"]

    def answer(self, method, reply):
        self.fake.intercept = lambda request: reply if request.method == method else None

    def hide_refunds(self):
        """As when the first request lands just after the list was read."""
        empty = Reply(200, {"object": "list", "data": [], "has_more": False})
        self.fake.intercept = lambda request: empty if "/refunds?" in request.path else None


@pytest.fixture
def make(tmp_path):
    made = []

    def make(paid=None, settings=None, **changes):
        made.append(Till(tmp_path / "orders.jsonl", changes, paid, settings or {}))
        return made[-1]

    yield make
    for till in made:
        till.fake.close()


@pytest.fixture
def till(make):
    return make()


@pytest.mark.parametrize(
    ("payment_id", "name"), [("pi_1", "payment_intent"), ("ch_1", "charge"), ("py_1", "charge")]
)
def test_a_refund_sends_its_key_and_none_of_the_customers_words(make, payment_id, name):
    till = make(payment_id=payment_id)
    made = till.refund()
    assert made == ShopRefund(id="re_1", key="dh_1", amount=20, status="paid", final=False)
    (post,) = till.posts()
    assert dict(parse_qsl(post.raw.decode())) == {
        name: payment_id,
        "amount": "2000",
        "reason": "requested_by_customer",
        "metadata[deskhand_key]": "dh_1",
    }
    assert post.headers["idempotency-key"] == "dh_1"
    assert post.headers["stripe-version"] == API_VERSION
    assert not [header for header in post.headers if header.lower().startswith("x-stripe")]
    assert till.call("refunds", "A1") == [made]


def test_a_payment_id_stays_text_in_a_path(make):
    till = make(payment_id="pi_1?x=#%2F..")
    assert till.call("order", "A1").caution is None
    assert till.fake.requests[0].path.startswith("/v1/payment_intents/pi_1%3Fx%3D%23%252F..?")


@pytest.mark.parametrize("payment_id", ["..", "PAYPAL-7", "pi_1/../../refunds"])
def test_an_id_that_is_not_stripes_is_never_sent(make, payment_id):
    till = make(payment_id=payment_id)
    assert "no charge" in till.call("order", "A1").caution
    assert till.call("refunds", "A1") == till.fake.requests == []


def test_an_order_shows_the_larger_refunded_sum_and_a_list_needs_no_call(make):
    till = make(refunded="10.00", paid=[order("A1", payment_id="pi_1")])
    assert len(till.call("orders", MEI)) == 1
    assert till.fake.requests == []
    assert till.call("order", "A1").refunded == 10
    till.fake.staff_refunds("A1", Decimal(35))
    assert str(till.call("order", "A1").refunded) == "35.00"


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"disputed": True}, "disputed"),
        ({"amount_captured": 0}, "not been captured"),
        ({"status": "pending"}, "not been captured"),
        ({"currency": "eur"}, "in EUR"),
        ({"amount_captured": 9000}, "90.00 USD"),
        ({"amount_captured": 20000}, "200.00 USD"),
        ({"payment_intent": "pi_other"}, "no charge"),
    ],
)
def test_a_doubtful_payment_is_flagged_and_never_refunded(till, changes, words):
    till.fake.charge("A1").update(changes)
    assert words in till.call("order", "A1").caution
    with pytest.raises(Refusal, match=words):
        till.refund()
    assert till.posts() == []


def test_a_cancellation_or_an_order_without_a_payment_goes_to_a_person(make):
    for changes, cancel in (({}, True), ({"payment_id": None}, False)):
        till = make(**changes)
        assert till.refund(cancel=cancel) == ShopRefund(key="dh_1", amount=20, status="to_pay")
        assert till.fake.requests == []


def test_refunds_are_paged_and_joined_with_the_shops_own(till):
    till.fake.page_size = 2
    till.refund()
    for amount in (1, 2, 3, 4):
        till.fake.staff_refunds("A1", Decimal(amount))

    async def own(order_id):
        same = [{"id": "re_2"}, {"id": "7", "key": "dh_1"}]
        return [ShopRefund(**each, amount=4, status="paid") for each in (*same, {"id": "8"}, {})]

    till.shop.refunds = own
    ids = [entry.id for entry in till.call("refunds", "A1")]
    assert ids == ["re_5", "re_4", "re_3", "re_2", "re_1", "8", None]


@pytest.mark.parametrize("fault", ["lose_answer", "fail_after"])
def test_a_refund_in_doubt_is_found_after_its_key_expired_and_a_dispute_came(till, fault):
    till.fake.faults.append(fault)
    with pytest.raises(OutcomeUnknown):
        till.refund("100")
    till.fake.forget_keys()
    till.fake.dispute("A1")
    assert till.refund("100").status == "paid"
    assert (till.fake.paid_back("A1"), len(till.posts())) == ([100], 1)


def test_a_saved_500_stays_unknown_under_the_same_key(till):
    till.fake.faults.append("fail_after")
    till.hide_refunds()
    for _ in range(2):
        with pytest.raises(OutcomeUnknown, match="500"):
            till.refund()
    assert till.fake.paid_back("A1") == [20]


def test_a_replay_gives_the_present_status_and_changed_parameters_are_unknown(till):
    till.hide_refunds()
    till.refund("100")
    assert till.refund("100").status == "paid"
    till.fake.fail_later("A1")
    assert till.refund("100").status == "failed"
    with pytest.raises(OutcomeUnknown, match="other parameters"):
        till.refund("99")


def test_a_replay_that_cannot_be_read_again_is_not_taken_for_unsent(till):
    till.hide_refunds()
    till.refund()
    hide = till.fake.intercept
    till.fake.intercept = lambda r: error(429, "Slow") if "/re_1" in r.path else hide(r)
    with pytest.raises(OutcomeUnknown):
        till.refund()


def test_a_key_in_flight_is_unknown(till):
    arrived, go = threading.Event(), threading.Event()
    till.fake.meanwhile = lambda: (arrived.set(), go.wait(5))
    with ThreadPoolExecutor() as pool:
        first = pool.submit(till.refund)
        assert arrived.wait(5)
        with pytest.raises(OutcomeUnknown, match="409"):
            till.refund()
        go.set()
        assert first.result().status == "paid"
    assert till.fake.paid_back("A1") == [20]


@pytest.mark.parametrize(
    ("meanwhile", "words"),
    [
        (lambda fake: fake.dispute("A1"), "charged back"),
        (lambda fake: fake.staff_refunds("A1", Decimal(100)), "already"),
        (lambda fake: fake.staff_refunds("A1", Decimal(90)), "greater"),
    ],
)
def test_what_happened_meanwhile_is_a_refusal(till, meanwhile, words):
    till.fake.meanwhile = lambda: meanwhile(till.fake)
    with pytest.raises(Refusal, match=words):
        till.refund()


def test_each_failure_says_what_may_follow_and_is_tried_once(till):
    cases = [
        (error(429, "x", "rate_limit"), RateLimited),
        (error(429, "x", "lock_timeout", retry=True), RateLimited),
        (error(400, "x", "rate_limit"), RateLimited),
        (error(400, "x", retry=True), TransientError),
        (error(402, "x", type="card_error"), Refusal),
        (error(401, "x"), PermanentError),
        (error(424, "x"), OutcomeUnknown),
        (error(500, "x", retry=False), OutcomeUnknown),
        (error(503, "x", retry=True), OutcomeUnknown),
        (Reply(502, b"<html>"), OutcomeUnknown),
        (Reply(200, b"<html>"), OutcomeUnknown),
        (Reply(200, []), OutcomeUnknown),
        (Reply(200, {"object": "refund"}), OutcomeUnknown),
    ]
    for reply, kind in cases:
        till.answer("POST", reply)
        with pytest.raises(kind) as caught:
            till.refund()
        assert caught.type is kind, reply
    assert len(till.posts()) == len(cases)


def test_a_failure_before_the_write_is_certainly_not_sent(till):
    till.answer("GET", error(500, "x"))
    with pytest.raises(TransientError) as caught:
        till.refund()
    assert (caught.type, till.posts()) == (TransientError, [])


def test_a_wrong_url_is_not_taken_for_a_missing_payment(till):
    till.answer("GET", error(404, "Unrecognized request URL."))
    with pytest.raises(PermanentError):
        till.call("refunds", "A1")


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ("pending", "pending"),
        ("requires_action", "pending"),
        ("something_new", "pending"),
        ("failed", "failed"),
        ("canceled", "failed"),
    ],
)
def test_only_a_succeeded_refund_is_paid(till, theirs, ours):
    till.fake.new_status = theirs
    assert till.refund().status == ours
    till.fake.settle("A1")
    settled = theirs in ("pending", "requires_action")
    assert till.call("refunds", "A1")[0].status == ("paid" if settled else ours)


@pytest.mark.parametrize(
    ("currency", "amount", "units", "too_fine"),
    [
        ("USD", "19.99", 1999, "19.995"),
        ("JPY", "20", 20, "20.5"),
        ("MGA", "20.00", 20, "20.50"),
        ("KWD", "5.120", 5120, "5.124"),
        ("ISK", "20", 2000, "20.5"),
        ("HUF", "20.50", 2050, "20.505"),
        ("TWD", "20.50", 2050, "20.505"),
    ],
)
def test_an_amount_is_sent_exactly_or_refused(make, currency, amount, units, too_fine):
    till = make(currency=currency)
    with pytest.raises(Refusal, match="exactly"):
        till.refund(too_fine)
    assert str(till.refund(amount).amount) == amount
    assert [dict(parse_qsl(post.raw))[b"amount"] for post in till.posts()] == [b"%d" % units]


def test_ugandan_shillings_are_left_to_an_operator(make):
    till = make(currency="UGX")
    with pytest.raises(Refusal, match="UGX"):
        till.refund()
    assert till.posts() == []


def test_check_moves_no_money_and_names_each_missing_right(till):
    assert till.call("check") == []
    till.fake.make_read_only()
    with pytest.raises(PermanentError, match=r"may not write refunds\."):
        till.call("check")
    till.fake.rights = {"charge_read", "charge_write"}
    with pytest.raises(PermanentError, match=r"may not read PaymentIntents\."):
        till.call("check")
    assert till.fake.paid_back("A1") == []


def test_check_warns_of_a_test_key_and_not_of_a_rest_shops_refunds(make):
    till = make(settings={"api_key": "rk_test_x"})
    till.fake.api_key = "rk_test_x"
    till.fake.intercept = lambda r: Reply(200, {"orders": []}) if "/orders" in r.path else None

    async def check():
        async with new_client() as client:
            rest = RestShop(RestShopConfig(kind="rest", url=till.fake.url), client)
            return await Stripe(till.config, rest, client).check()

    (warning,) = asyncio.run(check())
    assert "test key" in warning
    assert till.fake.requests[0].path.startswith("/orders")


def test_no_part_of_the_key_reaches_an_error_or_a_log(till, caplog):
    caplog.set_level(logging.DEBUG, "stripe")
    till.refund()
    till.fake.api_key = "another"
    for reply in (None, error(403, f"Bearer {KEY}")):
        till.answer("GET", reply)
        with pytest.raises(PermanentError, match=r"HTTP 40[13]") as caught:
            till.call("order", "A1")
        assert KEY[-4:] not in str(caught.value) + caplog.text


def test_a_blank_key_is_refused(till):
    with pytest.raises(ValidationError):
        StripeConfig(kind="stripe", api_key=" ", url=till.fake.url)


def test_refunds_that_never_end_are_an_error(make, monkeypatch):
    monkeypatch.setattr("tickets.integrations.http.client.MAX_PAGES", 3)
    till = make()
    row = {"object": "refund", "amount": 1, "currency": "usd", "status": "succeeded"}
    till.fake.intercept = lambda request: Reply(
        200,
        {
            "object": "list",
            "data": [row | {"id": f"re_{len(till.fake.requests)}"}],
            "has_more": True,
        },
    )
    with pytest.raises(PermanentError, match="over 3 pages"):
        till.call("refunds", "A1")
