"""A file of any supported format as records."""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import chain
from typing import Any

from unnegate.errors import InputError
from unnegate.formats.inline import STRUCK
from unnegate.formats.jsonl import numbered_objects
from unnegate.formats.plain import Splitter, cut, paragraphs
from unnegate.formats.source import Source
from unnegate.formats.streaming import with_pauses
from unnegate.formats.tables import choose, fold, listing, numbered_rows
from unnegate.records import Record


class Format(StrEnum):
    """How a file divides into records."""

    TEXT = "text"
    LINES = "lines"
    MARKDOWN = "markdown"
    JSONL = "jsonl"
    CSV = "csv"
    TSV = "tsv"


SUFFIXES = {
    **dict.fromkeys((".txt", ".text"), Format.TEXT),
    **dict.fromkeys((".md", ".markdown", ".mdx", ".qmd", ".rmd"), Format.MARKDOWN),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), Format.JSONL),
    ".csv": Format.CSV,
    **dict.fromkeys((".tsv", ".tab"), Format.TSV),
}
_COLUMNS = ("text", "sentence")
#: Seconds of silence after which a pipe's paragraph is taken as finished.
_PAUSE = 1.0
_OBJECT = re.compile(r'\s*\{\s*"(?:[^"\\]|\\.)*"\s*:')


def read(
    source: Source, split: Splitter, format: Format | None = None, column: str | None = None
) -> Iterator[Record]:
    """Yield a file's records. Its extension gives the format, or else its first line does."""
    format = format or SUFFIXES.get(source.suffix)
    wanted = [column] if column else _COLUMNS
    pieces = source.pieces()
    if format is None:
        head = _through_first_text(pieces)
        pieces = chain(head, pieces)
        if head and _OBJECT.match(head[-1].removeprefix("\ufeff")):
            format = Format.JSONL
    if format == Format.JSONL:
        source.ragged = True
        for number, fields in numbered_objects(source, pieces):
            yield _record(source, number, fields, wanted)
    elif format in (Format.CSV, Format.TSV):
        for number, fields in numbered_rows(source, wanted):
            yield _record(source, number, fields, wanted)
    elif column:
        raise InputError(
            f"--column needs a table, but {source.name} is read as text: add --format csv"
        )
    elif format == Format.MARKDOWN:
        from unnegate.formats.markdown import passages

        for passage in passages(source.read()):
            yield from map(Record, filter(None, cut(passage.plain(without=STRUCK), split)))
    else:
        lines = (piece.removeprefix("\ufeff") for piece in pieces)
        timed = with_pauses(lines, _PAUSE) if source.live else lines
        yield from map(Record, paragraphs(timed, split, by_line=format == Format.LINES))


def _through_first_text(pieces: Iterator[str]) -> list[str]:
    head = []
    for piece in pieces:
        head.append(piece)
        if piece.removeprefix("\ufeff").strip():
            break
    return head


def _record(source: Source, line: int, fields: dict[str, Any], wanted: Sequence[str]) -> Record:
    name = choose(list(fields), wanted)
    if name is None:
        raise source.error(
            line,
            f"no field '{wanted[0]}': choose one with --column (found: {listing(list(fields))})",
        )
    try:
        return record_of(fields, name)
    except InputError as error:
        raise source.error(line, str(error)) from None


def record_of(fields: dict[str, Any], name: str = "text") -> Record:
    """Return the record of a row whose text is under ``name``. Every field is carried over."""
    others = [key for key in fields if isinstance(key, str) and key != name]
    sides = {
        key: side
        for side in ("before", "after")
        if side != name and (key := choose(others, [side]))
    }
    fields = {sides.get(key, key): value for key, value in fields.items()}
    text = fields.get(name)
    before, after = (fields.get(side) if side != name else None for side in ("before", "after"))
    if not isinstance(text, str):
        raise InputError(f"'{name}' must be a string")
    if not all(isinstance(each, str | None) for each in (before, after)):
        raise InputError("'before' and 'after' hold the neighbouring text, and must be strings")
    extra = {}
    for key, value in fields.items():
        if key == name and fold(key) == "text":
            key = "text"
        elif key == "negations" and isinstance(value, list):
            continue  # An earlier run's results give way to the new ones.
        elif key in ("text", "negations"):
            while key in fields:
                key = f"input_{key}"
        extra[key] = value
    return Record(text, before=before or "", after=after or "", extra=extra)
