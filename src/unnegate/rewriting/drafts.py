"""Working through documents: which negations are asked about, and what becomes of each answer."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from unnegate import documents
from unnegate.documents.parts import QUOTATION, STRUCK, TRANSLATED, Lines, Skipped
from unnegate.formats.writers import quote
from unnegate.generator.edits import changes
from unnegate.negation.words import CUE_WORD
from unnegate.records import Negation, Record
from unnegate.rewriting.placing import Refusal, edit, text_of
from unnegate.rewriting.results import Change, Left, Rewrite, Unread
from unnegate.rewriting.sentences import OFF, PHRASE, Sentence, sentences, switched_off

Step = Callable[[Sequence[Record]], list[Record]]
_BATCH = 128
_KEPT = (QUOTATION, STRUCK, TRANSLATED, OFF, PHRASE)


class Draft:
    """A document that is being rewritten. ``keep`` lists phrases to leave as they are."""

    def __init__(
        self, original: str, format: str, keep: Sequence[str] = (), name: str = "the document"
    ) -> None:
        parts = documents.read(original, format, name)
        off = switched_off(original, parts)
        self.original, self.format, self.lines = original, format, Lines(original)
        self.sentences = sentences(original, parts, off, keep)
        self.changes: list[Change] = []
        self.left: list[Left] = []
        self.skipped = [
            Unread(*self.lines.locate(part.start), part.reason)
            for part in parts
            if isinstance(part, Skipped)
            and part.start not in off
            and CUE_WORD.search(original, part.start, part.end)
        ]

    def result(self) -> Rewrite:
        """Return the document with the edits so far."""
        changes = sorted(self.changes, key=lambda each: each.start)
        left = sorted(self.left, key=lambda each: each.start)
        return Rewrite(self.original, changes, left, self.skipped)


def work_through(
    drafts: Iterable[Draft], analyze: Step, interpret: Step
) -> Iterator[tuple[Draft, int | None]]:
    """Yield a draft and the offset reached after each sentence, and ``None`` once it is done.

    Short documents share a batch. A sentence is analysed again after each edit, so every edit
    is judged on the words that it is applied to.
    """

    def queue() -> Iterator[_Work | Draft]:
        for draft in drafts:
            yield from (_Work(sentence, draft) for sentence in draft.sentences)
            yield draft

    waiting = queue()
    while batch := list(islice(waiting, _BATCH)):
        active = [each for each in batch if isinstance(each, _Work)]
        while active:
            stale = [work for work in active if work.stale]
            for work, record in zip(stale, analyze([Record(w.text) for w in stale]), strict=True):
                work.update(record.negations)
            active = [work for work in active if work.waiting]
            questions = [Record(work.text, (work.next(),)) for work in active]
            for work, record in zip(active, interpret(questions) if active else [], strict=True):
                work.settle(record.negations[0])
            active = [work for work in active if work.waiting]
        for each in batch:
            yield (each, None) if isinstance(each, Draft) else (each.draft, each.chars[-1].offset)


class _Work:
    """One sentence on its way. A negation is known by where its cue stands in the document."""

    def __init__(self, sentence: Sentence, draft: Draft) -> None:
        self.chars, self.hazard, self.draft = sentence.chars, sentence.hazard, draft
        self.stale, self.edited = True, False
        self.waiting: dict[int, Negation] = {}
        self.cues: dict[int, tuple[str, int]] = {}

    @property
    def text(self) -> str:
        return text_of(self.chars[:-1]).replace("\n", " ")

    def update(self, negations: Sequence[Negation]) -> None:
        """Take in a fresh analysis."""
        found = {self.chars[negation.cue[0][0]].offset: negation for negation in negations}
        if self.edited:
            for offset in self.waiting.keys() - found.keys():
                self._leave(offset, "an earlier edit changed how the sentence reads")
            self.waiting = {offset: found[offset] for offset in self.waiting if offset in found}
        else:
            text = self.text
            for offset, negation in found.items():
                last = self.chars[negation.cue[0][1] - 1]
                self.cues[offset] = quote(text, negation.cue), last.offset + len(last.source)
                cue = [char for start, end in negation.cue for char in self.chars[start:end]]
                if lock := next((char.lock for char in cue if char.lock), None):
                    self._leave(offset, f"it is in {lock}", kept=lock in _KEPT)
                elif self.hazard:
                    self._leave(offset, self.hazard)
                else:
                    self.waiting[offset] = negation
        self.stale = False

    def next(self) -> Negation:
        """Return the leftmost negation that is still open."""
        return self.waiting[min(self.waiting)]

    def settle(self, negation: Negation) -> None:
        """Apply the answer for the next negation, or note why not."""
        offset, text = min(self.waiting), self.text
        del self.waiting[offset]
        if not negation.interpretations:
            self._leave(offset, negation.abstained or "no rewrite was found")
            return
        best, (start, end) = negation.interpretations[0], negation.sentence
        edited = text[:start] + best.text + text[end:]
        try:
            self.chars, (start, end), new = edit(self.chars, edited, changes(text, edited, gap=1))
        except Refusal as refusal:
            self._leave(offset, str(refusal))
            return
        locate, old = self.draft.lines.locate, self.draft.original[start:end]
        self.draft.changes.append(
            Change(*locate(start), old, new, best.confidence, *locate(end), start, end)
        )
        self.stale = self.edited = True

    def _leave(self, start: int, reason: str, kept: bool = False) -> None:
        (cue, end), locate = self.cues[start], self.draft.lines.locate
        self.draft.left.append(Left(*locate(start), cue, reason, kept, *locate(end), start, end))
