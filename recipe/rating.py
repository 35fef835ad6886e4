"""Sheets for judges, and their answers as rating files. guides/judging.md has the scales.

python -m recipe.rating old DATA FOLDER        # sheets for the labels of the first release
python -m recipe.rating redo DATA FOLDER       # labelling sheets for those that failed
python -m recipe.rating tempting DATA FOLDER NAME  # sheets for the wrong rewrites in labels/NAME-*
python -m recipe.rating collect FOLDER/NAME    # NAME.answers to ratings/NAME.jsonl
"""

import math
import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from recipe import labelling
from recipe.edits import applied, edits_between
from recipe.sources import HERE, Sentence, everything, kept, read_lines, write_lines
from unnegate.corpus.store import BUNDLED
from unnegate.negation.words import CUE_WORD

SHEET_SIZE, SHARE_OF_CONTROLS = 560, 0.1
_ANSWER = re.compile(r"(\d+) ([1-4]) ([1-4]) ([RGEW]+|-)")


def item(row: dict, label: dict, system: str) -> dict:
    """Return what a rating is about: a sentence's cue, one rewrite of it, and who wrote that."""
    about = {"id": row["id"], "cue": row["cue"], "relation": label["relation"]}
    return about | {"edits": label["edits"], "system": system}


def controls(count: int, draw: random.Random) -> list[dict]:
    labels = [item(row, label, "labels") for row in kept("labels") for label in row["labels"]]
    return draw.sample(labels, count)


def write_sheets(name: str, items: list[dict], sentences: dict[str, Sentence], folder: Path):
    """Shuffle items with some labels, which show whether a judge can be trusted."""
    draw = random.Random(name)
    items = items + controls(int(len(items) * SHARE_OF_CONTROLS), draw)
    draw.shuffle(items)
    count = math.ceil(len(items) / SHEET_SIZE)
    for sheet in range(count):
        path, lines = folder / f"{name}-{sheet + 1:02}", []
        for number, each in enumerate(items[sheet::count], 1):
            sentence = sentences[each["id"]]
            shown = labelling.shown(sentence, each["cue"], each["relation"] == "contextual")
            lines.append(f"{number} {shown}\n  = {applied(sentence.text, each['edits'])}\n")
        write_lines(path.with_suffix(".key"), items[sheet::count])
        path.with_suffix(".txt").write_text("".join(lines), encoding="utf-8")
    print(f"{len(items)} items in {count} sheets")


def collect(path: Path) -> None:
    items = list(read_lines(path.with_suffix(".key")))
    for line in path.with_suffix(".answers").read_text().splitlines():
        if (answer := _ANSWER.fullmatch(line.strip())) and 0 < int(answer[1]) <= len(items):
            items[int(answer[1]) - 1]["rating"] = " ".join(answer.groups()[1:])
    write_lines(HERE / "ratings" / f"{path.stem}.jsonl", (i for i in items if "rating" in i))
    print("No valid line for:", [n for n, each in enumerate(items, 1) if "rating" not in each])


def scores(rating: str) -> dict:
    """Return a rating such as ``4 4 EW`` as the fields that training reads."""
    correctness, grammaticality, flags = rating.split()
    return {
        "correctness": int(correctness),
        "grammaticality": int(grammaticality),
        "accepted": "E" in flags,
        "whole": "W" in flags,
    }


def old_labels(data: Path, sentences: dict[str, Sentence]) -> Iterator[dict]:
    """Yield the first release's labels that remove one negation from one training sentence."""
    bundled = [
        row | {"interpretations": row["negations"][0]["interpretations"]}
        for row in read_lines(BUNDLED)
        if len(row["negations"]) == 1
    ]
    for row in [*bundled, *read_lines(data / "interpretations" / "wikipedia.jsonl")]:
        if row["id"] not in sentences or sentences[row["id"]].split != "train":
            continue
        for label in row["interpretations"]:
            edits = edits_between(row["text"], label["text"])
            gone = [
                cue
                for cue in CUE_WORD.finditer(row["text"])
                if any(start <= cue.start() < end for start, end, _ in edits)
            ]
            if gone and all(cue[0].lower() == "nor" for cue in gone[1:]):
                yield item(row | {"cue": gone[0].start()}, label | {"edits": edits}, "old")


def tempting(pattern: str) -> Iterator[dict]:
    """Yield the rewrites that were written to be wrong, and the right ones beside them."""
    for row in kept("labels", pattern):
        yield from (item(row, each, "tempting") for each in row.get("tempting", ()))
        yield from (item(row, each, "labels") for each in row["labels"])


def failed(sentences: dict[str, Sentence]) -> list[tuple[Sentence, int]]:
    """Return the sentences whose old entailed label an editor would not accept."""
    rated = [r for r in kept("ratings") if (r["system"], r["relation"]) == ("old", "entailed")]
    good = {row["id"] for row in rated if "E" in row["rating"]}
    return list(
        {r["id"]: (sentences[r["id"]], r["cue"]) for r in rated if r["id"] not in good}.values()
    )


if __name__ == "__main__":
    command, *paths = sys.argv[1], *map(Path, sys.argv[2:])
    if command == "old":
        known = everything(paths[0])
        write_sheets("old", list(old_labels(paths[0], known)), known, paths[1])
    elif command == "tempting":
        name = paths[2].name
        write_sheets(name, list(tempting(f"{name}-*")), everything(paths[0]), paths[1])
    elif command == "redo":
        labelling.write_sheets("redone", failed(everything(paths[0])), paths[1])
    else:
        collect(paths[0])
