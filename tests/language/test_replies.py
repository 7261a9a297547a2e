import time

import pytest

from tickets.language.replies import (
    asks_customer,
    has_placeholder,
    is_raw_output,
    is_stalling,
    promises_person,
    without_thinking,
)


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("<think>a\nb</think>\n It shipped. ", "It shipped."),
        ("<think>a</think>It <THINK>b</THINK>shipped.", "It shipped."),
        ("It shipped. <think>or did", "It shipped."),
        ("reasoning</think>It shipped.", "It shipped."),
        ("I think so.", "I think so."),
    ],
)
def test_thinking_is_dropped(text: str, kept: str) -> None:
    assert without_thinking(text) == kept


@pytest.mark.parametrize(
    "text",
    [
        "Which order do you mean?",
        "Sorry for any issues, please send a photo.",
        "请问还有哪件商品有问题？",
        "Please send a photo of the damage.",
        "Let me know which size you need.",
        "請提供訂單號。",
        "您要退哪一件？",
        "What is the order number? Is there anything else I can help with?",
        "Was anything else in the box damaged?",
        "¿Cuál es su pedido?",
        "ما هو رقم الطلب؟",
        "Did you use https://shop.example/returns?",
        "Let me know if you’d like a refund or a replacement.",
        "I'll need your order number.",
        "Please provide the order number, and let me know if you have any other questions.",
    ],
)
def test_a_question_or_request_waits_for_the_customer(text: str) -> None:
    assert asks_customer(text)


@pytest.mark.parametrize(
    "text",
    [
        "It shipped. Is there anything else I can help with?",
        "Let me know if you need more.",
        "已发货。还有什么可以帮您的吗？",
        "Track it at https://t.example/p?id=1.",
        "See shop.example/track?id=7",
        "Can I help you with anything else today? 😊",
        "Do you have any other questions?",
        "If you have any questions, please reply to this message.",
        "如有其他问题，请告诉我。",
        "請問還有其他問題嗎？",
        "Please allow 5 days.",
        "Anything else?",
        "Please reply if you need anything else.",
    ],
)
def test_a_courteous_closing_does_not_wait(text: str) -> None:
    assert not asks_customer(text)


@pytest.mark.parametrize(
    "text",
    [
        "Let me try again.",
        "One moment while I check your order.",
        "I’ll look into that now",
        "请稍等，我再查一下",
        "好的，正在為您查詢…",
        "Sorry about that! Let me check order A1001 for you.",
        "It seems there was an error. Let me retry.",
        "Let me check where your order is.",
        "Please wait...",
    ],
)
def test_announcing_work_is_stalling(text: str) -> None:
    assert is_stalling(text)


@pytest.mark.parametrize(
    "text",
    [
        "Let me know if you need more.",
        "Let me check: your order shipped on Monday.",
        "Let me check. What is the order number?",
        "Thanks!",
        "",
        "Please try again tomorrow.",
        "It shipped today. I'll check again tomorrow.",
        "我查了一下，订单已发货",
        "Please wait 3 days for the refund.",
        "We'll refund you once it is back.",
        "Looking forward to your next visit!",
    ],
)
def test_a_result_or_question_is_not_stalling(text: str) -> None:
    assert not is_stalling(text)


@pytest.mark.parametrize(
    "text",
    [
        '{"status": "shipped"}',
        "Here it is: {'id': 'A1', 'total': 3} Enjoy!",
        'Sure. {\n  "order_i',
        "```\nhi\n```",
        "<tool_call>",
        "Done.</tool_response>",
        "Hi<|im_end|>",
        'query_order(order_id="A1")',
        "I will call list_orders()",
        "escalate(reason='angry')",
        "Traceback (most recent call last):",
        '["A1", "A2"]',
        '"order_id": "A1"}',
    ],
)
def test_machine_output_is_caught(text: str) -> None:
    assert is_raw_output(text)


@pytest.mark.parametrize(
    "text",
    [
        "Your item(s) [2 lamps] shipped (on Monday).",
        "- **Status**: shipped\n- **Total**: 20.00",
        "[Track it](https://t.example/a_b?c=1)",
        'It says "delivered": please ask a neighbour.',
        "订单（A1001）状态：“已发货”",
        "Write to <help@shop.example>",
        "We mailed mei_li@example.com (your address).",
    ],
)
def test_prose_with_punctuation_is_not_machine_output(text: str) -> None:
    assert not is_raw_output(text)


@pytest.mark.parametrize(
    "text",
    [
        "Regards,\n[Your Name]",
        "It is [tracking number].",
        "Dear {customer_name},",
        "Hi {{ name }}",
        "By [insert date here]",
        "您好，[客戶姓名]",
        "In [X] days",
    ],
)
def test_unfilled_slots_are_caught(text: str) -> None:
    assert has_placeholder(text)


@pytest.mark.parametrize(
    "text",
    [
        "Use the [tracking link](https://t.example/1)",
        "Order [A1001] shipped",
        "The lamp [blue]",
        "【订单号】A1001",
        "[Order number 1001]",
        "- [x] Refund sent",
    ],
)
def test_filled_brackets_are_not_slots(text: str) -> None:
    assert not has_placeholder(text)


@pytest.mark.parametrize(
    "text",
    [
        "I’ve escalated this.",
        "A colleague will get back to you.",
        "Our team will review your case to see if it qualifies.",
        "已为您转接人工",
        "我們的專員會盡快與您聯繫。",
        "I've passed this on.",
        "I can't refund this, so I have forwarded your request to our billing team.",
        "Your case has been escalated. Anything else?",
        "Someone from our support team will be in touch shortly.",
        "Let me connect you with a human agent.",
        "I've escalated this, is there anything else?",
        "I've escalated this, so let me know if the parcel turns up.",
        "I checked if it shipped and have escalated the delay.",
    ],
)
def test_a_hand_over_is_a_promise(text: str) -> None:
    assert promises_person(text)


@pytest.mark.parametrize(
    "text",
    [
        "Shall I pass this on?",
        "Your order was handed over yesterday.",
        "I can escalate if you like.",
        "I haven't escalated this.",
        "If it is not there by Friday, I'll escalate it.",
        "I'll pass this to a colleague if you like.",
        "Should I escalate this to a manager?",
        "I've transferred the refund to your card.",
        "Our team will ship it tomorrow.",
        "The parcel was handed over to the carrier.",
        "需要我为您转接人工吗？",
        "如果需要，我会为您转接人工。",
        "我可以为您转接人工",
        "已为您提交退款",
        "I can look into it and escalate.",
        "You can reply and ask our team for a label.",
    ],
)
def test_an_offer_or_other_transfer_is_no_promise(text: str) -> None:
    assert not promises_person(text)


@pytest.mark.parametrize(
    "unit",
    [
        "a",
        " ",
        "?",
        "<think>",
        '{"',
        "[a ",
        "a_",
        "www.",
        "http://-",
        ".co/.",
        "if i escalate ",
        "i now now ",
        "and pass to ",
        "已转",
        "还有",
        "team of ",
    ],
)
def test_long_repetitive_text_is_read_quickly(unit: str) -> None:
    text = (unit * 50_000)[:50_000]
    started = time.process_time()
    for read in (
        without_thinking,
        asks_customer,
        is_stalling,
        is_raw_output,
        has_placeholder,
        promises_person,
    ):
        read(text)
    assert time.process_time() - started < 3


def test_an_offer_of_further_help_in_chinese_asks_for_nothing():
    assert not asks_customer("您的退款已成功。请告诉我是否需要进一步的帮助。")
