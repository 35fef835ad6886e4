"""A file of any supported format as records."""

import json
import logging
import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import chain, islice
from typing import Any

from unnegate import documents
from unnegate.documents.parts import STRUCK, Lines, Passage, Skipped
from unnegate.documents.plain import Splitter, cut, paragraphs
from unnegate.errors import InputError
from unnegate.formats.jsonl import numbered_objects, through_first_text
from unnegate.formats.source import FOREIGN, Source
from unnegate.formats.streaming import with_pauses
from unnegate.formats.tables import choose, fold, is_table, listing, may_be_header, numbered_rows
from unnegate.records import Record


class Format(StrEnum):
    """How a file that is read as a stream divides into records. Any other is a document."""

    TEXT = "text"
    LINES = "lines"
    JSONL = "jsonl"
    CSV = "csv"
    TSV = "tsv"


log = logging.getLogger(__name__)
FORMATS = list(dict.fromkeys([*Format, *documents.FORMATS]))
SUFFIXES: dict[str, str] = {
    **documents.SUFFIXES,
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), Format.JSONL),
    ".csv": Format.CSV,
    **dict.fromkeys((".tsv", ".tab"), Format.TSV),
}
_COLUMNS = ("text", "sentence")
#: Seconds of silence after which a pipe's paragraph is taken as finished.
_PAUSE = 1.0
#: A file with no text in this many first rows is taken to have it under another name.
_TEXTLESS_ROWS = 10_000
#: Excel's line that names the separator, or the fence round a table copied from a chat.
_TABLE_HINT = re.compile(r"sep=.?|```[ct]sv")
_STRING = r'"(?:[^"\\]|\\.)*+"\s*+'
_OBJECT = rf"\{{\s*{_STRING}:"
_ARRAY = rf"\[\s*(?:{_OBJECT}|\{{\s*\Z|{_STRING},\s*(?:\"|null|\Z)|(?:{_STRING})?\]\s*\Z)"
_JSON = re.compile(rf"\s*(?:{_OBJECT}|{_ARRAY})")


def read(
    source: Source, split: Splitter, format: str | None = None, column: str | None = None
) -> Iterator[Record]:
    """Yield a file's records. Its extension gives the format, or else its first lines do."""
    if format not in (None, *FORMATS):
        raise InputError(f"unknown format {format!r}: choose from {', '.join(FORMATS)}")
    return _read(source, split, format, column)


def _read(
    source: Source, split: Splitter, format: str | None, column: str | None
) -> Iterator[Record]:
    if format is None and source.suffix in FOREIGN:
        raise InputError(f"{source.name} is {FOREIGN[source.suffix]}")
    wanted = [column] if column else _COLUMNS
    format = format or _named(source, wanted)
    pieces = source.pieces()
    if format is None:
        head = through_first_text(pieces)
        format = _guess(head, pieces, wanted) or (Format.CSV if column else None)
        pieces = chain(head, pieces)
    if format == Format.JSONL:
        source.ragged = True
        yield from _records(source, numbered_objects(source, pieces, bare=wanted[0]), wanted)
    elif format in (Format.CSV, Format.TSV):
        rows = numbered_rows(source, wanted, pieces, tabbed=format == Format.TSV)
        yield from _records(source, rows, wanted)
    elif column:
        raise InputError(
            f"--column needs a table, but {source.name} is read as text: add --format csv"
        )
    elif format in documents.FORMATS and format != Format.TEXT:
        yield from _passages(source, format, split)
    else:
        lines = (piece.removeprefix("\ufeff") for piece in pieces)
        timed = with_pauses(lines, _PAUSE) if source.live else lines
        yield from map(Record, paragraphs(timed, split, by_line=format == Format.LINES))


def _named(source: Source, wanted: Sequence[str]) -> str | None:
    """Return the format that a name shows. JSON that holds records is never a locale file."""
    format = documents.format_of(source.path) if source.path else None
    if format == "locale" and source.suffix == ".json":
        try:
            whole = None if source.live else json.loads(source.read().removeprefix("\ufeff"))
        except (ValueError, RecursionError):
            whole = None
        if not isinstance(whole, dict) or choose(list(whole), wanted):
            return Format.JSONL
    return format or SUFFIXES.get(source.suffix)


def _passages(source: Source, format: str, split: Splitter) -> Iterator[Record]:
    text = source.read()
    parts = documents.read(text, format, source.name)
    if skipped := [part for part in parts if isinstance(part, Skipped)]:
        line = Lines(text).locate(skipped[0].start)[0]
        more = f", and {len(skipped) - 1:,} more" if skipped[1:] else ""
        log.info("%s:%d: skipped %s%s", source.name, line, skipped[0].reason, more)
    for passage in (part for part in parts if isinstance(part, Passage)):
        yield from map(Record, filter(None, cut(passage.plain(without=STRUCK), split)))


def _guess(head: list[str], rest: Iterator[str], wanted: Sequence[str]) -> Format | None:
    """Tell JSON and tables from prose. Any further line that this takes is added to ``head``."""
    first = head[-1].removeprefix("\ufeff") if head else ""
    if _JSON.match(first):
        return Format.JSONL
    if _TABLE_HINT.fullmatch(first.strip()):
        return Format.CSV
    opens = first.strip() in ("[", "{")
    if not (opens or may_be_header(first, wanted)):
        return None
    head.append(second := next(rest, ""))
    if opens:
        return Format.JSONL if _JSON.match(first + second) else None
    return Format.CSV if is_table(first, second, wanted) else None


def _records(
    source: Source, rows: Iterator[tuple[int, dict[str, Any]]], wanted: Sequence[str]
) -> Iterator[Record]:
    """Yield each row's record. Some rows may lack the text, but if all do, its name is wrong."""
    head, name = [], None
    for row in islice(rows, _TEXTLESS_ROWS):
        head.append(row)
        if name := choose(list(row[1]), wanted):
            break
    if head and name is None:
        line, fields = head[0]
        raise source.error(
            line,
            f"no field '{wanted[0]}': choose one with --column (found: {listing(list(fields))})",
        )
    for line, fields in chain(head, rows):
        key = choose(list(fields), wanted) or name or ""
        value = fields.get(key)
        if not isinstance(value, str | list | dict):
            # pandas saves an empty cell as null or NaN, and the text "42" as a number.
            fields[key] = "" if value is None or value != value else json.dumps(value)
        try:
            yield record_of(fields, key)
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
    before, after = (each if each == each else None for each in (before, after))  # pandas' NaN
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
