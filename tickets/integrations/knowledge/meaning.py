"""Search by meaning, joined with search by words.

Embeddings propose passages in any language, and a slower model reads each candidate beside the
question. The weights were chosen with benchmarks/knowledge.py, on its tuning questions.
"""

import heapq
import threading
import time
from collections.abc import Callable, Sequence
from typing import Any, Protocol

from tickets.integrations.knowledge.sections import Passage

_NEAREST = 3
_LIKENESS_WEIGHT, _WORDS_BONUS = 30, 4
_ENOUGH = 17.5


class Models(Protocol):
    def vector(self, passage: Passage) -> Any: ...

    def likeness(self, question: str, vectors: Sequence[Any]) -> list[float]: ...

    def answers(self, question: str, passage: Passage) -> float: ...


class Meaning:
    """Loads and embeds in a thread, for which questions wait `patience` seconds in all.

    After that they go by words, and by the passages that are embedded so far.
    """

    def __init__(self, load: Callable[[], Models | None], patience: float = 15) -> None:
        self._load, self._patience = load, patience
        self._models: Models | None = None
        self._vectors: dict[Passage, Any] = {}
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None
        self._passages: Sequence[Passage] = ()
        self._deadline = 0.0

    def search(
        self, question: str, passages: Sequence[Passage], by_words: list[Passage], limit: int
    ) -> list[Passage]:
        if not (passages and question.strip()):
            return by_words
        self._catch_up(passages)
        models, vectors = self._models, self._vectors
        ready = [passage for passage in passages if passage in vectors]
        if not (models and ready):
            return by_words
        likeness = dict(
            zip(ready, models.likeness(question, [vectors[p] for p in ready]), strict=True)
        )
        nearest = heapq.nlargest(_NEAREST, likeness, key=likeness.__getitem__)
        scores = {
            passage: models.answers(question, passage)
            + _LIKENESS_WEIGHT * likeness.get(passage, 0)
            + _WORDS_BONUS * (passage in by_words)
            for passage in dict.fromkeys([*by_words, *nearest])
        }
        if not by_words and max(scores.values()) < _ENOUGH:
            return []
        return heapq.nlargest(limit, scores, key=scores.__getitem__)

    def _catch_up(self, passages: Sequence[Passage]) -> None:
        with self._lock:
            idle = self._thread is None or not self._thread.is_alive()
            if idle and passages is not self._passages:
                self._passages, self._deadline = passages, time.monotonic() + self._patience
                self._thread = threading.Thread(target=self._embed, args=[passages], daemon=True)
                self._thread.start()
            thread, deadline = self._thread, self._deadline
        if thread:
            thread.join(max(0, deadline - time.monotonic()))

    def _embed(self, passages: Sequence[Passage]) -> None:
        self._models = models = self._load()
        # A new dictionary, as a search may be reading the old one. This one only grows.
        self._vectors = {p: self._vectors[p] for p in passages if p in self._vectors}
        for passage in passages:
            if models and passage not in self._vectors:
                self._vectors[passage] = models.vector(passage)
