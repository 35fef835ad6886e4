"""Where results and progress go."""

import io
import os
import re
import shlex
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import TextIO

from unnegate.errors import InputError
from unnegate.formats import targets
from unnegate.formats.output import writing
from unnegate.formats.source import Source

#: Seconds of work after which a progress bar appears.
_LONG = 2.0
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]|\r(?!\n)")


class _Terminal(io.TextIOWrapper):
    """Shows a control character as a replacement mark, so that no input can steer the screen."""

    def write(self, text: str) -> int:
        return super().write(harmless(text))


def harmless(text: str) -> str:
    """Return text with no character that a terminal would obey, tabs and line ends aside."""
    return _CONTROL.sub("\ufffd", text)


def note(message: str) -> None:
    """Show a message beside the results."""
    print(harmless(message), file=sys.stderr)


def refuse_paths(texts: Sequence[str], folders: str | None = None) -> None:
    """Refuse a TEXT that names a file. ``folders`` is a command that takes folders, if any."""
    # Path.exists raises an error for a text that is too long to be a name.
    for text in filter(os.path.exists, texts):
        name, is_folder = shlex.quote(text), Path(text).is_dir()
        if is_folder and not folders and not any(map(str.isalnum, text)):
            continue
        what, advice = "file", f"to read it, type -i {name}"
        if is_folder:
            what, advice = (
                "folder",
                f"type {folders} {name}" if folders else "give its files with -i",
            )
        raise InputError(
            f"{name} is a {what}, but stands where a text is expected: {advice} "
            "(if you mean those very words, send them on standard input)"
        )


def check_output(
    path: Path | None,
    sources: Sequence[Source],
    imported: targets.Imported | None = None,
    advice: str = "",
) -> None:
    """Fail before any work if an input is missing, or the output would destroy something."""
    for source in sources:
        source.status()
    if path:
        targets.check_output(path, sources, imported, advice)
    else:
        with suppress(OSError):  # A stream in memory is nobody's input.
            targets.check_not_input(os.fstat(sys.stdout.fileno()), sources, advice)


@contextmanager
def open_output(
    path: Path | None, encoding: str = "utf-8", salvage: bool = False, styled: bool = False
) -> Iterator[TextIO]:
    """Open a file or standard output, to write line ends as they are.

    A terminal gets no control character, unless the caller's text is ``styled`` and so has been
    through ``harmless`` before its colours were added.
    """
    if path is None and isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace", newline="")
    with writing(path, encoding, salvage) if path else nullcontext(sys.stdout) as stream:
        if styled or not stream.isatty():
            yield stream
            return
        stream.flush()
        screen = os.fdopen(stream.fileno(), "wb", closefd=False)
        with _Terminal(screen, "utf-8", "backslashreplace", newline="") as terminal:
            yield terminal


def output_path(path: Path | None) -> Path | None:
    """Return ``None`` for standard output, which ``-`` also names."""
    return None if str(path) == "-" else path


def note_waiting(sources: Sequence[Source]) -> None:
    """Tell someone who gave no input that the command is waiting for it."""
    if any(source.path is None for source in sources) and sys.stdin.isatty():
        print("Reading standard input: type your text, then Ctrl-D.", file=sys.stderr)


def on_terminal() -> bool:
    """Tell whether standard output is a terminal."""
    return sys.stdout.isatty()


def wants_colour(stream: TextIO) -> bool:
    """Tell whether a stream is a terminal whose user has not turned colour off."""
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def count(number: int, noun: str) -> str:
    """Return a number with its noun."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@contextmanager
def progress(total: int | None, wanted: bool = True) -> Iterator[Callable[[int, str], None]]:
    """Give a function that reports how far the work is. A terminal shows it once work is long."""
    began = time.monotonic()
    with ExitStack() as stack:
        bar = None

        def report(done: int, status: str) -> None:
            nonlocal bar
            if bar is None and wanted and sys.stderr.isatty() and time.monotonic() - began > _LONG:
                from rich.console import Console
                from rich.progress import Progress

                bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
                bar.add_task(status, total=total, completed=done)
                stack.enter_context(bar)
            if bar is not None:
                bar.update(bar.task_ids[0], completed=done, description=status)

        yield report
