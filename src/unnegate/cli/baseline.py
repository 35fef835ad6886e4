"""``unnegate train baseline``: one of the paper's four sequence-to-sequence models."""

import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from unnegate.generator.baseline import ARCHITECTURES, Settings

log = logging.getLogger(__name__)
_LIMITS = ", ".join(f"{name} {each.epochs}" for name, each in ARCHITECTURES.items())


def baseline(
    corpus: Annotated[
        Path | None, Argument(metavar="[CORPUS]", help="A corpus. Default: the bundled one.")
    ] = None,
    arch: Annotated[
        str, Option(metavar="NAME", help=f"One of {', '.join(ARCHITECTURES)}.")
    ] = "luong",
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="DIR", help="The model's folder. Default: baseline-NAME."),
    ] = None,
    epochs: Annotated[
        int | None, Option(metavar="N", help=f"The most epochs. Default: {_LIMITS}.")
    ] = None,
    patience: Annotated[
        int, Option(metavar="N", help="Stop after this many epochs without progress.")
    ] = Settings.patience,
    dev: Annotated[
        int, Option(min=1, metavar="N", help="Sentences held out for early stopping.")
    ] = 200,
    width: Annotated[
        int, Option(metavar="N", help="The size of embeddings and states.")
    ] = Settings.width,
    batch_size: Annotated[int, Option(metavar="N", help="Pairs a step.")] = Settings.batch_size,
    learning_rate: Annotated[
        float, Option(metavar="RATE", help="Adam's highest rate.")
    ] = Settings.learning_rate,
    seed: Annotated[
        int, Option(min=0, max=2**32 - 1, metavar="N", help="Decides the weights, not the split.")
    ] = Settings.seed,
) -> None:
    """Train one of the paper's sequence-to-sequence baselines from scratch.

    The corpus's test sentences are never used. The same command resumes an interrupted run.
    """
    from unnegate.corpus.paper_split import paper_split
    from unnegate.corpus.store import read_corpus
    from unnegate.errors import InputError
    from unnegate.training.baselines.data import sentence_pairs

    settings = Settings(
        arch, epochs, width, batch_size, learning_rate, patience=patience, seed=seed
    )
    folder = output or Path(f"baseline-{arch}")
    records = list(read_corpus(corpus))
    try:
        # How many test sentences are drawn changes neither of the other two parts.
        split = paper_split(records, test=0, dev=dev)
    except InputError:
        raise InputError(
            f"training needs over {dev} sentences with a correct interpretation outside the test "
            "split: add sentences or lower --dev"
        ) from None

    from unnegate.training.baselines.trainer import Epoch, train_baseline

    def report(epoch: Epoch) -> None:
        log.info("Epoch %d: training loss %.3f, development loss %.3f", *epoch)

    train_baseline(sentence_pairs(split.train), sentence_pairs(split.dev), folder, settings, report)
    print(folder)
