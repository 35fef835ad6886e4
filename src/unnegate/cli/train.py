"""``unnegate train``: the generator, or one of the paper's baselines."""

from pathlib import Path
from typing import Annotated

import typer

from unnegate.cli.baseline import baseline
from unnegate.cli.streams import count, progress
from unnegate.errors import MissingExtraError

app = typer.Typer(help="Train the generator or one of the paper's baselines.", no_args_is_help=True)
app.command()(baseline)


@app.command()
def generator(
    corpora: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[CORPUS]...", help="Labelled files. Default: the bundled corpus."),
    ] = None,
    output: Annotated[
        Path, typer.Option("-o", "--output", help="Folder for the adapter and its checkpoint.")
    ] = Path("adapter"),
    start_from: Annotated[
        str | None,
        typer.Option(metavar="FOLDER", help="Go on from this adapter, or from 'packaged'."),
    ] = None,
    epochs: Annotated[int, typer.Option(min=1)] = 1,
    learning_rate: Annotated[float, typer.Option(min=0)] = 5e-4,
    batch_size: Annotated[int, typer.Option(min=1)] = 16,
    vouch: Annotated[
        float,
        typer.Option(min=0, max=1, help="Share of unrated labels that also teach the verifier."),
    ] = 0.35,
    base: Annotated[
        str | None,
        typer.Option(help="A Flan-T5 name or folder. Default: --start-from's, or large."),
    ] = None,
    seed: int = 0,
) -> None:
    """Fine-tune a LoRA adapter that generates and verifies interpretations.

    Only the training split is learned from. Run the same command again to resume.
    """
    try:
        from unnegate.training.generator import Training, train_generator
    except ModuleNotFoundError as error:
        raise MissingExtraError("Training", "train") from error
    from unnegate.corpus.store import BUNDLED
    from unnegate.generator.adapter import PACKAGED
    from unnegate.training.calibrate import calibrate
    from unnegate.training.examples import examples
    from unnegate.training.rows import read_splits

    splits = read_splits(corpora or [BUNDLED])
    found = list(examples(splits["train"], seed, vouch))
    start = str(PACKAGED) if start_from == "packaged" else start_from
    settings = Training(epochs, learning_rate, batch_size, seed, base, start)
    typer.echo(f"{count(len(found), 'example')} from the training split", err=True)

    def finish() -> None:
        rated = calibrate(output, splits["dev"])
        basis = f"calibrated on {count(rated, 'rated output')}" if rated else "uncalibrated"
        typer.echo(f"Wrote {output}, its confidence {basis}. Use it with --model.", err=True)

    with progress(1000) as show:

        def report(step: int, steps: int, loss: float) -> None:
            show(1000 * step // steps, f"loss {loss:.2f}")

        train_generator(found, output, settings, report, finish)
