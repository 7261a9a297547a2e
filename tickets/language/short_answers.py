"""A plain yes, no, thanks or greeting, in any language that has a pack.

A message counts only if all of it is known, so "yes?" and "thanks 😡" are none of these.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from tickets.language import phrases
from tickets.language.amounts import SUM_MARK, mask_sums
from tickets.language.folding import HAN, fold
from tickets.language.packs import Pack, Packs

_LONGEST = 300
_GAP = re.compile(
    r"(?:[:;]-?[)d](?![a-z])|[\s,.!¡~。、;:\"*()\-–—👍👌🙏😊🙂😀😃😄😁☺❤♥💕🥰😍🤗🎉✅✔🌹👋🏻-🏿](?<!:\())*"
)
_NAME = re.compile(
    rf"[{HAN}]{{2,3}}|[{HAN}]{{1,2}} [{HAN}]{{1,2}}|[^\W\d{HAN}]+(?:[ .'-]{{1,2}}[^\W\d]+){{0,3}}"
)
# A phrase that is in two of these lists counts as the first.
_OF_AN_ANSWER = ("doubt", "no", "yes", "action", "filler", "thanks", "greeting", "courtesy")
_OF_THANKS = ("thanks", "closing", "greeting", "courtesy")


class Question(NamedTuple):
    """What code asked the customer to confirm."""

    text: str = ""
    order: str | None = None
    amount: Decimal | None = None
    currency: str | None = None


def is_thanks(text: str, packs: Packs, sender: str = "") -> bool:
    """Whether it holds thanks and nothing else. It may be signed with words of `sender`."""
    return any("thanks" in kinds for kinds in _readings(text, packs, _OF_THANKS, sender))


def is_greeting(text: str, packs: Packs) -> bool:
    found = _readings(text.replace("?", "").replace("？", ""), packs, ("greeting", "courtesy"), "")
    return any("greeting" in kinds for kinds in found)


def consent(text: str, packs: Packs, question: Question, sender: str = "") -> bool | None:
    """True for a plain, unconditional yes, False for a plain no, and None for anything else.

    The answer may repeat the question's order and amount, and no other number.
    """
    if len(text) > _LONGEST:
        return None
    answers = set()
    for kinds in _readings(_less(question, text), packs, _OF_AN_ANSWER, sender):
        kinds -= {"filler", "thanks", "greeting", "courtesy"}
        if kinds == {"no"} or kinds - {"action"} == {"yes"}:
            answers.add("yes" in kinds)
    return answers.pop() if len(answers) == 1 else None


def casts_doubt(text: str, packs: Collection[Pack], question: Question) -> bool:
    """Whether anything in it may refuse, ask back, set a condition or name another number."""
    rest = fold(_less(question, text)).replace("n't", " not")
    lists = (each for pack in packs for each in (pack.no, pack.doubt, pack.condition))
    asks_or_counts = re.search(rf"[?\d{SUM_MARK}]", rest)
    return bool(asks_or_counts) or any(phrases.occurs(each, rest) for each in lists)


def signature(text: str) -> str:
    """The last line, if it has the shape of a name and stands apart, as in a mail."""
    lines = [line.strip() for line in text.strip().splitlines()]
    name = lines[-1].strip(" -–—.") if "" in lines[-3:] else ""
    return name if _NAME.fullmatch(name) and name == name.title() else ""


def _less(question: Question, text: str) -> str:
    masked, sums = mask_sums(text)
    if all(s.amount == question.amount and s.may_be_in(question.currency) for s in sums):
        masked = masked.replace(SUM_MARK, " ")
    order = re.escape(fold(question.order or "").lstrip("#"))
    return re.sub(rf"#?(?<![a-z0-9]){order}(?![a-z0-9])", " ", masked) if order else masked


def _readings(text: str, packs: Packs, lists: Sequence[str], sender: str) -> Iterator[set[str]]:
    """For each language that knows all of it, the lists that its phrases are from."""
    if len(text) > _LONGEST:
        return
    text, names = fold(text).replace("'", ""), re.findall(r"[^\W\d_]+", fold(sender))
    for pack in packs.values():
        # "OK" and "thanks" are written in every language.
        known = _known(*((name, getattr(of, name)) for of in (pack, packs["en"]) for name in lists))
        if kinds := _kinds(text, dict.fromkeys(names, "courtesy") | known):
            yield kinds


@lru_cache(256)
def _known(*lists: tuple[str, tuple[str, ...]]) -> dict[str, str]:
    return {f.replace("'", ""): name for name, each in reversed(lists) for f in phrases.forms(each)}


def _kinds(text: str, known: dict[str, str]) -> set[str]:
    found, at = set(), 0
    while (at := _past_gap(text, at)) < len(text):
        ends = (end for end in range(len(text), at, -1) if text[at:end] in known)
        if (end := next((e for e in ends if not phrases.within_word(text, e)), None)) is None:
            return set()
        found.add(known[text[at:end]])
        at = end
    return found


def _past_gap(text: str, at: int) -> int:
    return gap.end() if (gap := _GAP.match(text, at)) else at
