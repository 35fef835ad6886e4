"""Reading the labelled files that the generator trains on, split by split."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from unnegate.corpus.splits import SPLITS, Split, identity, split_of
from unnegate.corpus.store import read_corpus
from unnegate.errors import InputError
from unnegate.formats.jsonl import numbered_objects
from unnegate.formats.source import Source
from unnegate.records import RELATIONS
from unnegate.training.examples import Row


def read_splits(paths: Iterable[Path]) -> dict[Split, list[Row]]:
    """Read corpora or files of plain labels. A sentence held out anywhere is never trained on."""
    splits: dict[Split, list[Row]] = {split: [] for split in SPLITS}
    for path in paths:
        for split, row in _rows(path):
            splits[split].append(row)
    held_out = {identity(row["text"]) for row in splits["dev"] + splits["test"]}
    splits["train"] = [row for row in splits["train"] if identity(row["text"]) not in held_out]
    return splits


def _rows(path: Path) -> Iterator[tuple[Split, Row]]:
    source = Source(path)
    rows = list(numbered_objects(source))
    if not rows:
        raise InputError(f"{path} is empty")
    if "negations" in rows[0][1]:
        if source.live:
            raise InputError(f"{source.name} is a pipe: save this corpus to a file first")
        records = (record.to_dict() for record in read_corpus(path))
        yield from ((split_of(record), record) for record in records)
        return
    for number, row in rows:
        try:
            _check_plain_row(row)
            yield split_of(row), row
        except InputError as error:
            raise source.error(number, str(error)) from error


def _check_plain_row(row: Row) -> None:
    labels = row.get("interpretations")
    if not (
        isinstance(row.get("text"), str)
        and all(isinstance(row.get(side) or "", str) for side in ("before", "after"))
        and isinstance(labels, list)
        and all(isinstance(label, dict) and isinstance(label.get("text"), str) for label in labels)
    ):
        raise InputError('expected {"text": ..., "interpretations": [{"text": ...}, ...]}')
    for label in labels:
        if label.get("relation", "entailed") not in RELATIONS:
            raise InputError(f"'relation' must be one of {', '.join(RELATIONS)}")
        for scale in ("correctness", "grammaticality"):
            if label.get(scale) not in (None, 1, 2, 3, 4):
                raise InputError(f"{scale!r} must be a number from 1 to 4")
