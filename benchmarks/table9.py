"""The paper's Table 9, redone on the bundled corpus for eight systems.

    python benchmarks/table9.py [--only SYSTEM...] [--redo SYSTEM...] [--add-ratings FILE...]

Each step is kept and done once: outputs and ratings in benchmarks/table9/, trained baselines
in build/table9/. Answers that have no rating yet go to the blind sheet build/table9/sheet.jsonl.
A file for --add-ratings has a line for each row of that sheet, with a category if it is correct:

    ID CORRECTNESS GRAMMATICALITY [CATEGORY]
"""

import argparse
import hashlib
import json
import logging
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import unnegate
from unnegate.corpus.paper_split import PaperSplit, paper_split
from unnegate.corpus.scheme import CATEGORIES
from unnegate.corpus.store import read_corpus
from unnegate.errors import InputError, UnnegateError
from unnegate.evaluation.gold import Item
from unnegate.evaluation.ratings import blind_sheet, parse_rating, read_ratings
from unnegate.evaluation.report import aligned, percent, render
from unnegate.evaluation.scoring import Scores, score, trivial_outputs
from unnegate.formats.jsonl import read_objects
from unnegate.formats.output import writing
from unnegate.formats.writers import write_rows
from unnegate.generator.baseline import ARCHITECTURES, Settings
from unnegate.training.baselines.data import sentence_pairs

log = logging.getLogger("unnegate.table9")
HERE, PACKAGE = Path(__file__).parent, Path(unnegate.__file__).parent
#: Copy and counterpart are read off the corpus. These have to be run.
SYSTEMS = [*ARCHITECTURES, "smollm2", "unnegate"]
#: BLEU, grammatical and correct for short and then long sentences (Sarabi et al., 2019, Table 9).
PAPER = {
    "basic": (10.31, 23, 5, 2.13, 6, 1),
    "bahdanau": (20.51, 65, 22, 9.20, 41, 12),
    "luong": (28.08, 68, 30, 14.53, 51, 19),
    "gnmt": (12.54, 42, 15, 4.40, 12, 3),
}
#: The categories of the correct outputs of the paper's best system (section 6).
PAPER_CATEGORIES = {"quantities": 0.27, "times": 0.10, "objects": 0.17, "adjectives": 0.37}


class Systems:
    """Runs each system on the test sentences that it has no kept output for."""

    def __init__(self, split: PaperSplit, kept: Path, work: Path) -> None:
        self.items = list(map(Item.from_record, split.test))
        self.pairs = sentence_pairs(split.train), sentence_pairs(split.dev)
        self.kept, self.work = kept, work

    def outputs(self, name: str, run: bool, redo: bool) -> list[str] | None:
        """Return a system's outputs, or ``None`` if some are missing and it is not to be run."""
        path, version = self.kept / f"{name}.jsonl", self._version(name)
        rows = (
            {row["text"]: row for row in read_objects(path)} if path.exists() and not redo else {}
        )
        if missing := [item for item in self.items if item.text not in rows]:
            if not run:
                return None
            log.info("Running %s on %d sentences", name, len(missing))
            for text, output in self._run(name, version, missing):
                rows[text] = {"text": text, "output": output, "version": version}
                with writing(path) as stream:
                    write_rows((rows[i.text] for i in self.items if i.text in rows), stream)
        if any(rows[item.text]["version"] != version for item in self.items):
            print(f"Note: {name} has changed since its outputs were kept: add --redo {name}")
        return [rows[item.text]["output"] for item in self.items]

    def _run(self, name: str, version: str, items: Sequence[Item]) -> Iterator[tuple[str, str]]:
        texts = [item.text for item in items]
        if name == "unnegate":
            results = unnegate.Unnegator().pipe(item.record for item in items)
            yield from zip(texts, map(Item.output_in, items, results), strict=True)
        elif name == "smollm2":
            from few_shot import rewrite

            yield from rewrite(texts)
        else:
            from unnegate.training.baselines.trainer import train_baseline

            folder = self.work / f"{name}-{version}"
            baseline = train_baseline(*self.pairs, folder, Settings(name), log.info)
            yield from zip(texts, baseline.outputs(texts), strict=True)

    def _version(self, name: str) -> str:
        """Hash what decides a system's outputs: its data and settings, or its code and weights."""
        if name in ARCHITECTURES:
            settings = Settings(name)
            parts = [repr([settings, settings.epoch_limit, self.pairs]).encode()]
        elif name == "smollm2":
            parts = [(HERE / "few_shot.py").read_bytes()]
        else:
            files = sorted(
                path
                for part in ("generator", "interpretation")
                for path in (PACKAGE / part).rglob("*.*")
            )
            parts = [each.read_bytes() for each in files if each.suffix != ".pyc"]
        return hashlib.sha256(b"".join(parts)).hexdigest()[:12]


