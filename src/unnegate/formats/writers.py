"""Records as JSON, or as a table with one row for each."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Any, TextIO

from unnegate.errors import InputError
from unnegate.formats.source import suffix_of
from unnegate.records import Interpretation, Negation, Record, Span

#: Opens a table's file. Without it, Excel reads UTF-8 as a legacy encoding.
EXCEL_MARK = "\ufeff"
_FORMULA = re.compile(r"[\t\r]|\s*[=+@-]")
_NUMBER = re.compile(r"\s*[+-][\d.,\s]*(?:[eE][+-]?\d+|%)?")
# JSON lets these stand in a string, but a terminal obeys some and editors end a line at others.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029]")


def json_line(record: Record) -> str:
    """Return a record as one line of JSON Lines."""
    return object_line(record.to_dict())


def object_line(row: Mapping[str, Any]) -> str:
    """Return any object as one line of JSON Lines."""
    line = json.dumps(row, ensure_ascii=False)
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", line) + "\n"


@contextmanager
def object_writer(
    stream: TextIO, path: Path | None = None
) -> Iterator[Callable[[Mapping[str, Any]], object]]:
    """Give a function that writes one object a line, inside an array if ``path`` is a .json."""
    if not path or suffix_of(path) != ".json":
        yield lambda row: stream.write(object_line(row))
        return
    begun = False

    def write(row: Mapping[str, Any]) -> None:
        nonlocal begun
        stream.write((",\n" if begun else "[\n") + object_line(row).removesuffix("\n"))
        begun = True

    try:
        yield write
    except BaseException:
        stream.write("\n]\n" * begun)  # The finished part is JSON too.
        raise
    stream.write("\n]\n" if begun else "[]\n")


def write_rows(rows: Iterable[Mapping[str, Any]], stream: TextIO, path: Path | None = None) -> int:
    """Write objects as ``object_writer`` does, and return how many."""
    count = 0
    with object_writer(stream, path) as write:
        for row in rows:
            write(row)
            count += 1
    return count


def spreadsheet_text(cell: str) -> str:
    """Return a cell that a spreadsheet shows as it is, and never runs as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def quote(text: str, spans: tuple[Span, ...], between: str = " … ") -> str:
    """Return the words of a cue or scope on one line."""
    return " ".join(between.join(text[start:end] for start, end in spans).split())


def _best(negation: Negation, read: Callable[[Interpretation], Any]) -> Any:
    return read(negation.interpretations[0]) if negation.interpretations else ""


_Columns = dict[str, Callable[[str, Negation], Any]]
_ANALYSIS: _Columns = {
    "cue": lambda text, negation: quote(text, negation.cue),
    "type": lambda _, negation: negation.type,
    "scope": lambda text, negation: quote(text, negation.scope),
    "counterpart": lambda _, negation: negation.counterpart or "",
    "abstained": lambda _, negation: negation.abstained or "",
    "denied": lambda text, negation: quote(text, negation.denied, "; "),
    "form": lambda _, negation: negation.form,
}
_INTERPRETATION: _Columns = {
    "cue": _ANALYSIS["cue"],
    "interpretation": lambda _, negation: _best(negation, lambda best: best.text),
    "relation": lambda _, negation: _best(negation, lambda best: best.relation),
    "confidence": lambda _, negation: _best(negation, lambda best: best.confidence),
    "abstained": _ANALYSIS["abstained"],
}


class TableWriter:
    """Writes each record's own fields, then result cells with a line for each negation.

    The header names every field, so rows are held back until ``release``.
    """

    def __init__(self, stream: TextIO, separator: str, interpreted: bool, mark: str = "") -> None:
        self._stream, self._mark = stream, mark
        self._rows = csv.writer(stream, delimiter=separator, lineterminator="\r\n")
        self._columns = _INTERPRETATION if interpreted else _ANALYSIS
        self._names: dict[str, None] = {}
        self._held = SpooledTemporaryFile(2**23)  # noqa: SIM115

    def write(self, record: Record) -> None:
        """Add one row."""
        fields = dict(record.extra) or {"text": record.text}
        results = [
            "\n".join(" ".join(str(read(record.text, each)).split()) for each in record.negations)
            for read in self._columns.values()
        ]
        cells = [len(record.negations), *(cell if cell.strip() else "" for cell in results)]
        if not self._held.closed:
            self._names |= dict.fromkeys(fields)
            self._held.write(json.dumps([fields, cells]).encode() + b"\n")
        elif new := fields.keys() - self._names.keys():
            raise InputError(
                f"the field {min(new)!r} came after the table's header was written: "
                "write to a file with -o, or use --json"
            )
        else:
            self._write([*map(fields.get, self._names), *cells])

    def finish(self, header: Sequence[str] = ()) -> None:
        """End a complete table, which has its header even if it has no row."""
        if self._names:
            self.release(header)
        else:
            self._begin(header or ["text"])

    def release(self, header: Sequence[str] = ()) -> None:
        """Write the header and the rows so far, if there are any, and later rows as they come.

        ``header`` is that of the one table that the records came from, to be written as it was.
        """
        if self._held.closed or not self._names:
            return
        names = self._names
        with self._held:
            self._begin(header if len(header) == len(names) else list(names))
            self._held.seek(0)
            for fields, cells in map(json.loads, self._held):
                self._write([*map(fields.get, names), *cells])
        self._stream.flush()

    def _begin(self, own: Sequence[str]) -> None:
        self._stream.write(self._mark)
        self._write([*own, *(_free(name, own) for name in ("negations", *self._columns))])

    def _write(self, values: list[Any]) -> None:
        self._rows.writerow(spreadsheet_text(_cell(value)) for value in values)


def _cell(value: Any) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _free(name: str, taken: Sequence[str]) -> str:
    while name in taken:
        name = f"unnegate_{name}"
    return name
