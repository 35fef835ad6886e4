"""The command line: one thin module a command, and the only place that prints or exits."""

import atexit
import gc
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperCommand, TyperGroup

from unnegate.cli.streams import note
from unnegate.errors import UnnegateError
from unnegate.formats.output import Salvage

#: Each command and its line in ``--help``. The module of the same name in this package is
#: imported when the command is used, and holds a Typer ``app`` or a function of that name.
COMMANDS = {
    "interpret": "Say what is the case for each negation.",
    "analyze": "Show each negation's cue, scope, counterpart and slots.",
    "rewrite": "Turn a text or document into affirmative prose.",
    "check": "Lint the documents of a repository for negation, and fix them.",
    "serve": "Keep the models loaded, behind a page and an HTTP service.",
    "mine": "Collect negations from Wikipedia dumps and other text.",
    "annotate": "Write and rate interpretations in a web app.",
    "corpus": "Count, split and export a corpus.",
    "train": "Train the generator or one of the paper's baselines.",
    "models": "Fetch, list and clear the cached models.",
    "evaluate": "Score a model or its outputs against references.",
}
# Status 1 is left for findings, as in `check`. The others are 128 plus the signal.
FAILED, INTERRUPTED, PIPE_CLOSED = 2, 130, 141
# Plain help, because Rich's takes longer to import than all the rest.
_PLAIN: dict[str, Any] = {
    "add_completion": False,
    "rich_markup_mode": None,
    "pretty_exceptions_enable": False,
    "context_settings": {"help_option_names": ["-h", "--help"], "max_content_width": 100},
}


class _Root(TyperGroup):
    """Lists the commands without importing them, and turns their failures into one line."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.commands = {name: TyperCommand(name, help=line) for name, line in COMMANDS.items()}

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if args[0] in COMMANDS:
            self.commands[args[0]] = _load(args[0])
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        try:
            with _notes():
                result = super().invoke(ctx)
                sys.stdout.flush()
                return result
        except BrokenPipeError:
            # Python flushes standard output once more at exit, and would complain.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise typer.Exit(PIPE_CLOSED) from None
        except KeyboardInterrupt as stop:
            _stop("Interrupted.", stop, INTERRUPTED)
        except UnnegateError as error:
            _stop(f"Error: {error}", error, FAILED)
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            _stop(f"Error: {place}{error.strerror or error}", error, FAILED)


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # A progress bar swaps standard error while it runs, so the stream is looked up late.
        note(self.format(record))


@contextmanager
def _notes() -> Iterator[None]:
    """Show the library's notes on standard error."""
    log, handler = logging.getLogger("unnegate"), _Notes()
    level = log.level
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.setLevel(level)


def _load(name: str) -> Any:
    module = import_module(f"{__name__}.{name}")
    holder = typer.Typer(**_PLAIN)
    if hasattr(module, "app"):
        holder.add_typer(module.app, name=name)
    else:
        holder.command(name)(getattr(module, name))
    return typer.main.get_group(holder).commands[name]


def _stop(message: str, cause: BaseException, status: int) -> NoReturn:
    note(message)
    for each in getattr(cause, "__notes__", ()):
        if isinstance(each, Salvage):
            note(each)
    raise typer.Exit(status)


def _version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"unnegate {version('unnegate')}")
        raise typer.Exit


app = typer.Typer(name="unnegate", cls=_Root, no_args_is_help=True, **_PLAIN)


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Find negation in English and say what is the case."""


def main() -> None:
    """Run the command line."""
    # Loading spaCy makes a mass of lasting objects, and searching them for garbage, then and
    # at exit, is a seventh of a short run.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    app(prog_name="unnegate")
