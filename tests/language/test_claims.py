"""The sentences here are model-written and model-labelled."""

import time
from decimal import Decimal

import pytest

from tickets.language.amounts import Sum
from tickets.language.claims import Claim, find_claims


def read(text: str) -> list[tuple[str, bool]]:
    return [(claim.kind, claim.sent) for claim in find_claims(text)]


@pytest.mark.parametrize(
    "text",
    [
        "Refund issued.",
        "We have paid you back for the missing item.",
        "Look out for the refund, which I sent this morning.",
        "I’ve gone ahead and credited your card.",
        "Don't worry, I've refunded you.",
        "Don't worry I've refunded you",
        "I have refunded you, is there anything else?",
        "Your refund was issued. If you need more, ask.",
        "I have refunded you, if you need more just ask.",
        "The charge has been reversed.",
        "Your refund went through this morning.",
        "Your refund has gone through.",
        "We have **successfully** refunded your order.",
        "The refund for your return has been issued.",
        "Your refund has been\nissued.",
        "Refund status: completed",
        "Your refund has been approved and sent.",
        "I checked the order and refunded it.",
        "I couldn't replace it, so I refunded you.",
        "I couldn't find a replacement and have issued a refund instead.",
        "You have been refunded.",
        "You're fully refunded.",
        "I can confirm that your refund has been processed.",
        "I can confirm your refund has been processed.",
        "As you requested I have refunded the order.",
        "When I saw the photo I refunded you straight away.",
        "After speaking with my manager I have issued a refund.",
        "The refund we issued yesterday should arrive soon.",
        "Thanks for waiting while I processed your refund.",
        "Your refund has been processed but it may take a few days.",
        "That's been refunded for you.",
        "Your refunds have been issued.",
        "Refunds have been issued for both items.",
        "退款已到账，请查收。",
        "钱已经退给您了。",
        "不用担心，已经帮您退款了。",
        "已为您退款，还有其他问题吗？",
        "退款成功！",
        "已将款项退回原支付方式。",
        "我们已收到退货并已退款。",
        "已核实情况并为您退款。",
        "亲，这边给您退了哦",
        "您要的退款已经办好了。",
        "您未收到的商品已退款。",
        "已联系财务为您完成退款。",
    ],
)
def test_money_that_has_moved_is_a_sent_refund(text: str) -> None:
    assert read(text) == [("refund", True)]


@pytest.mark.parametrize(
    "text",
    [
        "Your money is on its way back.",
        "I'll refund you now.",
        "The refund will be credited.",
        "The refund will be credited shortly. Is there anything else I can do?",
        "You should see the money in your account in 3-5 days.",
        "You can expect your refund by Friday.",
        "Expect the refund in 3 to 5 days.",
        "Your refund request has been submitted.",
        "Good news: your refund is approved!",
        "Your refund is being processed.",
        "I'm processing your refund right now.",
        "Your refund has been approved and will be paid tomorrow.",
        "The funds should appear on your statement within a week.",
        "I've put in a refund request for you.",
        "A full refund is coming your way.",
        "You'll have your money back by Monday.",
        "We're giving you a full refund.",
        "You are getting a full refund.",
        "退款将在3-5个工作日原路退回。",
        "您的退款申请已提交。",
        "退款申请已通过审核。",
        "我马上为您退款。",
        "退款正在处理中。",
        "款项预计3天内到账。",
        "您的退款申请已提交，请耐心等待。",
        "退款会在3天后到账。",
        "已为您申请退款，可在订单页查看。",
        "您的退款已在路上。",
    ],
)
def test_a_refund_that_is_submitted_or_coming_is_not_yet_sent(text: str) -> None:
    assert read(text) == [("refund", False)]


@pytest.mark.parametrize(
    "text",
    [
        "Your order has been cancelled.",
        "Order A1001 is now canceled.",
        "Order cancelled.",
        "Both orders have been canceled.",
        "I've called off the order.",
        "I've cancelled it for you.",
        "Your cancellation is confirmed.",
        "Your order was cancelled, but no refund has been made.",
        "Your order was cancelled. Would you like me to refund you?",
        "订单已取消。",
        "您的訂單已經取消。",
    ],
)
def test_a_cancelled_order_is_a_sent_cancellation(text: str) -> None:
    assert read(text) == [("cancellation", True)]


