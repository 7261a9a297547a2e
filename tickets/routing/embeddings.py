"""Scores a text by its embedding. Needs the `semantic` extra."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from tickets.integrations.encoder import Encoder, unit
from tickets.integrations.model_weights import Array
from tickets.routing.features import Example
from tickets.routing.linear import Linear

_FIT = 10.0
# Every text has an embedding, even nonsense. Between these likenesses to the nearest example, its
# scores go from counting for nothing to counting in full.
_STRANGE, _FAMILIAR = 0.3, 0.55


class EmbeddingClassifier:
    def __init__(
        self, encoder: Encoder, examples: Sequence[tuple[Array, int]], labels: int
    ) -> None:
        self._encoder = encoder
        vectors = np.stack([vector for vector, _ in examples])
        self._examples = vectors
        # What all of a shop's messages share says nothing of their type.
        self._centre = vectors.mean(axis=0)
        self._positions = range(len(self._centre))
        rows = [
            ((self._positions, unit(vector - self._centre).data), label)
            for vector, label in examples
        ]
        self._model = Linear(rows, labels=labels, width=len(self._centre), fit=_FIT)

    def scores(self, text: str) -> list[float]:
        vector = self._encoder.embed([text])[text]
        nearest = float((self._examples @ vector).max())
        trust = min(1, max(0, (nearest - _STRANGE) / (_FAMILIAR - _STRANGE)))
        scores = self._model.scores((self._positions, unit(vector - self._centre).data))
        return [trust * score for score in scores]


class Embeddings:
    """The loaded model. It remembers the last examples, so a correction costs one embedding."""

    def __init__(self, folder: Path | None) -> None:
        self._encoder = Encoder(folder)
        self._known = self._encoder.embed(["A file of another model fails here."])

    def train(self, examples: Sequence[Example], labels: int) -> EmbeddingClassifier:
        known = self._known | self._encoder.embed(t for t, _ in examples if t not in self._known)
        self._known = {text: known[text] for text, _ in examples}
        return EmbeddingClassifier(
            self._encoder, [(known[text], label) for text, label in examples], labels
        )
