from tickets.language.anonymise import without_details


def test_details_are_replaced_but_sums_and_dates_are_not():
    text = "我是李梅，电话13812345678，上海市南京东路100号。2026-12-01 付了 $1234567.50。"
    assert without_details(text, {"李梅": "Alex"}) == (
        "我是Alex，电话555 0100，示例路1号。2026-12-01 付了 $1234567.50。"
    )
