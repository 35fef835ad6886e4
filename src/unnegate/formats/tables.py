"""Reading CSV and TSV as spreadsheets and scripts save them."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from unnegate.errors import InputError
from unnegate.formats.source import MAX_ROW, Source

#: The header may stand this far down, below a title and notes.
HEADER_LINES = 30
_SEPARATORS = ",;\t|"
_NAME = re.compile(r"(?:[^\W\d][^\s!?]*(?: [^\s!?]+){0,3}(?<![.:]))?")
#: A quoted cell: the spaces before it, and its closing quote if it has one.
_QUOTED = re.compile(rf'(?<![^{_SEPARATORS}])( *+)"(?:[^"]|"")*+("?)')


class _Header(NamedTuple):
    line: int
    separator: str
    cells: list[str]
    padded: bool
    """A space follows each separator, as in a table typed by hand."""


def numbered_rows(
    source: Source,
    wanted: Sequence[str],
    pieces: Iterator[str] | None = None,
    tabbed: bool = False,
    advice: str = "choose one with --column, or add a header row",
) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield each row with the number of its line, from ``pieces`` if reading has begun.

    The header is the row that names a ``wanted`` column, and the separator is the one that
    splits it, so that commas in the text have no say. A ``tabbed`` table is called TSV.
    """
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW))
    lines, head = source.lines(pieces), list[str]()
    header, row = None, ""
    for line in islice(lines, HEADER_LINES):
        head.append(line)
        row += line
        # A heading that is wrapped in its cell runs over several lines.
        if all(closed for _, closed in _QUOTED.findall(row)):
            if header := _read_header(len(head), row, wanted):
                break
            row = ""
    if header and _is_lone(header):
        head += islice(lines, 2 * HEADER_LINES)
        header = _below_title(header, head, wanted) or header
    if header is None:
        if "".join(head).strip():
            raise _no_header(source, head, wanted, advice)
        return
    rows = _rows(source, chain(head[header.line :], lines), header, tabbed)
    # A separator that only ends each line makes no column.
    sample = [] if header.cells[-1] else list(islice(rows, HEADER_LINES))
    width = max(map(_width, [header.cells, *(cells for _, cells in sample)]))
    source.header = header.cells[:width]
    source.ragged = width < len(header.cells)
    names = _unique(source.header)
    if sum(fold(cell) == fold(choose(names, wanted) or "") for cell in header.cells) > 1:
        raise source.error(header.line, f"two columns are named '{choose(names, wanted)}'")
    # A table copied from a chat or a README brings its code fence along.
    fenced = any(line.startswith("```") for line in head[: header.line])
    blank: list[int] = []
    for number, cells in chain(sample, rows):
        if len(names) < _width(cells) and len(cells) <= len(header.cells):
            source.header = header.cells[: _width(cells)]  # a note in a column with no heading
            names = _unique(source.header)
        if _width(cells) > len(names):
            raise source.error(
                number,
                f"{len(cells)} cells under a header of {len(names)}; "
                f"a cell that holds {header.separator!r} needs quotes round it",
            )
        # In a single column, a blank line is an empty cell, unless it only ends the file.
        if len(names) == 1 and not cells:
            blank.append(number)
        elif (_width(cells) or len(cells) > 1 or len(names) == 1) and not (
            fenced and cells == ["```"]
        ):
            yield from ((each, {names[0]: ""}) for each in blank)
            blank.clear()
            yield number, dict(zip(names, cells + [""] * len(names), strict=False))


def may_be_header(line: str, wanted: Sequence[str]) -> bool:
    """Tell whether a line holds only the names of columns, where it might also be prose."""
    separator, cells = _splits(line)[0]
    if not all(map(_NAME.fullmatch, cells)):
        return False
    if f"{separator} " in line:  # "Call, text, or email" has a space within a cell.
        return bool(choose(cells, wanted)) and not any(" " in cell for cell in cells)
    return sum(map(bool, cells)) > 1 or any(name in cells for name in wanted)


def is_table(header: str, row: str, wanted: Sequence[str]) -> bool:
    """Tell whether the line below a possible header bears it out."""
    separator, cells = _splits(header)[0]
    if len(cells) == 1 or choose(cells, wanted):
        return len(cells) > 1 or bool(row.strip())
    return row.count(separator) >= len(cells) - 1


def choose(names: Sequence[str], wanted: Sequence[str]) -> str | None:
    """Return the name that matches a wanted one, exactly or else in any letter case."""
    for name in wanted:
        if name in names:
            return name
        for each in names:
            if fold(each) == fold(name):
                return each
    return None


