import time
from decimal import Decimal

import pytest

from tickets.language.amounts import find_sums, mask_sums


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I want $20.", "20"),
        ("**$20.50** back", "20.50"),
        ("20.50 USD", "20.50"),
        ("USD20", "20"),
        ("US$ 7", "7"),
        ("20$ please", "20"),
        ("$.99", "0.99"),
        ("12,50 €", "12.50"),
        ("1.234,56 EUR", "1234.56"),
        ("1 234,56 €", "1234.56"),
        ("£1,200", "1200"),
        ("$2k", "2000"),
        ("50 cents", "0.50"),
        ("a 20-dollar refund", "20"),
        ("$5, $10 or $15", "5 10 15"),
        ("order 1001 $20", "20"),
        ("请退20元", "20"),
        ("300 港幣", "300"),
        ("a hundred-five dollars", "105"),
        ("退我20块5", "20.5"),
        ("￥１，２００．５０", "1200.50"),
        ("订单1001，200元", "200"),
        ("人民币88", "88"),
        ("1.5万元", "15000"),
    ],
)
def test_a_number_with_a_currency_is_a_sum(text: str, expected: str) -> None:
    assert find_sums(text) == set(map(Decimal, expected.split()))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("refund 20", "20"),
        ("Please refund me 35 for order A1001", "35"),
        ("I paid 45 and it broke in 2 days", "45"),
        ("I want 15 back", "15"),
        ("It came to 1,186.47", "1186.47"),
        ("Amount: 12,50", "12.50"),
        ("给我退款30吧", "30"),
    ],
)
def test_a_bare_number_is_a_sum_beside_a_payment_or_shaped_like_a_price(
    text: str, expected: str
) -> None:
    assert find_sums(text) == {Decimal(expected)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("twenty dollars", "20"),
        ("Twenty-five bucks", "25"),
        ("a hundred and five euros", "105"),
        ("two thousand three hundred dollars", "2300"),
        ("nineteen dollars and ninety-nine cents", "19.99"),
        ("二十块", "20"),
        ("十五元", "15"),
        ("一百零五元", "105"),
        ("一百五块钱", "150"),
        ("兩百塊", "200"),
        ("三块五毛", "3.5"),
        ("十二点五元", "12.5"),
        ("一万二千元", "12000"),
    ],
)
def test_a_sum_in_words_is_read(text: str, expected: str) -> None:
    assert find_sums(text) == {Decimal(expected)}


@pytest.mark.parametrize(
    "text",
    [
        "refund A1001",
        "refund #1001",
        "refund order 1001",
        "please refund 1001",
        "refund 2 items",
        "refund 2 of them",
        "refund 50%",
        "refund 12.50 percent",
        "paid 3 days ago",
        "refund 5-7 days",
        "refund 5 to 7 days",
        "paid 2024-03-05",
        "paid 03/05",
        "paid on 12.03.2024",
        "it came at 10.30",
        "it came 10.30 am",
        "paid 10:30",
        "size 10.50",
        "it weighs 20 pounds",
        "a 15.60 inch screen",
        "call 555-123-4567",
        "my card ending in 4242",
        "charged 4242 4242 4242 4242",
        "nineteen ninety dollars",
        "退款3天了",
        "退2件",
        "订单号1001",
        "退款13800138000",
        "我们一块去",
        "两块电池",
        "二三十块",
        "",
    ],
)
def test_other_numbers_are_left_out(text: str) -> None:
    assert find_sums(text) == set()


def test_masking_puts_one_mark_for_each_sum() -> None:
    assert mask_sums("¤ İ Refunded **€20** of 80 USD") == (
        "i refunded ¤ of ¤",
        [(20, {"EUR"}), (80, {"USD"})],
    )


@pytest.mark.parametrize(
    "piece", [" ", "1", "1,", "1 ", "$1 ", "refund ", "one ", "十", "_", "块1"]
)
def test_a_long_repetitive_text_is_read_quickly(piece: str) -> None:
    started = time.process_time()
    find_sums("$" + piece * (50_000 // len(piece)) + "元")
    assert time.process_time() - started < 3
