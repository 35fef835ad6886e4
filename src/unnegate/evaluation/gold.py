"""The rows that a system is scored on, and its outputs for them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from unicodedata import normalize

from unnegate.corpus.scheme import references
from unnegate.corpus.splits import Split, split_of
from unnegate.corpus.store import read_corpus
from unnegate.errors import InputError
from unnegate.formats.jsonl import numbered_objects
from unnegate.formats.readers import record_of
from unnegate.formats.source import Source
from unnegate.negation.words import CUE_WORD, cue_beyond
from unnegate.records import Negation, Record, Span

_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"')


@dataclass(frozen=True, slots=True)
class Item:
    """A negated text and its correct interpretations, each of which stands for the whole text."""

    text: str
    references: tuple[str, ...]
    before: str = ""
    after: str = ""
    cues: tuple[Span, ...] = ()
    """The negations that the references are about. With none given, any negation will do."""
    counterpart: str | None = None
    split: Split | None = None

    @classmethod
    def from_record(cls, record: Record) -> "Item":
        """Return the item for a record of a corpus."""
        labelled = [each for each in record.negations if references(each)] or record.negations
        return cls(
            record.text,
            tuple(in_place(record, n, each.text) for n in labelled for each in references(n)),
            record.before,
            record.after,
            cues=tuple(span for negation in labelled for span in negation.cue),
            counterpart=_undone(record, labelled[0]) if labelled else "",
            split=split_of({**record.extra, "text": record.text}),
        )

    @property
    def record(self) -> Record:
        """What a system is given: the text and its context, and no label."""
        return Record(self.text, before=self.before, after=self.after)

    def keeps_cue(self, output: str) -> bool:
        """Tell whether an output still holds the negation.

        Other negations and false cues may stay, as far as a reference keeps them too.
        """
        if len(CUE_WORD.findall(output)) >= max(len(CUE_WORD.findall(self.text)), 1):
            return True
        return bool(self.references) and all(cue_beyond(output, each) for each in self.references)

    def answered_by(self, output: str) -> bool:
        """Tell whether an output is an answer: neither empty nor still negated."""
        return bool(output.strip()) and not self.keeps_cue(output)

    def output_in(self, result: Record) -> str:
        """Return the first interpretation in the pipeline's result, or an empty string."""
        answered = (each for each in self._meant(result) if each.interpretations)
        return next((in_place(result, each, each.interpretations[0].text) for each in answered), "")

    def with_counterpart(self, result: Record) -> "Item":
        """Return this item with the counterpart from its analysis."""
        undone = (_undone(result, each) for each in self._meant(result.of_form("word")))
        return replace(self, counterpart=next(undone, ""))

    def _meant(self, result: Record) -> Iterable[Negation]:
        for negation in result.negations:
            overlaps = (a < end and start < b for a, b in negation.cue for start, end in self.cues)
            if not self.cues or any(overlaps):
                yield negation


def in_place(record: Record, negation: Negation, sentence: str) -> str:
    """Return a record's text with another sentence in place of the negated one."""
    start, end = negation.sentence
    return record.text[:start] + sentence + record.text[end:]


def _undone(record: Record, negation: Negation) -> str:
    return in_place(record, negation, negation.counterpart or "")


def one_line(text: str) -> str:
    """Return a text as outputs are compared: with even white space, and "é" as one character."""
    return " ".join(normalize("NFC", text).split())


def read_gold(path: str | Path, split: str | None = None) -> list[Item]:
    """Read a corpus, or rows of ``{"text", "references"}``, or one split of either."""
    source = Source(path)
    rows = list(numbered_objects(source))
    if rows and holds_records(source, rows[0][1], unless="references"):
        items = [Item.from_record(record) for record in read_corpus(path)]
    else:
        items = [_item(source, number, row) for number, row in rows]
    items = [item for item in items if split in (None, item.split)]
    if not any(item.references for item in items):
        part = f"the {split} split of {source.name}" if split else source.name
        raise InputError(f"{part} has no row with a reference to score against")
    return items


def holds_records(source: Source, first: dict[str, Any], unless: str) -> bool:
    """Tell from its first row whether a file is a corpus, which is then read a second time."""
    found = "negations" in first and unless not in first
    if found and (source.path is None or source.live):
        raise InputError(f"{source.name} is a pipe: save these records to a file first")
    return found


def read_outputs(path: str | Path, items: Sequence[Item]) -> list[str]:
    """Read one line for each item, or one record of ``unnegate interpret --json``."""
    source = Source(path)
    lines = list(source.lines())
    if _JSON.match("".join(lines[:3])):
        _, first = next(numbered_objects(source, lines))
        if not holds_records(source, first, unless="output"):
            raise InputError(
                f"{source.name} is JSON, but not from 'unnegate interpret --json': "
                "give one plain line for each row"
            )
        records = list(read_corpus(path))
        _check_length(source, len(records), "records", len(items))
        for number, (item, record) in enumerate(zip(items, records, strict=True), 1):
            if record.text != item.text:
                raise InputError(f"record {number} of {source.name} has another text than its row")
        return list(map(Item.output_in, items, records))
    while len(lines) > len(items) and not lines[-1].strip():
        lines.pop()
    _check_length(source, len(lines), "lines", len(items))
    return list(map(one_line, lines))


def _check_length(source: Source, found: int, unit: str, rows: int) -> None:
    if found != rows:
        raise InputError(
            f"{source.name} has {found:,} {unit} for {rows:,} gold rows: "
            "give one for each row, and an empty line for an abstention"
        )


def _item(source: Source, line: int, row: dict[str, Any]) -> Item:
    given = row.get("references")
    if not isinstance(given, list) or not all(isinstance(each, str) for each in given):
        raise source.error(
            line, 'expected a corpus record, or {"text": "...", "references": ["...", ...]}'
        )
    try:
        record, split = record_of(row), split_of(row)
    except InputError as error:
        raise source.error(line, str(error)) from None
    kept = tuple(each for each in given if each.strip())
    return Item(record.text, kept, record.before, record.after, split=split)
