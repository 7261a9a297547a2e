"""Scores a text by its words, pairs of words and pieces of words."""

import math
import re
from array import array
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from tickets.language.folding import HAN, fold
from tickets.routing.linear import Linear, Vector

Example = tuple[str, int]
"""A text and the number of its type."""

_FIT = 10.0
_MAX_FEATURES = 60_000
_LONG_HISTORY = 3000
_PIECE_SIZES = (3, 4, 5)
# What each counts for, beside a whole word.
_PAIR, _PIECE, _SMALL = 0.6, 0.35, 0.5
# Tickets of every type hold links, addresses and "my order number is A1001".
_REFERENCE = re.compile(
    r"https?://[!-~]+|[a-z0-9._+-]{1,64}@[a-z0-9.-]+"
    r"|(?:(?:my )?order (?:number|no\.?|id)(?: is)?|订单(?:编?号)?[是为]?)[ :#]{0,3}[a-z-]{0,6}\d+"
)
# Thai, Lao, Burmese, Khmer, Japanese and Chinese put no spaces between words.
_UNSPACED = rf"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff{HAN}"
# The vowel signs of Indic scripts are not \w.
_TOKEN = re.compile(rf"([{_UNSPACED}]+)|((?:[^\W{_UNSPACED}]|[\u0900-\u0963\u0970-\u0dff])+)")
_COURTESY = re.compile(
    r"\b(?:yes|yeah|ok|okay|sure|please|pls|thanks|thank you|hi|hey|hello|dear|regards|an?|the"
    r"|my name is|good (?:morning|afternoon|evening))\b"
    r"|[你您]好|谢谢|好的|是的|确认|请问|麻烦|[亲吧啊呀呢哦请]"
)
# These shape a question or a request, but have no subject of their own.
_SMALL_WORDS = re.compile(
    r"i|im|id|me|my|we|our|you|your|it|its|this|that|is|am|are|was|be|to|of|in|on|at|for|and|or|so"
    r"|one|with|no|have|would|like|want|need|can|do|just|[我的了是这那一个可以]{1,2}"
)
# With these a customer says which order or which address they mean.
_POINTING = re.compile(
    r"\b(?:orders?|purchase|items?|number|id|e-?mail|address|first|second|last|latest|recent|both"
    r"|all|other|from)\b|订单|编?号|邮箱|地址|最近|最后|第[一二]"
)


def _tokens(text: str) -> list[tuple[str, str]]:
    text = _REFERENCE.sub(" ", fold(text)).replace("'", "")
    found = _TOKEN.findall(_COURTESY.sub(" ", text))
    return [(run, word) for run, word in found if not any(map(str.isdigit, word))]


def features(text: str, *, pieces: bool = True) -> dict[str, float]:
    """What `text` is made of, and how much each part counts."""
    found: dict[str, float] = {}
    tokens = _tokens(text)
    for run, word in tokens:
        for part in (*run, *map("".join, pairwise(run))):
            found[part] = _SMALL if _SMALL_WORDS.fullmatch(part) else 1
        if _SMALL_WORDS.fullmatch(word):
            found[f"<{word}>"] = _SMALL
        elif word and not pieces:
            found[f"<{word}>"] = 1
        elif word:
            # Pieces match "refunded" to "refund", and survive a typing mistake.
            padded = f"<{word}>"
            for size in _PIECE_SIZES:
                for at in range(len(padded) - size + 1):
                    found[padded[at : at + size]] = _PIECE
            found[padded] = 1
            if len(word) > 4:  # The same for "retrun" as for "return".
                found[f"{word[0]}~{''.join(sorted(word))}"] = _PAIR
    for (_, first), (_, second) in pairwise(tokens):
        if first and second:
            small = _SMALL_WORDS.fullmatch(first) and _SMALL_WORDS.fullmatch(second)
            found[f"{first[:5]} {second[:5]}"] = _PAIR * (_SMALL if small else 1)
    return found


def has_subject(text: str) -> bool:
    """False for "yes", "A1001" and "it is this one"."""
    return any(
        not _SMALL_WORDS.fullmatch(part) for run, word in _tokens(text) for part in run or [word]
    )


def only_points(text: str) -> bool:
    """True for "the last order" and "my email is a@example.com"."""
    return not has_subject(_POINTING.sub(" ", _REFERENCE.sub(" ", fold(text))))


class WordClassifier:
    def __init__(self, examples: Sequence[Example], labels: int) -> None:
        # Pieces take most of the time, and a long history has each form of a word anyway.
        self._features = partial(features, pieces=len(examples) < _LONG_HISTORY)
        # Features are found twice, as keeping them takes far more memory.
        seen = Counter(feature for text, _ in examples for feature in self._features(text))
        kept = seen.most_common(_MAX_FEATURES)
        del seen
        self._positions = {feature: at for at, (feature, _) in enumerate(kept)}
        rarest = 1 + math.log(1 + len(examples))
        # Unknown features keep their weight, so a text about something else scores low. With few
        # examples most features of any text are unknown, and that says less.
        self._unknown = rarest * min(1, len(examples) / 500) ** 0.15
        self._rarity = array("f", (rarest - math.log(1 + count) for _, count in kept))
        rows = [(self._vector(text), label) for text, label in examples]
        # A long history holds wrong labels, which a close fit would learn by heart.
        fit = _FIT * min(1, 1000 / len(examples))
        self._model = Linear(rows, labels=labels, width=len(kept), fit=fit)

    def scores(self, text: str) -> list[float]:
        return self._model.scores(self._vector(text))

    def _vector(self, text: str) -> Vector:
        """The known part of the text's TF-IDF vector."""
        positions, values, unknown = array("I"), [], []
        for feature, weight in self._features(text).items():
            if (at := self._positions.get(feature)) is None:
                unknown.append(weight * self._unknown)
            else:
                positions.append(at)
                values.append(weight * self._rarity[at])
        length = math.hypot(*values, *unknown)
        return positions, array("f", [value / length for value in values])
