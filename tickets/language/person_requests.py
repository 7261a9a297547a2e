"""A customer's request to deal with a person.

English and Chinese have patterns, which run on folded text. Every gap in them has a bound, which
keeps the time linear. Other languages have the phrases of their packs.
"""

import re
from typing import Literal

from tickets.language import phrases
from tickets.language.folding import fold, pattern
from tickets.language.packs import Packs

# A sentence with more characters than this around the request may be telling a story.
_MOST_BESIDE = 30
_SENTENCE_END = re.compile(r"[.!?。\n]")

_HUMAN = (
    r"(?:(?:real|live|actual|human) (?:life |live )?(?:person|people|human|agent|support|rep"
    r"|representative|operator)|human)(?: being)?s?"
)
_STAFF = (
    rf"(?:{_HUMAN}|(?:(?:customer )?(?:service|support|care) |senior |store )?"
    r"(?:agent|representative|rep|operator|manager|supervisor|boss)s?|(?<!the )person"
    r"|member of (?:your |the )?(?:staff|team)|(?:staff|team) member|employee)"
)
_A = r"(?:(?:an?|the|your|some|one of your) )?"
_ANYONE = (
    rf"{_A}(?:{_STAFF}|some(?:one|body)|staff|customer (?:service|support))\b"
    r"(?!'s| (?:at|from|in) my)"
)
# What may follow a person who is asked for, unlike "human hair" or "operator manual".
_THEN = (
    r"(?= ?(?:[^\w '-]|- |$)| (?:to|who|please|pls|now|right|asap|immediately|here|on|not|instead"
    r"|and|or|for|about|because|i|thanks?|help|assistance)\b)"
)
_BOT = r"(?:(?:an?|the|this|your) )?(?:\w{1,12} )?(?:(?:chat ?|ro)?bot|machine|ai)s?\b"
_STAFF_ZH = (
    r"(?:你们的?)?(?:人工(?!智能|费|成本|合成|制|钻|宝石|[草皮泪湖])|真人(?!秀|实拍|试穿|模特|图|照|发)"
    r"|活人|经理|主管|负责人|领导|店长)(?!的(?:礼|生日))"
)
_ASKS_FOR_PERSON = pattern(
    rf"\b(?:speak|talk|chat)(?: directly)? (?:to|with) {_ANYONE}"
    r"|\b(?:connect|transfer|put|pass|escalate|forward|hand|switch)"
    r"(?: me| this| it| (?:my|this) \w{1,12})?(?: through| over| on| in touch)?"
    rf" (?:to|with) {_ANYONE}"
    rf"|\b(?:(?:get|give|find)(?: me)?|want|need|(?:'d|would) like|demand|request|prefer|reach"
    rf"|(?:can|may) i have|is there|help from) {_A}{_STAFF}{_THEN}"
    rf"|\b(?:can|could|have|let) {_A}{_STAFF} (?:please )?"
    r"(?:help|call|contact|look|review|handle|take|reply|answer)\b"
    r"|\b(?:can|could|have|want|need) some(?:one|body) (?:please |to )?(?:call|phone|ring) me\b"
    r"|\bsome(?:one|body) (?:real )?i can (?:speak|talk)\b|\bplease escalate\b"
    r"|\b(?:do(?:n'?t| not) (?:want to|wanna)|refuse to|(?:tired|sick) of|done|stop)"
    rf" (?:talk|speak|chat+|deal)(?:ing)? (?:to|with) {_BOT}"
    r"|\b(?:no more|do(?:n'?t| not) want an?) (?:chat ?)?bots?\b"
    rf"|(?:转接?|找|要|接|换|叫|联系|呼叫|让)(?:一下|一?个|一位|到|给|成)?{_STAFF_ZH}(?!说|已|答应)"
    rf"|[跟和与]{_STAFF_ZH}(?:客服)?(?:说|谈|聊|讲|沟通|对话|通话)(?![过了好])"
    r"|有(?:没有)?(?:人工客服|真人客服|[真活]人吗|人工吗)|(?:人工|真人)客服在[哪吗]|请人工(?!智能)"
    r"|不(?:想|要)再?(?:[跟和与]机器人|机器人(?:回复|客服))"
)
# Just before a request, these turn it into a refusal or a story about the past.
_NOT_ASKING = pattern(
    r"(?:(?:\b(?:do|did|does)(?:n'?t| not)(?: really| even)?(?: need| want| have| wish)?"
    r"|\bno need|\bwithout(?: having)?|\brather not|\bno longer(?: need| want)?)(?: to)? "
    r"|\b(?:had (?:to|a)|i did|managed to) "
    r"|(?:不用|不需要?|不要|不想|不必|无需|别|已经|刚才|之前)(?:再|帮我|给我)?转?|[不无]需?)$"
)
_BARE_REQUEST = pattern(
    rf"(?:please |pls )?{_A}(?:{_STAFF}[ ,]{{0,2}})+(?:please|pls|plz|now|asap)?"
    r"|(?:人工|真人)(?:客服|服务)?"
)
_INSISTS = pattern(r"\b(?:please|pls|plz|now|asap|human|real|live)\b|人工|真人")


def find_request(text: str, packs: Packs) -> Literal["plain", "possible"] | None:
    """It is `plain` if its sentence is the only one, or says little else."""
    text = fold(text)
    parts = [" ".join(re.findall(r"\w+", part)) for part in _SENTENCE_END.split(text)]
    sentences = [part for part in parts if part]
    alone = len(set(sentences)) == 1
    for sentence in sentences:
        # "Manager" on a line of a longer message is a signature.
        bare = len(sentence) < 60 and _BARE_REQUEST.fullmatch(sentence)
        if bare and (alone or _INSISTS.search(sentence)):
            return "plain"
    spans = [
        hit.span()
        for hit in _ASKS_FOR_PERSON.finditer(text)
        if not _NOT_ASKING.search(text[max(0, hit.start() - 40) : hit.start()])
    ]
    spans += (span for pack in packs.values() for span in phrases.find(pack.person, text))
    for start, end in spans:
        before = _SENTENCE_END.split(text[max(0, start - _MOST_BESIDE - 1) : start])[-1]
        after = _SENTENCE_END.split(text[end : end + _MOST_BESIDE + 1])[0]
        if alone or len(before + after) <= _MOST_BESIDE:
            return "plain"
    return "possible" if spans else None
