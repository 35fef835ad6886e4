"""Counterpart accuracy, to the byte, on files of ``{"text", "accept": [...]}`` lines.

A row is right if a negation's counterpart, put in its sentence's place, gives an accepted text.
An empty ``accept`` is right if no negation is found.

    python benchmarks/counterparts.py tests/negation/cases.jsonl [MORE.jsonl ...] [--misses]
"""

import argparse
import json
from pathlib import Path

from unnegate.models.parser import load_parser
from unnegate.negation.analyzer import Analyzer
from unnegate.records import Record


def answers(record: Record) -> list[str]:
    """Return the whole text with each negation undone in turn."""
    return [
        record.text[: each.sentence[0]] + each.counterpart + record.text[each.sentence[1] :]
        for each in record.negations
    ]


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    options.add_argument("files", nargs="+", type=Path)
    options.add_argument("--parser", help="a spaCy package or folder")
    options.add_argument("--misses", action="store_true", help="print each wrong row")
    arguments = options.parse_args()
    analyzer = Analyzer(load_parser(arguments.parser))
    for path in arguments.files:
        lines = path.read_text(encoding="utf-8").splitlines()
        rows = [json.loads(line) for line in lines if line.strip()]
        right = 0
        for row, record in zip(rows, analyzer.pipe(Record(r["text"]) for r in rows), strict=True):
            found = answers(record)
            if set(found) & set(row["accept"]) or not (found or row["accept"]):
                right += 1
            elif arguments.misses:
                print(f"  text   {row['text']}\n  got    {found}\n  accept {row['accept']}\n")
        print(f"{path.name}: {right} of {len(rows)} right ({right / len(rows):.2%})")


if __name__ == "__main__":
    main()