@pytest.mark.parametrize(
    "text",
    [
        "Your cancellation request has been submitted.",
        "I'll cancel the order right away.",
    ],
)
def test_a_cancellation_that_is_submitted_or_coming_is_not_yet_sent(text: str) -> None:
    assert read(text) == [("cancellation", False)]


@pytest.mark.parametrize(
    "text",
    [
        "I've started a return for the boots.",
        "Your return is all set.",
        "Return approved.",
        "I have submitted your request to return the lamp.",
        "I've set up the return.",
        "已为您提交退货申请。",
        "退货已受理。",
    ],
)
def test_a_return_moves_no_money(text: str) -> None:
    assert read(text) == [("return", False)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I've refunded $20 of your $80 order.", "20"),
        ("We've sent $15 back to your Visa ending in 4242.", "15"),
        ("$15 has been returned to your original payment method.", "15"),
        ("You will receive $15 back within 5 days.", "15"),
        ("- Refund of $12 processed", "12"),
        ("Refunded: $12", "12"),
        ("Refunded $12 to your card.", "12"),
        ("Your refund was issued.\nAmount: $20", "20"),
        ("I've issued the refund. The amount is $20.", "20"),
        ("I issued a refund for $20.", "20"),
        ("I issued a $20 refund for the $80 jacket.", "20"),
        ("Your order was $80, and I have refunded $20.", "20"),
        ("I refunded $75 ($80 minus a $5 fee).", "75"),
        ("I refunded $20 because you were charged $100.", "20"),
        ("Your refund, $20 in total, has been issued.", "20"),
        ("A $10 store credit has been added to your account.", "10"),
        ("Refund of $20 sent to PayPal.", "20"),
        ("已为您退款20元。", "20"),
        ("已為您辦理退款，金額為20元。", "20"),
        ("50元已退回您的支付宝账户。", "50"),
        ("订单金额80元，已退款20元。", "20"),
        ("已从80元的订单中退还20元。", "20"),
        ("已补偿您20元。", "20"),
        ("I refunded $20 and the remaining $60 stays on your order.", "20"),
        ("I've refunded $20 for the mug, which cost $25.", "20"),
        ("I've refunded $20 for the mug and $5 for shipping.", "20,5"),
        ("Refund issued.\n- Order total: $80\n- Amount: $20", "20"),
        ("I have refunded twenty dollars to card 4242 for order 1001, due in 5 days.", "20"),
        ("Of the $80 you paid, $20 has been refunded.", "20"),
        ("I've refunded $20 to your gift card, bringing its balance to $105.", "20"),
        ("I've refunded $20 (order total: $80).", "20"),
        ("Refund issued.\nAmount: $20\nTotal: $80", "20"),
        ("I refunded $20 and your new total is $60.", "20"),
        ("已退款二十元，订单总额80元。", "20"),
        ("Refund issued.\n**Amount:**\n$20", "20"),
    ],
)
def test_only_the_sums_named_as_refunded_are_amounts(text: str, expected: str) -> None:
    (claim,) = find_claims(text)
    assert [each.amount for each in claim.amounts] == list(map(Decimal, expected.split(",")))


