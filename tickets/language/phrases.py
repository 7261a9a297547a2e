"""Lists of literal phrases, as language packs and `urgent_topics` have them.

`{a|b}` stands for either, and a trailing `*` for any ending.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product
from math import prod
from typing import Annotated

from pydantic import AfterValidator, Field

from tickets.language.folding import HAN, fold

_MOST_FORMS = 1_000
_CHOICE = re.compile(r"\{([^{}]*)\}")
# A letter or digit of a script that puts spaces between its words.
_SPACED = rf"[^\W_{HAN}\u0e00-\u0e7f\u1100-\u11ff\u3040-\u30ff]"
_WITHIN_WORD = re.compile(rf"(?<={_SPACED}){_SPACED}")


def _choices(phrase: str) -> list[list[str]]:
    return [part.split("|") if n % 2 else [part] for n, part in enumerate(_CHOICE.split(phrase))]


def _few_forms(phrase: str) -> str:
    if prod(map(len, _choices(phrase))) > _MOST_FORMS:
        raise ValueError(f"stands for over {_MOST_FORMS} phrases")
    return phrase


Phrase = Annotated[str, Field(min_length=1), AfterValidator(_few_forms)]


@lru_cache(1024)
def forms(phrases: tuple[str, ...]) -> list[str]:
    """All that the phrases stand for, folded."""
    written = ("".join(parts) for phrase in phrases for parts in product(*_choices(phrase)))
    return [form for each in written if (form := fold(each).replace("\n", " ")).strip("*")]


def within_word(text: str, at: int) -> bool:
    return _WITHIN_WORD.match(text, at) is not None


def find(phrases: Sequence[str], folded: str) -> Iterator[tuple[int, int]]:
    """The span of each phrase that stands in the text as whole words."""
    folded = folded.replace("\n", " ")
    for form in forms(tuple(phrases)):
        stem, start = form.removesuffix("*"), -1
        while (start := folded.find(stem, start + 1)) >= 0:
            end = start + len(stem)
            if not (within_word(folded, start) or (stem == form and within_word(folded, end))):
                yield start, end


def occurs(phrases: Sequence[str], folded: str) -> bool:
    return any(find(phrases, folded))


def find_topic(text: str, topics: Mapping[str, Sequence[str]]) -> str | None:
    """The first of `topics` with a phrase in `text`."""
    folded = fold(text)
    return next((topic for topic, phrases in topics.items() if occurs(phrases, folded)), None)
