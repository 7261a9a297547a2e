"""Ranks passages by BM25, and keeps only those that cover enough of the question.

A BM25 score means nothing on its own: its scale moves with the size of the help centre. So whether
a passage is returned at all depends on the share of the question's concepts that it holds. That
needs each concept's own matches, which a BM25 library does not give.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from tickets.integrations.knowledge.sections import Passage
from tickets.language.search_terms import Concept, Vocabulary, concepts, terms

_ENOUGH = 0.51  # Over half, so one of two words is never a match.
_NEAR_THE_BEST = 0.5
_HEADING_WEIGHT = 2
_K1, _B = 1.2, 0.5
_QUESTION = re.compile(r"[^.!?。！？\n]+[?？]")


@dataclass(frozen=True)
class Entry:
    passage: Passage
    title: frozenset[str]
    counts: Counter[str]

    @classmethod
    def of(cls, passage: Passage, keywords: str, vocabulary: Vocabulary) -> "Entry":
        heading = passage.title.rpartition(" > ")[2]
        title = terms(f"{passage.title}\n{keywords}", vocabulary)
        emphasis = terms(heading, vocabulary) * _HEADING_WEIGHT
        counts = Counter(title + emphasis + terms(passage.text, vocabulary))
        return cls(passage, frozenset(title), counts)


class Ranking:
    """Never changes once built, so any number of threads can search it."""

    def __init__(self, entries: Sequence[Entry], vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.passages = [entry.passage for entry in entries]
        self._titles = [entry.title for entry in entries]
        self._postings: dict[str, dict[int, float]] = {}
        lengths = [entry.counts.total() for entry in entries]
        average = max(sum(lengths), 1) / max(len(lengths), 1)
        for number, entry in enumerate(entries):
            damping = _K1 * (1 - _B + _B * lengths[number] / average)
            for term, count in entry.counts.items():
                self._postings.setdefault(term, {})[number] = count / (count + damping)

    def search(self, query: str, limit: int) -> list[Passage]:
        found = self._ranked(query)
        if not found:
            # A whole message says much that no article would, so its questions are tried alone.
            each = [self._ranked(question) for question in _QUESTION.findall(query)[:5]]
            found = [number for rank in zip_longest(*each) for number in rank if number is not None]
        return [self.passages[number] for number in dict.fromkeys(found)][: max(limit, 0)]

    def _ranked(self, question: str) -> list[int]:
        scores: defaultdict[int, float] = defaultdict(float)
        covered: defaultdict[int, float] = defaultdict(float)
        on_subject: set[int] = set()
        whole = 0.0
        asked = concepts(question, self.vocabulary, self._postings)
        for concept in asked:
            matches = self._matches(concept)
            weight = concept.weight * (1 + self._rarity(len(matches))) / 2
            whole += weight
            for number, score in matches.items():
                scores[number] += concept.weight * score
                covered[number] += weight
            if concept.topical:
                on_subject.update(matches)
        if not any(concept.topical for concept in asked):
            # "Can I change my order?" is all slight words, so they must all be in the heading.
            on_subject = {number for number in scores if self._is_headed(number, asked)}
        ranked = sorted(
            (-scores[number] * covered[number], number)
            for number in on_subject
            if covered[number] >= _ENOUGH * whole
        )
        return [number for score, number in ranked if score <= _NEAR_THE_BEST * ranked[0][0]]

    def _is_headed(self, number: int, asked: list[Concept]) -> bool:
        title = self._titles[number]
        return all(
            title.issuperset(concept.words) or title & set(concept.subjects) for concept in asked
        )

    def _matches(self, concept: Concept) -> dict[int, float]:
        """The passages that hold a concept. Its own words score on top of a synonym."""
        words = [self._postings.get(word, {}) for word in concept.words]
        exact = set(words[0]).intersection(*words[1:])
        rarity = self._rarity(len(exact)) * (0.5 if concept.subjects else 1)
        matches = {number: rarity * min(word[number] for word in words) for number in exact}
        for subject in concept.subjects:
            postings = self._postings.get(subject, {})
            rarity = self._rarity(len(postings)) / len(concept.subjects)
            for number, score in postings.items():
                matches[number] = matches.get(number, 0) + rarity * score
        return matches

    def _rarity(self, passages: int) -> float:
        """Inverse document frequency, scaled so that a term in one passage or none has 1."""
        total = len(self.passages) + 1
        return math.log(1 + total / max(passages, 1)) / math.log(1 + total)
