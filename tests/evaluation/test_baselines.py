import json
import random
import subprocess
import sys

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from unnegate.errors import InputError, ModelError
from unnegate.generator.baseline import ARCHITECTURES, Settings, is_baseline
from unnegate.generator.baseline.model import Baseline, equal_lengths
from unnegate.generator.baseline.network import Network
from unnegate.generator.baseline.search import beam_search
from unnegate.generator.baseline.vocabulary import (
    END,
    FIRST_PLACEHOLDER,
    FIRST_WORD,
    START,
    Vocabulary,
)
from unnegate.training.baselines.trainer import train_baseline

OPPOSITES = {"open": "closed", "awake": "asleep", "early": "late", "absent": "present"}
NOUNS = ["door", "dog", "guard", "shop", "train", "baby"]


def toy(count, seed):
    """Sentences whose rewrite takes a lookup, a reordering and a name seen nowhere else."""
    draw = random.Random(seed)
    for _ in range(count):
        name = "".join(draw.choices("bcdfgklmprstv", k=7)).title()
        noun, (word, opposite) = draw.choice(NOUNS), draw.choice([*OPPOSITES.items()])
        still = draw.choice(["", "still "])
        yield (
            f"The {noun} of {name} {still}isn't {word}.",
            f"{name}'s {noun} is {still}{opposite}.",
        )


TRAIN, DEV = list(toy(640, 0)), list(toy(20, 1))


def tiny(arch="luong", **changes):
    settings = {"epochs": 3, "width": 12, "batch_size": 32, "learning_rate": 0.02}
    return Settings(arch, **settings | changes)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("baseline")
    return folder, train_baseline(TRAIN[:64], DEV, folder, tiny())


@pytest.mark.parametrize("arch", ARCHITECTURES)
def test_each_architecture_learns_a_toy_task(arch, tmp_path):
    settings = Settings(arch, epochs=10, width=48, batch_size=16, learning_rate=0.008, dropout=0.0)
    train_baseline(TRAIN, DEV, tmp_path, settings)
    sources, targets = zip(*toy(40, 2), strict=True)
    outputs = Baseline.load(tmp_path).outputs(sources)
    assert sum(map(str.__eq__, outputs, targets)) >= 36


@pytest.mark.parametrize("arch", ARCHITECTURES)
def test_search_scores_are_those_of_decoding_the_whole_output(arch):
    torch.manual_seed(0)
    network = Network(tiny(arch, width=6), FIRST_WORD + 7).eval()
    source = torch.tensor([[FIRST_WORD, FIRST_PLACEHOLDER, END], [FIRST_WORD + 2, FIRST_WORD, END]])
    found = beam_search(network, source, beams=4, limit=5)
    for row, outputs in zip(source.split(1), found, strict=True):
        assert len({tuple(ids) for ids, _ in outputs}) == 4
        for ids, score in outputs:
            assert all(at >= FIRST_WORD or at in row for at in ids)
            prediction, _ = network.decode(torch.tensor([[START, *ids]]), network.encode(row))
            whole = prediction.of(torch.tensor([[*ids, END]]), row).sum().item()
            assert score == pytest.approx(whole, abs=1e-4)
            assert prediction.of_all(row).exp().sum(2).allclose(torch.tensor(1.0))


def test_an_output_does_not_depend_on_its_neighbours(trained):
    _, baseline = trained
    sources = [source for source, _ in DEV[:6]]
    assert baseline.outputs(sources) == [baseline.outputs([each])[0] for each in sources]


def test_empty_and_overlong_sentences_get_no_output(trained):
    assert trained[1].search([" ", "not " * 101], 3) == [[], []]


def test_a_resumed_run_equals_an_unbroken_one(trained, tmp_path):
    def interrupt(epoch):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train_baseline(TRAIN[:64], DEV, tmp_path, tiny(), interrupt)
    with pytest.raises(ModelError, match="half trained"):
        Baseline.load(tmp_path)
    with pytest.raises(InputError, match="other data or settings"):
        train_baseline(TRAIN[:64], DEV, tmp_path, tiny(seed=1))
    epochs = []
    train_baseline(TRAIN[:64], DEV, tmp_path, tiny(), epochs.append)
    assert [epoch.number for epoch in epochs] == [2, 3]
    assert {each.name: each.read_bytes() for each in tmp_path.iterdir()} == {
        each.name: each.read_bytes() for each in trained[0].iterdir()
    }


