"""Texts to vectors, with an ONNX model on this machine."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from graphsvc.config.retrieval import EmbeddingConfig
from graphsvc.retrieval.vectors.loading import TOKENIZER_FILE, load_tokenizer

Floats = NDArray[np.float32]
MODEL_FILES = (
    ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx"),
    (TOKENIZER_FILE,),
)
_MOST_TOKENS = 256


class Encoder(Protocol):
    identity: str  # changes with anything that would change a vector
    batch: int  # how many texts it likes to be given at once

    def encode(self, texts: Sequence[str], *, urgent: bool) -> Floats:
        """A unit vector a row. `urgent` means that a question is waiting."""


class LocalEncoder:
    batch = 1

    def __init__(self, config: EmbeddingConfig, weights: Path, tokenizer: Path) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # read at import; the runtime reports home without it
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # it then runs on the caller's thread, at the caller's priority
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(str(weights), options, providers=["CPUExecutionProvider"])
        self._inputs = [each.name for each in self._session.get_inputs()]
        self._tokenizer = load_tokenizer(tokenizer, _MOST_TOKENS)
        self._pooling = config.pooling
        self.identity = f"{_digest(weights)} {_digest(tokenizer)} {config.pooling}"
        self._encode("a trial")  # a model of the wrong kind fails here, and not in a question

    def encode(self, texts: Sequence[str], *, urgent: bool) -> Floats:
        """One at a time: an int8 model scales by its whole input, so a batch would make each depend on the others."""
        return unit(np.stack([self._encode(text) for text in texts]))

    def _encode(self, text: str) -> Floats:
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        tokens: Floats = np.atleast_2d(self._session.run(None, {name: inputs[name] for name in self._inputs})[0][0])
        return (tokens[:1] if self._pooling == "first" else tokens).sum(axis=0)  # type: ignore[no-any-return]


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
    return scaled


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
