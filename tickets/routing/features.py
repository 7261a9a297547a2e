"""Scores a text by its words, pairs of words and pieces of words."""

import math
from array import array
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from tickets.language.routing_words import is_small, tokenise
from tickets.routing.linear import Linear, Vector

Example = tuple[str, int]
"""A text and the number of its type."""

_FIT = 10.0
_MAX_FEATURES = 60_000
_LONG_HISTORY = 3000
_PIECE_SIZES = (3, 4, 5)
# What each counts for, beside a whole word.
_PAIR, _PIECE, _SMALL = 0.6, 0.35, 0.5


def features(text: str, *, pieces: bool = True) -> dict[str, float]:
    """What `text` is made of, and how much each part counts."""
    found: dict[str, float] = {}
    tokens = tokenise(text)
    for run, word in tokens:
        for part in (*run, *map("".join, pairwise(run))):
            found[part] = _SMALL if is_small(part) else 1
        if is_small(word):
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
            small = is_small(first) and is_small(second)
            found[f"{first[:5]} {second[:5]}"] = _PAIR * (_SMALL if small else 1)
    return found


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
