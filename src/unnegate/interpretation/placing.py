"""Where a negation and its interpretation stand: the context, the focus and the slot."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from unnegate.generator.edits import changes
from unnegate.negation.sentences import split_sentences
from unnegate.records import Negation, Record, Span


def neighbours(record: Record) -> Iterator[tuple[str, str]]:
    """Yield the sentence before and the sentence after each negation's own."""
    sentences = split_sentences(record.text) if record.negations else []
    for negation in record.negations:
        start, end = negation.sentence
        before = bisect_right(sentences, start, key=lambda span: span[1]) - 1
        after = bisect_left(sentences, end, key=lambda span: span[0])
        yield (
            record.text[slice(*sentences[before])] if before >= 0 else record.before,
            record.text[slice(*sentences[after])] if after < len(sentences) else record.after,
        )


def place(negation: Negation, sentence: str, interpretation: str) -> tuple[Span, int | None]:
    """Return the part that an interpretation replaces, and the slot that it is, if any.

    That is the one slot whose words change. Failing that, it is the changed words at the cue.
    """
    offset, cue = negation.sentence[0], negation.cue[0]
    kept = set(re.findall(r"\w+", interpretation.lower()))
    changed = [(a + offset, b + offset) for (a, b), _ in changes(sentence, interpretation, gap=1)]

    def replaced(span: Span) -> bool:
        parts = ((max(a, span[0]), min(b, span[1])) for a, b in changed)
        return any(
            word not in kept
            for start, end in parts
            for word in re.findall(
                r"\w+", sentence[start - offset : max(start, end) - offset].lower()
            )
        )

    slots = [number for number, slot in enumerate(negation.slots) if replaced(slot.span)]
    if len(slots) == 1:
        return negation.slots[slots[0]].span, slots[0]
    spans = [(a + offset, b + offset) for (a, b), _ in changes(sentence, interpretation)]
    return next((span for span in spans if span[0] <= cue[0] < span[1]), cue), None
