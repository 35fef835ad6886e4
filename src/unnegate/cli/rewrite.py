"""`unnegate rewrite`: text in, affirmative text out."""

import logging
from collections import Counter
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import Annotated, TextIO

import typer

from unnegate.cli import options, streams
from unnegate.cli.bulk import Settings, unnegator_for
from unnegate.cli.display import printable
from unnegate.errors import InputError
from unnegate.formats.output import check_place, writing
from unnegate.formats.readers import SUFFIXES, Format
from unnegate.formats.source import FOREIGN, Source, split_lines
from unnegate.formats.targets import check_extension
from unnegate.pipeline import Unnegator
from unnegate.rewriting import Outcome, Rewrite

log = logging.getLogger(__name__)
_CONTEXT = 3
_COLOURS = {"-": "red", "+": "green", "@": "cyan"}


class Syntax(StrEnum):
    """The formats that can be rewritten."""

    MARKDOWN = "markdown"
    TEXT = "text"


def rewrite(
    text: Annotated[
        str | None, typer.Argument(help="A text. With none and no -i, standard input is read.")
    ] = None,
    inputs: options.Inputs = None,
    output: options.Output = None,
    diff: Annotated[bool, typer.Option("--diff", help="Show the changes as a patch.")] = False,
    check: Annotated[
        bool, typer.Option("--check", help="List the changes, and exit 1 if there are any.")
    ] = False,
    in_place: Annotated[bool, typer.Option("--in-place", help="Overwrite each input.")] = False,
    explain: Annotated[
        bool, typer.Option("--explain", help="Say why each remaining negation is left.")
    ] = False,
    format: Annotated[
        Syntax | None, typer.Option(help="The input's format. Default: Markdown, unless .txt.")
    ] = None,
    encoding: options.Encoding = "utf-8",
    min_confidence: options.MinConfidence = None,
    model: options.Model = None,
    device: options.Device = "cpu",
    parser: options.Parser = None,
) -> None:
    """Turn a text or Markdown document into affirmative prose.

    Only edits that keep the whole meaning are made. Every other byte stays: markup, code,
    quotations, line ends, and each negation in doubt.
    """
    output = streams.output_path(output)
    sources = [Source(path, encoding) for path in inputs or ([Path("-")] if text is None else [])]
    sources = _distinct(sources)
    if diff + check + in_place > 1:
        raise InputError("choose one of --diff, --check and --in-place")
    if text is not None and sources:
        raise InputError("give a TEXT or -i, not both")
    if in_place and (output or not sources or any(each.live or not each.path for each in sources)):
        raise InputError("--in-place takes files given with -i, and no -o")
    if len(sources) > 1 and not (diff or check or in_place):
        raise InputError("several files need --diff, --check or --in-place")
    streams.check_output(output, sources, advice=", or use --in-place")
    if output:
        check_extension(output, [each.suffix for each in sources], "text")
    for path in (each.path for each in sources if in_place and each.path):
        check_place(path)
    streams.note_waiting(sources)
    unnegator = unnegator_for(Settings(model, parser, min_confidence, device))
    documents: list[tuple[Source | None, bool, str]]
    documents = [(each, _is_markdown(each, format), each.read()) for each in sources]
    report: list[str] = []
    tally: Counter[str] = Counter()
    for source, markdown, original in documents or [(None, format != Syntax.TEXT, text or "")]:
        name = source.path.as_posix() if source and source.path else "-"
        result, stop = _attempt(unnegator, original, markdown)
        tally.update(changed=len(result.changes), left=len(result.left))
        if check:
            report += (
                f"{name}:{each.line}:{each.column}: {printable(f'{each.old} → {each.new}')}\n"
                for each in result.changes
            )
        elif diff:
            report += _patch(name, result)
        elif not in_place:
            report += [result.text, "" if source or result.text.endswith("\n") else "\n"]
        elif result.changes and source and source.path:
            _overwrite(source, source.path, result)
        for left in result.left if explain else ():
            log.info("%s:%d:%d: left %s: %s", name, left.line, left.column, left.cue, left.reason)
        if stop:
            break
    if check or (output is None and streams.on_terminal()):
        encoding = "utf-8"
    elif sources:
        encoding = sources[0].encoding
    verb = "would change" if check or diff else "changed"
    with streams.open_output(output, encoding, salvage=True, styled=True) as stream:
        _write(stream, report, patch=diff)
        log.info("%s %s, %d left", streams.count(tally["changed"], "negation"), verb, tally["left"])
        if stop:
            raise stop
    if check and tally["changed"]:
        raise typer.Exit(1)


