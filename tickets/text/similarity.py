"""Scores a text against labelled examples, by TF-IDF over words and pieces of words."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence

from tickets.text.customer import HAN, fold

_Vector = dict[str, float]

_READ_AT_MOST = 4000
_PIECE = 4
# Tickets of every type hold links, addresses and "my order number is A1001".
_REFERENCE = re.compile(
    r"https?://[!-~]+|[a-z0-9._+-]{1,64}@[a-z0-9.-]+"
    r"|(?:order(?: number| no\.?| id)?(?: is)?|订单(?:编?号)?[是为]?)[ :#]{0,3}[a-z-]{0,6}\d+"
)
_TOKEN = re.compile(rf"([{HAN}]+)|([^\W{HAN}]+)")
# Words that say nothing of a subject, but are rare enough in a few examples to look as if they do.
_EMPTY_WORDS = re.compile(
    r"an?|the|i|im|me|my|we|our|it|its|this|that|is|am|are|was|be|to|of|in|on|at|for|and|or|so|one"
    r"|with|yes|yeah|no|ok|okay|sure|please|thanks?|hi|hello|dear|regards|customer|number|email"
)
_EMPTY_CHINESE = re.compile("[你您]好|谢谢|好的|是的|可以|确认|请问|[这那一]个|[我的了是吧啊呢请]")


def _features(text: str) -> Counter[str]:
    text = _REFERENCE.sub(" ", fold(text[:_READ_AT_MOST])).replace("'", "")
    found: Counter[str] = Counter()
    for han, word in _TOKEN.findall(_EMPTY_CHINESE.sub(" ", text)):
        if han:
            found.update(han)
            found.update(han[at : at + 2] for at in range(len(han) - 1))
        elif not _EMPTY_WORDS.fullmatch(word) and not any(map(str.isdigit, word)):
            # Pieces match "refunded" to "refund", and survive a typing mistake.
            padded = f"<{word}>"
            found.update({padded, *(padded[at : at + _PIECE] for at in range(len(word) - 1))})
    return found


def _unit(vector: Mapping[str, float]) -> _Vector:
    length = math.hypot(*vector.values())
    return {feature: weight / length for feature, weight in vector.items()}


def _centre(vectors: Sequence[_Vector]) -> _Vector:
    total: _Vector = {}
    for vector in vectors:
        for feature, weight in vector.items():
            total[feature] = total.get(feature, 0.0) + weight
    return _unit(total)


def _cosine(known: _Vector, query: _Vector) -> float:
    return sum(known[feature] * query[feature] for feature in known.keys() & query.keys())


class Classifier:
    """Compares a text with each label's own texts: its description and examples."""

    def __init__(self, texts: Mapping[str, Sequence[str]]) -> None:
        counts = {label: [_features(text) for text in own] for label, own in texts.items()}
        documents = [features for own in counts.values() for features in own]
        self._size = len(documents)
        self._seen_in = Counter(feature for features in documents for feature in features)
        self._examples = {label: [self._weigh(one) for one in own] for label, own in counts.items()}
        self._centres = {label: _centre(own) for label, own in self._examples.items()}

    def scores(self, text: str) -> dict[str, float]:
        """Each label's similarity to `text`, from 0 (nothing shared) to 1."""
        query = self._weigh(_features(text))
        return {label: self._score(label, query) for label in self._examples}

    def _score(self, label: str, query: _Vector) -> float:
        # The nearest example lets a label with one text compete; the centre evens out chance words.
        nearest = max((_cosine(example, query) for example in self._examples[label]), default=0.0)
        return min(1.0, (nearest + _cosine(self._centres[label], query)) / 2)

    def _weigh(self, features: Counter[str]) -> _Vector:
        # Unknown features keep their weight, so a text about something else scores low everywhere.
        return _unit(
            {
                feature: (1 + math.log(count))
                * (1 + math.log((1 + self._size) / (1 + self._seen_in[feature])))
                for feature, count in features.items()
            }
        )