def fold(name: str) -> str:
    """Return a column's name without the differences of case and spacing."""
    return " ".join(name.replace("_", " ").replace("-", " ").casefold().split())


def _rows(
    source: Source, lines: Iterator[str], header: _Header, tabbed: bool
) -> Iterator[tuple[int, list[str]]]:
    taken: list[str] = []

    def taking() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    reader = csv.reader(
        taking(), delimiter=header.separator, skipinitialspace=header.padded, strict=True
    )
    lone = len(header.cells) == 1
    while True:
        number = header.line + reader.line_num + 1
        taken.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            # Scripts write tabs and single columns with no quoting: "Stop," he said.
            if len(taken) > 1 or not (lone or header.separator == "\t"):
                raise source.error(
                    number, "a quoted cell is left open, or holds a quote that is not doubled"
                ) from None
            line = taken[0].rstrip("\r\n")
            cells = [line] if lone else line.split("\t")
        if lone and len(cells) > 1:
            cells = ["".join(taken).rstrip("\r\n")]
        tabs = len(header.cells) - 1
        if header.separator == "\t" or (lone and tabbed):
            # Quotes are often just text in TSV, so two of them may enclose whole cells or rows.
            if len(taken) > 1 and sum(line.count("\t") >= tabs for line in taken) > 1:
                raise source.error(
                    number,
                    f"the quote here may open a cell that ends on line {number + len(taken) - 1}, "
                    "or be part of the text: save the table as CSV, with such cells in quotes",
                )
            if len(taken) == 1 and len(cells) <= tabs == taken[0].count("\t"):
                cells = taken[0].rstrip("\r\n").split("\t") if cells else []
        yield number, cells


def _read_header(number: int, line: str, wanted: Sequence[str]) -> _Header | None:
    unquoted = _QUOTED.sub(r"\1_", line)
    for separator, cells in _splits(line):
        padded = f"{separator} " in unquoted
        # "Do not call, text, or email me." is a sentence, whatever its second cell.
        if choose(cells, wanted) and not (padded and cells[-1].endswith((".", "!"))):
            return _Header(number, separator, cells, padded)
    return None


def _is_lone(header: _Header) -> bool:
    return sum(map(bool, header.cells)) == 1


def _below_title(title: _Header, head: list[str], wanted: Sequence[str]) -> _Header | None:
    """Return the true header, if a lone cell is a title: "Reviews" above the column of that name.

    Most rows below a header have its number of cells. One that is spaced like prose must also
    be the first line after the title.
    """
    first = True
    for number, line in enumerate(head[title.line : HEADER_LINES], title.line + 1):
        found = _read_header(number, line, wanted)
        if found and not _is_lone(found) and (first or not found.padded):
            rows = csv.reader(head[number:], delimiter=found.separator, skipinitialspace=True)
            fits = [len(row) == len(found.cells) for row in rows if _width(row)]
            if 2 * sum(fits) > len(fits):
                return found
        first = first and not line.strip(_SEPARATORS + " \r\n")
    return None


def _splits(line: str) -> list[tuple[str, list[str]]]:
    """Return a line's cells under each separator, the most cells first."""
    line = line[:100_000].rstrip("\r\n")
    readers = {
        each: csv.reader(io.StringIO(line, newline=""), delimiter=each, skipinitialspace=True)
        for each in _SEPARATORS
    }
    splits = [(each, [cell.strip() for cell in next(rows, [])]) for each, rows in readers.items()]
    return sorted(splits, key=lambda split: -len(split[1]))


def _width(cells: list[str]) -> int:
    return max((number for number, cell in enumerate(cells, 1) if cell.strip()), default=0)


def _unique(cells: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        name = cell or f"column_{number}"
        while name in names:
            name += f"_{number}"
        names[name] = None
    return list(names)


def _no_header(source: Source, head: list[str], wanted: Sequence[str], advice: str) -> InputError:
    rows = [[cell for cell in _splits(line)[0][1] if cell] for line in head]
    cells = next((row for row in rows if len(row) > 1), None) or next(filter(None, rows), [])
    return InputError(
        f"{source.name} has no column named '{wanted[0]}': {advice} (found: {listing(cells)})"
    )


def listing(names: Sequence[str]) -> str:
    """Return names for a one-line message."""
    return ", ".join(repr(name[:40]) for name in names[:12]) or "nothing"
