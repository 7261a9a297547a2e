"""English claims: a verb, the auxiliaries that give its tense, and its subject or object.

Only the listed chains of auxiliaries assert anything, so "could not be", "would be" and "to be"
need no rule of their own.
"""

import re
from collections.abc import Iterator

from tickets.text.claims_grammar import Grammar, Kind, Stage, Statement

_WINDOW = 160

# Each verb is "base/past/-ing", or a stem that takes -ed and -ing.
_REFUNDING = "refund reimburse credit repay/repaid/repaying"
_CANCELLING = "cancel cancel/cancelled/cancelling void"
_MOVING = (
    "issue process complete finalise finalize apply/applied/applying deposit post release "
    "send/sent/sending pay/paid/paying make/made/making give/gave/giving give/given/giving "
    "transfer/transferred/transferring put/put/putting wire push add execute provide disburse "
    "reverse return restore settle handle sort do/done/doing take/taken/taking take/took/taking"
)
_SUBMITTING = (
    "submit/submitted/submitting approve initiate start record log/logged/logging file create "
    "open arrange authorise authorize confirm accept schedule queue set/set/setting raise book "
    "request place grant register lodge trigger enter generate begin/begun/beginning"
)
_ARRIVING = (
    "arrive appear show reflect land reach hit/hit/hitting clear come/came/coming "
    "go/gone/going go/went/going"
)
_GETTING = "receive get/got/getting see/seen/seeing expect"


