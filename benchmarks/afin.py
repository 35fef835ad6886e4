"""Scores against the human references of AFIN (Hossain et al., Findings of NAACL 2022).

    python benchmarks/afin.py DATA/public/afin-dev.jsonl [--baselines FOLDER...] [--sample N]

AFIN's references are free paraphrases of one clause, so any minimal rewrite of the whole
sentence overlaps little with them. No output is written: the text is not ours.
"""

import argparse
import random
import re
from collections import defaultdict
from pathlib import Path

from unnegate import Unnegator
from unnegate.evaluation.gold import Item
from unnegate.evaluation.report import render
from unnegate.evaluation.scoring import score, trivial_outputs
from unnegate.formats.jsonl import read_objects

_MARKS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "``": "“", "''": "”"}
_GAP = re.compile(r" (?=n't\b|'(?:s|re|ve|ll|d|m)\b|[.,;:!?%)\]”])|(?<=[(\[“$]) ")


def detokenize(text: str) -> str:
    """Undo Penn Treebank tokenisation."""
    return _GAP.sub("", " ".join(_MARKS.get(token, token) for token in text.split()))


def read_items(path: Path) -> list[Item]:
    """Return an item for each negated verb, which asks for the cue nearest to that verb."""
    references = defaultdict(list)
    for row in read_objects(path):
        references[detokenize(row["text"]), row["cue"], row["verb"]].append(row["interpretation"])
    items = []
    for (text, cue, verb), given in references.items():
        cues = [each.span() for each in re.finditer(rf"{re.escape(cue)}\b", text, re.IGNORECASE)]
        verbs = [each.start() for each in re.finditer(rf"\b{re.escape(verb)}", text)] or [0]
        cues.sort(key=lambda span, verbs=verbs: min(abs(span[1] - at) for at in verbs))
        items.append(Item(text, tuple(given), cues=tuple(cues[:1])))
    return items


def main() -> None:
    """Print the scores of unnegate, the two trivial systems and any trained baselines."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--baselines", nargs="+", type=Path, default=[], metavar="FOLDER")
    parser.add_argument("--sample", type=int, metavar="N", help="score a seeded sample")
    options = parser.parse_args()
    items = read_items(options.data)
    if options.sample:
        items = random.Random(0).sample(items, min(options.sample, len(items)))

    outputs = {}
    for folder in options.baselines:
        from unnegate.generator.baseline.model import Baseline

        baseline = Baseline.load(folder)
        outputs[baseline.settings.arch] = baseline.outputs([item.text for item in items])
    results = list(Unnegator().pipe(item.record for item in items))
    items = list(map(Item.with_counterpart, items, results))
    outputs |= trivial_outputs(items) | {"unnegate": list(map(Item.output_in, items, results))}
    print(render({name: score(items, each) for name, each in outputs.items()}))


if __name__ == "__main__":
    main()
