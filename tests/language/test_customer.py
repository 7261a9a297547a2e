import time
from decimal import Decimal

import pytest

from tickets.config.environment import BUNDLED_CONFIG
from tickets.config.load import load_config
from tickets.language import short_answers
from tickets.language.detection import detect
from tickets.language.packs import shipped
from tickets.language.person_requests import find_request
from tickets.language.phrases import find_topic
from tickets.language.short_answers import Question

ABOUT = Question(order="A1002", amount=Decimal("35.00"), currency="USD")
URGENT_TOPICS = load_config(BUNDLED_CONFIG).urgent_topics


def is_chinese(text):
    return detect(text) == "zh"


def is_bare_thanks(text):
    return short_answers.is_thanks(text, shipped())


def consent(text, about=None):
    return short_answers.consent(text, shipped(), about or Question())


def wants_person(text):
    return find_request(text, shipped()) is not None


@pytest.mark.parametrize(
    "text",
    [
        "我的订单A1001到哪了？",
        "請問 Apple Watch Series Ultra 有貨嗎",
        "退款 A1001",
        "好",
        "邮箱是 mei@example.com",
        "我买的 The North Face 外套什么时候发货",
    ],
)
def test_chinese_is_recognised_around_latin_names(text: str) -> None:
    assert is_chinese(text)


@pytest.mark.parametrize(
    "text",
    [
        "Hi, this is 王小明. Where is my order?",
        "Thanks, 李梅",
        "注文番号A1001の配送状況を確認したい",
        "주문을 취소하고 싶어요",
        "A1001",
        "",
        "Hola, quiero saber donde esta mi pedido. 王伟",
    ],
)
def test_other_languages_are_not_chinese(text: str) -> None:
    assert not is_chinese(text)


@pytest.mark.parametrize(
    "text",
    [
        "Thanks!",
        "ok great, thank you so much",
        "好的，谢谢",
        "thanks, that’s all",
        "THANK YOU 🙏🏽",
        "謝謝您的幫助！",
        "Got it, thanks for the quick reply. Have a nice day :)",
        "明白了，辛苦了",
        "Perfect, much appreciated ❤️",
    ],
)
def test_thanks_with_pleasantries_is_bare(text: str) -> None:
    assert is_bare_thanks(text)


@pytest.mark.parametrize(
    "text",
    [
        "thanks, but where is it?",
        "yes thanks",
        "no thanks",
        "ok",
        "thanks A1001",
        "thanks for nothing",
        "thanks?",
        "thanks 😡",
        "谢谢，请退款",
        "是的，谢谢",
        "没收到，谢谢",
        "Thanks. Спасибо, где заказ",
        "",
        "好的",
    ],
)
def test_thanks_with_anything_else_is_not_bare(text: str) -> None:
    assert not is_bare_thanks(text)


@pytest.mark.parametrize(
    "text",
    [
        "Yes",
        "yes please, go ahead",
        "ok",
        "Yes, cancel it",
        "confirm",
        "是的",
        "好的",
        "确认",
        "可以，谢谢",
        "確認取消",
        "ＹＥＳ！👍",
        "yes, cancel A1002",
        "Yes, cancel order #a1002 and refund $35.00.",
        "yes, refund 35.00 USD",
        "好的，取消订单A1002吧",
        "Please do, thanks",
        "Yes\n\nSent from my iPhone",
    ],
)
def test_a_plain_yes_is_consent(text: str) -> None:
    assert consent(text, about=ABOUT) is True


@pytest.mark.parametrize(
    "text",
    [
        "no",
        "no thanks, keep it",
        "don’t",
        "Please do not cancel A1002",
        "No, I'll keep the order",
        "不用了，谢谢",
        "不要取消",
        "不可以",
        "別取消",
    ],
)
def test_a_plain_no_is_refusal(text: str) -> None:
    assert consent(text, about=ABOUT) is False


@pytest.mark.parametrize(
    "text",
    [
        "yes but only the lamp",
        "yes?",
        "yes if it is late",
        "yesterday",
        "ok wait",
        "好的，但是…",
        "是不是",
        "可以吗",
        "thanks",
        "不要了",
        "yes, cancel A1003",
        "yes A10021",
        "yes, refund 135.00",
        "yes 1,35.00",
        "yes 2",
        "A1002",
        "yes no",
        "yes, keep it",
        "yes, don't cancel",
        "no, cancel it",
        "cancel",
        "not ok",
        "not sure",
        "please confirm",
        "yeah right",
        "ok 👎",
        "ok :(",
        "yes❓",
        "你好",
        "行不行",
        "对了",
        "不确定",
        "",
        "don't keep it",
    ],
)
def test_anything_less_plain_is_no_answer(text: str) -> None:
    assert consent(text, about=ABOUT) is None


