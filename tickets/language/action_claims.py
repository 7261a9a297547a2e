"""What a reply says was done, apart from money: a change, an exchange, a parcel sent again."""

import re
from collections.abc import Iterator

from tickets.language.amounts import mask_sums
from tickets.language.folding import fold, pattern
from tickets.language.readings import Claim

_THING = (
    r"(?:address|e-?mail|phone|password|account|subscription|order|items?|size|colou?r|quantity"
    r"|delivery|shipping|payment|details|exchange|replacement|label|voucher|coupon|gift card"
    r"|store credit|pick-?up)"
)
_CHANGED = (
    r"(?:changed|updated|modified|amended|corrected|swapped|exchanged|switched|reset|deleted"
    r"|removed|added|upgraded|expedited|rescheduled|redirected|re-?shipped|resent|unsubscribed)"
)
_MADE = (
    r"(?:arranged|initiated|processed|created|issued|sent|e-?mailed|placed|submitted|scheduled"
    r"|requested|completed)"
)
_NEW = (
    r"(?:exchange|replacement|label|voucher|coupon|gift card|store credit|pick-?up|change"
    r"|modification)s?"
)
_JUST = r"(?: (?:now|just|already|also|successfully|gone ahead and))*"
_NEAR = r"[^.!?\n]{0,50}?"
_CLAIM = pattern(
    rf"\b(?:i|we)(?:'ve| have)?{_JUST} (?:{_CHANGED}\b{_NEAR}\b{_THING}|{_MADE}\b{_NEAR}\b{_NEW})\b"
    rf"|\b{_THING}\b{_NEAR} (?:ha(?:s|ve){_JUST} been|is now|was successfully){_JUST} {_CHANGED}\b"
    rf"|\b{_NEW}\b{_NEAR} (?:ha(?:s|ve){_JUST} been|is now|was successfully){_JUST} {_MADE}\b"
    # Goods go by any name, so here the verb alone must tell.
    rf"|\bha(?:s|ve){_JUST} been{_JUST} (?:exchanged|swapped)\b"
    rf"|\byour\b{_NEAR} ha(?:s|ve){_JUST} been{_JUST} (?:changed|updated|modified|switched) to\b"
    r"|已经?(?:成功)?(?:[为帮替给][您你])?(?:[将把][^,.。]{0,25})?(?:成功)?"
    r"(?:修改|更改|改[为成好到]|变更|更换|重置|补发|注销|(?:安排|办理|提交)了?[^,.。]{0,6}(?:换货|补发))"
    r"|已经?[为帮替][您你]更新|地址[^,.。]{0,10}已经?(?:成功)?更新|(?:修改|更改|换货)成功"
)
_PROMISE = pattern(
    r"\b(?:i|we)(?:'ll| will|(?:'m| am|'re| are) going to)(?: \w{1,12}ly| now| also)? "
    rf"(?:(?:send|ship|arrange|issue|provide|give|offer)\b{_NEAR}\b(?:{_NEW}|discount|new one)"
    r"|(?:change|update|exchange|swap|replace|resend|re-?ship) (?:it|your|the|this|that))\b"
    r"|我们?[会将][^,.。]{0,12}(?:补发|重新发|更换|换货|修改|更改|优惠券)"
)
_INSTEAD = pattern(r"\b(?:rather than|instead of|not)\b")
_UNSURE = pattern(
    r"\b(?:once|if|when|after|until|unless|whether|tracking|status|notes?|colleague|team)\b"
    r"|\?|如果|[没未]|无法|不能|是否|吗"
)
_DENIED = pattern(r"\b(?:not|no|none|nothing|never|cannot)\b|n't")
_ASIDE = pattern(r" ?\([^()]{0,120}\)")
# What a refund is for, or where it goes, is no such action. The ledger answers for refunds.
_OF_A_REFUND = pattern(
    r"(?<=refund)(?: of \S{1,12})?(?: (?:to|on|onto|into|for) (?:your|the) (?:original )?"
    r"(?:gift card|account|payment|order|items?)\b){1,2}"
)
_DIVERTED = pattern(r"\b(?:changed|updated|switched|redirected)\b")


# What a claim or a tool may be about. A tool that is about something else cannot back the claim.
_SUBJECTS = pattern(
    r"(?P<address>address|street|\bmove|redirect|地址)|(?P<return>return|\brma\b|label|退货)"
    r"|(?P<credit>credit(?! card)|voucher|coupon|gift ?card|discount|优惠券|余额)"
    r"|(?P<exchange>exchang|replac|swap|re-?ship|resen[dt]|size|colou?r|换|补发)"
    r"|(?P<cancel>cancel|取消)|(?P<subscription>subscri|newsletter|订阅)"
    r"|(?P<account>password|account|e-?mail\b|phone|密码|账户)"
)


def subjects(text: str) -> frozenset[str]:
    return frozenset(str(hit.lastgroup) for hit in _SUBJECTS.finditer(fold(text).replace("_", " ")))


def find_action_claims(reply: str) -> Iterator[Claim]:
    """Each thing that it says was done, and each that it says will be."""
    for sentence in re.split(r"(?<=[!?。！？\n])|(?<=\. )", reply):
        folded = fold(sentence[:1000])
        clauses = re.split(r"[;—]|, (?:but|and|so) |,但", folded)
        done = [(words, True) for words in map(_claims_one, clauses) if words]
        for words, sent in done or [(_promises_one(folded), False)]:
            if words:
                about = subjects(words)
                sums = mask_sums(sentence)[1] if "credit" in about else ()
                yield Claim("change", sent, tuple(sums), sentence.strip(), about=about)


def _promises_one(sentence: str) -> str:
    sentence = _OF_A_REFUND.sub("", sentence)
    hit = _PROMISE.search(sentence)
    return hit[0] if hit and not (_UNSURE.search(sentence) or _INSTEAD.search(hit[0])) else ""


def _claims_one(clause: str) -> str:
    if not _DIVERTED.search(clause):
        clause = _OF_A_REFUND.sub("", clause)
    for text in (clause, _ASIDE.sub("", clause)):
        hit = _CLAIM.search(text)
        # A later "no" describes the goods: "changed to the one with no lid".
        if hit and not (_UNSURE.search(text) or _DENIED.search(text, 0, hit.end())):
            return text[hit.start() :]
    return ""
