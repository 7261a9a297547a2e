"""Turns text into search terms: stems, pairs of Chinese characters, and subjects."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from pathlib import Path

import snowballstemmer  # type: ignore[import-untyped]

from tickets.domain.normal_form import normalised
from tickets.domain.word_lists import read_word_lists
from tickets.language.folding import HAN, fold

# Scripts written without spaces: Chinese, kana and Thai.
_UNSPACED = f"{HAN}\u3041-\u30fa\u30fc\u0e01-\u0e4e"
_TOKEN = re.compile(rf"[{_UNSPACED}]|(?:[^\W_{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])+|[^\s-]")
_CHARACTER = re.compile(f"[{_UNSPACED}]")
# Left out so that "send it back" and "change my mind" read as phrases.
_INSIDE_PHRASES = frozenset(
    ["it", "them", "this", "these", "my", "the", "a", "an", "your", "is", "something"]
)
_SHIPPED = read_word_lists(Path(__file__).with_name("search_vocabulary.yaml"))
_SUBJECT_WEIGHT, _WORD_WEIGHT, _ASPECT_WEIGHT, _COMMON_WEIGHT = 1.6, 1.0, 0.8, 0.25

Phrase = tuple[str, ...]


@dataclass(frozen=True)
class Concept:
    """One thing a question mentions: its own words, and the subjects that they stand for."""

    words: Phrase
    subjects: Phrase
    weight: float
    topical: bool  # Whether it can be what a question is about.


class Vocabulary:
    """The shipped subjects and slight words, and a shop's own synonyms."""

    def __init__(self, synonyms: Mapping[str, Sequence[str]]) -> None:
        self._synonyms = synonyms

    def phrases(self, tokens: list[str]) -> Iterator[tuple[Phrase, Concept | None]]:
        """`tokens` cut into the longest entries, and the single tokens between them."""
        start = 0
        while start < len(tokens):
            for length in range(self._longest.get(tokens[start], 1), 0, -1):
                phrase = tuple(tokens[start : start + length])
                if phrase in self._entries:
                    break
            yield phrase, self._entries.get(phrase)
            start += len(phrase)

    @cached_property
    def _longest(self) -> dict[str, int]:
        """The length of the longest entry that starts with each token."""
        return {phrase[0]: len(phrase) for phrase in sorted(self._entries, key=len)}

    @cached_property
    def _entries(self) -> dict[Phrase, Concept]:
        entries: dict[Phrase, Concept] = {}
        _add(entries, _SHIPPED["empty"], 0)
        _add(entries, _SHIPPED["common"], _COMMON_WEIGHT)
        for name, others in _SHIPPED["subjects"].items():
            weight = _ASPECT_WEIGHT if name in _SHIPPED["aspects"] else _SUBJECT_WEIGHT
            _add(entries, [name, *others], weight, f"~{name}")
        for name, others in self._synonyms.items():
            known = entries.get(tuple(_tokens(name)))
            if known and known.subjects:
                _add(entries, others, known.weight, *known.subjects)
            else:
                _add(entries, [name, *others], _SUBJECT_WEIGHT, f"~{name}")
        return entries


def _add(
    entries: dict[Phrase, Concept], names: Sequence[str], weight: float, *subjects: str
) -> None:
    for phrase in filter(None, (tuple(_tokens(name)) for name in names)):
        words = tuple(_pairs("".join(phrase))) if _CHARACTER.match(phrase[0]) else phrase
        earlier = entries.get(phrase, Concept(words, (), 0, False))
        joined = tuple(dict.fromkeys(earlier.subjects + subjects))
        heaviest = max(weight, earlier.weight)
        entries[phrase] = Concept(words, joined, heaviest, heaviest == _SUBJECT_WEIGHT)


def terms(text: str, vocabulary: Vocabulary) -> list[str]:
    """Everything by which a passage with this text can be found."""
    tokens = _tokens(text)
    found = [token for token in tokens if _is_word(token)]
    found += [
        first + second
        for first, second in pairwise(tokens)
        if _CHARACTER.match(first) and _CHARACTER.match(second)
    ]
    for _, entry in vocabulary.phrases(tokens):
        found += entry.subjects if entry else ()
    return found


def concepts(question: str, vocabulary: Vocabulary, known: Container[str]) -> list[Concept]:
    """What `question` mentions. `known` holds the terms of the help centre."""
    found: list[Concept] = []
    before = run = ""
    detail = False
    for phrase, entry in vocabulary.phrases([*_tokens(question), "."]):
        if entry is None and _CHARACTER.match(phrase[0]):
            run += phrase[0]
            continue
        found += _run(run, before, phrase[0], known)
        before, run = phrase[-1], ""
        # In "warranty on tent poles" the general rule is the answer, though it names no product.
        if phrase[0] in ("for", "on", "."):
            detail = phrase[0] != "." and any(
                concept.subjects and concept.topical for concept in found
            )
        if entry:
            found.append(entry)
        elif _is_word(word := phrase[0]):
            # A number is mostly the customer's own: an order, a date, an amount.
            slight = len(word) == 1 or any(char.isdigit() for char in word)
            weight = _COMMON_WEIGHT if slight else _WORD_WEIGHT / (2 if detail else 1)
            found.append(Concept(phrase, (), weight, not slight))
    return list(
        {concept.subjects or concept.words: concept for concept in found if concept.weight}.values()
    )


def _run(run: str, before: str, after: str, known: Container[str]) -> list[Concept]:
    """The concepts in Chinese characters that the vocabulary does not know."""
    if len(run) == 1:
        # It may be half of a word whose other half looks like grammar: 过敏, 有机.
        whole = [pair for pair in (before + run, run + after) if pair in known and pair != run]
        if not whole:
            return [Concept((run,), (), _COMMON_WEIGHT, False)]
        run = whole[0]
    # Where words end is unknown, so the pairs share the weight of the run's likely words. A pair
    # that straddles two known ones, as 牙耳 does in 蓝牙耳机, is no word and is not missed.
    pairs = _pairs(run)
    held = [False, *(pair in known for pair in pairs), False]
    pairs = [pair for n, pair in enumerate(pairs) if held[n + 1] or not (held[n] and held[n + 2])]
    return [Concept((pair,), (), _WORD_WEIGHT * len(run) / 2 / len(pairs), True) for pair in pairs]


def _pairs(run: str) -> list[str]:
    return [run[start : start + 2] for start in range(len(run) - 1)] or list(run)


def _is_word(token: str) -> bool:
    return token[0].isalnum() or bool(_CHARACTER.match(token))


def _tokens(text: str) -> list[str]:
    text = normalised("NFC", fold(text))
    text = re.sub(r"'(?:s|ll|ve|re|d|m)\b|(?<=n)'(?=t\b)", "", text).replace("\n", " . ")
    return [_stem(token) for token in _TOKEN.findall(text) if token not in _INSIDE_PHRASES]


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    if not word.isascii() or len(word) > 30 or word in _SHIPPED["unstemmed"]:
        return word
    # A stemmer holds the word it is working on, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(word))
