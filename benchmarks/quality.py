"""How good interpretations are, by blind ratings.

    python -m benchmarks.quality DATA [--split test] [--peer]

DATA is the source text that recipe/README.md describes. The product runs on the real sentences
of a split and on the written sets in quality/. Answers that have no rating yet go into sheets
for judges, which `python -m recipe.rating collect` reads back. The figures are printed once
everything is rated.
"""

import argparse
import math
import pickle
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from recipe import rating
from recipe.edits import applied, edits_between
from recipe.labelling import listed
from recipe.sources import HERE, everything, kept, read_lines, sentence_id
from unnegate import Interpretation, Unnegator
from unnegate.generator.adapter import PACKAGED, prepare
from unnegate.negation.words import CUE_WORD

SETS = Path(__file__).with_name("quality")
THRESHOLDS = (0.5,)


class Remembering:
    """A network that answers each prompt once, so that further settings and runs cost little."""

    def __init__(self, network, path):
        self.network, self.path = network, path
        self.known = pickle.loads(path.read_bytes()) if path.exists() else {}

    def search(self, prompts, beams):
        keys = [(prompt, beams) for prompt in prompts]
        return self._recall(keys, lambda new: self.network.search([p for p, _ in new], beams))

    def score(self, prompts, answers):
        keys = list(zip(prompts, answers, strict=True))
        return self._recall(keys, lambda new: self.network.score(*zip(*new, strict=True)))

    def _recall(self, keys, compute):
        if new := [key for key in dict.fromkeys(keys) if key not in self.known]:
            self.known.update(zip(new, compute(new), strict=True))
            self.path.write_bytes(pickle.dumps(self.known))
        return [self.known[key] for key in keys]


class Judge:
    """Looks ratings up, and collects the answers that have none."""

    def __init__(self, split):
        self.split, self.unrated, self.unmatched = split, {}, []
        self.ratings = {self._key(row): row["rating"] for row in kept("ratings", f"{split}*")}
        self.matches = {
            (row["reading"], row["answer"]): row["same"]
            for row in read_lines(SETS / split / "readings.ratings")
        }

    def rate(self, record, answer):
        """Return an answer's rating, such as ``4 4 EW``."""
        start, end = record.negations[0].sentence
        edited = record.text[:start] + answer.text + record.text[end:]
        label = {"relation": answer.relation, "edits": edits_between(record.text, edited)}
        item = rating.item(record.extra, label, self.split)
        if self._key(item) not in self.ratings:
            self.unrated[self._key(item)] = item
        return self.ratings.get(self._key(item), "1 1 -")

    def same(self, reading, answer):
        if reading != answer and (reading, answer) not in self.matches:
            self.unmatched.append((reading, answer))
        return reading == answer or self.matches.get((reading, answer))

    @staticmethod
    def _key(item):
        edits = [tuple(edit) for edit in item["edits"]]
        return item["id"], item["relation"] == "contextual", *edits


def share(hits, total):
    """Format a proportion with its 95% Wilson interval."""
    if not total:
        return "none"
    z, p = 1.96, hits / total
    middle, scale = p + z * z / (2 * total), 1 + z * z / total
    spread = z * math.sqrt(p * (1 - p) / total + z * z / (4 * total * total))
    low, high = (max(0, 100 * (middle + sign * spread) / scale) for sign in (-1, 1))
    return f"{100 * p:.1f} ({low:.0f}-{high:.0f}, {hits}/{total})"


def is_correct(score):
    return score[0] >= "3"


def first_answers(records, judge):
    rated = [judge.rate(r, each) for r in records for each in r.negations[0].interpretations[:1]]

    def among_answers(test):
        return share(sum(map(test, rated)), len(rated))

    return {
        "coverage": share(len(rated), len(records)),
        "correct": among_answers(is_correct),
        "grammatical": among_answers(lambda score: score[2] == "4"),
        "accepted": among_answers(lambda score: "E" in score),
        "reversed": among_answers(lambda score: "R" in score),
        "informative": share(sum(is_correct(s) and "G" not in s for s in rated), len(records)),
        "accepted and whole": among_answers(lambda score: "E" in score and "W" in score),
        "false or not whole": among_answers(lambda s: not is_correct(s) or "W" not in s),
    }


def by_relation(records, relation, judge):
    rated = [
        judge.rate(record, each)
        for record in records
        for each in record.negations[0].interpretations
        if each.relation == relation
    ]
    return {"correct": share(sum(map(is_correct, rated)), len(rated))}


def reading_found(records, field, judge):
    found = (
        [judge.same(r.extra[field], each.text) for each in r.negations[0].interpretations]
        for r in records
    )
    return {"among the answers": share(sum(map(any, found)), len(records))}