def add_ratings(files: Iterable[Path], sheet: Path, ratings: Path) -> None:
    """Join a judge's lines to the sheet's rows, and keep them with the earlier ratings."""
    rows = {row["id"]: row for row in read_objects(ratings)} if ratings.exists() else {}
    asked = rows | {row["id"]: row for row in read_objects(sheet)}
    for path in files:
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            if not line.strip():
                continue
            name, *given = line.split(maxsplit=3)
            try:
                fields = zip(("correctness", "grammaticality", "category"), given, strict=False)
                rating = parse_rating(dict(fields))
                if name not in asked:
                    raise InputError(f"{name} is not on the sheet")
                if rating.category not in (None, *CATEGORIES):
                    raise InputError(f"the category must be one of: {', '.join(CATEGORIES)}")
            except InputError as error:
                raise InputError(f"{path}, line {number}: {error}") from None
            shown = {
                field: asked[name][field] for field in ("id", "before", "text", "after", "output")
            }
            rows[name] = {**shown, **rating._asdict(), "labels": "model-labelled"}
    with writing(ratings) as stream:
        write_rows((rows[name] for name in sorted(rows)), stream)


def table9(scores: dict[str, Scores]) -> str:
    """Return the paper's columns, as shares of all test sentences, above the paper's figures."""
    columns = ["BLEU", "Gram.", "Corr."]
    rows = [["", *(f"{part} {column}" for part in ("short", "long") for column in columns), "Both"]]
    for name, each in scores.items():
        cells = [name]
        for part in (each["short"], each["long"]):
            shares = [_of_all(part, scale) for scale in ("grammatical", "correct")]
            cells += [f"{part['bleu']:.2f}", *map(percent, shares)]
        rows.append([*cells, percent(each["good"])])
    for name, figures in PAPER.items():
        cells = [f"{each}%" if at % 3 else f"{each:.2f}" for at, each in enumerate(figures)]
        rows.append([f"paper's {name} *", *cells, "-"])
    return (
        f"{aligned(rows)}\nShares of all test sentences, model-labelled. An abstention or an "
        "output with its cue counts as neither.\n* Another corpus, and human ratings."
    )


def categories(scores: dict[str, Scores]) -> str:
    """Return the categories of each system's correct outputs."""
    rows = [["correct outputs", *CATEGORIES]]
    for name, each in scores.items():
        if total := sum(each["categories"].values()):
            shares = (each["categories"].get(category, 0) / total for category in CATEGORIES)
            rows.append([f"{name} ({total})", *map(percent, shares)])
    rows.append(["paper's luong *", *(percent(PAPER_CATEGORIES.get(each)) for each in CATEGORIES)])
    return aligned(rows)


def margin(scores: dict[str, Scores]) -> str:
    """Compare unnegate with the best of the others, once all are run and rated."""
    if not scores.keys() >= {*SYSTEMS} or any(each["good"] is None for each in scores.values()):
        return "The comparison waits for every system's outputs and ratings."
    good = {name: round(each["good"] * each["rows"]) for name, each in scores.items()}
    ours, rival = good.pop("unnegate"), max(good, key=good.__getitem__)
    return (
        f"Correct and grammatical: unnegate {ours}, and the best of the others, {rival}, "
        f"{good[rival]}, of {scores[rival]['rows']} sentences."
    )


def _of_all(part: Scores, scale: str) -> float | None:
    return None if part["unrated"] else (part[scale] or 0) * part["coverage"]


def main(arguments: Sequence[str] | None = None) -> None:
    """Run what is missing, write the sheet and print the tables."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    names = {"nargs": "*", "choices": SYSTEMS, "metavar": "SYSTEM"}
    parser.add_argument("--only", **names, default=SYSTEMS, help=f"run only these of {SYSTEMS}")
    parser.add_argument("--redo", **names, default=[], help="discard these systems' outputs")
    parser.add_argument("--add-ratings", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("--corpus", type=Path, help="in place of the bundled corpus")
    parser.add_argument("--test", type=int, default=100, help="short test sentences, and long")
    parser.add_argument("--kept", type=Path, default=HERE / "table9", help="outputs and ratings")
    parser.add_argument("--work", type=Path, default=HERE.parent / "build" / "table9")
    options = parser.parse_args(arguments)
    if options.corpus and options.kept == parser.get_default("kept"):
        parser.error("another --corpus needs its own --kept folder")
    for folder in (options.kept, options.work):
        folder.mkdir(parents=True, exist_ok=True)
    sheet, rated = options.work / "sheet.jsonl", options.kept / "ratings.jsonl"
    if options.add_ratings:
        add_ratings(options.add_ratings, sheet, rated)

    split = paper_split(read_corpus(options.corpus), test=options.test)
    systems = Systems(split, options.kept, options.work)
    outputs = trivial_outputs(systems.items)
    for name in SYSTEMS:
        redo = name in options.redo
        if found := systems.outputs(name, run=redo or name in options.only, redo=redo):
            outputs[name] = found

    ratings = read_ratings(rated) if rated.exists() else {}
    scores = {name: score(systems.items, each, ratings) for name, each in outputs.items()}
    (options.work / "scores.json").write_text(json.dumps(scores, indent=1), encoding="utf-8")
    print(render(scores), table9(scores), categories(scores), margin(scores), sep="\n\n")
    unrated = blind_sheet(systems.items, outputs.values(), ratings)
    with writing(sheet) as stream:
        if count := write_rows(unrated, stream):
            print(f"{count} answers are still to be rated: see {sheet}")


if __name__ == "__main__":
    logging.basicConfig(format="%(message)s")
    logging.getLogger("unnegate").setLevel(logging.INFO)
    try:
        main()
    except UnnegateError as error:
        sys.exit(f"Error: {error}")