def test_a_finished_baseline_is_kept(trained):
    epochs = []
    train_baseline(TRAIN[:64], DEV, trained[0], tiny(), epochs.append)
    assert epochs == []
    with pytest.raises(InputError, match="other data or settings"):
        train_baseline(TRAIN[:65], DEV, trained[0], tiny())


def test_training_stops_early_and_keeps_the_best_epoch(tmp_path):
    unlike = [(source, "closed closed late of of") for source, _ in DEV]
    epochs = []
    settings = tiny("basic", epochs=40, patience=2)
    baseline = train_baseline(TRAIN[:64], unlike, tmp_path, settings, epochs.append)
    best = min(epochs, key=lambda epoch: epoch.dev_loss)
    assert len(epochs) == best.number + 2 < 40
    source = baseline.vocabulary.source(unlike[0][0])
    target = baseline.vocabulary.target(unlike[0][1], source)
    losses = []
    for text, _ in unlike:
        ids = torch.tensor([baseline.vocabulary.source(text).ids])
        previous = torch.tensor([[START, *target[:-1]]])
        prediction, _ = baseline.network.decode(previous, baseline.network.encode(ids))
        losses.append(-prediction.of(torch.tensor([target]), ids).mean().item())
    kept = sum(losses) / len(losses)
    assert min(epochs, key=lambda epoch: abs(epoch.dev_loss - kept)) == best


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "newer unnegate"),
        ({"vocabulary": []}, "damaged"),
        ({"settings": 1}, "damaged"),
    ],
)
def test_a_newer_or_damaged_folder_is_refused(trained, tmp_path, change, message):
    for each in trained[0].iterdir():
        (tmp_path / each.name).write_bytes(each.read_bytes())
    card = tmp_path / "baseline.json"
    card.write_text(json.dumps(json.loads(card.read_text()) | change))
    with pytest.raises(ModelError, match=message):
        Baseline.load(tmp_path)


def test_a_baseline_is_recognised_without_pytorch(trained, tmp_path):
    assert not is_baseline(tmp_path)
    check = (
        "import sys; from unnegate.generator.baseline import is_baseline;"
        "assert is_baseline(sys.argv[1]) and 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", check, trained[0]], check=True)


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("Zoë didn’t pay $1,200.50 (the fee).", "Zoë still owes $1,200.50 (the fee)."),
        ("Not all iPhones are waterproof.", "Some iPhones are waterproof."),
        ("The door isn't open.", "Keep the door closed."),
        ('He said "no way" to NASA\'s plan.', 'He said "no way" to NASA\'s plan.'),
        ("i can't go", "i can go"),
    ],
)
def test_a_target_is_written_back_with_its_case_and_spacing(source, target):
    vocabulary = Vocabulary(["the", "still", "owes", "some", "keep", "closed", "can", "."])
    encoded = vocabulary.source(source)
    assert vocabulary.decode(vocabulary.target(target, encoded)[:-1], encoded) == target


@given(st.lists(st.text(min_size=1, max_size=4), min_size=1, max_size=8, unique=True))
def test_a_copy_of_any_source_keeps_its_characters(words):
    sentence, vocabulary = " ".join(words), Vocabulary(["a", "."])
    encoded = vocabulary.source(sentence)
    copy = vocabulary.decode(encoded.ids[:-1], encoded)
    assert "".join(copy.lower().split()) == "".join(sentence.lower().split())


@given(st.lists(st.integers(1, 4)), st.integers(1, 5))
def test_batches_hold_each_sentence_once_and_need_no_padding(lengths, size):
    batches = list(equal_lengths(range(len(lengths)), lengths, size))
    assert sorted(at for batch in batches for at in batch) == list(range(len(lengths)))
    assert all(len(batch) <= size and len({lengths[at] for at in batch}) == 1 for batch in batches)
