"""A corpus as a table, and as parallel source and target files."""

import csv
from collections.abc import Iterable
from pathlib import Path
from typing import TextIO

from unnegate.corpus.scheme import SCALES, references
from unnegate.corpus.splits import split_of
from unnegate.formats.output import together, writing
from unnegate.formats.writers import quote, spreadsheet_text
from unnegate.records import Record

_RECORD = ("id", "title", "genre", "labels")
_INTERPRETATION = ("origin", "category", "subcategory", *SCALES, "assisted", "system")
COLUMNS = (
    *_RECORD,
    *("split", "before", "sentence", "after", "cue", "type", "interpretation", "relation", "dep"),
    *_INTERPRETATION,
)


def write_table(records: Iterable[Record], stream: TextIO) -> int:
    """Write CSV with a row for each interpretation, or for a negation with none. Count them."""
    table, count = csv.DictWriter(stream, COLUMNS), 0
    table.writeheader()
    for record in records:
        for negation in record.negations:
            shared = {name: record.extra.get(name) for name in _RECORD} | {
                "split": split_of({**record.extra, "text": record.text}),
                "before": record.before,
                "sentence": record.text[slice(*negation.sentence)],
                "after": record.after,
                "cue": quote(record.text, negation.cue),
                "type": negation.type,
            }
            rows = [
                {name: each.extra.get(name) for name in _INTERPRETATION}
                | {
                    "interpretation": each.text,
                    "relation": each.relation,
                    "dep": None if each.slot is None else negation.slots[each.slot].dep,
                }
                for each in negation.interpretations
            ]
            for row in rows or [{}]:
                cells = (shared | row).items()
                table.writerow({k: spreadsheet_text(str(v)) for k, v in cells if v is not None})
                count += 1
    return count


def parallel_paths(prefix: Path) -> tuple[Path, Path]:
    """Return the names of the source and the target file."""
    return Path(f"{prefix}.src"), Path(f"{prefix}.tgt")


def write_parallel(records: Iterable[Record], prefix: Path) -> int:
    """Write each correct interpretation and its sentence on lines of the same number."""
    count = 0
    source_path, target_path = parallel_paths(prefix)
    with together(), writing(source_path) as source, writing(target_path) as target:
        for record in records:
            for negation in record.negations:
                for each in references(negation):
                    source.write(quote(record.text, (negation.sentence,)) + "\n")
                    target.write(" ".join(each.text.split()) + "\n")
                    count += 1
    return count
