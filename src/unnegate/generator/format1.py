"""The prompts and calibration of adapters of format 1, which write ``old words = new words``.

``|`` parts separate edits. The first holds the cue, and the others follow from left to right.
"""

import re
from collections.abc import Mapping, Sequence

from unnegate.generator.calibration import Weights
from unnegate.generator.candidates import Candidate, Question
from unnegate.generator.edits import GAP, changes
from unnegate.generator.features import FEATURES
from unnegate.generator.prompts import Prompts
from unnegate.records import Span

#: The features that its calibration lists without their names, in order.
_FEATURES = (
    "bias", "verifier: correct", "verifier: grammatical", "verifier: whole", "log-likelihood",
    "generic", "implied", "contextual", "adds: fail", "adds: avoid", "adds: refrain",
    "adds: unable", "adds: other than", "adds: lack", "adds: without", "adds: yet to", "directive",
    "generic directive", "words lost", "words gained", "log-length", "likelihood",
    "informative likelihood",
)  # fmt: skip


class Format1Prompts(Prompts):
    """Its verifier reads both sentences whole, and has no word on what an editor would accept."""

    stop = ""
    questions = 3
    beams = 8
    premise_words = hypothesis_words = (1000, 1000)

    def padded_length(self, length: int) -> int:
        return length

    def read(self, question: Question, output: str) -> str | None:
        return apply_edit(question.view.text, question.cue, output)

    def write(self, candidate: Candidate) -> str | None:
        return write_edit(candidate.question.view.text, candidate.question.cue, candidate.text)


def named(calibration: Mapping[str, Sequence[float]]) -> Weights:
    """Give a calibration's weights their names."""
    return {
        name: dict.fromkeys(FEATURES, 0.0) | dict(zip(_FEATURES, weights, strict=True))
        for name, weights in calibration.items()
    }


def write_edit(text: str, cue: Span, edited: str) -> str | None:
    """Return the edit that turns one text into the other, if there is one at the cue."""
    for gap in (GAP, len(text)):
        pairs = [_whole_words(text, edited, *change) for change in changes(text, edited, gap)]
        edit = " | ".join(f"{old} = {new}".strip() for old, new in pairs)
        if apply_edit(text, cue, edit) == edited:
            return edit
    return None


def apply_edit(text: str, cue: Span, edit: str) -> str | None:
    """Return the edited text, or ``None`` if the edit does not fit the text at the cue."""
    result, done = "", 0
    for number, part in enumerate(edit.split("|")):
        old, *new = (side.strip() for side in part.split("="))
        if not old or len(new) != 1:
            return None
        places = re.compile(rf"(?<!\w)(?=({re.escape(old)})(?![\w]|'t\b))").finditer(text, done)
        spans = (place.span(1) for place in places)
        span = next((s for s in spans if number or (s[0] <= cue[0] and cue[1] <= s[1])), None)
        if span is None:
            return None
        result, done = result + text[done : span[0]] + new[0], span[1]
    return " ".join((result + text[done:]).split())


def _whole_words(text: str, edited: str, old: Span, new: Span) -> tuple[str, str]:
    """Widen a change until both of its sides start with a word."""
    sides = text[slice(*old)], edited[slice(*new)]
    if not all(side[:1].isalnum() for side in sides):
        old, new = (
            (_word_before(text, old[0]), old[1]),
            (_word_before(edited, new[0]), new[1]),
        )
    return text[slice(*old)].strip(), edited[slice(*new)].strip()


def _word_before(text: str, offset: int) -> int:
    return text[:offset].rstrip().rfind(" ") + 1
