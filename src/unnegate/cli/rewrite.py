"""`unnegate rewrite`: text in, affirmative text out."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from unnegate import documents
from unnegate.cli import findings, options, streams
from unnegate.cli.bulk import Settings
from unnegate.cli.editing import Session, write
from unnegate.errors import InputError
from unnegate.formats.output import check_place
from unnegate.formats.targets import check_extension
from unnegate.rewriting.files import Finder, distinct
from unnegate.rewriting.patches import patch

log = logging.getLogger(__name__)


def rewrite(
    text: Annotated[
        str | None, typer.Argument(help="A text. With none and no -i, standard input is read.")
    ] = None,
    inputs: options.Inputs = None,
    output: options.Output = None,
    diff: options.Diff = False,
    check: Annotated[
        bool, typer.Option("--check", help="List the changes, and exit 1 if there are any.")
    ] = False,
    in_place: Annotated[bool, typer.Option("--in-place", help="Overwrite each input.")] = False,
    explain: options.Explain = False,
    format: options.DocumentFormat = None,
    encoding: options.Encoding = "utf-8",
    min_confidence: options.MinConfidence = None,
    model: options.Model = None,
    device: options.Device = "cpu",
    parser: options.Parser = None,
) -> None:
    """Turn a text or document into affirmative prose.

    Only edits that keep the whole meaning are made. Every other byte stays: markup, code,
    quotations, line ends, and each negation in doubt.
    """
    output = streams.output_path(output)
    streams.refuse_paths([text] if text else [], folders="unnegate check")
    if folder := next((path for path in inputs or [] if path.is_dir()), None):
        raise InputError(f"{folder} is a folder: use unnegate check, which searches folders")
    finder = Finder(format, encoding)
    files = distinct(map(finder.named, inputs or ([Path("-")] if text is None else [])))
    sources = [file.source for file in files]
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
        own = {file.format for file in files} or {format or "markdown"}
        alike = [suffix for suffix, name in documents.SUFFIXES.items() if name in own]
        check_extension(output, [*alike, *(each.suffix for each in sources)], "text")
    for path in (each.path for each in sources if in_place and each.path):
        check_place(path)
    streams.note_waiting(sources)
    session = Session(Settings(model, parser, min_confidence, device), explain)
    drafts = {file: file.draft() for file in files or [finder.typed(text or "")]}
    report: list[str] = []
    for file, result in session.results(list(drafts), drafts.__getitem__):
        if check:
            report += (findings.headline(file.name, change) for change in result.changes)
        elif diff:
            report += patch(file.source.path, result)
        elif not in_place:
            report += [result.text, "" if sources or result.text.endswith("\n") else "\n"]
        elif result.changes:
            file.overwrite(result.original, result.text)
    tally = session.tally
    if session.stop and not tally["files"]:
        raise session.stop
    if check or (output is None and streams.on_terminal()):
        encoding = "utf-8"
    elif sources:
        encoding = sources[0].encoding
    count = streams.count(tally["edits"], "negation")
    verb = "would change" if check or diff else "changed"
    with streams.open_output(output, encoding, salvage=True, styled=True) as stream:
        write(stream, report, patch=diff)
        log.info("%s %s, %d left%s", count, verb, tally["left"], session.skipped())
        if session.stop:
            raise session.stop
    if check and tally["edits"]:
        raise typer.Exit(1)
