"""The English vocabulary of claims. Patterns read lower-case text with ¤ for each sum."""

import re
from enum import Enum
from typing import NamedTuple


class Sense(Enum):
    """Verbs by meaning. Each is a regular stem, or "base/past/-ing"."""

    REFUND = "refund reimburse credit compensate repay/repaid/repaying"
    CANCEL = "cancel cancel/cancelled/cancelling void"
    MOVE = (
        "issue process complete finalise finalize apply/applied/applying deposit post release "
        "send/sent/sending pay/paid/paying make/made/making give/gave/giving give/given/giving "
        "transfer/transferred/transferring put/put/putting wire push add execute provide disburse "
        "reverse return restore settle handle sort action remit load dispatch finish "
        "do/done/doing take/taken/taking take/took/taking"
    )
    SUBMIT = (
        "submit/submitted/submitting approve initiate start record log/logged/logging file create "
        "open arrange authorise authorize confirm accept schedule queue set/set/setting raise book "
        "request place grant register lodge trigger enter generate begin/begun/beginning kick "
        "organise organize expedite"
    )
    ARRIVE = (
        "arrive appear show reflect land reach hit/hit/hitting clear follow come/came/coming "
        "go/gone/going go/went/going leave/left/leaving"
    )
    GET = "receive get/got/getting see/seen/seeing expect have/had/having find/found/finding notice"


class Verb(NamedTuple):
    sense: Sense
    base: str
    past: str
    ing: str


def _verb(sense: Sense, entry: str) -> Verb:
    stem = entry.removesuffix("e")
    return Verb(sense, *(entry.split("/") if "/" in entry else (entry, stem + "ed", stem + "ing")))


VERBS = {
    form: verb
    for sense in Sense
    for verb in (_verb(sense, entry) for entry in sense.value.split())
    for form in (verb.base, verb.past, verb.ing)
}

# Words that may stand among the auxiliaries without weakening them.
ADVERB = re.compile(
    r"\b(?:(?!(?:usual|normal|typical|general|on|app|supp|rep|probab|like|possib)ly)[a-z]{2,}ly"
    r"|now|just|already|also|(?<!^)(?:all|both)|indeed|then|soon|today|still|hereby|therefore"
    r"|in full"
    r"|(?:gone|went|go|going) ahead (?:and|to)|of course|in fact|as requested|please|instead)\b"
)
NOUN = re.compile(
    r"\b(?:(?P<refund>refunds?|reimbursements?|repayment|reversal|money back|credit(?! card)"
    r"|refunded (?:amount|sum|money))"
    r"|(?P<return>returns?|rma)|(?P<cancellation>cancell?ations?))\b"
    r"(?! (?:polic|window|period|instruct|option|detail|form|address|fee|method|eligib|term|rule"
    r"|question|quer|inquir|enquir|team|depart|info|link|guide|reason|ship|deadline|time|date"
    r"|decision|review))"
    r"|(?P<money>¤|\b(?:money|funds|amount|difference|total|sum|cash|penny|cent)\b)"
    r"|\b(?P<owed>payment(?! method)|charges?|costs?|price|fees?|balance|transaction)\b"
)
OTHER_THING = re.compile(
    r"\b(?:parcel|package|replacement|e-?mail|message|note|update|instructions|copy|link|ticket"
    r"|discount|coupon|voucher|points|miles|hold)\b"
)
NOT_AN_ORDER = re.compile(
    r"\b(?:refund|return|exchange|request|label|ticket|appointment|newsletter|flight|pickup|code"
    r"|coupon|voucher|warranty|call|callback|card|e-?mails?|messages?|tracking)\b"
)
REQUEST = re.compile(r"\b(?:request|application|claim|case)s?\b")
GENERIC = re.compile(
    r"(?:and |but |so )?(?:(?:all|approved|eligible|most|any|our|card|partial|full|such|cancell?ed"
    r"|returned|damaged|faulty|defective|pending|unshipped|sale|store) )*"
    r"(?:refunds|returns|cancell?ations|orders|items|purchases|payments|customers|products"
    r"|(?:refund|return|cancell?ation) requests|shipping|every|each|any)\b"
    r"(?!.*(?:¤|\byour order|\bboth\b))"
)
TO_CUSTOMER = re.compile(
    r"\b(?:to|in|into|on|onto|reach|reached|hit) (?:you\b|(?:your|the) (?:[a-z]+ ){0,2}"
    r"(?:card|account|paypal|visa|mastercard|bank|wallet|method|balance|statement))|\byour way\b"
)
HANDED_OVER = re.compile(
    r"\b(?:to|with|by) (?:an?|our|the|my|one of our) (?:[a-z]+ ){0,2}"
    r"(?:colleague|team|agent|specialist|manager|supervisor|department|person|human|queue)"
)