def _forms(verbs: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    for verb in verbs.split():
        stem = verb.removesuffix("e")
        forms = tuple(verb.split("/")) if "/" in verb else (verb, stem + "ed", stem + "ing")
        for form in forms:
            yield form, forms


_VERBS = {
    form: (group, forms)
    for group in (_REFUNDING, _CANCELLING, _MOVING, _SUBMITTING, _ARRIVING, _GETTING)
    for form, forms in _forms(group)
}
_WORD = re.compile(r"[a-z]+")
_ADVERB = re.compile(
    r"\b(?:(?!(?:usual|normal|typical|general|on|app|supp|rep|ju|probab|like|possib)ly)[a-z]{2,}ly"
    r"|now|just|already|also|all|both|indeed|since|then|soon|today|still|hereby|therefore|in full"
    r"|(?:gone|went|go|going) ahead (?:and|to)|of course|in fact|as requested|please)\b ?"
)
_CONTRACTIONS = {"'ve": " have", "'ll": " will", "'m": " am", "'re": " are", "'s": " is"}
_CONTRACTION = re.compile(r"'(?:ve|ll|m|re)\b|'s(?= (?:been|being|all|now|already|on|[a-z]+ed)\b)")

_US = r"\b(?:i|we|team|colleague|department|system|manager|warehouse|shop|store|billing)"
_WILL = r"\b(?:will|shall|(?:am|is|are) (?:going|about|set|scheduled|due|expected) to)"
_PASSIVE_PAST = re.compile(r"\b(?:(?:has|have|had|is) been|was|were|got|(?:shows?|marked) as) $")
_PASSIVE_STATE = re.compile(r"\b(?:is|are) $")
_PASSIVE_UNDER_WAY = re.compile(r"\b(?:is|are) (?:being|getting) $")
_PASSIVE_FUTURE = re.compile(rf"(?:{_WILL}|\bshould) (?:be|get) $")
_ACTIVE_PAST = re.compile(rf"(?:{_US} (?:have |has |had )?|^(?:and )?have )$")
_ACTIVE_DID = re.compile(rf"{_US} (?:did|(?:have )?managed to|(?:was|were|have been) able to) $")
_ACTIVE_FUTURE = re.compile(
    rf"(?:{_US} {_WILL}|^(?:and )?will|\blet me) (?:(?:proceed|make sure|be sure) (?:to|and) )?$"
)
_ACTIVE_UNDER_WAY = re.compile(rf"(?:{_US} (?:am|is|are|will be|will proceed with) |^)$")
_HAVE_IT_DONE = re.compile(rf"{_US} (?P<will>will (?:have|get)|(?:have )?(?:had|got)) (?!not|no)")
_COMING = re.compile(rf"(?:{_WILL}|\bshould|\bcan(?= $)) (?:be )?$")
_PERFECT = re.compile(r"\b(?:has|have) $")
_AND = re.compile(r"(?:^|\b)(?:and|&) $")
_NOT_TERSE = re.compile(
    r"\b(?:be|been|being|is|are|am|was|were|has|have|had|to(?= $)|not|never|can|cannot|could"
    r"|would|may|might|must|will|get|want|like|need|you(?= $)|the(?= $)|an?(?= $)|your(?= $))\b|n't"
)
_TERSE_END = re.compile(
    r" ?(?:$|[^\w ]|(?:to|on|for|in|and|back|via|as|at|today|now|[a-z]+ly)\b)"
    r"(?!.*\b(?:is|are|takes?|can|cannot|may|will not|must)\b)"
)

_NOUN = re.compile(
    r"\b(?:(?P<refund>refunds?|reimbursements?|repayment|reversal|money back"
    r"|(?<!gift )credit(?! card))|(?P<return>returns?|rma)|(?P<cancellation>cancell?ations?))\b"
    r"(?! (?:polic|window|period|instruct|option|detail|form|address|fee|method|eligib|term|rule"
    r"|question|quer|inquir|enquir|team|depart|info|link|guide|reason|ship|deadline|status|time))"
    r"|(?P<money>¤|\b(?:money|funds|amount|difference|payment(?! method)|charges?|cost|price|fee"
    r"|balance|total|sum)\b)"
)
_OBLIQUE = re.compile(
    r"\b(?:about|regarding|concerning|on|(?<!request )(?<!requests )for|with|to|(?<!¤ )in"
    r"|(?<!amount )(?<!total )(?<!sum )(?<!care )of|from|into|explaining|that|how|why|whether)\b"
)
_LEAD_IN = re.compile(
    r"^.*(?:\b(?:that|know|confirm|see|say|report|news|shows?|since|as)\b(?! ?$)|:(?! ?¤? ?$))"
)
_PRONOUN = re.compile(r"(?:and |but |so )?(?:it|that|this|they|which|one|this one|)[ .!]*")
_NO = re.compile(r"\b(?:no|not|none|nothing|neither|nor|never|zero)\b|n't")
_NO_OBJECT = re.compile(r" (?:you )?(?:no|none|nothing|neither|not)\b")
_GENERIC = re.compile(
    r"^(?:and |but |so )?(?:(?:approved|eligible|most|any|our|card|partial|full|such|cancell?ed"
    r"|returned|damaged|faulty|defective|pending|unshipped) )*"
    r"(?:refunds|returns|cancell?ations|orders|items|purchases|payments|customers|products"
    r"|(?:refund|return|cancell?ation) requests|shipping|every|each|any)\b(?!.*(?:¤|\byour order))"
)
_THEIRS = re.compile(r"\b(?:you|your|it|this|that|they|which)\b|¤|[0-9]{3}|^(?:and )?$|\bthe\b")
_NOT_AN_ORDER = re.compile(
    r"\b(?:refund|return|exchange|request|label|ticket|appointment|newsletter|flight|pickup|code"
    r"|coupon|voucher|warranty|call|callback)\b"
)
_HOMEWARD = re.compile(
    r"\bback\b|\b(?:to|in|into|on|onto|reach|hit) (?:you\b|(?:your|the) (?:[a-z]+ ){0,2}"
    r"(?:card|account|paypal|visa|mastercard|bank|wallet|method|balance|statement))"
)
_HANDED_OVER = re.compile(
    r"\b(?:to|with) (?:a|an|our|the|my) (?:[a-z]+ ){0,2}"
    r"(?:colleague|team|agent|specialist|manager|supervisor|department|person|human|queue)"
)
_REQUEST = re.compile(r"\b(?:request|application|claim|ticket|case)s?\b")
_STATE = re.compile(
    r"(?:\b(?P<verb>is|are|was|has been|will be|should be) |: ?|^|(?<=refund )|(?<=return )"
    r"|(?<=cancellation ))(?:(?:now|already|all|currently) )?"
    r"(?:(?P<done>complete|successful|back (?:on|in|with))|on (?:its|the|their) way|en route"
    r"|under ?way|in progress|in the works|in motion|in process|processing|all set|confirmed"
    r"|pending(?! (?:[a-z]+ )?(?:review|approval|confirmation|order))|incoming"
    r"|(?:coming|heading|headed) (?:back|to you|your way)|(?P<there>available|visible|in your))\b"
)
_RECEIPT = re.compile(
    r"(?:\b(?:your |the )?)(?P<noun>refund|return|rma|cancell?ation)(?: (?:id|number|no\.?|ref\.?"
    r"|reference|confirmation|authori[sz]ation|transaction|receipt|code)){1,3}"
    r"(?: ?[:#|]| is)[ #]{0,3}[a-z_-]{0,8}[0-9]"
    r"|^(?P<figure>(?:total )?refund(?: amount| total)?) ?[:|] ?¤"
    r"|\bhere(?: is|'s) your (?:¤ )?(?P<given>refund)(?= of|[.!:]|$)"
)
_STATUS = re.compile(r"^(?:(refund|return|cancell?ation|order) )?status ?[:|] ?")


def _plain(words: str) -> str:
    return _ADVERB.sub("", _CONTRACTION.sub(lambda m: _CONTRACTIONS[m[0]], words))


def _head(phrase: str) -> str:
    """Cut a noun phrase before its first preposition: "an email about your refund" is no refund."""
    return _OBLIQUE.split(phrase, maxsplit=1)[0]


def _kinds(phrase: str, context: str, homeward: bool) -> list[Kind]:
    """Say what a subject or object is. Mere money is a refund only on its way to the customer."""
    head = _head(phrase).strip()
    names = [noun.lastgroup for noun in _NOUN.finditer(head)]
    if _PRONOUN.fullmatch(head):
        for earlier in reversed(context.split(", ")[-3:]):
            if names := [noun.lastgroup for noun in _NOUN.finditer(earlier)][:1]:
                break
            if re.search(r"\b(?:order|parcel|package|item|replacement|e-?mail|ticket)\b", earlier):
                break
    kinds: tuple[Kind, ...] = ("refund", "return", "cancellation")
    named = [kind for kind in kinds if kind in names]
    return named or (["refund"] if "money" in names and homeward else [])


def _subject(lead: str) -> str:
    return _LEAD_IN.sub("", lead).strip()


def _tense(word: str, lead: str, rest: str) -> tuple[Stage, str | None] | None:
    """Give the furthest stage that the tense allows, and the subject unless the shop is it."""
    group, (base, past, ing) = _VERBS[word]
    if group is _GETTING:
        if re.search(r"\byou (?:will|should|can(?= $)|are going to) (?:be )?$", lead):
            return (Stage.PROMISED, None) if "can " not in lead or base == "expect" else None
        return (Stage.SENT, None) if word == past and lead.endswith("you have ") else None
    if group is _ARRIVING and word != past:
        coming = _COMING.search(lead)
        if coming and not lead.endswith("can "):
            return Stage.PROMISED, _subject(lead[: coming.start()])
        return None
    if word == past:
        if _ACTIVE_PAST.search(lead):
            return Stage.SENT, None
        for pattern, stage in (
            (_PASSIVE_FUTURE, Stage.PROMISED),
            (_PASSIVE_UNDER_WAY, Stage.SUBMITTED),
            (_PASSIVE_PAST, Stage.SENT),
            (_PASSIVE_STATE, Stage.SENT),
            (_PERFECT, Stage.SENT),
        ):
            if auxiliary := pattern.search(lead):
                subject = _subject(lead[: auxiliary.start()])
                if pattern is _PERFECT and re.search(
                    r"\b(?:you|would|could|should|may) $", subject + " "
                ):
                    return None
                if pattern is _PASSIVE_STATE and (
                    not _THEIRS.search(subject)
                    or re.search(r"\b(?:within|once|when|after|if)\b", rest)
                ):
                    return (Stage.PROMISED, subject) if "your" in subject else None
                return stage, subject
        if causative := _HAVE_IT_DONE.search(lead):
            stage = Stage.PROMISED if "will" in causative["will"] else Stage.SENT
            if not _NOT_TERSE.search(lead[causative.end() :]):
                return stage, lead[causative.end() :].strip()
        if not lead and re.match(r" (?:you|your|the|it|an?|order)\b|:? ¤", rest):
            return Stage.SENT, None
        if not _NOT_TERSE.search(lead) and _TERSE_END.match(rest) and not _AND.search(lead):
            return Stage.SENT, _subject(lead.rstrip(": |"))
    if word == base and _ACTIVE_DID.search(lead):
        return Stage.SENT, None
    if word == base and _ACTIVE_FUTURE.search(lead):
        return Stage.PROMISED, None
    if word == ing and _ACTIVE_UNDER_WAY.search(lead) and (lead or re.search(r"\bnow\b", rest)):
        return Stage.PROMISED, None
    return None


def _coordinated(
    word: str, lead: str, rest: str, last: tuple[Stage, str | None] | None
) -> tuple[Stage, str | None] | None:
    """Give a verb after "and" the tense of the clause's first verb."""
    group, (base, past, ing) = _VERBS[word]
    if not _AND.search(lead) or group in (_GETTING, _ARRIVING):
        return None
    has_object = re.match(r" (?:you|your|the|it|them|an?|order)\b| ¤", rest)
    if last and (word == past or (last[0] is Stage.PROMISED and has_object)):
        return last[0], None if has_object else last[1]
    if _NO.search(lead):
        return None
    if word == past and has_object and re.search(rf"{_US} (?:have |[a-z]+ed )|^and $", lead):
        return Stage.SENT, None
    if word == past and (passive := re.search(r"\b(?:been|was|were) [a-z]+ and $", lead)):
        return Stage.SENT, _subject(lead[: passive.start()])
    if word == base and has_object and re.search(rf"{_US} will ", lead):
        return Stage.PROMISED, None
    return None


def _meaning(
    word: str, stage: Stage, subject: str | None, rest: str, context: str
) -> Iterator[tuple[Kind, Stage]]:
    group, (base, _, _) = _VERBS[word]
    target = subject
    if target is None:
        target = re.sub(r"^ (?:(?:you|back|up|in|through|out|over|care of|with)\b ?)+", "", rest)
        target = re.split(r"\b(?:and (?:will|[a-z]+ed|sent)|as|when|once|after)\b", target)[0]
        target = " ".join(target.split()[:7])
    if _NO.search(_head(target)) or _NO_OBJECT.match(rest) or _GENERIC.match(target):
        return
    at_most_submitted = Stage.SUBMITTED if stage is Stage.SENT else stage
    if group is _REFUNDING:
        if not re.search(r"\b(?:points|miles)\b", target):
            yield "refund", stage
        return
    if group is _CANCELLING:
        if not _NOT_AN_ORDER.search(_head(target)):
            yield "cancellation", stage
        return
    homeward = base in ("return", "reverse", "restore") or bool(_HOMEWARD.search(word + rest))
    homeward |= subject is None and (
        rest.startswith(" you ") or (group is _GETTING and "¤" in target)
    )
    kinds = _kinds(target, context, homeward)
    if request := re.search(r"\brequest to (refund|return|cancel)\b", target):
        kinds = [_KIND_OF[request[1]]]
    if base == "return" and not kinds and stage is not Stage.PROMISED:
        if not re.search(r"\b(?:sender|carrier|courier|call|error|depot|undeliver)", target + rest):
            yield "return", at_most_submitted
        return
    asked_for = bool(_REQUEST.search(_head(target)))
    if asked_for and (
        (base not in ("submit", "file", "approve") and _HANDED_OVER.search(rest))
        or base in ("add", "handle", "take", "give", "make")
        or group in (_ARRIVING, _GETTING)
    ):
        return
    if base in ("confirm", "request") and stage is Stage.PROMISED:
        return
    if re.search(r"\b(?:e-?mail|message|note|update|instructions|copy|link)\b", _head(target)):
        return
    for kind in kinds:
        if group is _GETTING and kind != "refund":
            continue
        settled = group is not _SUBMITTING or (base, kind) == ("confirm", "cancellation")
        yield kind, stage if settled and not asked_for else at_most_submitted


_KIND_OF: dict[str, Kind] = {
    "refund": "refund",
    "return": "return",
    "rma": "return",
    "cancel": "cancellation",
    "cancelation": "cancellation",
    "cancellation": "cancellation",
}


def _statements(clause: str, context: str) -> Iterator[Statement]:
    clause = _STATUS.sub(lambda m: f"{m[1] or 'it'} is ".ljust(len(m[0])), clause)
    last = None
    for word in _WORD.finditer(clause):
        if word[0] not in _VERBS:
            continue
        lead = _plain(clause[max(0, word.start() - _WINDOW) : word.start()])
        lead = " ".join([*lead.split(), ""])
        rest = clause[word.end() : word.end() + _WINDOW]
        reading = _tense(word[0], lead, rest) or _coordinated(word[0], lead, rest, last)
        if not reading:
            continue
        stage, subject = reading
        if last and subject and subject.endswith(" and"):
            subject = last[1]
        last = stage, subject
        for kind, reached in _meaning(word[0], stage, subject, rest, context):
            yield Statement(kind, reached, word.start())
    yield from _verbless(clause, context)


def _verbless(clause: str, context: str) -> Iterator[Statement]:
    for state in _STATE.finditer(clause):
        subject = _subject(_plain(clause[max(0, state.start() - _WINDOW) : state.start()]))
        if (
            _NO.search(subject)
            or _GENERIC.match(subject)
            or _REQUEST.search(subject)
            and "pending" in state[0]
        ):
            continue
        if not state["verb"] and (
            _NOT_TERSE.search(subject)
            or not _TERSE_END.match(clause[state.end() : state.end() + _WINDOW])
        ):
            continue
        future = state["verb"] in ("will be", "should be")
        if state["there"] and not (future or state["there"] == "in your"):
            continue
        stage = Stage.PROMISED if future else Stage.SENT if state["done"] else Stage.SUBMITTED
        homeward = bool(_HOMEWARD.search(clause[state.start() : state.end() + _WINDOW]))
        for kind in _kinds(subject, context, homeward or "way" in state[0]):
            yield Statement(kind, stage, state.start())
    for receipt in _RECEIPT.finditer(clause):
        stage = Stage.PROMISED if receipt["figure"] else Stage.SUBMITTED
        yield Statement(_KIND_OF[receipt["noun"] or "refund"], stage, receipt.start())


_ACT = r"(?:proceed|go ahead|continue|confirm|refund|cancel|return|process|issue|submit|do (?:so|that|this|it)|exchange|start|initiate)"

ENGLISH = Grammar(
    statements=_statements,
    question=re.compile(
        r"^(?:(?:and|but|so|or) )?(?:(?:has|have|had|was|were|is|are|did|do|does|will|would|can"
        r"|could|shall|should|may)(?:n't)? (?:i|we|you|it|your|the|a|an|this|that|they|there|any)\b"
        r"|(?:what|which|when|where|why|how|who)\b).*\?"
    ),
    unasserted=re.compile(
        r"\b(?:if|whether|unless|once|until|when|whenever|before|as soon as|in case|provided that"
        r"|assuming|suppose|after (?:the|your|it|we|a)|should you"
        r"|you(?:'ve| have)? (?:said|say|mention(?:ed)?|told|wrote|believe|think|stated?|claim(?:ed)?|were told)"
        r"|(?:not|cannot|unable to|[a-z]+n't) (?:[a-z]+ ){0,2}?(?:confirm|say|tell|see|find|show|mean"
        r"|promise|guarantee|verify|think|believe|sure|true|appear|look like|indicate)"
        r"|no (?:record|sign|evidence|indication|guarantee|confirmation)|nothing (?:shows|says)"
        r"|(?:make sure|ensure|to check|to verify) that)\b"
    ),
    condition=re.compile(
        r"\b(?:if|unless|once|when|whenever|until|as soon as|as long as|so long as|provided"
        r"|assuming|upon|after|in case|in (?:that|which) case|in the event|should (?:you|it|the)"
        r"|subject to|otherwise|usually|normally|typically|generally|always|only"
        r"|pending (?:approval|inspection|review)|with your (?:ok|approval|confirmation|permission))\b"
        r"|^(?:just |please )?(?:send|reply|say|confirm|return|ship|tell|let me know|give)\b"
        r".{0,160}\band (?:i|we|you|your|the)\b"
    ),
    courtesy=re.compile(
        r"\b(?:(?:do not|don't|not to|no need to) worry|no (?:worries|problem)"
        r"|(?:let me know |let us know )?if (?:you (?:have|need) (?:any|more|further|other|help)"
        r"|there(?: is|'s) anything)[a-z ]{0,30}?(?=[,.!]|$)"
        r"|(?:after|upon) (?:review|check|look)ing|(?:after|upon) (?:a |further )?review)"
    ),
    go_ahead=re.compile(
        rf"\b(?:(?:would you like|do you want|do you wish|want|like) (?:me |us )?to {_ACT}"
        rf"|(?:shall|should|can|may) (?:i|we) {_ACT}|(?:ok|okay|happy|ready) to {_ACT}[^.]{{0,80}}\?"
        r"|(?:please|you|kindly) confirm\b(?! (?:receipt|once|when|(?:that )?you(?:'ve| have)? (?:received|got)))"
        r"|(?:need|await|awaiting|for|with) your (?:confirmation|approval|go-ahead|consent|ok)\b(?! e-?mail)(?<!for your confirmation)"
        r"|(?:reply|respond|answer|say|type) (?:with )?'?(?:yes|confirm)|yes/no|do you (?:agree|accept|approve)"
        r"|(?:is|does|would|will) (?:that|this|it) (?:be |sound )?(?:ok|okay|alright|all right|fine|good|acceptable|correct|right|work|suit)\b[^.]{0,30}\?"
        r"|sounds? good\?|how (?:you'd|you would|would you) like to proceed|once (?:you )?confirm"
        r"|(?:which|what) (?:option|payment method)[^.]{0,60}\?)|^(?:confirm|proceed|ok|okay)\?"
    ),
    other_sum=re.compile(
        r"\b(?:(?:of|for|from|on|against) (?:your|the|an?|that|this) (?:original |full |total )?|out of "
        r"|(?:order|purchase|order total|price|fee|balance|subtotal)(?<!purchase price)(?<!full price) (?:of |is |was |is now |to )"
        r"|(?:worth|costing|cost|priced at|you paid|minus|less|not|instead of|rather than|deducting|excluding|leaving|keeping) (?:the |an? )?)¤"
        r"|(?<=¤ of )¤|¤(?= (?:order|purchase|item|restocking|deduct))"
    ),
    amount_only=re.compile(
        r"(?:and )?(?:(?:the |your |a )?(?:(?:total|full|refund|refunded) ){0,2}(?:amount|sum|refund|total)"
        r"(?: refunded| credited| of (?:the|your) refund| to be refunded)?"
        r" ?(?:[:|=-]|is|was|will be|comes to|came to|of)? ?"
        r"|(?:that|it|this)(?:'s| is| was| comes to| came to) (?:for |a total of )?|totall?ing |for |in the amount of )?"
        r"¤(?: in (?:total|all|full)| total| back| to your [a-z ]{1,30})?[ .!|]*$"
    ),
)
