"""The speed and memory of `interpret`, beside an earlier release and a few-shot chat model.

    python -m benchmarks.generator DATA [--release CHECKOUT] [--peer] [--sentences 50]

Each system runs in a process of its own on the same sealed real sentences, those with one cue.
Loading is not timed. The peer's answers are kept for `python -m benchmarks.quality --peer`, unless
it has some already: those have been rated.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import time
from pathlib import Path

ANSWERS = Path(__file__).with_name("quality") / "test" / "peer.answers"


def run(system):
    """Answer the rows on standard input. This imports only what every release has."""
    rows = json.load(sys.stdin)
    if system == "granite":
        from benchmarks.few_shot import GRANITE, rewrite

        answers = rewrite([row["text"] for row in rows], GRANITE)
    else:
        from unnegate import Unnegator

        unnegator = Unnegator()
        unnegator.interpret("It is not warm yet.")
        answers = ((record.text, "") for record in unnegator.pipe(rows))
    began = time.perf_counter()
    found = dict(answers)
    speed = len(rows) / (time.perf_counter() - began)
    print(json.dumps([speed, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, found]))


def cold(*arguments):
    times = []
    for _ in range(5):
        began = time.perf_counter()
        subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
        times.append(time.perf_counter() - began)
    return sorted(times)[2]


def main():
    from recipe.edits import edits_between
    from recipe.labelling import listed
    from recipe.sources import HERE, outside, write_lines
    from unnegate.negation.words import CUE_WORD

    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--release", type=Path, help="a checkout of the release to compare with")
    parser.add_argument("--peer", action="store_true", help="add granite, a 5 GB download")
    parser.add_argument("--sentences", type=int, default=50)
    options = parser.parse_args()
    sealed = listed(outside(options.data), HERE / "sentences" / "test.tsv")
    rows = [each._asdict() for each, _ in sealed if len(CUE_WORD.findall(each.text)) == 1]
    rows = rows[: options.sentences]

    systems = {"unnegate": {}} | ({"granite": {}} if options.peer else {})
    if options.release:
        systems["release"] = {"PYTHONPATH": str(options.release / "src")}
    for system, settings in systems.items():
        command = [sys.executable, "-c", f"import {__spec__.name} as it; it.run({system!r})"]
        printed = subprocess.check_output(
            command, input=json.dumps(rows), text=True, env=os.environ | settings
        )
        speed, memory, found = json.loads(printed)
        print(f"{system:<9} {speed:6.2f} sentences a second, peak {memory:,.0f} MB", flush=True)
        if system == "granite" and not ANSWERS.exists():
            edits = (edits_between(row["text"], found[row["text"]]) for row in rows)
            write_lines(
                ANSWERS, ({"id": r["id"], "edits": e} for r, e in zip(rows, edits, strict=True))
            )
    one = cold("-m", "unnegate", "interpret", "The seller didn't ship the right parts.")
    spacy = cold("-c", "import spacy")
    print(f"one sentence, cold: {one:.2f} s, {one / spacy:.1f} times import spacy")


if __name__ == "__main__":
    main()
