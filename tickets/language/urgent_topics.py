"""The topics that send a ticket straight to a person."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from tickets.language.folding import HAN, fold

# A letter or digit of a script that puts spaces between its words.
_SPACED = rf"[^\W_{HAN}\u0e00-\u0e7f\u1100-\u11ff\u3040-\u30ff]"


def find_topic(text: str, topics: Mapping[str, Sequence[str]]) -> str | None:
    """The first of `topics` with a phrase in `text`. A trailing * makes a phrase a prefix."""
    text = fold(text).replace("\n", " ")
    for topic, phrases in topics.items():
        if any(_occurs(phrase, text) for phrase in _folded(tuple(phrases))):
            return topic
    return None


@lru_cache(256)
def _folded(phrases: tuple[str, ...]) -> list[str]:
    return [fold(phrase).replace("\n", " ") for phrase in phrases]


def _occurs(phrase: str, text: str) -> bool:
    stem = phrase.removesuffix("*")
    if not stem or stem not in text:
        return False
    before = f"(?<!{_SPACED})" if re.match(_SPACED, stem[0]) else ""
    after = f"(?!{_SPACED})" if re.match(_SPACED, phrase[-1]) else ""
    return re.search(before + re.escape(stem) + after, text) is not None
