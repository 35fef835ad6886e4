"""Adapters as other programs and earlier releases wrote them."""

import json
import shutil

import pytest
import torch
from peft import LoraConfig, get_peft_model
from sentencepiece import SentencePieceProcessor
from transformers import T5ForConditionalGeneration

from unnegate import Unnegator, generator
from unnegate.errors import ModelError
from unnegate.generator.adapter import CARD, CONFIG, PACKAGED, read_card, read_json
from unnegate.generator.base import VOCABULARY
from unnegate.generator.candidates import Candidate, Question, Verdict
from unnegate.generator.features import FEATURES
from unnegate.generator.view import View

PROMPT = "affirm: Tickets are * not required."


def adapted(base, **settings):
    torch.manual_seed(0)
    config = LoraConfig(target_modules=["q", "v", "o", "wo", "wi_0"], **settings)
    return get_peft_model(T5ForConditionalGeneration.from_pretrained(base, dropout_rate=0), config)


def tokens(base, text):
    pieces = SentencePieceProcessor(model_file=str(base / VOCABULARY))
    return torch.tensor([pieces.encode(text, add_eos=True)])


def test_an_adapter_of_format_1_keeps_working(nlp, cache, tiny_base, tmp_path):
    """It knows only the released prompts, and its card lists 23 weights with no names."""
    verify = "Premise: Tickets are [ not required ] . Hypothesis: Tickets are [ optional ] . True?"
    lessons = {
        PROMPT: "not required = optional",
        PROMPT.replace("affirm", "imply"): "none",
        verify: "yes yes yes",
    }
    model = adapted(tiny_base, r=32, lora_alpha=32)
    optimizer = torch.optim.Adam(model.parameters(), 0.01)
    for _ in range(120):
        for prompt, answer in lessons.items():
            source, target = tokens(tiny_base, prompt), tokens(tiny_base, answer)
            model(input_ids=source, labels=target).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    model.save_pretrained(tmp_path)
    weights = [0, 1, *[0] * 21]
    card = {"format": 1, "calibration": {"correct": weights, "grammatical": weights}}
    (tmp_path / CARD).write_text(json.dumps(card))

    own = Unnegator(model=tmp_path, parser=nlp)
    (answer,) = own.interpret("Tickets are not required.").negations[0].interpretations
    assert answer.text == "Tickets are optional."
    assert answer.confidence > 0.9


def test_the_weights_of_format_1_meet_their_features(tmp_path):
    weights = [0.0] * 23
    weights[9] = 50.0  # for an added "avoid"
    (tmp_path / CARD).write_text(json.dumps({"format": 1, "calibration": {"correct": weights}}))
    _, calibration = read_card(tmp_path)
    question = Question.about(View("Do not run."), (3, 6))
    chances = [
        calibration.probabilities(Candidate(question, "entailed", text), Verdict(1, 1, 1, 1))
        for text in ("Avoid running.", "Walk.")
    ]
    assert [each.correct for each in chances] == [1, 0.5]


@pytest.mark.parametrize(
    ("version", "weights"),
    [
        (1, [0] * 24),
        (2, [0] * len(FEATURES)),
        (2, dict.fromkeys(list(FEATURES)[1:], 0)),
        (2, dict.fromkeys([*FEATURES, "adds: hardly"], 0)),
    ],
)
def test_a_calibration_with_other_features_is_refused(tmp_path, version, weights):
    card = {"format": version, "calibration": {"correct": weights}}
    (tmp_path / CARD).write_text(json.dumps(card))
    with pytest.raises(ModelError, match="does not fit"):
        read_card(tmp_path)


def test_the_packaged_card_says_how_it_was_made():
    card = read_json(PACKAGED / CARD)
    assert card["calibration"].keys() == set(Verdict._fields)
    assert all({"seed", "learning_rate", "digest"} <= stage.keys() for stage in card["training"])
    assert {"labels", "ratings"} <= card["data"].keys()


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_patterns_bfloat16_and_shards_merge_as_in_peft(cache, exact, tiny_base, tmp_path, dtype):
    base = tmp_path / "base"
    T5ForConditionalGeneration.from_pretrained(tiny_base).save_pretrained(
        base, max_shard_size="7MB"
    )
    shutil.copy(tiny_base / VOCABULARY, base)
    assert len(list(base.glob("*.safetensors"))) > 1
    patterns = {"alpha_pattern": {"wo": 40}, "rank_pattern": {"o": 2}}
    model = adapted(base, r=8, lora_alpha=8, init_lora_weights=False, **patterns).eval()
    source, target = tokens(base, PROMPT), tokens(base, "She is on the way")
    logits = model(input_ids=source, labels=target).logits.log_softmax(-1)
    expected = logits.gather(-1, target[..., None]).flatten().tolist()
    model.to(dtype).save_pretrained(tmp_path / "adapter")
    (scores,) = generator.load(tmp_path / "adapter").network.score([PROMPT], ["She is on the way"])
    assert scores == pytest.approx(expected, abs=0.3)


def test_an_adapter_that_needs_a_changed_base_is_refused(cache, tiny_base, tmp_path):
    adapted(tiny_base).save_pretrained(tmp_path)
    config = read_json(tmp_path / CONFIG) | {"init_lora_weights": "pissa"}
    (tmp_path / CONFIG).write_text(json.dumps(config))
    with pytest.raises(ModelError, match="pissa changes the base model"):
        generator.load(tmp_path)
