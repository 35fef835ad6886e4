"""What an inference model makes of interpretations, and whether they help it.

    python benchmarks/nli.py [DATA/public/negated-rte.tsv DATA/public/negated-snli.tsv]

First the probe of the paper's section 2: negations from the bundled corpus as premises, and
their interpretations rated 4 as hypotheses. Then accuracy on a seeded sample of each given file
(Hossain et al., EMNLP 2020): as it is, rewritten, and with interpretations appended.
"""

import argparse
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from unnegate import Unnegator
from unnegate.corpus.scheme import references
from unnegate.corpus.store import read_corpus
from unnegate.evaluation.report import aligned, percent
from unnegate.formats.source import Source
from unnegate.records import RELATIONS, Record

MODEL = "cross-encoder/nli-deberta-v3-base"
LABELS = ("entailment", "neutral", "contradiction")
PAPER = (0.22, 0.30, 0.48)
#: Each original pair stands in three rows: premise, hypothesis and both negated.
GROUP = 3
_BATCH = 16
Pair = tuple[str, str]


class Classifier:
    """A cross-encoder that labels each distinct (premise, hypothesis) once."""

    def __init__(self, name: str) -> None:
        device = "cuda" if torch.cuda.is_available() else "cpu"
        fast = device == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
        self.tokenizer = AutoTokenizer.from_pretrained(name)
        self.model = AutoModelForSequenceClassification.from_pretrained(
            name, dtype=torch.bfloat16 if fast else torch.float32
        ).to(device)
        self.known: dict[Pair, str] = {}

    @torch.inference_mode()
    def __call__(self, pairs: Sequence[Pair]) -> list[str]:
        """Return each pair's label."""
        new = sorted({*pairs} - self.known.keys(), key=lambda pair: (len("".join(pair)), pair))
        for start in range(0, len(new), _BATCH):
            batch = new[start : start + _BATCH]
            sides = map(list, zip(*batch, strict=True))
            inputs = self.tokenizer(*sides, padding=True, truncation=True, return_tensors="pt")
            best = self.model(**inputs.to(self.model.device)).logits.argmax(1).tolist()
            labels = (self.model.config.id2label[at].lower() for at in best)
            self.known.update(zip(batch, labels, strict=True))
        return [self.known[pair] for pair in pairs]


def probe(classify: Classifier, records: Iterable[Record], size: int, seed: int) -> str:
    """Return the labels of a sample of all relations together, and of a sample of each."""
    found = [
        (each.relation, (record.text[slice(*negation.sentence)], each.text))
        for record in records
        for negation in record.negations
        for each in references(negation)
        if each.extra.get("correctness") == 4
    ]
    rows = [["interpretations rated 4", "pairs", *LABELS]]
    for name in ("all", *RELATIONS):
        pairs = [pair for relation, pair in found if name in ("all", relation)]
        if pairs := random.Random(seed).sample(pairs, min(size, len(pairs))):
            counts = Counter(classify(pairs))
            rows.append([name, str(len(pairs)), *(percent(counts[n] / len(pairs)) for n in LABELS)])
    return aligned([*rows, ["paper (other corpus and model)", "100", *map(percent, PAPER)]])


def sample(path: Path, groups: int, seed: int) -> tuple[list[Pair], list[str]]:
    """Return the pairs and gold labels of some whole groups of rows."""
    rows = [line.rstrip("\r\n").split("\t") for line in Source(path).lines() if line.strip()][1:]
    starts = range(0, len(rows) - GROUP + 1, GROUP)
    starts = random.Random(seed).sample(starts, min(groups, len(starts)))
    chosen = [row for start in starts for row in rows[start : start + GROUP]]
    return [(row[1], row[2]) for row in chosen], [row[3] for row in chosen]


def appended(result: Record) -> str:
    """Return a text followed by the first interpretation of each negation."""
    added = (each.interpretations[0].text for each in result.negations if each.interpretations)
    return " ".join([result.text, *added])


def conditions(unnegator: Unnegator, pairs: Sequence[Pair]) -> dict[str, list[Pair]]:
    """Return the pairs in each condition. A text that gets no answer stays as it is."""
    texts = list(dict.fromkeys(text for pair in pairs for text in pair))
    # As the paragraphs of one document, the texts are rewritten in batches.
    paragraphs = unnegator.rewrite("\n\n".join(texts), markdown=False).text.split("\n\n")
    rewritten = dict(zip(texts, paragraphs, strict=True))
    longer = {result.text: appended(result) for result in unnegator.pipe(texts)}
    return {
        "as it is": list(pairs),
        "rewritten": [(rewritten[premise], rewritten[claim]) for premise, claim in pairs],
        "appended to the premise": [(longer[premise], claim) for premise, claim in pairs],
        "appended to both": [(longer[premise], longer[claim]) for premise, claim in pairs],
    }


def compare(
    classify: Classifier, title: str, variants: dict[str, list[Pair]], gold: Sequence[str]
) -> str:
    """Return each condition's accuracy, and its gain with a paired 95% interval over groups."""
    merged = dict.fromkeys(LABELS[1:], "not_entailment") if "not_entailment" in gold else {}
    original = next(iter(variants.values()))
    right = {
        name: np.array([merged.get(each, each) for each in classify(pairs)]) == np.array(gold)
        for name, pairs in variants.items()
    }
    before = next(iter(right.values()))
    rows = [[f"{title} ({len(gold)} pairs)", "changed", "accuracy", "gain", "fixed", "broken"]]
    for name, after in right.items():
        gains = 100 * (after.astype(int) - before).reshape(-1, GROUP).mean(1)
        resampled = np.random.default_rng(0).choice(gains, (2000, len(gains))).mean(1)
        low, high = np.percentile(resampled, [2.5, 97.5])
        changed = np.mean([a != b for a, b in zip(original, variants[name], strict=True)])
        gain = f"{gains.mean():+.1f} [{low:+.1f}, {high:+.1f}]"
        moved = (after & ~before).sum(), (before & ~after).sum()
        rows.append([name, percent(changed), percent(after.mean()), gain, *map(str, moved)])
    return aligned(rows)


def main() -> None:
    """Print the probe, and a table for each file."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", nargs="*", type=Path)
    parser.add_argument("--model", default=MODEL)
    parser.add_argument("--corpus", type=Path, help="in place of the bundled corpus")
    parser.add_argument("--probe", type=int, default=100, help="pairs in each sample, or 0")
    parser.add_argument("--groups", type=int, default=50, help="groups of three rows a file")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    # CTranslate2 sets the thread count for PyTorch too.
    unnegator, classify = Unnegator(threads=torch.get_num_threads()), Classifier(options.model)
    print(options.model, end="\n\n")
    if options.probe:
        records = read_corpus(options.corpus)
        print(probe(classify, records, options.probe, options.seed), end="\n\n", flush=True)
    for path in options.data:
        pairs, gold = sample(path, options.groups, options.seed)
        table = compare(classify, path.stem, conditions(unnegator, pairs), gold)
        print(table, end="\n\n", flush=True)


if __name__ == "__main__":
    main()
