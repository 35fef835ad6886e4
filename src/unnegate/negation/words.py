"""The words that an answer may not contain. What counts as a negation is in cues.toml."""

import re
from collections import Counter

from unnegate.tokens import word_set as word_set

APOSTROPHES = "'’‘ʼ`´′＇"
STRAIGHT = str.maketrans(dict.fromkeys(APOSTROPHES, "'"))
#: Contractions that people type without their apostrophe.
BARE_CONTRACTION = (
    r"(?:do|does|did|is|are|was|were|ca|wo|sha|could|should|would|has|have|had|ai|must|need"
    r"|might)nt"
)
#: Matches every cue and also the false ones ("not only", "No. 5"), which take a parse to tell.
CUE_WORD = re.compile(
    rf"(?<![^\W_])(?:not|never|no|nothing|nobody|noone|none|nowhere|cannot|neither|nor"
    rf"|{BARE_CONTRACTION})(?![^\W_])|n ?[{APOSTROPHES}] ?t(?![^\W_])",
    re.IGNORECASE,
)


def cue_beyond(text: str, frame: str) -> str | None:
    """Return a cue word of a text that another wording, ``frame``, does not account for."""
    words = CUE_WORD.findall(text)
    extra = Counter(map(plain_cue, words)) - Counter(map(plain_cue, CUE_WORD.findall(frame)))
    return next((word for word in words if plain_cue(word) in extra), None)


def plain_cue(cue: str) -> str:
    """Return a cue's plain form: *isn't*, *isnt* and *cannot* all hold *not*."""
    return "not" if cue.lower().endswith("t") else cue.lower()


def lower_case(text: str) -> str:
    """Return a text in lower case and at its own length, which "İ" would add to."""
    return text.replace("İ", "i").lower()
