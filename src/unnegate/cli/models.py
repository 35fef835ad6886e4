"""``unnegate models``: the cached parser and generators."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(help="Fetch, list and clear the cached models.", no_args_is_help=True)


@app.command()
def fetch(
    model: Annotated[Path | None, typer.Option(help="Prepare this adapter, not ours.")] = None,
) -> None:
    """Fetch and prepare the parser and the generator, so that later runs work offline."""
    from unnegate.generator.adapter import PACKAGED, prepare
    from unnegate.models.parser import fetch_parser

    print(f"parser     {fetch_parser()}")
    print(f"generator  {prepare(model or PACKAGED)}")


@app.command("list")
def list_() -> None:
    """List the cached models, with their sizes and folders."""
    from unnegate.models.cache import cache_folder, entries

    found = entries()
    for entry in found:
        print(f"{entry.name:<24} {entry.size / 1e6:6.0f} MB  {entry.path}")
    if not found:
        typer.echo(f"No model is cached in {cache_folder()}.", err=True)


@app.command()
def clear() -> None:
    """Delete the cached models and answers. The next run fetches them again."""
    from unnegate.models import cache

    removed = cache.clear()
    size = sum(entry.size for entry in removed) / 1e6
    typer.echo(
        f"Deleted {', '.join(e.name for e in removed) or 'nothing'} ({size:.0f} MB).", err=True
    )
