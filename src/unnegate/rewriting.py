"""Turning a document into affirmative prose, one faithful edit at a time."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, islice
from typing import TYPE_CHECKING, NamedTuple

from unnegate.formats.prose import Refusal, edit, source_of, text_of
from unnegate.formats.source import split_lines
from unnegate.formats.writers import quote
from unnegate.negation.words import CUE_WORD
from unnegate.records import Negation, Record, Span

if TYPE_CHECKING:
    from unnegate.formats.sentences import Sentence

Step = Callable[[Sequence[Record]], list[Record]]
Locate = Callable[[int], tuple[int, int]]
_BATCH = 48


@dataclass(frozen=True, slots=True)
class Change:
    """A negation that was rewritten. Its line and column in the original count from 1."""

    line: int
    column: int
    old: str
    """The words that were replaced."""
    new: str
    confidence: float | None


@dataclass(frozen=True, slots=True)
class Left:
    """A negation that stays, and why."""

    line: int
    column: int
    cue: str
    reason: str


class Outcome(NamedTuple):
    """What becomes of one sentence: ``source`` takes the place of ``span`` in the document."""

    span: Span
    source: str
    changes: tuple[Change, ...]
    left: tuple[Left, ...]


@dataclass(frozen=True)
class Rewrite:
    """A document in affirmative prose. ``str()`` gives its ``text``."""

    original: str
    outcomes: tuple[Outcome, ...] = field(repr=False)

    @cached_property
    def text(self) -> str:
        """The new document."""
        pieces, done = [], 0
        for outcome in self.outcomes:
            if outcome.changes:
                pieces += [self.original[done : outcome.span[0]], outcome.source]
                done = outcome.span[1]
        return "".join(pieces) + self.original[done:]

    @property
    def changes(self) -> list[Change]:
        """The negations that were rewritten."""
        return [change for outcome in self.outcomes for change in outcome.changes]

    @property
    def left(self) -> list[Left]:
        """The negations that stay."""
        return [each for outcome in self.outcomes for each in outcome.left]

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"Rewrite({self.text!r}, changed={len(self.changes)}, left={len(self.left)})"


def outcomes(document: str, markdown: bool, analyze: Step, interpret: Step) -> Iterator[Outcome]:
    """Yield the outcome of each sentence that holds a cue word, in order.

    A sentence is analysed again after each edit, so every edit is judged on the words that
    it is applied to.
    """
    from unnegate.formats.sentences import sentences
    from unnegate.negation.sentences import split_sentences

    starts = [0, *accumulate(map(len, split_lines(document)))]
    starts[0] = int(document.startswith("\ufeff"))

    def locate(offset: int) -> tuple[int, int]:
        line = bisect_right(starts, offset)
        return line, offset - starts[line - 1] + 1

    found = sentences(document, not markdown, split_sentences, CUE_WORD)
    while works := [_Work(sentence, locate) for sentence in islice(found, _BATCH)]:
        active = works
        while active:
            stale = [work for work in active if work.stale]
            for work, record in zip(stale, analyze([Record(w.text) for w in stale]), strict=True):
                work.update(record.negations)
            active = [work for work in active if work.waiting]
            questions = [Record(work.text, (work.next(),)) for work in active]
            for work, record in zip(active, interpret(questions) if active else [], strict=True):
                work.settle(record.negations[0])
            active = [work for work in active if work.waiting]
        yield from (work.outcome() for work in works)


class _Work:
    """One sentence on its way. A negation is known by where its cue stands in the document."""

    def __init__(self, sentence: Sentence, locate: Locate) -> None:
        self.chars, self.hazard, self.locate = sentence.chars, sentence.hazard, locate
        first, after = self.chars[0], self.chars[-1]
        self.span = first.offset - len(first.markup), after.offset
        self.stale = True
        self.waiting: dict[int, Negation] = {}
        self.cues: dict[int, str] = {}
        self.changes: list[Change] = []
        self.left: list[Left] = []

    @property
    def text(self) -> str:
        return text_of(self.chars[:-1]).replace("\n", " ")

    def update(self, negations: Sequence[Negation]) -> None:
        """Take in a fresh analysis."""
        found = {self.chars[negation.cue[0][0]].offset: negation for negation in negations}
        if self.changes:
            for offset in self.waiting.keys() - found.keys():
                self._leave(offset, "an earlier edit changed how the sentence reads")
            self.waiting = {offset: found[offset] for offset in self.waiting if offset in found}
        else:
            text = self.text
            for offset, negation in found.items():
                self.cues[offset] = quote(text, negation.cue)
                if reason := self._obstacle(negation):
                    self._leave(offset, reason)
                else:
                    self.waiting[offset] = negation
        self.stale = False

    def next(self) -> Negation:
        """Return the leftmost negation that is still open."""
        return self.waiting[min(self.waiting)]

    def settle(self, negation: Negation) -> None:
        """Apply the answer for the next negation, or note why not."""
        from unnegate.generator.edits import changes

        offset, text = min(self.waiting), self.text
        del self.waiting[offset]
        if not negation.interpretations:
            self._leave(offset, negation.abstained or "no rewrite was found")
            return
        best, (start, end) = negation.interpretations[0], negation.sentence
        edited = text[:start] + best.text + text[end:]
        differences = changes(text, edited, gap=1)
        try:
            self.chars = edit(self.chars, edited, differences)
        except Refusal as refusal:
            self._leave(offset, str(refusal))
            return
        old, new = (
            each[differences[0][side][0] : differences[-1][side][1]].strip()
            for side, each in enumerate((text, edited))
        )
        self.changes.append(Change(*self.locate(offset), old, new, best.confidence))
        self.stale = True

    def outcome(self) -> Outcome:
        source = source_of(self.chars[:-1]) + self.chars[-1].markup
        left = sorted(self.left, key=lambda each: (each.line, each.column))
        return Outcome(self.span, source, tuple(self.changes), tuple(left))

    def _obstacle(self, negation: Negation) -> str | None:
        from unnegate.interpretation.interpreter import MAX_CHARACTERS

        cue = [char for start, end in negation.cue for char in self.chars[start:end]]
        if lock := next((char.lock for char in cue if char.lock), None):
            return f"it is in {lock}"
        if len(self.chars) - 1 > MAX_CHARACTERS:
            return f"the sentence is over {MAX_CHARACTERS} characters long"
        return self.hazard

    def _leave(self, offset: int, reason: str) -> None:
        self.left.append(Left(*self.locate(offset), self.cues[offset], reason))
