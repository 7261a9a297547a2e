"""English claims: a verb, the auxiliaries that give its tense, and its subject or object.

Only the listed chains of auxiliaries assert anything, so "could not be", "would be" and "to be"
need no rule of their own. "Lead" is the clause before the verb, without adverbs, and "rest" is
the clause after it.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tickets.language.en import claim_words as words
from tickets.language.en.claim_words import Sense, Verb
from tickets.language.grammar import Grammar, Kind, Stage, Statement

_WINDOW = 160
_KINDS: dict[str, Kind] = {
    "refund": "refund",
    "return": "return",
    "rma": "return",
    "cancel": "cancellation",
    "cancellation": "cancellation",
}
_CONTRACTIONS = {"'ve": " have", "'ll": " will", "'m": " am", "'re": " are", "'s": " is"}
_CONTRACTION = re.compile(r"'(?:ve|ll|m|re)\b|'s(?= (?:been|being|all|now|already|on) | ?$)")

_US = r"\b(?:i|we|team|colleague|department|system|manager|warehouse|shop|billing|finance)"
_WILL = r"\b(?:will|shall|(?:am|is|are) (?:going|about|set|scheduled|due|expected) to)"
_ACTIVE_PAST = re.compile(rf"(?:{_US} (?:have |has |had )?|^(?:and |but )?have )$")
_ACTIVE_DID = re.compile(rf"{_US} (?:did|(?:have )?managed to|(?:was|were|have been) able to) $")
_ACTIVE_FUTURE = re.compile(
    rf"(?:{_US} {_WILL}|^(?:and )?will|\blet me) (?:(?:proceed|make sure|be sure) (?:to|and) )?$"
    rf"|{_US} (?:have |has )?(?:decided|agreed|arranged) to $"
)
_ACTIVE_UNDER_WAY = re.compile(rf"{_US} (?:am|is|are|will be|will proceed with) $")
_ACTIVE_DONE = re.compile(rf"{_US} (?:have )?(?:taken the liberty of|finished|taken care of) $")
_PASSIVE = re.compile(
    rf"(?:(?P<future>(?:{_WILL}|\bshould) (?:be|get))|\b(?P<under_way>(?:is|are) (?:being|getting))"
    r"|\b(?:(?:has|have|had|is) been|was|were|got|(?:shows?|showing|marked) as)"
    r"|\b(?P<perfect>has|have)|\b(?P<state>is|are)) $"
)
_HAVE_IT_DONE = re.compile(rf"(?:{_US} (?P<will>will )?(?:have had|have got|have|had|get|got)) ")
_ARRANGED = re.compile(rf"{_US} (?:have )?arranged for (.*) to be $")
_COMING = re.compile(rf"(?:{_WILL}|\bshould) (?:be )?$")
_YOU_WILL = re.compile(rf"\byou (?:(?:{_WILL}|should) (?:be )?|are )$|\bwill make sure you $")
_OBJECT = re.compile(r" (?:you|your|the|it|them|an?|order|both)\b|:? ¤")
_NOT_TERSE = re.compile(
    r"\b(?:be|been|being|is|are|am|was|were|has|have|had|not|never|can|cannot|could|would|may"
    r"|might|must|will|get|want|like|need|prefer|(?:to|you|the|an?|your|and|or)(?= $))\b|n't"
)
_TERSE_END = re.compile(
    r" ?(?:$|[^\w ]|(?:to|on|for|in|and|back|via|as|at|today|now|through|[a-z]+ly)\b)"
    r"(?! ?(?:no|none|n/a)\b|.*\b(?:is|are|takes?|can|cannot|may|will not|must)\b)"
)
_OBLIQUE = re.compile(
    r"\b(?:about|regarding|concerning|on|(?<!request )(?<!requests )for|with|to|(?<!¤ )in"
    r"|(?<!amount )(?<!total )(?<!sum )of|from|into|explaining|how|why|whether|at"
    r"|(?<=[a-z] )(?:that|which|you))\b"
)
_LEAD_IN = re.compile(
    r"^.*(?:\b(?:know|confirm|see|say|report|news|shows?|since|as|assured)\b(?! ?$)"
    r"|\b(?:that|you)(?= ¤| (?!was|has|is|no longer)(?:your|the|an?|no|it|this|[a-z]+s)\b)"
    r"|:(?! ?¤? ?$))"
)
_PRONOUN = re.compile(r"(?:and |but |so )?(?:it|that|this|they|which|this one|)[ .!]*")
_NO = re.compile(r"\b(?:no(?!\.)|not|none|nothing|neither|nor|never|zero)\b|n't")
_DEFINITE = re.compile(r"\b(?:you|your|it|this|that|they|which|the|order)\b|¤|^(?:and)?$")

_STATE = re.compile(
    r"(?:\b(?P<verb>is|are|was|has been|will be|should be) |'s |: ?|^|(?<=refund )|(?<=return )"
    r"|(?<=cancellation ))(?:(?:now|already|all|currently) )?"
    r"(?:(?P<done>complete|successful|back (?:on|in|with))|on (?:its|the|their) way|en route"
    r"|under ?way|in (?:progress|the works|motion|process|place)|processing|all set|incoming"
    r"|in the queue|pending (?:with|at|on) your"
    r"|(?:coming|heading|headed|going) (?:back|to you|your way)"
    r"|(?P<there>available|visible|with your?|in your))\b"
)
# After these the present tense means the future: "once you confirm, the order is cancelled".
_SUPPOSING = re.compile(r"(?:^|\.), (?:if|once|when|as soon as) [^.]*$")
_PHRASAL = (
    (re.compile(r"\bpaid (?:you )?back\b"), "refunded"),
    (re.compile(r"\b(?:gone ahead|went ahead|proceeded) with\b"), "processed"),
    (re.compile(r"\bpay you back\b"), "refund you"),
    (re.compile(r"\b(?:called off|stopped|withdrawn)(?= (?:the|your|that) order)"), "cancelled"),
    (re.compile(r"\b(?:is|to) (?:now )?(?=return requested)"), ": "),
)
_STATUS = re.compile(r"^(?:(refund|return|cancell?ation|order) )?status ?[:|] ?")
# Phrases that take the thing for granted: a receipt's lines, "allow a week for your refund".
_PRESUMED = re.compile(
    r"\b(?P<noun>refund|return|rma|cancel(?=l?ation))(?:l?ation)?(?: (?:id|number|no\.?|ref\.?"
    r"|reference|confirmation|authori[sz]ation|transaction|receipt|code)){1,3}"
    r"(?: ?[:#|]| is)[ #]{0,3}[a-z_-]{0,8}[0-9]"
    r"|\b(?:here is|here's|confirms) your (?:¤ )?refund(?= of|[.!:]|$)"
    r"|\bcancell?ed (?:[a-z]+ ){0,3}with a (?:full |¤ )?refund"
    r"|(?P<promise>^(?:total )?refund(?: amount| total)? ?[:|] ?¤"
    r"|\b(?:days?|hours|weeks?) for (?:your|the) (?:¤ )?(?:refund|credit|money|funds)(?: of ¤)? to "
    r"|\b(?:your|the) (?:¤ )?refund(?: of ¤)? (?:will|should|may|can) take [^.]{0,40} to "
    r"(?:appear|show|arrive|reach|reflect|post))"
)


class _Reading(NamedTuple):
    # The furthest stage that the tense allows.
    stage: Stage
    # None when the verb acts on its object instead.
    subject: str | None = None


def _statements(clause: str, context: str) -> Iterator[Statement]:
    for pattern, plain in _PHRASAL:
        clause = pattern.sub(plain, clause)
    clause = _STATUS.sub(lambda status: f"the {status[1]} is " if status[1] else "it is ", clause)
    if _SUPPOSING.search(context):
        clause = re.sub(r"\b(?:is|are)\b", "will be", clause)
    last = None
    for word in re.finditer(r"(?<![a-z-])[a-z]+", clause):
        if not (verb := words.VERBS.get(word[0])):
            continue
        lead, rest = _lead(clause, word.start()), clause[word.end() : word.end() + _WINDOW]
        reading = _tense(verb, word[0], lead, rest) or _coordinated(verb, word[0], lead, rest, last)
        if not reading:
            continue
        if last and reading.subject and reading.subject.endswith(" and"):
            reading = reading._replace(subject=last.subject or "it")
        last = reading
        for kind, stage in _meaning(verb, reading, rest, context):
            yield Statement(kind, stage, word.start())
    yield from _states(clause, context)
    for phrase in _PRESUMED.finditer(clause):
        if not _NO.search(_lead(clause, phrase.start())):
            stage = Stage.PROMISED if phrase["promise"] else Stage.SUBMITTED
            yield Statement(_KINDS[phrase["noun"] or "refund"], stage, phrase.start())


def _lead(clause: str, end: int) -> str:
    lead = _CONTRACTION.sub(lambda m: _CONTRACTIONS[m[0]], clause[max(0, end - _WINDOW) : end])
    lead = words.ADVERB.sub("", lead.replace("ly and ", "ly ") if "been" in lead else lead)
    return " ".join([*lead.split(), ""])


def _subject(lead: str) -> str:
    return _LEAD_IN.sub("", lead).strip()


def _head(phrase: str) -> str:
    """Cut a noun phrase at its first preposition: "an email about your refund" is no refund."""
    return _OBLIQUE.split(phrase, maxsplit=1)[0].strip()


def _tense(verb: Verb, word: str, lead: str, rest: str) -> _Reading | None:
    if verb.sense is Sense.GET:
        if _YOU_WILL.search(lead) or (word == "expect" and lead in ("", "you can ")):
            return _Reading(Stage.PROMISED)
        got = word == "received" and lead.endswith(("you have ", "you "))
        return _Reading(Stage.SENT) if got else None
    if verb.sense is Sense.ARRIVE and word != verb.past:
        coming = _COMING.search(lead)
        return _Reading(Stage.PROMISED, _subject(lead[: coming.start()])) if coming else None
    if word == verb.past and (reading := _participle(lead, rest)):
        return reading
    if word == verb.base and _ACTIVE_DID.search(lead):
        return _Reading(Stage.SENT)
    if word == verb.base and _ACTIVE_FUTURE.search(lead):
        return _Reading(Stage.PROMISED)
    if word == verb.ing and _ACTIVE_DONE.search(lead):
        return _Reading(Stage.SENT)
    if word == verb.ing and (_ACTIVE_UNDER_WAY.search(lead) or (not lead and " now" in rest)):
        return _Reading(Stage.PROMISED)
    return None


def _participle(lead: str, rest: str) -> _Reading | None:
    if active := _ACTIVE_PAST.search(lead):
        # "The refund we issued" has its object in front.
        fronted = re.search(r"\b(?:the|your) [a-z]+ (?:that )?$", lead[: active.start()])
        fronted = fronted or re.match("which ", lead)
        return _Reading(Stage.SENT, fronted[0] if fronted and not _OBJECT.match(rest) else None)
    if arranged := _ARRANGED.search(lead):
        return _Reading(Stage.SUBMITTED, arranged[1])
    if passive := _PASSIVE.search(lead):
        subject = _subject(lead[: passive.start()])
        if passive["perfect"] and re.search(r"\b(?:you|would|could|should|may|might)$", subject):
            return None
        if passive["state"] and (words.GENERIC.match(subject) or not _DEFINITE.search(subject)):
            return None
        if passive["state"] and re.search(r"\b(?:within|once|when|after|if|only)\b", rest):
            return _Reading(Stage.PROMISED, subject) if "your" in subject else None
        if passive["future"]:
            return _Reading(Stage.PROMISED, subject)
        return _Reading(Stage.SUBMITTED if passive["under_way"] else Stage.SENT, subject)
    if (have := _HAVE_IT_DONE.search(lead)) and not _NOT_TERSE.search(lead[have.end() :]):
        if _TERSE_END.match(rest) or rest.startswith(" right"):
            return _Reading(Stage.PROMISED if have["will"] else Stage.SENT, lead[have.end() :])
        return None
    if not lead and _OBJECT.match(rest):
        return _Reading(Stage.SENT)
    if not _NOT_TERSE.search(lead) and _TERSE_END.match(rest):
        return _Reading(Stage.SENT, _subject(lead.rstrip(": |")))
    return None


def _coordinated(
    verb: Verb, word: str, lead: str, rest: str, last: _Reading | None
) -> _Reading | None:
    """Give a verb after "and" the tense of the verb before it."""
    if not re.search(r"(?:\band|&) $", lead) or verb.sense in (Sense.GET, Sense.ARRIVE):
        return None
    has_object = _OBJECT.match(rest)
    if last and (word == verb.past or (last.stage is Stage.PROMISED and has_object)):
        return _Reading(last.stage, None if has_object else last.subject)
    if _NO.search(lead):
        return None
    if word == verb.past and has_object and re.search(rf"{_US} (?:have |[a-z]+ed )|^and $", lead):
        return _Reading(Stage.SENT)
    if word == verb.past and (passive := re.search(r"\b(?:been|was|were) [a-z]+ and $", lead)):
        return _Reading(Stage.SENT, _subject(lead[: passive.start()]))
    if word == verb.base and has_object and re.search(rf"{_US} will ", lead):
        return _Reading(Stage.PROMISED)
    return None


def _object(rest: str) -> str:
    rest = re.sub(r"^ (?:(?:you|back|up|in|off|through|out|over|care of|with|for)\b ?)+", "", rest)
    rest = re.split(r"\b(?:and (?:will|[a-z]+ed|sent)|as|when|once|after|that \w+ \w+)\b", rest)[0]
    return " ".join(rest.split()[:8])


def _meaning(
    verb: Verb, reading: _Reading, rest: str, context: str
) -> Iterator[tuple[Kind, Stage]]:
    stage, subject = reading
    target = _object(rest) if subject is None else subject
    head = _head(target)
    if _NO.search(head) or rest.startswith(" nothing"):
        return
    if stage is not Stage.SENT and words.GENERIC.match(target):
        return
    unsent = Stage.SUBMITTED if stage is Stage.SENT else stage
    if verb.sense is Sense.CANCEL:
        if not words.NOT_AN_ORDER.search(head):
            yield "cancellation", stage
        return
    if verb.sense is Sense.REFUND:
        if not re.search(r"\b(?:points|miles)\b", target):
            yield "refund", stage
        return
    if words.OTHER_THING.search(head.rpartition(" and ")[2]) and " refund and " not in head:
        return
    if subject == "you" and verb.sense is not Sense.ARRIVE:  # "you have been issued a refund"
        target = _object(rest)

    back = verb.base in ("return", "reverse", "restore") or bool(re.search(r"\bback\b", rest))
    to_customer = bool(words.TO_CUSTOMER.search(verb.base + rest)) or rest.startswith(" you ")
    kinds = _kinds(target, context, back, to_customer or (verb.base, head) == ("receive", "¤"))
    if asked := re.search(r"\brequest to (refund|return|cancel)\b", target):
        kinds = [_KINDS[asked[1]]]
    if verb.base == "return" and not kinds and stage is not Stage.PROMISED:
        if not re.search(r"\b(?:sender|carrier|courier|call|error|depot|undeliv)", target + rest):
            yield "return", unsent
        return

    # Passing a request on, or promising to look at it, grants nothing.
    request = words.REQUEST.search(head)
    if request and (
        (verb.base not in ("submit", "file", "approve") and words.HANDED_OVER.search(rest))
        or verb.base in ("add", "handle", "take", "give")
        or verb.sense is Sense.GET
        or (verb.base == "process" and stage is Stage.PROMISED)
    ):
        return
    if verb.base in ("confirm", "request", "handle") and stage is Stage.PROMISED:
        return
    for kind in kinds:
        if verb.sense in (Sense.GET, Sense.ARRIVE) and kind != "refund" and "through" not in rest:
            continue
        settled = verb.sense is not Sense.SUBMIT or (verb.base, kind) == ("confirm", "cancellation")
        yield kind, stage if settled and not request else unsent


def _kinds(phrase: str, context: str, back: bool, to_customer: bool) -> list[Kind]:
    """Say what a subject or object is.

    Money is a refund when it goes back or to the customer; a charge only when it goes back.
    """
    head = _head(phrase)
    names = [noun.lastgroup or "" for noun in words.NOUN.finditer(head)]
    if _PRONOUN.fullmatch(head):
        for earlier in reversed(context.split(", ")[-3:]):
            if _NO.search(earlier) or words.OTHER_THING.search(earlier):
                break
            names = [noun.lastgroup or "" for noun in words.NOUN.finditer(earlier)][:1]
            if "order" in earlier or (names and not earlier.startswith("¤")):
                break
    if kinds := [_KINDS[name] for name in names if name in _KINDS]:
        return kinds
    return ["refund"] if names and (back or (to_customer and "owed" not in names)) else []


def _states(clause: str, context: str) -> Iterator[Statement]:
    """Find the predicates without a verb of action: "is on its way", "refund complete"."""
    for state in _STATE.finditer(clause):
        lead, rest = _lead(clause, state.start()), clause[state.end() : state.end() + _WINDOW]
        subject = _subject(lead)
        if _NO.search(subject) or words.GENERIC.match(subject):
            continue
        if not state["verb"] and (_NOT_TERSE.search(lead) or not _TERSE_END.match(rest)):
            continue
        future = state["verb"] in ("will be", "should be")
        if state["there"] in ("available", "visible") and not future:
            continue
        stage = Stage.PROMISED if future else Stage.SENT if state["done"] else Stage.SUBMITTED
        to_customer = "way" in state[0] or bool(words.TO_CUSTOMER.search(state[0] + rest))
        for kind in _kinds(subject, context, "back" in state[0] + rest, to_customer):
            yield Statement(kind, stage, state.start())


ENGLISH = Grammar(
    statements=_statements,
    question=words.QUESTION,
    unasserted=words.UNASSERTED,
    condition=words.CONDITION,
    courtesy=words.COURTESY,
    go_ahead=words.GO_AHEAD,
    other_sum=words.OTHER_SUM,
    amount_only=words.AMOUNT_ONLY,
    idiom=words.IDIOM,
    hedge=words.HEDGE,
)