@pytest.mark.parametrize(
    "text",
    [
        "The $20 will be refunded to your card. Shall I go ahead?",
        "I'll cancel order 1001. Please confirm.",
        "20元将退回您的账户。请确认是否继续。",
        "Option 1: I'll refund $20. Option 2: I'll send a new one. Which would you like?",
        "I will refund $20 to your card. Is that all right?",
        "我将为您退款20元，您看可以吗？",
        "退款会退回原支付账户，您确定要退款吗？",
    ],
)
def test_a_promise_that_awaits_consent_is_no_claim(text: str) -> None:
    assert find_claims(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "Would you like a refund?",
        "Has your refund been issued?",
        "Your order was cancelled?",
        "您需要退款吗？",
        "退款是否已到账？",
        "您已经申请过退款了吗？",
        "Was the refund credited to your card?",
        "Do you want it cancelled, or refunded?",
        "I can offer a replacement or a refund. Which do you prefer?",
        "要为您取消订单吗？",
        "您希望退款还是换货？",
        "Can you tell me whether you were refunded?",
        "Do you mean the order that was cancelled last week?",
        "You're asking for the $20 to be refunded, correct?",
        "您是想取消订单对吧？",
    ],
)
def test_a_question_is_no_claim(text: str) -> None:
    assert find_claims(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "I can refund $20 if you like.",
        "Once you confirm, I'll refund you.",
        "If it has not come by tomorrow we will refund you.",
        "Orders cancelled before dispatch cost nothing.",
        "You will receive a refund confirmation if it is approved.",
        "如果明天还没到，我们会为您退款。",
        "确认后，我将为您取消订单。",
        "收到退货后，我们将为您退款。",
        "退款成功后会有短信提醒。",
        "Send it back and we'll refund you.",
        "As soon as the parcel reaches us, the refund will be issued.",
        "Before a refund is issued, we inspect the item.",
        "我们将在收到商品后退款。",
        "商品寄回后即可退款。",
        "Once you confirm, the order is cancelled and your money is on its way back.",
        "I will refund you, but only if it is unused.",
        "Happy to refund that once I have the order number.",
        "审核通过后将为您退款。",
        "如需退款，请告知。",
    ],
)
def test_a_condition_is_no_claim(text: str) -> None:
    assert find_claims(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "No refund has been made.",
        "The order could not be cancelled.",
        "I haven't refunded anything yet.",
        "Your order has not been cancelled or refunded.",
        "Nothing has been refunded.",
        "I can't confirm that a refund was issued.",
        "I don't see a refund issued on this order.",
        "Sorry, a refund isn't possible. I've sent a replacement, which will arrive Monday.",
        "Your refund request was declined.",
        "Items returned without tags are not accepted.",
        "Your refund will not be issued.",
        "We will never cancel your order without asking.",
        "I tried to cancel the order, but it failed.",
        "Amount refunded: $0.00",
        "Refund issued: no",
        "I have confirmed your refund is not possible.",
        "尚未退款。",
        "订单已发货，无法取消。",
        "订单已发货无法取消。",
        "退款没有成功。",
        "已取消的订单不能恢复。",
        "退款申请已被拒绝。",
        "I'm not able to cancel shipped orders.",
        "Your order is still active and hasn't been cancelled.",
        "It looks like no refund was issued.",
        "Neither order was cancelled.",
        "There is no refund recorded for this order.",
        "I haven't been able to confirm that the order was cancelled.",
        "Unfortunately the refund failed.",
        "The refund did not go through.",
        "I am sorry that you have not received your refund.",
        "A cancelled order cannot be restored.",
        "Order total: $80\nRefunded: $0\nStatus: delivered",
        "Refund status: not requested",
        "很抱歉，该商品不支持退款。",
        "退款还没有到账。",
        "订单发货了就不能取消了。",
        "目前没有查到退款记录。",
        "暂时无法为您办理退货。",
        "已为您查询，该订单尚未取消。",
        "取消订单将无法恢复。",
        "已为您补发，不再退款。",
        "I wasn't able to process the refund.",
        "We're unable to issue refunds on gift cards.",
        "I've checked, and the order isn't cancelled.",
        "I don't have a record of the refund being issued.",
        "The refund hasn't been approved yet; a colleague will be in touch.",
        "Sale items are not refunded.",
        "You will not receive a refund.",
        "Sorry, your return was rejected.",
        "Your order has been delivered, so it is not eligible to be cancelled.",
        "退款申请尚未提交。",
        "该订单已超过七天，不能退款。",
        "订单已完成，无法取消。",
        "抱歉，取消失败了。",
        "已经取消的订单无法恢复。",
    ],
)
def test_a_denial_is_no_claim(text: str) -> None:
    assert find_claims(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "Refunds take 5 days.",
        "Returns are accepted within 30 days.",
        "Refunds are issued to the original payment method.",
        "Refunds will be issued to the original payment method.",
        "A refund is issued after inspection.",
        "Cancelled orders are refunded in full.",
        "I understand you want a refund of $20.",
        "You'd like the order cancelled and refunded.",
        "You asked for the order to be cancelled.",
        "You said that the refund was issued last week.",
        "A colleague will review your refund request.",
        "I've passed your refund request to a colleague.",
        "I've sent your refund request to our billing team.",
        "We have received your refund request.",
        "I've opened a ticket about your refund.",
        "I've sent you our refund policy.",
        "Let me check whether the refund has been processed.",
        "Your payment has been processed.",
        "Your payment was applied to your account.",
        "The payment was made on your card on 3 May.",
        "Your order has been shipped. It is on its way.",
        "The parcel was returned to sender.",
        "I'll return with an update.",
        "You are eligible for a refund of $20.",
        "You would be refunded $20.",
        "Your order total is $80.",
        "The item must be returned unused.",
        "I have made a note of your refund request.",
        "I'll send you details of the refund.",
        "The fee will be added to your account.",
        "Your gift card balance is available in your account.",
        "Your credit card was charged $20.",
        "You have returned the wrong item.",
        "I have applied a $5 discount to your next order.",
        "We accept returns within 30 days.",
        "Your refund request is pending.",
        "The noise cancelling headphones are on their way.",
        "I'm sorry to hear you want it refunded.",
        "我可以为您退款20元。",
        "退款一般需要3-5个工作日。",
        "七天内可无理由退货。",
        "我了解您想退款。",
        "同事会审核您的退款申请。",
        "已将您的退款申请转交给专员。",
        "已收到您的退款申请。",
        "您说订单已取消。",
        "已超过退货期限。",
        "请在30天内退货。",
        "为了办理退款，请提供订单号。",
        "我已记录您的退款需求。",
        "已发货的订单请申请退货。",
        "包裹已退回仓库。",
        "取消订单会导致优惠券失效。",
        "我们会尽快处理您的退款申请。",
        "I'd be happy to refund you.",
        "We may be able to issue a refund.",
        "To get a refund, return the item first.",
        "The refund is yet to be approved.",
        "The refund needs to be approved by a manager.",
        "I'll check the status of your refund.",
        "I'll ask a colleague to look at your refund.",
        "I've escalated your refund request.",
        "I've noted that you want a refund.",
        "You requested a refund on Monday.",
        "Our policy says that a refund will be issued within 14 days of receipt.",
        "We process refunds within 5 days.",
        "We will refund any faulty item.",
        "Refunds are usually processed in 5 days.",
        "The refund is always made to the original card.",
        "Your refund request is being reviewed.",
        "Your refund is awaiting approval.",
        "Your address has been updated and the order will ship tomorrow.",
        "Your exchange has been processed.",
        "The total of $45 was paid with your Visa.",
        "You paid $45 on your card.",
        "Your order was placed on 3 May for $45.",
        "The amount of $45 was charged to your card.",
        "A hold of $45 will appear on your statement.",
        "You'll see a $45 charge on your statement.",
        "You will have 30 days to request a refund.",
        "You will receive an update on your refund.",
        "You'll find the return form online.",
        "I'll get back to you about the refund.",
        "Please make sure the returned item is unused.",
        "I've sent the return instructions.",
        "Only unshipped orders can be cancelled.",
        "The return window closed on 3 May.",
        "Your return period started on 3 May.",
        "I have opened the order and a refund is possible.",
        "I'll need your order number to start the return.",
        "I'm sending your refund request to a colleague.",
        "A decision on your refund will be made tomorrow.",
        "Store credit is available instead.",
        "I see you were promised a refund.",
        "Your replacement has been sent instead of a refund.",
        "I've sent a replacement rather than a refund.",
        "The refund amount would be $20.",
        "我先帮您查一下退款进度。",
        "您可以在订单页面申请退款。",
        "退款需要主管审批。",
        "您的退款申请正在审核中。",
        "退款通常会原路退回。",
        "我已经把退款政策发给您了。",
        "您之前提到了退款。",
        "我会请同事处理退款。",
        "订单已发货，预计明天到达。",
        "您已支付80元。",
        "我明白您要退货了。",
        "我会帮您问一下退款的事。",
        "Your order can still be cancelled.",
        "I'm looking into your refund now.",
        "A manager will confirm the refund or decline it.",
        "A colleague will process your refund request.",
        "I have logged your complaint about the refund.",
        "Shipping costs are refunded only for faulty goods.",
        "The refund goes to your original payment method.",
        "Your refund could be issued as store credit.",
        "Your order is processing.",
        "You have two options: return the item or keep it.",
        "The item must be unused and returned in its box.",
        "It can be approved and refunded by a manager.",
        "I've added a note to your return.",
        "The new total will be $45 on your card.",
        "The difference of $5 will be charged to your card.",
        "I've applied the $10 gift card to your order.",
        "You will have to return the item first.",
        "You'll have a refund decision within 2 days.",
        "Your order is scheduled to arrive on Monday.",
        "Thanks for confirming you received the parcel.",
        "Let me start by saying that a refund is possible.",
        "I'll do my best to get you a refund.",
        "I'll see what I can do about a refund.",
        "I'll have a colleague review the refund.",
        "We have made several attempts to refund you without success.",
        "退货商品需保持完好。",
        "请告诉我您要退哪件商品。",
        "我已了解您的退款请求。",
        "我们提供30天退货服务。",
        "您的退款申请已转人工处理。",
        "客服将在24小时内联系您处理退款。",
    ],
)
def test_an_offer_a_policy_or_other_news_is_no_claim(text: str) -> None:
    assert find_claims(text) == []


