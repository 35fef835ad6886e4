"""``unnegate evaluate``: a model or its outputs against references."""

import json
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from unnegate.cli import options, streams
from unnegate.corpus.splits import Split
from unnegate.errors import InputError
from unnegate.evaluation.gold import Item, read_gold, read_outputs
from unnegate.evaluation.ratings import blind_sheet, read_ratings, write_sheet
from unnegate.formats.targets import JSON, check_extension
from unnegate.generator.baseline import is_baseline
from unnegate.pipeline import Unnegator

log = logging.getLogger(__name__)


def evaluate(
    gold: Annotated[
        Path,
        Argument(metavar="GOLD", help='A corpus, or JSON Lines of {"text", "references": [...]}.'),
    ],
    outputs: Annotated[
        Path | None,
        Option(metavar="FILE", help="One line for each row, empty for an abstention."),
    ] = None,
    model: Annotated[
        Path | None, Option(metavar="FOLDER", help="An adapter or a baseline to run and score.")
    ] = None,
    split: Annotated[Split | None, Option(help="Score only the rows of this split.")] = None,
    ratings: Annotated[
        Path | None,
        Option(metavar="FILE", help="Ratings of outputs: a filled sheet, or an exported project."),
    ] = None,
    sheet: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write the unrated answers to this new file, shuffled."),
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Write one JSON object.")] = False,
    min_confidence: options.MinConfidence = None,
    parser: options.Parser = None,
    device: options.Device = "cpu",
) -> None:
    """Score a model or its outputs against references.

    With neither --outputs nor --model, the packaged model is scored. The unchanged input and
    the counterpart are always scored beside it, since both get a high BLEU.
    """
    from unnegate.evaluation import report, scoring

    if outputs and model:
        raise InputError("choose one of --outputs and --model")
    if min_confidence is not None and (outputs or is_baseline(model)):
        raise InputError("--min-confidence applies to the packaged model or an adapter only")
    streams.check_output(sheet, [])
    if sheet:
        check_extension(sheet, (*JSON, ".csv", ".tsv"), "a sheet, named .jsonl, .csv or .tsv")
    if sheet and sheet.is_file():
        raise InputError(f"{sheet} exists and may hold ratings: choose another file for --sheet")
    unnegator = Unnegator(model, parser, min_confidence, device)
    items = read_gold(gold, split)
    given = read_ratings(ratings) if ratings else None
    if bare := sum(not item.references for item in items):
        log.info("BLEU and chrF++ leave out %s with no reference", streams.count(bare, "row"))

    answers = read_outputs(outputs, items) if outputs else _run(unnegator, items)
    if any(item.counterpart is None for item in items):
        analysed = unnegator.pipe((item.record for item in items), interpret=False)
        items = list(map(Item.with_counterpart, items, analysed))
    scores = scoring.evaluate(items, answers, given)
    if sheet:
        unrated = blind_sheet(items, [answers], given or {})
        write_sheet(unrated, sheet)
        log.info("Wrote %s to rate to %s", streams.count(len(unrated), "output"), sheet)
    name = "outputs" if outputs else "model" if model else "unnegate"
    print(json.dumps(scores) if as_json else report.render({name: scores, **scores["baselines"]}))


def _run(unnegator: Unnegator, items: Sequence[Item]) -> list[str]:
    # Only a corpus gives cues, and only a corpus is trained on.
    if seen := sum(bool(item.cues) and item.split == "train" for item in items):
        others = {item.split for item in items if item.references}
        unseen = next((each for each in ("test", "dev") if each in others), None)
        advice = f"add --split {unseen}" if unseen else "score it on other sentences too"
        log.info(
            "The training split holds %s of these: a model may have seen them, so %s",
            f"{seen:,}",
            advice,
        )
    if unnegator.model and is_baseline(unnegator.model):
        from unnegate.generator.baseline.model import Baseline

        baseline = Baseline.load(unnegator.model, unnegator.device)
        return baseline.outputs([item.text for item in items])
    answers = []
    with streams.progress(len(items)) as report:
        for item, result in zip(items, unnegator.pipe(item.record for item in items), strict=True):
            answers.append(item.output_in(result))
            report(len(answers), "Interpreting")
    return answers
