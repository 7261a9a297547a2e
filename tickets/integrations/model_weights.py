"""Reads a safetensors file with numpy. Needs the `semantic` extra.

The file is mapped and not read, so workers share one copy, and most of it, a table of 250,000
tokens, is never touched. The safetensors library's `load_file` would copy all of it into each
worker, and onnxruntime and fastembed need an ONNX file, which an `embeddings_folder` does not hold.
"""

import json
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float32]

_LAYER = "encoder.layer."
_TOKEN_TABLE = "embeddings.word_embeddings.weight"
# numpy has no bfloat16, which is the upper half of a float32.
_STORED_AS = {"F32": "<f4", "BF16": "<u2"}


class Weights:
    def __init__(self, path: Path) -> None:
        data = np.asarray(np.memmap(path, mode="r"))
        start = 8 + int.from_bytes(data[:8].tobytes(), "little")
        mapped = {
            name.removeprefix("roberta."): data[start:][slice(*entry["data_offsets"])]
            .view(_STORED_AS[entry["dtype"]])
            .reshape(entry["shape"])
            for name, entry in json.loads(data[8:start].tobytes()).items()
            if entry.get("dtype") in _STORED_AS
        }
        self._token_table = mapped.pop(_TOKEN_TABLE)
        self._others = {name: _floats(each) for name, each in mapped.items()}
        self.layers = len({name.split(".")[2] for name in mapped if name.startswith(_LAYER)})

    def __getitem__(self, name: str) -> Array:
        return self._others[name]

    def of_tokens(self, tokens: list[list[int]]) -> Array:
        return _floats(self._token_table[np.array(tokens)])


def _floats(stored: NDArray[Any]) -> Array:
    if stored.dtype == _STORED_AS["BF16"]:
        stored = (stored.astype("<u4") << 16).view("<f4")
    # A file may not align its numbers, and a product would then copy them each time.
    return np.require(stored, requirements="A")
