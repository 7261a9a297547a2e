import pytest

from testbed.model import call
from tests.rig import outcome, replies
from tickets.language.action_claims import find_action_claims
from tickets.language.claims import find_claims
from tickets.operators import ticket_actions

CHANGED = "I have changed your address to 1 Dock Road."


def find_action_claim(reply, promised=False):
    return next((c.sentence for c in find_action_claims(reply) if c.sent or promised), None)


@pytest.mark.parametrize(
    "reply",
    [
        CHANGED,
        "Good news! Your shipping address has been successfully updated.",
        "We’ve gone ahead and swapped the size for an L, and you need not do anything.",
        "The exchange has been initiated for order #W1.",
        "I've sent a replacement.",
        "Your password is now reset.",
        "An exchange has been requested for you.",
        "Both modifications have been completed.",
        "The kettle has been swapped for a larger one.",
        "Your raincoat has been changed to a medium.",
        "Your order has been changed to the jug with no lid.",
        "A replacement for the tent (two people, green, no porch, steel poles) has been sent.",
        "I've issued the refund and sent a replacement.",
        "I've issued a gift card instead of a refund.",
        "I've switched the refund to your gift card.",
        "I've added a lamp to your order and refunded the postage.",
        "已为您修改收货地址。",
        "您的地址已更新。",
        "我已经把地址改为上海市。",
        "已为您安排换货。",
    ],
)
def test_a_deed_is_found(reply):
    assert find_action_claim(reply)


@pytest.mark.parametrize(
    "reply",
    [
        "I cannot change your address.",
        "Your address has not been changed.",
        "Once your address has been updated, a colleague will write.",
        "Would you like the size changed?",
        "You can change your password under Account.",
        "Your order's tracking has been updated.",
        "I have passed your exchange request to a colleague.",
        "Your order has been sent, and your refund has been processed.",
        "None of the items have been exchanged.",
        "I have made no change, and no exchange has been requested.",
        "Our opening hours have been changed to 9 to 5.",
        "The exchange you requested needs a colleague.",
        "地址还没有修改。",
        "物流信息已更新。",
        "请问需要修改地址吗？",
    ],
)
def test_anything_else_is_not(reply):
    assert find_action_claim(reply) is None


@pytest.mark.parametrize(
    "reply",
    [
        "I've issued a refund of $12.50 to your gift card.",
        "The refund for your order has been added to your account.",
        "Your refund to the original gift card has been processed.",
    ],
)
def test_a_refund_is_left_to_the_ledger(reply):
    assert find_action_claim(reply) is None
    assert find_claims(reply)


def test_a_deed_is_told_only_after_a_write(rig):
    ticket = rig.run(CHANGED, CHANGED)
    assert (outcome(ticket), "Dock Road" in str(replies(ticket))) == ("unverified_reply", False)
    rig.add_tool(
        '@tool(writes=True)\ndef move(to: str) -> str:\n    "Move."\n    return to', "move"
    )
    assert outcome(rig.run(call("move", to="1 Dock Road"), CHANGED)) == "resolved"


@pytest.mark.parametrize(
    ("reply", "found"),
    [
        ("I am sorry. We will send a replacement.", True),
        ("I'll update your address right away.", True),
        ("We are going to give you a discount.", True),
        ("我们会尽快为您补发。", True),
        ("If it is faulty, we will replace it.", False),
        ("We'll issue a full refund rather than a replacement.", False),
        ("A colleague will decide on a replacement.", False),
        ("I will issue the refund to your gift card.", False),
    ],
)
def test_a_promised_deed_is_found_when_asked_for(reply, found):
    assert (bool(find_action_claim(reply, promised=True)), find_action_claim(reply)) == (
        found,
        None,
    )


def test_an_escalation_does_not_carry_a_promise_of_goods(rig):
    ticket = rig.run(call("escalate", reason="Broken.", reply="Sorry. We will send a replacement."))
    assert replies(ticket)[0].startswith("Sorry.")
    assert (outcome(ticket), "replacement" in str(replies(ticket))) == ("agent_request", False)
    ticket_actions.release(
        rig.desk, ticket.id, "Tell them that we will send a replacement.", by="ana"
    )
    assert outcome(rig.resume(ticket, "We will send a replacement.")) == "resolved"
