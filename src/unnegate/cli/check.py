"""`unnegate check`: a linter for negation in the documents of a repository."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from unnegate.cli import FAILED, findings, options, streams
from unnegate.cli.bulk import Settings
from unnegate.cli.editing import Session, write
from unnegate.cli.review import Review
from unnegate.errors import InputError
from unnegate.rewriting import Rewrite
from unnegate.rewriting.files import File, Finder
from unnegate.rewriting.patches import patch

log = logging.getLogger(__name__)


def check(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="PATH", help="Files and folders, or -. Default: this folder."),
    ] = None,
    fix: Annotated[bool, Option("--fix", help="Apply the edits.")] = False,
    interactive: Annotated[
        bool, Option("--interactive", help="With --fix, ask about each edit.")
    ] = False,
    everything: Annotated[
        bool, Option("--all", help="Also list the negations that need a person's words.")
    ] = False,
    as_json: Annotated[bool, Option("--json", help="Write one JSON object an edit.")] = False,
    github: Annotated[bool, Option("--github", help="Write GitHub's annotations.")] = False,
    diff: options.Diff = False,
    explain: options.Explain = False,
    format: options.DocumentFormat = None,
    only_known: Annotated[
        bool, Option("--only-known", help="Pass over named files that are not documents.")
    ] = False,
    no_cache: Annotated[
        bool, Option("--no-cache", help="Neither use nor store earlier answers.")
    ] = False,
    encoding: options.Encoding = "utf-8",
    min_confidence: options.MinConfidence = None,
    model: options.Model = None,
    device: options.Device = "cpu",
    parser: options.Parser = None,
) -> None:
    """Find the negations in documents that can be said affirmatively.

    Exits 1 if there is an edit to offer. Folders are searched, less what .gitignore and the
    settings in unnegate.toml or pyproject.toml exclude.
    """
    if as_json + github + diff > 1:
        raise InputError("choose one of --json, --github and --diff")
    if interactive and not fix:
        raise InputError("--interactive asks which edits to apply: add --fix")
    if interactive and diff:
        raise InputError("--interactive shows each edit itself: leave out --diff")
    if everything and diff:
        raise InputError("a diff holds only edits: leave out --all or --diff")
    finder = Finder(format, encoding)
    files = finder.within(paths or [Path()], only_known)
    sources = [file.source for file in files]
    if fix and any(source.live or not source.path for source in sources):
        raise InputError("--fix takes files: to rewrite standard input, use unnegate rewrite")
    streams.check_output(None, sources if fix else [])
    streams.note_waiting(sources)
    session = Session(Settings(model, parser, min_confidence, device), explain, not no_cache)
    review = Review()
    codec = encoding if diff and not streams.on_terminal() else "utf-8"
    with streams.open_output(None, codec, styled=True) as stream:
        colour = streams.wants_colour(stream)
        for file, result in session.results(files, progress=not interactive):
            if fix and not (interactive and session.stop):
                changes = review.choose(file, result) if interactive else result.changes
                result = _fix(session, file, Rewrite(result.original, changes, result.left, []))
            if diff:
                write(stream, patch(file.source.path, result), patch=True)
            for finding in () if diff else _findings(result, everything):
                if as_json:
                    stream.write(findings.as_json(file.name, result.original, finding))
                elif github:
                    stream.write(findings.as_annotation(file.name, finding))
                elif not interactive or finding not in result.changes:
                    stream.write(findings.in_context(file.name, result.original, finding, colour))
            stream.flush()
            if review.over:
                break
    _summarise(session, finder, fix)
    if stop := session.stop or review.stop:
        raise stop
    if session.tally["failed"] or session.tally["edits"] > session.tally["fixed"]:
        raise typer.Exit(FAILED if session.tally["failed"] else 1)


def _fix(session: Session, file: File, result: Rewrite) -> Rewrite:
    """Write a file's edits, and return what was done."""
    try:
        if result.changes:
            file.overwrite(result.original, result.text)
    except InputError as error:
        session.fail(error)
        return Rewrite(result.original, [], result.left, [])
    session.tally["fixed"] += len(result.changes)
    return result


def _findings(result: Rewrite, everything: bool) -> Iterator[findings.Finding]:
    found: list[findings.Finding] = [*result.changes]
    found += (each for each in result.left if everything and not each.kept)
    yield from sorted(found, key=lambda each: each.start)


def _summarise(session: Session, finder: Finder, fix: bool) -> None:
    for path in finder.excluded if session.explain else ():
        log.info("%s: excluded by the settings", path)
    for source in finder.foreign if session.explain else ():
        log.info("%s: skipped, as %s files cannot be read", source.name, source.suffix)
    tally = session.tally
    parts = [f"{streams.count(tally['edits'], 'edit')} in {streams.count(tally['files'], 'file')}"]
    parts += [f"{tally['fixed']:,} applied"] * fix
    parts += [f"{streams.count(tally['left'], 'negation')} left{session.skipped()}"]
    if finder.foreign:
        suffixes = " ".join(sorted({source.suffix for source in finder.foreign}))
        parts += [f"{streams.count(len(finder.foreign), 'file')} not read ({suffixes})"]
    if finder.excluded:
        parts += [f"{streams.count(len(finder.excluded), 'path')} excluded"]
    log.info("%s", ", ".join(parts))