def _is_markdown(source: Source, format: Syntax | None) -> bool:
    """Refuse code and other markup, in which prose cannot be told from the rest."""
    named = format or SUFFIXES.get(source.suffix) or (None if source.suffix else Format.MARKDOWN)
    if source.suffix in FOREIGN and not format:
        raise InputError(f"{source.name} is {FOREIGN[source.suffix]}")
    if named not in tuple(Syntax):
        raise InputError(
            f"rewrite reads text and Markdown, and could damage {source.name}: "
            "if it is one of those, add --format text or --format markdown"
        )
    return named == Syntax.MARKDOWN


def _attempt(
    unnegator: Unnegator, document: str, markdown: bool
) -> tuple[Rewrite, KeyboardInterrupt | None]:
    """Rewrite a document. After Ctrl-C it is whole, with the edits that were finished."""
    done: list[Outcome] = []
    try:
        with streams.progress(len(document)) as report:
            for outcome in unnegator.rewrite_steps(document, markdown=markdown):
                done.append(outcome)
                report(outcome.span[1], "Rewriting")
    except KeyboardInterrupt as stop:
        if not done:
            raise
        return Rewrite(document, tuple(done)), stop
    return Rewrite(document, tuple(done)), None


def _distinct(sources: list[Source]) -> list[Source]:
    """Return each file once, however many names or links lead to it."""
    files: dict[object, Source] = {}
    for source in sources:
        status = source.status()
        files.setdefault((status.st_dev, status.st_ino) if status else source, source)
    return list(files.values())


def _overwrite(source: Source, path: Path, result: Rewrite) -> None:
    if source.read() != result.original:
        raise InputError(f"{path} changed while it was being rewritten, and is left as it is")
    with writing(path, source.encoding) as stream:
        stream.write(result.text)


def _patch(name: str, result: Rewrite) -> Iterator[str]:
    """Yield a unified diff. A rewrite keeps every line break, so lines pair off by number."""
    old, new = split_lines(result.original), split_lines(result.text)
    hunks: list[list[int]] = []
    for number in (n for n, pair in enumerate(zip(old, new, strict=True)) if pair[0] != pair[1]):
        start, end = max(number - _CONTEXT, 0), min(number + 1 + _CONTEXT, len(old))
        if hunks and start <= hunks[-1][1]:
            hunks[-1][1] = end
        else:
            hunks.append([start, end])
    if hunks:
        yield from (f"--- {name}\n", f"+++ {name}\n")
    for start, end in hunks:
        yield f"@@ -{start + 1},{end - start} +{start + 1},{end - start} @@\n"
        for was, now in zip(old[start:end], new[start:end], strict=True):
            for line in [f" {was}"] if was == now else [f"-{was}", f"+{now}"]:
                ended = line.endswith(("\n", "\r"))
                yield line if ended else f"{line}\n\\ No newline at end of file\n"


def _write(stream: TextIO, pieces: list[str], patch: bool) -> None:
    colour = patch and streams.wants_colour(stream)
    for piece in map(streams.harmless, pieces) if stream.isatty() else pieces:
        stream.write(typer.style(piece, fg=_COLOURS.get(piece[0])) if colour else piece)
    stream.flush()
