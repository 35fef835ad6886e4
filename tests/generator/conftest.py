import json
import shutil
from functools import partial

import ctranslate2
import pytest

from unnegate.generator.adapter import PACKAGED, prepare
from unnegate.generator.base import VOCABULARY

LABELS = {
    "The door is not locked.": "The door is unlocked.",
    "She did not remember the code.": "She forgot the code.",
    "Tickets are not required.": "Tickets are optional.",
}


@pytest.fixture(scope="session")
def tiny_base(tmp_path_factory):
    """Flan-T5's architecture and vocabulary, with small unequal dimensions and random weights."""
    import torch
    from transformers import T5Config, T5ForConditionalGeneration

    folder = tmp_path_factory.mktemp("base")
    torch.manual_seed(0)
    config = T5Config(
        d_model=48,
        d_kv=16,
        d_ff=80,
        num_layers=2,
        num_decoder_layers=1,
        num_heads=3,
        feed_forward_proj="gated-gelu",
        tie_word_embeddings=False,
        decoder_start_token_id=0,
    )
    model = T5ForConditionalGeneration(config)
    model.lm_head.weight = torch.nn.Parameter(torch.randn(config.vocab_size, 48) * 0.5)
    model.save_pretrained(folder)
    shutil.copy(prepare(PACKAGED) / VOCABULARY, folder)
    return folder


@pytest.fixture
def cache(tiny_base, tmp_path, monkeypatch):
    """An empty model cache."""
    monkeypatch.setenv("UNNEGATE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def exact(monkeypatch):
    """Compute in float32: int8 arithmetic is too coarse to compare a tiny model by."""
    translator = partial(ctranslate2.Translator, compute_type="float32")
    monkeypatch.setattr(ctranslate2, "Translator", translator)


@pytest.fixture
def labels(tmp_path):
    rows = (
        {"text": text, "split": "train", "interpretations": [{"text": answer}]}
        for text, answer in LABELS.items()
    )
    path = tmp_path / "labels.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path
