"""The two models behind search by meaning. Needs the `semantic` extra."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from tickets.integrations.encoder import Reranker, Retriever
from tickets.integrations.knowledge.sections import Passage
from tickets.integrations.model_weights import Array


class MiniModels:
    def __init__(self, embeddings_folder: Path | None, reranker_folder: Path | None) -> None:
        self._retriever, self._reranker = Retriever(embeddings_folder), Reranker(reranker_folder)
        trial = Passage("", "A file of another model", "fails here.")
        self.likeness(trial.text, [self.vector(trial)])
        self.answers(trial.text, trial)

    def vector(self, passage: Passage) -> Array:
        return self._retriever.embed(_whole(passage))

    def likeness(self, question: str, vectors: Sequence[Array]) -> list[float]:
        return list(map(float, np.stack(vectors) @ self._retriever.embed(question)))

    def answers(self, question: str, passage: Passage) -> float:
        return self._reranker.score(question, _whole(passage))


def _whole(passage: Passage) -> str:
    return f"{passage.title}\n{passage.text}"