def test_consent_allows_no_number_that_the_question_did_not_name() -> None:
    assert consent("yes, cancel A1002") is None
    assert consent("yes, cancel A1002", about=Question(order="")) is None


@pytest.mark.parametrize(
    "text",
    [
        "let me talk to a real person",
        "agent please",
        "get me your manager",
        "I don’t want to talk to a bot",
        "转人工",
        "找人工客服",
        "HUMAN!!!",
        "Representative",
        "This is useless. Real person, please.",
        "Why can't I speak with someone?",
        "I need a human to sort this out",
        "Put me through to a supervisor",
        "I don't want a refund, I want a manager",
        "Can a human look at this?",
        "請幫我轉接真人客服",
        "叫你们经理来",
        "人工",
        "我不想跟机器人说话",
        "能不能转人工",
    ],
)
def test_a_request_for_a_human_is_heard(text: str) -> None:
    assert wants_person(text)


@pytest.mark.parametrize(
    "text",
    [
        "good day agent",
        "your manager approved it",
        "the delivery person left it",
        "I don't need a human",
        "is it real leather",
        "人工智能",
        "I want a human hair wig",
        "I need the operator manual",
        "No need to transfer me to an agent",
        "I have to talk to my manager first",
        "Where is A1001?\nAnn Lee\nManager",
        "Agent, please refund A1001",
        "不用转人工",
        "不需要人工客服",
        "我要人工智能音箱",
        "人工客服说可以退",
        "I don't want to speak to a manager, just refund it",
    ],
)
def test_a_mention_of_a_person_is_not_a_request(text: str) -> None:
    assert not wants_person(text)


@pytest.mark.parametrize(
    ("text", "phrase", "found"),
    [
        ("I will SUE.", "sue", True),
        ("an issue", "sue", False),
        ("suede boots", "sue", False),
        ("我要sue你们", "sue", True),
        ("it was recalled", "recall*", True),
        ("a misrecall", "recall*", False),
        ("data\n  breach", "Data Breach", True),
        ("abc", "a.c", False),
        ("a (c++ book", "(c++", True),
        ("產品召回了", "产品召回", True),
        ("anything", "*", False),
        ("anything", "", False),
    ],
)
def test_topic_phrases_are_literal_whole_words(text: str, phrase: str, found: bool) -> None:
    assert find_topic(text, {"topic": [phrase]}) == ("topic" if found else None)


def test_the_first_listed_topic_wins() -> None:
    assert find_topic("fire and flood", {"water": ["flood"], "heat": ["fire"]}) == "water"


@pytest.mark.parametrize(
    ("text", "topic"),
    [
        ("I'm filing a chargeback", "chargeback"),
        ("I have disputed the charge", "chargeback"),
        ("我會向銀行申請拒付", "chargeback"),
        ("I’ll sue", "legal_threat"),
        ("You will hear from my lawyer", "legal_threat"),
        ("再不处理我就起訴你們", "legal_threat"),
        ("The kettle burned my hand", "injury"),
        ("The charger caught fire", "injury"),
        ("孩子被燙傷了", "injury"),
    ],
)
def test_urgent_wording_finds_its_topic(text: str, topic: str) -> None:
    assert find_topic(text, URGENT_TOPICS) == topic


@pytest.mark.parametrize(
    "text",
    [
        "Hi, this is Sue. I spoke to Sue in sales too.",
        "Do you have it in burnt orange?",
        "I ordered a legal pad",
        "It is still in brand new condition",
        "I was shocked at the price",
        "Are these tennis court shoes?",
        "过敏体质可以用吗",
        "屏幕有划伤",
        "订单A12315到哪了",
        "Please put the charge back on my card",
    ],
)
def test_innocent_wording_is_not_urgent(text: str) -> None:
    assert find_topic(text, URGENT_TOPICS) is None


@pytest.mark.parametrize(
    "unit",
    [
        "a",
        " ",
        "!",
        "yes ",
        "human ",
        "don't need a human ",
        "不用转人工",
        "\u0301\u0316",
        "xsue you",
    ],
)
def test_long_repetitive_text_is_read_quickly(unit: str) -> None:
    text = (unit * 50_000)[:50_000]
    started = time.process_time()
    for read in (is_chinese, is_bare_thanks, consent, wants_person):
        read(text)
    find_topic(text, URGENT_TOPICS)
    assert time.process_time() - started < 3
