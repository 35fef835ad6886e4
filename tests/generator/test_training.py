import json

import pytest
import torch
from peft import PeftModel
from sentencepiece import SentencePieceProcessor
from transformers import T5ForConditionalGeneration

from unnegate import Unnegator
from unnegate.errors import InputError
from unnegate.generator.adapter import VOCABULARY, WEIGHTS, prepare
from unnegate.generator.runtime import Runtime
from unnegate.training.examples import Example, examples
from unnegate.training.generator import Settings, train_generator
from unnegate.training.rows import read_splits

TOY = [Example(f"affirm: {word} is * not on", f"not on = {word}") for word in ("tea", "rain")]


def test_labels_become_examples_of_both_tasks():
    row = {
        "text": "It is not hot.",
        "absent": ["implied"],
        "interpretations": [
            {"text": "It is at most warm."},
            {"text": "It is cold.", "correctness": 2},
            {"text": "It is unhot.", "correctness": 4, "grammaticality": 3, "system": "ours"},
        ],
    }
    premise = "Premise: It is [ not hot ] . Hypothesis: It is"
    assert list(examples([row], 0, vouch=0)) == [
        Example("affirm: It is * not hot.", "not hot = at most warm"),
        Example(f"{premise} [ cold ] . True?", "no", True),
        Example(f"{premise} [ unhot ] . True?", "yes no", True),
        Example("imply: It is * not hot.", "none"),
    ]


def test_a_sentence_held_out_anywhere_is_not_trained_on(labels, tmp_path):
    other = tmp_path / "other.jsonl"
    row = {"text": "The door is not locked.", "split": "test", "interpretations": []}
    other.write_text(json.dumps(row))
    trained = [row["text"] for row in read_splits([labels, other])["train"]]
    assert trained == ["She did not remember the code.", "Tickets are not required."]


def test_a_malformed_label_is_named_by_its_line(labels):
    labels.write_text(labels.read_text() + '{"text": "No.", "interpretations": "yes"}\n')
    with pytest.raises(InputError, match="line 4"):
        read_splits([labels])


def test_a_resumed_run_gives_the_same_weights(tiny_base, tmp_path):
    settings = Settings(epochs=28, batch_size=1, base=str(tiny_base))
    train_generator(TOY, tmp_path / "whole", settings)

    def interrupt(step, steps, loss):
        if step == 52:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train_generator(TOY, tmp_path / "parts", settings, interrupt)
    with pytest.raises(InputError, match="other data or settings"):
        train_generator(TOY[:1], tmp_path / "parts", settings)
    steps = []
    train_generator(TOY, tmp_path / "parts", settings, lambda step, *_: steps.append(step))
    assert steps[0] == 51
    assert (tmp_path / "parts" / WEIGHTS).read_bytes() == (
        tmp_path / "whole" / WEIGHTS
    ).read_bytes()


def test_a_trained_adapter_runs_as_it_does_under_transformers(
    cli, nlp, cache, tiny_base, labels, tmp_path
):
    adapter = tmp_path / "adapter"
    options = ["--base", tiny_base, "--epochs", 90, "--learning-rate", 0.02, "--vouch", 0]
    assert cli("train", "generator", labels, "-o", adapter, *options).exit_code == 0
    assert "already holds" in cli("train", "generator", labels, "-o", adapter, *options).stderr

    runtime = Runtime(prepare(adapter))
    prompt, answer = "affirm: Tickets are * not required.", "not required = optional"
    assert runtime.search([prompt], 2)[0][0][0] == answer

    pieces = SentencePieceProcessor(model_file=str(tiny_base / VOCABULARY))
    reference = PeftModel.from_pretrained(
        T5ForConditionalGeneration.from_pretrained(tiny_base), adapter
    )
    source, target = (torch.tensor([pieces.encode(t, add_eos=True)]) for t in (prompt, "She is on"))
    logits = reference(input_ids=source, labels=target).logits.log_softmax(-1)
    expected = logits.gather(-1, target[..., None]).flatten().tolist()
    assert runtime.score([prompt], ["She is on"])[0] == pytest.approx(expected, rel=0.05, abs=0.2)

    own = Unnegator(model=adapter, parser=nlp, min_confidence=0)
    answer = own.interpret("Tickets are not required.").negations[0].interpretations[0]
    proposed = [edit.partition("= ")[2] for edit, _ in runtime.search([prompt], 8)[0]]
    assert any(words and words in answer.text for words in proposed)
