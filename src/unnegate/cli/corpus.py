"""``unnegate corpus``: statistics, the paper's split, and other file formats."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TextIO

import typer

from unnegate.cli.streams import check_output, count, note, open_output, output_path
from unnegate.errors import InputError
from unnegate.formats.output import is_stream
from unnegate.formats.source import Source, suffix_of
from unnegate.formats.targets import JSON, check_extension, filling, is_database
from unnegate.formats.writers import EXCEL_MARK, write_rows

if TYPE_CHECKING:
    from unnegate.records import Record

app = typer.Typer(help="Count, split and export a corpus.", no_args_is_help=True)

_JSONL, _HTML = "JSON Lines, named .jsonl", (".html", ".htm")
Corpus = Annotated[
    Path | None,
    typer.Argument(
        metavar="[CORPUS]",
        help="A corpus file, an annotation project or a mined folder. Default: the bundled corpus.",
        show_default=False,
    ),
]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", help="Write here, not to standard output.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


class Format(StrEnum):
    """What a corpus can be written as."""

    jsonl = "jsonl"
    csv = "csv"
    parallel = "parallel"


@app.command()
def stats(
    corpus: Corpus = None,
    as_json: AsJson = False,
    html: Annotated[bool, typer.Option("--html", help="Write one page with charts.")] = False,
    output: Output = None,
    mining: Annotated[
        Path | None, typer.Option(help="Add the figures of this mined folder or stats.json.")
    ] = None,
) -> None:
    """Report a corpus's size, slot answers, categories and ratings, beside the paper's."""
    from unnegate.corpus.mined import read_mining, stats_file
    from unnegate.corpus.report import as_html, as_text
    from unnegate.corpus.stats import corpus_stats

    if as_json and html:
        raise InputError("choose one of --json and --html")
    suffix = suffix_of(output) if output and not (as_json or html) else ""
    as_json, html = as_json or suffix == ".json", html or suffix in _HTML
    if mining:
        check_output(output_path(output), [Source(stats_file(mining))])
    extensions = [".json"] if as_json else _HTML if html else ()
    what = "JSON" if as_json else "a web page" if html else ".txt, .json or .html"
    with writing(output, corpus, extensions, what) as stream:
        figures = corpus_stats(records_of(corpus))
        figures["mining"] = read_mining(mining) if mining else mining_of(corpus)
        name = corpus.resolve().name if corpus else "The bundled corpus"
        if as_json:
            stream.write(json.dumps(figures, indent=2) + "\n")
        else:
            stream.write((as_html if html else as_text)(figures, name))


@app.command()
def split(
    corpus: Corpus = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="Write train, dev and test into this folder."),
    ] = None,
    format: Annotated[Format, typer.Option(case_sensitive=False)] = Format.jsonl,
    test: Annotated[int, typer.Option(min=0, help="Short test sentences, and long ones.")] = 100,
    dev: Annotated[int, typer.Option(min=0, help="Development sentences.")] = 200,
    seed: int = 0,
    as_json: AsJson = False,
) -> None:
    """Split the correct interpretations as the paper does. Without -o, only count."""
    from unnegate.corpus.export import parallel_paths
    from unnegate.corpus.paper_split import paper_split
    from unnegate.corpus.splits import SPLITS

    parts = paper_split(records_of(corpus), seed, test, dev)
    sides: dict[str, list[Record]] = {side: getattr(parts, side) for side in SPLITS}
    if output:
        suffix = "" if format is Format.parallel else f".{format}"
        paths = {side: output / f"{side}{suffix}" for side in sides}
        files = [
            file for path in paths.values() for file in ([path] if suffix else parallel_paths(path))
        ]
        with filling(output, files):
            for file in files:
                _check(file, corpus)
            for side, records in sides.items():
                _write(iter(records), format, paths[side], corpus)
    sizes = {
        side: {
            "negations": len(records),
            "interpretations": sum(len(each.negations[0].interpretations) for each in records),
        }
        for side, records in sides.items()
    }
    if as_json:
        print(json.dumps({**sizes, "unused": parts.unused, "seed": seed}, indent=2))
        return
    for side, size in sizes.items():
        print(f"{side:6}", ", ".join(count(n, noun[:-1]) for noun, n in size.items()))
    print(f"unused {count(parts.unused, 'negation')}, reserved for testing")
    if not output:
        note("Nothing was written: add -o FOLDER for the files.")


@app.command()
def export(
    corpus: Corpus = None,
    output: Output = None,
    format: Annotated[
        Format | None,
        typer.Option(
            case_sensitive=False,
            help="Default: by the output's name, else jsonl. parallel writes OUTPUT.src and .tgt.",
        ),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="The same as --format jsonl.")] = False,
    correct: Annotated[
        bool, typer.Option("--correct", help="Leave out false interpretations and system outputs.")
    ] = False,
) -> None:
    """Write a corpus as JSON Lines, CSV, or parallel source and target files."""
    from unnegate.corpus.scheme import only_references

    if as_json and format not in (None, Format.jsonl):
        raise InputError(f"choose one of --json and --format {format}")
    if format is None:
        suffix = suffix_of(output) if output and not as_json else ""
        format = Format.csv if suffix == ".csv" else Format.jsonl
    records = records_of(corpus)
    written = _write(map(only_references, records) if correct else records, format, output, corpus)
    note(f"Wrote {written}.")


def records_of(corpus: Path | None) -> Iterator[Record]:
    """Yield the records of a corpus file, a project or a mined folder."""
    from unnegate.annotation.project import Project
    from unnegate.annotation.results import project_records
    from unnegate.corpus.mined import corpus_file
    from unnegate.corpus.store import read_corpus

    if corpus and is_database(corpus):
        with Project(corpus) as project:
            yield from project_records(project)
    else:
        yield from read_corpus(corpus and corpus_file(corpus))


def mining_of(corpus: Path | None) -> dict[str, Any] | None:
    """Return the mining statistics that belong to a project or to mined sentences."""
    from unnegate.annotation.project import Project
    from unnegate.corpus.mined import read_mining, stats_beside

    if corpus and is_database(corpus):
        with Project(corpus) as project:
            return project.get("mining")
    stats = stats_beside(corpus) if corpus else None
    return read_mining(stats) if stats else None


def writing(
    output: Path | None, source: Path | None, extensions: Collection[str] = JSON, what: str = _JSONL
) -> AbstractContextManager[TextIO]:
    """Open standard output, or a file whose name suits its format and that replaces no work."""
    output = output_path(output)
    _check(output, source)
    if output:
        check_extension(output, extensions, what)
    return open_output(output)


def _check(output: Path | None, source: Path | None) -> None:
    from unnegate.annotation.offline import is_imported
    from unnegate.annotation.project import Project
    from unnegate.corpus.mined import corpus_file, stats_beside
    from unnegate.corpus.store import BUNDLED

    file = corpus_file(source or BUNDLED)
    inputs = [Source(each) for each in (file, stats_beside(file)) if each]
    if output and output.is_file() and is_database(file):
        with Project(file) as project:
            imported = partial(is_imported, project, written=output.stat().st_mtime)
            check_output(output, inputs, imported)
    else:
        check_output(output, inputs)


def _write(
    records: Iterator[Record], format: Format, output: Path | None, corpus: Path | None
) -> str:
    from unnegate.corpus.export import parallel_paths, write_parallel, write_table
    from unnegate.corpus.store import corpus_rows

    if format is Format.parallel:
        if not (prefix := output_path(output)):
            raise InputError("parallel files need a name: -o NAME writes NAME.src and NAME.tgt")
        for path in parallel_paths(prefix):
            _check(path, corpus)
        return count(write_parallel(records, prefix), "pair")
    if format is Format.jsonl:
        with writing(output, corpus, JSON, f"{_JSONL}, or else CSV, named .csv") as stream:
            return count(write_rows(corpus_rows(records), stream, output), "record")
    with writing(output, corpus, [".csv"], "CSV") as stream:
        if (file := output_path(output)) and not is_stream(file):
            stream.write(EXCEL_MARK)
        return count(write_table(records, stream), "row")
