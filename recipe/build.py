"""Rebuild the packaged adapter from the labels, the ratings and the source text.

    python -m recipe.build DATA FOLDER

Each stage of settings.toml goes on from the one before, in a folder of its own. The last one's
folder is the adapter. Run the same command again to resume.
"""

import argparse
import hashlib
import random
import tomllib
from pathlib import Path

from recipe.rows import rows
from recipe.sources import HERE, Sentence, everything
from unnegate.generator.adapter import CARD, PACKAGED, read_json, write_card
from unnegate.training.calibrate import calibrate
from unnegate.training.examples import Example, examples
from unnegate.training.generator import Training, train_generator

TRAINING = ("epochs", "learning_rate", "batch_size", "frozen_layers")


def stage_examples(sentences: dict[str, Sentence], stage: dict, seed: int) -> list[Example]:
    """Return the examples of all that is new in a stage, and of a share of the rest."""
    new = rows(sentences, "train", stage.get("labels", ()), stage.get("ratings", ()))
    fresh = {row["id"] for row in new if not stage.get("mistakes") or has_false_answer(row)}
    fresh |= {row["id"] for row in rows(sentences, "train", stage.get("labels", ()), ())}
    draw, shares = random.Random(seed), stage.get("shares", {})
    known = rows(sentences, "train", patterns(stage, "labels"), patterns(stage, "ratings"), seed)
    taken = (row for row in known if row["id"] in fresh or draw.random() < stage["replay"])
    found = list(examples(taken, seed, stage["vouch"]))
    return [each for each in found if draw.random() < shares.get(each.lesson, 1)]


def has_false_answer(row: dict) -> bool:
    given = row["negations"][0]["interpretations"]
    return any(each.get("system") and each["correctness"] < 3 for each in given)


def patterns(stage: dict, kind: str) -> list[str]:
    return [*stage.get(f"replayed_{kind}", ()), *stage.get(kind, ())]


def digests(data: Path, settings: dict) -> dict[str, str]:
    """Return a SHA-256 for each source file, and for the labels and ratings that are used."""
    stages, groups = [*settings["stages"], {"ratings": settings["calibration"]}], {}
    for kind in ("labels", "ratings"):
        used = (pattern for stage in stages for pattern in patterns(stage, kind))
        groups[kind] = sorted({path for each in used for path in (HERE / kind).glob(each)})
    for name in ("text/varied.jsonl.gz", "text/enwiki-2018.jsonl.gz"):
        groups[name] = [data / name]
    groups["interpretations/wikipedia.jsonl"] = [data / "interpretations/wikipedia.jsonl"]
    return {
        name: hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()
        for name, paths in groups.items()
    }


def report(step: int, steps: int, loss: float) -> None:
    if step % 10 == 0 or step == steps:
        print(f"step {step} of {steps}, loss {loss:.2f}", flush=True)


def build(data: Path, folder: Path, settings: dict, from_packaged: bool = False) -> Path:
    sentences, target = everything(data), PACKAGED
    history = read_json(PACKAGED / CARD)["training"] if from_packaged else []
    start = str(PACKAGED) if from_packaged else None
    for number, stage in list(enumerate(settings["stages"]))[len(history) :]:
        target, seed = folder / stage["name"], settings["seed"] + number
        if not (target / CARD).exists():
            found = stage_examples(sentences, stage, seed)
            print(f"{stage['name']}: {len(found)} examples", flush=True)
            chosen = {name: stage[name] for name in TRAINING if name in stage}
            training = Training(**chosen, seed=seed, base=settings["base"], start_from=start)
            train_generator(found, target, training, report)
        history.append(stage | read_json(target / CARD)["training"][-1])
        start = str(target)
    if "calibration" not in read_json(target / CARD):
        write_card(target, training=history, data=digests(data, settings))
        calibrate(target, rows(sentences, "dev", (), settings["calibration"]))
    return target


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path, help="the source text; README.md says what it holds")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--settings", type=Path, default=HERE / "settings.toml")
    parser.add_argument("--from-packaged", action="store_true", help="train only the new stages")
    options = parser.parse_args()
    settings = tomllib.loads(options.settings.read_text())
    print(build(options.data, options.folder, settings, options.from_packaged))


if __name__ == "__main__":
    main()
