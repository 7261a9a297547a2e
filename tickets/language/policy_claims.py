"""What a reply says the shop does or does not offer, held against what the agent has read."""

import re
from collections.abc import Sequence

from tickets.language.detection import detect
from tickets.language.folding import HAN, fold, pattern

_OFFER = pattern(
    r"(?<!whether )(?<!if )\b(?:we|(?:the|our|this) (?:shop|store|company))(?: \w{1,12}ly)?"
    r"(?: do(?:es)?(?:n't| not)?| can(?:'t|not)?)?(?: \w{1,12}ly)? "
    r"(?:offer|sell|provide|accept|carry|stock|support)s? ([^.,;!?\n]{1,80})"
    r"|(?:我们|本店|商店)(?:目前|暂时?)?[不没]?有?(?:提供|支持|销售|出售|接受)([^.,;!?。\n]{1,30})"
)
_SLIGHT = pattern(r"\b(?:for|the|any|and|our|you|your|this|that|with|time|services?)\b|服务|的")
_WORD = re.compile(rf"[a-z]{{3,}}|(?=([{HAN}]{{2}}))")
_STEM = 5


def unfounded_offer(reply: str, sources: Sequence[str]) -> str | None:
    """Such a statement of whose subject no source has a word. Silence is no ground for a "no"."""
    read = fold("\n".join(sources))
    for hit in _OFFER.finditer(fold(reply)):
        subject = _SLIGHT.sub(" ", hit[1] or hit[2])
        words = [(each[1] or each[0])[:_STEM] for each in _WORD.finditer(subject)]
        # An answer may be a translation, which shares no word with its source.
        comparable = any((detect(source) == "zh") == bool(hit[2]) for source in sources)
        if words and comparable and not any(word.removesuffix("s") in read for word in words):
            return hit[0]
    return None
