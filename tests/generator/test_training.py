import json

import pytest
import torch
from peft import PeftModel
from sentencepiece import SentencePieceProcessor
from transformers import T5ForConditionalGeneration

from unnegate import Unnegator, generator
from unnegate.errors import InputError
from unnegate.generator.adapter import WEIGHTS
from unnegate.generator.base import VOCABULARY
from unnegate.training.examples import Example, examples
from unnegate.training.generator import Training, train_generator
from unnegate.training.objective import source_ids
from unnegate.training.rows import read_splits

TOY = [Example(f"affirm: {word} is * not on", f"[ {word} is off ] |") for word in ("tea", "rain")]


def rated(text, correctness, grammaticality, accepted):
    scores = {"correctness": correctness, "grammaticality": grammaticality, "accepted": accepted}
    return {"text": text, "system": "ours", "whole": True, **scores}


def test_labels_and_ratings_become_examples():
    row = {
        "text": "It is not hot.",
        "absent": ["implied"],
        "interpretations": [
            {"text": "It is at most warm."},
            rated("It is cold.", 2, 4, False),
            rated("It is unhot.", 4, 3, False),
            rated("It is short of hot.", 4, 4, True),
        ],
    }
    premise, prompt = "Premise: It is [ not hot ] . Hypothesis: It is", "affirm: It is * not hot."
    found = list(examples([row], 0, vouch=0))
    assert found[:2] == [
        Example(f"{premise} [ cold ] . True?", "no yes no no", "judge"),
        Example(f"{premise} [ unhot ] . True?", "yes no yes no", "judge"),
    ]
    assert found[3:] == [
        Example(prompt, "It is at most warm. ] | no no"),
        Example(prompt, "It is cold. ] |", "avoid"),
        Example(prompt, "It is unhot. ] |", "avoid"),
        Example(prompt, "It is short of hot. ] | no no"),
        Example("imply: It is * not hot.", "none |"),
    ]


def test_an_answer_to_avoid_becomes_less_likely(cache, exact, tiny_base, tmp_path):
    def likelihoods(name, *lessons):
        settings = Training(epochs=60, learning_rate=0.02, base=str(tiny_base))
        train_generator(lessons, tmp_path / name, settings)
        scores = generator.load(tmp_path / name).network.score(["tea"] * 2, ["hot |", "cold |"])
        return [sum(each[:-1]) for each in scores]

    both = [Example("tea", "hot |"), Example("tea", "cold |")]
    hot, cold = likelihoods("even", *both)
    assert hot == pytest.approx(cold, abs=0.4)
    hot, cold = likelihoods("uneven", *both, *[Example("tea", "cold |", "avoid")] * 3)
    assert hot > cold + 0.8


def test_a_sentence_held_out_anywhere_is_not_trained_on(labels, tmp_path):
    other = tmp_path / "other.jsonl"
    row = {"text": "the door is  not locked.", "split": "test", "interpretations": []}
    other.write_text(json.dumps(row))
    trained = [row["text"] for row in read_splits([labels, other])["train"]]
    assert trained == ["She did not remember the code.", "Tickets are not required."]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"interpretations": "yes"}, "expected"),
        ({"interpretations": [{"text": "Yes.", "correctness": 5}]}, "'correctness'"),
        ({"interpretations": [{"text": "Yes.", "relation": "true"}]}, "'relation'"),
        ({"interpretations": [], "split": "later"}, "'split'"),
    ],
)
def test_a_malformed_label_is_named_by_its_line_and_cause(labels, fields, cause):
    labels.write_text(labels.read_text() + json.dumps({"text": "No.", **fields}))
    with pytest.raises(InputError, match=f"line 4: {cause}"):
        read_splits([labels])


def test_a_resumed_run_gives_the_same_weights(tiny_base, tmp_path):
    settings = Training(epochs=28, batch_size=1, base=str(tiny_base))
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
    cli, nlp, cache, exact, tiny_base, labels, tmp_path
):
    adapter = tmp_path / "adapter"
    options = ["--base", tiny_base, "--epochs", 150, "--learning-rate", 0.02, "--vouch", 0]
    assert cli("train", "generator", labels, "-o", adapter, *options).exit_code == 0
    assert "already holds" in cli("train", "generator", labels, "-o", adapter, *options).stderr

    runtime = generator.load(adapter).network
    prompt, answer = "affirm: Tickets are * not required.", "Tickets are optional. ]"
    [[greedy]], [[searched, *_]] = runtime.search([prompt], 1), runtime.search([prompt], 2)
    assert greedy.text == searched.text == answer
    assert greedy.likelihood == pytest.approx(searched.likelihood, abs=0.01)
    assert len(greedy.hints) == 2
    assert max(greedy.hints) < 0.5

    pieces = SentencePieceProcessor(model_file=str(tiny_base / VOCABULARY))
    reference = PeftModel.from_pretrained(
        T5ForConditionalGeneration.from_pretrained(tiny_base), adapter
    )
    source, target = (
        torch.tensor([ids])
        for ids in (source_ids(prompt, pieces), pieces.encode("She is on", add_eos=True))
    )
    logits = reference(input_ids=source, labels=target).logits.log_softmax(-1)
    expected = logits.gather(-1, target[..., None]).flatten().tolist()
    assert runtime.score([prompt], ["She is on"])[0] == pytest.approx(expected, rel=0.05, abs=0.2)

    own = Unnegator(model=adapter, parser=nlp, min_confidence=0)
    answer = own.interpret("Tickets are not required.").negations[0].interpretations[0]
    assert answer.text == "Tickets are optional."
