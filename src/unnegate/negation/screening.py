"""Choosing the stretches of a text that may hold a negation."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from unnegate.negation.false_cues import candidate_cues
from unnegate.negation.language import is_foreign
from unnegate.negation.lists import items_below
from unnegate.negation.markup import Plain
from unnegate.negation.sentences import split_sentences
from unnegate.negation.table import CueTable, paper_table
from unnegate.negation.words import CUE_WORD

#: The most characters and cue words in a sentence that is analysed whole. Each negation carries
#: copies of its sentence, so without a limit the output grows with the square of the input.
MAX_SENTENCE, MAX_CUES = 2000, 30
TOO_LONG = (
    f"the sentence is too long (over {MAX_SENTENCE} characters or {MAX_CUES} cue words), "
    "so it was read in pieces"
)

#: Two sentences that are one field of a form: "Any pets? No."
_ANSWERED = re.compile(r"(?P<question>[\w /-]{1,60}\?) +no\.?", re.IGNORECASE)
_PIECE = 300
_CUTS = (re.compile(r"[;,]\s+"), re.compile(r"\s+"), re.compile(r"\W"))


class Passage(NamedTuple):
    """A sentence that may hold a negation, or a piece of one that is too long."""

    start: int
    text: str
    whole: bool = True
    needs_parse: bool = True
    """It may hold one of the paper's cues. The others are read without a parse."""
    items: tuple[tuple[int, str], ...] = ()
    """If it is a heading, the start and text of each item in the list below it."""


def passages(source: str, table: CueTable | None = None) -> Iterator[Passage]:
    """Yield what must be read to find every negation of a text, by default the paper's."""
    table, plain = table or paper_table(), Plain(source)
    text = plain.text
    words, places = [cue.start() for cue in CUE_WORD.finditer(text)], table.places(text)
    if not (words or places):
        return
    foreign = is_foreign(text)
    sentences = split_sentences(text)
    for index, (start, end) in enumerate(sentences):
        cues, others = (
            bisect_left(each, end) - bisect_left(each, start) for each in (words, places)
        )
        if not (cues or others) or is_foreign(text[start:end], foreign):
            continue
        field = others and index and _ANSWERED.fullmatch(text, sentences[index - 1][0], end)
        if field and not table.may_negate(field["question"]):
            start = field.start()
        whole = end - start <= MAX_SENTENCE and cues <= MAX_CUES
        # An item such as "No pets" speaks for itself.
        listed = (
            plain.span_with_tags(left, right)
            for left, right in items_below(text, sentences, index)
            if right - left <= MAX_SENTENCE and not CUE_WORD.match(text, left)
        )
        items = tuple((left, source[left:right]) for left, right in listed) if whole else ()
        while start < end:
            stop = end if whole else _cut(text, start, end)
            piece = text[start:stop].rstrip()
            needs_parse = bool(cues) and any(candidate_cues(piece))
            if needs_parse or (others and piece):
                first, last = plain.span_with_tags(start, start + len(piece))
                yield Passage(first, source[first:last], whole, needs_parse, items)
            start = stop


def _cut(text: str, start: int, end: int) -> int:
    """Return the end of the next piece: late, at a mark or space, and well away from any cue."""
    if end - start <= _PIECE:
        return end
    fallback = 0
    for pattern in _CUTS:
        for gap in reversed(list(pattern.finditer(text, start + _PIECE // 2, start + _PIECE))):
            if not CUE_WORD.search(text, gap.start() - 8, gap.end() + 8):
                return gap.end()
            fallback = fallback or gap.end()
    return fallback or start + _PIECE
