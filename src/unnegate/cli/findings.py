"""An edit, or a negation that needs a person, as people, programs and GitHub read it."""

import json
import re
import unicodedata

from typer import style

from unnegate.cli.display import printable
from unnegate.cli.streams import harmless
from unnegate.rewriting import Change, Left

Finding = Change | Left
#: How much of a long line is shown on each side of a finding.
_MARGIN = 100


def headline(name: str, finding: Finding) -> str:
    """Return the place and the message, on one line."""
    return printable(f"{name}:{finding.line}:{finding.column}: {_message(finding)}") + "\n"


def in_context(name: str, original: str, finding: Finding, colour: bool) -> str:
    """Return the headline, the lines that hold the finding, and marks below its words."""
    before = re.split("[\r\n\ufeff]", original[max(finding.start - _MARGIN, 0) : finding.start])[-1]
    after = re.split("[\r\n]", original[finding.end : finding.end + _MARGIN])[0]
    before, after = "…" * (len(before) == _MARGIN) + before, after + "…" * (len(after) == _MARGIN)
    pieces = re.split(r"\r\n?|\n", original[finding.start : finding.end])
    rows, width = [], len(str(finding.end_line)) + 2
    for index, piece in enumerate(pieces):
        left = ("" if index else before) + piece[: len(piece) - len(piece.lstrip(" \t>"))]
        words, right = piece.lstrip(" \t>"), after if index == len(pieces) - 1 else ""
        left, words, right = (harmless(each).replace("\t", " ") for each in (left, words, right))
        marks = "^" * _width(words)
        rows += [
            f"{finding.line + index:>{width}} | {left}{words}{right}".rstrip(),
            f"{'':>{width}} | {' ' * _width(left)}{style(marks, fg='red') if colour else marks}",
        ]
    head = headline(name, finding).rstrip("\n")
    return "\n".join([style(head, bold=True) if colour else head, *rows]) + "\n"


def as_json(name: str, original: str, finding: Finding) -> str:
    """Return a line of JSON. A negation with no edit has ``new: null`` and a ``reason``."""
    place = ("line", "column", "end_line", "end_column")
    fields = {"file": name, **{key: getattr(finding, key) for key in place}}
    fields["old"] = original[finding.start : finding.end]
    if isinstance(finding, Change):
        fields |= {"new": finding.new, "confidence": finding.confidence}
    else:
        fields |= {"new": None, "confidence": None, "reason": finding.reason}
    return json.dumps(fields) + "\n"


def as_annotation(name: str, finding: Finding) -> str:
    """Return a workflow command of GitHub Actions, whose columns are inclusive and of one line."""
    place = f"line={finding.line},endLine={finding.end_line}"
    if finding.line == finding.end_line:
        place += f",col={finding.column},endColumn={finding.end_column - 1}"
    level = "warning" if isinstance(finding, Change) else "notice"
    file, message = _escape(name, "%\r\n:,"), _escape(printable(_message(finding)), "%")
    return f"::{level} file={harmless(file)},{place},title=unnegate::{message}\n"


def _message(finding: Finding) -> str:
    if isinstance(finding, Change):
        return f"{finding.old} → {finding.new}"
    return f"{finding.cue} → ? ({finding.reason})"


def _escape(text: str, special: str) -> str:
    return "".join(f"%{ord(char):02X}" if char in special else char for char in text)


def _width(text: str) -> int:
    wide = sum(unicodedata.east_asian_width(char) in "WF" for char in text)
    return len(text) + wide - sum(bool(unicodedata.combining(char)) for char in text)
