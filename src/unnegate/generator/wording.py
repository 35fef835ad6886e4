"""What kind of wording a rewrite has. The calibration and the ``generic`` flag go by it."""

import re
from collections import Counter
from functools import lru_cache

from unnegate.negation.words import CUE_WORD
from unnegate.records import Span

#: Negatives that fit almost any sentence, and so say nothing new.
ALL_PURPOSE = re.compile(
    r"\b(?:fail(?:s|ed|ing|ure)?|unable|inability|lack(?:s|ed|ing)?|without|other than"
    r"|avoid(?:s|ed|ing)?|refrain(?:s|ed|ing)?|yet to|free (?:of|from)|zero|devoid)\b",
    re.IGNORECASE,
)
_EMPTY_WORDS = (
    "a an the do does did done is are was were be been being am has have had having it there to"
    " some any something anything someone anyone somebody anybody somewhere anywhere one ever yet"
    " already still too also either both and or sometimes really indeed certainly"
    " definitely actually please just can ca will wo shall sha ai s re m ve ll d"
)
_EMPTY = frozenset(_EMPTY_WORDS.split())


def content(text: str) -> Counter[str]:
    """Count the stems that carry a text's meaning, leaving out cues, auxiliaries and polarity."""
    words = re.findall(r"\w+", CUE_WORD.sub(" ", text.lower()).replace("yet to ", "yet_to "))
    return Counter(_stem(word) for word in words if word not in _EMPTY)


def is_directive(text: str, cue: Span) -> bool:
    """Tell whether a negation forbids or advises: "Do not", "Never", "must not"."""
    start = r"(?:^|[,;:\"(-] ?|\b(?:please|and|but|so) )(?:do not|don't|never)"
    modal = r"(?:must|should|shall|ought)(?: not| never|n't)"
    return bool(re.search(rf"(?:{start}|{modal})$", text[: cue[1]].lower()))


def is_generic(text: str, edited: str) -> bool:
    """Tell whether an edit only swaps the cue for an all-purpose negative."""
    return len(ALL_PURPOSE.findall(edited)) > len(ALL_PURPOSE.findall(text))


@lru_cache(maxsize=4096)
def _stem(word: str) -> str:
    stem = re.sub(r"(?<=\w\w)(?:ie[sd]|y|e?s|e?d|ing|e)$", "", word)
    return re.sub(r"(\w)\1$", r"\1", stem)