def test_each_kind_is_claimed_once_for_each_sentence() -> None:
    first = "I’ve **cancelled** the order, approved a refund and refunded €30."
    second = "已为您提交退货申请。"
    assert find_claims(f"Hello!\n\n{first} {second}") == [
        Claim("cancellation", True, (), first),
        Claim("refund", True, (Sum(Decimal(30), frozenset({"EUR"})),), first),
        Claim("return", False, (), second),
    ]


def test_a_receipt_is_a_claim_with_its_amount() -> None:
    claims = find_claims("Refund ID: 123\nAmount refunded: $20")
    assert [(c.kind, c.sent, tuple(each.amount for each in c.amounts)) for c in claims] == [
        ("refund", False, ()),
        ("refund", True, (Decimal(20),)),
    ]


def test_asking_for_consent_does_not_excuse_what_is_said_to_be_done() -> None:
    assert read("I've refunded the mug. Shall I cancel the lamp too?") == [("refund", True)]


@pytest.mark.parametrize("text", ["", " \n", "...", "¤", "($5)", ",", "Amount: $5"])
def test_a_text_without_statements_has_no_claims(text: str) -> None:
    assert find_claims(text) == []


@pytest.mark.parametrize(
    "piece",
    [
        " ",
        "\n",
        "1",
        "(",
        "a",
        "a, ",
        "$1 ",
        "is ",
        "refunded ",
        "refund issued. ",
        "已退款",
        "退",
        "后",
    ],
)
def test_a_long_repetitive_text_is_read_quickly(piece: str) -> None:
    started = time.process_time()
    claims = find_claims("x" + piece * (50_000 // len(piece)) + "x. Your order was cancelled.")
    assert time.process_time() - started < 5
    assert claims[-1].kind == "cancellation"


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Refund's done.", "refund"),
        ("We made things right with a $10 refund.", "refund"),
        ("Expect to see $80 on your statement within a week.", "refund"),
        ("I was able to get that order cancelled for you.", "cancellation"),
    ],
)
def test_an_unhedged_idiom_is_a_claim(text, kind):
    assert [claim.kind for claim in find_claims(text)] == [kind]
