import pytest

from tickets.language.policy_claims import unfounded_offer

READ = [
    "Personalised items cannot be returned. We take PayPal. We ship worldwide.",
    "支持微信支付。",
]


@pytest.mark.parametrize(
    "reply",
    [
        "The shop does not offer engraving on trophies.",
        "Sorry, we don't currently sell gift cards.",
        "Yes, we accept Bitcoin.",
        "我们不提供刻字服务。",
    ],
)
def test_silence_is_no_ground_for_yes_or_no(reply):
    assert unfounded_offer(reply, READ)


@pytest.mark.parametrize(
    "reply",
    [
        "Yes, we accept PayPal.",
        "We do not accept returns of personalised items.",
        "We ship to Canada.",
        "I do not know whether engraving is offered.",
        "I could not find out whether we offer engraving.",
        "我们支持微信支付。",
    ],
)
def test_what_was_read_may_be_said(reply):
    assert unfounded_offer(reply, READ) is None


def test_a_translation_is_not_held_to_its_sources_words():
    assert unfounded_offer("We accept WeChat Pay.", READ[1:]) is None
    assert unfounded_offer("我们支持贝宝。", READ[:1]) is None
