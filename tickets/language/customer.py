"""Reads what a customer wrote, in English or Chinese.

Patterns run on `fold`ed text, so they are in lower case and simplified characters. Every gap in a
pattern has a bound, which keeps the time linear.
"""

import re
from collections.abc import Collection, Mapping

from tickets.domain.normal_form import normalised
from tickets.language.folding import HAN, fold, pattern


def is_chinese(text: str) -> bool:
    """Whether `text` is mainly written in Chinese.

    A language detector is too large for a worker: py3langid adds 83 MB.
    """
    text = normalised("NFKC", text[:5000])
    han = len(re.findall(f"[{HAN}]", text))
    kana_and_hangul = len(re.findall("[\u3041-\u3096\u30a1-\u30fa\uac00-\ud7af]", text))
    if not han or kana_and_hangul * 6 > han:
        return False
    # Order numbers, addresses and links belong to no language.
    runs = re.findall(rf"[^\s{HAN},;!()。、]+", text)
    words = [run for run in runs if re.fullmatch(r"\W*+[^\W\d]++(?:['’-]\w+)?\W*", run)]
    if any(word.lower().strip(".?:") in _ENGLISH for word in words):
        return han > 2 * len(words)
    # With no English grammar about, Latin words are mostly the names of products.
    return 2 * han >= len(words)


_ENGLISH = frozenset(
    re.findall(
        r"\S+",
        "i i'm i’m my me you your is are was the to this it please thanks thank hi hello where "
        "what when how can not from for refund order cancel",
    )
)

# Whole-message readers accept only what they know, so "yes?" and "thanks 😡" are left unread.
_GAP = pattern(
    r"(?:[:;]-?[)d](?![a-z])|[\s,.!~。、;:\"*()\-–—👍👌🙏😊🙂😀😃😄😁☺❤♥💕🥰😍🤗🎉✅✔🌹🏻-🏿](?<!:\())*"
)
_LONGEST_PLAIN_REPLY = 300


def _phrases(english: str, chinese: str) -> re.Pattern[str]:
    return pattern(rf"(?:{english})\b|{chinese}")


_THANKS = _phrases(
    r"(?:(?:many |big )?thanks|thank ?(?:you|u)|thx|thanx|tks|tysm|ty|cheers|much appreciated"
    r"|(?:i )?(?:really )?appreciate (?:it|that|(?:your|the) help))"
    r"(?: (?:(?:so|very) ){1,3}much| a (?:lot|million|ton|bunch)| again| kindly| all| guys| team)*"
    r"(?: for (?:all )?(?:(?:your|the) (?:(?:quick|fast|prompt|kind|great|speedy) )?"
    r"(?:help|reply|response|answer|update|info|information|support|time|assistance|service)"
    r"|everything|that|checking|letting me know|getting back to me|(?:helping|clarifying)(?: me)?"
    r"|(?:sorting|fixing|resolving|looking into) (?:it|this|that)(?: out)?))?",
    r"(?:非常|十分|万分|太|真的)?(?:谢谢|感谢|多谢|感恩|谢了|谢啦|辛苦|麻烦(?=[你您]们?了|了))"
    r"(?:[你您]们?)?(?:的?(?:耐心|及时)?(?:帮助|帮忙|回复|解答|协助))?",
)
_COURTESY = _phrases(
    r"hi|hello|hey|oh|ah|great|perfect|awesome|wonderful|excellent|brilliant|lovely|cool|nice"
    r"|(?:good)?bye|(?:best |kind |warm )?regards|take care|sent from my (?:iphone|ipad|phone)"
    r"|(?:and )?have a (?:good|great|nice|lovely) (?:day|one|evening|weekend)",
    r"[你您]好|太好了|太棒了|再见|拜拜|祝好|[亲啊呀啦哦喔噢哈了]",
)
_THANKS_KINDS = {
    "thanks": _THANKS,
    "courtesy": _COURTESY,
    "closing": _phrases(
        r"ok(?:ay)?|alright|all right|got it|i see|understood|noted|will do|all (?:good|set|sorted)"
        r"|(?:thats|that is|that was) (?:all(?: i needed| for now)?|it|everything)|good to know"
        r"|(?:(?:thats|that is|that was|sounds|youve been) )?(?:very |really |so )?"
        r"(?:good|great|perfect|helpful|amazing|fantastic)|that (?:helps|helped|works|worked)"
        r"|(?:that )?makes sense|you too|problem solved",
        r"好[的吧滴]?|嗯|(?:我)?(?:明白|知道|了解|清楚)|收到|没(?:有)?(?:其他|别的)?(?:问题|事)了"
        r"|(?:问题)?(?:已经?)?解决了|就这些|就这样",
    ),
}
_CONSENT_KINDS = {
    "yes": _phrases(
        r"yes|yeah|yep|yup|y|ok(?:ay)?|sure(?: thing)?|alright|all right|absolutely|definitely"
        r"|of course|(?:i )?(?:confirm(?:ed)?|agreed?|approved?|accept)|correct"
        r"|(?:thats|that is) (?:correct|right)"
        r"|go ahead|go for it|proceed|do it|please do(?! not)|sounds good|im sure|i am sure",
        r"是的?|好[的吧滴]?|对的?|行|可以的?|我?(?:确认|确定|同意)|没问题|没错|嗯|当然",
    ),
    "no": _phrases(
        r"no|nope|nah|n|not (?:now|yet)|never ?mind|(?:i )?decline|(?:ive |i )?changed my mind"
        r"|(?:dont|do not)(?: cancel| refund| do (?:it|that)| proceed| go ahead)?"
        r"|(?:ill |i will |i want to |id like to |id rather )?(?:keep|leave) (?:it|the|my|order)",
        r"先?(?:不用|不要|不需要|不|别)(?:取消|退款?)|不(?:是的?|用|要|需要|行|可以|同意)?|否|算了|保留",
    ),
    # These look like answers, but "不要了" may refuse the goods or the offer.
    "unclear": _phrases(
        r"please confirm|no problem|(?:dont|do not) (?:keep|leave)",
        r"不要了|不需要了|请确[认定]|好了|行了|对了|(?:不要?|不用|别)保留",
    ),
    # Alone, "cancel" may mean the order or the question, so it only seconds a yes.
    "action": _phrases(r"(?:and )?(?:cancel|refund)(?: me)?", r"(?:帮我|给我)?并?(?:取消|退款|退)"),
    "filler": _phrases(r"please|pls|plz|it|that|(?:(?:the|my|this) )?order", r"请|麻烦|吧|订单"),
    "thanks": _THANKS,
    "courtesy": _COURTESY,
}


