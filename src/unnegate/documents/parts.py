"""What a format finds in a document. Every offset is in characters of the source."""

import io
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from unnegate.records import Span

CODE, LINK, STRUCK, QUOTATION = "code or an address", "a link", "struck-out text", "a quotation"
HEADING, BREAK = "a heading, which links may point to", "a forced line break"
KEY = "a message's key, which the program looks up"
TRANSLATED = "the key of a translation"
MAYBE_CODE = "a block that may be code"
_MAY_NEGATE = re.compile(r"\s|(?<![a-z])(?:cannot|no|never|neither|without)|n't", re.IGNORECASE)


class Run(NamedTuple):
    """A stretch of the source, and the text that a reader sees for it.

    The text is either the source itself, on one line, or stands for it as a whole, as ``&`` does
    for ``&amp;``. A line break that may move to any space of the sentence reads as ``\\n``.
    """

    start: int
    end: int
    text: str
    lock: str | None = None
    """Why it must stay as it is."""


@dataclass(frozen=True, slots=True)
class Passage:
    """A paragraph, list item, heading, table cell or message. Markup lies between its runs."""

    runs: Sequence[Run]
    lock: str | None = None
    """Why all of it must stay as it is."""
    cell: bool = False
    runs_on: bool = False
    """A list, code block or formula comes next, and may finish its last sentence."""
    alone: bool = False
    """It has nothing to do with the passages around it."""

    @property
    def start(self) -> int:
        """Where its first run starts."""
        return self.runs[0].start

    def plain(self, without: str) -> str:
        """Return the text less the runs whose lock is ``without``.

        Code that could be taken for a negation reads as a name, ``X1``.
        """
        text = "".join("\0" if run.lock == without else _shown(run) for run in self.runs)
        return re.sub(r"(?<!\S)\0[\0\s]*|\0", "", text).strip()


class Skipped(NamedTuple):
    """A block that may be prose, but is not read."""

    start: int
    end: int
    reason: str


class Comment(NamedTuple):
    """A comment in the format's own syntax, marks included."""

    start: int
    end: int


Part = Passage | Skipped | Comment


class Malformed(Exception):
    """A document breaks its format's rules, so that no part of it can be trusted."""

    def __init__(self, line: int, fault: str) -> None:
        super().__init__(fault)
        self.line = line


class Lines:
    """A text's lines, as an editor numbers them."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.starts = [0, *accumulate(map(len, io.StringIO(text, newline="")))]
        """Where each line starts, and then the end of the text."""

    def locate(self, offset: int) -> tuple[int, int]:
        """Return the line and column of an offset, both from 1. A byte-order mark has no width."""
        line = bisect_right(self.starts, offset, hi=max(len(self.starts) - 1, 1))
        return line, offset - self.starts[line - 1] + 1 - (line == 1 and self.text[:1] == "\ufeff")

    def span(self, first: int, last: int) -> Span:
        """Return the offsets of the lines ``[first, last)``, which count from 0."""
        start, end = (self.starts[max(0, min(n, len(self.starts) - 1))] for n in (first, last))
        return start, end


class Spans:
    """Stretches of a text, which may overlap."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self.edges: list[int] = []
        for start, end in sorted(spans):
            if self.edges and start <= self.edges[-1]:
                self.edges[-1] = max(self.edges[-1], end)
            else:
                self.edges += start, end

    def __contains__(self, offset: int) -> bool:
        return bisect_right(self.edges, offset) % 2 == 1


def trimmed(runs: Iterable[Run]) -> list[Run]:
    """Return runs less the space at both ends, and with neighbouring code as one run."""
    kept: list[Run] = []
    for run in runs:
        if kept and run.lock == kept[-1].lock == CODE and run.start == kept[-1].end:
            kept[-1] = kept[-1]._replace(end=run.end, text=(kept[-1].text + run.text)[:2000])
        elif run.text.strip() or (kept and run.text):
            kept.append(run)
    while kept and kept[-1].text.isspace():
        kept.pop()
    return kept


def locked(runs: Iterable[Run], lock: str | None) -> Iterator[Run]:
    """Yield the runs with a lock on those that have none. A stroke overrules any other lock."""
    for run in runs:
        yield run._replace(lock=lock) if lock and (lock == STRUCK or not run.lock) else run


def _shown(run: Run) -> str:
    return "X1" if run.lock == CODE and _MAY_NEGATE.search(run.text) else run.text
