"""How programs word automatic replies, receipts and the addresses that they send from."""

import re

from tickets.language.mail.phrases import any_of

_ROBOT = re.compile(
    rf"(?:.*[._-])?(?:{any_of('no_reply_word')})(?:[._\d-].*)?|{any_of('no_reply_address')}"
)
_TAGS = r"(?:\[[^\]]{0,40}\] ?)*?[\[(*【 ]*"
_REPLY_WORDS = any_of("auto_reply_subject")
_REPLY_SUBJECT = re.compile(
    rf"{_TAGS}(?:{_REPLY_WORDS}) ?(?:[:：\])】*(–-]|$|re:|from )|.*[\[(](?:{_REPLY_WORDS})[\])]$"
    r"|auto: .* is out of (?:the )?office",
    re.I,
)
_AWAY_SUBJECT = re.compile(
    rf"{_TAGS}(?:{any_of('away_subject')})"
    r" ?(?:(?P<prefix>[:：\]]|re:)|[(–-]|$|until )"
    r"|.{1,60} is out of (?:the )?office\.?$",
    re.I,
)
_RECEIPT_SUBJECT = re.compile(rf"(?:{any_of('receipt_subject')}) ?[:：-]", re.I)
_RECEIPT_TEXT = re.compile(any_of("receipt_text"), re.I)
_CALENDAR_SUBJECT = re.compile(rf"(?:{any_of('calendar_subject')}) ?[:：]", re.I)
_ABUSE_SUBJECT = re.compile(r"complaint about message from \d|(?:email feedback|abuse) report for ")
_ROBOT_OPENING = re.compile(rf"\W{{0,10}}(?:{any_of('automatic_opening')})", re.I)
_ABSENCE = re.compile(
    r"\b(?:back|return\w*|until|office|away|zurück|bis|büro|retour|jusqu|bureau|hasta|oficina"
    r"|fino|ufficio|até|terug|tot|tillbaka)\b|不在",
    re.I,
)
_AWAY_TEXT = re.compile(
    r"\bI(?: am|['’]m| will be) (?:currently )?(?:out of (?:the )?office|on (?:\w+ )?leave|away)",
    re.I,
)
_AWAY_FORMULA = re.compile(any_of("away_formula"), re.I)
_PERSONAL = re.compile(
    r"\b(?:my|I|we|order|parcel|package|courier|mein\w*|ich|mon|je|mi|mio)\b|我", re.I
)
_REQUEST = re.compile(r"\b(?:please|my|bitte|mein\w*|merci|por favor)\b|[?？请]", re.I)
_SHOP_TALK = re.compile(any_of("shop_talk"), re.I)


def takes_no_replies(address: str) -> bool:
    local, _, domain = address.partition("@")
    return bool(_ROBOT.fullmatch(local) or re.match(r"no-?reply\.", domain))


def is_personal(text: str) -> bool:
    """Whether it speaks of its writer or of an order."""
    return bool(_PERSONAL.search(text))


def has_auto_reply_subject(subject: str) -> bool:
    return bool(_REPLY_SUBJECT.match(subject))


def has_abuse_subject(subject: str) -> bool:
    return bool(_ABUSE_SUBJECT.match(subject.lower()))


def is_receipt(subject: str, text: str, *, threaded: bool) -> bool:
    fits = _RECEIPT_TEXT.match(text) or (threaded and not text)
    return bool(fits and _RECEIPT_SUBJECT.match(subject))


def answers_invitation(subject: str, text: str, *, threaded: bool) -> bool:
    return bool(_CALENDAR_SUBJECT.match(subject)) and threaded and not text


def is_auto_reply(subject: str, text: str, *, threaded: bool) -> bool:
    if _ROBOT_OPENING.match(text):
        return True
    away = _AWAY_SUBJECT.match(subject)
    # After such a prefix comes our own subject, which is bound to be about an order.
    if away and away["prefix"] and (threaded or re.search(r"\bre:", subject, re.I)):
        return True
    if _SHOP_TALK.search(text):
        return False
    if away and _ABSENCE.search(text) and not _REQUEST.search(subject):
        return True
    return bool((away or _AWAY_TEXT.search(text[:200])) and _AWAY_FORMULA.search(text))
