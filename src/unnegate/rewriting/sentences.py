"""The sentences of a document that may be edited, and the reasons why others may not."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, count
from typing import NamedTuple

from unnegate.documents.parts import CODE, QUOTATION, STRUCK, Comment, Part, Passage, Spans
from unnegate.documents.plain import SENTENCE_END
from unnegate.negation.sentences import split_sentences
from unnegate.negation.words import APOSTROPHES, CUE_WORD
from unnegate.records import Span
from unnegate.rewriting.placing import Char
from unnegate.rewriting.quotations import quotations

OFF, PHRASE = "text where unnegate is off", "a phrase to keep"
_SWITCH = re.compile(r"[\W_]*+(?:comment[\W_]++)?unnegate[ :-]++(off|on)\b", re.IGNORECASE)
_LEAD_IN = re.compile(r"(?:\S+\s+)?\S+\s*:\Z")
_LEADS = "the words that lead into a list"
_BROKEN = re.compile(r"\b\w++[-\xad]\n\w+")
_IMAGE = re.compile(r"!\[|<img\b", re.IGNORECASE)
#: A longer sentence is only searched for negations, a stretch of this length at a time.
_STRETCH = 1000


class Sentence(NamedTuple):
    """A sentence of a document."""

    chars: list[Char]
    """Its characters, and the one after it."""
    hazard: str | None
    """Why it cannot be judged on its own words."""


def switched_off(document: str, parts: Sequence[Part]) -> Spans:
    """Return the text between each comment ``unnegate off`` and the next ``unnegate on``."""
    spans, end = [], len(document)
    for comment in reversed([part for part in parts if isinstance(part, Comment)]):
        if switch := _SWITCH.match(document, comment.start, comment.end):
            if switch[1].lower() == "on":
                end = comment.start
            else:
                spans.append((comment.start, end))
    return Spans(spans)


def sentences(
    document: str, parts: Sequence[Part], off: Spans, keep: Sequence[str]
) -> Iterator[Sentence]:
    """Yield the sentences that hold a cue word, with all that must stay locked."""
    found = [part for part in parts if isinstance(part, Passage)]
    texts = ["" if passage.alone else passage.plain(without=CODE) for passage in found]
    quoted, phrases = _within_long_quotations(texts), _phrases(keep)
    for index, passage in enumerate(found):
        if not CUE_WORD.search(texts[index] or passage.plain(without=CODE)):
            continue
        view = _View(document, passage, off)
        text = view.text
        view.locks = {
            PHRASE: Spans(each.span() for phrase in phrases for each in phrase.finditer(text)),
            QUOTATION: Spans([(0, len(text))] if index in quoted else quotations(text)),
            "a word broken by a line end": Spans(word.span() for word in _BROKEN.finditer(text)),
        }
        spans = split_sentences(text)
        around = [
            texts[index - 1] if index and not (passage.cell or passage.alone) else "",
            *(text[start:end] for start, end in spans),
            texts[index + 1] if index + 1 < len(texts) and not passage.alone else "",
        ]
        for number, span in enumerate(spans):
            last = number == len(spans) - 1
            for start, end in _stretches(text, *span):
                if not CUE_WORD.search(text, start, end):
                    continue
                own = view.chars(start, end)
                # What follows a colon depends on the words before it: "Do not touch:".
                if lead_in := _LEAD_IN.search(text, max(start, end - 200), end):
                    at = lead_in.start() - start
                    own[at:] = [char._replace(lock=char.lock or _LEADS) for char in own[at:]]
                if (start, end) != span:
                    yield Sentence(own, "the sentence is too long")
                elif _is_part(passage, last, around[-2], *around[number : number + 3]):
                    yield Sentence(own, "the sentence may be incomplete")
                else:
                    yield Sentence(own, _hazard(own))


class _View:
    """A passage as the models read it: code reads as a name, so a "not" in it is no cue."""

    def __init__(self, document: str, passage: Passage, off: Spans) -> None:
        self.document, self.passage, self.off = document, passage, off
        self.texts = ["X1" if run.lock == CODE else run.text for run in passage.runs]
        self.text = "".join(self.texts)
        self.starts = [0, *accumulate(map(len, self.texts))]
        self.locks: dict[str, Spans] = {}

    def chars(self, start: int, end: int) -> list[Char]:
        """Return a stretch and the character after it, which is a space at the passage's end.

        Names are numbered within the stretch, so a sentence reads the same wherever it stands.
        """
        runs, chars, names = self.passage.runs, list[Char](), count(1)
        for index in range(bisect_right(self.starts, start) - 1, len(runs)):
            run, text, first = runs[index], self.texts[index], self.starts[index]
            if first > end:
                break
            markup = self.document[runs[index - 1].end : run.start] if index else ""
            literal = run.lock != CODE and len(text) == run.end - run.start
            if run.lock == CODE:
                text = f"X{next(names) % 10}"
            for step in range(max(start - first, 0), min(end + 1 - first, len(text))):
                if literal:
                    at, stop = run.start + step, run.start + step + 1
                else:
                    at, stop = run.end if step else run.start, run.end
                lock = self._lock(first + step, at, run.lock)
                source = self.document[at:stop]
                chars.append(Char(text[step], source, at, "" if step else markup, lock))
        if end == len(self.text):
            # Markup that closes the passage is not among its runs, but an edit must allow for it.
            after = runs[-1].end
            chars.append(Char(" ", "", after, self.document[after : after + 1].strip()))
        if not start:
            before = runs[0].start
            chars[0] = chars[0]._replace(markup=self.document[before - 1 : before].strip())
        return chars

    def _lock(self, index: int, offset: int, own: str | None) -> str | None:
        if offset in self.off:
            return OFF
        reasons = (reason for reason, spans in self.locks.items() if index in spans)
        return own if own == STRUCK else next(reasons, None) or own or self.passage.lock


def _phrases(keep: Sequence[str]) -> list[re.Pattern[str]]:
    """Match each phrase as whole words, in any letter case and with any space or apostrophe."""
    patterns = (r"\s+".join(map(re.escape, phrase.split())) for phrase in keep if phrase.strip())
    marks = f"[{APOSTROPHES}]"
    return [re.compile(rf"(?<!\w){re.sub(marks, marks, each)}(?!\w)", re.I) for each in patterns]


def _stretches(text: str, start: int, end: int) -> Iterator[Span]:
    while end - start > _STRETCH:
        cut = max(text.rfind(" ", start + 1, start + _STRETCH), 0) or start + _STRETCH
        yield start, cut
        start = cut
    yield start, end


def _is_part(passage: Passage, last: bool, final: str, before: str, text: str, after: str) -> bool:
    """Tell a sentence that a list, table, formula or stray break has cut in two."""
    if text[0].islower() and before[-1:].isalpha() and _ends(text):
        return True
    if _ends(text) or text[-1] == ":":
        return False
    if not last:
        return _ends(final)  # Where no line has a full stop, each line is a sentence.
    return passage.cell or passage.runs_on or text[-1] in ",;" or after[:1].islower()


def _ends(text: str) -> bool:
    return bool(SENTENCE_END.search(text[-8:]))


def _hazard(chars: list[Char]) -> str | None:
    # Read without its strokes, "It is ~~not~~ safe" says the opposite.
    if any(char.lock == STRUCK for char in chars[:-1]):
        return f"the sentence holds {STRUCK}"
    if any(_IMAGE.search(char.markup) for char in chars[1:-1]):
        return "the sentence holds an image"
    return None


def _within_long_quotations(texts: list[str]) -> set[int]:
    """Return the paragraphs between one that opens a quotation and one that closes it."""
    inside: set[int] = set()
    opened = None
    for index, text in enumerate(texts):
        if spans := quotations(text):
            if opened is not None and any(start < 0 for start, _ in spans):
                inside.update(range(opened + 1, index))
            opened = index if any(end > len(text) for _, end in spans) else None
    return inside