QUESTION = re.compile(
    r"^(?:(?:and|but|so|or) )?(?:(?:has|have|had|was|were|is|are|did|do|does|will|would|can"
    r"|could|shall|should|may)(?:n't)? (?:i|we|you|it|your|the|an?|this|that|they|there|any)\b"
    r"|(?!.*anything else)(?!i\b|we\b).*\?$)"
)
UNASSERTED = re.compile(
    r"\b(?:if|whether|unless|once|until|when(?! i )|whenever|before|as soon as|in case"
    r"|provided that|assuming|suppose|after (?:the|your|it|we|a)|should you"
    r"|(?<!as )you(?:'ve| have| were)? (?:said|say|mention(?:ed)?|told|wrote|believe|think|claim)"
    r"|(?:not|cannot|unable to|[a-z]+n't) (?:[a-z]+ ){0,3}?(?:confirm|say|tell|see|find|show|mean"
    r"|promise|guarantee|verify|think|believe|sure|true|appear|look like|indicate)"
    r"|no (?:record|sign|evidence|indication|guarantee|confirmation)|nothing (?:shows|says)"
    r"|(?:ensure|to check|to verify|wish|hope) (?:that|i|we|the|your))\b"
)
CONDITION = re.compile(
    r"\b(?:if|unless|once|when|whenever|until|as soon as|as long as|so long as|provided|assuming"
    r"|upon|on receipt|after|in case|in (?:that|which) case|in the event|should (?:you|it|the)"
    r"|subject to|otherwise|usually|normally|typically|generally|always|only|either|policy"
    r"|pending (?:approval|inspection|review)|with your "
    r"(?:ok|go-ahead|approval|confirmation|permission|consent))\b"
    r"|^(?:just |please |simply )?(?:send|reply|say|confirm|return|ship|post|tell|give) "
    r"(?:it|them|the|your|us|me|yes|with)\b"
)
COURTESY = re.compile(
    r"\b(?:(?:do not|don't|not to|no need to) worry|no (?:worries|problem)|once again"
    r"|(?:let me know |let us know )?if (?:you (?:have|need) (?:any|more|further|other|help)"
    r"|there(?: is|'s) anything)[a-z ]{0,30}?(?=[,.!]|$)"
    r"|(?:after|upon) (?:reviewing|checking|looking|speaking|(?:a |further )?review))"
)
_ACT = (
    r"(?:proceed|go ahead|continue|confirm|refund|cancel|return|process|issue|submit|exchange"
    r"|start|initiate|do (?:so|that|this|it))"
)
GO_AHEAD = re.compile(
    rf"\b(?:(?:would you like|do you wish|want|you'd like|you would like) (?:me |us )to {_ACT}"
    rf"|(?:would you like|do you want|do you wish|sure you want|ok|okay|happy|ready) to {_ACT}"
    rf"[^.]{{0,160}}\?|(?:shall|should|can|may) (?:i|we) {_ACT}"
    r"|(?:please|you|kindly) confirm\b"
    r"(?! (?:receipt|once|when|(?:that )?you(?:'ve| have)? (?:received|got)))"
    r"|(?:need|await|awaiting|waiting for|have) your (?:confirmation|approval|go-ahead|consent|ok)"
    r"|(?:reply|respond|answer|say|type) (?:with )?'?(?:yes|confirm)|yes/no|say the word"
    r"|do you (?:agree|accept|approve)|sounds? good\?|once confirmed"
    r"|(?:is|does|would|will) (?:that|this|it) (?:be |sound )?"
    r"(?:ok|okay|alright|all right|fine|good|acceptable|correct|right|work|suit)\b[^.]{0,30}\?"
    r"|(?:how|if|whether) (?:you'd|you would|would you|you) (?:like|want|wish) to (?:proceed|go)"
    r"|which (?:one )?(?:would|do) you (?:like|prefer|want)"
    r"|(?:which|what) (?:option|payment method)[^.]{0,60}\?)|^(?:confirm|proceed|ok|okay)\?"
)
OTHER_SUM = re.compile(
    r"\b(?:(?:of|for|from|on|against) (?:your|the|an?|that|this) (?:original |full |total )?"
    r"|(?:order|purchase|order total|price|fee|balance|subtotal)"
    r"(?<!purchase price)(?<!full price)(?: of| is| was| is now| to| totall?ing|:) "
    r"|(?:worth|costing|cost|priced at|you paid|minus|less|not|instead of|rather than|out of"
    r"|deducting|excluding|leaving|keeping|including) (?:the |an? )?)¤"
    r"|(?<=¤ of )¤|¤(?= (?:order|purchase|item|restocking|deduct|minus|less|- ¤))|(?<=¤ - )¤"
    r"|¤(?= (?:stays|remains|is still|is left))"
)
AMOUNT_ONLY = re.compile(
    r"(?:and )?(?:(?:the |your |a )?(?:(?:total|full|refund|refunded) ){0,2}"
    r"(?:amount|sum|refund|total)(?: refunded| credited| of (?:the|your) refund| to be refunded)?"
    r" ?(?:[:|=-]|is|was|will be|comes to|came to|of)? ?"
    r"|(?:that|it|this)(?:'s| is| was| comes to| came to) (?:for |a total of )?"
    r"|totall?ing |for |in the amount of )?"
    r"¤(?: in (?:total|all|full)| total| back| to your [a-z ]{1,30})?[ .!|]*$"
)
IDIOM = re.compile(
    r"(?P<refund>\b(?:refunded|reimbursed|your (?:¤ |full )?refund|refund's|refund of ¤)|¤ refund"
    r"|(?:\b(?:money|funds|penny|cent|amount|payment)|¤) (?:[a-z']+ ){0,5}back\b"
    r"|(?:\b(?:money|funds|credit)|¤) (?:[a-z']+ ){0,5}(?:on|in|into|onto|to) your (?:[a-z]+ )?"
    r"(?:card|account|statement|bank|paypal|wallet))"
    r"|(?P<cancellation>\b(?:order|it|purchase) (?:[#a-z0-9']+ ){0,3}cancell?ed\b)"
)
HEDGE = re.compile(
    r"n't|\b(?:no|not|never|nothing|none|neither|without|un(?:able|fortunately)|cannot|zero"
    r"|can|could|would|may|might|must|should|whether|why|how|what|where|which|about|regarding"
    r"|want|wants|wanted|like|wish|prefer|ask\w*|request\w*|expected|need\w*|said|say|mention\w*"
    r"|told|understand|sorry|wait\w*|await\w*|review\w*|check\w*|look\w*|help|decid\w*|decision"
    r"|eligib\w*|qualif\w*|entitled|possible|offer\w*|option|or|declined|denied|rejected|failed"
    r"|refused|pending|colleague|team|please|to be|to (?:have|process|issue|start|complete)"
    r"|subscription|you paid|hold|total|update"
    r"|orders|items|refunds|purchases|points|miles|charged?|remains?)\b"
    r"|: ?¤"
)
