"""Ratings of outputs, and the blind sheet that collects them."""

import csv
import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from statistics import median_low
from typing import Any, NamedTuple

from unnegate.corpus.context import context_of
from unnegate.corpus.scheme import CORRECT, SCALES, read_score
from unnegate.corpus.store import read_corpus
from unnegate.errors import InputError
from unnegate.evaluation.gold import Item, holds_records, in_place, one_line
from unnegate.formats.jsonl import numbered_objects
from unnegate.formats.output import writing
from unnegate.formats.source import Source, suffix_of
from unnegate.formats.tables import fold, numbered_rows
from unnegate.formats.writers import EXCEL_MARK, spreadsheet_text, write_rows
from unnegate.negation.sentences import split_sentences

_SCALES = ("correctness", "grammaticality")
_COLUMNS = ("id", "before", "text", "after", "output", *_SCALES)
_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_Row = Mapping[str, Any]


class Rating(NamedTuple):
    """A judgement of one output, on the paper's two scales from 1 to 4."""

    correctness: int
    grammaticality: int
    category: str | None = None

    @property
    def correct(self) -> bool:
        """Whether the output is probably or clearly true."""
        return self.correctness >= CORRECT

    @property
    def grammatical(self) -> bool:
        """Whether the output has no fault of grammar."""
        return self.grammaticality == len(SCALES["grammaticality"])


Ratings = Mapping[str, Rating]


def rating_id(text: str, output: str, before: str = "", after: str = "") -> str:
    """Name an output by its words and context, so that its rating holds for every system."""
    parts = "\n".join(map(one_line, (text, output, before, after)))
    key = parts.removesuffix("\n\n")  # with no context, the text and the output alone
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()[:12]


def rating_of(item: Item, output: str, ratings: Ratings) -> Rating | None:
    """Return the rating of an output, or else that of the one sentence which it changes."""
    if rating := ratings.get(rating_id(item.text, output, item.before, item.after)):
        return rating
    text, output = item.text, one_line(output)
    # The validation screen shows one sentence, with the rest of its paragraph as context.
    for start, end in split_sentences(text):
        head, tail = one_line(text[:start]), one_line(text[end:])
        if not output.startswith(head):
            break
        if output.endswith(tail):
            changed = output[len(head) : len(output) - len(tail)]
            name = rating_id(text[start:end], changed, *context_of(item.record, start, end))
            if name in ratings:
                return ratings[name]
    return None


def read_ratings(path: str | Path) -> dict[str, Rating]:
    """Read a filled sheet, a table with its columns, or a corpus of rated outputs.

    Rows left blank are skipped. Several ratings of one output give their median, the lower one
    where two are central.
    """
    found: dict[str, list[Rating]] = defaultdict(list)
    for name, rating in _ratings(Source(path)):
        found[name].append(rating)
    return {
        name: Rating(
            median_low(each.correctness for each in given),
            median_low(each.grammaticality for each in given),
            next(filter(None, (each.category for each in given)), None),
        )
        for name, given in found.items()
    }


def blind_sheet(
    items: Sequence[Item], systems: Iterable[Sequence[str]], ratings: Ratings
) -> list[dict[str, Any]]:
    """Return each unrated answer once, shuffled by its hash, with no trace of its system."""
    rows = {
        (name := rating_id(item.text, output, item.before, item.after)): {
            "id": name,
            "before": item.before,
            "text": item.text,
            "after": item.after,
            "output": one_line(output),
            **dict.fromkeys(_SCALES),
        }
        for outputs in systems
        for item, output in zip(items, outputs, strict=True)
        if item.answered_by(output) and not rating_of(item, output, ratings)
    }
    return [rows[name] for name in sorted(rows)]


def write_sheet(rows: Sequence[_Row], path: Path) -> None:
    """Write a sheet as CSV or TSV if it is so named, and else as JSON Lines."""
    with writing(path) as stream:
        if separator := _SEPARATORS.get(suffix_of(path)):
            stream.write(EXCEL_MARK)
            cells = ([spreadsheet_text(row[name] or "") for name in _COLUMNS] for row in rows)
            csv.writer(stream, delimiter=separator).writerows([_COLUMNS, *cells])
        else:
            write_rows(rows, stream, path)


def parse_rating(row: _Row) -> Rating:
    """Read the scales and the category of one row."""
    points = []
    for scale in _SCALES:
        if (point := read_score(scale, row.get(scale))) is None:
            raise InputError(f"'{scale}' needs a score, from 1 to {len(SCALES[scale])}")
        points.append(point)
    return Rating(points[0], points[1], fold(str(row.get("category") or "")) or None)


def _ratings(source: Source) -> Iterator[tuple[str, Rating]]:
    tabular = source.suffix in _SEPARATORS
    rows: list[tuple[int, dict[str, Any]]]
    if tabular:
        tabbed, advice = source.suffix == ".tsv", "give the sheet's header row"
        rows = list(numbered_rows(source, ["output"], tabbed=tabbed, advice=advice))
    else:
        rows = list(numbered_objects(source))
    if rows and holds_records(source, rows[0][1], unless="output"):
        yield from _from_corpus(source)
        return
    for number, fields in rows:
        row = {
            fold(name): _unguarded(value) if tabular else value for name, value in fields.items()
        }
        if not all(isinstance(row.get(name), str) for name in ("text", "output")) or not (
            row.keys() >= {*_SCALES}
        ):
            raise source.error(
                number, "a rating needs text, output, correctness and grammaticality"
            )
        context = (str(row.get(side) or "") for side in ("before", "after"))
        try:
            if any(read_score(scale, row[scale]) for scale in _SCALES):
                yield rating_id(row["text"], row["output"], *context), parse_rating(row)
        except InputError as error:
            raise source.error(number, str(error)) from None


def _unguarded(cell: str) -> str:
    """Take off the apostrophe that keeps "- Not so." from being run as a formula."""
    return cell[1:] if cell and spreadsheet_text(cell[1:]) == cell else cell


def _from_corpus(source: Source) -> Iterator[tuple[str, Rating]]:
    for record in read_corpus(source.path):
        for negation in record.negations:
            for each in negation.interpretations:
                if all(each.extra.get(scale) for scale in _SCALES):
                    output = in_place(record, negation, each.text)
                    name = rating_id(record.text, output, record.before, record.after)
                    yield name, parse_rating(each.extra)
