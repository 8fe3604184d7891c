"""A BERT cross-encoder, which reads a question and a passage together, run in numpy from its safetensors weights."""

import json
import math
from pathlib import Path

import numpy as np

from graphsvc.retrieval.vectors.encoder import Floats
from graphsvc.retrieval.vectors.loading import TOKENIZER_FILE, Unavailable, load_tokenizer

RERANKER_FILES = (("model.safetensors",), ("config.json",), (TOKENIZER_FILE,))
_MOST_TOKENS = 256
_QUESTION_TOKENS = 64


class Reranker:
    def __init__(self, weights: Path, config: Path, tokenizer: Path) -> None:
        from safetensors.numpy import load_file

        settings = json.loads(config.read_bytes())
        if (settings.get("model_type"), settings.get("hidden_act")) != ("bert", "gelu"):
            raise Unavailable("only BERT cross-encoders can rerank")
        self._layers: int = settings["num_hidden_layers"]
        self._heads: int = settings["num_attention_heads"]
        self._epsilon: float = settings["layer_norm_eps"]
        self._weights: dict[str, Floats] = {
            name.removeprefix("bert."): tensor.astype(np.float32, copy=False)
            for name, tensor in load_file(weights).items()
        }
        self._tokenizer = load_tokenizer(tokenizer, _MOST_TOKENS)
        self.relevance("a", "trial")  # a model of the wrong kind fails here, and not in a question

    def relevance(self, question: str, passage: str) -> float:
        asked = self._tokenizer.encode(question.encode(errors="replace").decode()).ids
        asked = [*asked[:-1][:_QUESTION_TOKENS], asked[-1]]
        ids = asked + self._tokenizer.encode(passage).ids[1:]  # [CLS] question [SEP] passage [SEP]
        positions = np.arange(len(ids))
        tables = {"word": np.array(ids), "position": positions, "token_type": (positions >= len(asked)).astype(int)}
        states = np.sum([self._weights[f"embeddings.{name}_embeddings.weight"][at] for name, at in tables.items()], 0)
        states = self._normalise("embeddings", states)
        for layer in range(self._layers):
            wanted = states[:1] if layer == self._layers - 1 else states  # only [CLS] is read at the end
            states = self._layer(f"encoder.layer.{layer}", wanted, states)
        logit = self._dense("classifier", np.tanh(self._dense("pooler.dense", states))).item()
        return 1 / (1 + math.exp(-logit))

    def _layer(self, name: str, wanted: Floats, states: Floats) -> Floats:
        queries, keys, values = (
            self._dense(f"{name}.attention.self.{part}", source).reshape(len(source), self._heads, -1).swapaxes(0, 1)
            for part, source in (("query", wanted), ("key", states), ("value", states))
        )
        attention = (queries / math.sqrt(queries.shape[-1])) @ keys.swapaxes(1, 2)
        attention = np.exp(attention - attention.max(axis=-1, keepdims=True))
        mixed = (attention @ values / attention.sum(axis=-1, keepdims=True)).swapaxes(0, 1).reshape(wanted.shape)
        output = f"{name}.attention.output"
        attended = self._normalise(output, wanted + self._dense(f"{output}.dense", mixed))
        inner = self._dense(f"{name}.intermediate.dense", attended)
        gelu = 0.5 * inner * (1 + np.tanh(inner * (0.7978846 + 0.0356774 * inner * inner)))
        return self._normalise(f"{name}.output", attended + self._dense(f"{name}.output.dense", gelu))

    def _dense(self, name: str, states: Floats) -> Floats:
        return states @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _normalise(self, name: str, states: Floats) -> Floats:
        centred = states - states.mean(axis=-1, keepdims=True)
        scaled: Floats = centred / np.sqrt((centred * centred).mean(axis=-1, keepdims=True) + self._epsilon)
        return scaled * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]