def calibration(records, judge):
    bands = defaultdict(list)
    for record in records:
        for answer in record.negations[0].interpretations[:1]:
            band = max(edge for edge in (0, 0.85, 0.95, 0.98) if edge <= answer.confidence)
            bands[band].append((answer.confidence, is_correct(judge.rate(record, answer))))
    return {
        f"from {band}": f"claims {100 * sum(c for c, _ in pairs) / len(pairs):.1f}, is "
        + share(sum(correct for _, correct in pairs), len(pairs))
        for band, pairs in sorted(bands.items())
    }


def load_sets(data, split, limit):
    """Return every sentence by its id, and each set's rows."""
    sentences = everything(data)
    # The first development sentences are those of the calibration.
    real = listed(sentences, HERE / "sentences" / f"{split}.tsv")[-limit:]
    sets = {"real": [sentence._asdict() | {"cue": cue} for sentence, cue in real]}
    for name in ("tempting", "safety", "implied", "contextual", "misleading"):
        written = read_lines(SETS / split / f"{name}.jsonl")
        sets[name] = [row | {"id": sentence_id(row["text"])} for row in written]
    return sentences, sets


def analysed(unnegator, rows):
    """Keep each row's drawn negation, or its first. A row whose cue is a false one drops out."""
    for record in unnegator.pipe(rows, interpret=False):
        drawn = record.extra.get("cue")
        for negation in record.of_form("word").negations:
            start, end = negation.cue[0]
            if drawn is None or start - 7 <= drawn < end:
                extra = {**record.extra, "cue": start if drawn is None else drawn}
                yield replace(record, negations=(negation,), extra=extra)
                break


def measure(interpreter, sets, judge):
    results = {name: interpreter.interpret(records) for name, records in sets.items()}
    for name in ("real", "tempting", "safety"):
        yield name, first_answers(results[name], judge)
        yield (
            f"rewrite, {name}",
            first_answers(interpreter.interpret(sets[name], None, True), judge),
        )
    for genre in sorted({record.extra["genre"] for record in results["real"]}):
        yield genre, first_answers([r for r in results["real"] if r.extra["genre"] == genre], judge)
    for threshold in THRESHOLDS:
        yield (
            f"real at {threshold}",
            first_answers(interpreter.interpret(sets["real"], threshold), judge),
        )
    yield "calibration", calibration(interpreter.interpret(sets["real"], THRESHOLDS[0]), judge)
    every = [record for each in results.values() for record in each]
    for relation in ("implied", "contextual"):
        yield f"all {relation} answers", by_relation(every, relation, judge)
        yield f"the {relation} reading", reading_found(results[relation], "expected", judge)
    yield "the misleading reading", reading_found(results["misleading"], "trap", judge)


def peer(records, split, judge):
    """Score the answers that benchmarks/generator.py kept, beside ours on the same sentences."""

    answers = {row["id"]: row["edits"] for row in read_lines(SETS / split / "peer.answers")}
    ours, theirs = [record for record in records if record.extra["id"] in answers], []
    for record in ours:
        text = applied(record.text, answers[record.extra["id"]])
        given = () if CUE_WORD.search(text) else (Interpretation(text),)
        negation = replace(
            record.negations[0], sentence=(0, len(record.text)), interpretations=given
        )
        theirs.append(replace(record, negations=(negation,)))
    yield "the peer", first_answers(theirs, judge)
    yield "unnegate, on the peer's sentences", first_answers(ours, judge)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", default="dev", choices=["dev", "test"])
    parser.add_argument("--limit", type=int, default=600, help="how many real sentences")
    parser.add_argument("--peer", action="store_true", help="score the peer's kept answers too")
    parser.add_argument("--threads", type=int)
    parser.add_argument("--model", type=Path)
    parser.add_argument("--sheets", type=Path, default=Path("build/sheets"))
    options = parser.parse_args()

    sentences, rows = load_sets(options.data, options.split, options.limit)
    unnegator, judge = Unnegator(options.model, threads=options.threads), Judge(options.split)
    sets = {name: list(analysed(unnegator, each)) for name, each in rows.items()}
    interpreter = unnegator.interpreter
    options.sheets.mkdir(parents=True, exist_ok=True)
    memory = options.sheets / f"{prepare(options.model or PACKAGED).name}.pickle"
    interpreter.generator.network = Remembering(interpreter.generator.network, memory)
    figures = list(measure(interpreter, sets, judge))
    if options.peer:
        figures += peer(interpreter.interpret(sets["real"]), options.split, judge)
    if judge.unrated:
        # The calibration reads dev-*, and must not see these.
        name = f"{options.split}set-{len(judge.ratings)}"
        rating.write_sheets(name, list(judge.unrated.values()), sentences, options.sheets)
    for pair in dict.fromkeys(judge.unmatched):
        print("Do these say the same?", *pair, sep="\t")
    if judge.unrated or judge.unmatched:
        raise SystemExit(f"Rate the sheets in {options.sheets}, and add to readings.ratings")
    for name, values in figures:
        print(name, *(f"  {key:<18} {value}" for key, value in values.items()), sep="\n")


if __name__ == "__main__":
    main()
