"""What becomes of a document. Lines and columns count characters from 1, in the original."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property


@dataclass(frozen=True, slots=True)
class Change:
    """An edit: ``new`` takes the place of ``old``, which is ``original[start:end]``.

    Both are source text, with any line break or markup between their words. The changes of a
    document never overlap, so each can be applied without the others.
    """

    line: int
    column: int
    old: str
    new: str
    confidence: float | None
    end_line: int = field(default=0, repr=False)
    end_column: int = field(default=0, repr=False)
    """The column just after ``old``."""
    start: int = field(default=0, repr=False)
    end: int = field(default=0, repr=False)


@dataclass(frozen=True, slots=True)
class Left:
    """A negation that stays, and why. Its cue's first word is ``original[start:end]``."""

    line: int
    column: int
    cue: str
    reason: str
    kept: bool = field(default=False, repr=False)
    """It is meant to stay, as in a quotation. Any other needs a person to supply the positive."""
    end_line: int = field(default=0, repr=False)
    end_column: int = field(default=0, repr=False)
    start: int = field(default=0, repr=False)
    end: int = field(default=0, repr=False)


@dataclass(frozen=True, slots=True)
class Unread:
    """A block that holds a negation word and may be prose, but was not read."""

    line: int
    column: int
    reason: str


@dataclass(frozen=True)
class Rewrite:
    """A document in affirmative prose. ``str()`` gives its ``text``."""

    original: str
    changes: list[Change]
    left: list[Left]
    skipped: list[Unread]

    @cached_property
    def text(self) -> str:
        """The document with all its changes."""
        return self.apply(self.changes)

    def apply(self, changes: Iterable[Change]) -> str:
        """Return the document with some of its changes, whose ``new`` may have been replaced."""
        pieces, done = list[str](), 0
        for change in sorted(changes, key=lambda each: each.start):
            pieces += self.original[done : change.start], change.new
            done = change.end
        return "".join(pieces) + self.original[done:]

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"Rewrite({self.text!r}, changed={len(self.changes)}, left={len(self.left)})"
