"""The one command that rebuilds the adapter, on our own sentences and a tiny base."""

import gzip
import subprocess
import sys
import tomllib

from hypothesis import given
from hypothesis import strategies as st

from recipe.build import stage_examples
from recipe.edits import applied, edits_between
from recipe.sources import HERE, Sentence, kept
from unnegate import generator
from unnegate.generator.adapter import CARD, PACKAGED, read_json

STAGE = """
[[stages]]
name = "{}"
{}
replay = 0.05
vouch = 0.1
epochs = 1
learning_rate = 0.01
batch_size = 64
"""


def test_a_small_run_builds_an_adapter_that_loads(cache, tiny_base, tmp_path):
    for name in ("text/varied.jsonl.gz", "text/enwiki-2018.jsonl.gz"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(gzip.compress(b""))
    (tmp_path / "interpretations").mkdir()
    (tmp_path / "interpretations" / "wikipedia.jsonl").touch()
    settings = tmp_path / "settings.toml"
    settings.write_text(
        f"seed = 3\nbase = {str(tiny_base)!r}\ncalibration = []\n"
        + STAGE.format("first", 'labels = ["written-01"]')
        + STAGE.format("second", 'ratings = ["tempting-01"]\nreplayed_labels = ["written-01"]')
    )
    command = [sys.executable, "-m", "recipe.build", tmp_path, tmp_path, "--settings", settings]
    subprocess.run(command, cwd=HERE.parent, check=True)

    card = read_json(tmp_path / "second" / CARD)
    first, second = card["training"]
    assert (first["seed"], second["seed"], second["start_from"]) == (3, 4, "first")
    assert first["examples"] > 400
    assert second["examples"] > 50
    (scores,) = generator.load(tmp_path / "second").network.score(
        ["affirm: It is * not on."], ["|"]
    )
    assert len(scores) == 2


def test_a_stage_can_take_the_mistakes_alone():
    sentences = {}
    for row in kept("labels", "round-1-a"):
        sentences[row["id"]] = Sentence(**{name: row.get(name, "") for name in Sentence._fields})
    sentences = {key: each._replace(split="train") for key, each in sentences.items()}
    stage = {"ratings": ["round-1-01"], "replay": 0, "vouch": 0}
    every = stage_examples(sentences, stage, 0)
    mistakes = stage_examples(sentences, stage | {"mistakes": True}, 0)
    false = {each for each in every if each.lesson == "judge" and each.answer.startswith("no")}
    assert false < set(mistakes) < set(every)


def test_the_packaged_adapter_was_made_with_these_settings():
    stages = tomllib.loads((HERE / "settings.toml").read_text())["stages"]
    made = read_json(PACKAGED / CARD)["training"]
    assert all(stage.items() <= told.items() for stage, told in zip(stages, made, strict=True))


def test_no_sealed_sentence_has_a_label_or_a_training_rating():
    sealed = set((HERE / "sentences" / "test.tsv").read_text().split()[::2])
    used = [*kept("labels"), *kept("ratings", "[!t]*")]
    assert len(sealed) == 600
    assert not sealed & {row["id"] for row in used}


def test_labels_on_outside_text_hold_none_of_it():
    rows = list(kept("labels", "real-*"))
    assert len(rows) >= 30_000
    assert not any(row.keys() & {"text", "before", "after"} for row in rows)


@given(st.text("ab '’.\n"), st.text("ab '’.\n"))
def test_stored_edits_give_the_rewrite_back(text, edited):
    assert applied(text, edits_between(text, edited)) == edited
