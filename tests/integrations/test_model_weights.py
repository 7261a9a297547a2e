import json

import pytest

from tickets.integrations.model_weights import Weights

DENSE = "encoder.layer.0.dense.weight"
# 1.0, -2.5, 0.15625 and 3.0, with the lowest byte first.
NUMBERS = {"F32": "0000803f 000020c0 0000203e 00004040", "BF16": "803f 20c0 203e 4040"}


@pytest.mark.parametrize("kind", NUMBERS)
@pytest.mark.parametrize("padding", ["", " "])
def test_weights_are_read_as_floats_however_they_are_stored(tmp_path, kind, padding):
    data = bytes.fromhex(NUMBERS[kind])
    names = ["roberta.embeddings.word_embeddings.weight", DENSE]
    entries = {
        name: {"dtype": kind, "shape": [2, 2], "data_offsets": [at, at + len(data)]}
        for name, at in zip(names, (0, len(data)), strict=True)
    }
    header = (json.dumps({"__metadata__": {"format": "pt"}, **entries}) + padding).encode()
    path = tmp_path / "model.safetensors"
    path.write_bytes(len(header).to_bytes(8, "little") + header + data + data)

    weights = Weights(path)

    assert weights[DENSE].tolist() == [[1.0, -2.5], [0.15625, 3.0]]
    assert weights[DENSE].flags.aligned and weights.layers == 1
    assert weights.of_tokens([[1, 0]]).tolist() == [[[0.15625, 3.0], [1.0, -2.5]]]
