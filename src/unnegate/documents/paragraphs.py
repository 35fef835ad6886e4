"""From a paragraph of masked text to its passages, for Markdown and plain text alike."""

import re
from collections.abc import Iterator
from dataclasses import replace

from unnegate.documents import inline
from unnegate.documents.embedded import BLOCK, EDGE, Embedded
from unnegate.documents.listings import looks_like_code, reads_as_sentences, words_of
from unnegate.documents.parts import (
    HEADING,
    MAYBE_CODE,
    STRUCK,
    Part,
    Passage,
    Run,
    Skipped,
    Spans,
    locked,
    trimmed,
)

_PIECE = re.compile(rf"[^{EDGE}{BLOCK}\s][^{EDGE}{BLOCK}]*+")
_CODE_FOLLOWS = re.compile(rf"[\s>]*+{BLOCK}")
_CELL = re.compile(r"<t[dh]\b[^<>]*+>\s*+\Z", re.IGNORECASE)


class Paragraphs:
    """Reads the paragraphs of one text, in one inline syntax."""

    def __init__(self, embedded: Embedded, syntax: re.Pattern[str]) -> None:
        self.embedded, self.syntax, self.masked = embedded, syntax, embedded.masked()
        self.in_element = Spans(each[:2] for each in embedded.containers)
        reasons = sorted({lock for *_, lock in embedded.locks}, key=lambda r: (r != STRUCK, r))
        self._locks = {
            reason: Spans(each[:2] for each in embedded.locks if each[2] == reason)
            for reason in reasons
        }

    def asides(self) -> Iterator[Part]:
        """Yield the comments, the skipped blocks and the titles of boxes."""
        yield from self.embedded.notes
        for start, end in self.embedded.titles:
            if runs := trimmed(inline.runs(self.syntax, self.embedded.text, start, end)):
                yield Passage(runs, HEADING, alone=True)

    def read(self, start: int, end: int, like: Passage, indented: bool = False) -> Iterator[Part]:
        """Yield a paragraph's passages, with the traits of ``like``.

        An ``indented`` one is prose only if it reads as sentences.
        """
        source = self.embedded.text
        for piece in _PIECE.finditer(self.masked, start, end):
            first, last = piece.start(), piece.start() + len(piece[0].rstrip())
            found = inline.runs(self.syntax, source, first, last, self.masked)
            if not (runs := trimmed(map(self._lock, found) if self._locks else found)):
                continue
            text = words_of(runs)
            if looks_like_code(text) or (indented and not reads_as_sentences(text)):
                yield Skipped(first, last, MAYBE_CODE)
                continue
            cell = like.cell or bool(_CELL.search(source, max(first - 80, 0), first))
            runs_on = like.runs_on or bool(_CODE_FOLLOWS.match(self.masked, last))
            yield replace(like, runs=runs, cell=cell, runs_on=runs_on)

    def _lock(self, run: Run) -> Run:
        reason = next((reason for reason, spans in self._locks.items() if run.start in spans), None)
        return next(locked([run], reason))
