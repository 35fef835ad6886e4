"""Merging a LoRA adapter into Flan-T5 and writing it for CTranslate2, without PyTorch."""

import json
import math
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401 (gives NumPy the type bfloat16)
import numpy as np
from safetensors import safe_open
from safetensors.numpy import load_file
from sentencepiece import SentencePieceProcessor

from unnegate.generator.base import VOCABULARY, weight_files
from unnegate.models.openmp import brief_spins

with brief_spins():
    from ctranslate2.specs import Activation, TransformerSpec

Weights = Callable[[str], np.ndarray]
#: The ways to start an adapter that leave the base model as it is.
_PLAIN_STARTS = (True, False, None, "gaussian", "eva", "orthogonal")


class Lora:
    """An adapter's updates, as PEFT saves them."""

    def __init__(self, path: Path, config: Mapping[str, Any]) -> None:
        if (start := config.get("init_lora_weights")) not in _PLAIN_STARTS:
            raise ValueError(f"{start} changes the base model; save it as plain LoRA with PEFT")
        self.unused, self._config = load_file(path), config

    def merge(self, name: str, matrix: np.ndarray) -> np.ndarray:
        """Return a layer's matrix with its update, if it has one."""
        down, up = (f"base_model.model.{name}.lora_{side}.weight" for side in "AB")
        if down not in self.unused:
            return matrix
        # In float32 the product varies with the BLAS library, and so would close answers.
        left, right = (self.unused.pop(each).astype(np.float64) for each in (up, down))
        patterns = self._config.get("alpha_pattern") or {}
        alphas = (a for key, a in patterns.items() if re.fullmatch(rf"(?:.*\.)?(?:{key})", name))
        rank = math.sqrt(len(right)) if self._config.get("use_rslora") else len(right)
        matrix += next(alphas, self._config["lora_alpha"]) / rank * left @ right
        return matrix


def convert(base: Path, lora: Lora, folder: Path) -> None:
    """Write the merged model to a folder as int8, holding one matrix in float32 at a time."""
    config = json.loads((base / "config.json").read_bytes())
    spec = TransformerSpec.from_config(
        (config["num_layers"], config["num_decoder_layers"]),
        config["num_heads"],
        activation=Activation.GELUTanh,
        ffn_glu=True,
        relative_attention_bias=True,
        rms_norm=True,
    )
    files = {key: file for file in weight_files(base) for key in safe_open(file, "np").keys()}  # noqa: SIM118

    def weights(name: str) -> np.ndarray:
        # Opened anew each time: the pages of an open file count as memory in use.
        with safe_open(files[f"{name}.weight"], "np") as stored:
            return lora.merge(name, stored.get_tensor(f"{name}.weight").astype(np.float32))

    for embeddings in (spec.encoder.embeddings[0], spec.decoder.embeddings):
        _quantize(embeddings, weights("shared"))
    _quantize(spec.decoder.projection, weights("lm_head"))
    for name in ("encoder", "decoder"):
        _fill(getattr(spec, name), name, weights, config["relative_attention_max_distance"])
    if lora.unused:
        raise ValueError(f"nothing takes its weights {next(iter(lora.unused))}")

    pieces = SentencePieceProcessor(model_proto=(base / VOCABULARY).read_bytes())
    vocabulary = [
        pieces.id_to_piece(index) if index < len(pieces) else f"<unused{index}>"
        for index in range(config["vocab_size"])
    ]
    spec.register_source_vocabulary(vocabulary)
    spec.register_target_vocabulary(vocabulary)
    spec.config.bos_token = spec.config.decoder_start_token = "<pad>"
    spec.config.layer_norm_epsilon = config["layer_norm_epsilon"]
    spec.validate()
    spec.optimize()
    spec.save(str(folder))


def _fill(stack: Any, name: str, weights: Weights, max_distance: int) -> None:
    stack.scale_embeddings = False
    stack.layer_norm.gamma = weights(f"{name}.final_layer_norm")
    # T5 learns one table of position biases a stack.
    biases = weights(f"{name}.block.0.layer.0.SelfAttention.relative_attention_bias")
    for number, layer in enumerate(stack.layer):
        block = f"{name}.block.{number}.layer"
        _attention(layer.self_attention, f"{block}.0", "SelfAttention", ("qkv", "o"), weights)
        layer.self_attention.relative_attention_bias = biases
        layer.self_attention.relative_attention_max_distance = np.int32(max_distance)
        if name == "decoder":
            _attention(layer.attention, f"{block}.1", "EncDecAttention", ("q", "kv", "o"), weights)
        last = f"{block}.{2 if name == 'decoder' else 1}"
        layer.ffn.layer_norm.gamma = weights(f"{last}.layer_norm")
        _quantize(layer.ffn.linear_0, weights(f"{last}.DenseReluDense.wi_0"))
        _quantize(layer.ffn.linear_0_noact, weights(f"{last}.DenseReluDense.wi_1"))
        _quantize(layer.ffn.linear_1, weights(f"{last}.DenseReluDense.wo"))


def _attention(spec: Any, layer: str, kind: str, fused: tuple[str, ...], weights: Weights) -> None:
    spec.queries_scale = 1.0
    spec.layer_norm.gamma = weights(f"{layer}.layer_norm")
    for linear, parts in zip(spec.linear, fused, strict=True):
        _quantize(linear, np.concatenate([weights(f"{layer}.{kind}.{part}") for part in parts]))


def _quantize(spec: Any, matrix: np.ndarray) -> None:
    largest = np.abs(matrix).max(axis=1)
    spec.weight_scale = 127 / np.where(largest, largest, np.float32(127))
    spec.weight = np.rint(matrix * spec.weight_scale[:, None]).astype(np.int8)
