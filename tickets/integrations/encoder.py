"""Three small multilingual BERT models, run with numpy. Needs the `semantic` extra."""

import math
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from sentencepiece import SentencePieceProcessor

from tickets.domain.errors import InputError
from tickets.integrations.model_weights import Array, Weights

_EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_RETRIEVER = "ibm-granite/granite-embedding-107m-multilingual"
_RERANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
_HEADS = 12
_MAX_TOKENS = 128
_BATCH_TOKENS = 256
_QUESTION_TOKENS, _PASSAGE_TOKENS = 96, 384
_START, _END, _UNKNOWN = 0, 2, 3
_ROBERTA_FIRST_POSITION = 2


def unit(vectors: Array) -> Array:
    scaled: Array = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)
    return scaled


def _file(repository: str, folder: Path | None, name: str) -> Path:
    if folder:
        return folder / name
    try:
        return Path(hf_hub_download(repository, name, local_files_only=True))
    except OSError:
        return Path(hf_hub_download(repository, name))


class _Bert:
    def __init__(
        self, repository: str, folder: Path | None, layers: int, first_position: int
    ) -> None:
        pieces = _file(repository, folder, "sentencepiece.bpe.model")
        self._pieces = SentencePieceProcessor(model_file=str(pieces))
        self._weights = Weights(_file(repository, folder, "model.safetensors"))
        if self._weights.layers != layers:
            raise InputError(f"{pieces.parent} holds another model than {repository}")
        self._positions = self._weights["embeddings.position_embeddings.weight"][first_position:]

    def _tokens(self, text: str) -> list[int]:
        """The models number their tokens one higher than SentencePiece does."""
        pieces = self._pieces.encode(text.encode(errors="replace"))
        return [piece + 1 if piece else _UNKNOWN for piece in pieces]

    def _run(self, tokens: list[list[int]]) -> Array:
        state = self._normalise(
            "embeddings",
            self._weights.of_tokens(tokens)
            + self._positions[: len(tokens[0])]
            + self._weights["embeddings.token_type_embeddings.weight"][0],
        )
        for layer in range(self._weights.layers):
            state = self._layer(f"encoder.layer.{layer}", state)
        return state

    def _layer(self, name: str, state: Array) -> Array:
        query, key, value = (
            self._dense(f"{name}.attention.self.{part}", state)
            .reshape(*state.shape[:2], _HEADS, -1)
            .swapaxes(1, 2)
            for part in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(2, 3) / math.sqrt(query.shape[-1])
        attention = np.exp(scores - scores.max(axis=-1, keepdims=True))
        attention /= attention.sum(axis=-1, keepdims=True)
        mixed = (attention @ value).swapaxes(1, 2).reshape(state.shape)
        state = state + self._dense(f"{name}.attention.output.dense", mixed)
        state = self._normalise(f"{name}.attention.output", state)
        wide = self._dense(f"{name}.intermediate.dense", state)
        # GELU by its usual approximation, as numpy has no erf.
        wide *= 0.5 + 0.5 * np.tanh(0.7978846 * wide * (1 + 0.044715 * wide * wide))
        return self._normalise(f"{name}.output", state + self._dense(f"{name}.output.dense", wide))

    def _dense(self, name: str, state: Array) -> Array:
        flat = state.reshape(-1, state.shape[-1]) @ self._weights[f"{name}.weight"].T
        return (flat + self._weights[f"{name}.bias"]).reshape(*state.shape[:2], -1)

    def _normalise(self, name: str, state: Array) -> Array:
        centred = state - state.mean(axis=-1, keepdims=True)
        scaled: Array = centred / np.sqrt(centred.var(axis=-1, keepdims=True) + 1e-12)
        weight, bias = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return scaled * weight + bias


class Encoder(_Bert):
    """Texts that say the same get vectors that are alike."""

    def __init__(self, folder: Path | None) -> None:
        super().__init__(_EMBEDDER, folder, layers=12, first_position=0)

    def embed(self, texts: Iterable[str]) -> dict[str, Array]:
        """Each text's vector, of length one."""
        # Texts of one length go through together, and need no padding.
        by_length: dict[int, list[tuple[str, list[int]]]] = {}
        for text in texts:
            tokens = [_START, *self._tokens(text)[: _MAX_TOKENS - 2], _END]
            by_length.setdefault(len(tokens), []).append((text, tokens))
        found: dict[str, Array] = {}
        for length, group in by_length.items():
            size = _BATCH_TOKENS // length
            for at in range(0, len(group), size):
                batch = dict(group[at : at + size])
                vectors = unit(self._run(list(batch.values())).mean(axis=1))
                found.update(zip(batch, vectors, strict=True))
        return found


class Retriever(_Bert):
    """A question and a text that answers it get vectors that are alike."""

    def __init__(self, folder: Path | None) -> None:
        super().__init__(_RETRIEVER, folder, layers=6, first_position=_ROBERTA_FIRST_POSITION)

    def embed(self, text: str) -> Array:
        tokens = [_START, *self._tokens(text)[: _PASSAGE_TOKENS - 2], _END]
        return unit(self._run([tokens])[0, 0])


class Reranker(_Bert):
    def __init__(self, folder: Path | None) -> None:
        super().__init__(_RERANKER, folder, layers=12, first_position=_ROBERTA_FIRST_POSITION)

    def score(self, question: str, text: str) -> float:
        """How well the text answers, as a logit. The model reads the two together."""
        opening = [_START, *self._tokens(question)[:_QUESTION_TOKENS], _END, _END]
        tokens = [*[*opening, *self._tokens(text)][: _PASSAGE_TOKENS - 1], _END]
        summary = np.tanh(self._dense("classifier.dense", self._run([tokens])[:, :1]))
        return float(self._dense("classifier.out_proj", summary).item())