def _kinds(text: str, kinds: Mapping[str, re.Pattern[str]]) -> set[str]:
    """The kinds of phrase that make up all of folded `text`; none if any of it is unknown."""
    if len(text) > _LONGEST_PLAIN_REPLY:
        return set()
    text = text.replace("'", "")
    found: set[str] = set()
    at = 0
    while True:
        if gap := _GAP.match(text, at):
            at = gap.end()
        if at == len(text):
            return found
        ends = {kind: hit.end() for kind, known in kinds.items() if (hit := known.match(text, at))}
        if not ends:
            return set()
        longest = max(ends, key=ends.__getitem__)
        found.add(longest)
        at = ends[longest]


def is_bare_thanks(text: str) -> bool:
    """Whether `text` holds thanks and nothing else that needs an answer."""
    return "thanks" in _kinds(fold(text), _THANKS_KINDS)


def consent(text: str, *, about: Collection[str] = ()) -> bool | None:
    """True for a plain, unconditional yes, False for a plain no, and None for anything else.

    `about` holds what the question named, such as an order number and an amount. The answer may
    repeat those, and no other number.
    """
    text = fold(text)
    for word in sorted(filter(None, map(fold, about)), key=len, reverse=True):
        named = rf"(?<![a-z0-9])(?<!\d[.,])[#$€£¥]?{re.escape(word)}(?![a-z0-9]|[.,]\d)"
        text = re.sub(rf"{named}(?: ?(?:usd|eur|gbp|cny|dollars|euros|美?元))?", " it ", text)
    found = _kinds(fold(text), _CONSENT_KINDS) - {"filler", "thanks", "courtesy"}
    if found - {"action"} == {"yes"}:
        return True
    return False if found == {"no"} else None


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


def wants_person(text: str) -> bool:
    """Whether the customer asks to deal with a human."""
    text = fold(text)
    parts = [" ".join(re.findall(r"\w+", part)) for part in re.split(r"[.!?。\n]", text)]
    sentences = [part for part in parts if part]
    alone = len(set(sentences)) == 1
    for sentence in sentences:
        # "Manager" on a line of a longer message is a signature.
        bare = len(sentence) < 60 and _BARE_REQUEST.fullmatch(sentence)
        if bare and (alone or _INSISTS.search(sentence)):
            return True
    return any(
        not _NOT_ASKING.search(text[max(0, hit.start() - 40) : hit.start()])
        for hit in _ASKS_FOR_PERSON.finditer(text)
    )
